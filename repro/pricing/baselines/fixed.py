"""Fitted models that give one answer on every date."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from repro.pricing.views.base import View
from repro.stats.arrays import Floats


@dataclass(frozen=True, eq=False)
class ConstantModel:
    """One value for each asset."""

    assets: pd.Index
    values: Floats

    def _row(self, view: View) -> Floats:
        """The values in the view's order, with NaN for an asset that the fit never saw."""
        if self.assets.equals(assets := view.assets):
            return self.values
        return np.asarray(np.append(self.values, np.nan)[self.assets.get_indexer(assets)])

    def _frame(self, view: View) -> pd.DataFrame:
        rows = self._row(view)[None].repeat(len(view.calendar), axis=0)
        return pd.DataFrame(rows, view.calendar, view.assets, copy=False)


class ConstantPrices(ConstantModel):
    """The same expected returns on every date."""

    def expected_returns(self, view: View) -> pd.DataFrame:
        return self._frame(view)


class ConstantForecast(ConstantModel):
    """The same forecast on every date."""

    def forecast(self, view: View) -> pd.Series:
        return pd.Series(self._row(view), view.assets, copy=True)
