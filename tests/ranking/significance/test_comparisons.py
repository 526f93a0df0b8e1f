"""Friedman's test, its diagram, and the signed-rank test."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from repro.ranking import critical_value, friedman_test, plot_critical_difference, signed_rank_test
from tests.ranking.strategies import fewer

SHAPES = st.tuples(st.integers(2, 8), st.integers(3, 5))
TABLES = arrays(int, SHAPES, elements=st.integers(0, 5), fill=st.nothing())
STEADY = pd.DataFrame([[4, 3, 2, 1]] * 9, columns=["a", "b", "c", r"$\d$"])


@fewer
@given(TABLES)
def test_friedman_agrees_with_scipy_and_with_an_anova_of_the_ranks(table):
    ranks = stats.rankdata(-table, axis=1)
    assume(np.ptp(ranks, axis=0).any())
    (n, k), means = table.shape, ranks.mean(axis=0)
    test = friedman_test(table, better="higher")
    assert test.ranks.to_numpy().tolist() == ranks.tolist()
    assert [test.statistic, test.p_value] == pytest.approx(list(stats.friedmanchisquare(*table.T)))
    f = n * means.var(ddof=1) / (np.sum((ranks - means) ** 2) / (n - 1) / (k - 1))
    assert test.f_statistic == pytest.approx(f)
    assert test.f_p_value == pytest.approx(stats.f.sf(f, k - 1, (k - 1) * (n - 1)))
    plain = friedman_test(-table, better="lower", tie_correction=False)
    demsar = 12 * n / (k * (k + 1)) * (means @ means - k * (k + 1) ** 2 / 4)
    assert plain.statistic == pytest.approx(demsar)


def test_data_sets_that_all_agree_have_an_infinite_f():
    test = friedman_test(STEADY, better="higher")
    assert (test.statistic, test.f_statistic, test.f_p_value) == (27, np.inf, 0)


def test_the_critical_value_is_exceeded_by_chance_as_often_as_alpha_says():
    ranges = np.ptp(np.random.default_rng(0).standard_normal((40_000, 6)), axis=1) / np.sqrt(2)
    assert np.mean(ranges > critical_value(6, alpha=0.1)) == pytest.approx(0.1, abs=0.005)


def test_pairs_are_adjusted_by_holms_steps():
    pairs = friedman_test(STEADY, better="higher").pairwise(control="b").loc["b"]
    assert pairs["z"].tolist() == pytest.approx(np.array([1, -1, -2]) / np.sqrt(20 / 54))
    assert pairs["p_value"].tolist() == pytest.approx(2 * stats.norm.sf(pairs["z"].abs()))
    assert pairs["p_holm"].tolist() == pytest.approx(pairs["p_value"] * [2, 2, 3])


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([[1, 2]], "at least 2 data sets"),
        ([[1, 2], [np.nan, 1]], "NaN"),
        ([[1, 1], [2, 2]], "tie on every data set"),
        (pd.DataFrame([[1, 2], [2, 1]], columns=["a", "a"]), "'a' is repeated"),
    ],
)
def test_bad_tables(scores, message):
    with pytest.raises(ValueError, match=message):
        friedman_test(scores, better="higher")


@pytest.mark.parametrize(
    "options", [{"alpha": 5}, {"test": "tukey"}, {"df": 0}, {"test": "bonferroni-dunn", "df": 9}]
)
def test_bad_critical_values(options):
    with pytest.raises(ValueError, match="must be"):
        critical_value(4, **options)


@pytest.mark.parametrize(
    ("control", "bars"), [(None, [[1, 2], [2, 3], [3, 4]]), ("a", [[1, 2.457]])]
)
def test_the_diagram_joins_the_methods_that_do_not_differ(control, bars):
    pytest.importorskip("matplotlib").use("agg")
    ax = plot_critical_difference(friedman_test(STEADY, better="higher"), control=control)
    ax.figure.canvas.draw()  # The last name is not valid mathtext.
    drawn = [line.get_xdata() for line in ax.lines if line.get_label() == "_alike"]
    assert np.round(drawn, 3).tolist() == bars
    assert [text.get_text().split()[0] for text in ax.texts] == STEADY.columns.tolist()


@fewer
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=9))
def test_signed_ranks_agree_with_trying_every_sign_on_exact_differences(pairs):
    first, second = np.transpose(pairs)
    signs, ranks = np.sign(first - second), stats.rankdata(abs(first - second))
    leads = np.array(list(product([1, -1], repeat=len(pairs)))) @ (signs * ranks)
    test = signed_rank_test(first / 10 + 0.7, second / 10 + 0.7)
    assert test.r_plus == ranks[signs > 0].sum() + ranks[signs == 0].sum() / 2
    assert test.r_minus == ranks.sum() - test.r_plus
    assert test.p_value == pytest.approx(np.mean(abs(leads) >= abs(signs @ ranks)))


def test_many_signed_ranks_agree_with_scipys_normal_approximation():
    first, second = np.random.default_rng(0).standard_normal((2, 200))
    test = signed_rank_test(first, second)
    assert [test.statistic, test.p_value] == pytest.approx(list(stats.wilcoxon(first, second)))


def test_signed_ranks_need_the_same_data_sets():
    with pytest.raises(ValueError, match="same data sets"):
        signed_rank_test([1, 2], [1])
