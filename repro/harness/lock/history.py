"""How far bands have grown since they were first accepted, and the reasons that were given."""

from collections.abc import Iterable
from decimal import Decimal

from repro.harness.lock.entries import AcceptedNumber, Lock, LockEntry, Reason
from repro.harness.lock.weakening import is_same_number
from repro.harness.spec.bands import Band
from repro.harness.spec.case import Case, Number

_MOST_SHOWN = 5


def first_band(number: Number, before: Iterable[LockEntry]) -> tuple[Decimal, Decimal] | None:
    """Return the band that a number was first accepted with, if it is wider now."""
    for entry in before:
        accepted = entry.numbers.get(number.name)
        if accepted and (accepted.first or not is_same_number(number, accepted, entry)):
            first, now = _held_to(accepted), number.ours or number.band
            if not number.exactly and _is_wider(now, first):
                return first.low, first.high
    return None


def growth_notes(case: Case, entry: LockEntry, lock: Lock) -> list[str]:
    """Say which bands have grown and by how much, with every reason given for the case."""
    grown = [(n, first) for n in case.numbers if (first := first_band(n, [entry]))]
    notes = [_growth(number, Band(None, *first)) for number, first in grown[:_MOST_SHOWN]]
    if len(grown) > _MOST_SHOWN:
        notes.append(f"and {len(grown) - _MOST_SHOWN} more bands were widened")
    return notes + [_describe_reason(reason) for reason in lock.history.get(case.name, ())]


def _describe_reason(given: Reason) -> str:
    """Quote a reason, with the first of the changes that it excused."""
    if not given.excused:
        return f"accepted because: {given.reason}"
    more = f", and {len(given.excused) - 1} more" if given.excused[1:] else ""
    return f"accepted because: {given.reason} ({given.excused[0]}{more})"


def _held_to(accepted: AcceptedNumber) -> Band:
    return Band(None, *(accepted.first or accepted.ours or (accepted.low, accepted.high)))


def _is_wider(now: Band, first: Band) -> bool:
    if (first.high - first.low).is_infinite():
        return not first.covers(now)
    return now.high - now.low > first.high - first.low


def _growth(number: Number, first: Band) -> str:
    now = number.ours or number.band
    old, new = first.high - first.low, now.high - now.low
    factor = f" {float(new / old):.3g}x" if old and new.is_finite() and old.is_finite() else ""
    return (
        f"{number.name}: the band was widened{factor} since it was first accepted, "
        f"from ({first}) to ({now})"
    )
