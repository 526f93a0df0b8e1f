import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.stats import autocorrelation, newey_west_error


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=12), st.data())
def test_matches_the_quadratic_form_with_bartlett_weights(values, data):
    lags = data.draw(st.integers(0, len(values) - 1))
    gaps, times = np.array(values) - np.mean(values), np.arange(len(values))
    weights = np.maximum(1 - abs(times[:, None] - times) / (lags + 1), 0)
    variance = gaps @ weights @ gaps / len(values) ** 2
    assert newey_west_error(values, lags) ** 2 == pytest.approx(variance, abs=1e-12)


@pytest.mark.parametrize(
    ("values", "lags", "message"),
    [
        ([1, 2], 2, "below the 2 periods"),
        ([1, 2], -1, "at least 0"),
        ([1, np.nan], 0, "NaN"),
        ([[1, 2], [3, 4]], 0, "one series"),
    ],
)
def test_bad_input_is_refused(values, lags, message):
    with pytest.raises(ValueError, match=message):
        newey_west_error(values, lags)


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=12), st.data())
def test_autocorrelation_matches_its_definition(values, data):
    lag = data.draw(st.integers(1, len(values) - 1))
    gaps = [value - np.mean(values) for value in values]
    products = sum(now * later for now, later in zip(gaps, gaps[lag:], strict=False))
    expected = products / sum(gap**2 for gap in gaps) if len(set(values)) > 1 else np.nan
    assert autocorrelation(values, lag) == pytest.approx(expected, abs=1e-12, nan_ok=True)
