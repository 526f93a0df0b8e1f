"""Schulze's method, which elects a Condorcet winner whenever there is one.

Schulze (2011), "A new monotonic, clone-independent, reversal symmetric, and Condorcet-consistent
single-winner election method", with winning votes as the strength of a link.
"""

import numpy as np
import pandas as pd

from repro.ranking.inputs.ballots import Ballots, settle_ties
from repro.ranking.methods.graph import edge_weights
from repro.ranking.methods.markov import square
from repro.stats.arrays import Floats

MAX_ITEMS = 2_000


def schulze(ballots: Ballots) -> Floats:
    """Score each item by how many items it beats: its strongest path to them is the stronger."""
    _check_size(ballots.size)
    paths = _strongest(edge_weights(ballots))
    return np.asarray((paths > paths.T).sum(axis=1), dtype=np.float64)


def strongest_paths(graph: pd.DataFrame) -> pd.DataFrame:
    """Find the strength of the strongest path from each item (row) to each other (column).

    A link's strength is its count if that beats the reverse count, and otherwise 0. A path is as
    strong as its weakest link.

    Args:
        graph: Pairwise counts, as `build_graph` returns them.

    Returns:
        A square frame of strengths.
    """
    _check_size(len(graph))
    labels, counts = square(graph, "graph")
    return pd.DataFrame(_strongest(counts), labels, labels, copy=False)


def _strongest(counts: Floats) -> Floats:
    """Floyd and Warshall's algorithm for widest paths.

    Only the order of the strengths matters, so it runs on their ranks, in the narrowest integers.
    """
    counts = settle_ties(counts.ravel()).reshape(counts.shape)
    strengths, ranks = np.unique(np.where(counts > counts.T, counts, 0), return_inverse=True)
    paths = ranks.reshape(counts.shape).astype(np.min_scalar_type(len(strengths)))
    for via in range(len(paths)):
        np.maximum(paths, np.minimum(paths[:, via, None], paths[via]), out=paths)
    np.fill_diagonal(paths, 0)
    return np.asarray(strengths[paths])


def _check_size(size: int) -> None:
    if size > MAX_ITEMS:
        raise ValueError(
            f"{size:,} items are past Schulze's limit of {MAX_ITEMS:,}, since its time grows with "
            "their cube; the methods thurstone and borda have no such limit"
        )
