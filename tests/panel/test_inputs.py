"""What all the functions promise about the frames they take."""

import math
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro import panel
from repro.panel import directional_pair_accuracy as accuracy
from tests.panel.strategies import COLUMNS, by_date, frame, panels, strides

METRICS = [accuracy, panel.ic, panel.k_spread, panel.directional_hit_rate, panel.fama_macbeth]
METRICS += [panel.quantile_spread]
FUNCTIONS = [*METRICS, panel.sample_non_overlapping, panel.compute_forward_return]


@pytest.fixture
def data():
    return panel.compute_forward_return(panel.make_cs_panel(12, 30))


@given(panels(), strides, st.integers(0, 99))
def test_a_row_shuffle_changes_nothing(rows, stride, seed):
    data = frame(rows)
    shuffled = data.sample(frac=1, random_state=seed)
    assert repr(accuracy(shuffled, stride)) == repr(accuracy(data, stride))


@pytest.mark.parametrize("metric", METRICS[:4])
def test_row_order_does_not_even_change_the_rounding(metric, data):
    data = data.round({"factor": 0})
    assert metric(data.sample(frac=1, random_state=0), 1) == metric(data, 1)


@given(panels(), strides, st.sampled_from([pl.Int64, pl.Date, pl.Datetime("ms", "UTC")]))
def test_polars_gives_what_pandas_gives(rows, stride, kind):
    schema = dict(zip(COLUMNS, [pl.Int64, pl.String, pl.Float64, pl.Float64], strict=True))
    data = pl.DataFrame(rows, schema=schema, orient="row").cast({"date": kind})
    assert repr(accuracy(data, stride)) == repr(accuracy(frame(rows), stride))


@pytest.mark.parametrize("metric", METRICS)
def test_columns_can_be_named_and_the_stride_is_five(metric, data):
    renamed = data.rename(columns={"factor": "x", "forward_return": "y"})
    assert metric(renamed, factor_col="x", return_col="y") == metric(data, 5)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("library", [pd, pl])
def test_an_empty_panel_is_nan_with_a_reason(metric, library):
    result = metric(library.DataFrame({name: [] for name in COLUMNS}))
    assert math.isnan(result.value)
    assert result.metadata["reason"]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_callers_frame_is_not_changed(function, data):
    data.loc[3, ["price", "factor"]] = np.inf
    data = data[:240].drop(index=range(12, 15)).assign(date=data["date"].astype(str))
    before = data.copy(deep=True)
    function(data, 1)
    pd.testing.assert_frame_equal(data, before, check_exact=True)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_each_function_refuses_a_bad_panel(function, data):
    with pytest.raises(ValueError, match="missing column 'date'"):
        function(data.drop(columns="date"))
    with pytest.raises(ValueError, match=r"duplicate .*2020-01-03.*A0001.* 13 and 360"):
        function(pd.concat([data, data[13:14]]))
    with pytest.raises(ValueError, match="forward_periods"):
        function(data, 0)


@pytest.mark.parametrize("stride", [-1, 1.5, True, "5"])
def test_the_stride_is_a_positive_whole_number(stride, data):
    with pytest.raises(ValueError, match="forward_periods must be a whole number"):
        accuracy(data, stride)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.drop(columns="asset_id"), "missing column 'asset_id'"),
        (lambda data: data.drop(columns="forward_return"), "missing column 'forward_return'"),
        (lambda data: data.set_index(["date", "asset_id"]), "reset_index"),
        (lambda data: data.rename(columns={"price": "factor"}), "more than one column"),
        (lambda data: data.astype({"factor": str}), "must hold numbers"),
        (lambda data: data.astype({"factor": complex}), "must hold numbers"),
        (lambda data: data.assign(factor=data["date"]), "must hold numbers"),
        (lambda data: data.assign(factor=2**53 + data.index), "beyond 2"),
        (lambda _: pl.DataFrame({name: ["1"] for name in COLUMNS}), "must hold numbers"),
        (lambda _: pl.DataFrame({name: [-(2**60)] for name in COLUMNS}), "beyond 2"),
        (lambda _: pl.LazyFrame(), "collect"),
        (lambda data: data.to_dict(), "not dict"),
    ],
)
def test_errors_name_their_cause(change, message, data):
    with pytest.raises((ValueError, TypeError), match=message):
        accuracy(change(data))


@pytest.mark.parametrize(
    "factor",
    [
        *(pd.array([0, 1, None], kind) for kind in ("Int8", "Float32", "boolean", "category")),
        [Decimal(0), Decimal(1), None],
        [0, 0.5, pd.NA],
    ],
)
def test_any_type_of_number_and_of_null(factor):
    result = accuracy(by_date([(0, 1), (0, 2), (0, 0)]).assign(factor=factor))
    assert (result.value, result.metadata["dropped_rows_null"]) == (1, 1)


def test_memory_follows_the_rows_when_the_universe_turns_over_and_one_date_is_wide():
    dates = np.concatenate([np.zeros(20_000, dtype=int), np.arange(3, 60_003) // 3])
    values = np.random.default_rng(0).permutation(len(dates))
    data = pd.DataFrame(dict(zip(COLUMNS, [dates, values, values, values], strict=True)))
    tracemalloc.start()
    result = accuracy(data, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.metadata["n_correct_pairs"] == math.comb(20_000, 2) + 3 * 20_000
    assert peak < 200 * len(data)
