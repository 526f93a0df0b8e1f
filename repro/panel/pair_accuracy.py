"""Directional pair accuracy."""

import math

import numpy as np

from repro.panel.blocks import by_date
from repro.panel.cross_sections import cross_sections
from repro.panel.frames import Frame
from repro.panel.result import MetricResult, ResultBuilder
from repro.panel.sampling import USUAL_HORIZON
from repro.stats.concordance import count_pairs


def directional_pair_accuracy(
    data: Frame,
    forward_periods: int | None = None,
    factor_col: str = "factor",
    return_col: str = "forward_return",
    *,
    overlap_periods: int | None = None,
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> MetricResult:
    """Measure how often, of two assets on one date, the higher factor has the higher return.

    value = correct / comparable pairs, pooled over the sampled dates. That is
    (1 + gamma) / 2 for the gamma of Goodman and Kruskal (1954, JASA 49). A pair with equal
    factors or equal returns is not comparable; one tied in both is in all three tie counts.
    The factor and the forward return come from the same row, with no further lag.

    There is no test, because the pairs of a date share assets and shocks.

    Args:
        data: A pandas or polars frame with a row for each date and asset.
        forward_periods: The stride between sampled dates. The default is the horizon of the
            returns, and at least 5 if that had to be read from the data.
        factor_col: The column of scores.
        return_col: The column of forward returns.
        overlap_periods: How many dates one return spans. By default it is read from the data and
            from the column that `compute_forward_return` adds. 1 treats dates as independent.
        date_col: The column of dates.
        asset_col: The column of assets.

    Returns:
        The accuracy. `n_obs` counts the comparable pairs, and `metadata` the ties.
    """
    if forward_periods is not None and overlap_periods is None:
        overlap_periods = 1  # With a given stride and no test, the overlap decides nothing.
    sections = cross_sections(
        data,
        [factor_col, return_col],
        forward_periods,
        overlap_periods,
        date_col,
        asset_col,
        least_stride=USUAL_HORIZON,
    )
    places, counts = by_date(sections, count_pairs, least=2, fill=np.inf)
    counts = counts.reshape(-1, 5)
    correct, wrong, factor_ties, return_ties, both_ties = map(int, counts.sum(axis=0))
    comparable = counts[:, 0] + counts[:, 1]
    has_pairs = comparable > 0
    used = ResultBuilder(sections, places[has_pairs])
    accuracies = counts[has_pairs, 0] / comparable[has_pairs]
    pairs = correct + wrong
    metadata = {
        "n_pairs": pairs,
        "n_correct_pairs": correct,
        "factor_tie_pairs": factor_ties,
        "return_tie_pairs": return_ties,
        "both_tie_pairs": both_ties,
        "mean_per_date_accuracy": float(accuracies.mean()) if pairs else math.nan,
    }
    if not pairs:
        cause = "every pair is tied" if len(counts) else "no sampled date has two usable rows"
        return used.undefined(f"no comparable pair: {cause}", metadata)
    columns = {"value": accuracies, "n_pairs": comparable[has_pairs]}
    return used.untested(correct / pairs, pairs, columns, metadata)
