"""Cross-sections: the usable rows of each sampled date, which is what every metric reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from repro.panel.frames import RETURN, Frame, column
from repro.panel.index import read_index
from repro.panel.overlap import carried_horizon, find_horizon
from repro.stats.arrays import Floats, Ints, whole_number


@dataclass(frozen=True)
class CrossSections:
    """The usable rows of the sampled dates, earliest first.

    `columns` hold only finite values. `sizes` counts the rows on each of `dates`, and may be 0.
    """

    columns: list[Floats]
    dates: Any
    sizes: Ints
    dropped_rows: int
    skipped_dates: int
    """The dates of the panel that were not sampled."""
    stride: int
    horizon: int
    """The dates of the panel that one return spans. Returns overlap if it is above `stride`."""


def cross_sections(
    data: Frame,
    names: Sequence[str],
    forward_periods: int | None,
    overlap_periods: int | None,
    date_col: str,
    asset_col: str,
    *,
    categories: Sequence[str] = (),
    least_stride: int = 1,
) -> CrossSections:
    """Check the panel, choose the dates, and only then drop rows that are null or not finite.

    The result's columns are the `categories`, numbered from 0, and then `names`, of which the last
    is the return. `least_stride` applies only if neither a stride nor a horizon was stated.
    """
    stride = None if forward_periods is None else whole_number(forward_periods, "forward_periods")
    column(data, date_col)  # A frame with no dates is told so first.
    codes = [column(data, name).codes() for name in categories]
    columns: list[Floats] = [np.where(each < 0, np.nan, each) for each in codes]
    columns += [column(data, name).numbers() for name in names]
    whole = read_index(data, date_col, asset_col)
    index = whole.without_strays()
    if overlap_periods is None:
        stated = carried_horizon(data) if names[-1] == RETURN else None
        horizon = find_horizon(index, columns[-1], stated)
    else:
        stated = horizon = whole_number(overlap_periods, "overlap_periods")
    if stride is None:
        dates = default_dates(index.groups.sizes, horizon, stated, least_stride)
    else:
        dates = slice(0, None, stride)
    if dates.step == horizon == 1:  # Nothing is counted in dates, so a stray one does no harm.
        index = whole

    rows, sizes = index.rows_on(dates), index.groups.sizes[dates]
    usable = np.isfinite(columns[0])
    for values in columns[1:]:
        usable &= np.isfinite(values)
    usable[index.unnamed] = False
    dropped = np.empty(0, dtype=np.int64)
    kept: np.ndarray | slice = rows
    if not usable.all():
        usable = usable[rows] if isinstance(rows, slice) else usable.take(rows)
        dropped = np.flatnonzero(~usable)
        sizes = sizes - np.diff(dropped.searchsorted(sizes.cumsum()), prepend=0)
        kept = usable if isinstance(rows, slice) else rows[usable]
    return CrossSections(
        columns=[_rows(values, kept) for values in columns],
        dates=index.groups.dates[dates],
        sizes=sizes,
        dropped_rows=len(dropped) + whole.groups.undated,
        skipped_dates=len(whole.groups.sizes) - len(sizes),
        stride=dates.step,
        horizon=horizon,
    )


def _rows(values: Floats, rows: np.ndarray | slice) -> Floats:
    """Return `values[rows]`. For row numbers, `take` is quicker, the more so if it checks none."""
    if isinstance(rows, slice) or rows.dtype == bool:
        return values[rows]
    return values.take(rows, mode="wrap")


def default_dates(sizes: Ints, horizon: int, stated: int | None, least_stride: int = 1) -> slice:
    """Choose dates one horizon apart, and at least `least_stride` apart if none was `stated`.

    They start on the first date, unless that would sample under half the rows that another start
    does. Returns that seem to span all the dates have no test anyway, and take `least_stride`.
    """
    stride = horizon if stated or least_stride < horizon < len(sizes) else least_stride
    if stride == 1 or len(sizes) < 2 * stride:
        return slice(0, None, stride)
    rows = sizes[: len(sizes) // stride * stride].reshape(-1, stride).sum(axis=0)
    return slice(int((2 * rows >= rows.max()).argmax()), None, stride)
