"""Trading calendars: how many dates make a year, and the dates on which the market is closed."""

import numpy as np
import pandas as pd

from repro.pricing.returns import has_gaps
from repro.stats.arrays import Flags, Floats

_WEEKENDS = [(5, 6), (4, 5), (3, 4), (6,), (5,), (4,)]  # Monday is 0. The first that fits counts.
_LONGEST_HOLIDAY = np.timedelta64(12, "D")  # A longer break is a gap in the data.
_SESSIONS_A_YEAR = {5: 252, 6: 302, 7: 365}  # By the number of sessions in a usual week.
_DAYS_APART = {
    52: (6, 8),
    26: (13, 14.5),
    24: (14.5, 16),
    12: (27, 33),
    4: (88, 94),
    2: (178, 187),
    1: (360, 371),
}


def periods_per_year(calendar: pd.DatetimeIndex) -> int:
    """Work out how many of the calendar's dates make a year, from daily to yearly."""
    days = _usual_gap(calendar)
    if 0.9 < days < 1.1:
        return _SESSIONS_A_YEAR[_sessions_a_week(calendar)]
    for periods, (least, most) in _DAYS_APART.items():
        if least <= days <= most:
            return periods
    raise ValueError(
        f"cannot annualise dates that are {days:.3g} days apart: give periods_per_year"
    )


def _usual_gap(calendar: pd.DatetimeIndex) -> float:
    """The median number of days from one date to the next."""
    gaps = np.diff(np.sort(calendar.tz_localize(None).values)) / np.timedelta64(1, "D")
    return float(np.sort(gaps)[(len(gaps) - 1) // 2])


def _sessions_a_week(calendar: pd.DatetimeIndex) -> int:
    """Count the sessions in a usual week, from 5 to 7. Holidays and odd sessions do not count."""
    days = calendar.tz_localize(None).values.astype("datetime64[D]").astype(np.int64)
    sessions = np.bincount(days % 7, minlength=7)
    chances = np.bincount(np.arange(days.min(), days.max() + 1) % 7, minlength=7)
    rates = sessions / np.maximum(chances, 1)
    return max(round(float(rates.sum() / rates.max())), 5)


def open_dates(calendar: pd.DatetimeIndex, returns: Floats) -> Flags | None:
    """Flag the dates on which the weekday assets trade, or give None if that is every date.

    A daily calendar has weekends, and holidays too, as soon as one asset trades seven days a
    week. The other assets lack a return there because their market is closed, not for want of data.
    """
    if len(calendar) < 3 or _usual_gap(calendar) > 1.1:
        return None
    weekdays = np.asarray(calendar.day_of_week)
    has_seven_days = np.bincount(weekdays, minlength=7).all()
    for days in _WEEKENDS if has_seven_days else _WEEKENDS[:1]:
        if (is_open := _open_around(np.isin(weekdays, days), calendar, returns)) is not None:
            return is_open
    return None


def _open_around(weekend: Flags, calendar: pd.DatetimeIndex, returns: Floats) -> Flags | None:
    """Flag the open dates of the assets that rest on this `weekend`, or give None if none does."""
    if not has_gaps(returns[weekend]):
        return None
    traded = ~np.isnan(returns)
    listed = np.logical_or.accumulate(traded) & np.logical_or.accumulate(traded[::-1])[::-1]
    weekends_listed = listed[weekend].sum(axis=0)
    rests = traded[weekend].sum(axis=0) <= 0.1 * weekends_listed
    works = traded[~weekend].sum(axis=0) > 0.5 * listed[~weekend].sum(axis=0)
    # One weekend without a return may be a gap in the data.
    weekday_assets = rests & works & (weekends_listed > 2)
    if not weekday_assets.any():
        return None
    is_open = np.asarray(traded[:, weekday_assets].any(axis=1))
    opened = pd.Series(calendar).where(is_open)
    is_holiday = (opened.bfill() - opened.ffill()).to_numpy() <= _LONGEST_HOLIDAY
    return np.asarray(is_open | ~(weekend | is_holiday))


def roll_into_open_dates(returns: Floats, is_open: Flags) -> Floats:
    """Keep the returns of the open dates, compounding each with the closed dates before it.

    An asset that has no return on any of those closed dates keeps its own. One that has a return
    on only some of them has a gap, and gets NaN.
    """
    opens = np.flatnonzero(is_open)
    rolled = returns[opens]
    firsts = np.concatenate([[0], opens[:-1] + 1])
    for row in np.flatnonzero(firsts < opens):
        closed = returns[firsts[row] : opens[row]]
        traded = ~np.isnan(closed).all(axis=0)
        rolled[row, traded] = (1 + closed[:, traded]).prod(axis=0) * (1 + rolled[row, traded]) - 1
    return rolled
