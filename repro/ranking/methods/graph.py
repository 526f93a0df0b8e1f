"""The rank graph: an edge from every item to every item below it."""

import numpy as np
import pandas as pd

from repro.ranking.inputs.arguments import PerRanking, Rankings, to_ballots
from repro.ranking.inputs.ballots import Ballots, check_dense_size, sum_by
from repro.stats.arrays import Floats, Ints

_SHORTEST_STRETCH = 128
_BATCH = 256


def build_graph(
    rankings: Rankings,
    confidence: PerRanking = None,
    counts: PerRanking = None,
    *,
    better: str | None = None,
    unranked: str | None = None,
) -> pd.DataFrame:
    """Count how often each item is ranked above each other item.

    Tied items get no edge between them. More than 5,000 items are refused.

    Args:
        rankings: As for `combine`.
        confidence: A weight for each ranking.
        counts: How many voters gave each ranking.
        better: "higher" or "lower", if the rankings hold scores.
        unranked: With "last", an item beats those that its ranking leaves out.

    Returns:
        A square frame whose cell (i, j) is Σ confidence · count over the rankings with i above j.
    """
    ballots = to_ballots(rankings, confidence, counts, better, unranked)
    return pd.DataFrame(edge_weights(ballots), ballots.labels, ballots.labels, copy=False)


def edge_weights(ballots: Ballots) -> Floats:
    """Compute the matrix of `build_graph`, without labels."""
    check_dense_size(ballots.size)
    graph = _among_listed(ballots)
    if ballots.rest_last:
        # An item beats another in the rankings that hold it, less those that hold both.
        together = (ballots.holds.T @ (ballots.holds * ballots.ranking_weights[:, None])).toarray()
        listed = together.diagonal()[:, None]
        graph += np.where(together < listed * (1 - 1e-12), listed - together, 0)
    return graph


def _among_listed(ballots: Ballots) -> Floats:
    """Add up the edges between the items that each ranking lists.

    Long rankings are cut into stretches, never through a tie. The edges between stretches come
    from matrix products, which are then quicker than adding edges one by one.
    """
    size = ballots.size
    if (ballots.lengths == 2).all():  # Each game is one edge, unless it was drawn.
        cells = ballots.items[::2] * size + ballots.items[1::2]
        weights = ballots.ranking_weights * ~ballots.tied[1::2]
        return sum_by(cells, weights, size * size).reshape(size, size)
    stretch = max(size // 6, _SHORTEST_STRETCH)
    if ballots.lengths.max() <= stretch:
        return _add_within(np.zeros((size, size)), ballots, ballots.ends)
    stretches = (ballots.ends - ballots.below) // stretch
    last = np.append(stretches[1:] != stretches[:-1], True)
    last[ballots.ends - 1] = True
    ends = np.flatnonzero(last) + 1
    ends = np.repeat(ends, np.diff(ends, prepend=0))
    return _add_within(_between(ballots, stretches), ballots, ends)


def _between(ballots: Ballots, stretches: Ints) -> Floats:
    """Add up the edges from each stretch to the stretches below it.

    `stretches` numbers each entry's stretch, from 0 at the bottom of its ranking. `table` holds
    that number for each cut ranking and item, with 255 for an item that the ranking leaves out.
    """
    size, lengths, firsts = ballots.size, ballots.lengths, ballots.starts
    is_cut = stretches[firsts] > 0
    cut, tops = np.repeat(is_cut, lengths), stretches[firsts[is_cut]]
    table = np.full((len(tops), size), 255, dtype=np.uint8)
    cells = np.repeat(np.arange(0, table.size, size), lengths[is_cut]) + ballots.items[cut]
    table.reshape(-1)[cells] = stretches[cut]
    weights, graph = ballots.weights[firsts[is_cut]], np.zeros((size, size))
    rankings, cuts = np.nonzero(np.arange(tops.max(initial=0)) < tops[:, None])
    for start in range(0, len(cuts), _BATCH):
        batch = slice(start, start + _BATCH)
        rows, above = table[rankings[batch]], cuts[batch, None].astype(np.uint8) + 1
        upper = (rows == above).astype(np.float64)
        upper *= weights[rankings[batch], None]
        graph += upper.T @ (rows < above).astype(np.float64)
    return graph


def _add_within(graph: Floats, ballots: Ballots, ends: Ints) -> Floats:
    """Add to `graph` the edges from each entry to those that it beats before its `ends`.

    Pass d adds every entry's d-th edge. Entries are sorted by how many they beat, so those that
    have a d-th edge come first.
    """
    size, items, beaten = ballots.size, ballots.items, ends - ballots.below
    order = np.argsort((size - beaten).astype(np.uint16), kind="stable")
    rows, below, weights = items[order] * size, ballots.below[order], ballots.weights[order]
    in_play = len(items) - np.cumsum(np.bincount(beaten))
    flat = graph.reshape(-1)
    for distance, count in enumerate(in_play[:-1].tolist()):
        cells = items[distance:].take(below[:count])
        cells += rows[:count]
        np.add.at(flat, cells, weights[:count])
    return graph
