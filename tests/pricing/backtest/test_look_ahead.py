"""Nothing after t can move the prediction at t, and the order of assets moves nothing."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro import pricing
from tests.pricing.samples import assert_close, horizons, panel, seeds, splitters, view_of

KINDS = ["returns", "features", "long"]
BACKTESTS = {
    "predicted": pricing.backtest_pricing,
    "weights": pricing.backtest_weights,
    "forecasts": pricing.backtest_forecast,
}
few = settings(max_examples=settings().max_examples // 6)


def reachable(thing):
    """The sum of every float array behind an object, private or not, and behind each slice."""
    if isinstance(thing, np.ndarray):
        return (np.nansum(thing) if thing.dtype.kind == "f" else 0) + reachable(thing.base)
    if type(thing).__module__.startswith("repro"):
        return sum(map(reachable, vars(thing).values()))
    return 0


def loot(view):
    widest = view.window("2100")
    return reachable(view) + np.nansum(widest.returns_frame().values) + len(widest.assets)


class Peeker:
    def fit(self, view):
        self.trained_on = view
        self.seen = loot(view)
        return self

    def expected_returns(self, view):
        found = self.seen + loot(view) + loot(self.trained_on)
        return pd.Series(found, view.assets)

    to_weights = forecast = expected_returns


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("field", BACKTESTS)
@few
@given(seeds, splitters, horizons, st.integers(8, 12))
def test_the_future_is_out_of_reach(kind, field, seed, splitter, horizon, t):
    def run(returns, signal):
        return BACKTESTS[field](Peeker(), view_of(kind, returns, signal, horizon), splitter)

    returns, signal = panel(16, "abc", seed), panel(16, "abc", seed + 1)
    before = run(returns, signal)
    returns.iloc[t + 1 :] += 0.5
    signal.iloc[t + 1 :] -= 0.3
    if kind == "long":
        returns["A"] = signal["A"] = returns["a"].iloc[t + 1 :]
    after = run(returns, signal)
    for name in {field, "benchmark"} & vars(before).keys():
        past = getattr(before, name).loc[: returns.index[t]]
        assert past.size
        assert past.notna().all(axis=None)
        assert_close(getattr(after, name).loc[: returns.index[t], past.columns], past)


@pytest.mark.parametrize(
    ("estimator", "kind"),
    [
        (pricing.UnconditionalMean(), "returns"),
        (pricing.LinearFactorModel(premia="cross_section"), "features"),
        (pricing.CharacteristicRegression(), "long"),
        (pricing.MinVariance(), "returns"),
        (pricing.MeanVariance(), "long"),
        (pricing.BayesStein(long_only=True), "returns"),
        (pricing.PredictiveRegression(), "features"),
    ],
)
@few
@given(seeds, st.permutations("abcd"))
def test_the_order_of_assets_never_matters_to_a_backtest(estimator, kind, seed, order):
    returns, signal = panel(16, seed=seed), panel(16, seed=seed + 1)
    first, second = (
        pricing.backtest(
            estimator, view_of(kind, frame, signal), pricing.WalkForwardSplitter(12, 2)
        )
        for frame in (returns, returns[order])
    )
    for name, frame in vars(first).items():
        if isinstance(frame, pd.DataFrame):
            assert_close(getattr(second, name)[frame.columns], frame)


@few
@given(seeds, st.lists(st.permutations("abcd"), min_size=3, max_size=3))
def test_the_order_of_assets_never_matters_to_a_comparison(seed, orders):
    returns = panel(seed=seed, holes=0.1)

    def values(train, test, common):
        views = (pricing.TimeSeriesView(returns[[*order]]) for order in (train, test))
        entry = pricing.ComparisonEntry("m", pricing.ShrunkMean(), *views)
        return pricing.compare([entry], returns[[*common]])["value"]

    assert_close(values(*orders), values("abcd", "abcd", "abcd"))
