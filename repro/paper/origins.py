"""Say of each number in a ledger whether it was computed, copied or only read."""

from collections.abc import Sequence
from dataclasses import replace

from repro.harness.judge.verdict import Agreement, Verdict
from repro.paper.ledger import LedgerEntry, Origin, TableLedger
from repro.paper.locate import Location
from repro.paper.output_files import OutputFiles
from repro.paper.reading import Paper


class Origins:
    def __init__(self, verdict: Verdict, files: OutputFiles, papers: Sequence[Paper]) -> None:
        self._was_run, self._files = not verdict.case.run.only_reads, files
        self.notes: list[str] = []
        self.data_read = None
        self.data_not_read: list[str] = []

    def of_table(self, ledger: TableLedger, location: Location) -> TableLedger:
        return replace(ledger, numbers=list(map(self.of_text, ledger.numbers)))

    def of_text(self, entry: LedgerEntry) -> LedgerEntry:
        if entry.result in (Agreement.NOT_FOUND, Agreement.UNREADABLE):
            return entry
        is_read = not self._was_run or entry.file in self._files.shipped
        return entry._replace(origin=Origin.READ if is_read else Origin.COMPUTED)
