import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from repro.panel import fama_macbeth, make_cs_panel
from repro.stats import least_squares, newey_west_error
from tests.panel import oracles
from tests.panel.strategies import frame, panels, strides


@pytest.fixture
def data():
    """Unbalanced and shuffled, with two controls that are correlated with the factor."""
    rng, data = np.random.default_rng(0), make_cs_panel(25, 30)
    size, value, noise = rng.normal(size=(3, len(data))) + data["factor"].to_numpy()
    data = data.assign(size=size + 5, value=value, forward_return=noise + size - 2 * value)
    return data.sample(frac=0.7, random_state=0)


@given(panels(), strides)
def test_matches_a_line_fitted_to_each_date(rows, stride):
    sections = [s for s in oracles.sections(rows, stride) if len({f for f, _ in s}) > 1]
    slopes = [np.polyfit(*zip(*section, strict=True), 1)[0] for section in sections]
    result = fama_macbeth(frame(rows), stride)
    assert result.n_obs == len(slopes)
    varied = [s for s in sections if len({r for _, r in s}) > 1]
    r2 = [np.corrcoef(*zip(*section, strict=True))[0, 1] ** 2 for section in varied]
    assert not r2 or result.metadata["mean_r2"] == pytest.approx(np.mean(r2), abs=1e-12)
    mean = np.mean(slopes) if slopes else math.nan
    assert result.value == pytest.approx(mean, abs=1e-12, nan_ok=True)
    if (t := oracles.t_statistic(slopes)) is not None:
        assert result.stat == pytest.approx(t, abs=1e-7)


@pytest.mark.parametrize("lags", [0, 3])
def test_controls_and_newey_west_errors(data, lags):
    names = ["factor", "size", "value"]
    fits = [least_squares(rows[names], rows["forward_return"]) for _, rows in data.groupby("date")]
    intercept, slope, size, value = np.array([fit.coefficients for fit in fits]).T
    result = fama_macbeth(data, 1, controls=names[1:], newey_west_lags=lags)
    expected = {
        "intercept": intercept.mean(),
        "std_error": newey_west_error(slope, lags),
        "plain_std_error": slope.std(ddof=1) / math.sqrt(30),
        "intercept_std_error": newey_west_error(intercept, lags),
        "mean_r2": np.mean([fit.r2 for fit in fits]),
        "mean_adjusted_r2": np.mean([fit.adjusted_r2 for fit in fits]),
        "slope_size": size.mean(),
        "slope_value": value.mean(),
        "std_error_value": newey_west_error(value, lags),
    }
    assert {name: result.metadata[name] for name in expected} == pytest.approx(expected, 1e-10)
    assert result.stat == pytest.approx(slope.mean() / expected["std_error"], 1e-10)


def test_a_large_level_does_not_disturb_the_slope(data):
    shifted = fama_macbeth(data.assign(factor=data["factor"] + 1e7), 1)
    assert shifted.value == pytest.approx(fama_macbeth(data, 1).value, 1e-7)


def test_collinear_controls_give_nan_with_the_reason(data):
    result = fama_macbeth(data.assign(size=0.1 + data["factor"] / 3), 1, controls="size")
    assert math.isnan(result.value)
    assert "collinear" in result.metadata["reason"]


def test_a_date_with_a_constant_factor_is_dropped_and_counted(data):
    flat = data.assign(factor=data["factor"].where(data["date"] > "2020-01-11", 0.1))
    assert fama_macbeth(flat, 1).metadata["dropped_periods"] == 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"newey_west_lags": -1}, "newey_west_lags"),
        ({"newey_west_lags": 30}, "30 periods"),
        ({"controls": ["factor"]}, "twice"),
        ({"controls": ["beta"]}, "missing column 'beta'"),
    ],
)
def test_bad_options_are_refused(data, options, message):
    with pytest.raises(ValueError, match=message):
        fama_macbeth(data, 1, **options)


@pytest.mark.parametrize(
    "kinds", [["sector"], ["sector", "country"], ["country", "sector", "half"]]
)
def test_categorical_controls_are_dummies_on_each_date(data, kinds):
    rng = np.random.default_rng(1)
    data = data.assign(sector=rng.choice([*"abcdef", None], len(data)))
    data = data.assign(
        country=pd.Categorical(rng.integers(3, size=len(data))),
        half=data["sector"].isin([*"abc"]).astype(str),
    )
    expected = []
    for _, rows in data.dropna().groupby("date"):
        x = np.c_[rows[["factor", "size"]], pd.get_dummies(rows[kinds])].astype(float)
        y = rows["forward_return"].to_numpy()
        line, _, rank, _ = np.linalg.lstsq(x, y, rcond=None)
        if rank == np.linalg.matrix_rank(x[:, 2:]) + 2:
            r2 = 1 - np.var(y - x @ line) / y.var()
            adjusted = 1 - (1 - r2) * (len(y) - 1) / (len(y) - rank) if len(y) > rank else np.nan
            expected.append([*line[:2], (x[:, 2:] @ line[2:]).mean(), r2, adjusted])
    found = fama_macbeth(data, 1, controls=["size", *kinds]).per_date
    columns = ["value", "slope_size", "intercept", "r2", "adjusted_r2"]
    np.testing.assert_allclose(found[columns], expected, atol=1e-8)


def test_a_factor_that_is_constant_in_each_sector_has_no_premium(data):
    data = data.assign(sector=data["asset_id"].str[-1])
    data["factor"] = data["sector"].astype(int) / 7
    data["factor"] -= data.groupby("date")["factor"].transform("mean")
    assert "collinear" in fama_macbeth(data, 1, controls="sector").metadata["reason"]
