"""How well the order of each row of one matrix agrees with that row of another.

Row i holds `sizes[i]` finite values, and is filled up with +inf in both matrices.
"""

import numpy as np

from repro.stats.arrays import Flags, Floats, Ints
from repro.stats.inversions import count_inversions
from repro.stats.ranks import opens_run, sort_rows, sorted_ranks


def count_pairs(x: Floats, y: Floats, sizes: Ints) -> Ints:
    """Count each row's pairs that are concordant, discordant, tied in x, in y, and in both.

    A pair tied in both is also counted as tied in x and as tied in y. Follows Knight (1966,
    JASA 61): in the order of (x, y), the discordant pairs are the inversions of y.
    """
    sorted_x, sorted_y, link = _sort_both(x, y)
    x_opens, y_opens = opens_run(sorted_x), opens_run(sorted_y)
    x_ties, y_ties = _tied_pairs(x_opens), _tied_pairs(y_opens)
    filling = _pairs(x.shape[1] - sizes)  # The infinities tie with one another.
    if (x_ties > filling).any() or (y_ties > filling).any():
        permutations, both_ties = _break_ties(
            _dense_ranks(x_opens).take(link), _dense_ranks(y_opens)
        )
    else:
        places = np.arange(x.shape[1])
        permutations, both_ties = link - link.min(axis=1, keepdims=True), filling
        np.copyto(permutations, places, where=places >= sizes[:, None])
    ties = np.array([x_ties, y_ties, both_ties]) - filling
    discordant = count_inversions(permutations)
    concordant = _pairs(sizes) - discordant - ties[0] - ties[1] + ties[2]
    return np.array([concordant, discordant, *ties]).T


def spearman(x: Floats, y: Floats, sizes: Ints) -> Floats:
    """Compute each row's rank correlation (Spearman, 1904), or NaN if the row does not vary."""
    sorted_x, sorted_y, link = _sort_both(x, y)
    a, b = _centred_ranks(sorted_x, sizes).take(link), _centred_ranks(sorted_y, sizes)
    scale = np.sqrt(np.einsum("ij,ij->i", a, a) * np.einsum("ij,ij->i", b, b))
    return np.asarray(np.einsum("ij,ij->i", a, b) / np.where(scale > 0, scale, np.nan))


def _sort_both(x: Floats, y: Floats) -> tuple[Floats, Floats, Ints]:
    """Sort the rows of both matrices, and link them.

    The link gives, for each entry of sorted y, the flat position of its partner in sorted x.
    """
    sorted_x, order = sort_rows(x)
    return sorted_x, *sort_rows(y.take(order))


def _centred_ranks(ordered: Floats, sizes: Ints) -> Floats:
    """Return average ranks less their row's mean, with 0 in the cells that only pad a row."""
    ranks = sorted_ranks(ordered) - (sizes[:, None] + 1) / 2
    ranks[ordered == np.inf] = 0
    return ranks


def _dense_ranks(opens: Flags) -> np.ndarray:
    """Number each row's runs of equal values from 0, given where they open."""
    ranks: np.ndarray = opens.cumsum(
        axis=1, dtype=np.int32 if opens.shape[1] <= 2**15 else np.int64
    )
    ranks -= 1
    return ranks


def _tied_pairs(opens: Flags) -> Ints:
    """Count each row's pairs that lie within one run of equal values."""
    rows, width = opens.shape
    if opens.all():
        return np.zeros(rows, dtype=np.int64)
    starts = np.flatnonzero(opens)
    lengths = np.diff(starts, append=opens.size)
    squares = np.add.reduceat(lengths * lengths, starts.searchsorted(np.arange(rows) * width))
    return np.asarray((squares - width) // 2)


def _break_ties(x_ranks: np.ndarray, y_ranks: np.ndarray) -> tuple[np.ndarray, Ints]:
    """Build permutations whose inversions are the discordant pairs; count pairs tied in both.

    Two ranks are packed into one integer, so that a plain sort orders by the first and then by
    the second: once by (x, y), and once by y and the place in that order.
    """
    width = x_ranks.shape[1]
    bits = (width - 1).bit_length()
    low_bits = 2**bits - 1
    joint = x_ranks << bits | y_ranks
    joint.sort(axis=1)
    placed = (joint & low_bits) << bits | np.arange(width, dtype=joint.dtype)
    placed.sort(axis=1)
    return placed & low_bits, _tied_pairs(opens_run(joint))


def _pairs(sizes: Ints) -> Ints:
    return sizes * (sizes - 1) // 2
