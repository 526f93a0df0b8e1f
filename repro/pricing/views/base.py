"""What both kinds of view share: a range of dates, and the data known by its end."""

import warnings
from typing import Self

import numpy as np
import pandas as pd

from repro.pricing.labels import last_instant
from repro.pricing.views.arrays import ViewArrays, ViewLabels, read_only
from repro.stats.arrays import Floats, whole_number


class View:
    """Returns and features up to some date. Whatever a view's methods hand out is a copy.

    The return dated t is earned over the period that ends at t, and the features dated t are
    known at t. They predict the return over (t, t + h], with h counted in dates of the calendar.
    A date given to a method may be a whole year, quarter, month or day, and stands for its end.

    `arrays` and `over` serve the backtests and baselines, which work by position.
    """

    def __init__(
        self,
        axes: ViewLabels,
        returns: Floats,
        features: Floats,
        horizon: int,
        has_gaps: bool,
        source: pd.DataFrame | None = None,
    ) -> None:
        self.horizon = whole_number(horizon, "horizon")
        if horizon > len(returns):
            raise ValueError(f"horizon {horizon} is longer than the {len(returns)} dates given")
        if horizon > 1 and (returns < -1).any():
            message = "a return is below -1, and is compounded as a fraction: is it in percent?"
            warnings.warn(message, stacklevel=3)
        listed = read_only(~np.isnan(returns)) if has_gaps else None
        returns, features = read_only(returns), read_only(features)
        self.arrays = ViewArrays(axes, returns, features, listed, 0, 0, len(returns), source)
        self._calendar: pd.DatetimeIndex | None = axes.calendar

    def __repr__(self) -> str:
        shape = f"{len(self.calendar)} dates, {len(self.assets)} assets"
        return f"<{type(self).__name__}: {shape}, horizon {self.horizon}>"

    @property
    def calendar(self) -> pd.DatetimeIndex:
        """The dates to fit on, or to predict at."""
        if self._calendar is None:
            self._calendar = self.arrays.axes.calendar[self.arrays.start : self.arrays.stop]
        return self._calendar

    @property
    def assets(self) -> pd.Index:
        """The assets' names, as text."""
        assets, columns = self.arrays.axes.assets, self.arrays.columns()
        return assets if isinstance(columns, slice) else assets[columns]

    def returns_frame(self) -> pd.DataFrame:
        """Return the one-period returns, date x asset. A missing or withheld return is NaN."""
        values = self.arrays.period_returns().copy()
        return pd.DataFrame(values, self.calendar, self.assets, copy=False)

    def window(self, end: object) -> Self:
        """Return a view of the history up to and including `end`.

        It may begin before this view's calendar.
        """
        floor = self.arrays.floor
        return self.over(self.arrays.cut(floor, floor, self._count(end)))

    def between(self, start: object, end: object) -> Self:
        """Return a view of the dates after `start`, up to and including `end`."""
        first = self._count(start)
        return self.over(self.arrays.cut(self.arrays.floor, first, max(first, self._count(end))))

    def tail(self, k: int) -> Self:
        """Return a view of the last k dates, with no history before them."""
        start = max(self.arrays.start, self.arrays.stop - whole_number(k, "k"))
        return self.over(self.arrays.cut(start, start, self.arrays.stop))

    def over(self, arrays: ViewArrays) -> Self:
        """Return a view of another range of the same data. Only the backtests need this."""
        view = object.__new__(type(self))
        view.__dict__.update(self.__dict__)
        view.arrays, view._calendar = arrays, None
        return view

    def _count(self, date: object) -> int:
        """The position after the last date of this view that is not later than `date`."""
        calendar = self.arrays.axes.calendar
        found = int(calendar.searchsorted(last_instant(date, calendar), side="right"))
        return min(max(found, self.arrays.floor), self.arrays.stop)

    def _position(self, date: object) -> int:
        """The position of the last date of this view that is not later than `date`."""
        count = self._count(date)
        if count == self.arrays.floor:
            raise ValueError(f"the view knows nothing as early as {date}")
        return count - 1

    def _horizon(self, asked: int | None) -> int:
        return self.horizon if asked is None else whole_number(asked, "horizon")


def check_view(view: object, what: str) -> None:
    if not isinstance(view, View):
        kind = type(view).__name__
        raise TypeError(f"{what} must be a TimeSeriesView or a CrossSectionView, not a {kind}")
