"""Read tables whose columns are separated by commas, tabs, semicolons or pipes."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repro.documents.numbers import is_number
from repro.documents.tables.grid import Box, GridRow, plain_row
from repro.readers.text import ReadError

Lines = Sequence[tuple[int, str]]
"""Lines of text, each with its number."""
MAX_LINE = 20_000
"""The most characters on a line of delimited or spaced text."""
_ABSOLUTE = re.compile(r"(?<=>)\|([tz])\|")
"""The bars of `Pr(>|t|)`, which programs print unescaped."""
_MOST_WRAPPED = 3
"""A quote that is not closed within so many further lines is a stray one."""
RULE = re.compile(r"(?=.*[-=_─━═]{2})[-=_─━═|│┼+:\s┌┐└┘├┤┬┴╞╡╪╒╕╘╛╤╧┏┓┳┡┩╇╭╮╰╯]*|\s*\|[-:|\s]*")
"""A line that only draws a rule, with dashes or box-drawing characters."""


def delimited_rows(lines: Lines, delimiter: str) -> list[GridRow]:
    """Split lines into rows at a delimiter. Blank lines and rules make no row."""
    rows, ruled = [], False
    for number, line in _unwrapped(lines, delimiter):
        if RULE.fullmatch(line):
            ruled = True
        elif line.strip() and not re.fullmatch("sep=.", line):
            cells = pipe_cells(line) if delimiter == "|" else _cells(line, delimiter, number)
            rows.append(plain_row(cells, number, ruled))
            ruled = False
    return _with_corner(rows)


def _unwrapped(lines: Lines, delimiter: str) -> Iterator[tuple[int, str]]:
    """Join the lines of each quoted cell that wraps. A stray quote joins nothing."""
    opening = re.compile(rf'(^|{re.escape(delimiter)})"[^"]*$')
    index = 0
    while index < len(lines):
        number, line = lines[index]
        index += 1
        while line.count('"') % 2 and opening.search(line):
            below = enumerate(lines[index : index + _MOST_WRAPPED], 1)
            extra = next((count for count, (_, text) in below if '"' in text), 0)
            if not extra or len(line) > MAX_LINE:
                break
            line = "\n".join([line, *(text for _, text in lines[index : index + extra])])
            index += extra
        yield number, line


def _cells(line: str, delimiter: str, number: int) -> list[str]:
    line = re.sub(rf'(^|{delimiter})=(?=")', r"\1", line)  # esttab's ="0.12" keeps Excel away.
    try:
        (cells,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise ReadError(str(error), number) from None
    return [re.sub(r'^="(.*)"$', r"\1", cell) if cell[:1] == "=" else cell for cell in cells]


def pipe_cells(line: str) -> list[str]:
    """Split a line at its pipes, other than escaped ones and those that frame it."""
    line = re.sub("[│┃║]", "|", line).strip()
    if "|" not in line:
        return [line]
    line = _ABSOLUTE.sub(r"\\|\1\\|", line)
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|"))
    if len(cells) > 2 and not cells[-1] and line.startswith("|"):
        cells.pop()
    return [cell.replace(r"\|", "|").strip() for cell in cells]


def _with_corner(rows: list[GridRow]) -> list[GridRow]:
    """Move a header that is one cell short to the right.

    R writes no name above the row labels.
    """
    first = next((index for index, row in enumerate(rows) if _numbers(row)), 0)
    if not first:
        return rows
    header, body = rows[first - 1].boxes, [row for row in rows[first:] if _numbers(row)]
    one_short = all(len(row.boxes) == len(header) + 1 for row in body)
    named = all(box.text for box in header) and (len(header) > 1 or " " not in header[0].text)
    has_fractions = any("." in box.text for box in body[0].boxes[1:])
    filled = body[0].boxes[0].text and any(row.boxes[-1].text for row in body)
    if one_short and named and filled and (has_fractions or len(header) > 2):
        boxes = tuple(Box(box.text, box.column + 1) for box in header)
        rows[first - 1] = replace(rows[first - 1], boxes=boxes, unsplit=False)
    return rows


def _numbers(row: GridRow) -> int:
    return sum(is_number(box.text) for box in row.boxes[1:])


def score(rows: Sequence[GridRow]) -> tuple[int, int]:
    """Rate a split by the numbers under a possible header, and then by the rows that it splits."""
    numbers = width = 0
    for row in rows:
        reach = row.boxes[-1].column + 1 if row.boxes else 0
        if width > 1:
            numbers += sum(is_number(box.text) for box in row.boxes if 0 < box.column <= width)
        width = width if numbers else max(width, reach)
    return numbers, sum(len(row.boxes) > 1 for row in rows)
