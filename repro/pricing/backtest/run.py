"""Backtests: an estimator and a view go in, and predictions beside their outcomes come out."""

from collections.abc import Mapping
from typing import Any, TypedDict, Unpack, cast

import pandas as pd

from repro.pricing.backtest.estimators import Estimator
from repro.pricing.backtest.hashing import config_hash
from repro.pricing.backtest.outputs import (
    IN_SAMPLE,
    WALK_FORWARD,
    ForecastOutput,
    Output,
    PricingOutput,
    WeightsOutput,
)
from repro.pricing.backtest.splitter import Splitter, WalkForwardSplitter
from repro.pricing.backtest.walk_forward import walk
from repro.pricing.capabilities import TO_FORECAST, TO_PRICING, TO_WEIGHTS
from repro.pricing.views.base import View, check_view


class Labels(TypedDict, total=False):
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
    **labels: Unpack[Labels],
) -> Output:
    """Backtest an estimator, walking forward with `splitter` or else `in_sample`.

    The fitted model's method decides the kind of output: `expected_returns`, `to_weights` or
    `forecast`. Every backtest takes the labels `method` (by default the estimator's class name),
    `config`, `data_vintage` and `run_id`.
    """
    if in_sample == (splitter is not None):
        raise ValueError("give either a splitter or in_sample=True")
    return _run(None, estimator, view, splitter, labels)


def backtest_pricing(
    estimator: Estimator, view: View, splitter: Splitter, **labels: Unpack[Labels]
) -> PricingOutput:
    """Backtest expected returns, walking forward.

    The output sets the model's `expected_returns` at t beside the return over (t, t + h].
    """
    return cast(PricingOutput, _run(TO_PRICING, estimator, view, _checked(splitter), labels))


def backtest_pricing_in_sample(
    estimator: Estimator, view: View, **labels: Unpack[Labels]
) -> PricingOutput:
    """Fit once on the whole view, and set its expected returns beside that view's returns."""
    return cast(PricingOutput, _run(TO_PRICING, estimator, view, None, labels))


def backtest_weights(
    estimator: Estimator, view: View, splitter: Splitter, **labels: Unpack[Labels]
) -> WeightsOutput:
    """Backtest a portfolio, walking forward.

    The portfolio that the model's `to_weights` gives at t is held over (t, t + h].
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
    **labels: Unpack[Labels],
) -> ForecastOutput:
    """Backtest forecasts, walking forward.

    The model's `forecast` gets the history up to t, and predicts the return over (t, t + h]. In
    place of a splitter, give `min_train` (20 by default) for an expanding window or `window` for a
    rolling one, and `refit_every` for the length of a fold.
    """
    if sum(choice is not None for choice in (splitter, min_train, window)) > 1:
        raise ValueError("give only one of splitter, min_train and window")
    if splitter is None:
        length = next(size for size in (window, min_train, 20) if size is not None)
        splitter = WalkForwardSplitter(length, refit_every, expanding=window is None)
    elif refit_every != 1:
        raise ValueError("with a splitter, its test_size takes the place of refit_every")
    return cast(ForecastOutput, _run(TO_FORECAST, estimator, view, _checked(splitter), labels))


def stamp(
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
    labels: Labels,
) -> Output:
    check_view(view, "view")
    origin = stamp(estimator, view, splitter, **labels)
    done = walk(estimator, view, splitter, capability)
    predictions, realized = done.frame(done.predictions), done.frame(done.realized())
    if done.capability == TO_FORECAST:
        return ForecastOutput(predictions, realized, done.frame(done.historical_means()), **origin)
    if done.capability == TO_PRICING:
        folds = pd.Series(done.fold_numbers, predictions.index, name="fold")
        return PricingOutput(predictions, realized, folds=folds, **origin)
    return WeightsOutput(predictions, realized, **origin)
