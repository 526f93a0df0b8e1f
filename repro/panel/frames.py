"""The few operations on a whole frame, for pandas and polars alike. None changes its input."""

import sys
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
import pandas as pd

from repro.panel.pandas_column import PandasColumn
from repro.panel.polars_column import PolarsColumn
from repro.stats.arrays import Floats

DATE, ASSET, RETURN, OVERLAP = "date", "asset_id", "forward_return", "overlap_periods"

Frame: TypeAlias = Any
"""A pandas or a polars DataFrame."""
SameFrame = TypeVar("SameFrame")
Column: TypeAlias = PandasColumn | PolarsColumn


def column(data: Frame, name: str) -> Column:
    """Wrap the frame's column of that name, and refuse one that is missing or repeated."""
    is_pandas = _is_pandas(data)
    if name not in data.columns:
        in_index = is_pandas and name in data.index.names
        hint = "it is in the index, so call reset_index()" if in_index else ""
        raise ValueError(f"missing column {name!r}: {hint or f'the frame has {[*data.columns]}'}")
    series = data[name]
    if isinstance(series, pd.DataFrame):
        raise ValueError(f"the frame has more than one column named {name!r}")
    return PandasColumn(series) if is_pandas else PolarsColumn(series)


def keep_rows(data: SameFrame, keep: np.ndarray) -> SameFrame:
    """Return a new frame with the rows where `keep` is true."""
    frame: Frame = data
    kept = frame.take(np.flatnonzero(keep)) if _is_pandas(data) else frame.filter(keep)
    return cast(SameFrame, kept)


def with_columns(data: SameFrame, columns: dict[str, Floats | int]) -> SameFrame:
    """Return a new frame with these columns added.

    A number fills its column. In polars, NaN becomes null.
    """
    frame: Frame = data
    if _is_pandas(data):
        return cast(SameFrame, frame.assign(**columns))
    polars = sys.modules["polars"]
    added = {
        name: polars.Series(values, nan_to_null=True) if np.ndim(values) else polars.lit(values)
        for name, values in columns.items()
    }
    return cast(SameFrame, frame.with_columns(**added))


def _is_pandas(data: Frame) -> bool:
    """True for a pandas frame, False for a polars frame, and an error for anything else."""
    if isinstance(data, pd.DataFrame):
        return True
    # polars is optional, and whoever holds one of its frames has already imported it.
    if (polars := sys.modules.get("polars")) and isinstance(data, polars.DataFrame):
        return False
    kind = type(data).__name__
    hint = "; call collect() first" if kind == "LazyFrame" else ""
    raise TypeError(f"data must be a pandas or a polars DataFrame, not {kind}{hint}")
