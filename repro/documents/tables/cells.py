"""Turn a grid of any format into labelled cells."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from repro.documents import numbers
from repro.documents.tables import legends
from repro.documents.tables.body import read_section
from repro.documents.tables.entries import Body, LabelledRow, read_laid_out, row_headings
from repro.documents.tables.grid import Grid
from repro.documents.tables.ignoring import IGNORED, without_ignored
from repro.documents.tables.labels import NUMBERING, present
from repro.documents.tables.misreads import misreads
from repro.documents.tables.roles import read_entry
from repro.documents.tables.sections import sections
from repro.documents.tables.table import (
    Cell,
    Heading,
    Piece,
    Role,
    Skipped,
    Table,
    TableOptions,
    TextCell,
)
from repro.readers import decimals
from repro.readers.text import ReadError

_DEFAULTS = TableOptions()
_MARKS = {"point": ".", "comma": ","}


class NoNumbers(ReadError):
    """A table holds words alone, and nothing that may be a result."""


def to_table(grid: Grid, options: TableOptions = _DEFAULTS) -> Table:
    """Read a grid. Each number in its body becomes a cell or a label, or is listed as skipped.

    Args:
        grid: A table as its format laid it out.
        options: What a spec says about the table.

    Raises:
        NoNumbers: If it is a table of words.
        ReadError: If it is unreadable or gives no cell, or if `options` do not fit it.
    """
    if grid.unreadable or not grid.rows:
        reason = grid.unreadable or "this table has no rows of text; it may be a picture"
        raise ReadError(reason, grid.lines[0])
    body = _read_body(grid, options)
    rows = row_headings(body.entries)
    notes = "\n".join([grid.caption, grid.notes, " ".join(body.notes)])
    meanings = _meanings(body.entries, notes, options)
    mark = _MARKS.get(options.decimal or grid.decimal) or _decimal_mark(body.entries, grid)
    pieces: list[Piece] = [*body.skipped, *misreads(grid, body, rows, options)]
    for entry, row in zip(body.entries, rows, strict=True):
        pieces += read_entry(entry, row, meanings, mark, grid.ocr)
    headers = {id(entry.columns): entry.columns for entry in body.entries}.values()
    columns = tuple(dict.fromkeys(heading for each in headers for heading in each.values()))
    pieces = without_ignored(pieces, rows, columns, options)
    cells = tuple([piece for piece in pieces if isinstance(piece, Cell)])
    others = [piece for piece in pieces if not isinstance(piece, Cell)]
    skipped = sorted((p for p in others if isinstance(p, Skipped)), key=lambda piece: piece.line)
    if not cells:
        raise _no_numbers(grid, skipped, body.header.start)
    texts = tuple(piece for piece in others if isinstance(piece, TextCell))
    distinct_rows = tuple(dict.fromkeys(rows))
    levels = legends.star_levels(notes)
    labels = tuple(_label_numbers(body.entries, rows, mark))
    return Table(
        grid, distinct_rows, columns, cells, texts, tuple(skipped), body.header, levels, labels
    )


def _label_numbers(
    entries: Sequence[LabelledRow], rows: Sequence[Heading], mark: str
) -> Iterator[Cell]:
    """Yield as a cell each row label that is one number, with no words and no brackets."""
    for entry, row in zip(entries, rows, strict=True):
        for name, box in entry.label_boxes:
            if not numbers.is_bare(box.text) or not (found := numbers.read(box.text)):
                continue
            source, number = entry.boxes[0][0], found.numbers[0]
            column, place = Heading(present([name]), name), (source.index, box.column)
            with suppress(ValueError):  # `1,2` is no number where the decimal mark is a point.
                digits = decimals.plain(number.digits, mark)
                yield Cell(row, column, Role.ESTIMATE, digits, source.line, place, number.unit)


def _read_body(grid: Grid, options: TableOptions) -> Body:
    """Find a grid's labelled rows. Where its format has not said which they are, infer them."""
    words = [grid.caption, grid.notes, *(row.text for row in grid.rows[-3:])]
    body = Body(announces_p_values=legends.announces_p_values(" ".join(words)))
    rest = read_laid_out(grid, body)
    for section in sections(grid, rest, options.header_rows):
        if section.header and not body.entries and not body.header:
            body.header = range(section.header[0].index, section.header[-1].index + 1)
        body.header_rows += section.header
        read_section(section, body, options, delimited=bool(grid.delimiter))
    body.skip_unused()
    if len(rest) < len(grid.rows):
        body.entries.sort(key=lambda entry: entry.boxes[0][0].index)
    return body


def _no_numbers(grid: Grid, skipped: list[Skipped], top: int) -> ReadError:
    """Make the error for a table without cells, naming the likeliest cause."""
    line = grid.rows[top].line
    telling = [p for p in skipped if p.may_be_result] or [p for p in skipped if p.column]
    in_doubt = any(piece.may_be_result for piece in skipped) or _has_results(grid)
    error = ReadError if in_doubt else NoNumbers
    is_split = any(len(row.boxes) > 1 for row in grid.rows)
    if not is_split and not any(box.unreadable for row in grid.rows for box in row.boxes):
        advice = "separate the columns with commas, tabs or two spaces"
        error = ReadError if any(re.search(r"\d", row.text) for row in grid.rows) else error
        return error(f"found no header with rows of numbers below it; {advice}", line)
    if telling and telling[0].reason != IGNORED:
        return error(f"the table has no numbers: {telling[0]}", telling[0].line)
    return error("the table has no numbers", line)


def _has_results(grid: Grid) -> bool:
    """Say whether a grid has a fraction, or beside its labels a number that is no year."""
    texts = (box.text for row in grid.rows for box in row.boxes if box.column)
    counts = (text for text in texts if numbers.is_number(text) and not NUMBERING.fullmatch(text))
    has_fractions = any(re.search(r"\d[.·]\d", row.text) for row in grid.rows)
    return has_fractions or any(not re.fullmatch(r"(19|20)\d\d", text) for text in counts)


def _meanings(entries: Sequence[LabelledRow], notes: str, options: TableOptions) -> dict[Role, str]:
    """Return what each kind of bracket means, by the options or else by the table's notes."""
    said = legends.bracket_meanings(notes)
    if said:
        texts = [box.text for entry in entries for _, box in entry.boxes]
        if Role.SQUARE in said and not any("[" in text for text in texts):
            said.setdefault(Role.ROUND, said[Role.SQUARE])  # British usage.
        said = legends.without_contradicted(said, texts)
    stated = {
        Role.ROUND: options.round,
        Role.SQUARE: options.square,
        Role.CURLY: options.curly,
        Role.PLUS_MINUS: options.plus_minus,
    }
    return said | {role: meaning for role, meaning in stated.items() if meaning}


def _decimal_mark(entries: Sequence[LabelledRow], grid: Grid) -> str:
    """Return the decimal mark that a table's numbers use, or else that its document uses."""
    boxes = [(row.line, box.text) for entry in entries for row, box in entry.boxes]
    if grid.delimiter != ";" and not grid.usual_decimal and all("," not in t for _, t in boxes):
        return "."
    readings = ((numbers.read(text) or numbers.read_worded(text), line) for line, text in boxes)
    digits = [(n.digits, line) for found, line in readings if found for n in found.numbers]
    if grid.usual_decimal and all(len(decimals.possible_marks(n)) != 1 for n, _ in digits):
        return _MARKS[grid.usual_decimal]
    return decimals.decimal_mark(digits, grid.delimiter, "; set `decimal:` to point or comma")
