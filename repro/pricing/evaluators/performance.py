"""Evaluators of portfolios. The returns must already be in excess of the risk-free rate."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from repro.pricing.backtest.outputs import WeightsOutput, calendar_of, cells, portfolio_returns
from repro.pricing.backtest.trading import turnover
from repro.pricing.evaluators.results import Metric, MetricScore
from repro.pricing.labels import check_same
from repro.pricing.returns import has_gaps
from repro.stats.arrays import Floats, is_flat
from repro.stats.calendars.annual import periods_per_year


@dataclass(frozen=True)
class SharpeEvaluator(Metric[WeightsOutput]):
    """Scores a portfolio by its annualised Sharpe ratio, as `sharpe`.

    That is mean / sd of its excess returns, times sqrt(periods_per_year / h). The sd has ddof 1
    (Sharpe 1994). Returns that vary by no more than rounding give NaN.

    Args:
        periods_per_year: By default it is read from the view's calendar. At h = 1, give 1 for the
            ratio of one period.
        missing_return: What a held asset earns when its return is missing, as after a delisting.
            NaN leaves such a date out, with a warning.
    """

    name = "sharpe"
    accepts = WeightsOutput
    periods_per_year: float | None = None
    missing_return: float = 0.0

    def __post_init__(self) -> None:
        if self.periods_per_year is not None and not 0 < self.periods_per_year < np.inf:
            raise ValueError(f"periods_per_year must be positive, not {self.periods_per_year}")

    def score(self, output: WeightsOutput) -> MetricScore:
        returns = checked_returns(output, self.missing_return)
        known = returns[~np.isnan(returns)]
        dates = output.weights.index
        per_year = self.periods_per_year or periods_per_year(calendar_of(output, dates))
        value = known.mean() / _spread(output, returns) * np.sqrt(per_year / output.horizon)
        return _score(output, value, len(known))


@dataclass(frozen=True)
class CEQEvaluator(Metric[WeightsOutput]):
    """Scores a portfolio by its certainty-equivalent return, as `ceq`.

    That is mean - `gamma` / 2 * variance (ddof 1). It is the sure return over h periods that an
    investor of risk aversion `gamma` would take in place of the portfolio (DeMiguel, Garlappi and
    Uppal 2009). Returns must be fractions.

    Args:
        gamma: The risk aversion.
        missing_return: What a held asset earns when its return is missing, as after a delisting.
            NaN leaves such a date out, with a warning.
    """

    name = "ceq"
    accepts = WeightsOutput
    gamma: float = 1
    missing_return: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.gamma < np.inf:
            raise ValueError(f"gamma must be at least 0, not {self.gamma}")

    def score(self, output: WeightsOutput) -> MetricScore:
        returns = checked_returns(output, self.missing_return)
        known = returns[~np.isnan(returns)]
        return _score(output, known.mean() - self.gamma / 2 * known.var(ddof=1), len(known))


@dataclass(frozen=True)
class ReturnLossEvaluator(Metric[WeightsOutput]):
    """Scores a portfolio by the return it lacks to match a Sharpe ratio, as `return_loss`.

    That is `benchmark`'s mean / sd times the portfolio's sd, less the portfolio's mean, over the
    dates on which both have a return (DeMiguel, Garlappi and Uppal 2009). Negative is better.

    Args:
        benchmark: The output of the portfolio to match.
        missing_return: What a held asset earns when its return is missing, as after a delisting.
            NaN leaves such a date out, with a warning.
    """

    name = "return_loss"
    accepts = WeightsOutput
    benchmark: WeightsOutput
    missing_return: float = 0.0

    def score(self, output: WeightsOutput) -> MetricScore:
        ours, theirs = paired_returns(output, self.benchmark, self.missing_return)
        both = ~np.isnan(ours)
        sharpe = theirs[both].mean() / _spread(self.benchmark, theirs)
        return _score(output, sharpe * ours[both].std(ddof=1) - ours[both].mean(), both.sum())


@dataclass(frozen=True, eq=False)
class TurnoverEvaluator(Metric[WeightsOutput]):
    """Scores a portfolio by its mean `turnover`, over the dates on which that is known.

    Args:
        risk_free: As for `turnover`.
        missing_return: What a held asset earns when its return is missing, as after a delisting.
            NaN leaves such a date out, with a warning.
    """

    name = "turnover"
    accepts = WeightsOutput
    risk_free: float | pd.Series = 0
    missing_return: float = 0.0

    def score(self, output: WeightsOutput) -> MetricScore:
        checked_returns(output, self.missing_return)
        traded = turnover(output, self.risk_free, missing_return=self.missing_return).to_numpy()
        known = traded[~np.isnan(traded)]
        if not len(known):
            raise ValueError(f"{output.method} has no date on which its trades are known")
        return _score(output, known.mean(), len(known))


def checked_returns(output: WeightsOutput, missing_return: float) -> Floats:
    """Compute the portfolio's returns. Warn of those unknown, and refuse fewer than two."""
    returns = portfolio_returns(output, missing_return)
    unknown = np.isnan(returns)
    if lost := np.count_nonzero(~np.isnan(cells(output.weights)[unknown]).all(axis=1)):
        message = f"{output.method} holds an asset with no return on {lost} dates"
        warnings.warn(f"{message}, which are left out; see missing_return", stacklevel=5)
    if (count := np.count_nonzero(~unknown)) < 2:
        raise ValueError(f"scoring a portfolio needs two returns; {output.method} has {count}")
    return returns


def paired_returns(
    first: WeightsOutput, second: WeightsOutput, missing_return: float
) -> tuple[Floats, Floats]:
    """Align two portfolios' returns by date, with NaN in both where either is unknown."""
    if not isinstance(first, WeightsOutput) or not isinstance(second, WeightsOutput):
        raise TypeError("a portfolio's output can be compared only with another WeightsOutput")
    differ = f"{first.method} and {second.method} differ in"
    if first.horizon != second.horizon:
        raise ValueError(f"{differ} horizon, {first.horizon} against {second.horizon}")
    dates = first.weights.index
    check_same(dates, second.weights.index, f"{differ} dates")
    ours, theirs = checked_returns(first, missing_return), checked_returns(second, missing_return)
    if not dates.equals(second.weights.index):
        theirs = theirs[second.weights.index.get_indexer(dates)]
    unknown = np.isnan(ours + theirs)
    if np.count_nonzero(~unknown) < 2:
        raise ValueError(f"{first.method} and {second.method} share fewer than two returns")
    ours[unknown] = theirs[unknown] = np.nan
    return ours, theirs


def _spread(output: WeightsOutput, returns: Floats) -> float:
    """The sd (ddof 1) of the known returns, or NaN if they vary by no more than rounding."""
    known = ~np.isnan(returns)
    spread, first = float(returns[known].std(ddof=1)), known.argmax()
    # Long and short legs cancel in the sum, but their rounding does not.
    gross = np.nansum(np.abs(cells(output.weights)[first] * cells(output.realized)[first]))
    level = max(gross, abs(returns[first]))
    return np.nan if is_flat(spread, level, sum(output.weights.shape)) else spread


def _score(output: WeightsOutput, value: float, n_obs: int) -> MetricScore:
    """Label a value with the assets that ever have a weight."""
    (dates, assets), weights = output.weights.axes, cells(output.weights)
    if has_gaps(weights[0]):
        assets = assets[~np.isnan(weights).all(axis=0)]
    return MetricScore(float(value), int(n_obs), assets, dates[-1])
