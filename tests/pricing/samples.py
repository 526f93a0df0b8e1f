"""Panels and estimators that the pricing tests share."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from repro.pricing import CrossSectionView, TimeSeriesView, WalkForwardSplitter

seeds = st.integers(0, 2**32 - 1)
horizons = st.integers(1, 3)
splitters = st.builds(
    WalkForwardSplitter, st.integers(5, 7), st.integers(1, 5), st.booleans(), st.integers(0, 2)
)


def panel(dates=24, columns="abcd", seed=0, holes=0.0, freq="ME"):
    rng = np.random.default_rng(seed)
    values = rng.normal(0.01, 0.05, (dates, len(columns)))
    values[rng.random(values.shape) < holes] = np.nan
    return pd.DataFrame(values, pd.date_range("2000-01-31", periods=dates, freq=freq), [*columns])


def long(returns, **chars):
    """One row for each return that is not missing."""
    frames = {"ret": returns, **chars}
    rows = [
        {"date": date, "asset": asset} | {key: wide.at[date, asset] for key, wide in frames.items()}
        for date in returns.index
        for asset in returns
    ]
    return pd.DataFrame(rows).dropna(subset="ret").reset_index(drop=True)


def view_of(kind, returns, signal, horizon=1):
    if kind == "long":
        return CrossSectionView(long(returns, z=signal), ["z"], horizon)
    return TimeSeriesView(returns, signal[["a"]] if kind == "features" else None, horizon)


def forward(returns, horizon=1):
    """The oracle for the return over (t, t + h]."""
    growth = 1
    for step in range(1, horizon + 1):
        growth = growth * (1 + returns.shift(-step))
    return growth - 1


def assert_close(actual, expected):
    """Equal labels in equal order, and values equal to rounding."""
    if isinstance(expected, pd.DataFrame | pd.Series):
        assert [list(axis) for axis in actual.axes] == [list(axis) for axis in expected.axes]
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-12)


class Says:
    """Prices by a function of the view."""

    def __init__(self, answer):
        self.answer = answer

    def fit(self, view):
        return self

    def expected_returns(self, view):
        return self.answer(view)


def constant(view, value=0.01):
    return pd.DataFrame(value, view.calendar, view.assets)


class Every:
    """A splitter that predicts once in every `step` dates."""

    def __init__(self, step):
        self.step = step

    def split(self, view):
        dates = view.calendar
        for t in range(self.step, len(dates), self.step):
            yield view.window(dates[t]), view.between(dates[t - 1], dates[t])
