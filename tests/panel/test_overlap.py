"""Returns that overlap must not make a test reject a true null."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.signal import lfilter

from repro import panel

TESTS = [panel.ic, panel.k_spread, panel.quantile_spread, panel.directional_hit_rate]
TESTS += [panel.fama_macbeth]


def null_panel(seed, assets=20, dates=750):
    """Prices, and a factor of persistence 0.98 that knows nothing of them."""
    rng = np.random.default_rng(seed)
    factors = lfilter([1], [1, -0.98], rng.normal(size=(dates + 200, assets)), axis=0)[200:]
    prices = np.cumprod(1 + rng.normal(0, 0.02, (dates, assets)), axis=0)
    date, asset = np.divmod(np.arange(dates * assets), assets)
    columns = {"date": date, "asset_id": asset, "price": prices.ravel(), "factor": factors.ravel()}
    return pd.DataFrame(columns)


def users_own(data, horizon):
    prices = data.groupby("asset_id")["price"]
    return data.assign(forward_return=prices.shift(-horizon) / data["price"] - 1)


@pytest.mark.parametrize("horizon", [21, 63])
def test_a_true_null_is_rejected_in_at_most_8_percent_at_any_stride(horizon):
    """The tests take turns on 400 panels, so a rate of 5% is measured to within 1.1 points."""
    rejections = []
    for seed in range(400):
        data, test = users_own(null_panel(seed), horizon), TESTS[seed % len(TESTS)]
        results = [test(data, stride, overlap_periods=horizon) for stride in (None, 1, 5)]
        rejections.append([result.p_value < 0.05 for result in results])
    rates = np.mean(rejections, axis=0)
    assert rates.min() > 0.02
    assert rates.max() <= 0.08


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("stride", [None, 1, 5])
@pytest.mark.parametrize("horizon", [21, 63])
def test_the_horizon_of_the_users_own_returns_is_seen_in_the_data(test, stride, horizon):
    data = users_own(null_panel(horizon), horizon)
    assert test(data, stride) == test(data, stride, overlap_periods=horizon)


@pytest.mark.parametrize("library", [pd, pl])
@pytest.mark.parametrize("horizon", [1, 3, 21])
def test_the_frame_carries_its_horizon_where_the_data_are_too_few_to_show_it(library, horizon):
    columns = null_panel(0, assets=2, dates=48).to_dict("list")
    data = panel.compute_forward_return(library.DataFrame(columns), horizon)
    for metric in (panel.fama_macbeth, panel.directional_pair_accuracy):
        assert repr(metric(data)) == repr(metric(data, horizon))
        assert metric(panel.sample_non_overlapping(data)).series.equals(metric(data).series)


def plus(data, extra):
    return data.assign(forward_return=data["forward_return"] + extra)


CHANGES = {
    "shuffled with gaps": (lambda data: data.sample(frac=0.7, random_state=0), 21, 21),
    "one asset": (lambda data: data[data["asset_id"] == 0], 21, 21),
    "every third date": (lambda data: data[data["date"] % 3 == 0], 7, 7),
    "every sixth date": (lambda data: data[data["date"] % 6 == 0], 4, 4),
    "signs": (lambda data: data.assign(forward_return=np.sign(data["forward_return"])), 18, 24),
    "with noise": (
        lambda data: plus(data, np.random.default_rng(0).normal(0, 0.06, 15_000)),
        18,
        24,
    ),
    "blended": (lambda data: plus(data, 3 * users_own(data, 2)["forward_return"]), 16, 24),
    "null on four dates in five": (
        lambda data: plus(data, np.where(data["date"] % 5, np.nan, 0)),
        20,
        25,
    ),
    "assets take turns": (lambda data: data[(data["date"] + data["asset_id"]) % 2 == 0], 20, 22),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_overlap_is_seen_in_returns_that_were_worked_on(change):
    work, least, most = CHANGES[change]
    result = panel.directional_hit_rate(work(users_own(null_panel(0), 21)), 1)
    assert least <= result.metadata["overlap_periods"] <= most


def test_a_monthly_factor_in_a_daily_panel_has_the_test_of_its_own_dates():
    data = users_own(null_panel(0), 21)
    monthly = data.assign(factor=data["factor"].where(data["date"] % 21 == 0))
    assert panel.ic(monthly, 1).p_value == panel.ic(data, 21).p_value


def test_the_data_outrank_a_horizon_that_went_stale():
    replaced = users_own(panel.compute_forward_return(null_panel(0), 5), 63)
    assert panel.ic(replaced) == panel.ic(replaced, 63)
    monthly = panel.compute_forward_return(null_panel(0), 21).query("date % 21 == 0")
    assert panel.ic(monthly) == panel.ic(monthly, 1, overlap_periods=1)


def test_neither_an_assets_own_mean_nor_a_level_is_an_overlap():
    data = null_panel(0, assets=200, dates=10)
    noise = np.random.default_rng(0).normal(size=len(data))
    for outcome in (noise + data["asset_id"] / 50, data["price"] * (1 + data["asset_id"])):
        frame = data.assign(forward_return=outcome)
        assert panel.fama_macbeth(frame, 1) == panel.fama_macbeth(frame, 1, overlap_periods=1)


def test_returns_over_most_of_the_panel_have_no_test():
    data = users_own(null_panel(0, dates=300), 252).dropna()
    result = panel.ic(data)
    assert (result.n_obs, result.p_value) == (48, None)
    assert "the returns overlap" in result.metadata["reason"]


@pytest.mark.parametrize(("horizon", "stride", "lags"), [(21, 1, 20), (63, 5, 12), (63, 1, 126)])
def test_newey_west_lags_that_cover_the_overlap_keep_the_level(horizon, stride, lags):
    results = [
        panel.fama_macbeth(
            users_own(null_panel(seed, assets=5), horizon),
            stride,
            newey_west_lags=lags,
            overlap_periods=horizon,
        )
        for seed in range(300)
    ]
    assert np.mean([abs(result.stat) > 1.96 for result in results]) > 0.08
    assert 0.01 < np.mean([result.p_value < 0.05 for result in results]) <= 0.08


def test_newey_west_lags_must_cover_the_overlap():
    data = users_own(null_panel(0), 21)
    with pytest.raises(ValueError, match=r"overlap.*at least 20"):
        panel.fama_macbeth(data, 1, newey_west_lags=3)
    assert panel.fama_macbeth(data, 1, newey_west_lags=3, overlap_periods=1).p_value > 0


@pytest.mark.parametrize("test", TESTS)
def test_returns_that_do_not_overlap_are_all_used_and_a_stride_counts_what_it_skips(test):
    data = users_own(null_panel(0, dates=241), 1).dropna()
    assert test(data).metadata["n_periods"] == 240
    assert test(data, 5).metadata["skipped_periods"] == 192


def test_pair_accuracy_takes_every_fifth_date_unless_a_horizon_is_stated():
    data = users_own(null_panel(0, dates=241), 1).dropna()
    assert panel.directional_pair_accuracy(data).metadata["n_periods"] == 48
    assert panel.directional_pair_accuracy(data, overlap_periods=1).metadata["n_periods"] == 240
