from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro.pricing import (
    AverageAbsAlphaEvaluator,
    CEQEvaluator,
    ClarkWestEvaluator,
    CrossSectionalR2Evaluator,
    DeltaRMSEEvaluator,
    EqualWeight,
    ForecastOutput,
    OutOfSampleR2Evaluator,
    PricingOutput,
    ReturnLossEvaluator,
    SharpeEvaluator,
    TimeSeriesView,
    TurnoverEvaluator,
    UnconditionalMean,
    WalkForwardSplitter,
    WeightsOutput,
    backtest_pricing,
    backtest_weights,
    results_table,
)
from tests.pricing.samples import Every, Says, assert_close, panel, seeds

RETURNS = panel()
OUTPUTS = {
    "pricing": PricingOutput(RETURNS, RETURNS, method="m"),
    "weights": WeightsOutput(RETURNS, RETURNS, method="m"),
    "forecast": ForecastOutput(RETURNS, RETURNS, RETURNS, method="m"),
}
EVALUATORS = [
    (CrossSectionalR2Evaluator(), "pricing"),
    (AverageAbsAlphaEvaluator(), "pricing"),
    (SharpeEvaluator(), "weights"),
    (CEQEvaluator(), "weights"),
    (TurnoverEvaluator(), "weights"),
    (ReturnLossEvaluator(OUTPUTS["weights"]), "weights"),
    (ClarkWestEvaluator(), "forecast"),
    (OutOfSampleR2Evaluator(), "forecast"),
    (DeltaRMSEEvaluator(), "forecast"),
]
holes = st.sampled_from([0, 0.2])
some = settings(max_examples=settings().max_examples // 3)


def row(evaluator, output):
    return evaluator.evaluate(output).iloc[0]


@some
@given(seeds, holes)
def test_pricing_errors_use_one_mask_for_both_sides(seed, holes):
    predicted, realized = panel(seed=seed, holes=holes), panel(seed=seed + 1, holes=holes)
    output = PricingOutput(predicted, realized.iloc[::-1, ::-1], method="m", protocol="in_sample")
    both = predicted.notna() & realized.notna()
    x, y = predicted[both].mean(), realized[both].mean()
    errors = y - np.polyval(np.polyfit(x, y, 1), x)
    assert_close(row(CrossSectionalR2Evaluator(), output).value, 1 - errors.var() / y.var())
    alpha = row(AverageAbsAlphaEvaluator(), output)
    assert_close(alpha.value, (y - x).abs().mean())
    assert alpha.n_obs == both.values.sum()


def plain_scores(predicted, realized):
    """The oracle: `xs_r2` and `avg_abs_alpha` of the means over some dates."""
    both = predicted.notna() & realized.notna()
    x, y = predicted[both].mean().dropna(), realized[both].mean().dropna()
    return (x.corr(y) ** 2 if len(x) > 2 else np.nan), (y - x).abs().mean()


@some
@given(seeds, holes, st.integers(1, 7))
def test_a_walk_forward_output_is_scored_fold_by_fold(seed, holes, size):
    view = TimeSeriesView(panel(18, "abcde", seed, holes))
    output = backtest_pricing(UnconditionalMean(), view, WalkForwardSplitter(8, size))
    folds = [slice(start, start + size) for start in range(0, 10, size)]
    scores = [plain_scores(output.predicted[fold], output.realized[fold]) for fold in folds]
    evaluators = CrossSectionalR2Evaluator, AverageAbsAlphaEvaluator
    assert_close([row(kind(), output).value for kind in evaluators], np.nanmean(scores, axis=0))
    pooled = [row(kind(pooled=True), output) for kind in evaluators]
    assert_close([one.value for one in pooled], plain_scores(output.predicted, output.realized))
    assert [one.metric for one in pooled] == ["xs_r2_pooled", "avg_abs_alpha_pooled"]


NOISE = panel(600, range(25)) - 0.01


@pytest.mark.parametrize("size", [1, 12])
def test_a_rolling_mean_does_not_price_noise(size):
    splitter = WalkForwardSplitter(60, size, expanding=False)
    output = backtest_pricing(UnconditionalMean(), TimeSeriesView(NOISE), splitter)
    assert row(CrossSectionalR2Evaluator(pooled=True), output).value > 0.8
    assert row(CrossSectionalR2Evaluator(), output).value == pytest.approx(1 / 24, abs=0.02)
    zero = replace(output, predicted=0 * output.predicted)
    alpha = AverageAbsAlphaEvaluator()
    assert row(alpha, output).value > row(alpha, zero).value


def test_the_last_return_does_not_price_noise_inside_a_long_fold():
    echo = Says(lambda view: view.features_frame())
    output = backtest_pricing(echo, TimeSeriesView(NOISE, NOISE), WalkForwardSplitter(400, 50))
    assert row(CrossSectionalR2Evaluator(), output).value == pytest.approx(1 / 24, abs=0.02)


def test_whole_folds_are_not_compared_with_folds_split_by_date():
    view, splitter = TimeSeriesView(NOISE, NOISE), WalkForwardSplitter(400, 50)
    outputs = [
        backtest_pricing(Says(answer), view, splitter, method=name)
        for name, answer in [
            ("still", lambda view: 0 * view.features_frame()),
            ("moving", lambda view: 1e-9 * view.features_frame()),
        ]
    ]
    with pytest.raises(ValueError, match=r"'still' over whole folds.*'moving' date by date"):
        results_table(pd.concat(map(AverageAbsAlphaEvaluator().evaluate, outputs)))
    table = results_table(map(AverageAbsAlphaEvaluator(by_date=True).evaluate, outputs))
    expected = outputs[0].realized.abs().mean().mean()
    assert table["avg_abs_alpha_by_date"].tolist() == pytest.approx([expected] * 2)


def test_a_walk_forward_output_with_no_folds_is_scored_by_date():
    output = PricingOutput(NOISE.rolling(60).mean(), NOISE.shift(-1), method="m")
    assert row(CrossSectionalR2Evaluator(), output).value == pytest.approx(1 / 24, abs=0.02)


@pytest.mark.parametrize("dates", [24, 20_000])
@pytest.mark.parametrize("holes", [0, 0.2])
@pytest.mark.parametrize("benchmark", ["historical", "zero"])
def test_forecast_errors_use_one_mask_for_all_three(dates, holes, benchmark):
    model, realized, mean = (panel(dates, seed=seed, holes=holes, freq="D") for seed in range(3))
    output = ForecastOutput(model, realized, mean, method="m")
    errors = [realized - model, realized - (mean if benchmark == "historical" else 0)]
    errors = pd.DataFrame(np.column_stack([part.values.ravel() for part in errors])).dropna()
    ours, theirs = (errors**2).mean()
    r2 = row(OutOfSampleR2Evaluator(benchmark), output)
    assert_close([r2.value, r2.n_obs], [100 * (1 - ours / theirs), len(errors)])
    assert_close(row(DeltaRMSEEvaluator(benchmark), output).value, theirs**0.5 - ours**0.5)


@pytest.mark.parametrize(
    ("freq", "horizon", "per_year"),
    [
        ("B", 1, 252),
        ("D", 1, 365),
        ("W", 1, 52),
        ("ME", 1, 12),
        ("ME", 3, 4),
        ("QE", 1, 4),
        ("YE", 1, 1),
    ],
)
def test_sharpe_is_annualised_by_the_calendar_and_the_horizon(freq, horizon, per_year):
    view = TimeSeriesView(panel(freq=freq), horizon=horizon)
    output = backtest_weights(EqualWeight(), view, WalkForwardSplitter(2, 50))
    returns = output.realized.mean(axis=1)
    ratio = returns.mean() / returns.std(ddof=1)
    assert_close(row(SharpeEvaluator(), output).value, ratio * per_year**0.5)
    assert_close(row(SharpeEvaluator(horizon), output).value, ratio)


@pytest.mark.parametrize(("freq", "horizon", "per_year"), [("ME", 12, 1), ("B", 21, 12)])
def test_sharpe_is_annualised_once_when_folds_are_a_horizon_apart(freq, horizon, per_year):
    view = TimeSeriesView(panel(240, freq=freq), horizon=horizon)
    output = backtest_weights(EqualWeight(), view, Every(horizon))
    returns = output.strategy_returns()
    expected = returns.mean() / returns.std() * per_year**0.5
    assert_close(row(SharpeEvaluator(), output).value, expected)
    with pytest.raises(ValueError, match="no calendar"):
        SharpeEvaluator().evaluate(replace(output, calendar=None))


@pytest.mark.parametrize(
    ("week", "extra", "per_year"),
    [
        ("Mon Tue Wed Thu Fri", ["2003-03-01", "2007-07-01"], 252),
        ("Sun Mon Tue Wed Thu", [], 252),
        ("Mon Tue Wed Thu Fri Sat", ["2007-07-01"], 302),
    ],
)
def test_a_year_has_the_sessions_of_the_usual_week(week, extra, per_year):
    days = pd.date_range("2000", "2010")
    days = days[days.strftime("%a").isin(week.split()) | days.isin(pd.to_datetime(extra))]
    returns = panel(len(days), freq="D").set_axis(days)
    output = backtest_weights(EqualWeight(), TimeSeriesView(returns), WalkForwardSplitter(1, 9999))
    daily = row(SharpeEvaluator(1), output).value
    assert_close(row(SharpeEvaluator(), output).value, daily * per_year**0.5)


@some
@given(seeds, st.floats(0, 10))
def test_certainty_equivalent_and_return_loss(seed, gamma):
    realized = panel(seed=seed)
    ours, theirs = panel(seed=seed + 1), panel(seed=seed + 2)
    theirs.iloc[:3] = np.nan
    a, b = ((weights * realized).sum(axis=1) for weights in (ours, theirs))
    output = WeightsOutput(ours, realized, method="m")
    assert_close(row(CEQEvaluator(gamma), output).value, a.mean() - gamma / 2 * a.var())
    loss = ReturnLossEvaluator(WeightsOutput(theirs[::-1], realized, method="benchmark"))
    lifted = a[3:] + row(loss, output).value
    assert_close(lifted.mean() / lifted.std(), b[3:].mean() / b[3:].std())


def test_sharpe_does_not_guess_at_an_odd_calendar():
    returns = panel(freq="h")
    with pytest.raises(ValueError, match="give periods_per_year"):
        SharpeEvaluator().evaluate(WeightsOutput(returns, returns, method="m"))


def test_a_missing_return_is_zero_unless_it_is_declared_unknown():
    weights = pd.DataFrame({"a": 0.5, "b": 0.5, "c": 0.0, "d": np.nan}, RETURNS.index)
    weights.iloc[0] = np.nan
    realized = RETURNS.assign(c=np.nan)
    realized.iloc[3, 0] = np.nan
    output = WeightsOutput(weights, realized, method="m")
    with pytest.warns(UserWarning, match="no return on 1 dates"):
        left_out = row(SharpeEvaluator(1, missing_return=np.nan), output)
    known = (realized["a"] + realized["b"]).iloc[1:].dropna()
    assert_close(left_out.value, known.mean() / known.std())
    assert (left_out.n_obs, left_out.universe) == (22, "n=3")
    assert row(SharpeEvaluator(), output).n_obs == 23
    assert_close(output.strategy_returns().iloc[3], realized.iloc[3, 1] / 2)
    assert_close(output.strategy_returns(-0.3).iloc[3], (realized.iloc[3, 1] - 0.3) / 2)


def flat(level):
    """Constant but for rounding, so that a test for exactly zero variance would miss it."""
    noise = np.random.default_rng(0).integers(-2, 3, RETURNS.shape) * np.spacing(level)
    return pd.DataFrame(level + noise, *RETURNS.axes)


def test_variance_that_is_only_rounding_counts_as_none():
    level = flat(0.1)
    hedge = pd.DataFrame({"a": 1, "b": -1, "c": 0, "d": 0}, RETURNS.index)
    hedged = WeightsOutput(hedge, RETURNS.assign(b=RETURNS["a"] - 1e-6), method="m")
    assert np.isnan(row(SharpeEvaluator(), hedged).value)
    assert np.isnan(row(SharpeEvaluator(), WeightsOutput(level, level, method="m")).value)
    r2 = CrossSectionalR2Evaluator()
    assert row(r2, PricingOutput(level.iloc[:1], RETURNS.iloc[:1], method="m")).value == 0
    assert np.isnan(row(r2, PricingOutput(RETURNS.iloc[:1], level.iloc[:1], method="m")).value)
    perfect = ForecastOutput(RETURNS, level, 0 * level + 0.1, method="m")
    assert np.isnan(row(OutOfSampleR2Evaluator(), perfect).value)


def test_small_units_are_not_rounding():
    tiny = PricingOutput(1e-20 * RETURNS, 1e-20 * RETURNS, method="m")
    assert_close(row(CrossSectionalR2Evaluator(), tiny).value, 1)


def test_two_assets_have_no_r2():
    pair = RETURNS[["a", "b"]]
    assert np.isnan(row(CrossSectionalR2Evaluator(), PricingOutput(pair, pair, method="m")).value)


@pytest.mark.parametrize(
    ("evaluator", "kind"), [(e, kind) for e, own in EVALUATORS for kind in OUTPUTS if kind != own]
)
def test_another_capabilitys_output_is_refused(evaluator, kind):
    with pytest.raises(TypeError, match=f"not a {kind.title()}Output"):
        evaluator.evaluate(OUTPUTS[kind])


@pytest.mark.parametrize(("evaluator", "kind"), EVALUATORS)
def test_nothing_to_score_is_an_error(evaluator, kind):
    frames = [np.nan * RETURNS] * (3 if kind == "forecast" else 2)
    with pytest.raises(ValueError, match=r"has (no cell|0)"):
        evaluator.evaluate(type(OUTPUTS[kind])(*frames, method="m"))


def test_an_output_needs_frames_with_the_same_labels():
    with pytest.raises(ValueError, match="differ in assets: d"):
        PricingOutput(RETURNS, RETURNS.rename(columns={"d": "e"}), method="m")
