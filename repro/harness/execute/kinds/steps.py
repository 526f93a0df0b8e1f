"""Run a package's steps in order. A step that fails is reported, and the rest still run."""

import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from repro.harness import limits
from repro.harness.execute.task import Task
from repro.harness.files import signature
from repro.harness.results.record import Step
from repro.package import failures
from repro.package.languages import r
from repro.package.launch import CannotStart, Environment, Launch, launch, step_name, variables

_CONSOLE = 1
_BLOCK = 8_000_000
_MOST_NOTES = 100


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
    shared = variables(environment, task.setting.root, task.folder, task.paths)
    for number, step in enumerate(task.steps):
        announce(step_name(step))
        journal = Path(task.scratch, f"step-{number}.tsv")
        journal.touch()
        env = shared | {"REPRO_JOURNAL": str(journal)}
        try:
            how = launch(step, Path(task.folder), env, Path(task.scratch))
            run.steps.append(_run_step(step_name(step), how, task, journal))
        except CannotStart as error:
            run.steps.append(Step(step_name(step), None, 0, *error.args))
            continue
        recorded = _read_journal(journal)
        run.software.update(text.rpartition(" ")[::2] for text in recorded["version"])
        run.notes.extend(recorded["note"])
        if how.is_r and "R" not in run.software:
            run.software.update(r.version(how.variables["PATH"]))
    return run._replace(notes=_shortened(run.notes))


def _run_step(name: str, how: Launch, task: Task, journal: Path) -> Step:
    root = task.setting.root
    logs, offset, start = _logs(root), os.fstat(_CONSOLE).st_size, time.monotonic()
    code = _wait(how, task.timeout)
    seconds = time.monotonic() - start
    recorded = _read_journal(journal)
    errors = [failures.first_lines(error) for error in recorded["error"]]
    if code is None:
        errors.insert(0, f"stopped after {task.timeout:g} s")
        advice = "The step needs more time. Raise `timeout`."
        return Step(name, None, seconds, failures.summary(errors), advice, len(errors))
    ending: list[str] = []
    if not errors:
        is_r = how.is_r or any(text.startswith("R ") for text in recorded["version"])
        for ending in _printed(offset):
            errors += failures.logged_errors(ending, is_r=is_r)
        errors += _errors_in_logs(root, logs, is_r)
    if code and not errors:
        errors = [f"{failures.last_lines(ending)}\nexited with code {code}".lstrip()]
    advice = failures.advice(errors[0]) if errors else ""
    return Step(name, code, seconds, failures.summary(errors), advice, len(errors))


def _wait(how: Launch, timeout: float) -> int | None:
    """Run a program and return its exit code, or None if it ran out of time."""
    try:
        process = subprocess.Popen(
            how.arguments,
            cwd=how.folder,
            env=how.variables | dict.fromkeys(("PWD", "REPRO_START"), os.path.abspath(how.folder)),
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise CannotStart(
            f"cannot start {how.arguments[0]!r}: {error.strerror}",
            "Check that the program is installed, or name it under `software` and use --install.",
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


def _read_journal(journal: Path) -> dict[str, list[str]]:
    """Return what the code in `repro.package.runtime` recorded, by kind."""
    recorded = defaultdict(list)
    for line in journal.read_text(encoding="utf-8", errors="replace").split("\n"):
        kind, _, text = line.partition("\t")
        recorded[kind].append(text.replace("\x1f", "\n"))
    return recorded


def _shortened(notes: list[str]) -> list[str]:
    """Drop repeated notes, and count those past the limit: a loop may need thousands of repairs."""
    distinct = list(dict.fromkeys(notes))
    more = len(distinct) - _MOST_NOTES
    return distinct[:_MOST_NOTES] + [f"{more} more repairs were made."] * (more > 0)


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
