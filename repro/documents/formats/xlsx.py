"""Read the sheets of a workbook, with numbers written as the sheet shows them."""

import re
import warnings
import zipfile
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from xlfmt import format_value

from repro.documents.formats.archives import open_archive
from repro.documents.tables.grid import MAX_SPAN, Box, Grid, GridRow
from repro.readers.text import ReadError

MAX_CELLS = 1_000_000
_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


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
            return [_grid(*sheets) for sheets in zip(values, formulas, strict=True)]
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


def _grid(values: Any, formulas: Any) -> Grid:
    """Read one sheet, which is given twice: with its saved values, and with its formulas."""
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
            if text := _shown(cell.value, cell.number_format):
                boxes.append(Box(text, cell.column - 1, *spans.get((line, cell.column), ())))
            elif cell.data_type == "n" and formulas.cell(line, cell.column).data_type == "f":
                fault = f"{values.title}!{cell.coordinate} is a formula with no saved value"
                raise ReadError(f"{fault}; open the workbook and save it", line)
        rows.append(GridRow(tuple(boxes), line))
    return Grid(tuple(rows), label=values.title, decimal=".", lines=(1, len(rows)))


def _shown(value: object, pattern: str) -> str:
    """Return the text that a value shows in the number format `pattern`."""
    if isinstance(value, list):  # Rich text, whose raised parts must not join a number.
        return "".join(map(_run, value)).strip()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).removesuffix(" 00:00:00").strip()
    if not re.search("[0#?]", re.sub(r'"[^"]*"|\[[^\]]*\]', "", pattern)) or "?/" in pattern:
        return f"{Decimal(f'{value:.15g}'):f}"
    shown = " ".join(str(format_value(value, pattern)).split())
    if not re.search(r"\d", shown):  # An accountant's dash is a zero, and not a gap.
        return f"{Decimal(f'{value:.15g}'):f}"
    shown = re.sub(r"^-([(\[])", r"\1-", shown)
    if value < 0 and not re.search(r"(?<![eE])[-−]", shown):  # Brackets or red stand for a minus.
        return "-" + re.sub(r"[()]", "", shown)
    return shown


def _run(run: Any) -> str:
    raised = not isinstance(run, str) and run.font.vertAlign == "superscript"
    return f"^{{{run}}}" if raised else str(run)
