"""Carry out jobs, and make a record of each."""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from functools import cache

from repro.harness.errors import short_path
from repro.harness.execute.jobs import Blocks, Job, tasks_of
from repro.harness.execute.setting import make_setting
from repro.harness.execute.task import Reply, Runner, Task
from repro.harness.files import signature
from repro.harness.provenance.bytecode import remove_stale_bytecode
from repro.harness.provenance.dependencies import Inputs
from repro.harness.provenance.tracker import Finished, Tracker, made_by
from repro.harness.results.record import Record

Progress = Callable[[int, int], None]
"""Told how many tasks are done, and how many there are."""
Recorded = list[tuple[Job, Record]]

_PAUSE_FACTOR = 10
"""Records are made in groups, so that looking at the project takes a tenth of the time."""
_LEAST_PAUSE = 0.1


class Recorder:
    """Runs jobs on a runner.

    `documents` has the signature that each published file had when it was read.
    """

    def __init__(self, runner: Runner, tracker: Tracker, documents: Mapping[str, str]) -> None:
        self._runner, self._tracker, self._documents = runner, tracker, documents
        self._setting = cache(make_setting)
        self._remove_stale_bytecode = cache(remove_stale_bytecode)

    def run(
        self,
        jobs: Sequence[Job],
        earlier: Mapping[Job, Record],
        is_tracked: bool,
        progress: Progress | None,
    ) -> Generator[Recorded, None, None]:
        """Yield records in groups as their runs end, and on an interrupt those that are left.

        `earlier` has the last records. Unless `is_tracked`, inputs are only data and libraries.
        """
        tasks = self._tasks(jobs, earlier)
        blocks = {n: Blocks(job.run.replicates) for n, job in enumerate(jobs) if job.run.replicates}
        waiting, ended, done, due = set(range(len(jobs))), [], 0, 0.0
        try:
            with closing(self._runner(tasks)) as news:
                for replies in news:
                    for task, reply in replies:
                        if task.job not in waiting:
                            continue
                        if whole := blocks[task.job].add(task, reply) if task.replicates else reply:
                            waiting.remove(task.job)
                            blocks.pop(task.job, None)
                            ended.append((jobs[task.job], whole))
                    done += len(replies)
                    if progress:
                        progress(done, len(tasks))
                    if ended and time.monotonic() >= due:
                        group, ended = ended, []
                        due = self._look_again() if is_tracked else 0
                        yield self._records(group, earlier, is_tracked)
        except KeyboardInterrupt:
            self._look_again()
            yield self._records(ended, earlier, is_tracked)
            raise
        self._look_again()
        stopped = Reply(error="the run was stopped before it gave results")
        yield self._records(ended + [(jobs[n], stopped) for n in waiting], earlier, is_tracked)

    def _look_again(self) -> float:
        """Have the tracker look at the project, and return when the next look is due."""
        return time.monotonic() + max(_LEAST_PAUSE, _PAUSE_FACTOR * self._tracker.look_again())

    def _tasks(self, jobs: Sequence[Job], earlier: Mapping[Job, Record]) -> list[Task]:
        """Put long runs first, and the rest so that workers seldom load a library twice."""
        ordered = []
        for number, job in enumerate(jobs):
            run = job.run
            self._remove_stale_bytecode(run.home.root)
            setting = self._setting(run.home, run.function, bool(run.replicates))
            seconds = earlier[job].seconds if job in earlier else 0
            is_long = seconds > (2 if setting.preload else 0.1)
            order = -seconds if is_long else 0, len(setting.preload), setting.preload
            ordered.append((order, tasks_of(number, job, setting)))
        return [task for _, tasks in sorted(ordered, key=lambda pair: pair[0]) for task in tasks]

    def _records(
        self, ended: list[tuple[Job, Reply]], earlier: Mapping[Job, Record], is_tracked: bool
    ) -> Recorded:
        records = []
        for job, reply in ended:
            error = reply.error or self._rewritten_document(job)
            if is_tracked:
                made = made_by(earlier[job].inputs) if job in earlier else frozenset()
                trace = reply.trace._replace(variables=[*reply.trace.variables, *job.run.env])
                finished = Finished(job.scope, trace, job.data, made, job.output_folders)
                inputs = self._tracker.inputs(finished)
            else:
                inputs = Inputs(job.data.digests, self._tracker.libraries(job.scope, reply.trace))
            attempts = () if error else reply.attempts
            record = Record(attempts, error, reply.is_skip, reply.output, reply.seconds, inputs)
            records.append((job, record._replace(exception=reply.exception) if error else record))
        return records

    def _rewritten_document(self, job: Job) -> str:
        for file in {file for case in job.cases for file in case.documents}:
            if signature(file) != self._documents[str(file)]:
                return (
                    f"{short_path(file)} holds published numbers and was written during the run, "
                    "so the run may be compared with itself; keep a copy of the published file"
                )
        return ""
