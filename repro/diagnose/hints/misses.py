"""A case's published numbers and results as floats, and where each stands among its labels."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from repro.harness.judge.verdict import NumberCheck, Status
from repro.harness.results.names import Name
from repro.harness.results.values import Other, Printed, Value
from repro.harness.spec.bands import last_unit
from repro.harness.spec.case import Case

Key = tuple[str, ...]
"""A role such as `_se` or none, and then the labels: `(1)_se[x]` is `("_se", "(1)", "x")`.

Each position is an axis. The last has a table's rows, and the one before it the columns.
"""

_ROLE = re.compile(r"(?<=[^\[])_(?:se|t|p|low|high|sd|round|square|curly|pm)(?=[\[\]]|$)")
_SMALLEST, _LARGEST = 1e-100, 1e100
"""Numbers beyond these get no hint, so that no product overflows."""
_FLOAT_ERROR = 1e-13
_FARTHEST = 2.5
"""The logarithm of the ratio beyond which all misses count as equally far off."""


class Amount(NamedTuple):
    """A result, and how far the true one may be from it if it was rounded or is random."""

    value: float
    slack: float = 0


class Pair(NamedTuple):
    """A published number beside its result, which is None if no result has its name."""

    check: NumberCheck
    published: float
    unit: float
    """One unit of the last printed digit."""
    low: float
    high: float
    """The band, or the printed digits if the band is open."""
    computed: float | None
    slack: float

    def accepts(self, amount: Amount) -> bool:
        value, slack = amount
        slack += _FLOAT_ERROR * abs(value)
        return self.low - slack <= value <= self.high + slack

    def is_as_printed(self, amount: Amount) -> bool:
        value, slack = amount
        return abs(value - self.published) <= self.unit / 2 + slack + _FLOAT_ERROR * abs(value)

    def chance(self, amount: Amount, distance: float | None = None) -> float:
        """Return how often noise would bring a amount that it accepts this near.

        Noise that moves a number by `distance` is spread over at least twice that, so the chance
        is the target's width over that spread. By default the distance is that of its own result.
        """
        width = max(self.high - self.low, self.unit)
        if self.is_as_printed(amount):
            width = min(width, 2 * self.unit)
        width += 2 * (amount.slack + _FLOAT_ERROR * abs(amount.value))
        return width / max(width, 2 * (self.distance() if distance is None else distance))

    def distance(self) -> float:
        """Say how far off the result is. A large ratio counts by its logarithm."""
        if self.computed is None or not self.published:
            return abs(self.published)
        ratio = self.computed / self.published
        return abs(self.published) * (
            min(abs(math.log(ratio)), _FARTHEST) if ratio > 0 else _FARTHEST
        )


class CaseNumbers:
    """All the checks and results of one case. Each index is built only when it is asked for."""

    def __init__(
        self, case: Case, checks: Sequence[NumberCheck], values: Mapping[str, Value]
    ) -> None:
        self.case, self.checks, self.values = case, checks, values
        self._outputs = [output.name for output in case.run.outputs]
        self._keys: dict[str, Key] = {}
        self._lines: dict[int, dict[Key, list[Key]]] = {}

    def pair(self, check: NumberCheck) -> Pair | None:
        """Return a check as floats, or None if it says nothing of a cause, as a disputed one."""
        number, computed = check.number, check.computed
        printed = number.printed
        if not printed or printed.value is None or number.ours:
            return None
        if not check.grade and (check.name in self.values or check.status is not Status.FAILED):
            return None
        published, low, high = float(printed.value), float(printed.low), float(printed.high)
        if not _is_moderate(published) or not _is_moderate(computed or 0):
            return None
        unit = high - low
        if unit <= 1e-11 * abs(published):  # A count, a Python float, or more digits than fit one.
            unit = float(last_unit(printed.value))
        if number.band != printed and (number.band.high - number.band.low).is_finite():
            low, high = min(low, float(number.band.low)), max(high, float(number.band.high))
        slack = 0.0
        if check.spread:
            slack = float(check.spread.interval.high - check.spread.interval.low) / 2
        elif isinstance(value := self.values.get(check.name), Printed):
            slack = _slack(value)
        return (
            Pair(check, published, unit, low, high, computed, slack) if slack < _LARGEST else None
        )

    def key(self, name: str) -> Key:
        """Split a name into a key. If no result has the name, spell it as the results do."""
        if name not in self._keys:
            key = self._split(name)
            self._keys[name] = key if name in self.values else self._respelt(key)
        return self._keys[name]

    def result(self, key: Key) -> Amount | None:
        """Return the result with these labels, if there is one and it is a number."""
        name = self.names.get(key)
        return None if name is None else amount(self.values[name])

    def digits(self, key: Key) -> str:
        """Return a result's digits. One that was not rounded gets 15 of them."""
        value = self.values[self.names[key]]
        return value.digits if isinstance(value, Printed) else f"{value:.14e}"

    def line(self, key: Key, axis: int) -> Sequence[Key]:
        """Return the keys of the results that differ from this one at most on this axis."""
        if axis not in self._lines:
            lines = self._lines[axis] = defaultdict(list)
            for other in self.names:
                lines[other[:axis] + other[axis + 1 :]].append(other)
        return self._lines[axis].get(key[:axis] + key[axis + 1 :], ())

    @cached_property
    def names(self) -> dict[Key, str]:
        """The name of each result, by its key."""
        keys = list(map(self._split, self.values))
        self._keys.update(zip(self.values, keys, strict=True))
        return dict(zip(keys, self.values, strict=True))

    @cached_property
    def printed(self) -> dict[Key, str]:
        """The digits of each published number, by its key."""
        values = ((check.name, check.number.band.value) for check in self.checks)
        return {self.key(name): str(value) for name, value in values if value is not None}

    @cached_property
    def _check_of(self) -> dict[str, NumberCheck]:
        return {check.name: check for check in self.checks}

    def _split(self, name: str) -> Key:
        """Split a name. A suffix is a role only if the name without it is there too."""
        role = ""
        if "_" in name and (found := _ROLE.search(name)):
            stem = name[: found.start()] + name[found.end() :]
            if stem in self.values or stem in self._check_of:
                role, name = found[0], stem
        labels = Name.parse(name).labels
        if " / " in name:
            return (role, *(part for label in labels for part in label.split(" / ")))
        return (role, *labels)

    def _respelt(self, key: Key) -> Key:
        """Spell labels as the results do, with the output's name, which a check may leave off."""
        labels = [self._spelt(label) for label in key[1:]]
        if self._outputs and labels[0] not in self._outputs:
            homes = Counter(home for label in labels for home in self._homes.get(label, ()))
            labels[:0] = [home for home, _ in homes.most_common(1)]
        return (key[0], *labels)

    def _spelt(self, label: str) -> str:
        if label in self._homes:
            return label
        return self._spellings.get(Name((label,)).usual(), label)

    @cached_property
    def _homes(self) -> dict[str, dict[str, None]]:
        """For each label of the results, the outputs that have it."""
        homes: dict[str, dict[str, None]] = defaultdict(dict)
        for key in self.names:
            output = {key[1]: None} if key[1] in self._outputs else {}
            for label in key[1:]:
                homes[label].update(output)
        return dict(homes)

    @cached_property
    def _spellings(self) -> dict[tuple[str, ...], str]:
        return {Name((label,)).usual(): label for label in self._homes}


def amount(value: Value) -> Amount | None:
    """Return a result as a float, or None if it is no number or only a bound such as `<0.001`."""
    if isinstance(value, (float, int)):
        return Amount(value) if _is_moderate(value) else None
    if isinstance(value, Other):
        return None
    found = Amount(float(value.digits), _slack(value))
    return found if _is_moderate(found.value) and found.slack < _LARGEST else None


def _slack(value: Printed) -> float:
    return (float(value.high) - float(value.low)) / 2


def _is_moderate(number: float) -> bool:
    return not number or _SMALLEST < abs(number) < _LARGEST


def relabelled(key: Key, axis: int, label: str) -> Key:
    """Return a key with another label on one axis."""
    return (*key[:axis], label, *key[axis + 1 :])
