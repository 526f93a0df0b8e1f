"""Give a table that was read from a piece of a file the line numbers of the whole file."""

from collections.abc import Sequence
from dataclasses import replace

from repro.documents.tables.grid import Grid


def renumbered(grid: Grid, numbers: Sequence[int]) -> Grid:
    """Replace a grid's lines, which count from 1 in a piece of a file, with those of the file."""

    def moved(line: int) -> int:
        return numbers[min(max(line, 1), len(numbers)) - 1]

    rows = tuple(replace(row, line=moved(row.line)) for row in grid.rows)
    return replace(grid, rows=rows, lines=(moved(grid.lines[0]), moved(grid.lines[1])))
