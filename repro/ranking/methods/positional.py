"""Methods that give an item points for each place that it takes."""

import numpy as np

from repro.ranking.inputs.ballots import Ballots
from repro.stats.arrays import Floats, Ints

RRF_K = 60


def rank_sum(ballots: Ballots) -> Floats:
    """Score each item by minus Σ weight · rank / length, over the rankings that hold it.

    This is the "average" of the blog post "A Monte Carlo study of the 'Combination of Rankings'
    methods". It never divides by the weight that covered an item, so it rewards being unranked.
    """
    return -ballots.points(np.divide, ballots.ranking_weights)


def mean(ballots: Ballots) -> Floats:
    """Score each item by minus the weighted mean share of its rivals that are ranked above it.

    That share, (rank - 1) / (length - 1), is 0 for a winner and 1 for the last at any length.
    An item that has no rival in a ranking of any weight gets a half.
    """

    def share_above(places: Ints, lengths: Ints) -> Floats:
        return np.asarray((places - 1) / np.maximum(lengths - 1, 1))

    weights = np.where(ballots.spans > 1, ballots.ranking_weights, 0)
    covered = ballots.points(lambda places, _: np.ones(len(places)), weights)
    shares = np.full(ballots.size, 0.5)
    np.divide(ballots.points(share_above, weights), covered, out=shares, where=covered > 0)
    return -shares


def borda(ballots: Ballots) -> Floats:
    """Score each item by the weighted number of items below it, and half of those tied with it."""
    return ballots.points(_items_below, ballots.ranking_weights)


def _items_below(places: Ints, lengths: Ints) -> Floats:
    return (lengths - places).astype(np.float64)


def rrf(ballots: Ballots, k: float = RRF_K) -> Floats:
    """Score each item by reciprocal rank fusion: Σ weight / (k + rank).

    Cormack, Clarke and Büttcher (2009), who chose k = 60.
    """
    if not 0 <= k < np.inf:
        raise ValueError(f"k must be finite and not negative, not {k}")
    return ballots.points(lambda places, _: 1 / (k + places), ballots.ranking_weights)
