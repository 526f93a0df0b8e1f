"""A view of a fixed set of assets, with features that all of them share."""

from typing import Any

import numpy as np
import pandas as pd

from repro.pricing.labels import as_calendar, as_frame, as_names, locate
from repro.pricing.returns import as_floats, floats_and_gaps
from repro.pricing.views.arrays import ViewLabels
from repro.pricing.views.base import View
from repro.pricing.views.calendar import infer_calendar, matching_dates, on_calendar
from repro.stats.arrays import Floats

_NO_FEATURES = pd.Index([], dtype=object)
_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


class TimeSeriesView(View):
    """Data for a backtest, from a date x asset frame of simple returns and optional features.

    Args:
        returns: A pandas or polars frame with a column for each asset, or a Series. NaN is missing.
        features: A frame or Series that holds every date of the view's calendar. Date each value
            by when it became known, and not by the period that it describes.
        horizon: The number of dates over which a prediction is scored.
        date_col: The column of dates, for a frame that does not have them as its index.
    """

    def __init__(
        self, returns: Any, features: Any = None, horizon: int = 1, *, date_col: str = "date"
    ) -> None:
        source = frame = as_frame(returns, "returns", date_col).copy(deep=not _COPIES_ON_WRITE)
        calendar, assets = as_calendar(frame.index, "returns"), as_names(frame.columns, "returns")
        values, has_gaps = floats_and_gaps(frame, "returns")
        if not values.size:
            raise ValueError("returns is empty")
        given = calendar
        if found := has_gaps and infer_calendar(given, ~np.isnan(values)):
            calendar, values = given[found[1].dates], on_calendar(values, *found)
        names, known = _NO_FEATURES, np.empty((len(calendar), 0))
        if features is not None:
            frame = as_frame(features, "features", date_col)
            dates, names = as_calendar(frame.index, "features"), as_names(frame.columns, "features")
            wanted = given[matching_dates(given.isin(dates), *found)] if found else calendar
            known = as_floats(frame, "features")[
                locate(wanted, dates, "features lacks dates of returns")
            ]
        axes = ViewLabels(calendar, assets, names, np.arange(len(calendar) + 1, dtype=np.int64))
        super().__init__(axes, values, known, horizon, has_gaps, source)

    @property
    def feature_names(self) -> list[str]:
        """The features' names, in the order of their columns."""
        return list(self.arrays.axes.features)

    def features_frame(self) -> pd.DataFrame:
        """Return the features as a date x feature frame."""
        values = self.arrays.own_features().copy()
        return pd.DataFrame(values, self.calendar, self.arrays.axes.features, copy=False)

    def features_asof(self, t: object) -> Floats:
        """Return the features of this view's last date that is not later than t."""
        return np.array(self.arrays.features[self._position(t)])

    def target_asof(self, t: object, horizon: int | None = None) -> Floats:
        """Return each asset's return over (t, t + h], or NaN if this view does not know it."""
        position = self._position(t)
        return np.array(self.arrays.targets_at(position, position + 1, self._horizon(horizon))[0])

    def aligned(self, horizon: int | None = None) -> tuple[pd.DatetimeIndex, Floats, Floats]:
        """Return (dates, X, Y) for a supervised fit: features at t, and returns over (t, t + h].

        A date is left out if it lacks a feature, or if none of its returns is known yet.
        """
        arrays = self.arrays
        x = arrays.own_features()
        y = arrays.targets_at(arrays.start, arrays.stop, self._horizon(horizon))
        keep = ~(np.isnan(x).any(axis=1) | np.isnan(y).all(axis=1))
        return self.calendar[keep], x[keep], y[keep]
