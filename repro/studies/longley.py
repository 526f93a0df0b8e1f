"""Longley (1967): a regression so ill-conditioned that it tests the arithmetic."""

import pandas as pd

from repro.stats import least_squares
from repro.studies.nist import variance_table


def coefficients(columns: list[str], rows: list[list[float]]) -> dict[str, object]:
    """Regress the first column on the others: coefficients, their SDs and the variance table."""
    data = pd.DataFrame(rows, columns=columns)
    fit = least_squares(data[columns[1:]], data[columns[0]])
    estimates, errors = (each.rename({"const": "intercept"}) for each in (fit.params, fit.bse))
    return {**estimates, "sd": errors, **variance_table(fit, "regression", "residual")}
