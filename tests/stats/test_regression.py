from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from repro.stats import least_squares

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(20, 2)), RNG.normal(size=20)


def exact(design, y):
    """The oracle: the normal equations by elimination, in rational arithmetic."""
    data = np.vectorize(Fraction)(np.column_stack([design, y]))
    system = data[:, :-1].T @ data
    for i in range(len(system)):
        pivot = system[i] / system[i, i]
        system = system - np.outer(system[:, i], pivot)
        system[i] = pivot
    return system[:, -1].astype(float)


@given(st.integers(0, 10**6), st.integers(1, 3), st.booleans())
def test_every_field_matches_exact_arithmetic(seed, k, intercept):
    rng = np.random.default_rng(seed)
    x = rng.normal(1, 1, (9, k)) * 10.0 ** rng.integers(-6, 7, k)
    y = rng.normal(1, 1, 9)
    design = np.column_stack([np.ones(9), x]) if intercept else x
    coefficients = exact(design, y)
    errors = y - design @ coefficients
    left = errors @ errors / ((y - intercept * y.mean()) ** 2).sum()
    fit = least_squares(x, y, intercept=intercept)
    assert_allclose(fit.coefficients, coefficients, rtol=1e-8)
    assert_allclose(fit.residuals, errors, atol=1e-11)
    assert_allclose(fit.r2, 1 - left, atol=1e-12)
    assert_allclose(fit.adjusted_r2, 1 - left * (9 - intercept) / (9 - intercept - k), atol=1e-12)


@pytest.mark.parametrize("gap", [1e-1, 1e-3, 1e-5])
def test_nearly_collinear_columns_keep_their_digits(gap):
    x = np.column_stack([X[:, 0], X[:, 0] + gap * X[:, 1]])
    expected = exact(np.column_stack([np.ones(20), x]), Y)
    assert_allclose(least_squares(x, Y).coefficients, expected, rtol=1e-14 / gap)


def test_each_column_of_y_is_a_fit_of_its_own():
    both, second = least_squares(X, np.column_stack([Y, Y**2])), least_squares(X, Y**2)
    for name in ("coefficients", "residuals", "r2", "adjusted_r2"):
        assert_allclose(getattr(both, name)[..., 1], getattr(second, name), atol=1e-12)


def test_the_inputs_are_left_alone():
    x, y = X.copy(), Y.copy()
    least_squares(x, y)
    assert (x == X).all()
    assert (y == Y).all()


def test_r2_tells_a_small_spread_on_a_large_level_from_a_constant():
    x = np.tile([0.0, 1.0], 5000)
    assert least_squares(x, 1e12 + x / 4).r2 == pytest.approx(1)
    assert np.isnan(least_squares(x, np.full(len(x), 1e12 + 0.1)).r2)


def test_edge_cases():
    assert np.isnan(least_squares(X, 0.1 + np.spacing(0.1) * (Y > 0)).r2)
    assert np.isnan(least_squares(X[:3], Y[:3]).adjusted_r2)
    assert_allclose(least_squares(X[:, :0], Y).coefficients, [Y.mean()])


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (np.column_stack([X, X @ [0.1, 0.7]]), Y, "collinear"),
        (np.column_stack([X, X @ [0.1, 0.7] + 1e9]), Y, "collinear"),
        (np.column_stack([X, np.full(20, 0.1)]), Y, "constant"),
        (np.zeros(20), Y, "constant"),
        (X[:2], Y[:2], "3 coefficients cannot be estimated from 2 rows"),
        (X, Y[1:], "20 rows and y has 19"),
        (X, np.where(np.arange(20) == 4, np.nan, Y), "y has a NaN or an infinity in row 4"),
        (X[None], Y, "vector or a matrix"),
        (X, ["a"] * 20, "only numbers"),
        (pd.DataFrame(X), pd.Series(Y)[::-1], "different row labels"),
    ],
)
def test_bad_input_is_refused(x, y, message):
    with pytest.raises(ValueError, match=message):
        least_squares(x, y)
