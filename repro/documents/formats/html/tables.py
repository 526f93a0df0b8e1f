"""Lay one `<table>` element out as a grid. JATS has the same model of tables as HTML."""

import re
from collections.abc import Iterator
from typing import Any

from repro.documents.formats.html.text import PICTURES, is_removed, shown_text, with_mathematics
from repro.documents.tables.grid import MAX_SPAN, Box, Grid, GridRow, with_picture


def holds_tables(table: Any) -> bool:
    """Say whether a table only lays out others: it holds one, and no fraction of its own."""
    if table.find(".//table") is None:
        return False
    own = (cell for row in _rows(table) for cell in row if cell.find(".//table") is None)
    return not any(re.search(r"\d\.\d", shown_text(cell)) for cell in own)


def table_grid(table: Any, offset: int = 0) -> Grid:
    """Return a table's boxes, without its caption. `offset` is added to each line number."""
    rows: list[GridRow] = []
    hanging: dict[int, tuple[int, int]] = {}  # By column: a tall box's width, and the row after it.
    header_rows, ruled = 0, False
    for index, cells in enumerate(_rows(table)):
        boxes, column = [], 0
        for cell in cells:
            while column in hanging and hanging[column][1] > index:
                column += hanging[column][0]
            box = _box(cell, column)
            column += box.width
            if box.height > 1:
                hanging[box.column] = (box.width, index + box.height)
            boxes.append(box)
        if header_rows == index and _is_header(cells):
            header_rows += 1
        rows.append(GridRow(tuple(boxes), (cells[0].sourceline or 1) + offset, ruled))
        ruled = len(cells) == 1 and "border-bottom" in cells[0].get("style", "")
    header_rows = header_rows if header_rows < len(rows) else 0  # Some make every cell a <th>.
    first = (table.sourceline or 1) + offset
    lines = (first, rows[-1].line if rows else first)
    return Grid(tuple(rows), label=table.get("id", ""), header_rows=header_rows, lines=lines)


def _rows(table: Any) -> Iterator[list[Any]]:
    """Yield the cells of each row, with the foot last. Generators forget to open and close rows."""
    cells = [c for c in table.iter("td", "th") if next(c.iterancestors("table")) is table]
    cells = [cell for cell in cells if not is_removed(cell) and not is_removed(cell.getparent())]
    cells.sort(key=lambda cell: next(cell.iterancestors("tfoot", "table")).tag == "tfoot")
    row: list[Any] = []
    for cell in cells:
        if row and cell.getparent() is not row[-1].getparent():
            yield row
            row = []
        row.append(cell)
    if row:
        yield row


def _is_header(cells: list[Any]) -> bool:
    in_head = next(cells[0].iterancestors("thead", "table")).tag == "thead"
    return in_head or all(cell.tag == "th" for cell in cells)


def _box(cell: Any, column: int) -> Box:
    text = with_mathematics(shown_text(cell))
    box = Box(text, column, _span(cell, "colspan"), _span(cell, "rowspan"))
    pictures = (each for each in cell.iter(*PICTURES) if not is_removed(each))
    return with_picture(box) if len(cell) and next(pictures, None) is not None else box


def _span(cell: Any, name: str) -> int:
    size = re.match(r"\s*(\d{1,6})", cell.get(name, ""))
    return min(max(int(size[1]), 1), MAX_SPAN) if size else 1
