"""Turn the boxes of one labelled row into cells, and give each number its role."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from repro.documents import numbers
from repro.documents.numbers import BoxNumbers, PrintedNumber
from repro.documents.tables import legends, notes
from repro.documents.tables.entries import LabelledRow
from repro.documents.tables.grid import UNNAMED, Box
from repro.documents.tables.labels import label
from repro.documents.tables.rows import Row
from repro.documents.tables.table import Cell, Heading, Piece, Role, Skipped, TextCell
from repro.readers import decimals

_PLAIN = re.compile(r"-?(?:\d{0,40}\.)?\d{1,40}", re.ASCII)
_UNNAMED_SIGN = "it has a character that cannot be read, which may be a sign or a digit"
_REVERSED = "its interval ends below its start, so a sign may have been misread"
_OUTSIDE = "only with the other sign would it lie in its interval, so one may have been misread"


def read_entry(
    entry: LabelledRow, row: Heading, meanings: dict[Role, str], mark: str, ocr: bool
) -> list[Piece]:
    """Turn the boxes of one row into cells, text cells and skipped pieces.

    Args:
        entry: The row, with the errors that stand under it.
        row: Its heading.
        meanings: What each kind of bracket means in its table.
        mark: The table's decimal mark.
        ocr: Whether the whole table was recognised from a picture.
    """
    pieces: list[Piece] = []
    is_simple = entry.boxes[0][0] is entry.boxes[-1][0] and mark == "." and not ocr
    by_column: dict[int, list[Cell]] = defaultdict(list)
    for source, box in entry.boxes:
        column = entry.columns[box.column]
        if is_simple and _PLAIN.fullmatch(box.text) and not box.unreadable and not box.ocr:
            place = (source.index, box.column)  # A short cut: a log has 100,000 such boxes.
            pieces.append(Cell(row, column, Role.ESTIMATE, box.text, source.line, place))
            continue
        cells = by_column[box.column]
        for piece in _read_box(source, box, row, column, meanings, mark, cells):
            if isinstance(piece, Cell):
                cells.append(replace(piece, ocr=True) if ocr or box.ocr else piece)
            else:
                pieces.append(piece)
        if is_simple:
            pieces += _without_misread_signs(_settled(by_column.pop(box.column)))
    for cells in by_column.values():
        pieces += _without_misread_signs(_settled(cells))
    return pieces


def _read_box(
    source: Row,
    box: Box,
    row: Heading,
    column: Heading,
    meanings: dict[Role, str],
    mark: str,
    earlier: list[Cell],
) -> Iterator[Piece]:
    """Yield what one box holds. `earlier` has the cells of this row and column so far."""

    def skipped(reason: str, may_be_result: bool, text: str = "") -> Skipped:
        names = (row.name, column.name, may_be_result, row.labels, column.labels)
        return Skipped(text or label(box.text), reason, source.line, *names)

    if box.unreadable or (UNNAMED in box.text and not notes.is_wordy(box.text)):
        yield skipped(box.unreadable or _UNNAMED_SIGN, True)
        return
    if numbers.is_blank(box.text):
        return
    place = (source.index, box.column)
    contents = _contents(source, box, " ".join(row.labels[-1:] + column.labels))
    if contents is None:
        doubtful = notes.may_be_result(box.text) and not notes.is_remark(box.text)
        yield skipped(f"{label(box.text)!r} is not a number", doubtful)
        if not doubtful:
            yield TextCell(row, column, label(box.text), source.line, place)
        return
    for remark in contents.remarks:
        yield skipped(f"{remark!r} is not a number", notes.may_be_result(remark), remark)
    for number in contents.numbers:
        meaning = _meaning(number, meanings, row, column, is_first=not earlier)
        if meaning == "ignore":
            yield skipped("the spec ignores what is printed this way", False)
            continue
        moved = None if number.role is Role.ESTIMATE else source.errors_from.get(box.column)
        at = (source.index, moved) if moved else place
        marks = (number.unit, number.bound, number.stars, number.part, number.role)
        try:
            for role, digits in _resolved(number, meaning, mark, is_first=not earlier):
                yield Cell(row, column, role, digits, source.line, at, *marks)
        except ValueError as error:
            yield skipped(str(error), True)


def _contents(source: Row, box: Box, labels: str) -> BoxNumbers | None:
    """Read a box that is known to stand among results, under and beside these labels."""
    contents = numbers.read(box.text) or numbers.read_worded(box.text)
    if contents is None and legends.names_interval(labels):  # As in `34-52`.
        ends = numbers.read(f"[{box.text}]")
        return ends if ends and ends.numbers[0].upper else None
    if contents and source.holds_p_values:
        return BoxNumbers(tuple(replace(number, role=Role.P_VALUE) for number in contents.numbers))
    return contents


def _meaning(
    number: PrintedNumber, meanings: dict[Role, str], row: Heading, column: Heading, is_first: bool
) -> str | None:
    """Return what a number is, by the table's notes or else by the labels of its row and column."""
    if number.role.is_unknown:
        return meanings.get(number.role) or (_said_by(row) | _said_by(column)).get(number.role)
    return "estimate" if is_first and not number.upper else None  # As a lone `p = 0.03` is.


@lru_cache(maxsize=1024)
def _said_by(heading: Heading) -> dict[Role, str]:
    return legends.label_meanings(" ".join(heading.labels))


def _resolved(
    number: PrintedNumber, meaning: str | None, mark: str, is_first: bool
) -> list[tuple[Role, str]]:
    """List the role and the plain digits of a number, or of both ends of an interval.

    Raises `ValueError` if the number cannot have this meaning or this decimal mark.
    """
    if ends := _interval_ends(number, meaning, mark):
        low, high = (decimals.plain(end, mark) for end in ends)
        return [(Role.LOW, low), (Role.HIGH, high)]
    if number.as_error and meaning in ("standard_error", "sd"):
        return [(Role(meaning), number.as_error)]
    digits = decimals.plain(number.digits, mark)
    if meaning == "interval":
        raise ValueError("an interval has two ends")
    if meaning != "negative":
        return [(Role(meaning) if meaning else number.role, digits)]
    if digits.startswith("-") or not is_first:
        raise ValueError("its brackets cannot mean a negative")
    return [(Role.ESTIMATE, f"-{digits}")]


def _interval_ends(number: PrintedNumber, meaning: str | None, mark: str) -> list[str]:
    """Return the two ends of an interval, as `[10,20]` is and `(1,548)` is not, or nothing."""
    if number.upper:
        return [number.digits, number.upper]
    if mark != "." or not number.role.is_unknown or number.digits.count(",") != 1:
        return []
    low, high = number.digits.split(",")
    is_one_number = len(high.partition(".")[0]) == 3 or low.lstrip("-") == "0"
    are_two = low.strip("-") and (meaning == "interval" or not is_one_number)
    return [low, high] if are_two else []


def _settled(cells: list[Cell]) -> list[Cell]:
    """Give each cell of one row and column a name of its own, and the estimate its stars."""
    stars = {c.part: c.stars for c in reversed(cells) if c.role is not Role.ESTIMATE}
    last: dict[Role, int] = {}
    settled = []
    for cell in cells:
        if cell.role is Role.ESTIMATE and not cell.stars and stars.get(cell.part):
            cell = replace(cell, stars=stars[cell.part])
        if cell.role in last and cell.part <= last[cell.role]:
            cell = replace(cell, part=max(last[cell.role], 1) + 1)
        last[cell.role] = cell.part
        settled.append(cell)
    return settled


def _without_misread_signs(cells: list[Cell]) -> list[Piece]:
    """List as unreadable the cells of one row and column that show a lost or a false minus."""
    if len(cells) < 2:
        return list(cells)
    by_role = {(cell.part, cell.role): cell for cell in cells}
    reasons: dict[int, str] = {}
    for low in (cell for cell in cells if cell.role is Role.LOW):
        high, estimate = by_role.get((low.part, Role.HIGH)), by_role.get((low.part, Role.ESTIMATE))
        if high is None:
            continue
        start, end = Decimal(low.printed), Decimal(high.printed)
        if start > end:
            reasons |= dict.fromkeys([id(low), id(high)], _REVERSED)
        elif estimate and start * end > 0 and start <= -Decimal(estimate.printed) <= end:
            reasons[id(estimate)] = _OUTSIDE
    return [_unreadable(cell, reasons[id(cell)]) if id(cell) in reasons else cell for cell in cells]


def _unreadable(cell: Cell, reason: str) -> Skipped:
    names = (cell.row.name, cell.column.name, True, cell.row.labels, cell.column.labels)
    return Skipped(cell.printed, reason, cell.line, *names)
