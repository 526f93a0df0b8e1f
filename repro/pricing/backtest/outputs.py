"""What a backtest returns: date x asset frames whose row t is about (t, t + h]."""

from dataclasses import dataclass, field, fields
from typing import ClassVar

import numpy as np
import pandas as pd

from repro.pricing.capabilities import TO_FORECAST, TO_PRICING, TO_WEIGHTS
from repro.pricing.labels import as_calendar, as_dates, as_names, check_same, locate
from repro.pricing.returns import has_gaps
from repro.stats.arrays import Floats, Ints, ratio

IN_SAMPLE = "in_sample"
WALK_FORWARD = "walk_forward"
ALL_DATES = np.zeros(1, np.int64)
"""The `group_starts` of one group that holds every date."""


@dataclass(frozen=True, kw_only=True, eq=False)
class BacktestOutput:
    """The labels that every output has. Its frames are put in one order of dates and assets.

    `calendar` is that of the view, in whose dates `horizon` is counted. It may hold more dates
    than were predicted at.
    """

    capability: ClassVar[str]
    method: str
    config_hash: str = ""
    data_vintage: str = "unknown"
    run_id: str = ""
    protocol: str = WALK_FORWARD
    horizon: int = 1
    calendar: pd.DatetimeIndex | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.protocol not in (IN_SAMPLE, WALK_FORWARD):
            raise ValueError(f"protocol is {IN_SAMPLE} or {WALK_FORWARD}, not {self.protocol!r}")
        first, *others = (item.name for item in fields(self) if not item.kw_only)
        for name in others:
            object.__setattr__(self, name, like(getattr(self, first), getattr(self, name), name))


def calendar_of(output: BacktestOutput, dates: pd.Index) -> pd.DatetimeIndex:
    """Return the output's calendar. One made by hand at a horizon of 1 uses its own `dates`."""
    if output.calendar is not None:
        return output.calendar
    if output.horizon > 1:
        raise ValueError(
            f"{output.method} has a horizon of {output.horizon} dates, and no calendar to count "
            "them in: give the output calendar="
        )
    return as_dates(dates, output.method).sort_values()


def positions_of(output: BacktestOutput, dates: pd.Index) -> Ints:
    """Find the output's `dates`, which must be in order, in its calendar."""
    wanted = as_calendar(dates, output.method)
    return locate(wanted, calendar_of(output, dates), f"the calendar of {output.method} lacks")


def like(model: pd.DataFrame, frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """Put `frame` in the order of `model`, whose dates and assets it must have."""
    if frame.index.equals(model.index) and frame.columns.equals(model.columns):
        return frame
    wanted, held = as_names(model.columns, "the predictions"), as_names(frame.columns, name)
    check_same(wanted, held, f"{name} and the predictions differ in assets")
    check_same(model.index, frame.index, f"{name} and the predictions differ in dates")
    return frame.set_axis(held, axis=1).loc[model.index, wanted].set_axis(model.columns, axis=1)


def cells(frame: pd.DataFrame) -> Floats:
    """Return the frame's values as floats, with no copy if they are floats already."""
    return np.asarray(frame.to_numpy(dtype=np.float64))


@dataclass(frozen=True, eq=False)
class PricingOutput(BacktestOutput):
    """The output of a pricing backtest: expected returns, and the returns that followed.

    Both are date x asset frames, whose row t is about (t, t + h]. `folds` numbers each date's fold.
    """

    capability = TO_PRICING
    predicted: pd.DataFrame
    realized: pd.DataFrame
    folds: pd.Series | None = field(default=None, kw_only=True, repr=False)

    def means(self) -> pd.DataFrame:
        """Average each asset's `predicted` and `realized` returns over its `n_obs` dates with both.

        These pool the folds. Later folds were trained on the returns of earlier ones, so the two
        columns of a walk-forward output go together even on noise.
        """
        predicted, realized, counts = (table[0] for table in group_means(self, ALL_DATES))
        table = {"predicted": predicted, "realized": realized, "n_obs": counts}
        return pd.DataFrame(table, self.predicted.columns)[counts > 0]


def group_means(output: PricingOutput, starts: Ints) -> tuple[Floats, Floats, Ints]:
    """Average the predicted and the realised returns over the groups of dates at `starts`.

    Returns those two means and the number of dates that have both, each as group x asset.
    """
    sides = [cells(output.predicted), cells(output.realized)]
    totals = [_group_sums(side, starts) for side in sides]
    if has_gaps(totals[0]) or has_gaps(totals[1]) or not sides[0].size:
        both = ~(np.isnan(sides[0]) | np.isnan(sides[1]))
        totals = [_group_sums(np.where(both, side, 0), starts) for side in sides]
        counts = _group_sums(both.astype(np.int64), starts)
        return ratio(totals[0], counts), ratio(totals[1], counts), counts
    sizes = np.diff(starts, append=len(sides[0]))[:, None]
    if len(starts) < len(sides[0]):
        totals = [total / sizes for total in totals]
    return totals[0], totals[1], np.broadcast_to(sizes, totals[0].shape)


def group_starts(output: PricingOutput) -> tuple[Ints, bool]:
    """Find the first row of each group of dates that is scored together.

    In sample, all dates are one group. Otherwise each fold is one, so that no mean holds a
    prediction that was made after one of its returns. For the same reason, a fold in which the
    predictions move is split into its dates. Also returns whether any fold was split.
    """
    if output.protocol == IN_SAMPLE:
        return ALL_DATES, False
    predicted = cells(output.predicted)
    if output.folds is None or not len(predicted):
        return np.arange(len(predicted)), False
    folds = output.folds.reindex(output.predicted.index).to_numpy()
    is_first = np.append(True, folds[1:] != folds[:-1])
    starts = np.flatnonzero(is_first)
    if len(starts) == len(predicted):
        return starts, False
    highest, lowest = np.fmax.reduceat(predicted, starts), np.fmin.reduceat(predicted, starts)
    moves = np.asarray((highest > lowest).any(axis=1))
    return np.flatnonzero(is_first | moves[np.cumsum(is_first) - 1]), bool(moves.any())


def _group_sums(values: np.ndarray, starts: Ints) -> np.ndarray:
    if len(starts) == 1:
        return np.asarray(np.einsum("ij->j", values)[None])
    return values if len(starts) == len(values) else np.add.reduceat(values, starts)


@dataclass(frozen=True, eq=False)
class WeightsOutput(BacktestOutput):
    """The output of a portfolio backtest: weights, and the returns that followed.

    Both are date x asset frames, whose row t is about (t, t + h]. A NaN weight is no position.
    `costs` is the share of wealth that is paid for trading on each date; see `with_costs`.
    `partial_returns` is what an asset earned on the dates that it has within (t, t + h], for the
    cells in which `realized` is NaN because it lacks some.
    """

    capability = TO_WEIGHTS
    weights: pd.DataFrame
    realized: pd.DataFrame
    costs: pd.Series | None = field(default=None, kw_only=True, repr=False)
    partial_returns: pd.DataFrame | None = field(default=None, kw_only=True, repr=False)

    def strategy_returns(self, missing_return: float = 0.0) -> pd.Series:
        """Compute the portfolio's return on each date, after costs; NaN if it has no weights.

        Args:
            missing_return: What a held asset earns when its return is missing, as after a
                delisting. With 0 it is sold at its last price, and a date on which no asset at all
                has a return is NaN. With NaN, the portfolio's return is then unknown too.
        """
        return pd.Series(
            portfolio_returns(self, missing_return), self.weights.index, name=self.method
        )


def portfolio_returns(output: WeightsOutput, missing_return: float) -> Floats:
    """Compute `strategy_returns` as a plain array."""
    weights = cells(output.weights)
    totals: Floats = np.einsum("ij,ij->i", weights, cells(output.realized))
    if (ragged := np.isnan(totals)).any():
        weights = weights[ragged]
        gains = weights * filled_returns(output, missing_return, ragged)
        held = gains.sum(axis=1, where=np.abs(weights) > 0)
        totals[ragged] = np.where(np.isnan(weights).all(axis=1), np.nan, held)
    if output.costs is not None:
        totals -= (1 + totals) * output.costs.reindex(output.weights.index).to_numpy()
    return totals


def filled_returns(output: WeightsOutput, missing_return: float, rows: np.ndarray) -> Floats:
    """Return these rows of `realized`, with the gaps filled as `strategy_returns` describes."""
    realized = cells(output.realized)[rows]
    missing, partial = np.isnan(realized), np.zeros(realized.shape)
    if output.partial_returns is not None:
        partial = cells(output.partial_returns.reindex_like(output.realized))[rows]
    filled: Floats = np.where(missing, partial + missing_return * (1 + partial), realized)
    if missing_return == 0:
        filled[missing.all(axis=1) & ~partial.any(axis=1)] = np.nan
    return filled


@dataclass(frozen=True, eq=False)
class ForecastOutput(BacktestOutput):
    """The output of a forecast backtest: forecasts, and the returns that followed.

    `benchmark` is the mean h-period return of the training dates. All three are date x asset
    frames, whose row t is about (t, t + h].
    """

    capability = TO_FORECAST
    forecasts: pd.DataFrame
    realized: pd.DataFrame
    benchmark: pd.DataFrame
