"""Causes that lie in how a number was printed: cut off, or mistyped."""

from collections.abc import Sequence

from repro.harness.judge.hints import fixes
from repro.harness.judge.hints.cells import Cell, Reading, Sheet
from repro.harness.judge.hints.evidence import Cause, Wording
from repro.harness.judge.verdict import HELD, NumberCheck

_FEWEST_EXACT = 2
_NEAREST_SWAP = 9
"""Two swapped digits move a number by at least this many units of its last digit."""


def truncation(sheet: Sheet) -> Cause:
    """Return the cause that the paper cut its digits off, where it should have rounded them."""

    def wording(cells: Sequence[Cell]) -> Wording:
        fix = fixes.for_any_table("band: {last_digit: 1}", sheet, cells)
        return Wording("the published digits were truncated, not rounded", fix)

    return Cause(_truncated, 1, wording, _chance_of_truncation, is_slight=True)


def _truncated(cell: Cell) -> Reading | None:
    """Return the published number, if cutting off the result's further digits gives it."""
    is_rounded = cell.high - cell.low > cell.unit / 2
    if cell.computed is None or cell.computed * cell.published < 0 or not is_rounded:
        return None
    excess, slack = (abs(cell.computed) - abs(cell.published)) / cell.unit, cell.slack / cell.unit
    fits = slack < 0.51 and -slack <= excess < 1 + slack - 1e-6
    return Reading(cell.published) if fits else None


def _chance_of_truncation(cell: Cell, reading: Reading) -> float:
    """A result is as likely to be below its rounded digits as above them.

    One that misses them by luck is also as likely to miss by more than a unit as by less.
    """
    if cell.computed is None or cell.computed == cell.published:
        return 1
    return 0.5 if cell.slack or cell.is_as_printed(Reading(cell.computed)) else 0.25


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
