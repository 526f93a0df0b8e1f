"""Judge an invariant on rounded outputs, whose true values may lie anywhere in a range."""

import ast
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import product

from repro.harness.errors import ResultError
from repro.harness.judge.invariants import Bindings, violation
from repro.harness.results.values import Printed, Value

_INSIDE = Decimal("1e-9")
"""An end is moved inwards by this share, since 0.53 is more than 0.52 however they were rounded."""
_MOST_IN_FULL = 6


def rounded_violation(
    tree: ast.expr, bindings: Bindings, values: Mapping[str, Value]
) -> tuple[str, bool]:
    """Say why the invariant is false, if it is, and whether the rounding leaves that in doubt.

    A whole number is taken for a count, and so as exact.
    """
    used = {name: values[name] for column in bindings.values() for name in column.values()}
    rounded = {n: v for n, v in used.items() if isinstance(v, Printed) and not v.is_whole}
    ends = {name: _ends(value) for name, value in rounded.items()}
    bounds = {name: sum(ends[name]) / 2 for name, value in rounded.items() if value.is_bound}
    message = violation(tree, bindings, used | bounds)
    for sides in _corners(len(ends)) if ends else ():
        corner = {name: pair[side] for (name, pair), side in zip(ends.items(), sides, strict=True)}
        try:
            if bool(violation(tree, bindings, used | corner)) != bool(message):
                return message, True
        except ResultError:
            return message, True
    return message, False


def _ends(value: Printed) -> tuple[Decimal, Decimal]:
    """Return the least and the most that it may be. `<0.001` is taken to be above zero."""
    digits, low, high = map(Decimal, value)
    far = (abs(digits) or 1) / _INSIDE
    if low.is_infinite():
        low = Decimal(0) if digits > 0 else -far
    if high.is_infinite():
        return low + (abs(low) or 1) * _INSIDE, far
    margin = min(high - low, abs(high) or 1) * _INSIDE
    return low + margin, high - margin


def _corners(count: int) -> Iterator[tuple[int, ...]]:
    """Yield choices of the low (0) or high (1) end for each of `count` results.

    For a few results these are all the choices. For more, they cover every choice for each pair.
    """
    if count <= _MOST_IN_FULL:
        yield from product((0, 1), repeat=count)
        return
    for bit, flip in product(range(count.bit_length() + 1), (0, 1)):
        yield tuple((index >> bit & 1) ^ flip for index in range(count))
