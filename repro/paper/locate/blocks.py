"""The blocks of numbers that a run left, and what is known of a number once it is located."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from repro.documents.tables.table import Cell, Table, TextCell
from repro.harness.spec.located import Link
from repro.harness.spec.nodes import Node
from repro.paper.locate.roles import Quantity, quantities

Basis = Literal["spec", "label", "values"]


@dataclass(frozen=True, eq=False)
class Block:
    """A table, a fit or a list of values in one of a run's outputs."""

    file: str
    name: str
    """Tells it from the file's other blocks: its title, with a count if that repeats."""
    table: Table
    is_prose: bool = False
    """Whether it is one number in a sentence of a rendered document, which may have been typed."""

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.table.cells

    @property
    def title(self) -> str:
        """Its caption, or the command that printed it."""
        return self.table.grid.caption

    @property
    def line(self) -> int:
        return self.table.grid.lines[0] or self.cells[0].line

    @cached_property
    def by_name(self) -> dict[tuple[str, str], Cell]:
        """Each cell under its row and column. The suffix of its role may stand on either."""
        cells = self.cells[::-1]
        return {(c.row.name + c.suffix, c.column.name): c for c in cells} | {
            (c.row.name, c.column_name): c for c in cells
        }

    @cached_property
    def by_row(self) -> dict[str, list[tuple[Cell, Quantity]]]:
        """The cells of each row, each with what it is."""
        rows: dict[str, list[tuple[Cell, Quantity]]] = {}
        for pair in zip(self.cells, self.quantities, strict=True):
            rows.setdefault(pair[0].row.name, []).append(pair)
        return rows

    @cached_property
    def statistics(self) -> dict[str, Cell]:
        """The cells that are alone in their rows, such as the N of a fit, by the row's name."""
        alone = (row[0][0] for row in self.by_row.values() if len(row) == 1)
        return {cell.row.name: cell for cell in alone if cell.column.name == "value"}

    @cached_property
    def row_names(self) -> set[str]:
        return {row.name for row in self.table.rows}

    @cached_property
    def labels(self) -> tuple[tuple[tuple[str, ...], ...], ...]:
        """The labels of its rows, and those of its columns."""
        return tuple(
            tuple(h.labels for h in each) for each in (self.table.rows, self.table.columns)
        )

    @cached_property
    def quantities(self) -> list[Quantity]:
        """What each cell is, in order."""
        return quantities(self.table)

    @cached_property
    def p_values(self) -> dict[tuple[str, str], Cell]:
        """The p-value that follows an estimate in its row, under the estimate's row and column."""
        found: dict[tuple[str, str], Cell] = {}
        last: dict[str, Cell] = {}
        for cell, quantity in zip(self.cells, self.quantities, strict=True):
            if quantity < Quantity.BRACKETED:
                last[cell.row.name] = cell
                if quantity is Quantity.PLAIN and not cell.stars:
                    del last[cell.row.name]
            elif quantity is Quantity.P and (cell.suffix or cell.row.name in last):
                column = (cell if cell.suffix else last[cell.row.name]).column.name
                found.setdefault((cell.row.name, column), cell)
        return found

    @cached_property
    def has_stars(self) -> bool:
        return any(cell.stars for cell in self.cells) or bool(self.table.star_levels)


@dataclass(frozen=True)
class Outputs:
    """All that a run left."""

    blocks: tuple[Block, ...] = ()
    unread: dict[str, str] = field(default_factory=dict)
    """The files that may hold results but could not be read, each with the reason."""
    images: dict[str, Path] = field(default_factory=dict)
    documents: dict[str, Path] = field(default_factory=dict)
    """The files that may have running text."""


@dataclass(frozen=True, eq=False)
class PaperTable:
    """A table of a paper, with the name of the paper's file."""

    paper: str
    table: Table

    @property
    def id(self) -> str:
        return self.table.grid.number


class Found(NamedTuple):
    """The number of an output that a number of the paper is held to."""

    block: Block
    cell: Cell
    basis: Basis
    scale: Decimal = Decimal(1)
    """What the output's digits are multiplied by to give the paper's."""
    stars: int | None = None
    """None if the block prints no stars."""
    p_value: Cell | None = None
    band: Mapping[str, Node] | None = None
    """The keys of the band that the spec's line gives."""

    @property
    def place(self) -> str:
        if not self.cell.line:
            return f"{self.block.file}, {self.cell.name}"
        unit = "page" if self.block.file.lower().endswith(".pdf") else "line"
        return f"{self.block.file}, {unit} {self.cell.line}"


class Nearest(NamedTuple):
    """The block that comes nearest to cells that were not found, and the line that accepts it."""

    block: Block
    agreeing: int
    compared: int
    link: Link
    doubt: str
    """Why it was not accepted, if its numbers agree."""


@dataclass
class Location:
    """Where the cells of one table of a paper are. A cell that is not in `found` was not found."""

    found: dict[Cell, Found] = field(default_factory=dict)
    texts: dict[TextCell, str] = field(default_factory=dict)
    """The output's word for each cell of words, such as Yes, where it has one."""
    links: tuple[Link, ...] = ()
    nearest: Nearest | None = None
    problems: tuple[str, ...] = ()
    """What the spec's lines name, and the paper or the outputs no longer have."""


class Placement(NamedTuple):
    """The output's cell at which a cell of the paper was placed."""

    block: Block
    cell: Cell
    scale: Decimal
    basis: Basis
