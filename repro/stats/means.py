"""Student's t-test that a mean is zero."""

import math

import numpy as np
from scipy.special import stdtr

from repro.stats.arrays import EPSILON, Floats

_ROUNDING = 8 * EPSILON


def plain_error(values: Floats) -> float:
    """Compute the standard error of the mean of independent values, or NaN for fewer than 2."""
    count = len(values)
    if count < 2:
        return math.nan
    gaps = values - values.sum() / count
    return math.sqrt(np.square(gaps).sum() / (count * (count - 1)))


def t_test(mean: float, error: float, df: float, share: float = 1) -> tuple[float, float] | None:
    """Return t = mean / error and its two-sided p-value, or None if the error is NaN or rounding.

    If the squared error is known to be only a `share` of the variance, the p-value allows for that.
    """
    if not error > _ROUNDING * abs(mean):
        return None
    t = mean / error
    return t, 2 * float(stdtr(df, -abs(t) * math.sqrt(share)))
