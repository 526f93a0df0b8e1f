"""A fitted model as the columns of a regression table.

Fits are known by their attributes, so statsmodels, linearmodels and pyfixest are never imported.
"""

import warnings
from collections.abc import Mapping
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
    OBSERVATIONS: ("nobs", "_N"),
    R2: ("rsquared", "_r2"),
    ADJUSTED_R2: ("rsquared_adj", "_adj_r2"),
    "Within R2": ("rsquared_within", "_r2_within"),
    "Pseudo R2": ("prsquared",),
    "F": ("fvalue",),
    "Log likelihood": ("llf", "loglik"),
    "AIC": ("aic",),
    "BIC": ("bic",),
    "Residual SD": ("mse_resid",),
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
    labelled[""] = _statistics(fit) | labelled[""]
    return Suffixed(labelled)


def _part(fit: Any, name: str) -> Any:
    """Return an attribute, called if it is a method. Not every model can work out every one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            part = getattr(fit, name)
            return part() if callable(part) else part
    except Exception:
        return None


def _regressors(fit: Any, estimates: Any) -> list[Any]:
    if hasattr(estimates, "keys"):
        return list(estimates.keys())
    names = getattr(getattr(fit, "model", None), "exog_names", None) or ()
    return list(names if len(names) == len(estimates) else range(len(estimates)))


def _by_name(column: Any, names: list[Any]) -> dict[Any, Any]:
    if isinstance(column, Mapping) or hasattr(column, "items"):
        return dict(column.items())
    return dict(zip(names, column, strict=False))


def _statistics(fit: Any) -> dict[str, Any]:
    found = {}
    for label, attributes in _STATISTICS.items():
        values = (_part(fit, attribute) for attribute in attributes)
        if (value := next((v for v in values if v is not None), None)) is not None:
            found[label] = value**0.5 if label == "Residual SD" else value
    return found
