"""Bands: what a published number accepts, decided in decimal with both edges included."""

import math
import re
from decimal import Context, Decimal
from typing import NamedTuple

from repro.harness import limits

INFINITY = Decimal("Infinity")
EXACT = Context(prec=1000)
"""Wide enough that no sum or product of numbers in a spec is rounded."""

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?: ?%)?", re.ASCII)


class Band(NamedTuple):
    """A published value and the results that it accepts. An open end is infinite."""

    value: Decimal | None
    low: Decimal
    high: Decimal

    def holds(self, result: float) -> bool:
        """Say whether a result is inside. This is the one definition of a band."""
        return self.low <= decimal(result) <= self.high

    def float_edges(self) -> tuple[float, float]:
        """Return the band's edges as floats, rounded inwards.

        `holds` accepts every result between them, so only one outside needs decimal arithmetic.
        """
        return _float_edge(self.low, math.inf), _float_edge(self.high, -math.inf)

    def covers(self, other: "Band") -> bool:
        """Say whether all of another band is inside this one."""
        return self.low <= other.low and other.high <= self.high

    def meets(self, other: "Band") -> bool:
        """Say whether two bands overlap."""
        return self.low <= other.high and other.low <= self.high

    def is_weak(self) -> bool:
        """Whether it reaches both zero and double its value, and so can hardly fail."""
        if not self.value:
            return False
        return self.low <= 0 <= self.high and self.low <= 2 * self.value <= self.high

    def __str__(self) -> str:
        if self.low == self.high:
            return f"exactly {spell(self.low)}"
        if self.low.is_infinite():
            return f"at most {spell(self.high)}"
        if self.high.is_infinite():
            return f"at least {spell(self.low)}"
        return f"{spell(self.low)} to {spell(self.high)}"


def decimal(result: float) -> Decimal:
    """Return the shortest decimal that stands for a float, so that 0.4 is four tenths."""
    return Decimal(repr(result) if isinstance(result, float) else result)


def _float_edge(edge: Decimal, inwards: float) -> float:
    """Return a finite float at a band's edge, or just inside it."""
    near = float(edge)
    is_outside = decimal(near) < edge if inwards > 0 else decimal(near) > edge
    skips_integers = abs(near) >= 2**53  # An int between it and the edge could be outside.
    return math.nextafter(near, inwards) if is_outside or skips_integers else near


def spell(number: Decimal) -> str:
    """Write a number without trailing zeros, so that each value has one spelling."""
    number = EXACT.normalize(number)
    return f"{number:f}" if -7 < number.adjusted() < 16 else f"{number:e}"


def parse_number(text: str) -> Decimal:
    """Read a number and keep its printed digits. `12.5%` is 0.125."""
    text = text.strip().replace("−", "-")
    if not NUMBER.fullmatch(text):
        comma = "; write a decimal point and no separators" if re.match(r"-?\d+,", text) else ""
        raise ValueError(f"{text[:80]!r} is not a finite number{comma}")
    if len(text) <= limits.NUMBER_LENGTH and not re.search(r"[eE][-+]?\d{5}", text):
        number = Decimal(text.rstrip(" %"))
        if -300 <= number.adjusted() <= 300:
            return number.scaleb(-2, EXACT) if text[-1] == "%" else number
    raise ValueError(
        f"{text[:80]!r} is past the limits of {limits.NUMBER_LENGTH} characters and 1e±300"
    )


def last_unit(value: Decimal) -> Decimal:
    """Return one unit of a number's last printed digit: 0.01 for 3.50."""
    return Decimal((0, (1,), int(value.as_tuple().exponent)))


def around(value: Decimal, width: Decimal) -> Band:
    """Return the band that reaches `width` either way from a value."""
    return Band(value, EXACT.subtract(value, width), EXACT.add(value, width))
