"""Ranks along the last axis."""

import numpy as np
from numpy.typing import NDArray

from repro.stats.arrays import Floats, Ints


def average_ranks(values: Floats) -> Floats:
    """Rank the values from 1 along the last axis, smallest first. Ties share their mean rank.

    Args:
        values: An array with no NaN.

    Returns:
        The ranks, in the shape of `values`.
    """
    ordered, order = sort_rows(values)
    ranks = np.empty(values.size)
    ranks[order] = sorted_ranks(ordered)
    return ranks.reshape(values.shape)


def sort_rows(values: Floats) -> tuple[Floats, Ints]:
    """Sort along the last axis. Also returns the flat position that each value came from."""
    order = _rough_order(values)
    ordered = values.take(order)
    if (ordered[..., 1:] >= ordered[..., :-1]).all():
        return ordered, order
    order = np.take_along_axis(order, ordered.argsort(kind="stable"), axis=-1)
    return values.take(order), order


def _rough_order(values: Floats) -> Ints:
    """Like argsort, as flat positions, but values that differ only in their last bits may swap.

    Each value's position overwrites those bits, so that a plain sort carries it along. That is
    quicker than argsort. `sort_rows` mends any swap.
    """
    bits = np.ascontiguousarray(values, dtype=np.float64).view(np.int64)
    last_bits = 2 ** values.size.bit_length() - 1
    keys = bits >> 63  # Negative floats fall as their bits rise, so those bits are flipped.
    keys &= 2**63 - 1
    keys ^= bits
    keys &= ~last_bits
    keys |= np.arange(values.size).reshape(values.shape)
    keys.sort()
    keys &= last_bits
    return keys


def opens_run(ordered: np.ndarray) -> NDArray[np.bool_]:
    """Flag each entry that starts a run of equal values along the last axis."""
    flat, opens = ordered.ravel(), np.empty(ordered.shape, dtype=bool)
    np.not_equal(flat[1:], flat[:-1], out=opens.ravel()[1:])
    opens[..., :1] = True
    return opens


def sorted_ranks(ordered: np.ndarray) -> Floats:
    """Compute `average_ranks` of values that are already sorted. The result may be read-only."""
    opens, width = opens_run(ordered), ordered.shape[-1]
    places = np.broadcast_to(np.arange(1.0, width + 1), ordered.shape)
    if opens.all():
        return places
    starts = np.flatnonzero(opens)
    lengths = np.diff(starts, append=ordered.size)
    return np.repeat(places.take(starts) + (lengths - 1) / 2, lengths).reshape(ordered.shape)
