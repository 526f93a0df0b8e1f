"""The tidy frame that every evaluator fills, and the table made from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Generic, Protocol, TypeVar, cast

import numpy as np
import pandas as pd

from repro.pricing.backtest.outputs import BacktestOutput

RESULT_COLUMNS = (
    "run_id",
    "method",
    "date",
    "metric",
    "value",
    "universe",
    "capability",
    "protocol",
    "config_hash",
    "data_vintage",
    "n_obs",
)
_HEADER = pd.Index(RESULT_COLUMNS)
_SPLIT = ", folds split by date"  # Ends the `universe` of such a score, so that the row says so.

Row = dict[str, object]
Kind = TypeVar("Kind", bound=BacktestOutput)


class Evaluator(Protocol):
    """Anything whose `evaluate(output)` scores a backtest, as a frame of `RESULT_COLUMNS`."""

    def evaluate(self, output: BacktestOutput) -> pd.DataFrame: ...


@dataclass(frozen=True)
class MetricScore:
    """A value, how many observations and which assets it rests on, and the last date predicted."""

    value: float
    n_obs: int
    assets: pd.Index
    date: pd.Timestamp
    folds_split: bool = False
    """Whether folds were scored date by date, because the predictions moved within them."""

    def row(self, metric: str) -> Row:
        """Return the columns of the tidy frame that do not come from the output's labels."""
        universe = str(self.assets[0]) if len(self.assets) == 1 else f"n={len(self.assets)}"
        if self.folds_split:
            universe += _SPLIT
        named = {"metric": metric, "value": self.value, "universe": universe}
        return named | {"n_obs": self.n_obs, "date": self.date}


class Metric(ABC, Generic[Kind]):
    """An evaluator that gives one number for one kind of output."""

    name: ClassVar[str]
    accepts: ClassVar[type[BacktestOutput]]

    @property
    def metric(self) -> str:
        """The name that the `metric` column gets."""
        return self.name

    @abstractmethod
    def score(self, output: Kind) -> MetricScore: ...

    def evaluate(self, output: BacktestOutput) -> pd.DataFrame:
        """Score the output, as a frame with one row and `RESULT_COLUMNS`."""
        return tidy([self.row(output)])

    def row(self, output: BacktestOutput) -> Row:
        """Score the output, as a dict with the keys of `RESULT_COLUMNS`."""
        if not isinstance(output, self.accepts):
            raise TypeError(
                f"{type(self).__name__} scores a {self.accepts.__name__} "
                f"({self.accepts.capability}), not a {type(output).__name__}"
            )
        return origin_of(output) | self.score(cast(Kind, output)).row(self.metric)


def origin_of(output: BacktestOutput) -> Row:
    """Return the columns of the tidy frame that are labels of the output."""
    return {key: getattr(output, key) for key in RESULT_COLUMNS if hasattr(output, key)}


def rows_of(evaluator: Evaluator, output: BacktestOutput) -> list[Row]:
    """Run an evaluator and return its rows, without building a frame if it is a `Metric`."""
    if isinstance(evaluator, Metric) and type(evaluator).evaluate is Metric.evaluate:
        return [evaluator.row(output)]
    return [origin_of(output) | row for row in evaluator.evaluate(output).to_dict("records")]


def tidy(rows: list[Row]) -> pd.DataFrame:
    """Build the tidy frame. Types are set here, since inferring them takes longer than scoring."""
    columns = (_typed([row.get(key) for row in rows]) for key in RESULT_COLUMNS)
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    frame.columns = _HEADER.view()
    return frame


def _typed(values: list[object]) -> object:
    if all(isinstance(value, str) for value in values):
        return pd.array(values, dtype=_HEADER.dtype)
    return np.array(values) if all(isinstance(value, int | float) for value in values) else values


def results_table(results: pd.DataFrame | Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Pivot the evaluators' frames into a table of methods by metrics, in order of appearance.

    A column that would mix in-sample and walk-forward numbers is an error. So is one that would
    mix scores of whole folds with scores of folds that were split by date.

    Args:
        results: A frame from `compare` or an evaluator, or several.

    Returns:
        The table. Its `attrs["protocol"]` is its protocol, or a sorted list of several.
    """
    frame = results if isinstance(results, pd.DataFrame) else pd.concat(results)
    protocols: dict[str, str] = {}
    columns: dict[str, dict[str, float]] = {}
    keys = ("method", "metric", "protocol", "value")
    for method, metric, protocol, value in zip(*(frame[key].tolist() for key in keys), strict=True):
        if protocols.setdefault(metric, protocol) != protocol:
            raise ValueError(
                f"{metric} mixes the protocols {protocols[metric]} and {protocol}, "
                "which are not comparable; make one table for each"
            )
        if method in columns.setdefault(metric, {}):
            raise ValueError(f"{method!r} has two values of {metric}; give each run its own name")
        columns[metric][method] = value
    _refuse_mixed_folds(frame)
    table = pd.DataFrame(columns, pd.Index(frame["method"].unique(), name="method"))
    table = table.rename_axis(columns="metric")
    found = sorted(set(protocols.values()))
    table.attrs["protocol"] = found[0] if len(found) == 1 else found
    return table


def _refuse_mixed_folds(frame: pd.DataFrame) -> None:
    """Refuse a metric that scores one method over whole folds and another date by date."""
    if "universe" not in frame:
        return
    whole: dict[str, str] = {}
    split: dict[str, str] = {}
    keys = ("method", "metric", "universe")
    for method, metric, universe in zip(*(frame[key].tolist() for key in keys), strict=True):
        (split if str(universe).endswith(_SPLIT) else whole)[metric] = method
        if metric in split and metric in whole:
            raise ValueError(
                f"{metric} scores {whole[metric]!r} over whole folds, which averages noise away, "
                f"but {split[metric]!r} date by date, since its predictions move within a fold; "
                "to compare them, give the evaluator by_date=True"
            )
