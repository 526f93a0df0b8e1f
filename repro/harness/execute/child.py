"""The inside of a run's own process, which does one task and ends."""

import os
import pickle
import sys
from typing import NoReturn

from repro.harness.execute.call import attempts, enter
from repro.harness.execute.compiled import Compiled
from repro.harness.execute.task import Reply, Task
from repro.harness.provenance.tracing import Tracer


def carry_out(
    task: Task, tracer: Tracer, replies: int, compiled: Compiled | None = None
) -> NoReturn:
    """Write each replicate's results to the file `replies`, then a reply, and exit."""
    own_id = os.getpid()
    reply = Reply()
    try:
        enter(task.setting)
        tracer.begin(task.setting.package)
        if "numpy.random" in sys.modules:  # Forked runs must not share its global state.
            sys.modules["numpy.random"].seed()
        for outcome in attempts(task, tracer.note_written, compiled):
            if os.getpid() != own_id:  # The run forked, and this is its child.
                os._exit(0)
            if isinstance(outcome, Reply):
                reply = outcome._replace(exception=None)
            else:
                _send(replies, outcome)
    except KeyboardInterrupt:
        reply = Reply(error="the run raised KeyboardInterrupt")
    _send(replies, reply._replace(trace=tracer.end()))
    os._exit(0)


def _send(file: int, message: object) -> None:
    rest = memoryview(pickle.dumps(message))
    while rest:
        rest = rest[os.write(file, rest) :]


def main(replies: str) -> NoReturn:
    """Do the task that is on standard input, in a process that was started afresh."""
    task = pickle.load(sys.stdin.buffer)
    flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
    carry_out(task, Tracer(), os.open(replies, flags))
