import numpy as np
import pandas as pd
import pytest

from repro.pricing import (
    CharacteristicRegression,
    CrossSectionView,
    EqualWeight,
    HistoricalMean,
    LinearFactorModel,
    MeanVariance,
    MinVariance,
    PredictiveRegression,
    ShrunkMean,
    TimeSeriesView,
)
from tests.pricing.samples import assert_close, forward, long, panel

RETURNS, FACTORS = panel(40, "abcdef"), panel(40, "xy", seed=1)
VIEW = TimeSeriesView(RETURNS, FACTORS)


def line(x, y):
    """The oracle: intercept and slopes on the complete rows."""
    rows = pd.concat([x, y], axis=1).dropna().values
    return np.linalg.lstsq(np.c_[np.ones(len(rows)), rows[:, :-1]], rows[:, -1], rcond=None)[0]


def weights(estimator, returns):
    view = TimeSeriesView(returns)
    return estimator.fit(view).to_weights(view).values[-1]


def test_shrinkage_and_window():
    prices = ShrunkMean(0.2).fit(VIEW).expected_returns(VIEW)
    assert_close(prices.values[7], 0.8 * RETURNS.mean().values)
    assert_close(HistoricalMean(window=5).fit(VIEW).forecast(VIEW), RETURNS.tail(5).mean())


def test_an_asset_that_the_fit_never_saw_gets_no_answer():
    model = HistoricalMean().fit(TimeSeriesView(RETURNS[["b", "a"]]))
    assert_close(model.forecast(VIEW), RETURNS[["a", "b"]].mean().reindex(RETURNS.columns))


@pytest.mark.parametrize("holes", [0, 0.1])
@pytest.mark.parametrize("horizon", [1, 3])
@pytest.mark.parametrize("premia", ["mean", "cross_section"])
def test_factor_model(holes, horizon, premia):
    returns = panel(40, "abcdef", holes=holes)
    view = TimeSeriesView(returns, FACTORS.assign(unused=np.nan), horizon)
    betas = returns.apply(lambda asset: line(FACTORS, asset)[1:]).T
    means = returns.apply(lambda asset: line(FACTORS, asset) @ [1, *FACTORS.mean()])
    slopes = line(betas, means) if premia == "cross_section" else [0, *FACTORS.mean()]
    expected = (1 + slopes[0] + betas.values @ slopes[1:]) ** horizon - 1
    model = LinearFactorModel(["y", "x"], premia).fit(view)
    assert_close(model.expected_returns(view).values[0], expected)


def test_factor_model_leaves_out_a_date_that_lacks_a_factor():
    late = TimeSeriesView(RETURNS, FACTORS.assign(x=FACTORS["x"].iloc[5:]))
    first, second = (LinearFactorModel().fit(view) for view in (late, VIEW.tail(35)))
    assert_close(first.expected_returns(VIEW), second.expected_returns(VIEW))


@pytest.mark.parametrize("holes", [0, 0.1])
@pytest.mark.parametrize("horizon", [1, 3])
def test_predictive_regression(holes, horizon):
    returns, features = panel(40, holes=holes), FACTORS.copy()
    features.iloc[4, 0] = np.nan
    model = PredictiveRegression().fit(TimeSeriesView(returns, features, horizon))
    expected = forward(returns, horizon).apply(
        lambda y: line(features, y) @ [1, *features.iloc[-1]]
    )
    assert_close(model.forecast(TimeSeriesView(returns, features[["y", "x"]], horizon)), expected)


def test_too_short_a_history_gives_no_forecast():
    view = TimeSeriesView(RETURNS.assign(a=RETURNS["a"].tail(2)), FACTORS)
    assert PredictiveRegression().fit(view).forecast(view).isna().tolist() == [True] + [False] * 5


@pytest.mark.parametrize("horizon", [1, 2])
def test_characteristic_regression(horizon):
    returns, size = panel(holes=0.1), panel(seed=2, holes=0.1)
    rows = long(returns, size=size, target=forward(returns, horizon))
    view = CrossSectionView(rows, ["target", "size"], horizon)
    intercept, slope = line(rows["size"], rows["target"])
    prices = CharacteristicRegression(["size"]).fit(view).expected_returns(view)
    assert_close(prices, (intercept + slope * size).where(returns.notna()))


@pytest.mark.parametrize("sign", [1, -1])
def test_optimised_portfolios(sign):
    returns = sign * RETURNS
    inverse = np.linalg.inv(returns.cov())
    direction = inverse @ returns.mean()
    assert_close(weights(MinVariance(), returns), inverse.sum(axis=0) / inverse.sum())
    assert_close(weights(MeanVariance(), returns), direction / abs(direction.sum()))
    assert_close(weights(MeanVariance("none"), returns), direction)


@pytest.mark.parametrize("rule", [EqualWeight(), MinVariance(), MeanVariance()])
def test_portfolios_hold_only_what_still_trades(rule):
    returns = RETURNS.copy()
    returns.iloc[-1, 0] = returns.iloc[3, 1] = np.nan
    assert_close(weights(rule, returns), [0, *weights(rule, returns.iloc[:, 1:].dropna())])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: weights(MinVariance(), RETURNS.head(6)), "6 assets is singular with 6"),
        (lambda: weights(MinVariance(), RETURNS.assign(a=0.1)), "constant"),
        (lambda: weights(MinVariance(), RETURNS.eval("a = b + c")), "a mix of the others"),
        (
            lambda: weights(
                MeanVariance(), pd.DataFrame({"a": RETURNS["a"], "b": -RETURNS["a"].values[::-1]})
            ),
            "sum to zero",
        ),
        (lambda: ShrunkMean(1.5), "from 0 to 1"),
        (lambda: HistoricalMean(window=0), "window"),
        (lambda: MeanVariance("gross"), "normalization"),
        (lambda: LinearFactorModel(premia="median"), "premia"),
        (lambda: LinearFactorModel(["q"]).fit(VIEW), "lacks the features: q"),
        (lambda: PredictiveRegression().fit(TimeSeriesView(RETURNS)), "nothing to regress on"),
        (lambda: CharacteristicRegression().fit(VIEW), "needs a CrossSectionView"),
    ],
)
def test_bad_use_is_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
