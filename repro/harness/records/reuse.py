"""Keep each run's last record in the store, and say whether it still holds."""

import json
import os
from collections.abc import Sequence, Set
from contextlib import suppress

from repro.harness.cache import Store
from repro.harness.execute.jobs import Job
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import Listing, changed_data
from repro.harness.provenance.libraries import Installed
from repro.harness.provenance.machine import Machine
from repro.harness.records.recorder import Recorded
from repro.harness.results.record import Record, record_from_json

NO_RECORD = "it has no record: it is new, its run's keys have changed, or it ended in an error"


class Records:
    """The last record of each run on this machine."""

    def __init__(self, store: Store, installed: Installed) -> None:
        self._store = store
        self._kind = f"record {installed.version('repro_harness')}"  # Releases name results anew.
        self._listed: set[str] = set()

    def last(self, jobs: Sequence[Job]) -> dict[Job, Record]:
        """Return the records of those jobs that have one."""
        texts = self._store.get(self._kind, [job.local_key for job in jobs])
        fields, listings, records = {}, {}, {}
        with suppress(ValueError, TypeError, KeyError):
            fields = {key: json.loads(text) for key, text in texts.items()}
            ids = {each["inputs"].get("others", "") for each in fields.values()}
            stored = self._store.get("listing", ids).items()
            listings = {key: Listing(key, json.loads(text)) for key, text in stored}
            for job in jobs:
                if job.local_key in fields:
                    records[job] = record_from_json(fields[job.local_key], listings)
        return records

    def keep(self, recorded: Recorded) -> None:
        """Store records. An error is not kept, and takes the run's last record with it."""
        entries: dict[str, str | None] = {}
        listings: dict[str, str | None] = {}
        for job, record in recorded:
            has_fault = any(isinstance(f, str) for a in record.attempts for f in a.files.values())
            is_kept = not record.error and not has_fault
            entries[job.local_key] = json.dumps(record.to_json()) if is_kept else None
            if (listing := record.inputs.others) and listing.id not in self._listed:
                self._listed.add(listing.id)
                listings[listing.id] = json.dumps(listing.files)
        self._store.put("listing", listings)
        self._store.put(self._kind, entries)


def code_and_data_changes(
    job: Job, record: Record, checkout: Checkout, made: Set[str] = frozenset()
) -> list[str]:
    """Say why a record is not that of this job in this checkout, or nothing if it is.

    `made` names the files that other runs made, and that their own records answer for.
    """
    if record.inputs.others is None:
        return ["its record does not say what it depended on"]
    read = record.attempts[0].files if record.attempts else None
    if read is not None and any(output.key not in read for output in job.outputs):
        return ["its `outputs` have changed"]
    data = changed_data(record.inputs.data, job.data.digests)
    inputs = record.inputs
    return [f"its data {name} has changed" for name in data] or [
        str(change)
        for change in checkout.changes(inputs, job.scope)
        if change.name not in made
        or change.name in inputs.files
        or change.name in inputs.if_present
    ]


def reasons_to_rerun(
    job: Job, record: Record | None, checkout: Checkout, machine: Machine
) -> list[str]:
    """Say why `--changed` cannot reuse a record, or nothing if it can."""
    if record is None:
        return [NO_RECORD]
    if job.run.cwd and not os.path.isdir(job.run.folder):
        return ["its folder is gone"]
    return code_and_data_changes(job, record, checkout) or machine.changes(record.inputs)
