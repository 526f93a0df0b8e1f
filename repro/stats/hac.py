"""Autocorrelation, and standard errors that allow for it."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import dct, next_fast_len

from repro.stats.arrays import Floats, finite_columns, is_flat, whole_number

# Faster waves understate the error: with 2, a 5% test of 63-day returns on 750 dates rejects 7%.
_OVERLAPS_A_WAVE = 3
_LONG = 10_000


def newey_west_error(values: ArrayLike, lags: int) -> float:
    """Compute Newey and West's (1987) standard error of the mean of T values in time order.

    Its square is (g[0] + 2 * sum((1 - j / (lags + 1)) * g[j] for j in 1 ... lags)) / T, where
    the autocovariance g[j] is divided by T. There is no small-sample correction.

    Args:
        values: One series in time order, with no gap.
        lags: The last lag that has a weight, from 0 to T - 1.

    Returns:
        The standard error.
    """
    series = _one_series(values)
    _check_lags(lags, len(series))
    gaps = series - series.sum() / len(series)
    cross = sum((1 - j / (lags + 1)) * gaps[j:].dot(gaps[:-j]) for j in range(1, lags + 1))
    return math.sqrt(max(gaps.dot(gaps) + 2 * cross, 0)) / len(gaps)


def newey_west_law(periods: int, lags: int, overlap: float) -> tuple[float, float]:
    """Work out how Newey and West's t behaves on returns that each span `overlap` of the periods.

    Returns (share, df), for which t * sqrt(share) is close to Student's t on df degrees of freedom.
    `share` is the part of the true variance that the estimate finds on average: Bartlett's weights
    discount the very lags that overlap, and the estimated mean takes some more (Kiefer and
    Vogelsang, 2005). `df` matches the estimate's spread (Satterthwaite, 1946).
    """
    weights, correlations = _triangle(lags + 1), _triangle(overlap)
    smoothed = np.convolve(weights, correlations)
    at_lag_0, bandwidth = smoothed[len(smoothed) // 2], (lags + 1) / periods
    share = at_lag_0 / correlations.sum() * (1 - bandwidth + bandwidth**2 / 3)
    return float(share), float(periods * at_lag_0**2 / (smoothed @ smoothed))


def _triangle(width: float) -> Floats:
    """Return 1 - |j| / width for each whole j at which that is positive."""
    last = math.ceil(width) - 1
    return np.asarray(1 - np.abs(np.arange(-last, last + 1)) / width)


def autocorrelation(values: ArrayLike, lag: int = 1) -> float:
    """Correlate a series with itself `lag` periods before. NaN if it does not vary.

    Deviations are from the mean of the whole series, and their products are divided by the whole
    sum of squares (Box and Jenkins, 1976).

    Args:
        values: One series in time order, with no gap.
        lag: How many periods back to look.

    Returns:
        The correlation.
    """
    series = _one_series(values)
    _check_lags(whole_number(lag, "lag"), len(series))
    mean = series.sum() / len(series)
    gaps = series - mean
    squares = gaps.dot(gaps)
    if is_flat(math.sqrt(squares / len(gaps)), mean, 1):
        return math.nan
    return float(gaps[lag:].dot(gaps[:-lag]) / squares)


def cosine_terms(periods: int, overlap: float) -> int:
    """Count the cosine waves that are slow enough for returns that span `overlap` periods."""
    return int(periods / (_OVERLAPS_A_WAVE * overlap))


def cosine_error(values: Floats, terms: int) -> float:
    """Estimate the standard error of a mean from the `terms` slowest cosines in its series.

    The mean over this error is Student's t on `terms` degrees of freedom, provided that the
    series forgets its past much faster than the fastest of those waves turns (Lazarus, Lewis,
    Stock and Watson, 2018, JBES 36).
    """
    periods, gaps = len(values), values - values.sum() / len(values)
    if periods > _LONG and (width := periods // (8 * terms)) > 1:
        # The fastest wave hardly turns within a sixteenth of its cycle, so such sums serve as well.
        width = periods / next_fast_len(periods // width, real=True)
        gaps = np.add.reduceat(gaps, np.arange(0, periods - width / 2, width).astype(np.int64))
    waves = dct(gaps, norm="ortho")[1 : terms + 1]
    return math.sqrt(waves @ waves * len(gaps) / terms) / periods


def bartlett_products(series: Floats, lags: int) -> Floats:
    """Compute the Newey-West matrix of several series, without dividing by their length.

    That is the sum of (1 - |s - t| / (lags + 1)) x[s] x[t]' over dates at most `lags` apart. x[t]
    is column t of `series`. The weight is the share of windows of lags + 1 dates that hold both s
    and t, so one product of moving sums serves for any number of lags.
    """
    count, periods = series.shape
    _check_lags(lags, periods)
    if not lags:
        return np.asarray(series @ series.T)
    totals = series.cumsum(axis=1)
    windows = np.empty((count, periods + lags))
    windows[:, :periods] = totals
    windows[:, periods:] = totals[:, -1:]
    windows[:, lags + 1 :] -= totals[:, :-1]
    return np.asarray(windows @ windows.T / (lags + 1))


def _one_series(values: ArrayLike) -> Floats:
    series = finite_columns(values, "values")
    if series.shape[1] != 1:
        raise ValueError(f"values must be one series, not {series.shape[1]}")
    return series[:, 0]


def _check_lags(lags: int, periods: int) -> None:
    if not 0 <= lags < periods:
        raise ValueError(f"lags must be at least 0 and below the {periods} periods: {lags}")
