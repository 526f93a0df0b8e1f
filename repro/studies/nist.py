"""NIST's Statistical Reference Datasets: linear regression, ANOVA and univariate statistics."""

from pathlib import Path

import numpy as np
import pandas as pd

from repro.stats import LeastSquares, autocorrelation, least_squares

_DEGREES = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10}
_DEGREES |= {f"Wampler{number}": 5 for number in range(1, 6)}
_SIMON_LESAGE = [(base, pairs) for base in (1, 10**6, 10**12) for pairs in (10, 100, 1000)]
_NUMERICAL_ACCURACY = {"NumAcc2": 1, "NumAcc3": 10**6, "NumAcc4": 10**7}


def all_sets(folder: Path) -> dict[str, dict[str, float]]:
    """Recompute the certified quantities of each set, by the set's name."""

    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(folder / f"{name}.csv", dtype=object).astype(float)  # Exact on pandas 2.

    results = {name: _polynomial(read(name), name) for name in _DEGREES}
    results |= {name: _anova(read(name)) for name in ("SiRstv", "AtmWtAg")}
    for number, (base, pairs) in enumerate(_SIMON_LESAGE, 1):
        groups = [_around(base, tenths, pairs) for tenths in (4, 3, 5, 3, 5, 3, 5, 3, 5)]
        data = {"group": np.arange(9).repeat(2 * pairs + 1), "y": np.concatenate(groups)}
        results[f"SmLs{number:02}"] = _anova(pd.DataFrame(data))
    for name in ("Lew", "Lottery", "Mavro", "Michelso", "PiDigits", "NumAcc1"):
        results[name] = _univariate(read(name)["y"].tolist())
    for name, base in _NUMERICAL_ACCURACY.items():
        results[name] = _univariate(_around(base, 2, 500))
    return results


def variance_table(fit: LeastSquares, model: str, error: str) -> dict[str, float]:
    """A fit's analysis of variance, with these names for its two sources of variation."""
    return {
        "residual_sd": fit.residual_sd,
        "r2": fit.rsquared,
        f"ss_{model}": fit.ess,
        f"ms_{model}": fit.mse_model,
        f"ss_{error}": fit.ssr,
        f"ms_{error}": fit.mse_resid,
        "F": fit.fvalue,
    }


def _polynomial(data: pd.DataFrame, name: str) -> dict[str, float]:
    powers = pd.DataFrame(
        {f"B{power}": data["x"] ** power for power in range(1, _DEGREES[name] + 1)}
    )
    fit = least_squares(powers, data["y"], intercept=not name.startswith("NoInt"))
    estimates, errors = (each.rename({"const": "B0"}) for each in (fit.params, fit.bse))
    return {
        **estimates,
        **errors.add_prefix("sd_"),
        **variance_table(fit, "regression", "residual"),
    }


def _anova(data: pd.DataFrame) -> dict[str, float]:
    fit = least_squares(pd.get_dummies(data["group"], drop_first=True), data["y"])
    return variance_table(fit, "between", "within")


def _univariate(values: list[float]) -> dict[str, float]:
    fit = least_squares(np.empty((len(values), 0)), values)
    return {"mean": fit.params["const"], "sd": fit.residual_sd, "r1": autocorrelation(values)}


def _around(base: int, tenths: int, pairs: int) -> list[float]:
    """A generated sample: its centre, and then pairs of values a tenth below and above it."""
    centre, below, above = (float(f"{base}.{tenths + step}") for step in (0, -1, 1))
    return [centre, *[below, above] * pairs]
