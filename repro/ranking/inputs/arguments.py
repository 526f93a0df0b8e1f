"""Check the rankings and weights that a user passes, and turn them into `Ballots`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from repro.ranking.inputs.ballots import Ballots, drop_unranked
from repro.ranking.inputs.entries import from_dicts, from_frame, from_lists
from repro.stats.arrays import Flags, Floats
from repro.stats.frames import from_polars

Rankings: TypeAlias = Iterable[Iterable[Any]] | Mapping[Any, Iterable[Any]] | pd.DataFrame
PerRanking: TypeAlias = ArrayLike | Mapping[Any, float] | pd.Series | None


def to_ballots(
    rankings: Rankings,
    confidence: PerRanking = None,
    counts: PerRanking = None,
    better: str | None = None,
    unranked: str | None = None,
) -> Ballots:
    """Check the arguments of `combine`, and lay the rankings end to end.

    Empty rankings, and those that no voter gave, are dropped.
    """
    return read_rankings(rankings, confidence, counts, better, unranked)[0]


def read_rankings(
    rankings: Rankings,
    confidence: PerRanking,
    counts: PerRanking,
    better: str | None,
    unranked: str | None,
) -> tuple[Ballots, Sequence[Hashable], Flags]:
    """Do as `to_ballots`, and also return each given ranking's name and whether it was kept."""
    if unranked not in (None, "last", "unknown"):
        raise ValueError(f'unranked must be "last" or "unknown", not {unranked!r}')
    rankings = from_polars(rankings)
    if isinstance(rankings, np.ndarray) and (better or _holds_scores(rankings)):
        rankings = pd.DataFrame(rankings)
    if isinstance(rankings, pd.DataFrame):
        entries, names = from_frame(rankings, better), rankings.index.tolist()
    else:
        rows, names = _rows(rankings)
        if rows and _is_expert(rows[0]):
            rows, confidence = _from_experts(rows, names, confidence)
        entries = from_dicts(rows, names, better) if better else from_lists(rows, names)
    voters = per_ranking(1 if counts is None else counts, "counts", names)
    kept = (entries.lengths > 0) & (voters > 0)
    if not kept.any():
        raise ValueError("there is no ranking to combine: none holds an item and has a voter")
    trust = None if confidence is None else per_ranking(confidence, "confidence", names)[kept]
    if trust is not None and not trust.any():
        raise ValueError("every ranking has a confidence of 0, so there is nothing to go on")
    held = slice(None) if kept.all() else np.repeat(kept, entries.lengths)
    labels, items = entries.labels, entries.items[held]
    if unranked != "last":
        labels, items = drop_unranked(labels, items)
    lengths = entries.lengths[kept]
    scores = None if entries.scores is None else entries.scores[held]
    rest_last = unranked == "last" and bool(lengths.min() < len(labels))
    tied = entries.tied[held]
    return (
        Ballots(labels, items, tied, lengths, voters[kept], trust, scores, rest_last),
        names,
        kept,
    )


def _holds_scores(array: np.ndarray) -> bool:
    """Whether a matrix holds fractions that mostly differ, as scores do and labels do not."""
    if array.ndim != 2 or array.dtype.kind != "f" or not (np.modf(array)[0] > 0).any():
        return False
    return bool(len(np.unique(array)) > 1.5 * array.shape[1])


def _rows(rankings: Any) -> tuple[list[Any], Sequence[Hashable]]:
    """The rankings, and a name for each: its key or its position."""
    if isinstance(rankings, Mapping | pd.Series):
        return [row for _, row in rankings.items()], list(rankings.keys())
    if not isinstance(rankings, Iterable):
        raise TypeError(
            f"rankings must be a list of rankings or a DataFrame, not a {type(rankings).__name__}"
        )
    rows = list(rankings)
    return rows, range(len(rows))


def _is_expert(row: Any) -> bool:
    """Whether a ranking is in the blog post's form, ({rank: item}, confidence)."""
    return isinstance(row, tuple | list) and len(row) == 2 and isinstance(row[0], Mapping)


def _from_experts(
    rows: list[Any], names: Sequence[Hashable], confidence: PerRanking
) -> tuple[list[Any], list[Any]]:
    """Split ({rank: item}, confidence) pairs into lists of labels, and their confidences."""
    if confidence is not None:
        raise ValueError("each ranking already comes with its confidence; leave confidence= out")
    for row, name in zip(rows, names, strict=True):
        if not _is_expert(row) or not all(isinstance(r, Real) and r == r for r in row[0]):
            raise TypeError(
                f"ranking {name!r} must be a pair ({{rank: item}}, confidence), "
                "with numbers as ranks"
            )
    lists = [[by_rank[rank] for rank in sorted(by_rank)] for by_rank, _ in rows]
    return lists, [trust for _, trust in rows]


def per_ranking(given: Any, what: str, names: Sequence[Hashable]) -> Floats:
    """Read one finite number, not negative, for each ranking."""
    given = by_name(given, what, names)
    try:
        values = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be numbers: {error}") from None
    if values.shape not in ((), (len(names),)):
        raise ValueError(
            f"{what} has shape {values.shape}; give one number, or one for each of the "
            f"{len(names)} rankings"
        )
    values = np.broadcast_to(values, len(names))
    if (bad := np.flatnonzero(~np.isfinite(values) | (values < 0))).size:
        raise ValueError(
            f"{what} is {values[bad[0]]} for ranking {names[bad[0]]!r}; "
            "it must be finite, and not negative or NaN"
        )
    return values


def by_name(given: Any, what: str, names: Sequence[Hashable]) -> Any:
    """Put a dict's or a Series' values in the order of the rankings' names.

    Anything else is taken by position, and so is a Series if the rankings have no names.
    """
    if not isinstance(given, Mapping | pd.Series):
        return given
    if isinstance(given, pd.Series) and isinstance(names, range):
        return given
    if list(given.keys()) == names:
        return [value for _, value in given.items()]
    lookup = dict(given.items())
    if len(lookup) < len(given):
        raise ValueError(f"{what} has repeated labels, so it cannot be matched to the rankings")
    try:
        return [lookup[name] for name in names]
    except KeyError as error:
        raise ValueError(f"{what} has no value for ranking {error}") from None
