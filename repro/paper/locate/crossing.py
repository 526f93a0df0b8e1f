"""Put right the parts of a paper that values placed at each other's results.

If each column is a fit of its own, the numbers under `Wage` are found whichever fit they are from.
So the labels of a table's columns and rows, and the captions of twin tables, are compared with what
the outputs say of their numbers: the file's name, the block's title, and the labels there.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from repro.documents.tables.table import Cell, Heading
from repro.paper.locate.blocks import Placement
from repro.paper.locate.subjects import LEAVES_OUT, Words, named, subject, telling_words, unnamed
from repro.paper.locate.table_search import TableSearch

_Key = tuple[str, ...]
_TWINS = 0.8
"""Two tables are twins if they share this much of their cells' names."""


class _Part(NamedTuple):
    """A column, a row or a table of the paper, with the cells that the search placed."""

    search: TableSearch
    label: Words
    source: Words
    """What the outputs say of most of its numbers."""
    cells: dict[_Key, Cell]
    """Under keys that the matching cells of its siblings have too."""


def uncross(searches: Sequence[TableSearch]) -> None:
    """Move each part that stands at a sibling's results to those that its own label names."""
    for search in searches:
        _put_right(_parts(search, across=False))
        _put_right(_parts(search, across=True))
    tables = [part for search in searches if (part := _whole(search))]
    for one, other in combinations(tables, 2):
        shared = len(one.cells.keys() & other.cells.keys())
        if shared >= _TWINS * max(len(one.cells), len(other.cells)):
            _put_right([one, other])


def _parts(search: TableSearch, *, across: bool) -> list[_Part]:
    """List a table's columns, or its rows."""
    groups: dict[Heading, dict[_Key, Cell]] = defaultdict(dict)
    sources: dict[Heading, list[Words]] = defaultdict(list)
    for cell, at in search.searched():
        own, other = (cell.row, cell.column) if across else (cell.column, cell.row)
        groups[own][other.name, cell.suffix] = cell
        # In a matrix, the word that names a cell's row says nothing of its column.
        sources[own].append(unnamed(_source(at), telling_words(other.labels)))
    return [
        _Part(search, telling_words(heading.labels), _usual(sources[heading]), cells)
        for heading, cells in groups.items()
        if not any(map(LEAVES_OUT.search, heading.labels))
    ]


def _whole(search: TableSearch) -> _Part | None:
    caption, placed = search.table.table.grid.caption, dict(search.searched())
    if not placed or LEAVES_OUT.search(caption):
        return None
    source = _usual([subject(at.block) for at in placed.values()])
    return _Part(search, telling_words((caption,)), source, {(cell.name,): cell for cell in placed})


def _put_right(parts: Sequence[_Part]) -> None:
    """Give each part in a ring of misplaced ones the places of the sibling that its label names.

    A cell without one such place is left not found.
    """
    moves: list[tuple[TableSearch, Cell, Placement | None]] = []
    for own, preferred in _rings(_preferences(parts)).items():
        part = parts[own]
        apart = {other: len(part.label ^ parts[other].label) for other in preferred}
        nearest = [parts[other] for other in apart if apart[other] == min(apart.values())]
        for key, cell in part.cells.items():
            twin = nearest[0].cells.get(key) if len(nearest) == 1 else None
            at = nearest[0].search.placements.get(twin) if twin else None
            moves.append((part.search, cell, at))
    for search, cell, _ in moves:
        search.unplace(cell)
    for search, cell, at in moves:
        if at:
            search.place(cell, at._replace(basis="label"))


def _preferences(parts: Sequence[_Part]) -> dict[int, set[int]]:
    """Return for each part the siblings whose source its label names, rather than its own.

    Only the words that tell the two labels apart count, and those that tell the two sources apart.
    """
    vocabulary = frozenset[str]().union(*(part.label for part in parts))
    found = [named(vocabulary, part.source) for part in parts]
    anywhere = frozenset[str]().union(*found)
    suspects = [n for n, part in enumerate(parts) if (part.label & anywhere) - found[n]]

    def prefers(own: int, other: int) -> bool:
        telling = parts[own].label - parts[other].label
        ours, theirs = telling & found[own], telling & found[other]
        return ours < theirs and not parts[own].cells.keys().isdisjoint(parts[other].cells)

    return {own: {other for other in suspects if prefers(own, other)} for own in suspects}


def _rings(preferences: dict[int, set[int]]) -> dict[int, set[int]]:
    """Keep the parts that prefer another's source while another prefers theirs."""
    while True:
        wanted = set[int]().union(*preferences.values())
        kept = {own for own, others in preferences.items() if others and own in wanted}
        if len(kept) == len(preferences):
            return preferences
        preferences = {own: others & kept for own, others in preferences.items() if own in kept}


def _source(at: Placement) -> Words:
    return (
        subject(at.block) | telling_words(at.cell.row.labels) | telling_words(at.cell.column.labels)
    )


def _usual(sources: Sequence[Words]) -> Words:
    """Return the words that over half of the sources have."""
    counts = Counter(word for source in sources for word in source)
    return frozenset(word for word, count in counts.items() if 2 * count > len(sources))
