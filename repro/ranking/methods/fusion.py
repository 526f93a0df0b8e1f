"""Fuse the runs of several search systems, query by query."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from repro.ranking.inputs.arguments import PerRanking, per_ranking
from repro.ranking.inputs.ballots import Ballots, settle_ties, sum_by
from repro.ranking.methods.combine import Scorer, scorer
from repro.stats.arrays import Floats, Ints, whole_number
from repro.stats.frames import from_polars

FUSION_METHODS = ("rrf", "borda", "schulze", "thurstone", "combsum", "combmnz")
NORMALISATIONS = ("min-max", "none")


def fuse(
    runs: Iterable[pd.DataFrame] | Mapping[Any, pd.DataFrame],
    method: str = "rrf",
    *,
    weights: PerRanking = None,
    k: float | None = None,
    norm: str | None = None,
    depth: int | None = None,
) -> pd.DataFrame:
    """Combine several runs into one, for each query apart.

    Args:
        runs: A list or dict of frames of `query`, `document` and `score`, as `read_trec` returns
            them. A higher score is better, and equal scores keep the order of their rows.
        method: "rrf", in which a run gives nothing to a document that it did not retrieve;
            "borda", "schulze" or "thurstone", in which it puts that document last; "combsum", the
            weighted sum of the document's scores; or "combmnz", that sum times the number of runs
            that retrieved it (Fox and Shaw 1994).
        weights: One for each run, by position or by key.
        k: For `rrf`, the constant that is added to each rank. The default is 60.
        norm: For `combsum` and `combmnz`. "min-max", the default, scales a run's scores for each
            query to run from 0 to 1, and equal scores to 1. "none" takes them as they are.
        depth: Use only this many of each run's best documents for a query.

    Returns:
        A frame of `query`, `document`, `rank` and `score`. Queries keep their order of first
        appearance, as do documents with equal scores.
    """
    if method not in FUSION_METHODS:
        raise ValueError(f"method must be one of {', '.join(FUSION_METHODS)}, not {method!r}")
    if norm is not None and not method.startswith("comb"):
        raise ValueError(f"norm is an option of combsum and combmnz, not of {method}")
    if norm not in (None, *NORMALISATIONS):
        raise ValueError(f"norm must be one of {', '.join(NORMALISATIONS)}, not {norm!r}")
    if k is not None and method != "rrf":
        raise ValueError(f"k is an option of rrf, not of {method}")
    frames, names = _frames(runs)
    if depth is not None:
        frames = _cut(frames, names, whole_number(depth, "depth"))
    run_weights = per_ranking(1 if weights is None else weights, "weights", names)
    if not run_weights.all():
        raise ValueError("a run has a weight of 0; leave it out")
    run = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
    query, queries = _number(frames, "query")
    document, documents = _number(frames, "document")
    # An item is one document of one query.
    items, keys = pd.factorize(query * len(documents) + document)
    item_query, item_document = np.divmod(keys, len(documents))
    retrieved = np.sort(items * len(frames) + run)
    if (repeats := retrieved[1:][retrieved[1:] == retrieved[:-1]]).size:
        item, at = divmod(int(repeats[0]), len(frames))
        raise ValueError(
            f"run {names[at]!r} holds the document {documents.tolist()[item_document[item]]!r} "
            f"twice for the query {queries.tolist()[item_query[item]]!r}"
        )

    ranking = query * len(frames) + run
    scores = _scores(frames, names)
    order = _best_first_within(ranking, scores)
    rankings = np.flatnonzero(lengths := np.bincount(ranking))
    untied, counts = np.zeros(len(items), dtype=bool), run_weights[rankings % len(frames)]
    ballots = Ballots(pd.RangeIndex(len(keys)), items[order], untied, lengths[rankings], counts)
    if method == "rrf":  # An item's points do not depend on the other items.
        fused = scorer(method, k=k)(ballots)
    elif method.startswith("comb"):
        fused = _combsum(ballots, scores[order], norm or "min-max")
        fused *= np.bincount(items) if method == "combmnz" else 1
    elif method == "borda":
        fused = _borda(ballots, rankings // len(frames), item_query)
    else:
        fused = _query_by_query(scorer(method), ballots, rankings // len(frames))

    fused = settle_ties(fused)
    best, sizes = _best_first_within(item_query, fused), np.bincount(item_query)
    columns = {
        "query": queries.take(item_query[best]),
        "document": documents.take(item_document[best]),
        "rank": np.arange(1, len(best) + 1) - np.repeat(np.cumsum(sizes) - sizes, sizes),
        "score": fused[best],
    }
    return pd.DataFrame(columns, copy=False)


def _frames(runs: Any) -> tuple[list[pd.DataFrame], Sequence[Any]]:
    """The runs, and a name for each: its key or its position."""
    frames = [from_polars(run) for run in (runs.values() if isinstance(runs, Mapping) else runs)]
    names = list(runs) if isinstance(runs, Mapping) else range(len(frames))
    for frame, name in zip(frames, names, strict=True):
        if not isinstance(frame, pd.DataFrame):
            raise TypeError("runs must be a list or a dict of frames, such as read_trec returns")
        if missing := [column for column in ("query", "document", "score") if column not in frame]:
            raise ValueError(f"run {name!r} has no column {missing[0]!r}")
    if not any(len(frame) for frame in frames):
        raise ValueError("there is no run to fuse: none holds a document")
    return frames, names


def _cut(frames: list[pd.DataFrame], names: Sequence[Any], depth: int) -> list[pd.DataFrame]:
    """Keep each run's `depth` best rows for each query, in their order."""
    kept = []
    for frame, name in zip(frames, names, strict=True):
        queries = pd.factorize(frame["query"], use_na_sentinel=False)[0]
        order = _best_first_within(queries, _scores([frame], [name]))
        places = np.arange(len(order)) - queries[order].searchsorted(queries[order])
        kept.append(frame.take(np.sort(order[places < depth])))
    return kept


def _number(frames: list[pd.DataFrame], column: str) -> tuple[Ints, pd.Index]:
    """Number the ids in a column of all the runs. Also returns the distinct ids."""
    ids = [frame[column] for frame in frames if len(frame)]
    if len({pd.api.types.is_numeric_dtype(part) for part in ids}) > 1:
        raise ValueError(f"the {column} ids are numbers in some runs and text in others")
    numbers, distinct = pd.factorize(pd.concat(ids, ignore_index=True))
    if numbers.min() < 0:
        raise ValueError(f"a row has no {column}")
    return numbers.astype(np.int64, copy=False), distinct


def _scores(frames: list[pd.DataFrame], names: Sequence[Any]) -> Floats:
    parts = [frame["score"].to_numpy(np.float64, na_value=np.nan) for frame in frames]
    for part, name in zip(parts, names, strict=True):
        if np.isnan(part).any():
            raise ValueError(f"run {name!r} has a row with no score")
    return np.concatenate(parts)


def _best_first_within(groups: Ints, scores: Floats) -> Ints:
    """Order the rows by group, then by falling score, then by position."""
    # numpy sorts complex numbers by their real parts first. That is quicker than lexsort, above
    # all on rows that are in order already, as those of a run are.
    keys = np.empty(len(groups), dtype=np.complex128)
    keys.real, keys.imag = groups, -scores
    return np.argsort(keys, kind="stable")


def _combsum(ballots: Ballots, scores: Floats, norm: str) -> Floats:
    """Sum each item's weighted scores, which fall within each ranking."""
    if np.isinf(scores).any():
        raise ValueError("a run has an infinite score, which cannot be summed; drop it, or use rrf")
    if norm == "min-max":
        lowest = scores[ballots.ends - 1]
        spread = np.repeat(scores[ballots.starts], ballots.lengths) - lowest
        scores = np.divide(scores - lowest, spread, out=np.ones(len(scores)), where=spread > 0)
    return ballots.by_item(ballots.weights * scores)


def _borda(ballots: Ballots, ranking_query: Ints, item_query: Ints) -> Floats:
    """Borda's count for all queries at once, with each query's own documents as the field."""
    sizes = np.bincount(item_query)[ranking_query]
    left_out = (sizes - ballots.lengths - 1) / 2
    gains = np.repeat(sizes - left_out, ballots.lengths) - ballots.places()[0]
    for_all = sum_by(ranking_query, ballots.counts * left_out)
    return ballots.by_item(ballots.weights * gains) + for_all[item_query]


def _query_by_query(score: Scorer, ballots: Ballots, ranking_query: Ints) -> Floats:
    """Score each query's rankings apart, with the documents that a run left out last."""
    fused = np.empty(ballots.size)
    cuts = np.flatnonzero(np.diff(ranking_query)) + 1
    for items, lengths, counts in zip(
        np.split(ballots.items, ballots.starts[cuts]),
        np.split(ballots.lengths, cuts),
        np.split(ballots.counts, cuts),
        strict=True,
    ):
        distinct, numbers = np.unique(items, return_inverse=True)
        labels, untied = pd.RangeIndex(len(distinct)), ballots.tied[: len(items)]
        fused[distinct] = score(Ballots(labels, numbers, untied, lengths, counts, rest_last=True))
    return fused
