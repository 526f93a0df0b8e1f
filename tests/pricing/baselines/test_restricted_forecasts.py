import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.pricing import PredictiveRegression, TimeSeriesView, WalkForwardSplitter, backtest
from tests.pricing.samples import assert_close, horizons, panel, seeds, splitters

signs, floors = st.sampled_from([None, 1, -1]), st.sampled_from([None, 0, 0.02])


class FoldByFold(PredictiveRegression):
    """A subclass is never fitted from running sums."""


@given(seeds, st.lists(st.sampled_from([0, 1, -1]), min_size=1, max_size=3), floors)
def test_restrictions_match_a_plain_search(seed, wanted, floor):
    returns, features = panel(seed=seed), panel(columns="xyz"[: len(wanted)], seed=seed + 1)
    sign = {name: one for name, one in zip(features, wanted, strict=True) if one}

    def plain(y):
        x = features.assign(intercept=1.0)
        while True:
            line = pd.Series(np.linalg.lstsq(x[:-1], y[1:], rcond=None)[0], x.columns)
            wrong = [name for name in x if line[name] * sign.get(name, 0) < 0]
            if not wrong:
                return x.iloc[-1] @ line
            x = x.drop(columns=wrong)

    view = TimeSeriesView(returns, features)
    found = PredictiveRegression(sign=sign, floor=floor).fit(view).forecast(view)
    assert_close(found, returns.apply(plain).clip(lower=floor))


@given(seeds, st.none() | splitters, horizons, signs, floors, st.sampled_from([0, 0.15]))
def test_running_sums_match_a_fit_for_each_fold(seed, splitter, horizon, sign, floor, holes):
    returns, feature = panel(20, "ab", seed, holes), 5 + panel(20, "x", seed + 1, holes)
    view = TimeSeriesView(returns, feature, horizon).tail(18)
    fast, slow = (
        backtest(kind(sign=sign, floor=floor), view, splitter, in_sample=splitter is None)
        for kind in (PredictiveRegression, FoldByFold)
    )
    assert_close(fast.forecasts, slow.forecasts)


def test_an_early_outlier_does_not_blur_later_windows():
    feature = panel(columns="x", seed=1)
    feature.iloc[2] = 1e9
    view, splitter = TimeSeriesView(panel(), feature), WalkForwardSplitter(8, expanding=False)
    fast, slow = (backtest(kind(), view, splitter) for kind in (PredictiveRegression, FoldByFold))
    assert_close(fast.forecasts, slow.forecasts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sign": 0}, "sign is 1 or -1"),
        ({"sign": "+"}, "sign is 1 or -1"),
        ({"features": ["x"], "sign": {"q": 1}}, "not regressed on: q"),
        ({"floor": np.nan}, "finite"),
        ({"features": ["level"]}, "constant column"),
    ],
)
def test_bad_use_is_refused(options, message):
    view = TimeSeriesView(panel(), panel(columns="x").assign(level=0.1))
    with pytest.raises(ValueError, match=message):
        backtest(PredictiveRegression(**options), view, WalkForwardSplitter(8))
