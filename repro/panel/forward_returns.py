"""Forward returns from prices."""

import numpy as np

from repro.panel.dates import group_by_date
from repro.panel.frames import OVERLAP, RETURN, SameFrame, column, with_columns
from repro.panel.index import PanelIndex, on_common_calendar, refuse_duplicates, row_keys
from repro.stats.arrays import Floats, Ints, whole_number
from repro.stats.calendars.days import as_days
from repro.stats.calendars.frequency import Observations
from repro.stats.calendars.own import own_calendars


def compute_forward_return(
    data: SameFrame,
    forward_periods: int = 5,
    price_col: str = "price",
    *,
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> SameFrame:
    """Compute each row's forward return, (P[t+1+h] / P[t+1] - 1) / h.

    A factor known at t is traded at t+1 and held for h dates. t counts the dates of the asset's
    own calendar: its months if it is monthly, and its market's open days if it is daily. So a gap
    does not stretch the horizon, and another asset's stray row or closing time changes nothing.

    Args:
        data: A pandas or polars frame with a row for each date and asset.
        forward_periods: h.
        price_col: The column of prices. A negative price is an error.
        date_col: The column of dates.
        asset_col: The column of assets.

    Returns:
        A copy of the frame with two more columns. `forward_return` is null if either price is
        missing or infinite, if the first is zero, or if the row's date is a stray.
        `overlap_periods` tells the metrics how many of the panel's dates a return spans, which is
        h unless calendars differ.
    """
    horizon = whole_number(forward_periods, "forward_periods")
    date_column, asset_column = column(data, date_col), column(data, asset_col)
    groups, assets = group_by_date(date_column), asset_column.codes()
    prices = column(data, price_col).numbers()
    prices = np.where(np.isfinite(prices), prices, np.nan)
    if (prices < 0).any():
        raise ValueError(
            f"column {price_col!r} has negative prices, whose ratio is no return; take their "
            "absolute value if the sign is only a flag, as in CRSP"
        )
    dates, days = groups.row_dates(), as_days(groups.dates)
    keys = row_keys(assets, dates, len(days))
    order = keys.argsort(kind="stable" if groups.codes is None else None)
    refuse_duplicates(date_column, asset_column, keys, keys[order])
    order = order[np.count_nonzero(keys < 0) :]

    rows = Observations(days, dates[order], assets[order], int(assets.max(initial=-1)) + 1)
    positions, calendars = own_calendars(rows, ~np.isnan(prices[order]))
    if not (counted := positions >= 0).all():
        order, calendars, positions = order[counted], calendars[counted], positions[counted]
    last = int(positions.max(initial=0))
    horizon = min(horizon, max(last, len(days)) + 1)
    keys = row_keys(assets[order], positions, last + horizon + 2)
    buys, sales = _rows_ahead(keys, 1), _rows_ahead(keys, 1 + horizon)
    held = np.flatnonzero((buys >= 0) & (sales >= 0))
    buys, sales = order[buys[held]], order[sales[held]]
    bought, returns = prices[buys], np.full(len(prices), np.nan)
    bought[bought == 0] = np.nan
    returns[order[held]] = holding_return(bought, prices[sales], horizon)

    unnamed = np.flatnonzero(assets < 0)
    index = on_common_calendar(PanelIndex(groups, asset_column, assets, None, unnamed))
    span = _usual_span(index, buys, sales, calendars[held]) or horizon
    return with_columns(data, {RETURN: returns, OVERLAP: span})


def holding_return(bought: Floats, sold: Floats, horizon: int) -> Floats:
    """Compute the return from one price to another, divided by the dates between them."""
    returns = sold / bought
    returns -= 1
    returns /= horizon
    return returns


def _usual_span(index: PanelIndex, buys: Ints, sales: Ints, calendars: Ints) -> int:
    """Count the panel's dates from a purchase to its sale, or return 0 if there is no such pair.

    It is the longest median among the calendars that have a tenth of the returns.
    """
    dates = index.groups.row_dates()
    if index.is_stray is not None:
        dates = (~index.is_stray).cumsum()[dates]
    spans, sizes = np.maximum(dates[sales] - dates[buys], 1), np.bincount(calendars)
    large = np.flatnonzero(10 * sizes >= len(spans))
    return max((int(np.median(spans[calendars == number])) for number in large), default=0)


def _rows_ahead(keys: Ints, steps: int) -> Ints:
    """Find the row whose key is `steps` higher, or -1. Only a row before a gap needs a search."""
    ahead = np.arange(steps, len(keys) + steps).clip(max=len(keys) - 1)
    gapped = np.flatnonzero(keys[ahead] != keys + steps)
    wanted = keys[gapped] + steps
    found = keys.searchsorted(wanted)
    ahead[gapped] = np.where(keys.take(found, mode="clip") == wanted, found, -1)
    return ahead
