"""The outside of a worker: start it, feed it tasks, and read what came of them."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby

from repro.harness import limits
from repro.harness.execute import supervisor
from repro.harness.execute.processes import kill_tree, python_command
from repro.harness.execute.supervisor import READY, how_it_ended, take_output
from repro.harness.execute.task import Reply, Task
from repro.harness.execute.workspace import system
from repro.harness.files import new_temporary_folder, remove_folder

CAN_FORK = sys.platform == "linux"
"""macOS has `fork` too, but its system libraries crash in a forked child."""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_SECONDS_TO_STOP = 2


def can_contain() -> bool:
    """Say whether a run with `offline: true` can be contained on this machine."""
    command = python_command(system.__name__)
    return CAN_FORK and subprocess.run(command, capture_output=True).returncode == 0


class Worker:
    """Runs tasks one at a time, each in a clean process. Its supervisor is started on need.

    `announce` is told the name of each step as it starts.
    """

    def __init__(self, threads: int, announce: Callable[[str], object] = len) -> None:
        self._announce = announce
        limited = any(name in os.environ for name in _THREAD_LIMITS)
        self._environment = dict.fromkeys(() if limited else _THREAD_LIMITS, str(threads))
        self._environment |= os.environ
        if os.environ.get("REPRO_CACHE"):  # A worker changes its working folder.
            self._environment["REPRO_CACHE"] = os.path.abspath(os.environ["REPRO_CACHE"])
        self._process: _Process | None = None
        self._closed = False
        self._changing = threading.Lock()

    def run(self, batch: list[Task]) -> Iterator[tuple[Task, Reply]]:
        """Yield a reply for each task, unless the worker is closed meanwhile."""
        for _, alike in groupby(batch, lambda task: task.setting.preload):
            yield from self._run(list(alike))

    def _run(self, tasks: list[Task]) -> Iterator[tuple[Task, Reply]]:
        while tasks and (process := self._ready(tasks[0].setting.preload)):
            done = 0
            for pair in process.run(tasks, self._announce):
                done += 1
                yield pair
            tasks = tasks[done:]

    def _ready(self, preload: tuple[str, ...]) -> "_Process | None":
        """Return a supervisor that has loaded no library but these."""
        with self._changing:
            old = self._process
            if old and (old.is_stopped or not old.preloaded.issubset(preload)):
                old.close()
                self._process = None
            if self._closed:
                return None
            self._process = self._process or _Process(self._environment)
            self._process.preloaded.update(preload if CAN_FORK else ())
            return self._process

    def close(self) -> None:
        """Stop at once, even in mid-task. It is safe to call from any thread."""
        with self._changing:
            self._closed = True
            if self._process:
                self._process.close()


class _Process:
    """One supervisor."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.preloaded: set[str] = set()
        self.is_stopped = False
        self._greeted = False
        self._stopping = threading.Lock()
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115  (see `close`)
        self._folder = new_temporary_folder()
        arguments = "fork" if CAN_FORK else "spawn", self._folder, str(limits.OUTPUT_BYTES)
        self._child = subprocess.Popen(
            python_command(supervisor.__name__, *arguments),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            start_new_session=True,
        )

    def run(
        self, tasks: list[Task], announce: Callable[[str], object]
    ) -> Iterator[tuple[Task, Reply]]:
        """Yield the replies. If the supervisor is lost, stop after the task that it had."""
        assert self._child.stdin and self._child.stdout
        task = tasks[0]
        try:
            pickle.dump(tasks, self._child.stdin)
            self._child.stdin.flush()
            self._greeted = self._greeted or any(t.endswith(READY) for t in self._child.stdout)
            for task in tasks:
                while isinstance(message := pickle.load(self._child.stdout), str):
                    announce(message)
                attempts, reply = message
                yield task, reply._replace(attempts=list(map(pickle.loads, attempts)))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._stop()
            output = "" if self._log.closed else take_output(self._log.fileno())
            error = (
                f"the worker {how_it_ended(self._child.returncode)} before the run returned results"
            )
            yield task, Reply(error=error, output=output)

    def _stop(self) -> None:
        assert self._child.stdin
        with self._stopping:
            if self.is_stopped:
                return
            self.is_stopped = True
            if sys.platform != "win32":
                self._child.terminate()
                with suppress(OSError):
                    self._child.stdin.close()
                timer = threading.Timer(_SECONDS_TO_STOP, self._child.kill)
                timer.start()
                self._child.wait()
                timer.cancel()
            if self._child.returncode not in (0, -signal.SIGTERM):
                kill_tree(self._child.pid)
                self._child.wait()

    def close(self) -> None:
        self._stop()
        for stream in (self._child.stdin, self._child.stdout, self._log):
            with suppress(OSError):
                assert stream
                stream.close()
        remove_folder(self._folder)
