"""The arrays behind a view, addressed by position in the calendar."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from repro.pricing.returns import compound
from repro.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Axes:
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
class Stretch:
    """The dates from position `start` to `stop`, and read-only arrays of what is known by then.

    Both arrays begin at the data set's first date. `returns` ends before `stop` where returns are
    withheld. `floor` is the earliest position that `View.window` can reach.
    """

    axes: Axes
    returns: Floats
    features: Floats
    floor: int
    start: int
    stop: int

    def cut(self, floor: int, start: int, stop: int, known: int | None = None) -> "Stretch":
        """Cut out another stretch, with returns on only the first `known` dates."""
        returns = self.returns[: stop if known is None else known]
        features = self.features[: self.axes.offsets[stop]]
        return Stretch(self.axes, returns, features, floor, start, stop)

    def columns(self) -> slice | Ints:
        """Select the assets that have appeared by the end of the stretch."""
        if self.axes.first_dates is None:
            return slice(None)
        listed = self.axes.first_dates < self.stop
        return slice(None) if listed.all() else np.flatnonzero(listed)

    def period_returns(self) -> Floats:
        """The one-period returns of this stretch's own dates and assets."""
        return self.returns_at(self.start, self.stop)[:, self.columns()]

    def own_features(self) -> Floats:
        """The feature rows of this stretch's own dates."""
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


def read_only(values: Floats) -> Floats:
    """Return a view of the array that cannot be written to, and neither can its slices."""
    view = values.view()
    view.flags.writeable = False
    return view
