"""Read the tables of a paper and of its outputs for a new spec, and note the keys that it took."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from repro.documents.reading import pick, read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Grid
from repro.documents.tables.labels import JOIN
from repro.documents.tables.table import Cell, Heading, Options, Role, Table
from repro.harness.results.names import Name
from repro.harness.results.outputs import Output, read_output
from repro.readers.text import ReadError

TABLE_SUFFIXES = (
    *(".tex", ".csv", ".tsv", ".txt", ".out", ".md", ".html", ".htm"),
    *(".xlsx", ".xls", ".docx", ".json"),
)
"""The files in a folder that are searched for tables. A file that is named may have any suffix."""
MOST_CELLS = 20_000
"""An output with more numbers is data, and no table of a paper."""

_KINDS = {Role.ROUND: "round", Role.SQUARE: "square", Role.PLUS_MINUS: "plus_minus"}
_USUAL = {
    Role.ROUND: ("standard_error", "t_statistic", "sd"),
    Role.SQUARE: ("p_value", "t_statistic", "standard_error"),
    Role.PLUS_MINUS: ("sd", "standard_error"),
}
"""What is assumed where neither side says. The numbers are compared whatever they are called."""


@dataclass(frozen=True)
class DraftTable:
    """A table, and what a spec must say for it to be read in this way."""

    table: Table
    choice: str
    """The value of `table:`. Empty if the file has no other table."""
    options: Options = Options()  # noqa: RUF009  (It is frozen.)
    file: Path = Path()

    @property
    def keys(self) -> dict[str, Any]:
        """The keys that a spec needs to read the table in this way."""
        options = self.options
        brackets = {"round": options.round, "square": options.square}
        stated = {kind: meaning for kind, meaning in brackets.items() if meaning}
        # One meaning would hold for every kind of bracket, whatever the table's notes say.
        has_others = any(cell.enclosure in (Role.SQUARE, Role.CURLY) for cell in self.table.cells)
        keys = {
            "table": self.choice,
            "parentheses": stated if has_others else options.round,
            "plus_minus": options.plus_minus,
            "decimal": options.decimal,
        }
        return {key: value for key, value in keys.items() if value}

    def with_brackets_of(self, other: Table) -> "DraftTable":
        """Give each bracket of unknown meaning the meaning that its counterpart has."""
        cells = self.table.cells
        roles = dict.fromkeys(cell.role for cell in cells)
        theirs = dict.fromkeys(cell.role.value for cell in other.cells)
        meanings: dict[str, Any] = {}
        for role in (role for role in roles if role in _KINDS):
            possible = _USUAL[role] if role is Role.PLUS_MINUS else (*_USUAL[role], "p_value", "sd")
            choices = [*(meaning for meaning in theirs if meaning in possible), *possible]
            spots = {(cell.row, cell.column) for cell in cells if cell.role is role}
            beside = {cell.role.value for cell in cells if (cell.row, cell.column) in spots}
            free = (m for m in choices if m not in beside and m not in meanings.values())
            meanings[_KINDS[role]] = next(free, choices[0])
        if not meanings:
            return self
        options = replace(self.options, **meanings)
        return replace(self, table=to_table(self.table.grid, options), options=options)


def draft_table(grid: Grid, grids: Sequence[Grid]) -> DraftTable:
    """Read one of a file's grids, or raise ReadError."""
    choice = "" if len(grids) == 1 else _choice(grid, grids)
    try:
        return DraftTable(to_table(grid), choice)
    except ReadError:
        # Nothing may tell what `1,234` means. Any other fault is raised again.
        options = Options(decimal="point")
        return DraftTable(to_table(grid, options), choice, options)


def _choice(grid: Grid, grids: Sequence[Grid]) -> str:
    """Return a value of `table:` that chooses this grid and no other."""
    for wanted in filter(None, (grid.number, grid.label, grid.caption[:60], grid.caption)):
        try:
            if pick(grids, wanted) is grid:
                return wanted
        except ReadError:
            continue
    raise ReadError("it has the number and the caption of another table")


def file_tables(file: Path) -> list[DraftTable]:
    """Read the tables of numbers in an output. Raises ReadError or ResultError if it has none."""
    if file.suffix.lower() == ".json":
        tables = [DraftTable(_json_table(file), "")]
    else:
        grids = read_grids(file)
        tables, fault = [], ReadError("found no table")
        for grid in grids:
            try:
                if sum(len(row.boxes) for row in grid.rows) > MOST_CELLS:
                    raise ReadError(f"it has over {MOST_CELLS:,} cells, so it is taken for data")
                tables.append(draft_table(grid, grids))
            except ReadError as error:
                fault = error
        if not tables:
            raise fault
    return [replace(table, file=file) for table in tables]


def _json_table(file: Path) -> Table:
    """Read nested objects as a table, with the innermost keys as its rows."""
    values = read_output(Output("json", file.name), str(file)).values
    cells: list[Cell] = []
    for name, value in values.items():
        _, *labels = Name.parse(name).labels
        if len(labels) > 1 and isinstance(value, int | float) and abs(value) < float("inf"):
            row = Heading((labels[-1],), labels[-1])
            column = Heading(tuple(labels[:-1]), JOIN.join(labels[:-1]))
            cells.append(Cell(row, column, Role.ESTIMATE, repr(value), 0, (len(cells), 0)))
    if not 0 < len(cells) <= MOST_CELLS:
        raise ReadError(f"it is no table of up to {MOST_CELLS:,} numbers in nested objects")
    rows = tuple(dict.fromkeys(cell.row for cell in cells))
    return Table(Grid(()), rows, tuple(dict.fromkeys(c.column for c in cells)), tuple(cells))
