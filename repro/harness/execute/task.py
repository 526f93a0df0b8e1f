"""What passes between the session and wherever runs take place."""

from collections.abc import Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from repro.harness.provenance.tracing import Trace
from repro.harness.results.outputs import Output
from repro.harness.results.values import Attempt

if TYPE_CHECKING:
    from repro.harness.spec.package import Software


class Setting(NamedTuple):
    """What a process must know before it loads a run's code. Many tasks share one."""

    root: str
    import_path: tuple[str, ...]
    module: str = ""
    """The top-level module of the function."""
    shadowed: tuple[str, ...] = ()
    """Top-level modules of the project, which take the place of any that are loaded already."""
    exported: tuple[str, ...] = ()
    """Folders for PYTHONPATH, so that a child does not import an installed copy of the project."""
    package: str | None = None
    """Where the function's package is installed, if that is outside the project."""
    preload: tuple[str, ...] = ()
    """Heavy libraries that its code imports, which the worker loads once before it forks."""


class Task(NamedTuple):
    """The work of one process: a run, or a block of its replicates."""

    job: int
    """Tells the session which run this is."""
    setting: Setting
    folder: str
    function: str
    command: tuple[str, ...]
    test: str
    params: Mapping[str, Any]
    data: Mapping[str, str]
    outputs: tuple[Output, ...]
    timeout: float
    seed: int = 0
    replicates: range | None = None
    steps: tuple[str | tuple[str, ...], ...] = ()
    software: "Software | None" = None
    paths: Mapping[str, str] = {}
    scratch: str = ""
    """An empty folder that lasts as long as the task, for `{out}`."""

    @property
    def first(self) -> int:
        return self.replicates.start if self.replicates else 0


class Reply(NamedTuple):
    """What came of a task. With an `error`, `attempts` has the replicates that came before it."""

    attempts: Sequence[Attempt] = ()
    error: str = ""
    is_skip: bool = False
    """Whether the error is that pytest skipped the test."""
    trace: Trace = Trace()
    output: str = ""
    seconds: float = 0
    exception: BaseException | None = None


Replies = Generator[list[tuple[Task, Reply]], None, None]


class Runner(Protocol):
    def __call__(self, tasks: list[Task]) -> Replies:
        """Yield the replies so far, several times a second even if there are none.

        Once a block of replicates has ended in an error, the later blocks may be left out.
        """

    def close(self) -> None:
        """Leave no process behind."""


class Failures:
    """The first block of each run that ended in an error."""

    def __init__(self) -> None:
        self._first: dict[int, int] = {}

    def note(self, task: Task, reply: Reply) -> None:
        if reply.error:
            self._first[task.job] = min(task.first, self._first.get(task.job, task.first))

    def is_moot(self, task: Task) -> bool:
        """Say whether the run's error is settled, whatever this task would give."""
        return task.first > self._first.get(task.job, task.first)
