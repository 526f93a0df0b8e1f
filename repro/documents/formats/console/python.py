"""Read what Python prints: the banners of statsmodels and linearmodels, and warnings."""

import re
from dataclasses import replace

from repro.documents.formats.console.columns import columns_of, is_value, labelled
from repro.documents.formats.console.loose import NUMBER, named_values
from repro.documents.formats.console.parts import (
    VALUE,
    Banner,
    CommandOutput,
    Frame,
    FrameRow,
    Program,
    ReaderResult,
    one_line,
    statistics,
)

_TITLE = re.compile(r" *\S.* (?:Results|Estimation Summary)| *Results: \w.*|###")
_DEPENDENT = re.compile(r"Dep(?:\.|endent) (?:Variable|var\.): +([^\s,]+)")
_WARNING = re.compile(r"\S.*:\d+: \w*Warning: ")
_FOOTER = re.compile(r"(?:Freq: \S+, )?(?:Name: (?P<name>[^,]*), )?(?:Length: \d+, )?dtype: \w+")
_ARRAY = re.compile(r"(?:array\(|tensor\()?\[+ *-?\d[-+\d.e, \]]*$")
_ELEMENTS = re.compile(r"[-+\d.e, \[\]naif]+(?:\)|, dtype=\S+)?")
_TRACEBACK = "Traceback (most recent call last)"
_HEADER_LINES = 6


def banner(output: CommandOutput, at: int) -> Banner | None:
    """Recognise the title of a fit's summary, and add the dependent variable to it."""
    line = output.lines[at]
    if line == "###" and output.line(at + 2).startswith("Estimation:"):  # pyfixest
        return Banner(
            one_line(" ".join(output.lines[at + 2 : at + 4])), min(at + 4, len(output.lines))
        )
    if not output.line(at + 1).startswith("=====") or not _TITLE.fullmatch(line):
        return None
    dependent = _DEPENDENT.search("\n".join(output.lines[at : at + _HEADER_LINES]))
    if dependent is None and not output.line(at + 2).startswith("Model:"):
        return None
    return Banner(one_line(line) + (f", {dependent[1]}" if dependent else ""), at + 2)


def read_series(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read a Series of pandas, which has no headings, and its name and type on the last line."""
    start = at + (not _ends_in_value(output.lines[at]))  # After the names of its levels.
    width = len(output.line(start))
    if len(output.line(at - 1)) == width or (start > at and len(output.lines[at]) >= width - 3):
        return None
    end = output.run_end(start, lambda line: len(line) == width and _ends_in_value(line))
    footer = _FOOTER.fullmatch(output.line(end))
    if footer is None or end == start:
        return None
    body = output.lines[start:end]
    columns = columns_of("_".rjust(width), "", body, names_index=False)
    if not columns or not columns[-1].holds_values:
        return None
    columns[-1] = replace(columns[-1], heading=(footer["name"] or VALUE,))
    return ReaderResult(end + 1, [labelled(columns, output.numbers[start:end])])


def _ends_in_value(line: str) -> bool:
    return is_value(line.rpartition("  ")[2].strip()) and "  " in line


def read_array(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read an array of numpy's that takes several lines: a long vector, or a matrix."""
    if not _ARRAY.match(output.lines[at]) or output.lines[at].count("[") <= output.lines[at].count(
        "]"
    ):
        return None
    rows: list[FrameRow] = []
    values: list[str] = []
    end = output.run_end(at + 1, lambda line: line.startswith(" ") and _ELEMENTS.fullmatch(line))
    for number, line in output.numbered(at, end):
        values += re.findall(rf"{NUMBER}|nan|-?inf", line.partition("]")[0].replace(",", " "))
        if "]" in line:
            rows.append(FrameRow((f"[{len(rows) + 1}]",), values, number))
            values = []
    if not rows or "..." in "".join(output.lines[at:end]):  # Abridged, so no place is known.
        return ReaderResult(end)
    if len(rows) == 1:
        return ReaderResult(
            end, [statistics(named_values(("",), list(rows[0].values), rows[0].line))]
        )
    width = max(len(row.values) for row in rows)
    return ReaderResult(end, [Frame([(f"[{place + 1}]",) for place in range(width)], rows)])


def skip_warning(output: CommandOutput, at: int) -> ReaderResult | None:
    """Pass over a warning or a traceback, with the lines of code that it quotes."""
    line = output.lines[at]
    if line.startswith(_TRACEBACK):
        end = output.run_end(at + 1, lambda text: text.startswith(" "))
        return ReaderResult(min(end + 1, len(output.lines)))
    if "Warning: " not in line or not _WARNING.match(line):
        return None
    quoted = (n for n in range(at + 1, at + 4) if re.match(r"  \S+(?: \S+)*$", output.line(n)))
    code = next(quoted, at)
    is_message = all(text and "  " not in text for text in output.lines[at + 1 : code])
    return ReaderResult(code + 1 if is_message else at + 1)


PROGRAM = Program(
    sign=re.compile(
        rf"Dep\. Variable: |Model: .* Dependent Variable:|Estimation:  |{_WARNING.pattern}"
        r"|Traceback \(|(?:Name: .*)?dtype: \w+$|\[\d+ rows x \d+ columns\]| .*  \\$"
    ),
    messages=r"\[\d+ rows x|shape: \(| *\d+%\||(?:Name: .*)?dtype: "
    r"|Text\(|\[?<(?:Figure|Axes|matplotlib|seaborn|class)",
    banner=banner,
    readers=(read_series, read_array, skip_warning),
)
