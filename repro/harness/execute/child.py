"""The inside of a run's own process, which does one task and ends."""

import os
import pickle
import sys
from typing import NoReturn

from repro.harness.execute.call import Call, enter
from repro.harness.execute.compiled import Compiled
from repro.harness.execute.task import Reply, Task
from repro.harness.execute.workspace.bounds import OutOfBounds
from repro.harness.provenance.tracing import Tracer


def carry_out(
    task: Task, tracer: Tracer, replies: int, compiled: Compiled | None, *, is_observed: bool
) -> NoReturn:
    """Do a task and exit.

    The file `replies` gets pickles: each replicate's results as bytes, the name of each step as it
    starts, and last a `Reply`.
    """
    own_id = os.getpid()

    def send(message: object) -> None:
        if os.getpid() != own_id:  # The run forked, and this is its child.
            os._exit(0)
        _write(replies, message)

    def stop(cause: OutOfBounds) -> NoReturn:
        _write(replies, Reply(breach=cause.breach))
        os._exit(0)

    if task.offline:
        from repro.harness.execute.workspace.containment import drop_secrets

        drop_secrets(task.env)
    enter(task.setting)
    stop_measuring = task.setting.coverage.start() if task.setting.coverage else list
    if "numpy.random" in sys.modules:  # Forked runs must not share its global state.
        sys.modules["numpy.random"].seed()
    audit = None
    if not is_observed:
        from repro.harness.execute.auditing import Audit

        audit = Audit(task, stop, is_own_process=True)
    tracer.begin()
    try:
        reply = Call(task, send).run(lambda attempt: send(pickle.dumps(attempt)), compiled)
    except KeyboardInterrupt:
        reply = Reply(error="the run raised KeyboardInterrupt")
    trace = tracer.end()
    if compiled:  # The worker read it for this run.
        trace = trace._replace(read={compiled.code.co_filename: compiled.signature})
    trace = audit.end(trace) if audit else trace
    send(
        reply._replace(
            trace=trace, exception=None, warnings=tracer.warnings, lines=stop_measuring()
        )
    )
    os._exit(0)


def _write(file: int, message: object) -> None:
    rest = memoryview(pickle.dumps(message))
    while rest:
        rest = rest[os.write(file, rest) :]


def main(replies: str) -> NoReturn:
    """Do the task that is on standard input, in a process that was started afresh."""
    task = pickle.load(sys.stdin.buffer)
    flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
    carry_out(task, Tracer(), os.open(replies, flags), None, is_observed=False)
