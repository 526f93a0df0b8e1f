"""Find a table's columns from the gutters, the white channels that run down between its cells."""

from bisect import bisect, insort
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from repro.documents.formats.columns import Extent, HasEdges
from repro.documents.formats.pdf.rows import CellRow, CellText


def find_gutters(header: Sequence[CellRow], body: Sequence[CellRow]) -> list[float]:
    """List the fewest places that part the cells of every row, from left to right.

    The clearest places are taken first. A gap that many other rows cross is only a wide space in a
    label, unless it parts two numbers. The header adds the columns that have no cell in the body.
    """
    cells = [piece for row in body for piece in row.pieces]
    headings = [piece for row in header for piece in row.pieces]
    pairs = [pair for row in (*body, *header) for pair in pairwise(row.pieces)]
    lengths = np.array([len(row.pieces) for row in (*body, *header) for _ in row.pieces[1:]])
    gaps = np.array([(a.right, b.left) for a, b in pairs]).reshape(-1, 2)
    in_body = np.arange(len(pairs)) < len(cells) - len(body)
    of_numbers = in_body & np.array([a.is_numeric and b.is_numeric for a, b in pairs], bool)
    edges = np.unique([side for piece in cells + headings for side in (piece.left, piece.right)])
    places = (edges[:-1] + edges[1:]) / 2
    crossing = _count_over(places, _sides(cells))
    order = np.lexsort(
        (
            -np.diff(edges),
            _count_over(places, _sides(headings)),
            -_count_over(places, gaps),
            crossing,
        )
    )
    gutters: list[float] = []
    for is_body in (True, False):
        # A heading may stand in a gutter, so only a row that names all columns can add one.
        wanted = in_body if is_body else ~in_body & (lengths >= len(gutters) + 1)
        is_open = np.searchsorted(gutters, gaps[:, 0]) == np.searchsorted(gutters, gaps[:, 1])
        open_gaps = np.flatnonzero(wanted & is_open)
        for index in order:
            if not len(open_gaps):
                break
            parts = (gaps[open_gaps, 0] < places[index]) & (places[index] < gaps[open_gaps, 1])
            is_clear = crossing[index] < (2 * parts.sum() if is_body else 1)
            if parts.any() and (is_clear or of_numbers[open_gaps[parts]].any()):
                insort(gutters, float(places[index]))
                open_gaps = open_gaps[~parts]
    return _without_empty_columns(gutters, cells + headings)


def _without_empty_columns(gutters: list[float], cells: list[CellText]) -> list[float]:
    """Of two gutters with no cell wholly between them, keep the first."""
    spans = (between(cell, gutters) for cell in cells)
    filled = {span.start for span in spans if len(span) == 1}
    return [gutter for index, gutter in enumerate(gutters) if index in filled or not index]


def column_extents(
    gutters: list[float], header: Sequence[CellRow], body: Sequence[CellRow]
) -> list[Extent]:
    """Return what the cells between each two gutters cover, with their own headings."""
    columns: list[list[CellText]] = [[] for _ in range(len(gutters) + 1)]
    for row in body:
        for piece in row.pieces:
            if len(span := between(piece, gutters)) == 1:
                columns[span.start].append(piece)
    for row in sorted(header, key=lambda row: -len(row.pieces)):
        spans = [between(piece, gutters) for piece in row.pieces]
        own = {span.start: p for span, p in zip(spans, row.pieces, strict=True) if len(span) == 1}
        names_all = own.keys() >= set(range(1, len(columns)))
        for index, piece in own.items():
            if names_all or not columns[index]:
                columns[index].append(piece)
    bounds = [gutters[0] - 1, *gutters, gutters[-1] + 1] if gutters else [0, 0]
    return [
        Extent(min(p.left for p in pieces), max(p.right for p in pieces))
        if pieces
        else Extent(*ends)
        for pieces, ends in zip(columns, pairwise(bounds), strict=True)
    ]


def between(cell: HasEdges, gutters: list[float]) -> range:
    """Return the indexes of the columns that a cell reaches into."""
    return range(bisect(gutters, cell.left), bisect(gutters, cell.right) + 1)


def _sides(pieces: list[CellText]) -> NDArray[np.float64]:
    return np.array([(piece.left, piece.right) for piece in pieces]).reshape(-1, 2)


def _count_over(places: NDArray[np.float64], stretches: NDArray[np.float64]) -> NDArray[np.intp]:
    """Count, for each place, the stretches that start before it and end after it."""
    stretches = stretches[stretches[:, 0] < stretches[:, 1]]
    started, ended = (np.searchsorted(np.sort(side), places) for side in stretches.T)
    counts: NDArray[np.intp] = started - ended
    return counts
