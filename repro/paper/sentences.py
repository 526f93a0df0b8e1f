"""Enter the numbers of a paper's running text in its ledger."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from repro.documents.prose.statements import statements
from repro.documents.tables.table import Cell
from repro.harness.errors import Place
from repro.harness.judge.verdict import Agreement, NumberCheck
from repro.paper.cells import held_to_check, held_to_output
from repro.paper.coverage import quoted_places
from repro.paper.ledger import LedgerEntry
from repro.paper.locate import PaperTable
from repro.paper.reading import Paper
from repro.paper.text import TextNumber


def traced_entries(
    numbers: Iterable[TextNumber], cells: Mapping[tuple[PaperTable, Cell], LedgerEntry]
) -> dict[int, LedgerEntry]:
    """Enter the numbers that were traced, by their offsets in the text.

    One that restates a cell takes that cell's entry, which `cells` has.
    """
    entries = {}
    for number in numbers:
        if number.restates:
            entry = cells[number.restates]
            note = f"it restates Table {number.restates[0].id}, {entry.name}"
            entries[number.start] = entry._replace(note=note, place=None)
        elif number.found:
            entry = held_to_output(number.cell, number.found, number.printed, Place(None))
            entries[number.start] = entry._replace(place=None)
    return entries


def text_entries(
    paper: Paper, checks: Sequence[NumberCheck], traced: Mapping[int, LedgerEntry]
) -> Iterator[LedgerEntry]:
    """Yield an entry for each number that the text states or the spec quotes, in order.

    Args:
        paper: The paper.
        checks: The case's own checks, with those of its quotes. A quote goes before a trace.
        traced: What `traced_entries` gave.
    """
    if (prose := paper.prose) is None:
        return
    by_number = {id(check.number): check for check in checks}
    quoted = quoted_places(prose, [check.number for check in checks])
    also = {figure for figure in prose.figures if (figure.start, figure.end) in quoted}
    for start, end, figures in statements(prose, also):
        sentence = " ".join(prose.text[start:end].split())
        for figure in figures:
            entry = LedgerEntry("", Agreement.NOT_FOUND)
            if number := quoted.get((figure.start, figure.end)):
                entry = held_to_check(entry, by_number[id(number)], Decimal(1))
            else:
                entry = traced.get(figure.start, entry)
            words = prose.text[figure.start : figure.end]
            yield entry._replace(
                printed=figure.bound + next(iter(figure.readings().values()), words),
                name=words,
                sentence=sentence,
                where=prose.where(figure.start),
                is_quoted=number is not None,
                ocr=prose.paragraph_at(figure.start).ocr,
            )
