"""Find a table that was put together from many small outputs, a few rows from each.

A table that describes a sample takes two rows from one tabulation and three from the next. No piece
is beyond chance by itself, so the like blocks of a file are searched as one long table.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from repro.documents.tables.table import Heading
from repro.paper.locate.blocks import Block
from repro.paper.locate.matching import Match
from repro.paper.locate.roles import Quantity
from repro.paper.locate.table_search import TableSearch
from repro.paper.locate.views import Entry, SeriesView, stack_key

_MOST_ROWS, _MOST_CELLS = 8, 4_000
"""The most rows that a piece has, and the most numbers that are searched as one table."""
_LEAST_HITS = 4
"""So many numbers of a column must be in a column of the pieces for the two to be compared."""
_SCALES = (Decimal(1), Decimal(100))


def place_pieces(searches: Sequence[TableSearch], blocks: Sequence[Block]) -> None:
    """Place the rows left over in each table at the small blocks that have their numbers."""
    left = [search for search in searches if len(search.open) >= _LEAST_HITS]
    views = list(_joined_views(blocks)) if left else []
    for search in left:
        matches = [match for view in views for match in _matches(search, view)]
        for match in sorted(matches, key=lambda match: match.log_chance):
            if search.is_beyond_chance(match, len(views)):
                _place(search, match)


def is_piece(block: Block) -> bool:
    """Say whether a block is small, and no fit."""
    return len(block.table.rows) <= _MOST_ROWS and Quantity.ERROR not in block.quantities


def _joined_views(blocks: Sequence[Block]) -> Iterator[SeriesView]:
    """View the small blocks of a file that have the same columns as one table."""
    stacks: dict[tuple[str, ...], list[Block]] = defaultdict(list)
    for block in blocks:
        if is_piece(block):
            stacks[stack_key(block)].append(block)
    for stack in stacks.values():
        entries = [
            Entry(Heading(c.row.labels, f"{block.name}\n{c.row.name}"), c.column, c, kind, block)
            for block in stack
            for c, kind in zip(block.cells, block.quantities, strict=True)
        ]
        if len(stack) > 1 and len(entries) <= _MOST_CELLS:
            yield SeriesView(entries, has_header=bool(stack[0].table.header), is_stack=True)


def _matches(search: TableSearch, output: SeriesView) -> Iterator[Match]:
    """Grow a match from each column that has cells left, if the pieces hold many of them."""
    paper = search.views[0]
    for j, cells in enumerate(paper.series_cells):
        if len(cells & search.open) < _LEAST_HITS:
            continue
        value, half = paper.value[:, j, None, None], paper.half[:, j, None, None]
        for scale in _SCALES:
            hits = (np.abs(output.value * float(scale) - value) <= half).any(1).sum(0)
            if hits.max() >= _LEAST_HITS:
                yield search.compare(paper, output, scale).grow({j: int(hits.argmax())})


def _place(search: TableSearch, match: Match) -> None:
    """Place the rows that agree throughout, where their piece has at least two such numbers.

    Nothing but its values ties a row to a piece, so one that agrees in part may be another's.
    """
    missed = {each.ours.item for each in match.placed if not each.agrees}
    whole = [each for each in match.placed if each.ours.item not in missed]
    counts = Counter(each.theirs.block for each in whole)
    for each in whole:
        if counts[each.theirs.block] > 1:
            search.place(each.ours.cell, match.placement(each, "values"))
