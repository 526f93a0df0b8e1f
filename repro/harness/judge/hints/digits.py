"""Causes that lie in how a number was printed: cut off, or mistyped."""

from collections.abc import Sequence

from repro.harness.judge.hints.cells import Cell, Sheet
from repro.harness.judge.hints.evidence import Cause, Wording
from repro.harness.judge.verdict import HELD, NumberCheck

_FEWEST_EXACT = 2
_NEAREST_SWAP = 9
"""Two swapped digits move a number by at least this many units of its last digit."""


def _truncated(cell: Cell) -> float | None:
    """A result is as likely to be below its published digits as above them, if they were rounded.

    One that misses them by luck may also miss by more than one unit.
    """
    if cell.computed is None:
        return None
    if cell.computed == cell.published:
        return 1
    if cell.computed * cell.published < 0 or cell.high - cell.low < cell.unit / 2:
        return None
    excess, slack = (abs(cell.computed) - abs(cell.published)) / cell.unit, cell.slack / cell.unit
    if slack > 0.51 or not -slack <= excess < 1 + slack - 1e-6:
        return None
    return 0.25 if excess > 0.5 and slack < 0.25 else 0.5


TRUNCATION = Cause(
    _truncated,
    1,
    lambda cells: Wording(
        "the published digits were truncated, not rounded", "band: {last_digit: 1}"
    ),
    is_slight=True,
)


def mistyped(sheet: Sheet, misses: Sequence[Cell]) -> list[Cell]:
    """Return each miss that has two digits swapped, where the rest of its table reproduces.

    `misses` has all those of the case with no other cause. The more there are, the likelier it is
    that one fits by luck, so the farther the swap must have moved the number.
    """
    return [
        cell
        for cell in misses
        if _units_swapped(cell) >= _NEAREST_SWAP * len(misses)
        and _is_alone(sheet, cell.check, [miss.check for miss in misses])
    ]


def _units_swapped(cell: Cell) -> int:
    """Return how many units two swapped digits make up, or 0 if that is not how it differs."""
    if cell.computed is None or cell.computed * cell.published <= 0 or cell.slack > cell.unit:
        return 0
    ours, theirs = (round(abs(number) / cell.unit) for number in (cell.computed, cell.published))
    width = len(str(max(ours, theirs)))
    pairs = zip(f"{ours:0{width}}", f"{theirs:0{width}}", strict=True)
    unequal = [pair for pair in pairs if pair[0] != pair[1]]
    return abs(ours - theirs) if len(unequal) == 2 and unequal[0] == unequal[1][::-1] else 0


def _is_alone(sheet: Sheet, check: NumberCheck, misses: Sequence[NumberCheck]) -> bool:
    def table(of: NumberCheck) -> tuple[str, ...]:
        return sheet.key(of.name)[1:-2]

    own = table(check)
    if sum(table(miss) == own for miss in misses) > 1:
        return False
    return (
        sum(other.status in HELD and table(other) == own for other in sheet.checks) >= _FEWEST_EXACT
    )
