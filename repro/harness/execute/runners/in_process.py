"""The runner for debuggers and coverage, which uses this very process.

It has no timeout, captures no output and survives no crash. It loads the project's modules anew
for each task, but cannot undo what a run does to a library.
"""

import importlib
import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, suppress
from types import ModuleType
from typing import Any, NoReturn

from repro.harness import limits
from repro.harness.errors import ResultError
from repro.harness.execute.auditing import Audit
from repro.harness.execute.call import Call
from repro.harness.execute.installed import InstalledFinder
from repro.harness.execute.runners.pool import Pool
from repro.harness.execute.task import Failures, Replies, Reply, Setting, Task
from repro.harness.execute.workspace.bounds import OutOfBounds
from repro.harness.execute.workspace.private import PrivateRuns
from repro.harness.files import new_temporary_folder, remove_folder
from repro.harness.provenance.trace import Trace
from repro.harness.provenance.tracing import loaded_libraries
from repro.harness.results.values import Attempt


class InProcess:
    """Runs functions and tests here. Programs and contained runs go to a worker as ever."""

    step = ""

    def __init__(self) -> None:
        self._pool, self._folder = Pool(1), new_temporary_folder()

    def __call__(self, tasks: list[Task]) -> Replies:
        failures = Failures()
        with closing(PrivateRuns(self._folder, None, is_observed=False)) as private:
            for task in tasks:
                if failures.is_moot(task):
                    continue
                if task.command or task.steps or task.offline or task.kept:
                    replies = [pair for news in self._pool([task]) for pair in news]
                else:
                    replies = [(task, private.run(task, _call))]
                failures.note(*replies[0])
                yield replies

    def close(self) -> None:
        self._pool.close()
        remove_folder(self._folder)


def _call(task: Task) -> Reply:
    stops: list[OutOfBounds] = []

    def stop(cause: OutOfBounds) -> NoReturn:
        stops.append(cause)  # It stands even if the run catches this.
        raise cause

    started, reply = time.monotonic(), Reply()
    done: list[Attempt] = []
    with (
        chdir(task.setting.root),
        _own_modules(task.setting),
        _no_exit(),
        _heard_warnings() as heard,
    ):
        audit = Audit(task, stop, is_own_process=False)
        try:
            with suppress(OutOfBounds):
                reply = Call(task, len).run(done.append)
        finally:
            trace = audit.end(Trace(libraries=loaded_libraries(task.setting.preload)))
    breach = stops[0].breach if stops else None
    seconds = time.monotonic() - started
    return reply._replace(
        attempts=done, trace=trace, seconds=seconds, breach=breach, warnings=heard
    )


@contextmanager
def _heard_warnings() -> Iterator[list[tuple[str, str, str, int]]]:
    """Collect and print a run's warnings, under the filters that a worker has and not pytest's."""
    heard: list[tuple[str, str, str, int]] = []

    def note(message: Any, category: type[Warning], file: str, line: int, *_: Any) -> None:
        warning = f"{category.__module__}.{category.__qualname__}", str(message), file, line
        if warning not in heard and len(heard) < limits.WARNINGS:
            heard.append(warning)
            print(f"{file}:{line}: {category.__name__}: {message}", file=sys.stderr)

    with warnings.catch_warnings(action="default"):
        for category in (PendingDeprecationWarning, ImportWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        warnings.showwarning = note  # type: ignore[assignment]
        yield heard


@contextmanager
def _own_modules(setting: Setting) -> Iterator[None]:
    """Hide the project's modules that are loaded already, and forget those that the run loads."""
    path, finders, environment = sys.path[:], sys.meta_path[:], dict(os.environ)
    hidden = _remove_modules(set(setting.shadowed) - sys.stdlib_module_names - {"repro"})
    before = set(sys.modules)
    sys.path[:0] = setting.import_path
    of_checkout = setting.shadowed if setting.runs_installed else ()
    sys.meta_path.insert(0, InstalledFinder(setting.installed, of_checkout))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        loaded = {name.partition(".")[0] for name in sys.modules.keys() - before} - {"repro"}
        own = {top for top in loaded if _is_own(sys.modules.get(top), setting)}
        _remove_modules(own | {name.partition(".")[0] for name in hidden})
        sys.modules.update(hidden)
        sys.path[:], sys.meta_path[:] = path, finders
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)


def _remove_modules(tops: set[str]) -> dict[str, ModuleType]:
    """Take these packages out of `sys.modules`."""
    names = [name for name in sys.modules if name.partition(".")[0] in tops] if tops else []
    return {name: sys.modules.pop(name) for name in names}


def _is_own(module: object, setting: Setting) -> bool:
    facts = getattr(module, "__dict__", {})
    places = [str(facts.get("__file__") or ""), *map(str, facts.get("__path__", ()))]
    inside = (p for p in places if p.startswith((setting.root, *setting.import_path)))
    return any("site-packages" not in place.removeprefix(setting.root) for place in inside)


@contextmanager
def _no_exit() -> Iterator[None]:
    """Turn `os._exit` into an error, or one case would end the whole run with any code."""
    real_exit, own_id = os._exit, os.getpid()

    def guarded_exit(status: int) -> NoReturn:
        if os.getpid() != own_id:
            real_exit(status)
        raise ResultError(f"the run called os._exit({status}) before it returned results")

    os._exit = guarded_exit
    try:
        yield
    finally:
        os._exit = real_exit
