"""Find columns from the positions of text, for PDFs and for aligned plain text.

Positions are in any one unit: points on a page, or characters in a line. A list of columns runs
from left to right.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol


class HasEdges(Protocol):
    """Anything that has a left and a right edge."""

    @property
    def left(self) -> float: ...
    @property
    def right(self) -> float: ...


class Extent(NamedTuple):
    """Where a column starts and ends."""

    left: float
    right: float


def overlaps(one: HasEdges, other: HasEdges) -> bool:
    """Say whether one stands at least partly over the other."""
    return one.left < other.right and other.left < one.right


def shared_width(one: HasEdges, other: HasEdges) -> float:
    """Return the width that two things share. If they are apart, it is minus their distance."""
    return min(one.right, other.right) - max(one.left, other.left)


def covered(cells: Iterable[HasEdges]) -> list[Extent]:
    """List the stretches that the cells cover, with those that overlap joined into one."""
    found: list[Extent] = []
    for left, right in sorted((cell.left, cell.right) for cell in cells):
        if found and left < found[-1].right:
            found[-1] = Extent(found[-1].left, max(found[-1].right, right))
        else:
            found.append(Extent(left, right))
    return found


def under(cell: HasEdges, columns: Sequence[HasEdges]) -> range:
    """Return the indexes of the columns that a cell overlaps."""
    first = bisect_right(columns, cell.left, key=lambda column: column.right)
    return range(first, bisect_left(columns, cell.right, key=lambda column: column.left))


def nearest(cell: HasEdges, columns: Sequence[HasEdges]) -> int:
    """Return the index of the column that a cell overlaps most, or else is closest to.

    A tie goes to the right.
    """
    span = under(cell, columns)
    near = range(min(span.stop, len(columns) - 1), max(span.start - 2, -1), -1)
    return max(near, key=lambda index: shared_width(cell, columns[index]))


def is_aligned(cells: Sequence[HasEdges], columns: Sequence[HasEdges]) -> bool:
    """Say whether each column has exactly one of the cells, and each cell one column."""
    return [list(under(cell, columns)) for cell in cells] == [[n] for n in range(len(columns))]


def straddles(cell: HasEdges, columns: Sequence[HasEdges]) -> bool:
    """Say whether a cell has a third of its width in each of two columns."""
    shares = [shared_width(cell, columns[index]) for index in under(cell, columns)]
    return sum(3 * share >= cell.right - cell.left for share in shares) > 1
