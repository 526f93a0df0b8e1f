"""Cross-sections as matrices, so that numpy works on many dates in one call."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import as_strided

from repro.panel.cross_sections import CrossSections
from repro.panel.dates import first_rows
from repro.stats.arrays import CELLS_IN_CACHE, Floats, Ints


def by_date(
    sections: CrossSections, measure: Callable[..., np.ndarray], *, least: int, fill: float
) -> tuple[Ints, np.ndarray]:
    """Apply `measure` to each date with `least` rows or more. Returns those dates and the results.

    `measure(*matrices, sizes)` gets a matrix for each column, with one date a row, filled up on the
    right with `fill`. Dates of like size share a block, so the filling never outgrows the data.
    """
    places = np.flatnonzero(sections.sizes >= least)
    sizes, starts = sections.sizes[places], first_rows(sections.sizes)[places]
    if not len(sizes):
        return places, np.empty(0)
    order = sizes.argsort(kind="stable")
    sizes, starts = sizes[order], starts[order]
    results = np.concatenate(
        [
            measure(*_matrices(sections.columns, starts[block], sizes[block], fill), sizes[block])
            for block in _blocks(sizes)
        ]
    )
    in_time = np.empty_like(results)
    in_time[order] = results
    return places, in_time


def _blocks(sizes: Ints) -> Iterator[slice]:
    """Cut ascending sizes into blocks of similar size that fit in the processor's cache."""
    start = 0
    while start < len(sizes):
        widest = min(int(sizes[start]) * 5 // 4 + 8, int(sizes[-1]))
        stop = min(
            int(sizes.searchsorted(widest, "right")), start + max(CELLS_IN_CACHE // widest, 1)
        )
        yield slice(start, stop)
        start = stop


def _matrices(columns: list[Floats], starts: Ints, sizes: Ints, fill: float) -> list[Floats]:
    """Lay out each column as a matrix with a row for each of a block's dates.

    It is a view if the dates are adjacent and of one size.
    """
    width, first = int(sizes[-1]), int(starts[0])
    stop = first + len(sizes) * width
    if sizes[0] == width and starts[-1] + width == stop:
        return [values[first:stop].reshape(-1, width) for values in columns]
    empty = np.arange(width) >= sizes[:, None]
    matrices = [_windows(values, starts, width) for values in columns]
    for matrix in matrices:
        matrix[empty] = fill
    return matrices


def _windows(values: Floats, starts: Ints, width: int) -> Floats:
    """Copy `width` values from each start into a row. Cells past the last value are arbitrary."""
    last = len(values) - width
    windows = as_strided(values, (last + 1, width), values.strides * 2)[np.minimum(starts, last)]
    for row in np.flatnonzero(starts > last):
        windows[row, : len(values) - starts[row]] = values[starts[row] :]
    return windows
