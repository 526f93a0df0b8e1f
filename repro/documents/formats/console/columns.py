"""Cut padded lines into columns at the strips that all of them leave blank, and label the rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from repro.documents.formats.console.loose import NUMBER
from repro.documents.formats.console.parts import Frame, FrameRow, one_line
from repro.documents.numbers import is_flag

GLUE = "\x1f"
"""Stands for a space inside one value, so that no column ends there."""
_WORD = re.compile("[^ ]+")
_VALUE = re.compile(
    rf"[(\[]?[<>]?{GLUE}?\$?{NUMBER}(?:{GLUE}*e[-+]{GLUE}*\d+)?%?[)\]]?\**\.?"
    rf"(?:{GLUE}\(\S+\))?|[(\[]{GLUE}*{NUMBER},{GLUE}+{NUMBER}[)\]]"
    r"|-?(?i:nan|inf)|NA|<NA>|None|\.|\.\.\.|--?"
)
_SEVERAL = re.compile(r"(?<=\d) +(?=-?\.?\d)")
"""The gap between two numbers in one cell."""
_STARS = re.compile(r"[*.+]*")
_LIMITS = re.compile(r"Limits|Interval|\bC[IL]\b")
"""A heading that stands over both ends of an interval."""
_COUNT = re.compile(r"(?i)\b(n|nobs|obs|count|freq|df|npar|total)\b|^n_")
"""A heading of whole numbers that are results, and so name no row."""
_MOST_KEYS = 3


class Token(NamedTuple):
    """A word, and where it starts and ends on its line."""

    text: str
    left: int
    right: int


def words_of(line: str) -> list[Token]:
    """Split a line at its spaces."""
    return [Token(found[0], *found.span()) for found in _WORD.finditer(line)]


def is_value(word: str) -> bool:
    """Say whether a word is a number, or stands for a missing one."""
    return bool(_VALUE.fullmatch(word))


@dataclass(frozen=True)
class FrameColumn:
    """One column of a table, with a text for each row."""

    heading: tuple[str, ...]
    cells: list[str]
    left: int
    right: int
    is_index: bool = False
    """Whether it labels the rows, and stands to the left of all headings."""

    @cached_property
    def holds_values(self) -> bool:
        """Whether most of its texts are numbers."""
        filled = [cell.split(" ") for cell in self.cells if cell]
        count = sum(all(is_value(w) or _STARS.fullmatch(w) for w in words) for words in filled)
        return not self.is_index and 2 * count > len(filled)

    @property
    def is_count(self) -> bool:
        """Whether it only numbers the rows."""
        return self.is_index and all(cell.rstrip(":.").isdecimal() for cell in self.cells)


def columns_of(
    headings: str, below: str, body: Sequence[str], names_index: bool
) -> list[FrameColumn] | None:
    """Cut a table into columns, or return None if some column of numbers has no heading.

    `below` is a further line of the header. With `names_index` it stands over the row labels.
    """

    def column(left: int, right: int) -> FrameColumn:
        cells = [line[left:right].strip(" ") for line in body]
        is_index = right <= indent
        return FrameColumn((one_line(headings[left:right]),), cells, left, right, is_index)

    indent = len(headings) - len(headings.lstrip())
    if names_index and below:  # A word at the margin then names the columns, and heads none.
        indent = next((word.left for word in words_of(headings) if word.left), 0)
    spans = _filled([headings, below, *body])
    if column(*spans[0]).is_count and not (names_index and below):
        indent = spans[0][1]  # What follows a count is a column, even left of its heading.
    columns: list[FrameColumn] = []
    strips = [column(*span) for span in spans]
    for strip, following in zip(strips, [*strips[1:], None], strict=True):
        if columns and _is_one_column(columns[-1], strip, following, headings):
            strip = column(columns.pop().left, strip.right)
        columns.append(strip)
    return _with_all_headings([each for each in columns if any(each.cells)])


def _filled(lines: Sequence[str]) -> list[tuple[int, int]]:
    """List the stretches in which some line has text."""
    used = bytearray(max(map(len, lines)))
    for start, end in {word.span() for line in lines for word in _WORD.finditer(line)}:
        used[start:end] = b"x" * (end - start)
    return [found.span() for found in re.finditer(b"x+", used)]


def _is_one_column(
    left: FrameColumn, right: FrameColumn, following: FrameColumn | None, headings: str
) -> bool:
    """Say whether the blank strip between two stretches is only a space between words."""
    if right.left - left.right > 1:
        return False
    if left.is_index:  # A count of the rows stands alone, and so does a level with gaps.
        pairs = zip(left.cells, right.cells, strict=True)
        is_level = left.cells[0] and any(inner and not outer for outer, inner in pairs)
        return right.is_index and not is_level and not left.is_count
    if not any(left.cells):  # `Std.` of `Std. Error`.
        return True
    if not any(right.cells):  # `%` of `2.5 %`, unless it opens the next heading.
        return following is None or following.left - right.right > 1
    if not left.heading[0] and not right.holds_values:
        return True
    if left.holds_values:
        return not right.heading[0] and all(map(_STARS.fullmatch, right.cells))
    is_flush_right = headings[left.right - 1 : left.right].strip()
    return not right.heading[0] and not is_flush_right


def _with_all_headings(columns: list[FrameColumn]) -> list[FrameColumn] | None:
    """Return the columns if every one that holds results has a heading, and else None."""
    named: list[FrameColumn] = []
    for column in columns:
        if column.is_index and named and _are_fractions(column.cells):
            return None
        found = _headed(column, named) if column.holds_values else [column]
        if not found:
            return None
        named += found
    return named if any(not column.is_index for column in named) else None


def _headed(column: FrameColumn, before: list[FrameColumn]) -> list[FrameColumn]:
    """Return a column of numbers with its heading, or two under one, or none if it has none."""
    heading = column.heading[0]
    if _SEVERAL.search(column.cells[0]):
        ends = [cell.split() or ["", ""] for cell in column.cells]
        if not _LIMITS.search(heading) or any(len(pair) != 2 for pair in ends):
            return []
        return [
            replace(column, heading=(f"{heading} {end}",), cells=[pair[n] for pair in ends])
            for n, end in enumerate(("lower", "upper"))
        ]
    if heading:
        return [column]
    if before and before[-1].heading[0].startswith("Corr"):  # lme4 heads only the first.
        count = sum(each.heading[0].startswith("Corr") for each in before)
        return [replace(column, heading=(f"Corr {count + 1}",))]
    is_level = before and not any(each.holds_values for each in before)  # As in SAS's `Class  2`.
    return [replace(column, is_index=True)] if is_level and "." not in "".join(column.cells) else []


def _are_fractions(cells: Sequence[str]) -> bool:
    return all("." in cell and is_value(cell) for cell in cells)


def labelled(columns: Sequence[FrameColumn], lines: Sequence[int]) -> Frame:
    """Make a frame whose rows are labelled by the columns of words. `lines` has one for each."""
    values = [c for c in columns if c.holds_values or _are_flags(c)]
    labels = _label_columns(columns, values)
    rows: list[FrameRow] = []
    for index, line in enumerate(lines):
        own = [one_line(column.cells[index]) for column in labels]
        texts = [_cell(column.cells[index]) for column in values]
        first = next((level for level, text in enumerate(own) if text), len(own))
        is_repeated = rows and all(column.cells[0] for column in labels[:first])
        outer = rows[-1].labels[:first] if is_repeated else own[:first]
        rows.append(FrameRow((*outer, *own[first:]) or (str(index + 1),), texts, line))
    corner = " ".join(column.heading[-1] for column in labels).strip()
    return Frame([column.heading for column in values], with_errors_joined(rows), corner)


def with_errors_joined(rows: list[FrameRow]) -> list[FrameRow]:
    """Join each row that has only bracketed numbers, and no label of its own, to the row above."""
    joined: list[FrameRow] = []
    for row in rows:
        opens = "".join(row.values).startswith(("(", "["))
        is_errors = opens and all(text[:1] in "([" for text in row.values)
        above = joined[-1] if is_errors and joined else None
        if above and row.labels[: len(above.labels)] == above.labels:
            values = [f"{a} {b}".strip() for a, b in zip(above.values, row.values, strict=True)]
            joined[-1] = above._replace(values=values)
        else:
            joined.append(row)
    return joined


def _are_flags(column: FrameColumn) -> bool:
    """Say whether a column says Yes or No. A single letter may as well be a name."""
    return not column.is_index and all(cell[1:] and is_flag(cell) for cell in column.cells)


def _cell(text: str) -> str:
    """Return a value as `to_table` reads it. Two numbers must not pass for one with thousands."""
    text = re.sub(f"{GLUE}*(e[-+]){GLUE}*", r"\1", text)
    text = one_line(_SEVERAL.sub(" ; ", text).replace(GLUE, " "))
    return "" if text in ("...", "None") else text


def _label_columns(
    columns: Sequence[FrameColumn], values: Sequence[FrameColumn]
) -> list[FrameColumn]:
    """Choose the columns that label the rows.

    A mere count of the rows gives way to words, and to keys such as a year that tell them apart.
    """
    taken = set(map(id, values))
    words = [column for column in columns if id(column) not in taken]
    if words and not columns[0].is_count:
        return words
    labels = words[1:]
    keys = [column for column in values[:-1][:_MOST_KEYS] if _is_key(column)]
    while keys and not _tell_rows_apart(labels):
        labels = sorted([*labels, keys.pop(0)], key=columns.index)
    return labels if _tell_rows_apart(labels) else words


def _is_key(column: FrameColumn) -> bool:
    whole = all(cell.isdecimal() or is_flag(cell) for cell in column.cells)
    return whole and len(column.cells) > 1 and not _COUNT.search(column.heading[-1])


def _tell_rows_apart(labels: Sequence[FrameColumn]) -> bool:
    rows = list(zip(*(column.cells for column in labels), strict=True))
    return bool(rows) and len(set(rows)) == len(rows)
