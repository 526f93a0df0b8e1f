"""Baselines that predict each asset's own past mean."""

from dataclasses import dataclass

from repro.pricing.baselines.fixed import FixedForecast, FixedPrices
from repro.pricing.baselines.sample import Sampled
from repro.pricing.returns import column_means
from repro.pricing.views.base import View


class UnconditionalMean(Sampled):
    """Prices each asset at its mean h-period return over the training dates."""

    def fit(self, view: View) -> FixedPrices:
        return FixedPrices(view.assets, column_means(self._sample(view)))


@dataclass(frozen=True)
class ShrunkMean(Sampled):
    """Prices each asset at (1 - shrinkage) times its mean h-period return."""

    shrinkage: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.shrinkage <= 1:
            raise ValueError(f"shrinkage must be from 0 to 1, not {self.shrinkage}")

    def fit(self, view: View) -> FixedPrices:
        return FixedPrices(view.assets, (1 - self.shrinkage) * column_means(self._sample(view)))


class HistoricalMean(Sampled):
    """Forecasts the mean h-period return so far: the benchmark of Welch and Goyal (2008)."""

    def fit(self, view: View) -> FixedForecast:
        return FixedForecast(view.assets, column_means(self._sample(view)))
