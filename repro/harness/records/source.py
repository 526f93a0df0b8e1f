"""Where a session gets its records: from saved files, from the store, or from a run."""

import sys
from collections.abc import Callable, Generator, Iterable, Sequence, Set
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from repro.harness.cache import Store
from repro.harness.data.finding import DataFinder, Fingerprint, Located
from repro.harness.digests import Digests
from repro.harness.execute.jobs import Job
from repro.harness.execute.task import Runner
from repro.harness.execute.workspace.system import is_disabled
from repro.harness.files import signature
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.inputs import InputFinder
from repro.harness.provenance.machine import Machine
from repro.harness.records.recorder import Detail, Progress, Recorded, Recorder
from repro.harness.records.reuse import StoredRecords, reasons_to_rerun, with_new_outputs
from repro.harness.results.record import Record
from repro.harness.spec.case import Run

if TYPE_CHECKING:
    from repro.harness.records.kept import KeptFolders
    from repro.harness.records.saved import SavedRecords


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

    @property
    def stores_records(self) -> bool:
        return self.needs_inputs or (self.keeps_records and not self.in_process)


class RecordSource:
    """Gives one record for each job. Close it when done.

    `documents` are the files of published numbers, which have just been read. `no_inputs` lists
    the other files that count for a run only if it opens them.
    """

    def __init__(
        self, options: Options, documents: Set[str], no_inputs: Callable[[], Iterable[str]]
    ) -> None:
        is_disabled("overlay")  # A slip in the variable is refused before anything runs.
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
        """Yield one record for each job, in groups. Save them and their files, if asked to."""
        options, saver, kept = self.options, None, []
        if options.save:
            from repro.harness.records.saved import Saver

            saver = Saver(options.save)
        with closing(self._obtain(jobs, progress)) as groups:
            for group in groups:
                if saver:
                    saver.add(group)
                kept += [(job, record.files) for job, record in group if record.files]
                yield group
        if options.keep:  # Not before all runs have ended, since it may lie in the project.
            from repro.harness.records.kept import Keeper

            keeper, order = Keeper(options.keep, self._documents.keys()), list(jobs)
            for job, files in sorted(kept, key=lambda pair: order.index(pair[0])):
                keeper.add(job, files)

    def locate(self, run: Run, seen: dict[Path, Fingerprint] | None = None) -> Located:
        """Find and verify the data and the variables that a run needs."""
        if not run.data and not run.env:
            return Located()
        return self.finder.locate(run.data, run.env, run.home.folder, {} if seen is None else seen)

    def close(self) -> None:
        for opened in ("_runner", "_kept"):
            if opened in vars(self):
                vars(self)[opened].close()
        self.store.close()

    def _obtain(
        self, jobs: Sequence[Job], progress: Progress | None
    ) -> Generator[Recorded, None, None]:
        """Take each record from the saved files, from the store, or from a run."""
        options = self.options
        seen: dict[Path, Fingerprint] = {}
        for job in jobs:
            job.data = self.locate(job.run, seen)
            job.needs_files = not job.run.only_reads and (
                job.run.is_of_a_paper or bool(options.keep)
            )
        if options.saved:
            yield [(job, self._from_saved(job)) for job in jobs]
            return
        yield [(job, record) for job in jobs if (record := _without_data(job))]
        jobs = [job for job in jobs if not _without_data(job)]
        finder = self._input_finder  # From here on, an edit to a file counts as one during a run.
        stored = StoredRecords(self.store, self.machine.installed)
        earlier = stored.last(jobs)
        reasons: dict[Job, list[str]] = {}
        if options.changed:
            last = {job: with_new_outputs(job, r, self.checkout) for job, r in earlier.items()}
            reasons = {
                job: reasons_to_rerun(job, last.get(job), self.checkout, self.machine)
                for job in jobs
            }
            yield [(job, _reused(job, last[job])) for job in jobs if not reasons[job]]
            jobs = [job for job in jobs if reasons[job]]
        if not jobs:
            return
        self._get_ready(jobs)
        recorded = self._recorder(finder).run(jobs, earlier, progress)
        with closing(recorded) as groups, closing(stored):
            for group in groups:
                if options.stores_records:
                    stored.keep(group, earlier)
                if reasons:
                    group = [(job, r._replace(rerun_because=reasons[job])) for job, r in group]
                yield group

    def _get_ready(self, jobs: Sequence[Job]) -> None:
        """Build the jobs' software, and give those whose files are to be kept a place for them."""
        is_stored = self.options.stores_records
        for job in jobs:
            run = job.run
            if run.software:
                from repro.package.environments import prepare

                job.software = prepare(run.software, run.folder, install=self.options.install)
            is_alone = not run.replicates and not job.cases[0].combinations
            may_gain_outputs = is_stored and is_alone and run.outputs and not run.only_reads
            if job.needs_files or may_gain_outputs:
                job.kept = self._kept.new(is_lasting=is_stored)
        if any(job.run.offline for job in jobs) and not self.options.scheduler:
            from repro.harness.execute.worker import can_contain
            from repro.harness.execute.workspace.containment import NOT_CONTAINED

            if not can_contain():
                print(f"warning: {NOT_CONTAINED}", file=sys.stderr, flush=True)

    def _from_saved(self, job: Job) -> Record:
        if job.data.damaged:
            return Record(error="\n".join(job.data.damaged))
        is_check = self.options.purpose == "check"
        record = self._saved.record(job, self.checkout, may_be_reused=is_check)
        if record.is_unavailable and not job.data.missing and (job.run.data or job.run.env):
            return Record(
                error="the shard skipped this case for missing data, but the data is available "
                "here; run the shard again with it"
            )
        return record

    def _recorder(self, finder: InputFinder) -> Recorder:
        options = self.options
        is_of_use = options.stores_records or (options.purpose == "gate" and not options.in_process)
        detail: Detail = "all" if options.needs_inputs else "if cheap" if is_of_use else "none"
        installed = options.installed
        return Recorder(self._runner, finder, self._documents, detail, runs_installed=installed)

    @cached_property
    def _input_finder(self) -> InputFinder:
        is_portable = self.options.purpose == "accept" or bool(self.options.save)
        return InputFinder(self.checkout, self.machine, is_portable=is_portable)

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
    def _kept(self) -> "KeptFolders":
        from repro.harness.records.kept import KeptFolders

        return KeptFolders()

    @cached_property
    def _saved(self) -> "SavedRecords":
        from repro.harness.records.saved import SavedRecords

        return SavedRecords(self.options.saved, lambda: self._kept.new(is_lasting=False))


def _without_data(job: Job) -> Record | None:
    missing, damaged = job.data.missing, job.data.damaged
    if not missing and not damaged:
        return None
    return Record(error="\n".join([*damaged, *missing]), is_unavailable=not damaged)


def _reused(job: Job, record: Record) -> Record:
    return record._replace(reused=True, inputs=record.inputs._replace(data=job.data.digests))
