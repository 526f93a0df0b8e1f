"""Try blocks for one table of a paper, and keep the cells that are placed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from heapq import nlargest

from repro.documents.tables.table import Cell
from repro.paper.locate import titles
from repro.paper.locate.blocks import Basis, Block, PaperTable, Placement
from repro.paper.locate.chance import LIMIT
from repro.paper.locate.index import Index
from repro.paper.locate.labels import likenesses, words
from repro.paper.locate.matching import Comparison, Match
from repro.paper.locate.roles import quantities
from repro.paper.locate.views import SeriesView, table_view

Settled = Mapping[Cell, Placement | None]
"""The cells that the spec names, each with its place if that is still there."""

_SHORTLIST = 6
"""So many blocks with like labels are compared with a table."""
_HINT = math.log(0.01)
"""A match with this chance is worth following up, though it locates nothing."""
_PER_LABEL, _MOST_FOR_LABELS, _FOR_TITLE = 2.0, 7.0, 5.0
"""What like labels and a like title add to the evidence of values, as logarithms."""


class Glossary:
    """The names that located blocks have shown a program to use for the paper's labels."""

    def __init__(self) -> None:
        self._blocks: dict[object, dict[str, set[Block]]] = defaultdict(lambda: defaultdict(set))

    def learn(self, search: "TableSearch", match: Match) -> None:
        """Note the row or column at which each number of a match agrees."""
        output = match.comparison.output
        for (i, _), ours, theirs, agrees in match.placed:
            assert theirs.block
            heading = theirs.cell.row if output.is_stack else theirs.item
            own = ours.series if output.is_stack else ours.item
            if agrees and (output.is_stack or output.items.labels[match.items[i]]):
                for key in ((search, own.name), words(own.name)):
                    self._blocks[key][heading.name].add(theirs.block)

    def names(
        self, search: "TableSearch", paper: SeriesView, output: SeriesView
    ) -> dict[int, list[str]]:
        """Return the likeliest of an output's names for each item. Its own table comes first."""
        present, found = set(output.items.names), {}
        for i, name in enumerate(paper.items.names):
            for key in ((search, name), words(name)) if paper.items.labels[i] else ():
                counts = {n: len(b) for n, b in self._blocks.get(key, {}).items() if n in present}
                if counts and i not in found:
                    found[i] = [n for n in counts if counts[n] == max(counts.values())]
        return found


class TableSearch:
    """The search for one table: the matches that were tried, and the cells placed so far."""

    def __init__(
        self, table: PaperTable, settled: Settled, index: Index, glossary: Glossary, tables: int
    ) -> None:
        self.table, self.index, self.glossary = table, index, glossary
        self.placements = {cell: at for cell, at in settled.items() if at}
        self.open = set(table.table.cells) - set(settled)
        self.used = {id(at.cell) for at in self.placements.values()}
        self.quantities = dict(zip(table.table.cells, quantities(table.table), strict=True))
        self.tried: list[Match] = []
        self.found: list[tuple[Match, Basis]] = []
        """The matches that are beyond chance."""
        self.doubt = ""
        """Why cells whose numbers are in the outputs were left without a place."""
        self.views = [table_view(table.table, across) for across in (False, True) if self.open]
        caption = table.table.grid.caption
        self._excluded = {block for block in index.blocks if titles.excludes(block, caption)}
        self.named = {block for block in index.blocks if titles.names(block, table)}
        self.named -= self._excluded
        self.log_searched = math.log(2 * tables * max(index.view_count, 1))
        self._agreeing = set(settled)
        """The cells of the columns that some match has without a miss. They need no more search."""
        self._seen: set[tuple[SeriesView, int, SeriesView, int]] = set()

    def place(self, cell: Cell, at: Placement) -> None:
        """Place a cell, unless it has a place or the output's number serves another cell."""
        is_excluded = titles.excludes(at.block, " ".join(cell.column.labels))
        if cell in self.open and id(at.cell) not in self.used and not is_excluded:
            self.open.remove(cell)
            self.used.add(id(at.cell))
            is_same_unit = cell.unit == at.cell.unit == "%"
            self.placements[cell] = at._replace(scale=Decimal(1)) if is_same_unit else at

    def searched(self) -> Iterator[tuple[Cell, Placement]]:
        """Yield the cells that the search placed, and not the spec."""
        return ((cell, at) for cell, at in self.placements.items() if at.basis != "spec")

    def unplace(self, cell: Cell) -> None:
        """Take back the place of a cell, if it has one."""
        if at := self.placements.pop(cell, None):
            self.open.add(cell)
            self.used.discard(id(at.cell))

    def compare(
        self, paper: SeriesView, output: SeriesView, scale: Decimal = Decimal(1)
    ) -> Comparison:
        """Set two views side by side, with the names that other blocks have shown for the rows."""
        learned = self.glossary.names(self, paper, output)
        return Comparison(paper, output, scale, self.index.density, learned)

    def label_matches(self) -> list[Match]:
        """List the blocks whose labels are most like the table's, paired by labels alone."""
        views = self._like_views if self.open else []
        return [self.compare(self.views[0], view).by_labels() for view in views]

    @cached_property
    def _like_views(self) -> list[SeriesView]:
        scores: dict[tuple[Block, bool], float] = {}
        rows = tuple(dict.fromkeys(self.views[0].items.labels))
        known: dict[int, float] = {}
        for block in self.index.blocks:
            for across, theirs in enumerate(block.labels):
                if (key := hash(theirs)) not in known:
                    alike = {i for i, _, _ in likenesses(rows, theirs)}
                    known[key] = len(alike) ** 2 / (len(rows) + len(theirs))
                scores[block, bool(across)] = known[key]
        best = [key for key in nlargest(_SHORTLIST, scores, scores.__getitem__) if scores[key]]
        best += [(block, False) for block in self.index.blocks if block in self.named][:_SHORTLIST]
        return [
            self.index.view(*key) for key in dict.fromkeys(best) if key[0] not in self._excluded
        ]

    def try_values(self, labelled: Sequence[Match]) -> None:
        """Try the blocks that have like labels, and those that hold many of a series' numbers."""
        self._agreeing.update(self.placements)
        for match in labelled:
            if match.items and self.open:
                self._note(match.comparison.grow_from_items(match.items))
        for paper in self.views:
            for j, cells in enumerate(paper.series_cells):
                for seed in () if cells <= self._agreeing else self.index.seeds(paper, j):
                    output, k = self.index.view_of(seed)
                    if (paper, j, output, k) not in self._seen and not cells <= self._agreeing:
                        self._note(self.compare(paper, output, seed.scale).grow({j: k}))

    def try_fits_together(self) -> None:
        """Try all the rows of like fits at once, if one row points to a fit for several columns.

        A table may show only a few terms of each fit. Then no column and no row is beyond chance,
        but all of them are.
        """
        hints: dict[SeriesView, Match] = {}
        for match in sorted(self.tried, key=lambda match: match.log_chance):
            old = match.comparison
            is_hint = old.output.is_stack and old.paper.across and match.log_chance < _HINT
            if is_hint and match.block and (whole := self.index.whole_stack(match.block)):
                hints.setdefault(whole, match)
        for whole, match in hints.items():
            old, places = match.comparison, {name: n for n, name in enumerate(whole.items.names)}
            names = {i: old.output.items.names[j] for i, j in match.items.items()}
            items = {i: places[name] for i, name in names.items() if name in places}
            if len(items) > 1 and not self.open <= self._agreeing:
                self._note(self.compare(old.paper, whole, old.scale).grow_from_items(items))

    def try_groups(self) -> None:
        """Try each long table that a match points to as a wide one, with a column for a group."""
        hints: dict[tuple[SeriesView, SeriesView], Match] = {}
        for match in sorted(self.tried, key=lambda match: match.log_chance):
            old = match.comparison
            if match.log_chance < _HINT and match.block and not old.output.is_stack:
                for view in self.index.grouped(match.block):
                    hints.setdefault((old.paper, view), match)
        for (paper, view), match in hints.items():
            if self.open <= self._agreeing:
                return
            places = {id(entry.cell): place for place, entry in view.entries.items()}
            there = ((each.place[1], places.get(id(each.theirs.cell))) for each in match.placed)
            votes = Counter((j, place[1]) for j, place in there if place)
            for (j, k), _ in votes.most_common(1):
                self._note(self.compare(paper, view, match.comparison.scale).grow({j: k}))

    def try_again(self) -> None:
        """Try again each match whose rows the glossary now knows better."""
        for match in self.tried[:]:
            old = match.comparison
            if all(old.paper.series_cells[j] <= self._agreeing for j in match.series):
                continue
            if self.glossary.names(self, old.paper, old.output) != old.learned:
                self._note(self.compare(old.paper, old.output, old.scale).grow(match.series))

    def _note(self, match: Match) -> None:
        self.tried.append(match)
        if basis := self._basis(match):
            self.found.append((match, basis))
            self.glossary.learn(self, match)
            paper, output = match.comparison.paper, match.comparison.output
            self._seen.update((paper, j, output, k) for j, k in match.series.items())
            for placed in match.with_all_items().columns():
                if all(each.agrees for each in placed):
                    self._agreeing.update(each.ours.cell for each in placed)

    def _basis(self, match: Match) -> Basis | None:
        """Say on what ground a match is beyond chance, or return None if it is not."""
        if not match.log_chance or match.block in self._excluded:
            return None
        excess = match.log_chance + self.log_searched - math.log(LIMIT)
        support = min(_PER_LABEL * match.like_labels, _MOST_FOR_LABELS)
        if excess >= support + _FOR_TITLE * (match.block in self.named):
            return None
        return "label" if excess >= 0 or match.is_labelled else "values"

    def is_beyond_chance(self, match: Match, further_views: int) -> bool:
        """Say whether values alone bear out a match with one of some views that the index lacks."""
        searched = self.log_searched + math.log1p(further_views / max(self.index.view_count, 1))
        is_allowed = all(each.theirs.block not in self._excluded for each in match.placed)
        return is_allowed and match.log_chance + searched < math.log(LIMIT)

    def completed(self) -> Iterator[tuple[Match, Basis, float]]:
        """Yield each match that was found, with all items that can be placed, and its chance."""
        for match, basis in self.found:
            old = match.comparison
            comparison = self.compare(old.paper, old.output, old.scale)
            yield (
                Match(comparison, match.items, match.series).with_all_items(),
                basis,
                match.log_chance,
            )

    def nearest(self) -> tuple[dict[Cell, Placement], int] | None:
        """Return the likeliest places of the cells left over, and how many of them agree."""

        def left(match: Match) -> dict[Cell, tuple[Placement, bool]]:
            return {
                each.ours.cell: (match.placement(each, "values"), each.agrees)
                for each in match.placed
                if each.ours.cell in self.open and id(each.theirs.cell) not in self.used
            }

        def merit(match: Match) -> tuple[int, int]:
            return sum(agrees for _, agrees in left(match).values()), len(left(match))

        whole = [m for m in self.tried if self.open and not m.comparison.output.is_stack]
        best = max(whole, key=merit, default=None)
        places = left(best.with_all_items().with_all_series()) if best and best.placed else {}
        if len(places) < min(2, len(self.open)) or not places:
            return None
        return {cell: at for cell, (at, _) in places.items()}, sum(a for _, a in places.values())
