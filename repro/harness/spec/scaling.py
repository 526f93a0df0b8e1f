"""Bring a number that a paper prints in other units back to those of its result."""

from decimal import Decimal

from repro.harness.results.tables import unscaled
from repro.harness.spec.bands import EXACT, Band
from repro.harness.spec.case import Number

_OTHER_WAY = {"higher": "lower", "lower": "higher", "": ""}


def unscaled_number(number: Number, factor: Decimal) -> Number:
    """Divide a number and its band by a factor, which may be negative."""
    if factor == 1:
        return number
    return number._replace(
        band=_divided(number.band, factor),
        printed=number.printed and _divided(number.printed, factor),
        better=_OTHER_WAY[number.better] if factor < 0 else number.better,
    )


def _divided(band: Band, factor: Decimal) -> Band:
    def divide(end: Decimal) -> Decimal:
        return unscaled(EXACT.minus(end) if factor < 0 else end, abs(factor))

    low, high = sorted(map(divide, (band.low, band.high)))
    return Band(None if band.value is None else divide(band.value), low, high)
