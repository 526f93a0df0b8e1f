"""Turn lists of labels, dicts of scores and frames into flat arrays."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from functools import reduce
from itertools import chain, product
from operator import iconcat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from repro.stats.arrays import Flags, Floats, Ints

_NOT_A_RANKING = (str, bytes, Set, Mapping, pd.Series, pd.DataFrame)


class Entries(NamedTuple):
    """The fields of `Ballots` that come from the rankings themselves."""

    labels: pd.Index
    items: Ints
    tied: Flags
    lengths: Ints
    scores: Floats | None = None


def from_frame(frame: pd.DataFrame, better: str | None) -> Entries:
    """Read a frame whose rows are rankers and whose columns are items. NaN is unranked.

    The values are scores if `better` is given, and must otherwise be ranks.
    """
    if frame.columns.has_duplicates:
        raise ValueError(f"the item {frame.columns[frame.columns.duplicated()][0]!r} is repeated")
    try:
        table = frame.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"a frame of rankers by items must hold ranks and NaN, or scores: {error}; "
            "if a column names the rankers, make it the index"
        ) from None
    rankers, items = np.nonzero(~np.isnan(table))
    lengths = np.bincount(rankers, minlength=len(frame))
    entries = by_score(frame.columns, items, table[rankers, items], lengths, better or "lower")
    if better:
        return entries
    if (bad := np.flatnonzero(~_could_be_ranks(entries))).size:
        values = ", ".join(f"{value:g}" for value in frame.iloc[bad[0]].dropna().astype(float)[:6])
        raise ValueError(
            f"the values in row {frame.index.tolist()[bad[0]]!r} ({values}) cannot be ranks of "
            f'{frame.shape[1]} items; say which scores are better, with better="higher" or "lower"'
        )
    return entries._replace(scores=None)


def _could_be_ranks(entries: Entries) -> Flags:
    """For each ranking, whether its values (minus its scores) could be places among all items.

    Places start at 1 or 0, and may skip those of the items left out. Ties may be written as
    1 2 2 4, 1 3 3 4 or 1 2.5 2.5 4, and as 1 2 2 3 if no place is skipped.
    """
    assert entries.scores is not None
    values, lengths = -entries.scores, entries.lengths
    rankers = np.repeat(np.arange(len(lengths)), lengths)
    starts = (np.cumsum(lengths) - lengths)[rankers]
    tie = np.cumsum(~entries.tied) - 1
    first = np.flatnonzero(~entries.tied)[tie] - starts + 1
    last = first + np.bincount(tie)[tie] - 1
    left_out = len(entries.labels) - lengths[rankers]

    def throughout(flags: Flags) -> Flags:
        return np.asarray(np.bincount(rankers[~flags], minlength=len(lengths)) == 0)

    possible = throughout(values == tie - tie[starts] + 1)
    origins = [1, 0] if (values < 1).any() else [1]
    for places, origin in product([first, (first + last) / 2, last], origins):
        if possible.all():
            break
        skipped = values + 1 - origin - places
        never_fewer = (np.diff(skipped, prepend=0) >= 0) | (first == 1)
        whole = skipped == skipped.round()
        possible |= throughout(whole & never_fewer & (skipped >= 0) & (skipped <= left_out))
    return possible


def from_dicts(rankings: Iterable[Any], names: Sequence[Hashable] | None, better: str) -> Entries:
    """Read rankings that each map items to scores, as a dict or a Series. NaN is unranked."""
    rows = list(rankings)
    names = range(len(rows)) if names is None else names
    for row, name in zip(rows, names, strict=True):
        if not isinstance(row, Mapping | pd.Series):
            raise TypeError(
                f"better= is for scores, in a DataFrame or in dicts, but ranking {name!r} is of "
                f"type {type(row).__name__}; a list of labels is always read best first"
            )
    pairs = [pair for row in rows for pair in row.items()]
    try:
        values = np.array([value for _, value in pairs], dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"scores must be numbers: {error}") from None
    labels, items = number_labels([label for label, _ in pairs])
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    _check_labels(Entries(labels, items, np.zeros(len(items), dtype=bool), lengths), names)
    scored = ~np.isnan(values)
    lengths = np.bincount(np.repeat(np.arange(len(rows)), lengths)[scored], minlength=len(rows))
    return by_score(labels, items[scored], values[scored], lengths, better)


def by_score(labels: pd.Index, items: Ints, values: Floats, lengths: Ints, better: str) -> Entries:
    """Sort each ranking's entries by their values, best first. Equal values tie."""
    if np.isinf(values).any():
        raise ValueError("a rank or score is infinite; leave an unranked item as NaN")
    scores = higher_is_better(values, better)
    rankers = np.repeat(np.arange(len(lengths)), lengths)
    order = np.lexsort((-scores, rankers))
    scores = scores[order]
    tied = (np.diff(scores, prepend=np.nan) == 0) & (np.diff(rankers, prepend=-1) == 0)
    return Entries(labels, items[order], tied, lengths, scores)


def higher_is_better(values: Floats, better: str) -> Floats:
    """Negate the values if lower is better."""
    if better not in ("higher", "lower"):
        raise ValueError(f'better must be "higher" or "lower", not {better!r}')
    return values if better == "higher" else -values


def from_lists(rankings: Iterable[Any], names: Sequence[Hashable] | None) -> Entries:
    """Read rankings that each list labels, best first, with a set for tied items."""
    rows = list(rankings)
    names = range(len(rows)) if names is None else names
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [_as_list(row, name) for row, name in zip(rows, names, strict=True)]
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    flat: list[Any] = reduce(iconcat, rows, [])
    tied = np.zeros(len(flat), dtype=bool)
    if (numbered := _number_integers(flat)) is None:
        if set_types := {kind for kind in set(map(type, flat)) if issubclass(kind, Set)}:
            flat, tied, lengths = _open_ties(flat, lengths, set_types)
        numbered = number_labels(flat)
    entries = Entries(*numbered, tied, lengths)
    _check_labels(entries, names)
    return entries


def _as_list(row: Any, name: Hashable) -> list[Any]:
    if isinstance(row, _NOT_A_RANKING) or not isinstance(row, Iterable):
        raise TypeError(
            f"ranking {name!r} is of type {type(row).__name__}; give a list of rankings that are "
            "each a list of labels, best first, or a DataFrame of ranks; "
            'for dicts of items\' scores, pass better="higher" or "lower"'
        )
    return list(row.tolist() if isinstance(row, np.ndarray) else row)


def _open_ties(
    flat: list[Any], lengths: Ints, set_types: set[type]
) -> tuple[list[Any], Flags, Ints]:
    """Replace each set by its members, and flag them as tied.

    Members are sorted, since a set's own order changes from one process to the next.
    """
    tiers = [sorted(tier, key=repr) if type(tier) in set_types else (tier,) for tier in flat]
    bounds = np.cumsum([0, *map(len, tiers)])
    tied = np.ones(bounds[-1] + 1, dtype=bool)
    tied[bounds] = False
    lengths = np.diff(bounds[np.cumsum(lengths)], prepend=0)
    return list(chain.from_iterable(tiers)), tied[:-1], lengths


def _number_integers(flat: list[Any]) -> tuple[pd.Index, Ints] | None:
    """Do as `number_labels` quickly, or return None unless all are integers from 0."""
    if not flat or type(flat[0]) is not int:
        return None
    try:
        packed = array("Q", flat)
    except (TypeError, OverflowError):
        return None
    items, labels = pd.factorize(np.frombuffer(packed, np.int64))
    if labels.min() < 0:  # Past 2**63.
        return None
    return pd.Index(labels, copy=False), items.astype(np.int64, copy=False)


def number_labels(flat: Sequence[Any]) -> tuple[pd.Index, Ints]:
    """Number the labels as they first appear. Returns the distinct ones, and each one's number."""
    try:
        items, labels = pd.factorize(np.fromiter(flat, object, len(flat)))
    except TypeError as error:
        raise TypeError(f"a label must be hashable, and tied items a set: {error}") from None
    return pd.Index(labels.tolist(), tupleize_cols=False), items.astype(np.int64, copy=False)


def _check_labels(entries: Entries, names: Sequence[Hashable]) -> None:
    """Refuse a missing label, and an item that one ranking holds twice."""
    rankers = np.repeat(np.arange(len(entries.lengths)), entries.lengths)
    if (missing := rankers[entries.items < 0]).size:
        raise ValueError(f"ranking {names[missing[0]]!r} holds None or NaN; leave the item out")
    if (entries.lengths == 2).all() and (entries.items[::2] != entries.items[1::2]).all():
        return
    keys = np.sort(rankers * len(entries.labels) + entries.items)
    if (repeats := keys[1:][keys[1:] == keys[:-1]]).size:
        ranker, item = divmod(int(repeats[0]), len(entries.labels))
        label = entries.labels.tolist()[item]
        raise ValueError(f"the item {label!r} is repeated in ranking {names[ranker]!r}")
