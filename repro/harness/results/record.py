"""What a run gave. A record round-trips through JSON."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from repro.harness.provenance.dependencies import Inputs, Listing, inputs_from_json
from repro.harness.results.values import Attempt, results_from_json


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
    reused: bool = False
    rerun_because: Sequence[str] = ()
    """Under `--changed`, what ended the reuse of its last record."""
    exception: BaseException | None = None
    """What a run in this process raised, for a debugger. It is not stored."""

    def to_json(self) -> dict[str, Any]:
        """Spell the record for JSON. Its listing of files is stored apart, under its id."""
        fields = self._replace(exception=None, rerun_because=())._asdict()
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
    return Record(**{**fields, "attempts": attempts, "inputs": inputs})


def block_size(replicates: int) -> int:
    """Return how many replicates share a process. It depends on nothing but their number."""
    return max(1, math.isqrt(replicates) // 2)
