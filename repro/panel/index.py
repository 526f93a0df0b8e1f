"""The dates and assets of a panel: checked for duplicates, and put on one calendar."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from repro.panel.dates import DateGroups, first_rows, group_by_date
from repro.panel.frames import Column, Frame, column
from repro.stats.arrays import Flags, Ints, row_blocks
from repro.stats.calendars.common import common_calendar, looks_regular
from repro.stats.calendars.days import as_days
from repro.stats.calendars.frequency import Observations

_CELLS_A_ROW = 6  # A table of every date and asset may be this much larger than the panel.
_ROWS_FOR_A_THREAD = 100_000
_NO_ROWS = np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class PanelIndex:
    """The dates and assets of a panel with no duplicate row."""

    groups: DateGroups
    assets: Column
    asset_codes: Ints | None
    """A number for each row's asset, or -1 for null. None if there was no need to work it out."""
    order: Ints | None
    """The rows that have a date, earliest first. None if that is how they came."""
    unnamed: Ints
    """The rows with no asset."""
    is_stray: Flags | None = None
    """Flags the dates that are not in the calendar of most assets. None if there are none."""

    def without_strays(self) -> "PanelIndex":
        """Return the index with no date for the rows on stray dates."""
        if self.is_stray is None:
            return self
        codes = self.groups.row_dates()
        groups = self.groups.regrouped(np.where(self.is_stray[codes], -1, codes))
        return replace(self, groups=groups, order=_order_by_sorting(groups), is_stray=None)

    def rows_on(self, dates: slice) -> Ints | slice:
        """Return an index that takes the rows on these dates, earliest first."""
        sizes = self.groups.sizes
        start, stop, step = dates.indices(len(sizes))
        if step == 1:
            stretch = slice(int(sizes[:start].sum()), int(sizes[:stop].sum()))
            return stretch if self.order is None else self.order[stretch]
        chosen = sizes[dates]
        rows = (first_rows(sizes)[dates] - first_rows(chosen)).repeat(chosen)
        rows += np.arange(len(rows))
        return rows if self.order is None else self.order[rows]

    def assets_of(self, rows: Ints | slice) -> Ints:
        """Number the asset of each of these rows, with -1 for null."""
        return self.assets.codes(rows) if self.asset_codes is None else self.asset_codes[rows]


def read_index(data: Frame, date_col: str, asset_col: str) -> PanelIndex:
    """Read a panel's dates and assets, refuse a duplicate row, and infer the panel's calendar."""
    date_column, assets = column(data, date_col), column(data, asset_col)
    if _is_long_and_shuffled(date_column):  # Both columns must be hashed, so use two cores.
        with ThreadPoolExecutor(1) as pool:
            hashing = pool.submit(assets.codes)
            groups, codes = group_by_date(date_column), hashing.result()
    else:
        groups = group_by_date(date_column)
        if groups.codes is None and _plainly_unique(assets, groups):
            return on_common_calendar(PanelIndex(groups, assets, None, None, _NO_ROWS))
        codes = assets.codes()
    unnamed = np.flatnonzero(codes < 0) if codes.min(initial=0) < 0 else _NO_ROWS
    order = None if groups.undated or len(unnamed) else _order_by_table(groups, codes)
    if order is None:
        keys = row_keys(codes, groups.row_dates(), len(groups.sizes))
        refuse_duplicates(date_column, assets, keys, np.sort(keys))
        order = _order_by_sorting(groups)
    order = None if groups.codes is None else order
    return on_common_calendar(PanelIndex(groups, assets, codes, order, unnamed))


def _is_long_and_shuffled(dates: Column) -> bool:
    """Say whether a panel is worth a second thread, and its first dates are out of order."""
    ticks = dates.ticks() if len(dates.series) >= _ROWS_FOR_A_THREAD else None
    return ticks is not None and bool((np.diff(ticks[:100]) < 0).any())


def on_common_calendar(index: PanelIndex) -> PanelIndex:
    """Merge the closing times of one period into one date, and flag the stray dates.

    A date outside the calendar is a stray only if it has at most half the rows of the next one.
    """
    groups, days = index.groups, as_days(index.groups.dates)
    if looks_regular(days, groups.sizes):
        return index
    dates, assets = groups.row_dates().copy(), index.assets_of(slice(None))
    keys = row_keys(assets, dates, len(days))
    order = keys.argsort()[np.count_nonzero(keys < 0) :]
    calendar = common_calendar(Observations(days, dates[order], assets[order], assets.max() + 1))
    if calendar is None:
        return index
    dates[order[calendar.is_regular]] = calendar.dates[calendar.periods[calendar.is_regular]]
    sizes = np.bincount(dates[dates >= 0], minlength=len(days))
    following = calendar.dates.take(calendar.dates.searchsorted(np.arange(len(days))), mode="clip")
    is_stray = (2 * sizes <= sizes[following])[sizes > 0]
    groups = groups.regrouped(dates)
    return PanelIndex(
        groups, index.assets, assets, _order_by_sorting(groups), index.unnamed, is_stray
    )


def row_keys(assets: Ints, dates: Ints, span: int) -> Ints:
    """Pack each row's asset and date into one integer, which is -1 if either is null."""
    keys = assets * np.int64(span)
    keys += dates
    keys[(assets < 0) | (dates < 0)] = -1
    return keys


def refuse_duplicates(dates: Column, assets: Column, keys: Ints, ordered: Ints) -> None:
    """Raise an error that names two rows with one key, if any. `ordered` is `keys`, sorted."""
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated := repeated[repeated >= 0]):
        rows = np.flatnonzero(keys == repeated[0])[:2]
        raise ValueError(
            f"duplicate ({dates.series.name}, {assets.series.name}): ({dates.take(rows)[0]}, "
            f"{assets.take(rows)[0]}) is at positions {rows[0]} and {rows[1]}, and "
            f"{len(repeated)} row(s) in all repeat an earlier one; keep one row of each"
        )


def _order_by_table(groups: DateGroups, assets: Ints) -> Ints | None:
    """Sort the rows by writing each one's number into a table of dates by assets.

    Returns None if the table would be too large, or if two rows fall into one cell.
    """
    rows, width = len(assets), int(assets.max(initial=0)) + 1
    if len(groups.sizes) * width > _CELLS_A_ROW * rows:
        return None
    dates, table = groups.row_dates(), np.full(len(groups.sizes) * width, -1)
    for block in row_blocks(rows):
        table[dates[block] * width + assets[block]] = np.arange(*block.indices(rows))
    order = table if table.min(initial=0) >= 0 else table[table >= 0]
    return order if len(order) == rows else None


def _order_by_sorting(groups: DateGroups) -> Ints | None:
    if groups.codes is None:
        return None
    # Rows with no date come first. The type is narrow because 16 bits are sorted by radix.
    places = (groups.codes + 1).astype(np.min_scalar_type(len(groups.sizes)))
    return places.argsort(kind="stable")[groups.undated :]


def _plainly_unique(assets: Column, groups: DateGroups) -> bool:
    """Whether every date lists the same distinct assets, or its assets in rising order.

    Either shows, without hashing every id, that no row is a duplicate and none lacks its asset.
    """
    if not len(groups.sizes):
        return True
    width = int(groups.sizes[0])
    if (groups.sizes == width).all() and assets.repeats(width):
        return int(assets.codes(slice(width)).max()) + 1 == width
    starts = first_rows(groups.sizes)
    falls = np.flatnonzero(~assets.rises()) + 1
    between_dates = len(falls) < len(starts) and np.isin(falls, starts, kind="sort").all()
    return bool(between_dates and assets.codes(starts).min() >= 0)
