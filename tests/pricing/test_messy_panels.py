"""Every public estimator, backtest, evaluator and test, on messy panels."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro import pricing
from tests.messy import ASSETS, PERIODS, messy_panels, to_polars, unrelated_assets

few = settings(max_examples=max(settings().max_examples // 4, 12))
horizons, lasts = st.integers(1, 2), st.integers(20, PERIODS - 2)
SPLITTER = pricing.WalkForwardSplitter(16, 4)
RULES = [
    pricing.EqualWeight(),
    pricing.MinVariance(),
    pricing.MinVariance(long_only=True),
    pricing.MeanVariance(),
    pricing.BayesStein(),
    pricing.MeanMinVarianceMix(),
    pricing.EqualMinVarianceMix(),
]
BY_ASSET = [
    (pricing.UnconditionalMean(), pricing.backtest_pricing, "predicted"),
    (pricing.ShrunkMean(), pricing.backtest_pricing, "predicted"),
    (pricing.LinearFactorModel(), pricing.backtest_pricing, "predicted"),
    (pricing.HistoricalMean(), pricing.backtest_forecast, "forecasts"),
    (pricing.PredictiveRegression(), pricing.backtest_forecast, "forecasts"),
]


def noisy(rows):
    return rows.assign(ret=rows["ret"] + rows["noise"] / 50 * (rows["period"] >= 0))


def wide(messy, rows, horizon=1):
    """A view with the market as its feature, on the dates of the core assets."""
    returns = messy.frame(rows).pivot(index="date", columns="asset_id", values="ret")
    market = messy.market.set_axis(messy.spell(messy.market.index + pd.Timedelta(hours=16)))
    return pricing.TimeSeriesView(returns, market, horizon)


def long(messy, rows, horizon=1):
    return pricing.CrossSectionView(messy.frame(rows), ["factor"], horizon, asset_col="asset_id")


def assert_same(first, second):
    np.testing.assert_allclose(first, second, rtol=1e-7, atol=1e-12)


@few
@given(messy_panels())
def test_both_views_hold_the_tidy_panel(messy):
    tidy = messy.tidy()
    returns = tidy.pivot(index="date", columns="asset_id", values="ret")
    strays = messy.rows.query("period < 0")
    following = returns.index[returns.index.searchsorted(strays["time"])]
    for date, asset in zip(following, strays["asset_id"], strict=True):
        returns.loc[date, asset] = np.nan_to_num(returns.loc[date, asset])
    assert_same(wide(messy, messy.rows).returns_frame(), returns)
    view = long(messy, messy.rows)
    assert_same(view.returns_frame(), returns)
    assert_same(view.panel_frame()["factor"], tidy.sort_values(["date", "asset_id"])["factor"])


@few
@given(messy_panels(), horizons, lasts, st.data())
def test_neither_an_unrelated_asset_nor_a_later_date_changes_a_prediction(messy, h, last, data):
    rows, other = noisy(messy.rows), data.draw(unrelated_assets(messy))
    views = [
        wide(messy, each, h) for each in (rows, pd.concat([rows, other]), noisy(messy.until(last)))
    ]
    for estimator, backtest, name in BY_ASSET:
        whole, wider, earlier = (backtest(estimator, view, SPLITTER) for view in views)
        for field in (name, "realized"):
            assert_same(getattr(wider, field)[ASSETS], getattr(whole, field))
            assert_same(getattr(earlier, field), getattr(whole, field)[: len(earlier.realized)])


@few
@given(messy_panels(), horizons, st.sampled_from(["mean", "cross_section"]))
def test_a_factor_model_that_is_exactly_true_has_no_error(messy, h, premia):
    view, model = wide(messy, messy.regular(), h), pricing.LinearFactorModel(premia=premia)
    late = pricing.TimeSeriesView(view.returns_frame().assign(A=np.nan), horizon=h)
    entries = [
        pricing.ComparisonEntry("true", model, view),
        pricing.ComparisonEntry("other", pricing.UnconditionalMean(), late),
    ]
    table = pricing.results_table(pricing.compare(entries, view))
    assert_same(table.loc["true"], [1, 0])
    for output in (
        pricing.price_entries(entries[:1], view)[0],
        pricing.backtest_pricing_in_sample(model, view),
    ):
        assert_same(pricing.AverageAbsAlphaEvaluator().evaluate(output)["value"], 0)
        assert_same(pricing.CrossSectionalR2Evaluator().evaluate(output)["value"], 1)
    axes = pytest.importorskip("matplotlib.figure").Figure().add_subplot()
    assert_same(*np.asarray(pricing.plot_means(output, axes).collections[0].get_offsets()).T)


@few
@given(messy_panels())
def test_a_characteristic_that_is_the_next_return_has_no_error(messy):
    rows = messy.regular()
    following = rows.set_index(["asset_id", "period"])["ret"]
    keys = pd.MultiIndex.from_arrays([rows["asset_id"], rows["period"] + 1])
    view = long(messy, rows.assign(factor=2 * following.reindex(keys).to_numpy()))
    output = pricing.backtest(pricing.CharacteristicRegression(), view, SPLITTER)
    assert_same(pricing.AverageAbsAlphaEvaluator().evaluate(output)["value"], 0)


@few
@given(messy_panels(), horizons, lasts, st.sampled_from([wide, long]), st.sampled_from(RULES[1:]))
def test_portfolios_hold_what_is_listed_and_are_scored_on_every_date(messy, h, last, view_of, rule):
    view, earlier = (view_of(messy, noisy(rows), h) for rows in (messy.rows, messy.until(last)))
    naive, output = (pricing.backtest_weights(each, view, SPLITTER) for each in (RULES[0], rule))
    listed = view.returns_frame().notna().loc[naive.weights.index]
    assert_same(naive.weights, listed.div(listed.sum(axis=1), axis=0))
    assert_same(output.weights.where(~listed, 0), 0)
    assert_same(output.weights.sum(axis=1).abs(), 1)
    before = pricing.backtest_weights(rule, earlier, SPLITTER).weights
    assert_same(before, output.weights[: len(before)])

    net, dates = pricing.with_costs(output, 0.005), len(listed)
    for judge in (
        pricing.SharpeEvaluator(),
        pricing.CEQEvaluator(),
        pricing.ReturnLossEvaluator(naive),
    ):
        assert judge.evaluate(net)["n_obs"].item() == dates
    assert pricing.TurnoverEvaluator().evaluate(net)["n_obs"].item() == dates - h
    assert pricing.turnover(output).count() == dates - h
    assert pricing.sharpe_diff_test(net, naive).n_obs == dates


@few
@given(messy_panels())
def test_the_benchmark_forecast_scores_zero_and_both_clark_west_tests_agree(messy):
    view = wide(messy, noisy(messy.rows))
    mean = pricing.backtest_forecast(pricing.HistoricalMean(), view, SPLITTER)
    for judge in (pricing.OutOfSampleR2Evaluator(), pricing.DeltaRMSEEvaluator()):
        assert_same(judge.evaluate(mean)["value"], 0)
    output = pricing.backtest_forecast(pricing.PredictiveRegression(), view, SPLITTER)
    test = pricing.clark_west_test(output.realized, output.forecasts, mean.forecasts, horizon=1)
    assert_same(
        pricing.ClarkWestEvaluator().evaluate(output)["value"], [test.statistic, test.p_value]
    )


@few
@given(messy_panels())
def test_polars_gives_what_pandas_gives(messy):
    rows = messy.frame()
    view = pricing.CrossSectionView(to_polars(rows), "factor", asset_col="asset_id")
    assert_same(view.panel_frame(), long(messy, messy.rows).panel_frame())
    table = to_polars(rows.pivot(index="date", columns="asset_id", values="ret").reset_index())
    series = pricing.TimeSeriesView(table.rename({"date": "when"}), date_col="when")
    assert_same(series.returns_frame(), view.returns_frame())
    entry = pricing.ComparisonEntry("mean", pricing.UnconditionalMean(), series)
    assert_same(pricing.compare([entry], table)["value"], pricing.compare([entry], series)["value"])
