"""Read the sheets of a workbook, with numbers written as the sheet shows them."""

import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from repro.documents.formats.archives import open_archive
from repro.documents.formats.equations import superscript
from repro.documents.formats.number_formats import NOT_CALCULATED, as_shown
from repro.documents.tables.grid import MAX_SPAN, Box, Grid, GridRow
from repro.readers.text import ReadError

MAX_CELLS = 1_000_000
_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')
"""Asks Excel to calculate on opening. A program that says so may have saved 0 for each formula."""


def read_grids(path: Path) -> list[Grid]:
    """Read one grid for each sheet. A cell that holds 0.5 and shows 0.50 reads as `0.50`."""
    try:
        with open_archive(path) as archive, path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            _check_size(archive)
            values, formulas = (
                openpyxl.load_workbook(file, data_only=saved, rich_text=True).worksheets
                for saved in (True, False)
            )
            stale = bool(_RECALCULATE.search(archive.read("xl/workbook.xml")))
            return [_grid(*sheets, stale) for sheets in zip(values, formulas, strict=True)]
    except ReadError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise ReadError(f"this is not a whole xlsx workbook ({error})") from None


def _check_size(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook with too many cells, before it is loaded.

    openpyxl makes an object of each cell, and of each place in a merged range.
    """
    count = 0
    for name in archive.namelist():
        content = archive.read(name) if "worksheets/" in name else b""
        count += content.count(b"<c ")
        for reference in _MERGE.findall(content):
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference.decode()))
            count += abs(right - left + 1) * abs(bottom - top + 1)
    if count > MAX_CELLS:
        raise ReadError(f"a workbook may have {MAX_CELLS:,} cells")


def _grid(values: Any, formulas: Any, stale: bool) -> Grid:
    """Read one sheet, which is given twice: with its saved values, and with its formulas.

    In a `stale` workbook, a formula's saved 0 is a placeholder.
    """
    if values.max_row * values.max_column > MAX_CELLS:
        raise ReadError(f"the sheet {values.title} spreads over more than {MAX_CELLS:,} cells")
    spans = {
        (area.min_row, area.min_col): [min(area.size[n], MAX_SPAN) for n in ("columns", "rows")]
        for area in values.merged_cells.ranges
    }
    rows = []
    for line, cells in enumerate(values.iter_rows(), 1):
        boxes = []
        for cell in cells:
            written = formulas.cell(line, cell.column)
            span = spans.get((line, cell.column), [1, 1])
            is_missing = (cell.value is None and cell.data_type == "n") or (
                stale and cell.value == 0
            )
            if written.data_type == "f" and is_missing:
                formula = str(getattr(written.value, "text", written.value))
                boxes.append(Box(formula, cell.column - 1, span[0], span[1], NOT_CALCULATED))
            elif text := _shown(cell.value, cell.number_format):
                boxes.append(Box(text, cell.column - 1, span[0], span[1]))
        rows.append(GridRow(tuple(boxes), line))
    return Grid(tuple(rows), label=values.title, decimal="point", lines=(1, len(rows)))


def _shown(value: object, pattern: str) -> str:
    """Return the text that a value shows in the number format `pattern`."""
    if isinstance(value, list):  # Rich text, whose raised parts must not join a number.
        return "".join(map(_run, value)).strip()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).removesuffix(" 00:00:00").strip()
    return as_shown(value, pattern)


def _run(run: Any) -> str:
    raised = not isinstance(run, str) and run.font.vertAlign == "superscript"
    return superscript(str(run)) if raised else str(run)
