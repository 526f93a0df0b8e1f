"""Make a paper's ledger from the specs alone, to show what nothing checks. Nothing is run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from repro.harness.errors import Place, UsageError
from repro.harness.judge.verdict import Agreement, Status, unjudged
from repro.harness.spec.case import Case
from repro.harness.spec.located import Link
from repro.paper.coverage import CoveredTable, cover_tables
from repro.paper.ledger import PaperVerdict, TableLedger
from repro.paper.locate import Location
from repro.paper.locate.links import follow
from repro.paper.reading import read_papers
from repro.paper.sentences import text_entries
from repro.paper.tables import SpecChecks, table_ledger
from repro.paper.waivers import waived, waivers_of


def coverage_of(path: Path, cases: Sequence[Case]) -> PaperVerdict:
    """Return a ledger in which the entries that some case checks have the basis `spec`.

    A cell is checked by an entry of `tables` or a line of `located`, and a number in the text by a
    quote. Raises UsageError if the file cannot be read.
    """
    own = [(case, file) for case in cases for file in case.paper if file.path.samefile(path)]
    siblings = [file.path for case, _ in own[:1] for file in case.paper]
    files = [path, *(other for other in siblings if not other.samefile(path))]
    papers = read_papers([(str(file), file) for file in files])
    if papers[0].fault:
        raise UsageError(f"{path}: {papers[0].fault}")
    links = [k for case, file in own for k in case.located if k.paper in ("", file.name)]
    waivers = waivers_of(papers[0], papers, [each for case, _ in own for each in case.waive])
    covered = cover_tables(papers[0], [shape for case in cases for shape in case.shapes])
    tables = [waived(_table(table, links), waivers) for table in covered]
    checks = [check for case in cases for check in unjudged(case, Status.UNAVAILABLE, "").numbers]
    return PaperVerdict(str(path), tables, list(text_entries(papers[0], checks, {})))


def _table(covered: CoveredTable, links: Sequence[Link]) -> TableLedger:
    unchecked = covered._replace(cells={}, shapes=())
    ledger = table_ledger(unchecked, SpecChecks(), Location(), "", Place(None))
    if (table := covered.read.table) is None:
        return ledger
    own = (link for link in links if link.table == ledger.id)
    checked = {*covered.cells, *(cell for link in own for cell, *_ in follow(link, table, None))}
    numbers = list(ledger.numbers)
    for index, cell in enumerate(table.cells):
        if cell in checked and numbers[index].result is Agreement.NOT_FOUND:
            numbers[index] = numbers[index]._replace(basis="spec")
    return replace(ledger, numbers=numbers)
