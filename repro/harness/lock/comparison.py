"""Compare a verdict with its case's entry in a lock, and find what needs a reason."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from repro.harness.judge.verdict import Measure, NumberCheck, Spread, Status, Verdict
from repro.harness.lock.drift import Move, moves
from repro.harness.lock.entries import LockEntry, Reason
from repro.harness.lock.evidence import Baseline, Changes, ProjectState
from repro.harness.lock.papers import newly_waived, undecided_marks
from repro.harness.lock.weakening import (
    Violation,
    is_same_spec,
    vanished_results,
    weakenings,
    with_current_names,
)
from repro.harness.provenance.dependencies import changed_data
from repro.harness.results.names import Name
from repro.harness.spec.matrix import VARIANTS, with_variants

_NO_RESULTS = (Status.ERROR, Status.UNAVAILABLE)


class EntryComparison:
    """One verdict beside the entry that a baseline has for its case.

    If the case is unavailable, the values and the data of `stand_in` take the place of a run's.
    """

    def __init__(
        self,
        verdict: Verdict,
        baseline: Baseline,
        state: ProjectState,
        stand_in: LockEntry | None = None,
    ) -> None:
        entry = baseline.lock.cases[verdict.case.name]
        if verdict.status in _NO_RESULTS:
            verdict, entry = _without_a_run(verdict, entry, stand_in)
        self.verdict, self.baseline, self._state = verdict, baseline, state
        self._stand_in = stand_in if verdict.status is Status.UNAVAILABLE else None
        self.entry = with_current_names(verdict.case, entry)

    @cached_property
    def is_same_spec(self) -> bool:
        return is_same_spec(self.verdict.case, self.entry)

    @cached_property
    def moves(self) -> list[Move]:
        """The results that have moved further than they may, for better or for worse."""
        if self._stand_in:
            return moves(_with_values_of(self._stand_in, self.verdict), self.entry)
        return moves(self.verdict, self.entry)

    @cached_property
    def changes(self) -> Changes:
        changes = self._state.changes(self.verdict, self.entry, self.baseline)
        if self._stand_in:
            data = changed_data(self.entry.data_digests, self._stand_in.data_digests)
            return changes._replace(data=data)
        return changes

    @cached_property
    def violations(self) -> list[Violation]:
        """The weakenings and the drift, which `accept` takes only with a reason."""
        weaker = [] if self.is_same_spec else weakenings(self.verdict.case, self.entry)
        weaker += vanished_results(self.verdict, self.entry)
        weaker += newly_waived(self.verdict, self.entry)
        weaker += undecided_marks(self.verdict, self.entry)
        return [each._replace(text=f"weaker: {each.text}") for each in weaker] + self._drift()

    def _drift(self) -> list[Violation]:
        """List the moves for the worse, but for those that only changed data can have caused."""
        drift = [move for move in self.moves if not move.is_improvement]
        if not drift:
            return []
        on_new_data = _on_changed_data(self.verdict, drift, self.changes.data)
        causes = [
            (self._doubt() if move.name in on_new_data else "drift on the same data", move)
            for move in drift
        ]
        return [
            Violation(f"{move.name} computed", move.old, f"{cause}: {move.sentence}")
            for cause, move in causes
            if cause
        ]

    def _doubt(self) -> str:
        """Say why changed data may not be the only cause of a move, or nothing if it is."""
        if self.changes.code:
            return "drift, and both data and code changed"
        if not self.changes.is_code_known:
            return "drift on changed data, and nothing shows whether the code changed too"
        if self.changes.libraries and self.entry.is_public:  # Its data may have changed long ago.
            return "drift, and both data and libraries changed"
        return ""


def unexcused_since(base: EntryComparison, history: Sequence[Reason]) -> list[Violation]:
    """List the violations of an older lock that no reason since then has excused.

    A reason counts only if it starts from the older lock's value. So one that was given after the
    lock was deleted and written anew does not cover what the deletion hid.
    """
    fresh = reasons_since(base.baseline, base.verdict.case.name, history)
    return [each for each in base.violations if not each.is_excused_by(fresh)]


def reasons_since(baseline: Baseline, name: str, history: Sequence[Reason]) -> list[Reason]:
    """Return the reasons in a case's history that a baseline does not have yet."""
    fresh = list(history)
    for reason in baseline.lock.history.get(name, ()):
        if reason in fresh:
            fresh.remove(reason)
    return fresh


def _without_a_run(
    verdict: Verdict, entry: LockEntry, stand_in: LockEntry | None
) -> tuple[Verdict, LockEntry]:
    """Fill in what only a run can tell: the variants of a test, and the cells of a paper."""
    case = verdict.case
    variants = (stand_in or entry).setup.get(VARIANTS)
    if variants and case.run.test and VARIANTS not in case.setup:
        verdict = verdict._replace(case=with_variants(case, variants))
    if case.paper and not verdict.papers:
        own = {number.name for number in case.numbers}
        entry = replace(entry, numbers={n: old for n, old in entry.numbers.items() if n in own})
    return verdict, entry


def _with_values_of(entry: LockEntry, verdict: Verdict) -> Verdict:
    """Give a verdict with no results the values that an entry has."""
    numbers = []
    for number in verdict.case.numbers:
        if old := entry.numbers.get(number.name):
            spread = None if old.sd is None else Spread(old.sd, number.band, (), False)
            check = NumberCheck(number, number.name, Status.PASSED, number.band, old.computed)
            numbers.append(check._replace(spread=spread))
    used = {name: Measure(old.computed, old.sd) for name, old in entry.results.items()}
    invariants = [check._replace(used=used) for check in verdict.invariants]
    return verdict._replace(numbers=numbers, invariants=invariants)


def _on_changed_data(verdict: Verdict, moved: list[Move], changed: list[str]) -> set[str]:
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
