"""Check that a (date, asset_id) names one row, and put the rows in date order."""

from dataclasses import dataclass

import numpy as np

from repro.panel.frames import ASSET, DATE, Column, Frame, column
from repro.panel.grid import Grid, date_grid, first_rows
from repro.stats.arrays import Ints, row_blocks

_CELLS_A_ROW = 6  # A table of every date and asset may be this much larger than the panel.
_NO_ROWS = np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class Keys:
    """The dates and assets of a panel with no duplicate row."""

    grid: Grid
    assets: Column
    asset_codes: Ints | None
    """A number for each row's asset, or -1 for null. None if there was no need to work it out."""
    order: Ints | None
    """The rows that have a date, earliest first. None if that is how they came."""
    unnamed: Ints
    """The rows with no asset."""

    def rows_on(self, dates: slice) -> Ints | slice:
        """Return an index that takes the rows on these places of the grid, earliest first."""
        sizes = self.grid.sizes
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


def read_keys(data: Frame) -> Keys:
    """Read a panel's dates and assets, and refuse a duplicate (date, asset_id)."""
    grid, assets = date_grid(column(data, DATE)), column(data, ASSET)
    if grid.codes is None and _plainly_unique(assets, grid):
        return Keys(grid, assets, None, None, _NO_ROWS)
    codes = assets.codes()
    unnamed = np.flatnonzero(codes < 0) if codes.min(initial=0) < 0 else _NO_ROWS
    order = None if grid.undated or len(unnamed) else _order_by_table(grid, codes)
    if order is None:
        keys = row_keys(codes, grid.row_dates(), len(grid.sizes))
        refuse_duplicates(data, keys, np.sort(keys))
        order = _order_by_sorting(grid)
    return Keys(grid, assets, codes, None if grid.codes is None else order, unnamed)


def row_keys(assets: Ints, dates: Ints, span: int) -> Ints:
    """Pack each row's asset and date into one integer, which is -1 if either is null."""
    keys = assets * np.int64(span)
    keys += dates
    keys[(assets < 0) | (dates < 0)] = -1
    return keys


def refuse_duplicates(data: Frame, keys: Ints, ordered: Ints) -> None:
    """Raise an error that names two rows with one key, if any. `ordered` is `keys`, sorted."""
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated := repeated[repeated >= 0]):
        rows = np.flatnonzero(keys == repeated[0])[:2]
        date, asset = (column(data, name).take(rows)[0] for name in (DATE, ASSET))
        raise ValueError(
            f"duplicate ({DATE}, {ASSET}): ({date}, {asset}) is at positions {rows[0]} and "
            f"{rows[1]}, and {len(repeated)} row(s) in all repeat an earlier one"
        )


def _order_by_table(grid: Grid, assets: Ints) -> Ints | None:
    """Sort the rows by writing each one's number into a table of dates by assets.

    Returns None if the table would be too large, or if two rows fall into one cell.
    """
    rows, width = len(assets), int(assets.max(initial=0)) + 1
    if len(grid.sizes) * width > _CELLS_A_ROW * rows:
        return None
    dates, table = grid.row_dates(), np.full(len(grid.sizes) * width, -1)
    for block in row_blocks(rows):
        table[dates[block] * width + assets[block]] = np.arange(*block.indices(rows))
    order = table if table.min(initial=0) >= 0 else table[table >= 0]
    return order if len(order) == rows else None


def _order_by_sorting(grid: Grid) -> Ints | None:
    if grid.codes is None:
        return None
    # Rows with no date come first. The type is narrow because 16 bits are sorted by radix.
    places = (grid.codes + 1).astype(np.min_scalar_type(len(grid.sizes)))
    return places.argsort(kind="stable")[grid.undated :]


def _plainly_unique(assets: Column, grid: Grid) -> bool:
    """Whether every date lists the same distinct assets, or its assets in rising order.

    Either shows, without hashing every id, that no row is a duplicate and none lacks its asset.
    """
    if not len(grid.sizes):
        return True
    width = int(grid.sizes[0])
    if (grid.sizes == width).all() and assets.repeats(width):
        return int(assets.codes(slice(width)).max()) + 1 == width
    starts = first_rows(grid.sizes)
    falls = np.flatnonzero(~assets.rises()) + 1
    between_dates = len(falls) < len(starts) and np.isin(falls, starts, kind="sort").all()
    return bool(between_dates and assets.codes(starts).min() >= 0)
