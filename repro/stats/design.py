"""The regressors of a least-squares fit, factorised once for its solution and its errors."""

from dataclasses import dataclass

import numpy as np

from repro.stats.arrays import EPSILON, Floats, Ints, is_flat
from repro.stats.covariance import scaled_root

_WELL_CONDITIONED = 1e-2  # The normal equations then lose no more than two digits.


@dataclass(frozen=True)
class Design:
    """Regressors X, less their means, with a matrix W for which X W has orthonormal columns.

    Errors are worked out in that orthonormal basis, where no digits are lost to collinearity.
    """

    columns: Floats
    whitener: Floats
    left_vectors: Floats | None
    """X W, if the SVD gave it. That is more exact than the product."""
    means: Floats | None
    """The means that were subtracted, if the fit has an intercept."""
    groups: Ints | None
    """Each row's group, if the fit has fixed effects."""

    @property
    def absorbed(self) -> int:
        """The number of fixed effects."""
        return 0 if self.groups is None else int(self.groups.max()) + 1

    @property
    def df_resid(self) -> int:
        rows, slopes = len(self.columns), len(self.whitener)
        return rows - slopes - int(self.means is not None) - self.absorbed

    def slopes(self, outcome: Floats) -> Floats:
        """Solve for the least-squares slopes of each column of a centred `outcome`."""
        if self.left_vectors is not None:
            return self.whitener @ (self.left_vectors.T @ outcome)
        return self.whitener @ (self.whitener.T @ (self.columns.T @ outcome))

    def basis(self) -> Floats:
        """Return a new array whose rows are orthonormal and span the regressors and constant."""
        rows, slopes = self.columns.shape
        first = int(self.means is not None)
        basis = np.empty((first + slopes, rows))
        basis[:first] = rows**-0.5
        if self.left_vectors is None:
            np.matmul(self.whitener.T, self.columns.T, out=basis[first:])
        else:
            basis[first:] = self.left_vectors.T
        return basis

    def to_coefficients(self) -> Floats:
        """Return the matrix that turns coordinates in `basis` into coefficients."""
        if self.means is None:
            return self.whitener
        matrix = np.zeros((len(self.means) + 1,) * 2)
        matrix[0, 0] = len(self.columns) ** -0.5
        matrix[0, 1:] = -self.means @ self.whitener
        matrix[1:, 1:] = self.whitener
        return matrix


def factorise(columns: Floats, levels: Floats) -> tuple[Floats, Floats | None]:
    """Compute a `Design`'s `whitener` and `left_vectors`, and refuse collinear columns.

    `levels` is the size of what centring took from each column, which sets its rounding error.
    Columns that are far from collinear take the Cholesky factor, and others the slower SVD.
    """
    rows, products = len(columns), columns.T @ columns
    scale = np.sqrt(products.diagonal())
    if not len(scale):
        return products, None
    if not is_flat(scale / rows**0.5, levels, rows).any():
        rounding = EPSILON * rows * max((np.abs(levels) / scale).max(), 1)
        root, conditioning = scaled_root(products, scale)
        if conditioning > max(_WELL_CONDITIONED, rounding):
            return np.linalg.inv(root).T / scale[:, None], None
        left, singular, right = np.linalg.svd(columns / scale, full_matrices=False)
        if singular[-1] > rounding:
            return right.T / singular / scale[:, None], left
    raise ValueError("x has a constant column or collinear columns, so the fit is not unique")
