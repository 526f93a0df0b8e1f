"""Wilcoxon's signed-rank test of two methods over several data sets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from repro.ranking.inputs.ballots import settle_ties
from repro.stats import average_ranks
from repro.stats.arrays import EPSILON, Floats, check_same_rows, finite_columns

MAX_EXACT = 50


@dataclass(frozen=True)
class SignedRankTest:
    """The result of `signed_rank_test`.

    `r_plus` and `r_minus` sum the ranks of the positive and of the negative differences, each with
    half those of the zero ones. `statistic` is the smaller sum, and `p_value` is two-sided.
    """

    r_plus: float
    """The sum of the ranks of the positive differences, and half of those of the zero ones."""
    r_minus: float
    statistic: float
    """The smaller of the two sums."""
    p_value: float
    """Two-sided."""


def signed_rank_test(first: ArrayLike, second: ArrayLike) -> SignedRankTest:
    """Test whether `first` - `second` tends to one sign, by ranking the differences by size.

    The ranks of zero differences are split evenly, as in Demšar (2006). Differences that are equal
    but for rounding tie, as 0.3 - 0.1 and 0.5 - 0.3 should. The p-value is that of random signs
    on the other ranks: exact for up to 50 of them, and normal beyond.

    Args:
        first: One method's score on each data set.
        second: The other's, in the same order.

    Returns:
        The rank sums and the two-sided p-value.
    """
    check_same_rows(first, second)
    left, right = finite_columns(first, "first"), finite_columns(second, "second")
    if left.shape != right.shape or left.shape[1] != 1 or not len(left):
        raise ValueError("first and second must each hold one score for each of the same data sets")
    differences = (left - right).ravel()
    rounding = 4 * EPSILON * np.maximum(abs(left), abs(right)).ravel()
    differences[abs(differences) <= rounding] = 0
    ranks = average_ranks(settle_ties(abs(differences), rounding))
    signed = ranks[differences != 0]
    half, lead = float(ranks.sum()) / 2, float(ranks @ np.sign(differences)) / 2
    if len(signed) <= MAX_EXACT:
        tail = _chance_of_at_most(signed, signed.sum() / 2 - abs(lead))
    else:
        tail = float(ndtr(-2 * abs(lead) / np.sqrt(signed @ signed)))
    return SignedRankTest(half + lead, half - lead, half - abs(lead), min(1.0, 2 * tail))


def _chance_of_at_most(ranks: Floats, limit: float) -> float:
    """The chance that the ranks, each kept on the toss of a coin, sum to at most `limit`."""
    ways = np.zeros(round(2 * limit) + 1)  # Of reaching each sum, counted in halves.
    ways[0] = 1
    for halves in (2 * ranks).astype(int).tolist():
        ways[halves:] += ways[:-halves]
    return float(ways.sum() / 2.0 ** len(ranks))
