"""Zeileis (2004), "Econometric computing with HC and HAC covariance matrix estimators"."""

from pathlib import Path

import pandas as pd

from repro.stats import LeastSquares, least_squares


def examples(schools: Path, investment: Path) -> dict[str, dict[str, object]]:
    """The regressions of spending on public schools, and of real investment."""
    return {
        "schools": _schools(pd.read_csv(schools)),
        "investment": _investment(pd.read_csv(investment)),
    }


def _schools(data: pd.DataFrame) -> dict[str, object]:
    income = data["income"] / 10_000
    x, y = pd.DataFrame({"income": income, "income2": income**2}), data["expenditure"]
    fit = least_squares(x, y)
    results: dict[str, object] = {"estimate": fit.params, "se": fit.bse, "t": fit.tvalues}
    for kind in ("HC0", "HC4"):
        results |= _robust(kind, least_squares(x, y, covariance=kind))
    fitness = {"r2": fit.rsquared, "adj_r2": fit.rsquared_adj, "F": fit.fvalue}
    return results | fitness | {"residual_sd": fit.residual_sd}


def _investment(data: pd.DataFrame) -> dict[str, object]:
    price = data["price"]
    inflation = 100 * (price / price.shift() - 1)
    x = pd.DataFrame({"gnp": data["gnp"] / price, "interest": data["interest"] - inflation})
    y = data["investment"] / price
    fit = least_squares(x.iloc[1:], y.iloc[1:], covariance="newey-west", lags=4)
    return {"estimate": fit.params, **_robust("NW", fit)}


def _robust(name: str, fit: LeastSquares) -> dict[str, object]:
    return {f"{name}_se": fit.bse, f"{name}_z": fit.tvalues}
