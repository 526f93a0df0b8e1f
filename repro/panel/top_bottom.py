"""The return of the top k assets less that of the bottom k."""

from functools import partial

import numpy as np

from repro.panel.blocks import by_date
from repro.panel.cross_sections import cross_sections
from repro.panel.frames import Frame
from repro.panel.result import MetricResult, ResultBuilder
from repro.stats.arrays import Floats, Ints, whole_number


def k_spread(
    data: Frame,
    forward_periods: int | None = None,
    factor_col: str = "factor",
    return_col: str = "forward_return",
    k: int = 5,
    *,
    overlap_periods: int | None = None,
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> MetricResult:
    """Measure and test the mean return of the k highest factors less that of the k lowest.

    Assets tied at the edge of a leg share its remaining places equally, which gives the mean
    over all ways to break the tie. The spread is averaged over the sampled dates with at least
    2k assets, and is tested as in `ic`.

    Args:
        data: A pandas or polars frame with a row for each date and asset.
        forward_periods: The stride between sampled dates. The default is the horizon of the
            returns, so every date is used unless they overlap.
        factor_col: The column of scores.
        return_col: The column of forward returns.
        k: The number of assets in each leg.
        overlap_periods: How many dates one return spans. By default it is read from the data and
            from the column that `compute_forward_return` adds. 1 treats dates as independent.
        date_col: The column of dates.
        asset_col: The column of assets.

    Returns:
        The mean spread and its test. `n_obs` counts the dates.
    """
    k = whole_number(k, "k")
    sections = cross_sections(
        data, [factor_col, return_col], forward_periods, overlap_periods, date_col, asset_col
    )
    places, spreads = by_date(sections, partial(_spreads, k=k), least=2 * k, fill=np.nan)
    used = ResultBuilder(sections, places)
    if not len(spreads):
        return used.undefined(f"no sampled date has the {2 * k} assets that k={k} needs", {"k": k})
    return used.mean({"value": spreads}, {"k": k})


def _spreads(factors: Floats, returns: Floats, sizes: Ints, k: int) -> Floats:
    """The spread on each date of a block."""
    ordered = np.sort(factors, axis=1)
    low, high = ordered[:, k - 1, None], ordered[np.arange(len(sizes)), sizes - k, None]
    weights = _leg(factors > high, factors == high, k) - _leg(factors < low, factors == low, k)
    terms = weights * returns
    terms[np.isnan(returns)] = 0
    terms.sort(axis=1)  # So that not even the rounding of the sum depends on the row order.
    return np.asarray(terms.sum(axis=1) / k)


def _leg(inside: np.ndarray, on_edge: np.ndarray, k: int) -> Floats:
    """Give each asset its share of a place in a leg: 1 inside, and less in a tie on the edge."""
    share = (k - inside.sum(axis=1)) / on_edge.sum(axis=1)
    return np.asarray(np.where(on_edge, share[:, None], inside))
