"""Write passing verdicts into the lock."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from repro.harness.files import mutex
from repro.harness.judge.verdict import Status, Verdict, unjudged
from repro.harness.lock.comparing import is_same_spec, weakenings, with_present_names
from repro.harness.lock.diff import CaseDiff, diff_locks
from repro.harness.lock.drift import moves
from repro.harness.lock.evidence import Present, evidence_of
from repro.harness.lock.file import (
    EMPTY,
    FORMAT,
    Accepted,
    Entry,
    Lock,
    LockError,
    NewerLock,
    Reason,
    Used,
    read_sides,
    write_lock,
)
from repro.harness.lock.gate import needs_reason
from repro.harness.lock.history import first_band
from repro.harness.lock.registries import Registry
from repro.harness.spec.case import Case

_DAMAGED = "(a damaged lock)"


class Acceptance(NamedTuple):
    written: Mapping[Path, list[CaseDiff]]
    """Each lock that is now up to date, with what changed in it."""
    refused: list[str]


def accept(
    registries: Sequence[Registry],
    verdicts: Sequence[Verdict],
    reason: str,
    present: Present,
    base: str = "",
) -> Acceptance:
    """Update every lock or none. `verdicts` are of the cases that were selected."""
    if red := [verdict.case.name for verdict in verdicts if verdict.is_red]:
        return Acceptance({}, [f"a case that does not pass is never accepted: {', '.join(red)}"])
    by_name = {verdict.case.name: verdict for verdict in verdicts}
    updates, refused = {}, []
    with ExitStack() as held:
        for registry in sorted(registries, key=lambda registry: registry.folder):
            held.enter_context(mutex(registry.lock_path))  # Two at once must lose no entry.
            try:
                sides = _current(registry.lock_path, reason)
            except LockError as error:
                return Acceptance({}, [str(error)])
            update = _Update(sides, registry, reason, present)
            new = update.apply(by_name)
            refused += [] if reason else update.excused
            if update.has_accepted or [new] != sides:
                updates[registry.lock_path] = sides[0], new
        if refused:
            return Acceptance({}, [*refused, "to accept that, say why with --reason TEXT"])
        for path, (_, new) in updates.items():
            write_lock(path, new)
    return Acceptance({path: diff_locks(*pair) for path, pair in updates.items()}, [])


def _current(path: Path, reason: str) -> list[Lock]:
    try:
        return read_sides(path) or [EMPTY]
    except LockError as error:
        if isinstance(error, NewerLock) or not reason:
            raise
    return [Lock(FORMAT, {}, {_DAMAGED: reason}, {_DAMAGED: [Reason(reason)]})]


class _Update:
    """Builds the new lock of one registry. A lock in conflict has two sides, and both count."""

    def __init__(
        self, sides: list[Lock], registry: Registry, reason: str, present: Present
    ) -> None:
        self.excused: list[str] = []
        self.has_accepted = False
        self._sides, self._registry, self._reason, self._present = sides, registry, reason, present
        self._entries = {n: entry for side in reversed(sides) for n, entry in side.cases.items()}
        self._removed = {n: why for side in sides for n, why in side.removed.items()}
        self._listings = {n: files for side in sides for n, files in side.listings.items()}
        self._history = {name: list(reasons) for name, reasons in sides[0].history.items()}
        for name, reasons in sides[-1].history.items():
            known = self._history.setdefault(name, [])
            known += [reason for reason in reasons if reason not in known]

    def apply(self, verdicts: Mapping[str, Verdict]) -> Lock:
        self._drop_removed(is_narrowed=any(c.name not in verdicts for c in self._registry.cases))
        for case in self._registry.cases:
            before = [
                (with_present_names(case, side.cases[case.name]), side)
                for side in self._sides
                if case.name in side.cases
            ]
            verdict = verdicts.get(case.name)
            if verdict and verdict.status is Status.PASSED:
                self._take(verdict, before)
            elif len(before) > 1 and before[0][0] != before[1][0]:
                self._choose(case, before)
        used = {entry.others for entry in self._entries.values()}
        listings = {
            n: dict(sorted(files.items())) for n, files in self._listings.items() if n in used
        }
        removed = {name: why for name, why in self._removed.items() if name not in self._entries}
        return Lock(FORMAT, self._entries, removed, self._history, listings)

    def _drop_removed(self, is_narrowed: bool) -> None:
        registry, names = self._registry, {case.name for case in self._registry.cases}
        for name, entry in list(self._entries.items()):
            if name in names or is_narrowed or not registry.selects(registry.folder / entry.file):
                continue
            del self._entries[name]
            if name not in self._removed:  # Or else the other side of a conflict gave the reason.
                self._excuse(name, [f"weaker: the case was removed from {entry.file}"])
                self._removed[name] = self._reason

    def _excuse(self, name: str, changes: list[str]) -> None:
        if changes := list(dict.fromkeys(changes)):
            self.excused += [f"{name}: {change}" for change in changes]
            self._history.setdefault(name, []).append(Reason(self._reason, changes))

    def _choose(self, case: Case, before: list[tuple[Entry, Lock]]) -> None:
        """Hold a case that was not run to both sides, and keep the side that fits it better."""
        changes = [f"weaker: {change}" for entry, _ in before for change in weakenings(case, entry)]
        self._excuse(case.name, changes)
        verdict = unjudged(case, Status.UNAVAILABLE, "")

        def misfit(side: tuple[Entry, Lock]) -> tuple[bool, int]:
            return not is_same_spec(case, side[0]), len(self._present.since(verdict, *side).code)

        self._entries[case.name] = min(before, key=misfit)[0]

    def _take(self, verdict: Verdict, before: list[tuple[Entry, Lock]]) -> None:
        case, changes = verdict.case, []
        numbers: dict[str, Accepted] = {}
        results: dict[str, Used] = {}
        for entry, side in before:
            moved = moves(verdict, entry)
            changes += needs_reason(verdict, entry, side, self._present, moved, same=False)
            if not (numbers or results) and self._is_same_run(verdict, entry):
                renewed = {move.name for move in moved}
                numbers = {n: old for n, old in entry.numbers.items() if n not in renewed}
                results = {n: old for n, old in entry.results.items() if n not in renewed}
        self._excuse(case.name, changes)
        evidence, listing = evidence_of(verdict)
        if listing:
            self._listings[listing.id] = dict(listing.files)
        reasons = self._history.get(case.name)
        self.has_accepted = True
        self._entries[case.name] = Entry(
            file=case.file.relative_to(self._registry.folder).as_posix(),
            setup=dict(case.setup),
            numbers=_numbers(verdict, numbers, [entry for entry, _ in before]),
            invariants=sorted({invariant.text for invariant in case.invariants}),
            results=_results(verdict, results),
            reason=reasons[-1].reason if reasons else "",
            **evidence,
        )

    def _is_same_run(self, verdict: Verdict, entry: Entry) -> bool:
        """If so, an accepted value stands until it drifts, and small moves cannot add up unseen."""
        return (
            entry.setup.get("replicates", 0) == verdict.case.run.replicates
            and not self._present.data_changes(verdict, entry)
            and not weakenings(verdict.case, entry)
        )


def _kept(
    old: Accepted | Used | None, computed: float | None, sd: float | None
) -> tuple[float | None, float | None]:
    if old is None or old.computed is None or computed is None:
        return computed, sd
    return old.computed, sd if old.sd is None else old.sd


def _numbers(
    verdict: Verdict, steady: Mapping[str, Accepted], before: list[Entry]
) -> dict[str, Accepted]:
    numbers = {}
    for check in verdict.numbers:
        number, deviation = check.number, check.spread.deviation if check.spread else None
        computed, sd = _kept(steady.get(number.name), check.computed, deviation)
        ours = (number.ours.low, number.ours.high) if number.ours else None
        exactly, first = str(number.exactly or ""), first_band(number, before)
        numbers[number.name] = Accepted(
            *number.band, computed, ours, sd, number.better, exactly, first
        )
    return numbers


def _results(verdict: Verdict, steady: Mapping[str, Used]) -> dict[str, Used]:
    checked = {check.name for check in verdict.numbers}
    results = {}
    for check in verdict.invariants:
        for name, measure in check.used.items():
            computed, sd = _kept(steady.get(name), *measure)
            if name not in checked and computed is not None:
                results[name] = Used(computed, sd)
    return results
