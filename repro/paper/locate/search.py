"""Search the outputs for the cells of all a paper's tables.

The steps go from the surest evidence to the weakest, and a cell stays where it was first placed:

1. A block that the table's number or caption names, and whose labels are the table's.
2. Blocks whose numbers agree beyond chance, column by column, the best first.
3. The other columns of those blocks, which their labels or their order place.
4. A block that alone has the table's labels.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from repro.documents.tables.table import Cell
from repro.paper.locate import titles
from repro.paper.locate.blocks import Basis, Block, PaperTable
from repro.paper.locate.chance import LIMIT
from repro.paper.locate.index import SCALES, Index
from repro.paper.locate.labels import likenesses, statistic
from repro.paper.locate.matching import Comparison, Match, Placed
from repro.paper.locate.views import View, table_view

_ONE = Decimal(1)
_SHORTLIST = 6
"""So many blocks with like labels are compared with a table."""
_LABELLED = 0.7
"""Labels decide if they pair this share of a table's rows, and of the block's."""
_REUSED = 0.9
"""An output that another table explains serves again only if this share of the numbers agree."""
_AGREEING = 0.5
"""Values locate a column only if this share of its numbers agree. Fewer may be a sister model's."""
_PER_LABEL, _MOST_FOR_LABELS, _FOR_TITLE = 2.0, 7.0, 5.0
"""What like labels and a like title add to the evidence of values, as logarithms."""


class Address(NamedTuple):
    """How a line of the spec names a cell: each of the paper's names, with the block's."""

    row: tuple[str, str]
    column: tuple[str, str]
    transposed: bool
    across: bool
    """Whether the suffix of an error stands on its row, and not on its column."""


class Placement(NamedTuple):
    """The output's cell that a cell of the paper was placed at."""

    block: Block
    cell: Cell
    scale: Decimal
    basis: Basis
    address: Address | None = None
    """None if the spec placed it."""


Settled = Mapping[Cell, Placement | None]
"""The cells that the spec names, each with its place if that is still there."""


class _Column(NamedTuple):
    """One column of a match, with its errors. In a view across, it is a row."""

    search: "TableSearch"
    match: Match
    placed: list[Placed]
    basis: Basis

    @property
    def agreeing(self) -> int:
        return sum(each.agrees for each in self.placed)

    @property
    def merit(self) -> tuple[int, bool, bool, float]:
        is_named = self.placed[0].theirs.block in self.search.named
        is_whole = not self.match.comparison.output.is_stack
        net = 2 * self.agreeing - len(self.placed)
        return net, is_named, is_whole, -self.match.log_chance


class TableSearch:
    """The search for one table: the matches that were tried, and the cells placed so far."""

    def __init__(self, table: PaperTable, index: Index, settled: Settled, tables: int) -> None:
        self.table, self.index = table, index
        self.placements = {cell: at for cell, at in settled.items() if at}
        self.tried: list[Match] = []
        self.open = set(table.table.cells) - set(settled)
        self.used = {id(at.cell) for at in self.placements.values()}
        self.views = [table_view(table.table, across) for across in (False, True)]
        caption = table.table.grid.caption
        self._excluded = {block for block in index.blocks if titles.excludes(block, caption)}
        self.named = {b for b in index.blocks if titles.names(b, table)} - self._excluded
        self._log_searched = math.log(2 * tables * max(index.view_count, 1))
        self._votes: dict[View, dict[int, Counter[str]]] = {
            v: defaultdict(Counter) for v in self.views
        }

    def compare(self, paper: View, output: View, scale: Decimal = _ONE) -> Comparison:
        """Set two views side by side, with the names that other blocks have shown for the rows."""
        present, learned = set(output.items.names), {}
        for i, votes in self._votes[paper].items():
            counts = {name: count for name, count in votes.items() if name in present}
            learned[i] = [name for name in counts if counts[name] == max(counts.values())]
        return Comparison(paper, output, scale, self.index.density, learned)

    def _learn(self, match: Match) -> None:
        output = match.comparison.output
        for i, j in match.items.items():
            if output.items.labels[j] and not output.is_stack:
                self._votes[match.comparison.paper][i][output.items.names[j]] += 1

    def basis(self, match: Match) -> Basis | None:
        """Say on what ground a match is beyond chance, or return None if it is not."""
        if not match.log_chance or match.placed[0].theirs.block in self._excluded:
            return None
        excess = match.log_chance + self._log_searched - math.log(LIMIT)
        support = min(_PER_LABEL * _like_labels(match), _MOST_FOR_LABELS)
        support += _FOR_TITLE * (match.placed[0].theirs.block in self.named)
        if excess - support >= 0:
            return None
        return "label" if excess >= 0 or _is_labelled(match) else "values"

    def label_matches(self) -> list[Match]:
        """List the blocks whose labels are most like the table's, paired by labels alone."""
        counts: Counter[tuple[Block, bool]] = Counter()
        rows = tuple(dict.fromkeys(self.views[0].items.labels))
        for block in self.index.blocks:
            for across, theirs in enumerate(block.labels):
                alike = {i for i, _, _ in likenesses(rows, theirs)}
                counts[block, bool(across)] = len(alike) ** 2 / (len(rows) + len(theirs))
        best = [key for key, count in counts.most_common(_SHORTLIST) if count]
        best += [(block, False) for block in self.index.blocks if block in self.named][:_SHORTLIST]
        return [
            self.compare(self.views[0], self.index.view(block, across)).by_labels()
            for block, across in dict.fromkeys(best)
            if block not in self._excluded
        ]

    def value_matches(self, labelled: Sequence[Match]) -> list[tuple[Match, Basis]]:
        """List the matches whose numbers agree beyond chance."""
        found: list[tuple[Match, Basis]] = []
        perfect: set[Cell] = set(self.table.table.cells) - self.open
        seen: set[tuple[View, int, View, int]] = set()

        def note(match: Match) -> None:
            self.tried.append(match)
            if basis := self.basis(match):
                found.append((match, basis))
                self._learn(match)
                paper, output = match.comparison.paper, match.comparison.output
                seen.update((paper, j, output, k) for j, k in match.series.items())
                for placed in _by_column(match.with_all_items()):
                    if all(each.agrees for each in placed):
                        perfect.update(each.ours.cell for each in placed)

        for match in labelled:
            if match.items:
                note(match.comparison.grow_from_items(match.items))
        for paper in self.views:
            for j in range(len(paper.series)):
                cells = {e.cell for (_, k), e in paper.entries.items() if k == j}
                if cells <= perfect:
                    continue
                seeds = self.index.seeds(paper, j)
                for seed in seeds:
                    output, k = self.index.view_of(seed)
                    if (paper, j, output, k) not in seen and not cells <= perfect:
                        note(self.compare(paper, output, seed.scale).grow({j: k}))
        return found

    def renewed(self, match: Match) -> Match:
        """Return a match with all the items that labels, order or other blocks now place."""
        old = match.comparison
        comparison = self.compare(old.paper, old.output, old.scale)
        return Match(comparison, match.items, match.series).with_all_items()

    def nearest(self) -> tuple[dict[Cell, Placement], int] | None:
        """Return the likeliest places of the cells left over, and how many of them agree."""
        best, most = None, (0, 0)
        for match in self.tried if self.open else ():
            fresh = [
                p
                for p in match.placed
                if p.ours.cell in self.open and id(p.theirs.cell) not in self.used
            ]
            merit = sum(p.agrees and not p.ours.cell.bound for p in fresh), len(fresh)
            if len(fresh) > 1 and merit > most and not match.comparison.output.is_stack:
                best, most = match, merit
        if best is None:
            return None
        whole = best.with_all_items().with_all_series()
        fresh = [
            p
            for p in whole.placed
            if p.ours.cell in self.open and id(p.theirs.cell) not in self.used
        ]
        places = {p.ours.cell: _placement(whole.comparison, p, "values") for p in fresh}
        return (places, sum(p.agrees for p in fresh)) if places else None

    def place(self, column: _Column) -> None:
        """Place the cells of a column that are still open."""
        for each in column.placed:
            cell, at = each.ours.cell, _placement(column.match.comparison, each, column.basis)
            is_excluded = titles.excludes(at.block, " ".join(cell.column.labels))
            if cell in self.open and id(at.cell) not in self.used and not is_excluded:
                self.open.remove(cell)
                self.used.add(id(at.cell))
                self.placements[cell] = at


def _placement(comparison: Comparison, placed: Placed, basis: Basis) -> Placement:
    _, ours, theirs, _ = placed
    assert theirs.block
    across, output = comparison.paper.across, comparison.output
    item, series = theirs.item.name, theirs.series.name
    if output.is_stack:
        item, series = theirs.cell.row.name, theirs.cell.column.name
    items = ours.item.name, item
    columns = ours.series.name + ours.cell.suffix, series + theirs.cell.suffix
    row, column = (columns, items) if across else (items, columns)
    address = Address(row, column, across != output.across, across)
    return Placement(theirs.block, theirs.cell, comparison.scale, basis, address)


def search(
    tables: Sequence[PaperTable], index: Index, settled: Sequence[Settled]
) -> list[TableSearch]:
    """Search for each table's cells, but for those that are `settled` by the spec."""
    searches = [
        TableSearch(t, index, cells, len(tables)) for t, cells in zip(tables, settled, strict=True)
    ]
    owners = {cell: each for each in searches for cell in each.used}
    labelled = {each: each.label_matches() if each.open else [] for each in searches}
    named = [
        column
        for each in searches
        for match in labelled[each]
        if match.placed and match.placed[0].theirs.block in each.named and _is_labelled(match)
        for column in _columns(each, _in_best_unit(each, match), "label")
    ]
    _place_all(named, owners, is_named=True)
    found = [
        (each, match, basis)
        for each in searches
        if each.open
        for match, basis in each.value_matches(labelled[each])
    ]
    columns = []
    for each, match, basis in found:
        whole = each.renewed(match)
        whole.__dict__["log_chance"] = match.log_chance
        columns += [
            c for c in _columns(each, whole, basis) if c.agreeing >= _AGREEING * len(c.placed)
        ]
    accepted = _place_all(columns, owners)
    rest = []
    for each, match, basis in dict.fromkeys((c.search, c.match, c.basis) for c in accepted):
        if each.open:
            rest += _columns(each, match.with_all_series().with_all_items(), basis)
    _place_all(rest, owners)
    for each in searches:
        if each.open:
            matches = [m for m in each.label_matches() if _is_only_labelled(each, m, owners)]
            each.tried += labelled[each]
            if len(
                {tuple(p.theirs.cell.printed for p in m.placed) for m in matches}
            ) == 1 or _one_agrees(matches):
                best = max(matches, key=lambda m: sum(p.agrees for p in m.placed))
                _place_all(_columns(each, _in_best_unit(each, best), "label"), owners)
    return searches


def _one_agrees(matches: Sequence[Match]) -> bool:
    return any(
        all(each.agrees for each in match.placed) and match.log_chance < 0 for match in matches
    )


def _place_all(
    columns: list[_Column], owners: dict[int, TableSearch], *, is_named: bool = False
) -> list[_Column]:
    """Place the best columns first, and return those that were placed."""
    accepted = []
    for column in sorted(columns, key=lambda column: column.merit, reverse=True):
        search = column.search
        fresh = [each for each in column.placed if each.ours.cell in search.open]
        if not fresh or not (is_named or _may_place(column, fresh, owners)):
            continue
        search.place(column)
        accepted.append(column)
        if column.agreeing >= _AGREEING * len(column.placed):
            for each in fresh:
                owners.setdefault(id(each.theirs.cell), search)
    return accepted


def _may_place(column: _Column, fresh: list[Placed], owners: dict[int, TableSearch]) -> bool:
    """Say whether a column is no sister of one that is placed already."""
    search = column.search
    if 2 * sum(id(each.theirs.cell) in search.used for each in fresh) > len(fresh):
        return False
    elsewhere = [
        each
        for each in column.placed
        if (at := search.placements.get(each.ours.cell)) and at.block is not each.theirs.block
    ]
    if sum(not each.agrees for each in elsewhere) > (1 - _REUSED) * len(column.placed):
        return False
    owned = sum(owners.get(id(each.theirs.cell), search) is not search for each in fresh)
    if 2 * owned <= len(fresh):
        return True
    block = column.placed[0].theirs.block
    has_own_block = any(other.row_names == block.row_names for other in search.named - {block})
    return column.agreeing >= _REUSED * len(column.placed) and not (
        has_own_block and block not in search.named
    )


def _by_column(match: Match) -> Iterator[list[Placed]]:
    columns = defaultdict(list)
    for each in match.placed:
        columns[each.ours.series.name].append(each)
    yield from columns.values()


def _columns(search: TableSearch, match: Match, basis: Basis) -> list[_Column]:
    return [_Column(search, match, placed, basis) for placed in _by_column(match)]


def _in_best_unit(search: TableSearch, match: Match) -> Match:
    """Return a match by labels in the unit in which most of its numbers agree."""
    old = match.comparison
    scaled = (
        Match(search.compare(old.paper, old.output, s), match.items, match.series) for s in SCALES
    )
    return max(
        scaled, key=lambda m: sum(each.agrees for each in m.placed) - (m.comparison.scale != 1)
    )


def _like_labels(match: Match) -> int:
    """Count the paired labels that are alike and are not the names of usual statistics."""
    fits = (match.comparison.items, match.items), (match.comparison.series, match.series)
    return len(
        {
            fit.ours.labels[i]
            for fit, pairs in fits
            for i, j in pairs.items()
            if fit.alike[i, j] and not statistic(fit.ours.labels[i])
        }
    )


def _is_labelled(match: Match) -> bool:
    """Say whether labels pair most rows of a table or of a panel, and most columns of the block."""
    comparison = match.comparison
    items, series = comparison.items, comparison.series
    rows = [i for i, j in match.items.items() if items.scores[i, j]]
    own = [i for i in rows if not statistic(items.ours.labels[i])]
    panels = {items.ours.labels[i][:-1] for i in rows}
    wanted = [labels for labels in items.ours.labels if labels[:-1] in panels]
    columns = {series.ours.names[j] for j, k in match.series.items() if series.scores[j, k]}
    is_single = len(set(series.ours.names)) == len(set(series.theirs.names)) == 1
    has_columns = (
        is_single
        or len(columns)
        >= _LABELLED * min(len(set(series.ours.names)), len(set(series.theirs.names)))
        or len(columns) >= _LABELLED * len(set(series.ours.names))
    )
    return bool(_like_labels(match) or own) and len(rows) >= _LABELLED * len(wanted) and has_columns


def _is_only_labelled(search: TableSearch, match: Match, owners: dict[int, TableSearch]) -> bool:
    """Say whether a block that nothing else explains has the labels of a table, and few others."""
    fresh = [each for each in match.placed if each.ours.cell in search.open]
    if len(fresh) < max(2, _LABELLED * len(match.placed)) or not _is_labelled(match):
        return False
    if any(id(each.theirs.cell) in owners or id(each.theirs.cell) in search.used for each in fresh):
        return False
    comparison = match.comparison
    if match.placed[0].theirs.block in search.named:
        return True
    theirs = [labels for labels in comparison.output.items.labels if not statistic(labels)]
    by_numbers_only = (
        not any(comparison.series.alike[j, k] for j, k in match.series.items())
        and len(set(comparison.paper.series.names)) > 1
    )
    return (
        _like_labels(match) >= 2
        and len(match.items) >= _LABELLED * len(theirs)
        and not by_numbers_only
    )
