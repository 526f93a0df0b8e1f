"""Tell a grid's titles and headers from its body. A new header starts a new section."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from repro.documents.tables import headers
from repro.documents.tables.grid import Grid
from repro.documents.tables.headers import SAMPLE_ROWS
from repro.documents.tables.rows import Row, tabulars

_MOST_HEADER_ROWS = 12


@dataclass
class Section:
    """A header, with the titles above it and the rows below it."""

    titles: list[Row] = field(default_factory=list)
    header: list[Row] = field(default_factory=list)
    body: list[Row] = field(default_factory=list)
    inherited: list[Row] = field(default_factory=list)
    """The rows of an earlier header that still hold."""


def sections(grid: Grid, indices: Sequence[int], header_rows: int | None) -> list[Section]:
    """Cut these rows of a grid into sections, one for each header.

    Args:
        grid: The table.
        indices: Which of its rows to take.
        header_rows: How many rows a spec says that the first header has, or None to infer that.
    """
    found: list[Section] = []
    for rows in tabulars(grid, indices):
        at = 0
        while at < len(rows):
            section = Section()
            at = _take_titles(rows, at, section, grid.header_rows)
            if header_rows is None or any(each.body for each in found):
                at = _take_header(rows, at, section, grid.header_rows)
            else:
                section.header = rows[at : at + header_rows]
                at += len(section.header)
            if found:
                section.inherited = _inherited(section, rows[at : at + SAMPLE_ROWS], found[-1])
            at = _take_body(rows, at, section, repeats_only=header_rows is not None)
            found.append(section)
    return found


def _take_titles(rows: list[Row], at: int, section: Section, marked: int) -> int:
    """Fill in the titles that start at `at`, and return where they end."""
    while at < len(rows) and (
        headers.is_title(rows[at], marked) or headers.heads_pairs(rows[at : at + 5])
    ):
        section.titles.append(rows[at])
        at += 1
    return at


def _take_header(rows: list[Row], at: int, section: Section, marked: int) -> int:
    """Fill in the header that starts at `at`, and return where the body starts."""
    below = rows[at : at + SAMPLE_ROWS]
    if not below or not (rows[at].index < marked or headers.is_first_header(below)):
        return at
    section.header.append(rows[at])
    at += 1
    while len(section.header) < _MOST_HEADER_ROWS:
        ahead = next((n for n in range(at, min(at + 3, len(rows))) if not rows[n].is_lone), at)
        below = rows[ahead : ahead + SAMPLE_ROWS]
        if not below or below[0].is_lone or not headers.continues(section.header, below, marked):
            break
        starts_panel = ahead > at and bool(below[0].stub)
        if starts_panel and headers.is_complete(section.header, below):
            break
        section.titles += rows[at:ahead]
        section.header.append(rows[ahead])
        at = ahead + 1
    return at


def is_pairs(section: Section) -> bool:
    """Say whether a section is `name: value` pairs with no header."""
    return not section.header and headers.are_pairs(section.body)


def _inherited(section: Section, body: list[Row], previous: Section) -> list[Row]:
    """List the rows of the previous section's header that still name this one's columns."""
    earlier = previous.inherited + previous.header
    if headers.are_pairs(body):
        return []
    if not section.header:
        return earlier
    same_columns = headers.number_columns(body) == headers.number_columns(
        previous.body[:SAMPLE_ROWS]
    )
    if not same_columns or any(row.is_numbering for row in section.header):
        return []
    numbering = [row for row in earlier if row.is_numbering]
    return numbering or ([] if headers.is_complete(section.header, body) else earlier[-1:])


def _take_body(rows: list[Row], start: int, section: Section, repeats_only: bool) -> int:
    """Fill in the body, and return where the titles of the next section start.

    With `repeats_only`, only a row that repeats this section's header starts another.
    """
    header = section.inherited + section.header
    at, has_numbers = start, False
    while at < len(rows):
        may_end = has_numbers and (not repeats_only or headers.repeats_header(rows[at], header))
        if may_end and headers.is_new_header(rows, at, header):
            break
        has_numbers = has_numbers or bool(rows[at].numbers)
        at += 1
    while start < at < len(rows) and rows[at - 1].is_lone:
        at -= 1
    section.body = rows[start:at]
    return at
