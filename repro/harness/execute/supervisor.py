"""The inside of a worker: it gives each task a process, and outlives its crashes and hangs.

It runs no code of the user's, so it always notices when its parent has gone.
"""

import os
import pickle
import sys
import time
from typing import BinaryIO, NoReturn

from repro.harness import limits
from repro.harness.execute.processes import Forked, Processes, Spawned
from repro.harness.execute.task import Task

READY = b"\0repro worker ready\n"
_POLL_SECONDS = 0.05
_LOG = 2

Ending = tuple[bytes, int | None, str, str, float]
"""What the process wrote, its exit code, why it was stopped, what it printed, and its seconds."""


def main(how: str, replies_path: str, most_output: str) -> NoReturn:
    """Read batches of tasks from standard input, and write an ending for each task."""
    inbox, outbox = _take_pipes()
    replies = os.open(replies_path, os.O_RDWR | os.O_APPEND | getattr(os, "O_BINARY", 0))
    processes: Processes
    if how == "fork":
        os.unlink(replies_path)
        processes = Forked(replies, [inbox.fileno(), outbox.fileno()])
    else:
        processes = Spawned(replies_path)
    try:
        outbox.write(READY)
        outbox.flush()
        while True:
            for task in pickle.load(inbox):
                pickle.dump(_supervise(task, processes, replies, int(most_output)), outbox)
                outbox.flush()
    except (EOFError, BrokenPipeError, SystemExit):
        os._exit(0)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes out of a run's reach: its input is empty and its output is the log."""
    inbox, outbox = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(_LOG, 1)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    return os.fdopen(inbox, "rb"), os.fdopen(outbox, "wb")


def _supervise(task: Task, processes: Processes, replies: int, most_output: int) -> Ending:
    processes.start(task)
    started = time.monotonic()
    try:
        code, cause = _wait(task, processes, replies, most_output)
    finally:
        processes.finish()
    seconds = time.monotonic() - started
    return _take(replies, sys.maxsize), code, cause, take_output(_LOG), seconds


def _wait(
    task: Task, processes: Processes, replies: int, most_output: int
) -> tuple[int | None, str]:
    """Wait for the process. Each replicate that it hands in starts the timeout anew."""
    deadline, handed_in = time.monotonic() + task.timeout, 0
    while True:
        code = processes.wait(min(_POLL_SECONDS, max(0, deadline - time.monotonic())))
        if os.lseek(_LOG, 0, os.SEEK_END) > most_output:
            return None, f"the run printed over the limit of {most_output:,} bytes"
        if code is not None:
            return code, ""
        if (size := os.fstat(replies).st_size) > handed_in:
            deadline, handed_in = time.monotonic() + task.timeout, size
        elif time.monotonic() > deadline:
            return None, f"the run timed out after {task.timeout:g} s; `timeout:` sets the limit"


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
