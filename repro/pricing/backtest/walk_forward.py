"""The one loop behind every backtest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from repro.pricing.backtest.estimators import Estimator, capability_of, fit_copy, predict
from repro.pricing.backtest.point_in_time import PointInTimeArrays
from repro.pricing.backtest.splitter import Fold, Splitter, folds_of
from repro.pricing.baselines.predictive import PredictiveRegression, forecast_at_once
from repro.pricing.capabilities import TO_FORECAST
from repro.pricing.returns import compound, training_means
from repro.pricing.views.base import View
from repro.pricing.views.time_series import TimeSeriesView
from repro.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class FoldPredictions:
    """The predictions of a backtest, made at the positions `rows` of the view's calendar.

    For each row, `fold_numbers` has its fold, and `trained_on` the start and stop of its training.
    """

    view: View
    capability: str
    rows: Ints
    predictions: Floats
    fold_numbers: Ints
    trained_on: Ints
    model: object = None
    """The last model that was fitted."""

    def frame(self, values: Floats) -> pd.DataFrame:
        """Label one row of values for each prediction by date and asset."""
        arrays = self.view.arrays
        dates = arrays.axes.calendar[self.rows]
        return pd.DataFrame(values[:, arrays.columns()], dates, self.view.assets, copy=False)

    def realized(self) -> Floats:
        """For each prediction, the return over (t, t + h]."""
        first, last = self.rows[0], self.rows[-1]
        targets = self.view.arrays.targets_at(first, last + 1, self.view.horizon)
        return np.asarray(targets[self.rows - first])

    def partial_returns(self) -> Floats:
        """For each prediction, the compounded returns within (t, t + h] that are not missing."""
        first, horizon = self.rows[0], self.view.horizon
        returns = self.view.arrays.returns_at(first + 1, self.rows[-1] + 1 + horizon)
        return np.asarray(compound(np.nan_to_num(returns), horizon)[self.rows - first])

    def historical_means(self) -> Floats:
        """For each prediction, the mean h-period return within its training dates."""
        returns = self.view.arrays.returns_at(0, self.trained_on.max())
        return training_means(returns, self.trained_on, self.view.horizon)


def walk(
    estimator: Estimator, view: View, splitter: Splitter | None, capability: str | None
) -> FoldPredictions:
    """Fit and predict fold by fold. With no splitter there is one fold, in sample.

    With no capability, the first fitted model's methods decide it.
    """
    folds = folds_of(splitter, view)
    fold_at = np.full(view.arrays.stop, -1)
    for number, fold in enumerate(folds):
        fold_at[fold.start : fold.stop] = number
    rows = np.flatnonzero(fold_at[: -view.horizon] >= 0)
    if not len(rows):
        raise ValueError(f"no date to predict at has an outcome at horizon {view.horizon}")
    fold_numbers = fold_at[rows]
    trained_on = np.array([(fold.train_start, fold.train_stop) for fold in folds])[fold_numbers]
    # A subclass may fit in another way, and so takes the loop.
    if type(estimator) is PredictiveRegression and capability in (None, TO_FORECAST):
        forecasts = forecast_at_once(estimator, view, rows, trained_on)
        if forecasts is not None:
            return FoldPredictions(view, TO_FORECAST, rows, forecasts, fold_numbers, trained_on)
    model, capability, predictions = _predict_folds(
        estimator, view, folds, capability, splitter is None
    )
    return FoldPredictions(
        view, capability, rows, predictions[rows], fold_numbers, trained_on, model
    )


def _predict_folds(
    estimator: Estimator, view: View, folds: list[Fold], capability: str | None, in_sample: bool
) -> tuple[object, str, Floats]:
    """Return the last model, its capability, and predictions by position within the folds."""
    axes = view.arrays.axes
    predictions = np.empty((view.arrays.stop, len(axes.assets)))
    source = view.arrays if in_sample else PointInTimeArrays(view.arrays)
    # A model may see a whole fold at once only if the later dates show nothing new.
    nothing_to_hide = in_sample or (isinstance(view, TimeSeriesView) and not len(axes.features))
    for fold in folds:
        known = fold.stop if in_sample else fold.start + 1
        try:
            train = source.cut(fold.floor, fold.train_start, fold.train_stop, fold.train_stop)
            model = fit_copy(estimator, view.over(train))
            capability = capability or capability_of(model)
            at_once = nothing_to_hide and capability != TO_FORECAST
            at_once &= in_sample or not view.arrays.listings_change(fold.start, fold.stop)
            step = fold.stop - fold.start if at_once else 1
            for start in range(fold.start, fold.stop, step):
                stop = start + step
                first = fold.train_start if capability == TO_FORECAST else start
                asked = view.over(source.cut(fold.train_start, first, stop, min(known, stop)))
                predictions[start:stop] = predict(model, capability, asked, axes.assets)[-step:]
        except Exception as error:
            error.add_note(f"This was raised in the fold from {axes.calendar[fold.start]}.")
            raise
    assert capability is not None
    return model, capability, predictions
