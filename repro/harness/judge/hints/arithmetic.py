"""Causes that turn a result into another number: a factor, a sign, a square, a ratio."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from repro.harness.judge.hints.cells import Cell, Key, Reading, Sheet, reading, relabelled
from repro.harness.judge.hints.evidence import Cause, Wording, without_error_word
from repro.harness.results.names import OBSERVATIONS, Name

_PERIODS = {12: "months", 4: "quarters", 52: "weeks", 252: "trading days"}
_MOST_SIBLINGS = 30
_MOST_SIZES = 5
_MOST_LOST = 30
_MOST_CORRECTIONS = 6
_SIZE_WORDS = {
    "n",
    "t",
    "n_obs",
    "months",
    "quarters",
    "years",
    "weeks",
    "days",
    "periods",
    "count",
}


class _Factor(NamedTuple):
    """The published number over the result."""

    value: float
    rivals: int
    cause: str


def _factors() -> Iterator[_Factor]:
    def both_ways(value: float, text: str, rivals: int, why: str = "") -> Iterator[_Factor]:
        yield _Factor(value, rivals, f"the published number is {text} times the result{why}")
        yield _Factor(1 / value, rivals, f"the result is {text} times the published number{why}")

    yield from both_ways(100, "100", 1, ", as a percentage is to a fraction")
    yield from both_ways(10_000, "10,000", 5, ", as basis points are to a fraction")
    for power in (1, 3, 5, 6, 7, 8, 9, 12):
        yield from both_ways(10**power, f"{10**power:,}", 5, ", so the units may differ")
    for count, periods in _PERIODS.items():
        for value, text in ((count, f"{count}"), (math.sqrt(count), f"√{count}")):
            why = f", the factor that annualises {periods}"
            yield from both_ways(value, text, 10, why)
            yield from both_ways(100 * value, f"100 × {text}", 40, f"{why} and gives percent")


_FACTORS = sorted(_factors())
_FACTOR_VALUES = [factor.value for factor in _FACTORS]


def causes(sheet: Sheet, misses: Sequence[Cell]) -> Iterator[Cause]:
    """Yield the causes that may be worth weighing."""
    pairs = [(cell, cell.computed) for cell in misses if cell.computed and cell.published]
    if not pairs:
        return
    fitting: set[int] = set()
    for cell, computed in pairs:
        margin = 2 * cell.slack / abs(computed) + 1e-12
        low, high = sorted((cell.low / computed, cell.high / computed))
        first = bisect_left(_FACTOR_VALUES, low * (1 - margin))
        fitting.update(range(first, bisect_right(_FACTOR_VALUES, high * (1 + margin))))
    for factor in (_FACTORS[position] for position in sorted(fitting)):
        yield Cause(partial(_times, factor.value), factor.rivals, partial(_of_factor, factor))
    yield Cause(partial(_times, -1), 1, _said("the result has the right size and the other sign"))
    yield Cause(
        partial(_to_the_power, 0.5),
        2,
        _said("the result is the published number squared, as a variance is to an SD"),
    )
    yield Cause(
        partial(_to_the_power, 2),
        2,
        _said("the published number is the result squared, as a variance is to an SD"),
    )
    yield Cause(partial(_over_estimate, sheet), 1, partial(_of_t_statistic, sheet))
    yield from _corrections(
        sheet, [c for c, computed in pairs if 0.4 < c.published / computed < 2.5]
    )


def _said(cause: str) -> Callable[[Sequence[Cell]], Wording]:
    return lambda cells: Wording(cause)


def _times(factor: float, cell: Cell) -> float | None:
    if cell.computed is None:
        return None
    return cell.chance(cell.computed * factor, cell.slack * abs(factor))


def _of_factor(factor: _Factor, cells: Sequence[Cell]) -> Wording:
    points = "percent: points"
    if factor.value == 0.01 and all(points in cell.check.number.hint for cell in cells):
        return Wording(factor.cause, points)
    return Wording(factor.cause, f"scale: {factor.value:.10g}")


def _to_the_power(power: float, cell: Cell) -> float | None:
    if cell.computed is None or cell.computed <= 0:
        return None
    value = cell.computed**power
    return cell.chance(value, power * value * cell.slack / cell.computed)


def _over_estimate(sheet: Sheet, cell: Cell) -> float | None:
    """An estimate over its error is its t statistic, and over its t statistic is its error."""
    if not cell.computed:
        return None
    estimates = _estimates(sheet, sheet.key(cell.check.name))
    for estimate in estimates:
        value = abs(estimate.value / cell.computed)
        slack = (estimate.slack + value * cell.slack) / abs(cell.computed)
        if chance := cell.chance(math.copysign(value, cell.published), slack):
            return min(1, chance * len(estimates))
    return None


def _estimates(sheet: Sheet, key: Key) -> list[Reading]:
    """Return the results that may be the estimate, if this is an error or a t statistic."""
    siblings: list[Key] = []
    for axis, label in enumerate(key):
        if (stem := without_error_word(label)) != label:
            if estimate := sheet.result(relabelled(key, axis, stem)):
                return [estimate]
            siblings += sheet.of_results.through(key, axis)[:_MOST_SIBLINGS]
    return [found for other in siblings if other != key and (found := sheet.result(other))]


def _of_t_statistic(sheet: Sheet, cells: Sequence[Cell]) -> Wording:
    roles = {sheet.key(cell.check.name)[0] for cell in cells}
    keys = {"_se": "parentheses: t_statistic", "_t": "parentheses: standard_error"}
    cause = (
        "a t statistic stands for a standard error, or the reverse: their product is the estimate"
    )
    return Wording(cause, keys.get(roles.pop(), "") if len(roles) == 1 else "")


class _Correction(NamedTuple):
    """The published number is the result times n/(n-k) to some power."""

    size: int
    """n, or 0 for the N that stands in each number's own column."""
    lost: int
    """k, or 0 for the count of the errors in each number's own column."""
    power: float


def _corrections(sheet: Sheet, misses: Sequence[Cell]) -> Iterator[Cause]:
    """Yield the corrections for degrees of freedom that the most misses point to."""
    if not misses or not (sizes := _sample_sizes(sheet)):
        return
    own_size = cache(partial(_own_size, sizes))
    distinct = list(dict.fromkeys(sizes.values()))
    choices = [*distinct[:_MOST_SIZES], 0] if len(distinct) > 1 else distinct

    def terms(correction: _Correction, cell: Cell) -> tuple[int, int]:
        key = sheet.key(cell.check.name)
        lost = correction.lost or (
            len(sheet.of_results.through(key, len(key) - 1)) if key[0] else 0
        )
        return correction.size or own_size(key[1:]), lost

    def chance(correction: _Correction, cell: Cell) -> float | None:
        size, lost = terms(correction, cell)
        return _nudged((size / (size - lost)) ** correction.power, cell) if size > lost > 0 else None

    def wording(correction: _Correction, cells: Sequence[Cell]) -> Wording:
        return _of_correction(correction.power, {terms(correction, cell) for cell in cells})

    votes: dict[_Correction, float] = defaultdict(float)
    for cell in misses:
        assert cell.computed
        ratio = cell.published / cell.computed
        for choice in choices:
            size, own_count = terms(_Correction(choice, 0, 0), cell)
            for power in (0.5, 1) if ratio > 1 else (-0.5, -1):
                lost = round(size * (1 - ratio ** (-1 / power)))
                for option in dict.fromkeys((1, 0, lost) if own_count else (1, lost)):
                    correction = _Correction(choice, option, power)
                    if option <= _MOST_LOST and (luck := chance(correction, cell)):
                        votes[correction] -= math.log(luck)
    for correction in sorted(votes, key=votes.__getitem__, reverse=True)[:_MOST_CORRECTIONS]:
        is_a_root = abs(correction.power) < 1
        rivals = len(choices) * (correction.lost or 2) * (1 if is_a_root else 4)
        yield Cause(
            partial(chance, correction), rivals, partial(wording, correction), is_slight=True
        )


def _nudged(factor: float, cell: Cell) -> float | None:
    """Weigh a factor near 1, which may move a result by less than its last digit.

    A result that is as printed must stay so, which is less likely the farther it is moved. One that
    is not must at least be off in the right direction.
    """
    chance = _times(factor, cell)
    if chance is None or cell.computed is None:
        return None
    moved = cell.computed * factor
    if not cell.is_as_printed(cell.computed, cell.slack):
        return min(chance, 0.5) if cell.is_as_printed(moved, cell.slack) else chance
    if not cell.is_as_printed(moved, cell.slack):
        return None
    return max(0.25, 1 - abs(moved - cell.computed) / (cell.unit + 2 * cell.slack))


def _sample_sizes(sheet: Sheet) -> dict[frozenset[str], int]:
    """Find the results that are an N, each by its other labels."""
    sizes = {}
    for name, value in sheet.values.items():
        if isinstance(value, float) and not value.is_integer():
            continue
        if (found := reading(value)) and found.value > 2 and found.value == int(found.value):
            labels = sheet.key(name)[1:]
            others = frozenset(label for label in labels if not _names_a_size(label))
            if len(others) < len(set(labels)):
                sizes[others] = int(found.value)
    return sizes


@cache
def _names_a_size(label: str) -> bool:
    (usual,) = Name((label,)).usual()
    return usual == OBSERVATIONS or usual in _SIZE_WORDS or usual.startswith(("n_", "num_"))


def _own_size(sizes: dict[frozenset[str], int], labels: Key) -> int:
    """Return the N that has the most of a number's labels and no other, or 0 if there is none."""
    for count in range(len(labels), -1, -1):
        for start in range(len(labels) - count + 1):
            if size := sizes.get(frozenset(labels[start : start + count])):
                return size
    return 0


def _of_correction(power: float, terms: set[tuple[int, int]]) -> Wording:
    sizes, losses = ({str(each) for each in column} for column in zip(*terms, strict=True))
    ratio = f"n/(n-{min(losses) if len(losses) == 1 else 'k'})"
    factor = f"√({ratio})" if abs(power) < 1 else ratio
    larger, smaller = (
        ("published number", "result") if power > 0 else ("result", "published number")
    )
    size = f"n = {min(sizes)}" if len(sizes) == 1 else "each one's own N"
    return Wording(
        f"the {larger} is {factor} times the {smaller}, for {size}, "
        "so the degrees of freedom may differ"
    )
