"""A paper's ledger: an entry and a result for each of its numbers, and the verdict on them all."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from repro.harness.judge.verdict import Agreement, NumberCheck
from repro.harness.results.record import Step

if TYPE_CHECKING:
    from repro.documents.tables.table import Table
    from repro.paper.figures import FigureResult
    from repro.paper.locate import Found


class Origin(StrEnum):
    """Where the output's number came from."""

    COMPUTED = "computed"
    COPIED = "copied"
    """It already stood in a file that the run read."""
    READ = "read"
    """It stands in a file that no run of ours made."""


class Conclusion(StrEnum):
    """The verdict on a paper or on one of its tables."""

    REPRODUCED = "reproduced"
    MATCHES_OUTPUTS = "matches_outputs"
    MINOR_DIFFERENCES = "minor_differences"
    DIFFERENCES = "differences"
    INCOMPLETE = "incomplete"

    @property
    def is_green(self) -> bool:
        return self in (Conclusion.REPRODUCED, Conclusion.MATCHES_OUTPUTS)


class LedgerEntry(NamedTuple):
    """One number of a paper, or one of its stars or Yes/No cells, and how it came out."""

    printed: str
    result: Agreement
    row: Sequence[str] = ()
    column: Sequence[str] = ()
    name: str = ""
    """Its name as `repro table` shows it or, in the text, its digits with their unit."""
    kind: str = "number"
    """`number`, `stars`, `yes_no`, `words`, or `label` for a number among the row labels."""
    role: str = ""
    place: tuple[int, int] | None = None
    """Its row and column in the table's grid."""
    ocr: bool = False
    origin: Origin | None = None
    basis: str = ""
    """`spec`, `label` or `values`: how its place in the output was found."""
    computed: float | None = None
    """The output's number. For a located cell it is in the paper's units."""
    output: str = ""
    """The output's number or mark, for a reader."""
    scale: str = ""
    """What the output's digits were multiplied by, if by anything."""
    file: str = ""
    found_in: str = ""
    copied_from: str = ""
    note: str = ""
    """Why it is waived, unreadable or undecided."""
    sentence: str = ""
    where: str = ""
    is_quoted: bool = False
    """For a number in the text: its sentence, its page or line, and whether the spec quotes it."""
    check: NumberCheck | None = None
    found: "Found | None" = None
    """The check that gave the result, and the located number that it used."""

    @property
    def is_copied(self) -> bool:
        """Whether it would count for the paper, had the run computed it."""
        return self.origin is Origin.COPIED and self.result in (
            Agreement.AGREES,
            Agreement.LAST_DIGIT,
        )


@dataclass(frozen=True)
class TableLedger:
    """One table of a paper."""

    id: str
    """Its number, as the paper prints it."""
    caption: str
    numbers: Sequence[LedgerEntry]
    """One for each cell and each unreadable piece. A table that cannot be read has just one."""
    marks: Sequence[LedgerEntry] = ()
    """Its stars and its cells of words. Those that the output cannot decide are inconclusive."""
    table: "Table | None" = None
    nearest: str = ""
    """The output that comes nearest to the cells that were not found."""
    accepting_line: str = ""
    """The line of `located` that would hold them to that output."""

    @property
    def deciding(self) -> list[LedgerEntry]:
        """The entries that bear on a verdict: all its numbers, and the marks that differ."""
        return [*self.numbers, *(mark for mark in self.marks if mark.result is Agreement.DIFFERS)]

    @property
    def lacks_numbers(self) -> bool:
        return any(entry.result is Agreement.NOT_FOUND for entry in self.numbers)

    @property
    def needs_check(self) -> bool:
        """Whether it has a number that is not waived."""
        return any(entry.result is not Agreement.WAIVED for entry in self.numbers)


@dataclass(frozen=True)
class RunSummary:
    """What the files of one paper have in common: what ran, and what it started from."""

    was_run: bool = False
    """False if the user named outputs in place of a run."""
    has_results: bool = True
    """False if the run could not start, or lacked its data."""
    reused: bool = False
    """Whether the run was an earlier one, whose outputs were kept."""
    steps: Sequence[Step] = ()
    obstacles: Sequence[str] = ()
    """What keeps the paper from being reproduced besides its steps and its numbers."""
    notes: Sequence[str] = ()
    unread: Mapping[str, str] = field(default_factory=dict)
    """The outputs that could not be read, each with the reason."""
    data_read: Sequence[str] | None = None
    data_not_read: Sequence[str] = ()
    """The package's data files. `data_read` is None where reads were not observed."""
    located: Sequence[str] = ()
    """The lines of `located` that keep what was found."""

    @property
    def failed_steps(self) -> list[Step]:
        return [step for step in self.steps if step.error]

    @property
    def is_whole(self) -> bool:
        return not self.obstacles and not self.failed_steps


@dataclass(frozen=True)
class PaperVerdict:
    """The ledger of one file of a paper."""

    file: str
    tables: Sequence[TableLedger]
    text: Sequence[LedgerEntry] = ()
    figures: Sequence["FigureResult"] = ()
    run: RunSummary = field(default_factory=RunSummary)
    verdict: Conclusion = Conclusion.INCOMPLETE

    @property
    def deciding(self) -> Iterator[LedgerEntry]:
        """The entries that bear on its verdict: those of its tables, and the quoted numbers."""
        for table in self.tables:
            yield from table.deciding
        yield from (entry for entry in self.text if entry.is_quoted)

    def verdict_on(self, table: TableLedger) -> Conclusion:
        """Return the verdict on one of its tables, which a failed step elsewhere leaves alone."""
        is_read = all(entry.origin is not Origin.COMPUTED for entry in table.numbers)
        return conclude(table.deciding, RunSummary(was_run=not is_read))


def conclude(entries: Iterable[LedgerEntry], run: RunSummary) -> Conclusion:
    """Return the verdict on some entries of a ledger.

    Args:
        entries: All the entries that bear on it.
        run: What they were held to. If it ran, only numbers that it computed count for the paper.
    """
    counted = [entry for entry in entries if entry.result is not Agreement.WAIVED]
    results = {entry.result for entry in counted}
    if Agreement.DIFFERS in results:
        return Conclusion.DIFFERENCES
    wanted = Origin.COMPUTED if run.was_run else Origin.READ
    is_accounted_for = results <= {Agreement.AGREES, Agreement.LAST_DIGIT} and all(
        entry.origin is wanted for entry in counted
    )
    if not (counted and is_accounted_for and run.is_whole):
        return Conclusion.INCOMPLETE
    if Agreement.LAST_DIGIT in results:
        return Conclusion.MINOR_DIFFERENCES
    return Conclusion.REPRODUCED if run.was_run else Conclusion.MATCHES_OUTPUTS


def whole_verdict(papers: Sequence[PaperVerdict]) -> Conclusion:
    """Return the verdict on all the files of one paper together."""
    return conclude((entry for paper in papers for entry in paper.deciding), papers[0].run)


def count_results(entries: Iterable[LedgerEntry]) -> Counter[Agreement | Origin]:
    """Count entries by result. One that was only copied counts under `Origin.COPIED`."""
    return Counter(Origin.COPIED if entry.is_copied else entry.result for entry in entries)
