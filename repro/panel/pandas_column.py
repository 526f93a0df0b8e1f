"""One column of a pandas frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from repro.panel.checks import check_exact, not_numeric
from repro.panel.integer_codes import factorize_integers, packed_text
from repro.stats.arrays import Floats, Ints

_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
_LONG = 4096  # From this many rows, `factorize_integers` is quicker than pandas.


@dataclass(frozen=True)
class PandasColumn:
    """Reads a pandas column of any dtype in the forms that the metrics need."""

    series: pd.Series

    def numbers(self) -> Floats:
        """Return the values as floats, with NaN for null. May be a view of the frame."""
        series = self.series
        if series.dtype == np.float64:
            return np.asarray(series.values)
        kind = "integer" if series.dtype.kind in "iu" else series.dtype.name
        if series.dtype.kind == "O":
            series = series.astype(object)
            kind = pd.api.types.infer_dtype(series.dropna())
        if series.dtype.kind not in "fb" and kind not in _NUMBERS:
            raise not_numeric(series.name, f"{kind} values")
        if kind == "integer" and len(known := series.dropna()):
            check_exact(series.name, int(known.min()), int(known.max()))
        return np.asarray(series.to_numpy(dtype=np.float64, na_value=np.nan))

    def is_categorical(self) -> bool:
        """Whether the column holds categories or text."""
        series = self.series
        return bool(series.dtype == "category" or pd.api.types.infer_dtype(series) == "string")

    def ticks(self) -> np.ndarray | None:
        """Return the integers in which dates are stored, or None if they are stored otherwise.

        NaT is the least int64.
        """
        values, dtype = self.series.array, self.series.dtype
        if isinstance(values, pd.arrays.DatetimeArray | pd.arrays.PeriodArray):
            return np.asarray(values.asi8)
        return np.asarray(values) if isinstance(dtype, np.dtype) and dtype.kind in "iu" else None

    def largest(self) -> float | None:
        """The largest number, or None if there is none."""
        if self.series.dtype.kind not in "iuf":
            raise not_numeric(self.series.name, f"{self.series.dtype} values")
        largest = self.series.max()
        return None if pd.isna(largest) else float(largest)

    def take(self, rows: Ints) -> Any:
        """The values in these rows, as an array."""
        return self.series.array.take(rows)

    def factorize(self) -> tuple[Ints, Any]:
        """Number the distinct values from 0. Returns each row's number, and the values.

        Null is -1.
        """
        dtype = self.series.dtype
        if len(self.series) >= _LONG and isinstance(dtype, np.dtype) and dtype.kind == "M":
            codes, ticks = factorize_integers(self.series.to_numpy().view(np.int64))
            if not np.isnat(dates := ticks.view(dtype)).any():
                return codes, dates
        codes, labels = self.series.array.factorize()
        return codes, labels

    def codes(self, rows: Ints | slice | None = None) -> Ints:
        """Number the distinct values in these rows from 0, with -1 for null."""
        values = self.series.array if rows is None else self.series.array[rows]
        if len(values) >= _LONG and (packed := packed_text(values)) is not None:
            return factorize_integers(packed)[0]
        return np.asarray(values.factorize()[0])

    def repeats(self, period: int) -> bool:
        """Whether each value equals the one `period` rows before it. May miss that it does."""
        values = self._comparable()
        if not isinstance(values, np.ndarray):
            return bool(values[period:].equals(values[:-period]))
        try:
            return bool((values[period:] == values[:-period]).all())
        except TypeError:  # pandas' NA cannot be compared.
            return False

    def rises(self) -> np.ndarray:
        """Flag each row but the first that surely sorts after the row before it."""
        values = self._comparable()
        try:
            with np.errstate(invalid="ignore"):
                rises = values[1:] > values[:-1]
        except TypeError:
            return np.zeros(len(values) - 1, dtype=bool)
        return rises if isinstance(rises, np.ndarray) else rises.to_numpy(bool, na_value=False)

    def _comparable(self) -> Any:
        values = self.series.array
        if isinstance(values, pd.Categorical):
            return values.codes
        return np.asarray(values) if isinstance(values, pd.arrays.NumpyExtensionArray) else values
