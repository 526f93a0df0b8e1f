from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.fft import dct
from scipy.signal import lfilter

from repro.pricing import (
    ClarkWestEvaluator,
    EqualWeight,
    ForecastOutput,
    HistoricalMean,
    MinVariance,
    PredictiveRegression,
    TimeSeriesView,
    WalkForwardSplitter,
    backtest,
    clark_west_test,
    sharpe_diff_test,
)
from repro.stats.hac import cosine_error
from tests.pricing.samples import Every, assert_close, panel, seeds

some = settings(max_examples=settings().max_examples // 2)
RETURNS, SPLITTER = panel(60), WalkForwardSplitter(20)
A, B = RETURNS["a"], RETURNS["b"]
VIEW = TimeSeriesView(RETURNS, panel(60, "x", seed=1))
FORECAST = backtest(PredictiveRegression(), VIEW, SPLITTER)
EQUAL = backtest(EqualWeight(), VIEW, SPLITTER)
spans = st.sampled_from([{"horizon": 1}, {"horizon": 4}, {"lags": 0}, {"lags": 3}])


def error_and_law(series, horizon=1, lags=None, independent=True):
    """The oracle for the standard error of a mean, and for the law of its statistic."""
    n, t = len(series), np.arange(len(series))
    if lags is not None:
        kernel = np.clip(1 - abs(t[:, None] - t) / (lags + 1), 0, None)
        gaps = series - series.mean()
        return np.sqrt(gaps @ kernel @ gaps) / n, stats.norm
    if horizon == 1 and independent:
        return stats.sem(series), stats.t(n - 1)
    waves = range(1, min(int(0.4 * n ** (2 / 3)), n // (3 * horizon)) + 1)
    squares = [2 * (np.cos(np.pi * j * (t + 0.5) / n) @ series) ** 2 for j in waves]
    return np.sqrt(np.mean(squares)) / n, stats.t(len(waves))


@some
@given(seeds, st.sampled_from([0, 0.2]), spans)
def test_clark_west(seed, holes, span):
    r, f, b = (panel(40, "abc", seed + i, holes) for i in range(3))
    gains = (r - b) ** 2 - ((r - f) ** 2 - (b - f) ** 2)
    by_date = gains.sum(axis=1, min_count=1).dropna().values
    error, law = error_and_law(by_date, **span)
    found = clark_west_test(r, f.iloc[::-1, ::-1], b, **span)
    t = by_date.mean() / error
    expected = [np.nanmean(gains.values), t, law.sf(t), len(by_date)]
    assert_close([found.value, found.statistic, found.p_value, found.n_obs], expected)


@some
@given(seeds, spans)
def test_the_sharpe_difference_follows_the_delta_method(seed, span):
    pair = panel(40, "ab", seed, holes=0.05)
    x = pair.dropna().values
    mean, sd = x.mean(axis=0), x.std(axis=0, ddof=1)
    gradient = np.array([1, -1, 1, -1]) * [*(1 / sd), *(-mean / (2 * sd**3))]
    error, law = error_and_law(
        np.column_stack([x, (x - mean) ** 2]) @ gradient, **span, independent=False
    )
    gap = mean[0] / sd[0] - mean[1] / sd[1]
    found = sharpe_diff_test(pair["a"], pair["b"], **span)
    expected = [gap, error, 2 * law.sf(abs(gap) / error)]
    assert_close([found.value, found.standard_error, found.p_value], expected)


@some
@given(seeds)
def test_memmels_statistic(seed):
    x = panel(40, "ab", seed).values.cumsum(axis=1)
    (m, n), (s, t), c = x.mean(axis=0), x.std(axis=0, ddof=1), np.cov(x.T)[0, 1]
    theta = 2 * s**2 * t**2 - 2 * s * t * c + (m * t) ** 2 / 2 + (n * s) ** 2 / 2
    z = (t * m - s * n) / np.sqrt((theta - m * n * c**2 / (s * t)) / 40)
    found = sharpe_diff_test(*x.T, horizon=1, assume_normal=True)
    assert_close([found.statistic, found.p_value], [z, 2 * stats.norm.sf(abs(z))])


@pytest.mark.parametrize("horizon", [1, 12, 63])
def test_a_true_null_is_rejected_about_one_time_in_twenty(horizon):
    rng, rejected = np.random.default_rng(0), []
    for _ in range(600):
        sums = (0.1 + rng.standard_t(5, (2, 750 + horizon))).cumsum(axis=1)
        a, b = sums[:, horizon:] - sums[:, :-horizon]
        mean, drifting = np.full(750, 0.1 * horizon), rng.normal(size=750).cumsum()
        tests = [
            sharpe_diff_test(a, b, horizon=horizon),
            clark_west_test(a, mean + drifting, mean, horizon=horizon),
        ]
        rejected.append([test.p_value < 0.05 for test in tests])
    assert np.mean(rejected, axis=0) == pytest.approx([0.05, 0.05], abs=0.03)


@pytest.mark.parametrize(("splitter", "overlap"), [(SPLITTER, 4), (Every(2), 2), (Every(4), 1)])
def test_outputs_know_how_far_their_returns_overlap(splitter, overlap):
    view = TimeSeriesView(RETURNS, horizon=4)
    first = backtest(EqualWeight(), view, splitter)
    second = replace(first, weights=first.weights.assign(a=1.0))
    series = first.strategy_returns(), second.strategy_returns()
    assert sharpe_diff_test(first, second) == sharpe_diff_test(*series, horizon=overlap)
    output = backtest(HistoricalMean(), view, splitter)
    test = clark_west_test(output.realized, output.forecasts, 0 * output.realized, horizon=overlap)
    rows = ClarkWestEvaluator("zero").evaluate(output)
    assert rows["metric"].tolist() == ["cw_t", "cw_p"]
    assert_close(rows["value"].values, [test.statistic, test.p_value])


def test_the_benchmark_may_be_another_output():
    smaller = backtest(HistoricalMean(), VIEW, SPLITTER)
    first, second = (ClarkWestEvaluator(one).evaluate(FORECAST) for one in (smaller, "historical"))
    assert_close(first["value"], second["value"])


def test_methods_that_differ_by_rounding_have_no_p_value():
    rows = ClarkWestEvaluator().evaluate(backtest(HistoricalMean(), VIEW, SPLITTER))
    assert rows["value"].isna().all()
    assert np.isnan(sharpe_diff_test(A, 3 * A).p_value)
    assert np.isnan(sharpe_diff_test(A, 3 * A, assume_normal=True).p_value)


def against(output):
    return ClarkWestEvaluator(output).evaluate(FORECAST)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sharpe_diff_test(A.rolling(6).sum(), B), "seem to overlap"),
        (lambda: clark_west_test(A.rolling(6).sum(), B, A), "seem to overlap"),
        (lambda: sharpe_diff_test(A, B, horizon=31), "too few"),
        (lambda: sharpe_diff_test(A, B, horizon=2, assume_normal=True), "independent"),
        (lambda: sharpe_diff_test(A, B[1:]), "differ in dates"),
        (lambda: sharpe_diff_test(A, B.values[1:]), "differ in shape"),
        (lambda: sharpe_diff_test(A, pd.Series(0.1, A.index), horizon=1), "do not vary"),
        (lambda: sharpe_diff_test(RETURNS, RETURNS), "one series"),
        (lambda: sharpe_diff_test(A[:2], B[:2]), "three dates"),
        (lambda: sharpe_diff_test(EQUAL, A), "two outputs"),
        (lambda: sharpe_diff_test(EQUAL, replace(EQUAL, horizon=2)), "differ in horizon"),
        (lambda: sharpe_diff_test(EQUAL, backtest(MinVariance(), VIEW, Every(9))), "in dates"),
        (lambda: ClarkWestEvaluator("mean"), "benchmark is"),
        (lambda: against(ForecastOutput(*[FORECAST.forecasts] * 3, method="m")), "other returns"),
        (
            lambda: ClarkWestEvaluator().evaluate(replace(FORECAST, protocol="in_sample")),
            "out-of-sample",
        ),
    ],
)
def test_bad_use_is_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(("dates", "rho"), [(120, 0.2), (1000, -0.2), (1000, 0.2), (1000, 0.5)])
def test_the_sharpe_test_keeps_its_size_on_autocorrelated_returns(dates, rho):
    pairs = lfilter([1], [1, -rho], np.random.default_rng(0).normal(size=(1000, 2, dates))) + 0.1
    size = np.mean([sharpe_diff_test(*pair, horizon=1).p_value < 0.05 for pair in pairs])
    assert 0.03 < size < 0.075


def test_the_error_of_a_long_series_is_nearly_that_of_its_exact_cosines():
    series = lfilter([1], [1, -0.3], np.random.default_rng(0).normal(size=25_013))
    waves = dct(series, norm="ortho")[1:343]
    assert cosine_error(series, 342) == pytest.approx(
        np.sqrt(np.mean(waves**2) / len(series)), 0.02
    )
