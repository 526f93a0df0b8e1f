"""Fit the Plackett-Luce model with standard errors, as a paper would report it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from repro.ranking.inputs.arguments import PerRanking, Rankings, by_name, read_rankings
from repro.ranking.inputs.ballots import Ballots, check_dense_size
from repro.ranking.inputs.connectivity import check_connected
from repro.ranking.inputs.top_k import refuse_top_k
from repro.ranking.models import davidson
from repro.ranking.models.likelihood import Choices, information, likelihood
from repro.ranking.models.plackett_luce import maximise, why_not_finite, why_not_linked
from repro.stats.arrays import Flags, Floats


@dataclass(frozen=True)
class PlackettLuceFit:
    """The result of `fit_plackett_luce`, under the names that statsmodels uses.

    `params` are the log-worths, with their standard errors in `bse` and Wald's tests in `tvalues`
    and `pvalues`. `worth` sums to 1 over the items. `llf` is the log-likelihood.
    """

    params: pd.Series
    """Each item's log-worth, then `(home)` and `(tie)` if the model has them."""
    bse: pd.Series
    """Standard errors, from the inverse of the information matrix."""
    tvalues: pd.Series
    """Wald's z: each estimate over its standard error. NaN for the reference item."""
    pvalues: pd.Series
    """Two-sided, from the normal distribution."""
    worth: pd.Series
    """The items' worths, scaled to sum to 1."""
    llf: float
    """The log-likelihood."""
    llnull: float
    """The log-likelihood with every parameter at 0."""
    aic: float
    nobs: float
    """The number of rankings, with their counts."""
    _covariance: Floats = field(repr=False)

    def cov_params(self) -> pd.DataFrame:
        """Return the covariance matrix of `params`."""
        return pd.DataFrame(self._covariance, self.params.index, self.params.index, copy=True)

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Return Wald intervals of level 1 - `alpha`, with the lower ends in column 0."""
        reach = ndtri(1 - alpha / 2) * self.bse
        return pd.DataFrame({0: self.params - reach, 1: self.params + reach})


def fit_plackett_luce(
    rankings: Rankings,
    *,
    counts: PerRanking = None,
    home: Any = None,
    reference: Hashable | None = None,
    pseudo_wins: float = 0,
    better: str | None = None,
    unranked: str | None = None,
) -> PlackettLuceFit:
    """Fit log-worths by maximum likelihood, with their standard errors.

    Rankings of two items are games, and the model is then Bradley and Terry's. If some are drawn,
    it gains Davidson's (1970) tie parameter. A longer ranking may hold a tie only at its end.

    Args:
        rankings: As for `combine`.
        counts: How many voters gave each ranking.
        better: "higher" or "lower", if the rankings hold scores.
        unranked: "last" or "unknown", as for `combine`.
        home: For each game, the item that is at home, or None on neutral ground.
        reference: The item whose log-worth is 0. Without one, the mean log-worth is 0.
        pseudo_wins: Each item also beats, and loses to, an imagined item this many times, which
            gives an unbeaten item a finite estimate. The errors and the likelihood are those of
            the real rankings alone.

    Returns:
        The fit, whose attributes have statsmodels' names.
    """
    if not 0 <= pseudo_wins < np.inf:
        raise ValueError(f"pseudo_wins must be finite and not negative, not {pseudo_wins}")
    ballots, names, kept = read_rankings(rankings, None, counts, better, unranked)
    check_dense_size(ballots.size)
    if ballots.size < 2:
        raise ValueError("a fit needs at least two items")
    if reference is not None and reference not in ballots.labels:
        raise ValueError(f"the reference {reference!r} is not among the items")
    are_games = ballots.spans.max() == 2
    if unranked is None and not are_games:
        refuse_top_k(ballots)
    check_connected(ballots)
    if are_games:
        ballots = ballots.completed()
        hosts = None if home is None else _hosts(ballots, home, names, kept)
        estimate = _fit_games(ballots, hosts, pseudo_wins)
    elif home is not None:
        raise ValueError("home= is for games, and some of these rankings hold more than two items")
    else:
        estimate = _fit_rankings(ballots.completed(), pseudo_wins)
    return _report(ballots, estimate, reference)


@dataclass(frozen=True)
class _Estimate:
    parameters: Floats
    extras: list[str]
    information: Floats
    loss: float
    null_loss: float


def _hosts(ballots: Ballots, home: Any, names: Sequence[Hashable], kept: Flags) -> Flags:
    """For each entry, whether its item is at home."""
    home = by_name(home, "home", names)
    if isinstance(home, str) or not hasattr(home, "__len__") or len(home) != len(names):
        raise ValueError(f"home must name the side at home, or None, for all {len(names)} games")
    given = np.fromiter(home, object, len(names))[kept]
    hosted = pd.notna(given)
    given[~hosted] = None  # pandas' NA cannot be compared.
    at_home: Flags = np.repeat(given, ballots.lengths) == ballots.labels.to_numpy()[ballots.items]
    strangers = hosted & ~np.logical_or.reduceat(at_home, ballots.starts)
    if strangers.any():
        host, name = given[strangers][0], names[np.flatnonzero(kept)[strangers][0]]
        raise ValueError(f"home is {host!r} for game {name!r}, in which it does not play")
    return at_home


def _fit_games(ballots: Ballots, hosts: Flags | None, pseudo_wins: float) -> _Estimate:
    starts = ballots.starts[ballots.lengths == 2]
    first, second, drawn = (
        ballots.items[starts],
        ballots.items[starts + 1],
        ballots.tied[starts + 1],
    )
    home = np.zeros(len(starts))
    if hosts is not None:
        home[hosts[starts]] = 1
        home[hosts[starts + 1]] = -1
    if not pseudo_wins:
        winners, losers = np.append(first, second[drawn]), np.append(second, first[drawn])
        _refuse_infinite(why_not_linked(ballots.labels, winners, losers))
    games = davidson.Games(ballots.size, first, second, drawn, home, ballots.weights[starts])
    parameters = davidson.maximise(games, pseudo_wins)
    best = davidson.evaluate(games, parameters)
    null_loss = games.weights.sum() * np.log(3 if drawn.any() else 2)
    return _Estimate(parameters, games.extras, best.information, best.loss, null_loss)


def _fit_rankings(ballots: Ballots, pseudo_wins: float) -> _Estimate:
    if (ballots.tied & (ballots.below < ballots.ends)).any():
        raise ValueError(
            "a ranking of more than two items has a tie above its last place, for which this model "
            'has no likelihood; combine(method="plackett_luce") gives scores without errors'
        )
    real = Choices.of(ballots)
    if not pseudo_wins:
        _refuse_infinite(why_not_finite(real))
    fitted = Choices.of(_with_ghost(ballots, pseudo_wins)) if pseudo_wins else real
    scores = maximise(fitted, prior=0)[: ballots.size]
    null_loss = float(real.weights @ np.log(ballots.ends[real.rivals] - real.rivals + 1))
    loss = likelihood(real, scores).loss
    return _Estimate(scores, [], information(ballots, scores), loss, null_loss)


def _refuse_infinite(cause: str) -> None:
    if cause:
        raise ValueError(f"{cause}; drop such items, or pass pseudo_wins=0.5")


def _with_ghost(ballots: Ballots, count: float) -> Ballots:
    """Add one more item, which wins and loses `count` games against each of the others."""
    size = ballots.size
    wins = np.column_stack([np.arange(size), np.full(size, size)])
    return Ballots(
        labels=pd.RangeIndex(size + 1),
        items=np.concatenate([ballots.items, wins.ravel(), wins[:, ::-1].ravel()]),
        tied=np.append(ballots.tied, np.zeros(4 * size, dtype=bool)),
        lengths=np.append(ballots.lengths, np.full(2 * size, 2)),
        counts=np.append(ballots.ranking_weights, np.full(2 * size, count)),
    )


def _report(ballots: Ballots, estimate: _Estimate, reference: Hashable | None) -> PlackettLuceFit:
    """Invert the information with the first item held still, then move the origin where asked."""
    size, parameters = ballots.size, estimate.parameters.copy()
    covariance = np.zeros(estimate.information.shape)
    covariance[1:, 1:] = davidson.solve(estimate.information[1:, 1:])
    origin = np.arange(size) if reference is None else [ballots.labels.get_loc(reference)]
    parameters[:size] -= parameters[origin].mean()
    covariance[:size] -= covariance[origin].mean(axis=0)
    covariance[:, :size] -= covariance[:, origin].mean(axis=1, keepdims=True)
    errors = np.sqrt(covariance.diagonal())
    z = parameters / np.where(errors > 0, errors, np.nan)
    worth = np.exp(parameters[:size] - parameters[:size].max())
    labels = ballots.labels
    if estimate.extras:
        labels = pd.Index([*labels.tolist(), *estimate.extras], tupleize_cols=False)
    return PlackettLuceFit(
        params=pd.Series(parameters, labels, copy=False),
        bse=pd.Series(errors, labels, copy=False),
        tvalues=pd.Series(z, labels, copy=False),
        pvalues=pd.Series(2 * ndtr(-abs(z)), labels, copy=False),
        worth=pd.Series(worth / worth.sum(), ballots.labels, copy=False),
        llf=-estimate.loss,
        llnull=-float(estimate.null_loss),
        aic=2 * estimate.loss + 2 * (len(parameters) - 1),
        nobs=float(ballots.counts.sum()),
        _covariance=covariance,
    )
