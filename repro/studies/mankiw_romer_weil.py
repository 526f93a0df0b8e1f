"""Mankiw, Romer and Weil (1992), "A contribution to the empirics of economic growth"."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from repro.stats import LeastSquares, least_squares

_YEARS = 25
_GROWTH_AND_DEPRECIATION = 0.05

_MODELS = {
    "I": ("y85", ["s", "n"]),
    "I restricted": ("y85", ["s-n"]),
    "II": ("y85", ["s", "n", "h"]),
    "II restricted": ("y85", ["s-n", "h-n"]),
    "III": ("growth", ["y60"]),
    "IV": ("growth", ["y60", "s", "n"]),
    "V": ("growth", ["y60", "s", "n", "h"]),
    "VI": ("growth", ["y60", "s-n", "h-n"]),
}
_UNRESTRICTED = {"I restricted": "I", "II restricted": "II", "VI": "V"}


def tables(countries: Path) -> dict[str, dict[str, dict[str, float]]]:
    """Recompute Tables I to VI, by table, sample and quantity."""
    raw = pd.read_csv(countries)
    data = pd.DataFrame(
        {
            "y60": np.log(raw["gdp60"]),
            "y85": np.log(raw["gdp85"]),
            "s": np.log(raw["invest"] / 100),
            "n": np.log(raw["pop_growth"] / 100 + _GROWTH_AND_DEPRECIATION),
            "h": np.log(raw["school"] / 100),
        }
    )
    data["growth"] = data["y85"] - data["y60"]
    data["s-n"], data["h-n"] = data["s"] - data["n"], data["h"] - data["n"]
    samples = {"non-oil": data} | {name: data[raw[name] == 1] for name in ("intermediate", "oecd")}
    return {
        table: {sample: _column(table, rows) for sample, rows in samples.items()}
        for table in _MODELS
    }


def _column(table: str, data: pd.DataFrame) -> dict[str, float]:
    fit = _fit(table, data)
    column = {**fit.params, **fit.bse.add_prefix("se_")}
    column |= {"adj_r2": fit.rsquared_adj, "see": fit.residual_sd}
    if free := _UNRESTRICTED.get(table):
        rates = {name: 1 for name in _MODELS[free][1] if name != "y60"}
        column["p"] = _fit(free, data).f_test(rates).p_value
    for name, function in _implied(_MODELS[table][1]).items():
        estimate = fit.delta_method(function)
        column |= {name: estimate.value, f"se_{name}": estimate.std_error}
    return column


def _fit(table: str, data: pd.DataFrame) -> LeastSquares:
    outcome, regressors = _MODELS[table]
    return least_squares(data[regressors], data[outcome])


def _implied(regressors: list[str]) -> dict[str, Callable[[dict[str, float]], float]]:
    """The model's parameters that these regressors identify, as functions of their slopes."""

    def total(slopes: dict[str, float]) -> float:
        # A regression in levels is one of growth whose slope on initial income is -1.
        return slopes["s-n"] + slopes.get("h-n", 0) - slopes.get("y60", -1)

    functions: dict[str, tuple[str, Callable[[dict[str, float]], float]]] = {
        "y60": ("lambda", lambda slopes: -math.log1p(slopes["y60"]) / _YEARS),
        "s-n": ("alpha", lambda slopes: slopes["s-n"] / total(slopes)),
        "h-n": ("beta", lambda slopes: slopes["h-n"] / total(slopes)),
    }
    return dict(functions[name] for name in regressors if name in functions)
