"""Find where the columns of aligned text start and end, and which of them a piece is in."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from repro.documents import numbers as printed
from repro.documents.formats.plain.spaced.pieces import Piece, is_numbering, values_of
from repro.documents.tables.grid import Word


class Extent(NamedTuple):
    """Where a column starts and ends, in characters."""

    left: float
    right: float


def extents_of(pieces: Sequence[Piece]) -> list[Extent]:
    """List where each piece starts and ends."""
    return [Extent(piece.left, piece.right) for piece in pieces]


def find_columns(lines: list[list[Piece]], data: list[int]) -> list[Extent]:
    """Find the columns to the right of the labels. `data` lists the lines that are rows of numbers.

    They are the stretches that the values cover. Where those do not fit the rows or the header, the
    fullest row gives them.
    """
    data = [index for index in data if not is_numbering(lines[index])] or data
    if not data:
        return []
    header = lines[max(data[0] - 5, 0) : data[0]]
    named = max(map(len, header), default=0)
    rows = [values_of(lines[index]) for index in data]
    if named > max(map(len, rows)) + 1 or not named:
        rows += _close_column([lines[index][0] for index in data])
    covered = _covered([piece for row in rows for piece in row])
    apart = all(len({under(piece, covered).start for piece in row}) == len(row) for row in rows)
    fullest = max(rows, key=len)
    mostly_full = 2 * sum(len(row) == len(fullest) for row in rows) > len(rows)
    fits = len(covered) == len(fullest) or named > len(covered) or _heads(header, covered)
    if covered and apart and (fits or not mostly_full) and not is_ragged(lines, data):
        return _with_empty_columns(covered, header)
    return extents_of(fullest)


def is_ragged(lines: list[list[Piece]], rows: list[int]) -> bool:
    """Say whether the same few spaces part all the columns, so that positions mean nothing."""
    sample = [max(rows[0] - 1, 0), *rows[:30]] if rows else []
    gaps = {b.left - a.right for index in sample for a, b in pairwise(lines[index])}
    return len(gaps) == 1 and min(gaps) in (2, 3, 4)


def _close_column(stubs: list[Piece]) -> list[list[Piece]]:
    """List the column of fractions that stands only one space from every label, if there is one."""
    tails = [stub.words[-1] for stub in stubs if not printed.is_value(stub.text)]
    if not all("." in word.text and printed.is_number(word.text) for word in tails):
        return []
    return [[Piece((word,))] for word in tails]


def _covered(pieces: list[Piece]) -> list[Extent]:
    """List the stretches that the pieces cover, with those that overlap joined."""
    covered: list[Extent] = []
    for left, right in sorted(extents_of(pieces)):
        if covered and left < covered[-1].right:
            covered[-1] = Extent(covered[-1].left, max(covered[-1].right, right))
        else:
            covered.append(Extent(left, right))
    return covered


def _heads(header: list[list[Piece]], columns: list[Extent]) -> bool:
    """Say whether some line has a piece of its own over each column."""
    ends = (pieces[-len(columns) :] for pieces in header if len(pieces) >= len(columns))
    return any(all(len(under(piece, columns)) == 1 for piece in end) for end in ends)


def _with_empty_columns(columns: list[Extent], header: list[list[Piece]]) -> list[Extent]:
    """Add a column for each name that is over no number, if every other name has one."""
    for pieces in reversed(header):
        names = [piece for piece in pieces if piece.right > columns[0].left]
        filled = [piece for piece in names if under(piece, columns)]
        if is_aligned(filled, columns):
            return sorted(
                columns + extents_of([name for name in names if not under(name, columns)])
            )
    return columns


def is_aligned(pieces: Sequence[Piece], columns: Sequence[Extent]) -> bool:
    """Say whether each column has one of the pieces, and no other."""
    return [list(under(piece, columns)) for piece in pieces] == [[n] for n in range(len(columns))]


def under(piece: Piece | Word, columns: Sequence[Extent]) -> range:
    """Return the columns that a piece overlaps."""
    first = bisect_right(columns, piece.left, key=lambda column: column.right)
    return range(first, bisect_left(columns, piece.right, key=lambda column: column.left))


def shared_width(piece: Piece | Word, column: Extent) -> float:
    """Count the characters that a piece and a column share. It is negative if they are apart."""
    return min(piece.right, column.right) - max(piece.left, column.left)


def nearest(piece: Piece | Word, columns: Sequence[Extent]) -> int:
    """Return the column that a piece overlaps most, or else is closest to.

    A tie goes to the right.
    """
    span = under(piece, columns)
    near = range(min(span.stop, len(columns) - 1), max(span.start - 2, -1), -1)
    return max(near, key=lambda place: shared_width(piece, columns[place]))
