"""The simulated market and experts of the blog post's Monte Carlo study."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from repro.ranking.inputs.ballots import Ballots, drop_unranked
from repro.stats.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Market:
    """One draw of the market."""

    truth: Floats
    """Each asset's summed return."""
    noise: Floats
    """The standard deviation of a sum of as many days of noise, at the asset's sample sd."""


def draw_market(rng: np.random.Generator, assets: int, days: int) -> Market:
    """Draw zero-mean normal daily returns.

    They are correlated through a Cholesky factor, since an SVD's basis would vary with the BLAS.
    """
    returns = rng.standard_normal((days, assets)) @ _cholesky(assets).T
    return Market(returns.sum(axis=0), returns.std(axis=0) * np.sqrt(days))


def covariance(assets: int) -> Floats:
    """Daily covariance: a calm third of the assets, and three nested layers of correlation."""
    position, sixth = np.arange(assets), assets // 6

    def blocks(starts: list[int], levels: list[float]) -> Floats:
        block = np.searchsorted(starts, position, side="right")
        return np.where(block[:, None] == block, np.take(levels, block), 0)

    correlation = (
        0.3 + blocks([sixth], [0.6, 0.5]) + blocks([sixth, sixth + assets // 2], [0.6, 0.75, 0.9])
    ) / 3
    np.fill_diagonal(correlation, 1)
    volatility = np.where(position < assets // 3, 0.1, 0.3) / np.sqrt(252)
    return np.asarray(correlation * np.outer(volatility, volatility), dtype=np.float64)


@lru_cache(maxsize=1)
def _cholesky(assets: int) -> Floats:
    return np.asarray(np.linalg.cholesky(covariance(assets)), dtype=np.float64)


def draw_experts(
    rng: np.random.Generator, market: Market, confidence: Floats, lengths: Ints, biased: bool
) -> Ballots:
    """Draw the experts' rankings.

    Expert r ranks `lengths[r]` assets by c·truth + √(1 - c²)·noise, with c its confidence.
    """
    size = len(market.truth)
    experts, assets = np.divmod(np.flatnonzero(_coverage(rng, size, lengths, biased)), size)
    assets = np.argsort(market.truth)[assets]
    noise = market.noise[assets] * rng.standard_normal(len(assets))
    view = confidence[experts] * market.truth[assets] + np.sqrt(1 - confidence**2)[experts] * noise
    # One sort orders by expert, then by view: experts are set further apart than any two views.
    order = np.argsort(experts * (4 * abs(view).max()) - view)
    labels, items = drop_unranked(pd.RangeIndex(size), assets[order])
    untied = np.zeros(len(items), dtype=bool)
    return Ballots(labels, items, untied, lengths, np.ones(len(lengths)), confidence)


def _coverage(rng: np.random.Generator, size: int, lengths: Ints, biased: bool) -> Flags:
    """Draw which places in the true order each expert covers, as a table of experts by places.

    Each place gets a random key, and an expert takes its m smallest. A key's low bits are its
    place, so no two are equal. A biased expert draws from a window of 2m neighbours.
    """
    places = np.arange(size, dtype=np.int32)
    bits = size.bit_length()
    keys = rng.integers(2 ** (30 - bits), size=(len(lengths), size), dtype=np.int32) << bits
    keys |= places
    if biased:
        widths = np.minimum(2 * lengths, size)[:, None]
        starts = rng.integers(size - widths + 1)
        keys[(places < starts) | (places >= starts + widths)] = 2**30
    largest = np.sort(keys, axis=1)[np.arange(len(lengths)), lengths - 1]
    covered: Flags = keys <= largest[:, None]
    return covered
