"""Cross-sections: the usable rows of each sampled date, which is what every metric reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from repro.panel.frames import DATE, RETURN, Frame, column
from repro.panel.keys import read_keys
from repro.panel.overlap import carried_horizon, find_horizon
from repro.stats.arrays import Floats, Ints, whole_number

_LEAST_DEFAULT_STRIDE = 5


@dataclass(frozen=True)
class Sections:
    """The usable rows of the sampled dates, earliest first.

    `columns` hold only finite values. `sizes` counts the rows on each of `dates`, and may be 0.
    """

    columns: list[Floats]
    dates: Any
    sizes: Ints
    dropped_rows: int
    stride: int
    horizon: int
    """The dates of the panel that one return spans. Returns overlap if it is above `stride`."""


def cross_sections(
    data: Frame, forward_periods: int | None, names: Sequence[str], overlap_periods: int | None
) -> Sections:
    """Check the panel, choose the dates, and only then drop rows that are null or not finite.

    The last of `names` is the return.
    """
    stride = None if forward_periods is None else whole_number(forward_periods, "forward_periods")
    column(data, DATE)  # A frame with no dates is told so first.
    columns = [column(data, name).numbers() for name in names]
    keys = read_keys(data)
    grid = keys.grid
    if overlap_periods is None:
        stated = carried_horizon(data) if names[-1] == RETURN else None
        horizon = find_horizon(keys, columns[-1], stated)
    else:
        stated = horizon = whole_number(overlap_periods, "overlap_periods")
    if stride is None:
        dates = default_dates(grid.sizes, horizon, is_stated=stated is not None)
    else:
        dates = slice(0, None, stride)

    rows, sizes = keys.rows_on(dates), grid.sizes[dates]
    usable = np.isfinite(columns[0])
    for values in columns[1:]:
        usable &= np.isfinite(values)
    usable[keys.unnamed] = False
    dropped = np.empty(0, dtype=np.int64)
    kept: np.ndarray | slice = rows
    if not usable.all():
        usable = usable[rows]
        dropped = np.flatnonzero(~usable)
        sizes = sizes - np.diff(dropped.searchsorted(sizes.cumsum()), prepend=0)
        kept = usable if isinstance(rows, slice) else rows[usable]
    lost = len(dropped) + grid.undated
    columns = [values[kept] for values in columns]
    return Sections(columns, grid.dates[dates], sizes, lost, dates.step, horizon)


def default_dates(sizes: Ints, horizon: int, *, is_stated: bool) -> slice:
    """Choose dates one horizon apart, and at least five apart if nobody stated the horizon.

    They start on the first date, unless that would sample under half the rows that another start
    does: every seventh day from a Saturday would hold no stock.
    """
    if is_stated or _LEAST_DEFAULT_STRIDE < horizon < len(sizes):
        stride = horizon
    else:
        stride = _LEAST_DEFAULT_STRIDE
    if len(sizes) < 2 * stride:
        return slice(0, None, stride)
    rows = sizes[: len(sizes) // stride * stride].reshape(-1, stride).sum(axis=0)
    return slice(int((2 * rows >= rows.max()).argmax()), None, stride)
