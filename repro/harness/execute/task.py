"""What passes between the session and wherever runs take place."""

from collections.abc import Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from repro.harness.execute.workspace.bounds import Bounds, Breach
from repro.harness.provenance.trace import Trace
from repro.harness.results.outputs import Output
from repro.harness.results.values import Attempt

if TYPE_CHECKING:
    from repro.harness.execute.measuring import Lines, Measuring
    from repro.harness.results.record import Step
    from repro.package.launch import Environment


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
    editable: tuple[str, ...] = ()
    """Folders of the project that are on Python's own path, as after an editable install."""
    package: str | None = None
    """Where the function's package is installed, if that is outside the project."""
    preload: tuple[str, ...] = ()
    """Heavy libraries that its code imports, which the worker loads once before it forks."""
    stale: tuple[str, ...] = ()
    """Bytecode that Python would trust, though its source has changed."""
    copies: tuple[str, ...] = ()
    """Top-level modules of the project that are installed too."""
    installed: Mapping[str, str] = {}
    """Modules to take from the installed copy of the project, each with the folder that has it."""
    runs_installed: bool = False
    """Whether those are whole packages, for `--installed`, or only their built modules."""
    coverage: "Measuring | None" = None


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
    """A package's `command` is its one step."""
    software: "Environment | None" = None
    paths: Mapping[str, str] = {}
    env: tuple[str, ...] = ()
    offline: bool = False
    in_place: bool = False
    kept: str = ""
    """The folder in which to keep what the run writes and prints, if that is wanted."""

    # The worker fills these in.
    scratch: str = ""
    """An empty folder that lasts as long as the task. `{out}` is inside it."""
    bounds: Bounds = Bounds()
    is_contained: bool = False

    @property
    def first(self) -> int:
        return self.replicates.start if self.replicates else 0

    @property
    def folders(self) -> tuple[str, ...]:
        """The project's folders, as the run sees them."""
        return self.bounds.private or self.bounds.originals or (self.setting.root,)

    @property
    def runs_code(self) -> bool:
        return bool(self.function or self.command or self.test or self.steps)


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
    steps: Sequence["Step"] = ()
    software: Mapping[str, str] = {}
    notes: Sequence[str] = ()
    warnings: Sequence[tuple[str, str, str, int]] = ()
    digests: Mapping[str, tuple[int, str]] = {}
    """The size and the SHA-256 of each output's file, by the output's key."""
    written: Sequence[str] | None = None
    """The names of the files in the task's `kept` folder, or None if nothing was kept."""
    maybe_read: Sequence[str] = ()
    """With `written`, where reads are not observed: the user's files that it may have read."""
    lines: Sequence["Lines"] = ()
    """What coverage.py measured."""
    breach: Breach | None = None


Replies = Generator[list[tuple[Task, Reply]], None, None]


class Runner(Protocol):
    step: str
    """The name of the step that started last."""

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
