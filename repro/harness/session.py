"""The one flow: select, run or reuse, judge, gate. It alone decides red or green.

The CLI and the pytest plugin each open a `Session`, and only put its answers into words.
"""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repro.diagnose import with_hints
from repro.harness.errors import UsageError, short_path
from repro.harness.execute.jobs import Job, plan
from repro.harness.judge.cases import judge
from repro.harness.judge.verdict import Status, Verdict
from repro.harness.lock.registries import accepted_seconds, registries
from repro.harness.provenance.dependencies import data_name
from repro.harness.records.recorder import Progress
from repro.harness.records.shards import share
from repro.harness.records.source import Options, RecordSource
from repro.harness.results.record import Record
from repro.harness.spec.case import Case
from repro.harness.spec.loading import load_cases

if TYPE_CHECKING:
    from repro.harness.lock.accept import Acceptance
    from repro.harness.lock.evidence import ProjectState
    from repro.harness.lock.gate import Gate

__all__ = ["Options", "Outcome", "Session", "in_order", "is_verified", "run_blocks"]

NOTHING_VERIFIED = "nothing was verified: every selected case is unavailable"
EMPTY_SHARD = "nothing was verified: this shard has no run; use fewer shards, or add --save FILE"
NARROWED = "the gate cannot be narrowed, and not every case of the registry was judged"


class Outcome(NamedTuple):
    """The verdicts, and what is wrong with the run as a whole."""

    verdicts: Sequence[Verdict]
    blocks: Sequence[str] = ()

    @property
    def ok(self) -> bool:
        return not self.blocks and not any(verdict.is_red for verdict in self.verdicts)


def is_verified(verdict: Verdict) -> bool:
    """Say whether a case was run, or the lock vouches for it."""
    return verdict.status is not Status.UNAVAILABLE or verdict.gate.carried_over


def run_blocks(judged: int, whole: float | None, any_verified: bool) -> list[str]:
    """Say what is wrong with a run in which so many cases were judged.

    Under the gate, `whole` is how many the registry has. pytest calls this on its own, since
    under xdist no one session sees every verdict.
    """
    if whole is not None and judged != whole:
        return [NARROWED]
    return [NOTHING_VERIFIED] if judged and not any_verified else []


class Session:
    """The cases in some paths, and the way to their verdicts. Close it when done."""

    def __init__(
        self, paths: Sequence[Path], options: Options, cases: Sequence[Case] | None = None
    ) -> None:
        self.options = options
        self.cases = load_cases(paths) if cases is None else cases
        self._registries = registries(paths, self.cases)
        self._require_sound_options()
        documents = {str(file) for case in self.cases for file in case.documents}
        self.source = RecordSource(options, documents, self._plainly_no_inputs)
        if options.base:  # An unknown revision is refused before anything runs.
            _ = self._gate

    def verdicts(
        self, cases: Sequence[Case], progress: Progress | None = None
    ) -> Generator[tuple[int, Verdict], None, None]:
        """Yield each case's position and verdict, as it is reached.

        In a shard, a case with runs in other shards has a verdict only if one here went wrong.
        """
        jobs, needs = plan(cases, installed=self.options.installed)
        users: dict[Job, list[int]] = {}
        for position, needed in enumerate(needs):
            for job in set(needed):
                users.setdefault(job, []).append(position)
        lacking = [len(set(needed)) for needed in needs]
        records: dict[Job, Record] = {}
        with closing(self.source.records(self._shard(jobs, needs), progress)) as groups:
            for job, record in (pair for group in groups for pair in group):
                records[job] = record
                for position in users[job]:
                    lacking[position] -= 1
                    if not lacking[position]:
                        own = [records[each] for each in needs[position]]
                        yield position, self.judge(cases[position], own)
        for position, needed in enumerate(needs):
            faults = [records[j] for j in needed if j in records and not records[j].is_unavailable]
            if lacking[position] and any(record.error for record in faults):
                own = [records.get(job, Record(error="it is in another shard")) for job in needed]
                yield position, self.judge(cases[position], own)

    def judge(self, case: Case, records: Sequence[Record]) -> Verdict:
        """Judge a case on its records, and hold it to the lock. Twin records must pass too."""
        verdict = self._judge(case, records)
        for number, record in enumerate(records):
            for twin in record.twins if not verdict.is_red else ():
                other = self._judge(case, [*records[:number], twin, *records[number + 1 :]])
                verdict = other if other.is_red else verdict
        return verdict

    def _judge(self, case: Case, records: Sequence[Record]) -> Verdict:
        verdict = judge(case, records)
        if self.options.purpose != "explain":
            verdict = with_hints(verdict)
        if case.paper:
            from repro.paper.judging import with_papers  # Only a paper's case pays for this.

            verdict = with_papers(verdict)
        if self._gate is None:
            return verdict
        return self._gate.apply(verdict, enforce=self.is_gate)

    def conclude(self, verdicts: Sequence[Verdict]) -> Outcome:
        """Decide the run as a whole."""
        whole = len(self.cases) if self.is_gate else None
        is_a_part = self.options.shard is not None and self.options.save is not None
        if self.options.shard and not is_a_part and not verdicts:
            return Outcome(verdicts, [EMPTY_SHARD])
        any_verified = is_a_part or any(map(is_verified, verdicts))
        return Outcome(verdicts, self.blocks or run_blocks(len(verdicts), whole, any_verified))

    def accept(self, verdicts: Sequence[Verdict], reason: str) -> tuple["Acceptance", Outcome]:
        """Write the verdicts into the locks, if all is well."""
        from repro.harness.lock.accept import Acceptance, accept

        if self.blocks:
            return Acceptance({}, []), Outcome(verdicts, self.blocks)
        done = accept(self._registries, verdicts, reason, self._state, self.options.base)
        if done.written or done.refused:
            return done, Outcome(verdicts, done.refused)
        return done, self.conclude(verdicts)

    @property
    def is_gate(self) -> bool:
        return self.options.purpose == "gate"

    @property
    def blocks(self) -> list[str]:
        """What is wrong with the lock or the saved records, whatever the cases give."""
        of_the_lock = self._gate.blocks if self.is_gate and self._gate else []
        return [*of_the_lock, *self.source.faults]

    def close(self) -> None:
        self.source.close()

    def _shard(self, jobs: list[Job], needs: list[list[Job]]) -> list[Job]:
        """Return this shard's runs. Only the specs and the lock decide, which all shards share."""
        if self.options.shard is None:
            return jobs
        number, count = self.options.shard
        if not self.options.save and count > 1 and any(len(set(needed)) > 1 for needed in needs):
            raise UsageError(
                "a matrix is split over the shards, so no one shard can judge it; "
                "add --save FILE, and judge the files with --from"
            )
        accepted = accepted_seconds(self._registries)
        seconds = {
            job: max(accepted.get(case.name, 0) / len(case.runs) for case in job.cases)
            for job in jobs
        }
        return share(seconds, number, count)

    def _require_sound_options(self) -> None:
        options = self.options
        if options.in_process and options.needs_inputs:
            raise UsageError("a run in this process cannot show what it depended on")
        if options.saved and (options.changed or options.shard or options.save or options.keep):
            raise UsageError(
                "--from runs nothing, so it goes with no --changed, --shard, --save or --keep"
            )
        for registry in self._registries if self.is_gate else ():
            if registry.other_specs():
                folder = short_path(registry.folder)
                raise UsageError(f"the gate cannot be narrowed; give it all of {folder}")

    def _plainly_no_inputs(self) -> Iterator[str]:
        """Yield the paths of the specs, and of what the runs write."""
        yield from {str(case.file) for case in self.cases}
        yield from {os.path.normpath(file.path) for case in self.cases for file in case.paper}
        for registry in self._registries:
            yield from map(str, registry.other_specs())
        for case in self.cases:
            for _, run in case.runs if case.run.outputs and not case.run.only_reads else ():
                yield from run.output_paths().values()

    @cached_property
    def _state(self) -> "ProjectState":
        from repro.harness.lock.evidence import ProjectState

        files = (f for case in self.cases for _, run in case.runs for f in run.data.values())
        paths = sorted({data_name(file.path) for file in files})
        return ProjectState(
            self.source.checkout, self.source.finder, self.source.machine.installed, paths
        )

    @cached_property
    def _gate(self) -> "Gate | None":
        """Outside the gate, a lock only helps to explain, and `accept` reads it for itself."""
        has_lock = any(registry.lock_path.exists() for registry in self._registries)
        if not self.is_gate and not (has_lock and self.options.purpose == "check"):
            return None
        from repro.harness.lock.gate import Gate

        return Gate(self._registries, self._state, self.options.base)


def in_order(verdicts: Iterable[tuple[int, Verdict]]) -> list[Verdict]:
    """Put verdicts back into the order of their cases."""
    return [verdict for _, verdict in sorted(verdicts, key=lambda pair: pair[0])]
