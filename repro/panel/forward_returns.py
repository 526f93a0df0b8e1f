"""Forward returns from prices."""

import numpy as np

from repro.panel.calendars import own_calendars
from repro.panel.frames import ASSET, DATE, OVERLAP, RETURN, SameFrame, column, with_columns
from repro.panel.grid import date_grid
from repro.panel.keys import refuse_duplicates, row_keys
from repro.stats.arrays import Floats, Ints, whole_number


def compute_forward_return(
    data: SameFrame, forward_periods: int = 5, price_col: str = "price"
) -> SameFrame:
    """Copy the frame, and add the column forward_return = (P[t+1+h] / P[t+1] - 1) / h.

    A factor known at t is traded at t+1 and held for h dates. t counts the dates of the asset's
    calendar, which it shares with all assets that are closed on the same days of the week. So a
    gap in one asset never stretches its horizon, and a seven-day asset leaves stocks alone. Every
    row is kept, in order. The return is null if either price is missing or infinite, or the first
    is zero.

    A second new column, `overlap_periods`, tells the metrics how many of the panel's dates a
    return spans. That is h, unless calendars differ.
    """
    horizon = whole_number(forward_periods, "forward_periods")
    grid = date_grid(column(data, DATE))
    assets, prices = column(data, ASSET).codes(), column(data, price_col).numbers()
    is_finite = np.isfinite(prices)
    if ((prices < 0) & is_finite).any():
        raise ValueError(f"column {price_col!r} has negative prices, whose ratio is no return")
    span = horizon = min(horizon, len(grid.sizes) + 1)
    places, room = grid.row_dates(), len(grid.sizes) + horizon + 1
    keys = row_keys(assets, places, room)
    order = keys.argsort(kind="stable" if grid.codes is None else None)
    ordered = keys[order]
    refuse_duplicates(data, keys, ordered)
    unnamed = ordered.searchsorted(0)
    order, ordered = order[unnamed:], ordered[unnamed:]

    priced = is_finite & (keys >= 0)
    count = int(assets.max(initial=-1)) + 1
    if calendars := own_calendars(grid.dates, places[priced], assets[priced], count):
        calendar_of, holds = calendars
        order = order[holds[calendar_of[assets[order]], places[order]]]
        own_places = holds.cumsum(axis=1)[calendar_of[assets[order]], places[order]] - 1
        ordered = row_keys(assets[order], own_places, room)
        span = max(_usual_span(np.flatnonzero(dates), horizon) for dates in holds)

    prices = np.where(is_finite, prices, np.nan)[order]
    bought, sold = _later(prices, ordered, 1), _later(prices, ordered, 1 + horizon)
    bought[bought == 0] = np.nan
    returns = np.full(len(keys), np.nan)
    returns[order] = holding_return(bought, sold, horizon)
    return with_columns(data, {RETURN: returns, OVERLAP: span})


def holding_return(bought: Floats, sold: Floats, horizon: int) -> Floats:
    """Compute the return from one price to another, divided by the dates between them."""
    returns = sold / bought
    returns -= 1
    returns /= horizon
    return returns


def _usual_span(places: Ints, horizon: int) -> int:
    """Find the median number of the panel's dates in `horizon` steps along a calendar."""
    spans = places[horizon:] - places[:-horizon]
    return int(np.median(spans)) if len(spans) else horizon


def _later(prices: Floats, keys: Ints, steps: int) -> Floats:
    """Look up each row's price `steps` dates later, or NaN. Only gaps need a search."""
    later = np.full(len(prices), np.nan)
    later[:-steps] = prices[steps:]
    gapped = np.ones(len(prices), dtype=bool)
    gapped[:-steps] = keys[steps:] - keys[:-steps] != steps
    wanted = keys[gapped] + steps
    found = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    later[gapped] = np.where(keys[found] == wanted, prices[found], np.nan)
    return later
