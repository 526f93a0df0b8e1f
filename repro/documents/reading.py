"""Read the tables of a file or of pasted text as grids, and choose one of them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from repro.documents.folding import fold
from repro.documents.formats.any_text import text_grids
from repro.documents.numbers import is_number
from repro.documents.tables.grid import Grid, joined
from repro.documents.tables.notes import PANEL
from repro.readers.text import ReadError, decode

MAX_BYTES = 2_000_000
"""The most that a text file may have. The other formats have limits of their own."""
FORMATS = {
    ".pdf": "pdf",
    ".tex": "latex.manuscript",
    ".ltx": "latex.manuscript",
    ".docx": "docx",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
"""The module of `repro.documents` whose `read_grids(path)` reads files with each suffix."""
_UNREAD = (".xls", ".ods", ".numbers", ".doc", ".odt", ".rtf")


def read_grids(path: Path) -> list[Grid]:
    """Read every table in a file, in the order of the file. Raises `ReadError`."""
    suffix = path.suffix.lower()
    if suffix in FORMATS:
        return whole_tables(
            import_module(f"repro.documents.formats.{FORMATS[suffix]}").read_grids(path)
        )
    limit = 10 * MAX_BYTES if suffix in (".html", ".htm") else MAX_BYTES
    if path.stat().st_size > limit:
        raise ReadError(f"this kind of file may have {limit:,} bytes at most")
    content = path.read_bytes()
    # Stata's outreg2 and esttab write text under the name .xls.
    if suffix in _UNREAD and (suffix != ".xls" or not content or b"\0" in content):
        raise ReadError("save this table as xlsx, docx or CSV, or paste it under `text:`")
    return whole_tables(text_grids(decode(content), suffix))


def is_latex(path: Path) -> bool:
    """Say whether a file is read as a LaTeX manuscript, which may include other files."""
    return FORMATS.get(path.suffix.lower()) == "latex.manuscript"


def parse_grids(text: str) -> list[Grid]:
    """Read every table in pasted text, whose format is told from the text. Raises `ReadError`."""
    if len(text) > MAX_BYTES:
        raise ReadError(f"a table may have {MAX_BYTES:,} characters at most")
    return whole_tables(text_grids(text, ""))


def whole_tables(grids: list[Grid]) -> list[Grid]:
    """Join the parts of each table, and give a table that has no number its place as one.

    A grid that has no number and holds none is dropped, unless that would leave nothing.
    """
    runs: list[list[Grid]] = []
    kept = [grid for grid in grids if grid.number or grid.unreadable or _has_numbers(grid)]
    for grid in kept or grids[:1]:
        if runs and _continues(runs[-1][0], grid):
            runs[-1].append(grid)
        else:
            runs.append([grid])
    mark = "#" if any(run[0].number for run in runs) else ""
    return [
        replace(joined(run), number=run[0].number or f"{mark}{place}")
        for place, run in enumerate(runs, 1)
    ]


def _continues(table: Grid, grid: Grid) -> bool:
    """Say whether a grid is more of a numbered table, which `table:` would otherwise leave out."""
    if not table.number or not (grid.rows or grid.unreadable):
        return False
    if grid.number:
        again = grid.caption in ("", table.caption) or "cont" in grid.caption.lower()
        return grid.number == table.number and again
    return any(PANEL.match(row.text) for row in grid.rows[:1])


def _has_numbers(grid: Grid) -> bool:
    return any(is_number(box.text) for row in grid.rows for box in row.boxes if box.column)


def pick(grids: Sequence[Grid], wanted: str | None) -> Grid:
    """Choose the table that `wanted` names by its label, its number or words of its caption.

    With None there must be one table, or several that continue each other. Otherwise this raises
    `ReadError`, which lists the choices.
    """
    if wanted is None:
        found = list(grids)
    else:
        words = fold(wanted)
        number = re.sub(r"^table\s*", "", words)
        found = (
            [grid for grid in grids if fold(grid.label) == words]
            or [grid for grid in grids if fold(grid.number) == number]
            or [grid for grid in grids if words in fold(grid.caption)]
        )
    if len(found) == 1:
        return found[0]
    if wanted is None and _is_one_table(grids):
        return joined(grids)
    if not grids:
        raise ReadError("found no table")
    choices = "; ".join(_describe(grid) for grid in found or grids)
    if wanted is None:
        raise ReadError(f"there are {len(grids)} tables, so set `table:` to one of: {choices}")
    fault = "fits several tables" if found else "fits no table"
    raise ReadError(f"{wanted!r} {fault}; set `table:` to one of: {choices}")


def _is_one_table(grids: Sequence[Grid]) -> bool:
    """Say whether unnamed tables repeat one header, and so continue each other."""
    tops = (next((row for row in grid.rows if len(row.boxes) > 1), None) for grid in grids)
    headers = {top.boxes if top else () for top in tops}
    return len(headers) == 1 and not any(grid.label or grid.caption for grid in grids[1:])


def _describe(grid: Grid) -> str:
    about = grid.label or grid.caption[:40]
    return f"{grid.number} ({about})" if about else grid.number
