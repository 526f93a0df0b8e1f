"""Results that have moved from their accepted values, though still inside their bands."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from repro.harness.judge.verdict import HELD, Measure, Verdict
from repro.harness.lock.entries import AcceptedNumber, AcceptedResult, LockEntry
from repro.harness.spec.bands import INFINITY, Band
from repro.harness.spec.case import Case, Drift

_SHARE = 0.1
_ROUNDING = 1e-10
"""Relative moves below this are rounding, however narrow the band."""
_NO_BAND = Band(None, Decimal(0), INFINITY)
"""A result that only invariants use is measured by its distance from zero."""
_LEAST_SPREAD_FACTOR = 3


class Move(NamedTuple):
    """One result that has moved further than it may."""

    name: str
    """Its name in the lock."""
    old: str
    """The accepted value."""
    sentence: str
    is_improvement: bool = False


class _Result(NamedTuple):
    name: str
    now: Measure
    accepted: AcceptedNumber | AcceptedResult
    band: Band
    better: str


def moves(verdict: Verdict, entry: LockEntry) -> list[Move]:
    """List the results that have moved further than their allowance plus their random noise."""
    results = list(_results(verdict, entry))
    found = []
    for name, now, accepted, band, better in results:
        old, new = accepted.computed, now.computed
        if old is None or (old == new and accepted.sd == now.deviation):
            continue
        drift = verdict.case.drift
        allowed = _allowance(drift, band, better, old)
        noise, factor = _chance(verdict.case, entry, accepted.sd, now.deviation, len(results))
        if abs(new - old) > allowed + noise:
            digits = max(6, 3 + int(math.log10(1 + abs(old) / abs(new - old))))
            sentence = f"{name} moved from {old:.{digits}g} to {new:.{digits}g}"
            is_improvement = _is_improvement(band, better or (drift and drift.better), new > old)
            sentence += f", by more than {allowed + noise:.2g}"
            found.append(Move(name, repr(old), sentence, is_improvement))
        if accepted.sd and now.deviation and now.deviation > max(factor * accepted.sd, allowed):
            sentence = f"the sd of {name} grew from {accepted.sd:.3g} to {now.deviation:.3g}"
            found.append(Move(name, repr(old), sentence))
    return found


def _is_improvement(band: Band, better: str | None, has_risen: bool) -> bool:
    """If a band has only one end, a move towards that end never counts as an improvement."""
    ahead, behind = (band.high, band.low) if has_risen else (band.low, band.high)
    nears_its_limit = band is not _NO_BAND and ahead.is_finite() and behind.is_infinite()
    return better == ("higher" if has_risen else "lower") and not nears_its_limit


def looser_drift(case: Case, entry: LockEntry) -> bool:
    """Say whether the case's `drift` lets any accepted result move further than it could."""
    locked = entry.setup.get("drift")
    old = None
    if locked:
        absolute, relative = (Decimal(locked[k]) if k in locked else None for k in ("abs", "rel"))
        old = Drift(absolute, relative, locked.get("better", ""))
    if old and old.abs == INFINITY:
        return False
    if case.drift and case.drift.better not in ("", old.better if old else ""):
        return True
    results = [
        (Band(None, *n.ours) if n.ours else n.band, n.better, n.computed)
        for n in entry.numbers.values()
    ]
    results += [(_NO_BAND, "", used.computed) for used in entry.results.values()]
    return any(
        _allowance(case.drift, band, better, value) > _allowance(old, band, better, value)
        for band, better, value in results
        if value is not None
    )


def _results(verdict: Verdict, entry: LockEntry) -> Iterator[_Result]:
    for check in verdict.numbers:
        number, accepted = check.number, entry.numbers.get(check.number.name)
        if accepted and check.status in HELD and check.computed is not None:
            now = Measure(check.computed, check.spread.deviation if check.spread else None)
            yield _Result(number.name, now, accepted, number.ours or check.band, number.better)
    if entry.results:
        used = {name: now for check in verdict.invariants for name, now in check.used.items()}
        for name in filter(used.__contains__, entry.results):
            yield _Result(name, used[name], entry.results[name], _NO_BAND, "")


def _allowance(drift: Drift | None, band: Band, better: str, accepted: float) -> float:
    """Return how far a result may move: by `drift`, or a tenth of its band's half-width.

    A range with one end has no half-width, so the accepted value's distance to that end serves.
    """
    rounding = _ROUNDING * abs(accepted)
    if drift and (drift.abs is not None or drift.rel is not None):
        widest = max(float(drift.abs or 0), float(drift.rel or 0) * abs(accepted))
        return widest + rounding
    half_width = float(band.high - band.low) / 2
    if math.isinf(half_width):
        end = float(band.high if band.low.is_infinite() else band.low)
        start = float(band.value) if better and band.value is not None else accepted
        half_width = abs(start - end) + (0 if end else _ROUNDING)
    return max(_SHARE * half_width, rounding)


def _chance(
    case: Case, entry: LockEntry, old_sd: float | None, new_sd: float | None, results: int
) -> tuple[float, float]:
    """Return how far chance may move a mean between two runs, and by what factor its sd.

    The noise of both runs counts, since a seed may not fix all of it. The factor is generous,
    because the F distribution understates how much the sd of a long-tailed result varies.
    """
    before, now = entry.setup.get("replicates"), case.run.replicates
    if new_sd is None or not isinstance(before, int) or before < 2:
        return 0, math.inf
    from scipy.special import fdtri

    from repro.harness.judge.intervals import critical_value

    old_part, new_part = (new_sd if old_sd is None else old_sd) ** 2 / before, new_sd**2 / now
    if not old_part + new_part:
        return 0, math.inf
    freedom = (old_part + new_part) ** 2 / (old_part**2 / (before - 1) + new_part**2 / (now - 1))
    noise = critical_value(int(freedom) + 1, results, case.level) * math.sqrt(old_part + new_part)
    ratio = float(fdtri(now - 1, before - 1, 1 - (1 - case.level) / results))
    return noise, max(_LEAST_SPREAD_FACTOR, 2 * math.sqrt(ratio))
