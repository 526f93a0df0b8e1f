"""Bradley and Terry's model of games, with Davidson's (1970) draws and a home advantage.

With d the first side's log-worth less the second's, plus the advantage of whichever is at home, a
win, a loss and a draw have weights exp(d/2), exp(-d/2) and δ. The parameters are the items'
log-worths, then the home advantage, then log δ; the last two only where the games need them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from repro.ranking.inputs.ballots import sum_by
from repro.ranking.models.laplacian import graph_laplacian
from repro.stats.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Games:
    """Each array has a value for each game. The first side won, unless the game was drawn."""

    size: int
    first: Ints
    second: Ints
    drawn: Flags
    home: Floats
    """1 if the first side is at home, -1 if the second is, and 0 on neutral ground."""
    weights: Floats

    @property
    def extras(self) -> list[str]:
        """The names of the parameters that follow the log-worths."""
        needed = {"(home)": self.home.any(), "(tie)": self.drawn.any()}
        return [name for name in needed if needed[name]]


class Evaluation(NamedTuple):
    """Minus the log-likelihood at some parameters, with its gradient and its Hessian."""

    loss: float
    gradient: Floats
    information: Floats


def evaluate(games: Games, parameters: Floats) -> Evaluation:
    """Evaluate the likelihood of the games."""
    size, first, second, weights = games.size, games.first, games.second, games.weights
    count = len(parameters)
    has_home, has_draws = "(home)" in games.extras, "(tie)" in games.extras
    half = parameters[first] - parameters[second]
    if has_home:
        half += parameters[size] * games.home
    half /= 2
    log_tie = parameters[-1] if has_draws else -np.inf
    top = np.maximum(abs(half), log_tie)
    win, loss, draw = np.exp(half - top), np.exp(-half - top), np.exp(log_tie - top)
    total = win + loss + draw
    win, loss, draw = win / total, loss / total, draw / total
    value = weights @ (np.log(total) + (top - np.where(games.drawn, log_tie, half)))

    # Derivatives in d, written without 1 - p, which would round to 0 for a lopsided game.
    slope = weights * np.where(games.drawn, (win - loss) / 2, -loss - draw / 2)
    curvature = weights * (win * loss + draw * (win + loss) / 4)

    def through_d(values: Floats) -> Floats:
        """Turn each game's derivative in d into a derivative in each parameter."""
        sums = sum_by(first, values, count) - sum_by(second, values, count)
        if has_home:
            sums[size] = values @ games.home
        return sums

    gradient = through_d(slope)
    pairs = sum_by(first * count + second, curvature, count * count)
    information = graph_laplacian(pairs.reshape(count, count))
    if has_home:
        information[size] = information[:, size] = through_d(curvature * games.home)
    if has_draws:
        gradient[-1] = weights @ np.where(games.drawn, -win - loss, draw)
        information[-1] = information[:, -1] = through_d(weights * draw * (loss - win) / 2)
        information[-1, -1] = weights @ (draw * (win + loss))
    return Evaluation(float(value), gradient, information)


def maximise(games: Games, pseudo_wins: float) -> Floats:
    """Find the best parameters by Newton's method, halving each step until the fit improves.

    Each item also beats, and loses to, an imagined item of log-worth 0, `pseudo_wins` times.
    With none, the first item is held at 0.
    """
    items = np.arange(games.size)
    free = slice(0 if pseudo_wins else 1, None)

    def objective(parameters: Floats) -> Evaluation:
        loss, gradient, information = evaluate(games, parameters)
        if pseudo_wins:
            half = parameters[items] / 2
            loss += 2 * pseudo_wins * np.logaddexp(half, -half).sum()
            gradient[items] += pseudo_wins * np.tanh(half)
            information[items, items] += pseudo_wins * (1 - np.tanh(half) ** 2) / 2
        return Evaluation(loss, gradient, information)

    parameters = np.zeros(games.size + len(games.extras))
    here = objective(parameters)
    for _ in range(100):
        step = np.zeros(len(parameters))
        step[free] = solve(here.information[free, free], -here.gradient[free])
        if abs(step).max() < 1e-7:
            return parameters + step
        ceiling = here.loss * (1 + 1e-13)
        for trial in (parameters + step / 2**halvings for halvings in range(60)):
            here = objective(trial)
            if here.loss <= ceiling:
                break
        parameters = trial
    raise ValueError(_UNDETERMINED)


def solve(information: Floats, target: Floats | None = None) -> Floats:
    """Invert an information matrix, or multiply `target` by its inverse.

    Refuses a matrix that is singular but for rounding.
    """
    from scipy.linalg.lapack import dpotrf, dpotri, dpotrs  # Slow to import.

    factor, failed = dpotrf(information)
    if failed or (factor.diagonal() ** 2 < 1e-12 * information.diagonal()).any():
        raise ValueError(_UNDETERMINED)
    if target is not None:
        return np.asarray(dpotrs(factor, target)[0])
    upper: Floats = dpotri(factor)[0]
    return upper + np.triu(upper, 1).T


_UNDETERMINED = (
    "these results have no single, finite estimate. That happens when the home side always wins or "
    "always loses, when a side plays only at home and its rivals never do, or when there are "
    "draws but no upsets"
)
