"""The delta method: the standard error of a function of estimates."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from repro.stats.arrays import finite_columns
from repro.stats.means import t_test

_STEP = 1e-4  # In standard errors, so that the units of an estimate do not matter.
_LEAST_STEP = 1e-9  # As a share of the estimate, so that rounding does not swallow the step.


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error, as `delta_method` returns it.

    `stat` and `p_value` are the two-sided test that the value is zero. They are None if the error
    is zero or NaN.
    """

    value: float
    std_error: float
    stat: float | None
    p_value: float | None


def delta_method(
    function: Callable[[Any], float], estimates: Any, covariance: ArrayLike, df: float = math.inf
) -> Estimate:
    """Estimate `function(estimates)` and its standard error, by the delta method.

    The error is sqrt(g' V g), where the gradient g is found by central differences.

    Args:
        function: Takes the estimates and returns a number. It gets a dict if they are a mapping or
            a Series, and otherwise an array.
        estimates: The estimates.
        covariance: Their covariance V. A DataFrame is matched to named estimates by label.
        df: The degrees of freedom of the p-value's t. The default gives the normal.

    Returns:
        The value, its standard error, and the test that it is zero.
    """
    names = list(estimates.keys()) if isinstance(estimates, Mapping | pd.Series) else None
    if names is not None and isinstance(covariance, pd.DataFrame):
        covariance = covariance.reindex(index=names, columns=names)
    values = list(estimates.values()) if isinstance(estimates, Mapping) else estimates
    point = finite_columns(values, "estimates").ravel()
    matrix = finite_columns(covariance, "covariance")
    if matrix.shape != (len(point), len(point)):
        raise ValueError(f"{len(point)} estimates cannot have a covariance of shape {matrix.shape}")

    def moved(index: int, step: float) -> float:
        near = point.copy()
        near[index] += step
        return float(function(dict(zip(names, near.tolist(), strict=True)) if names else near))

    steps = np.maximum(_STEP * np.sqrt(np.abs(matrix.diagonal())), _LEAST_STEP * np.abs(point))
    gradient = np.zeros(len(point))
    for index in steps.nonzero()[0].tolist():
        step = steps[index]
        gradient[index] = (moved(index, step) - moved(index, -step)) / (2 * step)
    value, variance = moved(0, 0.0), float(gradient @ matrix @ gradient)
    error = math.sqrt(variance) if variance >= 0 else math.nan
    stat, p_value = t_test(value, error, df) or (None, None)
    return Estimate(value, error, stat, p_value)
