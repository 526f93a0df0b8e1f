"""How many of a calendar's dates make a year."""

import numpy as np
import pandas as pd

from repro.stats.arrays import Ints
from repro.stats.calendars.days import as_days, whole_days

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
    days = np.sort(as_days(calendar))
    gap = float(np.sort(np.diff(days))[(len(days) - 2) // 2])
    if 0.9 < gap < 1.1:
        return _SESSIONS_A_YEAR[_sessions_a_week(whole_days(days))]
    for periods, (least, most) in _DAYS_APART.items():
        if least <= gap <= most:
            return periods
    raise ValueError(f"cannot annualise dates that are {gap:.3g} days apart: give periods_per_year")


def _sessions_a_week(days: Ints) -> int:
    """Count the sessions in a usual week, from 5 to 7. Holidays and odd sessions do not count."""
    sessions = np.bincount(days % 7, minlength=7)
    chances = np.bincount(np.arange(days[0], days[-1] + 1) % 7, minlength=7)
    rates = sessions / np.maximum(chances, 1)
    return max(round(float(rates.sum() / rates.max())), 5)
