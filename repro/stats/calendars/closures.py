"""The days on which a market is closed: its weekends and its holidays."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from repro.stats.arrays import Flags, Ints
from repro.stats.calendars.days import weekdays
from repro.stats.calendars.frequency import Observations

_OPEN = 0.8  # An asset shows its week only if it has a value on this share of its open days.
_OPEN_WITH_WEEKEND = 0.5  # Two closed days need less, since gaps seldom leave that pattern.
_CLOSED = 0.1  # Up to this share, a weekday's values are stray sessions.
_LEAST_WEEKS = 3
_LUCK = 1e-3  # The most that gaps at random may be likely to empty the closed weekdays.
_LONGEST_HOLIDAY = 11  # In dates. A longer pause is a suspension.
_BITS = 1 << np.arange(7)


def weekends(rows: Observations) -> Ints:
    """Find the days of the week on which each asset is closed, as bits with Monday lowest.

    An asset with too few values to tell gets the commonest weekend on which it has at most one.
    """
    first, last = rows.lives
    is_long = last - first >= 7 * (_LEAST_WEEKS - 1)
    closed, shows_week = np.zeros_like(first), np.zeros_like(is_long)
    if is_long.any():
        own = rows.where(is_long[rows.assets])
        cells = (is_long.cumsum() - 1)[own.assets] * 7 + own.weekdays
        values = np.bincount(cells, minlength=7 * is_long.sum()).reshape(-1, 7)
        closed[is_long], shows_week[is_long] = _closed_days(values, first[is_long], last[is_long])
    kinds, members = np.unique(closed[shows_week], return_counts=True)
    unclear = rows.where(~shows_week[rows.assets])
    for weekend in kinds[members.argsort(kind="stable")]:
        closed[~shows_week & (unclear.count(falls_on(unclear.days, weekend)) <= 1)] = weekend
    return closed


def _closed_days(values: Ints, first: Ints, last: Ints) -> tuple[Ints, Flags]:
    """Find each asset's weekend from its count of values on each weekday between two days.

    Also flags the assets that have enough values to tell.
    """
    waits = (np.arange(7) - weekdays(first)[:, None]) % 7
    chances = ((last - first)[:, None] - waits) // 7 + 1
    is_closed = (chances >= _LEAST_WEEKS) & (values <= _CLOSED * chances)
    # In a short life, one stray session is above that share.
    but_for_one = is_closed | ((chances >= _LEAST_WEEKS - 1) & (values <= 1))
    is_weekend = is_closed.any(axis=1) & (but_for_one.sum(axis=1) == 2)
    is_closed[is_weekend] = but_for_one[is_weekend]
    shut, counts, possible = (chances * is_closed).sum(axis=1), values.sum(axis=1), last - first + 1
    luck = np.maximum(1 - counts / possible, 0) ** shut
    has_enough = np.where(shut > 0, luck <= _LUCK, possible >= 7 * _LEAST_WEEKS)
    least = np.where(is_closed.sum(axis=1) == 2, _OPEN_WITH_WEEKEND, _OPEN)
    shows_week = has_enough & (counts >= least * (possible - shut))
    return np.where(shows_week, is_closed @ _BITS, 0), shows_week


def falls_on(days: Ints, weekend: int) -> Flags:
    """Flag the days that are in a weekend, as `weekends` gives it."""
    return np.asarray(weekend >> weekdays(days) & 1 == 1)


@dataclass(frozen=True)
class Attendance:
    """How many assets have a value on each date, and how many are in a short pause."""

    present: Ints
    absent: Ints

    @classmethod
    def of(cls, positions: Ints, assets: Ints, size: int) -> "Attendance":
        """Count rows that are sorted by asset and then by their position among `size` dates."""
        steps = np.diff(positions)
        pauses = np.flatnonzero((steps > 1) & (steps <= _LONGEST_HOLIDAY + 1))
        pauses = pauses[assets[pauses] == assets[pauses + 1]]
        leaving = np.bincount(positions[pauses] + 1, minlength=size)
        returning = np.bincount(positions[pauses + 1], minlength=size)
        return cls(np.bincount(positions, minlength=size), (leaving - returning).cumsum())

    def beyond_chance(self, sessions: Flags) -> Flags:
        """Flag the dates on which more assets pause than the gaps on other `sessions` explain."""
        usual, listed = self.absent[sessions], np.maximum(self.present + self.absent, 1)
        if not usual.any():
            return self.absent > 0
        # For rare gaps, the ratio of these counts estimates their mean, and ignores holidays.
        rare = np.count_nonzero(usual == 1) / (np.count_nonzero(usual == 0) + 1)
        rate = np.minimum(max(rare, np.median(usual)) / np.median(listed[sessions]), 1)
        return np.asarray(bdtrc(self.absent - 1, listed, rate) * len(usual) < 0.05)

    def holidays(self, sessions: Flags) -> Flags:
        """Flag the dates that are a holiday, and not a gap, for the assets that pause on them."""
        usual = np.median(self.absent[sessions]) if sessions.any() else 0
        most = (self.absent >= np.maximum(self.present, 2)) & (self.absent > 2 * usual)
        return np.asarray(most | ((self.absent >= 3) & self.beyond_chance(sessions)))
