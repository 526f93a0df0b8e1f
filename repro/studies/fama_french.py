"""Fama and French (2015), "A five-factor asset pricing model", Tables 4 and 5."""

from pathlib import Path

import numpy as np
import pandas as pd

from repro.readers import read_french
from repro.stats import grs_test


def table4(factors: Path, start: str, end: str) -> pd.DataFrame:
    """Compute the mean, standard deviation and t of each factor's monthly percent return."""
    returns = read_french(factors).loc[start:end].drop(columns="RF")
    mean, sd = returns.mean(skipna=False), returns.std(skipna=False)
    return _in_sample(
        pd.DataFrame({"mean": mean, "sd": sd, "t": mean / sd * np.sqrt(len(returns))})
    )


def table5(
    factors: Path, portfolios: Path, start: str, end: str, models: list[str]
) -> pd.DataFrame:
    """Compute GRS and the mean absolute intercept, on Mkt-RF, SMB and each model's own factors."""
    drivers = read_french(factors).loc[start:end]
    excess = read_french(portfolios).loc[start:end].sub(drivers["RF"], axis=0)
    tests = [grs_test(excess, drivers[["Mkt-RF", "SMB", *model.split()]]) for model in models]
    rows = [(test.statistic, np.abs(test.alphas).mean()) for test in tests]
    return _in_sample(pd.DataFrame(rows, index=models, columns=["grs", "avg_abs_alpha"]))


def _in_sample(table: pd.DataFrame) -> pd.DataFrame:
    """State the protocol: both tables are estimated on the whole window that they describe."""
    table.attrs["protocol"] = "in_sample"
    return table
