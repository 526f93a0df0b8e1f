"""Gather the replicates of a random case, and describe their spread."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from repro.harness.judge import draws, intervals
from repro.harness.judge.verdict import Spread
from repro.harness.results.record import block_size
from repro.harness.results.values import Other, Printed, Value, point
from repro.harness.spec.bands import Band, decimal
from repro.harness.spec.case import Case


class Replicates:
    """Each result over all replicates. `values` has their means."""

    def __init__(self, rows: Sequence[Mapping[str, Value]]) -> None:
        self.values: dict[str, Value] = {}
        self.deviations: dict[str, float] = {}
        self._columns: dict[str, intervals.Array] = {}
        for name in dict.fromkeys(name for row in rows for name in row):
            self.values[name] = self._mean(name, [row.get(name) for row in rows])

    def _mean(self, name: str, column: Sequence[Value | None]) -> Value:
        """Return a result's mean or, if one replicate has no number for it, what is wrong."""
        numbers = []
        for index, value in enumerate(column):
            if value is None or isinstance(value, Other):
                if value is not None and all(other == value for other in column):
                    return value
                return Other("object", f"{value or 'missing'} in replicate {index}")
            if isinstance(value, Printed) and value.is_bound:
                return Other("object", f"only a bound in replicate {index}")
            numbers.append(point(value))
        self._columns[name] = np.array(numbers, dtype=float)
        with np.errstate(all="ignore"):
            mean, deviation = map(float, intervals.moments(self._columns[name]))
        self.deviations[name] = deviation
        return mean if math.isfinite(deviation) else Other("object", "too large to average")

    def sample(self, names: Sequence[str]) -> intervals.Array:
        """Return these results, with one row a replicate."""
        return np.array([self._columns[name] for name in names]).T

    def repetition(self, checked: Sequence[str], in_blocks: bool) -> str:
        """Say how the replicates repeat one another, or nothing if they do not.

        Whole numbers may stay the same while other results vary, since they may be counts.
        """
        everything = self.sample(list(self._columns))
        if not checked or not everything.size:
            return ""
        own = self.sample(checked)
        sample = everything if (own == own.round()).all() else own
        size = block_size(len(sample))
        if (sample == sample[0]).all():
            return f"all {len(sample)} replicates are identical"
        if in_blocks and (sample[size:] == sample[:-size]).all():
            return f"the replicates repeat after every {size}, where a new process starts"
        return ""

    def spreads(self, case: Case, names: Sequence[str]) -> dict[str, Spread]:
        """Return the intervals of these results, which hold together at the case's level."""
        if not names:
            return {}
        sample = self.sample(names)
        is_draw = case.published_as == "draw"
        bounds = draws.predict if is_draw else intervals.confidence_intervals
        means = [self.values[name] for name in names]
        edges = np.column_stack([means, *bounds(sample, case.level)[:2]]).tolist()
        quantiles = np.quantile(sample, [0, 0.25, 0.5, 0.75, 1], axis=0).T.tolist()
        return {
            name: Spread(self.deviations[name], Band(*map(decimal, ends)), tuple(points), is_draw)
            for name, ends, points in zip(names, edges, quantiles, strict=True)
        }
