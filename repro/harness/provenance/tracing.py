"""Watch, from inside a run's process, which files, variables and libraries it uses."""

import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from repro.harness.files import signature

if sys.platform != "win32":
    import resource

WHOLE_ENVIRONMENT = "*"
_HARNESS = os.path.dirname(os.path.dirname(__file__))
_NEVER_INPUTS = ("/proc/", "/sys/", "/dev/", os.path.join(_HARNESS, ""))
_STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
_INSTALLED = re.compile(r"[/\\](site|dist)-packages([/\\]|$)")
_WRITES_ONLY = os.O_WRONLY | os.O_TRUNC | os.O_EXCL


class Trace(NamedTuple):
    """What one process was seen to use. Paths are absolute."""

    read: Mapping[str, str] = {}
    """Each file's signature at the moment that it was first read."""
    written: Sequence[str] = ()
    listed: Sequence[str] = ()
    variables: Sequence[str] = ()
    libraries: Mapping[str, tuple[str, str]] = {}
    """The `__version__` and the file of each top-level module outside the standard library."""
    imports: Sequence[str] = ()
    """Names that it tried to import, found or not: top-level, or in a package of the user's."""
    programs: Sequence[str] = ()
    has_children: bool = False
    """Whether it started another process, whose reads cannot be seen."""


def merge(traces: Sequence[Trace]) -> Trace:
    """Combine the traces of the processes that shared a run's replicates."""
    if len(traces) == 1:
        return traces[0]

    def union(field: str) -> list[str]:
        return sorted({item for trace in traces for item in getattr(trace, field)})

    read: dict[str, str] = {}
    for trace in traces:
        for path, mark in trace.read.items():
            read[path] = mark if read.get(path, mark) == mark else "changed"
    libraries = {name: found for trace in traces for name, found in trace.libraries.items()}
    lists = {f: union(f) for f in ("written", "listed", "variables", "imports", "programs")}
    children = any(trace.has_children for trace in traces)
    return Trace(read, libraries=libraries, has_children=children, **lists)


def loaded_libraries(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Return the version and the file of the top-level modules among these loaded ones."""
    found = {}
    for name in names:
        if "." not in name and name[0] != "_" and name not in sys.stdlib_module_names:
            facts = getattr(sys.modules.get(name), "__dict__", {})
            version, file = facts.get("__version__"), facts.get("__file__")
            found[name] = (version if isinstance(version, str) else "", str(file or ""))
    return found


class Tracer:
    """Listens to this process through Python's audit events, from its creation on.

    A worker creates it before it loads any library, and each forked run inherits what it has seen.
    """

    def __init__(self) -> None:
        self._read: dict[str, str] = {}
        self._written: set[str] = set()
        self._listed: set[str] = set()
        self._variables: set[str] = set()
        self._imports: set[str] = set()
        self._programs: set[str] = set()
        self._libraries: dict[str, tuple[str, str]] = {}
        self._package: tuple[str, ...] = ()
        self._last_module = next(reversed(sys.modules))
        self._has_children = False
        self._listeners: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "exec": lambda code: self._note_read(getattr(code, "co_filename", "<")),
            "import": self._on_import,
            "ctypes.dlopen": self._note_read,
            "sqlite3.connect": self._note_read,
            "os.rename": lambda old, new, *_: self.note_written(new),
            "os.listdir": self._on_listing,
            "os.scandir": self._on_listing,
            "subprocess.Popen": self._on_program,
            "_winapi.CreateProcess": self._on_program,
        }
        self._watch_environment()
        listeners = self._listeners

        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if event in listeners:
                listeners[event](*arguments)

        sys.addaudithook(hear)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Note a search for a module, and leave the finding to others.

        No audit event tells of `importlib.import_module`, or of the package that is searched.
        """
        if self._listeners and (path is None or any(map(self._path, path))):
            self._imports.add(name)

    def settle(self) -> None:
        """Note the libraries that are loaded so far, so that no run need look through them."""
        newest_first = takewhile(self._last_module.__ne__, reversed(sys.modules))
        self._libraries |= loaded_libraries(list(newest_first))
        self._last_module = next(reversed(sys.modules))

    def forget_files(self) -> None:
        """Drop the files that the worker has read, which were for other runs."""
        self._read.clear()

    def begin(self, package: str | None) -> None:
        """Start a run. `package` is where its function is installed, which counts as its code."""
        self._package = (package,) if package else ()
        self._has_children = False
        self._last_module = next(reversed(sys.modules))

    def end(self) -> Trace:
        """Stop listening, and return what was seen."""
        self._listeners.clear()
        self.settle()
        return Trace(
            self._read,
            sorted(self._written),
            sorted(self._listed),
            sorted(self._variables),
            self._libraries,
            sorted(self._imports - sys.stdlib_module_names),
            sorted(self._programs),
            self._has_children or _has_had_children(),
        )

    def _path(self, name: Any) -> str:
        """Return the absolute path, or nothing if it is no file of the user's."""
        if not isinstance(name, str | bytes | os.PathLike):
            return ""
        text = os.fsdecode(name)
        if not text or text[0] in "<:" or "__pycache__" in text:
            return ""
        path = os.path.abspath(text)
        is_installed = path.startswith(_STANDARD_LIBRARY) or _INSTALLED.search(path)
        is_library = is_installed and not path.startswith(self._package)
        return "" if is_library or path.startswith(_NEVER_INPUTS) else path

    def _on_open(self, name: Any, mode: Any, flags: int) -> None:
        if flags & _WRITES_ONLY:
            self.note_written(name)
        else:
            self._note_read(name)

    def _note_read(self, name: Any) -> None:
        path = self._path(name)
        if path and path not in self._read and path not in self._written:
            self._read[path] = signature(path)

    def note_written(self, name: Any) -> None:
        """Count a file as the run's own output, and so as no input if it is read later."""
        if path := self._path(name):
            self._written.add(path)

    def _on_import(self, module: str, file: str | None, *_: Any) -> None:
        self._imports.add(module.partition(".")[0])
        self._note_read(file)  # Only a compiled extension has one.

    def _on_listing(self, folder: Any) -> None:
        caller = sys._getframe(2).f_code.co_filename
        is_search = "importlib" in caller or "_pytest" in caller  # For modules, or for tests.
        if not is_search and (path := self._path("." if folder is None else folder)):
            self._listed.add(path)

    def _on_program(self, program: Any, *_: Any) -> None:
        self._has_children = True
        if program:
            self._programs.add(os.fsdecode(program))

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
