"""Least squares on normal scores, after Thurstone (1927) and Mosteller (1951)."""

import numpy as np
from scipy.special import ndtri

from repro.ranking.inputs.ballots import Ballots
from repro.ranking.models.laplacian import Laplacian
from repro.stats.arrays import Floats, Ints

DEFAULT_CONFIDENCE = 0.5
PRIOR_SD = 2
SMOOTHING_ROUNDS = 16


def thurstone(ballots: Ballots) -> Floats:
    """Score the items by the posterior mean of s, under a normal prior and the model

        z = c·k·(s - offset) + noise of variance k·(1 - c²·k).

    z is the normal score of the entry's place, c the ranking's confidence, k its
    `normal_variance`, and the offset is free for each ranking. A negative c, which only
    `confidence="learn"` gives, reads the ranking backwards.

    The prior is centred on the level of each item's neighbourhood. One centred on 0 would flatten
    the slope from weak items to strong ones, where each meets only its like.
    """
    pull, precision = ranking_terms(ballots, stated_confidence(ballots))
    laplacian, target = Laplacian(ballots, precision), ballots.points(normal_score, pull)
    target[abs(target) < 1e-14 * laplacian.coverage] = 0  # Wins and losses that cancel.
    if ballots.spans.min() < ballots.size:
        target = target + _neighbourhood_levels(laplacian, target) / PRIOR_SD**2
    return laplacian.solve(target, ridge=1 / PRIOR_SD**2)


def ranking_terms(ballots: Ballots, confidence: Floats) -> tuple[Floats, Floats]:
    """Compute each ranking's two terms in `thurstone`: its scores' weight, and its precision."""
    variance = normal_variance(ballots.spans)
    pull = ballots.counts * confidence / (1 - confidence**2 * variance)
    return pull, pull * confidence * variance


def normal_score(places: Ints, lengths: Ints | int) -> Floats:
    """Blom's (1958) expected normal value for each place in a ranking. The best is highest."""
    return np.asarray(ndtri((lengths - places + 0.625) / (lengths + 0.25)))


def normal_variance(lengths: Ints) -> Floats:
    """The sample variance of the normal scores of a ranking of each length.

    It is the share of the ranker's own view that survives in ranks: about 0.7 for a pair and
    nearly 1 for a long list. It keeps short rankings from counting for too much, and c = 1 finite.
    """
    table = np.zeros(lengths.max() + 1)
    for length in np.flatnonzero(np.bincount(lengths)).tolist():
        scores = normal_score(np.arange(1, length + 1), length)
        table[length] = scores @ scores / max(length - 1, 1)
    return table[lengths]


def _neighbourhood_levels(laplacian: Laplacian, target: Floats) -> Floats:
    """Estimate the level of each item's neighbourhood, on which its prior is centred.

    It takes the scores with no prior, and replaces each again and again by its rankings' mean.
    Where the items mix well, that leaves 0 for all. Where they do not, it leaves the broad slope.
    """
    levels = laplacian.solve(target, ridge=0)
    covered = laplacian.coverage > 0
    coverage = np.where(covered, laplacian.coverage, 1)
    for _ in range(SMOOTHING_ROUNDS):
        levels = laplacian.levels(levels) / coverage
    return np.where(covered, levels - levels[covered].mean(), 0) if covered.any() else levels


def stated_confidence(ballots: Ballots) -> Floats:
    """Each ranking's confidence, or the default where none was given."""
    if ballots.confidence is None:
        return np.full(len(ballots.lengths), DEFAULT_CONFIDENCE)
    if ballots.confidence.max() > 1:
        raise ValueError(
            f"a confidence of {ballots.confidence.max():g} is not a correlation; "
            "keep it from 0 to 1, and pass other weights as counts"
        )
    return ballots.confidence
