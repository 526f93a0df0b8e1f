"""What the lock says that a case depended on, and what of that has changed since."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from repro.harness.data.finding import DataFinder
from repro.harness.digests import Digest
from repro.harness.judge.verdict import Status, Verdict
from repro.harness.lock.file import Entry, Lock
from repro.harness.provenance.checkout import Change, Checkout
from repro.harness.provenance.dependencies import Inputs, Listing, changed_data, is_data_file
from repro.harness.provenance.libraries import Installed, version_changes
from repro.harness.spec.case import Case, scope_of


class Since(NamedTuple):
    """What has changed since a case was accepted."""

    data: list[str]
    code: list[Change]
    is_code_known: bool
    """Whether the lock holds enough for `code` to be complete."""
    libraries: list[str]


@dataclass(frozen=True)
class Present:
    """The project, its data and the libraries as they are now."""

    checkout: Checkout
    finder: DataFinder
    installed: Installed
    data_paths: Sequence[str]
    """What any case declares as data."""

    def since(self, verdict: Verdict, entry: Entry, lock: Lock) -> Since:
        """Compare them with a case's entry."""
        loaded, old = verdict.libraries, entry.libraries or {}
        now = {name: loaded.get(name) or self.installed.version(name) for name in old}
        listing = lock.listings.get(entry.others)
        code = [] if entry.is_of_format_1 else self._code_changes(verdict, entry, listing)
        data = self.data_changes(verdict, entry)
        return Since(data, code, listing is not None, version_changes(old, now))

    def data_changes(self, verdict: Verdict, entry: Entry) -> list[str]:
        """Name the data at hand that is not what was accepted."""
        if not entry.data:
            return []
        is_unavailable = verdict.status is Status.UNAVAILABLE
        now = self._data_at_hand(verdict.case) if is_unavailable else verdict.data
        old = {
            name: Digest(sha256, entry.data_content.get(name, sha256[:16]))
            for name, sha256 in entry.data.items()
        }
        return changed_data(old, now)

    def _data_at_hand(self, case: Case) -> dict[str, Digest]:
        found = {}
        for row in case.runs:
            for name, file in row.run.data.items():
                if path := self.finder.find(file, row.run.home.folder):
                    found[case.data_label(row, name)] = self.finder.verified(path, file)
        return found

    def _code_changes(
        self, verdict: Verdict, entry: Entry, listing: Mapping[str, str] | None
    ) -> list[Change]:
        """Another case's data is no code. It counts only as evidence, and only if it is there."""
        inputs = Inputs(
            files=entry.code or {},
            others=None if listing is None else Listing(entry.others, listing),
            has_children=entry.has_children,
            if_present=entry.if_present,
            imports=entry.imports,
        )
        changes = self.checkout.changes(inputs, scope_of([run for _, run in verdict.case.runs]))
        is_evidence = verdict.status is Status.UNAVAILABLE
        return [
            change
            for change in changes
            if change.name in inputs.files
            or not is_data_file(change.name, self.data_paths)
            or (is_evidence and change.how == "has changed")
        ]


ProjectState = Present


def evidence_of(verdict: Verdict) -> tuple[dict[str, Any], Listing | None]:
    """Return the fields of an entry that say what a case depended on, and the listing they name.

    Only a case that may be carried over, or whose data may be revised, needs the listing.
    """
    all_inputs = [record.inputs for record in verdict.records]
    widest = max(all_inputs, key=lambda inputs: inputs.has_children)
    data = verdict.data
    listing = widest.others if verdict.case.tier != "public" or data else None
    fields: dict[str, Any] = {
        "data": {name: digest.sha256 for name, digest in data.items()},
        "data_content": {n: d.content for n, d in data.items() if d.content != d.sha256[:16]},
        "libraries": verdict.libraries,
        "code": {name: digest for each in all_inputs for name, digest in each.files.items()},
    }
    if listing:
        fields |= {
            "if_present": {n: d for each in all_inputs for n, d in each.if_present.items()},
            "imports": sorted({name for each in all_inputs for name in each.imports}),
            "others": listing.id,
            "has_children": widest.has_children,
        }
    return fields, listing
