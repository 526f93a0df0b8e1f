"""The outcomes of judging, which every report reads.

A `Status` says whether a case or a check passed. An `Agreement` says how one number compares with
the published one, and its `Grade` says how closely.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from repro.harness.digests import Digest, short_hash
from repro.harness.results.record import Record
from repro.harness.results.values import Value
from repro.harness.spec.bands import Band
from repro.harness.spec.case import Case, Invariant, Number


class Status(StrEnum):
    """The outcome of a case or of one of its checks, worst first.

    `BLOCKED` and `CARRIED_OVER` come from the lock, so only `Verdict.outcome` has them.
    """

    FAILED = "failed"
    ERROR = "error"
    INCONCLUSIVE = "inconclusive"
    BLOCKED = "blocked"
    UNAVAILABLE = "unavailable"
    CARRIED_OVER = "carried over"
    DISPUTED = "disputed"
    PASSED = "passed"


HELD = (Status.PASSED, Status.DISPUTED)
"""The statuses of a check that leave its case green."""


class Agreement(StrEnum):
    """How a number compares with the published one. Only a paper has the last two."""

    AGREES = "agrees"
    LAST_DIGIT = "last_digit"
    DIFFERS = "differs"
    INCONCLUSIVE = "inconclusive"
    NOT_FOUND = "not_found"
    UNREADABLE = "unreadable"
    WAIVED = "waived"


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
    text: str = ""
    """The result, if it was missed and is not a number."""
    is_missing: bool = False
    """Whether the run gave no result that fits its name."""

    @property
    def agreement(self) -> Agreement:
        """How it compares with the published number. A disputed number does not agree."""
        if self.status is Status.PASSED:
            return Agreement.AGREES
        if self.status is Status.INCONCLUSIVE:
            return Agreement.INCONCLUSIVE
        if self.is_missing or self.status in (Status.ERROR, Status.UNAVAILABLE):
            return Agreement.NOT_FOUND
        return Agreement.LAST_DIGIT if self.grade is Grade.LAST_DIGIT else Agreement.DIFFERS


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


class GateResult(NamedTuple):
    """The result of comparing a case with its entry in the lock."""

    blocks: tuple[str, ...] = ()
    """The reasons why the case blocks a release."""
    notes: tuple[str, ...] = ()
    carried_over: bool = False
    """Whether the case could not run here, and the lock shows that it passed on the same code."""
    accepted: Mapping[str, float | None] = {}
    """The accepted value of each number, by name."""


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
    gate: GateResult = GateResult()
    hints: Sequence[Hint] = ()
    values: Mapping[str, Value] = {}
    """All the run's results, checked or not. Only a failed verdict keeps them, for hints."""
    papers: Sequence[Any] = ()
    """The ledger of each file of its `paper`. They are `repro.paper.ledger.PaperVerdict`s."""

    @property
    def outcome(self) -> Status:
        """The status to show: `status`, unless the lock decides or every number is disputed."""
        if self.gate.carried_over:
            return Status.CARRIED_OVER
        if self.gate.blocks and self.status in (Status.PASSED, Status.UNAVAILABLE):
            return Status.BLOCKED
        is_all_disputed = all(check.status is Status.DISPUTED for check in self.numbers)
        if self.status is Status.PASSED and is_all_disputed and not self.invariants:
            return Status.DISPUTED
        return self.status

    @property
    def is_red(self) -> bool:
        """Whether the case makes the run fail."""
        return self.status not in (Status.PASSED, Status.UNAVAILABLE) or bool(self.gate.blocks)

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
    def warnings(self) -> list[tuple[str, str, str, int]]:
        """The category, text, file and line of each distinct Python warning of its runs."""
        raised = (warning for record in self.records for warning in record.warnings)
        return list(dict.fromkeys((kind, text, file, line) for kind, text, file, line in raised))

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
        """A short hash of all its data, or None if it declares none."""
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
    """Count the numbers by outcome, such as `reproduced`, and by grade, as `grade in_band`.

    Invariants are counted apart, as `invariants failed`. The keys are text so that pytest can
    pass them on from xdist's workers.
    """
    counts: Counter[str] = Counter()
    for verdict in verdicts:
        carried = Status.CARRIED_OVER.value if verdict.gate.carried_over else ""
        for number in verdict.numbers:
            if number.number.is_mark and number.status not in (Status.FAILED, Status.INCONCLUSIVE):
                continue
            counts[carried or _WORDS[number.status]] += 1
            if number.grade:
                counts[f"grade {number.grade}"] += 1
        for invariant in verdict.invariants:
            counts[f"invariants {carried or _WORDS[invariant.status]}"] += 1
    return counts
