"""The inside of a run's own process, which does one task and ends."""

import os
import pickle
import sys
from typing import NoReturn

from repro.harness.execute.call import Call, enter
from repro.harness.execute.compiled import Compiled
from repro.harness.execute.task import Reply, Task
from repro.harness.execute.workspace.bounds import OutOfBounds
from repro.harness.provenance.trace import Trace
from repro.harness.provenance.tracing import Tracer


def carry_out(
    task: Task, tracer: Tracer, replies: int, compiled: Compiled | None, *, is_observed: bool
) -> NoReturn:
    """Do a task and exit.

    The file `replies` gets pickles: each replicate's results as bytes, the name of each step as it
    starts, and last the fields of a `Reply` with those of its `Trace`.
    """
    own_id = os.getpid()

    def send(message: object) -> None:
        if os.getpid() != own_id:  # The run forked, and this is its child.
            os._exit(0)
        _write(replies, message)

    def stop(cause: OutOfBounds) -> NoReturn:
        _write(replies, _as_tuples(Reply(breach=cause.breach), Trace()))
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
    # The forker read the first module for this run.
    trace = tracer.end({compiled.code.co_filename: compiled.signature} if compiled else {})
    if reply.exception or tracer.warnings or task.setting.coverage:
        reply = reply._replace(exception=None, warnings=tracer.warnings, lines=stop_measuring())
    send(_as_tuples(reply, audit.end(trace) if audit else trace))
    os._exit(0)


def _as_tuples(reply: Reply, trace: Trace) -> tuple[object, ...]:
    """Spell a reply in plain tuples, since pickling a class is dear in a fork."""
    return tuple(None if field is reply.trace else field for field in reply), tuple(trace)


def _write(file: int, message: object) -> None:
    rest = memoryview(pickle.dumps(message))
    while rest:
        rest = rest[os.write(file, rest) :]


def main(replies: str) -> NoReturn:
    """Do the task that is on standard input, in a process that was started afresh."""
    task = pickle.load(sys.stdin.buffer)
    flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
    carry_out(task, Tracer(), os.open(replies, flags), None, is_observed=False)
