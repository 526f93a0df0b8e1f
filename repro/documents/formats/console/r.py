"""Read what R prints, apart from its frames: banners of fits and tests, vectors and summaries."""

import re
from dataclasses import replace

from repro.documents.formats.console.columns import is_value
from repro.documents.formats.console.loose import named_values, statistics_in
from repro.documents.formats.console.parts import (
    Banner,
    CommandOutput,
    Frame,
    FrameRow,
    Program,
    ReaderResult,
    one_line,
    statistics,
)
from repro.documents.formats.console.ruled import spaced_grid

_FIT = re.compile(
    r"(?:Generalized l|Nonl|L)inear mixed(?:-effects)? model fit|Cumulative Link Mixed Model"
    r"|(?:\w+ )?estimation\b.*Dep\. Var\.:|(?:Type I+ )?Analysis of (?:Variance|Deviance) Table"
    r"|Anova Table|[tz] test of coefficients|lavaan \S+ ended"
)
_MODEL = re.compile(
    r" *(?:Formula|Family|Data|Links?|Response|Model \d+|Models|Control):"
    r"|\S*[lL]mer\w*'?\]$"
)
"""A line under a banner that says what was fitted."""
_INDEXED = re.compile(r" *\[(\d+)\] +(.*)")
"""A line of a vector, which starts with the place of its first element."""
_GROUPS = re.compile(r"Number of obs: (\d+), groups: +(.*)")
_SUMMARY_CELL = re.compile(r"(\S[^:]*?) *: *(\S+)")
_DEVICE = re.compile(r"null device|pdf|png|RStudioGD|quartz|agg_png")
_MOST_BANNER_LINES = 20


def banner(output: CommandOutput, at: int) -> Banner | None:
    """Recognise the call that opens a fit, the title of a model, or that of a test."""
    line = output.lines[at]
    if line.lstrip().startswith("Call:"):
        return _call(output, at)
    if _FIT.match(line) or line.startswith("Dep. Var.: "):
        end = at + 1
        for index in range(at + 1, min(at + _MOST_BANNER_LINES, len(output.lines))):
            text = output.lines[index]
            if text and not _is_about_model(text, output.lines[index - 1]):
                break
            end = index + 1
        return Banner(one_line(" ".join(output.lines[at:end])), end)
    if line[0] == " " and not output.line(at + 1) and output.line(at + 2).startswith("data:  "):
        return Banner(one_line(f"{line}, {output.lines[at + 2]}"), at + 3)
    return None


def _is_about_model(line: str, above: str) -> bool:
    """Say whether a line names the model, or is the indented rest of the line above it."""
    if _MODEL.match(line) or above == "Formula:":
        return True
    if line.startswith(" "):
        return above.endswith(tuple("+*~,:|-[")) or above.count("(") > above.count(")")
    return False


def _call(output: CommandOutput, at: int) -> Banner:
    """Read the call of a fit, up to the bracket that closes it."""
    text, end = output.lines[at].strip().removeprefix("Call:"), at + 1
    while end < at + _MOST_BANNER_LINES and output.line(end):
        if "(" in text and text.count("(") <= text.count(")"):
            break
        text, end = f"{text} {output.lines[end]}", end + 1
    return Banner(one_line(text), end)


def read_vector(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read a vector of numbers, or the numbers in a printed string: `[1] "mean: 0.5"`."""
    first = _INDEXED.fullmatch(output.lines[at])
    if first is None:
        return None
    if first[2].startswith('"'):
        rows = statistics_in(first[2].replace('"', " "), output.numbers[at])
        return ReaderResult(at + 1, [statistics(rows)]) if rows else None
    values: list[tuple[str, int]] = []
    end = at
    while (found := _INDEXED.fullmatch(output.line(end))) and (end == at or found[1] != "1"):
        values += [(word, output.numbers[end]) for word in found[2].split()]
        end += 1
    if not all(is_value(word) for word, _ in values):
        return ReaderResult(end)
    rows = named_values(("",), [word for word, _ in values], 0)
    rows = [row._replace(line=line) for row, (_, line) in zip(rows, values, strict=True)]
    return ReaderResult(end, [statistics(rows)])


def read_groups(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read lme4's line of sample sizes: `Number of obs: 120, groups:  id, 12; site, 3`."""
    found = _GROUPS.fullmatch(output.lines[at])
    if found is None:
        return None
    rows = [FrameRow(("Number of obs",), [found[1]], output.numbers[at])]
    for name, count in re.findall(r"([^\s,;]+), (\d+)", found[2]):
        rows.append(FrameRow(("Number of groups", name), [count], output.numbers[at]))
    return ReaderResult(at + 1, [statistics(rows)])


def read_summary(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read `summary()` of a data frame, which has a column of `Min.   :0.1` for each variable."""
    first = output.line(at + 1)
    if not re.search(r"(?:Min\.|Length) *:", first) or ":" in output.lines[at]:
        return None
    starts = [cell.start() for cell in _SUMMARY_CELL.finditer(first)]
    spans = list(zip(starts, [*starts[1:], None], strict=False))
    end = output.run_end(at + 1, lambda line: line.startswith(" ") and ":" in line)
    rows = [
        FrameRow((output.lines[at][left:right].strip(), cell[1]), [cell[2]], number)
        for left, right in spans
        for number, line in output.numbered(at + 1, end)
        if (cell := _SUMMARY_CELL.search(line[left:right])) and is_value(cell[2])
    ]
    headings = list(dict.fromkeys(row.labels[1] for row in rows))
    cells: dict[str, dict[str, str]] = {}
    for row in rows:
        cells.setdefault(row.labels[0], {})[row.labels[1]] = row.values[0]
    table = [
        FrameRow((name,), [own.get(heading, "") for heading in headings], output.numbers[at + 1])
        for name, own in cells.items()
    ]
    return ReaderResult(
        max(end, at + 1), [Frame([(each,) for each in headings], table)] if rows else []
    )


def read_etable(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read fixest's `etable`, which has a column for each fit and no rule above them."""
    if not output.line(at + 1).startswith("Dependent Var.:"):
        return None
    end = output.run_end(at + 3, lambda line: "  " in line or line.startswith(("__", "Fixed-E")))
    grid = spaced_grid(output, at, min(end, len(output.lines)))
    rows = tuple(row for row in grid.rows if row.text != "Fixed-Effects:")
    has_errors = any(row.text.startswith("S.E.") for row in rows)  # Else that row says `VCOV`.
    notes = "Standard errors in parentheses" if has_errors else ""
    return ReaderResult(end, [replace(grid, rows=rows, notes=notes)])


def skip_backtrace(output: CommandOutput, at: int) -> ReaderResult | None:
    """Pass over the calls that rlang lists after an error."""
    if output.lines[at] != "Backtrace:":
        return None
    return ReaderResult(output.run_end(at + 1, lambda line: line.startswith(" ")))


def skip_device(output: CommandOutput, at: int) -> ReaderResult | None:
    """Pass over the name and number of a graphics device, which `dev.off()` prints."""
    is_device = _DEVICE.fullmatch(output.lines[at]) and output.line(at + 1).strip().isdecimal()
    return ReaderResult(at + 2) if is_device else None


PROGRAM = Program(
    sign=re.compile(
        rf"{_FIT.pattern}|Call:(?:$| +\w+\()|data:  |# A tibble| [^&\t\n]* Pr\(>[^&\t\n]*$"
        r'| *\[1\] +(?:"|-?\d[-+\d.e ]*$)| *\[1,\] | +<(?:dbl|int|chr|fct|num)> '
        r"|Loading required package|Attaching package|Warning messages?:|null device"
        r"|Error in \S.* :(?: |$)"
    ),
    messages=r"Signif\. codes|alternative hypothesis|Warning messages?:|NULL$|R version |Version: "
    r"|Loading required|Attaching package|Please cite|Saving [\d.]+ x|[✔✖ℹ] |── | \$ \S+ *: "
    r"|# (?:A tibble|Groups|[ℹ…i] |\.\.\. )|(?:chr|dbl|lgl|num) +\(\d+\): ",
    banner=banner,
    readers=(read_vector, read_groups, read_summary, read_etable, skip_backtrace, skip_device),
)
