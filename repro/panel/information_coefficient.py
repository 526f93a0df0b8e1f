"""The information coefficient."""

import numpy as np

from repro.panel.blocks import by_date
from repro.panel.cross_sections import cross_sections
from repro.panel.frames import Frame
from repro.panel.result import MetricResult, ResultBuilder
from repro.stats.concordance import spearman


def ic(
    data: Frame,
    forward_periods: int | None = None,
    factor_col: str = "factor",
    return_col: str = "forward_return",
    *,
    overlap_periods: int | None = None,
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> MetricResult:
    """Measure and test the information coefficient: the mean rank correlation on a date.

    It is Spearman's (1904) correlation of the factor and the forward return across assets.

    Equal values share their average rank. The mean is over the T sampled dates on which both
    columns vary. t = mean / (sd / sqrt(T)), with ddof 1, and the p-value is two-sided on T - 1
    degrees of freedom. If the sampled returns overlap, the error and its degrees of freedom allow
    for that.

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
        The mean correlation and its test. `n_obs` is T.
    """
    sections = cross_sections(
        data, [factor_col, return_col], forward_periods, overlap_periods, date_col, asset_col
    )
    places, correlations = by_date(sections, spearman, least=2, fill=np.inf)
    varies = ~np.isnan(correlations)
    used = ResultBuilder(sections, places[varies])
    if not varies.any():
        return used.undefined("on no sampled date do both the factor and the return vary")
    return used.mean({"value": correlations[varies]}, {})
