"""Causes that turn a result into another number: a factor, a sign, a square, a ratio."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from repro.harness.judge.hints import fixes
from repro.harness.judge.hints.cells import Cell, Key, Reading, Sheet, relabelled
from repro.harness.judge.hints.evidence import Cause, Wording, without_error_word

PUBLISHED, RESULT = "published number", "result"
_PERIODS = {12: "months", 4: "quarters", 52: "weeks", 252: "trading days"}
_MOST_SIBLINGS = 30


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
    for factor in _fitting_factors(misses):
        yield Cause(partial(times, factor.value), factor.rivals, partial(_of_factor, sheet, factor))
    yield Cause(partial(times, -1), 1, _said("the result has the right size and the other sign"))
    for power, larger, smaller in ((0.5, RESULT, PUBLISHED), (2, PUBLISHED, RESULT)):
        cause = f"the {larger} is the {smaller} squared, as a variance is to an SD"
        yield Cause(partial(_to_the_power, power), 2, _said(cause))

    def chance(cell: Cell, reading: Reading) -> float:
        return min(1, cell.chance(reading) * len(_estimates(sheet, sheet.key(cell.check.name))))

    yield Cause(partial(_over_estimate, sheet), 1, partial(_of_t_statistic, sheet), chance)


def _fitting_factors(misses: Sequence[Cell]) -> list[_Factor]:
    fitting: set[int] = set()
    for cell in misses:
        if cell.computed and cell.published:
            margin = 2 * cell.slack / abs(cell.computed) + 1e-12
            low, high = sorted((cell.low / cell.computed, cell.high / cell.computed))
            first = bisect_left(_FACTOR_VALUES, low * (1 - margin))
            fitting.update(range(first, bisect_right(_FACTOR_VALUES, high * (1 + margin))))
    return [_FACTORS[position] for position in sorted(fitting)]


def _said(cause: str) -> Callable[[Sequence[Cell]], Wording]:
    return lambda cells: Wording(cause)


def times(factor: float, cell: Cell) -> Reading | None:
    """Multiply a cell's result."""
    if cell.computed is None:
        return None
    return Reading(cell.computed * factor, cell.slack * abs(factor))


def _of_factor(sheet: Sheet, factor: _Factor, cells: Sequence[Cell]) -> Wording:
    fix = fixes.scale(sheet, cells, factor.value, partial(times, factor.value))
    return Wording(factor.cause, fix)


def _to_the_power(power: float, cell: Cell) -> Reading | None:
    if cell.computed is None or cell.computed <= 0:
        return None
    value = cell.computed**power
    return Reading(value, power * value * (cell.slack / cell.computed))


def _over_estimate(sheet: Sheet, cell: Cell) -> Reading | None:
    """An estimate over its error is its t statistic, and over its t statistic is its error."""
    if not cell.computed:
        return None
    for estimate in _estimates(sheet, sheet.key(cell.check.name)):
        value = abs(estimate.value / cell.computed)
        slack = (estimate.slack + value * cell.slack) / abs(cell.computed)
        if cell.accepts(reading := Reading(math.copysign(value, cell.published), slack)):
            return reading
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
    """The role says how the paper's brackets were read, and so what else they may be."""
    cause = "a t statistic and a standard error are mixed up: their product is the estimate"
    roles = {sheet.key(cell.check.name)[0] for cell in cells}
    meaning = {"_se": "t_statistic", "_t": "standard_error"}.get(roles.pop())
    if roles or not meaning:
        return Wording(cause)
    return Wording(cause, fixes.for_any_table(f"parentheses: {meaning}", sheet, cells))
