"""The process that forks each run, holds the heavy libraries, and ends what a run leaves behind.

After a fork, each page that the parent touches is copied again. So this process does little else,
and the supervisor, which does much, never forks. Linux only.
"""

import gc
import os
import pickle
import signal
import struct
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from repro.harness.execute.child import carry_out
from repro.harness.execute.compiled import Compiled, compile_module
from repro.harness.execute.task import Setting, Task
from repro.harness.execute.workspace.containment import leave_network
from repro.harness.linux import libc
from repro.harness.provenance.tracing import Tracer

PREPARE, RUN = b"p", b"r"
NUMBER = struct.Struct("i")
_SET_CHILD_SUBREAPER = 36


class Channels(NamedTuple):
    """The files between the supervisor and the forker."""

    orders: int
    """A pipe with a byte for each order."""
    task: int
    """A file with a pickle: the setting and folder to prepare for, or the rest of a task to run."""
    answers: int
    """A pipe with a number once prepared, and for a run its process id and then its exit code."""
    replies: int


def serve(channels: Channels, join: Callable[[bool], object], *, is_observed: bool) -> NoReturn:
    """Follow orders until there are no more.

    `join` moves this process into the supervisor's present mounts or, given False, out of them.
    """
    libc.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Orphans become our children.
    tracer, compiled, setting = Tracer(), None, None
    while order := os.read(channels.orders, 1):
        if order == PREPARE:
            setting, folder = _read(channels.task)
            join(False)
            compiled = _prepare(setting, tracer)
            join(True)
            with suppress(OSError):  # The run will meet the same error, and report it.
                os.chdir(folder)
            os.write(channels.answers, NUMBER.pack(0))
        elif child := os.fork():
            os.write(channels.answers, NUMBER.pack(child))
            status = os.waitpid(child, 0)[1]
            _end_orphans()
            os.write(channels.answers, NUMBER.pack(os.waitstatus_to_exitcode(status)))
        else:
            _run(channels, setting, tracer, compiled, is_observed)
    os._exit(0)


def _read(file: int) -> Any:
    return pickle.loads(os.pread(file, os.lseek(file, 0, os.SEEK_END), 0))


def _prepare(setting: Setting, tracer: Tracer) -> Compiled | None:
    """Load the libraries that runs with this setting need, and compile their first module."""
    for name in setting.preload:
        with suppress(Exception):  # The run will meet the same error, and report it.
            import_module(name)
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", module=__name__)
    is_own = setting.module in setting.shadowed and setting.module not in setting.installed
    compiled = compile_module(setting.module, setting.import_path) if is_own else None
    tracer.settle()
    gc.freeze()  # A collection in a child would copy every page that it looks at.
    return compiled


def _run(
    channels: Channels, setting: Any, tracer: Tracer, compiled: Compiled | None, is_observed: bool
) -> None:
    try:
        os.setpgid(0, 0)
        job, *rest = _read(channels.task)
        task = Task(job, setting, *rest)
        for file in channels[:3]:
            os.close(file)
        if task.is_contained:
            leave_network()
        carry_out(task, tracer, channels.replies, compiled, is_observed=is_observed)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _end_orphans() -> None:
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in _children():
                    with suppress(OSError):
                        os.kill(child, signal.SIGKILL)
                libc.usleep(1000)
    except ChildProcessError:  # None is left.
        return


def _children() -> list[int]:
    """List this process's children. psutil would stay loaded, and so be in every later run."""
    found = []
    for entry in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError, IndexError), open(f"/proc/{entry}/stat", "rb") as facts:
            if int(facts.read().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(entry))
    return found
