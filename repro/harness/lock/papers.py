"""What the lock keeps of a paper, besides the numbers that are checked."""

from collections.abc import Iterator
from typing import Any

from repro.harness.digests import short_hash
from repro.harness.judge.verdict import Agreement, Status, Verdict
from repro.harness.lock.entries import LockEntry
from repro.harness.lock.weakening import Violation


def waived_numbers(verdict: Verdict) -> list[str]:
    """List the paper's waived numbers as printed. A table that cannot be read has its caption."""
    return [
        f"{title}: {entry.name} = {entry.printed}" if entry.name else f"{title}: {table.caption}"
        for title, table in _tables(verdict)
        for entry in table.numbers
        if entry.result is Agreement.WAIVED
    ]


def newly_waived(verdict: Verdict, entry: LockEntry) -> list[Violation]:
    """List the numbers that are waived now, and were not when the case was accepted.

    A waiver names a table by its number, so an edit to the paper can put new results under it.
    """
    known = set(entry.waived)
    fresh = (name for name in waived_numbers(verdict) if name not in known)
    return [Violation(f"{name} waived", "", f"{name} is newly waived") for name in fresh]


def marks_with(result: Agreement, verdict: Verdict) -> list[str]:
    """Name the cells whose stars, or whose Yes or No, came out with this result."""
    return [
        f"{title}: {mark.name}"
        for title, table in _tables(verdict)
        for mark in table.marks
        if mark.result is result
    ]


def undecided_marks(verdict: Verdict, entry: LockEntry) -> list[Violation]:
    """List the accepted stars and Yes/No cells that the output no longer decides."""
    if verdict.status is not Status.PASSED:
        return []
    lost = {*marks_with(Agreement.INCONCLUSIVE, verdict), *marks_with(Agreement.WAIVED, verdict)}
    return [
        Violation(f"{name} mark", "", f"{name}: its stars or words are no longer checked")
        for name in entry.marks
        if name in lost
    ]


def table_digests(verdict: Verdict) -> dict[str, str]:
    """Return a digest of each table that has numbers, with its stars and its cells of words."""
    digests: dict[str, str] = {}
    for title, ledger in _tables(verdict):
        parts: list[object] = [digests.get(title)]  # Two tables may have one number.
        if table := ledger.table:
            parts += [[c.name, c.bound, c.printed, c.unit, c.stars] for c in table.cells]
            parts += [
                [s.row, s.column, s.text] for s in table.skipped if s.column or s.may_be_result
            ]
            parts.append(str(table.star_levels))
        if ledger.numbers:
            digests[title] = short_hash(parts)
    return digests


def changed_tables(verdict: Verdict, entry: LockEntry) -> list[str]:
    """Name the tables that differ from those of a restricted case's evidence."""
    return sorted({title for title, _ in table_digests(verdict).items() ^ entry.tables.items()})


def _tables(verdict: Verdict) -> Iterator[tuple[str, Any]]:
    """Yield the title and the `TableLedger` of each table."""
    for paper in verdict.papers:
        for table in paper.tables:
            yield f"{paper.file}, Table {table.id}", table
