"""A factor's premium, by the regressions of Fama and MacBeth."""

import math
from collections.abc import Sequence

import numpy as np

from repro.panel.blocks import by_date
from repro.panel.cross_sections import cross_sections
from repro.panel.fixed_effects import absorb_categories
from repro.panel.frames import Frame, column
from repro.panel.result import MetricResult, ResultBuilder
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
    date_col: str = "date",
    asset_col: str = "asset_id",
) -> MetricResult:
    """Estimate and test a factor's premium by Fama-MacBeth regressions, one for each date.

    On each sampled date, fit return = a + b * factor + c' controls by least squares (Fama and
    MacBeth, 1973, JPE 81). The premium is the mean of b over the T dates whose fit is unique, and
    is tested as in `ic`.

    Args:
        data: A pandas or polars frame with a row for each date and asset.
        forward_periods: The stride between sampled dates. The default is the horizon of the
            returns, so every date is used unless they overlap.
        factor_col: The column of scores.
        return_col: The column of forward returns.
        newey_west_lags: Asks for the error of `repro.stats.newey_west_error`, with lags counted in
            sampled dates. Lags that do not cover an overlap are an error. With enough lags,
            `p_value` allows for Newey and West's error being too small.
        controls: Columns to control for. One of text or categories, such as a sector, gives each
            of its values a constant on each date. The intercept is then their mean over the assets.
        overlap_periods: How many dates one return spans. By default it is read from the data and
            from the column that `compute_forward_return` adds. 1 treats dates as independent.
        date_col: The column of dates.
        asset_col: The column of assets.

    Returns:
        The premium and its test. `n_obs` is T. `metadata` has the means of R² and of the other
        coefficients, with their errors.
    """
    lags = newey_west_lags
    if lags is not None:
        lags = whole_number(lags, "newey_west_lags", least=0)
    names = [factor_col, *([controls] if isinstance(controls, str) else controls)]
    if len(set(names)) < len(names):
        raise ValueError(f"the factor and the controls name a column twice: {names}")
    categories = [name for name in names[1:] if column(data, name).is_categorical()]
    names = [name for name in names if name not in categories]
    sections = cross_sections(
        data,
        [*names, return_col],
        forward_periods,
        overlap_periods,
        date_col,
        asset_col,
        categories=categories,
    )
    constants, within_share = np.ones(len(sections.sizes)), np.ones(len(sections.sizes))
    if categories:
        sections, constants, within_share = absorb_categories(sections, len(categories))
    places, fits = by_date(sections, _fit, least=len(names) + 1, fill=0)
    fits = fits.reshape(-1, len(names) + 2)
    is_unique = ~np.isnan(fits[:, 0])
    used = ResultBuilder(sections, places[is_unique], lags)
    if not is_unique.any():
        return used.undefined(
            "no sampled date has a unique fit: too few assets, or a constant or collinear term"
        )
    intercepts, slopes, *others, r2 = fits.T.compress(is_unique, axis=1)
    if categories:
        r2 = 1 - (1 - r2) * within_share[used.places]
    assets, terms = sections.sizes[used.places], constants[used.places] + len(names)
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
