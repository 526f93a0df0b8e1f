"""Baselines that predict each asset's own past mean."""

from dataclasses import dataclass

from repro.pricing.baselines.fixed import ConstantForecast, ConstantPrices
from repro.pricing.baselines.sample import WindowEstimator
from repro.pricing.returns import column_means
from repro.pricing.views.base import View


class UnconditionalMean(WindowEstimator):
    """Prices each asset at its mean h-period return over the training dates.

    Args:
        window: Use only this many of the last training dates.
    """

    def fit(self, view: View) -> ConstantPrices:
        return ConstantPrices(view.assets, column_means(self._sample(view)))


@dataclass(frozen=True)
class ShrunkMean(WindowEstimator):
    """Prices each asset at (1 - shrinkage) times its mean h-period return.

    Args:
        shrinkage: From 0 to 1.
        window: Use only this many of the last training dates.
    """

    shrinkage: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.shrinkage <= 1:
            raise ValueError(f"shrinkage must be from 0 to 1, not {self.shrinkage}")

    def fit(self, view: View) -> ConstantPrices:
        return ConstantPrices(view.assets, (1 - self.shrinkage) * column_means(self._sample(view)))


class HistoricalMean(WindowEstimator):
    """Forecasts the mean h-period return so far: the benchmark of Welch and Goyal (2008).

    Args:
        window: Use only this many of the last training dates.
    """

    def fit(self, view: View) -> ConstantForecast:
        return ConstantForecast(view.assets, column_means(self._sample(view)))
