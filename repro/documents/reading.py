"""The entry points: a file or pasted text becomes grids, and one of them is chosen."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from repro.documents.grid import Grid
from repro.documents.table import fold
from repro.readers.text import ReadError

FORMATS = {
    ".pdf": "pdf",
}
"""The module of `repro.documents` whose `read_grids(path)` reads files with each suffix."""


def read_grids(path: Path) -> list[Grid]:
    """Every table in a file, in the order of the file. Raises `ReadError`."""
    module = import_module(f"repro.documents.{FORMATS[path.suffix.lower()]}")
    grids: list[Grid] = module.read_grids(path)
    return grids


def pick(grids: Sequence[Grid], wanted: str | None) -> Grid:
    """The one table that `wanted` names by its number, its label or words of its caption."""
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
    if not grids:
        raise ReadError("found no table")
    choices = "; ".join(_describe(grid) for grid in found or grids)
    if wanted is None:
        raise ReadError(f"there are {len(grids)} tables, so set `table:` to one of: {choices}")
    fault = "fits several tables" if found else "fits no table"
    raise ReadError(f"{wanted!r} {fault}; set `table:` to one of: {choices}")


def _describe(grid: Grid) -> str:
    about = grid.label or grid.caption[:40]
    return f"{grid.number} ({about})" if about else grid.number
