"""Evaluators of expected returns. Each asset's two means are taken over the same dates."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from repro.pricing.backtest.outputs import ALL_DATES, PricingOutput, group_means, group_starts
from repro.pricing.evaluators.results import Metric, MetricScore
from repro.pricing.returns import has_gaps
from repro.stats.arrays import Floats, Ints, is_flat, ratio, row_blocks


@dataclass(frozen=True, kw_only=True)
class _OfMeans(Metric[PricingOutput]):
    """Scores each group of `group_means`, and averages the scores that are defined."""

    accepts = PricingOutput
    pooled: bool = False
    by_date: bool = False

    def __post_init__(self) -> None:
        if self.pooled and self.by_date:
            raise ValueError("give only one of pooled and by_date")

    @property
    def metric(self) -> str:
        if self.pooled:
            return f"{self.name}_pooled"
        return f"{self.name}_by_date" if self.by_date else self.name

    def _groups(self, output: PricingOutput) -> tuple[Ints, bool]:
        if self.pooled:
            return ALL_DATES, False
        return (np.arange(len(output.predicted)), False) if self.by_date else group_starts(output)

    @abstractmethod
    def _values(self, predicted: Floats, realized: Floats, dates: int) -> Floats:
        """Score each row of two group x asset tables, which are NaN in the same cells."""

    def score(self, output: PricingOutput) -> MetricScore:
        starts, folds_split = self._groups(output)
        predicted, realized, counts = group_means(output, starts)
        by_asset = counts.sum(axis=0)
        if not by_asset.any():
            raise ValueError(f"{output.method} has no cell with both a prediction and a return")
        dates, assets = output.predicted.axes
        blocks = row_blocks(*predicted.shape)
        values = np.concatenate(
            [self._values(predicted[b], realized[b], len(dates)) for b in blocks]
        )
        values = values[~np.isnan(values)]
        value = float(values.sum() / len(values)) if len(values) else np.nan
        scored = assets if by_asset.all() else assets[by_asset > 0]
        return MetricScore(value, int(by_asset.sum()), scored, dates[-1], folds_split)


class CrossSectionalR2Evaluator(_OfMeans):
    """Scores expected returns by their cross-sectional R², as `xs_r2`.

    That is the R² across assets of mean realised on mean predicted return, with an intercept. It is
    blind to the level, scale and sign of the predictions, so read it beside the alphas (Lewellen,
    Nagel and Shanken 2010). It is 0 if all assets get one prediction, and NaN if they all earn the
    same or are fewer than three, since a line fits any two points.

    A walk-forward output is scored fold by fold, and the scores are averaged. A fold whose
    predictions move is split into its dates, and such a score cannot be compared with one of whole
    folds. `by_date=True` scores any output date by date, as `xs_r2_by_date`, for comparing them.

    `pooled=True` takes the means over all dates, as `xs_r2_pooled`. That is near 1 for a rolling
    mean of noise, since later predictions hold the returns that the earlier ones are scored on.
    """

    name = "xs_r2"

    def _values(self, predicted: Floats, realized: Floats, dates: int) -> Floats:
        x, x_level, assets = _centred(predicted)
        y, y_level, _ = _centred(realized)
        xx, yy, xy = ((a[:, None] @ b[..., None]).ravel() for a, b in [(x, x), (y, y), (x, y)])
        terms = dates + predicted.shape[1]
        r2 = np.minimum(ratio(xy**2, xx * yy), 1)
        r2[is_flat(np.sqrt(xx / assets), x_level, terms)] = 0
        r2[is_flat(np.sqrt(yy / assets), y_level, terms) | (assets < 3)] = np.nan
        return r2


class AverageAbsAlphaEvaluator(_OfMeans):
    """Scores expected returns by their mean absolute pricing error, as `avg_abs_alpha`.

    That is the mean over assets of |mean realised - mean predicted return|. It is in the units of
    the returns, for h periods (Fama and French 2015, Table 5). Folds, `by_date` and `pooled` are
    treated as by `CrossSectionalR2Evaluator`. Longer folds average more noise away, so compare
    methods on one splitter.
    """

    name = "avg_abs_alpha"

    def _values(self, predicted: Floats, realized: Floats, dates: int) -> Floats:
        errors = np.abs(realized - predicted)
        known = ~np.isnan(errors)
        return ratio(errors.sum(axis=1, where=known), known.sum(axis=1))


def _centred(table: Floats) -> tuple[Floats, Floats, Floats]:
    """Subtract each row's mean, with 0 for NaN. Also returns the means and the rows' counts."""
    counts = np.full(len(table), float(table.shape[1]))
    if not has_gaps(means := table @ np.ones(table.shape[1]) / counts):
        return table - means[:, None], means, counts
    known = ~np.isnan(table)
    counts = np.maximum(known.sum(axis=1), 1.0)
    means = table.sum(axis=1, where=known) / counts
    return np.where(known, table - means[:, None], 0), means, counts
