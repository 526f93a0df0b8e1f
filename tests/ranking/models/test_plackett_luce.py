import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.ranking import build_graph, combine
from tests.ranking.strategies import Poll, polls

pytestmark = pytest.mark.filterwarnings("error")


def fit(*poll, prior=None):
    return combine(*poll, method="plackett_luce", prior=prior, disconnected="allow")


def slow_slopes(poll, scores, prior):
    """The objective is concave, so it is largest where every slope is 0."""
    slopes = (-prior * scores).to_dict()
    for tiers, weight in poll.weighted_tiers():
        for place, tier in enumerate(tiers):
            for winner in tier:
                field = [winner, *(item for lower in tiers[place + 1 :] for item in lower)]
                worths = np.exp(scores.loc[field].to_numpy())
                slopes[winner] += weight
                for item, worth in zip(field, worths, strict=True):
                    slopes[item] -= weight * worth / worths.sum()
    return np.array(list(slopes.values()))


@given(polls(), st.sampled_from([0.001, 0.1, 5]))
def test_maximises_the_posterior(poll, prior):
    assert abs(slow_slopes(poll, fit(*poll, prior=prior), prior)).max() < 1e-7


@given(polls(items=4))
def test_the_likelihood_is_maximised_if_wins_connect_all_items_and_refused_if_not(poll):
    wins = build_graph(*poll).to_numpy()
    if (np.linalg.matrix_power(wins + np.eye(len(wins)), len(wins)) > 0).all():
        scores = fit(*poll)
        assert abs(slow_slopes(poll, scores, 0)).max() < 1e-7
        assert scores.sum() == pytest.approx(0, abs=1e-9)
    else:
        with pytest.raises(ValueError, match="no finite Plackett-Luce estimate"):
            fit(*poll, prior=0)


def test_many_pairwise_games():
    rng = np.random.default_rng(0)
    games = [rng.permutation(12)[:2].tolist() for _ in range(300)]
    poll = Poll(games, [1] * 300, rng.integers(1, 9, 300))
    assert abs(slow_slopes(poll, fit(*poll), 0)).max() < 1e-7


@pytest.mark.parametrize("odds", [1, 3, 1e9])
def test_two_items_differ_by_their_log_odds(odds):
    scores = fit([["a", "b"], ["b", "a"]], None, [odds, 1])
    assert scores["a"] - scores["b"] == pytest.approx(np.log(odds), abs=1e-8)


def test_scores_may_span_more_than_exp_can_hold():
    ladder = [[i, i + 1] for i in range(99)]
    votes = [*ladder, *(game[::-1] for game in ladder), [0, 50, 99]]
    scores = fit(votes, None, [1e4] * 99 + [1] * 100).sort_index()
    assert -np.diff(scores) == pytest.approx(np.log(1e4), abs=1e-6)


@pytest.mark.parametrize("decades", [1, 4])
def test_a_long_chain_has_the_log_odds_of_each_link(decades):
    wins, losses = 10 ** np.random.default_rng(0).uniform(0, decades, (2, 2_999))
    ladder = [[i, i + 1] for i in range(2_999)]
    scores = fit([*ladder, *(game[::-1] for game in ladder)], None, [*wins, *losses]).sort_index()
    assert -np.diff(scores) == pytest.approx(np.log(wins / losses), abs=1e-8)


def test_no_finite_estimate_names_the_cause_and_states_the_prior():
    votes = [["a", "b", "last"], ["b", "a", "last"]]
    with pytest.warns(UserWarning, match=r"between 'last' and the other items; using prior=0\.1"):
        scores = fit(votes)
    pd.testing.assert_series_equal(scores, fit(votes, prior=0.1))


def test_a_win_with_no_confidence_connects_nothing():
    with pytest.raises(ValueError, match="no finite"):
        fit([["a", "b"], ["b", "a"]], [1, 0], prior=0)


@pytest.mark.parametrize("prior", [-1, np.nan, np.inf])
def test_bad_prior(prior):
    with pytest.raises(ValueError, match="prior must be finite and not negative"):
        fit([["a", "b"]], prior=prior)
