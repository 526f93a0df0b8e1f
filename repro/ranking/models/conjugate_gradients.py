"""Conjugate gradients, for linear systems whose matrix is too large to store.

`scipy.sparse.linalg.cg` is not used, for two reasons. It cannot change its preconditioner on the
way, which is what makes a long chain of items quick. And it stops on the plain residual, which an
item with a million votes dominates, so that an item with one vote is left inexact.
"""

from collections.abc import Callable

import numpy as np

from repro.stats.arrays import Floats

Linear = Callable[[Floats], Floats]
"""A matrix, given as its product with a vector."""

_PATIENCE = 60


def conjugate_gradients(
    matrix: Linear,
    target: Floats,
    diagonal: Floats,
    tolerance: float,
    rough_inverse: Callable[[], Linear | None],
) -> Floats:
    """Solve A·x = target for a positive definite A (Hestenes and Stiefel 1952).

    It stops when the residual, scaled by `diagonal`, has shrunk by `tolerance`. That rough diagonal
    of A is also the preconditioner, and is enough where the items mix well. If it proves slow,
    `rough_inverse` is asked for a better one, and may answer None.
    """
    solution, residual = np.zeros(len(target)), target.copy()
    goal = tolerance**2 * (target @ (target / diagonal))
    inverse, direction, error = None, np.zeros(len(target)), np.inf
    for done in range(1000 + 20 * len(target)):
        scaled = residual / diagonal
        if residual @ scaled <= goal:
            return solution
        if done == _PATIENCE and (inverse := rough_inverse()):
            error = np.inf  # Forget the last direction.
        if inverse:
            scaled = inverse(residual)
        error, before = float(residual @ scaled), error
        direction = scaled + error / before * direction
        image = matrix(direction)
        step = error / (direction @ image)
        solution += step * direction
        residual -= step * image
    raise ArithmeticError("the scores did not converge; the weights may span too wide a range")
