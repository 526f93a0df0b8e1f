"""The arrays behind a view, addressed by position in the calendar."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from repro.pricing.returns import compound
from repro.stats.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class ViewLabels:
    """The labels of a whole data set.

    Date i owns the feature rows from offsets[i] to offsets[i + 1]. A cross-section also has
    `row_assets`, the asset of each feature row, and `first_dates`, the position at which each
    asset first appears.
    """

    calendar: pd.DatetimeIndex
    assets: pd.Index
    features: pd.Index
    offsets: Ints
    row_assets: Ints | None = None
    first_dates: Ints | None = None


@dataclass(frozen=True, eq=False)
class ViewArrays:
    """The dates from position `start` to `stop`, and read-only arrays of what is known by then.

    The arrays begin at the data set's first date. `returns` ends before `stop` where returns are
    withheld. `listed` flags the assets that have a return on each date, withheld or not, and is
    None if all always do. `floor` is the earliest position that `View.window` can reach.
    """

    axes: ViewLabels
    returns: Floats
    features: Floats
    listed: Flags | None
    floor: int
    start: int
    stop: int
    source: pd.DataFrame | None = None
    """A frame that shares `returns` with the user's. While it lives, pandas copies on write."""

    def cut(self, floor: int, start: int, stop: int, known: int | None = None) -> "ViewArrays":
        """Cut out another range of dates, with returns on only the first `known` dates."""
        returns = self.returns[: stop if known is None else known]
        features = self.features[: self.axes.offsets[stop]]
        listed = None if self.listed is None else self.listed[:stop]
        return ViewArrays(self.axes, returns, features, listed, floor, start, stop, self.source)

    def listings_change(self, start: int, stop: int) -> bool:
        """Whether an asset enters or leaves between these positions."""
        return self.listed is not None and bool(
            (self.listed[start:stop] != self.listed[start]).any()
        )

    def columns(self) -> slice | Ints:
        """Select the assets that have appeared by the last date."""
        if self.axes.first_dates is None:
            return slice(None)
        listed = self.axes.first_dates < self.stop
        return slice(None) if listed.all() else np.flatnonzero(listed)

    def period_returns(self) -> Floats:
        """The one-period returns of the view's own dates and assets."""
        return self.returns_at(self.start, self.stop)[:, self.columns()]

    def own_features(self) -> Floats:
        """The feature rows of the view's own dates."""
        return self.features[self.axes.offsets[self.start] :]

    def returns_at(self, start: int, stop: int) -> Floats:
        """Every asset's one-period returns from `start` to `stop`, with NaN where not known."""
        known = self.returns[start:stop]
        if len(known) == stop - start:
            return known
        padded = np.full((stop - start, known.shape[1]), np.nan)
        padded[: len(known)] = known
        return padded

    def targets_at(self, start: int, stop: int, horizon: int) -> Floats:
        """Every asset's return over (t, t + h], for the positions t from `start` to `stop`."""
        return compound(self.returns_at(start + 1, stop + horizon), horizon)


def read_only(values: np.ndarray) -> np.ndarray:
    """Return a view of the array that cannot be written to, and neither can its slices."""
    view = values.view()
    view.flags.writeable = False
    return view
