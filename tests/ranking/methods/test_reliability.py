import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from repro.ranking import combine, learn_confidence
from repro.ranking.simulation.market import draw_experts, draw_market
from tests.ranking.strategies import fewest, polls, score, tiers


def the_posts_experts(seed, reversed_count):
    """The truth's ranks, and 100 pairs of ({rank: item}, confidence)."""
    rng = np.random.default_rng(seed)
    world = draw_market(rng, 250, 252)
    confidence, lengths = rng.integers(1, 61, 100) / 100, rng.integers(2, 51, 100) * 250 // 100
    ballots = draw_experts(rng, world, confidence, lengths, biased=False)
    orders = np.split(ballots.labels.to_numpy()[ballots.items], ballots.starts[1:])
    orders[:reversed_count] = [order[::-1] for order in orders[:reversed_count]]
    by_rank = [dict(enumerate(order.tolist())) for order in orders]
    return pd.Series(world.truth).rank(), list(zip(by_rank, confidence, strict=True))


def test_learning_reaches_four_fifths_with_a_fifth_of_the_posts_experts_reversed():
    worlds = [the_posts_experts(seed, 20) for seed in range(20)]
    stated, learned = (
        np.mean([combine(experts, how).rank().corr(truth) for truth, experts in worlds])
        for how in (None, "learn")
    )
    assert stated < 0.70
    assert learned > 0.80


@pytest.mark.parametrize("stated", [None, 0.9])
def test_recovers_each_rankers_correlation_with_the_truth(stated):
    rng = np.random.default_rng(0)
    truth, real = rng.standard_normal(2_000), np.linspace(-0.4, 0.9, 14)
    views = np.outer(real, truth) + np.sqrt(1 - real**2)[:, None] * rng.normal(size=(14, 2_000))
    orders = np.argsort(-views).tolist()
    rankings = [(dict(enumerate(order)), stated) for order in orders] if stated else orders
    assert learn_confidence(rankings).to_numpy() == pytest.approx(real, abs=0.07)


@fewest
@given(polls())
def test_learning_is_thurstone_with_the_distrusted_rankings_read_backwards(poll):
    learned = learn_confidence(poll.rankings, poll.counts, unranked="unknown")
    turned = [
        [set(tier) for tier in tiers(ranking)][:: 1 if confidence >= 0 else -1]
        for ranking, confidence in zip(poll.rankings, learned, strict=True)
    ]
    expected = score(poll._replace(rankings=turned, confidence=learned.abs()))
    found = score(poll._replace(confidence="learn"))
    assert found.to_dict() == pytest.approx(expected.to_dict(), abs=1e-8)


def test_confidences_come_back_under_the_rankers_names():
    order = list(range(30))
    learned = learn_confidence({"ann": order, "bob": order, "cy": order[::-1], "di": []})
    assert np.sign(learned[["ann", "bob", "cy"]]).tolist() == [1, 1, -1]
    assert np.isnan(learned["di"])


def test_a_lone_ranking_is_trusted():
    assert combine([list("cab")], "learn").index.tolist() == list("cab")
