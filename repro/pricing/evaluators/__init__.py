"""Evaluators and tests, which score the output of a backtest."""
