"""Find a row whose numbers were printed beside each column's fit, and not in it.

A table often ends with the mean of the outcome or a joint test. The program prints those just
before or after each fit, so the row stands at the same distance from the fit in every column.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from repro.documents.tables.table import Cell
from repro.paper.locate.blocks import Block, Placement
from repro.paper.locate.chance import LIMIT, Density, log_chance_of
from repro.paper.locate.index import SCALES
from repro.paper.locate.labels import SAME_INNERMOST, contradict, likeness, words
from repro.paper.locate.roles import MAY_PAIR, Quantity
from repro.paper.locate.table_search import TableSearch
from repro.paper.locate.views import agree, coarser

_REACH = 3
"""So many blocks on each side of a fit are looked at."""
_SMALL = 12
"""Of a block with more rows, only the statistics are looked at."""
_FOR_LABEL = 7.0
"""What the same label adds to the evidence, as a logarithm."""


class _Spot(NamedTuple):
    """A place relative to a fit. The name of a block's only row is left out."""

    offset: int
    row: str
    column: str


_Beside = dict[_Spot, tuple[Block, Cell, Quantity]]


def place_neighbours(searches: Sequence[TableSearch], blocks: Sequence[Block]) -> None:
    """Place the rows left over in each table. A row that one table shows serves the others."""
    order = {block: place for place, block in enumerate(blocks)}
    rows = [row for search in searches if search.open for row in _rows(search, blocks, order)]
    known: dict[tuple[str, ...], tuple[_Spot, Decimal]] = {}
    left = []
    for search, cells in rows:
        key = words(next(iter(cells)).row.name + next(iter(cells)).suffix)
        if best := _best_spot(cells, search, len(rows)):
            known.setdefault(key, best)
            _place(search, cells, *best)
        else:
            left.append((search, cells, key))
    for search, cells, key in left:
        if key in known:
            _place(search, cells, *known[key])


def _rows(
    search: TableSearch, blocks: Sequence[Block], order: Mapping[Block, int]
) -> Iterator[tuple[TableSearch, dict[Cell, _Beside]]]:
    """Yield the open cells of each row, each with what stands around the fit of its column."""
    counts: dict[str, Counter[Block]] = defaultdict(Counter)
    for cell, at in search.placements.items():
        counts[cell.column.name][at.block] += 1
    fits = {column: count.most_common(1)[0][0] for column, count in counts.items()}
    shared = Counter(fits.values())
    around = {c: _beside(order[fit], blocks) for c, fit in fits.items() if shared[fit] == 1}
    rows: dict[tuple[str, str], dict[Cell, _Beside]] = defaultdict(dict)
    for cell, quantity in search.quantities.items():
        if cell in search.open and cell.column.name in around:
            rows[cell.row.name, cell.suffix][cell] = {
                spot: there
                for spot, there in around[cell.column.name].items()
                if MAY_PAIR[quantity, there[2]]
                and id(there[1]) not in search.used
                and not contradict(cell.row.labels, there[1].row.labels)
            }
    yield from ((search, cells) for cells in rows.values())


def _beside(fit: int, blocks: Sequence[Block]) -> _Beside:
    found = {}
    for place in range(max(fit - _REACH, 0), min(fit + _REACH + 1, len(blocks))):
        block = blocks[place]
        if block.file != blocks[fit].file:
            continue
        is_small = len(block.table.rows) <= _SMALL or len(block.table.columns) == 1
        for cell, quantity in zip(block.cells, block.quantities, strict=True):
            if is_small or cell.row.name in block.statistics:
                row = cell.row.name if len(block.table.rows) > 1 else ""
                found[_Spot(place - fit, row, cell.column_name)] = block, cell, quantity
    return found


def _best_spot(
    cells: Mapping[Cell, _Beside], search: TableSearch, rows: int
) -> tuple[_Spot, Decimal] | None:
    """Return the spot and the unit in which a row agrees beyond chance, if there is one."""
    spots = dict.fromkeys(spot for around in cells.values() for spot in around)
    best, least = None, math.log(LIMIT)
    for spot in spots:
        pairs = [(cell, around[spot][1]) for cell, around in cells.items() if spot in around]
        for scale, share in SCALES.items():
            hits = [pair for pair in pairs if agree(*pair, scale)]
            if 2 * len(hits) <= len(pairs) or len(hits) < 2:
                continue
            own = Density(float(theirs.printed) for _, theirs in pairs)
            printed = {coarser(a, b, scale) for a, b in hits if not (a.bound or b.bound)}
            chances = [max(search.index.density.of(each), own.of(each)) for each in printed]
            tried = len(chances) + len(pairs) - len(hits)
            chance = log_chance_of(chances, tried, math.log(len(spots) * rows / share))
            if likeness(*(cell.row.labels for cell in hits[0])) >= SAME_INNERMOST:
                chance = min(chance - _FOR_LABEL, math.log(LIMIT) - 1 - len(hits))
            if (chance := chance + 0.01 * abs(spot.offset)) < least:
                best, least = (spot, scale), chance
    return best


def _place(search: TableSearch, cells: Mapping[Cell, _Beside], spot: _Spot, scale: Decimal) -> None:
    for cell, around in cells.items():
        if spot in around:
            search.place(cell, Placement(*around[spot][:2], scale, "values"))
