"""How much a portfolio trades, and what that costs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from repro.pricing.backtest.hashing import config_hash
from repro.pricing.backtest.outputs import (
    WeightsOutput,
    calendar_of,
    cells,
    filled_returns,
    positions_of,
)
from repro.pricing.labels import distinct_dates, locate
from repro.pricing.returns import as_floats, has_gaps
from repro.stats.arrays import Floats, Ints, row_blocks


def turnover(
    output: WeightsOutput,
    risk_free: float | pd.Series = 0,
    *,
    missing_return: float = 0.0,
    rescale: bool = False,
) -> pd.Series:
    """Compute each date's purchases plus sales, as a share of wealth.

    The portfolio of t replaces that of h dates before, whose weights w have drifted with their
    returns r to w (1 + f + r) / (1 + f + w'r).

    Args:
        output: The output of a portfolio backtest.
        risk_free: The one-period rate f, as a number or a Series by date. Give it if the returns
            are in excess of it.
        missing_return: What a held asset earns when its return is missing. NaN makes the next trade
            unknown.
        rescale: Divide the drifted weights by their sum and not by wealth, as DeMiguel, Garlappi
            and Uppal (2009) do.

    Returns:
        The turnover by date. The first portfolio replaces none, and has NaN.
    """
    return pd.Series(
        _trades(output, risk_free, missing_return, rescale, opening=np.nan),
        output.weights.index,
        name=output.method,
    )


def with_costs(
    output: WeightsOutput,
    cost: float,
    risk_free: float | pd.Series = 0,
    *,
    missing_return: float = 0.0,
    method: str | None = None,
) -> WeightsOutput:
    """Copy a portfolio's output, and charge `cost` on each unit of its `turnover`.

    A date's return r becomes (1 + r)(1 - cost * turnover) - 1, in `strategy_returns` and for every
    evaluator. The first portfolio is free.

    Args:
        output: The output of a portfolio backtest.
        cost: A fraction, such as 0.005 for 50 basis points.
        risk_free: The one-period rate f, as a number or a Series by date. Give it if the returns
            are in excess of it.
        missing_return: What a held asset earns when its return is missing. NaN makes the next trade
            unknown.
        method: A new name for the result.

    Returns:
        The output net of costs.
    """
    if not 0 <= cost < 1:
        raise ValueError(f"cost is a fraction, such as 0.005 for 50 basis points, not {cost}")
    traded = _trades(output, risk_free, missing_return, rescale=False, opening=0)
    if output.costs is not None:
        raise ValueError(f"{output.method} already pays costs")
    method = method or output.method
    digest = config_hash(output.config_hash, cost, risk_free, missing_return)
    costs = pd.Series(cost * traded, output.weights.index)
    return replace(
        output, costs=costs, method=method, config_hash=digest, run_id=f"{method}-{digest}"
    )


def _trades(
    output: WeightsOutput,
    risk_free: float | pd.Series,
    missing_return: float,
    rescale: bool,
    opening: float,
) -> Floats:
    """Compute each date's turnover, with `opening` for the dates whose portfolio replaces none."""
    if not isinstance(output, WeightsOutput):
        raise TypeError(f"turnover needs a WeightsOutput, not a {type(output).__name__}")
    weights, realized = cells(output.weights), cells(output.realized)
    positions = positions_of(output, output.weights.index)
    rows, earlier = _replacements(output, positions)
    safe = _safe_growth(output, positions[rows], risk_free)[:, None]
    traded = np.full(len(weights), float(opening))
    for block in row_blocks(len(rows), weights.shape[1]):
        old, new, returns = weights[earlier[block]], weights[rows[block]], realized[earlier[block]]
        if has_gaps(old) or has_gaps(new) or has_gaps(returns):
            old, new = np.nan_to_num(old), np.nan_to_num(new)
            returns = np.where(old == 0, 0, filled_returns(output, missing_return, earlier[block]))
        holdings = old * (safe[block] + returns)
        wealth = holdings.sum(axis=1, keepdims=True)
        if not rescale:
            wealth += safe[block] * (1 - old.sum(axis=1, keepdims=True))
        holdings /= np.where(wealth == 0, 1, wealth)
        traded[rows[block]] = np.abs(new - holdings).sum(axis=1)
    return traded


def _replacements(output: WeightsOutput, positions: Ints) -> tuple[Ints, Ints]:
    """Find the rows whose portfolio replaces another, and the rows of those others."""
    weights = cells(output.weights)
    first = (~np.isnan(weights).all(axis=1)).argmax() if has_gaps(weights[0]) else 0
    rows = np.flatnonzero(positions >= positions[first] + output.horizon)
    earlier = np.searchsorted(positions, positions[rows] - output.horizon)
    if (lost := positions[earlier] != positions[rows] - output.horizon).any():
        raise ValueError(
            f"{output.method} has no portfolio that ends on {output.weights.index[rows[lost][0]]}, "
            f"so its trades there are unknown; predict at every date, or every {output.horizon}"
        )
    return rows, earlier


def _safe_growth(output: WeightsOutput, ends: Ints, risk_free: float | pd.Series) -> Floats:
    """Compound the risk-free rate over the h periods up to each position in `ends`."""
    if not isinstance(risk_free, pd.Series):
        if not np.isfinite(risk_free):
            raise ValueError(f"risk_free must be a finite number or a Series, not {risk_free}")
        return np.full(len(ends), (1.0 + risk_free) ** output.horizon)
    calendar, known = calendar_of(output, output.weights.index), risk_free.dropna()
    dates, rates = distinct_dates(known.index, "risk_free"), as_floats(known, "risk_free")
    growth = np.ones(len(ends))
    for back in range(output.horizon):
        growth *= 1 + rates[locate(calendar[ends - back], dates, "risk_free lacks the dates")]
    return growth
