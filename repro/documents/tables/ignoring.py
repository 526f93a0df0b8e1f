"""Leave out the columns, rows and cells that a spec does not want checked."""

from collections import defaultdict
from collections.abc import Sequence

from repro.documents.folding import fold
from repro.documents.tables.table import Cell, Heading, Options, Piece, Skipped, TextCell
from repro.readers.text import ReadError

IGNORED = "ignored by name"
_MOST_OPENING_WORDS = 40


def without_ignored(
    pieces: list[Piece], rows: Sequence[Heading], columns: Sequence[Heading], options: Options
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
        if isinstance(piece, Skipped):
            row, column, text = piece.row, piece.column, piece.text
        else:
            row, column = piece.row.name, piece.column.name
            text = piece.printed if isinstance(piece, Cell) else piece.text
        own = piece.column_name if isinstance(piece, Cell) else column
        names = {("column", name) for name in (fold(own), fold(f"{own}[{row}]"))}
        names |= {("column", name) for name in by_column.get(column, ())}
        names |= {("row", name) for name in by_row.get(row) or _openings(row)}
        known |= names & wanted.keys()
        # A line that could not be split has no column, and may hold any of them.
        in_other_column = column and only_columns and names.isdisjoint(only_columns)
        in_other_row = row and only_rows and names.isdisjoint(only_rows)
        if names.isdisjoint(ignored) and not in_other_column and not in_other_row:
            kept.append(piece)
        elif not isinstance(piece, TextCell):
            kept.append(Skipped(text, IGNORED, piece.line, row, column))
    for key, name in wanted.items():
        if key not in known:
            purpose = "ignore" if key in ignored else "check"
            raise ReadError(f"there is no {key[0]} {name!r} to {purpose}")
    return kept


def _wanted(kind: str, names: Sequence[str]) -> dict[tuple[str, str], str]:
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
