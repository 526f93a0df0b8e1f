"""Find what has changed in a case's data, code and libraries since it was accepted."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from repro.harness.data.finding import DataFinder
from repro.harness.digests import Digest, short_hash
from repro.harness.files import REPORT_HEAD, cache_folder, is_report, replacing
from repro.harness.judge.verdict import Status, Verdict
from repro.harness.lock.entries import Lock, LockEntry
from repro.harness.lock.file import commits_of_values
from repro.harness.lock.git import GitError, Repository
from repro.harness.lock.papers import table_digests
from repro.harness.provenance.checkout import Change, Checkout
from repro.harness.provenance.dependencies import (
    ANY_CONTENT,
    UNOBSERVED,
    UNSTEADY,
    Inputs,
    Listing,
    changed_data,
    is_data_file,
)
from repro.harness.provenance.libraries import Installed, version_changes
from repro.harness.spec.case import Case, scope_of


class Changes(NamedTuple):
    """What has changed since a case was accepted."""

    data: list[str]
    code: list[Change]
    is_code_known: bool
    """Whether `code` is complete, so that an empty list shows that the code is the same."""
    libraries: list[str]


class Baseline:
    """A lock that cases are compared with: the one at `path`, or its version at a git `revision`.

    A public case's entry has no digests of code, so git is asked what has changed since. Where
    git cannot tell, the evidence that `accept` left in this machine's cache may.
    """

    def __init__(self, lock: Lock, path: Path, revision: str = "") -> None:
        self.lock, self.path, self.revision = lock, path, revision
        self._repository = Repository(path.parent)
        self._changed: dict[str, list[Path]] = {}

    def changed_files(self, name: str) -> list[Path] | None:
        """List the files changed since a case was accepted, the latest first.

        Return None if git cannot tell: the entry is uncommitted, or older than a shallow clone.
        """
        try:
            if self.revision:
                return self._since(self._repository.commit(self.revision))
            commits = self._commits.get(name)
            if commits and "" not in commits:
                return self._since(self._repository.newest(commits))
        except GitError:
            pass
        return None

    @cached_property
    def local(self) -> Lock:
        """The public cases as this machine last accepted them, with their evidence."""
        return Lock() if self.revision else read_local_evidence(self.path)

    @cached_property
    def _commits(self) -> dict[str, set[str]]:
        try:
            return commits_of_values(self._repository.blame(self.path))
        except (GitError, ValueError):
            return {}

    def _since(self, commit: str) -> list[Path]:
        if commit not in self._changed:
            files = self._repository.changed_since(commit)
            self._changed[commit] = [file for file in files if not self._is_ours(file)]
        return self._changed[commit]

    def _is_ours(self, file: Path) -> bool:
        """Say whether a file is a lock, a spec, a report or bytecode, none of which is code."""
        is_spec = file.suffix in (".yaml", ".yml") and self.path.parent.resolve() in file.parents
        if is_spec or file.name == self.path.name or file.suffix == ".pyc":
            return True
        if not file.is_file() or not os.access(file, os.R_OK):
            return False
        with file.open("rb") as stream:
            return is_report(stream.read(REPORT_HEAD))


@dataclass(frozen=True)
class ProjectState:
    """The project's files, its data and the installed libraries, as they are now."""

    checkout: Checkout
    finder: DataFinder
    installed: Installed
    data_paths: Sequence[str]
    """The paths that any case declares as data."""

    def changes(self, verdict: Verdict, entry: LockEntry, baseline: Baseline) -> Changes:
        """Compare them with what a case's entry was accepted on."""
        loaded, old = verdict.libraries, entry.libraries or {}
        now = {name: loaded.get(name) or self.installed.version(name) for name in old}
        code, is_known = self._code_changes(verdict, entry, baseline)
        return Changes(self.data_changes(verdict, entry), code, is_known, version_changes(old, now))

    def data_changes(self, verdict: Verdict, entry: LockEntry) -> list[str]:
        """Name the case's data files that are at hand, and differ from those accepted."""
        if not entry.data:
            return []
        is_unavailable = verdict.status is Status.UNAVAILABLE
        now = self._data_at_hand(verdict.case) if is_unavailable else verdict.data
        return changed_data(entry.data_digests, now)

    def _data_at_hand(self, case: Case) -> dict[str, Digest]:
        found = {}
        for row in case.runs:
            for name, file in row.run.data.items():
                if path := self.finder.find(file, row.run.home.folder):
                    found[case.data_label(row, name)] = self.finder.verified(path, file)
        return found

    def _code_changes(
        self, verdict: Verdict, entry: LockEntry, baseline: Baseline
    ) -> tuple[list[Change], bool]:
        """List the changed code, and say whether that list is complete."""
        name = verdict.case.name
        if entry.is_of_format_1:
            return [], False
        if entry.code is not None:
            code, is_known = self._changes_in_evidence(verdict, entry, baseline.lock)
            is_partial = entry.is_public and not entry.others  # Format 2 kept no listing for these.
            return code, is_known and not is_partial
        if (files := baseline.changed_files(name)) is not None:
            return self._changes_in_git(verdict, files), True
        local, stored = baseline.local.cases.get(name), baseline.lock.cases[name]
        if local and (local.numbers, local.results) == (stored.numbers, stored.results):
            return self._changes_in_evidence(verdict, local, baseline.local)
        return [], False

    def _changes_in_git(self, verdict: Verdict, files: list[Path]) -> list[Change]:
        """List the changed files that the run read or, if it read none of them, all of them."""
        root = os.path.realpath(verdict.case.run.home.root)
        documents = {file.resolve() for file in verdict.case.documents}
        names = [Path(os.path.relpath(f, root)).as_posix() for f in files if f not in documents]
        code = [name for name in names if not is_data_file(name, self.data_paths)]
        read = {name for record in verdict.records for name in record.inputs.files}
        blamed = [name for name in code if name in read] or code
        return [Change(name, "has changed") for name in blamed]

    def _changes_in_evidence(
        self, verdict: Verdict, entry: LockEntry, lock: Lock
    ) -> tuple[list[Change], bool]:
        """Compare the entry's digests with the files.

        A file that another case declares as data is not code. It only counts when the case is
        to be carried over, and only if it is there with other contents.
        """
        listing = lock.listings.get(entry.others)
        inputs = Inputs(
            files=entry.code or {},
            others=None if listing is None else Listing(entry.others, listing),
            has_children=entry.has_children,
            reads=entry.reads,
            if_present=entry.if_present,
            imports=entry.imports,
        )
        changes = self.checkout.changes(inputs, scope_of([run for _, run in verdict.case.runs]))
        is_unavailable = verdict.status is Status.UNAVAILABLE
        code = [
            change
            for change in changes
            if change.name in inputs.files
            or not is_data_file(change.name, self.data_paths)
            or (is_unavailable and change.how == "has changed")
        ]
        return code, listing is not None or not entry.others


def read_local_evidence(lock_path: Path) -> Lock:
    """Read what `write_local_evidence` kept for a lock. It is empty if the cache has lost it."""
    try:
        return msgspec.json.decode(_local_path(lock_path).read_bytes(), type=Lock)
    except (OSError, ValueError):
        return Lock()


def write_local_evidence(lock_path: Path, evidence: Lock) -> None:
    """Keep the entries of public cases, with their evidence, in the cache if that is writable."""
    with suppress(OSError, ValueError), replacing(_local_path(lock_path)) as file:
        file.write(msgspec.json.encode(evidence))


def _local_path(lock_path: Path) -> Path:
    return cache_folder() / "accepted" / f"{short_hash(str(lock_path.resolve()), 16)}.json"


def environment_of(verdict: Verdict) -> dict[str, Any]:
    """Return the fields of an entry that say which data and libraries a case ran on."""
    data = verdict.data
    return {
        "data": {name: digest.sha256 for name, digest in data.items()},
        "data_content": {n: d.content for n, d in data.items() if d.content != d.sha256[:16]},
        "libraries": verdict.libraries,
    }


def evidence_of(verdict: Verdict) -> tuple[dict[str, Any], Listing | None]:
    """Return the fields of an entry that let a case be carried over, and the listing they name."""
    all_inputs = [record.inputs for record in verdict.records]
    widest = max(all_inputs, key=lambda each: (each.reads == UNOBSERVED, each.others is not None))
    fields = {
        "code": _joined(each.files for each in all_inputs),
        "if_present": _joined(each.if_present for each in all_inputs),
        "imports": sorted({name for each in all_inputs for name in each.imports}),
        "others": widest.others.id if widest.others else "",
        "reads": widest.reads,
        "tables": table_digests(verdict),
    }
    return fields, widest.others


def _joined(rows: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Join the file digests of a matrix's rows. One row may read what another only looked up."""
    joined: dict[str, str] = {}
    for name, digest in (pair for files in rows for pair in files.items()):
        other = joined.get(name, ANY_CONTENT)
        if other == ANY_CONTENT:
            joined[name] = digest
        elif digest not in (other, ANY_CONTENT):
            joined[name] = UNSTEADY
    return joined
