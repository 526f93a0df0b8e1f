"""Name a table's cells and give their values, by one rule for a paper's and a program's."""

import json
from collections.abc import Iterator, Mapping, Sequence
from decimal import Context, Decimal
from pathlib import Path
from typing import Any, NamedTuple

from repro.documents.numbers import MAGNITUDES, yes_or_no
from repro.documents.reading import pick, read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Grid
from repro.documents.tables.labels import JOIN
from repro.documents.tables.table import Cell, Heading, Role, TableOptions
from repro.harness.errors import ResultError, nearest
from repro.harness.results.names import OBSERVATIONS, Name, fold
from repro.harness.results.values import NAN, Other, Printed, Value, printed
from repro.readers.text import ReadError

STARS = "_stars"
"""What an estimate's stars add to the name of its column."""
_LETTERS = ("k", "K", "M", "G", "B", "T")
"""The single letters that scale a number. In a table, `m` and `g` are metres and grams."""
_QUOTIENT = Context(prec=250)


class TableKeys(NamedTuple):
    """The keys that say how to read a table, once they are checked."""

    table: str | None = None
    round: str | None = None
    square: str | None = None
    curly: str | None = None
    plus_minus: str | None = None
    decimal: str | None = None
    ignore: Sequence[str] = ()
    ignore_rows: Sequence[str] = ()
    only: Sequence[str] = ()
    only_rows: Sequence[str] = ()
    rows: Mapping[str, str] = {}
    columns: Mapping[str, str] = {}
    percent: str = "fraction"
    scale: str = ""
    transpose: bool = False
    header_rows: int | None = None

    def as_json(self) -> str:
        """Write the keys that are not at their defaults as JSON, in a fixed order."""
        given = {k: v for k, v in self._asdict().items() if v != self._field_defaults[k]}
        return json.dumps(given, sort_keys=True)


class NamedTable:
    """One table of a file, read as its keys say. Raises `ReadError`."""

    def __init__(self, grids: Sequence[Grid], keys: TableKeys) -> None:
        self.keys = keys
        options = TableOptions(
            round=keys.round,
            square=keys.square,
            curly=keys.curly,
            plus_minus=keys.plus_minus,
            decimal=keys.decimal,
            header_rows=keys.header_rows,
            ignore=tuple(keys.ignore),
            ignore_rows=tuple(keys.ignore_rows),
            only=tuple(keys.only),
            only_rows=tuple(keys.only_rows),
        )
        self.table = to_table(pick(grids, keys.table), options)
        self._rows = _renamed(self.table.rows, keys.rows, "row")
        suffixed = {cell.column_name for cell in self.table.cells if cell.suffix}
        self._roles = {key: new for key, new in keys.columns.items() if key in suffixed}
        plain = {key: new for key, new in keys.columns.items() if key not in suffixed}
        self._columns = _renamed(self.table.columns, plain, "column")

    def labels(self, row: str, column: str, suffix: str = "") -> tuple[str, str]:
        """Return a result's labels, from the names that the table gives a row and a column."""
        row = self._rows.get(row, row)
        column = self._roles.get(column + suffix) or self._columns.get(column, column) + suffix
        return (row, column) if self.keys.transpose else (column, row)

    def factor(self, cell: Cell) -> Decimal:
        """Return what the result is multiplied by to give the printed digits."""
        is_count = any(map(_counts_observations, (cell.row.labels, cell.column.labels)))
        is_test = cell.role in (Role.T_STATISTIC, Role.P_VALUE)
        if self.keys.scale and not is_count and not is_test:
            return Decimal(self.keys.scale)
        if cell.unit == "%":
            return Decimal(1 if self.keys.percent == "points" else 100)
        scales = len(cell.unit) > 1 or cell.unit in _LETTERS
        return Decimal(1).scaleb(-MAGNITUDES.get(cell.unit.lower(), 0) if scales else 0)

    def flags(self) -> Iterator[tuple[tuple[str, str], Other, tuple[int, int] | None]]:
        """Yield the labels, value and place of each Yes or No. A gap in a row of them is a No."""
        said = {(t.row.name, t.column.name): t for t in self.table.texts}
        with_numbers = {cell.row.name for cell in self.table.cells}
        columns = dict.fromkeys(cell.column.name for cell in self.table.cells)
        skipped = {(piece.row, piece.column) for piece in self.table.skipped}
        for (row, column), cell in said.items():
            if answer := yes_or_no(cell.text):
                yield self.labels(row, column), Other("text", answer), cell.place
        for row in dict.fromkeys(row for (row, _), cell in said.items() if yes_or_no(cell.text)):
            for column in columns:
                if row not in with_numbers and (row, column) not in skipped:
                    yield self.labels(row, column), Other("text", "No"), None


def _counts_observations(labels: tuple[str, ...]) -> bool:
    return Name(labels[-1:]).usual() == (OBSERVATIONS,)


def _renamed(headings: Sequence[Heading], wanted: Mapping[str, str], kind: str) -> dict[str, str]:
    """Map names as `rows` or `columns` say. A key is a name, a part of names, or another label."""
    names = {heading.name: heading.name.split(JOIN) for heading in headings} if wanted else {}
    whole = {}
    for key, new in wanted.items():
        fits = [key] if key in names else [name for name in names if fold(name) == fold(key)]
        parts = [(n, i) for n in names for i, p in enumerate(n.split(JOIN)) if fold(p) == fold(key)]
        if not fits and parts:
            for name, index in parts:
                names[name][index] = new
            continue
        fits = fits or list({h.name for h in headings if fold(key) in map(fold, h.labels)})
        if len(fits) != 1:
            fault = "several of the table's" if fits else "none of the table's"
            raise ReadError(f"`{kind}s`: {key!r} names {fault} {kind}s{nearest(key, names)}")
        whole[fits[0]] = new
    return {name: JOIN.join(parts) for name, parts in names.items()} | whole


def unscaled(number: Decimal, factor: Decimal) -> Decimal:
    """Divide by a factor. A power of ten keeps the printed digits: 12.50 gives 0.1250."""
    if factor == Decimal(1).scaleb(factor.adjusted()):
        return number.scaleb(-factor.adjusted(), _QUOTIENT)
    return Context(prec=20).divide(number, factor)


def stars_of(cell: Cell) -> Other:
    """Return a cell's stars as a text that can be compared."""
    return Other("text", "*" * cell.stars or "no stars")


def read_table_output(path: str, keys: Mapping[str, Any]) -> dict[tuple[str, ...], Value]:
    """Read a table that a run wrote: its rounded numbers, their stars, and its words."""
    try:
        named = NamedTable(read_grids(Path(path)), TableKeys(**keys))
    except ReadError as error:
        raise ResultError(f"line {error.line}: {error}" if error.line else str(error)) from None
    values: dict[tuple[str, ...], Value] = {}
    for cell in named.table.cells:
        labels = named.labels(cell.row.name, cell.column.name, cell.suffix)
        if labels in values:
            raise ResultError(f"two cells have the name {Name(labels)}")
        values[labels] = _rounded(cell, named.factor(cell))
    return values | {labels: word for labels, word in _words(named).items() if labels not in values}


def _rounded(cell: Cell, factor: Decimal) -> Value:
    """Return a cell as a rounded number, in the result's units."""
    if not cell.printed.lstrip("-").isdecimal() and abs(Decimal(cell.printed).adjusted()) > 300:
        return Other("object", cell.printed)
    shown = printed(cell.printed, bound=cell.bound)
    return shown if factor == 1 else Printed(*(str(unscaled(Decimal(n), factor)) for n in shown))


def _words(named: NamedTable) -> dict[tuple[str, ...], Value]:
    """Return what the table has besides numbers, so that a miss can say what stands there."""
    table = named.table
    words: dict[tuple[str, ...], Value] = {}
    for piece in table.skipped:
        if piece.column and piece.may_be_result:
            value = NAN if piece.text.lower() == "nan" else Other("text", piece.text)
            words[named.labels(piece.row, piece.column)] = value
    for text in table.texts:
        words[named.labels(text.row.name, text.column.name)] = Other("text", text.text)
    words |= {labels: answer for labels, answer, _ in named.flags()}
    for cell in table.cells:
        if cell.role is Role.ESTIMATE:
            labels = named.labels(cell.row.name, cell.column.name, cell.suffix + STARS)
            words[labels] = stars_of(cell)
    return words
