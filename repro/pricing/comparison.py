"""Several pricing models, scored on the same cells of one panel."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from repro.pricing.backtest.estimators import Estimator, fit_copy, predict
from repro.pricing.backtest.outputs import PricingOutput
from repro.pricing.backtest.run import output_labels
from repro.pricing.baselines.factors import FittedFactorModel
from repro.pricing.capabilities import TO_PRICING
from repro.pricing.evaluators.pricing_errors import (
    AverageAbsAlphaEvaluator,
    CrossSectionalR2Evaluator,
)
from repro.pricing.evaluators.results import Evaluator, rows_of, tidy
from repro.pricing.labels import check_same
from repro.pricing.returns import has_gaps
from repro.pricing.views.base import View, check_view
from repro.pricing.views.time_series import TimeSeriesView
from repro.stats.arrays import Floats


@dataclass(frozen=True)
class ComparisonEntry:
    """One method to compare.

    Args:
        name: The method's name in the results.
        estimator: An object whose `fit(view)` returns a model with `expected_returns`.
        train_view: The view that it is fitted on.
        test_view: The view that it prices, by default `train_view`. It may be of either type, but
            must have the common panel's calendar, assets and horizon.
        config: Goes into `config_hash`, beside the estimator's own parameters.
    """

    name: str
    estimator: Estimator
    train_view: View
    test_view: View | None = None
    config: Mapping[str, object] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise TypeError(f"an entry starts with its name, not with {self.name!r}")
        check_view(self.train_view, "train_view")
        check_view(self.priced_view, "test_view")

    @property
    def priced_view(self) -> View:
        """The view that the entry prices: `test_view`, or else `train_view`."""
        return self.train_view if self.test_view is None else self.test_view


def compare(
    entries: Iterable[ComparisonEntry],
    test_assets: Any,
    evaluators: Iterable[Evaluator] | None = None,
    data_vintage: str = "unknown",
) -> pd.DataFrame:
    """Compare several pricing methods in sample, on the same returns.

    `price_entries` says how the entries are fitted.

    Args:
        entries: The methods to compare.
        test_assets: The common returns: a view, or a date x asset frame at a horizon of 1.
        evaluators: What to score. The default metrics are `xs_r2` and `avg_abs_alpha`.
        data_vintage: Your label for the data.

    Returns:
        A tidy frame with a row for each entry and metric, for `results_table`.
    """
    defaults = [CrossSectionalR2Evaluator(), AverageAbsAlphaEvaluator()]
    judges = list(defaults if evaluators is None else evaluators)
    if not judges:
        raise ValueError("evaluators is empty; leave it out to get the two defaults")
    outputs = price_entries(entries, test_assets, data_vintage)
    return tidy([row for output in outputs for judge in judges for row in rows_of(judge, output)])


def price_entries(
    entries: Iterable[ComparisonEntry],
    test_assets: Any,
    data_vintage: str = "unknown",
) -> list[PricingOutput]:
    """Fit each entry once on its full sample, and set its predictions beside the common returns.

    The prediction at t is scored on the return over (t, t + h]. A cell that any entry leaves
    unpriced is blank for all, so none can win by skipping it.

    Args:
        entries: The methods to compare.
        test_assets: The common returns: a view, or a date x asset frame at a horizon of 1.
        data_vintage: Your label for the data.

    Returns:
        An output for each entry, in their order.
    """
    entries = list(entries)
    panel = test_assets if isinstance(test_assets, View) else TimeSeriesView(test_assets)
    _check_entries(entries, panel)
    if (scored := len(panel.calendar) - panel.horizon) < 1:
        raise ValueError(f"test_assets has too few dates for horizon {panel.horizon}")
    dates, assets, arrays = panel.calendar[:scored], panel.assets, panel.arrays
    realized = arrays.targets_at(arrays.start, arrays.start + scored, panel.horizon)
    realized = realized[:, arrays.columns()].copy()
    models, predictions = zip(*(_price(entry, assets, scored) for entry in entries), strict=True)
    if ragged := [values for values in predictions if has_gaps(values)]:
        skipped = _skipped(ragged, realized)
        predictions = tuple(np.where(skipped, np.nan, values) for values in predictions)
        realized[skipped] = np.nan
    predictions = tuple(
        values if model is None else _on_scored_dates(model, values, realized, assets)
        for model, values in zip(models, predictions, strict=True)
    )
    outcomes = pd.DataFrame(realized, dates, assets, copy=False)
    return [
        PricingOutput(
            pd.DataFrame(values, dates, assets, copy=False),
            outcomes,
            **output_labels(
                entry.estimator,
                panel,
                None,
                method=entry.name,
                config=entry.config,
                data_vintage=data_vintage,
            ),
        )
        for entry, values in zip(entries, predictions, strict=True)
    ]


def _check_entries(entries: list[ComparisonEntry], panel: View) -> None:
    if not entries:
        raise ValueError("there are no entries to compare")
    name, count = Counter(entry.name for entry in entries).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{count} entries are named {name!r}")
    for entry in entries:
        differ = f"entry {entry.name!r} and test_assets differ in"
        check_same(entry.priced_view.calendar, panel.calendar, f"{differ} calendar dates")
        check_same(entry.priced_view.assets, panel.assets, f"{differ} assets")
        if other := {entry.train_view.horizon, entry.priced_view.horizon} - {panel.horizon}:
            raise ValueError(
                f"{differ} horizon, {other.pop()} against {panel.horizon}; "
                "for a horizon above 1, pass test_assets as a view"
            )


def _price(
    entry: ComparisonEntry, assets: pd.Index, dates: int
) -> tuple[FittedFactorModel | None, Floats]:
    """Predict at the first `dates`. Also returns the model, if it is a factor model in sample."""
    try:
        model = fit_copy(entry.estimator, entry.train_view)
        values = predict(model, TO_PRICING, entry.priced_view, assets)
    except Exception as error:
        error.add_note(f"This was raised for the entry {entry.name!r}.")
        raise
    values = values.repeat(dates, axis=0) if len(values) == 1 else values[:dates]
    if not isinstance(model, FittedFactorModel) or not _prices_own_dates(entry):
        return None, values
    return model, np.where(model.explained()[:, None], values, np.nan)


def _prices_own_dates(entry: ComparisonEntry) -> bool:
    train, priced = entry.train_view, entry.priced_view
    same_assets = set(train.assets) == set(priced.assets)
    return bool(same_assets and train.calendar.equals(priced.calendar))


def _on_scored_dates(
    model: FittedFactorModel, values: Floats, realized: Floats, assets: pd.Index
) -> Floats:
    """Price each asset again, with the factors of the dates on which it has a return to score."""
    scored = ~np.isnan(realized[:, assets.get_indexer(model.assets)])
    prices = model.in_sample_prices(scored)[:, model.assets.get_indexer(assets)]
    return np.where(np.isnan(values), np.nan, prices)


def _skipped(ragged: list[Floats], realized: Floats) -> np.ndarray:
    """Flag the cells that lack a return, or a prediction from any entry."""
    skipped = np.isnan(realized)
    for values in ragged:
        skipped |= np.isnan(values)
    if skipped.all():
        raise ValueError("no cell has a return and a prediction from every entry")
    return np.asarray(skipped)
