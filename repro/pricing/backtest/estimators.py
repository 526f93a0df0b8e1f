"""Fitting an estimator, and reading its model's answers by label."""

from copy import deepcopy
from typing import Any, Protocol

import numpy as np
import pandas as pd

from repro.pricing.baselines.fixed import ConstantModel
from repro.pricing.baselines.holdings import FittedPortfolio
from repro.pricing.capabilities import METHODS
from repro.pricing.labels import as_frame, as_names, distinct_dates, locate
from repro.pricing.returns import as_floats
from repro.pricing.views.base import View
from repro.stats.arrays import Floats


class Estimator(Protocol):
    """Anything whose `fit` returns a model with `expected_returns`, `to_weights` or `forecast`."""

    def fit(self, view: Any) -> object: ...


def fit_copy(estimator: Estimator, view: View) -> object:
    """Fit a deep copy, so that no state passes from one fit to the next."""
    name = type(estimator).__name__
    if isinstance(estimator, type):
        raise TypeError(f"pass an instance, as in {estimator.__name__}(), and not the class")
    if not callable(getattr(estimator, "fit", None)):
        raise TypeError(f"{name} is not an estimator: it has no fit(view)")
    try:
        fresh = deepcopy(estimator)
    except TypeError as error:
        raise TypeError(f"each fit needs a fresh copy of {name}, but: {error}") from error
    if (model := fresh.fit(view)) is None:
        raise TypeError(f"{name}.fit returned None; it must return the fitted model")
    return model


def capability_of(model: object) -> str:
    """Tell from its methods whether a model prices, gives weights or forecasts."""
    found = [name for name, method in METHODS.items() if hasattr(model, method)]
    if len(found) != 1:
        raise TypeError(
            f"{type(model).__name__} has {len(found)} of the methods {list(METHODS.values())}; "
            "give it one, or choose backtest_pricing, backtest_weights or backtest_forecast"
        )
    return found[0]


def predict(model: object, capability: str, view: View, assets: pd.Index) -> Floats:
    """Ask the model for its answer, as a date x asset array with NaN where it gave none.

    A Series indexed by asset holds for every date, and comes back as a single row.
    """
    method = METHODS[capability]
    what = f"{type(model).__name__}.{method}"
    if not hasattr(model, method):
        raise TypeError(f"the fitted model lacks the capability {capability}: no {what}(view)")
    # The baselines' answers need no labels to be matched by, which spares a frame in each fold.
    if isinstance(model, ConstantModel) and model.assets is assets:
        return model.values[None]
    if isinstance(model, FittedPortfolio) and model.assets is assets is view.assets:
        return model.weights(view)
    answer = getattr(model, method)(view)
    if not isinstance(answer, pd.DataFrame | pd.Series) and hasattr(answer, "columns"):
        answer = as_frame(answer, what)
    if not isinstance(answer, pd.DataFrame | pd.Series):
        raise TypeError(f"{what} must return a date x asset frame, not {type(answer).__name__}")
    if answer.index.nlevels == 2:
        answer = _widen(answer, what)
    values = as_floats(answer, what)
    if isinstance(answer, pd.Series):
        return _place_assets(values[None], answer.index, assets, what)
    values = _place_assets(values, answer.columns, assets, what)
    return _place_dates(values, answer.index, view.calendar, what)


def _widen(answer: pd.DataFrame | pd.Series, what: str) -> pd.DataFrame:
    series = answer.squeeze(axis=1) if isinstance(answer, pd.DataFrame) else answer
    if not isinstance(series, pd.Series) or not series.index.is_unique:
        raise ValueError(f"{what} must give one value for each (date, asset)")
    return series.unstack()


def _place_assets(values: Floats, labels: pd.Index, assets: pd.Index, what: str) -> Floats:
    if labels.equals(assets):
        return values
    columns = locate(as_names(labels, what), assets, f"{what} names unknown assets")
    placed = np.full((len(values), len(assets)), np.nan)
    placed[:, columns] = values
    return placed


def _place_dates(values: Floats, labels: pd.Index, dates: pd.Index, what: str) -> Floats:
    if labels.equals(dates):
        return values
    rows = locate(distinct_dates(labels, what), dates, f"{what} gave dates outside view.calendar")
    placed = np.full((len(dates), values.shape[1]), np.nan)
    placed[rows] = values
    return placed
