"""One column of a polars frame, read without pyarrow."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from repro.panel.checks import check_exact, not_numeric
from repro.stats.arrays import Floats, Ints
from repro.stats.frames import polars_values


@dataclass(frozen=True)
class PolarsColumn:
    """Reads a polars column, with the methods that `PandasColumn` documents."""

    series: Any

    def numbers(self) -> Floats:
        polars, series = sys.modules["polars"], self.series
        if not (series.dtype.is_numeric() or series.dtype in (polars.Boolean, polars.Null)):
            raise not_numeric(series.name, f"{series.dtype} values")
        if series.dtype.is_integer():
            check_exact(series.name, series.min() or 0, series.max() or 0)
        return np.asarray(series.cast(polars.Float64).to_numpy())

    def is_categorical(self) -> bool:
        polars = sys.modules["polars"]
        return self.series.dtype in (polars.String, polars.Categorical, polars.Enum)

    def ticks(self) -> np.ndarray | None:
        series = self.series
        if series.null_count() or not (series.dtype.is_temporal() or series.dtype.is_integer()):
            return None
        return np.asarray(series.to_physical().to_numpy())

    def largest(self) -> float | None:
        if not self.series.dtype.is_numeric():
            raise not_numeric(self.series.name, f"{self.series.dtype} values")
        largest = self.series.max()
        return None if largest is None else float(largest)

    def take(self, rows: Ints) -> Any:
        return polars_values(self.series[rows])

    def codes(self, rows: Ints | slice | None = None) -> Ints:
        return (self if rows is None else PolarsColumn(self.series[rows])).factorize()[0]

    def factorize(self) -> tuple[Ints, Any]:
        polars, series = sys.modules["polars"], self.series
        if series.dtype.is_float():
            series = series.fill_nan(None)
        labels = series.drop_nulls().unique(maintain_order=True)
        if series.dtype == polars.String:
            codes = series.cast(polars.Enum(labels)).to_physical().cast(polars.Int64)
        elif len(labels):
            codes = series.replace_strict(labels, np.arange(len(labels)), default=-1)
        else:
            return np.full(len(series), -1), []
        return np.asarray(codes.fill_null(-1).to_numpy(), np.int64), polars_values(labels)

    def repeats(self, period: int) -> bool:
        return bool(self.series[period:].equals(self.series[:-period]))

    def rises(self) -> np.ndarray:
        series = self.series.to_physical()
        if series.dtype.is_float():
            series = series.fill_nan(None)
        return np.asarray((series[1:] > series[:-1]).fill_null(False).to_numpy())
