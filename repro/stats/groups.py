"""Labels that put the rows of a regression into groups: clusters, dates and fixed effects."""

from typing import Any

import numpy as np
import pandas as pd

from repro.readers.dates import parse_dates
from repro.stats.arrays import Floats, Ints


def group_codes(labels: Any, name: str, rows: int) -> Ints:
    """Number the distinct labels from 0, and return each row's number."""
    return _factorize(labels, name, rows)[0]


def date_codes(labels: Any, name: str, rows: int) -> Ints:
    """Number the distinct dates from 0 in time order, and return each row's number."""
    codes, dates = _factorize(labels, name, rows)
    return time_order(pd.Index(dates), name)[0][codes]


def time_order(labels: pd.Index, name: str) -> tuple[Ints, pd.Index]:
    """Sort date labels. Returns each label's place in time, and the distinct dates in order.

    Text is parsed, so two spellings of one date share a place.
    """
    if isinstance(labels, pd.CategoricalIndex):
        labels = labels.astype(labels.categories.dtype)
    if labels.dtype.kind in "OU" and labels.inferred_type == "string":
        labels = parse_dates(labels.tolist())
    elif labels.dtype == object and any(isinstance(label, str | bytes) for label in labels):
        raise ValueError(f"{name} holds bytes, or text among other types; use one type")
    try:
        dates = labels.sort_values().unique()
    except TypeError as error:
        raise ValueError(f"{name} cannot be put in time order: {error}") from None
    return np.asarray(dates.get_indexer(labels)), dates


def group_sums(series: Floats, codes: Ints) -> Floats:
    """Sum each row of `series` by group. Its columns are the observations."""
    sums = np.empty((len(series), int(codes.max()) + 1))
    for row, values in zip(sums, series, strict=True):
        row[:] = np.bincount(codes, values)
    return sums


def centre_groups(columns: Floats, codes: Ints) -> Floats:
    """Subtract each group's means in place, and return each column's largest mean in size."""
    means = group_sums(columns.T, codes) / np.bincount(codes)
    columns -= means.T[codes]
    return np.asarray(np.abs(means).max(axis=1))


def _factorize(labels: Any, name: str, rows: int) -> tuple[Ints, Any]:
    if np.ndim(labels) != 1 or len(labels) != rows:
        raise ValueError(f"{name} must hold one label for each of the {rows} rows")
    codes, distinct = pd.factorize(labels if hasattr(labels, "iloc") else pd.Index(labels))
    if codes.min() < 0:
        raise ValueError(f"{name} has no label in row {codes.argmin()}; drop or fill it first")
    return codes, distinct
