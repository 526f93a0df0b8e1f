"""Causes that lie in how a number was printed: cut off, or mistyped."""

from collections.abc import Sequence

from repro.diagnose.hints import fixes
from repro.diagnose.hints.evidence import Cause, Wording
from repro.diagnose.hints.misses import Amount, CaseNumbers, Pair
from repro.harness.judge.verdict import HELD, NumberCheck

_FEWEST_EXACT = 2
_NEAREST_SWAP = 9
"""Two swapped digits move a number by at least this many units of its last digit."""


def truncation(numbers: CaseNumbers) -> Cause:
    """Return the cause that the paper cut its digits off, where it should have rounded them."""

    def wording(pairs: Sequence[Pair]) -> Wording:
        fix = fixes.for_any_table("band: {last_digit: 1}", numbers, pairs)
        return Wording("the published digits were truncated, not rounded", fix)

    return Cause(_truncated, 1, wording, _chance_of_truncation, is_slight=True)


def _truncated(pair: Pair) -> Amount | None:
    """Return the published number, if cutting off the result's further digits gives it."""
    is_rounded = pair.high - pair.low > pair.unit / 2
    if pair.computed is None or pair.computed * pair.published < 0 or not is_rounded:
        return None
    excess, slack = (abs(pair.computed) - abs(pair.published)) / pair.unit, pair.slack / pair.unit
    fits = slack < 0.51 and -slack <= excess < 1 + slack - 1e-6
    return Amount(pair.published) if fits else None


def _chance_of_truncation(pair: Pair, amount: Amount) -> float:
    """Return the chance that a result lies above its printed digits by luck.

    It is as likely to be below them as above. One that misses them is also as likely to miss by
    more than a unit as by less.
    """
    if pair.computed is None or pair.computed == pair.published:
        return 1
    return 0.5 if pair.slack or pair.is_as_printed(Amount(pair.computed)) else 0.25


def mistyped(numbers: CaseNumbers, misses: Sequence[Pair]) -> list[Pair]:
    """Return each miss that has two digits swapped, where the rest of its table reproduces.

    `misses` has all those of the case with no other cause. The more there are, the likelier it is
    that one fits by luck, so the farther the swap must have moved the number.
    """
    return [
        pair
        for pair in misses
        if _units_swapped(pair) >= _NEAREST_SWAP * len(misses)
        and _is_alone(numbers, pair.check, [miss.check for miss in misses])
    ]


def _units_swapped(pair: Pair) -> int:
    """Return how many units two swapped digits make up, or 0 if that is not how it differs."""
    if pair.computed is None or pair.computed * pair.published <= 0 or pair.slack > pair.unit:
        return 0
    ours, theirs = (round(abs(number) / pair.unit) for number in (pair.computed, pair.published))
    width = len(str(max(ours, theirs)))
    pairs = zip(f"{ours:0{width}}", f"{theirs:0{width}}", strict=True)
    unequal = [pair for pair in pairs if pair[0] != pair[1]]
    return abs(ours - theirs) if len(unequal) == 2 and unequal[0] == unequal[1][::-1] else 0


def _is_alone(numbers: CaseNumbers, check: NumberCheck, misses: Sequence[NumberCheck]) -> bool:
    def table(of: NumberCheck) -> tuple[str, ...]:
        return numbers.key(of.name)[1:-2]

    own = table(check)
    if sum(table(miss) == own for miss in misses) > 1:
        return False
    return (
        sum(other.status in HELD and table(other) == own for other in numbers.checks)
        >= _FEWEST_EXACT
    )
