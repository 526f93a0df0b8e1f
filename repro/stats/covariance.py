"""Cholesky factors of cross-product and covariance matrices."""

import numpy as np
from scipy.linalg.lapack import dlange, dpocon

from repro.stats.arrays import Floats, is_flat

_SINGULAR = 1e-12


def scaled_root(products: Floats, scale: Floats) -> tuple[Floats, float]:
    """Scale a matrix, and return its Cholesky factor and its reciprocal condition number.

    The factor is the lower L with L L' = products / (scale scale'). The number is 0 where there is
    no such L. `products` is scaled in place.
    """
    products /= scale
    products /= scale[:, None]
    try:
        # scipy's wheels bring a second BLAS, whose threads would fight those of numpy's.
        root = np.asarray(np.linalg.cholesky(products.T), dtype=np.float64)
    except np.linalg.LinAlgError:
        return products, 0.0
    return root, float(dpocon(root.T, dlange("1", products.T))[0])


def covariance_root(deviations: Floats, means: Floats, name: str) -> Floats:
    """Return the lower Cholesky factor of D'D / T, for (T, N) deviations D from `means`.

    A constant column is an error, and so are correlations with a condition number above about
    1e12. The columns' units do not matter.
    """
    products = deviations.T @ deviations
    scale = np.sqrt(products.diagonal())
    spreads = scale / len(deviations) ** 0.5
    if is_flat(spreads, means, len(deviations)).any():
        raise ValueError(f"the covariance of {name} is singular: a column is constant")
    root, conditioning = scaled_root(products, scale)
    if not conditioning > _SINGULAR:
        raise ValueError(f"the covariance of {name} is singular: a column is a mix of the others")
    root *= spreads[:, None]
    return root
