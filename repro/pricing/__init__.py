"""Compare asset-pricing methods on one common panel, in sample or walking forward."""

from repro.pricing import capabilities
from repro.pricing.backtest.estimators import Estimator
from repro.pricing.backtest.hashing import config_hash
from repro.pricing.backtest.outputs import ForecastOutput, PricingOutput, WeightsOutput
from repro.pricing.backtest.run import (
    backtest,
    backtest_forecast,
    backtest_pricing,
    backtest_pricing_in_sample,
    backtest_weights,
)
from repro.pricing.backtest.splitter import WalkForwardSplitter
from repro.pricing.backtest.trading import turnover, with_costs
from repro.pricing.baselines import (
    BayesStein,
    CharacteristicRegression,
    EqualMinVarianceMix,
    EqualWeight,
    HistoricalMean,
    LinearFactorModel,
    MeanMinVarianceMix,
    MeanVariance,
    MinVariance,
    PredictiveRegression,
    ShrunkMean,
    UnconditionalMean,
)
from repro.pricing.comparison import ComparisonEntry, compare, price_entries
from repro.pricing.evaluators.forecast_errors import DeltaRMSEEvaluator, OutOfSampleR2Evaluator
from repro.pricing.evaluators.performance import (
    CEQEvaluator,
    ReturnLossEvaluator,
    SharpeEvaluator,
    TurnoverEvaluator,
)
from repro.pricing.evaluators.plot import plot_means
from repro.pricing.evaluators.pricing_errors import (
    AverageAbsAlphaEvaluator,
    CrossSectionalR2Evaluator,
)
from repro.pricing.evaluators.results import RESULT_COLUMNS, Evaluator, results_table
from repro.pricing.evaluators.significance import (
    ClarkWestEvaluator,
    Difference,
    clark_west_test,
    sharpe_diff_test,
)
from repro.pricing.views.cross_section import CrossSectionView
from repro.pricing.views.time_series import TimeSeriesView

__all__ = [
    "RESULT_COLUMNS",
    "AverageAbsAlphaEvaluator",
    "BayesStein",
    "CEQEvaluator",
    "CharacteristicRegression",
    "ClarkWestEvaluator",
    "ComparisonEntry",
    "CrossSectionView",
    "CrossSectionalR2Evaluator",
    "DeltaRMSEEvaluator",
    "Difference",
    "EqualMinVarianceMix",
    "EqualWeight",
    "Estimator",
    "Evaluator",
    "ForecastOutput",
    "HistoricalMean",
    "LinearFactorModel",
    "MeanMinVarianceMix",
    "MeanVariance",
    "MinVariance",
    "OutOfSampleR2Evaluator",
    "PredictiveRegression",
    "PricingOutput",
    "ReturnLossEvaluator",
    "SharpeEvaluator",
    "ShrunkMean",
    "TimeSeriesView",
    "TurnoverEvaluator",
    "UnconditionalMean",
    "WalkForwardSplitter",
    "WeightsOutput",
    "backtest",
    "backtest_forecast",
    "backtest_pricing",
    "backtest_pricing_in_sample",
    "backtest_weights",
    "capabilities",
    "clark_west_test",
    "compare",
    "config_hash",
    "plot_means",
    "price_entries",
    "results_table",
    "sharpe_diff_test",
    "turnover",
    "with_costs",
]
