"""A fit's covariances and tests, against the textbook formulas written out in full."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from repro.stats import delta_method, least_squares

ROWS = 24
seeds = st.integers(0, 10**6)


def sample(seed, collinear=False):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.normal(3, 1, (ROWS, 2)), columns=["a", "b"])
    if collinear:
        x["b"] = x["a"] + x["b"] / 30
    firm, year = (rng.permutation(np.arange(ROWS) % count) for count in (5, 7))
    return x, x["a"] + rng.normal(size=ROWS) * x["b"], firm, year


def same(labels):
    return (labels[:, None] == labels).astype(float)


def scaled(labels):
    count = len(set(labels))
    return same(labels) * count / (count - 1)


def bartlett(times):
    return np.maximum(1 - abs(times[:, None] - times) / 3, 0)


def estimators(design, firm, year):
    """For each estimator: its options, the weight of each pair of residuals, and its df."""
    n, k = design.shape
    h = np.diag(design @ np.linalg.pinv(design))
    both = scaled(firm) + scaled(year) - scaled(firm * 10 + year)
    texts = [f"{day + 8}/1/2024" if day < 5 else f"1/{day + 8}/2025" for day in year]
    return {
        "HC0": ({}, np.eye(n), n - k),
        "HC1": ({}, np.eye(n) * n / (n - k), n - k),
        "HC2": ({}, np.diag(1 / (1 - h)), n - k),
        "HC3": ({}, np.diag(1 / (1 - h) ** 2), n - k),
        "HC4": ({}, np.diag(1 / (1 - h) ** np.minimum(4, n * h / k)), n - k),
        "newey-west": ({"lags": 2}, bartlett(np.arange(n)), n - k),
        "newey-west scaled": (
            {"lags": 2, "small_sample": True},
            bartlett(np.arange(n)) * n / (n - k),
            n - k,
        ),
        "cluster": ({"clusters": firm.astype(str)}, scaled(firm) * (n - 1) / (n - k), 4),
        "cluster unscaled": ({"clusters": list(firm), "small_sample": False}, same(firm), 4),
        "cluster two-way": ({"clusters": [firm, year]}, both * (n - 1) / (n - k), 4),
        "driscoll-kraay": ({"lags": 2, "dates": texts}, bartlett(year), 6),
    }


KINDS = list(estimators(np.ones((ROWS, 1)), *sample(0)[2:]))


def sandwich(design, y, weights):
    solver = np.linalg.pinv(design)
    residuals = y - design @ solver @ y
    return solver @ (weights * np.outer(residuals, residuals)) @ solver.T


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=12)
@given(seeds, st.booleans(), st.booleans())
def test_each_covariance_is_its_sandwich(kind, seed, intercept, collinear):
    x, y, firm, year = sample(seed, collinear)
    design = np.column_stack([np.ones(ROWS), x]) if intercept else x.to_numpy()
    options, weights, df = estimators(design, firm, year)[kind]
    expected = sandwich(design, y.to_numpy(), weights)
    fit = least_squares(x, y, intercept=intercept, covariance=kind.split()[0], **options)
    assert_allclose(fit.cov_params(), expected, atol=1e-9 * abs(expected).max())
    if np.linalg.eigvalsh(expected)[0] > 0:
        t = fit.coefficients / np.sqrt(expected.diagonal())
        assert_allclose(fit.pvalues, 2 * stats.t.sf(abs(t), df), rtol=1e-6)
        slopes = fit.coefficients[-2:]
        wald = slopes @ np.linalg.solve(expected[-2:, -2:], slopes) / 2
        assert_allclose([fit.fvalue, fit.f_test(["a", "b"]).statistic], wald, rtol=1e-6)


@given(seeds)
def test_a_simple_regression_gives_scipys_table(seed):
    x, y, *_ = sample(seed)
    fit, line = least_squares(x["a"], y), stats.linregress(x["a"], y)
    assert fit.params.to_dict() == pytest.approx({"const": line.intercept, "a": line.slope})
    assert fit.bse.to_dict() == pytest.approx({"const": line.intercept_stderr, "a": line.stderr})
    assert (fit.pvalues["a"], fit.f_pvalue) == pytest.approx((line.pvalue, line.pvalue))
    assert (fit.nobs, fit.rsquared) == (ROWS, pytest.approx(line.rvalue**2))
    limits = stats.t.interval(0.9, ROWS - 2, line.slope, line.stderr)
    assert_allclose(fit.conf_int(0.1).loc["a"], limits)
    assert fit.ess + fit.ssr == pytest.approx(y.var() * (ROWS - 1))


@pytest.mark.parametrize("kind", ["classical", "HC1", "HC3", "HC4"])
@settings(max_examples=10)
@given(seeds)
def test_fixed_effects_give_the_slopes_and_errors_of_dummies(kind, seed):
    x, y, firm, _ = sample(seed)
    dummies = x.join(pd.get_dummies(firm, drop_first=True))
    within = least_squares(x, y, fixed_effects=firm, covariance=kind)
    full = least_squares(dummies, y, covariance=kind)
    assert_allclose(within.params, full.params[["a", "b"]])
    assert_allclose(within.pvalues, full.pvalues[["a", "b"]])


def test_fixed_effects_within_clusters_cost_no_degrees_of_freedom():
    x, y, firm, year = sample(0)
    for clusters, count, terms in [(firm, 5, 3), (year, 7, 7)]:
        options = {"fixed_effects": firm, "covariance": "cluster", "clusters": clusters}
        plain = least_squares(x, y, **options, small_sample=False).cov_params()
        scale = count / (count - 1) * (ROWS - 1) / (ROWS - terms)
        assert_allclose(least_squares(x, y, **options).cov_params(), plain * scale)


@given(seeds, st.sampled_from([{"a": 1, "b": 1}, [0, 1, 1], [[0, 1, 1]], [{"b": 1, "a": 1}]]))
def test_an_f_test_compares_the_restricted_fit_with_the_free_one(seed, restriction):
    x, y, *_ = sample(seed)
    free, bound = least_squares(x, y), least_squares(x["a"] - x["b"], y - x["b"])
    statistic = (bound.ssr - free.ssr) / (free.ssr / (ROWS - 3))
    test = free.f_test(restriction, equals=1)
    assert (test.statistic, test.df) == (pytest.approx(statistic, abs=1e-9), (1, ROWS - 3))
    assert test.p_value == pytest.approx(stats.f.sf(statistic, 1, ROWS - 3))


def test_too_few_clusters_give_no_f_statistic():
    x, y, firm, _ = sample(0)
    assert math.isnan(least_squares(x, y, covariance="cluster", clusters=firm % 2).fvalue)


@given(seeds, st.sampled_from([1e-8, 1, 1e8]))
def test_the_delta_method_matches_the_analytic_gradient(seed, unit):
    x, y, *_ = sample(seed)
    fit = least_squares(x.assign(a=x["a"] * unit), y)
    _, a, b = fit.coefficients
    gradient = np.array([0, math.exp(b), a * math.exp(b)])
    estimate = fit.delta_method(lambda p: p["a"] * math.exp(p["b"]))
    assert estimate.value == a * math.exp(b)
    assert estimate.std_error**2 == pytest.approx(gradient @ fit.cov_params() @ gradient, 1e-7, 0)


def test_the_delta_method_matches_a_covariance_by_label():
    covariance = pd.DataFrame([[4, 0], [0, 9]], ["b", "a"], ["b", "a"])
    estimate = delta_method(lambda p: p["a"], {"a": 3 * 1.959964, "b": 0}, covariance)
    assert (estimate.std_error, estimate.p_value) == pytest.approx((3, 0.05))


def test_the_normal_can_replace_students_t():
    fit = least_squares(*sample(0)[:2], use_t=False)
    assert_allclose(fit.pvalues, 2 * stats.norm.sf(abs(fit.tvalues)))
    assert_allclose(fit.conf_int()[1], fit.params + 1.959964 * fit.bse)


def test_arrays_get_statsmodels_names_and_a_matrix_y_gets_no_errors():
    x, y, *_ = sample(0)
    assert list(least_squares(x.to_numpy(), y.to_frame()).bse.index) == ["const", "x1", "x2"]
    with pytest.raises(AttributeError, match="single y"):
        _ = least_squares(x, np.column_stack([y, y])).bse


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariance": "HC9"}, "unknown covariance"),
        ({"covariance": "newey-west"}, "needs lags"),
        ({"covariance": "newey-west", "lags": ROWS}, "below the 24 periods"),
        ({"clusters": range(ROWS)}, "clusters is for covariance='cluster'"),
        ({"covariance": "HC0", "small_sample": True}, "no choice"),
        ({"covariance": "cluster", "clusters": [1] * ROWS}, "two clusters"),
        ({"covariance": "cluster", "clusters": "firm"}, "one label for each"),
        ({"covariance": "cluster", "clusters": [None, *range(1, ROWS)]}, "no label in row 0"),
        ({"covariance": "cluster", "clusters": np.ones((ROWS, 3))}, "one or two columns"),
        ({"covariance": "cluster", "clusters": [pd.Series(range(ROWS))[::-1]]}, "row labels"),
        ({"covariance": "HC3", "fixed_effects": [0] + [1] * (ROWS - 1)}, "leverage is 1"),
        ({"fixed_effects": range(ROWS)}, "26 coefficients"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        least_squares(*sample(0)[:2], **options)


def test_a_regressor_that_is_constant_within_groups_is_refused():
    x, y, firm, _ = sample(0)
    with pytest.raises(ValueError, match="constant column"):
        least_squares(x.assign(b=firm / 7 + 0.1), y, fixed_effects=firm)


@pytest.mark.parametrize(
    ("restrictions", "message"),
    [("c", "no coefficient 'c'"), (["a", {"a": 2}], "follows from"), ([1, 1], "a weight for each")],
)
def test_bad_restrictions_are_refused(restrictions, message):
    with pytest.raises(ValueError, match=message):
        least_squares(*sample(0)[:2]).f_test(restrictions)
