"""Intervals from replicates. A sample has one row a replicate and one column a number."""

import math
from typing import Any

import numpy as np

Array = Any


def moments(sample: Array) -> tuple[Array, Array]:
    """Return the means and standard deviations, which are exact for a constant column."""
    shifted = sample - sample[0]
    return sample[0] + shifted.mean(axis=0), shifted.std(axis=0, ddof=1)


def critical_value(replicates: int, numbers: int, level: float) -> float:
    """Return Student's quantile, with the error rate split over the case's numbers (Bonferroni)."""
    from scipy.special import stdtrit

    return -float(stdtrit(replicates - 1, (1 - level) / (2 * numbers)))


def confidence_intervals(sample: Array, level: float) -> tuple[Array, Array]:
    """Return intervals that cover all the expected values at once with probability `level`.

    Student's interval misses too often on a skewed result, so each end is the further of
    Student's and that of Hall's (1992) transformation, which corrects for skewness.
    """
    count, numbers = sample.shape
    mean, spread = moments(sample)
    t = critical_value(count, numbers, level)
    skewness = (((sample - mean) / np.where(spread > 0, spread, 1)) ** 3).mean(axis=0)
    error = spread / math.sqrt(count)
    above, below = (_reach(t, side * skewness / math.sqrt(count)) for side in (1, -1))
    return mean - below * error, mean + above * error


def _reach(t: float, skew: Array) -> Array:
    """Return how many standard errors the interval reaches on the side of a long tail."""
    skew = np.maximum(skew, 1e-6)
    return np.maximum(t, 3 * (1 - np.cbrt(1 - skew * (t + skew / 6))) / skew)


def resampled_means(sample: Array, count: int, rng: np.random.Generator) -> Array:
    """Return `count` means that other replicates might as well have given.

    Each is a bootstrap with normal weights, which keeps the correlation between results, widened
    to Student's distribution so that it holds for as few as three replicates. With twenty or more,
    a mean stays within the replicates' range, so that `x >= 0` holds for a rare event.
    """
    n = len(sample)
    mean, _ = moments(sample)
    centred = sample - mean
    if n > centred.shape[1]:  # The triangle of a QR has the same covariance in fewer rows.
        centred = np.linalg.qr(centred, mode="r")
    moves = rng.normal(size=(count, len(centred))) @ centred
    means = mean + moves / np.sqrt(n * rng.chisquare(n - 1, size=(count, 1)))
    return np.clip(means, sample.min(axis=0), sample.max(axis=0)) if n >= 20 else means
