"""Duplicate and null keys, through each shortcut that spares the hashing of every id."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.panel import (
    compute_forward_return,
    directional_hit_rate,
    fama_macbeth,
    ic,
    make_cs_panel,
)
from repro.panel.integer_codes import factorize_integers, packed_text

KINDS = [
    *((pd, kind) for kind in (object, "string", "category", "Int64", float)),
    *((pl, kind) for kind in (pl.String, pl.Categorical, pl.Int64, pl.Float64)),
]
ids = st.lists(st.sampled_from([*range(6), None]), min_size=1, max_size=4)
listings = st.one_of(
    st.lists(ids, min_size=1, max_size=3),
    st.lists(ids.map(lambda each: sorted(each, key=str)), min_size=1, max_size=3),
    ids.map(lambda each: [each] * 3),
)


def build(keys, library, kind):
    dates, assets = zip(*keys, strict=True)
    columns = {"date": dates, "factor": [1] * len(keys), "forward_return": [1] * len(keys)}
    texts = [None if asset is None else str(asset) for asset in assets]
    if library is pl:
        series = pl.Series(texts, dtype=pl.String).cast(kind)
        return pl.DataFrame(columns | {"asset_id": series})
    values = assets if kind in ("Int64", float) else texts
    return pd.DataFrame(columns | {"asset_id": pd.Series(values, dtype=kind)})


@given(listings, st.booleans())
def test_duplicates_are_refused_and_null_ids_are_dropped(listing, backwards):
    keys = [(date, asset) for date, assets in enumerate(listing) for asset in assets]
    named = [key for key in keys if key[1] is not None]
    for kind in KINDS:
        data = build(keys[::-1] if backwards else keys, *kind)
        if len(set(named)) < len(named):
            with pytest.raises(ValueError, match="duplicate"):
                directional_hit_rate(data, 1)
        else:
            result = directional_hit_rate(data, 1)
            assert result.n_obs == len(named), kind
            assert result.metadata["dropped_rows_null"] == len(keys) - len(named), kind


@pytest.mark.parametrize("kind", KINDS)
def test_a_duplicate_that_is_not_beside_its_twin(kind):
    with pytest.raises(ValueError, match="positions 1 and 3"):
        ic(build([(0, 1), (1, 2), (1, 3), (1, 2)], *kind))


@pytest.mark.parametrize("kind", KINDS)
def test_a_duplicate_on_a_later_date_of_a_balanced_panel(kind):
    with pytest.raises(ValueError, match="positions 4 and 5"):
        ic(build([(0, 1), (0, 2), (1, 1), (1, 2), (2, 1), (2, 1)], *kind))


def test_a_shuffled_panel_in_which_each_asset_lives_for_one_date():
    data = make_cs_panel(5, 100).rename(columns={"price": "forward_return"})
    sparse = data.assign(asset_id=range(len(data))).sample(frac=1, random_state=0)
    assert ic(sparse, 1) == ic(data, 1, overlap_periods=1)
    with pytest.raises(ValueError, match="positions 7 and 500"):
        ic(pd.concat([sparse, sparse[7:8]]), 1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_null_id_alone_on_its_date(kind):
    assert ic(build([(0, 1), (0, 2), (1, None)], *kind), 1).metadata["dropped_rows_null"] == 1


@pytest.mark.parametrize("rows", [[0], [0, 12, 119]])
@pytest.mark.parametrize("stride", [1, 2])
def test_rows_with_no_date_are_dropped_and_counted(rows, stride):
    data = make_cs_panel(12, 10).rename(columns={"price": "forward_return"})
    result = ic(data.assign(date=data["date"].mask(data.index.isin(rows))), stride)
    assert result.value == ic(data.drop(index=rows), stride).value
    assert result.metadata["dropped_rows_null"] == len(rows)


def test_equal_ids_are_one_asset_whether_or_not_they_are_one_object():
    data = make_cs_panel(100, 50).rename(columns={"price": "forward_return"})[::-1]
    ids = np.array([f"A{number}" for number in range(100)] * 50, dtype=object)
    assert ic(data.assign(asset_id=pd.Series(ids, dtype=object))) == ic(data)
    ids[8] = "".join(["A", "7"])
    with pytest.raises(ValueError, match=r"duplicate.*A7"):
        ic(data.assign(asset_id=pd.Series(ids, dtype=object)))


def test_keys_and_dates_too_many_for_narrow_integers():
    """2**16 dates put assets 0 and 2**16 exactly 2**32 apart; 70,000 overflow a 16-bit sort."""
    for count in (2**16, 70_000):
        dates = np.tile(np.arange(count), 2)
        signs = np.repeat([0.0, 1.0], count)
        columns = {"date": dates, "factor": signs, "forward_return": signs * dates}
        data = pd.DataFrame(columns | {"asset_id": np.r_[: 2 * count - 1, 0]})
        result = fama_macbeth(data, 1)
        assert (result.value, result.n_obs) == ((count - 1) / 2, count)


@given(st.lists(st.text("ab\0é", max_size=5), min_size=1, max_size=9), st.integers(0, 2))
def test_packed_arrow_strings_are_equal_exactly_when_the_strings_are(texts, skipped):
    pytest.importorskip("pyarrow")
    parts = [pd.Series(part, dtype="string[pyarrow]") for part in (texts, texts[:skipped])]
    for values in (parts[0].array[skipped:], pd.concat(parts).array):
        packed = packed_text(values)
        if len(values) and all(0 < len(text.encode()) <= 8 and "\0" not in text for text in values):
            assert list(pd.factorize(packed)[0]) == list(values.factorize()[0])
        else:
            assert packed is None


@given(st.integers(0, 99), st.sampled_from([1, 50, 3000, 10**6]), st.booleans())
def test_integer_codes_lead_back_to_their_values(seed, distinct, in_runs):
    values = np.random.default_rng(seed).integers(-distinct, distinct, 20_000) * 86_400_000_000
    values = np.sort(values) if in_runs else values
    codes, labels = factorize_integers(values)
    assert (labels[codes] == values).all()
    assert pd.Index(labels).is_unique


@pytest.mark.parametrize(
    "arrange",
    [
        lambda data: data.sample(frac=1, random_state=0),
        lambda data: data.sort_values(["asset_id", "date"]),
    ],
    ids=["shuffled", "by asset"],
)
def test_a_long_panel_in_another_order(arrange):
    data = compute_forward_return(make_cs_panel(100, 60), 1)
    rows = arrange(data).reset_index(drop=True)
    assert ic(rows) == ic(data)
    assert (
        ic(rows.assign(date=rows["date"].mask(rows.index == 9))).metadata["dropped_rows_null"]
        == 201
    )
    with pytest.raises(ValueError, match="duplicate"):
        ic(rows.replace({"A0007": "A0008"}))


def test_a_long_shuffled_panel_gives_what_a_sorted_one_does():
    panel = compute_forward_return(make_cs_panel(400, 300, seed=1), forward_periods=1)
    shuffled = panel.sample(frac=1, random_state=1)
    assert fama_macbeth(shuffled).value == pytest.approx(fama_macbeth(panel).value, rel=1e-12)
    with pytest.raises(ValueError, match="duplicate"):
        fama_macbeth(pd.concat([shuffled, shuffled[:1]]))
