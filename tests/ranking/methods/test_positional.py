from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given

from repro.ranking import combine
from tests.ranking.strategies import fewer, polls, score


def slow_points(poll, award):
    points = Counter()
    for tiers, weight in poll.weighted_tiers():
        length, above = sum(map(len, tiers)), 0
        for tier in tiers:
            shared = fmean(award(above + 1 + at, length) for at in range(len(tier)))
            for item in tier:
                points[item] += weight * shared
            above += len(tier)
    return dict(points)


@pytest.mark.parametrize(
    ("method", "options", "award"),
    [
        ("rank_sum", {}, lambda rank, length: -rank / length),
        ("borda", {}, lambda rank, length: length - rank),
        ("rrf", {}, lambda rank, _: 1 / (60 + rank)),
        ("rrf", {"k": 0}, lambda rank, _: 1 / rank),
    ],
)
@fewer
@given(polls())
def test_sums_the_points_of_each_place(method, options, award, poll):
    assert score(poll, method, **options).to_dict() == pytest.approx(slow_points(poll, award))


@fewer
@given(polls())
def test_mean_is_the_mean_share_of_rivals_above(poll):
    sums = slow_points(poll, lambda rank, length: (rank - 1) / max(length - 1, 1))
    covered = slow_points(poll, lambda _, length: length > 1)
    means = {item: -sums[item] / covered[item] if covered[item] else -0.5 for item in sums}
    assert score(poll, "mean").to_dict() == pytest.approx(means)


def test_mean_puts_an_unbeaten_item_first_when_some_ballots_are_pairs():
    votes = [list("bcdefgh"), list("cbdefgh"), ["unbeaten", "b"], ["unbeaten", "c"]]
    assert combine(votes, method="mean").index[0] == "unbeaten"


def test_only_the_sum_rewards_being_unranked():
    votes = [["star", "dud"]] * 5 + [["star", "obscure"]]
    assert combine(votes, method="rank_sum").index[0] == "obscure"
    assert combine(votes, method="mean").index[0] == "star"


def test_borda_puts_a_left_out_item_last_and_rrf_gives_it_nothing():
    votes = [["a"], ["b", "a", "c"]]
    assert combine(votes, method="borda").to_dict() == {"a": 3, "b": 2.5, "c": 0.5}
    assert combine(votes, method="rrf", k=1)["c"] == 1 / 4
