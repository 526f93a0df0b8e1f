"""Turn what a run was seen to use into its `Inputs`."""

import os
import time
from collections.abc import Iterable, Set
from functools import cache
from typing import NamedTuple

from repro.harness.data.finding import Located
from repro.harness.digests import size_of
from repro.harness.files import signature
from repro.harness.provenance import survey
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import ANY_CONTENT, UNSTEADY, Inputs, Scope, is_data_file
from repro.harness.provenance.imports import imported_names, read_source
from repro.harness.provenance.libraries import PYTHON
from repro.harness.provenance.machine import Machine
from repro.harness.provenance.named import is_installed, mentioned, signature_at
from repro.harness.provenance.tracing import Trace

_WORTH_HASHING = 20_000_000
"""A file this small goes by its content, so that a run which writes it anew sets off no other."""


class Finished(NamedTuple):
    """A run that has just ended."""

    scope: Scope
    trace: Trace
    data: Located
    made_before: Set[str] = frozenset()
    """The files that its last run seems to have made."""
    output_folders: Set[str] = frozenset()


class _Found(NamedTuple):
    """The parts of a run's `Inputs` that are filled in step by step."""

    files: dict[str, str]
    if_present: dict[str, str]
    local: dict[str, str]


def made_by(inputs: Inputs) -> frozenset[str]:
    """Name the files that are a run's own work, if they change during its next run too."""
    changed = (key.removeprefix("unsteady ") for key in inputs.local if key.startswith("unsteady "))
    return frozenset([*inputs.if_present, *filter(survey.is_saved_object, changed)])


class Tracker:
    """Compares the project before the runs with the project after each of them."""

    def __init__(self, before: Checkout, machine: Machine) -> None:
        self._before, self._machine = before, machine
        self._after = before
        self._last: tuple[Finished, Inputs] | None = None
        self._scopes: list[Scope] = []
        self._started = 0
        self._mentioned = cache(mentioned)
        self._named: dict[str, str] = {}
        self._signature_now = cache(signature_at)
        self._touched: dict[object, list[str]] = {}
        self._imported: dict[object, dict[str, str]] = {}

    def start(self, scopes: Iterable[Scope], most_bytes: float) -> bool:
        """Hash the project before anything runs, unless that means reading over `most_bytes`."""
        scopes = list(scopes)
        distinct = list({self._before.guess_key(scope): scope for scope in scopes}.values())
        for scope in distinct:
            marks = self._before.signatures(scope)
            if sum(size_of(marks[p]) for p in self._before.digests.unknown(marks)) > most_bytes:
                return False
            for has_children in (True, False):
                self._before.listing(scope, has_children)
        self._scopes, self._started = distinct, time.time_ns()
        for path, root in {(path, scope.home.root) for scope in scopes for path in scope.named}:
            holds_the_project = os.path.join(root, "").startswith(os.path.join(path, ""))
            if not holds_the_project:
                self._named[path] = signature_at(path)
        return True

    def look_again(self) -> float:
        """Survey the project, after runs have ended and before their inputs are asked for.

        Returns the seconds that it took.
        """
        started = time.monotonic()
        self._after, self._touched, self._last = self._before.again(), {}, None
        self._signature_now.cache_clear()
        for scope in self._scopes:
            self._touched_files(scope)
        return time.monotonic() - started

    def libraries(self, scope: Scope, trace: Trace) -> dict[str, str]:
        """Return the versions of Python and of the libraries that a run loaded."""
        versions = {"python": PYTHON}
        for name, (stated, _) in trace.libraries.items():
            is_own = name == scope.package or self._before.module(name, scope)
            if not is_own and (version := self._machine.installed.version(name) or stated):
                versions[name] = version
        return self._project_imports(scope) | versions if trace.has_children else versions

    def inputs(self, run: Finished) -> Inputs:
        """Work out all that a run depended on. Runs that differ only in parameters are alike."""
        if self._last is None or self._last[0] != run:
            self._last = run, self._inputs(run)
        return self._last[1]

    def _inputs(self, run: Finished) -> Inputs:
        scope, trace = run.scope, run.trace
        files, if_present, local = found = _Found({}, {}, self._machine.readings(trace))
        inputs = Inputs(
            run.data.digests,
            self.libraries(scope, trace),
            files,
            self._before.listing(scope, trace.has_children),
            trace.has_children,
            if_present,
            self._imports(scope, trace),
            local,
        )
        for path in trace.written:
            if name := self._after.name_of(path, scope):
                if_present[name] = ANY_CONTENT
        self._add_reads(run, found)
        self._add_touched(run, inputs, found)
        self._add_named(run, found)
        local |= self._mentioned_files(run, inputs)
        for folder in self._before.unsurveyed(scope):
            if_present[f"{survey.relative(folder, scope.home.root)}/"] = ANY_CONTENT
        return inputs

    def _imports(self, scope: Scope, trace: Trace) -> list[str]:
        """List the names that a new module of the project's would take over."""
        names = {n for n in (*trace.imports, *trace.libraries) if n.partition(".")[0] != "repro"}
        read = {self._after.name_of(path, scope) for path in trace.read}
        return sorted(
            name
            for name in names
            if name[0] != "_" and self._before.module(name, scope) in (None, *read)
        )

    def _add_reads(self, run: Finished, found: _Found) -> None:
        """Count the files that it was seen to read, and its data if that was edited meanwhile."""
        files, if_present, local = found
        after, scope = self._after, run.scope
        data = {os.path.abspath(path) for path in run.data.signatures}
        for path, mark in run.data.signatures.items():
            if signature(path) != mark:
                files[os.path.basename(path)] = UNSTEADY
        for path, mark in run.trace.read.items():
            if path in data or os.path.isdir(path):
                continue
            name = after.name_of(path, scope)
            if name is None:
                local[f"file {path}"] = mark
                continue
            content = after.content(path)
            local.pop(f"file {path}", None)  # A module of the project's goes by its content.
            if signature(path) != mark:
                local[f"unsteady {name}"] = UNSTEADY
                if survey.is_source(name) or (mark and path not in run.trace.written):
                    files[name] = UNSTEADY
                else:  # It made the file, or brought it up to date.
                    if_present[name] = content
            elif mark and self._is_ignored(path, name, scope):
                if_present[name], local[f"file {path}"] = content, mark
            else:
                files[name] = content

    def _add_named(self, run: Finished, found: _Found) -> None:
        """Count the files that the spec names. Those that changed are where the run writes.

        A folder's files only end reuse, since it may be where other runs write.
        """
        files, if_present, local = found
        after, scope = self._after, run.scope
        for path in scope.named:
            mark = self._named.get(path)
            if not mark or path in run.trace.written or path in run.data.signatures:
                continue
            name = None if is_installed(path, scope.home.root) else after.name_of(path, scope)
            is_steady = self._signature_now(path) == mark
            if name in files or not (is_steady or survey.is_source(path) or path in after.excluded):
                continue
            if name is None or os.path.isdir(path):
                local[f"named {path}"] = mark
            elif path in after.excluded or (name not in after.names(scope.home.root)):
                if_present[name], local[f"file {path}"] = after.content(path), mark
            else:
                files[name] = after.content(path) if is_steady else UNSTEADY

    def _mentioned_files(self, run: Finished, inputs: Inputs) -> dict[str, str]:
        """Take readings of the files that its code spells out and that would not count otherwise.

        Such are data that git ignores, and another run's outputs. Any other that has changed since
        the runs began is taken for their work.
        """
        scope, trace = run.scope, run.trace
        if scope.code is not None or not inputs.others:
            return {}
        scripts = frozenset(filter(survey.is_source, [*scope.named, *trace.read]))
        own = {*trace.written, *run.data.signatures}
        counted = inputs.files, inputs.if_present, inputs.others.files
        readings = {}
        for path in self._mentioned(scripts, (scope.home.root, *scope.folders)) - own:
            name, mark = survey.relative(path, scope.home.root), signature(path)
            if not mark or name.endswith(".py") or any(name in names for names in counted):
                continue
            if path in self._after.excluded or int(mark.rpartition(":")[2]) < self._started:
                is_small = size_of(mark) < _WORTH_HASHING
                key, reading = (
                    ("content", self._after.content(path)) if is_small else ("file", mark)
                )
                readings[f"{key} {path}"] = reading
        return readings

    def _is_ignored(self, path: str, name: str, scope: Scope) -> bool:
        root = scope.home.root
        in_root = path == os.path.join(root, name.replace("/", os.sep))
        return in_root and not survey.is_source(name) and name not in self._after.names(root)

    def _add_touched(self, run: Finished, inputs: Inputs, found: _Found) -> None:
        """Deal with files that changed while it ran, where no one was seen to write them.

        Either the run or a person did. Source code is taken to be a person's. A file that is new, a
        figure or among the outputs is taken to be the run's, and `--changed` asks for two runs in a
        row that wrote it.
        """
        files, if_present, local = found
        assert inputs.others
        scope = run.scope
        for path in self._touched_files(scope):
            name = survey.relative(path, scope.home.root)
            is_unloaded = name.endswith(".py") and not inputs.has_children and scope.code is None
            if is_unloaded or name in if_present or is_data_file(name, scope.data):
                continue
            old, new = inputs.others.files.get(name), self._after.content(path)
            if old is None and (not new or self._after.is_report(path)):
                continue
            if survey.is_source(name):
                files[name] = UNSTEADY
            elif name in run.made_before:
                if_present[name] = new
            elif old != new:
                local[f"unsteady {name}"] = UNSTEADY
                is_with_outputs = os.path.dirname(os.path.normpath(path)) in run.output_folders
                if old is None or is_with_outputs or survey.is_figure(name):
                    if_present[name] = new
            if name in if_present and files.get(name) == new:  # It read what its child had made.
                del files[name]

    def _touched_files(self, scope: Scope) -> list[str]:
        key = self._before.guess_key(scope)
        if key not in self._touched:
            pairs = self._before.signatures(scope).items() ^ self._after.signatures(scope).items()
            self._touched[key] = sorted({path for path, _ in pairs})
        return self._touched[key]

    def _project_imports(self, scope: Scope) -> dict[str, str]:
        """Guess what another process loaded, from the imports in the project's Python files."""
        if not self._scopes:  # The project was not surveyed.
            return {}
        key = self._before.guess_key(scope)
        if key not in self._imported:
            sources = (read_source(p) for p in self._before.signatures(scope) if p.endswith(".py"))
            names = {name.partition(".")[0] for text in sources for name in imported_names(text)}
            versions = {name: self._machine.installed.version(name) for name in names}
            self._imported[key] = {name: found for name, found in versions.items() if found}
        return self._imported[key]
