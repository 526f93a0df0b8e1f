"""A factor's premium, by the regressions of Fama and MacBeth."""

import math
from collections.abc import Sequence

import numpy as np

from repro.panel.blocks import by_date
from repro.panel.frames import Frame
from repro.panel.result import MetricResult, UsedDates
from repro.panel.sections import cross_sections
from repro.stats.arrays import Floats, whole_number
from repro.stats.means import plain_error
from repro.stats.row_regressions import row_regressions


def fama_macbeth(
    data: Frame,
    forward_periods: int | None = None,
    factor_col: str = "factor",
    return_col: str = "forward_return",
    *,
    newey_west_lags: int | None = None,
    controls: Sequence[str] = (),
    overlap_periods: int | None = None,
) -> MetricResult:
    """Estimate and test a factor's premium by Fama-MacBeth regressions, one for each date.

    On each sampled date, fit return = a + b * factor + c' controls by least squares (Fama and
    MacBeth, 1973, JPE 81). `value` is the mean of b over the T dates whose fit is unique, and
    `n_obs` is T. The t-test and the other arguments are those of `ic`. With `newey_west_lags`,
    counted in those dates, the error is `repro.stats.newey_west_error` on T - 1 degrees of freedom.
    If the returns overlap, lags that do not cover the overlap are an error. With enough lags the
    error and `stat` are Newey and West's, and `p_value` allows for that error being too small.

    `metadata` has the means of the other coefficients with their errors, and of R².
    """
    lags = newey_west_lags
    if lags is not None:
        lags = whole_number(lags, "newey_west_lags", least=0)
    names = [factor_col, *([controls] if isinstance(controls, str) else controls)]
    if len(set(names)) < len(names):
        raise ValueError(f"the factor and the controls name a column twice: {names}")
    sections = cross_sections(data, forward_periods, [*names, return_col], overlap_periods)
    terms = len(names) + 1
    places, fits = by_date(sections, _fit, least=terms, fill=0)
    fits = fits.reshape(-1, terms + 1)
    is_unique = ~np.isnan(fits[:, 0])
    used = UsedDates(sections, places[is_unique], lags)
    if not is_unique.any():
        return used.undefined(
            "no sampled date has a unique fit: too few assets, or a constant or collinear term"
        )
    intercepts, slopes, *others, r2 = fits.T.compress(is_unique, axis=1)
    assets = sections.sizes[used.places]
    adjusted = 1 - (1 - r2) * (assets - 1) / np.where(assets > terms, assets - terms, np.nan)
    columns = {"value": slopes, "intercept": intercepts, "r2": r2, "adjusted_r2": adjusted}
    details = {
        "intercept": float(intercepts.mean()),
        "intercept_std_error": used.error(intercepts),
        "plain_std_error": plain_error(slopes),
        "mean_r2": _mean_where_defined(r2),
        "mean_adjusted_r2": _mean_where_defined(adjusted),
    }
    for name, series in zip(names[1:], others, strict=True):
        columns[f"slope_{name}"] = series
        details[f"slope_{name}"] = float(series.mean())
        details[f"std_error_{name}"] = used.error(series)
    return used.mean(columns, details)


def _fit(*block: np.ndarray) -> Floats:
    *regressors, returns, sizes = block
    return row_regressions(regressors, returns, sizes)


def _mean_where_defined(series: Floats) -> float:
    defined = series[~np.isnan(series)]
    return float(defined.mean()) if len(defined) else math.nan
