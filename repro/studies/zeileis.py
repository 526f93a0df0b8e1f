"""Zeileis (2004), "Econometric computing with HC and HAC covariance matrix estimators"."""

from pathlib import Path

import pandas as pd

from repro.stats import LeastSquares, least_squares


def examples(schools: Path, investment: Path) -> dict[str, LeastSquares]:
    """Regress spending on public schools under three covariances, and investment under one."""
    states = pd.read_csv(schools)
    income = states["income"] / 10_000
    x, y = pd.DataFrame({"income": income, "income2": income**2}), states["expenditure"]
    fits = {kind: least_squares(x, y, covariance=kind) for kind in ("classical", "HC0", "HC4")}
    return fits | {"investment": _investment(pd.read_csv(investment))}


def _investment(data: pd.DataFrame) -> LeastSquares:
    price = data["price"]
    inflation = 100 * (price / price.shift() - 1)
    x = pd.DataFrame({"gnp": data["gnp"] / price, "interest": data["interest"] - inflation})
    y = data["investment"] / price
    return least_squares(x.iloc[1:], y.iloc[1:], covariance="newey-west", lags=4)
