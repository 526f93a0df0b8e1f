"""Regressions with their errors and tests, and the statistics that the libraries share."""

from repro.stats.delta import Estimate, delta_method
from repro.stats.fit import LeastSquares
from repro.stats.grs import GRSResult, grs_test
from repro.stats.hac import autocorrelation, newey_west_error
from repro.stats.ranks import average_ranks
from repro.stats.regression import least_squares
from repro.stats.restrictions import FTest

__all__ = [
    "Estimate",
    "FTest",
    "GRSResult",
    "LeastSquares",
    "autocorrelation",
    "average_ranks",
    "delta_method",
    "grs_test",
    "least_squares",
    "newey_west_error",
]
