"""The one calendar on which the assets of a panel are set beside one another."""

from dataclasses import dataclass

import numpy as np

from repro.stats.arrays import Flags, Floats, Ints
from repro.stats.calendars.closures import Attendance, falls_on, weekends
from repro.stats.calendars.days import whole_days
from repro.stats.calendars.frequency import (
    DAILY,
    INTRADAY,
    Observations,
    anchors,
    best_of_runs,
    commonest,
    frequencies,
    nearest_periods,
)
from repro.stats.ranks import opens_run

_NEAR = 10  # Days. Exchanges end a month on dates that are less far apart.


@dataclass(frozen=True)
class CommonCalendar:
    """The dates of a panel that make up its calendar, and where each row belongs in it."""

    dates: Ints
    """The calendar's dates, as positions among all dates of the panel."""
    periods: Ints
    """For each row, its date in the calendar, or the next one. `len(dates)` if there is none."""
    is_regular: Flags
    """Flags the one row that stands for its asset on that date. The other rows are strays."""
    is_daily: Flags
    """Flags the assets that have a value on most days."""


def looks_regular(days: Floats, sizes: Ints) -> bool:
    """Tell from the number of assets on each date that no date can be a stray or a duplicate."""
    days, sizes = days[sizes > 0], sizes[sizes > 0]
    if len(days) < 3:
        return True
    gaps = np.diff(whole_days(days))
    shortest, usual = gaps.min(), np.sort(gaps)[len(gaps) // 2]
    has_thin = (2 * sizes[1:] <= sizes[:-1]).any() or (2 * sizes[:-1] <= sizes[1:]).any()
    return bool(shortest >= max(0.75 * usual, 1) and not has_thin)


def common_calendar(rows: Observations) -> CommonCalendar | None:
    """Infer the calendar of most assets, or return None if it is simply all the panel's dates.

    Different closing times of one day, and different last days of one week or month, become one
    date: the one that has the most assets.
    """
    frequency = frequencies(rows)
    usual = commonest(frequency[rows.counts >= 3])
    if usual == INTRADAY or not len(rows):
        return None
    days = whole_days(rows.date_days)
    sizes = np.bincount(rows.dates, minlength=len(days))
    members = rows.where(frequency[rows.assets] == usual)
    if usual == DAILY:
        periods, is_open = days, _open_days(members, days)
    else:
        start = anchors(members.days, np.zeros(len(members), dtype=np.int64), 1, usual)
        periods, offsets = nearest_periods(days - start, usual)
        is_open = np.abs(offsets) <= min(usual / 3, _NEAR)
        if 2 * np.count_nonzero(is_open[members.dates]) <= len(members):
            return None  # The assets have one frequency, but no phase in common.
    candidates = np.flatnonzero(is_open)
    candidates = candidates[periods[candidates].argsort(kind="stable")]
    dates = candidates[best_of_runs(opens_run(periods[candidates]), -sizes[candidates])]
    if len(dates) in (0, len(days)):
        return None

    own, following = periods[dates].searchsorted(periods), days[dates].searchsorted(days)
    on_the_day = np.isin(days, days[dates])
    # An asset that is faster than the calendar has a row of its own for each nearby day.
    belongs = np.where(frequency[rows.assets] >= usual, is_open[rows.dates], on_the_day[rows.dates])
    places = np.where(belongs, own[rows.dates], following[rows.dates])
    penalties = 2 * ~belongs + ~np.isin(np.arange(len(days)), dates)[rows.dates]
    is_regular = belongs & best_of_runs(opens_run(places) | opens_run(rows.assets), penalties)
    return CommonCalendar(dates, places, is_regular, frequency == DAILY)


def _open_days(rows: Observations, days: Ints) -> Flags:
    """Flag the days on which the largest market that has a weekend is open."""
    closed = weekends(rows)
    kinds, members = np.unique(closed[(closed > 0) & (rows.counts > 0)], return_counts=True)
    if not len(kinds):
        return np.ones(len(days), dtype=bool)
    weekend = int(kinds[members.argmax()])
    market = rows.where(closed[rows.assets] == weekend)
    market = market.where(opens_run(market.days) | opens_run(market.assets))
    distinct, position = np.unique(days, return_inverse=True)
    attendance = Attendance.of(position[market.dates], market.assets, len(distinct))
    present, absent = attendance.present, attendance.absent
    is_weekend = falls_on(distinct, weekend)
    is_holiday = (absent > present) & ((present == 0) | attendance.beyond_chance(~is_weekend))
    return np.asarray(~np.where(is_weekend, present <= absent, is_holiday)[position])
