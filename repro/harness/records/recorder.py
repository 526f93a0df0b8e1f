"""Carry out jobs, and make a record of each."""

import os
import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, partial
from typing import Literal

from repro.harness.digests import size_of
from repro.harness.errors import UsageError, short_path
from repro.harness.execute.extensions import loaded_extensions, native_sources, outdated_build
from repro.harness.execute.jobs import Blocks, Job, tasks_of
from repro.harness.execute.measuring import add_to_coverage
from repro.harness.execute.setting import project_setting, run_setting
from repro.harness.execute.task import Reply, Runner, Setting, Task
from repro.harness.files import signature
from repro.harness.provenance.dependencies import UNOBSERVED, Inputs
from repro.harness.provenance.inputs import FinishedRun, InputFinder, project_reads, reads_elsewhere
from repro.harness.provenance.trace import Trace
from repro.harness.records.copies import copied_outputs
from repro.harness.results.record import Record, RunFiles
from repro.harness.results.values import Attempt

Progress = Callable[[int, int, str], None]
"""Told how many tasks are done, how many there are, and which step of a package is running."""
Recorded = list[tuple[Job, Record]]
Detail = Literal["none", "if cheap", "all"]
"""How much to work out of what runs depended on, beyond their data and libraries."""

_CHEAP_FILES, _CHEAP_BYTES = 20_000, 200_000_000
_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


class Recorder:
    """Runs jobs on a runner.

    `documents` has the signature that each published file had when it was read.
    """

    def __init__(
        self,
        runner: Runner,
        finder: InputFinder,
        documents: Mapping[str, str],
        detail: Detail,
        *,
        runs_installed: bool,
    ) -> None:
        self._runner, self._finder = runner, finder
        self._documents, self._detail = documents, detail
        self._project_setting = cache(partial(project_setting, runs_installed=runs_installed))
        self._native_sources = cache(native_sources)
        self._settings: dict[object, Setting] = {}

    def run(
        self, jobs: Sequence[Job], earlier: Mapping[Job, Record], progress: Progress | None
    ) -> Generator[Recorded, None, None]:
        """Yield records in groups as their runs end. `earlier` has the last records."""
        tasks = self._tasks(jobs, earlier)
        blocks = {n: Blocks(job.run.replicates) for n, job in enumerate(jobs) if job.run.replicates}
        waiting, done = set(range(len(jobs))), 0
        with closing(self._runner(tasks)) as news:
            for replies in news:
                ended = []
                for task, reply in replies:
                    if reply.lines:
                        add_to_coverage(reply.lines)
                    if task.job not in waiting:
                        continue
                    if whole := blocks[task.job].add(task, reply) if task.replicates else reply:
                        waiting.remove(task.job)
                        blocks.pop(task.job, None)
                        ended.append((jobs[task.job], self._record(jobs[task.job], whole)))
                done += len(replies)
                if progress:
                    progress(done, len(tasks), self._runner.step)
                yield ended
        stopped = Record(error="the run was stopped before it gave results")
        yield [(jobs[number], stopped) for number in waiting]

    def _setting(self, job: Job) -> Setting:
        run = job.run
        key = run.home, run.function, bool(run.replicates)
        if key not in self._settings:
            self._settings[key] = run_setting(self._project_setting(run.home), *key[1:])
        return self._settings[key]

    def _tasks(self, jobs: Sequence[Job], earlier: Mapping[Job, Record]) -> list[Task]:
        """Put long runs first, and the rest so that workers seldom load a library twice."""
        ordered = []
        for number, job in enumerate(jobs):
            setting = self._setting(job)
            seconds = earlier[job].seconds if job in earlier else 0
            is_long = seconds > (2 if setting.preload else 0.1)
            order = -seconds if is_long else 0, len(setting.preload), setting.preload
            ordered.append((order, tasks_of(number, job, setting)))
        return [task for _, tasks in sorted(ordered, key=lambda pair: pair[0]) for task in tasks]

    def _record(self, job: Job, reply: Reply) -> Record:
        setting, trace = self._setting(job), reply.trace
        error = reply.error or self._rewritten_document(job) or _ran_checkout(setting, trace)
        if not error and not setting.runs_installed:
            trace, error = self._with_native_sources(setting, trace)
        if not error and not job.run.is_of_a_paper:  # A paper's ledger has the failed steps.
            failed = (step for step in reply.steps if step.error)
            error = "\n".join(
                f"the step {s.name} failed: {s.error}\n{s.advice}".strip() for s in failed
            )
        inputs = self._inputs(job, setting, trace) if not error else self._least_inputs(job, trace)
        notes = [*reply.notes, *_which_copy(setting, trace)]
        if trace.unobserved and job.run.code is None and (self._detail == "all" or job.kept):
            notes.append(f"{trace.unobserved}, so every file of the project counts as its input")
        return Record(
            attempts=() if error else self._without_copies(job, reply),
            error=error and _COLOUR.sub("", error),
            is_unavailable=reply.is_skip,
            output=reply.output and _COLOUR.sub("", reply.output),
            seconds=reply.seconds,
            inputs=inputs,
            steps=reply.steps,
            software=reply.software,
            notes=notes,
            warnings=reply.warnings,
            files=_run_files(job, setting, reply._replace(trace=trace)),
            exception=reply.exception if error else None,
        )

    def _with_native_sources(self, setting: Setting, trace: Trace) -> tuple[Trace, str]:
        """Count the source of the run's compiled modules as read, and say if it is the newer."""
        built = {name: setting.installed[name] for name in _used(setting.installed, trace)}
        if not (extensions := loaded_extensions(built, trace, setting.root)):
            return trace, ""
        sources = self._native_sources(setting.root)
        read = {path: signature(path) for path in sources} | dict(trace.read)
        return trace._replace(read=read), outdated_build(extensions, sources)

    def _inputs(self, job: Job, setting: Setting, trace: Trace) -> Inputs:
        if self._detail == "none" or (
            self._detail == "if cheap" and not self._is_cheap(job, trace)
        ):
            return self._least_inputs(job, trace)
        built = () if setting.runs_installed else _used(setting.installed, trace)
        if job.run.env:
            trace = trace._replace(variables=[*trace.variables, *job.run.env])
        return self._finder.inputs(FinishedRun(job.scope, trace, job.data, built))

    def _least_inputs(self, job: Job, trace: Trace) -> Inputs:
        return Inputs(job.data.digests, self._finder.libraries(job.scope, trace))

    def _is_cheap(self, job: Job, trace: Trace) -> bool:
        """Say whether a run's inputs are few enough to hash unasked. A package's always are."""
        marks, checkout = trace.read, self._finder.checkout
        if trace.unobserved:
            try:
                paths = checkout.paths_of(job.scope, UNOBSERVED)
            except UsageError:
                return False
            if len(paths) > _CHEAP_FILES:
                return False
            marks = {path: signature(path) for path in paths}
        elif job.run.is_of_a_paper:
            return True
        if sum(size_of(mark) for mark in marks.values() if ":" in mark) <= _CHEAP_BYTES:
            return True
        return sum(size_of(marks[path]) for path in checkout.digests.unknown(marks)) <= _CHEAP_BYTES

    def _without_copies(self, job: Job, reply: Reply) -> Sequence[Attempt]:
        """Void the outputs that were only copied. A paper's ledger finds copies for itself."""
        if not reply.digests or job.run.is_of_a_paper:
            return reply.attempts
        checkout, trace = self._finder.checkout, reply.trace
        unseen = checkout.paths_of(job.scope, UNOBSERVED) if trace.unobserved else []
        read = [path for path in (*unseen, *trace.read) if not _is_in_place(path, job, trace)]
        is_observed = not trace.unobserved
        faults = copied_outputs(job, reply.digests, read, checkout.digests, is_observed=is_observed)
        return [attempt._replace(files={**attempt.files, **faults}) for attempt in reply.attempts]

    def _rewritten_document(self, job: Job) -> str:
        for file in {file for case in job.cases for file in case.documents}:
            if signature(file) != self._documents[str(file)]:
                return (
                    f"{short_path(file)} holds published numbers and was written during the run, "
                    "so the run may be compared with itself; keep a copy of the published file"
                )
        return ""


def _is_in_place(path: str, job: Job, trace: Trace) -> bool:
    """Say whether a file now holds what the run wrote to it, as it lies in no workspace."""
    if path in trace.read:
        return signature(path) != trace.read[path]
    return job.run.in_place and path in job.run.output_paths().values()


def _used(modules: Mapping[str, str] | Sequence[str], trace: Trace) -> tuple[str, ...]:
    return tuple(name for name in modules if name in trace.imports or name in trace.libraries)


def _run_files(job: Job, setting: Setting, reply: Reply) -> RunFiles | None:
    """Name the files that a run left and those that it read, if they are kept."""
    if reply.written is None:
        return None
    trace = reply.trace._replace(read={**dict.fromkeys(reply.maybe_read, ""), **reply.trace.read})
    read = sorted(project_reads(trace, setting.root, job.run.folder))
    elsewhere = sorted(reads_elsewhere(trace, setting.root)) if job.run.is_of_a_paper else []
    if trace.unobserved:
        return RunFiles(job.kept, reply.written, None, elsewhere, maybe_read=read)
    return RunFiles(job.kept, reply.written, read, elsewhere)


def _which_copy(setting: Setting, trace: Trace) -> Iterator[str]:
    """Say which copy of the project was run, where it is installed too."""
    if setting.runs_installed:
        for name, folder in setting.installed.items():
            yield f"ran the installed {name}, in {folder}"
    elif setting.copies and (trace.has_children or _used(setting.copies, trace)):
        yield f"ran the checkout's {', '.join(setting.copies)}, and not the installed copy"
        if built := _used(setting.installed, trace):
            yield f"took {', '.join(built)} from the installed copy, as the checkout lacks it"


def _ran_checkout(setting: Setting, trace: Trace) -> str:
    """Say why a run under `--installed` does not count, if it imported the checkout."""
    for name in setting.installed if setting.runs_installed else ():
        for folder in setting.import_path:
            stem = os.path.realpath(os.path.join(folder, name))
            if f"{stem}.py" in trace.read or os.path.join(stem, "__init__.py") in trace.read:
                return (
                    f"it imported the checkout's {name} and not the installed one, as a script "
                    f"in {folder} does; start it from another folder, or with `python -P`"
                )
    return ""
