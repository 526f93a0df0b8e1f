"""What every metric returns, and the test of a mean over dates."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from repro.panel.cross_sections import CrossSections
from repro.stats.arrays import Floats, Ints
from repro.stats.hac import cosine_error, cosine_terms, newey_west_error, newey_west_law
from repro.stats.means import plain_error, t_test


@dataclass(frozen=True)
class MetricResult:
    """The result of a metric: its value, its test, and counts of what it used and left out.

    Where the data cannot give a value it is NaN, and where they cannot give a test `stat` and
    `p_value` are None. `metadata["reason"]` then says why.
    """

    value: float
    stat: float | None
    p_value: float | None
    n_obs: int
    metadata: dict[str, Any]

    def __eq__(self, other: object) -> bool:
        """Compare all but `skipped_periods`, so that sampling beforehand gives an equal result."""
        return isinstance(other, MetricResult) and self._figures() == other._figures()

    def _figures(self) -> tuple[object, ...]:
        metadata = self.metadata | {"skipped_periods": None}
        return self.value, self.stat, self.p_value, self.n_obs, metadata

    @cached_property
    def per_date(self) -> pd.DataFrame:
        """A frame with a row for each date used: `value`, `n_assets` and the metric's details."""
        dates, places, columns = vars(self).get("_per_date", ([], [], {"value": np.empty(0)}))
        return pd.DataFrame(columns, pd.Index(dates, name="date").take(places))

    @property
    def series(self) -> pd.Series:
        """The metric's value on each date that was used."""
        return self.per_date["value"]

    def _with_dates(self, sections: CrossSections, places: Ints, columns: dict[str, Any]) -> Self:
        # Kept outside the fields, so that a result still compares, prints and flattens as numbers.
        columns = {"value": columns["value"], "n_assets": sections.sizes[places], **columns}
        vars(self)["_per_date"] = sections.dates, places, columns
        return self


@dataclass(frozen=True)
class ResultBuilder:
    """Builds a metric's result from the sampled dates on which it exists, their `places`."""

    sections: CrossSections
    places: Ints
    lags: int | None = None
    """The Newey-West lags that the caller asked for."""

    def counts(self) -> dict[str, Any]:
        """Return the metadata that all metrics share."""
        return {
            "n_periods": len(self.places),
            "dropped_periods": len(self.sections.sizes) - len(self.places),
            "skipped_periods": self.sections.skipped_dates,
            "dropped_rows_null": self.sections.dropped_rows,
        }

    @cached_property
    def _overlap(self) -> float:
        """How many of the used dates one return spans. A monthly factor uses few daily dates."""
        sampled = self.sections.horizon / self.sections.stride
        if sampled <= 1 or len(self.places) < 2:
            return sampled
        steps = np.sort(np.diff(self.places))
        return sampled / int(steps[len(steps) // 4])

    @property
    def df(self) -> int:
        """The degrees of freedom of `error`: under an overlap, one for every three horizons."""
        if self.lags is None and self._overlap > 1:
            return cosine_terms(len(self.places), self._overlap)
        return len(self.places) - 1

    def error(self, series: Floats) -> float:
        """Estimate the standard error of a series' mean over these dates; NaN if it has none."""
        if self.lags is None and self._overlap > 1:
            return cosine_error(series, self.df) if self.df else math.nan
        if self.lags is None:
            return plain_error(series)
        if self.lags < (needed := math.ceil(self._overlap) - 1):
            raise ValueError(
                f"the returns overlap: each spans {self.sections.horizon} dates, so "
                f"newey_west_lags must be at least {needed}. Leave it out for errors that allow "
                "for the overlap, or pass overlap_periods=1 to ignore it"
            )
        return newey_west_error(series, self.lags)

    def untested(
        self, value: float, n_obs: int, columns: dict[str, Any], details: dict[str, Any]
    ) -> MetricResult:
        """Build a result with no test. `columns` are those of `per_date`."""
        result = MetricResult(value, None, None, n_obs, details | self.counts())
        return result._with_dates(self.sections, self.places, columns)

    def undefined(self, reason: str, details: dict[str, Any] | None = None) -> MetricResult:
        """Build the result of a metric that exists on no date."""
        return self.untested(
            math.nan, 0, {"value": np.empty(0)}, {**(details or {}), "reason": reason}
        )

    def tested(
        self,
        value: float,
        n_obs: int,
        effects: Floats,
        columns: dict[str, Any],
        details: dict[str, Any],
    ) -> MetricResult:
        """Build a result that tests whether the mean of `effects`, one a date, is zero."""
        error = self.error(effects)
        details = details | {"std_error": error}
        share, df = self._null_distribution()
        if self._overlap > 1:
            details |= {"overlap_periods": self.sections.horizon, "df": df}
        test = t_test(float(effects.mean()), error, df, share)
        if not test:
            return self.untested(value, n_obs, columns, details | {"reason": self._why_no_test()})
        result = MetricResult(value, *test, n_obs, details | self.counts())
        return result._with_dates(self.sections, self.places, columns)

    def mean(self, columns: dict[str, Any], details: dict[str, Any]) -> MetricResult:
        """Build a result that is the mean of `columns["value"]`, tested against zero."""
        series = columns["value"]
        return self.tested(float(series.mean()), len(series), series, columns, details)

    def _null_distribution(self) -> tuple[float, float]:
        """Return the share of the true variance that `error` finds, and its degrees of freedom."""
        if self.lags is None or self._overlap <= 1:
            return 1, self.df
        return newey_west_law(len(self.places), self.lags, self._overlap)

    def _why_no_test(self) -> str:
        if len(self.places) < 2:
            return "no test: there is only one date"
        if self.df:
            return "no test: every date gives the same result"
        return (
            f"no test: the returns overlap, and the dates cover less than three horizons of "
            f"{self.sections.horizon}. If they do not overlap, pass overlap_periods=1"
        )
