"""Put the returns of assets with different dates on one calendar."""

import numpy as np
import pandas as pd

from repro.stats.arrays import Flags, Floats, Ints
from repro.stats.calendars.common import CommonCalendar, common_calendar, looks_regular
from repro.stats.calendars.days import as_days, weekdays, whole_days
from repro.stats.calendars.frequency import Observations
from repro.stats.ranks import opens_run


def infer_calendar(
    dates: pd.DatetimeIndex, present: Flags
) -> tuple[Observations, CommonCalendar] | None:
    """Infer the calendar of a date x asset table, or return None if it is all of `dates`."""
    days, sizes = as_days(dates), np.count_nonzero(present, axis=1)
    may_mix_weeks = len(np.unique(weekdays(whole_days(days[:28])))) > 5
    may_mix_weeks &= days[-1] - days[0] < 2 * len(days)
    if looks_regular(days, sizes) and not may_mix_weeks:
        return None
    assets, positions = np.nonzero(present.T)
    rows = Observations(days, positions, assets, present.shape[1])
    calendar = common_calendar(rows)
    return None if calendar is None else (rows, calendar)


def on_calendar(returns: Floats, rows: Observations, calendar: CommonCalendar) -> Floats:
    """Compound each asset's returns within each period of the calendar.

    A return after the calendar's last date is dropped. So is a period in which an asset that
    trades on most of the dropped days lacks one of them, since its return is then unknown.
    """
    values, size = returns[rows.dates, rows.assets], len(calendar.dates)
    firsts = np.flatnonzero(opens_run(calendar.periods) | opens_run(rows.assets))
    periods, assets = calendar.periods[firsts], rows.assets[firsts]
    is_single = np.diff(firsts, append=len(values)) == 1
    merged = np.where(is_single, values[firsts], np.multiply.reduceat(1 + values, firsts) - 1)

    extra_days = np.add.reduceat(opens_run(rows.days) * 1, firsts) - 1
    most = np.zeros(size + 1, dtype=np.int64)
    np.maximum.at(most, periods, extra_days)
    had, possible = (
        np.bincount(assets, days, rows.asset_count) for days in (extra_days, most[periods])
    )
    trades_between = calendar.is_daily & (had >= 3) & (2 * had > possible)
    is_inside = ~opens_run(assets) & np.append(assets[1:] == assets[:-1], False)
    merged[trades_between[assets] & is_inside & (extra_days < most[periods])] = np.nan

    table = np.full((size + 1, rows.asset_count), np.nan)
    table[periods, assets] = merged
    return table[:size]


def matching_dates(available: Flags, rows: Observations, calendar: CommonCalendar) -> Ints:
    """Replace each calendar date that is not `available` by another closing time of its period."""
    usable = calendar.is_regular & available[rows.dates]
    latest = np.full(len(calendar.dates), -1)
    np.maximum.at(latest, calendar.periods[usable], rows.dates[usable])
    return np.where(available[calendar.dates] | (latest < 0), calendar.dates, latest)
