"""What judging gives, and what the reports read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from repro.harness.digests import Digest, short_hash
from repro.harness.results.record import Record
from repro.harness.spec.bands import Band
from repro.harness.spec.case import Case, Invariant, Number


class Status(StrEnum):
    """How a case or one of its checks came out. Only a number can be disputed."""

    PASSED = "passed"
    DISPUTED = "disputed"
    FAILED = "failed"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"
    UNAVAILABLE = "unavailable"


HELD = (Status.PASSED, Status.DISPUTED)


class Grade(StrEnum):
    """How near a result is to its published number, best first. It never changes a status."""

    AS_PRINTED = "as_printed"
    IN_BAND = "in_band"
    LAST_DIGIT = "last_digit"
    DIFFERENT = "different"
    SIGN = "sign"


class Spread(NamedTuple):
    """The replicates of one random result."""

    deviation: float
    interval: Band
    """The confidence interval of the mean or, for a draw, the prediction band."""
    quantiles: tuple[float, ...]
    """The smallest value, the quartiles and the largest."""
    is_draw: bool


class NumberCheck(NamedTuple):
    """The verdict on one published number."""

    number: Number
    name: str
    """The result's own spelling of the name, if there is such a result."""
    status: Status
    band: Band
    """The published band; for a draw, the published value with our prediction band."""
    computed: float | None = None
    grade: Grade | None = None
    message: str = ""
    spread: Spread | None = None


class Measure(NamedTuple):
    """A result, and for a random one the standard deviation of its replicates."""

    computed: float
    deviation: float | None = None


class InvariantCheck(NamedTuple):
    """The verdict on one invariant."""

    invariant: Invariant
    status: Status
    message: str = ""
    used: Mapping[str, Measure] = {}
    """The results that it is about."""


class Hint(NamedTuple):
    """A likely cause of some misses. It never changes a status."""

    text: str
    names: frozenset[str]
    """The numbers that it explains, as the spec names them."""


class Standing(NamedTuple):
    """What the lock says of a case."""

    blocks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    carried_over: bool = False
    accepted: Mapping[str, float | None] = {}


class Verdict(NamedTuple):
    """The verdict on one case."""

    case: Case
    status: Status
    numbers: Sequence[NumberCheck]
    invariants: Sequence[InvariantCheck]
    message: str = ""
    """Why the results could not be held to the checks."""
    records: Sequence[Record] = ()
    """One for each of the case's runs."""
    standing: Standing = Standing()
    hints: Sequence[Hint] = ()

    @property
    def is_red(self) -> bool:
        return self.status not in (Status.PASSED, Status.UNAVAILABLE) or bool(self.standing.blocks)

    @property
    def seconds(self) -> float:
        return sum(record.seconds for record in self.records)

    @property
    def reused(self) -> bool:
        """Whether any of its records is from an earlier run."""
        return any(record.reused for record in self.records)

    @property
    def output(self) -> str:
        """What the first run that went wrong printed, or else the first that printed anything."""
        ordered = sorted(self.records, key=lambda record: not record.error)
        return next((record.output for record in ordered if record.output or record.error), "")

    @property
    def libraries(self) -> dict[str, str]:
        return {k: v for record in self.records for k, v in record.inputs.libraries.items()}

    @property
    def data(self) -> dict[str, Digest]:
        """The digests of its data. A file that varies over a matrix has the row's labels."""
        return {
            self.case.data_label(row, name): digest
            for row, record in zip(self.case.runs, self.records, strict=False)
            for name, digest in record.inputs.data.items()
        }

    @property
    def data_vintage(self) -> str | None:
        data = self.data
        return short_hash({name: digest.sha256 for name, digest in data.items()}) if data else None


def unjudged(case: Case, status: Status, message: str, records: Sequence[Record] = ()) -> Verdict:
    """Make the verdict on a case whose results could not be held to its checks."""
    numbers = [NumberCheck(number, number.result, status, number.band) for number in case.numbers]
    invariants = [InvariantCheck(invariant, status) for invariant in case.invariants]
    return Verdict(case, status, numbers, invariants, message, records)


_WORDS = {status: status.value for status in Status} | {
    Status.PASSED: "reproduced",
    Status.ERROR: "not checked",
    Status.UNAVAILABLE: "not checked",
}


def tally(verdicts: Iterable[Verdict]) -> Counter[str]:
    """Count numbers by outcome and under `grade ...`, and invariants under `invariants ...`."""
    counts: Counter[str] = Counter()
    for verdict in verdicts:
        carried = "carried over" if verdict.standing.carried_over else ""
        for number in verdict.numbers:
            if number.number.is_mark and number.status not in (Status.FAILED, Status.INCONCLUSIVE):
                continue
            counts[carried or _WORDS[number.status]] += 1
            if number.grade:
                counts[f"grade {number.grade}"] += 1
        for invariant in verdict.invariants:
            counts[f"invariants {carried or _WORDS[invariant.status]}"] += 1
    return counts
