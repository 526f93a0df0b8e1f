"""`combine`, the one entry point for every method."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from repro.ranking.inputs.arguments import PerRanking, Rankings, read_rankings, to_ballots
from repro.ranking.inputs.ballots import Ballots, best_first
from repro.ranking.inputs.connectivity import check_connected
from repro.ranking.inputs.top_k import refuse_top_k
from repro.ranking.methods.massey_colley import colley, massey
from repro.ranking.methods.positional import borda, mean, rank_sum, rrf
from repro.ranking.methods.random_walks import network
from repro.ranking.methods.reliability import learned_confidence
from repro.ranking.methods.schulze import schulze
from repro.ranking.methods.thurstone import thurstone
from repro.ranking.models.plackett_luce import plackett_luce
from repro.stats.arrays import Floats

Scorer = Callable[[Ballots], Floats]

_SCORERS: dict[str, Scorer] = {
    "thurstone": thurstone,
    "plackett_luce": plackett_luce,
    "mean": mean,
    "network": network,
    "rank_sum": rank_sum,
    "borda": borda,
    "rrf": rrf,
    "schulze": schulze,
    "massey": massey,
    "colley": colley,
}
METHODS = tuple(_SCORERS)
VOTING_RULES = ("borda", "schulze")
"""The methods that put a left-out item last unless told otherwise, as elections do."""


def combine(
    rankings: Rankings,
    confidence: PerRanking | str = None,
    counts: PerRanking = None,
    method: str = "thurstone",
    *,
    better: str | None = None,
    unranked: str | None = None,
    disconnected: str = "refuse",
    prior: float | None = None,
    k: float | None = None,
) -> pd.Series:
    """Combine rankings into one score for each item, best first. Higher is better.

    Args:
        rankings: Lists of labels, best first, with a set for tied items; pairs of
            `({rank: item}, confidence)`; a dict of either; or a frame of rankers by items that
            holds ranks and NaN.
        confidence: Each ranking's expected correlation with the truth, or "learn" to estimate it.
            Methods other than `thurstone` use it as a plain weight.
        counts: How many voters gave each ranking.
        method: One of `METHODS`.
        better: "higher" or "lower", if `rankings` hold scores: a frame, or `{item: score}` dicts.
        unranked: What it means that a ranking leaves an item out: "last", as on a top-k ballot,
            or "unknown". The default is "last" for `borda` and `schulze`, and otherwise "unknown",
            but `thurstone` raises an error that asks which if the rankings look like top-k lists.
        disconnected: "refuse" or "allow" groups of items that no ranking connects. Their scores
            compare only within a group.
        prior: For `plackett_luce`, the precision of a normal prior on each score.
        k: For `rrf`, the constant that is added to each rank. The default is 60.

    Returns:
        A Series of scores by item, best first.
    """
    score = scorer(method, prior, k)
    if disconnected not in ("refuse", "allow"):
        raise ValueError(f'disconnected must be "refuse" or "allow", not {disconnected!r}')
    learn = isinstance(confidence, str) and confidence == "learn"
    if learn and method != "thurstone":
        raise ValueError(f'confidence="learn" is an option of thurstone, not of {method}')
    if unranked is None and method in VOTING_RULES:
        unranked = "last"
    ballots = to_ballots(rankings, None if learn else confidence, counts, better, unranked)
    if unranked is None and method == "thurstone":
        refuse_top_k(ballots)
    if disconnected == "refuse" and method != "rrf":  # Fusion gives a left-out item no points.
        check_connected(
            ballots, ', or pass unranked="last" for top-k lists, or disconnected="allow"'
        )
    if learn:
        ballots = replace(ballots, confidence=learned_confidence(ballots))
    return best_first(score(ballots), ballots.labels, method)


def learn_confidence(
    rankings: Rankings,
    counts: PerRanking = None,
    *,
    better: str | None = None,
    unranked: str | None = None,
) -> pd.Series:
    """Estimate each ranking's correlation with the truth, as `confidence="learn"` does.

    Args:
        rankings: As for `combine`.
        counts: As for `combine`.
        better: As for `combine`.
        unranked: As for `combine`.

    Returns:
        A Series by ranking. It is negative for a ranker who runs against the rest, and NaN for a
        ranking that is empty or has no voter.
    """
    ballots, names, kept = read_rankings(rankings, None, counts, better, unranked)
    if unranked is None:
        refuse_top_k(ballots)
    confidence = np.full(len(names), np.nan)
    confidence[kept] = learned_confidence(ballots)
    return pd.Series(confidence, pd.Index(names, tupleize_cols=False), name="confidence")


def scorer(method: str, prior: float | None = None, k: float | None = None) -> Scorer:
    """Return the function that scores ballots by `method`, with its option set."""
    if method not in METHODS:
        raise ValueError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    if prior is not None and method != "plackett_luce":
        raise ValueError(f"prior is an option of plackett_luce, not of {method}")
    if k is not None and method != "rrf":
        raise ValueError(f"k is an option of rrf, not of {method}")
    if prior is not None:
        return partial(plackett_luce, prior=prior)
    return _SCORERS[method] if k is None else partial(rrf, k=k)
