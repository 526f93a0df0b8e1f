"""How many dates each forward return spans, and so how far the returns overlap.

A return over h dates shares all but one of its steps with the next date's. So its change from one
date to the next is the step that enters less the step that leaves, and the step that enters now
leaves h dates later. Those changes therefore have an autocorrelation of -1/2 at lag h, and none at
other lags. Neither an asset's own mean nor a trend gives that *dip*.
"""

from collections.abc import Iterator

import numpy as np
from scipy.fft import next_fast_len
from scipy.special import stdtr

from repro.panel.frames import OVERLAP, Frame, column
from repro.panel.index import PanelIndex
from repro.stats.arrays import Floats, whole_number

# The search starts on a few dates and assets, and widens only while it finds nothing.
_FIRST_DATES, _FIRST_ROWS, _ASSETS = 32, 2000, 64
_LEAST_PAIRS = 100
_LEVEL = 1e-4  # The chance of seeing a correlation at one lag where there is none.
_DIP = -0.4  # Of the -1/2, at a lag and its lower neighbour together.
_SPILL = -0.1  # At the lag after the dip, where a return ends between two dates of the panel.
_PERSISTENT, _FADED, _WANDERING = 0.25, 0.05, 0.8  # Autocorrelations of the returns themselves.
_LINGERING = 0.15  # Likewise, at the lag of a dip, where a pure overlap leaves 0.


def carried_horizon(data: Frame) -> int | None:
    """Read the horizon that `compute_forward_return` wrote into the frame, if it is there."""
    if OVERLAP not in data.columns:
        return None
    longest = column(data, OVERLAP).largest()
    return None if longest is None else whole_number(int(longest), f"column {OVERLAP!r}")


def find_horizon(index: PanelIndex, returns: Floats, carried: int | None) -> int:
    """Find how many of the panel's dates a return spans. It is 1 if the returns do not overlap.

    The data outrank the horizon that the frame carries, which goes stale when dates are filtered
    out or the returns are replaced. Returns that never stop overlapping span all the dates.
    """
    table, spacing, least = np.empty((0, 0)), 1, 1
    for table in _widening_tables(index, returns, carried or 1):
        is_whole = len(table) == len(index.groups.sizes)
        table, spacing = _without_gaps(table)
        if lag := _dip_lag(table, is_whole):
            seen = lag * spacing if lag > 1 else 1
            if carried and abs(seen - carried) <= carried / 10:
                return carried
            if not _persists_beyond(table, lag, is_whole):
                return seen
            least = seen
    faded = _fading_lag(table, bool((returns < 0).any() and (returns > 0).any()))
    return max(least, carried or (faded * spacing if faded > 1 else 1))


def _widening_tables(index: PanelIndex, returns: Floats, horizon: int) -> Iterator[Floats]:
    """Yield date x asset tables of returns, on ever more dates and last on all of them."""
    sizes = index.groups.sizes
    if sizes.sum() < _LEAST_PAIRS:
        return
    width = min(int(sizes[len(sizes) // 2]), _ASSETS)
    length = max(_FIRST_DATES, _FIRST_ROWS // width, 3 * horizon)
    while 2 * length < len(sizes):
        start = (len(sizes) - length) // 2
        yield _table(index, returns, slice(start, start + length))
        length *= 4
    yield _table(index, returns, slice(None))


def _table(index: PanelIndex, returns: Floats, dates: slice) -> Floats:
    """Tabulate the returns on these dates of the assets that have the most; NaN for none."""
    rows, sizes = index.rows_on(dates), index.groups.sizes[dates]
    assets, values = index.assets_of(rows), returns[rows]
    known = np.isfinite(values) & (assets >= 0)
    counts = np.bincount(assets[known], minlength=1)
    chosen = np.argsort(-counts, kind="stable")[: min(_ASSETS, np.count_nonzero(counts))]
    column_of = np.full(assets.max() + 2, -1)
    column_of[chosen] = np.arange(len(chosen))
    columns = column_of[assets]
    kept = np.flatnonzero(known & (columns >= 0))
    table = np.full((len(sizes), len(chosen)), np.nan)
    table[sizes.cumsum().searchsorted(kept, "right"), columns[kept]] = values[kept]
    return table


def _without_gaps(table: Floats) -> tuple[Floats, int]:
    """Remove the gaps of assets that have a return only every few dates, such as once a week.

    Returns the table, and the usual number of dates from one of its rows to the next.
    """
    known = ~np.isnan(table)
    if 10 * np.count_nonzero(known[1:] & known[:-1]) >= np.count_nonzero(known):
        return table, 1
    steps = np.diff(np.nonzero(known.T)[1])
    if not (steps > 0).any():
        return table, 1
    order = np.argsort(~known, axis=0, kind="stable")[: known.sum(axis=0).max()]
    return np.take_along_axis(table, order, axis=0), int(np.median(steps[steps > 0]))


def _persists_beyond(table: Floats, lag: int, is_whole: bool) -> bool:
    """Whether the returns still clearly resemble those `lag` dates earlier.

    The dip at that lag then comes from only a part of them, such as noise in the prices or the
    shortest of several horizons that were blended. An asset's own mean is no such resemblance, but
    only the whole panel is long enough to subtract it without hiding a slow overlap.
    """
    known = ~np.isnan(table)
    means = table.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    values = _standardised(table - means if is_whole else table, known)
    pairs = int(np.count_nonzero(known[lag:] & known[:-lag])) or 1
    linked = np.vdot(values[lag:], values[:-lag]) / pairs
    least = max(_LINGERING, 3 * (lag / pairs) ** 0.5)
    return bool(linked > least * np.vdot(values, values) / np.count_nonzero(known))


def _dip_lag(table: Floats, is_whole: bool) -> int | None:
    """Find the lag at which the changes in the returns clearly correlate at about -1/2.

    That correlation is the sign of an overlap. Returns None if no lag has it.
    """
    changes = _Autocorrelations(table[1:] - table[:-1])
    correlations = changes.autocorrelations
    lag = int(correlations.argmin())
    if not 0 < lag < len(correlations) - 1:
        return None
    before, at, after = correlations[lag - 1 : lag + 2]
    if at + min(before, after, 0) > _DIP or not changes.is_clear(lag):
        return None
    if after > _SPILL:
        return lag
    if changes.is_clear(lag + 1):
        return lag + 1
    return lag if is_whole else None


def _fading_lag(table: Floats, has_both_signs: bool) -> int:
    """Find the lag at which the returns stop resembling their past, where no dip shows it.

    Ranks and signs of returns are such, and so are returns over more than half of the panel. A
    column that keeps one sign and never fades is a level, such as investment, and not a return.
    """
    levels = _Autocorrelations(table)
    correlations = levels.autocorrelations
    if len(correlations) < 2 or correlations[1] < _PERSISTENT or not levels.is_clear(1):
        return 1
    if len(faded := np.flatnonzero(correlations < _FADED)):
        return int(faded[0])
    return len(table) if has_both_signs and correlations[1] > _WANDERING else 1


class _Autocorrelations:
    """Columns of values in time order, with gaps, and their pooled autocorrelations.

    `autocorrelations` are those of the standardised values, from lag 0 to half the dates.
    """

    def __init__(self, table: Floats) -> None:
        known = ~np.isnan(table)
        self.values = _standardised(table, known)
        self.autocorrelations = np.zeros(1)
        if self.values.any():
            self.pairs = _lagged_products(known).round()
            moments = _lagged_products(self.values) / np.maximum(self.pairs, 1)
            enough = self.pairs >= min(_LEAST_PAIRS, self.pairs[0] / 4)
            self.autocorrelations = np.where(enough, moments / moments[0], 0)

    def is_clear(self, lag: int) -> bool:
        """Whether the correlation at this lag is beyond chance, by a t-test over the dates."""
        products = np.einsum("ij,ij->i", self.values[lag:], self.values[:-lag])
        products = products[products != 0]
        if self.pairs[lag] < _LEAST_PAIRS or len(products) < 4 or not products.std():
            return False
        t = abs(products.mean()) / products.std() * (len(products) - 1) ** 0.5
        return bool(stdtr(len(products) - 1, -t) < _LEVEL)


def _standardised(table: Floats, known: np.ndarray) -> Floats:
    """Subtract the mean of each date with several assets, then scale and clip each column.

    No one shock, asset or outlier then decides a correlation. Unknown values become 0.
    """
    values, present = np.where(known, table, 0), known.sum(axis=1)
    means = np.where(present > 2, values.sum(axis=1) / np.maximum(present, 1), 0)
    np.subtract(values, means[:, None], out=values, where=known)
    scale = np.sqrt(np.square(values).sum(axis=0) / np.maximum(known.sum(axis=0), 1))
    return np.asarray((values / np.where(scale > 0, scale, 1)).clip(-4, 4))


def _lagged_products(values: np.ndarray) -> Floats:
    """Sum values[t] * values[t + lag] over all columns, for each lag up to half the rows."""
    lags = len(values) // 2 + 2
    length = next_fast_len(len(values) + lags, real=True)
    spectrum = np.fft.rfft(values, length, axis=0)
    return np.fft.irfft(np.square(np.abs(spectrum)).sum(axis=1), length)[:lags]
