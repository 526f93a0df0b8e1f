"""Apply a spec's `waive` to a paper's ledger."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repro.documents.folding import fold
from repro.documents.tables.labels import JOIN
from repro.harness.judge.verdict import Agreement
from repro.harness.spec.paper import Waiver
from repro.paper.ledger import LedgerEntry, TableLedger
from repro.paper.reading import Paper


def waivers_of(paper: Paper, papers: Sequence[Paper], waivers: Sequence[Waiver]) -> list[Waiver]:
    """List the waivers that mean a table of this file, and of no other."""
    return [waiver for waiver in waivers if _meant(waiver, papers) == [paper]]


def _meant(waiver: Waiver, papers: Sequence[Paper]) -> list[Paper]:
    name = waiver.paper.rpartition("/")[2]
    return [
        paper
        for paper in papers
        if name in ("", paper.path.name) and any(_is_of(waiver, table.id) for table in paper.tables)
    ]


def _is_of(waiver: Waiver, table_id: str) -> bool:
    return _plain(waiver.table) == _plain(table_id)


def _plain(table_id: str) -> str:
    return re.sub(r"^table|\s", "", fold(table_id))


def waived(table: TableLedger, waivers: Sequence[Waiver]) -> TableLedger:
    """Return a table's ledger with the entries that these waivers name marked as waived."""
    own = [waiver for waiver in waivers if _is_of(waiver, table.id)]

    def marked(entry: LedgerEntry) -> LedgerEntry:
        why = next((waiver.why for waiver in own if _names(waiver, entry)), None)
        return entry if why is None else entry._replace(result=Agreement.WAIVED, note=why)

    numbers, marks = (list(map(marked, entries)) for entries in (table.numbers, table.marks))
    return replace(table, numbers=numbers, marks=marks)


def _names(waiver: Waiver, entry: LedgerEntry) -> bool:
    return _is_label(waiver.row, entry.row) and _is_label(waiver.column, entry.column)


def _is_label(wanted: str, labels: Sequence[str]) -> bool:
    """Say whether a name, such as `Panel A / Age`, is made of these labels."""
    known = set(map(fold, labels))
    return not wanted or fold(wanted) in known or set(map(fold, wanted.split(JOIN))) <= known


def idle_waivers(
    papers: Sequence[Paper], ledgers: Sequence[Sequence[TableLedger]], waivers: Sequence[Waiver]
) -> Iterator[str]:
    """Yield a sentence on each waiver that waives nothing."""
    for waiver in waivers:
        meant = _meant(waiver, papers)
        start = f"`waive` names Table {waiver.table}"
        if not meant:
            yield f"{start}, which the paper does not have"
        elif meant[1:]:
            yield f"{start}, which several files have; say which with `paper:`"
        elif not any(
            _names(waiver, entry)
            for table in ledgers[papers.index(meant[0])]
            if _is_of(waiver, table.id)
            for entry in (*table.numbers, *table.marks)
        ):
            yield f"{start}, but no cell of it; `repro table` shows its rows and columns"
