"""Group cases into jobs, one for each distinct run, and split jobs into tasks."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from repro.harness import limits
from repro.harness.data.finding import Located
from repro.harness.execute.task import Reply, Setting, Task
from repro.harness.project.home import Home
from repro.harness.provenance.dependencies import Scope
from repro.harness.provenance.trace import merge
from repro.harness.results.outputs import Output
from repro.harness.results.record import Step, block_size
from repro.harness.spec.case import Case, Run, scope_of

if TYPE_CHECKING:
    from repro.package.launch import Environment


@dataclass(slots=True, eq=False)
class Job:
    """One execution, which all its `cases` share. It reads the outputs of all of them."""

    key: str
    """Names the run in any checkout of its project."""
    run: Run
    cases: list[Case] = field(default_factory=list)
    outputs: dict[Output, None] = field(default_factory=dict)
    data: Located = field(default_factory=Located)
    software: "Environment | None" = None
    needs_files: bool = False
    """Whether its record is of no use without the files that the run wrote."""
    kept: str = ""
    """The folder in which those are to be kept, if they are."""

    @property
    def local_key(self) -> str:
        """Names the run among all the projects on this machine."""
        return f"{self.key} {self.run.home.root}"

    @property
    def scope(self) -> Scope:
        return scope_of([self.run])


def plan(cases: Iterable[Case], *, installed: bool = False) -> tuple[list[Job], list[list[Job]]]:
    """Return the distinct jobs, and for each case the job of each of its runs."""
    jobs: dict[tuple[str, str], Job] = {}
    needs = []
    for case in cases:
        needed = []
        for _, run in case.runs:
            key = _key(run) + " installed" * installed
            job = jobs.get((key, run.home.root))
            if job is None:
                job = jobs[key, run.home.root] = Job(key, run)
            job.cases.append(case)
            job.outputs.update(dict.fromkeys(run.outputs))
            needed.append(job)
        needs.append(needed)
    return list(jobs.values()), needs


def _key(run: Run) -> str:
    """Cases that name other outputs of the same program still share it, so it runs only once."""
    outputs = run.outputs if run.only_reads else bool(run.outputs) or run.is_of_a_paper
    data = {name: (entry.path, entry.sha256) for name, entry in run.data.items()}
    facts = run._replace(data={}, outputs=())[:-1], data, outputs, _folder(run.home)
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:24]


@cache
def _folder(home: Home) -> str:
    return os.path.relpath(home.folder, home.root).replace(os.sep, "/")


def tasks_of(number: int, job: Job, setting: Setting) -> list[Task]:
    """Make the job's one task, or one for each block of its replicates."""
    run = job.run
    data = {name: str(path) for name, path in job.data.paths.items()}
    what = run.function, run.command, run.test, run.params, data, tuple(job.outputs)
    is_a_package = run.command and (run.is_of_a_paper or run.software or run.paths)
    task = Task(
        number,
        setting,
        run.folder,
        *what,
        run.timeout,
        run.seed,
        steps=(run.command,) if is_a_package else run.steps,
        software=job.software,
        paths=run.paths,
        env=run.env,
        offline=run.offline,
        in_place=run.in_place,
        kept=job.kept,
    )
    if not run.replicates:
        return [task]
    size = block_size(run.replicates) if run.function else 1  # A program may leave files behind.
    replicates = range(run.replicates)
    blocks = (replicates[n : n + size] for n in replicates[::size])
    return [task._replace(replicates=b, kept="" if b.start else task.kept) for b in blocks]


class Blocks:
    """Collects the replies for one random job, in any order, and joins them in the right one."""

    def __init__(self, replicates: int) -> None:
        self._replicates = replicates
        self._replies: dict[int, Reply] = {}
        self._joined: list[Reply] = []
        self._next = 0

    def add(self, task: Task, reply: Reply) -> Reply | None:
        """Return the job's whole reply, once no block that could change it is still to come."""
        self._replies[task.first] = self._checked(reply)
        while self._next in self._replies:
            block = self._replies.pop(self._next)
            self._joined.append(block)
            self._next += len(block.attempts)
            if block.error:
                return self._whole(block, f"replicate {self._next}: {block.error}")
        return self._whole(self._joined[0], "") if self._next == self._replicates else None

    def _checked(self, reply: Reply) -> Reply:
        for attempt in reply.attempts[:1]:
            parts = [attempt.returned, *attempt.files.values()]
            size = sum(len(part.values) for part in parts if not isinstance(part, str))
            if size * self._replicates > (most := limits.REPLICATED_RESULTS):
                return Reply(error=f"replicates times results is over the limit of {most:,}")
        return reply

    def _whole(self, shown: Reply, error: str) -> Reply:
        return shown._replace(
            attempts=[attempt for block in self._joined for attempt in block.attempts],
            error=error,
            trace=merge([block.trace for block in self._joined]),
            warnings=list(dict.fromkeys(w for block in self._joined for w in block.warnings)),
            steps=max((block.steps for block in self._joined), key=_failures),
            seconds=sum(block.seconds for block in self._joined),
        )


def _failures(steps: Sequence[Step]) -> int:
    return sum(bool(step.error) for step in steps)
