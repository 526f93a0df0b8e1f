"""Weigh how well an output table fits a published table, or one panel of it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property

from repro.documents.pairing.labels import Basis, Match, Spelling, match_labels, squeezed
from repro.documents.tables.table import Cell, Heading, Role, Table, TextCell

_MOST_PANELS = 12
"""So many panels of a table are weighed against the other table."""
_LABELLED_SHARE = 0.8
"""Two tables are one, whatever their numbers, if this share of the larger pairs by its labels."""
_SHARED_SHARE, _FEWEST_SHARED = 0.6, 4
"""Two tables are one, whatever their labels, if the output has so many of the paper's numbers."""
_LARGEST_RATIO = 20
"""An output that is more times as large as the table may have its numbers by chance."""

Slot = tuple[str, str, int, int]
"""A cell's row, column and part, and its place among the numbers that go with one estimate."""


class Units(Enum):
    """How a paper's numbers relate to the program's."""

    AS_PRINTED = auto()
    """They are equal, and 5% is 0.05."""
    POINTS = auto()
    """They are equal but for percent signs: 5% is 5."""
    HUNDREDFOLD = auto()
    """The paper prints 5 where the program writes 0.05."""


@dataclass(frozen=True)
class Block:
    """Some rows and columns of a table: all of it, a panel, or what lies under a spanner."""

    table: Table
    cells: tuple[Cell, ...]
    title: str = ""

    @cached_property
    def rows(self) -> list[Heading]:
        """The rows of numbers, and the rows of words such as Yes and No among them."""
        if len(self.cells) == len(self.table.cells):
            return _distinct(self.table.rows)
        every: list[Cell | TextCell] = [*self.cells, *self._texts]
        return _distinct(each.row for each in sorted(every, key=lambda each: each.place))

    @cached_property
    def columns(self) -> list[Heading]:
        used = {cell.column for cell in self.cells}
        is_whole = len(self.cells) == len(self.table.cells)
        return _distinct(column for column in self.table.columns if is_whole or column in used)

    @cached_property
    def _texts(self) -> Sequence[TextCell]:
        """The words in its rows, and in the rows without numbers that follow them."""
        if not self.table.texts:
            return ()
        own = {cell.row for cell in self.cells}
        rows = {cell.place[0]: cell.row for cell in self.table.cells}
        places = sorted(rows)
        return [
            text
            for text in self.table.texts
            if rows[places[max(bisect_right(places, text.place[0]) - 1, 0)]] in own
        ]

    @cached_property
    def slots(self) -> dict[Slot, Cell]:
        seen: Counter[tuple[str, str, int]] = Counter()
        slots = {}
        for cell in self.cells:
            where = cell.row.name, cell.column.name, cell.part
            if cell.role is not Role.ESTIMATE:
                seen[where] += 1
            slots[(*where, 0 if cell.role is Role.ESTIMATE else seen[where])] = cell
        return slots

    @cached_property
    def digits(self) -> set[str]:
        """The first digits of each number, which rounding and scaling mostly leave alone."""
        return {f"{abs(float(cell.printed)):.1e}"[:3] + _sign(cell) for cell in self.cells}

    @cached_property
    def words(self) -> set[str]:
        return {squeezed(text) for each in self.rows + self.columns for text in each.labels}

    @cached_property
    def panels(self) -> list["Block"]:
        return list(self._panels())

    @cached_property
    def transposed(self) -> "Block | None":
        """With rows and columns exchanged. None if its estimates have errors."""
        table = self.table
        if any(cell.role is not Role.ESTIMATE or cell.part for cell in self.cells):
            return None
        cells = tuple(
            replace(c, row=c.column, column=c.row, place=c.place[::-1]) for c in self.cells
        )
        return Block(
            replace(table, rows=table.columns, columns=table.rows, cells=cells, texts=()), cells
        )

    @cached_property
    def magnitudes(self) -> list[Decimal]:
        return sorted(abs(Decimal(cell.printed)) for cell in self.cells)

    def _panels(self) -> Iterator["Block"]:
        """Yield each tabular, and the block under each outermost label of the rows or columns."""
        starts = [index for index, row in enumerate(self.table.grid.rows) if row.opens and index]
        tabulars: dict[int, list[Cell]] = defaultdict(list)
        for cell in self.cells:
            tabulars[bisect_right(starts, cell.place[0])].append(cell)
        if len(tabulars) > 1:
            yield from (Block(self.table, tuple(cells)) for cells in tabulars.values())
        for side in ("row", "column"):
            groups: dict[str, list[Cell]] = defaultdict(list)
            for cell in self.cells:
                labels = getattr(cell, side).labels
                groups[labels[0] if len(labels) > 1 else ""].append(cell)
            for title, cells in groups.items():
                if len(groups) > 1 and len({getattr(cell, side).name for cell in cells}) > 1:
                    yield Block(self.table, tuple(cells), title)


def _sign(cell: Cell) -> str:
    return "-" if cell.printed.startswith("-") else ""


def _distinct(headings: Iterable[Heading]) -> list[Heading]:
    first: dict[str, Heading] = {}
    for heading in headings:
        first.setdefault(heading.name, heading)
    return list(first.values())


def agree(printed: Cell, written: Cell, units: Units = Units.AS_PRINTED) -> bool:
    """Say whether two rounded numbers can be the same number. This only helps to choose a table."""
    ours, theirs = (
        Decimal(cell.printed).scaleb(-2 if cell.unit == "%" and units is Units.AS_PRINTED else 0)
        for cell in (printed, written)
    )
    theirs = theirs.scaleb(2 if units is Units.HUNDREDFOLD else 0)
    if printed.bound and not written.bound:
        return theirs <= ours if printed.bound == "<" else theirs >= ours
    return 2 * abs(ours - theirs) < _last_unit(ours) + _last_unit(theirs)


def _last_unit(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


@dataclass(frozen=True)
class Candidate:
    """A block of a published table beside a block of an output, with their labels paired."""

    printed: Block
    written: Block
    rows: dict[str, Match]
    columns: dict[str, Match]

    @cached_property
    def cells(self) -> list[tuple[Cell, Cell]]:
        """Each published cell that has a counterpart, with it."""
        found = []
        for (row, column, *rest), cell in self.printed.slots.items():
            if row in self.rows and column in self.columns:
                slot = self.rows[row].name, self.columns[column].name, rest[0], rest[1]
                if slot in self.written.slots:
                    found.append((cell, self.written.slots[slot]))
        return found

    @cached_property
    def units(self) -> Units:
        """As printed, unless another reading makes clearly more of the numbers agree."""
        counts = {units: sum(agree(*pair, units) for pair in self.cells) for units in Units}
        plain = counts[Units.AS_PRINTED]
        if counts[Units.HUNDREDFOLD] > max(4 * plain, counts[Units.POINTS], 1):
            return Units.HUNDREDFOLD
        return Units.POINTS if counts[Units.POINTS] > plain else Units.AS_PRINTED

    @cached_property
    def agreeing(self) -> int:
        return sum(agree(*pair, self.units) for pair in self.cells)

    @cached_property
    def labelled(self) -> int:
        """How many cells pair by labels that are the same, in their row and in their column."""
        return sum(
            self.rows[cell.row.name].basis is Basis.SAME is self.columns[cell.column.name].basis
            for cell, _ in self.cells
        )

    @cached_property
    def shared(self) -> int:
        """How many published numbers of three digits or more the output has anywhere."""
        written, count = self.written.magnitudes, 0
        for value in set(self.printed.magnitudes):
            half = _last_unit(value) / 2
            is_there = bisect_left(written, value - half) < bisect_right(written, value + half)
            if is_there and len(value.as_tuple().digits) > 2:
                count += 1
        return count

    @property
    def is_borne_out(self) -> bool:
        """Whether enough numbers agree that this can hardly be chance."""
        telling = {a.printed for a, b in self.cells if agree(a, b, self.units) and float(a.printed)}
        enough = len(telling) > 1 or 0 < self.agreeing == len(self.printed.cells) == self.labelled
        return enough and 4 * self.agreeing >= len(self.cells)

    @property
    def is_likely(self) -> bool:
        """Whether the two are one table, if only by their labels or only by their numbers."""
        size = max(len(self.printed.cells), len(self.written.cells))
        by_labels = self.labelled >= _LABELLED_SHARE * size
        count = len(self.printed.cells)
        enough_shared = self.shared >= max(_FEWEST_SHARED, _SHARED_SHARE * count)
        by_numbers = size <= _LARGEST_RATIO * count and enough_shared
        return self.is_borne_out or by_labels or by_numbers

    @property
    def score(self) -> float:
        """How good the fit is. Numbers that agree count most."""
        return self.agreeing + 0.25 * self.labelled + 0.1 * self.shared


def candidates(printed: Block, written: Block, spelling: Spelling) -> Iterator[Candidate]:
    """Yield the two blocks whole and, unless they fit, each against the other's panels."""

    def beside(ours: Block, theirs: Block) -> Candidate:
        rows = match_labels(ours.rows, theirs.rows, spelling)
        return Candidate(ours, theirs, rows, match_labels(ours.columns, theirs.columns, spelling))

    whole = beside(printed, written)
    yield whole
    if whole.labelled == len(printed.cells):
        return
    yield from (beside(panel, written) for panel in _allowed_panels(printed, written))
    yield from (beside(printed, panel) for panel in _allowed_panels(written, printed))


def _allowed_panels(block: Block, other: Block) -> list[Block]:
    """List the panels of a block that may be the other table, the likeliest first.

    If the other table carries the title of a panel, it is that panel whatever its numbers say.
    """
    panels = block.panels
    titles = (other.words | {squeezed(other.table.grid.caption)}) - {""}
    named = [panel for panel in panels if squeezed(panel.title) in titles]
    ranked = sorted(named or panels, key=lambda panel: -len(panel.digits & other.digits))
    return ranked[:_MOST_PANELS]
