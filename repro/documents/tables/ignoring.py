"""Leave out the columns, rows and cells that a spec does not want checked."""

from collections import defaultdict
from collections.abc import Sequence

from repro.documents.folding import fold
from repro.documents.tables.table import Cell, Heading, Piece, Skipped, TableOptions, TextCell
from repro.readers.text import ReadError

IGNORED = "ignored by name"
_MOST_OPENING_WORDS = 40
_Name = tuple[str, str]
"""`row` or `column`, and a folded name."""


def without_ignored(
    pieces: list[Piece], rows: Sequence[Heading], columns: Sequence[Heading], options: TableOptions
) -> list[Piece]:
    """List as skipped what `ignore` and `ignore_rows` name, or `only` and `only_rows` do not.

    Each name must fit something.
    """
    ignored = _wanted("column", options.ignore) | _wanted("row", options.ignore_rows)
    only_columns, only_rows = _wanted("column", options.only), _wanted("row", options.only_rows)
    wanted = ignored | only_columns | only_rows
    if not wanted:
        return pieces
    by_column, by_row = _aliases(columns), _aliases(rows)
    known = {("column", name) for names in by_column.values() for name in names}
    known |= {("row", name) for names in by_row.values() for name in names}
    kept: list[Piece] = []
    for piece in pieces:
        row, column, text = _place(piece)
        own = piece.column_name if isinstance(piece, Cell) else column
        names = _names(row, column, own, by_row, by_column)
        known |= names & wanted.keys()
        # A line that could not be split has no column, and may hold any of them.
        is_left_out = _is_outside(column, names, only_columns) or _is_outside(row, names, only_rows)
        if names.isdisjoint(ignored) and not is_left_out:
            kept.append(piece)
        elif not isinstance(piece, TextCell):
            kept.append(Skipped(text, IGNORED, piece.line, row, column))
    for key, name in wanted.items():
        if key not in known:
            purpose = "ignore" if key in ignored else "check"
            raise ReadError(f"there is no {key[0]} {name!r} to {purpose}")
    return kept


def _place(piece: Piece) -> tuple[str, str, str]:
    """Return the names of a piece's row and column, and its text."""
    if isinstance(piece, Skipped):
        return piece.row, piece.column, piece.text
    text = piece.printed if isinstance(piece, Cell) else piece.text
    return piece.row.name, piece.column.name, text


def _names(
    row: str, column: str, own: str, by_row: dict[str, set[str]], by_column: dict[str, set[str]]
) -> set[_Name]:
    """List all that a spec may call a piece. `own` is its column's name with its role's suffix."""
    columns = (fold(own), fold(f"{own}[{row}]"), *by_column.get(column, ()))
    rows = by_row.get(row) or _openings(row)
    return {("column", name) for name in columns} | {("row", name) for name in rows}


def _is_outside(place: str, names: set[_Name], only: dict[_Name, str]) -> bool:
    """Say whether `only` or `only_rows` is given, and does not name a piece's column or row."""
    return bool(place and only) and names.isdisjoint(only)


def _wanted(kind: str, names: Sequence[str]) -> dict[_Name, str]:
    return {(kind, fold(name)): name for name in names}


def _aliases(headings: Sequence[Heading]) -> dict[str, set[str]]:
    """Map each row or column to what a spec may call it.

    That is its name, and each of its labels that is no other's name.
    """
    found: dict[str, set[str]] = defaultdict(set)
    names = {fold(heading.name) for heading in headings}
    for heading in headings:
        found[heading.name] |= {fold(heading.name), *(set(map(fold, heading.labels)) - names)}
    return found


def _openings(line: str) -> list[str]:
    """List what a spec may call a line that could not be split: all of it, or its first words."""
    words = fold(line).split()[:_MOST_OPENING_WORDS]
    return [fold(line), *(" ".join(words[:n]).rstrip(":,") for n in range(1, len(words) + 1))]
