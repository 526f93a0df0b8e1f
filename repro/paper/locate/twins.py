"""Take back the places that values gave, where the paper's words name a twin of that output.

A table headed `Wages` may hold the numbers of the fit for hours. They are all in the outputs, and
so is the fit for wages, with other numbers that no table shows. Such a table is not verified.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from repro.documents.tables.table import Cell, Heading
from repro.paper.locate.blocks import Block, Placement
from repro.paper.locate.labels import are_opposites, statistic
from repro.paper.locate.roles import Quantity
from repro.paper.locate.subjects import LEAVES_OUT, Words, named, subject, telling_words, unnamed
from repro.paper.locate.table_search import TableSearch
from repro.paper.locate.views import agree

_MOST_WORDS = 2
"""The names of two twins differ by at most this many words on each side."""


class _Difference(NamedTuple):
    """The words that tell an output from its twin."""

    own: Words
    twin: Words

    @property
    def is_plain(self) -> bool:
        """Whether the two exclude each other, as men and women do, or two years."""
        sides = (" ".join(self.own), " ".join(self.twin))
        return are_opposites(*sides) or all(any(c.isdecimal() for c in side) for side in sides)


_Twins = Iterator[tuple[_Difference, Placement]]


def doubt_twins(searches: Sequence[TableSearch], blocks: Sequence[Block]) -> None:
    """Hold each table, column and panel to the output that its words name, or to none."""
    used = set[int]().union(*(search.used for search in searches))
    spare = {block for block in blocks if not all(id(cell) in used for cell in block.cells)}
    by_word: dict[str, set[Block]] = defaultdict(set)
    for block in spare:
        for word in subject(block):
            by_word[word].add(block)
    vocabulary, order = frozenset(by_word), {block: n for n, block in enumerate(blocks)}
    for search in searches:
        grid = search.table.table.grid
        said = telling_words((grid.caption, grid.notes, *_all_labels(search)))
        for labels, cells in _parts(search).items():
            if not any(map(LEAVES_OUT.search, labels)):
                label = telling_words(labels)
                spoken_of = (by_word[word] for word in vocabulary - unnamed(vocabulary, label))
                candidates = sorted((search.named & spare).union(*spoken_of), key=order.__getitem__)
                _doubt(search, label, said, cells, candidates, used)
    for one, other in combinations(searches, 2):
        _doubt_repeat(one, other)


def _all_labels(search: TableSearch) -> Iterator[str]:
    """Yield the labels that all of a table's columns share, and those of its rows."""
    table = search.table.table
    yield from set.intersection(*(set(column.labels) for column in table.columns))
    yield from (row.labels[-1] for row in table.rows if row.labels)


def _parts(search: TableSearch) -> dict[tuple[str, ...], list[Cell]]:
    """Return the placed cells under their caption, under their column and under their panel."""
    parts, caption = defaultdict(list), (search.table.table.grid.caption,)
    for cell, _ in search.searched():
        for labels in dict.fromkeys([caption, cell.column.labels, cell.row.labels[:-1]]):
            parts[labels].append(cell)
    return parts


def _doubt(
    search: TableSearch,
    label: Words,
    said: Words,
    cells: Sequence[Cell],
    candidates: Sequence[Block],
    used: set[int],
) -> None:
    """Take back the places of a part, if most of its cells have a twin that its label names."""
    places = {cell: at for cell in cells if (at := search.placements.get(cell))}
    rivals = {
        block: list(_twin_blocks(search, block, label, candidates))
        for block in {at.block for at in places.values()}
    }
    twins: dict[_Difference, dict[Cell, list[Placement]]] = defaultdict(lambda: defaultdict(list))
    for cell, at in places.items():
        own_words = said | telling_words(cell.column.labels) | telling_words(cell.row.labels)
        for difference, twin in (*_elsewhere(at, rivals[at.block]), *_beside(at, label)):
            is_unsaid = unnamed(difference.own, own_words) == difference.own
            if is_unsaid and id(twin.cell) not in used:
                twins[difference][cell].append(twin)
    votes = Counter(
        difference
        for difference, found in twins.items()
        for cell, candidates in found.items()
        if not any(agree(cell, twin.cell, twin.scale) for twin in candidates)
    )
    for difference, count in votes.most_common(1):
        if 2 * count > len(places):
            _take_back(search, difference, twins[difference])


def _take_back(
    search: TableSearch, difference: _Difference, twins: dict[Cell, list[Placement]]
) -> None:
    """Move cells to their twins if the words leave no doubt. If not, leave them not found."""
    for cell, (twin, *others) in twins.items():
        search.unplace(cell)
        if difference.is_plain and not others:
            search.place(cell, twin._replace(basis="label"))
        else:
            search.doubt = f"the paper's words point to other numbers in {twin.block.file}"


def _twin_blocks(
    search: TableSearch, own: Block, label: Words, candidates: Sequence[Block]
) -> Iterator[tuple[_Difference, Block]]:
    """Yield the blocks that a label names, or that have the table's number and a plainer name."""
    for block in candidates:
        difference = _Difference(subject(own) - subject(block), subject(block) - subject(own))
        is_plainer = difference.own and not difference.twin and block in search.named
        if is_plainer or _names_twin(label, difference):
            yield difference, block


def _names_twin(label: Words, difference: _Difference) -> bool:
    if max(map(len, difference)) > _MOST_WORDS:
        return False
    return bool(named(label, difference.twin)) and not named(label, difference.own)


def _elsewhere(at: Placement, rivals: Sequence[tuple[_Difference, Block]]) -> _Twins:
    """Yield the cells of other blocks that have the same row and column."""
    for difference, block in rivals:
        if cell := block.by_name.get((at.cell.row.name, at.cell.column_name)):
            yield difference, at._replace(block=block, cell=cell)


def _beside(at: Placement, label: Words) -> _Twins:
    """Yield the cells of the same block whose column or group of rows a label names."""
    block, own = at.block, at.cell
    rows, columns = _headings_named(block, label)
    row = block.by_row[own.row.name]
    kind = next(quantity for cell, quantity in row if cell is own)
    is_bare_estimate = kind is Quantity.ESTIMATE and not own.column.labels[1:]
    if not (statistic(own.column.labels) or is_bare_estimate):
        for cell, quantity in (each for each in row if columns and each[0].column in columns):
            difference = _between(own.column.labels, cell.column.labels)
            if quantity is kind and cell.suffix == own.suffix and _names_twin(label, difference):
                yield difference, at._replace(cell=cell)
    for other in rows:
        difference = _between(own.row.labels, other.labels)
        is_twin = _names_twin(label, difference) and (difference.is_plain or other.labels[1:])
        if is_twin and (found := block.by_name.get((other.name, own.column_name))):
            yield difference, at._replace(cell=found)


@lru_cache(maxsize=4096)
def _headings_named(block: Block, label: Words) -> tuple[list[Heading], ...]:
    """Return the rows, and the columns, of a block that have a word of a label."""
    return tuple(
        [heading for heading in headings if named(label, telling_words(heading.labels))]
        for headings in (block.table.rows, block.table.columns)
    )


def _between(own: tuple[str, ...], twin: tuple[str, ...]) -> _Difference:
    ours, theirs = telling_words(own), telling_words(twin)
    return _Difference(ours - theirs, theirs - ours)


def _doubt_repeat(one: TableSearch, other: TableSearch) -> None:
    """Take back the places of a table that has the numbers of another, and another subject."""
    if not one.used or one.used != other.used:
        return
    difference = _between(*((search.table.table.grid.caption,) for search in (one, other)))
    if not (difference.own and difference.twin):
        return
    block = next(iter(one.placements.values())).block
    ours = (block in one.named, len(named(difference.own, subject(block))))
    theirs = (block in other.named, len(named(difference.twin, subject(block))))
    original, repeat = (one, other) if ours >= theirs else (other, one)
    for cell, _ in list(repeat.searched()):
        repeat.unplace(cell)
        repeat.doubt = f"Table {original.table.id} has the same numbers under another caption"
