"""Run a task that has `outputs` or `steps`, and read only what this very run wrote."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from repro.harness import limits
from repro.harness.errors import ResultError
from repro.harness.execute.kinds.command import command_inputs, printed_results
from repro.harness.execute.task import Task
from repro.harness.execute.workspace.leftovers import was_touched
from repro.harness.files import is_below, remove_folder, signature
from repro.harness.results.flatten import flatten
from repro.harness.results.outputs import Output, match_log, read_output
from repro.harness.results.placeholders import fill, with_out
from repro.harness.results.values import Attempt, Results

_CLOCK_TICK = 0.02

Compute = Callable[[int | None, Mapping[str, Any]], Any]


def attempt_with_outputs(
    task: Task, replicate: int | None, compute: Compute
) -> tuple[Attempt, dict[str, tuple[int, str]]]:
    """Run once, if there is anything to run, and read the outputs.

    Returns the results, and the size and SHA-256 of each file that the run wrote as an output.
    """
    out = os.path.join(task.scratch, "out")
    remove_folder(out)
    os.mkdir(out)
    params = with_out(dict(task.params), out)
    names = {"out": out} | command_inputs(task, replicate, params)
    paths = {o: os.path.join(task.folder, fill(o.file, names)) for o in task.outputs if o.file}
    if not task.runs_code:
        return Attempt(files={o.key: read_file(o, path) for o, path in paths.items()}), {}
    leftovers = {path: _clear(path, task) for path in paths.values()}
    if any(leftovers.values()):  # A write must not get the same time as our own read of the file.
        time.sleep(_CLOCK_TICK)
    computed = compute(replicate, params if task.function else {"out": out} | params)
    files, digests = {}, {}
    for output in task.outputs:
        if not output.file:
            files[output.key] = _from_printed(output, computed)
            continue
        path = paths[output]
        files[output.key] = _unless_left_over(output, path, leftovers[path])
        if output.is_read and not isinstance(files[output.key], str):
            digests[output.key] = os.path.getsize(path), _sha256(path)
    if task.command and not task.steps:  # It is shown if the case fails, like all that is printed.
        sys.stderr.write(computed[-limits.OUTPUT_KEPT :].decode(errors="replace"))
    returned = Results()
    with suppress(ResultError):  # A run with outputs need not give results of its own.
        returned = flatten(computed) if task.function else printed_results(computed)
    return Attempt(returned, files), digests


def read_file(output: Output, path: str, start: int = 0) -> Results | str:
    """Return a file's results from the byte `start` on, or why it has none."""
    try:
        if not output.is_read:
            return Results()
        if not os.path.isfile(path):
            raise ResultError("there is no such file")
        return read_output(output, path, start)
    except (ResultError, OSError) as error:
        return _fault(output, error)


def _clear(path: str, task: Task) -> tuple[str, int, str] | None:
    """Remove an old output from the workspace.

    One that is in no workspace is the user's, and stays. Return its last write, size and digest.
    """
    folder, name = os.path.split(path)
    if is_below(os.path.join(os.path.realpath(folder), name), task.bounds.private):
        if os.path.isfile(path):
            os.remove(path)
    elif os.path.isfile(path):
        return _last_write(path), os.path.getsize(path), _sha256(path)
    return None


def _unless_left_over(output: Output, path: str, old: tuple[str, int, str] | None) -> Results | str:
    """Read an output, but nothing of it that was there before the run."""
    if not output.is_read or (old is None and os.path.isfile(path)):
        return read_file(output, path)
    if old is None or _last_write(path) in (old[0], "") or _is_touched(path, old):
        advice = "; if a build tool found it up to date, force the build, as `make -B` does"
        return _fault(output, "this run did not write it" + advice * bool(old))
    _, size, digest = old
    if not 0 < size < os.path.getsize(path) or _sha256(path, size) != digest:
        return read_file(output, path)
    if output.pattern:
        return read_file(output, path, size)
    return _fault(output, "this run only added to it, so its earlier part may be stale")


def _is_touched(path: str, old: tuple[str, int, str]) -> bool:
    is_same_file = _last_write(path).rpartition(":")[0] == old[0].rpartition(":")[0]
    return is_same_file and was_touched(os.stat(path)) and _sha256(path) == old[2]


def _last_write(path: str) -> str:
    """Return a file's signature less the time of its status, which `chmod` changes too."""
    return signature(path).rpartition(":")[0]


def _sha256(path: str, size: int = sys.maxsize) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while size and (chunk := file.read(min(size, 1 << 20))):
            digest.update(chunk)
            size -= len(chunk)
    return digest.hexdigest()


def _from_printed(output: Output, printed: bytes) -> Results | str:
    try:
        if len(printed) > limits.COMMAND_BYTES:
            raise ResultError(f"it is over the limit of {limits.COMMAND_BYTES:,} bytes")
        return match_log(output, printed)
    except ResultError as error:
        return _fault(output, error)


def _fault(output: Output, cause: object) -> str:
    return f"the output {output.name}, {output.file or 'what the command printed'}: {cause}"
