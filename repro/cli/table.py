"""`repro table`: show each table in a file as it is read, with its names and what was skipped."""

import json
import re
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from repro.documents.reading import pick, read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Grid
from repro.documents.tables.table import BRACKETS, Cell, Role, Table, TableOptions
from repro.harness.errors import UsageError
from repro.readers.text import ReadError
from repro.report.files import clear_reports, write_report
from repro.report.text import inert

_WIDEST = 100


def run(options: Namespace) -> int:
    """Print the tables of a file, and write them as JSON if asked.

    One table that cannot be read does not hide the others. With none read, the code is 2.
    """
    clear_reports([options.json] if options.json else [], [options.file])
    if not options.file.is_file():
        raise UsageError(f"there is no file {options.file}")
    if options.parentheses not in (None, *BRACKETS):
        raise UsageError(f"--parentheses is one of {', '.join(BRACKETS)}")
    try:
        grids = read_grids(options.file)
        grids = grids if grids and options.table is None else [pick(grids, options.table)]
    except ReadError as error:
        raise UsageError(_fault(options, error)) from None
    meaning = options.parentheses
    how = TableOptions(
        round=meaning,
        square=meaning,
        curly=meaning,
        decimal=options.decimal,
        header_rows=options.header_rows,
    )
    tables = [(grid, _read(grid, how, options)) for grid in grids]
    if all(isinstance(table, str) for _, table in tables):
        raise UsageError("\n".join(str(table) for _, table in tables))
    print("\n\n".join("\n".join(map(inert, _lines(*pair))) for pair in tables), flush=True)
    if options.json:
        content = {"tables": [_as_json(*pair) for pair in tables]}
        write_report(options.json, json.dumps(content) + "\n")
    return 0


def _read(grid: Grid, how: TableOptions, options: Namespace) -> Table | str:
    """Read one table, or return the message that says why it cannot be read."""
    try:
        return to_table(grid, how)
    except ReadError as error:
        return _fault(options, error)


def _fault(options: Namespace, error: ReadError) -> str:
    return _with_options(error.located(options.file))


def _with_options(message: str) -> str:
    """Put this command's options in place of the keys of a spec that a message tells to set."""
    keys = r"set `(decimal|table|header_rows):`"
    return re.sub(keys, lambda key: "set --" + key[1].replace("_", "-"), message)


def _lines(grid: Grid, table: Table | str) -> Iterator[str]:
    label = f" ({grid.label})" if grid.label else ""
    yield f"Table {grid.number}{label}" + (f": {grid.caption[:200]}" if grid.caption else "")
    if isinstance(table, str):
        yield f"not read: {table}"
        return
    yield from _matrix(table)
    count = "1 number" if len(table.cells) == 1 else f"{len(table.cells):,} numbers"
    yield f"{count}, named as in {table.cells[0].name}"
    if unknown := next((cell for cell in table.cells if cell.role.is_unknown), None):
        key = "plus_minus" if unknown.role is Role.PLUS_MINUS else "parentheses"
        yield f"nothing says what {unknown.name} is, so a spec needs `{key}:`"
    for piece in table.skipped:
        word = "MAY BE A RESULT" if piece.may_be_result else "skipped"
        yield f"{word}, line {piece.line}: {_with_options(str(piece))}"


def _matrix(table: Table) -> Iterator[str]:
    """Set the numbers out under the names that a spec gives them, in blocks that fit a screen."""
    shown = {(cell.row.name, cell.column_name): _shown(cell) for cell in table.cells}
    rows = list(dict.fromkeys(row for row, _ in shown))
    places = {heading.name: place for place, heading in reversed(list(enumerate(table.columns)))}
    ordered = sorted(table.cells, key=lambda cell: places[cell.column.name])
    widths = {cell.column_name: len(cell.column_name) for cell in ordered}
    for (_, column), text in shown.items():
        widths[column] = max(widths[column], len(text))
    margin = max(map(len, rows))
    blocks: list[list[str]] = [[]]
    for column in widths:
        if blocks[-1] and margin + sum(widths[c] + 2 for c in (*blocks[-1], column)) > _WIDEST:
            blocks.append([])
        blocks[-1].append(column)
    for block in blocks:
        lines = [("", block), *((row, [shown.get((row, c), "") for c in block]) for row in rows)]
        for head, texts in lines:
            cells = (text.rjust(widths[c] + 2) for c, text in zip(block, texts, strict=True))
            if any(texts):
                yield (head.ljust(margin) + "".join(cells)).rstrip()


def _shown(cell: Cell) -> str:
    stars = "*" * cell.stars if cell.role is Role.ESTIMATE else ""
    return cell.bound + cell.printed + cell.unit + stars


def _as_json(grid: Grid, table: Table | str) -> dict[str, Any]:
    about = {"id": grid.number, "label": grid.label, "caption": grid.caption}
    if isinstance(table, str):
        return about | {"cells": [], "skipped": [], "error": table}
    cells = [
        {"name": cell.name, "row": cell.row.labels, "column": cell.column.labels}
        | {key: getattr(cell, key) for key in ("role", "printed", "unit", "bound", "stars", "line")}
        for cell in table.cells
    ]
    keys = ("text", "reason", "line", "row", "column", "may_be_result")
    skipped = [{key: getattr(piece, key) for key in keys} for piece in table.skipped]
    return about | {"cells": cells, "skipped": skipped}
