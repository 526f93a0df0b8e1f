"""Find results that were taken for headings or labels, and list them as unreadable."""

import re
from collections.abc import Iterator, Sequence

from repro.documents import numbers
from repro.documents.tables.entries import Body, LabelledRow
from repro.documents.tables.grid import Grid
from repro.documents.tables.labels import label
from repro.documents.tables.rows import Row
from repro.documents.tables.table import Heading, Skipped, TableOptions

_IN_HEADER = "it looks like a result, but stands among the headings; set `header_rows:`"
_IN_LABEL = "it looks like a result, but stands in the label of its row"
_RESULT = re.compile(
    r"[-−–]?\d*\.\d+ ?[*∗]+|[(\[][-−–]?\d*\.\d{2,}[)\]][*∗]*"
    r"|(\d+, )?[-−–]?\d*\.\d+[*∗]* ?[(\[±] ?[-−–]?\d*\.\d[^A-Za-z]*"
)
"""A fraction that has stars, stands alone in brackets, or has an error after it."""
_GARBLED = re.compile(r"[^\s\d<>=≤≥(\[$€£+.−–-]{1,2}\d*\.\d{2,}[^\s\d]{1,4}")
"""A fraction between characters that no number has around it."""


def misreads(
    grid: Grid, body: Body, rows: Sequence[Heading], options: TableOptions
) -> Iterator[Skipped]:
    """Yield each piece outside a table's cells that is unreadable or may be a result.

    Args:
        grid: The table.
        body: Its labelled rows and its headers.
        rows: The heading of each labelled row.
        options: With `header_rows`, the header is the user's word and is not doubted.
    """
    yield from _unreadable_outside(grid, body)
    if options.header_rows is None:
        for row in body.header_rows:
            for text in _results_in_header(row, _is_closed(grid, row)):
                yield Skipped(text, _IN_HEADER, row.line, row.whole, may_be_result=True)
    if body.header_rows:
        for entry, heading in zip(body.entries, rows, strict=True):
            if text := _result_in_label(entry):
                line = entry.boxes[0][0].line
                yield Skipped(text, _IN_LABEL, line, heading.name, "", True, heading.labels)


def _unreadable_outside(grid: Grid, body: Body) -> Iterator[Skipped]:
    """Yield the boxes that their format marks as unreadable, outside the columns of values."""
    marked = [(row, box) for row in grid.rows for box in row.boxes if box.unreadable]
    placed = {id(box) for entry in body.entries for _, box in entry.boxes} if marked else set()
    for row, box in marked:
        if id(box) not in placed:
            name = label(row.text) or box.unreadable
            yield Skipped(label(box.text) or name, box.unreadable, row.line, name, "", True)


def _is_closed(grid: Grid, row: Row) -> bool:
    """Say whether a rule stands under a row of the header, and none above it."""
    return not row.ruled and any(below.ruled for below in grid.rows[row.index + 1 : row.index + 2])


def _results_in_header(row: Row, is_closed: bool) -> list[str]:
    """List the boxes of a header row that have stars or errors, and the fractions beside them.

    Bare fractions alone are headings if they are round, in order, or closed off by a rule.
    """
    texts = [label(text) for text in row.rest]
    marked = [text for text in texts if _RESULT.fullmatch(text) or _GARBLED.fullmatch(text)]
    fractions = [text for text in texts if re.fullmatch(r"[-−–]?[0-9]*\.[0-9]+", text)]
    values = [float(re.sub("[−–]", "-", text)) for text in fractions]
    in_order = len(values) > 2 and values in (sorted(values), sorted(values, reverse=True))
    are_headings = is_closed or in_order or all(map(numbers.is_chosen, fractions))
    return [] if are_headings and not marked else marked + fractions


def _result_in_label(entry: LabelledRow) -> str:
    """Return a result that ends a row's label, where the row's first column is empty."""
    last = entry.labels[-1].rpartition(" ")[2]
    if "." not in last or entry.boxes[0][1].column == min(entry.columns):
        return ""
    is_long = re.fullmatch(r"[-−–]?\d*\.\d{3,}", last) and not numbers.is_chosen(last)
    return last if _RESULT.fullmatch(last) or (is_long and last != entry.labels[-1]) else ""
