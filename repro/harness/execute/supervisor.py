"""The inside of a worker: it gives each task a process, and outlives its crashes and hangs.

It runs no code of the user's, so it always notices when its parent has gone.
"""

import io
import os
import pickle
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import BinaryIO, NoReturn

from repro.harness import limits
from repro.harness.execute.processes import Processes, Spawned
from repro.harness.execute.task import Reply, Task
from repro.harness.execute.workspace.bounds import OutOfBounds
from repro.harness.execute.workspace.private import PrivateRuns
from repro.harness.execute.workspace.system import own_mounts
from repro.harness.files import mutex, remove_folder
from repro.harness.provenance.trace import Trace, with_files

READY = b"\0repro worker ready\n"
_POLL_SECONDS = 0.05
_SECONDS_BETWEEN_STEPS = 60
"""Each step is timed out by the run's own process, which then needs time to look at its logs."""
_LOG = 2


def main(how: str, folder: str, most_output: str) -> NoReturn:
    """Read batches of tasks from standard input.

    For each task, write the name of each step as it starts, then the pickled results of the
    replicates with the rest of the reply. `folder` is for the worker's temporary files.
    """
    inbox, outbox = _take_pipes()
    parent, replies_path = os.getppid(), os.path.join(folder, "replies")
    flags = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
    replies = os.open(replies_path, flags)
    processes: Processes
    if how == "fork":
        from repro.harness.execute.forked import Forked

        mounts = own_mounts()
        processes = Forked(replies, [inbox.fileno(), outbox.fileno()], mounts)
    else:
        mounts, processes = None, Spawned(replies_path)
    private = PrivateRuns(folder, mounts, is_observed=processes.is_observing)
    supervisor = _Supervisor(processes, replies, outbox, int(most_output))
    try:
        outbox.write(READY)
        outbox.flush()
        while True:
            for task in pickle.load(inbox):
                supervisor.send(supervisor.finished(task, private))
    except (EOFError, BrokenPipeError, SystemExit) as cause:
        processes.close()
        if _is_orphan(parent):  # Else the parent does it.
            private.close()
            remove_folder(folder)
        os._exit(bool(getattr(cause, "code", 0)))


def _is_orphan(parent: int) -> bool:
    """Say whether the parent has gone. It closes the pipes only after a signal to stop."""
    was_asked = sys.platform == "linux" and signal.SIGTERM in signal.sigpending()
    return os.getppid() != parent or not was_asked


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes out of a run's reach: its input is empty and its output is the log."""
    inbox, outbox = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(_LOG, 1)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    return os.fdopen(inbox, "rb"), os.fdopen(outbox, "wb")


class _Supervisor:
    def __init__(
        self, processes: Processes, replies: int, outbox: BinaryIO, most_output: int
    ) -> None:
        self._processes, self._replies, self._outbox = processes, replies, outbox
        self._most_output = most_output
        self._attempts: list[bytes] = []

    def send(self, message: object) -> None:
        pickle.dump(message, self._outbox)
        self._outbox.flush()

    def finished(self, task: Task, private: PrivateRuns) -> tuple[list[bytes], Reply]:
        """Carry out a task in its workspace, and keep what it printed if that is wanted."""
        with ExitStack() as held:
            if task.in_place:  # Such runs take turns, also across processes.
                with suppress(OSError):
                    held.enter_context(mutex(task.setting.root))
            reply = private.run(task, self._carry_out)
        if reply.written is not None:
            reply = _keep_console(task, reply)
        attempts, self._attempts = self._attempts, []
        return attempts, reply._replace(output=take_output(_LOG))

    def _carry_out(self, task: Task) -> Reply:
        _take(_LOG, 0)  # It may be starting again.
        code, cause, breach = None, "", None
        self._processes.start(task)
        started = time.monotonic()
        try:
            code, cause = self._wait(task)
        except OutOfBounds as stop:
            breach = stop.breach
        finally:
            seen = self._processes.finish()
        seconds = time.monotonic() - started
        messages = list(_unpickled(_take(self._replies, sys.maxsize)))
        self._attempts = [each for each in messages if isinstance(each, bytes)]
        if ending := next((each for each in messages if isinstance(each, tuple)), None):
            reply, trace = Reply(*ending[0]), Trace(*ending[1])
        else:
            error = f"the process {how_it_ended(code)} before the run returned results"
            reply, trace = Reply(error=error), Trace()
        return reply._replace(
            error=cause or reply.error,
            trace=with_files(trace, seen) if seen else trace,
            seconds=seconds,
            breach=breach or reply.breach,
        )

    def _wait(self, task: Task) -> tuple[int | None, str]:
        """Wait for the process. Each replicate and each step starts the timeout anew."""
        allowed = task.timeout + _SECONDS_BETWEEN_STEPS * bool(task.steps)
        deadline, handed_in = time.monotonic() + allowed, 0
        while True:
            code = self._processes.wait(min(_POLL_SECONDS, max(0, deadline - time.monotonic())))
            if os.fstat(_LOG).st_size > self._most_output:
                return None, f"the run printed over the limit of {self._most_output:,} bytes"
            if code is not None:
                return code, ""
            if (size := os.fstat(self._replies).st_size) > handed_in:
                if task.steps:
                    self._pass_on_steps(handed_in, size)
                deadline, handed_in = time.monotonic() + allowed, size
            elif time.monotonic() > deadline:
                return (
                    None,
                    f"the run timed out after {task.timeout:g} s; `timeout:` sets the limit",
                )

    def _pass_on_steps(self, start: int, end: int) -> None:
        os.lseek(self._replies, start, os.SEEK_SET)
        for message in _unpickled(os.read(self._replies, end - start)):
            if isinstance(message, str):
                self.send(message)


def _unpickled(written: bytes) -> Iterator[object]:
    """Yield the whole messages. A process that was killed may have left part of one."""
    stream = io.BytesIO(written)
    with suppress(Exception):
        while stream.tell() < len(written):
            yield pickle.load(stream)


def _keep_console(task: Task, reply: Reply) -> Reply:
    from repro.harness.results.record import RunFiles

    try:
        os.makedirs(task.kept, exist_ok=True)
        os.lseek(_LOG, 0, os.SEEK_SET)
        with RunFiles(task.kept).console.open("wb") as console:
            while piece := os.read(_LOG, 1 << 20):
                console.write(piece)
    except OSError as error:
        return Reply(error=f"cannot keep what the run printed: {error}")
    return reply


def how_it_ended(code: int | None) -> str:
    """Put a process's exit code into words."""
    if code and -code in list(signal.Signals):
        return f"crashed with {signal.Signals(-code).name} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


def take_output(log: int) -> str:
    """Return the end of what was written to the file `log`, and empty it."""
    is_cut = os.lseek(log, 0, os.SEEK_END) > limits.OUTPUT_KEPT
    text = _take(log, limits.OUTPUT_KEPT).decode(errors="replace")
    return f"[...]{text}" if is_cut else text


def _take(file: int, most: int) -> bytes:
    size = os.lseek(file, 0, os.SEEK_END)
    if not size:
        return b""
    os.lseek(file, max(0, size - most), os.SEEK_SET)
    pieces = []
    while piece := os.read(file, min(size, 1 << 24)):
        pieces.append(piece)
    os.ftruncate(file, 0)
    os.lseek(file, 0, os.SEEK_SET)
    return b"".join(pieces)
