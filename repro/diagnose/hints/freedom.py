"""Degrees of freedom: a factor of n/(n-k) or its root, for an N among the results."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from repro.diagnose.hints.arithmetic import PUBLISHED, RESULT, times
from repro.diagnose.hints.evidence import Cause, Wording
from repro.diagnose.hints.misses import Amount, CaseNumbers, Key, Pair, amount
from repro.harness.results.names import OBSERVATIONS, Name

_MOST_SIZES = 5
_MOST_LOST = 30
_MOST_CAUSES = 6
_SIZE_WORDS = {"n", "t", "count", "periods", "days", "weeks", "months", "quarters", "years"}

Sizes = Sequence[tuple[frozenset[str], int]]
"""Each N, with its other labels."""


class _Correction(NamedTuple):
    """The published number is the result times n/(n-k) to some power."""

    size: int
    """n, or 0 for the N that stands in each number's own column."""
    lost: int
    """k, or 0 for the count of the errors in each number's own column."""
    power: float


def causes(numbers: CaseNumbers, misses: Sequence[Pair]) -> list[Cause]:
    """Return the corrections that the misses point to most strongly."""
    ratios = [(pair, pair.published / pair.computed) for pair in misses if pair.computed]
    ratios = [(pair, ratio) for pair, ratio in ratios if 0.4 < ratio < 2.5]
    if not ratios or not (sizes := _sample_sizes(numbers)):
        return []
    own_size = cache(partial(_own_size, dict(sizes)))
    distinct = list(dict.fromkeys(size for _, size in sizes))
    choices = [*distinct[:_MOST_SIZES], 0] if len(distinct) > 1 else distinct

    def terms(correction: _Correction, pair: Pair) -> tuple[int, int]:
        key, lost = numbers.key(pair.check.name), correction.lost
        if not lost and key[0]:
            lost = len(numbers.line(key, len(key) - 1))
        return correction.size or own_size(key[1:]), lost

    def predict(correction: _Correction, pair: Pair) -> Amount | None:
        size, lost = terms(correction, pair)
        return (
            _nudged((size / (size - lost)) ** correction.power, pair) if size > lost > 0 else None
        )

    def wording(correction: _Correction, pairs: Sequence[Pair]) -> Wording:
        return _wording(correction.power, {terms(correction, pair) for pair in pairs})

    @cache
    def cause(correction: _Correction) -> Cause:
        is_a_root = abs(correction.power) < 1
        rivals = len(choices) * (correction.lost or 2) * (1 if is_a_root else 4)
        words = partial(wording, correction)
        return Cause(partial(predict, correction), rivals, words, _chance, is_slight=True)

    votes: dict[_Correction, float] = defaultdict(float)
    for pair, ratio in ratios:
        for choice in choices:
            size, _ = terms(_Correction(choice, 1, 1), pair)
            for power in (0.5, 1) if ratio > 1 else (-0.5, -1):
                implied = round(size * (1 - ratio ** (-1 / power)))
                for lost in dict.fromkeys((1, 0, min(implied, _MOST_LOST))):
                    correction = _Correction(choice, lost, power)
                    if luck := cause(correction).luck(pair):
                        votes[correction] -= math.log(luck)
    return list(map(cause, sorted(votes, key=votes.__getitem__, reverse=True)[:_MOST_CAUSES]))


def _nudged(factor: float, pair: Pair) -> Amount | None:
    """Multiply a result, unless that moves it off the printed digits that it has."""
    before, after = times(1, pair), times(factor, pair)
    if before and after and (pair.is_as_printed(after) or not pair.is_as_printed(before)):
        return after
    return None


def _chance(pair: Pair, after: Amount) -> float:
    """Weigh a factor near 1, which may move a result by less than its last digit.

    A result is less likely to stay as printed the farther it is moved. One that comes to be as
    printed was at least off in the right direction.
    """
    before = times(1, pair)
    if before and pair.is_as_printed(before):
        return max(0.25, 1 - abs(after.value - before.value) / (pair.unit + 2 * pair.slack))
    return min(pair.chance(after), 0.5 if pair.is_as_printed(after) else 1)


def _sample_sizes(numbers: CaseNumbers) -> Sizes:
    sizes = []
    for name, value in numbers.values.items():
        if isinstance(value, float) and not value.is_integer():
            continue
        if (found := amount(value)) and found.value > 2 and found.value == int(found.value):
            labels = numbers.key(name)[1:]
            others = frozenset(label for label in labels if not _names_a_size(label))
            if len(others) < len(set(labels)):
                sizes.append((others, int(found.value)))
    return sizes


@lru_cache(maxsize=4096)
def _names_a_size(label: str) -> bool:
    usual = Name((label,)).usual()[-1]
    return usual == OBSERVATIONS or usual in _SIZE_WORDS or usual.startswith(("n_", "num_"))


def _own_size(sizes: dict[frozenset[str], int], labels: Key) -> int:
    """Return the N that has the most of a number's labels and no other, or 0 if there is none."""
    for count in range(len(labels), -1, -1):
        for start in range(len(labels) - count + 1):
            if size := sizes.get(frozenset(labels[start : start + count])):
                return size
    return 0


def _wording(power: float, terms: set[tuple[int, int]]) -> Wording:
    sizes, losses = map(set, zip(*terms, strict=True))
    ratio = f"n/(n-{min(losses) if len(losses) == 1 else 'k'})"
    factor = f"√({ratio})" if abs(power) < 1 else ratio
    larger, smaller = (PUBLISHED, RESULT) if power > 0 else (RESULT, PUBLISHED)
    size = f"n = {min(sizes)}" if len(sizes) == 1 else "each one's own N"
    return Wording(
        f"the {larger} is {factor} times the {smaller}, for {size}, "
        "so the degrees of freedom may differ"
    )
