"""Hold verdicts to the lock."""

from collections.abc import Iterator, Sequence

from repro.harness.errors import short_path
from repro.harness.judge.verdict import GateResult, Status, Verdict
from repro.harness.lock.comparing import (
    is_same_spec,
    vanished_results,
    weakenings,
    with_present_names,
)
from repro.harness.lock.drift import Move, moves
from repro.harness.lock.evidence import Present, Since
from repro.harness.lock.file import Entry, Lock, LockError, read_lock
from repro.harness.lock.history import growth_notes
from repro.harness.lock.registries import Registry
from repro.harness.results.names import Name

NEEDS_REASON = "if that is meant, record why with `repro accept --reason TEXT`"
_MOST_SHOWN = 5


class Locks:
    """The locks of the loaded registries.

    `blocks` has what is wrong with a lock as a whole: it is missing or damaged, or it has a case
    that the registry lacks.
    """

    def __init__(self, registries: Sequence[Registry], present: Present, base: str = "") -> None:
        self.blocks: list[str] = []
        self._present = present
        self._locks: dict[str, Lock] = {}
        for registry in registries:
            try:
                self._read(registry)
            except LockError as error:
                self.blocks.append(str(error))

    def _read(self, registry: Registry) -> None:
        lock = read_lock(registry.lock_path)
        if lock is None:
            raise LockError(f"there is no {short_path(registry.lock_path)}; run `repro accept`")
        names = {case.name for case in registry.cases}
        self._locks |= dict.fromkeys(names, lock)
        self.blocks += [
            f"weaker: the case {name} was removed from {entry.file}; {NEEDS_REASON}"
            for name, entry in lock.cases.items()
            if name not in names
        ]

    def apply(self, verdict: Verdict, *, enforce: bool) -> Verdict:
        return verdict._replace(standing=self.standing(verdict, gated=enforce))

    def standing(self, verdict: Verdict, *, gated: bool) -> GateResult:
        """Say what the lock knows of a case. Only under the gate can that block or carry it."""
        lock = self._locks.get(verdict.case.name)
        if lock is None:
            return GateResult()
        entry = lock.cases.get(verdict.case.name)
        if entry is None:
            return GateResult(("it is not in the lock yet; run `repro accept`",) if gated else ())
        entry = with_present_names(verdict.case, entry)
        blocks, notes = self._gate(verdict, entry, lock) if gated else ([], [])
        if verdict.status in (Status.FAILED, Status.INCONCLUSIVE, Status.ERROR):
            since = self._present.since(verdict, entry, lock)
            notes = [_what_changed(since, is_same_spec(verdict.case, entry))]
        notes += growth_notes(verdict.case, entry, lock)
        accepted = {name: number.computed for name, number in entry.numbers.items()}
        carried = gated and verdict.status is Status.UNAVAILABLE and not blocks
        return GateResult(tuple(blocks), tuple(notes), carried, accepted)

    def _gate(self, verdict: Verdict, entry: Entry, lock: Lock) -> tuple[list[str], list[str]]:
        """Return what blocks the release, and what is only worth saying."""
        same = is_same_spec(verdict.case, entry)
        moved = moves(verdict, entry)
        blocks = needs_reason(verdict, entry, lock, self._present, moved, same)
        notes = [f"improved: {move.sentence}" for move in moved if move.is_improvement]
        if blocks and moved:
            notes.append(_what_changed(self._present.since(verdict, entry, lock), same))
        blocks += [NEEDS_REASON] if blocks else []
        if verdict.status is Status.UNAVAILABLE:
            since = self._present.since(verdict, entry, lock)
            gaps = _gaps_in_evidence(since, same)
            blocks += [f"no evidence: {gap}; run `repro accept` where the data is" for gap in gaps]
            notes += (
                [f"since it was accepted: {', '.join(since.libraries)}"] if since.libraries else []
            )
        elif verdict.status is Status.PASSED and not blocks:
            notes += self._remarks(verdict, entry, lock, moved, same)
        return blocks, notes

    def _remarks(
        self, verdict: Verdict, entry: Entry, lock: Lock, moved: list[Move], same: bool
    ) -> Iterator[str]:
        if changed := self._present.data_changes(verdict, entry):
            yield f"data drift: {', '.join(changed)} changed, and {len(moved)} of the numbers moved"
            yield from _first([move.sentence for move in moved if not move.is_improvement])
        if not same:
            yield "it is stricter than the lock; `repro accept` records that"
        elif verdict.case.tier != "public":
            since = self._present.since(verdict, entry, lock)
            if since.code or not since.is_code_known:
                yield "its code has changed: a machine without its data needs a new `repro accept`"


Gate = Locks


def needs_reason(
    verdict: Verdict, entry: Entry, lock: Lock, present: Present, moved: list[Move], same: bool
) -> list[str]:
    """List what `accept` takes only with a reason. `same` is whether the spec is unchanged."""
    weaker = [*([] if same else weakenings(verdict.case, entry)), *vanished_results(verdict, entry)]
    found = [f"weaker: {change}" for change in weaker]
    drift = [move for move in moved if not move.is_improvement]
    if not drift:
        return found
    since = present.since(verdict, entry, lock)
    on_other_data = _on_other_data(verdict, drift, since.data)
    found += [f"drift on the same data: {m.sentence}" for m in drift if m.name not in on_other_data]
    rest = [move.sentence for move in drift if move.name in on_other_data]
    if since.code:
        return found + [f"drift, and both data and code changed: {move}" for move in rest]
    if not since.is_code_known:
        cause = "drift on other data, and the lock is too old to clear the code"
        return found + [f"{cause}: {move}" for move in rest]
    return found


def _on_other_data(verdict: Verdict, moved: list[Move], changed: list[str]) -> set[str]:
    """Name the moves that changed data may explain. One row's data explains no other row."""
    case = verdict.case
    names = {move.name for move in moved}
    if not changed or not case.combinations or case.run.data.keys() & changed:
        return names if changed else set()
    rows = {Name.parse(name).folded()[1:] for name in changed}
    lengths = {len(row) for row in rows}
    results = {check.number.name: check.name for check in verdict.numbers}
    labels = {name: Name.parse(results.get(name, name)).folded() for name in names}
    return {name for name in names if any(labels[name][-n:] in rows for n in lengths)}


def _gaps_in_evidence(since: Since, same_spec: bool) -> list[str]:
    if not since.is_code_known:
        return ["it is unavailable, and the lock holds too little of what it depended on"]
    changes = [] if same_spec else ["its spec has changed"]
    changes += [f"its data {name} has changed" for name in since.data]
    changes += _first(list(map(str, since.code)))
    return [f"it is unavailable, and {change} since it last passed" for change in changes]


def _what_changed(since: Since, same_spec: bool) -> str:
    """Name each thing that changed, and blame nothing that may not have."""
    changed = [f"the data changed ({', '.join(since.data)})"] if since.data else []
    changed += [] if same_spec else ["the spec changed"]
    if since.code:
        changed.append(f"the code changed ({', '.join(_first([c.name for c in since.code]))})")
    if since.libraries:
        changed.append(f"libraries changed ({', '.join(since.libraries)})")
    nothing = "neither the data nor the spec changed, nor any code or library that the lock names"
    return f"since it was accepted, {' and '.join(changed) or nothing}"


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_SHOWN
    return [*lines[:_MOST_SHOWN], f"{more} more"] if more > 0 else lines
