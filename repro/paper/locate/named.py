"""Lay out named results, such as those of a JSON file or a function, as tables."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from repro.documents.tables.grid import Grid
from repro.documents.tables.labels import JOIN
from repro.documents.tables.table import Cell, Heading, Role, Table
from repro.harness.results.names import Name
from repro.harness.results.values import Other, Printed, Value


def tables_of_values(values: Mapping[str, Value], skip: int = 0) -> list[Table]:
    """Make a table of the results that share all but their last two labels.

    The last label is the row and the one before it the column, as in `coef[age]`. The first
    `skip` labels of each name are left out.
    """
    groups: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for name, value in values.items():
        if isinstance(value, Other) or not (digits := _digits(value)):
            continue
        labels = Name.parse(name).labels[skip:] or (name,)
        *outer, column, row = labels if len(labels) > 1 else ("value", *labels)
        cells = groups[tuple(outer)]
        headings = Heading((row,), row), Heading((column,), column)
        cells.append(
            Cell(*headings, Role.ESTIMATE, digits, 0, (len(cells), 0), bound=_bound(value))
        )
    return [table_of_cells(cells, JOIN.join(outer) or "values") for outer, cells in groups.items()]


def widened(table: Table) -> Table:
    """Turn a long list of `name / statistic` rows into a table with a column for each statistic."""
    nested = [row.labels for row in table.rows if len(row.labels) > 1]
    inner, outer = {labels[-1] for labels in nested}, {labels[:-1] for labels in nested}
    is_long = 1 < len(inner) <= len(nested) / 2 and len(outer) < len(nested)
    if not is_long or [column.name for column in table.columns] != ["value"]:
        return table
    cells, seen = [], Counter[tuple[tuple[str, ...], str]]()
    for cell in table.cells:
        if len(labels := cell.row.labels) > 1:
            seen[labels, cell.suffix] += 1
            repeat = f" #{count}" if (count := seen[labels, cell.suffix]) > 1 else ""
            row = Heading(labels[:-1], JOIN.join(labels[:-1]) + repeat)
            cell = replace(cell, row=row, column=Heading(labels[-1:], labels[-1]))
        cells.append(cell)
    return replace(table_of_cells(cells), grid=table.grid, header=range(1))


def table_of_cells(cells: list[Cell], caption: str = "") -> Table:
    """Make a table of cells that no document laid out."""
    rows = tuple(dict.fromkeys(cell.row for cell in cells))
    columns = tuple(dict.fromkeys(cell.column for cell in cells))
    return Table(Grid((), caption=caption), rows, columns, tuple(cells))


def _digits(value: float | Printed) -> str:
    """Write a result's digits. A float was not rounded, so it gets at least 15 of them."""
    if isinstance(value, Printed):
        return value.digits
    if isinstance(value, int):
        return str(value)
    if not math.isfinite(value):
        return ""
    number = Decimal(repr(value))
    return str(number) if len(number.as_tuple().digits) >= 15 else f"{value:#.15g}".rstrip(".")


def _bound(value: float | Printed) -> str:
    if isinstance(value, Printed) and value.is_bound:
        return "<" if value.low == "-Infinity" else ">"
    return ""
