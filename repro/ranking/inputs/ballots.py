"""The one form in which every method sees rankings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from repro.stats.arrays import Flags, Floats, Ints

Award = Callable[[Ints, Ints], Floats]
"""Gives the points for each place, from the place (1 is best) and its ranking's length."""

MAX_COMPLETED_ENTRIES = 20_000_000
MAX_DENSE_ITEMS = 5_000


@dataclass(frozen=True)
class Ballots:
    """Rankings laid end to end, each best first. An *entry* is one item in one ranking.

    No ranking is empty, and every count is positive.
    """

    labels: pd.Index
    items: Ints
    """For each entry, its position in `labels`."""
    tied: Flags
    """For each entry, whether it ties with the entry before it."""
    lengths: Ints
    counts: Floats
    confidence: Floats | None = None
    scores: Floats | None = None
    """For each entry, the score that placed it, higher being better. None for plain ranks."""
    rest_last: bool = False
    """Whether the items that a ranking leaves out tie for last place in it. They have no entries,
    since a million top-10 lists of a million items would not fit in memory."""

    @property
    def size(self) -> int:
        """The number of items."""
        return len(self.labels)

    @cached_property
    def ranking_weights(self) -> Floats:
        """For each ranking, its count times its confidence."""
        return self.counts if self.confidence is None else self.counts * self.confidence

    @cached_property
    def weights(self) -> Floats:
        """For each entry, its ranking's weight."""
        return np.repeat(self.ranking_weights, self.lengths)

    @cached_property
    def spans(self) -> Ints:
        """For each ranking, how many items it orders: all of them, if the rest are last."""
        return np.full(len(self.lengths), self.size) if self.rest_last else self.lengths

    @cached_property
    def starts(self) -> Ints:
        """For each ranking, its first entry."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def ends(self) -> Ints:
        """For each entry, one past the last entry of its ranking."""
        return np.repeat(np.cumsum(self.lengths), self.lengths)

    @cached_property
    def below(self) -> Ints:
        """For each entry, one past its tie: it beats the entries from `below` up to `ends`."""
        if not self.tied.any():
            return np.arange(1, len(self.items) + 1)
        bounds = np.flatnonzero(~np.append(self.tied, False))
        return np.repeat(bounds[1:], np.diff(bounds))

    @cached_property
    def holds(self) -> csr_array:
        """A sparse matrix of rankings by items, with a 1 for each entry."""
        bounds = np.append(self.starts, len(self.items))
        shape = len(self.lengths), self.size
        return csr_array((np.ones(len(self.items)), self.items.copy(), bounds), shape)

    def places(self) -> tuple[Ints, Ints]:
        """Return each entry's place from 1, with ties left unshared, and its ranking's length."""
        lengths = np.repeat(self.lengths, self.lengths)
        return np.arange(1, len(self.items) + 1) - self.ends + lengths, lengths

    def share_ties(self, values: Floats) -> Floats:
        """Give tied entries the mean of their values."""
        if not self.tied.any():
            return values
        tie = np.cumsum(~self.tied) - 1
        return np.take(sum_by(tie, values) / np.bincount(tie), tie)

    def by_item(self, values: Floats) -> Floats:
        """Sum the entries' values for each item."""
        return sum_by(self.items, values, self.size)

    def by_ranking(self, values: Floats) -> Floats:
        """Sum the entries' values for each ranking."""
        return np.add.reduceat(values, self.starts)

    def centred(self, values: Floats) -> Floats:
        """Subtract its ranking's mean from each entry's value."""
        return values - np.repeat(self.by_ranking(values) / self.lengths, self.lengths)

    def points(self, award: Award, weights: Floats) -> Floats:
        """Sum each item's points over the rankings, which have these `weights`.

        Tied items share the points of their places.
        """
        places, lengths = self.places()
        each = np.repeat(weights, self.lengths)
        if not self.rest_last:
            return self.by_item(each * self.share_ties(award(places, lengths)))
        # Every item gets each ranking's points for being left out, and entries the difference.
        table = award(np.arange(1, self.size + 1), np.full(self.size, self.size))
        mean_from = np.append(np.cumsum(table[::-1]) / np.arange(1, self.size + 1), 0)
        left_out = mean_from[self.size - 1 - self.lengths]
        gains = self.share_ties(table[places - 1]) - np.repeat(left_out, self.lengths)
        return self.by_item(each * gains) + float(weights @ left_out)

    def completed(self) -> "Ballots":
        """Return these ballots with an entry for each item that is last by being left out."""
        if not self.rest_last:
            return self
        count = len(self.lengths)
        if count * self.size > MAX_COMPLETED_ENTRIES:
            raise ValueError(
                f"{count:,} rankings of all {self.size:,} items are past this method's limit of "
                f"{MAX_COMPLETED_ENTRIES:,} entries; merge equal rankings through counts, or use "
                "the default method with a fixed confidence"
            )
        listed = np.arange(self.size) < self.lengths[:, None]
        items = np.empty(listed.shape, dtype=np.int64)
        items[listed] = self.items
        items[~listed] = np.nonzero(self.holds.toarray() == 0)[1]
        tied = np.arange(self.size) > self.lengths[:, None]
        tied[listed] = self.tied
        whole = replace(self, items=items.ravel(), tied=tied.ravel(), lengths=self.spans)
        return replace(whole, scores=None, rest_last=False)


def sum_by(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """Sum the values of each group, for at least `size` groups."""
    return np.asarray(np.bincount(groups, values, size), dtype=np.float64)


def drop_unranked(labels: pd.Index, items: Ints) -> tuple[pd.Index, Ints]:
    """Keep the labels that occur in `items`, and renumber `items` to match."""
    ranked = np.bincount(items, minlength=len(labels)) > 0
    if ranked.all():
        return labels, items
    return labels[ranked], (np.cumsum(ranked) - 1)[items]


def settle_ties(scores: Floats, rounding: Floats | None = None) -> Floats:
    """Make scores equal where they differ only by rounding, so that equal items rank equal.

    `rounding` bounds each score's error. By default the last three digits of the largest are noise.
    """
    order = np.argsort(scores)
    ordered = scores[order]
    if rounding is None:
        noise = 1e-13 * abs(scores).max()
    else:
        noise = rounding[order[1:]] + rounding[order[:-1]]
    differs = np.append(True, ordered[1:] - ordered[:-1] > noise)
    settled = np.empty(len(scores))
    settled[order] = ordered[differs][np.cumsum(differs) - 1]
    return settled + 0.0  # Adding zero turns -0.0 into 0.0.


def best_first(scores: Floats, labels: pd.Index, name: str) -> pd.Series:
    """Return the scores as a Series, highest first. Equal items keep their order."""
    scores = settle_ties(scores)
    order = np.argsort(-scores, kind="stable")
    return pd.Series(scores[order], labels.take(order), name=name)


def name_some(labels: pd.Index) -> str:
    """Join the first five labels, for a message."""
    shown = ", ".join(map(repr, labels[:5].tolist()))
    return f"{shown}, ..." if len(labels) > 5 else shown


def check_dense_size(size: int) -> None:
    """Refuse a number of items whose square matrix would be too large."""
    if size > MAX_DENSE_ITEMS:
        raise ValueError(
            f"a dense graph of {size:,} items is past the limit of {MAX_DENSE_ITEMS:,}; "
            "the methods thurstone, plackett_luce and mean have no such limit"
        )
