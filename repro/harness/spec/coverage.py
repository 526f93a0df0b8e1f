"""Work out which of a paper's numbers the cases check."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repro.documents.folding import fold
from repro.documents.numbers import is_number
from repro.documents.reading import FORMATS, read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Grid
from repro.documents.tables.table import Cell
from repro.harness.spec.case import Case, Shape
from repro.readers.text import ReadError

if TYPE_CHECKING:
    from repro.documents.prose.prose import Prose

_MARKED_TABLE = re.compile(rb"<table[\s>]|-:? ?\| ?:?-", re.IGNORECASE)
_MOST_BYTES = 20_000_000


class TableCoverage(NamedTuple):
    """One table of a paper."""

    grid: Grid
    total: int
    """How many numbers it has."""
    checked: int
    unchecked: Sequence[str]
    """The names of the others, if the table can be read."""
    shapes: Sequence[Shape]
    """The entries of `tables` that are this table, or copies of it."""
    fault: str = ""
    """Why it cannot be read."""


class SentenceCoverage(NamedTuple):
    """One sentence that states a figure."""

    where: str
    text: str
    checked: int
    unchecked: Sequence[str]
    """The figures that no quote takes, as printed."""


def paper_tables(path: Path) -> list[Grid]:
    """List a paper's tables. Prose is never taken for one, though it has commas and gaps."""
    suffix = path.suffix.lower()
    if suffix in FORMATS:
        return [grid for grid in read_grids(path) if grid.caption or grid.label or _count(grid)]
    with path.open("rb") as file:
        has_marked_table = _MARKED_TABLE.search(file.read(_MOST_BYTES))
    if has_marked_table:
        return read_grids(path)
    return [grid for grid in read_grids(path) if grid.caption] if suffix == ".txt" else []


def _count(grid: Grid) -> int:
    rows = (row for row in grid.rows if not row.unsplit)
    return sum(is_number(box.text) for row in rows for box in row.boxes if box.column)


def cover_tables(path: Path, grids: Sequence[Grid], shapes: Sequence[Shape]) -> list[TableCoverage]:
    """Say which numbers of a file's tables are checked.

    An entry that was pasted, or read from another file, stands for the one table that it is most
    like. It covers the cells that have the same row label and digits, so a stale copy shows.
    """
    read = [_cells(grid) for grid in grids]
    contents = [Counter(map(_content, cells)) for cells, _ in read]
    own: list[list[Shape]] = [[] for _ in grids]
    copies: list[list[Shape]] = [[] for _ in grids]
    for shape in shapes:
        if shape.file and shape.file.samefile(path):
            for index, grid in enumerate(grids):
                own[index] += [shape] if _is_made_of(shape.table.grid, grid) else []
        elif (most_like := _most_like(shape, contents)) is not None:
            copies[most_like].append(shape)
    return list(map(cover_table, grids, own, copies, read))


def _cells(grid: Grid) -> tuple[Sequence[Cell], str]:
    try:
        return to_table(grid).cells, ""
    except ReadError as error:
        return (), str(error)


def _is_made_of(read: Grid, grid: Grid) -> bool:
    """Say whether the table that an entry read is this grid, or has it as a part.

    Tables with no names that continue each other are read as one.
    """
    is_joined = len(read.rows) > len(grid.rows) and not (grid.label or grid.caption)
    return read == grid or (is_joined and bool(grid.rows) and grid.rows[-1] in read.rows)


def _most_like(shape: Shape, contents: Sequence[Counter[tuple[str, str]]]) -> int | None:
    """Return the place of the smallest table with the most of an entry's numbers, if over half."""
    wanted = Counter(map(_content, shape.table.cells))
    scores = [((wanted & content).total(), -content.total()) for content in contents]
    if not scores or max(scores)[0] * 2 <= wanted.total():
        return None
    return scores.index(max(scores))


def _content(cell: Cell) -> tuple[str, str]:
    label = fold(cell.row.labels[-1]) if cell.row.labels else ""
    return re.sub(r"[\W_]", "", label), cell.printed


def _spot(cell: Cell, grid: Grid) -> tuple[object, ...]:
    """Tell a cell by what no key of a spec changes: its row as laid out, its box and its digits."""
    row, column = cell.place
    return grid.rows[row].line, grid.rows[row].boxes, column, re.sub(r"\D", "", cell.printed)


def _checked_cells(shape: Shape) -> Iterator[Cell]:
    return (cell for cell in shape.table.cells if cell.place in shape.shown)


def cover_table(
    grid: Grid,
    own: Sequence[Shape],
    copies: Sequence[Shape] = (),
    read: tuple[Sequence[Cell], str] | None = None,
) -> TableCoverage:
    """Say which numbers of one table its entries check. `read` saves reading it again."""
    cells, fault = read or _cells(grid)
    if fault and own:  # The spec says what the table does not, such as its decimal mark.
        grid, cells, fault = own[0].table.grid, own[0].table.cells, ""
    if fault:
        return TableCoverage(grid, _count(grid), 0, (), (), fault)
    spots: Counter[tuple[object, ...]] = Counter()
    for shape in own:
        spots |= Counter(_spot(cell, shape.table.grid) for cell in _checked_cells(shape))
    copied = Counter(map(_content, {cell for shape in copies for cell in _checked_cells(shape)}))
    unchecked = []
    for cell in cells:
        if spots[_spot(cell, grid)] > 0:
            spots[_spot(cell, grid)] -= 1
        elif copied[_content(cell)] > 0:
            copied[_content(cell)] -= 1
        else:
            unchecked.append(cell.name)
    return TableCoverage(grid, len(cells), len(cells) - len(unchecked), unchecked, [*own, *copies])


def cover_sentences(prose: "Prose", cases: Sequence[Case]) -> list[SentenceCoverage]:
    """Say which figures of the running text are quoted, from its file or one that it includes."""
    from repro.documents.prose.finding import Searcher
    from repro.documents.prose.statements import statements

    quotes = (number.quote for case in cases for number in case.numbers if number.quote)
    passages = {quote.passage for quote in quotes if quote.path.resolve() in prose.files}
    searcher, taken = Searcher(prose), set()
    for passage in passages:
        with suppress(ReadError):  # It is there once in an included file, but twice in the whole.
            taken |= set(searcher.find(passage).figures)
    return [
        SentenceCoverage(
            prose.where(figures[0].start),
            " ".join(prose.text[start:end].split()),
            sum(figure in taken for figure in figures),
            [prose.text[each.start : each.end] for each in figures if each not in taken],
        )
        for start, end, figures in statements(prose, also=taken)
    ]
