"""Student's t-test that a mean is zero."""

import math

import numpy as np
from scipy.special import stdtr

from repro.stats.arrays import Floats

_ROUNDING = 8 * float(np.finfo(np.float64).eps)


def plain_error(values: Floats) -> float:
    """The standard error of the mean of independent values: sd (ddof 1) / sqrt(T), or NaN."""
    count = len(values)
    if count < 2:
        return math.nan
    gaps = values - values.sum() / count
    return math.sqrt(np.square(gaps).sum() / (count * (count - 1)))


def t_test(mean: float, error: float, df: float) -> tuple[float, float] | None:
    """t = mean / error and its two-sided p-value; None if the error is NaN or mere rounding."""
    if not error > _ROUNDING * abs(mean):
        return None
    t = mean / error
    return t, 2 * float(stdtr(df, -abs(t)))
