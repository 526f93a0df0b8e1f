"""Linear factor models, such as the CAPM."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from repro.pricing.baselines.fixed import ConstantPrices
from repro.pricing.baselines.regressions import keep_rows, regress_each, select_features
from repro.pricing.returns import column_means, compound
from repro.pricing.views.time_series import TimeSeriesView
from repro.stats import least_squares
from repro.stats.arrays import Flags, Floats, ratio


@dataclass(frozen=True)
class LinearFactorModel:
    """Prices asset i at b_i' l, with the betas b_i of its returns on the same date's factors.

    The result is compounded h times. Scored in sample on the view that it was fitted on, an asset
    is priced with the factors of just the dates on which it is scored. So one that lists late or
    delists gets no alpha from how the factors did without it.

    Args:
        factors: The features that are factors. By default, all of the view's.
        premia: With "mean", l is the factors' mean, as suits traded factors. With "cross_section",
            l and a common intercept come from regressing mean returns on the betas (Black, Jensen
            and Scholes 1972), once each mean is adjusted for the dates that its asset lacks.
    """

    factors: Sequence[str] | None = None
    premia: Literal["mean", "cross_section"] = "mean"

    def __post_init__(self) -> None:
        if self.premia not in ("mean", "cross_section"):
            raise ValueError(f"premia is 'mean' or 'cross_section', not {self.premia!r}")

    def fit(self, view: TimeSeriesView) -> "FittedFactorModel":
        columns = select_features(view, TimeSeriesView, self.factors)
        every_date = view.arrays.own_features()[:, columns]
        complete = ~np.isnan(every_date).any(axis=1)
        factors, returns = keep_rows(complete, every_date, view.arrays.period_returns())
        lines = regress_each(factors, returns)
        betas, means = lines[1:].T, column_means(factors)
        prices = betas @ means
        if self.premia == "cross_section":
            known = ~np.isnan(prices)
            line = least_squares(betas[known], (lines[0] + prices)[known]).coefficients
            prices = line[0] + betas @ line[1:]
        compounded = (1 + prices) ** view.horizon - 1
        intercepts = prices - betas @ means
        return FittedFactorModel(
            view.assets, compounded, intercepts, betas, every_date, view.horizon
        )


@dataclass(frozen=True, eq=False)
class FittedFactorModel(ConstantPrices):
    """A fitted `LinearFactorModel`. It explains a return as `intercepts` + `betas` @ `factors`."""

    intercepts: Floats
    betas: Floats
    factors: Floats
    """The factors on each training date."""
    horizon: int

    def explained(self) -> Flags:
        """Flag the training dates t for which every factor is known over (t, t + h]."""
        return np.asarray(~np.isnan(compound(self.factors[1:], self.horizon)).any(axis=1))

    def in_sample_prices(self, scored: Flags) -> Floats:
        """Price each asset at the mean of its explained returns over its `scored` training dates.

        Both tables are date x asset. A date that is not `explained` gets NaN.
        """
        explained = self.explained()
        scored = scored & explained[:, None]
        factors, counts = np.nan_to_num(self.factors[1:]), np.count_nonzero(scored, axis=0)
        if self.horizon == 1:  # The mean of a linear function needs only the factors' means.
            totals = counts * self.intercepts + (factors.T @ scored * self.betas.T).sum(axis=0)
        else:
            fitted = compound(self.intercepts + factors @ self.betas.T, self.horizon)
            totals = fitted.sum(axis=0, where=scored)
        return np.where(explained[:, None], ratio(totals, counts), np.nan)
