"""Make the ledger of one table, from the checks of the spec and from what was located."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from repro.documents.folding import fold
from repro.documents.tables.table import Cell, Role, Skipped, Table
from repro.harness.errors import Place, ResultError
from repro.harness.judge.verdict import Agreement, NumberCheck, Verdict
from repro.harness.results.names import Finder, Name, extend
from repro.harness.results.values import Other, Value, point
from repro.harness.spec.case import Shape, Shown
from repro.paper.cells import entry_for, held_to_check, held_to_output
from repro.paper.coverage import CoveredTable
from repro.paper.group_sizes import size_entries
from repro.paper.ledger import LedgerEntry, TableLedger
from repro.paper.locate import Location, Nearest, link_line
from repro.paper.marks import Significance, significance_of, star_entries, word_entries
from repro.paper.row_labels import label_entries

_WORST_FIRST = (
    Agreement.DIFFERS,
    Agreement.NOT_FOUND,
    Agreement.INCONCLUSIVE,
    Agreement.LAST_DIGIT,
    Agreement.AGREES,
)


class SpecChecks:
    """The checks that a case's own `tables` and `expect` made, and the results that they used."""

    def __init__(self, verdict: Verdict | None = None) -> None:
        numbers, records = (verdict.numbers, verdict.records) if verdict else ((), ())
        self._exact = {check.number.name: check for check in numbers}
        self._restated = {
            Name.parse(name).folded(): check
            for name, check in self._exact.items()
            if not check.number.pasted
        }
        rows = zip(verdict.case.runs if verdict else (), records, strict=False)
        self._attempts = [(row.labels, r.attempts[0]) for row, r in rows if len(r.attempts) == 1]

    @cached_property
    def returned(self) -> dict[str, Value]:
        """What the runs returned, with the labels of a matrix. Replicates give nothing here."""
        return {
            extend(name, labels): value
            for labels, attempt in self._attempts
            for name, value in attempt.returned.values.items()
        }

    @cached_property
    def _values(self) -> dict[str, Value]:
        return self.returned | {
            extend(name, labels): value
            for labels, attempt in self._attempts
            for part in attempt.files.values()
            if not isinstance(part, str)
            for name, value in part.values.items()
        }

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._values)

    def get(self, name: str) -> NumberCheck | None:
        """Return a cell's check. `expect` may have restated it in another spelling."""
        return self._exact.get(name) or self._restated.get(Name.parse(name).folded())

    def worst(self, shown: Sequence[Shown]) -> NumberCheck | None:
        """Return the worst of a cell's checks, of which a matrix gives one for each row."""
        found = filter(None, (self.get(each.name) for each in shown))
        return min(found, key=lambda check: _WORST_FIRST.index(check.agreement), default=None)

    def p_value(self, check: NumberCheck) -> float | None:
        """Return the p-value that a fit gives beside the estimate of this check."""
        labels = Name.parse(check.name).labels
        for index, label in enumerate(labels):
            with suppress(ResultError):
                name = Name((*labels[:index], f"{label}_p", *labels[index + 1 :]))
                if not isinstance(value := self._values[self._finder.result(str(name))], Other):
                    return point(value)
        return None


def table_ledger(
    covered: CoveredTable,
    checks: SpecChecks,
    location: Location,
    title: str,
    place: Place,
) -> TableLedger:
    """Enter every number, star and Yes/No cell of a table.

    Args:
        covered: The table, with the cells that entries of `tables` check.
        checks: The checks that those entries made.
        location: Where its other cells are in the outputs.
        title: How the names of its checks start, such as `paper.pdf, Table 3`.
        place: Where the case stands in its spec.
    """
    grid, table = covered.read.grid, covered.read.table
    if table is None:
        whole = LedgerEntry("", Agreement.UNREADABLE, note=covered.read.unreadable)
        return TableLedger(grid.number, grid.caption, [whole] if whole.note else [])
    numbers = []
    significance: dict[Cell, Significance] = {}
    for cell in table.cells:
        checked, found = covered.cells.get(cell), location.found.get(cell)
        if checked and (check := checks.worst(checked.shown)):
            numbers.append(held_to_check(entry_for(cell), check, checked.shown[0].factor))
            p_value = checks.p_value(check) if table.star_levels or cell.stars else None
            if p_value is not None and cell.role is Role.ESTIMATE:
                significance[cell] = Significance(p_value=(p_value, p_value), found_in=check.name)
        else:
            numbers.append(held_to_output(cell, found, f"{title}: {cell.name}", place))
            if found and numbers[-1].result is not Agreement.DIFFERS:
                significance[cell] = significance_of(found)
    others = [_unread_entry(piece, location) for piece in table.skipped if piece.may_be_result]
    others += size_entries(table, location.found, covered.cells)
    marks = [*star_entries(table, significance), *word_entries(table, location.texts)]
    for entry in label_entries(table, location.found, covered.cells):
        (marks if entry.kind == "label" else others).append(entry)
    for shape in covered.shapes:
        marks = _with_spec_marks(marks, shape, checks, table)
    nearest = location.nearest
    return TableLedger(
        grid.number,
        grid.caption,
        [*numbers, *others],
        marks,
        table,
        _in_words(nearest) if nearest else "",
        link_line(nearest.link) if nearest else "",
    )


def _in_words(nearest: Nearest) -> str:
    place = f"{nearest.block.file}, line {nearest.block.line}"
    doubt = f", but {nearest.doubt}" if nearest.doubt else ""
    return f"{place}, where {nearest.agreeing} of {nearest.compared} numbers agree{doubt}"


def _unread_entry(piece: Skipped, location: Location) -> LedgerEntry:
    """Enter a cell that is no number, such as `10-50`. The same text in its place agrees."""
    rows = piece.row_labels or tuple(filter(None, [piece.row]))
    entry = LedgerEntry(piece.text, Agreement.UNREADABLE, rows, piece.column_labels)
    entry = entry._replace(name=f"{piece.column}[{piece.row}]" if piece.column else piece.row)
    for block in dict.fromkeys(found.block for found in location.found.values()):
        if other := next(_same_text(piece, block.table.skipped), None):
            entry = entry._replace(result=Agreement.AGREES, basis="label", output=other.text)
            return entry._replace(file=block.file, found_in=f"{block.file}, line {other.line}")
    return entry._replace(note=piece.reason)


def _same_text(piece: Skipped, others: Sequence[Skipped]) -> Iterator[Skipped]:
    def plain(each: Skipped) -> list[str]:
        return [re.sub(r"\s", "", fold(text)) for text in (each.text, each.row, each.column)]

    is_whole = "\ufffd" not in piece.text and piece.text
    return (other for other in others if is_whole and plain(other) == plain(piece))


def _with_spec_marks(
    marks: list[LedgerEntry], shape: Shape, checks: SpecChecks, table: Table
) -> list[LedgerEntry]:
    """Let the checks that an entry of `tables` makes of stars and Yes/No cells decide them."""
    by_place = {mark.place: mark for mark in marks}
    is_same_layout = shape.table.grid == table.grid
    for place, shown in shape.shown.items() if is_same_layout else ():
        for check in filter(None, (checks.get(each.name) for each in shown)):
            is_decided = check.agreement in (Agreement.AGREES, Agreement.DIFFERS)
            if check.number.is_mark and is_decided:
                cell = next((cell for cell in table.cells if cell.place == place), None)
                if place in by_place:
                    by_place[place] = by_place[place]._replace(result=check.agreement)
                elif cell and check.agreement is Agreement.DIFFERS:
                    entry = entry_for(cell)._replace(printed="no stars", kind="stars")
                    by_place[place] = entry._replace(result=check.agreement)
    return list(by_place.values())
