"""Lay out a published table as its paper does, with our results under its numbers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from repro.documents.tables.grid import Box
from repro.documents.tables.labels import label
from repro.documents.tables.table import Role, Table
from repro.harness.judge.verdict import Agreement, NumberCheck, Status
from repro.harness.judge.wording import computed_text
from repro.harness.spec.case import Shape, Shown
from repro.paper.ledger import LedgerEntry, TableLedger
from repro.report.papers import result_word

_LONGEST_NOTE = 1_500
_TONES = {
    Agreement.AGREES: "passed",
    Agreement.DIFFERS: "failed",
    Agreement.NOT_FOUND: "missing",
    Agreement.WAIVED: "missing",
}
_WORST_FIRST = ("failed", "error", "inconclusive", "unavailable", "disputed", "missing", "passed")
"""The classes of the style sheet that colour a result."""


class Beneath(NamedTuple):
    """What stands under a published number: the output's, with its colour."""

    text: str
    status: str
    where: str = ""


class Spot(NamedTuple):
    """One cell on the page."""

    text: str = ""
    kind: str = "value"
    """`value`, `label`, `header`, `spanner` or `panel`."""
    width: int = 1
    status: str = ""
    """The worst of its checks."""
    results: Sequence[Beneath] = ()


class DrawnRow(NamedTuple):
    spots: list[Spot]
    kind: str = ""
    """`ruled`, `errors` or nothing."""


class Drawn(NamedTuple):
    caption: str
    header: list[DrawnRow]
    body: list[DrawnRow]
    notes: list[str]


def draw_shape(shape: Shape, checks: Mapping[str, NumberCheck]) -> Drawn:
    """Set out an entry of `tables`. `checks` are the case's, by the names of their numbers."""
    results = {
        place: [_of_check(each, checks[each.name]) for each in shown if each.name in checks]
        for place, shown in shape.shown.items()
    }
    return _draw(shape.table, results)


def _of_check(shown: Shown, check: NumberCheck) -> Beneath:
    """Write what we computed in the paper's units, and say so if it does not pass."""
    text = computed_text(check)
    if check.number.is_mark:
        said = f"p = {text} failed" if text else f"{check.text} failed".strip()
        return Beneath(said if check.status is Status.FAILED else "", check.status)
    if text and shown.factor != 1:
        text = f"{(Decimal(text) * shown.factor).normalize():f}{shown.unit}"
    is_passed = check.status is Status.PASSED
    return Beneath(text if is_passed else f"{text} {check.status}".strip(), check.status)


def draw_ledger(ledger: TableLedger) -> Drawn:
    """Set out a table of a paper that could be read."""
    assert ledger.table
    results = defaultdict(list)
    for entry in ledger.deciding:
        is_plain = tone(entry) == "passed"
        text = entry.output if is_plain else f"{entry.output} {result_word(entry)}".strip()
        if entry.place:
            results[entry.place].append(Beneath(text, tone(entry), entry.found_in))
    return _draw(ledger.table, results)


def tone(entry: LedgerEntry) -> str:
    """Return the class that colours an entry of a ledger."""
    return "disputed" if entry.is_copied else _TONES.get(entry.result, "disputed")


def _draw(table: Table, results: Mapping[tuple[int, int], Sequence[Beneath]]) -> Drawn:
    grid = table.grid
    places = {cell.place for cell in table.cells} | {text.place for text in table.texts}
    with_values = {row for row, _ in places}
    with_estimates = {cell.place[0] for cell in table.cells if cell.role is Role.ESTIMATE}
    errors = {cell.place[0] for cell in table.cells} - with_estimates
    first, last = min(column for _, column in places), max(with_values)
    filled = [[box for box in row.boxes if box.text] for row in grid.rows]
    used = sorted({box.column for boxes in filled if boxes[1:] for box in boxes} | {first})
    caption = f"Table {grid.number}: {grid.caption}" if grid.caption else ""
    drawn, ruled = Drawn(caption, [], [], []), False
    for index, boxes in enumerate(filled):
        ruled = ruled or grid.rows[index].ruled
        text = label(" ".join(box.text for box in boxes))
        is_words = index not in with_values and (len(boxes) == 1 or text.lower().startswith("note"))
        if not boxes or (index < table.header.start and grid.caption and grid.caption in text):
            continue
        if index in table.header:
            spots = {box: _header(box, first) for box in _with_spans(boxes, table, used)}
            drawn.header.append(DrawnRow(_in_columns(spots, used)))
        elif is_words and index > last:
            drawn.notes.append(text)
        elif is_words:
            rows = drawn.header if index < table.header.start else drawn.body
            rows.append(DrawnRow([Spot(text, "panel", len(used))], "ruled" if ruled else ""))
        else:
            spots = {box: _spot(box, first, results.get((index, box.column), ())) for box in boxes}
            kind = "errors" if index in errors else "ruled" if ruled else ""
            drawn.body.append(DrawnRow(_in_columns(spots, used), kind))
        ruled = False
    if 0 < len(grid.notes) <= _LONGEST_NOTE:
        drawn.notes.append(grid.notes)
    return drawn


def _with_spans(boxes: list[Box], table: Table, used: list[int]) -> Iterator[Box]:
    """A format without spans writes a spanner once. It reaches over the columns that it labels."""
    labels = {cell.place[1]: cell.column.labels for cell in reversed(table.cells)}
    for box, following in zip(boxes, [*boxes[1:], None], strict=True):
        stop = following.column if following else used[-1] + 1
        under = [c for c in range(box.column, stop) if label(box.text) in labels.get(c, ())]
        yield replace(box, width=max(box.width, max(under, default=0) - box.column + 1))


def _header(box: Box, first: int) -> Spot:
    kind = "label" if box.column < first else "spanner" if box.width > 1 else "header"
    return Spot(label(box.text), kind)


def _spot(box: Box, first: int, results: Sequence[Beneath]) -> Spot:
    if box.column < first:
        return Spot(label(box.text), "label")
    worst = min((result.status for result in results), key=_WORST_FIRST.index, default="")
    return Spot(label(box.text), "value", 1, worst, results)


def _in_columns(spots: Mapping[Box, Spot], used: list[int]) -> list[Spot]:
    """Give each spot its width among the columns in use, and fill the gaps."""
    starts = {box.column: box for box in spots}
    row: list[Spot] = []
    reach = 0
    for column in used:
        if column in starts:
            row.append(spots[starts[column]])
            reach = column + starts[column].width
        elif column < reach:
            row[-1] = row[-1]._replace(width=row[-1].width + 1)
        else:
            row.append(Spot())
    return row
