"""Watch the files that Python code uses, through audit events, where there is no observer.

It cannot see native code or other processes, so its trace is never taken to be whole.
"""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

from repro.harness.execute.task import Task
from repro.harness.execute.workspace.bounds import OutOfBounds
from repro.harness.provenance.accesses import NO_FILES, Accesses, Refused
from repro.harness.provenance.trace import Trace, with_files
from repro.harness.provenance.tracing import is_search

_NEW_PROCESS = ("subprocess.Popen", "os.fork", "os.system", "os.posix_spawn", "os.spawn", "os.exec")
_WRITE_BY_PYTHON = ("numpy", "pandas", "scipy", "statsmodels", "linearmodels")
"""Libraries that have Python open the files which they write, though they have native code."""
_audits: list["Audit"] = []
"""The one that is listening, if any. Python has no way to remove a hook."""


class Audit:
    """Listens from its creation until `end`. `stop` is called if the run is out of bounds.

    Only a run that has a process of its own can be stopped in the middle of an import.
    """

    def __init__(
        self, task: Task, stop: Callable[[OutOfBounds], NoReturn], *, is_own_process: bool
    ) -> None:
        self._bounds, self._stop, self._is_own_process = task.bounds, stop, is_own_process
        self._accesses = Accesses(task.bounds.guard, task.folders)
        self._has_children = False
        _add_hook()
        _audits.append(self)

    def end(self, trace: Trace) -> Trace:
        """Stop listening, and add what was seen to a trace."""
        _audits.remove(self)
        seen = self._accesses.trace()._replace(
            has_children=self._has_children, unobserved="this system cannot observe what it reads"
        )
        return with_files(trace._replace(listed={}), seen)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Note an event, or raise if it may not take place."""
        try:
            self._note(event, arguments)
        except Refused as refusal:
            raise OSError(refusal.args[0], os.strerror(refusal.args[0])) from None
        except OutOfBounds as cause:
            self._stop(cause)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        accesses = self._accesses
        if event == "import" and self._is_own_process and _may_write_unseen(*arguments[:2]):
            self._require_workspace()
        match event, arguments:
            case "open", (name, _, flags) if path := _path(name):
                accesses.open(path, flags)
            case "sqlite3.connect", (name,) if path := _path(name):
                accesses.open(path, os.O_RDWR | os.O_CREAT)
            case ("import", (_, name, *_)) | ("ctypes.dlopen", (name,)) if path := _path(name):
                accesses.read(path)
            case "os.listdir" | "os.scandir", (name,) if not is_search(sys._getframe(3)):
                if path := _path(name or "."):
                    accesses.read(path)
            case ("os.mkdir", (name, _, -1 | None)) | ("os.symlink", (_, name, -1 | None)):
                accesses.make(_path(name))
            case "os.remove" | "os.rmdir" | "shutil.rmtree", (name, -1 | None):
                accesses.remove(_path(name))
            case "os.link", (source, target, -1 | None, -1 | None):
                accesses.move(_path(source), _path(target), replaces=False)
            case "os.rename", (source, target, -1 | None, -1 | None):
                accesses.move(_path(source), _path(target))
                has_overlay = self._bounds.private and not self._bounds.is_copy
                if has_overlay and accesses.crosses_file_systems(_path(source), _path(target)):
                    raise OutOfBounds(_path(target), "rename")
            case "os.truncate" | "os.chmod" | "os.utime", (name, *_) if path := _path(name):
                accesses.alter(path)
            case _ if event in _NEW_PROCESS:
                self._has_children = True
                self._require_workspace()

    def _require_workspace(self) -> None:
        """Stop a run that has no workspace, as it is about to start what may write unseen."""
        if self._bounds.originals and not self._bounds.private:
            raise OutOfBounds(os.path.join(self._bounds.originals[0], ""), "write")


def _may_write_unseen(module: str, file: str | None) -> bool:
    """Say whether a module that is being imported has native code, or starts processes by it."""
    top, last = module.partition(".")[0], module.rpartition(".")[2]
    if last.startswith("popen_"):  # Those of multiprocessing and joblib raise no event.
        return True
    return bool(file) and top not in sys.stdlib_module_names and top not in _WRITE_BY_PYTHON


@cache
def _add_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _audits and event != "sys._getframe":
            _audits[-1].hear(event, arguments)

    sys.addaudithook(hook)


def _path(name: Any) -> str:
    """Return the absolute path that an event names, or nothing if it is no ordinary file."""
    text = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else ""
    if not text or text[0] in "<:" or text.startswith((*NO_FILES, "file:")):
        return ""
    return os.path.abspath(text) if os.name == "nt" else os.path.join(os.getcwd(), text)
