"""A view of assets that come and go, each with characteristics of its own."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from repro.pricing.labels import as_dates, as_name, as_names, locate
from repro.pricing.returns import as_floats
from repro.pricing.views.arrays import ViewArrays, ViewLabels
from repro.pricing.views.base import View
from repro.pricing.views.calendar import infer_calendar, on_calendar
from repro.stats.arrays import Floats, Ints
from repro.stats.calendars.common import CommonCalendar
from repro.stats.calendars.frequency import Observations
from repro.stats.frames import from_polars

Names = NDArray[np.object_]

MAX_CELLS = 10**9  # Returns are held as a full date x asset grid, at 8 bytes a cell.


class CrossSectionView(View):
    """Data for a backtest, from a long frame with a row for each date and asset, in any order.

    A row's `ret` is earned over the period that ends at its date, and its characteristics are
    known at that date. `assets` is sorted, and holds only those that have appeared so far.

    Args:
        panel: A pandas or polars frame.
        chars: The columns of characteristics.
        horizon: The number of dates over which a prediction is scored.
        ret: The column of simple returns.
        date_col: The column of dates.
        asset_col: The column of assets.
    """

    def __init__(
        self,
        panel: Any,
        chars: Sequence[str],
        horizon: int = 1,
        *,
        ret: str = "ret",
        date_col: str = "date",
        asset_col: str = "asset",
    ) -> None:
        chars = [chars] if isinstance(chars, str) else list(chars)
        panel = from_polars(panel)
        _check_panel(panel, [date_col, asset_col, ret, *chars])
        dates, calendar = _encode(panel[date_col], lambda found: as_dates(found, "the panel"))
        codes, assets = _encode(panel[asset_col], lambda found: pd.Index(map(as_name, found)))
        cells = dates * len(assets) + codes
        order = np.argsort(cells, kind="stable")
        _check_cells(cells[order], calendar, assets)
        returns = np.full((len(calendar), len(assets)), np.nan)
        returns.ravel()[cells] = as_floats(panel[ret], f"column {ret!r}")
        has_return = ~np.isnan(returns)
        if not has_return.all() and (found := infer_calendar(calendar, has_return)):
            calendar, returns = calendar[found[1].dates], on_calendar(returns, *found)
            dates = _calendar_rows(*found, has_return.shape).ravel()[cells]
            order = np.lexsort((codes, dates))[np.count_nonzero(dates < 0) :]
        dates, codes = dates[order], codes[order]
        first_dates = np.full(len(assets), len(calendar))
        np.minimum.at(first_dates, codes, dates)
        offsets = np.searchsorted(dates, np.arange(len(calendar) + 1))
        names = as_names(pd.Index(chars), "chars")
        axes = ViewLabels(calendar, assets, names, offsets, codes, first_dates)
        self._names: Names = assets.to_numpy(dtype=object)
        super().__init__(
            axes, returns, as_floats(panel[chars], "chars")[order], horizon, not has_return.all()
        )

    @property
    def char_names(self) -> list[str]:
        """The characteristics' names, in the order of their columns."""
        return list(self.arrays.axes.features)

    def universe(self, t: object) -> list[str]:
        """List the assets that have a row on this view's last date that is not later than t."""
        return list(self.features_asof(t)[0]) if self._count(t) > self.arrays.floor else []

    def features_asof(self, t: object) -> tuple[Names, Floats]:
        """Return the assets of `universe(t)`, and a row of characteristics for each."""
        position = self._position(t)
        _, codes, chars = long_rows(self.arrays.cut(position, position, position + 1))
        return self._names[codes], chars.copy()

    def target_asof(self, t: object, horizon: int | None = None) -> tuple[Names, Floats]:
        """Return the assets of `universe(t)`, and their returns over (t, t + h] or NaN."""
        position = self._position(t)
        _, codes, _ = long_rows(self.arrays.cut(position, position, position + 1))
        targets = self.arrays.targets_at(position, position + 1, self._horizon(horizon))
        return self._names[codes], targets[0, codes]

    def aligned(self, horizon: int | None = None) -> tuple[pd.MultiIndex, Floats, Floats]:
        """Return (keys, X, y) for a supervised fit, leaving out incomplete rows.

        A key is (t, asset), X holds the characteristics at t, and y the return over (t, t + h].
        """
        dates, codes, x, y = complete_rows(self.arrays, slice(None), self._horizon(horizon))
        return self._keys(dates, codes), x, y

    def panel_frame(self) -> pd.DataFrame:
        """Return a frame of the characteristics and then `ret`, indexed by (date, asset)."""
        dates, codes, chars = long_rows(self.arrays)
        returns = self.arrays.returns_at(self.arrays.start, self.arrays.stop)[dates, codes]
        values = np.column_stack([chars, returns])
        return pd.DataFrame(values, self._keys(dates, codes), [*self.char_names, "ret"], copy=False)

    def _keys(self, dates: Ints, codes: Ints) -> pd.MultiIndex:
        listed = self.arrays.columns()
        if not isinstance(listed, slice):
            codes = np.searchsorted(listed, codes)
        levels, names = [self.calendar, self.assets], ["date", "asset"]
        return pd.MultiIndex(levels, [dates, codes], names=names, verify_integrity=False)


def _calendar_rows(rows: Observations, calendar: CommonCalendar, shape: tuple[int, ...]) -> Ints:
    """Give each date x asset cell its date in the calendar, or -1 if another cell takes it."""
    regular, periods = rows.where(calendar.is_regular), calendar.periods[calendar.is_regular]
    places = np.full(shape, -1)
    places[calendar.dates] = np.arange(len(calendar.dates))[:, None]  # Even with no return.
    places[calendar.dates[periods], regular.assets] = -1
    places[regular.dates, regular.assets] = periods
    return places


def long_rows(arrays: ViewArrays) -> tuple[Ints, Ints, Floats]:
    """Return each row's date (counted from the view's first), asset and characteristics."""
    assert arrays.axes.row_assets is not None
    offsets = arrays.axes.offsets[arrays.start : arrays.stop + 1]
    dates = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    return dates, arrays.axes.row_assets[offsets[0] : offsets[-1]], arrays.own_features()


def complete_rows(
    arrays: ViewArrays, chars: slice | Ints, horizon: int
) -> tuple[Ints, Ints, Floats, Floats]:
    """Return `long_rows` with their returns over (t, t + h], where those and `chars` are known."""
    dates, codes, x = long_rows(arrays)
    x = x[:, chars]
    y = arrays.targets_at(arrays.start, arrays.stop, horizon)[dates, codes]
    keep = np.flatnonzero(~np.isnan(y + np.einsum("ij->i", x)))
    return dates[keep], codes[keep], x.take(keep, axis=0), y[keep]


def _check_panel(panel: pd.DataFrame, needed: list[str]) -> None:
    if not isinstance(panel, pd.DataFrame):
        raise TypeError(f"panel must be a pandas or polars DataFrame, not {type(panel).__name__}")
    as_names(panel.columns, "the panel")
    locate(pd.Index(needed), panel.columns, "the panel lacks columns")
    if panel.empty:
        raise ValueError("the panel is empty")


def _check_cells(cells: Ints, calendar: pd.Index, assets: pd.Index) -> None:
    """Refuse too large a grid, and duplicates among `cells`, the rows' sorted places in it."""
    if len(calendar) * len(assets) > MAX_CELLS:
        size = f"{len(calendar):,} dates x {len(assets):,} assets"
        raise ValueError(f"the panel spans {size}, and the limit is {MAX_CELLS:,} cells")
    if len(twice := cells[1:][np.diff(cells) == 0]):
        date, asset = calendar[twice[0] // len(assets)], assets[twice[0] % len(assets)]
        raise ValueError(f"the panel has duplicate rows for asset {asset!r} on {date}")


def _encode(column: pd.Series, convert: Callable[[pd.Index], pd.Index]) -> tuple[Ints, pd.Index]:
    """Convert and sort the column's distinct labels, and give each row's place among them."""
    codes, found = pd.factorize(column)
    if codes.min() < 0:
        raise ValueError(f"column {column.name!r} has no value in row {codes.argmin()}")
    merged, labels = convert(pd.Index(list(found))).factorize(sort=True)
    return merged[codes], labels
