"""Whether published numbers could be one more run of our code.

docs/reference/random.md has the method.
"""

import math
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from repro.harness.judge.intervals import Array, moments

_SHARE_FOR_SPREAD = 0.05
"""The part of the error rate that each of the two tests of our spread may add."""


class Prediction(NamedTuple):
    """The limits within which one more run should fall, given our replicates."""

    low: Array
    high: Array
    shifts: Array
    """Rows of weights. Each averages the numbers' distances from our means in one direction."""
    shift_limits: Array


def predict(sample: Array, level: float) -> Prediction:
    """Make a band that holds all the numbers of one more run, and limits on their common shift.

    Each replicate is scored by how far it is from the mean of the others, in their standard
    deviations: in its furthest number, and on average, upwards or away from zero. A new run's score
    ranks uniformly among these, so the limits are at the ceil(level * (N + 1))-th score. This
    assumes no distribution, and allows for the correlation between numbers.
    """
    count = len(sample)
    mean, spread = moments(sample)
    varies = spread > 0
    numbers = max(1, int(varies.sum()))
    distances = _left_out_distances((sample - mean) / np.where(varies, spread, 1))
    shifts = np.array([varies, varies * np.where(mean < 0, -1, 1)]) / numbers
    averages = np.clip(distances, -1e6, 1e6) @ shifts.T
    # Each kind of distance is put on the scale of its normal quantile, so that none drowns another.
    reach_scale = NormalDist().inv_cdf(1 - (1 - level) / (2 * numbers))
    typical = np.maximum(averages.std(axis=0), 1 / math.sqrt(numbers))
    shift_scales = NormalDist().inv_cdf(1 - (1 - level) / 2) * typical
    scores = np.abs(distances).max(axis=1) / reach_scale
    if numbers > 1:
        scores = np.maximum(scores, (np.abs(averages) / shift_scales).max(axis=1))
    edge = float(np.sort(scores)[math.ceil(Fraction(str(level)) * (count + 1)) - 1])
    reach = np.where(varies, edge * reach_scale * np.where(varies, spread, 1), 0)
    limits = edge * shift_scales if numbers > 1 else np.full(2, np.inf)
    return Prediction(mean - reach, mean + reach, shifts, limits)


def _left_out_distances(z: Array) -> Array:
    """Turn distances from the mean of all into distances from the mean of the others."""
    count = len(z)
    others = (count - 1 - z**2 * count / (count - 1)) / (count - 2)
    scaled = z * count / (count - 1) / np.sqrt(np.maximum(others, 1e-12))
    return np.where(others < 1e-12, np.copysign(np.inf, z), scaled)


def joint_fault(sample: Array, lows: Array, highs: Array, level: float) -> str:
    """Say why numbers that are each within reach cannot together be a draw, or nothing.

    `lows` and `highs` are the ends of the published numbers' own bands.
    """
    mean, spread = moments(sample)
    varies = spread > 0
    if not varies.any():
        return ""
    prediction, lows, highs = predict(sample, level), np.array(lows), np.array(highs)
    below, above = ((end - mean) / np.where(varies, spread, 1) for end in (lows, highs))
    directions = ("below our means", "above our means"), ("nearer to zero", "further from zero")
    for weights, limit, words in zip(*prediction[2:], directions, strict=True):
        ends = np.sort([weights * below, weights * above], axis=0).sum(axis=1)
        if ends[0] > limit or ends[1] < -limit:
            return (
                f"the published numbers err the same way: on average they are {abs(ends).min():.2g}"
                f" standard deviations {words[int(ends[0] > 0)]}, and one run of ours stays within "
                f"{limit:.2g}"
            )
    chance = _SHARE_FOR_SPREAD * (1 - level)
    sizes, furthest = np.maximum(abs(lows), abs(highs)), np.maximum(abs(below), abs(above))
    if _is_too_near_zero(sample[:, varies], sizes[varies], chance) or _is_too_near_the_mean(
        (sample - mean)[:, varies] / spread[varies], furthest[varies], chance
    ):
        return "our replicates spread far too widely for the published numbers to be one of them"
    return ""


def _is_too_near_zero(sample: Array, sizes: Array, chance: float) -> bool:
    """Say whether a published number is far too small to be a draw from our spread.

    A draw with a standard deviation of 50,000 is hardly ever as small as 3.
    """
    typical = np.median(abs(sample), axis=0)
    is_smallest = (abs(sample) > sizes).all(axis=0)
    density = 0.8 * 0.6745  # Of a normal's absolute value at zero, in units of its median.
    is_tiny = density * sizes < typical * chance / len(sizes)
    is_centred = abs(sample.mean(axis=0)) < 2 * sample.std(axis=0)
    return bool((is_smallest & is_tiny & is_centred & (sizes > 0)).any())


def _is_too_near_the_mean(z: Array, published: Array, chance: float) -> bool:
    """Say whether the published numbers all lie far closer to our means than any replicate."""
    squares = (z**2).mean(axis=1)
    independent = float(np.clip(2 / max(squares.var(), 1e-12), 1, z.shape[1]))
    margin = max(2, (len(z) * chance) ** (-1 / independent))
    return bool((published**2).mean() * margin**2 < squares.min())
