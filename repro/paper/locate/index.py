"""Index every number of the outputs, to find the few series worth comparing with a paper's."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repro.paper.locate.blocks import Block
from repro.paper.locate.chance import Density
from repro.paper.locate.roles import MAY_PAIR, Quantity
from repro.paper.locate.views import (
    SeriesView,
    grouped_view,
    stack_key,
    stack_view,
    stacked_series,
    table_view,
)

SCALES = {
    Decimal(1): 0.8,
    Decimal(100): 0.1,
    Decimal("0.01"): 0.025,
    Decimal(1000): 0.025,
    Decimal("0.001"): 0.025,
    Decimal("0.000001"): 0.025,
}
"""The changes of unit that are tried, each with its share of the chance that a search may take."""
_DOWN, _ACROSS, _STACKED = range(3)
_WHOLE_STACK = 3
_MOST_IN_WHOLE_STACK = 20_000
"""A stack with more numbers is only viewed row by row."""
_MOST_SEEDS = 6
"""So many series of the outputs are compared with one of the paper's."""


class Seed(NamedTuple):
    """A series of the outputs that has many numbers of one of the paper's."""

    vote: float
    scale: Decimal
    series: int
    """For `Index.view_of`."""


class Index:
    """All the numbers of the outputs, sorted, each with the three series that it belongs to."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        stacks: dict[tuple[str, ...], list[Block]] = defaultdict(list)
        for block in blocks:
            stacks[stack_key(block)].append(block)
        self._stacks = {block: stack for stack in stacks.values() for block in stack}
        self._views: dict[tuple[int, Block, str], SeriesView] = {}
        self._grouped: dict[Block, list[SeriesView]] = {}
        self._keys, series = self._number_series()
        values = np.array([float(cell.printed) for block in blocks for cell in block.cells])
        quantities = np.array([each for block in blocks for each in block.quantities], np.int8)
        following = np.stack([_following(values, column) for column in series.T], axis=1)
        errors = np.where(
            np.roll(quantities, -1) >= Quantity.BRACKETED, np.roll(values, -1), np.nan
        )
        order = np.argsort(values)
        self._values, self._quantities = values[order], quantities[order]
        self._series, self._following, self._errors = series[order], following[order], errors[order]
        lengths = np.bincount(series.ravel(), minlength=len(self._keys))
        self._log_lengths = np.log(np.maximum(lengths, 1))
        self._is_usable = np.array([key[0] != _STACKED for key in self._keys], bool) | (lengths > 1)
        stacked = (self._keys[n] for n in np.flatnonzero(self._is_usable))
        self.view_count = len({self._view_key(*key[:3]) for key in stacked})
        self.view_count += sum(len(stack) > 1 for stack in stacks.values())
        self.view_count += sum(len(_levels(block)) for block in blocks)
        """How many views a search could compare a table with."""
        self._least_vote = max(2, 2 * math.log(len(values) + 1) - 10)
        """Among more numbers, unrelated series get more votes, and a match needs more."""
        self.density = Density(values.tolist())

    def _number_series(self) -> tuple[list[tuple[int, Block, str, str]], NDArray[np.intp]]:
        """List all series, and give each number the places of its three in that list."""
        ids: dict[tuple[int, Block, str, str], int] = {}
        series = []
        for block in self.blocks:
            first = self._stacks[block][0]
            for cell in block.cells:
                suffix = cell.suffix
                series += [
                    ids.setdefault((_DOWN, block, cell.column.name, suffix), len(ids)),
                    ids.setdefault((_ACROSS, block, cell.row.name, suffix), len(ids)),
                    ids.setdefault(
                        (_STACKED, first, stacked_series(block, cell), suffix), len(ids)
                    ),
                ]
        return list(ids), np.array(series, np.intp).reshape(-1, 3)

    @staticmethod
    def _view_key(kind: int, block: Block, name: str) -> tuple[int, Block, str]:
        return kind, block, name.partition("\n")[0] if kind == _STACKED else ""

    def view(self, block: Block, across: bool) -> SeriesView:
        """Return a block's view down its columns or across its rows."""
        return self._view(_ACROSS if across else _DOWN, block, "")

    def view_of(self, seed: Seed) -> tuple[SeriesView, int]:
        """Return the view that holds a seed's series, and its place there."""
        kind, block, name, suffix = self._keys[seed.series]
        view = self._view(*self._view_key(kind, block, name))
        return view, view.series_at[name, suffix]

    def whole_stack(self, block: Block) -> SeriesView | None:
        """Return the view of all the rows of a block's stack, unless it is too large or small."""
        stack = self._stacks[block]
        key = _WHOLE_STACK, stack[0], ""
        if key not in self._views:
            fits = [each for each in stack if len(each.table.rows) > 1]
            if len(fits) < 2 or sum(len(each.cells) for each in fits) > _MOST_IN_WHOLE_STACK:
                return None
            rows = dict.fromkeys(name for each in fits for name in each.by_row)
            self._views[key] = stack_view(fits, list(rows))
        return self._views[key]

    def grouped(self, block: Block) -> list[SeriesView]:
        """Return the views of a long table that have its groups side by side."""
        if block not in self._grouped:
            views = (grouped_view(block, level) for level in _levels(block))
            self._grouped[block] = [view for view in views if view]
        return self._grouped[block]

    def _view(self, kind: int, block: Block, row: str) -> SeriesView:
        if (kind, block, row) not in self._views:
            self._views[kind, block, row] = (
                stack_view(self._stacks[block], [row] if row else [])
                if kind == _STACKED
                else table_view(block.table, kind == _ACROSS, block)
            )
        return self._views[kind, block, row]

    def seeds(self, paper: SeriesView, series: int) -> list[Seed]:
        """List the series of the outputs that are most like one series of a paper, best first."""
        found: list[Seed] = []
        for scale, share in SCALES.items():
            votes = self._votes(paper, series, scale) + math.log(share)
            best = np.flatnonzero((votes > self._least_vote) & self._is_usable)
            best = best[np.argsort(-votes[best], kind="stable")[:_MOST_SEEDS]]
            found += [Seed(votes[n], scale, int(n)) for n in best]
        found.sort(key=lambda seed: -seed.vote)
        return [seed for seed in found[:_MOST_SEEDS] if 2 * seed.vote > found[0].vote]

    def _votes(self, paper: SeriesView, series: int, scale: Decimal) -> NDArray[np.float64]:
        """Score each series by the numbers that it holds.

        A number counts for much more if the next one, or its error, is beside it as in the paper.
        """
        votes, rarity = np.zeros(len(self._keys)), paper.rarity(self.density, scale)
        value, reach = paper.value / float(scale), paper.half / float(scale) * 1.001
        items = np.flatnonzero(paper.filled[:, series] & (paper.bound[:, series] == 0)).tolist()
        error, seen = next(paper.errors_of(series), None), set()
        for i, following in zip(items, [*items[1:], None], strict=False):
            printed = paper.entries[i, series].cell.printed
            at = self._holding(printed, value[i, series], reach[i, series], scale)
            at = at[MAY_PAIR[paper.quantity[i, series]][self._quantities[at]]]
            if printed in seen or not len(at):
                continue
            seen.add(printed)
            holders = self._series[at]
            votes[holders] += np.maximum(rarity[i, series] - self._log_lengths[holders], 0.3)
            if following is not None:
                place = following, series
                is_next = np.abs(self._following[at] - value[place]) <= reach[place]
                votes[holders[is_next]] += rarity[place]
            if error is not None:
                has_error = np.abs(self._errors[at] - value[i, error]) <= reach[i, error]
                votes[holders[has_error]] += rarity[i, error]
        return votes

    def _holding(
        self, printed: str, value: float, reach: float, scale: Decimal
    ) -> NDArray[np.intp]:
        """Return the places of the numbers that round to a paper's, or else that it rounds to."""
        if not value:
            return np.arange(0)
        for low, high in _ranges(printed, value, reach, scale):
            start, end = self._values.searchsorted((low, high))
            if start < end:
                return np.arange(start, end)
        return np.arange(0)


def _levels(block: Block) -> range:
    """Return the levels of a block's row labels that may name groups."""
    depth = min(len(row.labels) for row in block.table.rows)
    return range(depth if depth > 1 else 0)


def _ranges(
    printed: str, value: float, reach: float, scale: Decimal
) -> Iterator[tuple[float, float]]:
    yield value - reach, value + reach
    digits = len(Decimal(printed).as_tuple().digits) if scale == 1 else 0
    for kept in range(min(digits - 1, 8), 1, -1):
        shorter = float(f"{value:.{kept - 1}e}")
        yield shorter, math.nextafter(shorter, math.inf)


def _following(values: NDArray[np.float64], series: NDArray[np.intp]) -> NDArray[np.float64]:
    """Return for each number the next one in its series, or NaN."""
    order = np.argsort(series, kind="stable")
    found = np.full(len(values), np.nan)
    is_same = series[order[:-1]] == series[order[1:]]
    found[order[:-1][is_same]] = values[order[1:][is_same]]
    return found
