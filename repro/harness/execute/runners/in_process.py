"""The runner for debuggers and coverage, which uses this very process.

It has no timeout, captures no output and survives no crash. It loads the project's modules anew
for each task, but cannot undo what a run does to a library.
"""

import importlib
import os
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from types import ModuleType
from typing import NoReturn

from repro.harness.errors import ResultError
from repro.harness.execute.call import attempts
from repro.harness.execute.files import prepared
from repro.harness.execute.task import Failures, Replies, Reply, Setting, Task
from repro.harness.provenance.tracing import Trace, loaded_libraries


class InProcess:
    def __call__(self, tasks: list[Task]) -> Replies:
        failures = Failures()
        for task in tasks:
            if not failures.is_moot(task):
                with prepared(task) if task.outputs else nullcontext(task) as ready:
                    reply = _call(ready)
                failures.note(task, reply)
                yield [(task, reply)]

    def close(self) -> None:
        """There is nothing to stop."""


def _call(task: Task) -> Reply:
    started, reply = time.monotonic(), Reply()
    with chdir(task.setting.root), _own_modules(task.setting), _no_exit():
        outcomes = list(attempts(task, lambda path: None))
    if isinstance(outcomes[-1], Reply):
        reply = outcomes[-1]
    done = [outcome for outcome in outcomes if not isinstance(outcome, Reply)]
    trace = Trace(libraries=loaded_libraries(task.setting.preload))
    return reply._replace(attempts=done, trace=trace, seconds=time.monotonic() - started)


@contextmanager
def _own_modules(setting: Setting) -> Iterator[None]:
    """Hide the project's modules that are loaded already, and forget those that the run loads."""
    path, environment = sys.path[:], dict(os.environ)
    hidden = _remove_modules(set(setting.shadowed) - sys.stdlib_module_names, setting)
    before = set(sys.modules)
    sys.path[:0] = setting.import_path
    importlib.invalidate_caches()
    try:
        yield
    finally:
        _remove_modules({name.partition(".")[0] for name in sys.modules.keys() - before}, setting)
        sys.modules.update(hidden)
        sys.path[:] = path
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)


def _remove_modules(tops: set[str], setting: Setting) -> dict[str, ModuleType]:
    """Take those of these packages that are the project's own out of `sys.modules`."""
    own = {top for top in tops - {"repro"} if _is_own(sys.modules.get(top), setting)}
    names = [name for name in sys.modules if name.partition(".")[0] in own] if own else []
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
