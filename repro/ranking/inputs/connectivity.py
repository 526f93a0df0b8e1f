"""Check that the rankings connect all items, so that they have one common order."""

import numpy as np
from scipy.sparse import csr_array

from repro.ranking.inputs.ballots import Ballots, name_some
from repro.stats.arrays import Ints


def groups(ballots: Ballots) -> Ints:
    """Number the groups of items that rankings connect. A ranking of no weight connects none."""
    heeded = ballots.ranking_weights > 0
    if (ballots.spans[heeded] == ballots.size).any():
        return np.zeros(ballots.size, dtype=np.int64)
    from scipy.sparse.csgraph import connected_components  # Slow to import.

    links = ballots.weights > 0
    firsts = np.repeat(ballots.items[ballots.starts], ballots.lengths)
    edges = firsts[links], ballots.items[links]
    graph = csr_array((np.ones(len(edges[0])), edges), (ballots.size, ballots.size))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def check_connected(ballots: Ballots, advice: str = "") -> None:
    """Refuse items that fall into groups which no ranking compares.

    Items that occur only in rankings with a confidence of 0 are left aside.
    """
    heeded = ballots.by_item(ballots.weights) > 0
    group, labels = groups(ballots)[heeded], ballots.labels
    if (group == group[0]).all():
        return
    numbers, sizes = np.unique(group, return_counts=True)
    smallest, largest = (labels[heeded][group == numbers[at]] for at in sizes.argsort()[[0, -1]])
    raise ValueError(
        f"the items fall into {len(numbers)} groups that nothing connects, such as "
        f"[{name_some(smallest)}] and [{name_some(largest)}], so they have no common order; "
        f"rank each group apart{advice}"
    )
