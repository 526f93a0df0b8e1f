"""The means and covariance of returns, from histories of equal or unequal length."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrs

from repro.pricing.returns import column_means
from repro.stats.arrays import Flags, Floats, ratio
from repro.stats.covariance import covariance_root

_LEAST_HISTORY = 24


@dataclass(frozen=True, eq=False)
class Moments:
    """The means of some returns over `dates` dates, and their covariance's Cholesky factor."""

    means: Floats
    root: Floats
    dates: int

    def solve(self, vector: Floats) -> Floats:
        """Multiply the vector by inv(S)."""
        return np.asarray(dpotrs(self.root, vector, lower=True)[0])

    def minimum_variance(self) -> tuple[Floats, float, float]:
        """Return inv(S) 1, the mean g of that portfolio, and (m - g)' inv(S) (m - g)."""
        direction = self.solve(np.ones(len(self.means)))
        mean = float(direction @ self.means / direction.sum())
        gaps = self.means - mean
        return direction, mean, float(gaps @ self.solve(gaps))


def has_history(sample: Floats) -> Flags:
    """Flag the assets with 24 returns or more, or with half as many as the longest history."""
    counts = np.count_nonzero(~np.isnan(sample), axis=0)
    return np.asarray(counts >= max(min(_LEAST_HISTORY, counts.max() / 2), 3))


def usable_dates(sample: Floats, least: int) -> Floats:
    """Keep the complete dates, if they are three quarters of all and at least `least`.

    Otherwise keep every date that has a return.
    """
    missing = np.isnan(sample)
    complete, partial = sample[~missing.any(axis=1)], sample[~missing.all(axis=1)]
    return complete if len(complete) >= max(0.75 * len(partial), least) else partial


def estimate_moments(sample: Floats, has_gaps: bool) -> Moments:
    """Estimate the moments (ddof 1) of a date x asset sample.

    A missing return is predicted by regressing its asset on the mean return of all assets, and the
    variance of that regression's residuals is added back. The covariance stays positive definite,
    which one from pairs of assets does not.
    """
    dates, unexplained = len(sample), np.empty((0, sample.shape[1]))
    if has_gaps and (missing := np.isnan(sample)).any():
        sample, variances = _filled(sample, missing)
        unexplained = np.diag(np.sqrt(variances * missing.sum(axis=0)))
    means = column_means(sample)
    deviations = np.vstack([sample - means, unexplained]) if len(unexplained) else sample - means
    root = covariance_root(deviations, means, "the returns")
    return Moments(means, root * (len(deviations) / (dates - 1)) ** 0.5, dates)


def _filled(sample: Floats, missing: Flags) -> tuple[Floats, Floats]:
    """Fill the gaps from a single-index model. Also returns each asset's residual variance."""
    index = np.nanmean(sample, axis=1, keepdims=True)
    index = index - column_means(np.where(missing, np.nan, index))
    means = column_means(sample)
    x, y = np.where(missing, 0, index), np.where(missing, 0, sample - means)
    betas = np.nan_to_num(ratio((x * y).sum(axis=0), (x * x).sum(axis=0)))
    variances = np.square(y - betas * x).sum(axis=0) / ((~missing).sum(axis=0) - 2)
    return np.where(missing, means + betas * index, sample), variances
