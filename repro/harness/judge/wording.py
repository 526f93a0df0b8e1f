"""A verdict's misses in words, the same through every interface."""

from decimal import Decimal

from repro.harness.errors import Place
from repro.harness.judge.numbers import correct_digits
from repro.harness.judge.verdict import HELD, InvariantCheck, NumberCheck, Status, Verdict
from repro.harness.spec.bands import Band

_MOST_MISSING = 20


def explain(verdict: Verdict) -> list[str]:
    """Say, a line each, what is wrong with a case and where it comes from."""
    lines = verdict.message.splitlines()
    if not lines:
        lines += _missed_numbers(verdict)
        lines += [describe_invariant(c) for c in verdict.invariants if c.status not in HELD]
        lines += [f"hint: {hint.text}" for hint in verdict.hints]
    lines += [*verdict.gate.blocks, *verdict.gate.notes, f"source: {verdict.case.source}"]
    return lines + ([f"spec: {verdict.case.place}"] if verdict.case.place.file else [])


def _missed_numbers(verdict: Verdict) -> list[str]:
    """List the misses. A draw that fails as a whole gets one line, and missing results are cut."""
    lines, together, missing = [], [], 0
    for check in verdict.numbers:
        if check.spread and check.status is Status.FAILED and not check.grade:
            together.append(check)
        elif check.status not in HELD:
            missing += check.is_missing
            if not check.is_missing or missing <= _MOST_MISSING:
                lines.append(describe(check))
    if missing > _MOST_MISSING:
        lines.append(
            f"and {missing - _MOST_MISSING:,} more with no result; "
            "to check a part of a table, give it `only` or `only_rows`"
        )
    if len(together) > 1:
        return [*lines, f"{len(together)} numbers fail together: {together[0].message}"]
    return lines + list(map(describe, together))


def describe(check: NumberCheck) -> str:
    """Give a number's published value, our result and the band."""
    number = check.number
    parts = [] if number.band.value is None else [f"published {number.band.value}"]
    if check.computed is not None:
        parts.append(f"computed {computed_text(check)}")
    if number.exactly:
        parts.append(f"it must be {number.exactly}")
    elif check.spread and check.spread.is_draw:
        parts.append(f"prediction band {band_text(check)}")
    else:
        parts.append(f"band {band_text(check)}")
        parts += [f"interval of our mean {rounded(check.spread.interval)}"] if check.spread else []
    if digits := digits_text(check):
        parts.append(digits)
    said = "; ".join(filter(None, [", ".join(parts), check.message, quote_text(check)]))
    return f"{check.name}: {said}{_where(number.place)}"


def quote_text(check: NumberCheck) -> str:
    """Say where the manuscript gives a quoted number."""
    quote, computed = check.number.quote, check.computed
    if quote is None:
        return ""
    said = f'quoted in {quote.file}, {quote.where}: "{quote.words}"'
    if check.status is Status.FAILED and computed and check.band.holds(-computed):
        return f"{said}; if the words give the sign, write {{-{quote.result}}}"
    return said


def describe_invariant(check: InvariantCheck) -> str:
    """Give an invariant, why it does not hold, and its place in the spec."""
    return f"invariant {check.invariant.text}: {check.message}{_where(check.invariant.place)}"


def _where(place: Place) -> str:
    return f" ({place})" if place.file else ""


def digits_text(check: NumberCheck) -> str:
    """Say how many digits are correct, for a number whose band is `digits`."""
    reached = correct_digits(check) if check.number.digits else None
    return "" if reached is None else f"{reached:g} correct digits of {check.number.digits} needed"


def computed_text(check: NumberCheck) -> str:
    """Write six digits, or as many as it takes to show on which side of an edge the result lies."""
    if check.computed is None or isinstance(check.computed, int):
        return "" if check.computed is None else str(check.computed)
    value, inside = check.number.band.value, check.band.holds(check.computed)
    for digits in range(max(6, len(value.as_tuple().digits) if value else 0), 17):
        text = f"{check.computed:.{digits}g}"
        if check.band.holds(float(text)) == inside:
            return text
    return repr(check.computed)


def band_text(check: NumberCheck) -> str:
    """Write the range of results that a number accepts."""
    if check.number.exactly:
        return f"exactly {check.number.exactly.text}"
    return str(check.band if check.band == check.number.band else rounded(check.band))


def rounded(band: Band) -> Band:
    """Shorten a band that was computed to six digits."""
    return Band(band.value, Decimal(f"{band.low:.6g}"), Decimal(f"{band.high:.6g}"))
