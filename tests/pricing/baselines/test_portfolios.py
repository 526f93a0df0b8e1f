"""The long-only, shrunk and mixed rules, against their papers' formulas and a full search."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import beta

from repro.pricing import (
    BayesStein,
    EqualMinVarianceMix,
    EqualWeight,
    MeanMinVarianceMix,
    MeanVariance,
    MinVariance,
    TimeSeriesView,
    WalkForwardSplitter,
    backtest,
)
from tests.pricing.samples import panel

some = settings(max_examples=settings().max_examples // 2)


@st.composite
def samples(draw):
    assets, dates = draw(st.integers(2, 5)), draw(st.integers(12, 40))
    returns = panel(dates, range(assets), draw(st.integers(0, 2**32 - 1)))
    return returns.add(draw(st.floats(0, 3)) * returns[0], axis=0)


def check(rule, returns, expected):
    view = TimeSeriesView(returns)
    found = rule.fit(view).to_weights(view).values[0]
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-9)


def search(means, covariance, least=0.0):
    """The oracle: try every set of assets that might be above the bound, and keep the best."""
    assets, candidates = len(means), []
    for size in range(1, assets + 1):
        for free in map(list, combinations(range(assets), size)):
            weights = np.full(assets, least)
            system = np.block(
                [[covariance[np.ix_(free, free)], np.ones((size, 1))], [np.ones(size), 0]]
            )
            slopes = np.append((means - covariance @ weights)[free], 1 - weights.sum())
            weights[free] += np.linalg.solve(system, slopes)[:-1]
            if weights.min() >= least - 1e-12:
                candidates.append(weights)
    return max(candidates, key=lambda w: w @ means - w @ covariance @ w / 2)


def budget(direction):
    return direction / abs(direction.sum())


@some
@given(samples(), st.floats(0.5, 50), st.sampled_from([0, 0.5, 0.9, 1]))
def test_long_only_rules(returns, aversion, share):
    means, covariance = returns.mean().values, returns.cov().values
    rule = MeanVariance(long_only=True, risk_aversion=aversion)
    check(rule, returns, search(means, aversion * covariance))
    check(MinVariance(long_only=True), returns, search(0 * means, covariance))
    check(MinVariance(min_share=share), returns, search(0 * means, covariance, share / len(means)))


@some
@given(samples())
def test_bayes_stein(returns):
    (m, n), means = returns.shape, returns.mean().values
    sigma = returns.cov().values * (m - 1) / (m - n - 2)
    inverse = np.linalg.inv(sigma)
    target = (inverse @ means).sum() / inverse.sum()
    k = (n + 2) / ((means - target) @ inverse @ (means - target))
    shrunk = (m * means + k * target) / (m + k)
    covariance = sigma * (1 + 1 / (m + k)) + k / (m * (m + 1 + k)) / inverse.sum()
    check(BayesStein(), returns, budget(np.linalg.solve(covariance, shrunk)))
    check(BayesStein("none", 3), returns, np.linalg.solve(3 * covariance, shrunk))
    check(BayesStein(long_only=True, risk_aversion=5), returns, search(shrunk, 5 * covariance))


@some
@given(samples(), st.booleans())
def test_three_fund_rule(returns, regularized):
    (m, n), means = returns.shape, returns.mean().values
    inverse = np.linalg.inv(returns.cov(ddof=0))
    target = (inverse @ means).sum() / inverse.sum()
    p = (means - target) @ inverse @ (means - target)
    a, b = (n - 1) / 2, (m - n + 1) / 2
    area = quad(lambda y: (1 - y) ** (b - 1), 0, p / (1 + p), weight="alg", wvar=(a - 1, 0))[0]
    area /= beta(a, b) if regularized else 1
    p = ((m - n - 1) * p - (n - 1)) / m + 2 * p**a * (1 + p) ** (1 - m / 2) / (m * area)
    mix = (p * inverse @ means + n / m * target * inverse.sum(axis=1)) / (p + n / m)
    check(MeanMinVarianceMix(regularized_beta=regularized), returns, budget(mix))
    scale = (m - n - 1) * (m - n - 4) / (m * (m - 2))
    check(MeanMinVarianceMix("none", 2, regularized), returns, scale * mix / 2)


@some
@given(samples())
def test_mix_of_equal_weights_and_minimum_variance(returns):
    (m, n), covariance = returns.shape, returns.cov().values
    inverse = np.linalg.inv(covariance)
    e, i, r = covariance.sum(), inverse.sum(), m - n - 2
    k = m**2 * (m - 2) / ((m - n - 1) * r * (m - n - 4))
    d = (r * e * i - n**2 * m) / (n**2 * r * k * i - 2 * m * n**2 * i + r * i**2 * e)
    check(EqualMinVarianceMix(), returns, (1 - d * i) / n + d * inverse.sum(axis=1))


@pytest.mark.parametrize("rule", [BayesStein(), MeanMinVarianceMix()])
@pytest.mark.parametrize("shape", [(30, 1), (30, 4), (400, 150)])
def test_equal_means_leave_the_minimum_variance_portfolio(rule, shape):
    returns = panel(shape[0], range(shape[1]))
    returns += 0.01 - returns.mean()
    check(rule, returns, budget(np.linalg.inv(returns.cov()).sum(axis=1)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MinVariance(min_share=2), "from 0 to 1"),
        (lambda: MeanVariance(risk_aversion=0), "positive"),
        (lambda: BayesStein("none", long_only=True), "sum to 1"),
        (lambda: BayesStein().fit(TimeSeriesView(panel(6))), "more than 6 dates"),
        (lambda: EqualMinVarianceMix().fit(TimeSeriesView(panel(8))), "more than 8"),
        (lambda: MeanMinVarianceMix().fit(TimeSeriesView(panel(8))), "more than 8"),
    ],
)
def test_bad_use_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_ragged_panel_gives_nearly_the_portfolio_of_the_whole_one():
    rng = np.random.default_rng(0)
    returns = panel(1500, range(30), freq="D") * rng.uniform(0.5, 2, 30)
    returns += rng.normal(0, 0.05, (1500, 1)) * rng.uniform(0.5, 1.5, 30)
    ragged = returns.mask(rng.random(returns.shape) < 0.05)
    ragged.iloc[:900, :5], ragged.iloc[-1] = np.nan, returns.iloc[-1]
    whole, found = (
        MinVariance().fit(view).to_weights(view.tail(1)).values[0]
        for view in map(TimeSeriesView, (returns, ragged))
    )
    assert np.count_nonzero(found) == 30
    assert found @ returns.cov() @ found < 1.05 * (whole @ returns.cov() @ whole)


def test_a_new_asset_is_held_once_it_has_24_returns():
    returns = panel(90)
    returns.iloc[:60, 0] = np.nan
    weights = backtest(MinVariance(), TimeSeriesView(returns), WalkForwardSplitter(50)).weights
    assert weights["a"].ne(0).idxmax() == returns.index[83]


def test_a_loss_before_a_delisting_counts_at_a_longer_horizon():
    returns = 0 * panel(8, "ab")
    returns["a"] = [0, 0, 0, -0.5, *[np.nan] * 4]
    output = backtest(EqualWeight(), TimeSeriesView(returns, horizon=3), WalkForwardSplitter(2))
    assert list(output.strategy_returns()) == [-0.25, -0.25, 0, 0]
    assert list(output.strategy_returns(-0.5)) == [-0.375, -0.375, -0.25, 0]
