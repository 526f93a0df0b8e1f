"""How often each asset has a value, judged from that asset's own dates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from repro.stats.arrays import Flags, Floats, Ints
from repro.stats.calendars.days import weekdays, whole_days
from repro.stats.ranks import opens_run

INTRADAY, DAILY = 0.0, 1.0
_YEAR = 365.2425
PERIODS = (*(_YEAR / 12 * months for months in (24, 12, 6, 3, 2, 1)), 28.0, 14.0, 7.0)
"""The frequencies that are slower than daily, as days between dates."""


@dataclass(frozen=True)
class Observations:
    """The date and the asset of each row of a panel, sorted by asset and then by date."""

    date_days: Floats
    """The panel's distinct dates in order, from `as_days`."""
    dates: Ints
    """Each row's position in `date_days`."""
    assets: Ints
    asset_count: int

    def __len__(self) -> int:
        return len(self.dates)

    def where(self, keep: Flags) -> "Observations":
        """Select the flagged rows."""
        if keep.all():
            return self
        return Observations(self.date_days, self.dates[keep], self.assets[keep], self.asset_count)

    @cached_property
    def days(self) -> Ints:
        """Each row's day, with no time of day."""
        return whole_days(self.date_days)[self.dates]

    @cached_property
    def weekdays(self) -> Ints:
        """Each row's day of the week."""
        return weekdays(whole_days(self.date_days))[self.dates]

    @cached_property
    def counts(self) -> Ints:
        """The number of rows of each asset."""
        return np.diff(self.assets.searchsorted(np.arange(self.asset_count + 1)))

    @cached_property
    def lives(self) -> tuple[Ints, Ints]:
        """Each asset's first and last day. Both are 0 for an asset with no row."""
        first, last = np.zeros((2, self.asset_count), dtype=np.int64)
        seen, ends = self.counts > 0, self.counts.cumsum()
        first[seen], last[seen] = self.days[(ends - self.counts)[seen]], self.days[ends[seen] - 1]
        return first, last

    def count(self, flags: Flags) -> Ints:
        """Count each asset's flagged rows."""
        return np.bincount(self.assets[flags], minlength=self.asset_count)


def frequencies(rows: Observations) -> Floats:
    """Find each asset's frequency: `INTRADAY`, `DAILY` or one of `PERIODS`.

    An asset has the longest period that three quarters of its rows keep to, if they fill about a
    third of those periods or more. Otherwise it counts as daily, unless most assets have a period
    that its dates roughly fit.
    """
    repeats = rows.count(~(opens_run(rows.days) | opens_run(rows.assets)))
    found = np.where((repeats >= 2) & (10 * repeats >= rows.counts), INTRADAY, DAILY)
    first, last = rows.lives
    for period in PERIODS:
        periods = np.rint((last - first) / period) + 1
        possible = (found == DAILY) & (3 * (rows.counts - 2) >= periods)
        found[_keeps_to(rows, period, possible, within=min(period / 6, 4))] = period
    if (usual := commonest(found[rows.counts >= 3])) > DAILY:
        found[_keeps_to(rows, usual, found == DAILY, within=usual / 3)] = usual
    return found


def commonest(found: Floats) -> float:
    """Return the frequency of the most assets, or the fastest of several such."""
    values, counts = np.unique(found, return_counts=True)
    return float(values[counts.argmax()]) if len(values) else DAILY


def anchors(days: Ints, groups: Ints, count: int, period: float) -> Floats:
    """Find for each group of rows a day from which its dates recur once in each period.

    It is the median of the rows' phases about their circular mean, so a stray date leaves it alone.
    """
    angles = days * (2 * np.pi / period)
    sines, cosines = (np.bincount(groups, wave(angles), count) for wave in (np.sin, np.cos))
    means = np.arctan2(sines, cosines) * (period / (2 * np.pi))
    medians = pd.Series(nearest_periods(days - means[groups], period)[1]).groupby(groups).median()
    means[medians.index] += medians.to_numpy()
    return np.asarray(means)


def nearest_periods(days: Floats, period: float) -> tuple[Ints, Floats]:
    """Round days since an anchor to whole periods. Also returns the days that are left over."""
    whole = np.rint(days / period)
    return whole.astype(np.int64), days - whole * period


def _keeps_to(rows: Observations, period: float, asked: Flags, within: float) -> Flags:
    """Flag the `asked` assets whose rows mostly fall in distinct periods, on the same phase."""
    first, last = rows.lives
    asked = asked & (rows.counts > 0) & (3 * rows.counts <= 4 * ((last - first) / period + 2))
    if not asked.any():
        return np.zeros(len(asked), dtype=bool)
    own = rows.where(asked[rows.assets])
    starts = anchors(own.days, own.assets, own.asset_count, period)
    periods, offsets = nearest_periods(own.days - starts[own.assets], period)
    is_near = np.abs(offsets) <= within
    near = own.where(is_near)
    fitting = near.count(opens_run(periods[is_near]) | opens_run(near.assets))
    return np.asarray(asked & (4 * fitting >= 3 * rows.counts))


def best_of_runs(opens: Flags, penalties: np.ndarray) -> Flags:
    """Flag the row with the least penalty in each run of rows, or the last of several such.

    `opens` flags the first row of each run.
    """
    best: Flags = opens & np.append(opens[1:], True)[: len(opens)]
    if len(rivals := np.flatnonzero(~best)):
        runs = opens[rivals].cumsum()
        order = np.lexsort((-rivals, penalties[rivals], runs))
        best[rivals[order[opens_run(runs)]]] = True
    return best
