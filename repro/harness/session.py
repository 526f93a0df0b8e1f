"""The one flow: select, run or reuse, judge, gate. It alone decides red or green.

The CLI and the pytest plugin each open a `Session`, and only put its answers into words.
"""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repro.harness import limits
from repro.harness.errors import UsageError, short_path
from repro.harness.execute.jobs import Job, plan
from repro.harness.execute.recorder import Progress, Recorded, Recorder
from repro.harness.execute.reuse import Records, reasons_to_rerun
from repro.harness.execute.task import Runner
from repro.harness.files import signature
from repro.harness.inputs.checkout import Checkout
from repro.harness.inputs.data import DataFinder, Fingerprint, Located
from repro.harness.inputs.dependencies import data_name
from repro.harness.inputs.digests import Digests
from repro.harness.inputs.machine import Machine
from repro.harness.inputs.store import Store
from repro.harness.inputs.survey import TooManyFiles
from repro.harness.inputs.tracker import Tracker
from repro.harness.judge.cases import judge
from repro.harness.judge.verdict import Status, Verdict
from repro.harness.lock.registries import registries
from repro.harness.results.record import Record
from repro.harness.spec.case import Case, Run
from repro.harness.spec.loading import load_cases

if TYPE_CHECKING:
    from repro.harness.execute.saved import Saved
    from repro.harness.lock.accept import Acceptance
    from repro.harness.lock.evidence import Present
    from repro.harness.lock.gate import Locks

NOTHING_VERIFIED = "nothing was verified: every selected case is unavailable"
NARROWED = "the gate cannot be narrowed, and not every case of the registry was judged"
_CHEAP_FILES, _CHEAP_BYTES = 20_000, 200_000_000
"""A plain check keeps records for `--changed` only if surveying the project costs no more."""


@dataclass(frozen=True)
class Options:
    """What a session is for, and where its runs take place."""

    purpose: str = "check"
    """`check`, `gate`, `accept` or `explain`."""
    data_dirs: Sequence[Path] = ()
    jobs: int | None = None
    in_process: bool = False
    scheduler: str | None = None
    changed: bool = False
    keeps_records: bool = False
    """Whether to store records for a later `changed`, where that is cheap."""
    shard: tuple[int, int] | None = None
    save: Path | None = None
    saved: Sequence[Path] = ()


class Outcome(NamedTuple):
    """The verdicts, and what is wrong with the run as a whole."""

    verdicts: Sequence[Verdict]
    blocks: Sequence[str] = ()

    @property
    def ok(self) -> bool:
        return not self.blocks and not any(verdict.is_red for verdict in self.verdicts)


def is_verified(verdict: Verdict) -> bool:
    """Say whether a case was run, or the lock vouches for it."""
    return verdict.status is not Status.UNAVAILABLE or verdict.standing.carried_over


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
        self._store = Store()
        self._digests, self._machine = Digests(self._store), Machine(self._store)
        self.finder = DataFinder(options.data_dirs, self._digests)
        documents = {str(file) for case in self.cases for file in case.documents}
        self._documents = {path: signature(path) for path in documents}

    def verdicts(
        self, cases: Sequence[Case], progress: Progress | None = None
    ) -> Generator[tuple[int, Verdict], None, None]:
        """Yield each case's position and verdict, as it is reached.

        In a shard, a case with runs in other shards has a verdict only if one here went wrong.
        """
        jobs, needs = plan(cases)
        users: dict[Job, list[int]] = {}
        for position, needed in enumerate(needs):
            for job in set(needed):
                users.setdefault(job, []).append(position)
        lacking = [len(set(needed)) for needed in needs]
        records: dict[Job, Record] = {}
        with closing(self.records(self._shard(jobs, needs), progress)) as groups:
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
        """Judge a case on its records, and hold it to the lock."""
        verdict = judge(case, records, with_hints=self.options.purpose != "explain")
        if self._locks is None:
            return verdict
        return verdict._replace(standing=self._locks.standing(verdict, gated=self.is_gate))

    def conclude(self, verdicts: Sequence[Verdict]) -> Outcome:
        """Decide the run as a whole."""
        whole = len(self.cases) if self.is_gate else None
        is_a_part = self.options.shard is not None and self.options.save is not None
        any_verified = is_a_part or any(map(is_verified, verdicts))
        return Outcome(verdicts, self.blocks or run_blocks(len(verdicts), whole, any_verified))

    def accept(self, verdicts: Sequence[Verdict], reason: str) -> tuple["Acceptance", Outcome]:
        """Write the verdicts into the locks, if all is well."""
        from repro.harness.lock.accept import Acceptance, accept

        if self.blocks:
            return Acceptance({}, []), Outcome(verdicts, self.blocks)
        done = accept(self._registries, verdicts, reason, self._present)
        if done.written or done.refused:
            return done, Outcome(verdicts, done.refused)
        return done, self.conclude(verdicts)

    @property
    def is_gate(self) -> bool:
        return self.options.purpose == "gate"

    @property
    def blocks(self) -> list[str]:
        """What is wrong with the lock or the saved records, whatever the cases give."""
        of_locks = self._locks.blocks if self.is_gate and self._locks else []
        return [*of_locks, *(self._saved.faults if self.options.saved else ())]

    def records(
        self, jobs: Sequence[Job], progress: Progress | None = None
    ) -> Generator[Recorded, None, None]:
        """Yield one record for each job, in groups, and save them if that is asked for."""
        saver = None
        if self.options.save:
            from repro.harness.execute.saved import Saver

            saver = Saver(self.options.save)
        with closing(self._obtain(jobs, progress)) as groups:
            for group in groups:
                if saver:
                    saver.add(group)
                yield group

    def locate(self, run: Run, seen: dict[Path, Fingerprint] | None = None) -> Located:
        """Find and verify the data and the variables that a run needs."""
        if not run.data and not run.env:
            return Located()
        return self.finder.locate(run.data, run.env, run.home.folder, {} if seen is None else seen)

    def close(self) -> None:
        if "_runner" in vars(self):
            self._runner.close()
        self._store.close()

    def _obtain(
        self, jobs: Sequence[Job], progress: Progress | None
    ) -> Generator[Recorded, None, None]:
        """Take each record from the saved files, from the store, or from a run."""
        options = self.options
        seen: dict[Path, Fingerprint] = {}
        for job in jobs:
            job.data = self.locate(job.run, seen)
        if options.saved:
            yield [(job, self._from_saved(job)) for job in jobs]
            return
        yield [(job, record) for job in jobs if (record := _without_data(job))]
        jobs = [job for job in jobs if not _without_data(job)]
        stored = Records(self._store, self._machine.installed)
        earlier = stored.last(jobs)
        reasons: dict[Job, list[str]] = {}
        if options.changed:
            reasons = {
                job: reasons_to_rerun(job, earlier.get(job), self._checkout, self._machine)
                for job in jobs
            }
            yield [(job, _reused(job, earlier[job])) for job in jobs if not reasons[job]]
            jobs = [job for job in jobs if reasons[job]]
        if not jobs:
            return
        is_tracked = self._start_tracking(jobs)
        with closing(self._recorder.run(jobs, earlier, is_tracked, progress)) as groups:
            for group in groups:
                if is_tracked:
                    stored.keep(group)
                if reasons:
                    group = [(job, r._replace(rerun_because=reasons[job])) for job, r in group]
                yield group

    def _from_saved(self, job: Job) -> Record:
        if job.data.damaged:
            return Record(error="\n".join(job.data.damaged))
        is_check = self.options.purpose == "check"
        record = self._saved.record(job, self._checkout, may_be_reused=is_check)
        if record.is_unavailable and not job.data.missing and (job.run.data or job.run.env):
            return Record(error="its shard lacked what it needs, which is at hand here")
        return record

    def _start_tracking(self, jobs: Sequence[Job]) -> bool:
        """Survey the project before the runs, if their inputs are needed or cheap to keep."""
        scopes = (job.scope for job in jobs)
        if self._needs_inputs:
            return self._tracker.start(scopes, math.inf)
        if not self.options.keeps_records or self.options.in_process:
            return False
        self._checkout.most_files = _CHEAP_FILES
        try:
            return self._tracker.start(scopes, _CHEAP_BYTES)
        except TooManyFiles:
            return False
        finally:
            self._checkout.most_files = limits.PROJECT_FILES

    @property
    def _needs_inputs(self) -> bool:
        return bool(self.options.purpose == "accept" or self.options.changed or self.options.save)

    def _shard(self, jobs: list[Job], needs: list[list[Job]]) -> list[Job]:
        """Deal the runs out in the order of the specs, which is the same on every machine."""
        if self.options.shard is None:
            return jobs
        number, count = self.options.shard
        if not self.options.save and count > 1 and any(len(set(needed)) > 1 for needed in needs):
            raise UsageError(
                "a matrix is split over the shards, so no one shard can judge it; "
                "add --save FILE, and judge the files with --from"
            )
        return jobs[number - 1 :: count]

    def _require_sound_options(self) -> None:
        options = self.options
        if options.in_process and self._needs_inputs:
            raise UsageError("a run in this process cannot show what it depended on")
        if options.saved and (options.changed or options.shard or options.save):
            raise UsageError("--from runs nothing, so it goes with no --changed, --shard or --save")
        for registry in self._registries if self.is_gate else ():
            if registry.other_specs():
                folder = short_path(registry.folder)
                raise UsageError(f"the gate cannot be narrowed; give it all of {folder}")

    @cached_property
    def _runner(self) -> Runner:
        if self.options.scheduler:
            from repro.harness.execute.cluster import Cluster

            return Cluster(self.options.scheduler)
        if self.options.in_process:
            from repro.harness.execute.in_process import InProcess

            return InProcess()
        from repro.harness.execute.pool import Pool

        return Pool(self.options.jobs)

    @cached_property
    def _recorder(self) -> Recorder:
        return Recorder(self._runner, self._tracker, self._documents)

    @cached_property
    def _tracker(self) -> Tracker:
        return Tracker(self._checkout, self._machine)

    @cached_property
    def _checkout(self) -> Checkout:
        return Checkout(self._digests, {*self._documents, *self._plainly_no_inputs()})

    def _plainly_no_inputs(self) -> Iterator[str]:
        yield from {str(case.file) for case in self.cases}
        for registry in self._registries:
            yield from map(str, registry.other_specs())
        for case in self.cases:
            for _, run in case.runs if case.run.outputs and not case.run.only_reads else ():
                yield from run.output_paths().values()

    @cached_property
    def _saved(self) -> "Saved":
        from repro.harness.execute.saved import Saved

        return Saved(self.options.saved)

    @cached_property
    def _present(self) -> "Present":
        from repro.harness.lock.evidence import Present

        files = (f for case in self.cases for _, run in case.runs for f in run.data.values())
        paths = sorted({data_name(file.path) for file in files})
        return Present(self._checkout, self.finder, self._machine.installed, paths)

    @cached_property
    def _locks(self) -> "Locks | None":
        """Outside the gate, a lock only helps to explain, and `accept` reads it for itself."""
        has_lock = any(registry.lock_path.exists() for registry in self._registries)
        if not self.is_gate and not (has_lock and self.options.purpose == "check"):
            return None
        from repro.harness.lock.gate import Locks

        return Locks(self._registries, self._present)


def _without_data(job: Job) -> Record | None:
    missing, damaged = job.data.missing, job.data.damaged
    if not missing and not damaged:
        return None
    return Record(error="\n".join([*damaged, *missing]), is_unavailable=not damaged)


def _reused(job: Job, record: Record) -> Record:
    return record._replace(reused=True, inputs=record.inputs._replace(data=job.data.digests))


def in_order(verdicts: Iterable[tuple[int, Verdict]]) -> list[Verdict]:
    """Put verdicts back into the order of their cases."""
    return [verdict for _, verdict in sorted(verdicts, key=lambda pair: pair[0])]
