"""Work out which numbers of a paper the `tables` and `quotes` of some cases check."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from repro.documents.folding import fold
from repro.documents.prose.finding import Searcher
from repro.documents.prose.prose import Prose
from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Grid
from repro.documents.tables.table import Cell, Heading, Role, TableOptions
from repro.harness.results.names import Name
from repro.harness.spec.case import Number, Shape, Shown
from repro.paper.reading import Paper, ReadTable
from repro.readers.text import ReadError


class CheckedCell(NamedTuple):
    """The entry of `tables` that checks a cell, and its check for each row of a matrix."""

    shape: Shape
    shown: Sequence[Shown]


class CoveredTable(NamedTuple):
    """One table of a paper, with the cells that entries of `tables` check."""

    read: ReadTable
    cells: dict[Cell, CheckedCell]
    shapes: Sequence[Shape]
    """The entries that are this table, or copies of it."""

    @property
    def unchecked(self) -> list[Cell]:
        cells = self.read.table.cells if self.read.table else ()
        return [cell for cell in cells if cell not in self.cells]


def cover_tables(paper: Paper, shapes: Sequence[Shape]) -> list[CoveredTable]:
    """Say which cells of a paper's tables these entries of `tables` check.

    An entry that was pasted, or read from another file, stands for the one table that it is most
    like. It covers the cells that have its row, column and digits, so a stale copy shows.
    """
    own: list[list[Shape]] = [[] for _ in paper.tables]
    copies: list[list[Shape]] = [[] for _ in paper.tables]
    contents = [Counter(map(_content, t.table.cells if t.table else ())) for t in paper.tables]
    for shape in shapes:
        if shape.file and shape.file.samefile(paper.path):
            for index, table in enumerate(paper.tables):
                own[index] += [shape] if _is_made_of(shape.table.grid, table.grid) else []
        elif (most_like := _most_like(shape, contents)) is not None:
            copies[most_like].append(shape)
    return list(map(cover_table, paper.tables, own, copies))


def cover_table(
    read: ReadTable, own: Sequence[Shape], copies: Sequence[Shape] = ()
) -> CoveredTable:
    """Say which cells of one table its own entries, and pasted copies of it, check."""
    if read.unreadable and own:  # The spec may say what the table does not: its decimal mark.
        with suppress(ReadError):
            read = ReadTable(
                read.grid, to_table(read.grid, TableOptions(decimal=own[0].keys.decimal))
            )
    if read.table is None:
        return CoveredTable(read, {}, own)
    cells = read.table.cells
    covered: dict[Cell, CheckedCell] = {}
    for shape in own:
        waiting = defaultdict(list)
        for cell, checked in _checked_cells(shape):
            waiting[_spot(cell, shape.table.grid)].append(checked)
        for cell in cells:
            if alike := waiting[_spot(cell, read.grid)]:
                covered.setdefault(cell, alike.pop(0))
    for shape in copies:
        covered = dict(_copied_cells(cells, shape)) | covered
    return CoveredTable(read, covered, [*own, *copies])


def _checked_cells(shape: Shape) -> Iterator[tuple[Cell, CheckedCell]]:
    """Pair an entry's cells with their checks, which `shown` lists box by box in the same order."""
    depth = 2 + (len(Name.parse(shape.prefix).labels) if shape.prefix else 0)
    taken: Counter[tuple[int, int]] = Counter()
    for cell in shape.table.cells:
        taken[cell.place] += cell.role is not Role.BAND  # A band is part of its estimate's check.
        box = shape.shown.get(cell.place, ())
        by_cell = groupby(box, lambda shown: Name.parse(shown.name).labels[:depth])
        for count, (_, shown) in enumerate(by_cell, 1):
            if count == taken[cell.place]:
                yield cell, CheckedCell(shape, list(shown))


def _copied_cells(cells: Sequence[Cell], shape: Shape) -> Iterator[tuple[Cell, CheckedCell]]:
    """Pair cells with those of a copy. A column that the copy names otherwise goes by its order."""
    columns = list(dict.fromkeys(cell.column for cell in cells))
    theirs = list(dict.fromkeys(cell.column for cell in shape.table.cells))
    labels = set(map(_label, columns))
    waiting = defaultdict(list)
    for cell, checked in _checked_cells(shape):
        waiting[_content(cell)].append((cell.column, checked))

    def is_same_column(own: Heading, other: Heading) -> bool:
        if _label(other) in labels:
            return _label(other) == _label(own)
        return len(theirs) != len(columns) or theirs.index(other) == columns.index(own)

    for cell in cells:
        alike = waiting[_content(cell)]
        if found := next((each for each in alike if is_same_column(cell.column, each[0])), None):
            alike.remove(found)
            yield cell, found[1]


def _is_made_of(read: Grid, grid: Grid) -> bool:
    """Say whether the table that an entry read is this grid, or has it as a part.

    Tables with no names that continue each other are read as one.
    """
    is_joined = len(read.rows) > len(grid.rows) and not (grid.label or grid.caption)
    return read == grid or (is_joined and bool(grid.rows) and grid.rows[-1] in read.rows)


def _most_like(shape: Shape, contents: Sequence[Counter[tuple[str, str]]]) -> int | None:
    """Return the index of the smallest table with the most of an entry's numbers, if over half."""
    wanted = Counter(map(_content, shape.table.cells))
    scores = [((wanted & content).total(), -content.total()) for content in contents]
    if not scores or max(scores)[0] * 2 <= wanted.total():
        return None
    return scores.index(max(scores))


def _content(cell: Cell) -> tuple[str, str]:
    return _label(cell.row), cell.printed


def _label(heading: Heading) -> str:
    return re.sub(r"[\W_]", "", fold(heading.labels[-1])) if heading.labels else ""


def _spot(cell: Cell, grid: Grid) -> tuple[object, ...]:
    """Tell a cell by what no key of a spec changes: its row as laid out, its box and its digits."""
    row, column = cell.place
    return grid.rows[row].line, grid.rows[row].boxes, column, re.sub(r"\D", "", cell.printed)


def quoted_places(prose: Prose, numbers: Iterable[Number]) -> dict[tuple[int, int], Number]:
    """Return the quoted numbers by where they start and end in the text of a paper."""
    passages: dict[tuple[object, str], list[Number]] = defaultdict(list)
    for number in numbers:
        if number.quote and number.quote.path.resolve() in prose.files:
            passages[number.place, number.quote.passage].append(number)
    places: dict[tuple[int, int], Number] = {}
    searcher = Searcher(prose) if passages else None
    for (_, passage), own in passages.items():
        with suppress(ReadError):  # It is there once in an included file, but twice in the whole.
            figures = searcher.find(passage).figures if searcher else ()
            places |= {(f.start, f.end): number for f, number in zip(figures, own, strict=False)}
    return places
