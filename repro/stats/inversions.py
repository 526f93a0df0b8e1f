"""Inversions of many permutations at once."""

import math

import numpy as np

from repro.stats.arrays import Ints

_LEAF = 32  # Up to this length, comparing every pair of bytes beats another split.


def count_inversions(permutations: np.ndarray) -> Ints:
    """Count the pairs i < j with p[i] > p[j] in each row p, a permutation of 0 ... n-1.

    Each step splits every row into its low and its high values, keeping their order. The
    inversions between the two halves follow from where the low values stood, and those within
    a half are left to the next step. That is O(n) a step, and O(n log n) in all.
    """
    rows, width = permutations.shape
    counts = np.zeros(rows, dtype=np.int64)
    if not permutations.size:
        return counts
    steps = ((width - 1) // _LEAF).bit_length()
    parts = _extended(permutations, math.ceil(width / 2**steps) * 2**steps)
    for _ in range(steps):
        parts, between = _split(parts)
        counts += between.reshape(-1, rows).sum(axis=0)
    counts += _compare_all(parts).reshape(-1, rows).sum(axis=0)
    return counts


def _extended(permutations: np.ndarray, width: int) -> np.ndarray:
    """Pad the permutations to `width` without adding inversions, in the smallest type."""
    rows, used = permutations.shape
    longer = np.empty((rows, width), dtype=np.min_scalar_type(width))
    longer[:, :used] = permutations
    longer[:, used:] = np.arange(used, width)
    return longer


def _split(parts: np.ndarray) -> tuple[np.ndarray, Ints]:
    """Split each row into its low and its high values, and count the inversions between the two.

    The halves come back as rows of their own: first all the low ones, and then the high ones.
    """
    rows, width = parts.shape
    half = width // 2
    is_low = parts.ravel() < half
    low, high = is_low.nonzero()[0].reshape(rows, half), (~is_low).nonzero()[0].reshape(rows, half)
    sum_if_sorted = np.arange(rows) * (width * half) + half * (half - 1) // 2
    halves = np.concatenate([parts.take(low), parts.take(high) - parts.dtype.type(half)])
    return halves, np.einsum("ij->i", low) - sum_if_sorted


def _compare_all(parts: np.ndarray) -> Ints:
    """Count the inversions of short rows by comparing every pair."""
    places = np.ascontiguousarray(parts.T, dtype=np.uint8)
    larger_before = np.zeros_like(places)
    for gap in range(1, len(places)):
        larger_before[gap:] += (places[:-gap] > places[gap:]).view(np.uint8)
    return np.asarray(larger_before.sum(axis=0, dtype=np.uint16), dtype=np.int64)
