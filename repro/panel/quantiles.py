"""Mean returns by quantile of the factor, and the spread between the outer two."""

from functools import partial

import numpy as np

from repro.panel.blocks import by_date
from repro.panel.cross_sections import cross_sections
from repro.panel.frames import Frame
from repro.panel.result import MetricResult, ResultBuilder
from repro.stats.arrays import Floats, whole_number
from repro.stats.ranks import opens_run, sort_rows


def quantile_spread(
    data: Frame,
    forward_periods: int | None = None,
    factor_col: str = "factor",
    return_col: str = "forward_return",
    quantiles: int = 5,
    *,
    weight_col: str | None = None,
    overlap_periods: int | None = None,
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> MetricResult:
    """Measure and test the mean return of the factor's top quantile less that of its bottom one.

    On each sampled date with n >= `quantiles` assets, the asset in place i = 0 ... n - 1 from the
    lowest factor falls into quantile floor(i * quantiles / n) + 1. Tied assets share their places
    equally. The spread is tested as in `ic`.

    Args:
        data: A pandas or polars frame with a row for each date and asset.
        forward_periods: The stride between sampled dates. The default is the horizon of the
            returns, so every date is used unless they overlap.
        factor_col: The column of scores.
        return_col: The column of forward returns.
        quantiles: The number of groups.
        weight_col: A column of positive weights. By default assets count equally.
        overlap_periods: How many dates one return spans. By default it is read from the data and
            from the column that `compute_forward_return` adds. 1 treats dates as independent.
        date_col: The column of dates.
        asset_col: The column of assets.

    Returns:
        The mean spread and its test. `metadata` has each quantile's mean return as `q1`, `q2` and
        so on, and `per_date` has their series.
    """
    quantiles = whole_number(quantiles, "quantiles", least=2)
    names = [factor_col, return_col] if weight_col is None else [factor_col, weight_col, return_col]
    sections = cross_sections(data, names, forward_periods, overlap_periods, date_col, asset_col)
    if weight_col is not None and (sections.columns[1] <= 0).any():
        raise ValueError(f"column {weight_col!r} has weights that are not positive; drop them")
    measure = partial(_quantile_means, quantiles=quantiles)
    places, means = by_date(sections, measure, least=quantiles, fill=np.inf)
    used, details = ResultBuilder(sections, places), {"quantiles": quantiles}
    if not len(places):
        return used.undefined(f"no sampled date has {quantiles} assets", details)
    columns = {f"q{number}": series for number, series in enumerate(means.T, 1)}
    averages = {name: float(series.mean()) for name, series in columns.items()}
    return used.mean({"value": means[:, -1] - means[:, 0], **columns}, details | averages)


def _quantile_means(*block: np.ndarray, quantiles: int) -> Floats:
    """Average the returns in each quantile of each date.

    `block` is the factors, the weights if any, the returns and the sizes.
    """
    factors, *weights, returns, sizes = block
    ordered, order = sort_rows(factors)
    ties = np.flatnonzero(opens_run(ordered))
    tie_sizes = np.diff(ties, append=ordered.size)
    edges = np.ceil(np.outer(sizes, np.arange(quantiles + 1)) / quantiles).astype(np.int64)
    starts = (edges[:, :-1] + np.arange(len(sizes))[:, None] * ordered.shape[1]).ravel()

    def totals(values: Floats) -> Floats:
        values = np.where(ordered < np.inf, values.take(order), 0).ravel()
        if len(ties) < len(values):
            values = (np.add.reduceat(values, ties) / tie_sizes).repeat(tie_sizes)
        return np.add.reduceat(values, starts).reshape(-1, quantiles)

    if weights:
        return totals(weights[0] * returns) / totals(weights[0])
    return totals(returns) / np.diff(edges)
