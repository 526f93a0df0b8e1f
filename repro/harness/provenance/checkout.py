"""The project's files as they are now, and how they differ from what a run depended on."""

import os
from collections.abc import Iterator, Mapping, Set
from functools import cache
from itertools import islice
from typing import NamedTuple

from repro.harness import limits
from repro.harness.digests import Digests, short_hash
from repro.harness.errors import UsageError
from repro.harness.files import is_below, signature
from repro.harness.project.home import LOCK_NAME, is_environment
from repro.harness.provenance import format_2, survey
from repro.harness.provenance.dependencies import (
    ALL_NAMES,
    ANY_CONTENT,
    OBSERVED,
    UNSTEADY,
    Inputs,
    Listing,
    Scope,
    is_data_file,
    make_listing,
)
from repro.harness.provenance.imports import installed_package, module_file

_UNREADABLE = "unreadable"
_MAY_BE_ABSENT = "?"
"""In a listing, it comes before the digest of a file that git ignores."""
_MOST_TO_OPEN = 300
"""In a larger folder, only files with these suffixes are opened to see whether they are reports."""
_REPORT_SUFFIXES = (".html", ".md", ".xml", ".jsonl", LOCK_NAME)


class Change(NamedTuple):
    name: str
    how: str
    """`has changed`, `is new`, `is gone`, `has other files` or `changed during the run`."""

    def __str__(self) -> str:
        return f"{self.name} {self.how}"


class Checkout:
    """One look at the files of the projects in play. Each is looked at when first asked for.

    `excluded` has the paths that count only if a run opens them: specs, published tables, outputs.
    """

    def __init__(self, digests: Digests, excluded: Set[str]) -> None:
        self.digests, self.excluded = digests, excluded
        self.content = cache(self._content)
        self.module = cache(self._module)
        self.excluded_in = cache(self._excluded_in)
        self.own_folders = cache(lambda folder: survey.own_folders_in([folder]))
        self._ignored = cache(survey.ignored_by_git)
        self._package = cache(installed_package)
        self._real = cache(os.path.realpath)
        self._entries = cache(self._list)
        self._listings: dict[object, Listing] = {}
        self._differences: dict[tuple[str, str], list[Change]] = {}

    def changes(self, inputs: Inputs, scope: Scope) -> list[Change]:
        """List the project's files that are not as the run had them."""
        found, absent = {}, []
        for name, old in (*inputs.if_present.items(), *inputs.files.items()):
            is_optional = name not in inputs.files
            if is_optional and old == ANY_CONTENT:
                continue
            new = self._reading(name, old, inputs, scope)
            if is_optional and not new:
                absent.append(name)
            elif new != old and not (is_optional and format_2.was_listed(inputs, name, new)):
                found[name] = _change(name, old, new)
        if inputs.others and (inputs.reads != OBSERVED or absent):
            found |= {change.name: change for change in self._other_changes(inputs, scope)}
        elif inputs.reads:
            found |= {name: Change(name, "is gone") for name in absent}
        for module in inputs.imports:
            name = self.module(module, scope.home.import_path, scope.home.root) or ""
            if name and name not in inputs.files and name not in inputs.if_present:
                found[name] = Change(name, "is new")
        return sorted(found.values())

    def listing(self, scope: Scope, reads: str) -> Listing:
        """Hash the files that `code` names or, without that key, all of the project's.

        If `reads` were observed, those that git ignores are left out.
        """
        home = scope.home
        key = home.root, scope.folder, scope.code is None or (home.folder, scope.code), reads
        if key not in self._listings:
            marks = {path: signature(path) for path in self.paths_of(scope, reads)}
            self._listings[key] = make_listing(dict(self._listed(marks, scope, reads)))
        return self._listings[key]

    def paths_of(self, scope: Scope, reads: str) -> list[str]:
        """List the files of `listing`."""
        home = scope.home
        if scope.code is not None:
            paths = survey.matching(scope.code, (home.root, home.folder))
        else:
            tops = {home.root} if is_below(scope.folder, [home.root]) else {home.root, scope.folder}
            found = (path for top in tops if top for path in survey.files_below(top))
            if reads == OBSERVED:
                found = (
                    p for p in found if not self.is_ignored(survey.relative(p, home.root), scope)
                )
            paths = list(islice(found, limits.PROJECT_FILES + 1))
        if len(paths) > limits.PROJECT_FILES:
            raise UsageError(
                f"{home.root} has over the limit of {limits.PROJECT_FILES:,} files; "
                "name the files that a run may read under `code`"
            )
        return [
            path for path in paths if path not in self.excluded and not path.endswith(LOCK_NAME)
        ]

    def entries(self, name: str, scope: Scope, *, with_ignored: bool, but: Set[str]) -> str:
        """Return a digest of the names in a folder, or nothing if it is not there.

        `name` ends in a slash. Declared data may come and go, and so may the names in `but`.
        """
        folder = os.path.normpath(self.path_of(name, scope))
        if not os.path.isdir(folder):
            return ""
        names = []
        for entry in self._entries(folder):
            whole = name.removeprefix("./") + entry
            is_registry = is_below(scope.home.folder, [os.path.join(folder, entry)])
            is_left_out = is_registry or whole in but or is_data_file(whole, scope.data)
            if not is_left_out and (with_ignored or not self.is_ignored(whole, scope)):
                names.append(entry)
        return short_hash(names, 16)

    def _excluded_in(self, folder: str) -> set[str]:
        """Return the outputs and published files in a folder, which `entries` leaves out."""
        inside = (path for path in self.excluded if os.path.dirname(path) == folder)
        return {path for path in inside if not path.endswith((".yaml", ".yml"))}

    def is_ignored(self, name: str, scope: Scope) -> bool:
        """Say whether another checkout may lack a file: git ignores it, or it lies outside."""
        ignored = self._ignored(scope.home.root)
        if name.startswith("../"):
            return True
        while ignored and name:
            if name in ignored:
                return True
            name = name.rpartition("/")[0]
        return False

    def package(self, scope: Scope) -> str | None:
        """Return where the run's own package is, if that is not in the project."""
        return self._package(scope.package, scope.home.import_path)

    def name_of(self, path: str, scope: Scope) -> str | None:
        """Return the name that a file has in any checkout, or None for an outside file."""
        package = self.package(scope)
        if package and is_below(path, [package]):
            return survey.relative(path, os.path.dirname(package))
        for root in (scope.home.root, self._real(scope.home.root)):
            if is_below(path, [root]):
                return survey.relative(path, root)
        return None

    def path_of(self, name: str, scope: Scope) -> str:
        """Undo `name_of`."""
        package = self.package(scope)
        if package and name.partition("/")[0] == os.path.basename(package):
            return os.path.join(os.path.dirname(package), name)
        return os.path.join(scope.home.root, name)

    def _reading(self, name: str, old: str, inputs: Inputs, scope: Scope) -> str:
        """Return what stands now where a record has `old`."""
        if name.endswith("/"):
            but = {each for each, digest in inputs.if_present.items() if digest == ANY_CONTENT}
            with_ignored = name.endswith(ALL_NAMES)
            folder = name.removesuffix(ALL_NAMES if with_ignored else "/")
            return self.entries(f"{folder}/", scope, with_ignored=with_ignored, but=but)
        path = self.path_of(name, scope)
        if inputs.reads and old in ("", ANY_CONTENT):  # It was only looked up.
            return ANY_CONTENT if os.path.exists(path) else ""
        return self.content(path)

    def _other_changes(self, inputs: Inputs, scope: Scope) -> Iterator[Change]:
        """Compare the listing. Declared data may be elsewhere on another machine."""
        assert inputs.others
        old = inputs.others
        if inputs.reads:
            new = self.listing(scope, inputs.reads)
        else:
            new = format_2.listing_now(self, inputs, scope)
        if (old.id, new.id) not in self._differences:
            self._differences[old.id, new.id] = list(self._compare(old.files, new.files, scope))
        for change in self._differences[old.id, new.id]:
            has_moved = change.how != "has changed" and is_data_file(change.name, scope.data)
            if not has_moved and change.name not in inputs.if_present:
                yield change

    def _compare(
        self, old: Mapping[str, str], new: Mapping[str, str], scope: Scope
    ) -> Iterator[Change]:
        for name in {name for name, _ in old.items() ^ new.items()}:
            before, now = old.get(name, ""), new.get(name, "")
            is_same = before.removeprefix(_MAY_BE_ABSENT) == now.removeprefix(_MAY_BE_ABSENT)
            may_be_absent = before.startswith(_MAY_BE_ABSENT) and not now
            path = os.path.normpath(os.path.join(scope.home.root, name))
            if not is_same and not may_be_absent and path not in self.excluded:
                yield _change(name, before, now)

    def _listed(
        self, marks: Mapping[str, str], scope: Scope, reads: str
    ) -> Iterator[tuple[str, str]]:
        marks = {path: mark for path, mark in marks.items() if mark}
        try:
            found = self.digests.of_all(marks).items()
            contents = {path: digest.content for path, digest in found if not digest.is_report}
        except OSError:
            contents = {path: self.content(path) for path in marks if not survey.is_ours(path)}
        for path, content in contents.items():
            name = survey.relative(path, scope.home.root)
            is_optional = reads and scope.code is None and self.is_ignored(name, scope)
            yield name, _MAY_BE_ABSENT + content if is_optional else content

    def _content(self, path: str) -> str:
        """Return the digest of one file, which is empty if there is none."""
        try:
            return self.digests.of(path).content
        except OSError:
            return _UNREADABLE

    def _module(self, module: str, import_path: tuple[str, ...], root: str) -> str | None:
        """Return the project's own file for a module, if it has one."""
        path = module_file(module, import_path)
        return path and survey.relative(path, root)

    def _list(self, folder: str) -> list[str]:
        """List a folder, but for what tools and `repro` itself put there."""
        try:
            names = sorted(set(os.listdir(folder)) - survey.OF_TOOLS)
        except OSError:
            return []

        own_folders = self.own_folders(folder)

        def is_ours(name: str) -> bool:
            path = os.path.join(folder, name)
            may_be = len(names) <= _MOST_TO_OPEN or name.endswith(_REPORT_SUFFIXES)
            return (
                path in self.excluded
                or path in own_folders
                or (may_be and (survey.is_ours(path) or is_environment(path)))
            )

        return [name for name in names if not is_ours(name)]


def _change(name: str, old: str, new: str) -> Change:
    if old == UNSTEADY:
        return Change(name, UNSTEADY)
    if old and new and name.endswith("/"):
        return Change(name.removesuffix(ALL_NAMES).rstrip("/") + "/", "has other files")
    return Change(name, "is new" if not old else "has changed" if new else "is gone")
