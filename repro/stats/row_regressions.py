"""Many small regressions at once."""

from collections.abc import Sequence

import numpy as np

from repro.stats.arrays import EPSILON, Floats, Ints

_ROUNDING = 16 * EPSILON


def row_regressions(regressors: Sequence[Floats], outcome: Floats, sizes: Ints) -> Floats:
    """Regress each row of `outcome` on a constant and the same row of each regressor.

    Row i holds `sizes[i]` values, and is filled up with zeros. Returns a row for each: the
    intercept, the slopes and R². All are NaN where the regressors are collinear, and R² is where
    the outcome does not vary. Solves by modified Gram-Schmidt, which is backward stable for least
    squares (Bjorck, 1967, BIT 7).
    """
    terms = len(regressors)
    columns, means = zip(*(_centred(each, sizes) for each in (*regressors, outcome)), strict=True)
    totals = [_dot(column, column) for column in columns]
    noise = (_ROUNDING * sizes) ** 2 * (np.array(totals) + sizes * np.square(means))
    loadings = np.zeros((terms + 1, terms + 2, len(sizes)))
    loadings[0, 1:] = means
    explained = np.zeros(len(sizes))
    for j, pivot in enumerate(columns[:-1]):
        squares = _dot(pivot, pivot) if j else totals[0]
        squares[squares <= noise[j]] = np.nan
        for later in range(j + 1, terms + 1):
            loadings[j + 1, later + 1] = loading = _dot(pivot, columns[later]) / squares
            if j + 1 < terms:
                np.subtract(columns[later], loading[:, None] * pivot, out=columns[later])
        explained += loadings[j + 1, -1] ** 2 * squares
    r2 = explained / np.where(totals[-1] > noise[-1], totals[-1], np.nan)
    return np.column_stack([_back_substitute(loadings), r2])


def _centred(values: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """Subtract each row's mean, keeping the padding at zero. Also returns the means."""
    means = np.einsum("ij->i", values) / sizes
    gaps = values - means[:, None]
    if sizes.min() < values.shape[1]:
        gaps[np.arange(values.shape[1]) >= sizes[:, None]] = 0
    return gaps, means


def _back_substitute(loadings: Floats) -> Floats:
    """Solve unit upper triangular systems, whose right-hand sides are in the last column."""
    solution = loadings[:, -1]
    for j in range(len(loadings) - 1, 0, -1):
        solution[:j] -= loadings[:j, j] * solution[j]
    return solution.T


def _dot(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", left, right))
