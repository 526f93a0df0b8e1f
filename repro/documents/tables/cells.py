"""Turn a grid of any format into labelled cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from repro.documents import numbers
from repro.documents.numbers import PrintedNumber
from repro.documents.tables import legends, notes
from repro.documents.tables.body import Body, Entry, read_section
from repro.documents.tables.grid import Box, Grid
from repro.documents.tables.ignoring import IGNORED, without_ignored
from repro.documents.tables.labels import label, present, shortest
from repro.documents.tables.sections import sections
from repro.documents.tables.table import (
    Cell,
    Heading,
    Options,
    Piece,
    Role,
    Skipped,
    Table,
    TextCell,
)
from repro.readers import decimals
from repro.readers.text import ReadError

_DEFAULTS = Options()
_EMPTY = Box("", 0)


class NoNumbers(ReadError):
    """A table holds words alone, and nothing that may be a result."""


def to_table(grid: Grid, options: Options = _DEFAULTS) -> Table:
    """Read a grid. Each number in its body becomes a cell or a label, or is listed as skipped.

    Raises `ReadError` if there is no number, or if `options` do not fit the table.
    """
    if grid.unreadable:
        raise ReadError(grid.unreadable, grid.lines[0])
    if not grid.rows:
        raise ReadError("this table has no rows of text; it may be a picture", grid.lines[0])
    parts = sections(grid)
    body = Body()
    for section in parts:
        read_section(section, body, options, delimited=bool(grid.delimiter))
    body.skip_unused()
    rows = _row_headings(body.entries)
    text = "\n".join([grid.caption, grid.notes, " ".join(body.notes)])
    meanings = _meanings(body.entries, text, options)
    mark = _decimal_mark(body.entries, grid, options.decimal)
    pieces: list[Piece] = list(body.skipped)
    for entry, row in zip(body.entries, rows, strict=True):
        pieces += _read_entry(entry, row, meanings, mark)
    pieces = _with_doubts(pieces, grid)
    headers = {id(entry.columns): entry.columns for entry in body.entries}.values()
    columns = tuple(dict.fromkeys(heading for each in headers for heading in each.values()))
    pieces = without_ignored(pieces, rows, columns, options)
    cells = tuple(piece for piece in pieces if isinstance(piece, Cell))
    skipped = sorted((p for p in pieces if isinstance(p, Skipped)), key=lambda piece: piece.line)
    header = [row.index for row in parts[0].header] if parts else []
    if not cells:
        raise _no_numbers(grid, skipped, header)
    return Table(
        grid,
        tuple(dict.fromkeys(rows)),
        columns,
        cells,
        tuple(piece for piece in pieces if isinstance(piece, TextCell)),
        tuple(skipped),
        range(header[0], header[-1] + 1) if header else range(0),
        legends.star_levels(text),
    )


def _with_doubts(pieces: list[Piece], grid: Grid) -> list[Piece]:
    """Mark the cells that were read by OCR, and list each unreadable box in place of its cells."""
    boxes = {(n, box.column): box for n, row in enumerate(grid.rows) for box in row.boxes}
    doubted = {place: box for place, box in boxes.items() if box.unreadable}
    kept: list[Piece] = []
    headings: dict[tuple[int, int], tuple[Heading, Heading]] = {}
    for piece in pieces:
        if not isinstance(piece, Skipped) and piece.place in doubted:
            headings[piece.place] = piece.row, piece.column
        elif isinstance(piece, Cell) and (grid.ocr or boxes.get(piece.place, _EMPTY).ocr):
            kept.append(replace(piece, ocr=True))
        else:
            kept.append(piece)
    for place, box in doubted.items():
        row, column = headings.get(place, (Heading((), box.text), Heading((), "")))
        names = (row.name, column.name, True, row.labels, column.labels)
        kept.append(Skipped(label(box.text), box.unreadable, grid.rows[place[0]].line, *names))
    return kept


def _no_numbers(grid: Grid, skipped: list[Skipped], header: list[int]) -> ReadError:
    """Make the error for a table without cells, naming the likeliest cause."""
    line = grid.rows[header[0] if header else 0].line
    has_fractions = any(re.search(r"\d[.·]\d", row.text) for row in grid.rows)
    in_doubt = has_fractions or any(piece.may_be_result for piece in skipped)
    error = ReadError if in_doubt else NoNumbers
    if not any(len(row.boxes) > 1 for row in grid.rows):
        advice = "separate the columns with commas, tabs or two spaces"
        return ReadError(f"found no header with rows of numbers below it; {advice}", line)
    telling = [p for p in skipped if p.may_be_result] or [p for p in skipped if p.column]
    if telling and telling[0].reason != IGNORED:
        return error(f"the table has no numbers: {telling[0]}", telling[0].line)
    return error("the table has no numbers", line)


def _row_headings(entries: Sequence[Entry]) -> list[Heading]:
    """Name the rows. One that repeats all the labels of another is counted: `Age (2)`."""
    depth = max((len(entry.labels) for entry in entries), default=0)
    items = [(*e.panel, *[""] * (depth - len(e.labels)), *e.labels) for e in entries]
    levels = list(zip(*items, strict=True))
    inner_first = list(range(depth + 1, -1, -1))
    main = min(inner_first[:depth], key=lambda n: (*_as_name(levels[n]), n), default=0)
    names = shortest(items, [main, *(level for level in inner_first if level != main)])
    taken: set[tuple[str, str]] = set()
    counts: Counter[str] = Counter()
    headings = []
    for entry, item, first in zip(entries, items, names, strict=True):
        name = first
        while not name or any((name, column.name) in taken for column in entry.columns.values()):
            counts[first] += 1
            name = f"{first} ({counts[first] + 1})" if first else f"({counts[first]})"
        taken.update((name, column.name) for column in entry.columns.values())
        headings.append(Heading(present(item), name))
    return headings


def _as_name(level: Sequence[str]) -> tuple[bool, int]:
    """Rank a column of labels as a source of row names, the best lowest.

    A good one is not a mere count of the rows, and seldom repeats.
    """
    counts = list(level) in ([str(n + first) for n in range(len(level))] for first in (0, 1))
    return counts, -len(set(level) - {""})


def _meanings(entries: Sequence[Entry], text: str, options: Options) -> dict[Role, str]:
    """Return what each kind of bracket means, by the options or else by the table's notes."""
    said = legends.bracket_meanings(text)
    no_square = not any("[" in box.text for entry in entries for _, box in entry.boxes)
    if Role.SQUARE in said and no_square:
        said.setdefault(Role.ROUND, said[Role.SQUARE])  # British usage.
    stated = {
        Role.ROUND: options.round,
        Role.SQUARE: options.square,
        Role.CURLY: options.curly,
        Role.PLUS_MINUS: options.plus_minus,
    }
    return said | {role: meaning for role, meaning in stated.items() if meaning}


def _decimal_mark(entries: Sequence[Entry], grid: Grid, stated: str | None) -> str:
    """Return the decimal mark that the spec states, or else the one that the numbers use."""
    if stated:
        return "." if stated == "point" else ","
    readings = ((numbers.read(box.text), row.line) for e in entries for row, box in e.boxes)
    digits = ((n.digits, line) for found, line in readings if found for n in found.numbers)
    return decimals.decimal_mark(
        digits, "," if grid.decimal else grid.delimiter, "; set `decimal:` to point or comma"
    )


@lru_cache(maxsize=1024)
def _said_by(heading: Heading) -> dict[Role, str]:
    return legends.label_meanings(" ".join(heading.labels))


def _read_entry(entry: Entry, row: Heading, meanings: dict[Role, str], mark: str) -> list[Piece]:
    """Turn the boxes of one row into cells, text cells and skipped pieces."""
    pieces: list[Piece] = []
    by_column: dict[int, list[Cell]] = defaultdict(list)
    for source, box in entry.boxes:
        if numbers.is_blank(box.text):
            continue
        column, place, text = entry.columns[box.column], (source.index, box.column), label(box.text)
        if box.unreadable:
            pieces.append(TextCell(row, column, text, source.line, place))
            continue
        names = (row.name, column.name, False, row.labels, column.labels)
        skipped = Skipped(text, f"{text!r} is not a number", source.line, *names)
        reading = numbers.read(box.text)
        if reading is None:
            doubtful = notes.may_be_result(box.text)
            pieces.append(replace(skipped, may_be_result=doubtful))
            if not doubtful:
                pieces.append(TextCell(row, column, text, source.line, place))
            continue
        for remark in reading.remarks:
            pieces.append(
                replace(
                    skipped,
                    text=remark,
                    reason=f"{remark!r} is not a number",
                    may_be_result=notes.may_be_result(remark),
                )
            )
        for number in reading.numbers:
            meaning = meanings.get(number.role)
            if not (number.role.is_unknown or number.upper or by_column[box.column]):
                meaning = "estimate"  # A lone `p = 0.03` is what its column is about.
            if meaning is None and number.role.is_unknown:
                meaning = (_said_by(row) | _said_by(column)).get(number.role)
            if meaning == "ignore":
                pieces.append(replace(skipped, reason="the spec ignores what is printed this way"))
                continue
            try:
                if meaning == "negative" and by_column[box.column]:
                    raise ValueError("its brackets cannot mean a negative")
                moved = None if number.role is Role.ESTIMATE else source.errors_from.get(box.column)
                at = (source.index, moved) if moved else place
                by_column[box.column] += [
                    Cell(row, column, role, digits, source.line, at, *_marks(number))
                    for role, digits in _resolve(number, meaning, mark)
                ]
            except ValueError as error:
                pieces.append(replace(skipped, reason=str(error), may_be_result=True))
    return pieces + [cell for cells in by_column.values() for cell in _settled(cells)]


def _marks(number: PrintedNumber) -> tuple[str, str, int, int, Role]:
    """Return the last fields of a `Cell`: unit, bound, stars, part and enclosure."""
    return number.unit, number.bound, number.stars, number.part, number.role


def _resolve(number: PrintedNumber, meaning: str | None, mark: str) -> list[tuple[Role, str]]:
    """List the role and the plain digits of a number, or of both ends of an interval."""
    low, high = number.digits, number.upper
    if not high and mark == "." and number.role.is_unknown and low.count(",") == 1:
        thousands = len(low.partition(",")[2].partition(".")[0]) == 3
        if meaning == "interval" or not (thousands or low.lstrip("-").startswith("0,")):
            low, high = low.split(",")
    if high:
        return [(Role.LOW, decimals.plain(low, mark)), (Role.HIGH, decimals.plain(high, mark))]
    digits = decimals.plain(low, mark)
    if meaning == "interval":
        raise ValueError("an interval has two ends")
    if meaning != "negative":
        return [(Role(meaning) if meaning else number.role, digits)]
    if digits.startswith("-"):
        raise ValueError("its brackets cannot mean a negative")
    return [(Role.ESTIMATE, f"-{digits}")]


def _settled(cells: list[Cell]) -> Iterator[Cell]:
    """Give each cell of one row and column a name of its own, and the estimate its stars."""
    stars = {c.part: c.stars for c in reversed(cells) if c.role is not Role.ESTIMATE}
    last: dict[Role, int] = {}
    for cell in cells:
        if cell.role is Role.ESTIMATE and not cell.stars and stars.get(cell.part):
            cell = replace(cell, stars=stars[cell.part])
        if cell.role in last and cell.part <= last[cell.role]:
            cell = replace(cell, part=max(last[cell.role], 1) + 1)
        last[cell.role] = cell.part
        yield cell
