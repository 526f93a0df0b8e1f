import threading
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from repro.pricing import (
    EqualWeight,
    HistoricalMean,
    TimeSeriesView,
    UnconditionalMean,
    WalkForwardSplitter,
    backtest,
    backtest_forecast,
    backtest_pricing,
    backtest_pricing_in_sample,
    backtest_weights,
)
from tests.pricing.samples import (
    Says,
    assert_close,
    constant,
    forward,
    horizons,
    panel,
    seeds,
    splitters,
    view_of,
)

RETURNS = panel(12)
DATES, VIEW, SPLITTER = RETURNS.index, TimeSeriesView(RETURNS), WalkForwardSplitter(4, 3)


def training_means(returns, splitter, horizon):
    """The oracle: for each date, the mean of the h-period returns in its fold's training rows."""
    first, means = splitter.min_train - 1 + splitter.embargo, {}
    for t in range(first, len(returns) - horizon):
        stop = t - (t - first) % splitter.test_size - splitter.embargo + 1
        rows = returns.values[0 if splitter.expanding else stop - splitter.min_train : stop]
        runs = [(1 + rows[i : i + horizon]).prod(axis=0) for i in range(len(rows) - horizon + 1)]
        means[returns.index[t]] = pd.DataFrame(runs, columns=returns.columns).mean() - 1
    return pd.DataFrame(means).T


@settings(max_examples=settings().max_examples // 2)
@given(seeds, splitters, horizons)
def test_folds_outcomes_and_benchmark_match_a_plain_loop(seed, splitter, horizon):
    returns = panel(16, seed=seed, holes=0.05)
    view = TimeSeriesView(returns, horizon=horizon)
    expected = training_means(returns, splitter, horizon)
    priced = backtest_pricing(UnconditionalMean(), view, splitter)
    forecast = backtest_forecast(HistoricalMean(), view, splitter)
    for frame in priced.predicted, forecast.forecasts, forecast.benchmark:
        assert_close(frame, expected)
    assert_close(priced.realized, forward(returns, horizon).loc[expected.index])


def test_the_folds_and_the_short_last_one():
    folds = WalkForwardSplitter(3, 3, expanding=False, embargo=1).split(VIEW)
    found = [[list(DATES.get_indexer(view.calendar)) for view in fold] for fold in folds]
    assert found == [[[0, 1, 2], [3, 4, 5]], [[3, 4, 5], [6, 7, 8]], [[6, 7, 8], [9, 10]]]


def test_split_withholds_the_folds_returns():
    _, test = next(SPLITTER.split(VIEW))
    assert test.returns_frame().notna().any(axis=1).tolist() == [True, False, False]


@pytest.mark.parametrize("kind", ["returns", "features", "long"])
def test_a_folds_returns_are_withheld_when_it_predicts(kind):
    echo = Says(lambda view: view.returns_frame())
    predicted = backtest_pricing(echo, view_of(kind, RETURNS, RETURNS), SPLITTER).predicted
    assert_close(predicted.dropna(), RETURNS.iloc[[3, 6, 9]])


def test_features_stay_fresh_inside_a_fold():
    signal = panel(12, seed=1)
    echo = Says(lambda view: view.features_frame())
    output = backtest_pricing(echo, TimeSeriesView(RETURNS, signal), SPLITTER)
    assert_close(output.predicted, signal.iloc[3:-1])


def test_a_forecast_sees_the_history_up_to_its_date():
    model = SimpleNamespace(forecast=lambda view: pd.Series(len(view.calendar), view.assets))
    output = backtest_forecast(SimpleNamespace(fit=lambda view: model), VIEW, SPLITTER)
    assert output.forecasts["a"].tolist() == list(range(4, 12))


def test_a_view_that_starts_late_is_backtested_on_its_own_dates():
    late, alone = VIEW.tail(9), TimeSeriesView(RETURNS.iloc[3:])
    first, second = (backtest_forecast(HistoricalMean(), v, SPLITTER) for v in (late, alone))
    for name in "forecasts", "realized", "benchmark":
        assert_close(getattr(first, name), getattr(second, name))


class Hoarder:
    def __init__(self):
        self.fits = []

    def fit(self, view):
        self.fits.append(view)
        return self

    def expected_returns(self, view):
        return constant(view, len(self.fits))


def test_no_state_passes_between_folds():
    estimator = Hoarder()
    assert (backtest_pricing(estimator, VIEW, SPLITTER).predicted == 1).all(axis=None)
    assert estimator.fits == []


@pytest.mark.parametrize(
    "reshape",
    [lambda f: f.iloc[::-1, ::-1], lambda f: f.stack(), lambda f: f.rename(columns=int)],
    ids=["reversed", "long", "numbered"],
)
def test_answers_are_matched_by_label(reshape):
    returns = panel(columns="1234")
    echo = Says(lambda view: reshape(view.returns_frame()))
    output = backtest_pricing_in_sample(echo, TimeSeriesView(returns))
    assert_close(output.predicted, returns.iloc[:-1])
    assert output.protocol == "in_sample"


def test_backtest_goes_by_the_models_method_and_labels_its_output():
    output = backtest(EqualWeight(), VIEW, SPLITTER, method="1/N", data_vintage="2020")
    assert (output.capability, output.protocol) == ("to_weights", "walk_forward")
    assert (output.run_id, output.data_vintage) == (f"1/N-{output.config_hash}", "2020")
    assert_close(output.strategy_returns(), forward(RETURNS).mean(axis=1).iloc[3:-1])


@pytest.mark.parametrize(
    ("keywords", "splitter"),
    [
        ({"min_train": 5}, WalkForwardSplitter(5)),
        ({"window": 5, "refit_every": 2}, WalkForwardSplitter(5, 2, expanding=False)),
    ],
)
def test_forecast_keywords_stand_for_a_splitter(keywords, splitter):
    output = backtest_forecast(HistoricalMean(), VIEW, **keywords)
    assert_close(output.forecasts, training_means(RETURNS, splitter, 1))


def cuts(*folds):
    """A splitter of one's own, from (last training date, eve of the fold, its last date)."""
    return SimpleNamespace(
        split=lambda view: (
            (view.window(DATES[a]), view.between(DATES[b], DATES[c])) for a, b, c in folds
        )
    )


def test_a_splitter_of_ones_own_is_held_to_the_same_rules():
    echo = Says(lambda view: view.returns_frame())
    predicted = backtest_pricing(echo, VIEW, cuts((3, 3, 5), (8, 8, 11))).predicted
    assert list(predicted.index) == list(DATES[[4, 5, 9, 10]])
    assert_close(predicted.dropna(), RETURNS.iloc[[4, 9]])


def test_an_error_names_its_fold():
    with pytest.raises(ZeroDivisionError) as caught:
        backtest_pricing(
            Says(lambda view: constant(view, 1 / (len(view.calendar) - 2))), VIEW, SPLITTER
        )
    assert "2000-10-31" in caught.value.__notes__[0]


def test_memory_does_not_grow_with_the_number_of_folds():
    view = TimeSeriesView(panel(300, range(100), freq="D"))

    def peak(test_size):
        tracemalloc.start()
        try:
            backtest_pricing(UnconditionalMean(), view, WalkForwardSplitter(10, test_size))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1) < 1.25 * peak(100)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (UnconditionalMean, "pass an instance"),
        (object(), "has no fit"),
        (SimpleNamespace(fit=lambda view: None), "returned None"),
        (Says(threading.Lock()), "needs a fresh copy of Says"),
        (EqualWeight(), "lacks the capability to_pricing"),
        (Says(lambda view: constant(view).values), "must return a date x asset frame"),
        (Says(lambda view: constant(view).assign(z=1)), "unknown assets: z"),
        (Says(lambda view: constant(view)[["a", "a"]]), "names 'a' twice"),
        (Says(lambda view: constant(view).iloc[[0, 0]]), "duplicate date"),
        (Says(lambda view: constant(view).shift(1, freq="ME")), "outside view.calendar"),
        (Says(lambda view: constant(view, np.inf)), "infinity"),
    ],
)
def test_a_bad_estimator_is_refused(estimator, message):
    with pytest.raises((TypeError, ValueError), match=message):
        backtest_pricing(estimator, VIEW, SPLITTER)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: WalkForwardSplitter(0), "min_train"),
        (lambda: WalkForwardSplitter(5, 0), "test_size"),
        (lambda: WalkForwardSplitter(5, embargo=-1), "embargo"),
        (lambda: backtest(EqualWeight(), VIEW, WalkForwardSplitter(12)), "at least 13 dates"),
        (lambda: backtest(EqualWeight(), VIEW), "either a splitter"),
        (lambda: backtest(EqualWeight(), RETURNS, SPLITTER), "not a DataFrame"),
        (lambda: backtest(SimpleNamespace(fit=id), VIEW, SPLITTER), "has 0 of the methods"),
        (lambda: backtest(EqualWeight(), VIEW, cuts((5, 3, 6))), "looks ahead"),
        (lambda: backtest(EqualWeight(), VIEW, cuts((3, 3, 6), (4, 5, 8))), "overlap"),
        (lambda: backtest(EqualWeight(), VIEW, cuts((3, 3, 3))), "no dates"),
        (lambda: backtest(EqualWeight(), VIEW, cuts()), "no date to predict at"),
        (lambda: backtest_weights(EqualWeight(), VIEW, None), "splitter must be"),
        (lambda: backtest_forecast(HistoricalMean(), VIEW, SPLITTER, window=3), "only one of"),
    ],
)
def test_a_bad_call_is_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
