"""Keep each run's last record in the store, and say whether it still holds."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress

from repro.harness.cache import Store
from repro.harness.execute.jobs import Job
from repro.harness.files import remove_folder
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import Listing, changed_data
from repro.harness.provenance.libraries import Installed
from repro.harness.provenance.machine import Machine
from repro.harness.provenance.survey import relative
from repro.harness.records.copies import copied_outputs
from repro.harness.records.recorder import Recorded
from repro.harness.results.outputs import Output
from repro.harness.results.placeholders import OUT, fill
from repro.harness.results.record import Record, record_from_json
from repro.harness.results.values import Results

_PAUSE = 0.1
NO_RECORD = "it has no record: it is new, its run's keys have changed, or it ended in an error"


class StoredRecords:
    """The last record of each run on this machine."""

    def __init__(self, store: Store, installed: Installed) -> None:
        self._store = store
        self._kind = f"record 2 {installed.version('repro_harness')}"  # Releases name results anew.
        self._listed: set[str] = set()
        self._entries: dict[str, str | None] = {}
        self._listings: dict[str, str | None] = {}
        self._due = 0.0

    def last(self, jobs: Sequence[Job]) -> dict[Job, Record]:
        """Return the records of those jobs that have one."""
        texts = self._store.get(self._kind, [job.local_key for job in jobs])
        fields, listings, records = {}, {}, {}
        with suppress(ValueError, TypeError, KeyError):
            fields = {key: json.loads(text) for key, text in texts.items()}
            ids = {
                each["inputs"].get(k, "") for each in fields.values() for k in ("others", "local")
            }
            stored = self._store.get("listing", ids).items()
            listings = {key: Listing(key, json.loads(text)) for key, text in stored}
        for job in jobs:
            with suppress(ValueError, TypeError, KeyError):
                records[job] = record_from_json(fields[job.local_key], listings)
        return records

    def keep(self, recorded: Recorded, earlier: dict[Job, Record]) -> None:
        """Store records. An error is not kept, and takes the run's last record with it."""
        entries, listings = self._entries, self._listings
        for job, record in recorded:
            has_fault = any(isinstance(f, str) for a in record.attempts for f in a.files.values())
            is_kept = record.inputs.reads and not record.error and (record.files or not has_fault)
            entries[job.local_key] = json.dumps(record.to_json()) if is_kept else None
            for listing in record.inputs.listings:
                if listing.id not in self._listed:
                    self._listed.add(listing.id)
                    listings[listing.id] = json.dumps(listing.files)
            if job in earlier and (replaced := earlier[job].files):
                remove_folder(replaced.folder)
        if time.monotonic() > self._due:
            self.close()

    def close(self) -> None:
        """Write what is waiting. Records of quick runs are written in groups, which is faster."""
        self._store.put("listing", self._listings)
        self._store.put(self._kind, self._entries)
        self._listings, self._entries, self._due = {}, {}, time.monotonic() + _PAUSE


def code_and_data_changes(job: Job, record: Record, checkout: Checkout) -> list[str]:
    """Say why a record is not that of this job in this checkout, or nothing if it is."""
    if not record.inputs.reads:
        return [] if record.error else ["its record does not say what it depended on"]
    read = record.attempts[0].files if record.attempts else None
    if read is not None and any(output.key not in read for output in job.outputs):
        return ["its `outputs` have changed"]
    data = changed_data(record.inputs.data, job.data.digests)
    return [f"its data {name} has changed" for name in data] or [
        str(change) for change in checkout.changes(record.inputs, job.scope)
    ]


def reasons_to_rerun(
    job: Job, record: Record | None, checkout: Checkout, machine: Machine
) -> list[str]:
    """Say why `--changed` cannot reuse a record, or nothing if it can."""
    if record is None:
        return [NO_RECORD]
    if job.run.cwd and not os.path.isdir(job.run.folder):
        return ["its folder is gone"]
    if job.needs_files and not (record.files and record.files.console.exists()):
        return ["the files that it wrote are not in the cache"]
    inputs = record.inputs
    listed = inputs._replace(files=inputs.listed, others=None, imports=())
    return (
        code_and_data_changes(job, record, checkout)
        or (inputs.listed and list(map(str, checkout.changes(listed, job.scope))))
        or machine.changes(inputs)
    )


def with_new_outputs(job: Job, record: Record, checkout: Checkout) -> Record:
    """Read from a record's kept files the outputs that the spec has gained since the run."""
    if not record.files or len(record.attempts) != 1:
        return record
    attempt = record.attempts[0]
    new = [output for output in job.outputs if output.key not in attempt.files]
    read = {output.key: _read_kept(output, job, record, checkout) for output in new}
    found = {key: results for key, results in read.items() if results is not None}
    return record._replace(attempts=[attempt._replace(files={**attempt.files, **found})])


def _read_kept(
    output: Output, job: Job, record: Record, checkout: Checkout
) -> Results | str | None:
    """Return None if only a new run can tell: this one may have built on an old such file."""
    from repro.harness.execute.outputs import read_file

    files, root = record.files, job.run.home.root
    assert files
    name = fill(output.file, job.run.params)
    if not name.startswith(OUT):
        name = relative(os.path.normpath(os.path.join(job.run.folder, name)), root)
    if not output.file or files.read is None or name in files.read or name in record.inputs.files:
        return None
    if name not in files.written:
        return None if output.is_read else Results()
    path = str(files.path(name))
    if not os.path.isfile(path):
        return None
    written = {output.key: (os.path.getsize(path), checkout.digests.of(path).sha256)}
    read = [] if job.run.is_of_a_paper else [os.path.join(root, each) for each in files.read]
    copied = copied_outputs(job, written, read, checkout.digests, is_observed=True)
    return copied.get(output.key) or read_file(output, path)
