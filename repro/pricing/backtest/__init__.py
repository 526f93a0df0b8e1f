"""Backtests: fit an estimator fold by fold, and keep its predictions beside the outcomes."""
