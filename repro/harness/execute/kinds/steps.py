"""Run a package's steps in order. A step that fails is reported, and the rest still run."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from repro.harness import limits
from repro.harness.execute.task import Task
from repro.harness.files import signature
from repro.harness.results.record import Step
from repro.package import failures
from repro.package.launch import CannotStart, Environment, launch, step_name, variables

_CONSOLE = 1
_BLOCK = 8_000_000


class StepsRun(NamedTuple):
    """How each step ended, the versions that were used, and the repairs that were made."""

    steps: list[Step]
    software: dict[str, str]
    notes: list[str]


def run_steps(task: Task, announce: Callable[[str], object]) -> StepsRun:
    """Run each of `task.steps` for at most `task.timeout` seconds.

    Args:
        task: The run. Its `software` is an environment that has been built.
        announce: Called with each step's name, before the step starts.

    The steps print to this process's standard output, which must be a readable regular file.
    """
    environment = task.software if isinstance(task.software, Environment) else None
    run = StepsRun([], {}, list(environment.notes if environment else ()))
    for number, step in enumerate(task.steps):
        announce(step_name(step))
        journal = Path(task.scratch, f"step-{number}.tsv")
        journal.touch()
        run.steps.append(_run_step(step, task, environment, journal))
        for kind, text in _entries(journal):
            if kind == "version":
                name, _, version = text.rpartition(" ")
                run.software[name] = version
            elif kind == "note":
                run.notes.append(text)
    return run._replace(notes=list(dict.fromkeys(run.notes)))


def _run_step(
    step: str | tuple[str, ...], task: Task, environment: Environment | None, journal: Path
) -> Step:
    name, root = step_name(step), task.setting.root
    settings = {"root": root, "folder": task.folder, "paths": dict(task.paths)}
    env = variables(environment, settings) | {"REPRO_JOURNAL": str(journal)}
    logs, offset, start = _logs(root), os.fstat(_CONSOLE).st_size, time.monotonic()
    try:
        how = launch(step, Path(task.folder), env.get("PATH", os.defpath))
        code = _wait(how.arguments, how.folder, env, task.timeout)
    except CannotStart as error:
        return Step(name, None, 0, *error.args)
    seconds = time.monotonic() - start
    if code is None:
        stopped = f"stopped after {task.timeout:g} s"
        return Step(name, None, seconds, stopped, "The step needs more time. Raise `timeout`.")
    entries = list(_entries(journal))
    is_r = any(kind == "version" and text.startswith("R ") for kind, text in entries)
    errors: list[str] = []
    ending: list[str] = []
    for ending in _printed(offset):
        errors += failures.logged_errors(ending, is_r=is_r)
    if not (errors and how.file):  # What runs a file has printed its errors already.
        errors += _errors_in_logs(root, logs, is_r)
    if code and not errors:
        errors = [f"{failures.last_lines(ending)}\nexited with code {code}".lstrip()]
    text = failures.summary(errors)
    return Step(name, code, seconds, text, failures.advice(text) if text else "")


def _wait(arguments: list[str], folder: Path, env: dict[str, str], timeout: float) -> int | None:
    """Run a program and return its exit code, or None if it ran out of time."""
    try:
        process = subprocess.Popen(
            arguments,
            cwd=folder,
            env=env | {"PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise CannotStart(
            f"cannot start {arguments[0]!r}: {error.strerror}",
            "Check the name of the program, and that it is installed.",
        ) from None
    try:
        return process.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        if process.returncode is None:
            from repro.harness.execute.processes import kill_tree

            kill_tree(process.pid)
            process.wait()


def _entries(journal: Path) -> Iterator[tuple[str, str]]:
    """Read what the code in `repro.package.runtime` recorded: a kind and a text on each line."""
    for line in journal.read_text(encoding="utf-8", errors="replace").splitlines():
        kind, _, text = line.partition("\t")
        yield kind, text


def _printed(offset: int) -> Iterator[list[str]]:
    """Yield the console's lines from `offset` on, in blocks, so that memory stays bounded."""
    end = os.fstat(_CONSOLE).st_size
    while offset < end:
        os.lseek(_CONSOLE, offset, os.SEEK_SET)
        block = os.read(_CONSOLE, min(_BLOCK, end - offset))
        if not block:
            break
        if offset + len(block) < end:
            block = block[: block.rfind(b"\n") + 1] or block
        offset += len(block)
        yield failures.plain_lines(block.decode(errors="replace"))


def _logs(root: str) -> dict[str, str]:
    """Return the signature of each file of the project that may hold a log."""
    found = {}
    for folder, folders, names in os.walk(root):
        is_software = "pyvenv.cfg" in names or "conda-meta" in folders
        folders[:] = [] if is_software else [name for name in folders if name[0] != "."]
        for name in names:
            if name.lower().endswith(failures.LOG_SUFFIXES):
                path = os.path.join(folder, name)
                found[path] = signature(path)
    return found


def _errors_in_logs(root: str, before: dict[str, str], is_r: bool) -> Iterator[str]:
    """Yield the errors in the logs that were written since `before`."""
    for path, now in sorted(_logs(root).items()):
        if now != before.get(path) and os.path.isfile(path):
            with open(path, "rb") as log:
                log.seek(max(0, os.path.getsize(path) - limits.OUTPUT_FILE_BYTES))
                text = log.read().decode(errors="replace")
            for error in failures.written_errors(path, text, is_r=is_r):
                yield f"{os.path.relpath(path, root)}: {error}"
