"""Files of records, as `--save` writes them and `--from` reads them.

Such a file is JSON lines: a header, then listings and records, each with a digest of itself.
Lines are added as runs end, so an interrupted run keeps what it finished.
"""

import json
import math
import os
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from repro.harness.digests import short_hash
from repro.harness.errors import short_path
from repro.harness.execute.jobs import Job
from repro.harness.execute.packing import pack, unpack
from repro.harness.files import write_text
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import Listing
from repro.harness.records.recorder import Recorded
from repro.harness.records.reuse import code_and_data_changes
from repro.harness.results.record import Record, record_from_json
from repro.harness.results.values import Printed

_HEADER = {"repro records": 2}
_CHANGES_SHOWN = 5
_ROUNDING, _NEARLY_ZERO = 1e-9, 1e-13


class Saver:
    """Writes one file of records, in place of any that was there."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self._listed: set[str] = set()
        write_text(self._path, json.dumps(_HEADER) + "\n")

    def add(self, recorded: Recorded) -> None:
        """Append records. What holds on this machine only is left out."""
        if not recorded:
            return
        entries: list[dict[str, Any]] = []
        for job, record in recorded:
            if (listing := record.inputs.others) and listing.id not in self._listed:
                self._listed.add(listing.id)
                entries.append({"listing": listing.id, "files": listing.files})
            files = record.files if job.run.is_of_a_paper else None
            inputs = record.inputs._replace(local=None, listed={})
            portable = record._replace(inputs=inputs, files=files and files._replace(folder="."))
            entries.append({"run": job.key, "record": portable.to_json()})
            if files:
                entries[-1]["packed"] = b64encode(pack(files.folder)).decode()
        lines = (json.dumps({"digest": _digest(entry), **entry}) + "\n" for entry in entries)
        with self._path.open("ab") as file:
            file.write("".join(lines).encode())
            file.flush()
            os.fsync(file.fileno())


class SavedRecords:
    """The records in some files. `faults` says which files are missing or damaged.

    `new_folder` gives a place for the files of a paper's run.
    """

    def __init__(self, paths: Sequence[Path], new_folder: Callable[[], str]) -> None:
        self.faults: list[str] = []
        self._records: dict[str, list[Record]] = {}
        self._new_folder = new_folder
        for path in dict.fromkeys(paths):
            try:
                self._read(path)
            except OSError as error:
                self.faults.append(f"cannot read {short_path(path)}: {error.strerror}")
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
                self.faults.append(f"{short_path(path)} is damaged ({error})")

    def _read(self, path: Path) -> None:
        listings: dict[str, Listing] = {}
        with path.open("rb") as lines:
            if json.loads(next(lines, b"null")) != _HEADER:
                raise ValueError("it is not what this release's `repro check --save` writes")
            for number, line in enumerate(lines, 2):
                entry = json.loads(line)
                if entry.pop("digest") != _digest(entry):
                    raise ValueError(f"line {number} is not as it was written")
                if "listing" in entry:
                    listings[entry["listing"]] = Listing(entry["listing"], entry["files"])
                else:
                    record = record_from_json(entry["record"], listings)
                    if record.files:
                        files = record.files._replace(folder=self._new_folder())
                        unpack(b64decode(entry["packed"]), files.folder)
                        record = record._replace(files=files)
                    self._records.setdefault(entry["run"], []).append(record)

    def record(self, job: Job, checkout: Checkout, *, may_be_reused: bool) -> Record:
        """Return the job's record if it was made from this checkout, and else an error."""
        found = self._records.get(job.key, [])
        if not found:
            return Record(
                error="no saved record has this run; a shard is missing, its spec changed, "
                "or only one side has --installed"
            )
        ran = [record for record in found if not record.is_unavailable]
        if not ran:
            return found[0]
        changes = [code_and_data_changes(job, record, checkout) for record in ran]
        fitting = [record for record, why in zip(ran, changes, strict=True) if not why]
        if not fitting:
            why = "; ".join(changes[0][:_CHANGES_SHOWN])
            return Record(error=f"its saved record was made from other code or data: {why}")
        first = max(fitting, key=lambda record: bool(record.error))
        if not first.error and not all(_is_close(first.attempts, r.attempts) for r in fitting):
            return Record(error="two saved records of its run disagree")
        if any(record.reused for record in fitting) and not may_be_reused:
            return Record(error="its saved record was reused by --changed, which is no evidence")
        return first._replace(twins=[record for record in fitting if record is not first])


def _is_close(one: Any, other: Any) -> bool:
    """Say whether results are the same but for rounding error. Each is still judged by itself."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=_NEARLY_ZERO)
    if isinstance(one, Printed) and isinstance(other, Printed):
        return one.is_bound == other.is_bound and _is_close(float(one.digits), float(other.digits))
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(_is_close(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_is_close, one, other))
    return bool(one == other)


def _digest(entry: object) -> str:
    return short_hash(json.dumps(entry), 16)
