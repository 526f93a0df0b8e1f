"""The graph and its normalisation."""

import tracemalloc
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repro.ranking import build_graph, build_markov_chain, combine, stationary_distribution
from tests.ranking.strategies import Poll, polls, relabel


def chain_of(poll):
    return build_markov_chain(build_graph(*poll)).sort_index().sort_index(axis=1)


def slow_graph(poll):
    items = poll.items()
    graph = np.zeros((len(items), len(items)))
    for tiers, weight in poll.weighted_tiers():
        for upper, lower in combinations(tiers, 2):
            for better, worse in product(upper, lower):
                graph[items.index(better), items.index(worse)] += weight
    return graph


@given(polls())
def test_each_ranking_adds_its_weight_from_every_item_to_those_below(poll):
    graph = build_graph(*poll).loc[poll.items(), poll.items()]
    np.testing.assert_allclose(graph, slow_graph(poll), rtol=1e-12)


def test_hundreds_of_rankings_of_every_length_with_ties():
    rng = np.random.default_rng(0)
    ranks = rng.integers(rng.integers(1, 1000, (400, 1)), size=(400, 300)).astype(float)
    ranks[rng.random((400, 300)) > 1.3 * rng.random((400, 1))] = np.nan
    weights = rng.random(400)
    slow = sum(weight * (row[:, None] < row) for weight, row in zip(weights, ranks, strict=True))
    np.testing.assert_allclose(
        build_graph(pd.DataFrame(ranks), weights, better="lower"), slow, rtol=1e-12
    )


@given(polls())
def test_rows_sum_to_one_or_the_node_has_no_way_out(poll):
    graph, chain = slow_graph(poll), chain_of(poll).to_numpy()
    np.testing.assert_allclose(chain.sum(axis=1), graph.any(axis=1), rtol=1e-12)
    np.testing.assert_allclose(chain * graph.sum(axis=1)[:, None], graph, rtol=1e-12)


@given(polls(), st.floats(1e-9, 1e9))
def test_scaling_all_weights_changes_nothing(poll, scale):
    scaled = poll._replace(confidence=np.multiply(poll.confidence, scale))
    np.testing.assert_allclose(chain_of(scaled), chain_of(poll), rtol=1e-12)


@given(polls())
def test_relabelling_items_and_reordering_rankings_change_nothing(poll):
    mirrored = [relabel(ranking, int.__neg__) for ranking in poll.rankings]
    changed = Poll(mirrored[::-1], poll.confidence[::-1], poll.counts[::-1])
    np.testing.assert_allclose(chain_of(changed).iloc[::-1, ::-1], chain_of(poll), rtol=1e-12)


def test_tied_items_get_the_same_edges_and_none_between_them():
    graph = build_graph([["a", {"b", "c"}, "d"]])
    assert graph.to_numpy().tolist() == [[0, 1, 1, 1], [0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 0, 0]]


def test_columns_are_matched_to_rows_by_label():
    graph = build_graph([list("abc"), list("ba")])
    pd.testing.assert_frame_equal(build_markov_chain(graph[list("cab")]), build_markov_chain(graph))


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (np.ones((2, 3)), "must be square"),
        (pd.DataFrame(), "must be square"),
        (pd.DataFrame(1, list("ab"), list("ac")), "must be square"),
        (pd.DataFrame(1, list("aa"), list("aa")), "must be square"),
        ([[0, -1], [1, 0]], "negative, infinite or NaN"),
        ([[0, np.nan], [1, 0]], "negative, infinite or NaN"),
        ([[0, np.inf], [1, 0]], "negative, infinite or NaN"),
    ],
)
def test_bad_graphs(graph, message):
    with pytest.raises(ValueError, match=message):
        build_markov_chain(graph)


@pytest.mark.parametrize("call", [build_graph, lambda votes: combine(votes, method="network")])
def test_a_dense_graph_is_refused_before_it_is_allocated(call):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="5,001 items is past the limit of 5,000"):
            call([range(5001)])
        assert tracemalloc.get_traced_memory()[1] < 5001**2 / 4
    finally:
        tracemalloc.stop()


@given(polls(), st.sampled_from([0, 0.5, 0.85]))
def test_the_stationary_distribution_is_where_the_damped_chain_settles(poll, damping):
    chain = chain_of(poll)
    size = len(chain)
    moves = np.array([row if row.any() else [1 / size] * size for row in chain.to_numpy()])
    settled = np.linalg.matrix_power(damping * moves + (1 - damping) / size, 512)[0]
    np.testing.assert_allclose(stationary_distribution(chain, damping), settled, atol=1e-11)


def test_a_periodic_chain_with_a_way_in_has_a_stationary_distribution():
    chain = build_markov_chain(build_graph([["in", "a"], ["a", "b"], ["b", "a"]]))
    assert stationary_distribution(chain).to_dict() == pytest.approx({"in": 0, "a": 0.5, "b": 0.5})


def test_two_traps_have_no_single_stationary_distribution():
    chain = build_markov_chain(build_graph(map(list, ["ia", "ic", "ab", "ba", "cd", "dc"])))
    with pytest.raises(ValueError, match=r"no path joins '[ac]' and '[ac]'.*damping"):
        stationary_distribution(chain)


@pytest.mark.parametrize("damping", [-0.1, 1.1, np.nan])
def test_bad_damping(damping):
    with pytest.raises(ValueError, match="damping must be from 0 to 1"):
        stationary_distribution(np.eye(2), damping)
