"""The outside of a worker: start it, feed it tasks, and read what came of them."""

import io
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from repro.harness import limits
from repro.harness.execute import supervisor
from repro.harness.execute.processes import kill_tree, python_command
from repro.harness.execute.supervisor import READY, Ending, take_output
from repro.harness.execute.task import Reply, Task

CAN_FORK = sys.platform == "linux"
"""macOS has `fork` too, but its system libraries crash in a forked child."""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_SECONDS_TO_STOP = 2


class Worker:
    """Runs tasks one at a time, each in a clean process. Its supervisor is started on need."""

    def __init__(self, threads: int) -> None:
        limited = any(name in os.environ for name in _THREAD_LIMITS)
        self._environment = dict.fromkeys(() if limited else _THREAD_LIMITS, str(threads))
        self._environment |= os.environ
        self._process: _Process | None = None
        self._closed = False
        self._changing = threading.Lock()

    def run(self, batch: list[Task]) -> Iterator[tuple[Task, Reply]]:
        """Yield a reply for each task, unless the worker is closed meanwhile."""
        for (_, has_outputs), alike in groupby(
            batch, lambda t: (t.setting.preload, bool(t.outputs))
        ):
            if not has_outputs:
                yield from self._run(list(alike))
                continue
            from repro.harness.execute.files import prepared

            for task in alike:
                with prepared(task) as ready:
                    replies = list(self._run([ready]))
                yield from replies

    def _run(self, tasks: list[Task]) -> Iterator[tuple[Task, Reply]]:
        while tasks and (process := self._ready(tasks[0].setting.preload)):
            done = 0
            for pair in process.run(tasks):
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
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  (closed with the process)
        handle, self._replies = tempfile.mkstemp(prefix="repro-")
        os.close(handle)
        arguments = "fork" if CAN_FORK else "spawn", self._replies, str(limits.OUTPUT_BYTES)
        self._child = subprocess.Popen(
            python_command(supervisor.__name__, *arguments),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            start_new_session=True,
        )

    def run(self, tasks: list[Task]) -> Iterator[tuple[Task, Reply]]:
        """Yield the replies. If the supervisor is lost, stop after the task that it had."""
        assert self._child.stdin and self._child.stdout
        task = tasks[0]
        try:
            pickle.dump(tasks, self._child.stdin)
            self._child.stdin.flush()
            self._greeted = self._greeted or any(t.endswith(READY) for t in self._child.stdout)
            for task in tasks:
                yield task, _reply(pickle.load(self._child.stdout))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._stop()
            output = "" if self._log.closed else take_output(self._log.fileno())
            error = f"the worker {_how(self._child.returncode)} before the run returned results"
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
        with suppress(OSError):
            os.unlink(self._replies)


def _reply(ending: Ending) -> Reply:
    """Put together what a run's process wrote and how it ended."""
    written, code, cause, output, seconds = ending
    stream, messages = io.BytesIO(written), []
    with suppress(EOFError, pickle.UnpicklingError):
        while stream.tell() < len(written):
            messages.append(pickle.load(stream))
    has_replied = bool(messages) and isinstance(messages[-1], Reply)
    reply = messages.pop() if has_replied else Reply()
    if not cause and not has_replied:
        cause = f"the process {_how(code)} before the run returned results"
    return Reply(messages, cause or reply.error, reply.is_skip, reply.trace, output, seconds)


def _how(code: int | None) -> str:
    if code and -code in list(signal.Signals):
        return f"crashed with {signal.Signals(-code).name} ({signal.strsignal(-code)})"
    return f"exited with code {code}"
