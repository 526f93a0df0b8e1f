"""Checks on numbers, and the arithmetic of returns."""

import numpy as np
import pandas as pd

from repro.stats.arrays import Floats, Ints, ratio


def as_floats(data: pd.DataFrame | pd.Series, what: str) -> Floats:
    """Convert the values to floats, with NaN for a missing one. May share memory with `data`."""
    return floats_and_gaps(data, what)[0]


def floats_and_gaps(data: pd.DataFrame | pd.Series, what: str) -> tuple[Floats, bool]:
    """Convert the values as `as_floats` does, and tell whether any is missing."""
    values = np.asarray(data.values)
    if values.dtype.kind in "mMc":
        raise ValueError(f"{what} must hold real numbers, not {values.dtype}")
    try:
        if values.dtype == object:
            values = np.where(pd.isna(values), np.nan, values)
        floats = values.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must hold only numbers: {error}") from None
    if np.isfinite(sum_of_squares(floats)):  # One pass rules out both NaN and infinity.
        return floats, False
    if np.isinf(floats).any():
        row = data.index[np.argwhere(np.isinf(floats))[0][0]]
        raise ValueError(f"{what} has an infinity at {row}; write a missing value as NaN")
    return floats, has_gaps(floats)


def has_gaps(values: Floats) -> bool:
    """Whether any value is NaN, found in one pass and with no temporary array."""
    return bool(np.isnan(sum_of_squares(values) if values.flags.forc else values.min(initial=0)))


def has_infinity(values: Floats) -> bool:
    """Whether any value is infinite. The sum, which is quicker, rules it out for most arrays."""
    return bool(not np.isfinite(sum_of_squares(values)) and np.isinf(values).any())


def sum_of_squares(values: Floats) -> float:
    """Sum the squares of all the values, with no temporary array."""
    flat = values.ravel(order="K")
    return float(np.vdot(flat, flat))


def compound(returns: Floats, horizon: int) -> Floats:
    """Compound each run of h rows: row t is (1 + r[t]) ... (1 + r[t + h - 1]) - 1.

    A run that holds a NaN is NaN. Runs double in length, so the work grows with log h.
    """
    if horizon == 1:
        return returns
    runs = max(len(returns) - horizon + 1, 0)
    total, growth, covered = np.ones((runs, returns.shape[1])), 1 + returns, 0
    for bit in range(horizon.bit_length()):
        length = 1 << bit
        if horizon & length:
            total *= growth[covered : covered + runs]
            covered += length
        if covered < horizon:
            growth = growth[:-length] * growth[length:]
    return total - 1


def column_means(values: Floats) -> Floats:
    """Average each column, skipping NaN. An empty column gives NaN."""
    if len(values) and not has_gaps(values):
        return np.asarray(values.mean(axis=0))
    present = ~np.isnan(values)
    return ratio(np.where(present, values, 0).sum(axis=0), present.sum(axis=0))


def range_sums(values: Floats, starts: Ints, stops: Ints) -> Floats:
    """Sum the rows from each start to its stop. A range that ends before it starts is empty."""
    running = np.zeros((len(values) + 1, values.shape[1]))
    np.cumsum(values, axis=0, out=running[1:])
    stops = np.maximum(stops, 0)
    return np.asarray(running[stops] - running[np.minimum(starts, stops)])


def training_means(returns: Floats, trained_on: Ints, horizon: int) -> Floats:
    """Average the h-period returns that lie within each (start, stop) of `trained_on`."""
    runs = compound(returns, horizon)
    present = ~np.isnan(runs)
    starts, stops = trained_on[:, 0], trained_on[:, 1] - horizon + 1
    totals = range_sums(np.where(present, runs, 0), starts, stops)
    return ratio(totals, range_sums(present.astype(np.float64), starts, stops))
