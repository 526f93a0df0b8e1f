"""Expected returns from characteristics, and the steps that other regressions share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from repro.pricing.labels import locate
from repro.pricing.returns import has_gaps
from repro.pricing.views.base import View
from repro.pricing.views.cross_section import CrossSectionView, complete_rows, long_rows
from repro.stats import least_squares
from repro.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class CharacteristicRegression:
    """Prices asset i at a + b' z_it, from one pooled regression of (t, t + h] returns on z_it.

    z holds the view's characteristics, or those named. Lewellen (2015) forecasts in this way,
    but with slopes averaged over dates.

    Args:
        chars: The characteristics to use. By default, all.
    """

    chars: Sequence[str] | None = None

    def fit(self, view: CrossSectionView) -> "FittedCharacteristics":
        columns = select_features(view, CrossSectionView, self.chars)
        _, _, x, y = complete_rows(view.arrays, columns, view.horizon)
        line = least_squares(x, y).coefficients
        return FittedCharacteristics(view.arrays.axes.features[columns], line)


@dataclass(frozen=True, eq=False)
class FittedCharacteristics:
    chars: pd.Index
    coefficients: Floats

    def expected_returns(self, view: CrossSectionView) -> pd.DataFrame:
        columns = select_features(view, CrossSectionView, self.chars)
        dates, codes, chars = long_rows(view.arrays)
        prices = np.full((len(view.calendar), len(view.arrays.axes.assets)), np.nan)
        prices[dates, codes] = self.coefficients[0] + chars[:, columns] @ self.coefficients[1:]
        return pd.DataFrame(
            prices[:, view.arrays.columns()], view.calendar, view.assets, copy=False
        )


def select_features(view: View, kind: type[View], names: Sequence[str] | None) -> slice | Ints:
    """Select the named features among the view's, or all of them. The view must be a `kind`."""
    if not isinstance(view, kind):
        raise TypeError(f"this estimator needs a {kind.__name__}, not a {type(view).__name__}")
    held = view.arrays.axes.features
    if not len(held if names is None else names):
        raise ValueError("the regression has nothing to regress on: give the view some features")
    if names is None or held.equals(names):
        return slice(None)
    wanted = pd.Index([names] if isinstance(names, str) else names)
    return locate(wanted, held, "the view lacks the features")


def keep_rows(rows: np.ndarray | np.bool_, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The flagged rows of x and y, with no copy if all are flagged."""
    return (x, y) if rows.all() else (x.compress(rows, axis=0), y.compress(rows, axis=0))


def regress_each(x: Floats, y: Floats) -> Floats:
    """Regress each column of y on x, on the rows that it has; NaN if they are too few."""
    x, y = keep_rows(~np.isnan(y).all(axis=1), x, y)
    if not has_gaps(y) and len(x) > x.shape[1]:
        return least_squares(x, y).coefficients
    # Columns that lack the same rows share one regression.
    alike: dict[bytes, list[int]] = {}
    for column, present in enumerate(~np.isnan(y.T)):
        alike.setdefault(present.tobytes(), []).append(column)
    lines = np.full((x.shape[1] + 1, y.shape[1]), np.nan)
    for pattern, columns in alike.items():
        if (rows := np.frombuffer(pattern, dtype=bool)).sum() > x.shape[1]:
            lines[:, columns] = least_squares(x[rows], y[:, columns][rows]).coefficients
    return lines
