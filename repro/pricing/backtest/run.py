"""Backtests: an estimator and a view go in, and predictions beside their outcomes come out."""

from collections.abc import Mapping
from typing import Any, TypedDict, Unpack, cast

import numpy as np
import pandas as pd

from repro.pricing.backtest.estimators import Estimator
from repro.pricing.backtest.hashing import config_hash
from repro.pricing.backtest.outputs import (
    IN_SAMPLE,
    WALK_FORWARD,
    BacktestOutput,
    ForecastOutput,
    PricingOutput,
    WeightsOutput,
)
from repro.pricing.backtest.splitter import Splitter, WalkForwardSplitter
from repro.pricing.backtest.walk_forward import walk
from repro.pricing.baselines.factors import FittedFactorModel
from repro.pricing.capabilities import TO_FORECAST, TO_PRICING, TO_WEIGHTS
from repro.pricing.views.base import View, check_view


class RunLabels(TypedDict, total=False):
    """Keywords that label the results. `method` defaults to the estimator's class name."""

    method: str
    config: Mapping[str, object] | None
    data_vintage: str
    run_id: str | None


def backtest(
    estimator: Estimator,
    view: View,
    splitter: Splitter | None = None,
    *,
    in_sample: bool = False,
    **labels: Unpack[RunLabels],
) -> BacktestOutput:
    """Backtest an estimator, walking forward with `splitter` or else `in_sample`.

    Args:
        estimator: An object whose `fit(view)` returns a model.
        view: The data.
        splitter: Cuts the view into folds, such as a `WalkForwardSplitter`.
        in_sample: Fit once on the whole view, in place of a splitter.
        labels: `method` (by default the estimator's class name), `config`, `data_vintage` and
            `run_id`, which label the results.

    Returns:
        A `PricingOutput`, `WeightsOutput` or `ForecastOutput`, as the fitted model has
        `expected_returns`, `to_weights` or `forecast`.
    """
    if in_sample == (splitter is not None):
        raise ValueError("give either a splitter or in_sample=True")
    return _run(None, estimator, view, splitter, labels)


def backtest_pricing(
    estimator: Estimator, view: View, splitter: Splitter, **labels: Unpack[RunLabels]
) -> PricingOutput:
    """Backtest expected returns, walking forward.

    Args:
        estimator: An object whose `fit(view)` returns a model with `expected_returns`.
        view: The data.
        splitter: Cuts the view into folds, such as a `WalkForwardSplitter`.
        labels: As for `backtest`.

    Returns:
        The expected return at each date t, beside the return over (t, t + h].
    """
    return cast(PricingOutput, _run(TO_PRICING, estimator, view, _checked(splitter), labels))


def backtest_pricing_in_sample(
    estimator: Estimator, view: View, **labels: Unpack[RunLabels]
) -> PricingOutput:
    """Fit once on the whole view, and set its expected returns beside that view's returns.

    Args:
        estimator: An object whose `fit(view)` returns a model with `expected_returns`.
        view: The data.
        labels: As for `backtest`.

    Returns:
        The expected return at each date t, beside the return over (t, t + h].
    """
    return cast(PricingOutput, _run(TO_PRICING, estimator, view, None, labels))


def backtest_weights(
    estimator: Estimator, view: View, splitter: Splitter, **labels: Unpack[RunLabels]
) -> WeightsOutput:
    """Backtest a portfolio, walking forward.

    Args:
        estimator: An object whose `fit(view)` returns a model with `to_weights`.
        view: The data.
        splitter: Cuts the view into folds, such as a `WalkForwardSplitter`.
        labels: As for `backtest`.

    Returns:
        The weights at each date t, beside the returns over (t, t + h].
    """
    return cast(WeightsOutput, _run(TO_WEIGHTS, estimator, view, _checked(splitter), labels))


def backtest_forecast(
    estimator: Estimator,
    view: View,
    splitter: Splitter | None = None,
    *,
    min_train: int | None = None,
    window: int | None = None,
    refit_every: int = 1,
    **labels: Unpack[RunLabels],
) -> ForecastOutput:
    """Backtest forecasts, walking forward.

    The model's `forecast` gets the history up to t, and predicts the return over (t, t + h].

    Args:
        estimator: An object whose `fit(view)` returns a model with `forecast`.
        view: The data.
        splitter: Cuts the view into folds, such as a `WalkForwardSplitter`.
        min_train: In place of a splitter, the first length of an expanding window. The default is
            20.
        window: In place of a splitter, the length of a rolling window.
        refit_every: With either of those, the length of a fold.
        labels: As for `backtest`.

    Returns:
        The forecasts, beside the returns and the historical mean.
    """
    if sum(choice is not None for choice in (splitter, min_train, window)) > 1:
        raise ValueError("give only one of splitter, min_train and window")
    if splitter is None:
        length = next(size for size in (window, min_train, 20) if size is not None)
        splitter = WalkForwardSplitter(length, refit_every, expanding=window is None)
    elif refit_every != 1:
        raise ValueError("with a splitter, its test_size takes the place of refit_every")
    return cast(ForecastOutput, _run(TO_FORECAST, estimator, view, _checked(splitter), labels))


def output_labels(
    estimator: Estimator,
    view: View,
    splitter: Splitter | None,
    *,
    method: str | None = None,
    config: Mapping[str, object] | None = None,
    data_vintage: str = "unknown",
    run_id: str | None = None,
) -> dict[str, Any]:
    """Collect the fields that every output has: its labels, protocol, horizon and calendar."""
    method = method or type(estimator).__name__
    digest = config_hash(estimator, config or {}, view.horizon, splitter)
    return {
        "method": method,
        "config_hash": digest,
        "data_vintage": data_vintage,
        "run_id": run_id or f"{method}-{digest}",
        "protocol": IN_SAMPLE if splitter is None else WALK_FORWARD,
        "horizon": view.horizon,
        "calendar": view.calendar,
    }


def _checked(splitter: Splitter) -> Splitter:
    if isinstance(splitter, str) or not hasattr(splitter, "split"):
        raise TypeError(f"splitter must be a WalkForwardSplitter or the like, not {splitter!r}")
    return splitter


def _run(
    capability: str | None,
    estimator: Estimator,
    view: View,
    splitter: Splitter | None,
    labels: RunLabels,
) -> BacktestOutput:
    check_view(view, "view")
    origin = output_labels(estimator, view, splitter, **labels)
    done = walk(estimator, view, splitter, capability)
    predictions, realized = done.frame(done.predictions), done.frame(done.realized())
    if done.capability == TO_FORECAST:
        return ForecastOutput(predictions, realized, done.frame(done.historical_means()), **origin)
    if done.capability == TO_PRICING:
        folds = pd.Series(done.fold_numbers, predictions.index, name="fold")
        if splitter is None and isinstance(done.model, FittedFactorModel):
            predictions = done.frame(done.model.in_sample_prices(~np.isnan(done.realized())))
        return PricingOutput(predictions, realized, folds=folds, **origin)
    has_partial = view.horizon > 1 and view.arrays.listed is not None
    partial = done.frame(done.partial_returns()) if has_partial else None
    return WeightsOutput(predictions, realized, partial_returns=partial, **origin)
