import math
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.panel import directional_pair_accuracy
from tests.panel import oracles
from tests.panel.strategies import by_date, frame, panels, strides

COUNTS = ["n_pairs", "n_correct_pairs", "factor_tie_pairs", "return_tie_pairs", "both_tie_pairs"]


def assert_matches_brute_force(rows, stride):
    result = directional_pair_accuracy(frame(rows), stride)
    dates = [oracles.pair_counts(section) for section in oracles.sections(rows, stride)]
    total = sum(dates, Counter())
    accuracies = [date["n_correct_pairs"] / date["n_pairs"] for date in dates if date["n_pairs"]]
    assert {name: result.metadata[name] for name in COUNTS} == {n: total[n] for n in COUNTS}
    assert (result.stat, result.p_value, result.n_obs) == (None, None, total["n_pairs"])
    assert result.metadata["n_periods"] == len(accuracies)
    assert result.metadata["dropped_periods"] == len(dates) - len(accuracies)
    assert list(result.series) == accuracies
    if accuracies:
        assert result.value == total["n_correct_pairs"] / total["n_pairs"]
        assert result.metadata["mean_per_date_accuracy"] == pytest.approx(fmean(accuracies), 1e-12)
    else:
        assert math.isnan(result.value)


@given(panels(), strides)
def test_matches_brute_force(rows, stride):
    assert_matches_brute_force(rows, stride)


@pytest.mark.parametrize("digits", [0, 15], ids=["ties", "no ties"])
def test_matches_brute_force_on_dates_of_very_different_sizes(digits):
    rng = np.random.default_rng(0)
    rows = [
        (day, asset, *rng.normal(size=2).round(digits).tolist())
        for day, size in enumerate([70, 2, 33, 1, 140, 65, 38, 130, 9, 60])
        for asset in range(size)
    ]
    assert_matches_brute_force(rows, 1)


@given(panels(), strides)
def test_pairs_and_rows_add_up(rows, stride):
    counts = directional_pair_accuracy(frame(rows), stride).metadata
    sizes = [len(section) for section in oracles.sections(rows, stride)]
    tied = counts["factor_tie_pairs"] + counts["return_tie_pairs"] - counts["both_tie_pairs"]
    assert counts["n_pairs"] + tied == sum(math.comb(size, 2) for size in sizes)
    assert counts["dropped_rows_null"] + sum(sizes) == len(oracles.sampled(rows, stride))


@given(
    panels(),
    st.sampled_from(["factor", "forward_return"]),
    st.sampled_from([np.sinh, lambda x: x**3, lambda x: x * 1e-300, lambda x: 1 + x * 2**-50]),
)
def test_a_strictly_increasing_transform_changes_nothing(rows, name, transform):
    data = frame(rows)
    changed = data.assign(**{name: transform(data[name])})
    assert repr(directional_pair_accuracy(changed, 1)) == repr(directional_pair_accuracy(data, 1))


@given(panels(), strides)
def test_negating_the_factor_gives_one_minus_the_value(rows, stride):
    data = frame(rows)
    value = directional_pair_accuracy(data, stride).value
    negated = directional_pair_accuracy(data.assign(factor=-data["factor"]), stride).value
    assert negated == pytest.approx(1 - value, abs=1e-15, nan_ok=True)


@pytest.mark.parametrize(
    ("section", "reason"), [([(1, 1), (1, 2)], "tied"), ([(1, 1), (None, 2)], "two usable rows")]
)
def test_no_comparable_pair_is_nan_with_its_reason(section, reason):
    result = directional_pair_accuracy(by_date(section))
    assert math.isnan(result.value)
    assert reason in result.metadata["reason"]
