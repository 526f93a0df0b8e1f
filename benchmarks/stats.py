"""repro.stats beside statsmodels, scipy, numeraire and linearmodels."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.contest import Contest


def sample(seed, rows, regressors, outcomes):
    rng = np.random.default_rng(seed)
    x = rng.normal(0.005, 0.04, (rows, regressors))
    return x, x @ rng.normal(size=(regressors, outcomes)) + rng.normal(0, 0.02, (rows, outcomes))


def frames(seed, shape):
    return [pd.DataFrame(values).add_prefix("c") for values in reversed(sample(seed, *shape))]


def our_fit(shape, seed):
    from repro.stats import least_squares

    return partial(least_squares, *sample(seed, *shape))


def statsmodels_fit(shape, seed):
    from statsmodels.api import OLS, add_constant

    x, y = sample(seed, *shape)

    def call():
        fit = OLS(y[:, 0], add_constant(x)).fit()
        return fit.params, fit.resid, fit.rsquared_adj

    return call


def firm_years(seed, rows):
    """Five regressors, an outcome, and the firm and year of each row, in 20 years."""
    x, y = sample(seed, rows, 5, 1)
    return pd.DataFrame(x).add_prefix("x"), pd.Series(y[:, 0]), *np.divmod(np.arange(rows), 20)


def our_table(case, seed):
    from repro.stats import least_squares

    kind, rows = case
    x, y, firm, year = firm_years(seed, rows)
    options = {
        "newey-west": {"lags": 6},
        "cluster": {"clusters": firm},
        "cluster two-way": {"clusters": [firm, year]},
        "driscoll-kraay": {"lags": 3, "dates": year},
    }.get(kind, {})
    return lambda: table(least_squares(x, y, covariance=kind.split()[0], **options))


def statsmodels_table(case, seed):
    """statsmodels has no HC4, so HC3 stands in for it."""
    from statsmodels.api import OLS, add_constant

    kind, rows = case
    x, y, firm, year = firm_years(seed, rows)
    name, options = {
        "classical": ("nonrobust", None),
        "HC4": ("HC3", None),
        "newey-west": ("HAC", {"maxlags": 6}),
        "cluster": ("cluster", {"groups": firm}),
        "cluster two-way": ("cluster", {"groups": np.column_stack([firm, year])}),
        "driscoll-kraay": ("hac-groupsum", {"maxlags": 3, "time": year}),
    }.get(kind, (kind, None))
    return lambda: table(OLS(y, add_constant(x)).fit(cov_type=name, cov_kwds=options))


def table(fit):
    return fit.params, fit.bse, fit.pvalues, fit.rsquared_adj


def our_within(rows, seed):
    from repro.stats import least_squares

    x, y, firm, _ = firm_years(seed, rows)
    return lambda: least_squares(x, y, fixed_effects=firm).bse


def linearmodels_within(rows, seed):
    from linearmodels import PanelOLS

    x, y, firm, year = firm_years(seed, rows)
    x.index = y.index = pd.MultiIndex.from_arrays([firm, year])
    return lambda: PanelOLS(y, x, entity_effects=True).fit().std_errors


RESTRICTIONS = np.eye(6)[1:3]


def our_test(kind, seed):
    from repro.stats import least_squares

    fit = least_squares(*firm_years(seed, 720)[:2])
    if kind == "f_test":
        return partial(fit.f_test, RESTRICTIONS)
    return partial(fit.delta_method, lambda b: b["x0"] / b["x1"])


def statsmodels_test(kind, seed):
    from statsmodels.api import OLS, add_constant
    from statsmodels.stats._delta_method import NonlinearDeltaCov

    x, y, *_ = firm_years(seed, 720)
    fit = OLS(y, add_constant(x)).fit()
    if kind == "f_test":
        return partial(fit.f_test, RESTRICTIONS)
    estimates, covariance = fit.params.to_numpy(), fit.cov_params().to_numpy()
    return lambda: NonlinearDeltaCov(lambda b: b[1:2] / b[2], estimates, covariance).summary()


def our_autocorrelation(count, seed):
    from repro.stats import autocorrelation

    return partial(autocorrelation, np.random.default_rng(seed).normal(size=count))


def statsmodels_autocorrelation(count, seed):
    from statsmodels.tsa.stattools import acf

    return partial(acf, np.random.default_rng(seed).normal(size=count), nlags=1)


def our_grs(shape, seed):
    from repro.stats import grs_test

    return partial(grs_test, *frames(seed, shape))


def numeraire_grs(shape, seed):
    from numeraire import grs_test

    return partial(grs_test, *frames(seed, shape))


def linearmodels_alphas(shape, seed):
    """Its joint test of the alphas is the large-sample relative of GRS."""
    from linearmodels.asset_pricing import TradedFactorModel

    returns, factors = frames(seed, shape)
    return lambda: TradedFactorModel(returns, factors).fit().j_statistic


def our_ranks(shape, seed):
    from repro.stats import average_ranks

    return partial(average_ranks, np.random.default_rng(seed).normal(size=shape))


def scipy_ranks(shape, seed):
    from scipy.stats import rankdata

    return partial(rankdata, np.random.default_rng(seed).normal(size=shape), axis=-1)


def our_error(count, seed):
    from repro.stats import newey_west_error

    return partial(newey_west_error, np.random.default_rng(seed).normal(size=count), 6)


def statsmodels_error(count, seed):
    from statsmodels.stats.sandwich_covariance import S_hac_simple

    values = np.random.default_rng(seed).normal(size=count)
    return lambda: np.sqrt(S_hac_simple(values - values.mean(), 6)) / count


def pair(feature, size, argument, ours, name, peer):
    return Contest(feature, size, partial(ours, argument), name, partial(peer, argument))


def fit_contest(rows, regressors):
    size, shape = f"{rows:,} x {regressors}", (rows, regressors, 1)
    return pair("least_squares", size, shape, our_fit, "statsmodels", statsmodels_fit)


def grs_contest(dates, factors, assets, name="numeraire", rival=numeraire_grs):
    size = f"T = {dates:,}, N = {assets}, K = {factors}"
    return pair("grs_test", size, (dates, factors, assets), our_grs, name, rival)


def errors_contest(kind, rows):
    feature, size = f"{kind} errors", f"{rows:,} x 5"
    return pair(feature, size, (kind, rows), our_table, "statsmodels", statsmodels_table)


ERRORS = [
    "classical",
    "HC1",
    "HC3",
    "HC4",
    "newey-west",
    "cluster",
    "cluster two-way",
    "driscoll-kraay",
]

CONTESTS = [
    *(fit_contest(*shape) for shape in [(16, 6), (720, 5), (3371, 97), (1_000_000, 10)]),
    *(errors_contest(kind, rows) for kind in ERRORS for rows in (720, 200_000)),
    pair("fixed effects", "200,000 x 5", 200_000, our_within, "linearmodels", linearmodels_within),
    *(
        pair(kind, "720 x 5", kind, our_test, "statsmodels", statsmodels_test)
        for kind in ("f_test", "delta_method")
    ),
    pair(
        "autocorrelation",
        "5,000",
        5000,
        our_autocorrelation,
        "statsmodels",
        statsmodels_autocorrelation,
    ),
    *(grs_contest(*shape) for shape in [(60, 1, 6), (720, 5, 25), (1733, 7, 149), (5000, 5, 500)]),
    grs_contest(720, 5, 25, "linearmodels", linearmodels_alphas),
    *(
        pair("average_ranks", f"{rows:,} x {n}", (rows, n), our_ranks, "scipy", scipy_ranks)
        for rows, n in [(3, 250), (2520, 500)]
    ),
    *(
        pair("newey_west_error", f"{n:,}, 6 lags", n, our_error, "statsmodels", statsmodels_error)
        for n in (720, 100_000)
    ),
]
