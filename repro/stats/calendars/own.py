"""Each asset's own calendar, in which the horizon of its forward returns is counted."""

import numpy as np

from repro.stats.arrays import Flags, Ints
from repro.stats.calendars.closures import Attendance, falls_on, weekends
from repro.stats.calendars.days import whole_days
from repro.stats.calendars.frequency import (
    DAILY,
    INTRADAY,
    Observations,
    anchors,
    best_of_runs,
    frequencies,
    nearest_periods,
)
from repro.stats.ranks import opens_run


def own_calendars(rows: Observations, known: Flags) -> tuple[Ints, Ints]:
    """Number each row's date in the calendar of its asset.

    Args:
        rows: The rows of a panel.
        known: Flags the rows that have a value.

    Returns:
        Each row's position, which rises by 1 from one date of its asset's calendar to the next,
        and is -1 for a stray row. Then a number for each row's calendar.
    """
    valued = rows.where(known)
    frequency = frequencies(valued)
    weekend = weekends(valued.where(frequency[valued.assets] == DAILY)) * (frequency == DAILY)
    # An asset with under three values has no return, and must not add dates to the others'.
    kinds = np.where(valued.counts < 3, -1, np.rint(frequency) * 128 + weekend)
    _, members, calendar_of = np.unique(kinds, return_index=True, return_inverse=True)
    positions, calendars = np.empty(len(rows), dtype=np.int64), calendar_of[rows.assets]
    for number, asset in enumerate(members):
        if (chosen := calendars == number).any():
            group, period = rows.where(chosen), frequency[asset]
            if period > DAILY:
                positions[chosen] = _by_period(group, known[chosen], period)
            else:
                positions[chosen] = _by_session(group, known[chosen], period, weekend[asset])
    return positions, calendars


def _by_period(rows: Observations, known: Flags, period: float) -> Ints:
    """Number the weeks, months or years. Of several rows in one, the nearest to its date counts."""
    valued = rows.where(known)
    starts = anchors(valued.days, valued.assets, rows.asset_count, period)
    periods, offsets = nearest_periods(rows.days - starts[rows.assets], period)
    is_near = np.abs(offsets) <= period / 3
    penalties = np.abs(offsets) + period * ~(known & is_near)
    is_best = best_of_runs(opens_run(periods) | opens_run(rows.assets), penalties)
    return np.where(is_best & is_near, periods - periods.min(), -1)


def _by_session(rows: Observations, known: Flags, frequency: float, weekend: int) -> Ints:
    """Number the dates on which these assets have rows, less the holidays of each.

    A daily asset's last value of the day is the one that counts.
    """
    dates = np.arange(len(rows.date_days))
    sessions = dates if frequency == INTRADAY else whole_days(rows.date_days)
    used = np.unique(sessions[np.bincount(rows.dates, minlength=len(dates)) > 0])
    positions = used.searchsorted(sessions)[rows.dates]
    is_last = best_of_runs(opens_run(positions) | opens_run(rows.assets), ~known)
    traded = is_last & known
    is_weekend = falls_on(used, weekend)
    attendance = Attendance.of(positions[traded], rows.assets[traded], len(used))
    is_closed = is_weekend | attendance.holidays(~is_weekend)
    if not is_closed.any():
        return np.where(is_last, positions, -1)
    # Others' holiday counts for an asset that trades on it. A weekend does only if most trade.
    is_stray = is_weekend & (attendance.absent > attendance.present)
    extra = (is_closed & ~is_stray)[positions] & traded
    own_extra = extra.cumsum()
    firsts = np.flatnonzero(opens_run(rows.assets))
    own_extra -= np.repeat((own_extra - extra)[firsts], np.diff(firsts, append=len(rows)))
    counts = is_last & (extra | ~is_closed[positions])
    return np.where(counts, (~is_closed).cumsum()[positions] + own_extra, -1)
