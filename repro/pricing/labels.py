"""Dates and asset names, in the one form in which they are matched."""

import datetime
from collections.abc import Iterable

import numpy as np
import pandas as pd

from repro.readers.dates import parse_dates
from repro.stats.arrays import Ints
from repro.stats.frames import from_polars


def as_frame(data: object, what: str, date_col: str = "date") -> pd.DataFrame:
    """Convert a pandas or polars frame, or a Series, to a pandas frame indexed by its dates."""
    frame = from_polars(data)
    if isinstance(frame, pd.Series):
        return frame.to_frame()
    if not isinstance(frame, pd.DataFrame):
        kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
        raise TypeError(
            f"{what} must be a pandas or polars DataFrame, or a pandas Series, not {kind}"
        )
    if date_col in frame.columns and not isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
        return frame.set_index(date_col)
    if frame is not data:
        raise ValueError(
            f"{what} is a polars frame with no column {date_col!r}; "
            "name its column of dates with date_col"
        )
    return frame


def as_name(label: object) -> str:
    """Convert a label to text, so that 1, 1.0 and "1" name one asset."""
    if isinstance(label, str):
        return label
    if pd.isna(label) is True:
        raise ValueError("an asset or a column has no name")
    whole = isinstance(label, float | np.floating) and float(label).is_integer()
    return str(int(label) if whole else label)  # type: ignore[call-overload]


def as_names(labels: pd.Index, what: str) -> pd.Index:
    """Convert the labels to text, and refuse a repeated one."""
    if labels.inferred_type != "string" or labels.hasnans:
        labels = pd.Index([as_name(label) for label in labels], name=labels.name)
    if not labels.is_unique:
        raise ValueError(f"{what} names {labels[labels.duplicated()][0]!r} twice")
    return labels


def as_dates(labels: pd.Index, what: str) -> pd.DatetimeIndex:
    """Read timestamps, periods, text or numbers such as 196307. A period gives its last day."""
    if isinstance(labels, pd.PeriodIndex):
        labels = labels.to_timestamp(how="end").normalize()
    elif not isinstance(labels, pd.DatetimeIndex):
        try:
            labels = parse_dates(map(str, labels))
        except ValueError as error:
            raise ValueError(f"{what} must be labelled by dates: {error}") from None
    if labels.hasnans:
        raise ValueError(f"{what} has a missing date")
    return labels


def last_instant(date: object, calendar: pd.DatetimeIndex) -> pd.Timestamp:
    """Find the end of a year, quarter, month or day, in the calendar's time zone and precision.

    A timestamp, or text that has a time of day, stands for itself.
    """
    if isinstance(date, pd.Timestamp) and date.tz is calendar.tz and date.unit == calendar.unit:
        return date
    if isinstance(date, float | np.floating) and not float(date).is_integer():
        raise ValueError(f"{date} is not a date, since 2004.10 equals 2004.1; write YYYY-MM")
    if isinstance(date, np.datetime64) and np.datetime_data(date.dtype)[0] in ("Y", "M", "D"):
        date = str(date)
    if isinstance(date, pd.Period):
        instant = date.end_time
    elif isinstance(date, datetime.datetime | np.datetime64):
        instant = as_dates(pd.DatetimeIndex([date]), "the date asked for")[0]
    else:
        instant = parse_dates([as_name(date)])[0]
        if ":" not in str(date):
            instant += pd.Timedelta(1, "D") - pd.Timedelta(1, "us")
    if instant.tz is None:
        instant = instant.tz_localize(calendar.tz)
    elif calendar.tz is None:
        raise ValueError(f"{date} has a time zone, and the view's dates have none")
    return instant.as_unit(calendar.unit)


def distinct_dates(labels: pd.Index, what: str) -> pd.DatetimeIndex:
    """Convert the labels to dates, and refuse a repeated one."""
    dates = as_dates(labels, what)
    if not dates.is_unique:
        raise ValueError(f"{what} has the duplicate date {dates[dates.duplicated()][0]}")
    return dates


def as_calendar(labels: pd.Index, what: str) -> pd.DatetimeIndex:
    """Convert the labels to dates, which must be distinct and in rising order."""
    dates = distinct_dates(labels, what)
    if not dates.is_monotonic_increasing:
        early = dates[1:][dates[1:] < dates[:-1]][0]
        raise ValueError(f"{what} has unsorted dates, first at {early}; call sort_index()")
    return dates


def locate(labels: pd.Index, among: pd.Index, problem: str) -> Ints:
    """Find each label's position. A missing one is an error that starts with `problem`."""
    if labels.equals(among):
        return np.arange(len(labels))
    positions = np.asarray(among.get_indexer(labels), dtype=np.int64)
    if (positions < 0).any():
        raise ValueError(f"{problem}: {some(labels[positions < 0])}")
    return positions


def check_same(first: pd.Index, second: pd.Index, problem: str) -> None:
    """Raise an error that starts with `problem` unless both hold the same labels, in any order."""
    if not first.equals(second):
        locate(first, second, problem)
        locate(second, first, problem)


def some(labels: Iterable[object]) -> str:
    """Join the first few labels, for a message."""
    names = [str(label) for label in labels]
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
