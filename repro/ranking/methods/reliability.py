"""Estimate each ranker's confidence from how well it agrees with the others."""

import numpy as np
from scipy.special import softmax

from repro.ranking.inputs.ballots import Ballots
from repro.ranking.methods.thurstone import (
    DEFAULT_CONFIDENCE,
    normal_score,
    normal_variance,
    ranking_terms,
    stated_confidence,
)
from repro.ranking.models.laplacian import Laplacian
from repro.stats.arrays import Floats

_MAX_ROUNDS = 40
_MAX_CONFIDENCE = 0.95
_PRIOR_PRECISION = 10
"""Of one ranker's confidence about the mean, as a first guess: a spread of about 0.3."""


def learned_confidence(ballots: Ballots) -> Floats:
    """Estimate each ranking's correlation with the truth. It is negative for a reversed one.

    Each round scores the items with Thurstone's model, and then regresses each ranking on what the
    *other* rankings say, so that none vouches for itself. Confidences that came with the rankings
    are used as far as the data bear them out. The data cannot tell a truth from its reverse, so
    most of the weight is taken to point the right way.
    """
    ballots = ballots.completed()
    normal = ballots.share_ties(normal_score(*ballots.places()))
    confidence = stated = stated_confidence(ballots)
    for _ in range(_MAX_ROUNDS):
        others = _others_view(ballots, normal, confidence)
        if abs(others).max() < 1e-6:  # No two rankings share an item.
            break
        estimate = _estimate(ballots, *_regress(ballots, normal, others, confidence))
        # Half steps, or two rankers who disagree would swap signs for ever.
        step = (estimate.clip(-_MAX_CONFIDENCE, _MAX_CONFIDENCE) - confidence) / 2
        confidence = confidence + step
        if abs(step).max() < 1e-3:
            break
    weights = stated * ballots.counts * (ballots.lengths - 1)
    return confidence if weights @ confidence >= 0 else -confidence


def _others_view(ballots: Ballots, normal: Floats, confidence: Floats) -> Floats:
    """Estimate each entry's true score from the other rankings, less its ranking's mean.

    True scores have a variance of 1, which fixes the scale.
    """
    lengths = ballots.lengths
    pull, precision = ranking_terms(ballots, confidence)
    laplacian, pulls = Laplacian(ballots, precision), np.repeat(pull, lengths) * normal
    scores = laplacian.solve(ballots.by_item(pulls), ridge=1)
    scale = np.sqrt(np.mean(scores**2 + 1 / (1 + laplacian.coverage)))
    own = scores[ballots.items]
    unexplained = pulls - np.repeat(precision, lengths) * ballots.centred(own)
    own_precision = np.repeat(precision * (1 - 1 / lengths), lengths)
    total_precision = 1 + ballots.by_item(own_precision)[ballots.items]
    others = own - unexplained / (total_precision - own_precision)
    return ballots.centred(others / scale)


def _regress(
    ballots: Ballots, normal: Floats, others: Floats, confidence: Floats
) -> tuple[Floats, Floats]:
    """Regress each ranking's normal scores on the others' view.

    Returns its evidence and its information: the log-likelihood of a confidence c is
    c·evidence - c²·information / 2. An item that the others place erratically counts for less.
    """
    lengths, items = ballots.lengths, ballots.items
    errors = (normal - np.repeat(confidence, lengths) * others) ** 2 + 1e-6
    # The item's mean squared error in the other rankings, and in two imagined average ones.
    noise = (ballots.by_item(errors)[items] - errors + 2 * errors.mean()) / (
        np.bincount(items)[items] + 1
    )
    weights = 1 / (noise * np.mean(errors / noise))
    level = ballots.by_ranking(weights * others) / ballots.by_ranking(weights)
    view = others - np.repeat(level, lengths)
    information = normal_variance(lengths) * ballots.by_ranking(weights * view**2)
    return ballots.by_ranking(weights * view * normal), information


def _estimate(ballots: Ballots, evidence: Floats, information: Floats) -> Floats:
    """Estimate each ranking's confidence, under a prior that is fitted to them all.

    The prior is normal, so a short ranking stays near the rest. If confidences were stated, it is
    a mixture of three kinds of ranker: as stated, as stated but reversed, and normal.
    """
    counts = ballots.counts
    # No one ranking sets the mean, however long it is, and it leans to the default if few speak.
    say = counts / (_PRIOR_PRECISION + information)
    mean = (say @ evidence + DEFAULT_CONFIDENCE) / (say @ information + 1)
    surprise = evidence - mean * information
    variance = max(0.0, float(counts @ (surprise**2 - information) / (counts @ information**2)))
    shift = variance * surprise / (1 + variance * information)
    if ballots.confidence is None:
        return np.asarray(mean + shift)
    centres = np.array([ballots.confidence, -ballots.confidence, np.full(len(counts), mean)])
    log_likelihood = centres * evidence - centres**2 * information / 2
    log_likelihood[2] += (shift * surprise - np.log1p(variance * information)) / 2
    centres[2] += shift
    shares = np.ones(3)
    for _ in range(10):
        kinds = softmax(log_likelihood + np.log(shares)[:, None], axis=0)
        shares = kinds @ counts + 1
    return np.asarray((kinds * centres).sum(axis=0))
