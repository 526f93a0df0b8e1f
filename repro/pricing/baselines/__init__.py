"""Standard estimators, for a new method to be compared with."""

from repro.pricing.baselines.factors import LinearFactorModel
from repro.pricing.baselines.means import HistoricalMean, ShrunkMean, UnconditionalMean
from repro.pricing.baselines.portfolios import (
    BayesStein,
    EqualMinVarianceMix,
    EqualWeight,
    MeanMinVarianceMix,
    MeanVariance,
    MinVariance,
)
from repro.pricing.baselines.predictive import PredictiveRegression
from repro.pricing.baselines.regressions import CharacteristicRegression

__all__ = [
    "BayesStein",
    "CharacteristicRegression",
    "EqualMinVarianceMix",
    "EqualWeight",
    "HistoricalMean",
    "LinearFactorModel",
    "MeanMinVarianceMix",
    "MeanVariance",
    "MinVariance",
    "PredictiveRegression",
    "ShrunkMean",
    "UnconditionalMean",
]
