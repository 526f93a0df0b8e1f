"""Find where the columns of aligned text start and end."""

from collections.abc import Sequence
from itertools import pairwise

from repro.documents import numbers
from repro.documents.formats.columns import Extent, covered, is_aligned, under
from repro.documents.formats.plain.spaced.pieces import WordGroup, is_numbering, values_of


def extents_of(pieces: Sequence[WordGroup]) -> list[Extent]:
    """List where each piece starts and ends."""
    return [Extent(piece.left, piece.right) for piece in pieces]


def find_columns(lines: list[list[WordGroup]], data: list[int]) -> list[Extent]:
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
    stretches = covered([piece for row in rows for piece in row])
    apart = all(len({under(piece, stretches).start for piece in row}) == len(row) for row in rows)
    fullest = max(rows, key=len)
    mostly_full = 2 * sum(len(row) == len(fullest) for row in rows) > len(rows)
    fits = len(stretches) == len(fullest) or named > len(stretches) or _heads(header, stretches)
    if stretches and apart and (fits or not mostly_full) and not is_ragged(lines, data):
        return _with_empty_columns(stretches, header)
    return extents_of(fullest)


def is_ragged(lines: list[list[WordGroup]], rows: list[int]) -> bool:
    """Say whether the same few spaces part all the columns, so that positions mean nothing."""
    sample = [max(rows[0] - 1, 0), *rows[:30]] if rows else []
    gaps = {b.left - a.right for index in sample for a, b in pairwise(lines[index])}
    return len(gaps) == 1 and min(gaps) in (2, 3, 4)


def _close_column(stubs: list[WordGroup]) -> list[list[WordGroup]]:
    """List the column of fractions that stands only one space from every label, if there is one."""
    tails = [stub.words[-1] for stub in stubs if not numbers.is_value(stub.text)]
    if not all("." in word.text and numbers.is_number(word.text) for word in tails):
        return []
    return [[WordGroup((word,))] for word in tails]


def _heads(header: list[list[WordGroup]], columns: list[Extent]) -> bool:
    """Say whether some line has a piece of its own over each column."""
    ends = (pieces[-len(columns) :] for pieces in header if len(pieces) >= len(columns))
    return any(all(len(under(piece, columns)) == 1 for piece in end) for end in ends)


def _with_empty_columns(columns: list[Extent], header: list[list[WordGroup]]) -> list[Extent]:
    """Add a column for each name that is over no number, if every other name has one."""
    for pieces in reversed(header):
        names = [piece for piece in pieces if piece.right > columns[0].left]
        filled = [piece for piece in names if under(piece, columns)]
        if is_aligned(filled, columns):
            return sorted(
                columns + extents_of([name for name in names if not under(name, columns)])
            )
    return columns
