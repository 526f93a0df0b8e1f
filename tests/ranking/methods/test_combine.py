"""What holds for every method."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.ranking import METHODS, combine
from tests.ranking.strategies import Poll, fewer, fewest, polls, rankings, relabel, score, tiers

every_method = pytest.mark.parametrize("method", METHODS)


def assert_same(left, right):
    assert left.to_dict() == pytest.approx(right.to_dict(), rel=1e-8, abs=1e-8)


@every_method
@pytest.mark.filterwarnings("ignore:there is no finite")
@fewest
@given(rankings(items=12), st.lists(st.floats(0.01, 1), min_size=1, max_size=5))
def test_unanimous_rankings_come_back_unchanged(method, ranking, confidence):
    scores = combine([ranking] * len(confidence), confidence, method=method)
    found = [sorted(group.index) for _, group in scores.groupby(scores, sort=False)]
    assert found == tiers(ranking)


@every_method
@pytest.mark.filterwarnings("ignore:there is no finite")
def test_a_long_unanimous_ranking_comes_back_unchanged(method):
    order = np.random.default_rng(0).permutation(200).tolist()
    scores = combine([order], counts=[1_000_000], method=method)
    assert scores.index.tolist() == order
    assert scores.is_unique


@every_method
@fewest
@given(polls(), st.permutations("abcdefg"), st.randoms())
def test_relabelling_items_and_reordering_rankings_change_nothing(method, poll, names, random):
    rows = [(relabel(row[0], names.__getitem__), *row[1:]) for row in zip(*poll, strict=True)]
    random.shuffle(rows)
    changed = Poll(*zip(*rows, strict=True))
    assert_same(score(changed, method), score(poll, method).rename(names.__getitem__))


@every_method
@fewest
@given(polls())
def test_a_count_is_that_many_copies(method, poll):
    copies = [(r, c, 1) for r, c, count in zip(*poll, strict=True) for _ in range(count)]
    assert_same(score(Poll(*zip(*copies, strict=True)), method), score(poll, method))


@every_method
@fewest
@given(polls())
def test_items_that_are_always_tied_score_exactly_alike(method, poll):
    twin = poll.items()[0]
    twinned = [
        [{*tier, 99} if twin in tier else set(tier) for tier in tiers(ranking)]
        for ranking in poll.rankings
    ]
    scores = score(poll._replace(rankings=twinned), method)
    assert scores[twin] == scores[99]
    assert scores.is_monotonic_decreasing


@fewer
@given(polls())
def test_a_frame_of_scores_is_the_same_as_lists(poll):
    ranks = [
        {item: 2.5 * place for place, tier in enumerate(tiers(ranking)) for item in tier}
        for ranking in poll.rankings
    ]
    frame = pd.DataFrame(ranks, columns=range(9), dtype=float)
    assert_same(score(poll._replace(rankings=frame), better="lower"), score(poll))


@every_method
def test_a_ranking_with_no_confidence_lends_only_its_items(method):
    scores = score(Poll([["a", "b"], ["b", "a", "c"]], [0.5, 0], None), method)
    assert scores["a"] > scores["b"]
    assert np.isfinite(scores["c"])


def test_thurstone_is_the_default():
    votes = [["a", "b", "c"], ["c", "a"]]
    pd.testing.assert_series_equal(combine(votes), combine(votes, method="thurstone"))


def test_equal_scores_keep_the_order_of_first_appearance():
    assert combine([["z", {"c", "b"}], ["a", "y"]], method="rrf").index.tolist() == list("zaybc")


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(ValueError, match="unknown method 'best'; choose from thurstone"):
        combine([["a", "b"]], method="best")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": 1}, "prior is an option of plackett_luce"),
        ({"k": 10}, "k is an option of rrf"),
        ({"method": "rrf", "k": -1}, "k must be finite and not negative"),
        ({"method": "mean", "confidence": "learn"}, "is an option of thurstone"),
        ({"unranked": "first"}, "unranked must be"),
        ({"disconnected": True}, "disconnected must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        combine([["a", "b"]], **options)


@every_method
@fewest
@given(polls())
def test_unranked_last_is_a_final_tie_of_the_rest(method, poll):
    assert_same(score(poll, method, unranked="last"), score(poll.completed(), method))


@every_method
def test_a_cycle_ties_exactly(method):
    cycle = [np.roll(np.arange(7), shift)[:5] for shift in range(7)]
    assert combine(cycle, 0.3, method=method).nunique() == 1
