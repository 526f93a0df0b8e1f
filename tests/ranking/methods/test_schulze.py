from itertools import pairwise, permutations

import pytest
from hypothesis import given

from repro.ranking import build_graph, combine, strongest_paths
from tests.ranking.strategies import fewer, polls


def slow_paths(graph):
    """Try every path that visits no item twice."""
    count = graph.to_dict("index")
    best = {a: dict.fromkeys(count, 0) for a in count}
    for length in range(2, len(count) + 1):
        for path in permutations(count, length):
            links = [count[a][b] if count[a][b] > count[b][a] else 0 for a, b in pairwise(path)]
            best[path[0]][path[-1]] = max(best[path[0]][path[-1]], min(links))
    return best


@fewer
@given(polls(items=5))
def test_agrees_with_trying_every_path(poll):
    graph = build_graph(poll.completed().rankings, counts=poll.counts)
    paths = slow_paths(graph)
    assert strongest_paths(graph).to_dict("index") == paths
    beaten = {a: sum(paths[a][b] > paths[b][a] for b in paths) for a in paths}
    assert combine(poll.rankings, counts=poll.counts, method="schulze").to_dict() == beaten


def test_rounding_breaks_no_tie():
    votes = [["a", "b"], ["a", "b"], ["b", "a"]]
    assert combine(votes, [0.1, 0.2, 0.3], method="schulze").tolist() == [0, 0]


def test_too_many_items_are_refused():
    with pytest.raises(ValueError, match="limit of 2,000"):
        combine([range(2_001)], method="schulze")
