"""Factor metrics beside factrix and linearmodels, each on its own native frame, at stride 1."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd
from scipy.special import ndtr

from benchmarks.contest import Contest
from repro import panel

FACTRIX = "factrix 0.33"


@dataclass(frozen=True)
class Shape:
    """`assets` on each date, on average. `kind` says what sets the panel apart from a tidy one."""

    assets: int
    dates: int
    kind: str = ""

    def __str__(self) -> str:
        return f"{self.assets:,} x {self.dates:,}" + (f", {self.kind}" if self.kind else "")

    def columns(self, seed: int) -> tuple[dict[str, np.ndarray], list[str]]:
        """The columns, with each asset as a number, and the assets' names."""
        rng = np.random.default_rng(seed)
        day, asset = np.divmod(np.arange(self.assets * self.dates), self.assets)
        if self.kind == "turnover":
            asset += day * (self.assets // 20)
        rows = self._rows(rng, asset)
        day, asset = day[rows], asset[rows]
        factor, noise, price = (rng.standard_normal(len(day)) for _ in range(3))
        returns = 0.01 * (0.04 * factor + noise)
        if self.kind == "heavy ties":
            factor, returns = factor.round(), returns.round(2)
        if self.kind == "shuffled with ties":
            factor, returns = np.floor(40 * ndtr(factor)), returns.round(2)
        if self.kind == "gaps and nulls":
            factor[rng.random(len(day)) < 0.02] = np.nan
        dates = np.datetime64("2000-01-01", "us") + day.astype("m8[D]")
        values = {"price": np.exp(price), "factor": factor, "forward_return": returns}
        names = [f"A{number:06}" for number in range(asset.max() + 1)]
        return {"date": dates, "asset_id": asset, **values}, names

    def _rows(self, rng: np.random.Generator, asset: np.ndarray) -> np.ndarray | slice:
        if self.kind == "gaps and nulls":
            return rng.random(len(asset)) < 0.9
        if self.kind == "sorted by asset":
            return asset.argsort(kind="stable")
        return rng.permutation(len(asset)) if self.kind.startswith("shuffled") else slice(None)

    def pandas(self, seed: int) -> pd.DataFrame:
        columns, names = self.columns(seed)
        ids = pd.Series(names).array.take(columns["asset_id"])
        return pd.DataFrame(columns | {"asset_id": ids}, copy=False)

    def polars(self, seed: int):
        import polars as pl

        columns, names = self.columns(seed)
        ids = pl.Series(names).gather(columns["asset_id"])
        return pl.DataFrame(columns | {"asset_id": ids}, nan_to_null=True)


def ours(feature: str, shape: Shape, seed: int) -> Callable[[], object]:
    if feature == "make_cs_panel":
        return partial(panel.make_cs_panel, shape.assets, shape.dates, seed)
    data = shape.polars(seed) if shape.kind == "polars" else shape.pandas(seed)
    if feature == "ic series":
        return lambda: panel.ic(data, 1).series
    stride = 5 if feature in ("compute_forward_return", "sample_non_overlapping") else 1
    return partial(getattr(panel, feature), data, stride)


def factrix(feature: str, shape: Shape, seed: int) -> Callable[[], object]:
    from factrix import datasets, metrics, preprocess

    warnings.simplefilter("ignore")
    if feature == "make_cs_panel":
        return partial(datasets.make_cs_panel, n_assets=shape.assets, n_dates=shape.dates, rng=seed)
    data = shape.polars(seed)
    if feature == "compute_forward_return":
        return partial(preprocess.compute_forward_return, data.drop("forward_return"), 5)
    if feature == "ic series":
        return partial(import_module("factrix.metrics.ic").compute_ic, data)
    if feature == "quantile_spread":
        return partial(metrics.quantile_spread, data, overlap_periods=1)
    module = import_module(f"factrix.metrics.{feature.replace('fama_macbeth', 'fm_beta')}")
    if feature == "fama_macbeth":
        return lambda: module.fm_beta(module.compute_fm_betas(data)["factor"])
    if feature == "ic":
        return lambda: module.ic(module.compute_ic(data)["factor"], overlap_periods=1)
    return partial(getattr(module, feature), data, overlap_periods=1)


def polars_stride(shape: Shape, seed: int) -> Callable[[], object]:
    """factrix has no public sampler, so the peer is the same check and filter in polars."""
    data = shape.polars(seed)

    def sample() -> object:
        if data.select("date", "asset_id").n_unique() < len(data):
            raise ValueError("duplicate rows")
        return data.filter(data["date"].is_in(data["date"].unique().sort()[::5].implode()))

    return sample


def ours_with_control(shape: Shape, seed: int) -> Callable[[], object]:
    return partial(panel.fama_macbeth, shape.pandas(seed), 1, controls=["price"], newey_west_lags=3)


def linearmodels(shape: Shape, seed: int) -> Callable[[], object]:
    from linearmodels import FamaMacBeth

    data = shape.pandas(seed).set_index(["asset_id", "date"]).assign(constant=1.0)
    outcome, design = data["forward_return"], data[["constant", "factor", "price"]]
    return lambda: FamaMacBeth(outcome, design).fit(cov_type="kernel", bandwidth=3)


def contest(feature: str, shape: Shape, ratio: float = 2, max_mb: float | None = None) -> Contest:
    name, peer = FACTRIX, partial(factrix, feature, shape)
    if feature == "sample_non_overlapping":
        name, peer = "polars", partial(polars_stride, shape)
    mine = partial(ours, feature, shape)
    return Contest(feature, str(shape), mine, name, peer, ratio, max_mb=max_mb)


def memory(feature: str, shape: Shape) -> Contest:
    return Contest(feature, str(shape), partial(ours, feature, shape), max_mb=2000)


PAIRS = "directional_pair_accuracy"
COMPANIONS = ["ic", "k_spread", "directional_hit_rate"]
PREPARATION = ["compute_forward_return", "sample_non_overlapping"]
PAIR_TARGETS = {(12, 160): 10, (20, 5000): 20, (500, 2520): 20, (3000, 250): 100}
SMALL, USUAL, TENFOLD = Shape(12, 160), Shape(500, 2520), Shape(500, 25200)
ODD = Shape(137, 1900, "gaps and nulls")
BY_ASSET, SHUFFLED = Shape(800, 700, "sorted by asset"), Shape(800, 700, "shuffled")

CONTESTS = [
    *(
        contest(PAIRS, Shape(*size, kind), ratio)
        for size, ratio in PAIR_TARGETS.items()
        for kind in ("", "heavy ties")
    ),
    contest(PAIRS, ODD),
    contest(PAIRS, Shape(137, 1900, "polars")),
    memory(PAIRS, TENFOLD),
    memory(PAIRS, Shape(2000, 5000, "turnover")),
    *(
        contest(feature, shape)
        for feature in COMPANIONS
        for shape in (*(Shape(*size) for size in PAIR_TARGETS), Shape(500, 2520, "heavy ties"), ODD)
    ),
    *(contest(feature, TENFOLD, max_mb=2000) for feature in (*COMPANIONS, "fama_macbeth")),
    *(contest("fama_macbeth", shape) for shape in (SMALL, USUAL, ODD, BY_ASSET)),
    contest(PAIRS, Shape(130, 3000, "shuffled"), 25),
    contest(PAIRS, Shape(130, 3000, "shuffled with ties"), 25),
    *(contest("fama_macbeth", shape) for shape in (Shape(130, 3000, "shuffled"), SHUFFLED)),
    *(contest("quantile_spread", shape) for shape in (SMALL, USUAL, ODD)),
    contest("ic series", USUAL),
    contest("ic", BY_ASSET),
    contest("directional_hit_rate", SHUFFLED),
    Contest(
        "fama_macbeth with a control",
        str(Shape(500, 100)),
        partial(ours_with_control, Shape(500, 100)),
        "linearmodels",
        partial(linearmodels, Shape(500, 100)),
    ),
    *(contest(feature, shape) for feature in PREPARATION for shape in (SMALL, ODD)),
    *(memory(feature, TENFOLD) for feature in PREPARATION),
    *(contest("make_cs_panel", shape) for shape in (SMALL, USUAL)),
    memory("make_cs_panel", TENFOLD),
]
