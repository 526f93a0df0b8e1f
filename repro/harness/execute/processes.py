"""Give a task a clean process, and end all that it started. `forked` has the way on Linux."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import Any, Protocol

from repro.harness.execute.task import Task
from repro.harness.provenance.trace import Trace


def python_command(module: str, *arguments: str) -> list[str]:
    """Spell the command that calls a module's `main` in a Python with our import path."""
    code = (
        f"import sys; sys.path[:] = {[os.path.abspath(entry) for entry in sys.path]!r}; "
        f"arguments = sys.argv[1:]; del sys.argv[1:]; from {module} import main; main(*arguments)"
    )
    return [sys.executable, "-u", "-X", "faulthandler", "-c", code, *arguments]


class Processes(Protocol):
    """Runs one task at a time."""

    is_observing: bool

    def start(self, task: Task) -> None: ...

    def wait(self, seconds: float) -> int | None:
        """Return the exit code, or None if it is still running. Raises SystemExit to stop."""

    def finish(self) -> Trace | None:
        """Kill the task's process and all that it started, and return what was observed of them."""

    def close(self) -> None: ...


class Spawned:
    """Starts a new Python for each task, where forking is missing or is not safe."""

    is_observing = False

    def __init__(self, replies: str) -> None:
        import psutil

        self._replies = replies
        self._parent = psutil.Process(os.getppid())
        self._child: Any = None
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def start(self, task: Task) -> None:
        import subprocess

        command = python_command("repro.harness.execute.child", self._replies)
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, process_group=_own_group())
        with suppress(OSError), self._child.stdin as pipe:
            pickle.dump(task, pipe)

    def wait(self, seconds: float) -> int | None:
        import subprocess

        import psutil

        if not self._parent.is_running() or self._parent.status() == psutil.STATUS_ZOMBIE:
            raise SystemExit
        with suppress(subprocess.TimeoutExpired):
            return int(self._child.wait(seconds))
        return None

    def finish(self) -> None:
        if self._child.poll() is None:
            kill_tree(self._child.pid)
        if _own_group() is not None:
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()

    def close(self) -> None:
        """No process outlasts its task."""


def _own_group() -> int | None:
    return None if sys.platform == "win32" else 0


def kill_tree(top: int) -> None:
    """Kill a process, its descendants, and the orphans in a session that it leads."""
    import psutil

    family = []
    with suppress(psutil.Error):
        family = [psutil.Process(top), *psutil.Process(top).children(recursive=True)]
    for process in psutil.process_iter() if sys.platform != "win32" else ():
        with suppress(OSError):
            if os.getsid(process.pid) == top:
                family.append(process)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
