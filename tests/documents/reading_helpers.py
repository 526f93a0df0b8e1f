"""Short ways to read a table in a test."""

from repro.documents.reading import parse_grids, pick, read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.table import TableOptions


def table_of(text, **options):
    return to_table(pick(parse_grids(text), None), TableOptions(**options))


def named(grid):
    return {cell.name: cell.printed for cell in to_table(grid).cells}


def doubts(table):
    return [(piece.text, piece.reason) for piece in table.skipped if piece.may_be_result]


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_grids(folder / name)
