"""Dates far enough apart that their forward returns do not overlap."""

import math

from repro.panel.frames import (
    ASSET,
    DATE,
    OVERLAP,
    RETURN,
    Frame,
    SameFrame,
    column,
    keep_rows,
    with_columns,
)
from repro.panel.grid import date_grid
from repro.panel.keys import read_keys
from repro.panel.overlap import carried_horizon, find_horizon
from repro.panel.sections import default_dates
from repro.stats.arrays import whole_number


def sample_non_overlapping(data: SameFrame, forward_periods: int | None = None) -> SameFrame:
    """Keep the rows on every h-th distinct date, so that h-date returns do not overlap.

    h is `forward_periods`. The dates are counted from the first, and the rows keep their order. By
    default these are the dates that the metrics sample. The stride counts the dates of the whole
    panel, not calendar days and not one asset's rows. A date counts even if all of its values are
    null. `asset_id` is checked if it is there, and `overlap_periods` is recounted in the dates that
    are kept.
    """
    frame: Frame = data
    dates = column(frame, DATE)
    keys = read_keys(frame) if ASSET in frame.columns else None
    grid = keys.grid if keys else date_grid(dates)
    carried = carried_horizon(frame)
    if forward_periods is not None:
        chosen = slice(0, None, whole_number(forward_periods, "forward_periods"))
    elif keys and RETURN in frame.columns:
        horizon = find_horizon(keys, column(frame, RETURN).numbers(), carried)
        chosen = default_dates(grid.sizes, horizon, is_stated=carried is not None)
    else:
        chosen = default_dates(grid.sizes, carried or 1, is_stated=carried is not None)
    kept = keep_rows(data, grid.falls_on(chosen))
    return with_columns(kept, {OVERLAP: math.ceil(carried / chosen.step)}) if carried else kept
