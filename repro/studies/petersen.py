"""Petersen (2009), Review of Financial Studies 22: the simulated test data."""

from functools import partial
from pathlib import Path

import pandas as pd

from repro import panel
from repro.stats import least_squares


def fama_macbeth(test_data: Path, lags: int) -> panel.MetricResult:
    """Regress y on x in each year."""
    return panel.fama_macbeth(_read(test_data), 1, "x", "y", newey_west_lags=lags)


def clustered(test_data: Path, lags: int) -> dict[str, pd.Series]:
    """Compute the standard errors of the pooled regression of y on x, by estimator."""
    data = _read(test_data)
    fit = partial(least_squares, data["x"], data["y"])
    by_firm, by_year = (
        fit(covariance="cluster", clusters=data[way]) for way in ("asset_id", "date")
    )
    # The source subtracts White's matrix unscaled, where our two-way estimator scales it.
    two_way = by_firm.bse**2 + by_year.bse**2 - fit(covariance="HC0").bse ** 2
    return {
        "firm": by_firm.bse,
        "firm_unadjusted": fit(
            covariance="cluster", clusters=data["asset_id"], small_sample=False
        ).bse,
        "firm_and_year": two_way**0.5,
        "driscoll_kraay": fit(covariance="driscoll-kraay", dates=data["date"], lags=lags).bse,
    }


def _read(test_data: Path) -> pd.DataFrame:
    """Read the file, which has firm, year, x and y, and no header."""
    return pd.read_csv(test_data, sep=r"\s+", names=["asset_id", "date", "x", "y"])
