from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro.pricing import (
    EqualWeight,
    SharpeEvaluator,
    TimeSeriesView,
    TurnoverEvaluator,
    WalkForwardSplitter,
    WeightsOutput,
    backtest_weights,
    turnover,
    with_costs,
)
from tests.pricing.samples import Every, assert_close, forward, horizons, panel, seeds

RETURNS = panel()
OUTPUT = backtest_weights(EqualWeight(), TimeSeriesView(RETURNS), WalkForwardSplitter(3))


@settings(max_examples=settings().max_examples // 2)
@given(seeds, horizons, st.sampled_from([0, 0.2]), st.booleans())
def test_turnover_and_costs_match_a_ledger(seed, horizon, holes, rescale):
    returns, rate = panel(14, seed=seed), panel(14, "f", seed + 1)["f"] / 10
    weights = 10 * panel(14, seed=seed + 2, holes=holes).assign(a=0.1)[:-horizon]
    realized, safe = forward(returns, horizon)[:-horizon], forward(rate, horizon).values
    output = WeightsOutput(weights, realized, method="m", horizon=horizon, calendar=returns.index)
    held, expected = weights.fillna(0).values, pd.Series(np.nan, weights.index)
    for t in range(len(weights) - horizon):
        stocks = held[t] * (1 + safe[t] + realized.values[t])
        cash = 0 if rescale else (1 - held[t].sum()) * (1 + safe[t])
        wealth = stocks.sum() + cash
        expected.iloc[t + horizon] = np.abs((held[t + horizon] * wealth - stocks) / wealth).sum()
    assert_close(turnover(output, rate, rescale=rescale), expected)
    if not rescale:
        assert_close(TurnoverEvaluator(rate).evaluate(output)["value"].item(), expected.mean())
        net = (1 + output.strategy_returns()) * (1 - 0.005 * expected.fillna(0)) - 1
        assert_close(with_costs(output, 0.005, rate).strategy_returns(), net)


def test_buying_and_holding_trades_nothing():
    values = (1 + RETURNS).cumprod()
    output = WeightsOutput(values.div(values.sum(axis=1), axis=0), forward(RETURNS), method="m")
    assert_close(turnover(output).values[1:], np.zeros(23))


def test_a_constant_rate_is_like_its_series():
    assert_close(turnover(OUTPUT, 0.01), turnover(OUTPUT, pd.Series(0.01, RETURNS.index)))


def test_portfolios_a_horizon_apart_replace_one_another():
    view = TimeSeriesView(RETURNS, horizon=3)
    sparse = turnover(backtest_weights(EqualWeight(), view, Every(3)))
    dense = turnover(backtest_weights(EqualWeight(), view, WalkForwardSplitter(4)))
    assert_close(sparse, dense[::3])


def test_an_unknown_return_makes_the_next_trade_unknown():
    realized = OUTPUT.realized.copy()
    realized.iloc[4, 0] = np.nan
    output, filled = (replace(OUTPUT, realized=one) for one in (realized, realized.fillna(-0.3)))
    assert np.flatnonzero(turnover(output, missing_return=np.nan).isna()).tolist() == [0, 5]
    assert_close(turnover(output), turnover(replace(OUTPUT, realized=realized.fillna(0))))
    assert_close(turnover(output, missing_return=-0.3), turnover(filled))


def test_costs_reach_the_evaluators_and_the_labels():
    net = with_costs(OUTPUT, 0.01, method="net")
    row, earned = SharpeEvaluator(1).evaluate(net).iloc[0], net.strategy_returns()
    assert_close(row.value, earned.mean() / earned.std())
    assert row.method == "net"
    assert row.config_hash not in (OUTPUT.config_hash, with_costs(OUTPUT, 0.02).config_hash)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: with_costs(OUTPUT, 50), "0.005 for 50 basis points"),
        (lambda: with_costs(with_costs(OUTPUT, 0.01), 0.01), "already pays"),
        (lambda: turnover(OUTPUT, RETURNS["a"][:-2]), "risk_free lacks the dates: 2001-11-30"),
        (lambda: turnover(OUTPUT, np.nan), "finite"),
        (lambda: turnover(OUTPUT.weights), "needs a WeightsOutput"),
        (
            lambda: turnover(backtest_weights(EqualWeight(), TimeSeriesView(RETURNS), Every(3))),
            "no portfolio that ends on 2000-07-31",
        ),
    ],
)
def test_bad_use_is_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
