"""Compute how likely it is that numbers agree by chance.

A match that rests on values alone counts only if its chance, among all that was searched, is under
`LIMIT`.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

LIMIT = 1e-6
_WINDOWS = (2.5, 10.5, 50.5)
"""Half widths, in units of the last digit, of the windows in which neighbours are counted."""


class Density:
    """How thickly a collection of numbers lies around any given number."""

    def __init__(self, numbers: Iterable[float]) -> None:
        self._sorted: Sequence[float] = sorted({abs(n) for n in numbers if math.isfinite(n)})
        self._known: dict[str, float] = {}

    @classmethod
    def of_sorted(cls, sizes: Sequence[float]) -> "Density":
        """Use finite sizes that are already distinct and in order, with no copy of them."""
        density = cls(())
        density._sorted = sizes
        return density

    def __len__(self) -> int:
        return len(self._sorted)

    def of(self, printed: str) -> float:
        """Return the chance that one number, drawn like these, rounds to `printed`.

        Signs are ignored and trailing zeros are not counted as digits, since programs print round
        numbers far more often than their neighbours.
        """
        if printed not in self._known:
            self._known[printed] = self._estimate(*_size_and_step(printed))
        return self._known[printed]

    def anywhere(self, printed: str) -> float:
        """Return the chance that at least one of as many numbers rounds to `printed`."""
        return 1 - (1 - self.of(printed)) ** max(len(self), 1)

    def _estimate(self, size: float, step: float) -> float:
        if not size or not step or not math.isfinite(size):
            return 1.0
        widest = max(size / 2, step)
        # The match itself is left out of the narrow windows, where it would be most of the count.
        own = self._count(size, step / 2)
        rates = [max(self._count(size, widest), 1) * step / (2 * widest)]
        rates += [(self._count(size, half * step) - own) / (2 * half - 1) for half in _WINDOWS]
        return min(max(rates) / max(len(self), 1), 1.0)

    def _count(self, centre: float, reach: float) -> int:
        numbers = self._sorted
        return bisect_right(numbers, centre + reach) - bisect_left(numbers, centre - reach)


@lru_cache(maxsize=65_536)
def _size_and_step(printed: str) -> tuple[float, float]:
    """Return a number's size, and the worth of its last digit that is not a zero."""
    number = Decimal(printed).normalize()
    return abs(float(number)), float(f"1e{number.as_tuple().exponent}")


def chance_of_digits(printed: str) -> float:
    """Return the chance that a number of about this size has these digits."""
    size, step = _size_and_step(printed)
    return min(step / size, 1.0) if 0 < size < math.inf and step else 1.0


def chance_of(hits: Sequence[float], tried: int, candidates: float = 1) -> float:
    """Return an upper bound on the chance of so good a match.

    It adds up, over every candidate and every subset of the numbers, the chance that the whole
    subset agrees. Subsets that leave out few numbers get the largest share of the total.

    Args:
        hits: For each distinct number that agrees, the chance that it would.
        tried: How many numbers were compared, with those that do not agree.
        candidates: How many such comparisons were made, or could have been.
    """
    return math.exp(min(log_chance_of(hits, tried, math.log(max(candidates, 1))), 0))


def log_chance_of(hits: Sequence[float], tried: int, log_candidates: float) -> float:
    """Return the logarithm of `chance_of`, which may be over 0."""
    tried, best, product = max(tried, len(hits)), 0.0, 0.0
    for count, chance in enumerate(sorted(hits), 1):
        left_out = tried - count
        product += math.log(max(chance, 1e-300) * (left_out + 1) / count)
        best = min(best, product + math.log((left_out + 1) * (left_out + 2)))
    return best + log_candidates
