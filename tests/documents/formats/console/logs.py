"""Logs of made-up data, and a view of what is read from them.

R and Python printed their samples. The others were typed in their programs' layouts.
"""

from functools import cache
from pathlib import Path

from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table

SAMPLES = Path(__file__).parent / "samples"


def numbers(*grids):
    """Map `row labels @ column labels` to each number's digits."""
    cells = [cell for grid in grids for cell in to_table(grid).cells]
    return {
        f"{' / '.join(c.row.labels)} @ {' / '.join(c.column.labels)}{c.suffix}": c.bound + c.printed
        for c in cells
    }


@cache
def sample(name):
    return read_grids(SAMPLES / name)


def block(name, words):
    """Return the numbers of a sample's first block whose caption has these words."""
    return numbers(next(grid for grid in sample(name) if words in grid.caption))
