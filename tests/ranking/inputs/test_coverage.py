"""Top-k lists, and groups that no ranking connects."""

import numpy as np
import pandas as pd
import pytest

from repro.ranking import METHODS, combine, fit_plackett_luce, learn_confidence
from repro.ranking.inputs.arguments import to_ballots
from repro.ranking.inputs.top_k import looks_like_top_k

ITEMS = 50


def poll(seed, voters, noise, choose):
    """True scores, and rankings by noisy views of them. `choose` picks from each voter's order."""
    rng = np.random.default_rng(seed)
    truth = np.sort(rng.standard_normal(ITEMS))
    orders = np.argsort(-truth - noise * rng.standard_normal((voters, ITEMS)))
    return pd.Series(truth), [choose(rng, order).tolist() for order in orders]


def top(length):
    return lambda rng, order: order[:length]


def top_few(rng, order):
    return order[: rng.integers(1, 6)]


def any_five(rng, order):
    return order[np.isin(order, rng.choice(ITEMS, 5, replace=False))]


def five_neighbours(rng, order):
    return order[np.isin(order, rng.integers(ITEMS - 19) + rng.choice(20, 5, replace=False))]


def a_popular_item_and_others(rng, order):
    """Every tenth item is seen by half the voters, whatever its quality."""
    return order[rng.random(ITEMS) < np.where(order % 10 == 5, 0.5, 0.1)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("noise", [0.5, 2])
@pytest.mark.parametrize("choose", [top(1), top(3), top(5), top(25), top_few])
def test_the_default_method_asks_about_top_k_lists(choose, noise, seed):
    with pytest.raises(ValueError, match=r'top-k lists.*unranked="last".*unranked="unknown"'):
        combine(poll(seed, 200, noise, choose)[1])


@pytest.mark.parametrize(("voters", "noise"), [(5, 0.5), (10, 1), (20, 2)])
def test_a_few_lists_are_mostly_told_from_random_subsets(voters, noise):
    def share_asked(choose):
        polls = [poll(seed, voters, noise, choose)[1] for seed in range(60)]
        return np.mean([looks_like_top_k(to_ballots(rankings)) for rankings in polls])

    assert share_asked(top(5)) > 0.7
    assert share_asked(any_five) < 0.15


@pytest.mark.parametrize("function", [fit_plackett_luce, learn_confidence])
def test_so_do_the_fit_and_the_learner(function):
    with pytest.raises(ValueError, match="look like top-k lists"):
        function(poll(0, 200, 1, top(5))[1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("choose", [any_five, five_neighbours, a_popular_item_and_others])
def test_it_does_not_ask_about_other_subsets(choose, seed):
    _, rankings = poll(seed, 300, 1, choose)
    pd.testing.assert_series_equal(combine(rankings), combine(rankings, unranked="unknown"))


def test_it_does_not_ask_about_a_knockout():
    games = [[i, i + gap] for gap in (32, 16, 8, 4, 2, 1) for i in range(gap)]
    assert combine(games).index[0] == 0


@pytest.mark.parametrize("seed", range(3))
def test_top_five_lists_recover_the_truth_with_the_rest_last(seed):
    truth, rankings = poll(seed, 300, 1.5, top(5))
    assert combine(rankings, unranked="last").rank().corr(truth.rank()) > 0.9


def test_top_k_lists_of_many_items_need_no_table_of_them_all():
    rankings = [["star", *range(9 * voter, 9 * voter + 9)] for voter in range(2_000)]
    assert combine(rankings, unranked="last").index[0] == "star"
    with pytest.raises(ValueError, match="past this method's limit"):
        combine(rankings, method="plackett_luce", unranked="last")


@pytest.mark.parametrize("method", [method for method in METHODS if method != "rrf"])
def test_groups_that_no_ranking_connects_are_refused_by_name(method):
    with pytest.raises(ValueError, match=r"2 groups .* \['x', 'y'\] and \['a', 'b', 'c'\]"):
        combine([["a", "b"], ["x", "y"], ["b", "c"]], method=method, unranked="unknown")


@pytest.mark.parametrize(
    ("rankings", "confidence"),
    [([["a", "b"], ["x", "y"], ["b", "x"]], [0.5, 0.5, 0]), ([["a", "b"], ["x"]], None)],
)
def test_a_ranking_of_no_confidence_or_of_one_item_connects_nothing(rankings, confidence):
    with pytest.raises(ValueError, match="2 groups"):
        combine(rankings, confidence)


@pytest.mark.parametrize("option", [{"disconnected": "allow"}, {"unranked": "last"}])
def test_groups_are_ranked_if_allowed_or_if_the_rest_are_last(option):
    scores = combine([["a", "b"], ["x", "y"]], **option)
    assert scores["a"] == scores["x"] > scores["b"] == scores["y"]
