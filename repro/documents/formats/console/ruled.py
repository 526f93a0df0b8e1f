"""Read text tables that were set out for people: between rules, in boxes, or in loose columns."""

import re

from repro.documents.formats.console.columns import is_value
from repro.documents.formats.console.frames import read_frame
from repro.documents.formats.console.parts import CommandOutput, Frame, FrameRow, ReaderResult
from repro.documents.formats.plain.delimited import RULE, delimited_rows
from repro.documents.formats.plain.spaced import spaced_rows
from repro.documents.tables import notes
from repro.documents.tables.grid import Grid

_FULL_RULE = re.compile(r" *(?:[-=─━]{12,})")
_OF_FITS = re.compile(r"\d\*|\d \*+(?:  |$)|(?:^(?=\()|  )[(\[]-?[\d.,]+(?:e-?\d+)?[)\]]")
"""Stars, an error in brackets or a column's number, which show a table of several fits."""
_BOX_TOP = re.compile(r" *(?:\+[-=+]{5,}|[┌┏╭╒╔][─━═┬┳╤╦]+[┐┓╮╕╗])")
_COLUMN_NUMBERS = re.compile(r"(?: +\d+)+")
"""The headings that Mata prints above the box of a matrix."""
_BOX_EDGES = tuple("|+│┃║├┡╞╠└╰╘╚┗")
_POLARS_TYPES = re.compile(r"[│┆ ]+(?:(?:---|[fiu]\d+|str|bool|date|cat|enum)[│┆ ]+)+")
_OVERHANG = 3
"""How far stars may reach beyond a rule."""
_MOST_HEADER_PARTS = 4
_MOST_LINES_BETWEEN_RULES = 2_000


def spaced_grid(output: CommandOutput, start: int, end: int) -> Grid:
    """Read some lines as a table that is set out with spaces."""
    lines = output.numbered(start, end)
    return Grid(tuple(spaced_rows(lines)), lines=(lines[0][0], lines[-1][0]))


def read_ruled(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read a table of fits between rules, as esttab, stargazer, texreg and `summary_col` print."""
    if not _FULL_RULE.fullmatch(output.lines[at]):
        return None
    end, parts, is_of_fits = at + 1, 0, False
    while is_of_fits or parts < _MOST_HEADER_PARTS:
        closing = _next_rule(output, end, len(output.lines[at]))
        if closing is None:
            break
        is_of_fits = is_of_fits or any(map(_OF_FITS.search, output.lines[end:closing]))
        end, parts = closing + 1, parts + 1
    if not is_of_fits or any(" | " in line for line in output.lines[at : at + 4]):
        return None
    end = output.run_end(end, _is_note)
    return ReaderResult(end, [spaced_grid(output, at, end)])


def _next_rule(output: CommandOutput, start: int, width: int) -> int | None:
    """Return the index of the rule that closes the next part of a table, if one follows."""
    first = output.line(start)
    if not first or _is_note(first) or _FULL_RULE.fullmatch(first):
        return None
    has_columns = False
    for index in range(start, min(start + _MOST_LINES_BETWEEN_RULES, len(output.lines))):
        line = output.lines[index]
        if _FULL_RULE.fullmatch(line) and not line.startswith("    "):  # Else under a spanner.
            return index if has_columns and abs(len(line) - width) <= _OVERHANG else None
        if len(line) > width + _OVERHANG or not (line or output.line(index + 1)):
            return None
        has_columns = has_columns or "  " in line or bool(_OF_FITS.search(line))
    return None


def _is_note(line: str) -> bool:
    return notes.is_note(line.strip()) or bool(re.search(r"in (parenth|bracket)|p ?< ?0?\.", line))


def read_boxed(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read a table in a box, as Stata's `list`, polars, rich and tabulate draw it."""
    top = at + bool(_COLUMN_NUMBERS.fullmatch(output.lines[at]))
    if not _BOX_TOP.fullmatch(output.line(top)):
        return None
    end = output.run_end(top + 1, lambda line: line.lstrip(" .0123456789").startswith(_BOX_EDGES))
    lines = [(n, text) for n, text in output.numbered(at, end) if not _POLARS_TYPES.fullmatch(text)]
    if not any(re.search(r"\d", text) for _, text in lines):
        return ReaderResult(end)
    if re.search(r"-\+-|[┬┳╤╦]", output.lines[top]):
        cells = [(number, text.replace("┆", "│")) for number, text in lines]
        rows = delimited_rows(cells, "|")
        return ReaderResult(
            end, [Grid(tuple(rows), lines=(lines[0][0], lines[-1][0]))] if rows else []
        )
    inside = [(n, text.replace("|", " ").rstrip()) for n, text in lines if not RULE.fullmatch(text)]
    if not inside[1:]:
        return ReaderResult(end)
    texts = [re.sub(r"^( *\d+)\.", r"\1 ", text) for _, text in inside]
    found = read_frame(CommandOutput("", texts, [number for number, _ in inside]), 0)
    if found and found.end == len(texts):
        return ReaderResult(end, found.parts)
    grid = Grid(tuple(spaced_rows(inside)), lines=(lines[0][0], lines[-1][0]))
    return ReaderResult(end, [grid])


def read_rows(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read rows of numbers whose columns are not padded, with the headings above them if any."""
    start = at if _count(output.lines[at]) else at + 1 + bool(RULE.fullmatch(output.line(at + 1)))
    count = _count(output.line(start))
    if not count:
        return None
    is_headed = start > at
    if is_headed and (
        len(output.lines[at].split()) < count or re.search(r":$|[:=] ", output.lines[at])
    ):
        return None
    end = output.run_end(start, _count)
    if is_headed and ("  " in output.lines[at] or len(output.lines[at].split()) <= count + 1):
        return ReaderResult(end, [spaced_grid(output, at, end)])
    if is_headed or end == start + 1:
        return None
    rows = []
    for place, (number, line) in enumerate(output.numbered(start, end), 1):
        words, own = line.split(), _count(line)
        rows.append(FrameRow((" ".join(words[:-own]) or f"[{place}]",), words[-own:], number))
    width = max(len(row.values) for row in rows)
    return ReaderResult(end, [Frame([(f"[{place + 1}]",) for place in range(width)], rows)])


def _count(line: str) -> int:
    """Count the values that end a line, or return 0 if there are fewer than two."""
    words = line.split()
    count = next((n for n, word in enumerate(reversed(words)) if not is_value(word)), len(words))
    has_digits = count > 1 and any(word[-1].isdecimal() for word in words[-count:])
    return count if has_digits and not re.search(r"[:=] +[-\d.]+ +[A-Za-z]|= ", line) else 0
