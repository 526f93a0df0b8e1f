"""Fuse the runs of several search systems, query by query."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from repro.ranking.inputs.arguments import PerRanking, per_ranking
from repro.ranking.inputs.ballots import Ballots, settle_ties, sum_by
from repro.ranking.methods.combine import Scorer, scorer
from repro.stats.arrays import Floats, Ints

FUSION_METHODS = ("rrf", "borda", "schulze", "thurstone")


def fuse(
    runs: Iterable[pd.DataFrame] | Mapping[Any, pd.DataFrame],
    method: str = "rrf",
    *,
    weights: PerRanking = None,
    k: float | None = None,
) -> pd.DataFrame:
    """Combine several runs into one, for each query apart.

    Returns a frame of `query`, `document`, `rank` and `score`. Queries keep their order of first
    appearance, as do documents with equal scores.

    Args:
        runs: A list or dict of frames of `query`, `document` and `score`, as `read_trec` returns
            them. A higher score is better, and equal scores keep the order of their rows.
        method: "rrf", in which a run gives nothing to a document that it did not retrieve; or
            "borda", "schulze" or "thurstone", in which it puts that document last.
        weights: One for each run, by position or by key.
        k: For `rrf`, the constant that is added to each rank. The default is 60.
    """
    if method not in FUSION_METHODS:
        raise ValueError(f"method must be one of {', '.join(FUSION_METHODS)}, not {method!r}")
    score = scorer(method, k=k)
    frames, names = _frames(runs)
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
    order = _best_first_within(ranking, _scores(frames, names))
    rankings = np.flatnonzero(lengths := np.bincount(ranking))
    untied, counts = np.zeros(len(items), dtype=bool), run_weights[rankings % len(frames)]
    ballots = Ballots(pd.RangeIndex(len(keys)), items[order], untied, lengths[rankings], counts)
    if method == "rrf":  # An item's points do not depend on the other items.
        fused = score(ballots)
    elif method == "borda":
        fused = _borda(ballots, rankings // len(frames), item_query)
    else:
        fused = _query_by_query(score, ballots, rankings // len(frames))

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
    frames = list(runs.values() if isinstance(runs, Mapping) else runs)
    names = list(runs) if isinstance(runs, Mapping) else range(len(frames))
    for frame, name in zip(frames, names, strict=True):
        if not isinstance(frame, pd.DataFrame):
            raise TypeError("runs must be a list or a dict of frames, such as read_trec returns")
        if missing := [column for column in ("query", "document", "score") if column not in frame]:
            raise ValueError(f"run {name!r} has no column {missing[0]!r}")
    if not any(len(frame) for frame in frames):
        raise ValueError("there is no run to fuse: none holds a document")
    return frames, names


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
