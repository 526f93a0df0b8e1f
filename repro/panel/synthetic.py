"""A simulated panel with a known amount of signal."""

import math

import numpy as np
import pandas as pd

from repro.panel.forward_returns import holding_return
from repro.panel.frames import ASSET, DATE
from repro.stats.arrays import Floats, whole_number

_FIRST_DATE = np.datetime64("2020-01-02", "us")


def make_cs_panel(
    n_assets: int = 50,
    n_dates: int = 252,
    seed: int | np.random.Generator = 42,
    *,
    ic_target: float = 0.04,
    signal_horizon: int = 5,
) -> pd.DataFrame:
    """Simulate a balanced panel of date, asset_id, price and factor, on consecutive days.

    Daily returns are normal, with a volatility for each asset from U(0.01, 0.03). The factor
    looks ahead by design: it is r * z(forward return) + sqrt(1 - r^2) * z(noise), where r is
    `ic_target` and z the same-date z-score (ddof 0). On the last `signal_horizon` + 1 dates it is
    the noise. This is the panel that factrix's documentation describes, draw for draw.

    Args:
        n_assets: The number of assets.
        n_dates: The number of days.
        seed: A seed or a numpy generator.
        ic_target: The factor's expected correlation with the forward return.
        signal_horizon: The horizon of that forward return.

    Returns:
        A pandas frame, sorted by date and then by asset.
    """
    shape = whole_number(n_dates, "n_dates"), whole_number(n_assets, "n_assets", least=2)
    horizon = whole_number(signal_horizon, "signal_horizon")
    if not -1 <= ic_target <= 1:
        raise ValueError(f"ic_target must lie between -1 and 1, not {ic_target!r}")
    rng = np.random.default_rng(seed)
    prices = _prices(rng, shape)
    factors = rng.standard_normal(shape)
    forward = holding_return(prices[1:-horizon], prices[1 + horizon :], horizon)
    informed = factors[: len(forward)]
    _standardise(informed, math.sqrt(1 - ic_target**2))
    _standardise(forward, ic_target)
    informed += forward
    names = pd.Index([f"A{asset:04}" for asset in range(n_assets)]).array
    columns = {
        DATE: (_FIRST_DATE + np.arange(n_dates).astype("m8[D]")).repeat(n_assets),
        ASSET: names.take(np.tile(np.arange(n_assets), n_dates)),
        "price": prices.ravel(),
        "factor": factors.ravel(),
    }
    return pd.DataFrame(columns, copy=False)


def _prices(rng: np.random.Generator, shape: tuple[int, int]) -> Floats:
    volatilities = rng.uniform(0.01, 0.03, shape[1])
    prices = rng.standard_normal(shape)
    prices *= volatilities
    prices += 1
    np.cumprod(prices, axis=0, out=prices)
    prices *= 100
    return prices


def _standardise(values: Floats, spread: float) -> None:
    """In place, give each row a mean of 0 and a standard deviation of `spread`."""
    values -= values.mean(axis=1, keepdims=True)
    values *= spread / np.sqrt(np.einsum("ij,ij->i", values, values) / values.shape[1])[:, None]
