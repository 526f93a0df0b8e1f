"""The gate: hold each verdict to the lock, and to the lock of a base revision."""

from collections.abc import Iterator, Sequence

from repro.harness.errors import short_path
from repro.harness.judge.verdict import GateResult, Status, Verdict
from repro.harness.lock.base import bases_of
from repro.harness.lock.comparison import EntryComparison, reasons_since, unexcused_since
from repro.harness.lock.entries import Lock
from repro.harness.lock.evidence import Baseline, ProjectState
from repro.harness.lock.file import LockError, read_lock
from repro.harness.lock.history import growth_notes
from repro.harness.lock.papers import changed_tables
from repro.harness.lock.registries import Registry
from repro.harness.lock.weakening import first_few, removal

_MOST_VIOLATIONS = 20


class Gate:
    """The locks of some registries, and of a git revision `base` if one is given.

    `blocks` says what is wrong with a lock as a whole: it is missing or damaged, or it has a case
    that the registry lacks. A `base` that git does not know raises UsageError.
    """

    def __init__(self, registries: Sequence[Registry], state: ProjectState, base: str = "") -> None:
        self.blocks: list[str] = []
        self._state = state
        self._baselines: dict[str, tuple[Baseline, Baseline | None]] = {}
        try:
            bases = bases_of(registries, base)
        except LockError as error:
            bases, self.blocks = {}, [str(error)]
        for registry in registries:
            try:
                self._read(registry, bases.get(registry.folder))
            except LockError as error:
                self.blocks.append(str(error))

    def apply(self, verdict: Verdict, *, enforce: bool) -> Verdict:
        """Return the verdict with its `gate` filled in.

        Unless `enforce` is set, the lock only adds notes. It neither blocks nor carries over.
        """
        return verdict._replace(gate=self._result(verdict, enforce))

    def _read(self, registry: Registry, base: Baseline | None) -> None:
        lock = read_lock(registry.lock_path)
        if lock is None:
            raise LockError(f"there is no {short_path(registry.lock_path)}; run `repro accept`")
        names = {case.name for case in registry.cases}
        self._baselines |= dict.fromkeys(names, (Baseline(lock, registry.lock_path), base))
        self.blocks += [
            f"weaker: the case {name} was removed from {entry.file}; {_ask_for_reason()}"
            for name, entry in lock.cases.items()
            if name not in names
        ]
        if base:
            self.blocks += [
                f"weaker than at {base.revision}: the case {name} was removed from "
                f"{base.lock.cases[name].file}; {_ask_for_reason(base.revision)}"
                for name in removed_since(base, lock)
                if name not in names
            ]

    def _result(self, verdict: Verdict, gated: bool) -> GateResult:
        name = verdict.case.name
        if name not in self._baselines:
            return GateResult()
        current, base = self._baselines[name]
        if name not in current.lock.cases:
            return GateResult(("it is not in the lock yet; run `repro accept`",) if gated else ())
        comparison = EntryComparison(verdict, current, self._state)
        blocks, notes = self._enforce(comparison) if gated else ([], [])
        if gated and base and name in base.lock.cases:
            blocks += self._blocks_since(base, comparison)
        if verdict.status in (Status.FAILED, Status.INCONCLUSIVE, Status.ERROR):
            notes = [_what_changed(comparison)]
        notes += growth_notes(comparison.verdict.case, comparison.entry, current.lock)
        accepted = {name: number.computed for name, number in comparison.entry.numbers.items()}
        carried = gated and verdict.status is Status.UNAVAILABLE and not blocks
        return GateResult(tuple(blocks), tuple(notes), carried, accepted)

    def _enforce(self, comparison: EntryComparison) -> tuple[list[str], list[str]]:
        """Return what blocks the release, and the notes that do not."""
        blocks = first_few([each.text for each in comparison.violations], _MOST_VIOLATIONS)
        notes = [f"improved: {move.sentence}" for move in comparison.moves if move.is_improvement]
        if blocks:
            blocks.append(_ask_for_reason())
            notes += [_what_changed(comparison)] if comparison.moves else []
        if comparison.verdict.status is Status.UNAVAILABLE:
            advice = "run `repro accept` where the data is"
            blocks += [f"no evidence: {gap}; {advice}" for gap in _gaps_in_evidence(comparison)]
            if libraries := comparison.changes.libraries:
                notes.append(f"since it was accepted: {', '.join(libraries)}")
        elif comparison.verdict.status is Status.PASSED and not blocks:
            notes += self._remarks(comparison)
        return blocks, notes

    def _remarks(self, comparison: EntryComparison) -> Iterator[str]:
        """Yield the notes on a case that passes the gate."""
        entry, moved = comparison.entry, comparison.moves
        changed = self._state.data_changes(comparison.verdict, entry)
        if changed and (moved or not entry.is_public):
            yield f"data drift: {', '.join(changed)} changed, and {len(moved)} of the numbers moved"
            yield from first_few([move.sentence for move in moved if not move.is_improvement])
        if not comparison.is_same_spec:
            yield "it is stricter than the lock; `repro accept` records that"
        elif not entry.is_public and _has_no_evidence_for_code(comparison):
            yield "its code has changed: a machine without its data needs a new `repro accept`"

    def _blocks_since(self, base: Baseline, current: EntryComparison) -> list[str]:
        """List what is weaker than at the base revision, and that the lock does not show."""
        verdict = current.verdict
        history = current.baseline.lock.history.get(verdict.case.name, ())
        known = {each.key for each in current.violations}
        found = unexcused_since(EntryComparison(verdict, base, self._state, current.entry), history)
        texts = [f"since {base.revision}, {each.text}" for each in found if each.key not in known]
        return first_few(texts, _MOST_VIOLATIONS) + [_ask_for_reason(base.revision)] * bool(texts)


def removed_since(base: Baseline, lock: Lock) -> list[str]:
    """Name the cases that `base` has and `lock` has not, and whose removal has no reason."""
    return [
        name
        for name, entry in base.lock.cases.items()
        if name not in lock.cases
        and not removal(entry).is_excused_by(reasons_since(base, name, lock.history.get(name, ())))
    ]


def _ask_for_reason(revision: str = "") -> str:
    base = f" --base {revision}" if revision else ""
    return f"if that is meant, record why with `repro accept{base} --reason TEXT`"


def _has_no_evidence_for_code(comparison: EntryComparison) -> bool:
    changes = comparison.changes
    return comparison.entry.code is None or bool(changes.code) or not changes.is_code_known


def _gaps_in_evidence(comparison: EntryComparison) -> list[str]:
    """Say why an unavailable case cannot be carried over, or nothing if it can."""
    if comparison.entry.code is None or not comparison.changes.is_code_known:
        return ["it is unavailable, and the lock holds too little of what it depended on"]
    gaps = [] if comparison.is_same_spec else ["its spec has changed"]
    tables = changed_tables(comparison.verdict, comparison.entry)
    gaps += [f"{title} has changed" for title in first_few(tables)]
    gaps += [f"its data {name} has changed" for name in comparison.changes.data]
    gaps += first_few(list(map(str, comparison.changes.code)))
    return [f"it is unavailable, and {gap} since it last passed" for gap in gaps]


def _what_changed(comparison: EntryComparison) -> str:
    """Write the note beside a miss or a drift, which names what may have caused it."""
    changes = comparison.changes
    found = [f"the data changed ({', '.join(changes.data)})"] if changes.data else []
    found += [] if comparison.is_same_spec else ["the spec changed"]
    if changes.code:
        found.append(f"the code changed ({', '.join(first_few([c.name for c in changes.code]))})")
    if changes.libraries:
        found.append(f"libraries changed ({', '.join(changes.libraries)})")
    if found:
        return f"since it was accepted, {' and '.join(found)}"
    if changes.is_code_known:
        return "since it was accepted, no data, spec, code or library has changed"
    return (
        "since it was accepted, no data, spec or library has changed; to see which code has, "
        "commit the lock and use a clone with its history"
    )
