"""How often other replicates would overturn an invariant on their means."""

import ast
import math

import numpy as np

from repro.harness.judge.intervals import resampled_means
from repro.harness.judge.invariants import Arithmetic, Bindings, evaluate, operands
from repro.harness.judge.replicates import Replicates

_ARRAYS = Arithmetic(
    np.float64,
    {
        "log": np.log,
        "log10": np.log10,
        "exp": np.exp,
        "sqrt": np.sqrt,
        "min": np.minimum,
        "max": np.maximum,
    },
)
_EXPECTED_OVERTURNS = 40
"""There are so many resamples that this many overturn an invariant which is right at the limit."""
_VALUES_AT_ONCE = 4_000_000


def share_overturned(
    tree: ast.expr, bindings: Bindings, replicates: Replicates, holds: bool, level: float
) -> float:
    """Return the share of resamples in which the invariant comes out the other way."""
    names = sorted({name for column in bindings.values() for name in column.values()})
    if not any(replicates.deviations[name] for name in names):
        return 0
    sample, rng = replicates.sample(names), np.random.default_rng(0)
    total, overturned = math.ceil(_EXPECTED_OVERTURNS / (1 - level)), 0
    at_once = max(1, _VALUES_AT_ONCE // len(names))
    for start in range(0, total, at_once):
        means = resampled_means(sample, min(at_once, total - start), rng)
        columns = dict(zip(names, means.T, strict=True))
        with np.errstate(all="ignore"):
            outcome = evaluate(tree, operands(bindings, columns.__getitem__), _ARRAYS)
        rows = list(outcome.values()) if isinstance(outcome, dict) else [outcome]
        overturned += int((np.all(rows, axis=0) != holds).sum())
    return overturned / total
