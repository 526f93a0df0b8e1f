"""The best portfolio among those with no short positions."""

import numpy as np
from scipy.linalg.blas import dtrsv

from repro.stats.arrays import Floats


def best_long_weights(means: Floats, root: Floats, least: float = 0) -> Floats:
    """Maximise w'm - w'LL'w / 2 over weights that sum to 1 and are each at least `least`.

    With Lb = m, that is to minimise |L'w - b|. Write w = least + spare * v, for shares v that sum
    to 1: then L'w - b = Av for a matrix A. Non-negative least squares on |Au|² + (sum(u) - 1)²
    gives a multiple u of the best v, so the answer is exact and needs no tolerance.
    """
    from scipy.optimize import nnls  # It is slow to import, and only these rules need it.

    assets = len(means)
    spare = 1 - least * assets
    target = dtrsv(root, means, lower=True)
    corners = spare * root.T + (least * root.sum(axis=0) - target)[:, None]
    design = np.ones((assets + 1, assets))
    design[:-1] = corners / (np.abs(corners).max() or 1)
    wanted = np.zeros(assets + 1)
    wanted[-1] = 1
    multiple = nnls(design, wanted, maxiter=30 * assets)[0]
    return np.asarray(least + spare * multiple / multiple.sum())
