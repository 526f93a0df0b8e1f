"""Lay a table out as a matrix, in which a series of numbers runs down each column.

A *series* is one column of a table in one role, such as the errors of model (2), and its *items*
are the rows. A table is also viewed across, with its rows as the series. A third view stacks the
like blocks of one file, so that a series is one coefficient in each of many fits.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repro.documents.tables.table import Cell, Heading, Table
from repro.paper.locate.blocks import Block
from repro.paper.locate.chance import Density, chance_of_digits
from repro.paper.locate.labels import Labels, numbering
from repro.paper.locate.roles import Quantity, quantities

Floats = NDArray[np.float64]
_Headings = dict[tuple[str, str], Heading]
_BOUNDS = {"": 0, "<": -1, ">": 1}
_MOST_GROUPS = 12


@dataclass(frozen=True, eq=False)
class Axis:
    """The items or the series of a view."""

    names: tuple[str, ...]
    """A series has the name of its row or column, which its errors share."""
    suffixes: tuple[str, ...]
    labels: tuple[Labels, ...]
    """Without the labels that only count, such as `(2)` or the index of a data frame."""
    numbers: tuple[str, ...]
    """The number of each model, where the table prints one."""

    def __len__(self) -> int:
        return len(self.names)


class Entry(NamedTuple):
    """A cell, with its place in a view."""

    item: Heading
    series: Heading
    cell: Cell
    quantity: Quantity
    block: Block | None = None


class SeriesView:
    """Numbers by item and series. An empty place has the value NaN."""

    def __init__(
        self,
        entries: Sequence[Entry],
        *,
        across: bool = False,
        has_header: bool = True,
        columns: Sequence[str] = (),
        is_stack: bool = False,
    ) -> None:
        self.across, self.is_stack = across, is_stack
        items = _in_order({(e.item.name, ""): e.item for e in entries}, columns if across else ())
        series = {(e.series.name, e.cell.suffix): e.series for e in entries}
        series = _in_order(series, () if across else columns)
        self.items = _axis(items, has_header or not across)
        self.series = _axis(series, has_header or across)
        item_at = {name: place for place, (name, _) in enumerate(items)}
        self.series_at = {key: place for place, key in enumerate(series)}
        self.entries = {
            (item_at[e.item.name], self.series_at[e.series.name, e.cell.suffix]): e
            for e in reversed(entries)
        }
        shape, places = (len(items), len(series)), tuple(zip(*self.entries, strict=True))
        cells = [entry.cell for entry in self.entries.values()]
        self.value, self.half = np.full(shape, np.nan), np.zeros(shape)
        self.bound, self.quantity = np.zeros(shape, np.int8), np.zeros(shape, np.int8)
        printed = [cell.printed for cell in cells]
        self.value[places] = list(map(float, printed))
        self.half[places] = list(map(_output_half if entries[0].block else half_unit, printed))
        self.bound[places] = [_BOUNDS[cell.bound] for cell in cells]
        self.quantity[places] = [entry.quantity for entry in self.entries.values()]
        self.value[np.abs(self.value) > 1e250] = np.nan  # So that no difference overflows.
        self._densities: dict[int, Density] = {}
        self._rarities: dict[Decimal, Floats] = {}

    def density(self, series: int) -> Density:
        """Return how thickly the numbers of one series lie."""
        if series not in self._densities:
            self._densities[series] = Density(self.value[:, series].tolist())
        return self._densities[series]

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.value))

    @cached_property
    def series_cells(self) -> list[set[Cell]]:
        cells: list[set[Cell]] = [set() for _ in self.series.names]
        for (_, series), entry in self.entries.items():
            cells[series].add(entry.cell)
        return cells

    @cached_property
    def log_half(self) -> Floats:
        return np.log(np.maximum(self.half, 1e-300))

    @cached_property
    def series_quantity(self) -> list[Quantity]:
        """What most numbers of each series are."""
        columns = zip(self.quantity.T, self.filled.T, strict=True)
        return [Quantity(int(np.bincount(q[at], minlength=1).argmax())) for q, at in columns]

    @cached_property
    def is_error(self) -> NDArray[np.bool_]:
        """Mark the series that qualify an estimate of the same row or column."""
        return np.array([bool(s) and (name, "") in self.series_at for name, s in self.series_at])

    def errors_of(self, series: int) -> Iterator[int]:
        """Yield the series that qualify an estimate: those after it, up to the next estimate."""
        for place in range(series + 1, len(self.series)):
            if self.series_quantity[place] < Quantity.BRACKETED:
                return
            yield place

    @cached_property
    def counters(self) -> set[int]:
        """The series that only count up in even steps, as years do. They prove nothing."""
        steps = (np.diff(column[~np.isnan(column)]) for column in self.value.T)
        return {
            j for j, s in enumerate(steps) if len(s) > 1 and s[0] and np.allclose(s, s[0], atol=0)
        }

    def rarity(self, density: Density, scale: Decimal) -> Floats:
        """Return for each number minus the logarithm of the chance that an output's equals it."""
        if scale not in self._rarities:
            rarity = self._rarities[scale] = np.zeros(self.value.shape)
            for place, entry in self.entries.items():
                printed = in_output_units(entry.cell.printed, scale)
                chance = max(density.of(printed), chance_of_digits(printed) / 3)
                rarity[place] = 0.5 if entry.cell.bound else -math.log(chance)
        return self._rarities[scale]


@lru_cache(maxsize=65_536)
def in_output_units(printed: str, scale: Decimal) -> str:
    """Return a paper's number as the output would print it."""
    return printed if scale == 1 else str(Decimal(printed).scaleb(-scale.adjusted()))


def agree(ours: Cell, theirs: Cell, scale: Decimal = Decimal(1)) -> bool:
    """Say whether two rounded numbers can be the same number. This only helps to locate them."""
    gap = float(theirs.printed) * float(scale) - float(ours.printed)
    reach = half_unit(ours.printed) + _output_half(theirs.printed) * float(scale)
    is_within = gap * _BOUNDS[ours.bound] > 0 or gap * _BOUNDS[theirs.bound] < 0
    return is_within or abs(gap) < reach * (1 - 1e-6)


def _output_half(printed: str) -> float:
    """Return how far an output's number may be from the result. A whole number is exact."""
    return 0 if printed.lstrip("-").isdecimal() else half_unit(printed)


def coarser(ours: Cell, theirs: Cell, scale: Decimal) -> str:
    """Return whichever of two numbers that agree has fewer digits, in the output's unit."""
    printed = in_output_units(ours.printed, scale)
    return theirs.printed if _output_half(theirs.printed) > half_unit(printed) else printed


def half_unit(printed: str) -> float:
    """Return half a unit of a number's last digit."""
    digits, _, exponent = printed.lower().partition("e")
    point = digits.find(".")
    return _half(int(exponent or 0) - (len(digits) - point - 1 if point >= 0 else 0))


@lru_cache(maxsize=1024)
def _half(exponent: int) -> float:
    return float(f"5e{min(exponent, 300) - 1}")


def _in_order(headings: _Headings, names: Sequence[str]) -> _Headings:
    """Sort headings as `names` lists them, or else as they come, with errors after estimates."""
    order = {name: n for n, name in enumerate(dict.fromkeys([*names, *(n for n, _ in headings)]))}
    return dict(sorted(headings.items(), key=lambda item: (order[item[0][0]], bool(item[0][1]))))


def _axis(named: _Headings, is_printed: bool) -> Axis:
    """Describe rows or columns. Those of a table without a header have made-up labels."""
    (names, suffixes), headings = zip(*named, strict=True), named.values()
    if not is_printed:
        return Axis(names, suffixes, ((),) * len(names), ("",) * len(names))
    firsts = list(dict.fromkeys(h.labels[0] if h.labels else "" for h in headings))
    counted = [[str(n + start) for n in range(len(firsts))] for start in (0, 1)]
    has_index = firsts in counted and len(firsts) == len(set(names))
    labels = [h.labels[1:] if has_index else h.labels for h in headings]
    return Axis(
        names,
        suffixes,
        tuple(tuple(t for t in each if t != "value" and not numbering(t)) for each in labels),
        tuple(next(filter(None, map(numbering, each)), "") for each in labels),
    )


def table_view(table: Table, across: bool, block: Block | None = None) -> SeriesView:
    """View a table down its columns, or across its rows."""
    every = dict.fromkeys([*table.columns, *(cell.column for cell in table.cells)])
    # The panels of a paper's table may give one name, such as `(2)`, to different columns.
    columns = {c: c if block else Heading(c.labels, "\n".join((c.name, *c.labels))) for c in every}
    order = [column.name for column in columns.values()]
    cells = list(zip(table.cells, block.quantities if block else quantities(table), strict=True))
    entries = [Entry(c.row, columns[c.column], c, quantity, block) for c, quantity in cells]
    if across:
        entries = [entry._replace(item=entry.series, series=entry.item) for entry in entries]
    if block and not across:
        entries = _with_statistics_spread(entries, block)
    has_header = bool(table.header) or not table.grid.rows
    return SeriesView(entries, across=across, has_header=has_header, columns=order)


def grouped_view(block: Block, level: int) -> SeriesView | None:
    """View a long table as a wide one, in which one level of its row labels heads the columns.

    That needs a level of a few groups, under which the other labels recur.
    """
    rows = block.table.rows
    depth = len(rows[0].labels)
    if depth < 2 or level >= depth or any(len(row.labels) != depth for row in rows):
        return None
    parts = {row: (row.labels[level], row.labels[:level] + row.labels[level + 1 :]) for row in rows}
    groups, others = (set(each) for each in zip(*parts.values(), strict=True))
    is_crossed = 2 * len(rows) > len(groups) * len(others) and len(set(parts.values())) == len(rows)
    if not (is_crossed and 1 < len(groups) <= _MOST_GROUPS and len(others) > 1):
        return None
    entries = []
    for cell, quantity in zip(block.cells, block.quantities, strict=True):
        group, labels = parts[cell.row]
        series = Heading((group, *cell.column.labels), f"{group}\n{cell.column.name}")
        entries.append(Entry(Heading(labels, "\n".join(labels)), series, cell, quantity, block))
    return SeriesView(entries)


def _with_statistics_spread(entries: list[Entry], block: Block) -> list[Entry]:
    """Put each statistic of a fit, such as N, under all the fit's other columns as well."""
    columns = {e.series.name: e.series for e in entries if e.series.name != "value"}
    statistics = [e for e in entries if block.statistics.get(e.item.name) is e.cell]
    return entries + [e._replace(series=column) for e in statistics for column in columns.values()]


def stack_key(block: Block) -> tuple[str, ...]:
    """Return what the blocks of one stack share: their file and their columns."""
    return (block.file, *(column.name for column in block.table.columns))


def stacked_series(block: Block, cell: Cell) -> str:
    """Name a cell's series in its stack. The name of a block's only row belongs to the item."""
    return f"{cell.row.name if len(block.table.rows) > 1 else ''}\n{cell.column.name}"


def stack_view(blocks: Iterable[Block], rows: Sequence[str]) -> SeriesView:
    """View like blocks as the items of one table.

    Of each block, these rows are taken with the statistics. No `rows` means the blocks of one row.
    """
    entries = []
    for block in blocks:
        is_single = len(block.table.rows) == 1
        if is_single != (not rows) or (rows and block.row_names.isdisjoint(rows)):
            continue
        item = Heading(block.table.rows[0].labels if is_single else (), block.name)
        for name in block.by_row if is_single else dict.fromkeys([*rows, *block.statistics]):
            for cell, quantity in block.by_row.get(name, ()):
                labels = cell.column.labels if is_single else cell.row.labels + cell.column.labels
                series = Heading(labels, stacked_series(block, cell))
                entries.append(Entry(item, series, cell, quantity, block))
    return SeriesView(entries, across=False, has_header=True, is_stack=True)
