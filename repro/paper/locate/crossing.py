"""Put right the parts of a paper that values placed at each other's results.

If each column is a fit of its own, the numbers under `Wage` are found whichever fit they are from.
So the labels of a table's columns and rows, and the captions of twin tables, are compared with what
the outputs say of their numbers: the file's name, the block's title, and the labels there.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from repro.documents.tables.table import Cell, Heading
from repro.paper.locate.blocks import Block, Placement
from repro.paper.locate.labels import numbering, usual_word, words
from repro.paper.locate.table_search import TableSearch

_Words = frozenset[str]
_Key = tuple[str, ...]
_UNTELLING = frozenset(
    ("of", "the", "in", "on", "for", "and", "to", "if", "by", "with", "table", "panel", "value")
)
_LEAVES_OUT = re.compile(
    r"(?i)\b(no|not|non|without|w/o|except|minus|(excl|drop|omit|remov|leav)\w*)\b|^[-−–] ?\w"
)
"""A label such as `Without income` names what its fit lacks, and so what another fit has."""
_DENIED = re.compile(r"[\w.$]+ *(== *(0|FALSE|False)\b|[!~]= *\S+)|! *[\w.$]+")
"""A condition of a command that says what the sample is not, such as `female == 0`."""
_TWINS = 0.8
"""Two tables are twins if they share this much of their cells' names."""


class _Part(NamedTuple):
    """A column, a row or a table of the paper, with the cells that the search placed."""

    search: TableSearch
    label: _Words
    source: _Words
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


def _searched(search: TableSearch) -> Iterator[tuple[Cell, Placement]]:
    return ((cell, at) for cell, at in search.placements.items() if at.basis != "spec")


def _parts(search: TableSearch, *, across: bool) -> list[_Part]:
    """List a table's columns, or its rows."""
    groups: dict[Heading, dict[_Key, Cell]] = defaultdict(dict)
    sources: dict[Heading, list[_Words]] = defaultdict(list)
    for cell, at in _searched(search):
        own, other = (cell.row, cell.column) if across else (cell.column, cell.row)
        groups[own][other.name, cell.suffix] = cell
        # In a matrix, the word that names a cell's row says nothing of its column.
        sources[own].append(_unnamed(_source(at), _label(other.labels)))
    return [
        _Part(search, _label(heading.labels), _usual(sources[heading]), cells)
        for heading, cells in groups.items()
        if not any(map(_LEAVES_OUT.search, heading.labels))
    ]


def _whole(search: TableSearch) -> _Part | None:
    caption, placed = search.table.table.grid.caption, dict(_searched(search))
    if not placed or _LEAVES_OUT.search(caption):
        return None
    source = _usual([_subject(at.block) for at in placed.values()])
    return _Part(search, _label((caption,)), source, {(cell.name,): cell for cell in placed})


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
    named = [_named(vocabulary, part.source) for part in parts]
    anywhere = frozenset[str]().union(*named)
    suspects = [n for n, part in enumerate(parts) if (part.label & anywhere) - named[n]]

    def prefers(own: int, other: int) -> bool:
        telling = parts[own].label - parts[other].label
        ours, theirs = telling & named[own], telling & named[other]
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


def _source(at: Placement) -> _Words:
    return _subject(at.block) | _label(at.cell.row.labels) | _label(at.cell.column.labels)


@lru_cache(maxsize=4096)
def _subject(block: Block) -> _Words:
    """Return the words of a block's file and title, without the terms that its command lists."""
    terms = frozenset[str]().union(*(_label(row.labels) for row in block.table.rows))
    title = _label((_DENIED.sub(" ", block.title),))
    return _label((PurePosixPath(block.file).stem,)) | (title - terms)


@lru_cache(maxsize=65_536)
def _label(labels: tuple[str, ...]) -> _Words:
    """Return the words that tell something. A small number counts only with the word before it."""
    found = set()
    for label in labels:
        every = () if numbering(label) else words(label)
        found |= {usual_word(word) for word in every if len(word) > (1 if word.isalpha() else 2)}
        found |= {a + b for a, b in pairwise(every) if a.isalpha() and not b.isalpha()}
    return frozenset(found) - _UNTELLING


def _usual(sources: Sequence[_Words]) -> _Words:
    """Return the words that over half of the sources have."""
    counts = Counter(word for source in sources for word in source)
    return frozenset(word for word, count in counts.items() if 2 * count > len(sources))


def _named(ours: Iterable[str], theirs: _Words) -> _Words:
    """Return those of the paper's words that an output has."""
    return frozenset(word for word in ours if any(_is_same(word, other) for other in theirs))


@lru_cache(maxsize=65_536)
def _unnamed(theirs: _Words, ours: _Words) -> _Words:
    """Return those of an output's words that the paper's do not have."""
    return frozenset(other for other in theirs if not any(_is_same(word, other) for word in ours))


@lru_cache(maxsize=1 << 18)
def _is_same(ours: str, theirs: str) -> bool:
    """Say whether two words are one, allowing for a cut ending, and for `l` as in `lwage`."""
    if not (ours.isalpha() and theirs.isalpha()):
        return ours == theirs
    spellings = (theirs, re.sub(r"^(log|ln|l)(?=\w{4})", "", theirs))
    pairs = (sorted((ours, each), key=len) for each in spellings)
    return any(a == b or (len(a) > 2 and b.startswith(a)) for a, b in pairs)
