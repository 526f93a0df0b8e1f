"""Every public function that takes a panel, on messy ones."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro import panel
from tests.messy import PERIODS, messy_panels, to_polars, unrelated_assets

few = settings(max_examples=max(settings().max_examples // 2, 25))
horizons = st.integers(1, 3)
METRICS = {
    panel.ic: {},
    panel.k_spread: {"k": 2},
    panel.quantile_spread: {"quantiles": 3},
    panel.directional_hit_rate: {},
    panel.directional_pair_accuracy: {},
    panel.fama_macbeth: {},
}


def forward(messy, rows, horizon):
    return panel.compute_forward_return(messy.frame(rows), horizon)["forward_return"]


def test_no_public_function_is_left_out():
    others = {"compute_forward_return", "sample_non_overlapping", "make_cs_panel", "MetricResult"}
    assert {metric.__name__ for metric in METRICS} | others == set(panel.__all__)


@few
@given(messy_panels(), horizons)
def test_forward_returns_are_a_lookup_by_period(messy, h):
    prices = messy.regular().set_index(["asset_id", "period"])["price"].to_dict()
    expected = [
        (prices.get((asset, t + 1 + h), np.nan) / prices.get((asset, t + 1), np.nan) - 1) / h
        if t >= 0
        else np.nan
        for asset, t in zip(messy.rows["asset_id"], messy.rows["period"], strict=True)
    ]
    result = panel.compute_forward_return(messy.frame(), h)
    np.testing.assert_array_equal(result["forward_return"], expected)
    assert set(result["overlap_periods"]) == {h}


@few
@given(messy_panels(), horizons, st.data())
def test_an_unrelated_asset_changes_no_forward_return(messy, h, data):
    more = pd.concat([messy.rows, data.draw(unrelated_assets(messy))])
    assert forward(messy, more, h)[messy.rows.index].equals(forward(messy, messy.rows, h))


@few
@given(messy_panels(), horizons, st.integers(16, PERIODS - 1))
def test_a_later_date_changes_no_forward_return(messy, h, last):
    earlier = forward(messy, messy.until(last), h).dropna()
    assert len(earlier)
    assert earlier.equals(forward(messy, messy.rows, h)[earlier.index])


@few
@given(messy_panels(), st.integers(2, 3), st.integers(16, PERIODS - 1))
def test_metrics_give_what_they_give_on_the_tidy_panel(messy, stride, last):
    for metric, options in METRICS.items():
        found, tidy, earlier = (
            metric(data, stride, return_col="noise", overlap_periods=1, **options)
            for data in (messy.frame(), messy.tidy(), messy.frame(messy.until(last)))
        )
        assert (found.value, found.n_obs) == (pytest.approx(tidy.value), tidy.n_obs)
        assert list(earlier.series) == pytest.approx(list(found.series[: len(earlier.series)]))
        counts = [found.metadata[f"{kind}_periods"] for kind in ("n", "dropped", "skipped")]
        assert sum(counts) == PERIODS + messy.rows.query("period < 0")["time"].nunique()


@few
@given(messy_panels(), st.integers(2, 4), st.data())
def test_an_unrelated_asset_does_not_shift_the_sample(messy, stride, data):
    more = pd.concat([messy.rows, data.draw(unrelated_assets(messy))])
    kept = panel.sample_non_overlapping(messy.frame(more), stride).query("asset_id != 'Z'")
    assert list(kept.index) == list(messy.regular().query("period % @stride == 0").index)


@few
@given(messy_panels())
def test_a_factor_that_is_the_return_has_no_error(messy):
    data = messy.frame().assign(forward_return=lambda rows: 3 * rows["factor"])
    for metric in (panel.ic, panel.directional_hit_rate, panel.directional_pair_accuracy):
        assert metric(data).value == pytest.approx(1)
    result = panel.fama_macbeth(data)
    assert [result.value, result.metadata["mean_r2"]] == pytest.approx([3, 1])


@settings(max_examples=10)
@given(messy_panels())
def test_polars_and_other_column_names(messy):
    data, names = messy.frame(), {"date_col": "when", "asset_col": "permno"}
    other = to_polars(data.rename(columns={"date": "when", "asset_id": "permno"}))
    data, other = (
        panel.compute_forward_return(data, 2),
        panel.compute_forward_return(other, 2, **names),
    )
    np.testing.assert_array_equal(other["forward_return"], data["forward_return"])
    assert len(panel.sample_non_overlapping(other, **names)) == len(
        panel.sample_non_overlapping(data)
    )
    for metric, options in METRICS.items():
        assert metric(other, **names, **options).value == pytest.approx(
            metric(data, **options).value
        )
