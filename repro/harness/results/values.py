"""The values that a run can give."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Printed(NamedTuple):
    """A number that a program printed, and so rounded. All three are decimal text.

    The true result lies from `low` to `high`. For `<0.001`, `low` is `-Infinity`.
    """

    digits: str
    low: str
    high: str

    @property
    def is_bound(self) -> bool:
        return self.low == "-Infinity" or self.high == "Infinity"

    @property
    def is_whole(self) -> bool:
        """Whether it is a whole number with every digit printed, as a count is."""
        return self.digits.lstrip("+-").isdecimal() and not self.is_bound


class Other(NamedTuple):
    """A result that is not a finite number."""

    kind: str
    """`nan`, `bool`, `text`, or `object` for all else."""
    text: str

    def __str__(self) -> str:
        if self.kind == "text":
            return f"the string {self.text[:60]!r}"
        return f"the bool {self.text}" if self.kind == "bool" else self.text


NAN = Other("nan", "NaN")
Value = float | Printed | Other


class Results(NamedTuple):
    """Values by their flat names, and the protocols that they say they were computed under."""

    values: Mapping[str, Value] = {}
    protocols: Sequence[str] = ()
    variants: Mapping[str, str] = {}
    """For a parametrized test, each id, with the reason if that variant was skipped."""


class Attempt(NamedTuple):
    """What one call of a function or command gave."""

    returned: Results = Results()
    files: Mapping[str, Results | str] = {}
    """By the key of each output, its results or why it has none."""


def printed(digits: str, *, bound: str = "") -> Printed:
    """Describe a printed number: half a unit of its last digit either way, or `<` or `>` it."""
    from decimal import Context, Decimal

    if bound:
        return Printed(digits, *(("-Infinity", digits) if bound == "<" else (digits, "Infinity")))
    number, exact = Decimal(digits), Context(prec=1000)
    half = Decimal((0, (5,), int(number.as_tuple().exponent) - 1))
    return Printed(digits, str(exact.subtract(number, half)), str(exact.add(number, half)))


def point(value: float | Printed) -> float:
    """Return a result as one number."""
    if not isinstance(value, Printed):
        return value
    return int(value.digits) if value.digits.lstrip("+-").isdecimal() else float(value.digits)


def results_from_json(fields: Sequence[Any]) -> Results:
    """Rebuild results from JSON, in which the tuples above are lists."""
    values, protocols, *variants = fields
    for name, value in values.items():
        if isinstance(value, list):
            values[name] = Printed(*value) if len(value) == len(Printed._fields) else Other(*value)
        elif type(value) not in (float, int):
            raise ValueError(f"{name} is no result")
    return Results(values, protocols, *variants)
