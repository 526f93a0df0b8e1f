"""Forecasts from regressions of returns on lagged features, with or without restrictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from repro.pricing.baselines.fixed import ConstantForecast
from repro.pricing.baselines.regressions import keep_rows, regress_each, select_features
from repro.pricing.labels import as_names, locate
from repro.pricing.returns import column_means, range_sums
from repro.pricing.views.base import View
from repro.pricing.views.time_series import TimeSeriesView
from repro.stats.arrays import Floats, Ints, is_flat, ratio

_LEAST_SHARE = 1e-5  # A difference of running sums that is this share of them keeps 11 digits.


@dataclass(frozen=True)
class PredictiveRegression:
    """Forecasts a_i + b_i' x_t, from regressing asset i's return over (t, t + h] on x_t.

    x holds the view's features, or those named (Welch and Goyal 2008). The restrictions are those
    of Campbell and Thompson (2008). `sign` is the sign that theory gives the slopes: 1 or -1 for
    all, or a mapping from some features to theirs. A feature whose slope has the other sign is
    dropped and the rest are fitted again, so with one feature the forecast is the mean return.
    After that, a forecast below `floor` is raised to it.

    Args:
        features: The features to use. By default, all.
    """

    features: Sequence[str] | None = None
    sign: int | Mapping[str, int] | None = None
    floor: float | None = None

    def __post_init__(self) -> None:
        signs = self.sign.values() if isinstance(self.sign, Mapping) else [self.sign]
        if self.sign is not None and any(sign not in (1, -1) for sign in signs):
            raise ValueError(f"sign is 1 or -1, or maps features to those, not {self.sign!r}")
        if self.floor is not None and not np.isfinite(self.floor):
            raise ValueError(f"floor must be a finite number, not {self.floor}")

    def fit(self, view: TimeSeriesView) -> "FittedPredictor":
        arrays, columns = view.arrays, select_features(view, TimeSeriesView, self.features)
        x = arrays.own_features()[:, columns]
        y = arrays.targets_at(arrays.start, arrays.stop, view.horizon)
        x, y = keep_rows(~np.isnan(x).any(axis=1), x, y)
        lines, names = regress_each(x, y), arrays.axes.features[columns]
        if self.sign is not None:
            signs = _signs(self.sign, names)
            for asset in np.flatnonzero((signs[:, None] * lines[1:] < 0).any(axis=0)):
                lines[:, asset] = _drop_wrong_signs(x, y[:, [asset]], lines[:, asset], signs)
        return FittedPredictor(view.assets, names, lines, self.floor)


@dataclass(frozen=True, eq=False)
class FittedPredictor:
    """A fitted `PredictiveRegression`. `coefficients` has a column an asset, intercept first."""

    assets: pd.Index
    features: pd.Index
    coefficients: Floats
    floor: float | None

    def forecast(self, view: TimeSeriesView) -> pd.Series:
        x = view.arrays.features[-1, select_features(view, TimeSeriesView, self.features)]
        values = self.coefficients[0] + x @ self.coefficients[1:]
        return ConstantForecast(self.assets, _floored(values, self.floor)).forecast(view)


def forecast_at_once(
    estimator: PredictiveRegression, view: View, rows: Ints, trained_on: Ints
) -> Floats | None:
    """Forecast at the positions `rows` from running sums, each from its own (start, stop).

    This equals fitting fold by fold, and takes one pass. It gives None where a fit for each fold is
    needed: with several features, or with one that hardly varies in some training window.
    """
    arrays, columns = view.arrays, select_features(view, TimeSeriesView, estimator.features)
    feature = arrays.features[:, columns]
    if feature.shape[1] != 1:
        return None
    y = arrays.targets_at(0, arrays.stop, view.horizon)
    paired = ~(np.isnan(feature) | np.isnan(y))
    paired[: trained_on[:, 0].min()] = False
    # Measuring the feature from its first value keeps the sums small, and uses nothing later.
    origin = feature[paired.any(axis=1).argmax(), 0]
    x, y = np.where(paired, feature - origin, 0), np.where(paired, y, 0)
    starts, stops = trained_on[:, 0], trained_on[:, 1] - view.horizon
    count, sum_x, sum_y, sum_xx, sum_xy = (
        range_sums(terms, starts, stops)
        for terms in (paired.astype(np.float64), x, y, x * x, x * y)
    )
    count[count < 2] = 0
    mean_x, mean_y = ratio(sum_x, count), ratio(sum_y, count)
    variation = sum_xx - sum_x * mean_x
    if (variation <= _LEAST_SHARE * range_sums(x * x, np.zeros_like(starts), stops)).any():
        return None
    if is_flat(np.sqrt(ratio(variation, count)), origin, arrays.stop).any():
        return None
    slopes = (sum_xy - sum_x * mean_y) / variation
    if estimator.sign is not None:
        slopes[_signs(estimator.sign, arrays.axes.features[columns]) * slopes < 0] = 0
    return _floored(mean_y + slopes * (feature[rows] - origin - mean_x), estimator.floor)


def _signs(sign: int | Mapping[str, int], features: pd.Index) -> Floats:
    """Each feature's required sign, with 0 for a free one."""
    if not isinstance(sign, Mapping):
        return np.full(len(features), float(sign))
    signs = np.zeros(len(features))
    named = as_names(pd.Index(list(sign)), "sign")
    signs[locate(named, features, "sign names features not regressed on")] = list(sign.values())
    return signs


def _drop_wrong_signs(x: Floats, y: Floats, line: Floats, signs: Floats) -> Floats:
    """Fit one asset again without its wrong-signed features, until there are none."""
    kept = np.ones(len(signs), dtype=bool)
    while (wrong := signs * line[1:] < 0).any():
        kept &= ~wrong
        line = np.zeros(len(line))
        if kept.any():
            line[np.append(True, kept)] = regress_each(x[:, kept], y)[:, 0]
        else:
            line[0] = column_means(y)[0]
    return line


def _floored(forecasts: Floats, floor: float | None) -> Floats:
    return forecasts if floor is None else np.maximum(forecasts, floor)
