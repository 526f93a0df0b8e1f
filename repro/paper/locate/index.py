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
from repro.paper.locate.views import (
    View,
    in_output_units,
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
_LEAST_VOTE = 2.0
_MOST_SEEDS = 8
"""So many series of the outputs are compared with one of the paper's."""


class Seed(NamedTuple):
    """A series of the paper, and one of the outputs that has many of its numbers."""

    vote: float
    series: int
    scale: Decimal
    other: int
    """The output's series, for `Index.view_of`."""


class Index:
    """All the numbers of the outputs, sorted, each with the three series that it belongs to."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        stacks: dict[tuple[str, ...], list[Block]] = defaultdict(list)
        for block in blocks:
            stacks[stack_key(block)].append(block)
        self._stacks = {block: stack for stack in stacks.values() for block in stack}
        ids: dict[tuple[int, Block, str, str], int] = {}
        values, series = [], []
        for block in blocks:
            first = self._stacks[block][0]
            for cell in block.cells:
                values.append(float(cell.printed))
                suffix = cell.suffix
                keys = (
                    (_DOWN, block, cell.column.name, suffix),
                    (_ACROSS, block, cell.row.name, suffix),
                    (_STACKED, first, stacked_series(block, cell), suffix),
                )
                series += [ids.setdefault(key, len(ids)) for key in keys]
        order = np.argsort(values)
        self._values = np.array(values)[order]
        self._series = np.array(series, np.intp).reshape(-1, 3)[order]
        self._keys = list(ids)
        lengths = np.bincount(self._series.ravel(), minlength=len(ids))
        self._log_lengths = np.log(np.maximum(lengths, 1))
        self._is_lone_stack = np.array([k[0] == _STACKED for k in ids], bool) & (lengths < 2)
        self._views: dict[tuple[int, Block, str], View] = {}
        self.density = Density(values)
        self.view_count = 2 * len(blocks) + len(
            {
                (key[1], key[2].partition("\n")[0])
                for key, n in zip(ids, lengths, strict=True)
                if key[0] == _STACKED and n > 1
            }
        )

    def view(self, block: Block, across: bool) -> View:
        """Return a block's view down its columns or across its rows."""
        key = _ACROSS if across else _DOWN, block, ""
        if key not in self._views:
            self._views[key] = table_view(block.table, across, block)
        return self._views[key]

    def view_of(self, seed: Seed) -> tuple[View, int]:
        """Return the view that holds a seed's series of the outputs, and its place there."""
        kind, block, name, suffix = self._keys[seed.other]
        if kind != _STACKED:
            view = self.view(block, kind == _ACROSS)
        else:
            key = kind, block, name.partition("\n")[0]
            if key not in self._views:
                self._views[key] = stack_view(self._stacks[block], name)
            view = self._views[key]
        return view, view.series_at[name, suffix]

    def seeds(self, paper: View, series: int) -> list[Seed]:
        """List the series of the outputs that have most of one series of a paper, best first."""
        cells = [paper.entries[i, series].cell for i in np.flatnonzero(paper.filled[:, series])]
        printed = {cell.printed for cell in cells if not cell.bound}
        found: list[Seed] = []
        for scale, share in SCALES.items():
            votes = np.zeros(len(self._keys))
            for digits in sorted(printed):
                for others, rarity in self._holders(in_output_units(digits, scale)):
                    votes[others] += np.maximum(rarity - self._log_lengths[others], 0.4)
            best = np.flatnonzero(votes > _LEAST_VOTE - math.log(share))
            best = best[~self._is_lone_stack[best]]
            best = best[np.argsort(-votes[best], kind="stable")[:_MOST_SEEDS]]
            found += [Seed(votes[n] + math.log(share), series, scale, int(n)) for n in best]
        return sorted(found, key=lambda seed: -seed.vote)[:_MOST_SEEDS]

    def _holders(self, printed: str) -> Iterator[tuple[NDArray[np.intp], float]]:
        """Yield the series that hold a number, or hold it with fewer digits, and its rarity."""
        for digits, low, high in _roundings(printed):
            start, end = self._values.searchsorted((low, high))
            if start < end and (chance := self.density.of(digits)) < 0.2:
                yield self._series[start:end].ravel(), -math.log(chance)
                return


def _roundings(printed: str) -> Iterator[tuple[str, float, float]]:
    """Yield a number with the range that rounds to it, and then itself with fewer digits."""
    number = Decimal(printed)
    _, digits, exponent = number.as_tuple()
    value, half = float(number), float(f"5.001e{int(exponent) - 1}")
    yield printed, value - half, value + half
    for kept in range(min(len(digits) - 1, 8), 1, -1):
        shorter = f"{value:.{kept - 1}e}"
        yield shorter, float(shorter), math.nextafter(float(shorter), math.inf)
