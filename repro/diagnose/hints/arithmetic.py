"""Causes that turn a result into another number: a factor, a sign, a square, a ratio."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from repro.diagnose.hints import fixes
from repro.diagnose.hints.evidence import Cause, Wording, without_error_word
from repro.diagnose.hints.misses import Amount, CaseNumbers, Key, Pair, relabelled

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


def causes(numbers: CaseNumbers, misses: Sequence[Pair]) -> Iterator[Cause]:
    """Yield the causes that may be worth weighing."""
    for factor in _fitting_factors(misses):
        yield Cause(
            partial(times, factor.value), factor.rivals, partial(_of_factor, numbers, factor)
        )
    yield Cause(partial(times, -1), 1, _said("the result has the right size and the other sign"))
    for power, larger, smaller in ((0.5, RESULT, PUBLISHED), (2, PUBLISHED, RESULT)):
        cause = f"the {larger} is the {smaller} squared, as a variance is to an SD"
        yield Cause(partial(_to_the_power, power), 2, _said(cause))

    def chance(pair: Pair, amount: Amount) -> float:
        return min(1, pair.chance(amount) * len(_estimates(numbers, numbers.key(pair.check.name))))

    yield Cause(partial(_over_estimate, numbers), 1, partial(_of_t_statistic, numbers), chance)


def _fitting_factors(misses: Sequence[Pair]) -> list[_Factor]:
    fitting: set[int] = set()
    for pair in misses:
        if pair.computed and pair.published:
            margin = 2 * pair.slack / abs(pair.computed) + 1e-12
            low, high = sorted((pair.low / pair.computed, pair.high / pair.computed))
            first = bisect_left(_FACTOR_VALUES, low * (1 - margin))
            fitting.update(range(first, bisect_right(_FACTOR_VALUES, high * (1 + margin))))
    return [_FACTORS[position] for position in sorted(fitting)]


def _said(cause: str) -> Callable[[Sequence[Pair]], Wording]:
    return lambda pairs: Wording(cause)


def times(factor: float, pair: Pair) -> Amount | None:
    """Multiply a pair's result."""
    if pair.computed is None:
        return None
    return Amount(pair.computed * factor, pair.slack * abs(factor))


def _of_factor(numbers: CaseNumbers, factor: _Factor, pairs: Sequence[Pair]) -> Wording:
    fix = fixes.scale(numbers, pairs, factor.value, partial(times, factor.value))
    return Wording(factor.cause, fix)


def _to_the_power(power: float, pair: Pair) -> Amount | None:
    if pair.computed is None or pair.computed <= 0:
        return None
    value = pair.computed**power
    return Amount(value, power * value * (pair.slack / pair.computed))


def _over_estimate(numbers: CaseNumbers, pair: Pair) -> Amount | None:
    """Divide the estimate by a result, which turns an error into a t statistic and back."""
    if not pair.computed:
        return None
    for estimate in _estimates(numbers, numbers.key(pair.check.name)):
        value = abs(estimate.value / pair.computed)
        slack = (estimate.slack + value * pair.slack) / abs(pair.computed)
        if pair.accepts(amount := Amount(math.copysign(value, pair.published), slack)):
            return amount
    return None


def _estimates(numbers: CaseNumbers, key: Key) -> list[Amount]:
    """Return the results that may be the estimate, if this is an error or a t statistic."""
    siblings: list[Key] = []
    for axis, label in enumerate(key):
        if (stem := without_error_word(label)) != label:
            if estimate := numbers.result(relabelled(key, axis, stem)):
                return [estimate]
            siblings += numbers.line(key, axis)[:_MOST_SIBLINGS]
    return [found for other in siblings if other != key and (found := numbers.result(other))]


def _of_t_statistic(numbers: CaseNumbers, pairs: Sequence[Pair]) -> Wording:
    """Word the mix-up, with the other meaning that the paper's brackets may have."""
    cause = "a t statistic and a standard error are mixed up: their product is the estimate"
    roles = {numbers.key(pair.check.name)[0] for pair in pairs}
    meaning = {"_se": "t_statistic", "_t": "standard_error"}.get(roles.pop())
    if roles or not meaning:
        return Wording(cause)
    return Wording(cause, fixes.for_any_table(f"parentheses: {meaning}", numbers, pairs))
