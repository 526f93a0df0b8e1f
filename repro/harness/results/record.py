"""What a run gave. A record round-trips through JSON."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from repro.harness.provenance.dependencies import Inputs, Listing, inputs_from_json
from repro.harness.results.values import Attempt, results_from_json


class Step(NamedTuple):
    """How one step of a package ended. A paper's `command` is one step."""

    name: str
    exit_code: int | None = 0
    """None if it was stopped, or never started."""
    seconds: float = 0
    error: str = ""
    """The last lines of its error, free of colour codes. Empty unless it failed."""
    advice: str = ""
    """The likely cause of the error, and what to try next."""
    errors: int = 0
    """How many errors its logs hold."""


class RunFiles(NamedTuple):
    """The files that a paper's run left, and those that it started from.

    Names are relative to the project's root, with forward slashes.
    """

    folder: str
    """Where the copies are kept."""
    written: Sequence[str] = ()
    """The files that the run made or changed, and that were there when it ended."""
    read: Sequence[str] | None = None
    """The project's files that it read before it wrote them. None if reads were not observed."""
    read_elsewhere: Sequence[str] = ()
    """The absolute paths of the user's other files that it read, such as a cache of results."""
    maybe_read: Sequence[str] = ()
    """Where reads were not observed, the project's files that show signs of having been read."""

    @property
    def console(self) -> Path:
        """The file with all that the run printed."""
        return Path(self.folder, "console.txt")

    def path(self, name: str) -> Path:
        """Return the kept copy of a file that the run wrote."""
        return Path(self.folder, "files", *("_up_" if p == ".." else p for p in name.split("/")))


class Record(NamedTuple):
    """Either `attempts`, one for each replicate or else just one, or an `error`."""

    attempts: Sequence[Attempt] = ()
    error: str = ""
    is_unavailable: bool = False
    """Whether the error is only that data or a credential is not at hand."""
    output: str = ""
    """The end of what it printed."""
    seconds: float = 0
    inputs: Inputs = Inputs()
    steps: Sequence[Step] = ()
    software: Mapping[str, str] = {}
    """The versions of the programs and libraries that its steps used, R's among them."""
    notes: Sequence[str] = ()
    """Sentences on how it was run, for every report: a repair, or a limit of this system."""
    warnings: Sequence[tuple[str, str, str, int]] = ()
    """The category (`module.Class`), text, file and line of each distinct Python warning."""
    files: RunFiles | None = None
    """Only a paper's run has them."""
    reused: bool = False
    rerun_because: Sequence[str] = ()
    """Under `--changed`, what ended the reuse of its last record."""
    twins: Sequence["Record"] = ()
    """Under `--from`, other records of the same run, such as those of another leg of CI."""
    exception: BaseException | None = None
    """What a run in this process raised, for a debugger. It is not stored."""

    def to_json(self) -> dict[str, Any]:
        """Spell the record for JSON. Its listing of files is stored apart, under its id."""
        fields = self._replace(exception=None, rerun_because=(), twins=())._asdict()
        return {k: v for k, v in fields.items() if v} | {"inputs": self.inputs.to_json()}


def record_from_json(fields: Mapping[str, Any], listings: Mapping[str, Listing]) -> Record:
    """Undo `Record.to_json`."""
    attempts = [
        Attempt(
            results_from_json(returned),
            {key: f if isinstance(f, str) else results_from_json(f) for key, f in files.items()},
        )
        for returned, files in fields.get("attempts", ())
    ]
    inputs = inputs_from_json(fields["inputs"], listings)
    steps = [Step(*step) for step in fields.get("steps", ())]
    files = RunFiles(*fields["files"]) if "files" in fields else None
    typed: dict[str, Any] = {"attempts": attempts, "inputs": inputs, "steps": steps, "files": files}
    typed["warnings"] = [tuple(warning) for warning in fields.get("warnings", ())]
    return Record(**{**fields, **typed})


def block_size(replicates: int) -> int:
    """Return how many replicates share a process. It depends on nothing but their number."""
    return max(1, math.isqrt(replicates) // 2)
