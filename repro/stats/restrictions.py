"""Wald's F test of linear restrictions on a fit's coefficients."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy.special import fdtrc

from repro.stats.arrays import Floats, finite_columns
from repro.stats.sandwich import Meat

_SINGULAR = 1e-12


@dataclass(frozen=True)
class FTest:
    """The result of an F test: the statistic, its p-value, and its degrees of freedom.

    The first two are NaN if the covariance of the restrictions is singular, as it is with no more
    clusters than restrictions.
    """

    statistic: float
    p_value: float
    df: tuple[int, int]


def restriction_matrix(restrictions: Any, names: Sequence[Hashable]) -> Floats:
    """Turn each restriction (a name, a mapping or a row of numbers) into a row of weights."""
    if isinstance(restrictions, np.ndarray) and restrictions.shape[1:] == (len(names),):
        return finite_columns(restrictions, "restrictions")
    if isinstance(restrictions, str | Mapping):
        restrictions = [restrictions]
    elif hasattr(restrictions, "columns"):
        restrictions = restrictions.to_dict("records")
    elif hasattr(restrictions, "to_dict"):
        restrictions = [restrictions.to_dict()]
    elif all(isinstance(each, Real) for each in restrictions):
        restrictions = [restrictions]
    return finite_columns([_weights(each, names) for each in restrictions], "restrictions")


def _weights(restriction: Any, names: Sequence[Hashable]) -> list[float]:
    if isinstance(restriction, str):
        restriction = {restriction: 1}
    if not isinstance(restriction, Mapping):
        if len(restriction) != len(names):
            raise ValueError(f"a restriction needs a weight for each of {list(names)}")
        return list(restriction)
    for name in restriction:
        if name not in names:
            raise ValueError(f"the fit has no coefficient {name!r}; it has {list(names)}")
    return [restriction.get(name, 0) for name in names]


def wald_test(gaps: Floats, weights: Floats, meat: Meat) -> FTest:
    """Test that `gaps` are zero, where their covariance is weights @ meat @ weights'."""
    count, lengths = len(gaps), np.sqrt(np.einsum("ij,ij->i", weights, weights))
    if count > weights.shape[1] or not lengths.all():
        raise _redundant()
    left, singular, right = np.linalg.svd(weights / lengths[:, None], full_matrices=False)
    if singular[-1] < _SINGULAR:
        raise _redundant()
    statistic = np.nan
    if np.isfinite(meat.matrix).all():
        variances, axes = np.linalg.eigh(right @ meat.matrix @ right.T)
        if variances[0] > _SINGULAR * variances[-1]:
            whitened = (gaps / lengths) @ left / singular @ axes
            statistic = float(whitened @ (whitened / variances)) / count
    return FTest(statistic, float(fdtrc(count, meat.df, statistic)), (count, meat.df))


def _redundant() -> ValueError:
    return ValueError("a restriction is empty, or follows from the others; leave it out")
