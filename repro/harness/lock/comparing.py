"""How a case differs from its entry in the lock."""

import ast
import json
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from repro.harness.judge.verdict import Status, Verdict
from repro.harness.lock.drift import looser_drift
from repro.harness.lock.file import Accepted, Entry
from repro.harness.spec.bands import Band
from repro.harness.spec.case import Case, Number
from repro.harness.spec.expressions import parse_expression
from repro.harness.spec.keys import is_stricter

_NAMES_SHOWN = 3
_encoded = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


def with_present_names(case: Case, entry: Entry) -> Entry:
    """Name an entry's quoted numbers as the case now does, so that quotes may be reworded.

    The quotes of one result in one file pair with those accepted: first where nothing has changed,
    then by name, then in order. One that is left over has been removed.
    """
    groups: dict[str, list[Number]] = {}
    for number in case.numbers:
        if number.quote:
            groups.setdefault(f'{number.quote.label}"', []).append(number)
    if not groups:
        return entry
    numbers: dict[str, Accepted] = {}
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


def weakenings(case: Case, entry: Entry) -> list[str]:
    """List the changes to the spec that need a reason, each with its old and its new state."""
    found = [
        describe_change(key, old, new)
        for key, old, new in _setup_changes(case, entry)
        if not is_stricter(key, old, new) or (key == "drift" and looser_drift(case, entry))
    ]
    numbers = {number.name: number for number in case.numbers}
    for name, accepted in entry.numbers.items():
        if name not in numbers:
            found.append(f"{name} was removed; its band was {accepted.exactly or accepted.band}")
        elif not is_same_number(numbers[name], accepted, entry):
            found += [f"{name}: {change}" for change in _weaker(numbers[name], accepted)]
    return found + [f"the invariant {text} was removed" for text in _lost(case, entry)]


def vanished_results(verdict: Verdict, entry: Entry) -> list[str]:
    """Say if the invariants now cover fewer results than they did, though they read the same."""
    if not entry.results or verdict.status is not Status.PASSED or _lost(verdict.case, entry):
        return []
    covered = {name for check in verdict.invariants for name in check.used}
    gone = [name for name in entry.results if name not in covered]
    if not gone:
        return []
    more = f" and {len(gone) - _NAMES_SHOWN} more" if len(gone) > _NAMES_SHOWN else ""
    return [f"the invariants no longer cover {', '.join(gone[:_NAMES_SHOWN])}{more}"]


def is_same_spec(case: Case, entry: Entry) -> bool:
    return (
        not _setup_changes(case, entry)
        and len(case.numbers) == len(entry.numbers)
        and all(is_same_number(n, entry.numbers.get(n.name), entry) for n in case.numbers)
        and len({invariant.text for invariant in case.invariants}) == len(entry.invariants)
        and not _lost(case, entry)
    )


def is_same_number(number: Number, accepted: Accepted | None, entry: Entry) -> bool:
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


def _was_read_as_exact(number: Number, accepted: Accepted) -> bool:
    """Format 1 held a table's whole number, and `rel` around a zero, to exactly that value."""
    value = number.band.value
    is_exact = accepted.low == accepted.high == accepted.published == value
    if value is None or not is_exact or number.band != number.printed:
        return False
    return not value or (number.pasted and value.as_tuple().exponent == 0)


def describe_change(key: str, old: object, new: object) -> str:
    return f"{key} changed from {_spelt(old)} to {_spelt(new)}"


def changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    """List the keys whose values differ. Only their text tells true from 1."""
    if _encoded(old) == _encoded(new):
        return []
    pairs = ((key, old.get(key), new.get(key)) for key in old | new)
    return [(key, a, b) for key, a, b in pairs if _spelt(a) != _spelt(b)]


def _setup_changes(case: Case, entry: Entry) -> list[tuple[str, Any, Any]]:
    changes = changed_keys(entry.setup, dict(case.setup))
    return [change for change in changes if not (entry.is_of_format_1 and change[0] == "env")]


def _spelt(value: object) -> str:
    return "nothing" if value is None else _encoded(value)


def _weaker(number: Number, accepted: Accepted) -> Iterator[str]:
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


def _lost(case: Case, entry: Entry) -> list[str]:
    """List the invariants that are gone. Spacing and the choice of quotes do not make another."""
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
