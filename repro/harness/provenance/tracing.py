"""Watch, from inside a run's process, what no system call shows: variables, imports, warnings."""

import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from itertools import takewhile
from types import FrameType
from typing import Any

from repro.harness import limits
from repro.harness.provenance.trace import WHOLE_ENVIRONMENT, Trace

if sys.platform != "win32":
    import resource


def loaded_libraries(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Return the version and the file of the top-level modules among these loaded ones."""
    found = {}
    for name in names:
        if "." not in name and name[0] != "_" and name not in sys.stdlib_module_names:
            facts = getattr(sys.modules.get(name), "__dict__", {})
            version, file = facts.get("__version__"), facts.get("__file__")
            found[name] = (version if isinstance(version, str) else "", str(file or ""))
    return found


def is_search(caller: FrameType) -> bool:
    """Say whether the code that lists a folder is only looking for modules, or for tests."""
    package = str(caller.f_globals.get("__name__")).partition(".")[0]
    return package in ("importlib", "importlib_metadata", "_frozen_importlib_external", "_pytest")


class Tracer:
    """Listens to this process, from its creation on.

    A worker creates it before it loads any library, and each forked run inherits what it has seen.

    Python lists a folder to find a module in it. Such a listing is counted as negative, to cancel
    the one that the observer sees, and the name of the module stands for it. So a new file beside
    a run's code matters only if the run would import it.
    """

    def __init__(self) -> None:
        self._searched: dict[str, int] = {}
        self._variables: set[str] = set()
        self._imports: set[str] = set()
        self._libraries: Mapping[str, tuple[str, str]] = {}
        self._last_module = next(reversed(sys.modules))
        self._is_listening = False
        self.warnings: list[tuple[str, str, str, int]] = []
        """Each distinct warning that the run has shown."""
        self._watch_warnings()
        self._watch_environment()
        sys.addaudithook(self._listing_hook())
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Note a search for a module, and leave the finding to others."""
        if self._is_listening:
            self._imports.add(name)

    def settle(self) -> None:
        """Note the libraries that are loaded so far, so that no run need look through them."""
        if newest_first := list(takewhile(self._last_module.__ne__, reversed(sys.modules))):
            self._libraries = {**self._libraries, **loaded_libraries(newest_first)}
            self._last_module = next(reversed(sys.modules))

    def begin(self) -> None:
        """Start a run."""
        if sys.meta_path[0] is not self:  # A finder ahead of this one would hide what it finds.
            sys.meta_path.remove(self)
            sys.meta_path.insert(0, self)
        self._is_listening = True
        self._last_module = next(reversed(sys.modules))

    def end(self, read: Mapping[str, str]) -> Trace:
        """Stop listening, and return what was seen, with the files that are known to be `read`."""
        self._is_listening = False
        self.settle()
        imports = (n for n in self._imports if n.partition(".")[0] not in sys.stdlib_module_names)
        return Trace(
            read,
            listed=self._searched,
            variables=sorted(self._variables),
            libraries=self._libraries,
            imports=sorted(imports),
            has_children=_has_had_children(),
        )

    def _listing_hook(self) -> Any:
        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if event != "os.listdir" and event != "os.scandir":
                return
            folder = arguments[0]
            if (
                self._is_listening
                and isinstance(folder, str | os.PathLike)
                and is_search(sys._getframe(1))
            ):
                path = os.path.abspath(folder)
                self._searched[path] = self._searched.get(path, 0) - 1

        return hear

    def _watch_warnings(self) -> None:
        show = warnings.showwarning

        def note(message: Any, category: type[Warning], file: str, line: int, *rest: Any) -> None:
            warning = f"{category.__module__}.{category.__qualname__}", str(message), file, line
            is_new = warning not in self.warnings and len(self.warnings) < limits.WARNINGS
            if self._is_listening and is_new:
                self.warnings.append(warning)
            show(message, category, file, line, *rest)

        warnings.showwarning = note  # type: ignore[assignment]
        warnings.simplefilter("default", DeprecationWarning)  # As under pytest.

    def _watch_environment(self) -> None:
        """No audit event tells of reading a variable, so `os.environ` gets a class that does."""
        variables, plain = self._variables, type(os.environ)

        class Watched(plain):  # type: ignore[misc, valid-type]
            def __getitem__(self, name: str) -> Any:
                variables.add(str(name))
                return plain.__getitem__(self, name)

            def __iter__(self) -> Any:
                variables.add(WHOLE_ENVIRONMENT)
                return plain.__iter__(self)

        os.environ.__class__ = Watched


def _has_had_children() -> bool:
    """Ask the system, since native code and multiprocessing start processes with no event."""
    if sys.platform == "win32":
        return False
    if resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt:
        return True
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True
