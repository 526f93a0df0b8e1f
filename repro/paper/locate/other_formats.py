"""Take back a place in `table1.csv` where `table1.tex` has another number under the same labels.

The run wrote one table twice, and nothing says which of the two is its result.
"""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from pathlib import PurePosixPath

from repro.documents.tables.table import Cell
from repro.paper.locate.blocks import Block
from repro.paper.locate.index import SCALES
from repro.paper.locate.table_search import TableSearch
from repro.paper.locate.views import agree, half_unit


def doubt_other_formats(search: TableSearch) -> None:
    """Leave a cell not found if it agrees with one format of its table, and another differs."""
    by_file: dict[str, list[Block]] = defaultdict(list)
    for block in search.named:
        by_file[block.file].append(block)
    columns: dict[tuple[str, str], dict[Cell, Cell]] = defaultdict(dict)
    for cell, at in search.searched():
        if at.block in search.named and agree(cell, at.cell, at.scale):
            columns[at.block.file, at.cell.column.name][cell] = at.cell
    for (own_file, _), places in columns.items():
        for file in sorted(by_file):
            if file != own_file and _without_suffix(file) == _without_suffix(own_file):
                for cell in _contradicted(places, by_file[file]):
                    search.unplace(cell)
                    search.doubt = f"{own_file} and {file} have different numbers"


def _without_suffix(file: str) -> PurePosixPath:
    return PurePosixPath(file).with_suffix("")


def _contradicted(places: dict[Cell, Cell], blocks: Sequence[Block]) -> list[Cell]:
    """Return the cells of a column for which some blocks have other numbers, in the best unit."""

    def is_contradicted(own: Cell, scale: Decimal) -> bool:
        place = own.row.name, own.column_name
        others = [block.by_name[place] for block in blocks if place in block.by_name]
        return bool(others) and not any(_may_be_one(own, other, scale) for other in others)

    by_unit = {
        scale: [cell for cell, own in places.items() if is_contradicted(own, scale)]
        for scale in SCALES
    }
    # A lone number may agree in another unit by chance, so a change of unit must explain two.
    return by_unit[min(by_unit, key=lambda scale: len(by_unit[scale]) + (scale != 1))]


def _may_be_one(own: Cell, other: Cell, scale: Decimal) -> bool:
    """Say whether two outputs can show one result. Either may be rounded to a whole number."""
    gap = abs(float(other.printed) * float(scale) - float(own.printed))
    reach = half_unit(own.printed) + half_unit(other.printed) * float(scale)
    return gap <= reach or agree(own, other, scale)
