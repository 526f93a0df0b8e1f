import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repro.ranking import (
    build_graph,
    build_markov_chain,
    combine,
    expected_visits,
    random_walk,
    stationary_distribution,
)
from tests.ranking.strategies import polls


def chain_of(*poll):
    return build_markov_chain(build_graph(*poll))


def assert_visits_are_right(chain, steps):
    matrix = np.asarray(chain)
    walkers, visits = np.full(len(matrix), 1 / len(matrix)), 0
    for _ in range(steps + 1):
        visits, walkers = visits + walkers, walkers @ matrix
    np.testing.assert_allclose(expected_visits(chain, steps), visits, rtol=1e-9)


@given(polls(), st.integers(0, 20) | st.just(1000))
def test_expected_visits_sum_the_walkers_over_every_step(poll, steps):
    assert_visits_are_right(chain_of(*poll), steps)


@pytest.mark.parametrize("leak", [0, 1e-9, 1e-3, 1])
@pytest.mark.parametrize("steps", [39, 10_000])
def test_a_chain_that_mixes_quickly_and_leaks_into_a_dead_end(leak, steps):
    graph = np.random.default_rng(0).random((60, 60))
    graph[0] = 0
    graph[:, 0] *= leak
    assert_visits_are_right(build_markov_chain(graph), steps)


def test_a_large_thin_chain():
    rng = np.random.default_rng(0)
    assert_visits_are_right(chain_of([rng.permutation(450)[:2] for _ in range(2000)]), 500)


@settings(max_examples=settings().max_examples // 2)
@given(polls(items=5))
def test_expected_visits_agree_with_long_walks(poll):
    """Within six standard errors: a walk's visits lie from 0 to 61, so their variance is at most
    mean · (61 - mean)."""
    chain, walks = chain_of(*poll), 4000
    exact, walked = expected_visits(chain, 60), random_walk(chain, walks, 60)
    assert (abs(walked - exact) <= 6 * np.sqrt(exact * (61 - exact) / walks)).all()


def test_walks_follow_the_weights():
    chain = chain_of([["a", "b"], ["a", "c"], ["b", "c"]], [0.9, 0.1, 0.5])
    walked = random_walk(chain, walks=200_000)
    assert walked.to_dict() == pytest.approx({"a": 1 / 3, "b": 1.9 / 3, "c": 1}, abs=0.006)


def test_a_walk_counts_its_start_and_each_move():
    assert random_walk(chain_of([["a", "b"], ["b", "a"]]), walks=4, steps=9).tolist() == [5, 5]


def test_the_seed_fixes_the_walks():
    chain = chain_of([list("abcd"), list("dbca")])
    first, again, other = (random_walk(chain, steps=50, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@given(polls())
def test_network_is_minus_the_expected_visits(poll):
    visits = expected_visits(chain_of(*poll), steps=10_000)
    scores = combine(*poll, method="network", disconnected="allow")
    assert scores.to_dict() == pytest.approx((-visits).to_dict(), rel=1e-9, abs=1e-8)


def test_each_piece_keeps_the_walks_that_start_in_it():
    visits = expected_visits(chain_of([["a", "b"], ["x", "y"], ["y", "x"]]), steps=99)
    assert visits.to_dict() == pytest.approx({"a": 0.25, "b": 0.5, "x": 25, "y": 25})


@pytest.mark.parametrize("call", [expected_visits, random_walk, stationary_distribution])
def test_a_graph_is_not_taken_for_a_chain(call):
    with pytest.raises(ValueError, match=r"row 'a' of the chain sums to 2.*build_markov_chain"):
        call(build_graph([list("abc")]))


@pytest.mark.parametrize("option", [{"walks": 0}, {"steps": -1}, {"steps": 2.5}])
def test_bad_lengths(option):
    with pytest.raises(ValueError, match="must be a whole number"):
        random_walk(np.eye(2), **option)
