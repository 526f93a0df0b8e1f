"""The sheets of a workbook, with numbers written as the sheet shows them."""

import re
import warnings
import zipfile
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from xlfmt import format_value

from repro.documents.archives import open_archive
from repro.documents.grid import MAX_SPAN, Box, Grid, GridRow
from repro.readers.text import ReadError

MAX_CELLS = 1_000_000
_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def read_grids(path: Path) -> list[Grid]:
    """One grid for each sheet. A cell that holds 0.5 and shows 0.50 reads as `0.50`."""
    try:
        with open_archive(path) as archive, path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            values, formulas = (
                openpyxl.load_workbook(file, read_only=True, data_only=saved, rich_text=True)
                for saved in (True, False)
            )
            pairs = zip(values.worksheets, formulas.worksheets, strict=True)
            return [_grid(sheet, written, _merges(archive, sheet)) for sheet, written in pairs]
    except ReadError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise ReadError(f"this is not a whole xlsx workbook ({error})") from None


def _merges(archive: zipfile.ZipFile, sheet: Any) -> dict[tuple[int, int], tuple[int, int]]:
    """The width and height of merged cells. openpyxl gives them only by filling each range."""
    found = {}
    for reference in _MERGE.findall(archive.read(sheet._worksheet_path)):
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference.decode()))
        found[top, left - 1] = (min(right - left + 1, MAX_SPAN), min(bottom - top + 1, MAX_SPAN))
    return found


def _grid(values: Any, formulas: Any, merges: dict[tuple[int, int], tuple[int, int]]) -> Grid:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs record a wrong extent, which would cut the table.
    rows, seen = [], 0
    pairs = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
    for line, (cells, written) in enumerate(pairs, 1):
        if (seen := seen + len(cells) + 1) > MAX_CELLS:
            raise ReadError(f"the sheet {values.title} has more than {MAX_CELLS:,} cells")
        boxes = []
        for column, (cell, formula) in enumerate(zip(cells, written, strict=True)):
            text = _shown(cell.value, cell.number_format or "General")
            if cell.value is None and formula is not None and cell.data_type == "n":
                text = f"{cell.coordinate} is a formula with no saved value, so it has 0 digits"
            if text:
                boxes.append(Box(text, column, *merges.get((line, column), (1, 1))))
        rows.append(GridRow(tuple(boxes), line))
    return Grid(tuple(rows), label=values.title, decimal=".", lines=(1, len(rows)))


def _shown(value: object, pattern: str) -> str:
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
