"""Hold one result to one published number, and grade it."""

import math
from decimal import Decimal

from repro.harness.judge.verdict import Grade, NumberCheck, Spread, Status
from repro.harness.results.values import Other, Printed, Value, point
from repro.harness.spec.bands import EXACT, Band, around, decimal, last_unit
from repro.harness.spec.case import Number

_MORE_REPLICATES = "the interval of our mean crosses an edge of the band; add replicates"


def check_number(number: Number, name: str, value: Value) -> NumberCheck:
    """Judge a result that is not random."""
    if number.exactly or isinstance(value, Other):
        return _check_exactly(number, name, value)
    computed = point(value)
    if isinstance(value, Printed):
        status, message = _decide_rounded(number, value)
        exact = Decimal(value.digits)
    else:
        exact = decimal(computed)
        status, message = _decide(number, number.band, Band(exact, exact, exact), "")
    return NumberCheck(
        number, name, status, number.band, computed, _grade(number, exact, status), message
    )


def check_random(number: Number, name: str, spread: Spread) -> NumberCheck:
    """Judge the mean of replicates, or a published draw against their prediction band."""
    mean, low, high = spread.interval
    assert mean is not None
    band = number.band
    if not spread.is_draw:
        status, message = _decide(number, band, spread.interval, _MORE_REPLICATES)
    elif low.is_infinite():
        status = Status.INCONCLUSIVE
        message = "one replicate is so far from the rest that the band has no end; add replicates"
    else:
        status, message = _decide(number, draw_band(number, spread), Band(mean, mean, mean), "")
        band = Band(band.value, low, high)
    grade = _grade(number, mean, status)
    return NumberCheck(number, name, status, band, float(mean), grade, message, spread)


def draw_band(number: Number, spread: Spread) -> Band:
    """Return where our mean may lie if the published draw, within its band, is one of ours."""
    assert spread.interval.value is not None
    published = number.band
    reach = EXACT.subtract(spread.interval.high, spread.interval.value)
    low, high = EXACT.subtract(published.low, reach), EXACT.add(published.high, reach)
    return Band(published.value, low, high)


def correct_digits(check: NumberCheck) -> float | None:
    """Return minus the logarithm of the relative error, as NIST does, up to the 15 of a float."""
    published = check.number.band.value
    if published is None or check.computed is None:
        return None
    error = abs(decimal(check.computed) - published) / (abs(published) or 1)
    return min(15, max(0, math.floor(-10 * error.log10()) / 10)) if error else 15


def _check_exactly(number: Number, name: str, value: Value) -> NumberCheck:
    """Judge a check by `is`, or a result that is not a number."""
    wanted = number.exactly
    if wanted and isinstance(value, Printed) and not value.is_bound:
        compared: Value = Other("text", value.digits)  # As in `is: "3.10"`, for a version.
    else:
        compared = value
    if compared == wanted:
        return NumberCheck(number, name, Status.PASSED, number.band, grade=Grade.AS_PRINTED)
    shown = value.digits if isinstance(value, Printed) else str(value)
    text = value.text if isinstance(value, Other) else shown
    missed = NumberCheck(number, name, Status.FAILED, number.band, text=text)
    if wanted is None:
        return missed._replace(message=f"the result is {shown}, not a finite number")
    return missed._replace(grade=Grade.DIFFERENT, message=f"the result is {shown}")


def _decide(number: Number, band: Band, result: Band, if_unsure: str) -> tuple[Status, str]:
    """Return the status and message of a `result`: one point, or a range that holds the truth."""
    inside, outside = band.covers(result), not band.meets(result)
    if number.ours is None:
        return _status(number, (inside, outside), None, if_unsure)
    ours = number.ours.covers(result), not number.ours.meets(result)
    return _status(number, (inside, outside), ours, if_unsure)


def _decide_rounded(number: Number, value: Printed) -> tuple[Status, str]:
    unsure = f"the output prints {value.digits}, which is too few digits to decide"
    ours = _place_rounded(number.ours, value, number.printed) if number.ours else None
    return _status(number, _place_rounded(number.band, value, number.printed), ours, unsure)


def _place_rounded(band: Band, value: Printed, published: Band | None) -> tuple[bool, bool]:
    """Say whether a rounded result is inside a band, and whether it is outside. It may be neither.

    0.525 is inside the band of a published 0.52, since it is printed right on the edge. 0.53 is
    outside, since it only touches that edge. 0.5 is neither.
    """
    result = Band(*map(Decimal, value))
    on_an_edge = result.value in (band.low, band.high) and not value.is_bound
    step, width = result.high - result.low, band.high - band.low
    if width.is_finite():
        is_fine_enough = step <= (width or 1)
    else:  # An output of 0.9 does not show that the result is at least 0.9.
        is_finer = published is not None and step < published.high - published.low
        is_fine_enough = value.is_whole or is_finer
    if band.covers(result) or (on_an_edge and is_fine_enough):
        return True, False
    return False, result.high <= band.low or band.high <= result.low


def _status(
    number: Number, published: tuple[bool, bool], ours: tuple[bool, bool] | None, if_unsure: str
) -> tuple[Status, str]:
    """Return a number's status and message, given its place in the published band and in `ours`.

    Each pair says whether the result is inside that band, and whether it is outside.
    """
    inside, outside = published
    if ours is None:
        if inside:
            return Status.PASSED, ""
        return (Status.FAILED, number.hint) if outside else (Status.INCONCLUSIVE, if_unsure)
    if inside:
        return Status.FAILED, "it now reproduces, so remove `disputed` and `ours`"
    if ours[1]:
        return Status.FAILED, f"disputed, and outside our own band too, {number.ours}"
    return (Status.DISPUTED, "") if outside and ours[0] else (Status.INCONCLUSIVE, if_unsure)


def _grade(number: Number, result: Decimal, status: Status) -> Grade | None:
    """Say how close a result is to the published digits, or None if it is inconclusive."""
    printed = number.printed
    if status is Status.PASSED:
        is_as_printed = printed and printed.low <= result <= printed.high
        return Grade.AS_PRINTED if is_as_printed else Grade.IN_BAND
    if status is Status.INCONCLUSIVE:
        return None
    if printed is None or printed.value is None:
        return Grade.DIFFERENT
    near = around(printed.value, last_unit(printed.value) * Decimal("1.5"))
    if near.low <= result <= near.high and printed.high - printed.low:
        return Grade.LAST_DIGIT
    return Grade.SIGN if result * printed.value < 0 else Grade.DIFFERENT
