"""Categorical controls, taken out of each date's regression by the Frisch-Waugh-Lovell theorem."""

from dataclasses import replace

import numpy as np
import pandas as pd

from repro.panel.cross_sections import CrossSections
from repro.panel.dates import first_rows
from repro.stats.arrays import Floats, Ints, is_flat, ratio
from repro.stats.groups import centre_groups


def absorb_categories(sections: CrossSections, count: int) -> tuple[CrossSections, Floats, Floats]:
    """Remove what the first `count` columns, which number categories, explain of the others.

    Returns the other columns, with each date's mean restored. Then, for each date, the number of
    constants that were fitted and the share of the last column's variance that is left.
    """
    size = len(sections.sizes)
    if not sections.sizes.any():
        return replace(sections, columns=sections.columns[count:]), np.ones(size), np.ones(size)
    dates = np.arange(size).repeat(sections.sizes)
    codes = [each.astype(np.int64) for each in sections.columns[:count]]
    largest, *others = sorted(codes, key=np.max, reverse=True)
    values = np.column_stack(sections.columns[count:])
    groups, cells = pd.factorize(largest * size + dates)
    constants = np.bincount(cells % size, minlength=size).astype(np.float64)
    residuals = values.copy()
    centre_groups(residuals, groups)
    if others:
        starts = first_rows(sections.sizes)
        for date in np.flatnonzero(sections.sizes):
            rows = slice(starts[date], starts[date] + sections.sizes[date])
            constants[date] += _project_out(
                residuals[rows], groups[rows], [c[rows] for c in others]
            )

    def means(column: Floats) -> Floats:
        return ratio(np.bincount(dates, column, size), sections.sizes)

    columns = []
    for column, residual in zip(values.T, residuals.T, strict=True):
        # A column that the categories explain leaves only rounding, which must not get a slope.
        is_explained = is_flat(means(residual**2) ** 0.5, means(column**2) ** 0.5, 1000)
        columns.append(np.where(is_explained[dates], 0, residual) + means(column)[dates])
    total = means((values[:, -1] - means(values[:, -1])[dates]) ** 2)
    return replace(sections, columns=columns), constants, ratio(means(residuals[:, -1] ** 2), total)


def _project_out(residuals: Floats, groups: Ints, categories: list[Ints]) -> int:
    """Subtract in place the fit on dummies of `categories`, and return the dummies' rank."""
    dummies = np.hstack([codes[:, None] == np.unique(codes) for codes in categories]).astype(float)
    centre_groups(dummies, pd.factorize(groups)[0])
    left, singular, _ = np.linalg.svd(dummies, full_matrices=False)
    basis = left[:, singular > 1e-8]
    residuals -= basis @ (basis.T @ residuals)
    return int(basis.shape[1])
