"""Enter the numbers of a paper's running text in its ledger."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from repro.documents.prose.statements import statements
from repro.harness.judge.verdict import Agreement, NumberCheck
from repro.paper.cells import held_to_check
from repro.paper.coverage import quoted_places
from repro.paper.ledger import LedgerEntry
from repro.paper.reading import Paper


def text_entries(paper: Paper, checks: Sequence[NumberCheck]) -> Iterator[LedgerEntry]:
    """Yield an entry for each number that the text states or the spec quotes, in order."""
    if (prose := paper.prose) is None:
        return
    by_number = {id(check.number): check for check in checks}
    quoted = quoted_places(prose, [check.number for check in checks])
    also = {figure for figure in prose.figures if (figure.start, figure.end) in quoted}
    for start, end, figures in statements(prose, also):
        sentence = " ".join(prose.text[start:end].split())
        for figure in figures:
            printed = next(iter(figure.readings().values()), prose.text[figure.start : figure.end])
            entry = LedgerEntry(
                printed, Agreement.NOT_FOUND, name=prose.text[figure.start : figure.end]
            )
            entry = entry._replace(sentence=sentence, where=prose.where(figure.start))
            number = quoted.get((figure.start, figure.end))
            if number:
                entry = held_to_check(
                    entry._replace(is_quoted=True), by_number[id(number)], Decimal(1)
                )
            yield entry
