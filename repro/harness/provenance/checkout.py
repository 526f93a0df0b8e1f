"""The project's files as they are now, and how they differ from what a run depended on."""

import os
from collections.abc import Mapping, Set
from functools import cache
from typing import NamedTuple

from repro.harness import limits
from repro.harness.digests import Digests
from repro.harness.files import signature
from repro.harness.project.home import LOCK_NAME
from repro.harness.provenance import survey
from repro.harness.provenance.dependencies import (
    ANY_CONTENT,
    UNSTEADY,
    Inputs,
    Listing,
    Scope,
    is_data_file,
    make_listing,
)
from repro.harness.provenance.imports import installed_package, module_file
from repro.harness.provenance.named import is_installed

_UNREADABLE = "unreadable"
_resolved = cache(os.path.realpath)


class Change(NamedTuple):
    name: str
    how: str
    """`has changed`, `is new`, `is gone` or `changed during the run`."""

    def __str__(self) -> str:
        return f"{self.name} {self.how}"


class Checkout:
    """One look at the files of the projects in play. Each is looked at when first asked for.

    `excluded` has the paths that are plainly no input: specs, published tables and outputs.
    """

    def __init__(
        self, digests: Digests, excluded: Set[str], most_files: int = limits.PROJECT_FILES
    ) -> None:
        self.digests, self.excluded, self.most_files = digests, excluded, most_files
        self._names: dict[str, set[str]] = {}
        self._signatures: dict[object, dict[str, str]] = {}
        self._listings: dict[object, Listing] = {}
        self._differences: dict[tuple[str, str], list[Change]] = {}
        self._contents: dict[str, str] = {}
        self._packages: dict[object, str | None] = {}
        self._modules: dict[object, str | None] = {}
        self._is_unsurveyed: dict[tuple[str, str], bool] = {}

    def again(self) -> "Checkout":
        """Return a new look at the same projects."""
        return Checkout(self.digests, self.excluded, self.most_files)

    def names(self, root: str) -> set[str]:
        """Return all of a project's files that git does not ignore."""
        if root not in self._names:
            self._names[root] = set(survey.project_files(root, self.most_files))
        return self._names[root]

    def guess_key(self, scope: Scope) -> tuple[object, ...]:
        """Return what runs have in common if the same files count for them unseen."""
        home = scope.home
        if scope.code is None:
            return home.root, *self.unsurveyed(scope)
        return home.root, home.folder, scope.code

    def unsurveyed(self, scope: Scope) -> list[str]:
        """List the folders of a run's code that are outside the project, hidden or ignored."""
        root = scope.home.root
        folders = [folder for folder in scope.folders if folder != root and scope.code is None]
        for folder in folders:
            if (root, folder) not in self._is_unsurveyed:
                start = f"{survey.relative(folder, root)}/"
                inside = (name for name in self.names(root) if name.startswith(start))
                is_surveyed = any(map(survey.could_be_input, inside))
                self._is_unsurveyed[root, folder] = not (is_surveyed or is_installed(folder, root))
        return [folder for folder in folders if self._is_unsurveyed[root, folder]]

    def _in(self, folder: str, root: str) -> list[str]:
        """List the possible inputs in such a folder. It may hold the project, which is left out."""
        names = filter(survey.could_be_input, self.names(folder))
        paths = [os.path.join(folder, name.replace("/", os.sep)) for name in names]
        inside = os.path.join(root, "")
        return (
            paths if folder.startswith(inside) else [p for p in paths if not p.startswith(inside)]
        )

    def signatures(self, scope: Scope) -> dict[str, str]:
        """Return, by path, the signature of each file that the run may have read unseen."""
        root, key = scope.home.root, self.guess_key(scope)
        if key not in self._signatures:
            if scope.code is None:
                names = filter(survey.could_be_input, self.names(root))
                paths = [os.path.join(root, name.replace("/", os.sep)) for name in names]
                paths += [p for folder in self.unsurveyed(scope) for p in self._in(folder, root)]
            else:
                paths = survey.matching(scope.code, (root, scope.home.folder))
                paths = [path for path in paths if not path.endswith(LOCK_NAME)]
            marks = ((path, signature(path)) for path in paths if path not in self.excluded)
            self._signatures[key] = {path: mark for path, mark in marks if mark}
        return self._signatures[key]

    def listing(self, scope: Scope, has_children: bool) -> Listing:
        """Hash those files. A one-process run cannot have used a module that it never loaded."""
        with_python = has_children or scope.code is not None
        key = self.guess_key(scope), with_python
        if key not in self._listings:
            marks = self.signatures(scope)
            marks = {p: m for p, m in marks.items() if with_python or not p.endswith(".py")}
            files = {
                survey.relative(path, scope.home.root): content
                for path, content in self._hashed(marks).items()
            }
            self._listings[key] = make_listing(files)
        return self._listings[key]

    def content(self, path: str) -> str:
        """Return the digest of one file, which is empty if there is none."""
        if path not in self._contents:
            try:
                self._contents[path] = self.digests.of(path).content
            except OSError:
                self._contents[path] = _UNREADABLE
        return self._contents[path]

    def is_report(self, path: str) -> bool:
        """Say whether a file is one of our reports, or saved records."""
        return self.content(path) != _UNREADABLE and self.digests.of(path).is_report

    def package(self, scope: Scope) -> str | None:
        """Return where the run's own package is, if that is not in the project."""
        key = scope.package, scope.home.import_path
        if key not in self._packages:
            self._packages[key] = installed_package(*key)
        return self._packages[key]

    def name_of(self, path: str, scope: Scope) -> str | None:
        """Return the name that a file has in any checkout, or None for an outside file."""
        package = self.package(scope)
        if package and f"{path}{os.sep}".startswith(f"{package}{os.sep}"):
            return survey.relative(path, os.path.dirname(package))
        for root in (scope.home.root, _resolved(scope.home.root)):
            if path.startswith(os.path.join(root, "")):
                return survey.relative(path, root)
        return None

    def changes(self, inputs: Inputs, scope: Scope) -> list[Change]:
        """List the project files that are not as the run had them.

        Declared data may be elsewhere on another machine, so it may come and go.
        """
        found, listing = {}, inputs.others
        for name, old in (*inputs.if_present.items(), *inputs.files.items()):
            new = old if old == ANY_CONTENT else self.content(self._path_of(name, scope))
            may_be = ("", listing and listing.files.get(name)) if name not in inputs.files else ()
            if new != old and new not in may_be:
                found[name] = _change(name, old, new)
        folders = (name for name in inputs.if_present if name.endswith("/"))
        absent = tuple(name for name in folders if not os.path.isdir(self._path_of(name, scope)))
        for change in self._listing_changes(listing, scope, inputs.has_children) if listing else ():
            has_moved = change.how != "has changed" and is_data_file(change.name, scope.data)
            if not (
                has_moved or change.name in inputs.if_present or change.name.startswith(absent)
            ):
                found[change.name] = change
        for module in inputs.imports:
            name = self.module(module, scope) or ""
            if name and name not in inputs.files and name not in inputs.if_present:
                found[name] = Change(name, "is new")
        return sorted(found.values())

    def _hashed(self, marks: Mapping[str, str]) -> dict[str, str]:
        try:
            digests = self.digests.of_all(marks)
        except OSError:
            return {path: self.content(path) for path in marks}
        return {path: digest.content for path, digest in digests.items() if not digest.is_report}

    def _path_of(self, name: str, scope: Scope) -> str:
        package = self.package(scope)
        if package and name.partition("/")[0] == os.path.basename(package):
            return os.path.join(os.path.dirname(package), name)
        return os.path.join(scope.home.root, name)

    def module(self, module: str, scope: Scope) -> str | None:
        """Return the project's own file for a module, if it has one."""
        key = module, scope.home
        if key not in self._modules:
            path = module_file(module, scope.home.import_path)
            self._modules[key] = path and survey.relative(path, scope.home.root)
        return self._modules[key]

    def _listing_changes(self, old: Listing, scope: Scope, has_children: bool) -> list[Change]:
        new = self.listing(scope, has_children)
        key = old.id, new.id
        if key not in self._differences:
            names = {name for name, _ in old.files.items() ^ new.files.items()}
            self._differences[key] = [
                _change(name, old.files.get(name, ""), new.files.get(name, ""))
                for name in names
                if os.path.normpath(os.path.join(scope.home.root, name)) not in self.excluded
            ]
        return self._differences[key]


def _change(name: str, old: str, new: str) -> Change:
    if old == UNSTEADY:
        return Change(name, UNSTEADY)
    return Change(name, "is new" if not old else "has changed" if new else "is gone")
