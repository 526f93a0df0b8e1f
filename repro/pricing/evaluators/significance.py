"""Tests of whether one method beats another.

Each tests the mean of one number a date. Where that may be autocorrelated, its error comes from the
series' slowest cosines and is judged by Student's t (Lazarus, Lewis, Stock and Watson 2018), since
Newey-West with h - 1 lags finds only two thirds of the variance of a sum over h periods.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtr

from repro.pricing.backtest.outputs import (
    BacktestOutput,
    ForecastOutput,
    WeightsOutput,
    cells,
    like,
    positions_of,
)
from repro.pricing.evaluators.performance import paired_returns
from repro.pricing.evaluators.results import MetricScore, origin_of, tidy
from repro.pricing.labels import as_frame
from repro.pricing.returns import as_floats, has_gaps, has_infinity, sum_of_squares
from repro.stats.arrays import Floats, is_flat, whole_number
from repro.stats.hac import cosine_error, cosine_terms, newey_west_error
from repro.stats.means import plain_error

Values: TypeAlias = pd.DataFrame | pd.Series | ArrayLike


@dataclass(frozen=True)
class Difference:
    """How far one method is ahead of another over `n_obs` dates, and whether that may be chance.

    `statistic` is `value` over `standard_error`. It and `p_value` are NaN if the methods are alike.
    """

    value: float
    standard_error: float
    statistic: float
    p_value: float
    n_obs: int


def clark_west_test(
    realized: Values,
    forecast: Values,
    benchmark: Values,
    *,
    horizon: int | None = None,
    lags: int | None = None,
) -> Difference:
    """Test whether `forecast` beats a `benchmark` that it nests (Clark and West 2007), one-sided.

    The gain is (r - b)² - (r - f)² + (f - b)²: that in squared error, plus the noise that
    estimating the larger model adds. Each date's assets are summed, and cells that lack one of the
    three are left out.

    Args:
        realized: The returns r, as a series or a date x asset frame in time order.
        forecast: The larger model's forecasts f.
        benchmark: The smaller model's forecasts b.
        horizon: How many rows each return spans. Without it, returns that seem to overlap are an
            error.
        lags: Use Newey-West's error with this many lags, and the normal distribution.

    Returns:
        The mean adjusted gain and its test.
    """
    returns, ours, theirs = _aligned(realized=realized, forecast=forecast, benchmark=benchmark)
    if horizon is None and lags is None:
        _refuse_overlap(returns)
    return _clark_west(returns, ours, theirs, _overlap(horizon), lags)[0]


@dataclass(frozen=True)
class ClarkWestEvaluator:
    """Tests whether forecasts beat a benchmark, by `clark_west_test`.

    The metrics are the statistic, `cw_t`, and its one-sided p-value, `cw_p`. The benchmark is the
    training dates' mean return, zero, or the output of a smaller model. The overlap of the returns
    is read from the output's horizon and dates.

    Args:
        benchmark: "historical", "zero" or a forecast output.
        lags: As for `clark_west_test`.
    """

    benchmark: Literal["historical", "zero"] | ForecastOutput = "historical"
    lags: int | None = None

    def __post_init__(self) -> None:
        named = isinstance(self.benchmark, str) and self.benchmark in ("historical", "zero")
        if not named and not isinstance(self.benchmark, ForecastOutput):
            raise ValueError("benchmark is 'historical', 'zero' or the output of a forecast")

    def evaluate(self, output: BacktestOutput) -> pd.DataFrame:
        """Test the output, and return a frame with two rows and `RESULT_COLUMNS`."""
        if not isinstance(output, ForecastOutput):
            kind = type(output).__name__
            raise TypeError(f"ClarkWestEvaluator scores a ForecastOutput, not a {kind}")
        if output.protocol != "walk_forward":
            raise ValueError(f"Clark and West's test needs out-of-sample {output.method} forecasts")
        dates, assets = output.forecasts.axes
        sides = cells(output.realized), cells(output.forecasts), self._rival(output)
        test, scored = _clark_west(*sides, _output_overlap(output, dates), self.lags)
        scores = {
            metric: MetricScore(value, test.n_obs, assets[scored], dates[-1])
            for metric, value in [("cw_t", test.statistic), ("cw_p", test.p_value)]
        }
        return tidy([origin_of(output) | score.row(metric) for metric, score in scores.items()])

    def _rival(self, output: ForecastOutput) -> Floats:
        if isinstance(self.benchmark, str):
            zero = np.broadcast_to(0.0, output.forecasts.shape)
            return zero if self.benchmark == "zero" else cells(output.benchmark)
        outcomes = cells(like(output.realized, self.benchmark.realized, "the benchmark"))
        if not np.allclose(outcomes, cells(output.realized), atol=0, equal_nan=True):
            raise ValueError(f"{self.benchmark.method} and {output.method} forecast other returns")
        return cells(like(output.forecasts, self.benchmark.forecasts, "the benchmark"))


def sharpe_diff_test(
    first: WeightsOutput | Values,
    second: WeightsOutput | Values,
    *,
    horizon: int | None = None,
    lags: int | None = None,
    assume_normal: bool = False,
    missing_return: float = 0.0,
) -> Difference:
    """Test whether two portfolios have the same Sharpe ratio, two-sided.

    The error allows for skew, fat tails and autocorrelation. It is the delta method's, as in Ledoit
    and Wolf (2008), but the long-run variance comes from cosines (Lazarus, Lewis, Stock and Watson
    2018) in place of their kernel or bootstrap.

    Args:
        first: The output of a portfolio backtest, or a series of excess returns in time order.
        second: Another of the same kind.
        horizon: How many rows each return spans. Without it, returns that seem to overlap are an
            error. Outputs know their own.
        lags: Use Newey-West's error with this many lags, and the normal distribution.
        assume_normal: Use Jobson and Korkie's test as Memmel (2003) corrected it, which needs
            independent, normal returns.
        missing_return: For outputs, what a held asset earns when its return is missing.

    Returns:
        The first's mean / sd (ddof 1) less the second's, not annualised, and its test. Only the
        dates on which both are known count.
    """
    if isinstance(first, WeightsOutput) and isinstance(second, WeightsOutput):
        if horizon is not None:
            raise ValueError("outputs know their horizon; give horizon only with series")
        ours, theirs = paired_returns(first, second, missing_return)
        overlap = _output_overlap(first, first.weights.index)
    elif isinstance(first, BacktestOutput) or isinstance(second, BacktestOutput):
        raise TypeError("give two outputs of backtest_weights, or two series of returns")
    else:
        sides = _aligned(first=first, second=second)
        if sides[0].shape[1] != 1:
            raise ValueError("first and second must each be one series of returns")
        ours, theirs = (side[:, 0] for side in sides)
        if horizon is None and lags is None:
            for side in sides:
                _refuse_overlap(side)
        overlap = _overlap(horizon)
    if assume_normal and (overlap > 1 or lags is not None):
        raise ValueError("assume_normal is for independent returns, with no overlap and no lags")
    if np.isnan(ours @ theirs):
        both = ~np.isnan(ours + theirs)
        ours, theirs = ours[both], theirs[both]
    dates = _enough(len(ours))
    (a, x), (b, y) = _standardised(ours), _standardised(theirs)
    if assume_normal:
        # 1 - the correlation, in a form that is exact for portfolios that move as one.
        apart = sum_of_squares(x - y) / (2 * (dates - 1))
        variance = 2 * apart + (a - b) ** 2 / 2 + a * b * apart * (2 - apart)
        error, df = float(np.sqrt(max(variance, 0) / dates)), None
    else:
        # What each date adds to the difference, through the two means and the two variances.
        error, df = _error_of_mean(x * (1 - a / 2 * x) - y * (1 - b / 2 * y), overlap, lags)
    statistic = np.nan if is_flat(error * dates**0.5, 1, dates) else (a - b) / error
    return Difference(a - b, error, statistic, 2 * _upper_tail(abs(statistic), df), dates)


def _standardised(returns: Floats) -> tuple[float, Floats]:
    """Return the Sharpe ratio (ddof 1), and the returns less their mean over their sd."""
    mean = float(returns.sum()) / len(returns)
    scores = returns - mean
    spread = (sum_of_squares(scores) / (len(returns) - 1)) ** 0.5
    if is_flat(spread, mean, len(returns)):
        raise ValueError("a portfolio's returns do not vary, so it has no Sharpe ratio")
    scores *= 1 / spread
    return mean / spread, scores


def _clark_west(
    realized: Floats, ours: Floats, theirs: Floats, overlap: int, lags: int | None
) -> tuple[Difference, np.ndarray]:
    """Run the test on arrays. Also flags each asset that it rests on."""
    # Half the adjusted gain in squared error is the product of these two.
    surprise, lean = realized - theirs, ours - theirs
    gains = np.einsum("ij,ij->i", surprise, lean)
    count, scored = surprise.size, np.ones(surprise.shape[1], dtype=bool)
    if has_gaps(gains):
        known = ~np.isnan(surprise + lean)
        gains = (surprise * lean).sum(axis=1, where=known)[known.any(axis=1)]
        lean, theirs = lean[known], theirs[known]
        count, scored = len(lean), np.asarray(known.any(axis=0))
    dates = _enough(len(gains))
    gains *= 2 * dates / count
    value = float(gains.sum() / dates)
    df: int | None
    if overlap == 1 and lags is None:  # Under the hypothesis, these gains are uncorrelated.
        error, df = plain_error(gains), dates - 1
    else:
        error, df = _error_of_mean(gains, overlap, lags)
    alike = is_flat(sum_of_squares(lean) ** 0.5, sum_of_squares(theirs) ** 0.5, 8 * dates)
    statistic = np.nan if alike or not error else value / error
    return Difference(value, error, statistic, _upper_tail(statistic, df), dates), scored


def _error_of_mean(series: Floats, overlap: int, lags: int | None) -> tuple[float, int | None]:
    """Estimate the error of an autocorrelated series' mean, and its degrees of freedom.

    Those are None where the statistic is taken to be normal.
    """
    dates = len(series)
    if lags is not None:
        return newey_west_error(series, whole_number(lags, "lags", least=0)), None
    cosines = min(max(int(0.4 * dates ** (2 / 3)), 1), cosine_terms(dates, overlap))
    if cosines < 1:
        raise ValueError(f"{dates} returns are too few for a test when each overlaps {overlap}")
    return cosine_error(series, cosines), cosines


def _upper_tail(statistic: float, df: int | None) -> float:
    return float(ndtr(-statistic) if df is None else stdtr(df, -statistic))


def _enough(dates: int) -> int:
    if dates < 3:
        raise ValueError(f"a test needs three dates on which all is known, and has {dates}")
    return dates


def _overlap(horizon: int | None) -> int:
    return 1 if horizon is None else whole_number(horizon, "horizon")


def _output_overlap(output: BacktestOutput, dates: pd.Index) -> int:
    """Find the largest number of the output's returns that share one period."""
    if output.horizon == 1 or output.calendar is None:
        return output.horizon
    positions = positions_of(output, dates)
    reach = np.searchsorted(positions, positions + output.horizon)
    return int((reach - np.arange(len(positions))).max())


def _refuse_overlap(returns: Floats) -> None:
    """Refuse autocorrelated returns. An overlap of h gives a first autocorrelation of 1 - 1/h."""
    series = returns[:, 0] if returns.shape[1] == 1 else returns.sum(axis=1)
    if np.isnan(whole := series.sum()):
        series = np.nansum(returns, axis=1)[~np.isnan(returns).all(axis=1)]
        whole = series.sum()
    gaps = series - whole / _enough(len(series))
    linked, total = gaps[1:] @ gaps[:-1], gaps @ gaps
    if linked > max(0.3, 3 / len(series) ** 0.5) * total:
        raise ValueError(
            f"the returns seem to overlap, since their autocorrelation is {linked / total:.2f}: "
            "give horizon, the number of rows that each spans"
        )


def _aligned(**inputs: Values) -> list[Floats]:
    """Convert the inputs to date x asset arrays. pandas objects are matched by label."""
    frames: dict[str, pd.DataFrame] = {}
    arrays: dict[str, Floats] = {}
    for name, values in inputs.items():
        if hasattr(values, "columns") and "date" in values.columns:
            values = as_frame(values, name)
        if isinstance(values, pd.Series | pd.DataFrame):
            if isinstance(values.index, pd.DatetimeIndex | pd.PeriodIndex):
                values = values if values.index.is_monotonic_increasing else values.sort_index()
            frames[name] = values.to_frame(0) if isinstance(values, pd.Series) else values
            arrays[name] = as_floats(like(next(iter(frames.values())), frames[name], name), name)
        else:
            array = np.asarray(values, dtype=np.float64)
            if array.ndim not in (1, 2) or has_infinity(array):
                raise ValueError(f"{name} must be a vector or a matrix, with no infinity")
            arrays[name] = array[:, None] if array.ndim == 1 else array
    if len({array.shape for array in arrays.values()}) > 1:
        shapes = ", ".join(f"{name} is {array.shape}" for name, array in arrays.items())
        raise ValueError(f"the inputs differ in shape: {shapes}")
    return list(arrays.values())
