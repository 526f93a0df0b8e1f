"""The `tables` key: a published table becomes checks, and keeps its shape for the report."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from repro.documents.reading import is_latex, parse_grids, read_grids
from repro.documents.tables.grid import Grid
from repro.documents.tables.table import BRACKETS, PLUS_MINUS, SUFFIXES, Cell, Role, Skipped
from repro.harness.errors import Place, Problem, nearest
from repro.harness.results.names import Name, extend, fold, is_fit_statistic
from repro.harness.results.tables import STARS, NamedTable, stars_of, unscaled
from repro.harness.spec import values
from repro.harness.spec.bands import INFINITY, Band, last_unit
from repro.harness.spec.case import Number, Shape, Shown
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.numbers import WIDTH_KEYS, check_widths, exact_check, make_number
from repro.harness.spec.scaling import unscaled_number
from repro.harness.spec.table_keys import TABLE_KEYS, read_table_keys
from repro.harness.spec.values import Source
from repro.readers.text import ReadError

_MOST_FAULTS = 20
_KNITTED = re.compile(r"^(?:##|#>)(?: |$)", re.MULTILINE)
"""What knitr and reprex put before each line of R's output."""
_ENCLOSED = {Role.ROUND: "({})", Role.SQUARE: "[{}]", Role.CURLY: "{{{}}}", Role.PLUS_MINUS: "±{}"}
_NEED_NO_MEANING = (Role.ESTIMATE, Role.LOW, Role.HIGH)
Keys = dict[str, Node]


class PublishedTable(NamedTuple):
    """The checks that one entry of `tables` makes."""

    numbers: list[Number]
    shape: Shape
    files: list[Path]
    """Every file that it was read from."""
    marks: list[Number]
    """Checks of its stars and its Yes/No cells, which count if it is held to a run's table."""


def read_tables(node: Node, source: Source) -> tuple[PublishedTable, ...]:
    """Read each entry of `tables`. One that is at fault is reported to `source` and left out."""
    read = (source.attempt("table", _read_table, item, source) for item in values.items(node))
    return tuple(table for table in read if table)


def _read_table(node: Node, source: Source) -> PublishedTable | None:
    keys = source.keys(node, TABLE_KEYS)
    how = read_table_keys(keys, source)
    path = _path(keys, source)
    origin = Place(path, 1) if path else source.place(keys["text"].start)
    try:
        named = NamedTable(_grids(keys, path, source), how)
    except ReadError as error:
        place = _below(origin, error.line) if error.line else source.place(node.line)
        about = f"{keys['file'].value}: " if path and not error.line else ""
        source.problems.append(Problem(place, f"{about}{error}"))
        return None
    checks = _Checks(named, keys, origin, source)
    numbers = checks.numbers()
    marks = checks.flags()
    if "stars" not in keys:
        marks += checks.stars()
    elif keys["stars"].value != "ignore":
        numbers = checks.with_p_values(numbers, _levels(keys["stars"]))
    source.problems += [*checks.unread(), *checks.problems][:_MOST_FAULTS]
    files = _files(path, named.table.grid, source) if path else []
    marked = [mark.name for mark in marks]
    shape = Shape(named.table, dict(checks.shown), how, path, checks.prefix, marked)
    return PublishedTable(numbers, shape, files, marks)


def _path(keys: Keys, source: Source) -> Path | None:
    if ("text" in keys) == ("file" in keys):
        raise Invalid("give either `text` or `file`")
    return values.file_beside(keys["file"], source) if "file" in keys else None


def _grids(keys: Keys, path: Path | None, source: Source) -> list[Grid]:
    if path:
        return source.once(read_grids, path)
    if "\n" not in values.text(keys["text"]):
        raise Invalid("write `text: |` so that YAML keeps the table's lines", keys["text"].line)
    text = str(keys["text"].value)
    if all(_KNITTED.match(line) for line in text.splitlines() if line.strip()):
        text = _KNITTED.sub("", text)
    return parse_grids(text)


def _files(path: Path, grid: Grid, source: Source) -> list[Path]:
    """List the file, and those that a manuscript takes any part of this table from."""
    if not is_latex(path):
        return [path]
    from repro.documents.formats.latex.includes import TableSources

    return [path, *source.once(TableSources, path).of(grid)]


def _below(origin: Place, line: int) -> Place:
    """Return the place of a table's line, given the place of its first line."""
    return Place(origin.file, origin.line + line - 1)


def _levels(node: Node) -> list[Decimal]:
    """Read the levels of one star, two stars and so on."""
    if not isinstance(node.value, list):
        raise Invalid("`stars` is a list such as [0.1, 0.05, 0.01], or `ignore`", node.line)
    levels = sorted(map(values.number, node.value), reverse=True)
    if not levels or len(set(levels)) < len(levels) or not 0 < levels[-1] <= levels[0] < 1:
        raise Invalid("the levels of `stars` differ, and lie between 0 and 1", node.line)
    return levels


class _Checks:
    """Makes the checks of one table, and notes where each stands in it."""

    def __init__(self, named: NamedTable, keys: Keys, origin: Place, source: Source) -> None:
        self._named, self._origin = named, origin
        self._cells = named.table.cells
        self.prefix = values.text(keys["prefix"]) if "prefix" in keys else ""
        self._band = self._width(keys["band"], source) if "band" in keys else {}
        self._bands = self._widths(keys["bands"], source) if "bands" in keys else {}
        self.problems: list[Problem] = []
        self.shown: dict[tuple[int, int], list[Shown]] = defaultdict(list)

    def unread(self) -> Iterator[Problem]:
        """Yield a problem for each piece that may be a result, and each bracket with no meaning."""
        for piece in self._named.table.skipped:
            if piece.may_be_result:
                yield Problem(_below(self._origin, piece.line), f"{piece}; {_advice(piece)}")
        unknown = {cell.role: cell for cell in reversed(self._cells) if cell.role.is_unknown}
        for role, cell in unknown.items():
            what = _ENCLOSED[role].format(cell.printed)
            key = "plus_minus" if role is Role.PLUS_MINUS else "parentheses"
            choices = PLUS_MINUS if role is Role.PLUS_MINUS else BRACKETS
            where = f"row {cell.row.name!r}, column {cell.column.name!r}"
            advice = f"set `{key}:` to one of {', '.join(choices)}"
            yield Problem(self._place(cell), f"{where}: {what!r} is ambiguous; {advice}")

    def numbers(self) -> list[Number]:
        """Make a check of each cell, other than a band or a number of unknown meaning."""
        spreads = {_spot(cell): cell.printed for cell in self._cells if cell.role is Role.BAND}
        made = []
        for cell in self._cells:
            if cell.role is Role.BAND or cell.role.is_unknown:
                continue
            name = self._name(cell, cell.suffix)
            spread = spreads.get(_spot(cell)) if cell.role is Role.ESTIMATE else None
            try:
                made.append(self._number(cell, name, spread))
            except ValueError as error:
                self.problems.append(Problem(self._place(cell), f"{name}: {error}"))
        return made

    def _number(self, cell: Cell, name: str, spread: str | None) -> Number:
        """Make one cell's check, in the result's units. `spread` is a band that follows its ±."""
        factor = self._named.factor(cell)
        # Under `scale`, bands are in the paper's units. A percent is read as a fraction first.
        later = factor if self._named.keys.scale or spread else Decimal(1)
        digits = cell.printed
        if later != factor:
            digits = str(unscaled(values.number(Node(digits)), factor))
        keys = self._keys_of(cell)
        if cell.bound:
            keys = {"max" if cell.bound == "<" else "min": Node(digits)}
        elif spread:
            width = max(Decimal(spread), last_unit(values.number(Node(digits))) / 2)
            kept = {key: node for key, node in keys.items() if key in ("why", "better")}
            keys = kept | {"value": Node(digits), "abs": Node(str(width))}
        else:
            keys = keys | {"value": Node(digits)}
        number = make_number(name, keys, self._place(cell), pasted=True)
        number = unscaled_number(number, later)
        self.shown[cell.place].append(Shown(name, factor, cell.unit))
        unsaid = cell.suffix.removesuffix(SUFFIXES[cell.role]) + SUFFIXES[cell.enclosure]
        is_resolved = cell.enclosure.is_unknown and cell.role not in _NEED_NO_MEANING
        fallback = self._name(cell, unsaid) if is_resolved else ""
        return number._replace(hint=_hint(cell, factor, self._named), fallback=fallback)

    def flags(self) -> list[Number]:
        """Hold each Yes or No to the same cell of a run's table."""
        grid = self._named.table.grid
        marks = []
        for labels, answer, place in self._named.flags():
            name = extend(self.prefix, labels)
            line = grid.rows[place[0] if place else 0].line
            marks.append(_mark(exact_check(name, answer, _below(self._origin, line))))
            if place:
                self.shown[place].append(Shown(name))
        return marks

    def stars(self) -> list[Number]:
        """Hold each estimate's stars, or its lack of them, to those in a run's table."""
        if not any(cell.stars for cell in self._cells):
            return []
        marks = []
        for cell in self._cells:
            if cell.role is Role.ESTIMATE and (cell.stars or not _is_fit_statistic(cell)):
                name = self._name(cell, cell.suffix + STARS)
                marks.append(_mark(exact_check(name, stars_of(cell), self._place(cell))))
                self.shown[cell.place].append(Shown(name))
        return marks

    def with_p_values(self, numbers: list[Number], levels: list[Decimal]) -> list[Number]:
        """Add that each coefficient's p-value lies where its stars say."""
        numbers = list(numbers)
        places = {number.name: index for index, number in enumerate(numbers)}
        edges = [INFINITY, *levels, -INFINITY]
        for cell in self._coefficients():
            name, place = self._name(cell, cell.suffix + SUFFIXES[Role.P_VALUE]), self._place(cell)
            if cell.stars > len(levels):
                fault = f"{cell.name} has {cell.stars} stars, and `stars` has no level for that"
                self.problems.append(Problem(place, fault))
                continue
            band = Band(None, edges[cell.stars + 1], edges[cell.stars])
            printed = numbers[places[name]] if name in places else None
            if printed is None:
                hint = f"the paper prints {stars_of(cell).text}"
                numbers.append(_mark(Number(name, band, place, hint=hint)))
                self.shown[cell.place].append(Shown(name))
            elif printed.band.meets(band):
                low, high = max(band.low, printed.band.low), min(band.high, printed.band.high)
                numbers[places[name]] = printed._replace(band=Band(printed.band.value, low, high))
            else:
                fault = f"the stars of {cell.name} do not fit the p-value that is printed with it"
                self.problems.append(Problem(place, fault))
        return numbers

    def _coefficients(self) -> Iterator[Cell]:
        """Yield the estimates that have stars, and those whose lack of stars means something."""
        with_errors = {_spot(cell) for cell in self._cells if cell.role is not Role.ESTIMATE}
        for cell in self._cells:
            might = _spot(cell) in with_errors if with_errors else "." in cell.printed
            if cell.role is Role.ESTIMATE and (cell.stars or might) and not _is_fit_statistic(cell):
                yield cell

    def _name(self, cell: Cell, suffix: str) -> str:
        return extend(self.prefix, self._named.labels(cell.row.name, cell.column.name, suffix))

    def _place(self, cell: Cell) -> Place:
        return _below(self._origin, cell.line)

    def _banded_as(self, cell: Cell) -> tuple[str, str]:
        """Return what `bands` may call a cell's column: as printed, or as `columns` renames it."""
        printed = cell.row.name if self._named.keys.transpose else cell.column_name
        return printed, self._named.labels(cell.row.name, cell.column.name, cell.suffix)[0]

    def _keys_of(self, cell: Cell) -> Keys:
        names = self._banded_as(cell) if self._bands else ()
        return next((self._bands[name] for name in names if name in self._bands), self._band)

    def _widths(self, node: Node, source: Source) -> dict[str, Keys]:
        """Read the band of each column, or of each row of a transposed table."""
        table = self._named.table
        headings = table.rows if self._named.keys.transpose else table.columns
        known = {name for cell in self._cells for name in self._banded_as(cell)}
        known |= {heading.name for heading in headings}
        widths = {}
        for name, band in values.mapping(node).items():
            alike = [name] if name in known else [n for n in known if fold(n) == fold(name)]
            if len(alike) != 1:
                hint = nearest(name, sorted(known))
                raise Invalid(f"`bands` names no column {name!r}{hint}", band.line)
            widths[alike[0]] = self._width(band, source)
        return widths

    def _width(self, node: Node, source: Source) -> Keys:
        keys = source.keys(node, WIDTH_KEYS)
        if keys.keys() != {"why"} or self._named.keys.plus_minus != "band":
            check_widths(keys)
        return keys


def _spot(cell: Cell) -> tuple[str, str, int]:
    """Return the row, column and part that an estimate shares with its standard error."""
    return cell.row.name, cell.column.name, cell.part


def _is_fit_statistic(cell: Cell) -> bool:
    return any(is_fit_statistic(Name(side.labels[-1:])) for side in (cell.row, cell.column))


def _mark(number: Number) -> Number:
    return number._replace(pasted=True, is_mark=True)


def _advice(piece: Skipped) -> str:
    if piece.column:
        cell = f"{piece.column}[{piece.row}]"
        return f"correct it, or if it is no result, add {cell!r} to `ignore:`"
    return f"correct it, or if it has no results, add {piece.row[:200]!r} to `ignore_rows:`"


def _hint(cell: Cell, factor: Decimal, named: NamedTable) -> str:
    """Return the advice to show if a cell that has a unit is missed."""
    if factor == 1 or named.keys.scale:
        return ""
    if cell.unit == "%":
        return "a percent is a fraction unless the table says `percent: points`"
    return f"{cell.printed}{cell.unit} is read in full; `scale: 1` holds the digits alone"
