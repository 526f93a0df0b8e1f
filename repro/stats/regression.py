"""Ordinary least squares."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from repro.stats import sandwich
from repro.stats.arrays import Floats, Ints, centre, check_same_rows, finite_columns, is_flat
from repro.stats.design import Design, factorise
from repro.stats.fit import ErrorOptions, LeastSquares
from repro.stats.groups import centre_groups, group_codes

Share = TypeVar("Share", float, Floats)


def least_squares(
    x: ArrayLike,
    y: ArrayLike,
    *,
    intercept: bool = True,
    fixed_effects: Any = None,
    covariance: str = "classical",
    lags: int | None = None,
    clusters: Any = None,
    dates: Any = None,
    small_sample: bool | None = None,
    use_t: bool = True,
) -> LeastSquares:
    """Regress `y`, or each of its columns, on the columns of `x`.

    The design is centred and scaled. Unless its columns are far from collinear, it is solved by
    the SVD, which keeps 12 digits on Longley's data where the normal equations keep 7. Collinear
    columns are an error.

    Args:
        x: The regressors, with a row for each observation and no gap.
        y: The outcome, or a matrix of several.
        intercept: Whether to add a constant.
        fixed_effects: A label for each row. Each label gets a constant of its own, in place of
            the intercept. These are not reported, and R² is that within the groups.
        covariance: "classical", "HC0" to "HC4", "newey-west", "cluster" or "driscoll-kraay".
        lags: The last lag with a Bartlett weight, for Newey-West (whose rows must be in time
            order) and Driscoll-Kraay.
        clusters: One or two columns of labels, for "cluster".
        dates: Each row's date, for Driscoll-Kraay.
        small_sample: Whether to scale the covariance, for n rows and k coefficients. Clusters are
            scaled by G / (G - 1) * (n - 1) / (n - k) unless this is False, and Newey-West and
            Driscoll-Kraay by n / (n - k) if it is True.
        use_t: Take p-values and intervals from Student's t, and not from the normal.

    Returns:
        The fit, whose attributes have statsmodels' names.
    """
    kind = sandwich.check_options(
        covariance, small_sample, lags=lags, clusters=clusters, dates=dates
    )
    check_same_rows(x, y, fixed_effects, dates, *_parts(clusters))
    columns, outcome = finite_columns(x, "x"), finite_columns(y, "y")
    rows = len(columns)
    if len(outcome) != rows:
        raise ValueError(f"x has {rows} rows and y has {len(outcome)}")
    groups = None if fixed_effects is None else group_codes(fixed_effects, "fixed_effects", rows)
    constants = int(intercept) if groups is None else int(groups.max()) + 1
    terms = columns.shape[1] + constants
    if rows < max(terms, 1):
        raise ValueError(f"{terms} coefficients cannot be estimated from {rows} rows")

    columns, x_mean = _centred(columns, intercept, groups)
    outcome, y_mean = _centred(outcome, intercept, groups)
    total = _squares(outcome)
    if is_flat(np.sqrt(total / rows), y_mean, rows).any():
        # What is left may be only the rounding of the mean, which a second pass takes out.
        outcome, rounding = _centred(outcome, intercept, groups)
        y_mean, total = y_mean + rounding, _squares(outcome)
        total[is_flat(np.sqrt(total / rows), y_mean, 1)] = np.nan
    means = x_mean if intercept and groups is None else None
    design = Design(columns, *factorise(columns, x_mean), means, groups)
    coefficients = slopes = design.slopes(outcome)
    if means is not None:
        coefficients = np.concatenate([[y_mean - means @ slopes], slopes])
    residuals = np.subtract(outcome, columns @ slopes, out=outcome)
    r2 = 1 - _squares(residuals) / total
    adjusted = adjust_r2(r2, rows, terms - min(constants, 1), intercept=constants > 0)

    robust = None
    if kind != "classical":
        if residuals.shape[1] != 1:
            raise ValueError("robust errors need a single y; fit each column by itself")
        robust = sandwich.robust(kind, design, residuals[:, 0], lags, clusters, dates, small_sample)
    setup = ErrorOptions(design, _names(x), robust, use_t)
    if np.ndim(y) == 2:
        return LeastSquares(coefficients, residuals, r2, adjusted, setup)
    return LeastSquares(coefficients[:, 0], residuals[:, 0], r2[0], adjusted[0], setup)


def adjust_r2(r2: Share, rows: int, slopes: int, *, intercept: bool = True) -> Share:
    """Adjust R² for n rows and k slopes: 1 - (1 - R²)(n - 1) / (n - k - 1).

    With no intercept, n takes the place of n - 1.
    """
    constants = int(intercept)
    spare = rows - constants - slopes
    return 1 - (1 - r2) * ((rows - constants) / spare if spare > 0 else np.nan)


def _centred(values: Floats, intercept: bool, groups: Ints | None) -> tuple[Floats, Floats]:
    """Copy the values less their mean or their groups' means. Also returns those means' size."""
    values = values.copy(order="K")
    if groups is not None:
        return values, centre_groups(values, groups)
    return values, centre(values) if intercept else np.zeros(values.shape[1])


def _parts(clusters: Any) -> Sequence[Any]:
    """List the columns of labels in `clusters`, so that their row labels can be checked."""
    return clusters[:2] if isinstance(clusters, list | tuple) else [clusters]


def _names(x: Any) -> Sequence[Hashable] | None:
    """The column names of a frame, or the name of a series."""
    if hasattr(x, "columns"):
        return cast(Sequence[Hashable], x.columns)
    return [x.name] if getattr(x, "name", None) else None


def _squares(columns: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", columns, columns))
