"""Accept polars frames wherever pandas ones are, without importing polars or pyarrow."""

import sys
from typing import Any

import pandas as pd


def from_polars(data: Any) -> Any:
    """Convert a polars frame to a pandas one, and return anything else as it is."""
    # polars is optional, and whoever holds one of its frames has already imported it.
    if polars := sys.modules.get("polars"):
        if isinstance(data, polars.LazyFrame):
            raise TypeError("a polars LazyFrame holds no data yet; call collect() first")
        if isinstance(data, polars.DataFrame):
            return pd.DataFrame({column.name: polars_values(column) for column in data})
    return data


def polars_values(series: Any) -> Any:
    """Return a polars column as an array that pandas accepts. Times keep their zone."""
    if zone := getattr(series.dtype, "time_zone", None):
        return pd.DatetimeIndex(series.to_numpy(), tz="UTC").tz_convert(zone)
    return series.to_numpy()
