"""The test of Gibbons, Ross and Shanken (1989)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dtrtrs
from scipy.special import fdtrc

from repro.stats.arrays import Floats, centre, check_same_rows, finite_columns
from repro.stats.covariance import covariance_root


@dataclass(frozen=True)
class GRSResult:
    """The result of `grs_test`: F, its p-value and degrees of freedom, and each intercept."""

    statistic: float
    p_value: float
    df: tuple[int, int]
    alphas: Floats


def grs_test(returns: ArrayLike, factors: ArrayLike) -> GRSResult:
    """Test that the intercepts of N excess returns on K factors, over T dates, are all zero.

    GRS = (T - N - K) / N * a' inv(S) a / (1 + m' inv(W) m), with the intercepts a, the factor
    means m, and the residual and factor covariances S and W both divided by T. With normal
    errors it is F(N, T - N - K).

    Args:
        returns: Excess returns, date x asset, with no gap.
        factors: The factors' returns on the same dates.

    Returns:
        The statistic, its p-value and degrees of freedom, and the intercepts.
    """
    check_same_rows(returns, factors)
    assets, drivers = finite_columns(returns, "returns"), finite_columns(factors, "factors")
    (t, n), k = assets.shape, drivers.shape[1]
    if not n or not k:
        raise ValueError("GRS needs at least one asset and one factor")
    if t <= n + k:
        raise ValueError(f"GRS needs more dates than assets plus factors: T={t}, N={n}, K={k}")
    if len(drivers) != t:
        raise ValueError(f"returns has {t} rows and factors has {len(drivers)}")
    joint = np.concatenate([drivers, assets], axis=1)
    means = centre(joint)
    root = covariance_root(joint, means, "the factors and returns")
    # With the factors first, the root's last block is the root of S. So the whitened means are
    # those of the factors, and then those of the intercepts.
    whitened = dtrtrs(root.T, means, trans=1)[0]
    sharpe, mispricing = whitened[:k], whitened[k:]
    alphas = means[k:] - root[k:, :k] @ sharpe
    statistic = float((t - n - k) / n * (mispricing @ mispricing) / (1 + sharpe @ sharpe))
    return GRSResult(statistic, float(fdtrc(n, t - n - k, statistic)), (n, t - n - k), alphas)
