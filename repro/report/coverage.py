"""The output of `repro coverage`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import shorten

from repro.harness.judge.verdict import Agreement
from repro.paper.ledger import LedgerEntry, PaperVerdict, TableLedger
from repro.report.text import inert

_MOST_NAMES = 6
_LONGEST_SENTENCE = 400


def render(paper: PaperVerdict) -> str:
    """List the numbers that no spec checks, and then the shares that are checked."""
    lines = []
    if tables := [line for table in paper.tables for line in _table_lines(table)]:
        lines += ["Tables with numbers that no case checks:", *tables, ""]
    if sentences := list(_sentence_lines(_unchecked(paper.text))):
        lines += ["Sentences with numbers that no case checks:", *sentences, ""]
    cells = [entry for table in paper.tables if table.table for entry in table.numbers]
    unread = sum(table.table is None and table.needs_check for table in paper.tables)
    waived = sum(entry.result is Agreement.WAIVED for entry in cells)
    remarks = [
        f"; {waived:,} waived" * bool(waived),
        f"; {unread} could not be read" * bool(unread),
    ]
    lines.append(f"tables: {_share(cells)}{''.join(remarks)}")
    lines += [f"text: {_share(paper.text)}", f"in all: {_share([*cells, *paper.text])}"]
    return "\n".join(map(inert, lines))


def _unchecked(entries: Sequence[LedgerEntry]) -> list[LedgerEntry]:
    return [e for e in entries if e.basis != "spec" and e.result is not Agreement.WAIVED]


def _table_lines(table: TableLedger) -> Iterator[str]:
    if not (names := [entry.name for entry in _unchecked(table.numbers)]):
        return
    yield f"  Table {table.id}" + (f": {shorten(table.caption, 80)}" if table.caption else "")
    if table.table is None:
        yield f"    not read: {table.numbers[0].note}"
    elif len(names) == len(table.numbers):
        yield f"    all of its {len(names):,}"
    else:
        shown = ", ".join(names[:_MOST_NAMES]) + (", ..." if names[_MOST_NAMES:] else "")
        yield f"    {len(names):,} of {len(table.numbers):,}: {shown}"


def _sentence_lines(entries: Sequence[LedgerEntry]) -> Iterator[str]:
    for (where, sentence), own in groupby(entries, lambda entry: (entry.where, entry.sentence)):
        yield f"  {where}: {shorten(sentence, _LONGEST_SENTENCE)}"
        yield f"    {'; '.join(entry.name for entry in own)}"


def _share(entries: Sequence[LedgerEntry]) -> str:
    """Spell a share, rounded down so that 100% means all."""
    if not entries:
        return "no numbers"
    checked = sum(e.basis == "spec" and e.result is not Agreement.WAIVED for e in entries)
    return f"{checked:,} of {len(entries):,} numbers checked ({100 * checked // len(entries)}%)"
