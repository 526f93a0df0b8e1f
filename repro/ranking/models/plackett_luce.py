"""Plackett-Luce log-worths, which on pairs are those of Bradley and Terry."""

import warnings

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from repro.ranking.inputs.ballots import Ballots, name_some, sum_by
from repro.ranking.models.conjugate_gradients import Linear, conjugate_gradients
from repro.ranking.models.laplacian import Laplacian
from repro.ranking.models.likelihood import Choices, Likelihood, likelihood
from repro.stats.arrays import Floats, Ints

FALLBACK_PRIOR = 0.1


def plackett_luce(ballots: Ballots, prior: float | None = None) -> Floats:
    """Score the items by their Plackett-Luce log-worths: the s, of mean 0, that maximise

        Σ weight · log(exp(s_i) / (exp(s_i) + Σ exp(s_j) over j below i)) - prior · Σ s² / 2,

    summed over every entry i of every ranking (Plackett 1975; Hunter 2004). Tied items are not
    each other's rivals. With `prior=None` this is the maximum-likelihood estimate where that is
    finite, and otherwise warns and uses FALLBACK_PRIOR.
    """
    if prior is not None and not 0 <= prior < np.inf:
        raise ValueError(f"prior must be finite and not negative, not {prior}")
    choices = Choices.of(ballots)
    if not prior and (cause := why_not_finite(choices)):
        if prior == 0:
            raise ValueError(f"{cause}; drop such items, or pass a prior such as {FALLBACK_PRIOR}")
        prior = FALLBACK_PRIOR
        message = f"{cause}; using prior={prior}, a normal prior of variance {1 / prior:g}"
        warnings.warn(message, stacklevel=3)
    return maximise(choices, prior or 0.0)


def why_not_finite(choices: Choices) -> str:
    """Say why the likelihood has no finite maximum, or return "" if it has one.

    An extra node stands between each two tiers of a ranking, so that the graph of wins has no
    more edges than there are entries.
    """
    ballots, size = choices.ballots, choices.ballots.size
    gates = np.zeros(len(ballots.items), dtype=bool)
    gates[choices.rivals] = True
    tier = np.cumsum(~ballots.tied) - 1
    beaten = gates[~ballots.tied][tier]
    sources = np.append(choices.winners, size + tier[beaten])
    targets = np.append(size + tier[choices.rivals], ballots.items[beaten])
    return why_not_linked(ballots.labels, sources, targets)


def why_not_linked(labels: pd.Index, winners: Ints, losers: Ints) -> str:
    """Name items that chains of wins do not link both ways with the rest, or return "".

    The estimate is finite only if there are none (Ford 1957). Nodes past the labels are not items,
    and only connect chains.
    """
    from scipy.sparse.csgraph import connected_components  # Slow to import.

    nodes = max(len(labels), winners.max(initial=0) + 1, losers.max(initial=0) + 1)
    graph = csr_array((np.ones(len(winners)), (winners, losers)), (nodes, nodes))
    pieces = connected_components(graph, connection="strong")[1][: len(labels)]
    if (pieces == pieces[0]).all():
        return ""
    smallest = pieces[np.bincount(pieces)[pieces].argmin()]
    return (
        "there is no finite Plackett-Luce estimate: chains of wins do not run both ways "
        f"between {name_some(labels[pieces == smallest])} and the other items"
    )


def maximise(choices: Choices, prior: float) -> Floats:
    """Find the best scores by Newton's method, halving each step until the objective improves."""
    scores = np.zeros(choices.ballots.size)
    if not len(choices.winners):
        return scores
    here, next_rivals = likelihood(choices, scores), choices.ballots.items[choices.rivals]
    for _ in range(500):
        step = _newton_step(choices, here, scores, prior)
        if abs(step).max() < 1e-7:
            # Items that are all equal would otherwise be ordered by rounding.
            return np.where(abs(scores + step) < 1e-14, 0, scores + step)
        ceiling = (here.loss + prior * (scores @ scores) / 2) * (1 + 1e-13)
        # Among many choices, one could overshoot far while the objective still improves. So the
        # gap between a winner and its next rival may change by no more than 3 and half itself.
        gaps, changes = (abs(v[choices.winners] - v[next_rivals]) for v in (scores, step))
        step /= max(1, (changes / (3 + gaps / 2)).max())
        for trial in (scores + step / 2**halvings for halvings in range(60)):
            here = likelihood(choices, trial)
            if here.loss + prior * (trial @ trial) / 2 <= ceiling:
                break
        scores = trial
    raise ArithmeticError("the Plackett-Luce scores did not converge; pass a larger prior")


def _newton_step(choices: Choices, here: Likelihood, scores: Floats, prior: float) -> Floats:
    """Solve roughly for Newton's step, with mean 0.

    With no prior, the Hessian is singular: a common shift changes nothing. Adding anchor·anchorᵀ
    mends that.
    """
    diagonal = here.diagonal + prior
    anchor = diagonal / np.sqrt(diagonal.sum())

    def hessian(vector: Floats) -> Floats:
        return here.curvature(vector) + (prior * vector if prior else anchor * (anchor @ vector))

    def rough_inverse() -> Linear | None:
        """The inverse of a Laplacian that is near the Hessian, and equals it for pairs."""
        ballots = choices.ballots
        variances = ballots.by_ranking(sum_by(choices.rivals, here.variances, len(ballots.items)))
        laplacian = Laplacian(ballots, 2 * variances / np.maximum(ballots.lengths - 1, 1))
        return laplacian.banded_inverse(prior + 1e-12 * diagonal)

    slopes = -here.gradient - prior * scores
    step = conjugate_gradients(hessian, slopes, diagonal, 1e-2, rough_inverse)
    return step - float(step.mean())
