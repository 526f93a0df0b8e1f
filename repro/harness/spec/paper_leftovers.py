"""Decide what a new spec says of the parts of a published table that an output lacks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from repro.documents.folding import fold
from repro.documents.pairing import Pair, Pairing
from repro.documents.pairing.labels import squeezed
from repro.documents.tables.cells import to_table
from repro.documents.tables.table import Cell, Skipped, Table
from repro.harness.spec.paper_tables import DraftTable
from repro.readers.text import ReadError


def unread_cells(table: Table) -> list[Skipped]:
    """List the cells that are not numbers but may be results, such as `10-50`."""
    return [piece for piece in table.skipped if piece.may_be_result and piece.column]


def unread_lines(table: Table) -> list[Skipped]:
    """List the lines with numbers that fit no columns."""
    return [piece for piece in table.skipped if piece.may_be_result and not piece.column]


def as_text(piece: Skipped, pair: Pair, output: Table) -> tuple[tuple[str, str], str]:
    """Return the output's labels for an unread cell, and the text that it must have there.

    That is the paper's text, in the output's spelling if the two differ only in typography.
    """
    row = pair.rows[piece.row].name if piece.row in pair.rows else piece.row
    column = pair.columns[piece.column].name if piece.column in pair.columns else piece.column
    labels = (row, column) if pair.transposed else (column, row)
    written = (other.text for other in output.skipped if (other.column, other.row) == labels)
    return labels, next(
        (text for text in written if _plain(text) == _plain(piece.text)), piece.text
    )


def _plain(text: str) -> str:
    return squeezed(text) or fold(text)


def is_a_note(line: Skipped, pairing: Pairing, outputs: Mapping[str, DraftTable]) -> bool:
    """Say whether an unread line can be ignored, as no row of an output.

    That is so if each output skips it too, or has no cell left over.
    """
    for pair in pairing.pairs:
        table = outputs[pair.output].table
        skipped = "".join([*(piece.text for piece in table.skipped), table.grid.notes])
        left = set(table.cells) - {cell for _, cell in pair.cells}
        if left and not pair.transposed and _plain(line.text) not in _plain(skipped):
            return False
    return True


def owner(row: str, column: str, pairing: Pairing) -> Pair:
    """Return the pair that a place belongs to: the one that has its labels, or else the first."""

    def claim(pair: Pair) -> tuple[bool, int]:
        has_it = any((a.row.name, a.column.name) == (row, column) for a, _ in pair.cells)
        return has_it, (row in pair.rows) + (column in pair.columns)

    return max(pairing.pairs, key=claim) if pairing.pairs[1:] else pairing.pairs[0]


def left_out(
    published: DraftTable, pairing: Pairing, pair: Pair, lines: list[Skipped]
) -> dict[str, list[str]]:
    """Return the `ignore` and `ignore_rows` of a pair's entry.

    They name these lines, the unread cells, and the cells of the table's other outputs.
    """
    table = published.table
    others = [c for c in table.cells if owner(c.row.name, c.column.name, pairing) is not pair]
    unread = {
        "ignore": [f"{piece.column}[{piece.row}]" for piece in unread_cells(table)],
        "ignore_rows": [line.row or line.text for line in lines],
    }
    wanted = _remaining(published, unread) - {cell.name for cell in others}
    for key, names in _ways_to_name(others):
        keys = unread | {key: list(dict.fromkeys(unread[key] + names))}
        if _remaining(published, keys) == wanted:
            break
    return {key: names for key, names in keys.items() if names}


def _remaining(published: DraftTable, keys: Mapping[str, list[str]]) -> set[str]:
    """Return the names of the cells that are left with these keys, or none if they do not fit."""
    ignore, ignore_rows = tuple(keys["ignore"]), tuple(keys["ignore_rows"])
    options = replace(published.options, ignore=ignore, ignore_rows=ignore_rows)
    try:
        return {cell.name for cell in to_table(published.table.grid, options).cells}
    except ReadError:
        return set()


def _ways_to_name(cells: list[Cell]) -> Iterator[tuple[str, list[str]]]:
    """Yield ways to ignore cells, from the shortest to the one that never names too much."""
    yield "ignore_rows", [(*cell.row.labels, cell.row.name)[0] for cell in cells]
    yield "ignore", [(*cell.column.labels, cell.column.name)[0] for cell in cells]
    yield "ignore_rows", [cell.row.name for cell in cells]
    yield "ignore", [cell.column.name for cell in cells]
    yield "ignore", [cell.name for cell in cells]
