"""Run a task that has `outputs`, and read only what this very run wrote."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

from repro.harness import limits
from repro.harness.errors import ResultError
from repro.harness.execute.kinds.command import command_inputs, printed_results
from repro.harness.execute.task import Task
from repro.harness.files import mutex
from repro.harness.results.flatten import flatten
from repro.harness.results.outputs import Output, match_log, read_output
from repro.harness.results.placeholders import OUT, fill, with_out
from repro.harness.results.values import Attempt, Results

Compute = Callable[[Task, int | None, Mapping[str, Any]], Any]


class _Before(NamedTuple):
    """A file as it was before the run."""

    size: int
    inode: int
    modified: int
    digest: bytes


@contextmanager
def prepared(task: Task) -> Iterator[Task]:
    """Give a task its fresh folder, and keep other runs away from the paths that it writes.

    A script often writes more files than one case names, so a fixed path claims its whole folder.
    A path with a `{name}` in it claims only itself, and one in `{out}` claims nothing.
    """
    claims = set()
    for output in task.outputs if task.function or task.command else ():
        path = os.path.join(task.folder, fill(output.file, task.params))
        if output.file and OUT not in path:
            claims.add(os.path.realpath(path))
            if fill(output.file, task.params) == output.file:
                claims.add(os.path.realpath(os.path.dirname(path)))
    with ExitStack() as held:
        for claim in sorted(claims):
            held.enter_context(mutex(claim))
        scratch = held.enter_context(
            TemporaryDirectory(prefix="repro-", ignore_cleanup_errors=True)
        )
        yield task._replace(scratch=scratch)


def attempt_with_outputs(
    task: Task, replicate: int | None, compute: Compute, note_written: Callable[[str], None]
) -> Attempt:
    """Run once, if there is anything to run, and read the outputs."""
    fresh = mkdtemp(dir=task.scratch)
    params = with_out(dict(task.params), fresh)
    names = {"out": fresh} | command_inputs(task, replicate, params)
    paths = {o: os.path.join(task.folder, fill(o.file, names)) for o in task.outputs if o.file}
    if not (task.function or task.command):
        return Attempt(files={o.key: _read(o, path, None) for o, path in paths.items()})
    for path in paths.values():
        note_written(path)
    before = {path: _look(path) for path in paths.values()}
    started = os.stat(fresh).st_mtime_ns
    computed = compute(task, replicate, {"out": fresh} | params if task.command else params)
    files = {}
    for output in task.outputs:
        if output.file:
            files[output.key] = _read(output, paths[output], before[paths[output]], started)
        else:
            files[output.key] = _from_printed(output, computed)
    if task.command:  # It is shown if the case fails, like all else that a run prints.
        sys.stderr.write(computed[-limits.OUTPUT_KEPT :].decode(errors="replace"))
    returned = Results()
    with suppress(ResultError):  # A run with outputs need not give results of its own.
        returned = printed_results(computed) if task.command else flatten(computed)
    return Attempt(returned, files)


def _look(path: str) -> _Before | None:
    """Note a file's state, and let the clock tick past its last write so that the next shows."""
    if not os.path.isfile(path):
        return None
    facts = os.stat(path)
    tick = _tick(facts)
    time.sleep(min(tick, max(0, facts.st_mtime + tick - time.time())))
    return _Before(facts.st_size, facts.st_ino, facts.st_mtime_ns, _digest(path, facts.st_size))


def _tick(facts: os.stat_result) -> float:
    """Return how coarse, in seconds, the clock of a file's file system may be."""
    return 2.0 if facts.st_mtime_ns % 10**9 == 0 else 0.02


def _digest(path: str, size: int) -> bytes:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while size and (chunk := file.read(min(size, 1 << 20))):
            digest.update(chunk)
            size -= len(chunk)
    return digest.digest()


def _read(output: Output, path: str, before: _Before | None, started: int = 0) -> Results | str:
    """Return the file's results, or why it has none. `started` is when the run did, if any."""
    try:
        if not os.path.isfile(path):
            raise ResultError(f"there is no such file in {os.path.dirname(path)}")
        start = _start_of_the_new(output, path, before) if before else 0
        facts = os.stat(path)
        if started and facts.st_mtime + _tick(facts) < started / 1e9:
            raise ResultError(
                "it is older than this run, which only copied, moved or linked it there, "
                "so it may be stale"
            )
        return read_output(output, path, start)
    except (ResultError, OSError) as error:
        return f"the output {output.name}, {output.file}: {error}"


def _start_of_the_new(output: Output, path: str, before: _Before) -> int:
    """Return the first byte that this run wrote, or raise if what would be read is older."""
    facts = os.stat(path)
    if (facts.st_size, facts.st_ino, facts.st_mtime_ns) == before[:3]:
        raise ResultError(
            "this run did not write it, so it may be stale; "
            "if a build tool found it up to date, force the build, as `make -B` does"
        )
    has_grown = 0 < before.size < facts.st_size and facts.st_ino == before.inode
    if not has_grown or _digest(path, before.size) != before.digest:
        return 0
    if not output.pattern:
        raise ResultError("this run only added to it, so its earlier part may be stale")
    return before.size


def _from_printed(output: Output, printed: bytes) -> Results | str:
    try:
        return match_log(output, printed)
    except ResultError as error:
        return f"the output {output.name}, what the command printed: {error}"
