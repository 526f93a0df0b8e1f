"""Evaluators of forecasts, pooled over the cells that have a forecast, a benchmark and a return."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from repro.pricing.backtest.outputs import ForecastOutput, cells
from repro.pricing.evaluators.results import Metric, MetricScore
from repro.pricing.returns import sum_of_squares
from repro.stats.arrays import Floats, Ints, is_flat, row_blocks


@dataclass(frozen=True)
class _AgainstBenchmark(Metric[ForecastOutput]):
    accepts = ForecastOutput
    benchmark: Literal["historical", "zero"] = "historical"

    def __post_init__(self) -> None:
        if self.benchmark not in ("historical", "zero"):
            raise ValueError(f"benchmark is 'historical' or 'zero', not {self.benchmark!r}")

    @abstractmethod
    def _value(self, model_rmse: float, benchmark_rmse: float) -> float: ...

    def score(self, output: ForecastOutput) -> MetricScore:
        dates, assets = output.forecasts.axes
        realized, forecasts = cells(output.realized), cells(output.forecasts)
        zero = np.broadcast_to(0.0, realized.shape)
        rival = zero if self.benchmark == "zero" else cells(output.benchmark)
        squares, counts = _squared_errors(realized, forecasts, rival)
        if not (count := int(counts.sum())):
            raise ValueError(f"{output.method} has no cell with both a forecast and a return")
        ours, theirs, level = np.sqrt(squares / count).tolist()
        value = self._value(ours, 0.0 if is_flat(theirs, level, 8 * len(dates)) else theirs)
        return MetricScore(value, count, assets if counts.all() else assets[counts > 0], dates[-1])


def _squared_errors(realized: Floats, model: Floats, rival: Floats) -> tuple[Floats, Ints]:
    """Sum the squared errors of the model, the rival and zero, and count each asset's cells."""
    squares, counts = np.zeros(3), np.zeros(realized.shape[1], dtype=np.int64)
    for rows in row_blocks(*realized.shape):
        errors = [realized[rows] - model[rows], realized[rows] - rival[rows], realized[rows]]
        counts += len(errors[0])
        if np.isnan(sums := [sum_of_squares(part) for part in errors]).any():
            missing = np.isnan(errors[0] + errors[1])
            counts -= missing.sum(axis=0)
            sums = [sum_of_squares(part[~missing]) for part in errors]
        squares += sums
    return squares, counts


class OutOfSampleR2Evaluator(_AgainstBenchmark):
    """Scores forecasts by their out-of-sample R² in percent, as `oos_r2_pct`.

    That is 100 (1 - the forecasts' squared error / the benchmark's). The benchmark is the training
    dates' mean return (Campbell and Thompson 2008), or zero (Gu, Kelly and Xiu 2020). If its error
    is no more than rounding, the result is NaN.

    Args:
        benchmark: "historical" for the training dates' mean return, or "zero".
    """

    name = "oos_r2_pct"

    def _value(self, model_rmse: float, benchmark_rmse: float) -> float:
        return 100 * (1 - (model_rmse / benchmark_rmse) ** 2) if benchmark_rmse else np.nan


class DeltaRMSEEvaluator(_AgainstBenchmark):
    """Scores forecasts by the benchmark's root mean squared error less theirs, as `delta_rmse`.

    It is in the units of the returns, and positive when the model wins (Welch and Goyal 2008).

    Args:
        benchmark: "historical" for the training dates' mean return, or "zero".
    """

    name = "delta_rmse"

    def _value(self, model_rmse: float, benchmark_rmse: float) -> float:
        return benchmark_rmse - model_rmse
