"""What changed between two locks, for `repro accept` and `repro diff`."""

from collections.abc import Iterator
from typing import NamedTuple

from repro.harness.lock.entries import AcceptedNumber, AcceptedResult, Lock, LockEntry, Reason
from repro.harness.lock.weakening import changed_keys, first_few
from repro.harness.spec.bands import Band


class FieldDiff(NamedTuple):
    """One changed value in an entry. `old` is empty if it was added, and `new` if removed."""

    what: str
    old: str
    new: str


class CaseDiff(NamedTuple):
    """What changed in one case's entry."""

    name: str
    state: str
    """`added`, `removed` or `changed`."""
    differences: list[FieldDiff]
    reasons: list[Reason]
    """The reasons that were given since the older lock."""


def diff_locks(old: Lock, new: Lock) -> list[CaseDiff]:
    """List the cases that differ, by name."""
    found = []
    for name in sorted({*old.cases, *new.cases, *new.history}):
        before, after = old.cases.get(name), new.cases.get(name)
        earlier, reasons = old.history.get(name, []), new.history.get(name, [])
        is_added_to = reasons[: len(earlier)] == earlier
        fresh = reasons[len(earlier) :] if is_added_to else [r for r in reasons if r not in earlier]
        if before != after or fresh:
            state = "changed" if before and after else "added" if after else "removed"
            differences = list(_differences(before, after)) if before and after else []
            if before and after and (files := _changed_files(before, after, old, new)):
                differences.append(FieldDiff("code", "", files))
            if state != "changed" or differences or fresh:
                found.append(CaseDiff(name, state, differences, fresh))
    return found


def _differences(old: LockEntry, new: LockEntry) -> Iterator[FieldDiff]:
    if old.file != new.file:
        yield FieldDiff("file", old.file, new.file)
    for key, before, after in changed_keys(old.setup, new.setup):
        yield FieldDiff(key, *("" if side is None else str(side) for side in (before, after)))
    for name in old.numbers | new.numbers:
        yield from _number_differences(name, old.numbers.get(name), new.numbers.get(name))
    for text in sorted({*old.invariants} ^ {*new.invariants}):
        yield FieldDiff("invariant", *((text, "") if text in old.invariants else ("", text)))
    for text in sorted({*old.waived} ^ {*new.waived}):
        yield FieldDiff("waived", *((text, "") if text in old.waived else ("", text)))
    for name in old.results | new.results:
        values = _value(old.results.get(name)), _value(new.results.get(name))
        if values[0] != values[1] and not new.is_of_format_1 and not old.is_of_format_1:
            yield FieldDiff(name, *values)
    for name, before, after in changed_keys(old.data, new.data):
        yield FieldDiff(f"data {name}", (before or "")[:12], (after or "")[:12])
    for name, before, after in changed_keys(old.libraries or {}, new.libraries or {}):
        if before and after:  # A library that the run no longer imports may still be installed.
            yield FieldDiff(name, before, after)


def _number_differences(
    name: str, old: AcceptedNumber | None, new: AcceptedNumber | None
) -> Iterator[FieldDiff]:
    if old is None or new is None:
        yield FieldDiff(f"{name} band", _band(old), _band(new))
        return
    sides = {
        "published": [str(n.published if n.published is not None else "") for n in (old, new)],
        "band": [_band(old), _band(new)],
        "our band": [str(Band(None, *n.ours)) if n.ours else "" for n in (old, new)],
        "computed": [_value(old), _value(new)],
    }
    for what, (before, after) in sides.items():
        if before != after:
            yield FieldDiff(f"{name} {what}", before, after)


def _band(number: AcceptedNumber | None) -> str:
    return "" if number is None else number.exactly or str(number.band)


def _value(result: AcceptedNumber | AcceptedResult | None) -> str:
    return "" if result is None or result.computed is None else f"{result.computed:.10g}"


def _changed_files(before: LockEntry, after: LockEntry, old: Lock, new: Lock) -> str:
    """Name the files whose digests differ. Only evidence has digests."""
    if before.code is None or after.code is None:
        return ""
    old_files = old.listings.get(before.others, {}) | (before.code or {})
    new_files = new.listings.get(after.others, {}) | (after.code or {})
    names = sorted({name for name, _ in old_files.items() ^ new_files.items()})
    return ", ".join(first_few(names))
