"""A fitted model as the columns of a regression table.

Each figure is the one that the library's own summary prints. Fits are recognised by their
attributes, so statsmodels, linearmodels and pyfixest are never imported.
"""

import math
import warnings
from collections.abc import Mapping
from numbers import Real
from operator import attrgetter
from typing import Any, NamedTuple

from repro.harness.results.names import ADJUSTED_R2, OBSERVATIONS, R2
from repro.harness.results.parts import Suffixed


class _Dialect(NamedTuple):
    """What one library calls the parts of a fit."""

    estimates: str
    errors: str
    t_statistics: str
    p_values: str
    intervals: str


_DIALECTS = (
    _Dialect("params", "bse", "tvalues", "pvalues", "conf_int"),  # statsmodels, and repro.stats
    _Dialect("params", "std_errors", "tstats", "pvalues", "conf_int"),  # linearmodels
    _Dialect("coef", "se", "tstat", "pvalue", "confint"),  # pyfixest
)
_STATISTICS = {
    OBSERVATIONS: ("nobs", "_N", "model.surv.n_obs"),
    R2: ("rsquared", "_r2"),
    ADJUSTED_R2: ("rsquared_adj", "_adj_r2"),
    "Within R2": ("rsquared_within", "_r2_within"),
    "Between R2": ("rsquared_between",),
    "Overall R2": ("rsquared_overall",),
    "Pseudo R2": ("prsquared", "pseudo_rsquared", "_pseudo_r2"),
    # pyfixest's `_f_statistic` is left out: it also tests the intercept, and is never printed.
    "F": ("fvalue", "f_statistic.stat"),
    "Robust F": ("f_statistic_robust.stat",),
    "Log likelihood": ("llf", "loglik", "_loglik"),
    "Deviance": ("deviance",),
    "AIC": ("aic",),
    "BIC": ("bic_llf", "bic"),  # Before statsmodels 0.15, a GLM's `bic` is from the deviance.
    "Residual SD": ("mse_resid",),
    "RMSE": ("_rmse",),
}


def fit_columns(fit: Any) -> Suffixed | None:
    """Return the estimates, errors, tests and 95% intervals by regressor, or None for no fit.

    N, R² and the like follow the estimates, as they do in a table's column.
    """
    known = set(dir(fit))
    dialect = next((d for d in _DIALECTS if {d.estimates, d.errors} <= known), None)
    if dialect is None or (estimates := _part(fit, dialect.estimates)) is None:
        return None
    names = _regressors(fit, estimates)
    columns = {
        "": estimates,
        "_se": _part(fit, dialect.errors),
        "_t": _part(fit, dialect.t_statistics),
        "_p": _part(fit, dialect.p_values),
    }
    intervals = _part(fit, dialect.intervals)
    if getattr(intervals, "shape", None) == (len(names), 2):
        ends = getattr(intervals, "values", intervals)
        columns |= {"_low": ends[:, 0], "_high": ends[:, 1]}
    labelled = {s: _by_name(column, names) for s, column in columns.items() if column is not None}
    if {"cov_re", "vcomp", "k_fe"} <= known:
        _rescale_variances(fit, labelled)
    labelled[""] = _statistics(fit) | labelled[""]
    return Suffixed(labelled)


def _rescale_variances(fit: Any, columns: dict[str, dict[Any, Any]]) -> None:
    """Replace a mixed model's variance parameters with the figures that its summary prints.

    statsmodels stores them divided by the residual variance, and prints no test for them.
    """
    for name in list(columns[""])[fit.k_fe :]:
        columns[""][name] *= fit.scale
        columns["_se"][name] *= fit.scale**0.5
        for suffix in columns.keys() - {"", "_se"}:
            del columns[suffix][name]


def _part(fit: Any, name: str) -> Any:
    """Return an attribute, called if it is a method. Not every model can work out every one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            part = attrgetter(name)(fit)
            return part() if callable(part) else part
    except Exception:
        return None


def _regressors(fit: Any, estimates: Any) -> list[Any]:
    if hasattr(estimates, "keys"):
        return list(estimates.keys())
    for attribute in ("model.exog_names", "model.data.param_names"):
        if len(names := _part(fit, attribute) or ()) == len(estimates):
            return list(names)
    return list(range(len(estimates)))


def _by_name(column: Any, names: list[Any]) -> dict[Any, Any]:
    if isinstance(column, Mapping) or hasattr(column, "items"):
        return dict(column.items())
    return dict(zip(names, column, strict=False))


def _statistics(fit: Any) -> dict[str, Any]:
    """Collect N, R² and the like. Libraries store NaN for one that a model does not have."""
    found = {}
    for label, attributes in _STATISTICS.items():
        for attribute in attributes:
            value = _part(fit, attribute)
            if getattr(value, "size", None) == 1:
                value = value.item()
            if isinstance(value, Real) and not math.isnan(value):
                found[label] = math.sqrt(value) if label == "Residual SD" else value
                break
    return found
