"""The date grid: a panel's distinct dates in time order, and the rows on each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from repro.panel.frames import DATE, Column
from repro.stats.arrays import Ints
from repro.stats.groups import time_order
from repro.stats.ranks import opens_run

_NOT_A_TIME = -(2**63)


@dataclass(frozen=True)
class Grid:
    """The distinct dates of a panel, and the number of rows on each.

    `codes` is each row's place among the dates, or -1 if it has no date. It is None if the rows
    are already in date order.
    """

    dates: Any
    sizes: Ints
    codes: Ints | None = None

    @property
    def undated(self) -> int:
        """The number of rows with no date."""
        return 0 if self.codes is None else len(self.codes) - int(self.sizes.sum())

    def row_dates(self) -> Ints:
        """Each row's place on the grid, or -1 if it has no date."""
        return np.arange(len(self.sizes)).repeat(self.sizes) if self.codes is None else self.codes

    def falls_on(self, dates: slice) -> np.ndarray:
        """Whether each row falls on one of these places of the grid."""
        chosen = np.zeros(len(self.sizes) + 1, dtype=bool)  # The last is for rows with no date.
        chosen[:-1][dates] = True
        return chosen[:-1].repeat(self.sizes) if self.codes is None else chosen[self.codes]


def first_rows(sizes: Ints) -> Ints:
    """Where each date begins, among rows that are in date order."""
    return np.asarray(sizes.cumsum() - sizes)


def date_grid(dates: Column) -> Grid:
    """The grid of any column of dates."""
    return sorted_grid(dates) or hashed_grid(dates)


def sorted_grid(dates: Column) -> Grid | None:
    """The grid of dates that are stored as ascending integers, with no null; otherwise None."""
    ticks = dates.ticks()
    if ticks is None or not len(ticks) or int(ticks[0]) == _NOT_A_TIME or not _ascending(ticks):
        return None
    starts = opens_run(ticks).nonzero()[0]
    return Grid(dates.take(starts), np.concatenate([starts[1:], [len(ticks)]]) - starts)


def hashed_grid(dates: Column) -> Grid:
    """The grid of dates of any type, in any order."""
    codes, labels = dates.factorize()
    places, distinct = time_order(pd.Index(labels), f"column {DATE!r}")
    if (places != np.arange(len(places))).any():
        codes = np.append(places, -1).take(codes, mode="wrap")
    all_dated = not len(codes) or codes.min() >= 0
    sizes = np.bincount(codes if all_dated else codes[codes >= 0])
    return Grid(distinct, sizes, None if all_dated and _ascending(codes) else codes)


def _ascending(values: np.ndarray) -> bool:
    """Whether no value is below the one before it. A shuffle shows in the first few."""
    return not any((part[1:] < part[:-1]).any() for part in (values[:64], values))
