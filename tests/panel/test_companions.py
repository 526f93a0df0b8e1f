"""ic, k_spread, quantile_spread and directional_hit_rate."""

import math
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.panel import directional_hit_rate, ic, k_spread, make_cs_panel, quantile_spread
from tests.panel import oracles
from tests.panel.strategies import by_date, frame, panels, strides


def assert_is_mean_of(result, series):
    assert result.n_obs == result.metadata["n_periods"] == len(series)
    assert list(result.series) == pytest.approx(series, abs=1e-12)
    mean = fmean(series) if series else math.nan
    assert result.value == pytest.approx(mean, abs=1e-12, nan_ok=True)
    if (t := oracles.t_statistic(series)) is not None:
        assert result.stat == pytest.approx(t, abs=1e-9)


@given(panels(), strides)
def test_ic_matches_brute_force(rows, stride):
    series = map(oracles.spearman, oracles.sections(rows, stride))
    assert_is_mean_of(ic(frame(rows), stride), [each for each in series if each is not None])


@given(panels(max_assets=6), strides, st.integers(1, 2))
def test_k_spread_is_the_mean_over_all_ways_to_break_ties(rows, stride, k):
    series = [oracles.spread(s, k) for s in oracles.sections(rows, stride) if len(s) >= 2 * k]
    assert_is_mean_of(k_spread(frame(rows), stride, k=k), series)


@given(panels(max_assets=6), strides, st.integers(2, 3))
def test_quantile_spread_is_the_mean_over_all_ways_to_break_ties(rows, stride, quantiles):
    sections = [s for s in oracles.sections(rows, stride) if len(s) >= quantiles]
    means = [oracles.quantile_means(section, quantiles) for section in sections]
    result = quantile_spread(frame(rows), stride, quantiles=quantiles)
    assert_is_mean_of(result, [each[-1] - each[0] for each in means])
    if means:
        assert result.metadata["q2"] == pytest.approx(fmean(each[1] for each in means), abs=1e-12)


def test_weighted_quantiles_share_the_weight_of_a_tie():
    data = by_date([(0, 1), (1, 2), (1, 4), (2, 8)], [(0, 0), (1, 1), (2, 3)])
    data["size"] = [1, 2, 6, 4, 3, 1, 1]
    result = quantile_spread(data, 1, quantiles=2, weight_col="size")
    expected = [[(1 + 2 + 12) / 5, (2 + 12 + 32) / 8], [1 / 4, 3]]
    np.testing.assert_allclose(result.per_date[["q1", "q2"]], expected)
    with pytest.raises(ValueError, match="not positive"):
        quantile_spread(data.assign(size=0), weight_col="size")


@given(panels(), strides)
def test_the_series_is_labelled_by_the_dates_that_were_used(rows, stride):
    days = sorted({row[0] for row in oracles.sampled(rows, stride)})
    used = {
        day: len(section)
        for day, section in zip(days, oracles.sections(rows, stride), strict=True)
        if oracles.spearman(section) is not None
    }
    sizes = ic(frame(rows), stride).per_date["n_assets"]
    assert {(date - pd.Timestamp(0)).days: size for date, size in sizes.items()} == used


def test_k_spread_takes_five_a_leg_by_default():
    assert k_spread(by_date([(i, i) for i in range(12)])).value == 9 - 2


def test_the_p_value_is_two_sided_on_one_degree_fewer_than_the_dates():
    result = k_spread(by_date([(0, 0), (1, -1)], [(0, 0), (1, -3)]), 1, k=1)
    assert (result.value, result.stat) == (-2, -2)
    assert result.p_value == pytest.approx(1 - 2 * math.atan(2) / math.pi, abs=1e-12)


@pytest.mark.parametrize(("dates", "reason"), [(1, "only one date"), (3, "the same result")])
def test_there_is_no_test_without_variation(dates, reason):
    result = k_spread(by_date(*[[(0, 0), (1, 0.1)]] * dates), 1, k=1)
    assert (result.value, result.stat, result.p_value) == (pytest.approx(0.1), None, None)
    assert reason in result.metadata["reason"]


@given(panels(), strides)
def test_hit_rate_matches_brute_force(rows, stride):
    sections = oracles.sections(rows, stride)
    dates = [signs for s in sections if (signs := [(f > 0, r > 0) for f, r in s if f and r])]
    pooled = [signs for date in dates for signs in date]
    result = directional_hit_rate(frame(rows), stride)
    assert (result.n_obs, result.metadata["n_periods"]) == (len(pooled), len(dates))
    assert result.metadata["dropped_rows_zero"] == sum(map(len, sections)) - len(pooled)
    if not pooled:
        assert math.isnan(result.value)
        return
    assert result.value == fmean(x == y for x, y in pooled)
    assert list(result.series) == [fmean(x == y for x, y in date) for date in dates]
    p, q = map(fmean, zip(*pooled, strict=True))
    excess = result.value - result.metadata["expected_hit_rate"]
    sums = [sum(2 * (x - p) * (y - q) - excess for x, y in date) for date in dates]
    if (squares := sum(u * u for u in sums)) > 1e-9:
        error = math.sqrt(squares * len(dates) / (len(dates) - 1)) / len(pooled)
        assert result.stat == pytest.approx(excess / error, abs=1e-9)
    else:
        assert result.stat is None


def test_hit_rate_counts_a_date_too_wide_for_a_byte():
    result = directional_hit_rate(by_date([(1, 1)] * 300 + [(-1, 1)] * 100))
    assert (result.value, result.n_obs, result.stat) == (0.75, 400, None)
    assert "only one sign" in result.metadata["reason"]


def test_hit_rate_keeps_its_size_under_shared_shocks_and_a_rising_market():
    rng, data = np.random.default_rng(0), make_cs_panel(30, 60)

    def unrelated():
        return 0.5 + (rng.normal(size=(60, 1)) + rng.normal(size=(60, 30))).ravel()

    draws = (data.assign(factor=unrelated(), forward_return=unrelated()) for _ in range(300))
    results = (directional_hit_rate(draw, 1, overlap_periods=1) for draw in draws)
    assert 0.015 < fmean(result.p_value < 0.05 for result in results) < 0.1
