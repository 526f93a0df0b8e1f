"""Covariance estimators for the coefficients of a least-squares fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from repro.stats.arrays import Floats, Ints, whole_number
from repro.stats.design import Design
from repro.stats.groups import date_codes, group_codes, group_sums
from repro.stats.hac import bartlett_products

_NEEDS = {
    "classical": (),
    **dict.fromkeys(["hc0", "hc1", "hc2", "hc3", "hc4"], ()),
    "newey-west": ("lags",),
    "cluster": ("clusters",),
    "driscoll-kraay": ("lags", "dates"),
}
_FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True)
class Meat:
    """The middle of the sandwich estimator, and its degrees of freedom.

    `matrix` is the covariance of the estimates in the coordinates of `Design.basis`.
    """

    matrix: Floats
    df: int


def check_options(kind: str, small_sample: bool | None, **options: Any) -> str:
    """Check that the estimator gets the options it needs and no others; return its name."""
    name = str(kind).lower().replace("_", "-")
    if name not in _NEEDS:
        raise ValueError(f"unknown covariance {kind!r}; choose from {', '.join(_NEEDS)}")
    for option, value in options.items():
        if value is None and option in _NEEDS[name]:
            raise ValueError(f"covariance={kind!r} needs {option}")
        if value is not None and option not in _NEEDS[name]:
            users = " or ".join(repr(other) for other in _NEEDS if option in _NEEDS[other])
            raise ValueError(f"{option} is for covariance={users}, not {kind!r}")
    if small_sample is not None and not _NEEDS[name]:
        raise ValueError(f"covariance={kind!r} has no choice of small_sample")
    return name


def classical(design: Design, residuals: Floats) -> Meat:
    """Estimate the covariance for errors that are independent and have one variance."""
    df = design.df_resid
    variance = residuals @ residuals / df if df else np.nan
    terms = len(design.whitener) + int(design.means is not None)
    return Meat(variance * np.eye(terms), df)


def robust(
    kind: str,
    design: Design,
    residuals: Floats,
    lags: int | None,
    clusters: Any,
    dates: Any,
    small_sample: bool | None,
) -> Meat:
    """Estimate a robust covariance, with options that passed `check_options`."""
    rows, df = len(residuals), design.df_resid
    if not df:
        raise ValueError("robust errors need more rows than coefficients")
    scores = design.basis()
    if kind in ("hc2", "hc3", "hc4"):
        residuals = residuals * _leverage_weights(kind, scores, design)
    scores *= residuals
    if kind == "cluster":
        return _clustered(scores, design, clusters, small_sample is not False)
    if kind == "driscoll-kraay":
        scores = group_sums(scores, date_codes(dates, "dates", rows))
        if scores.shape[1] < 2:
            raise ValueError("Driscoll-Kraay errors need at least two dates")
    matrix = bartlett_products(scores, 0 if lags is None else whole_number(lags, "lags", least=0))
    if kind == "hc1" or small_sample:
        matrix *= rows / df
    return Meat(matrix, scores.shape[1] - 1 if kind == "driscoll-kraay" else df)


def _leverage_weights(kind: str, basis: Floats, design: Design) -> Floats:
    """Weight each residual for HC2 to HC4 (MacKinnon and White, 1985; Cribari-Neto, 2004)."""
    leverage = np.einsum("ij,ij->j", basis, basis)
    if design.groups is not None:
        leverage += 1 / np.bincount(design.groups)[design.groups]
    if leverage.max() > _FULL_LEVERAGE:
        raise ValueError(
            f"row {leverage.argmax()} alone decides a coefficient (its leverage is 1), "
            f"so {kind.upper()} errors do not exist; drop it, or use HC1"
        )
    if kind == "hc4":
        return np.asarray((1 - leverage) ** (-np.minimum(4, leverage / leverage.mean()) / 2))
    return np.asarray(1 / np.sqrt(1 - leverage) if kind == "hc2" else 1 / (1 - leverage))


def _clustered(scores: Floats, design: Design, clusters: Any, small_sample: bool) -> Meat:
    """Cluster one way, or two ways less their intersection (Cameron, Gelbach and Miller, 2011)."""
    rows = scores.shape[1]
    ways = [group_codes(labels, "clusters", rows) for labels in _ways(clusters)]
    fewest = min(int(codes.max()) + 1 for codes in ways)
    if fewest < 2:
        raise ValueError("clustered errors need at least two clusters")
    matrix = _one_way(scores, ways[0], small_sample)
    if len(ways) == 2:
        cells = group_codes(ways[0] * (ways[1].max() + 1) + ways[1], "clusters", rows)
        matrix += _one_way(scores, ways[1], small_sample) - _one_way(scores, cells, small_sample)
    if small_sample:
        df = design.df_resid
        if design.groups is not None and any(_nested(design.groups, codes) for codes in ways):
            df += design.absorbed - 1  # Effects within clusters cost no degrees of freedom.
        matrix *= (rows - 1) / df
    return Meat(matrix, fewest - 1)


def _ways(clusters: Any) -> list[Any]:
    """Split `clusters`, in any of its accepted forms, into one or two columns of labels."""
    if hasattr(clusters, "columns"):
        ways = [clusters[name] for name in clusters.columns]
    elif isinstance(clusters, list | tuple) and clusters and np.ndim(clusters[0]):
        ways = list(clusters)
    else:
        ways = list(np.transpose(clusters)) if np.ndim(clusters) == 2 else [clusters]
    if len(ways) not in (1, 2):
        raise ValueError(f"clusters must be one or two columns of labels, not {len(ways)}")
    return ways


def _one_way(scores: Floats, codes: Ints, small_sample: bool) -> Floats:
    count = int(codes.max()) + 1
    sums = scores if count == len(codes) else group_sums(scores, codes)
    return sums @ sums.T * (count / (count - 1) if small_sample else 1)


def _nested(groups: Ints, clusters: Ints) -> bool:
    """Whether each group lies within one cluster."""
    cluster_of = np.empty(groups.max() + 1, dtype=clusters.dtype)
    cluster_of[groups] = clusters
    return bool((cluster_of[groups] == clusters).all())
