"""Massey's and Colley's ratings, as in Langville and Meyer (2012), Who's #1?.

Every two items in a ranking have played one game.
"""

import numpy as np

from repro.ranking.inputs.ballots import Ballots
from repro.ranking.models.laplacian import Laplacian
from repro.stats.arrays import Floats, Ints


def massey(ballots: Ballots) -> Floats:
    """Rate the items so that differences fit the games' margins by least squares, with mean 0.

    A margin is the difference of two scores, or of two places where there are no scores.
    """
    weights = ballots.ranking_weights * ballots.spans
    if ballots.scores is None:
        margins = ballots.points(_half_of_net_wins, weights)
    elif ballots.rest_last:
        raise ValueError("massey needs margins, and an item with no score has none; drop unranked=")
    else:
        # Measured from each ranking's best, so that equal scores have a margin of exactly 0.
        scores = ballots.scores - np.repeat(ballots.scores[ballots.starts], ballots.lengths)
        margins = ballots.by_item(np.repeat(weights, ballots.lengths) * ballots.centred(scores))
    return Laplacian(ballots, weights).solve(margins, ridge=0)


def colley(ballots: Ballots) -> Floats:
    """Rate the items by the r that solves (2·I + XᵀX)·r = 1 + (wins - losses) / 2.

    X has a row for each game, with 1 and -1 for its two sides. A tie is a game, but neither a win
    nor a loss. The mean rating is a half.
    """
    laplacian = Laplacian(ballots, ballots.ranking_weights * ballots.spans)
    return 0.5 + laplacian.solve(ballots.points(_half_of_net_wins, ballots.ranking_weights), 2)


def _half_of_net_wins(places: Ints, lengths: Ints) -> Floats:
    """(Items below - items above) / 2, which is also the distance from the middle place."""
    return (lengths + 1) / 2 - places
