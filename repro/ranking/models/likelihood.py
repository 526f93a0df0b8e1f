"""The Plackett-Luce likelihood and its derivatives, in time linear in the entries."""

from dataclasses import dataclass

import numpy as np

from repro.ranking.inputs.ballots import Ballots, sum_by
from repro.ranking.models.conjugate_gradients import Linear
from repro.ranking.models.laplacian import graph_laplacian
from repro.stats.arrays import Floats, Ints

_BATCH_CELLS = 500_000


@dataclass(frozen=True)
class Choices:
    """Rankings as a series of choices: each entry is picked ahead of its rivals, those below it."""

    ballots: Ballots
    winners: Ints
    """For each choice, the item picked."""
    rivals: Ints
    """For each choice, the entry at which its rivals start. They end with the ranking."""
    weights: Floats

    @classmethod
    def of(cls, ballots: Ballots) -> "Choices":
        """Make a choice of each entry that has both a rival and some weight."""
        ballots = ballots.completed()
        made = (ballots.below < ballots.ends) & (ballots.weights > 0)
        return cls(ballots, ballots.items[made], ballots.below[made], ballots.weights[made])


@dataclass(frozen=True)
class Likelihood:
    """Minus the log-likelihood at one point, with its derivatives."""

    loss: float
    gradient: Floats
    curvature: Linear
    """The Hessian times a vector."""
    diagonal: Floats
    """Roughly the Hessian's diagonal."""
    variances: Floats
    """For each choice, its weight times p·(1 - p), with p the probability that it is made."""


def likelihood(choices: Choices, scores: Floats) -> Likelihood:
    """Evaluate the likelihood at `scores`.

    Each choice is a logistic trial, whose log-odds are the winner's score less
    log Σ exp(rival's score).
    """
    size, winners, weights = len(scores), choices.winners, choices.weights
    level, rivals_mean, to_rivals = _rivals(choices, scores)
    odds = scores[winners] - level
    losses = np.log1p(np.exp(-abs(odds))) - np.minimum(odds, 0)  # -log p, with no overflow.
    misses = weights * np.exp(-odds - losses)  # Weight times 1 - p.
    variances = misses * np.exp(-losses)
    expected_upsets = to_rivals(misses)

    def curvature(vector: Floats) -> Floats:
        mean = rivals_mean(vector)
        pull = variances * (vector[winners] - mean)
        as_rival = expected_upsets * vector - to_rivals(pull + misses * mean)
        return sum_by(winners, pull, size) + as_rival

    gradient = expected_upsets - sum_by(winners, misses, size)
    diagonal = sum_by(winners, variances, size) + expected_upsets
    return Likelihood(float(weights @ losses), gradient, curvature, diagonal, variances)


def information(ballots: Ballots, scores: Floats) -> Floats:
    """Compute the Hessian of minus the log-likelihood, where only last places are tied.

    Its cell for two items is minus Σ weight · p · p' over the choices in which both take part, with
    p and p' their chances of being picked. Rankings of one length are worked together.
    """
    size = ballots.size
    cells = np.zeros(size * size)
    for length in np.unique(ballots.lengths[ballots.lengths > 1]).tolist():
        starts = ballots.starts[ballots.lengths == length]
        upper, lower = np.nonzero(~np.tri(length, dtype=bool))
        batch = max(1, _BATCH_CELLS // len(upper))
        for first in range(0, len(starts), batch):
            entries = starts[first : first + batch, None] + np.arange(length)
            items = ballots.items[entries]
            own = scores[items]
            log_totals = np.logaddexp.accumulate(own[:, ::-1], axis=1)[:, ::-1]
            is_choice = ballots.below[entries] < ballots.ends[entries]
            so_far = np.logaddexp.accumulate(np.where(is_choice, -2 * log_totals, -np.inf), axis=1)
            products = np.exp((own + so_far)[:, upper] + own[:, lower])
            products *= ballots.weights[entries[:, :1]]
            np.add.at(cells, (items[:, upper] * size + items[:, lower]).ravel(), products.ravel())
    return graph_laplacian(cells.reshape(size, size))


def _rivals(choices: Choices, scores: Floats) -> tuple[Floats, Linear, Linear]:
    """Sum over each choice's rivals. Returns three things:

    - log Σ exp(rival's score), for each choice;
    - a function from a value for each item to its worth-weighted mean over each choice's rivals;
    - that function's transpose, which shares a value for each choice among its rivals.

    Sums over the rest of a ranking are kept relative to the best score in that rest, so nothing
    overflows. That makes them a recurrence, which BLAS solves as a bidiagonal system.
    """
    from scipy.linalg.blas import dtbsv  # Slow to import, and only this method needs it.

    ballots, rivals = choices.ballots, choices.rivals
    if ballots.lengths.max() == 2:
        losers = ballots.items[rivals]
        return scores[losers], lambda v: v[losers], lambda v: sum_by(losers, v, len(scores))
    own = scores[ballots.items]
    # Lifting each ranking clear of the others lets one running maximum serve them all.
    apart = ballots.ends * (np.ptp(scores) + 1)
    best = np.maximum.accumulate((own - apart)[::-1])[::-1] + apart
    band = np.zeros((2, len(own)), order="F")
    band[0, 1:] = -np.exp(np.where(np.diff(ballots.ends), -np.inf, np.diff(best)))
    worth = np.exp(own - best)
    total: Floats = dtbsv(1, band, worth, diag=1)[rivals]

    def rivals_mean(vector: Floats) -> Floats:
        sums: Floats = dtbsv(1, band, worth * vector[ballots.items], diag=1)
        return sums[rivals] / total

    def to_rivals(values: Floats) -> Floats:
        starts = sum_by(rivals, values / total, len(own))
        return ballots.by_item(worth * dtbsv(1, band, starts, trans=1, diag=1))

    return best[rivals] + np.log(total), rivals_mean, to_rivals
