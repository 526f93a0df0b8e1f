"""A panel's distinct dates in time order, and the rows on each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from repro.panel.frames import Column
from repro.stats.arrays import Ints
from repro.stats.groups import time_order
from repro.stats.ranks import opens_run

_NOT_A_TIME = -(2**63)


@dataclass(frozen=True)
class DateGroups:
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
        """Return each row's place among the dates, or -1 if it has no date."""
        return np.arange(len(self.sizes)).repeat(self.sizes) if self.codes is None else self.codes

    def falls_on(self, dates: slice) -> np.ndarray:
        """Whether each row falls on one of these dates."""
        chosen = np.zeros(len(self.sizes) + 1, dtype=bool)  # The last is for rows with no date.
        chosen[:-1][dates] = True
        return chosen[:-1].repeat(self.sizes) if self.codes is None else chosen[self.codes]

    def regrouped(self, codes: Ints) -> "DateGroups":
        """Give each row another of the dates, or -1 for none, and drop the dates left empty."""
        sizes = np.bincount(codes[codes >= 0], minlength=len(self.sizes))
        kept, places = np.flatnonzero(sizes), np.append((sizes > 0).cumsum() - 1, -1)
        return DateGroups(self.dates[kept], sizes[kept], places[codes])


def first_rows(sizes: Ints) -> Ints:
    """Find the row at which each date begins, if the rows are in date order."""
    return np.asarray(sizes.cumsum() - sizes)


def group_by_date(dates: Column) -> DateGroups:
    """Find the distinct dates of a column, in time order, and count the rows on each."""
    ticks = dates.ticks()
    groups = None if ticks is None or not len(ticks) else _groups_in_order(dates, ticks)
    return groups or _groups_by_hashing(dates)


def _groups_in_order(dates: Column, ticks: np.ndarray) -> DateGroups | None:
    """Group the rows without hashing, or return None if the rows' order does not allow it.

    The rows must be in date order, or each asset must list the same dates in order.
    """
    if int(ticks[0]) == _NOT_A_TIME:
        return None
    falls = ticks[1:] < ticks[:-1]
    if not falls.any():
        starts = opens_run(ticks).nonzero()[0]
        return DateGroups(dates.take(starts), np.concatenate([starts[1:], [len(ticks)]]) - starts)
    period = int(falls.argmax()) + 1
    assets, rest = divmod(len(ticks), period)
    if rest or not opens_run(ticks[:period]).all() or (ticks[period:] != ticks[:-period]).any():
        return None
    places = np.arange(period)
    return DateGroups(dates.take(places), np.full(period, assets), np.tile(places, assets))


def _groups_by_hashing(dates: Column) -> DateGroups:
    """Group the rows by dates of any type, in any order."""
    codes, labels = dates.factorize()
    places, distinct = time_order(pd.Index(labels), f"column {dates.series.name!r}")
    if (places != np.arange(len(places))).any():
        codes = np.append(places, -1).take(codes, mode="wrap")
    all_dated = not len(codes) or codes.min() >= 0
    sizes = np.bincount(codes if all_dated else codes[codes >= 0])
    in_order = all_dated and not (codes[1:] < codes[:-1]).any()
    return DateGroups(distinct, sizes, None if in_order else codes)
