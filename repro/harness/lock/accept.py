"""Write passing verdicts into the lock."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from repro.harness.files import mutex
from repro.harness.judge.verdict import Agreement, Status, Verdict, unjudged
from repro.harness.lock.base import bases_of
from repro.harness.lock.comparison import EntryComparison, reasons_since, unexcused_since
from repro.harness.lock.diff import CaseDiff, diff_locks
from repro.harness.lock.entries import AcceptedNumber, AcceptedResult, Lock, LockEntry, Reason
from repro.harness.lock.evidence import (
    Baseline,
    ProjectState,
    environment_of,
    evidence_of,
    read_local_evidence,
    write_local_evidence,
)
from repro.harness.lock.file import LockError, NewerLock, read_sides, write_lock
from repro.harness.lock.gate import removed_since
from repro.harness.lock.history import first_band
from repro.harness.lock.papers import marks_with, waived_numbers
from repro.harness.lock.registries import Registry
from repro.harness.lock.weakening import Violation, first_few, removal
from repro.harness.spec.case import Case

_DAMAGED = "(a damaged lock)"
_MOST_REFUSALS = 50


class Acceptance(NamedTuple):
    """What `accept` did."""

    written: Mapping[Path, list[CaseDiff] | None]
    """What changed in each lock. None if the file was up to date, and was left alone."""
    refused: list[str]
    """Why nothing was written."""


def accept(
    registries: Sequence[Registry],
    verdicts: Sequence[Verdict],
    reason: str,
    state: ProjectState,
    base: str = "",
) -> Acceptance:
    """Update the locks of all the registries, or of none.

    `verdicts` are those of the selected cases. A weakening or a drift is refused without a
    `reason`. With `base`, so is one since that git revision, even if the lock does not show it.
    """
    if red := [verdict.case.name for verdict in verdicts if verdict.is_red]:
        return Acceptance({}, [f"a case that does not pass is never accepted: {', '.join(red)}"])
    by_name = {verdict.case.name: verdict for verdict in verdicts}
    updates, refused = {}, []
    try:
        bases = bases_of(registries, base)
    except LockError as error:
        return Acceptance({}, [str(error)])
    with ExitStack() as held:
        for registry in sorted(registries, key=lambda registry: registry.folder):
            held.enter_context(mutex(registry.lock_path))  # Two at once must lose no entry.
            try:
                sides = _current(registry.lock_path, reason)
                update = _Update(sides, bases.get(registry.folder), registry, reason, state)
            except LockError as error:
                return Acceptance({}, [str(error)])
            new = update.apply(by_name)
            refused += [] if reason else update.excused
            if update.has_accepted or [new] != sides:
                updates[registry.lock_path] = sides[0], new, update
        if refused:
            advice = "to accept that, say why with --reason TEXT"
            return Acceptance({}, [*first_few(refused, _MOST_REFUSALS), advice])
        written: dict[Path, list[CaseDiff] | None] = {}
        for path, (old, new, update) in updates.items():
            written[path] = diff_locks(old, new) if write_lock(path, new) else None
            update.keep_local_evidence()
    return Acceptance(written, [])


def _current(path: Path, reason: str) -> list[Lock]:
    """Read the lock, or both its sides. With a reason, a damaged lock is started again."""
    try:
        return read_sides(path) or [Lock()]
    except LockError as error:
        if isinstance(error, NewerLock) or not reason:
            raise
    return [Lock({}, {_DAMAGED: reason}, {_DAMAGED: [Reason(reason)]})]


class _Update:
    """Builds the new lock of one registry. A lock in conflict has two sides, and both count."""

    def __init__(
        self,
        sides: list[Lock],
        base: Baseline | None,
        registry: Registry,
        reason: str,
        state: ProjectState,
    ) -> None:
        self.excused: list[str] = []
        self.has_accepted = False
        self._sides = [Baseline(side, registry.lock_path) for side in sides]
        self._base, self._registry, self._reason, self._state = base, registry, reason, state
        self._lock = Lock(
            {name: entry for side in reversed(sides) for name, entry in side.cases.items()},
            {name: why for side in sides for name, why in side.removed.items()},
            {name: list(reasons) for name, reasons in sides[0].history.items()},
            {name: files for side in sides for name, files in side.listings.items()},
        )
        self._local = read_local_evidence(registry.lock_path)
        for name, reasons in sides[-1].history.items():
            fresh = reasons_since(self._sides[0], name, reasons)
            self._lock.history.setdefault(name, []).extend(fresh)

    def apply(self, verdicts: Mapping[str, Verdict]) -> Lock:
        """Return the new lock. A case that has no verdict, or is unavailable, keeps its entry."""
        if all(case.name in verdicts for case in self._registry.cases):
            self._drop_removed()
        for case in self._registry.cases:
            self._update(case, verdicts.get(case.name))
        return _tidied(self._lock)

    def keep_local_evidence(self) -> None:
        cases = {n: entry for n, entry in self._local.cases.items() if n in self._lock.cases}
        write_local_evidence(self._registry.lock_path, _tidied(replace(self._local, cases=cases)))

    def _drop_removed(self) -> None:
        registry, lock = self._registry, self._lock
        unexplained = removed_since(self._base, lock) if self._base else []
        entries = {name: self._base.lock.cases[name] for name in unexplained if self._base}
        names = {case.name for case in registry.cases}
        for name, entry in (entries | lock.cases).items():
            if name in names or not registry.selects(registry.folder / entry.file):
                continue
            lock.cases.pop(name, None)
            if name in entries or name not in lock.removed:  # Or the other side gave the reason.
                self._excuse(name, [removal(entry)])
                lock.removed[name] = self._reason

    def _update(self, case: Case, verdict: Verdict | None) -> None:
        verdict = verdict or unjudged(case, Status.UNAVAILABLE, "")
        sides = [side for side in self._sides if case.name in side.lock.cases]
        before = [EntryComparison(verdict, side, self._state) for side in sides]
        violations = []
        if verdict.status is Status.PASSED:
            violations = _not_excused_by_either(before)
            self._take(verdict, before)
        elif len(before) > 1 and before[0].entry != before[1].entry:
            violations = _not_excused_by_either(before)
            best = min(before, key=lambda side: (not side.is_same_spec, len(side.changes.code)))
            self._lock.cases[case.name] = best.baseline.lock.cases[case.name]
        if self._base and case.name in self._base.lock.cases:
            base = EntryComparison(
                verdict, self._base, self._state, self._lock.cases.get(case.name)
            )
            violations += unexcused_since(base, self._lock.history.get(case.name, ()))
        self._excuse(case.name, violations)

    def _excuse(self, name: str, violations: list[Violation]) -> None:
        if texts := list(dict.fromkeys(each.text for each in violations)):
            self.excused += [f"{name}: {text}" for text in texts]
            replaced = list(dict.fromkeys(each.key for each in violations))
            self._lock.history.setdefault(name, []).append(Reason(self._reason, texts, replaced))

    def _take(self, verdict: Verdict, before: list[EntryComparison]) -> None:
        """Write a case's entry. That of a public case changes only with its spec or its values."""
        case = verdict.case
        fields = environment_of(verdict)
        if case.tier == "public" and (same := next(filter(_is_same_run, before), None)):
            fields = {name: getattr(same.entry, name) for name in fields}
        entry = LockEntry(
            file=case.file.relative_to(self._registry.folder).as_posix(),
            setup=dict(case.setup),
            numbers=_numbers(verdict, before),
            invariants=sorted({invariant.text for invariant in case.invariants}),
            results=_results(verdict, before),
            waived=waived_numbers(verdict),
            marks=marks_with(Agreement.AGREES, verdict),
            **fields,
        )
        evidence, listing = evidence_of(verdict)
        stored = entry if entry.is_public else replace(entry, **evidence)
        entry = replace(entry, seconds=_seconds(verdict, stored, before))
        self.has_accepted = True
        self._lock.cases[case.name] = entry
        kept_in = self._local if entry.is_public else self._lock
        kept_in.cases[case.name] = replace(entry, **evidence)
        if listing:
            kept_in.listings[listing.id] = dict(listing.files)


def _tidied(lock: Lock) -> Lock:
    """Drop the listings that no entry uses, and the removal of each case that is back."""
    used = {entry.others for entry in lock.cases.values()}
    listings = {name: files for name, files in lock.listings.items() if name in used}
    removed = {name: why for name, why in lock.removed.items() if name not in lock.cases}
    return Lock(lock.cases, removed, lock.history, listings)


def _not_excused_by_either(sides: list[EntryComparison]) -> list[Violation]:
    """List the violations of one entry, or of the two sides of a conflict.

    A violation of one side is dropped if the other side has accepted the present state of that
    part of the entry, and gave a reason for it.
    """
    if len(sides) < 2:
        return [violation for side in sides for violation in side.violations]
    found = []
    name = sides[0].verdict.case.name
    for side, other in (sides, sides[::-1]):
        history = other.baseline.lock.history.get(name, [])
        fresh = reasons_since(side.baseline, name, history)
        excused = {subject for reason in fresh for subject, _ in reason.replaced}
        disputed = {violation.subject for violation in other.violations}
        found += [
            each
            for each in side.violations
            if each.subject in disputed
            or not (each.subject in excused or each.is_excused_by(history))
        ]
    return found


def _is_same_run(side: EntryComparison) -> bool:
    """Say whether nothing has moved, and the entry's data and libraries still describe the run."""
    entry, verdict = side.entry, side.verdict
    same_data = entry.setup.get("data") == verdict.case.setup.get("data")
    same_data = same_data and entry.data.keys() == verdict.data.keys()
    return same_data and not side.moves and not entry.is_of_format_1


def _seconds(verdict: Verdict, new: LockEntry, before: list[EntryComparison]) -> float:
    """Return the time to store. Times are noisy, so the old one stays wherever it will do."""
    seconds = float(f"{verdict.seconds:.2g}") if verdict.seconds >= 1 else 0
    for old in (side.entry for side in before):
        if replace(old, seconds=0) == new or old.seconds / 2 <= seconds <= old.seconds * 2:
            return old.seconds
    return seconds


def _steady(
    before: list[EntryComparison], field: str
) -> dict[str, AcceptedNumber | AcceptedResult]:
    """Return the accepted `numbers` or `results` that have not drifted.

    They keep their values, so that small moves cannot add up unseen.
    """
    steady: dict[str, AcceptedNumber | AcceptedResult] = {}
    for side in reversed(before):
        if side.entry.setup.get("replicates", 0) == side.verdict.case.run.replicates:
            moved = {move.name for move in side.moves}
            steady |= {n: old for n, old in getattr(side.entry, field).items() if n not in moved}
    return steady


def _kept(
    old: AcceptedNumber | AcceptedResult | None, computed: float | None, sd: float | None
) -> tuple[float | None, float | None]:
    """Return the old value and standard deviation if there are any, and else the new ones."""
    if old is None or old.computed is None or computed is None:
        return computed, sd
    return old.computed, sd if old.sd is None else old.sd


def _numbers(verdict: Verdict, before: list[EntryComparison]) -> dict[str, AcceptedNumber]:
    steady, entries = _steady(before, "numbers"), [side.entry for side in before]
    numbers = {}
    for check in verdict.numbers:
        number, deviation = check.number, check.spread.deviation if check.spread else None
        computed, sd = _kept(steady.get(number.name), check.computed, deviation)
        ours = (number.ours.low, number.ours.high) if number.ours else None
        exactly, first = str(number.exactly or ""), first_band(number, entries)
        numbers[number.name] = AcceptedNumber(
            *number.band, computed, ours, sd, number.better, exactly, first
        )
    return numbers


def _results(verdict: Verdict, before: list[EntryComparison]) -> dict[str, AcceptedResult]:
    steady = _steady(before, "results")
    checked = {check.name for check in verdict.numbers}
    results = {}
    for check in verdict.invariants:
        for name, measure in check.used.items():
            computed, sd = _kept(steady.get(name), *measure)
            if name not in checked and computed is not None:
                results[name] = AcceptedResult(computed, sd)
    return results
