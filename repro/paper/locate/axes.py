"""Pair the items, or the series, of two views. This is the one matcher of rows and columns."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repro.paper.locate.labels import (
    SAME,
    SAME_INNERMOST,
    Labels,
    are_crossed,
    contradict,
    have_other_numbers,
    likenesses,
    statistic,
)
from repro.paper.locate.views import Axis, Floats

Pairs = dict[int, int]
"""Each place on the paper's axis, to one on the output's."""
LEARNED = 0.9
"""The score of a pair of labels that a neighbouring block has shown to mean the same."""
_CLEARLY_ALIKE = 0.7
_MARGIN = math.log(100)
"""Within a located block, values alone pair two rows if chance would do so once in 100."""
_MOST_UNCROSSED = 60
_SHUFFLED = 0.02
"""The share of a search's chance that goes to pairings in any order."""
_MISS, _TIE = 1.5, 0.03


class Tally(NamedTuple):
    """For each place on the paper's axis and each on the output's, how their numbers compare."""

    compared: Floats
    agreeing: Floats
    close: Floats
    rarity: Floats
    """The sum of minus the logarithm of the chance of each agreement."""


def assign(scores: Floats) -> Pairs:
    """Pair rows with columns so that the sum of their positive scores is greatest."""
    rows, columns = np.nonzero(scores > 0)
    if len(set(rows.tolist())) == len(set(columns.tolist())) == len(rows):
        return dict(zip(rows.tolist(), columns.tolist(), strict=True))
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(np.maximum(scores, 0), maximize=True)
    return {int(i): int(j) for i, j in zip(rows, columns, strict=True) if scores[i, j] > 0}


@lru_cache(maxsize=4096)
def _label_scores(ours: tuple[Labels, ...], theirs: tuple[Labels, ...]) -> Floats:
    scores = np.zeros((len(ours), len(theirs)))
    for i, j, score in likenesses(ours, theirs):
        scores[i, j] = score
    return scores


class LabelFit:
    """What the labels of two axes say: which places belong together, and which cannot."""

    def __init__(self, ours: Axis, theirs: Axis, learned: Mapping[int, Sequence[str]]) -> None:
        self.ours, self.theirs = ours, theirs
        self.alike = _label_scores(ours.labels, theirs.labels)
        self.scores = scores = self.alike.copy()
        self.has_same_numbers = _same_numbers(ours, theirs)
        if self.has_same_numbers:
            same = np.equal.outer(np.array(ours.numbers), np.array(theirs.numbers))
            undecided = ~_only_best(scores, ours, theirs, SAME_INNERMOST)
            same &= np.outer(undecided.all(1), undecided.all(0))
            scores[same] = SAME + 0.1
        at = {name: place for place, name in enumerate(theirs.names)} if learned else {}
        for i, names in learned.items():
            for j in (at[name] for name in names if name in at):
                scores[i, j] = max(scores[i, j], LEARNED)
        self.decided = _only_best(scores, ours, theirs, SAME_INNERMOST)
        mutual = _best(scores, 1) & _best(scores, 0)
        elsewhere = ~_best(scores, 1) & ~_best(scores, 0)
        self.forbidden = np.outer(mutual.any(1), mutual.any(0)) & elsewhere
        taken = np.logical_or.outer(self.decided.any(1), self.decided.any(0))
        self.forbidden |= taken & ~self.decided & ~self._is_error_column()
        self.forbidden |= _other_models(ours, theirs) & ~self.decided

    def _is_error_column(self) -> NDArray[np.bool_]:
        """Mark where an error of the paper meets a column that may be the output's errors."""
        ours, theirs = (np.array([bool(s) for s in a.suffixes]) for a in (self.ours, self.theirs))
        ours_free, theirs_free = ~ours & ~self.decided.any(1), ~theirs & ~self.decided.any(0)
        return np.asarray(np.outer(ours, theirs_free) | np.outer(ours_free, theirs))

    def uncrossed(self, pairs: Pairs) -> Pairs:
        """Exchange the partners of two places if the words that tell them apart say so."""
        pairs = dict(pairs)
        ours, theirs = self.ours.labels, self.theirs.labels
        for i, k in combinations(list(pairs), 2) if len(pairs) <= _MOST_UNCROSSED else ():
            is_alike = self.ours.suffixes[i] == self.ours.suffixes[k]
            if is_alike and are_crossed(ours[i], ours[k], theirs[pairs[i]], theirs[pairs[k]]):
                pairs[i], pairs[k] = pairs[k], pairs[i]
        return pairs

    def allows(self, i: int, j: int) -> bool:
        return not self.forbidden[i, j] and (
            self.scores[i, j] > 0 or not contradict(self.ours.labels[i], self.theirs.labels[j])
        )


def _same_numbers(ours: Axis, theirs: Axis) -> bool:
    """Say whether two tables number the same models, so that (2) must be (2)."""
    return (
        all(ours.numbers)
        and len(set(ours.numbers)) > 1
        and set(ours.numbers) == set(theirs.numbers)
    )


def _other_models(ours: Axis, theirs: Axis) -> NDArray[np.bool_]:
    """Mark where (1) meets `est2`, if the output's names count the same models as the paper."""
    counted = len(set(ours.numbers)) > 1 and all(ours.numbers)
    inside = ["".join(re.findall(r"\d+", "".join(t[-1:]))) for t in theirs.labels if counted]
    if set(inside) != set(ours.numbers):
        return np.zeros((len(ours), len(theirs)), bool)
    return np.asarray(np.not_equal.outer(np.array(ours.numbers), np.array(inside)))


def _best(scores: Floats, axis: int) -> NDArray[np.bool_]:
    best: NDArray[np.bool_] = (scores > 0) & (scores >= scores.max(axis, keepdims=True) - _TIE)
    return best


def _only_best(scores: Floats, ours: Axis, theirs: Axis, least: float) -> NDArray[np.bool_]:
    """Mark the pairs that fit each other better than any rival. An error is no estimate's rival."""
    mutual = _best(scores, 1) & _best(scores, 0) & (scores >= least)
    found = list(zip(*(each.tolist() for each in np.nonzero(mutual)), strict=True))
    partners: dict[tuple[int, str], set[str]] = {}
    for i, j in found:
        partners.setdefault((0, ours.names[i]), set()).add(theirs.names[j])
        partners.setdefault((1, theirs.names[j]), set()).add(ours.names[i])
    for i, j in found:
        mutual[i, j] = len(partners[0, ours.names[i]]) == len(partners[1, theirs.names[j]]) == 1
    return mutual


def pair_by_values(tally: Tally, fit: LabelFit, strides: Sequence[int], *, sure: bool) -> Pairs:
    """Pair the places whose numbers agree, where their labels allow it.

    If `sure`, a pair must also have like labels, or be one that chance would seldom give, alone or
    with its neighbours in the same order.
    """
    possible = (tally.agreeing > 0) & ((2 if sure else 3) * tally.agreeing >= tally.compared)
    possible &= ~fit.forbidden
    net = tally.rarity - _MISS * (tally.compared - tally.agreeing)
    ours, theirs = (np.flatnonzero(tally.compared.any(axis)).tolist() for axis in (1, 0))
    rank, other_rank = ({place: n for n, place in enumerate(each)} for each in (ours, theirs))
    places = zip(*(each.tolist() for each in np.nonzero(possible)), strict=True)
    nets = {(rank[i], other_rank[j]): max(float(net[i, j]), 0.01) for i, j in places}
    runs = [_run_sums(nets, stride) for stride in strides]
    least = math.log(max(len(theirs), 1)) + _MARGIN if sure else 0
    scores = np.zeros(net.shape)
    for (a, b), own in nets.items():
        i, j, run = ours[a], theirs[b], max(each[a, b] for each in runs)
        if (run >= least or fit.scores[i, j]) and fit.allows(i, j):
            order = 0.001 / (1 + abs(a / len(ours) - b / len(theirs)))
            scores[i, j] = own + min(run - own, 12) / 2 + 4 * fit.scores[i, j] + order
    return assign(scores)


def _run_sums(nets: dict[tuple[int, int], float], stride: int) -> dict[tuple[int, int], float]:
    """Give each pair the sum over the unbroken run of pairs in step that it belongs to."""
    sums: dict[tuple[int, int], float] = {}
    for a, b in nets:
        if (a - 1, b - stride) not in nets:
            run = [(a, b)]
            while (following := (run[-1][0] + 1, run[-1][1] + stride)) in nets:
                run.append(following)
            sums |= dict.fromkeys(run, sum(nets[pair] for pair in run) - math.log(stride) * 2)
    return sums


def pair_by_structure(pairs: Pairs, tally: Tally, fit: LabelFit) -> Pairs:
    """Add the pairs that labels or order imply, whether or not their numbers agree."""
    pairs = dict(pairs)
    is_close = (tally.close > 0) & (2 * tally.close >= tally.compared)
    usable = (tally.compared > 0) & ~fit.forbidden
    named = usable & ((fit.scores >= _CLEARLY_ALIKE) | ((fit.scores > 0) & is_close))
    for i, j in zip(*np.nonzero(named & (fit.scores < LEARNED)), strict=True):
        named[i, j] = not have_other_numbers(fit.ours.labels[i], fit.theirs.labels[j])
    scores = np.where(named, fit.scores + 0.1 * is_close, 0)
    scores[list(pairs), :] = scores[:, list(pairs.values())] = 0
    suffixes = np.equal.outer(np.array(fit.ours.suffixes), np.array(fit.theirs.suffixes))
    scores += 0.05 * (suffixes & (scores > 0))
    best = _best(scores, 1) & _best(scores, 0)
    lone = best & (best.sum(1, keepdims=True) == 1) & (best.sum(0, keepdims=True) == 1)
    pairs |= assign(np.where(lone, scores, 0))
    for i, j, is_enclosed in list(_in_step(pairs, tally)):
        is_free = i not in pairs and j not in pairs.values()
        is_statistic = statistic(fit.ours.labels[i]) or statistic(fit.theirs.labels[j])
        is_implied = fit.scores[i, j] or is_close[i, j] or (is_enclosed and not is_statistic)
        if is_free and is_implied and usable[i, j] and fit.allows(i, j):
            pairs[i] = j
    return pairs


def _in_step(pairs: Pairs, tally: Tally) -> Iterator[tuple[int, int, bool]]:
    """Yield the places that stand alike between two pairs or beyond the last.

    The flag says whether the order leaves no other choice.
    """
    ours = sorted({*np.flatnonzero(tally.compared.any(1)).tolist(), *pairs})
    theirs = sorted({*np.flatnonzero(tally.compared.any(0)).tolist(), *pairs.values()})
    ranks = {place: n for n, place in enumerate(theirs)}
    anchors = [(a, ranks[pairs[i]]) for a, i in enumerate(ours) if i in pairs]
    if not anchors:
        return
    is_mostly_paired = 2 * len(anchors) >= len(ours)
    strides = [(d - b) / (c - a) for (a, b), (c, d) in pairwise(anchors)]
    usual = max(strides, key=strides.count, default=1)
    for (a, b), (c, d) in pairwise(anchors):
        stride, rest = divmod(d - b, c - a)
        if not rest and (stride == 1 or (stride == usual and strides.count(usual) > 2)):
            yield from ((ours[a + n], theirs[b + n * stride], True) for n in range(1, c - a))
    for (a, b), step in ((anchors[0], -1), (anchors[-1], 1)):
        left = (a, b) if step < 0 else (len(ours) - 1 - a, len(theirs) - 1 - b)
        is_enclosed = len(ours) == len(theirs) and left[0] == left[1] and is_mostly_paired
        for n in range(1, min(left) + 1):
            yield ours[a + n * step], theirs[b + n * step], is_enclosed


def choices(pairs: Pairs, fit: LabelFit, ours: Sequence[int], theirs: Sequence[int]) -> float:
    """Return the logarithm of how many pairings of two axes are as simple as this one.

    Most pairings keep much of the order, but a program may sort its rows in quite another way. So
    they are counted both ways, each with its share of the chance, and the smaller count holds.
    """
    in_order = _choices_in_order(pairs, fit, ours, theirs) - math.log(1 - _SHUFFLED)
    count = len(pairs)
    shuffled = len(ours) * math.comb(len(ours), count) * math.perm(len(theirs), count)
    return min(in_order, math.log(shuffled) - math.log(_SHUFFLED))


def _choices_in_order(
    pairs: Pairs, fit: LabelFit, ours: Sequence[int], theirs: Sequence[int]
) -> float:
    """Return the logarithm of how many pairings keep as much of the order as this one.

    A pair that follows the last in both orders, or that labels imply, is nearly free. Any other
    was picked from all places, the nearer ones first. The shares below add up to at most 1, so the
    count is a valid bound.
    """
    rank, other_rank = ({place: n for n, place in enumerate(each)} for each in (ours, theirs))
    total, last, stride = math.log(len(ours)), (-1, -1), 1
    for i, j in sorted(pairs.items()):
        step, jump = rank[i] - last[0], other_rank[j] - last[1]
        if step == jump == 1:
            share = 0.55
        else:
            nearby = 0.25 / (abs(jump) * (abs(jump) + 1))
            anywhere = 0.1 * (nearby + 0.5 / len(theirs))
            share = 0.15 if fit.scores[i, j] else 0.1 if jump == stride else anywhere
            share *= 1 if step == 1 else 0.25 / len(ours)
        total -= math.log(share)
        last, stride = (rank[i], other_rank[j]), jump
    return total
