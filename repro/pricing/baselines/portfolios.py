"""The portfolio rules that DeMiguel, Garlappi and Uppal (2009) compare.

On each date, a rule holds only assets that have a return on that date. In the formulas, m and S
are the sample means and covariance (ddof 1) of N assets over M dates.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal

import numpy as np
from scipy.special import betainc, betaln, hyp2f1

from repro.pricing.baselines.holdings import FittedPortfolio
from repro.pricing.baselines.moments import Moments, estimate_moments, has_history, usable_dates
from repro.pricing.baselines.sample import WindowEstimator
from repro.pricing.baselines.simplex import best_long_weights
from repro.pricing.returns import has_gaps
from repro.pricing.views.base import View
from repro.stats.arrays import Flags, Floats, is_flat


@dataclass(frozen=True)
class EqualWeight:
    """Holds 1/N of each of the N assets that have a return on the date."""

    def fit(self, view: View) -> FittedPortfolio:
        return FittedPortfolio(view, _equal_weights, needs_history=False)


def _equal_weights(listed: Flags) -> Floats:
    return listed / np.count_nonzero(listed)


class _Optimised(WindowEstimator, ABC):
    """A rule that turns the means and covariance of h-period returns into weights.

    It holds the listed assets that have enough history, and `estimate_moments` allows for gaps.
    """

    extra_dates: ClassVar[int] = 0
    """The rule needs more than N + `extra_dates` dates."""

    @abstractmethod
    def _weights(self, moments: Moments) -> Floats: ...

    def fit(self, view: View) -> FittedPortfolio:
        return FittedPortfolio(view, partial(self._among, view, self._sample(view)))

    def _among(self, train: View, sample: Floats, held: Flags) -> Floats:
        """Weight the flagged assets, and give the others 0."""
        ragged = train.arrays.listed is not None and has_gaps(sample)
        if ragged:
            held = held & has_history(sample)
        if not held.any():
            return np.full(len(held), np.nan)
        assets = int(np.count_nonzero(held))
        sample = sample if assets == len(held) else sample[:, held]
        if ragged:
            sample = usable_dates(sample, assets + self.extra_dates + 1)
        if len(sample) <= assets:
            raise ValueError(
                f"the covariance of {assets} assets is singular with {len(sample)} dates, "
                f"as at {train.calendar[-1]}; train on more dates than assets"
            )
        if len(sample) <= assets + self.extra_dates:
            raise ValueError(
                f"{type(self).__name__} needs more than {assets + self.extra_dates} dates for "
                f"{assets} assets, and has {len(sample)} at {train.calendar[-1]}; train on more"
            )
        weights = np.zeros(len(held))
        weights[held] = self._weights(estimate_moments(sample, ragged))
        return weights


@dataclass(frozen=True, kw_only=True)
class MinVariance(_Optimised):
    """Holds the portfolio of least variance, inv(S) 1 / (1' inv(S) 1).

    S is the sample covariance (ddof 1) of the N assets, over all M training dates or the last
    `window`. With `long_only`, no weight is below 0 (Jagannathan and Ma 2003). With `min_share`,
    from 0 to 1, none is below that share of 1/N.
    """

    long_only: bool = False
    min_share: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_share is not None and not 0 <= self.min_share <= 1:
            raise ValueError(f"min_share must be from 0 to 1, not {self.min_share}")

    def _weights(self, moments: Moments) -> Floats:
        assets = len(moments.means)
        if self.long_only or self.min_share is not None:
            least = (self.min_share or 0) / assets
            return best_long_weights(np.zeros(assets), moments.root, least)
        direction = moments.solve(np.ones(assets))
        return np.asarray(direction / direction.sum())


@dataclass(frozen=True)
class _Investor(_Optimised, ABC):
    """A rule that trades mean against variance."""

    normalization: Literal["budget", "none"] = "budget"
    risk_aversion: float = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.normalization not in ("budget", "none"):
            raise ValueError(f"normalization is 'budget' or 'none', not {self.normalization!r}")
        if not 0 < self.risk_aversion < np.inf:
            raise ValueError(f"risk_aversion must be positive, not {self.risk_aversion}")

    def _scaled(self, direction: Floats) -> Floats:
        """Turn the holdings of an investor whose risk aversion is 1 into weights."""
        if self.normalization == "none":
            return direction / self.risk_aversion
        budget = abs(direction.sum())
        if is_flat(budget, np.abs(direction).sum(), 100 * len(direction)):
            raise ValueError("the mean-variance weights sum to zero; use normalization='none'")
        return np.asarray(direction / budget)


@dataclass(frozen=True)
class MeanVariance(_Investor):
    """Holds the tangency portfolio, inv(S) m / |1' inv(S) m|.

    m and S are the sample means and covariance (ddof 1) of the N assets, over all M training dates
    or the last `window`. The absolute value keeps the portfolio's direction, so the weights sum to
    1 or to -1. With `normalization="none"` they are inv(S) m / `risk_aversion`. With `long_only`
    they maximise w'm - `risk_aversion` w'Sw / 2 among the weights that are at least 0 and sum to 1.
    """

    long_only: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.long_only and self.normalization == "none":
            raise ValueError("long-only weights sum to 1, so normalization cannot be 'none'")

    def _weights(self, moments: Moments) -> Floats:
        if self.long_only:
            return best_long_weights(moments.means / self.risk_aversion, moments.root)
        return self._scaled(moments.solve(moments.means))


class BayesStein(MeanVariance):
    """Holds the `MeanVariance` portfolio of Jorion's (1986) moments, whose means are shrunk.

    Let V = S (M - 1) / (M - N - 2), g the minimum-variance portfolio's mean, and
    k = (N + 2) / ((m - g)' inv(V) (m - g)). The means become (M m + k g) / (M + k), and the
    covariance V (1 + 1 / (M + k)) + 11' k / (M (M + 1 + k) 1' inv(V) 1).

    Args:
        normalization: As for `MeanVariance`. So are the other options that they share.
    """

    extra_dates = 2

    def _weights(self, moments: Moments) -> Floats:
        dates, assets = moments.dates, len(moments.means)
        inflation = (dates - 1) / (dates - assets - 2)
        direction, target, distance = moments.minimum_variance()
        # Written in k / (M + k), which stays finite when all the means are equal.
        shrinkage = (assets + 2) / (assets + 2 + dates * distance / inflation)
        own_error = (1 - shrinkage) / dates
        common_error = shrinkage / (dates * (1 + own_error) * direction.sum())
        covariance = inflation * ((1 + own_error) * moments.root @ moments.root.T + common_error)
        means = (1 - shrinkage) * moments.means + shrinkage * target
        root = np.asarray(np.linalg.cholesky(covariance), dtype=np.float64)
        return super()._weights(Moments(means, root, dates))


@dataclass(frozen=True)
class MeanMinVarianceMix(_Investor):
    """Holds Kan and Zhou's (2007) mix of the tangency and minimum-variance portfolios.

    Let V = S (M - 1) / M, g the minimum-variance portfolio's mean, and p their adjusted estimate
    of (m - g)' inv(V) (m - g). The rule holds c (p inv(V) m + (N / M) g inv(V) 1) / (p + N / M),
    with c = (M - N - 1)(M - N - 4) / (M (M - 2)), scaled as by `MeanVariance`.

    p divides by an incomplete beta function. `regularized_beta=True` puts the regularised function
    in its place, which is not Kan and Zhou's formula but gives the tables of DeMiguel, Garlappi
    and Uppal.

    Args:
        normalization: As for `MeanVariance`. So are the other options that they share.
    """

    extra_dates = 4
    regularized_beta: bool = False

    def _weights(self, moments: Moments) -> Floats:
        dates, assets = moments.dates, len(moments.means)
        direction, mean, distance = moments.minimum_variance()
        to_ddof_0 = dates / (dates - 1)
        adjusted = self._adjusted(distance * to_ddof_0, dates, assets)
        share = adjusted / (adjusted + assets / dates)
        mix = share * moments.solve(moments.means) + (1 - share) * mean * direction
        caution = (dates - assets - 1) * (dates - assets - 4) / (dates * (dates - 2))
        return self._scaled(caution * to_ddof_0 * mix)

    def _adjusted(self, distance: float, dates: int, assets: int) -> float:
        """The unbiased estimate of the squared distance, plus the term that keeps it positive."""
        if assets == 1 or distance == 0:
            return 0.0  # The two portfolios are then the same.
        unbiased = ((dates - assets - 1) * distance - (assets - 1)) / dates
        a, b, x = (assets - 1) / 2, (dates - assets + 1) / 2, distance / (1 + distance)
        if x < a / (a + b):
            # Far in the lower tail betainc underflows, so the series gives the logarithm.
            log_beta = a * np.log(x) + b * np.log1p(-x) + np.log(hyp2f1(a + b, 1, a + 1, x) / a)
        else:
            log_beta = np.log(betainc(a, b, x)) + betaln(a, b)
        if self.regularized_beta:
            log_beta -= betaln(a, b)
        log_term = a * np.log(distance) - (dates - 2) / 2 * np.log1p(distance) - log_beta
        return float(unbiased + 2 * np.exp(log_term) / dates)


class EqualMinVarianceMix(_Optimised):
    """Holds DeMiguel, Garlappi and Uppal's (2009) mix of 1/N and the minimum-variance portfolio.

    S, N and M are as for `MinVariance`.
    Let e = 1'S1, i = 1' inv(S) 1, r = M - N - 2 and k = M² (M - 2) / ((r + 1) r (r - 2)). The rule
    holds (1 - d i) / N + d inv(S) 1, with d = (r e i - N² M) / (N² r k i - 2 M N² i + r i² e).

    Args:
        window: Use only this many of the last training dates.
    """

    extra_dates = 4

    def _weights(self, moments: Moments) -> Floats:
        dates, assets = moments.dates, len(moments.means)
        direction = moments.solve(np.ones(assets))
        precision, variance = direction.sum(), np.square(moments.root.sum(axis=0)).sum()
        spare = dates - assets - 2
        k = dates**2 * (dates - 2) / ((spare + 1) * spare * (spare - 2))
        product = spare * variance * precision
        share = (product - assets**2 * dates) / (product + assets**2 * (spare * k - 2 * dates))
        return np.asarray((1 - share) / assets + share * direction / precision)
