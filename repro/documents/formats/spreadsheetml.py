"""Read an XML workbook of Excel 2003, which Stata's outreg2 writes as `.xml` or `.xls`."""

import math
from collections.abc import Iterator
from typing import Any

from repro.documents.formats.equations import superscript
from repro.documents.formats.number_formats import NOT_CALCULATED, as_shown
from repro.documents.tables.grid import MAX_SPAN, Box, Grid, GridRow

_NAMED_FORMATS = {
    "Fixed": "0.00",
    "Standard": "#,##0.00",
    "Currency": "#,##0.00",
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
}
_MOST_COLUMNS = 16_384


def spreadsheet_grids(workbook: Any) -> list[Grid]:
    """Read one grid for each sheet of a parsed workbook whose tags have no namespaces."""
    formats = {
        pattern.getparent().get("ID"): pattern.get("Format", "General")
        for pattern in workbook.iterfind("Styles/Style/NumberFormat")
    }
    grids = []
    for sheet in workbook.iterfind("Worksheet"):
        rows, line = [], 0
        for row in sheet.iterfind("Table/Row"):
            line = max(_whole(row, "Index"), line + 1)
            rows.append(GridRow(tuple(_boxes(row, formats)), line))
        grids.append(Grid(tuple(rows), label=sheet.get("Name", ""), lines=(1, line)))
    return grids


def _boxes(row: Any, formats: dict[str, str]) -> Iterator[Box]:
    column = 0
    for cell in row.iterfind("Cell"):
        column = max(min(_whole(cell, "Index"), _MOST_COLUMNS) - 1, column)
        width, height = (min(_whole(cell, n) + 1, MAX_SPAN) for n in ("MergeAcross", "MergeDown"))
        pattern = formats.get(cell.get("StyleID") or row.get("StyleID"), "General")
        data = cell.find("Data")
        if data is not None:
            yield Box(_shown(data, _NAMED_FORMATS.get(pattern, pattern)), column, width, height)
        elif formula := cell.get("Formula"):
            yield Box(formula, column, width, height, unreadable=NOT_CALCULATED)
        column += width


def _whole(element: Any, name: str) -> int:
    value = element.get(name, "")
    return int(value[:9]) if value.isdecimal() else 0


def _shown(data: Any, pattern: str) -> str:
    text = _rich_text(data).strip()
    try:
        is_number = data.get("Type") == "Number" and math.isfinite(float(text))
    except ValueError:
        return text
    # A program that writes 0.50 means both digits, although the general format shows 0.5.
    return as_shown(float(text), pattern) if is_number and pattern != "General" else text


def _rich_text(element: Any) -> str:
    text = (element.text or "") + "".join(_rich_text(each) + (each.tail or "") for each in element)
    return superscript(text) if element.tag == "Sup" else str(text)
