"""The information coefficient."""

import numpy as np

from repro.panel.blocks import by_date
from repro.panel.frames import Frame
from repro.panel.result import MetricResult, UsedDates
from repro.panel.sections import cross_sections
from repro.stats.concordance import spearman


def ic(
    data: Frame,
    forward_periods: int | None = None,
    factor_col: str = "factor",
    return_col: str = "forward_return",
    *,
    overlap_periods: int | None = None,
) -> MetricResult:
    """Measure and test the information coefficient: the mean rank correlation on a date.

    It is Spearman's (1904) correlation of the factor and the forward return across assets.

    Equal values share their average rank. The mean is over the sampled dates on which both columns
    vary, and `n_obs` counts those T dates. t = mean / (sd / sqrt(T)), with ddof 1, and the p-value
    is two-sided on T - 1 degrees of freedom. If the sampled returns overlap, the error and its
    degrees of freedom allow for that.

    Args:
        data: A pandas or polars frame with a row for each `date` and `asset_id`.
        forward_periods: The stride between sampled dates. The default is the horizon of the
            returns, and at least 5 if that had to be read from the data.
        overlap_periods: The dates that one return spans. By default it is read from the data and
            from the column that `compute_forward_return` adds. 1 treats dates as independent.
    """
    sections = cross_sections(data, forward_periods, [factor_col, return_col], overlap_periods)
    places, correlations = by_date(sections, spearman, least=2, fill=np.inf)
    varies = ~np.isnan(correlations)
    used = UsedDates(sections, places[varies])
    if not varies.any():
        return used.undefined("on no sampled date do both the factor and the return vary")
    return used.mean({"value": correlations[varies]}, {})
