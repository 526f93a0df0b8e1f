"""Walks down the rank graph: the network method.

From the blog post "A Monte Carlo study of the 'Combination of Rankings' methods". A walk starts
at a uniform node, which counts as a visit, makes up to `steps` moves, and stops early at a node
with no way out. Edges run from better to worse, so fewer visits is better.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from repro.ranking.inputs.ballots import Ballots
from repro.ranking.methods.graph import edge_weights
from repro.ranking.methods.markov import normalise, transitions
from repro.stats.arrays import Flags, Floats, whole_number

STEPS = 10_000
_TICKS = 2**40


def network(ballots: Ballots) -> Floats:
    """Score each item by minus its expected visits in one walk."""
    return -_visits(normalise(edge_weights(ballots)), STEPS)


def random_walk(
    chain: pd.DataFrame,
    walks: int = 100,
    steps: int = STEPS,
    seed: int | np.random.Generator | None = 42,
) -> pd.Series:
    """Simulate walks on a chain, each from a uniform node.

    Args:
        chain: Transition probabilities, as `build_markov_chain` returns them.
        walks: How many walks to simulate.
        steps: The most moves in a walk.
        seed: A seed or a numpy generator.

    Returns:
        Each node's visits per walk.
    """
    whole_number(walks, "walks")
    whole_number(steps, "steps", least=0)
    labels, matrix = transitions(chain)
    rng, size, has_exit = np.random.default_rng(seed), len(labels), matrix.sum(axis=1) > 0
    # All rows' cumulative probabilities go on one line of integers, row i from i·_TICKS on, so
    # that one binary search moves every walker.
    sources, targets = np.nonzero(matrix)
    shares = matrix.cumsum(axis=1)
    ticks = (shares[sources, targets] / shares[sources, -1] * _TICKS).astype(np.int64)
    ticks += sources * _TICKS
    nodes = rng.integers(size, size=walks)
    visits = np.bincount(nodes, minlength=size)
    for _ in range(steps):
        nodes = nodes[has_exit[nodes]]
        if not len(nodes):
            break
        draws = nodes * _TICKS + (rng.random(len(nodes)) * _TICKS).astype(np.int64)
        nodes = targets[ticks.searchsorted(draws, side="right")]
        np.add.at(visits, nodes, 1)
    return pd.Series(visits / walks, labels, name="visits")


def expected_visits(chain: pd.DataFrame, steps: int = STEPS) -> pd.Series:
    """Compute each node's expected visits in one `random_walk`, exactly.

    That is Σ u·Pᵗ for t from 0 to `steps`, with u uniform.

    Args:
        chain: Transition probabilities, as `build_markov_chain` returns them.
        steps: The most moves in a walk.

    Returns:
        The expected visits by node.
    """
    steps = whole_number(steps, "steps", least=0)
    labels, matrix = transitions(chain)
    return pd.Series(_visits(matrix, steps), labels, name="visits")


def _visits(matrix: Floats, steps: int) -> Floats:
    """Each node's expected visits in a walk of `steps` moves from a uniform start.

    It moves the walkers' distribution until a move only rescales it, after which the sum is
    geometric. A periodic or slowly mixing chain goes to `_by_squaring`, once that is cheaper.
    """
    size = len(matrix)
    sparse = size > 400 and np.count_nonzero(matrix) < matrix.size / 8
    move = csr_array(matrix).T if sparse else matrix.T
    dead_ends = matrix.sum(axis=1) == 0
    walkers: Floats = np.full(size, 1 / size)
    visits = np.zeros(size)
    for done in range(min(steps + 1, (100 if sparse else 2) * size)):
        visits += walkers
        walkers, before = move @ walkers, walkers
        if done % 4 != 3:  # The test costs more than a move.
            continue
        if rest := _geometric_tail(before, walkers, dead_ends, steps - done):
            return visits + rest * walkers
    return visits + _by_squaring(walkers, matrix, steps - done)


def _geometric_tail(before: Floats, after: Floats, dead_ends: Flags, terms: int) -> float:
    """If a move only scaled the walkers by r, the sum of rᵗ for t below `terms`; otherwise 0."""
    alive = before.sum()
    if after.sum() < 1e-20:
        return min(terms, 1)
    stopping = before[dead_ends].sum() / alive
    if abs(after - (1 - stopping) * before).sum() > 2e-15 * alive:
        return 0
    return float(-np.expm1(terms * np.log1p(-stopping)) / stopping) if stopping else terms


def _by_squaring(start: Floats, matrix: Floats, terms: int) -> Floats:
    """Sum start·Pᵗ for t below `terms`, in log₂(terms) matrix products."""
    total, block = np.zeros(len(start)), start
    while terms:
        if terms % 2:
            total = block + total @ matrix
        block, terms = block + block @ matrix, terms // 2
        if terms:
            matrix = matrix @ matrix
            matrix[matrix < 1e-150] = 0  # Subnormal products are many times slower.
    return total
