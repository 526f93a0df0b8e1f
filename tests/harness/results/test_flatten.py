from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.harness.errors import ResultError
from repro.harness.results.flatten import flatten
from repro.harness.results.values import Other

LABELS = st.text("abc 1-/", min_size=1, max_size=3)
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
TREES = st.recursive(FLOATS, lambda inner: st.dictionaries(LABELS, inner, min_size=1, max_size=3))


def leaves(tree, path=()):
    if not isinstance(tree, dict):
        return [(path, tree)]
    return [leaf for key, item in tree.items() for leaf in leaves(item, (*path, key))]


@given(st.dictionaries(LABELS, TREES, min_size=1, max_size=3))
def test_a_nested_mapping_names_each_leaf_by_its_path(tree):
    wanted = {path[0] + "".join(f"[{p}]" for p in path[1:]): value for path, value in leaves(tree)}
    assert flatten(tree).values == wanted


@given(
    st.lists(LABELS, min_size=1, max_size=4, unique=True),
    st.lists(LABELS, min_size=1, max_size=4, unique=True),
    st.data(),
)
def test_every_shape_of_one_table_gives_the_same_names_in_any_order(rows, columns, data):
    table = {column: {row: data.draw(FLOATS) for row in rows} for column in columns}
    wanted = {f"{column}[{row}]": table[column][row] for column in columns for row in rows}
    frame = pd.DataFrame(table).loc[
        data.draw(st.permutations(rows)), data.draw(st.permutations(columns))
    ]
    tidy = frame.rename_axis("method").reset_index().melt("method", var_name="metric")
    for shape in (table, frame, dict(frame.items()), frame.unstack(), tidy):
        assert flatten(shape).values == wanted


def test_labels_read_as_people_write_them():
    dated = pd.Series([1], pd.to_datetime(["2020-01-31"]))
    assert list(flatten({"a": dated, "b": pd.Series([1, 2], [5.0, 0.5])}).values) == [
        "a[2020-01-31]",
        "b[5]",
        "b[0.5]",
    ]


def test_a_metric_result_has_its_metadata_beside_its_fields():
    @dataclass
    class MetricResult:
        value: float
        stat: None
        metadata: dict

    result = MetricResult(0.5, None, {"n_pairs": 6})
    assert flatten(result).values == {"value": 0.5, "stat": Other("object", "None"), "n_pairs": 6}
    assert flatten({"ic": result}).values["ic[n_pairs]"] == 6


@pytest.mark.parametrize("value", [np.float32(0.4), np.float64(0.4), np.array(0.4), Decimal("0.4")])
def test_numbers_of_any_type(value):
    assert flatten({"x": value}).values == {"x": 0.4}


def test_a_float32_column_keeps_its_decimal_value():
    assert flatten(pd.Series({"x": 0.4}, dtype="float32")).values == {"x": 0.4}


@pytest.mark.parametrize(
    "value",
    [
        np.True_,
        np.ma.masked,
        np.timedelta64(1, "s"),
        pd.NA,
        pd.NaT,
        1 + 0j,
        b"1",
        10**400,
        Decimal("NaN"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_look_alikes_are_not_numbers(value):
    assert isinstance(flatten({"x": value}).values["x"], Other)


@pytest.mark.parametrize("dtype", ["bool", "boolean", "object"])
def test_a_column_of_bools_is_not_numbers(dtype):
    assert flatten(pd.DataFrame({"x": [True]}, dtype=dtype)).values == {
        "x[0]": Other("bool", "True")
    }


@pytest.mark.parametrize(
    "returned",
    [
        {1: 1, "1": 2},
        pd.Series([1, 2], ["a", "a"]),
        pd.DataFrame([[1, 2]], columns=["a", "a"]),
        pd.DataFrame({"method": "m", "metric": "r2", "value": [1, 2]}),
    ],
)
def test_two_results_with_one_name(returned):
    with pytest.raises(ResultError, match="two results have the name"):
        flatten(returned)


def test_limits():
    loop = {}
    loop["again"] = loop
    with pytest.raises(ResultError, match="nested deeper"):
        flatten(loop)
    with pytest.raises(ResultError, match="1,000,000 results"):
        flatten(pd.DataFrame(np.zeros((1001, 1000))))
