"""The linear system behind the least-squares methods: Thurstone's, Massey's and Colley's."""

import numpy as np
from scipy.sparse import diags_array

from repro.ranking.inputs.ballots import Ballots
from repro.ranking.models.conjugate_gradients import Linear, conjugate_gradients
from repro.stats.arrays import Floats

_MAX_DENSE_CELLS = 20_000  # Up to here, dense products are the quicker.
_MAX_BAND_CELLS = 20_000_000


class Laplacian:
    """The matrix L of the least-squares methods, which is applied without being stored.

    (L·s)[i] sums weight · (s[i] - the ranking's mean of s) over the rankings that hold item i.
    `weights` has one for each ranking.
    """

    def __init__(self, ballots: Ballots, weights: Floats) -> None:
        self._ballots = ballots
        small = len(weights) * ballots.size <= _MAX_DENSE_CELLS
        self._holds = ballots.holds.toarray() if small else ballots.holds
        self._held_by = self._holds.T
        self._shares = weights / ballots.spans
        self.coverage: Floats = (
            np.full(ballots.size, weights.sum()) if ballots.rest_last else self._held_by @ weights
        )
        """For each item, the weight of the rankings that hold it."""

    def levels(self, scores: Floats) -> Floats:
        """For each item, sum weight · the ranking's mean score over the rankings that hold it."""
        if self._ballots.rest_last:
            return self.coverage * float(scores.mean())
        return np.asarray(self._held_by @ (self._shares * (self._holds @ scores)))

    def solve(self, target: Floats, ridge: float) -> Floats:
        """Solve (L + ridge·I)·s = target, for a target that sums to 0. The solution has mean 0."""
        # L alone is singular, since a common shift changes nothing. A trace of ridge mends that.
        ridges = ridge or 1e-14 * np.where(self.coverage > 0, self.coverage, 1)
        diagonal = self.coverage + ridges
        scores = conjugate_gradients(
            lambda scores: diagonal * scores - self.levels(scores),
            target,
            diagonal,
            tolerance=1e-13 if ridge else 1e-11,
            rough_inverse=lambda: self.banded_inverse(ridges + 1e-12 * diagonal),
        )
        return scores - float(scores.mean())

    def banded_inverse(self, ridges: Floats | float) -> Linear | None:
        """Invert L + diag(ridges) as a band matrix, or return None if the band is too wide.

        It is narrow if the items can be lined up so that each meets only near neighbours, which is
        just when conjugate gradients are slow.
        """
        from scipy.linalg import cho_solve_banded, cholesky_banded  # Slow to import.
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        if np.sum(self._ballots.spans**2) > _MAX_BAND_CELLS:
            return None
        holds = self._ballots.holds
        levels = holds.T @ (holds * self._shares[:, None])
        matrix = (diags_array(self.coverage + ridges) - levels).tocsr()
        order = reverse_cuthill_mckee(matrix, symmetric_mode=True)
        place, cells = np.argsort(order), matrix.tocoo()
        columns, offsets = place[cells.col], place[cells.row] - place[cells.col]
        if (offsets.max() + 1) * len(order) > _MAX_BAND_CELLS:
            return None
        band, lower = np.zeros((offsets.max() + 1, len(order))), offsets >= 0
        band[offsets[lower], columns[lower]] = cells.data[lower]
        factor = cholesky_banded(band, lower=True)
        return lambda vector: np.asarray(cho_solve_banded((factor, True), vector[order])[place])


def graph_laplacian(weights: Floats) -> Floats:
    """Build the Hessian of Σ weights[i, j] · (s[i] - s[j])² / 2, for weights with no diagonal."""
    matrix = -(weights + weights.T)
    np.fill_diagonal(matrix, -matrix.sum(axis=1))
    return matrix
