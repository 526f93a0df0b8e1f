"""Turn what a run was seen to use into its `Inputs`."""

import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from repro.harness.data.finding import Located
from repro.harness.files import is_below, signature
from repro.harness.project.home import is_environment, is_installed
from repro.harness.provenance import survey
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import (
    ALL_NAMES,
    ANY_CONTENT,
    OBSERVED,
    UNOBSERVED,
    UNSTEADY,
    Inputs,
    Listing,
    Scope,
    make_listing,
)
from repro.harness.provenance.imports import standard_imports
from repro.harness.provenance.libraries import PYTHON
from repro.harness.provenance.machine import Machine
from repro.harness.provenance.trace import FOLDER, Trace

_HARNESS = os.path.dirname(os.path.dirname(__file__))
_LIBRARY = re.compile(r"[/\\](?:site|dist)-packages[/\\](\w+)(?:[/\\]__init__)?\.py$")
_OF_THIS_PYTHON = re.compile(r"__init__\..*(so|pyd|pyc)$")
"""Python looks for these beside each package's source, under names that vary with its version."""
_SYSTEM = ("/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr")


class FinishedRun(NamedTuple):
    """A run that has just ended."""

    scope: Scope
    trace: Trace
    data: Located
    built: tuple[str, ...] = ()
    """The modules that it took from an installed copy, since the checkout lacks them."""


class InputFinder:
    """Works out what runs depended on. Create it before they start.

    With `is_portable`, inputs are complete enough for another checkout: a lock's, or a shard's.
    """

    def __init__(self, checkout: Checkout, machine: Machine, *, is_portable: bool) -> None:
        self.checkout, self.machine, self.is_portable = checkout, machine, is_portable
        self.is_installed = cache(is_installed)
        self.standard_imports = cache(standard_imports)
        self._started = time.time_ns()
        self._last: tuple[FinishedRun, Inputs] | None = None

    def libraries(self, scope: Scope, trace: Trace) -> dict[str, str]:
        """Return the versions of Python and of the libraries that a run's processes loaded."""
        stated = {name: version for name, (version, _) in trace.libraries.items()}
        for path in trace.installed if trace.has_children else ():
            is_top = path.endswith("__init__.py") or path.rpartition(os.sep)[0].endswith("packages")
            if (
                is_top
                and (found := _LIBRARY.search(path))
                and self.machine.installed.has_file(path)
            ):
                stated.setdefault(found[1], "")
        versions, home = {"python": PYTHON}, scope.home
        for name, version in stated.items():
            is_own = name == scope.package or self.checkout.module(
                name, home.import_path, home.root
            )
            if not is_own and (found_version := self.machine.installed.version(name) or version):
                versions[name] = found_version
        return versions

    def inputs(self, run: FinishedRun) -> Inputs:
        """Work out all that a run depended on. Runs that differ only in parameters are alike."""
        if self._last is None or self._last[0] != run:
            self._last = run, _InputBuilder(self, run).inputs()
        return self._last[1]

    def has_changed(self, path: str) -> bool:
        """Say whether a file, or the names in a folder, have changed since the runs began."""
        return self.is_recent(signature(path))

    def is_recent(self, mark: str) -> bool:
        """Say whether a signature shows a change since the runs began."""
        return bool(mark) and int(mark.rpartition(":")[2]) >= self._started


class _InputBuilder:
    """Sorts the paths of one trace into those of the project and those of this machine."""

    def __init__(self, finder: InputFinder, run: FinishedRun) -> None:
        self._finder, self._checkout, self._run = finder, finder.checkout, run
        self._scope, self._trace = run.scope, run.trace
        self._files: dict[str, str] = {}
        self._if_present: dict[str, str] = {}
        self._listed: dict[str, str] = {}
        self._local = finder.machine.variables(run.trace)
        self._written = set(run.trace.written)
        self._data = {os.path.realpath(path) for path in run.data.signatures}
        self._data |= {os.path.abspath(path) for path in run.data.signatures}
        root = os.path.realpath(run.scope.home.root)
        reached = {os.path.dirname(path) for path in run.trace.reached}
        self._beside = {folder for folder in reached if not is_below(root, [folder])}
        self._beside |= {os.path.realpath(run.scope.folder)} if run.scope.folder else set()
        """Folders outside the project that its code or its files are in."""

    def inputs(self) -> Inputs:
        scope, trace, run = self._scope, self._trace, self._run
        self._add_data()
        self._add_reads()
        self._add_installed()
        for path, found in trace.looked_up.items():
            self._add_look_up(path, found)
        for path in trace.listed:
            self._add_listing(path)
        for module in run.built:
            self._if_present[f"the built module {module}"] = "installed"
        reads = UNOBSERVED if trace.unobserved else OBSERVED
        others = self._others(reads)
        return Inputs(
            run.data.digests,
            self._finder.libraries(scope, trace),
            reads,
            self._files,
            self._if_present,
            others,
            self._imports(),
            trace.has_children,
            self._listed,
            make_listing(self._local),
        )

    def _add_data(self) -> None:
        """Declared data is no code, and may be elsewhere next time. But it must hold still."""
        for path, mark in self._run.data.signatures.items():
            if signature(path) != mark:
                self._files[os.path.basename(path)] = UNSTEADY
        for found in self._run.data.paths.values():
            name = self._checkout.name_of(os.path.abspath(found), self._scope) or ""
            while name := name.rpartition("/")[0]:  # Another checkout may lack its whole folder.
                self._if_present[name] = ANY_CONTENT

    def _add_reads(self) -> None:
        read = {p: mark for p, mark in self._trace.read.items() if p not in self._data}
        names = {path: self._name(path) for path in read}
        now = {path: signature(path) for path, name in names.items() if name}
        try:
            contents = {p: d.content for p, d in self._checkout.digests.of_all(now).items()}
        except OSError:
            contents = {path: self._checkout.content(path) for path in now}
        for path, name in names.items():
            if not name:
                if not is_below(path, [_HARNESS]):
                    self._local[f"file {path}"] = read[path]
            elif now[path] == read[path]:
                self._put(name, contents[path])
            elif path in self._written:  # It runs in place, and keeps this file up to date.
                self._put(name, contents[path])
                self._local[f"unsteady {name}"] = UNSTEADY
            else:
                self._files[name] = UNSTEADY

    def _add_installed(self) -> None:
        """Count libraries by signature, but the package that `run` names as the project's code."""
        finder, package = self._finder, self._checkout.package(self._scope)
        loaded = (file for _, file in self._trace.libraries.values() if file)
        paths = {*self._trace.installed, *(file for file in loaded if not self._name(file))}
        for path in paths - self._trace.read.keys() - self._data:
            if path.startswith(_HARNESS):
                continue
            key = f"library {path}"
            reading = finder.machine.reading(key)
            is_file = ":" in reading
            has_changed = is_file and finder.is_recent(reading)
            if is_file and package and is_below(path, [package]):
                name = survey.relative(path, os.path.dirname(package))
                self._files[name] = UNSTEADY if has_changed else self._checkout.content(path)
            else:
                self._local[key] = UNSTEADY if has_changed else reading

    def _add_look_up(self, path: str, found: str) -> None:
        if path in self._written or path in self._trace.read:
            return
        if path in self._checkout.excluded:  # It may be the output of another case.
            self._note_presence(path)
        if self._is_no_input(path):
            return
        self._local[f"path {path}"] = found
        if os.path.islink(path):
            self._local[f"link {path}"] = os.path.realpath(path)
        name = self._name(path)
        if not name or name == "." or name.startswith("../") or _OF_THIS_PYTHON.search(name):
            return
        is_optional = name in self._if_present or self._checkout.is_ignored(name, self._scope)
        if not found:
            self._files.setdefault(name, "")
        elif is_optional or (found == FOLDER and self._is_implied(path, name)):
            return
        elif found != FOLDER and self._trace.has_children and self._finder.is_portable:
            # A program such as make may have passed it over as old. An edit would make it new.
            self._files.setdefault(name, self._checkout.content(path))
        else:
            self._files.setdefault(name, ANY_CONTENT)

    def _is_implied(self, folder: str, name: str) -> bool:
        """Say whether a folder need not be named: it holds the spec or a file that counts."""
        is_empty = os.path.isdir(folder) and not os.listdir(folder)  # Git does not keep it.
        has_input = any(each.startswith(f"{name}/") for each in self._files)
        return is_empty or has_input or folder in self._scope.home.import_path

    def _add_listing(self, path: str) -> None:
        name = self._name(path)
        if self._is_no_input(path):
            return
        is_written_in = any(os.path.dirname(each) == path for each in self._written)
        has_changed = self._finder.has_changed(path)
        if not name:
            if not (is_written_in and _is_temporary(path)):
                key = f"file {path}"
                self._local[key] = UNSTEADY if has_changed else self._finder.machine.reading(key)
            return
        for unlisted in self._checkout.excluded_in(path) - self._written:
            self._note_presence(unlisted)
        if has_changed:
            self._local[f"unsteady {name}/"] = UNSTEADY
            if not is_written_in:
                self._files[f"{name}/"] = UNSTEADY
                return
        but = {each for each, digest in self._if_present.items() if digest == ANY_CONTENT}
        tracked, whole = (
            self._checkout.entries(f"{name}/", self._scope, with_ignored=flag, but=but)
            for flag in (False, True)
        )
        is_ignored = self._checkout.is_ignored(name, self._scope)
        if not is_ignored:
            self._files[f"{name}/"] = tracked
        inside = "" if name == "." else f"{name}/"
        if is_ignored or any(each.startswith(inside) for each in self._if_present.keys() - but):
            self._if_present[name + ALL_NAMES] = whole
        self._listed[name + ALL_NAMES] = whole

    def _others(self, reads: str) -> Listing | None:
        """List the rest of the project, where it may count."""
        finder, scope = self._finder, self._scope
        may_lack_one = any(digest != ANY_CONTENT for digest in self._if_present.values())
        if reads == OBSERVED and not (finder.is_portable and may_lack_one):
            return None
        listing = self._checkout.listing(scope, reads)
        if reads == OBSERVED:
            return listing
        for path in self._written:
            if (name := self._name(path)) and finder.has_changed(path):  # It runs in place.
                self._if_present.setdefault(name, ANY_CONTENT)
        for name in listing.files:
            path = self._checkout.path_of(name, scope)
            if name not in self._if_present and finder.has_changed(path):
                self._files[name] = UNSTEADY
            elif self._checkout.is_ignored(name, scope):  # Here it may not go.
                self._note_presence(path)
        libraries = self._finder.libraries(scope, self._trace).keys() - {"python", "repro"}
        is_unseen = self._trace.has_children or libraries or self._trace.asks_server
        if scope.code is None and is_unseen:
            self._local["unobserved"] = UNSTEADY
        return listing

    def _imports(self) -> list[str]:
        """List the names that a new module of the project's would take over."""
        home, trace = self._scope.home, self._trace

        def own_file(name: str) -> str | None:
            return self._checkout.module(name, home.import_path, home.root)

        def could_be_own(name: str) -> bool:
            top = name.partition(".")[0]
            is_folder = any(os.path.isdir(os.path.join(each, top)) for each in home.import_path)
            return top != "repro" and top[0] != "_" and (top == name or is_folder)

        sources = (self._checkout.path_of(n, self._scope) for n in self._files if n.endswith(".py"))
        standard = {name for path in sources for name in self._finder.standard_imports(path)}
        names = filter(could_be_own, {*trace.imports, *trace.libraries, *standard})
        counted = None, *self._files, *self._if_present
        return sorted(name for name in names if own_file(name) in counted)

    def _put(self, name: str, digest: str) -> None:
        if self._checkout.is_ignored(name, self._scope):
            self._if_present[name] = digest
            self._note_presence(self._checkout.path_of(name, self._scope))
        else:
            self._files[name] = digest

    def _note_presence(self, path: str) -> None:
        """End reuse if a file comes or goes, though that is no change in another checkout."""
        self._local[f"present {path}"] = self._finder.machine.reading(f"present {path}")

    def _name(self, path: str) -> str | None:
        """Return a path's name in any checkout, or None if it is only of this machine."""
        scope = self._scope
        name = self._checkout.name_of(path, scope)
        if name is None and (is_below(path, self._beside) or path in self._trace.reached):
            name = survey.relative(path, os.path.realpath(scope.home.root))
        if name is None or is_below(path, [_HARNESS]) or _of_tools(name.split("/")):
            return None
        if is_below(path, self._checkout.own_folders(scope.home.root)):
            return None
        package = self._checkout.package(scope)
        is_code = package and is_below(path, [package])
        is_software = self._finder.is_installed(os.path.dirname(path), scope.home.root)
        return name if is_code or not (is_software or is_environment(path)) else None

    def _is_no_input(self, path: str) -> bool:
        """Say whether it does not matter that a run came across a path without opening it."""
        parts = path.split(os.sep)
        return (
            path in self._checkout.excluded
            or path in self._data
            or is_below(path, [_HARNESS])
            or (_of_tools(parts) and ".git" not in parts)
            or (is_below(path, [self._scope.home.root]) and survey.is_ours(path))
        )


def _is_temporary(folder: str) -> bool:
    from tempfile import gettempdir

    return folder in ("/tmp", "/dev/shm", os.path.realpath(gettempdir()))


def _of_tools(parts: Iterable[str]) -> bool:
    return not survey.OF_TOOLS.isdisjoint(parts)


def project_reads(trace: Trace, root: str, folder: str) -> Iterator[str]:
    """Name, from the root, the files of the project or beside it that a run read."""
    root = os.path.realpath(root)
    tops = root, os.path.realpath(folder)
    for path in trace.read:
        is_near = is_below(path, tops) or path in trace.reached
        if is_near and not is_installed(path, root):
            yield survey.relative(path, root)


def reads_elsewhere(trace: Trace, root: str) -> Iterator[str]:
    """Yield the files outside the project that a run read, other than installed software."""
    root = os.path.realpath(root)
    known = root, os.path.dirname(_HARNESS), sys.prefix, sys.base_prefix, *_SYSTEM
    is_software = cache(is_installed)
    for path in trace.read:
        if not is_below(path, known) and not is_software(os.path.dirname(path), root):
            yield path
