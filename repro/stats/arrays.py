"""Array types and input checks."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)
CELLS_IN_CACHE = 2**15  # Scratch arrays of this size stay in the processor's cache.
_LABELLED = (pd.Series, pd.DataFrame)


def whole_number(value: object, name: str, least: int = 1) -> int:
    """Return `value` as an int, and refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def finite_columns(values: ArrayLike, name: str) -> Floats:
    """Convert `values` to a matrix of floats, and refuse NaN or infinity.

    A vector becomes one column.
    """
    try:
        array = np.asarray(getattr(values, "values", values), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers, with none missing: {error}") from None
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must be a vector or a matrix, not of shape {array.shape}")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0][0]
        raise ValueError(f"{name} has a NaN or an infinity in row {row}; drop or fill it first")
    return array[:, None] if array.ndim == 1 else array


def check_same_rows(*inputs: object) -> None:
    """Refuse pandas objects whose row labels differ, since rows are paired by position."""
    indexes = [each.index for each in inputs if isinstance(each, _LABELLED)]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError("the inputs have different row labels; align them first")


def centre(columns: Floats) -> Floats:
    """Subtract each column's mean in place, and return the means."""
    means = np.einsum("ij->j", columns) / len(columns)
    columns -= means
    return np.asarray(means)


def is_flat(spread: Floats | float, level: Floats | float, terms: int) -> Flags:
    """Whether a spread is no more than the rounding in a sum of `terms` numbers of that level."""
    return np.asarray(spread <= max(terms, 8) * EPSILON * np.abs(level))


def row_blocks(rows: int, width: int = 1) -> Iterator[slice]:
    """Cut rows of `width` cells into blocks that are small enough to be worked on in the cache."""
    step = CELLS_IN_CACHE // max(width, 1) + 1
    return (slice(start, start + step) for start in range(0, rows, step))


def ratio(totals: np.ndarray, counts: np.ndarray) -> Floats:
    """Divide totals by counts, with NaN where the count is zero."""
    return np.asarray(totals / np.where(counts > 0, counts, np.nan))
