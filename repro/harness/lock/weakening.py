"""Find the changes to a spec that make it weaker than its entry in the lock."""

import ast
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from msgspec.structs import replace

from repro.harness.digests import short_hash
from repro.harness.judge.verdict import Status, Verdict
from repro.harness.lock.drift import looser_drift
from repro.harness.lock.entries import AcceptedNumber, LockEntry, Reason
from repro.harness.spec.bands import Band
from repro.harness.spec.case import Case, Number
from repro.harness.spec.expressions import parse_expression
from repro.harness.spec.keys import is_stricter
from repro.harness.spec.matrix import VARIANTS

_encoded = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


class Violation(NamedTuple):
    """A weakening or a drift, which `accept` takes only with a reason."""

    subject: str
    """The part of the entry that it is about, such as `params` or `beta band`."""
    old: str
    """That part's value in the entry."""
    text: str

    @property
    def key(self) -> tuple[str, str]:
        return self.subject, self.old

    def is_excused_by(self, reasons: Iterable[Reason]) -> bool:
        """Say whether one of these reasons excused a change from this very value.

        A reason from a lock of format 2 has only sentences.
        """
        return any(self.key in given.replaced or self.text in given.excused for given in reasons)


def removal(entry: LockEntry) -> Violation:
    """Describe the removal of an entry's case."""
    return Violation("case", "", f"weaker: the case was removed from {entry.file}")


def first_few(lines: list[str], most: int = 5) -> list[str]:
    """Cut a list short, and end it with a count of the rest."""
    return [*lines[:most], f"{len(lines) - most:,} more"] if len(lines) > most else lines


def with_current_names(case: Case, entry: LockEntry) -> LockEntry:
    """Rename an entry's quoted numbers as the case now names them, so a quote may be reworded.

    The quotes of one result in one file are paired with the accepted ones: first those with the
    same value and band, then by name, then in order. An accepted one that is left was removed.
    """
    groups: dict[str, list[Number]] = {}
    for number in case.numbers:
        if number.quote:
            groups.setdefault(f'{number.quote.label}"', []).append(number)
    if not groups:
        return entry
    numbers: dict[str, AcceptedNumber] = {}
    waiting: dict[str, list[str]] = {label: [] for label in groups}
    for name, accepted in entry.numbers.items():
        if (label := "".join(name.partition(': "')[:2])) in groups:
            waiting[label].append(name)
        else:
            numbers[name] = accepted
    rules: list[Callable[[Number, str], bool]] = [
        lambda number, old: is_same_number(number, entry.numbers[old], entry),
        lambda number, old: number.name == old,
        lambda number, old: True,
    ]
    for label, group in groups.items():
        for rule, number in product(rules, group):
            fits = (old for old in waiting[label] if rule(number, old))
            if number.name not in numbers and (old := next(fits, None)):
                numbers[number.name] = entry.numbers[old]
                waiting[label].remove(old)
        taken = {number.name for number in group}
        for old in waiting[label]:
            numbers[f"{old}, as it was" if old in taken else old] = entry.numbers[old]
    return replace(entry, numbers=numbers)


def weakenings(case: Case, entry: LockEntry) -> list[Violation]:
    """List the changes to the spec that need a reason, each with its old and its new state."""
    found = [
        Violation(key, _as_text(old), f"{key} changed from {_as_text(old)} to {_as_text(new)}")
        for key, old, new in _setup_changes(case, entry)
        if _is_weaker_setup(case, entry, key, old, new)
    ]
    numbers = {number.name: number for number in case.numbers}
    for name, accepted in entry.numbers.items():
        if name not in numbers:
            texts = [f"{name} was removed; its band was {accepted.exactly or accepted.band}"]
        elif is_same_number(numbers[name], accepted, entry):
            continue
        else:
            texts = [f"{name}: {change}" for change in _weaker(numbers[name], accepted)]
        found += [Violation(f"{name} band", _band_text(accepted), text) for text in texts]
    return found + [
        Violation("invariant", text, f"the invariant {text} was removed")
        for text in _lost_invariants(case, entry)
    ]


def _is_weaker_setup(case: Case, entry: LockEntry, key: str, old: Any, new: Any) -> bool:
    if key == "drift":
        return looser_drift(case, entry)
    if key == VARIANTS:
        return not set(old or ()) <= set(new or ())
    return not is_stricter(key, old, new)


def _band_text(accepted: AcceptedNumber) -> str:
    """Write all that a number was held to."""
    ours = accepted.ours and f"ours {Band(None, *accepted.ours)}"
    parts = accepted.exactly or accepted.band, accepted.published, ours, accepted.better
    return ", ".join(str(part) for part in parts if part not in (None, ""))


def vanished_results(verdict: Verdict, entry: LockEntry) -> list[Violation]:
    """Say if the invariants now cover fewer results than they did, though their text is kept."""
    is_judged = verdict.status is Status.PASSED
    if not entry.results or not is_judged or _lost_invariants(verdict.case, entry):
        return []
    covered = {name for check in verdict.invariants for name in check.used}
    gone = [name for name in entry.results if name not in covered]
    if not gone:
        return []
    text = f"the invariants no longer cover {', '.join(first_few(gone))}"
    return [Violation("results", short_hash(sorted(entry.results)), text)]


def is_same_spec(case: Case, entry: LockEntry) -> bool:
    """Say whether a case has the setup, the numbers and the invariants of its entry."""
    return (
        not _setup_changes(case, entry)
        and len(case.numbers) == len(entry.numbers)
        and all(is_same_number(n, entry.numbers.get(n.name), entry) for n in case.numbers)
        and len({invariant.text for invariant in case.invariants}) == len(entry.invariants)
        and not _lost_invariants(case, entry)
    )


def is_same_number(number: Number, accepted: AcceptedNumber | None, entry: LockEntry) -> bool:
    """Say whether a number is held to just what it was held to when it was accepted."""
    if accepted is None:
        return False
    ours = number.ours and (number.ours.low, number.ours.high)
    same_band = number.band == (accepted.published, accepted.low, accepted.high)
    return (
        (same_band or (entry.is_of_format_1 and _was_read_as_exact(number, accepted)))
        and ours == accepted.ours
        and number.better == accepted.better
        and str(number.exactly or "") == accepted.exactly
    )


def _was_read_as_exact(number: Number, accepted: AcceptedNumber) -> bool:
    """Format 1 held a table's whole number, and `rel` around a zero, to exactly that value."""
    value = number.band.value
    is_exact = accepted.low == accepted.high == accepted.published == value
    if value is None or not is_exact or number.band != number.printed:
        return False
    return not value or (number.pasted and value.as_tuple().exponent == 0)


def changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    """List the keys whose values differ, with both values. As JSON, since `True == 1`."""
    if _encoded(old) == _encoded(new):
        return []
    pairs = ((key, old.get(key), new.get(key)) for key in old | new)
    return [(key, a, b) for key, a, b in pairs if _as_text(a) != _as_text(b)]


def _setup_changes(case: Case, entry: LockEntry) -> list[tuple[str, Any, Any]]:
    changes = changed_keys(entry.setup, dict(case.setup))
    return [change for change in changes if not (entry.is_of_format_1 and change[0] == "env")]


def _as_text(value: object) -> str:
    return "nothing" if value is None else _encoded(value)


def _weaker(number: Number, accepted: AcceptedNumber) -> Iterator[str]:
    old, new = accepted.band, number.band
    if number.exactly or accepted.exactly:
        yield f"it had to be {accepted.exactly or old}, and now has to be {number.exactly or new}"
    elif old.value is not None and old.value != new.value:
        yield f"the published value moved from {old.value} to {new.value}"
    elif not old.covers(new):
        yield f"the band was widened from ({old}) to ({new})"
    elif number.better and not accepted.better:
        yield f"`better: {number.better}` was added, so a move that way no longer blocks"
    if number.ours and not accepted.ours:
        yield f"it is newly disputed: it had to be {old}, and now has to be {number.ours}"
    elif number.ours and accepted.ours and not Band(None, *accepted.ours).covers(number.ours):
        yield f"our band was widened from ({Band(None, *accepted.ours)}) to ({number.ours})"


def _lost_invariants(case: Case, entry: LockEntry) -> list[str]:
    """List the entry's invariants that the case lacks, whatever their spacing and quotes."""
    if not entry.invariants:
        return []
    texts = {invariant.text for invariant in case.invariants}
    missing = [text for text in entry.invariants if text not in texts]
    trees = {ast.dump(invariant.tree) for invariant in case.invariants} if missing else set()
    return [text for text in missing if _tree(text) not in trees]


def _tree(text: str) -> str:
    try:
        return ast.dump(parse_expression(text))
    except ValueError:
        return ""
