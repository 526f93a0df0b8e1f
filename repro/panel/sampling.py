"""Dates far enough apart that their forward returns do not overlap."""

import math

from repro.panel.cross_sections import default_dates
from repro.panel.dates import group_by_date
from repro.panel.frames import (
    ASSET,
    OVERLAP,
    RETURN,
    Frame,
    SameFrame,
    column,
    keep_rows,
    with_columns,
)
from repro.panel.index import read_index
from repro.panel.overlap import carried_horizon, find_horizon
from repro.stats.arrays import whole_number

USUAL_HORIZON = 5
"""The default horizon of `compute_forward_return`."""


def sample_non_overlapping(
    data: SameFrame,
    forward_periods: int | None = None,
    *,
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> SameFrame:
    """Keep the rows on every h-th date, so that returns over h dates do not overlap.

    Dates are counted in the panel's calendar, from its first date. A date counts even if all of
    its values are null, and a stray date does not count.

    Args:
        data: A pandas or polars frame with a row for each date and asset.
        forward_periods: h. By default, the dates are those that `ic` samples, or every fifth
            if the frame has no forward returns to judge by.
        date_col: The column of dates.
        asset_col: The column of assets. The default one may be absent.

    Returns:
        A frame of the same library with the kept rows in their order. Its `overlap_periods`, if it
        has that column, is recounted in the kept dates.
    """
    frame: Frame = data
    dates = column(frame, date_col)
    has_assets = asset_col != ASSET or ASSET in frame.columns
    whole = read_index(frame, date_col, asset_col) if has_assets else None
    index = whole and whole.without_strays()
    groups = index.groups if index else group_by_date(dates)
    carried = carried_horizon(frame)
    if forward_periods is not None:
        chosen = slice(0, None, whole_number(forward_periods, "forward_periods"))
    elif index and RETURN in frame.columns:
        horizon = find_horizon(index, column(frame, RETURN).numbers(), carried)
        chosen = default_dates(groups.sizes, horizon, carried)
    else:
        chosen = default_dates(groups.sizes, carried or 1, carried, USUAL_HORIZON)
    if whole and chosen.step == 1:
        groups = whole.groups
    kept = keep_rows(data, groups.falls_on(chosen))
    return with_columns(kept, {OVERLAP: math.ceil(carried / chosen.step)}) if carried else kept
