"""repro.pricing beside numeraire. Where they share a feature, both sides run the same code.

Where numeraire lacks a model, its backtest runs one written by hand in numpy, or with quadprog.
Both get one BLAS thread, since the folds' matrices are too small to gain from more.
"""

from dataclasses import replace
from functools import partial
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy.special import beta, betainc

from benchmarks.contest import Contest

OURS = ["repro.pricing"]
PEER = ["numeraire", "numeraire.baselines", "numeraire.comparison"]


def library(modules):
    found = map(import_module, modules)
    return SimpleNamespace(**{key: value for one in found for key, value in vars(one).items()})


def contest(feature, size, setup, ratio=2, **options):
    def side(modules):
        return lambda seed: setup(library(modules), np.random.default_rng(seed), **options)

    return Contest(feature, size, side(OURS), "numeraire", side(PEER), ratio, one_core=True)


def wide(rng, dates, columns, prefix="a"):
    calendar = pd.date_range("1900-01-31", periods=dates, freq="ME" if dates < 2000 else "B")
    names = [f"{prefix}{i}" for i in range(columns)]
    return pd.DataFrame(rng.normal(0.005, 0.04, (dates, columns)), calendar, names, copy=False)


def series_view(lib, rng, shape, features=0, horizon=1):
    extra = wide(rng, shape[0], features, "x") if features else None
    return lib.TimeSeriesView(wide(rng, *shape), extra, horizon=horizon)


CHARS = ["size", "value", "momentum"]


def long(rng, dates, assets):
    panel = wide(rng, dates, assets).rename_axis(index="date", columns="asset").stack()
    panel = panel.rename("ret").reset_index().sample(frac=0.9, random_state=rng)
    return panel.assign(**{name: rng.normal(size=len(panel)) for name in CHARS})


class Prices:
    def capabilities(self):
        return {"to_pricing"}


class UserMean(Prices):
    """An estimator as a user would write it, in pandas."""

    def __init__(self, scale=1.0):
        self.scale = scale

    def fit(self, view):
        self.means_ = view.returns_frame().mean() * self.scale
        return self

    def expected_returns(self, view):
        rows = np.tile(self.means_.to_numpy(), (len(view.calendar), 1))
        return pd.DataFrame(rows, index=view.calendar, columns=self.means_.index)


class UserRegression(Prices):
    """Returns on lagged features."""

    def fit(self, view):
        _, x, y = view.aligned()
        self.lines_ = np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y, rcond=None)[0]
        return self

    def expected_returns(self, view):
        rows = self.lines_[0] + view.features_frame().to_numpy() @ self.lines_[1:]
        return pd.DataFrame(rows, index=view.calendar, columns=view.assets)


class UserForecast(UserRegression):
    def capabilities(self):
        return {"to_forecast"}

    def forecast(self, view):
        row = self.lines_[0] + view.features_asof(view.calendar[-1]) @ self.lines_[1:]
        return pd.Series(row, index=view.assets)


class UserCharacteristics(UserRegression):
    def expected_returns(self, view):
        x = view.panel_frame()[CHARS]
        return (self.lines_[0] + x @ self.lines_[1:]).unstack()


class UserFactors(UserMean):
    def fit(self, view):
        factors, returns = view.features_frame().to_numpy(), view.returns_frame()
        design = np.column_stack([np.ones(len(factors)), factors])
        betas = np.linalg.lstsq(design, returns.to_numpy(), rcond=None)[0][1:]
        self.means_ = pd.Series(factors.mean(axis=0) @ betas, returns.columns)
        return self


class UserRestricted(UserForecast):
    """One feature, whose slope must be positive, and a forecast of at least zero."""

    def fit(self, view):
        super().fit(view)
        if self.lines_[1, 0] < 0:
            self.lines_ = np.array([view.aligned()[2].mean(axis=0), [0]])
        return self

    def forecast(self, view):
        row = self.lines_[0] + view.features_asof(view.calendar[-1]) @ self.lines_[1:]
        return pd.Series(row.clip(0), index=view.assets)


class UserRule(UserMean):
    """A portfolio rule, from a function of the means, the covariance and the number of dates."""

    def __init__(self, rule):
        super().__init__()
        self.rule = rule

    def capabilities(self):
        return {"to_weights"}

    def fit(self, view):
        returns = view.returns_frame().to_numpy()
        self.weights_ = self.rule(returns.mean(axis=0), np.cov(returns.T), len(returns))
        return self

    def to_weights(self, view):
        rows = np.tile(self.weights_ / abs(self.weights_.sum()), (len(view.calendar), 1))
        return pd.DataFrame(rows, index=view.calendar, columns=view.assets)


def long_only(means, covariance, dates):
    from quadprog import solve_qp

    n = len(means)
    return solve_qp(covariance, means, np.c_[np.ones(n), np.eye(n)], np.eye(n + 1)[0], meq=1)[0]


def bayes_stein(means, covariance, dates):
    n = len(means)
    covariance = covariance * (dates - 1) / (dates - n - 2)
    inverse = np.linalg.inv(covariance)
    gaps = means - (inverse @ means).sum() / inverse.sum()
    k = (n + 2) / (gaps @ inverse @ gaps)
    covariance = covariance * (1 + 1 / (dates + k)) + k / (dates * (dates + 1 + k) * inverse.sum())
    return np.linalg.solve(covariance, means - k / (dates + k) * gaps)


def three_funds(means, covariance, dates):
    n, inverse = len(means), np.linalg.inv(covariance * (dates - 1) / dates)
    target = (inverse @ means).sum() / inverse.sum()
    p, a, b = (means - target) @ inverse @ (means - target), (n - 1) / 2, (dates - n + 1) / 2
    term = 2 * p**a * (1 + p) ** (1 - dates / 2) / (betainc(a, b, p / (1 + p)) * beta(a, b))
    return inverse @ (((dates - n - 1) * p - n + 1 + term) * means + n * target)


def equal_and_min_variance(means, covariance, dates):
    n, direction = len(means), np.linalg.solve(covariance, np.ones(len(means)))
    r, e, i = dates - n - 2, covariance.sum(), direction.sum()
    k = dates**2 * (dates - 2) / ((r + 1) * r * (r - 2))
    d = (r * e * i - n**2 * dates) / (n**2 * i * (r * k - 2 * dates) + r * i**2 * e)
    return (1 - d * i) / n + d * direction


def is_ours(lib):
    return hasattr(lib, "with_costs")


def built_in(lib, name, by_hand):
    """Our baseline, against the same model written by hand where the peer has none."""
    return getattr(lib, name, by_hand)()


def comparing(lib, rng, shape, horizon=1, bare=False, baseline=False):
    view = series_view(lib, rng, shape, horizon=horizon)
    make = getattr(lib, "ShrunkMean", UserMean) if baseline else UserMean
    entries = [lib.ComparisonEntry(f"m{i}", make(i / 5), view) for i in range(1, 6)]
    return partial(lib.compare, entries, view.returns_frame() if bare else view)


def pricing(lib, rng, shape, step=1, model=UserMean):
    view = series_view(lib, rng, shape, features=0 if model is UserMean else 3)
    splitter = lib.WalkForwardSplitter(min_train=60, test_size=step)
    return partial(lib.backtest_pricing, model(), view, splitter, method="m")


def in_sample(lib, rng, shape):
    model, view = built_in(lib, "LinearFactorModel", UserFactors), series_view(lib, rng, shape, 3)
    return partial(lib.backtest_pricing_in_sample, model, view, method="m")


def characteristics(lib, rng, shape, step):
    view = lib.CrossSectionView(long(rng, *shape), chars=CHARS)
    model = built_in(lib, "CharacteristicRegression", UserCharacteristics)
    splitter = lib.WalkForwardSplitter(min_train=60, test_size=step)
    return partial(lib.backtest_pricing, model, view, splitter, method="m")


def weights(lib, rng, shape, rule, by_hand=None, **options):
    model = UserRule(by_hand) if by_hand and not is_ours(lib) else getattr(lib, rule)(**options)
    splitter = lib.WalkForwardSplitter(min_train=120, test_size=1, expanding=False)
    view = series_view(lib, rng, shape)
    return partial(lib.backtest_weights, model, view, splitter, method="m")


def forecasts(lib, rng, shape, name):
    model, view = built_in(lib, name, UserForecast), series_view(lib, rng, shape, 1)
    return partial(lib.backtest_forecast, model, view, min_train=60, method="m")


def restricted(lib, rng, shape):
    model = lib.PredictiveRegression(sign=1, floor=0) if is_ours(lib) else UserRestricted()
    view = series_view(lib, rng, shape, 1)
    return partial(lib.backtest_forecast, model, view, min_train=60, method="m")


def wide_view(lib, rng, shape):
    return partial(lib.TimeSeriesView, wide(rng, *shape), wide(rng, shape[0], 3, "x"))


def pairing(lib, rng, shape):
    build = wide_view(lib, rng, shape)
    return lambda: build().aligned()


def long_view(lib, rng, shape):
    return partial(lib.CrossSectionView, long(rng, *shape), chars=CHARS)


def made_output(lib, rng, shape, kind, frames):
    labels = dict.fromkeys(["method", "config_hash", "data_vintage", "run_id"], "m")
    labels |= {"protocol": "in_sample"} if kind == "Pricing" else {}
    return getattr(lib, f"{kind}Output")(*(wide(rng, *shape) for _ in range(frames)), **labels)


def scoring(lib, rng, shape, evaluator, kind, frames):
    output = made_output(lib, rng, shape, kind, frames)
    return partial(getattr(lib, f"{evaluator}Evaluator")().evaluate, output)


def scoring_folds(lib, rng, shape):
    """The peer pools the folds, which is less work."""
    output = replace(made_output(lib, rng, shape, "Pricing", 2), protocol="walk_forward")
    return partial(lib.CrossSectionalR2Evaluator().evaluate, output)


def losing(lib, rng, shape):
    first, second = (made_output(lib, rng, shape, "Weights", 2) for _ in range(2))
    if is_ours(lib):
        return partial(lib.ReturnLossEvaluator(second).evaluate, first)
    return lambda: lib.return_loss(first.strategy_returns(), second.strategy_returns())


def trading(lib, rng, shape):
    returns = wide(rng, shape[0] + 1, shape[1])
    held = wide(rng, shape[0] + 1, shape[1]).iloc[:-1]
    if not is_ours(lib):
        return partial(lib.simulate_weights, returns, held, cost_bps=50)
    output = lib.WeightsOutput(held, returns.shift(-1).iloc[:-1], method="m")
    return lambda: (lib.turnover(output), lib.with_costs(output, 0.005).strategy_returns())


def sharpe_difference(lib, rng, shape):
    """Between two backtests or, if there is one asset, two bare series."""
    if shape[1] == 1:
        return partial(lib.sharpe_diff_test, *rng.normal(0.005, 0.04, (2, shape[0])))
    outputs = [made_output(lib, rng, shape, "Weights", 2) for _ in range(2)]
    if is_ours(lib):
        return partial(lib.sharpe_diff_test, *outputs)
    return lambda: lib.sharpe_diff_test(*(output.strategy_returns() for output in outputs))


def clark_west(lib, rng, shape):
    return partial(lib.clark_west_test, *rng.normal(0.005, 0.04, (3, shape[0])))


def tabulating(seed):
    lib = library(OURS)
    return partial(lib.results_table, comparing(lib, np.random.default_rng(seed), USUAL)())


def plotting(seed):
    from matplotlib.figure import Figure

    lib = library(OURS)
    output = in_sample(lib, np.random.default_rng(seed), USUAL)()
    return lambda: lib.plot_means(output, Figure().add_subplot())


def sized(feature, setup, *shapes, note="", **options):
    return [
        contest(feature, f"{t:,} x {n:,}{note}", setup, shape=(t, n), **options) for t, n in shapes
    ]


USUAL, LARGE = (720, 25), (5000, 500)
COMPARE, WALK = "compare, 5 user-written entries", "backtest_pricing, user-written"
SCORERS = [
    ("CrossSectionalR2", "Pricing", 2),
    ("AverageAbsAlpha", "Pricing", 2),
    ("Sharpe", "Weights", 2),
    ("CEQ", "Weights", 2),
    ("OutOfSampleR2", "Forecast", 3),
    ("ClarkWest", "Forecast", 3),
]
RULES = {
    "MeanVariance, long only": {"rule": "MeanVariance", "by_hand": long_only, "long_only": True},
    "BayesStein": {"rule": "BayesStein", "by_hand": bayes_stein},
    "MeanMinVarianceMix": {"rule": "MeanMinVarianceMix", "by_hand": three_funds},
    "EqualMinVarianceMix": {"rule": "EqualMinVarianceMix", "by_hand": equal_and_min_variance},
}

CONTESTS = [
    *sized(COMPARE, comparing, USUAL, LARGE, ratio=5),
    *sized(COMPARE, comparing, (60, 6), (7200, 25)),
    *sized(COMPARE, comparing, (233, 1117), note=", h = 12", horizon=12),
    *sized(COMPARE, comparing, USUAL, LARGE, note=", bare frame", bare=True),
    *sized(
        "compare, 5 ShrunkMean", comparing, LARGE, note=", bare frame", bare=True, baseline=True
    ),
    *sized(WALK, pricing, USUAL, (90, 6), (7200, 25), note=", refit each date"),
    *sized(WALK, pricing, USUAL, note=", refit every 12", step=12),
    *sized(WALK, pricing, (761, 373), note=", 7 folds", step=100),
    *sized(WALK, pricing, (761, 373), note=", 700 folds"),
    *sized(
        WALK, pricing, USUAL, note=", 3 features, refit every 12", step=12, model=UserRegression
    ),
    *sized(
        "backtest_pricing, CharacteristicRegression",
        characteristics,
        (240, 500),
        note=", refit every 12",
        step=12,
    ),
    *sized("backtest_pricing_in_sample, LinearFactorModel", in_sample, LARGE),
    *sized("backtest_weights, EqualWeight", weights, USUAL, rule="EqualWeight"),
    *sized("backtest_weights, MinVariance", weights, (397, 83), rule="MinVariance"),
    *sized("backtest_weights, MeanVariance", weights, USUAL, rule="MeanVariance"),
    *sized("backtest_forecast, HistoricalMean", forecasts, USUAL, name="HistoricalMean"),
    *sized(
        "backtest_forecast, PredictiveRegression", forecasts, (240, 1), name="PredictiveRegression"
    ),
    *sized("backtest_forecast, restricted", restricted, (936, 1)),
    *(
        row
        for name, options in RULES.items()
        for row in sized(f"backtest_weights, {name}", weights, USUAL, **options)
    ),
    *sized("turnover and with_costs", trading, USUAL, LARGE),
    *sized("ReturnLossEvaluator", losing, USUAL, LARGE),
    *sized("sharpe_diff_test", sharpe_difference, USUAL, (720, 1), (25000, 1)),
    *sized("clark_west_test", clark_west, (720, 1), (25000, 1)),
    *sized("CrossSectionalR2Evaluator", scoring_folds, USUAL, LARGE, note=", by date"),
    *sized("TimeSeriesView", wide_view, LARGE),
    *sized("TimeSeriesView and its aligned()", pairing, USUAL),
    Contest("results_table", "5 methods", tabulating),
    Contest("plot_means", "720 x 25", plotting),
    *sized("CrossSectionView", long_view, USUAL, (600, 2000)),
    *(
        row
        for name, kind, frames in SCORERS
        for row in sized(
            f"{name}Evaluator", scoring, USUAL, LARGE, evaluator=name, kind=kind, frames=frames
        )
    ),
]
