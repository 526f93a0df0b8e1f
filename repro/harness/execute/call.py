"""Carry out one task in this process."""

import importlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

from repro.harness.errors import ResultError, SkippedTest, nearest
from repro.harness.execute.compiled import Compiled
from repro.harness.execute.task import Reply, Setting, Task
from repro.harness.results.flatten import flatten
from repro.harness.results.values import Attempt, Results


def enter(setting: Setting) -> None:
    """Put the project's own modules ahead of everything else."""
    sys.path[:0] = setting.import_path
    for name in setting.shadowed:
        if name == "repro":  # A checkout of this very package: its studies are the project's.
            sys.modules[name].__path__.insert(0, os.path.join(setting.root, name))
        elif name in sys.modules:
            for loaded in [key for key in sys.modules if key.partition(".")[0] == name]:
                del sys.modules[loaded]
    if setting.exported:
        inherited = os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*setting.exported, inherited]))


def attempts(
    task: Task, note_written: Callable[[str], None], compiled: Compiled | None = None
) -> Iterator[Attempt | Reply]:
    """Yield each replicate's results. If one fails, end with a reply that has the error.

    Whatever the run raises becomes that error, but for KeyboardInterrupt.
    """
    try:
        if compiled:
            _enter_folder(task.folder)
            compiled.load()
        for replicate in task.replicates or (None,):
            _enter_folder(task.folder)
            if task.outputs:
                from repro.harness.execute.files import attempt_with_outputs

                yield attempt_with_outputs(task, replicate, _compute, note_written)
            else:
                yield Attempt(_results(task, _compute(task, replicate, task.params)))
    except KeyboardInterrupt:
        raise
    except ResultError as error:
        yield Reply(error=str(error), is_skip=isinstance(error, SkippedTest))
    except SystemExit as error:
        yield Reply(error=f"the run called sys.exit({error.code!r}) before it returned results")
    except BaseException as error:
        yield Reply(error=_traceback(error), exception=error)


def _enter_folder(folder: str) -> None:
    try:
        os.chdir(folder)
    except OSError as error:
        raise ResultError(f"cannot run in {folder}: {error.strerror}") from None


def _compute(task: Task, replicate: int | None, params: Mapping[str, Any]) -> Any:
    """Return what the function returns, what the command prints or what the test hands in."""
    if task.command:
        from repro.harness.execute.kinds.command import run_command

        return run_command(task, replicate, params)
    if task.test:
        from repro.harness.execute.kinds.test import run_test

        return run_test(task)
    return _function(task.function)(**_arguments(task, replicate, params))


def _results(task: Task, computed: Any) -> Results:
    if task.command:
        from repro.harness.execute.kinds.command import printed_results

        return printed_results(computed)
    return computed if task.test else flatten(computed)


def _function(run: str) -> Any:
    name, _, path = run.partition(":")
    try:
        module = sys.modules.get(name) or importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        where = "beside the spec, in the project's root or among the installed packages"
        raise ResultError(f"there is no module {error.name!r} {where}") from None
    try:
        return reduce(getattr, path.split("."), module)
    except AttributeError:
        origin = getattr(module, "__file__", None) or name
        raise ResultError(f"{origin} has no {path!r}{nearest(path, vars(module))}") from None


def _arguments(task: Task, replicate: int | None, params: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {name: _copied(value) for name, value in params.items()}
    if task.data:
        from pathlib import Path

        arguments |= {name: Path(path) for name, path in task.data.items()}
    if replicate is not None:
        from numpy.random import SeedSequence, default_rng

        arguments["rng"] = default_rng(SeedSequence(task.seed, spawn_key=(replicate,)))
    return arguments


def _copied(value: Any) -> Any:
    """Copy a parameter, since replicates share it."""
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value


def _traceback(error: BaseException) -> str:
    import traceback

    report = traceback.TracebackException.from_exception(error)
    ours = os.path.dirname(__file__)
    inner = [f for f in report.stack if ours not in f.filename and "importlib" not in f.filename]
    report.stack = traceback.StackSummary.from_list(inner)
    return "".join(report.format()).rstrip()
