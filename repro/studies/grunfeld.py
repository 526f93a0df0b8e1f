"""Grunfeld's investment panel under the textbook's estimators, and under Fama and MacBeth's."""

import math
from pathlib import Path

import pandas as pd

from repro import panel
from repro.stats import LeastSquares, least_squares

_REGRESSORS = ["value", "capital"]


def estimators(firms: Path) -> dict[str, dict[str, float]]:
    """Regress investment on the firm's value and capital, by estimator and quantity."""
    data = pd.read_csv(firms)
    values, years = data[["invest", *_REGRESSORS]], data["year"].nunique()
    by_firm = values.groupby(data["firm"])
    between, within = _fit(by_firm.mean()), _fit(values, data["firm"])
    # Swamy and Arora's random effects.
    theta = 1 - math.sqrt(within.mse_resid / (years * between.mse_resid))
    random = _fit(values - theta * by_firm.transform("mean"))
    components = {
        "sd_idiosyncratic": within.residual_sd,
        "sd_firm": math.sqrt(between.mse_resid - within.mse_resid / years),
    }
    return {
        "pooled": _column(_fit(values)),
        "between": _column(between),
        "within": _column(within),
        "random": _column(random) | components,
        "fama_macbeth": _fama_macbeth(data),
    }


def _fit(data: pd.DataFrame, firms: pd.Series | None = None) -> LeastSquares:
    return least_squares(data[_REGRESSORS], data["invest"], fixed_effects=firms)


def _column(fit: LeastSquares) -> dict[str, float]:
    fitness = {"r2": fit.rsquared, "adj_r2": fit.rsquared_adj}
    return {**fit.params, **fit.bse.add_prefix("se_"), **fitness}


def _fama_macbeth(data: pd.DataFrame) -> dict[str, float]:
    data = data.rename(columns={"firm": "asset_id", "year": "date"})
    result = panel.fama_macbeth(data, 1, "value", "invest", controls=["capital"])
    mean_slope = least_squares(result.per_date[[]], result.series)
    low, high = mean_slope.conf_int().loc["const"]
    return {
        "value": result.value,
        "se_value": result.metadata["std_error"],
        "t_value": result.stat or math.nan,
        "low_value": low,
        "high_value": high,
        "capital": result.metadata["slope_capital"],
        "se_capital": result.metadata["std_error_capital"],
        "mean_r2": result.metadata["mean_r2"],
    }
