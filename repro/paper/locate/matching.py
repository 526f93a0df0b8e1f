"""Match part of a paper's table with part of one view of the outputs."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from repro.paper.locate.axes import (
    LabelFit,
    Pairs,
    Tally,
    choices,
    pair_by_structure,
    pair_by_values,
)
from repro.paper.locate.blocks import Basis, Block, Placement
from repro.paper.locate.chance import Density, log_chance_of
from repro.paper.locate.index import SCALES
from repro.paper.locate.labels import statistic
from repro.paper.locate.roles import MAY_PAIR, Quantity
from repro.paper.locate.views import Entry, Floats, SeriesView, coarser

_Places = tuple[Any, ...]
"""An index into the matrices of a view."""
MOSTLY = 0.7
"""Labels decide if they pair this share of the rows, and of the columns."""
_WITH_LABELS = 1e-3
"""Where labels pair rows and columns, values with this chance confirm the block."""
_CLOSE = 0.15
"""Two numbers are close if they differ by this share at most, or by two in the last digit."""
_MOST_COMPARISONS = 3_000_000
"""The most pairs of numbers that are compared at once. Beyond it, fewer series are used."""
_ENDS = (Quantity.LOW, Quantity.HIGH)
_ERRORS = (Quantity.ERROR, *_ENDS)
"""In a column of their own, these belong to the estimate before them. A p-value may not."""
_STRIDES = (1, 2, 3, 4)
"""A table may take every item of the output, or every second, third or fourth."""


class Placed(NamedTuple):
    """A cell of the paper beside the output's."""

    place: tuple[int, int]
    ours: Entry
    theirs: Entry
    agrees: bool


class Comparison:
    """A view of a paper's table beside a view of the outputs, in one unit."""

    def __init__(
        self,
        paper: SeriesView,
        output: SeriesView,
        scale: Decimal,
        density: Density,
        learned: Mapping[int, Sequence[str]],
    ) -> None:
        self.paper, self.output, self.scale, self.density = paper, output, scale, density
        self.learned = learned
        self.items = LabelFit(paper.items, output.items, learned)
        self.series = LabelFit(paper.series, output.series, {})
        self._rarity = paper.rarity(density, scale)

    def tally_items(self, series: Pairs) -> Tally:
        """Compare every item of the paper with every item of the output, in the paired series."""
        count = max(_MOST_COMPARISONS // (len(self.paper.items) * len(self.output.items)), 1)
        ours, theirs = list(series)[:count], list(series.values())[:count]
        return self._tally(np.s_[:, None, ours], np.s_[None, :, theirs], 2)

    def tally_series(self, items: Pairs) -> Tally:
        """Compare each series of the paper with each of the output, in the paired items."""
        count = max(_MOST_COMPARISONS // (len(self.paper.series) * len(self.output.series)), 1)
        ours, theirs = list(items)[:count], list(items.values())[:count]
        return self._tally(np.s_[ours, :, None], np.s_[theirs, None, :], 0)

    def _tally(self, ours: _Places, theirs: _Places, axis: int) -> Tally:
        compared, agreeing, close, coarseness = self.compare(ours, theirs)
        rarity = np.maximum(self._rarity[ours] - coarseness, 0) * agreeing
        return Tally(compared.sum(axis), agreeing.sum(axis), close.sum(axis), rarity.sum(axis))

    def compare(
        self, ours: _Places, theirs: _Places
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.bool_], Floats]:
        """Return which places may pair, agree and are close, and how much coarser the output is."""
        paper, output, scale = self.paper, self.output, float(self.scale)
        value, half, bound = paper.value[ours], paper.half[ours], paper.bound[ours]
        other_half, other_bound = output.half[theirs] * scale, output.bound[theirs]
        gap = output.value[theirs] * scale - value
        compared = ~np.isnan(gap) & MAY_PAIR[paper.quantity[ours], output.quantity[theirs]]
        if (is_p := paper.quantity[ours] == Quantity.P).any():
            compared &= ~is_p | ((scale == 1) & (np.abs(output.value[theirs] - 0.5) <= 0.5))
        size = np.abs(gap)
        agreeing = size < (half + other_half) * (1 - 1e-6)
        if bound.any() or other_bound.any():
            agreeing |= (gap * bound > 0) | (gap * other_bound < 0)
        close = agreeing | (size <= np.maximum(_CLOSE * np.abs(value), 4 * half))
        coarseness = np.maximum(output.log_half[theirs] + math.log(scale) - paper.log_half[ours], 0)
        return compared, agreeing & compared, close & compared, coarseness + 50 * (other_bound != 0)

    def grow(self, series: Pairs) -> "Match":
        """Starting from some series, pair all the items and series whose numbers agree."""
        items = pair_by_values(self.tally_items(series), self.items, _STRIDES, sure=False)
        match = self.grow_from_items(items) if items else None
        return match if match and match.items else Match(self, {}, series)

    def grow_from_items(self, items: Pairs) -> "Match":
        """Starting from some items, pair all the items and series whose numbers agree."""
        series = pair_by_values(self.tally_series(items), self.series, (1,), sure=False)
        for _ in range(2):
            before = items
            items = series and pair_by_values(
                self.tally_items(series), self.items, _STRIDES, sure=True
            )
            series = items and pair_by_values(
                self.tally_series(items), self.series, (1,), sure=True
            )
            if items == before:
                break
        return Match(self, items if series else {}, series)

    @property
    def has_bare_series(self) -> bool:
        """Whether the output has as many series as the paper, and no header to tell them apart."""
        theirs = self.output.series
        return len(self.paper.series) == len(theirs) and not any(theirs.labels + theirs.numbers)

    def by_labels(self) -> "Match":
        """Pair the items and series that labels and order pair, whatever their numbers are."""
        items = pair_by_structure({}, _untallied(self.items), self.items)
        if not items:
            return Match(self, {}, {})
        ours, theirs = (
            np.flatnonzero(~view.is_error).tolist() for view in (self.paper, self.output)
        )
        series = {}
        if self.has_bare_series:
            series = {j: j for j in range(len(self.paper.series))}
        elif len(ours) == len(theirs) == 1 and self.series.allows(ours[0], theirs[0]):
            series = {ours[0]: theirs[0]}
        return Match(self, items, series).with_all_series()


def _untallied(fit: LabelFit) -> Tally:
    ones = np.ones(fit.scores.shape)
    return Tally(ones, 0 * ones, 0 * ones, 0 * ones)


@dataclass(frozen=True, eq=False)
class Match:
    """Items and series of a paper's table, each paired with one of the output."""

    comparison: Comparison
    items: Pairs
    series: Pairs

    @cached_property
    def placed(self) -> list[Placed]:
        """Each cell of the paper that has a counterpart, series by series."""
        paper, output = self.comparison.paper, self.comparison.output
        items, series = sorted(self.items), sorted(self.series)
        if not items or not series:
            return []
        others = np.ix_([self.items[i] for i in items], [self.series[j] for j in series])
        compared, agreeing, *_ = self.comparison.compare(np.ix_(items, series), others)
        found = []
        for b, a in zip(*(each.tolist() for each in np.nonzero(compared.T)), strict=True):
            i, j = items[a], series[b]
            theirs = output.entries[self.items[i], self.series[j]]
            found.append(Placed((i, j), paper.entries[i, j], theirs, bool(agreeing[a, b])))
        return found

    @property
    def block(self) -> Block | None:
        """The block that it is in. In a stack, that is the first."""
        return self.placed[0].theirs.block if self.placed else None

    def columns(self) -> list[list[Placed]]:
        """Group its cells by the paper's column, or in a view across by the row."""
        columns = defaultdict(list)
        for each in self.placed:
            columns[each.ours.series.name].append(each)
        return list(columns.values())

    def placement(self, placed: Placed, basis: Basis) -> Placement:
        assert placed.theirs.block
        return Placement(placed.theirs.block, placed.theirs.cell, self.comparison.scale, basis)

    @property
    def like_labels(self) -> int:
        """How many paired labels are alike, without the names of usual statistics."""
        fits = (self.comparison.items, self.items), (self.comparison.series, self.series)
        alike = {f.ours.labels[i] for f, pairs in fits for i, j in pairs.items() if f.alike[i, j]}
        return sum(not statistic(labels) for labels in alike)

    @property
    def is_labelled(self) -> bool:
        """Whether labels pair most items of a table or of a panel, and most series of one side."""
        items, series = self.comparison.items, self.comparison.series
        paired = [items.ours.labels[i] for i, j in self.items.items() if items.scores[i, j]]
        panels = {labels[:-1] for labels in paired}
        if len(paired) < MOSTLY * sum(labels[:-1] in panels for labels in items.ours.labels):
            return False
        named = {series.ours.names[j] for j, k in self.series.items() if series.scores[j, k]}
        counts = len(set(series.ours.names)), len(set(series.theirs.names))
        has_series = counts == (1, 1) or len(named) >= MOSTLY * min(counts)
        is_telling = self.like_labels or not all(map(statistic, paired))
        return bool(self.placed and is_telling) and (has_series or self.comparison.has_bare_series)

    @property
    def telling_hits(self) -> int:
        """How many distinct numbers agree, without bounds and zeros."""
        return len(dict(self._hits()).keys() - {0})

    @property
    def agrees_throughout(self) -> bool:
        """Whether all its numbers agree, and have enough digits to bear out like labels."""
        hits = dict(self._hits())
        is_telling = len(hits) > 1 and math.prod(hits.values()) < _WITH_LABELS
        return is_telling and all(each.agrees for each in self.placed)

    @cached_property
    def log_chance(self) -> float:
        """The logarithm of the chance of so good a match between these two views."""
        if not self.placed:
            return 0
        paper, output = self.comparison.paper, self.comparison.output
        hits = dict(self._hits())
        if len(hits) < 2:
            return 0
        misses = sum(not each.agrees for each in self.placed)
        ours, theirs = list(self.series), list(self.series.values())
        items = (
            np.flatnonzero(view.filled[:, some].any(1) | np.isin(range(len(view.items)), paired))
            for view, some, paired in (
                (paper, ours, list(self.items)),
                (output, theirs, list(self.items.values())),
            )
        )
        searched = choices(self.items, self.comparison.items, *(each.tolist() for each in items))
        every = range(len(paper.series)), range(len(output.series))
        searched += choices(self.series, self.comparison.series, *every)
        searched -= math.log(SCALES[self.comparison.scale])
        return log_chance_of(list(hits.values()), len(hits) + misses, searched)

    def _hits(self) -> Iterator[tuple[float, float]]:
        """Yield each number that agrees, with the chance of that."""
        comparison = self.comparison
        for (_, j), ours, theirs, agrees in self.placed:
            if not agrees or ours.cell.bound or theirs.cell.bound or j in comparison.paper.counters:
                continue
            printed = coarser(ours.cell, theirs.cell, comparison.scale)
            densities = comparison.density, comparison.output.density(self.series[j])
            yield abs(float(printed)), max(density.of(printed) for density in densities)

    def with_all_items(self) -> "Match":
        """Add the items that labels or order place, and the errors that go with the estimates."""
        comparison = self.comparison
        series = self._with_errors(comparison.series.uncrossed(self.series))
        items = {i: j for i, j in self.items.items() if comparison.items.allows(i, j)}
        items = comparison.items.uncrossed(items)
        items = pair_by_structure(items, comparison.tally_items(series), comparison.items)
        return replace(self, items=items, series=series)

    def with_all_series(self) -> "Match":
        """Add the series that labels or order place."""
        tally = self.comparison.tally_series(self.items)
        paper, output = self.comparison.paper, self.comparison.output
        estimates = {j: k for j, k in self.series.items() if not paper.series.suffixes[j]}
        # Errors follow their estimates, so they take no part in the order of the others.
        kept = np.outer(~paper.is_error, ~output.is_error | ~paper.is_error.any())
        tally = tally._replace(compared=tally.compared * kept)
        estimates = pair_by_structure(estimates, tally, self.comparison.series)
        taken = set(estimates.values())
        series = {j: k for j, k in self.series.items() if k not in taken} | estimates
        return replace(self, series=self._with_errors(series))

    def _with_errors(self, series: Pairs) -> Pairs:
        """Pair the error, or the like, of each paired estimate with that of the output's."""
        paper, output = self.comparison.paper, self.comparison.output
        series = dict(series)
        for estimate, other in list(series.items()):
            if paper.series_quantity[estimate] >= Quantity.BRACKETED:
                continue
            for j in paper.errors_of(estimate):
                own, suffix = paper.series_quantity[j], paper.series.suffixes[j]
                if j in series or not (paper.is_error[j] or own in _ERRORS):
                    continue
                fits = [
                    (own != quantity, output.series.suffixes[k] != suffix, k)
                    for k in output.errors_of(other)
                    if k not in series.values()
                    and MAY_PAIR[own, quantity := output.series_quantity[k]]
                    and (own == quantity or quantity not in _ENDS)
                ]
                if fits:
                    series[j] = min(fits)[-1]
        return series
