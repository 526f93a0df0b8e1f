"""Dates of any type as numbers of days."""

import datetime
from typing import Any

import numpy as np
import pandas as pd

from repro.stats.arrays import Floats, Ints

_DAY = np.timedelta64(1, "D")
_FIRST_DAY = datetime.datetime(1970, 1, 1)


def as_days(dates: Any) -> Floats:
    """Convert sorted, distinct dates to days since 1970 on their own zone's clock.

    Numbers such as 196307 and 19630731, and Unix times, are read as dates. Other numbers and
    periods are taken to count days, which keeps their order and their spacing.
    """
    index = pd.Index(dates)
    if isinstance(index, pd.DatetimeIndex):
        clock = index if index.tz is None else index.tz_localize(None)
        return np.asarray((clock.values - np.datetime64(0, "D")) / _DAY)
    if isinstance(index, pd.PeriodIndex):
        return np.asarray(index.asi8, dtype=np.float64)
    if len(index) and all(isinstance(date, datetime.date) for date in index[:1]):
        clocks = (pd.Timestamp(date).tz_localize(None).as_unit("us") for date in index)
        return np.array([(clock - _FIRST_DAY) / datetime.timedelta(1) for clock in clocks])
    if len(index) and pd.api.types.is_numeric_dtype(index := index.infer_objects()):
        return _numbers_as_days(index.to_numpy(np.float64))
    return np.arange(len(index), dtype=np.float64)


def _numbers_as_days(numbers: Floats) -> Floats:
    if not np.isfinite(numbers).all():
        return np.arange(len(numbers), dtype=np.float64)
    if (largest := np.abs(numbers).max()) >= 1e8:  # Unix time: seconds, or thousandths of them.
        return np.asarray(numbers / 86_400 / 1000 ** int(np.log10(largest / 1e8) // 3))
    if (numbers % 1).any():
        return numbers
    stamps = numbers.astype(np.int64) if largest >= 1e6 else numbers.astype(np.int64) * 100 + 1
    year, month, day = stamps // 10_000, stamps // 100 % 100, stamps % 100
    if not ((year > 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
        return numbers
    months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
    return np.asarray(months.astype("M8[D]").astype(np.float64) + day - 1)


def whole_days(days: Floats) -> Ints:
    """Drop the time of day."""
    return np.floor(days).astype(np.int64)


def weekdays(days: Ints) -> Ints:
    """Number the day of the week from Monday, which is 0."""
    return (days + 3) % 7
