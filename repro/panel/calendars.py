"""Trading calendars: which of a panel's dates count for each asset.

Assets that are closed on the same days of the week share a calendar, which is the dates on which
any of them has a price. So stocks skip the weekends and holidays that a seven-day asset brings
into the panel. A date that an asset lacks and its calendar has is a gap.
"""

from typing import Any

import numpy as np
import pandas as pd

from repro.stats.arrays import Ints

_OPEN = 0.8  # An asset shows its week only if it has a price on this share of its open days.
_CLOSED = 0.1  # Up to this share, a weekday's prices are stray sessions.
_LEAST_WEEKS = 3
_LUCK = 1e-3  # The most that gaps at random may be likely to empty the closed weekdays.
_BITS = 1 << np.arange(7)


def own_calendars(
    dates: Any, places: Ints, assets: Ints, count: int
) -> tuple[Ints, np.ndarray] | None:
    """Group the assets into calendars by the weekdays on which they are closed.

    Returns each asset's calendar number, and a table of calendars by `dates` that flags open days.
    `places` and `assets` are the date and the asset of every price, and `count` the number of
    assets. Returns None if they all follow the panel's dates.
    """
    if len(places) == count * len(dates) or (weekdays := _weekdays(dates)) is None:
        return None
    if 2 * np.count_nonzero(np.diff(weekdays) % 7 <= 1) < len(weekdays):
        return None  # The dates do not run from day to day, so their weekdays mean nothing.
    prices = np.bincount(assets * 7 + weekdays[places], minlength=count * 7).reshape(count, 7)
    closed, shows_week = _closed_days(prices, _chances(weekdays, places, assets, count))
    if not closed.any():
        return None
    _assign_by_majority(closed, shows_week, (prices > 0) @ _BITS)
    weeks, calendar_of = np.unique(closed, return_inverse=True)
    holds = np.zeros((len(weeks), len(dates)), dtype=bool)
    holds[calendar_of[assets], places] = True
    holds[weeks == 0] = True
    return calendar_of, holds


def _weekdays(dates: Any) -> Ints | None:
    """Number each date's day of the week, or return None for labels that have none."""
    index = pd.Index(dates)
    if index.dtype.kind == "f" and (index % 1 == 0).all():
        index = index.astype(np.int64)
    if index.dtype.kind in "iu":
        days = pd.to_datetime(index.astype(str), format="%Y%m%d", errors="coerce")
        if not days.hasnans:
            return np.asarray(days.day_of_week, dtype=np.int64)
        # Other numbers count days in some unit, or else no weekday will stand out as closed.
        counts = np.asarray(index - index[0], dtype=np.int64)
        return np.asarray(counts // max(np.gcd.reduce(counts), 1) % 7)
    if index.inferred_type in ("date", "datetime"):
        return np.array([date.weekday() for date in index], dtype=np.int64)
    return np.asarray(index.day_of_week, dtype=np.int64) if hasattr(index, "day_of_week") else None


def _chances(weekdays: Ints, places: Ints, assets: Ints, count: int) -> Ints:
    """Count, for each asset and weekday, the panel's dates from its first price to its last."""
    first, last = np.full(count, len(weekdays)), np.full(count, -1)
    np.minimum.at(first, assets, places)
    np.maximum.at(last, assets, places)
    before = np.zeros((len(weekdays) + 1, 7), dtype=np.int64)
    np.cumsum(weekdays[:, None] == np.arange(7), axis=0, out=before[1:])
    return np.asarray(before[last + 1] - before[first])


def _closed_days(prices: Ints, chances: Ints) -> tuple[Ints, np.ndarray]:
    """Find the weekdays on which each asset is closed, as bits.

    Also flags the assets that have enough prices to tell.
    """
    is_closed = (chances >= _LEAST_WEEKS) & (prices <= _CLOSED * chances)
    shut = (chances * is_closed).sum(axis=1)
    priced, possible = prices.sum(axis=1), chances.sum(axis=1)
    luck = (1 - priced / np.maximum(possible, 1)) ** shut
    has_enough = np.where(shut > 0, luck <= _LUCK, possible >= 7 * _LEAST_WEEKS)
    shows_week = has_enough & (priced >= _OPEN * (possible - shut))
    return np.where(shows_week, is_closed @ _BITS, 0), shows_week


def _assign_by_majority(closed: Ints, shows_week: np.ndarray, traded: Ints) -> None:
    """Give each short-lived or rarely traded asset the commonest week that fits its prices.

    Weeks are sets of weekdays, as bits. `closed` is changed in place.
    """
    weeks, members = np.unique(closed[shows_week], return_counts=True)
    for week in weeks[members.argsort(kind="stable")]:
        closed[~shows_week & (traded & week == 0)] = week
