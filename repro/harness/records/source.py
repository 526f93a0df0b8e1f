"""Where a session gets its records: from saved files, from the store, or from a run."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence, Set
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from repro.harness import limits
from repro.harness.cache import Store
from repro.harness.data.finding import DataFinder, Fingerprint, Located
from repro.harness.digests import Digests
from repro.harness.execute.jobs import Job
from repro.harness.execute.task import Runner
from repro.harness.files import signature
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.machine import Machine
from repro.harness.provenance.survey import TooManyFiles
from repro.harness.provenance.tracker import Tracker
from repro.harness.records.recorder import Progress, Recorded, Recorder
from repro.harness.records.reuse import Records, reasons_to_rerun
from repro.harness.results.record import Record
from repro.harness.spec.case import Run

if TYPE_CHECKING:
    from repro.harness.records.saved import Saved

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
    keep: Path | None = None
    """Where to copy the files that the runs wrote."""
    base: str = ""
    """A git revision whose lock the gate holds the registry to as well."""
    install: bool = False
    """Whether the user has agreed to building the software that a package needs."""
    installed: bool = False
    """Whether to run the installed package, and not the checkout's source."""

    @property
    def needs_inputs(self) -> bool:
        """Whether each record must say all that its run depended on."""
        return bool(self.purpose == "accept" or self.changed or self.save)


class Supply:
    """Gives one record for each job. Close it when done.

    `documents` are the files of published numbers, which have just been read. `no_inputs` lists
    the other files that no run is taken to depend on.
    """

    def __init__(
        self, options: Options, documents: Set[str], no_inputs: Callable[[], Iterable[str]]
    ) -> None:
        self.options, self._no_inputs = options, no_inputs
        self._documents = {path: signature(path) for path in documents}
        self.store = Store()
        self._digests, self.machine = Digests(self.store), Machine(self.store)
        self.finder = DataFinder(options.data_dirs, self._digests)

    @cached_property
    def checkout(self) -> Checkout:
        """The project's files, as they were when first looked at."""
        return Checkout(self._digests, {*self._documents, *self._no_inputs()})

    @property
    def faults(self) -> list[str]:
        """What is wrong with the files of saved records."""
        return self._saved.faults if self.options.saved else []

    def records(
        self, jobs: Sequence[Job], progress: Progress | None = None
    ) -> Generator[Recorded, None, None]:
        """Yield one record for each job, in groups, and save them if that is asked for."""
        saver = None
        if self.options.save:
            from repro.harness.records.saved import Saver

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
        self.store.close()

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
        stored = Records(self.store, self.machine.installed)
        earlier = stored.last(jobs)
        reasons: dict[Job, list[str]] = {}
        if options.changed:
            reasons = {
                job: reasons_to_rerun(job, earlier.get(job), self.checkout, self.machine)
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
        record = self._saved.record(job, self.checkout, may_be_reused=is_check)
        if record.is_unavailable and not job.data.missing and (job.run.data or job.run.env):
            return Record(error="its shard lacked what it needs, which is at hand here")
        return record

    def _start_tracking(self, jobs: Sequence[Job]) -> bool:
        """Survey the project before the runs, if their inputs are needed or cheap to keep."""
        scopes = (job.scope for job in jobs)
        if self.options.needs_inputs:
            return self._tracker.start(scopes, math.inf)
        if not self.options.keeps_records or self.options.in_process:
            return False
        self.checkout.most_files = _CHEAP_FILES
        try:
            return self._tracker.start(scopes, _CHEAP_BYTES)
        except TooManyFiles:
            return False
        finally:
            self.checkout.most_files = limits.PROJECT_FILES

    @cached_property
    def _runner(self) -> Runner:
        if self.options.scheduler:
            from repro.harness.execute.runners.cluster import Cluster

            return Cluster(self.options.scheduler)
        if self.options.in_process:
            from repro.harness.execute.runners.in_process import InProcess

            return InProcess()
        from repro.harness.execute.runners.pool import Pool

        return Pool(self.options.jobs)

    @cached_property
    def _saved(self) -> "Saved":
        from repro.harness.records.saved import Saved

        return Saved(self.options.saved)

    @cached_property
    def _recorder(self) -> Recorder:
        return Recorder(self._runner, self._tracker, self._documents)

    @cached_property
    def _tracker(self) -> Tracker:
        return Tracker(self.checkout, self.machine)


def _without_data(job: Job) -> Record | None:
    missing, damaged = job.data.missing, job.data.damaged
    if not missing and not damaged:
        return None
    return Record(error="\n".join([*damaged, *missing]), is_unavailable=not damaged)


def _reused(job: Job, record: Record) -> Record:
    return record._replace(reused=True, inputs=record.inputs._replace(data=job.data.digests))
