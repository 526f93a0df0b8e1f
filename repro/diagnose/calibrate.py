"""`repro calibrate`: measure which shifts a random case detects, from reruns on fresh seeds."""

import math
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from repro.harness import limits
from repro.harness.errors import ResultError, UsageError
from repro.harness.judge.intervals import critical_value
from repro.harness.judge.numbers import draw_band
from repro.harness.judge.verdict import NumberCheck, Status, Verdict
from repro.harness.judge.wording import explain
from repro.harness.spec.case import Case
from repro.harness.spec.cases import fewest_replicates

CAUGHT = 0.9
_PASSES_99_IN_100 = 2.33


class Sensitivity(NamedTuple):
    """One number. A shift of its result by `down` or `up` turns nine runs in ten red."""

    name: str
    mean: float
    deviation: float
    down: float
    up: float
    replicates: int | None
    """None where the mean lies outside the band, so that no count would pass."""


@dataclass(frozen=True)
class Calibration:
    case: Case
    statuses: Counter[Status]
    numbers: list[Sensitivity]


def reseeded(case: Case, runs: int) -> list[Case]:
    """Copy a random case, each time with a fresh seed."""
    if not case.run.replicates:
        raise UsageError(f"{case.name} has no `replicates`, so there is nothing to calibrate")
    if runs * case.run.replicates > limits.RUNS:
        raise UsageError(f"that is over the limit of {limits.RUNS:,} runs; lower --runs")
    return [_with_seed(case, secrets.randbits(63)) for _ in range(runs)]


def _with_seed(case: Case, seed: int) -> Case:
    rows = tuple(row._replace(run=row.run._replace(seed=seed)) for row in case.combinations)
    return replace(case, run=case.run._replace(seed=seed), combinations=rows)


def calibration(case: Case, verdicts: Sequence[Verdict]) -> Calibration:
    """Sum up the verdicts on those copies."""
    for verdict in verdicts:
        if verdict.message or any(not (c.spread or c.number.exactly) for c in verdict.numbers):
            raise ResultError("\n".join([f"{case.name}: {verdict.status}", *explain(verdict)]))
    columns = zip(*([c for c in v.numbers if c.spread] for v in verdicts), strict=True)
    statuses = Counter(verdict.status for verdict in verdicts)
    return Calibration(case, statuses, [_sensitivity(case, checks) for checks in columns])


def _sensitivity(case: Case, checks: Sequence[NumberCheck]) -> Sensitivity:
    downs, ups, means, variances = [], [], [], []
    for check in checks:
        assert check.spread and check.computed is not None
        is_mean, interval = not check.spread.is_draw, check.spread.interval
        band = check.number.ours or (
            check.band if is_mean else draw_band(check.number, check.spread)
        )
        downs.append((float(interval.low) if is_mean else check.computed) - float(band.low))
        ups.append(float(band.high) - (float(interval.high) if is_mean else check.computed))
        means.append(check.computed)
        variances.append(check.spread.deviation**2)
    mean, deviation = fmean(means), math.sqrt(fmean(variances))
    margin = min(mean - float(band.low), float(band.high) - mean)
    needed = _replicates_needed(case, deviation, margin)
    return Sensitivity(checks[0].name, mean, deviation, _most(downs), _most(ups), needed)


def _most(slacks: list[float]) -> float:
    return max(0, sorted(slacks)[math.ceil(CAUGHT * len(slacks)) - 1])


def _replicates_needed(case: Case, deviation: float, margin: float) -> int | None:
    """Count up until the interval of the mean fits into the margin in 99 runs of 100."""
    count = fewest_replicates(case.published_as, case.level)
    if margin < 0 or (margin == 0 and deviation):
        return None
    while case.published_as == "mean":
        errors = critical_value(count, len(case.numbers), case.level) + _PASSES_99_IN_100
        if errors * deviation <= margin * math.sqrt(count):
            break
        count = math.ceil(count * 1.02)
    return count
