"""A view of a fixed set of assets, with features that all of them share."""

import numpy as np
import pandas as pd

from repro.pricing.calendars import open_dates, roll_into_open_dates
from repro.pricing.labels import as_calendar, as_names, locate
from repro.pricing.returns import as_floats
from repro.pricing.views.arrays import Axes
from repro.pricing.views.base import View
from repro.stats.arrays import Floats

_NO_FEATURES = pd.Index([], dtype=object)


class TimeSeriesView(View):
    """Data for a backtest, from a date x asset frame of simple returns and optional features.

    `features` must hold every date of the view's calendar, and is matched to it by label. Date
    each value by when it became known, and not by the period that it describes.
    """

    def __init__(
        self,
        returns: pd.DataFrame | pd.Series,
        features: pd.DataFrame | pd.Series | None = None,
        horizon: int = 1,
    ) -> None:
        calendar, assets, values = _read(returns, "returns")
        if not values.size:
            raise ValueError("returns is empty")
        if (is_open := open_dates(calendar, values)) is not None:
            calendar, values = calendar[is_open], roll_into_open_dates(values, is_open)
        names, known = _NO_FEATURES, np.empty((len(calendar), 0))
        if features is not None:
            dates, names, known = _read(features, "features")
            known = known[locate(calendar, dates, "features lacks dates of returns")]
        axes = Axes(calendar, assets, names, np.arange(len(calendar) + 1, dtype=np.int64))
        super().__init__(axes, values.copy(), known, horizon)

    @property
    def feature_names(self) -> list[str]:
        """The features' names, in the order of their columns."""
        return list(self.stretch.axes.features)

    def features_frame(self) -> pd.DataFrame:
        """Return the features as a date x feature frame."""
        values = self.stretch.own_features().copy()
        return pd.DataFrame(values, self.calendar, self.stretch.axes.features, copy=False)

    def features_asof(self, t: object) -> Floats:
        """Return the features of this view's last date that is not later than t."""
        return np.array(self.stretch.features[self._position(t)])

    def target_asof(self, t: object, horizon: int | None = None) -> Floats:
        """Return each asset's return over (t, t + h], or NaN if this view does not know it."""
        position = self._position(t)
        return np.array(self.stretch.targets_at(position, position + 1, self._horizon(horizon))[0])

    def aligned(self, horizon: int | None = None) -> tuple[pd.DatetimeIndex, Floats, Floats]:
        """Return (dates, X, Y) for a supervised fit: features at t, and returns over (t, t + h].

        A date is left out if it lacks a feature, or if none of its returns is known yet.
        """
        stretch = self.stretch
        x = stretch.own_features()
        y = stretch.targets_at(stretch.start, stretch.stop, self._horizon(horizon))
        keep = ~(np.isnan(x).any(axis=1) | np.isnan(y).all(axis=1))
        return self.calendar[keep], x[keep], y[keep]


def _read(data: pd.DataFrame | pd.Series, what: str) -> tuple[pd.DatetimeIndex, pd.Index, Floats]:
    if not isinstance(data, pd.DataFrame | pd.Series):
        raise TypeError(f"{what} must be a pandas DataFrame or Series, not {type(data).__name__}")
    frame = data.to_frame() if isinstance(data, pd.Series) else data
    return as_calendar(frame.index, what), as_names(frame.columns, what), as_floats(frame, what)
