"""Carry out one task in this process."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

from repro.harness.errors import ResultError, SkippedTest
from repro.harness.execute.compiled import Compiled
from repro.harness.execute.kinds.function import run_function
from repro.harness.execute.task import Reply, Setting, Task
from repro.harness.execute.workspace.bounds import OutOfBounds
from repro.harness.results.flatten import flatten
from repro.harness.results.values import Attempt


def enter(setting: Setting) -> None:
    """Put the project's own modules ahead of everything else."""
    sys.path[:0] = setting.import_path
    for name in setting.shadowed:
        if name == "repro":  # A checkout of this very package: its studies are the project's.
            if name not in setting.installed:
                sys.modules[name].__path__.insert(0, os.path.join(setting.root, name))
        elif name in sys.modules:
            for loaded in [key for key in sys.modules if key.partition(".")[0] == name]:
                del sys.modules[loaded]
    if setting.exported:
        sys.path[len(setting.import_path) : len(setting.import_path)] = setting.exported
        inherited = os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*setting.exported, inherited]))
    if setting.installed:
        from repro.harness.execute.installed import InstalledFinder

        of_checkout = setting.shadowed if setting.runs_installed else ()
        sys.meta_path.insert(0, InstalledFinder(setting.installed, of_checkout))


class Call:
    """One task, while it is carried out. `announce` is told the name of each step as it starts."""

    def __init__(self, task: Task, announce: Callable[[str], object]) -> None:
        self._task, self._announce = task, announce
        self._reply = Reply()

    def run(self, hand_in: Callable[[Attempt], object], compiled: Compiled | None = None) -> Reply:
        """Hand in each replicate's results, and return all else that came of the task.

        Whatever the run raises becomes the reply's error, but for KeyboardInterrupt.
        """
        task = self._task
        try:
            _remove_stale_bytecode(task)
            for replicate in task.replicates or (None,):
                if replicate is not None or os.getcwd() != task.folder:
                    _enter_folder(task.folder)
                if compiled:
                    compiled.load()
                    compiled = None
                hand_in(self._attempt(replicate))
        except (KeyboardInterrupt, OutOfBounds):
            raise
        except ResultError as error:
            return self._reply._replace(error=str(error), is_skip=isinstance(error, SkippedTest))
        except SystemExit as error:
            message = f"the run called sys.exit({error.code!r}) before it returned results"
            return self._reply._replace(error=message)
        except BaseException as error:
            return self._reply._replace(error=_traceback(error), exception=error)
        return self._reply

    def _attempt(self, replicate: int | None) -> Attempt:
        task = self._task
        if task.outputs or task.steps:
            from repro.harness.execute.outputs import attempt_with_outputs

            attempt, digests = attempt_with_outputs(task, replicate, self._compute)
            self._reply = self._reply._replace(digests=digests)
            return attempt
        computed = self._compute(replicate, task.params)
        if task.command:
            from repro.harness.execute.kinds.command import printed_results

            return Attempt(printed_results(computed))
        return Attempt(computed if task.test else flatten(computed))

    def _compute(self, replicate: int | None, params: Mapping[str, Any]) -> Any:
        """Return what the function returns, what the test hands in, or what a program prints."""
        task = self._task
        if task.function:
            return run_function(task, replicate, params)
        if task.test:
            from repro.harness.execute.kinds.test import run_test

            return run_test(task)
        from repro.harness.execute.kinds import command

        if not task.steps:
            return command.run_command(task, replicate, params)
        from repro.harness.execute.kinds.steps import run_steps

        done = run_steps(command.with_inputs(task, replicate, params), self._announce)
        self._reply = self._reply._replace(**done._asdict())
        return command.printed_so_far()


def _remove_stale_bytecode(task: Task) -> None:
    """Remove it in the run's workspace, or with `in_place` in the project itself."""
    for path in task.setting.stale if task.runs_code and not task.bounds.is_copy else ():
        if os.path.exists(path):
            os.remove(path)


def _enter_folder(folder: str) -> None:
    try:
        os.chdir(folder)
    except OSError as error:
        raise ResultError(f"cannot run in {folder}: {error.strerror}") from None


def _traceback(error: BaseException) -> str:
    import traceback

    report = traceback.TracebackException.from_exception(error)
    ours = os.path.dirname(__file__)
    inner = [f for f in report.stack if ours not in f.filename and "importlib" not in f.filename]
    report.stack = traceback.StackSummary.from_list(inner)
    return "".join(report.format()).rstrip()
