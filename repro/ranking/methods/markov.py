"""The Markov chain of a graph, and its stationary distribution."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from repro.ranking.inputs.ballots import check_dense_size
from repro.stats.arrays import Flags, Floats


def build_markov_chain(graph: pd.DataFrame) -> pd.DataFrame:
    """Turn a graph's weights into transition probabilities, by dividing each row by its sum.

    A node with no way out keeps a row of zeros.

    Args:
        graph: A square frame of weights from row to column, as `build_graph` returns it.

    Returns:
        The transition probabilities, with the labels of the graph.
    """
    labels, weights = square(graph, "graph")
    return pd.DataFrame(normalise(weights), labels, labels, copy=False)


def normalise(weights: Floats) -> Floats:
    """Divide each row that has any weight by its sum."""
    sums = weights.sum(axis=1, keepdims=True)
    return np.asarray(weights / np.where(sums > 0, sums, 1))


def transitions(chain: pd.DataFrame) -> tuple[pd.Index, Floats]:
    """Return a chain's labels and matrix, and refuse a row that sums to neither 1 nor 0."""
    labels, matrix = square(chain, "chain")
    sums = matrix.sum(axis=1)
    if (bad := np.flatnonzero((sums > 0) & (abs(sums - 1) > 1e-9))).size:
        raise ValueError(
            f"row {labels.tolist()[bad[0]]!r} of the chain sums to {sums[bad[0]]:.10g}, "
            "not to 1 or 0; pass the graph through build_markov_chain first"
        )
    return labels, matrix


def stationary_distribution(chain: pd.DataFrame, damping: float = 1.0) -> pd.Series:
    """Compute the long-run share of time that a walk on the chain spends at each node.

    This is the π with π·P = π and Σπ = 1, where a node with no way out jumps to a uniform node:
    the Markov method of Langville and Meyer (2012), Who's #1?. With `damping` below 1, every node
    also jumps with probability 1 - damping, as in PageRank. Without that, a chain that can be
    trapped in more than one piece has no single answer, and raises ValueError.

    Args:
        chain: Transition probabilities, as `build_markov_chain` returns them.
        damping: The probability of following an edge, from 0 to 1.

    Returns:
        Each node's share of the time.
    """
    if not 0 <= damping <= 1:
        raise ValueError(f"damping must be from 0 to 1, not {damping}")
    labels, matrix = transitions(chain)
    size = len(labels)
    moves = np.where(matrix.any(axis=1, keepdims=True), matrix, 1 / size)
    if damping == 1 and (apart := _separate_traps(moves > 0)):
        first, second = labels[apart].tolist()
        raise ValueError(
            f"no path joins {first!r} and {second!r} either way, so the stationary distribution "
            "is not unique; pass a damping below 1, such as 0.85"
        )
    # With J all ones, π·(I - d·P + d·J/n) = 1/n folds Σπ = 1 into the balance equations.
    moves -= 1 / size
    moves *= -damping
    moves.flat[:: size + 1] += 1
    shares = np.linalg.solve(moves.T, np.full(size, 1 / size)).clip(min=0)
    return pd.Series(shares / shares.sum(), labels, name="probability")


def _separate_traps(edges: Flags) -> list[int]:
    """Find two nodes from which no walk reaches the other, if the chain has several traps.

    A trap is a strongly connected piece that no edge leaves. There is only one if some node can be
    reached from all, which is tried first for the node with the most edges into it.
    """
    reaches = edges[:, edges.sum(axis=0).argmax()]
    for _ in range(4):
        if (reaches := reaches | edges[:, reaches].any(axis=1)).all():
            return []
    from scipy.sparse.csgraph import connected_components  # Slow to import, and rarely needed.

    _, pieces = connected_components(csr_array(edges), connection="strong")
    leaves = (edges & (pieces[:, None] != pieces)).any(axis=1)
    numbers, nodes = np.unique(pieces, return_index=True)
    traps = nodes[~np.isin(numbers, pieces[leaves])].tolist()
    return traps[:2] if len(traps) > 1 else []


def square(table: pd.DataFrame, what: str) -> tuple[pd.Index, Floats]:
    """Check a square table, and return its labels and weights. Columns match rows by label.

    An array's labels are its positions.
    """
    check_dense_size(len(table))
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
    labels = frame.index
    if not frame.columns.equals(labels) and frame.columns.is_unique:
        same = len(labels) == frame.shape[1] and frame.columns.isin(labels).all()
        frame = frame.reindex(columns=labels) if same else frame
    if frame.empty or labels.has_duplicates or not frame.columns.equals(labels):
        raise ValueError(f"the {what} must be square, with each item once as a row and a column")
    matrix = frame.to_numpy(dtype=np.float64)
    if not 0 <= matrix.min() <= matrix.max() < np.inf:
        raise ValueError(f"the {what} holds a negative, infinite or NaN weight; 0 means no edge")
    return labels, matrix
