"""The directional hit rate."""

from typing import Any

import numpy as np

from repro.panel.cross_sections import CrossSections, cross_sections
from repro.panel.dates import first_rows
from repro.panel.frames import Frame
from repro.panel.result import MetricResult, ResultBuilder
from repro.stats.arrays import Floats, Ints


def directional_hit_rate(
    data: Frame,
    forward_periods: int | None = None,
    factor_col: str = "factor",
    return_col: str = "forward_return",
    *,
    overlap_periods: int | None = None,
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> MetricResult:
    """Measure and test the share of rows whose factor and forward return have the same sign.

    Pools the sampled dates. A row with a zero on either side is left out, and
    `n_obs` counts the N others. Let x and y be 1 for a positive factor and return, with means p
    and q. Independent signs would hit at the rate pq + (1 - p)(1 - q), and the excess over that
    is the mean of 2 (x - p)(y - q) (Pesaran and Timmermann, 1992, JBES 10).

    The test is of that excess, with errors clustered by date (Liang and Zeger, 1986, Biometrika
    73): if u sums a date's deviations from the mean, the variance is T / (T - 1) * sum(u^2) / N^2.
    The p-value is two-sided on T - 1 degrees of freedom, and allows for overlap as in `ic`.

    Args:
        data: A pandas or polars frame with a row for each date and asset.
        forward_periods: The stride between sampled dates. The default is the horizon of the
            returns, so every date is used unless they overlap.
        factor_col: The column of scores.
        return_col: The column of forward returns.
        overlap_periods: How many dates one return spans. By default it is read from the data and
            from the column that `compute_forward_return` adds. 1 treats dates as independent.
        date_col: The column of dates.
        asset_col: The column of assets.

    Returns:
        The hit rate and its test. `metadata` has `n_hits` and `expected_hit_rate`.
    """
    sections = cross_sections(
        data, [factor_col, return_col], forward_periods, overlap_periods, date_col, asset_col
    )
    places, counts = _sign_counts(sections)
    used = ResultBuilder(sections, places)
    total, factors_up, returns_up, all_up = map(int, counts.sum(axis=1))
    details: dict[str, Any] = {"dropped_rows_zero": int(sections.sizes.sum()) - total}
    if not total:
        return used.undefined("no sampled row has a non-zero factor and return", details)
    rows, factor_up, return_up, both_up = counts
    columns = {"value": (rows - factor_up - return_up + 2 * both_up) / rows, "n_assets": rows}
    hits = total - factors_up - returns_up + 2 * all_up
    p, q = factors_up / total, returns_up / total
    details |= {"n_hits": hits, "expected_hit_rate": p * q + (1 - p) * (1 - q)}
    if p in (0, 1) or q in (0, 1):
        details["reason"] = "no test: the factor or the return has only one sign"
        return used.untested(hits / total, total, columns, details)
    return used.tested(hits / total, total, _excesses(counts), columns, details)


def _excesses(counts: Ints) -> Floats:
    """Build a series by date whose mean and plain error are the excess hit rate and its error.

    It works in whole multiples of 1 / N^2, so that dates which agree exactly leave no rounding.
    """
    rows, factor_up, return_up, both_up = counts.astype(np.float64)
    n, x, y, xy = map(float, counts.sum(axis=1))
    covariance = xy * n - x * y
    scores = n * (n * both_up - y * factor_up - x * return_up) + x * y * rows
    return np.asarray(2 * (covariance + (scores - covariance * rows) * len(rows) / n) / n**2)


def _sign_counts(sections: CrossSections) -> tuple[Ints, Ints]:
    """Count signs on each date that has a row with no zero. Returns the dates and the counts.

    The counts are of all of them, and of those with a positive factor, a positive return, and both.
    """
    factors, returns = sections.columns
    signed = (factors != 0) & (returns != 0)
    factor_up, return_up = (factors > 0) & signed, (returns > 0) & signed
    places = np.flatnonzero(sections.sizes)
    starts = first_rows(sections.sizes)[places]
    narrow = np.min_scalar_type(sections.sizes.max(initial=0))
    flags = signed, factor_up, return_up, factor_up & return_up
    sums = [np.add.reduceat(flag.view(np.uint8), starts, dtype=narrow) for flag in flags]
    return places[sums[0] > 0], np.array(sums, dtype=np.int64).compress(sums[0] > 0, axis=1)
