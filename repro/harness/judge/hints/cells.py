"""A case's published numbers and results as floats, and where each stands among its labels."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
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
"""A result that is e to this power times too large is no less likely than one farther off."""


class Reading(NamedTuple):
    """A result, and how far the true one may be from it if it was rounded or is random."""

    value: float
    slack: float = 0


class Cell(NamedTuple):
    """A published number and its result. It has none if no result has its name."""

    check: NumberCheck
    published: float
    unit: float
    """One unit of the last printed digit."""
    low: float
    high: float
    """The band, or the printed digits if the band is open."""
    computed: float | None
    slack: float

    def accepts(self, reading: Reading) -> bool:
        value, slack = reading
        slack += _FLOAT_ERROR * abs(value)
        return self.low - slack <= value <= self.high + slack

    def is_as_printed(self, reading: Reading) -> bool:
        value, slack = reading
        return abs(value - self.published) <= self.unit / 2 + slack + _FLOAT_ERROR * abs(value)

    def chance(self, reading: Reading, distance: float | None = None) -> float:
        """Return how often noise would bring a reading that it accepts this near.

        Noise that moves a number by `distance` is spread over at least twice that, so the chance
        is the target's width over that spread. By default the distance is that of its own result.
        """
        width = max(self.high - self.low, self.unit)
        if self.is_as_printed(reading):
            width = min(width, 2 * self.unit)
        width += 2 * (reading.slack + _FLOAT_ERROR * abs(reading.value))
        return width / max(width, 2 * (self.distance() if distance is None else distance))

    def distance(self) -> float:
        """Say how far off the result is. A large ratio counts by its logarithm."""
        if self.computed is None or not self.published:
            return abs(self.published)
        ratio = self.computed / self.published
        return abs(self.published) * (
            min(abs(math.log(ratio)), _FARTHEST) if ratio > 0 else _FARTHEST
        )


class Lines:
    """Keys by the row or column that they lie in, each in the order in which they were given."""

    def __init__(self, keys: Callable[[], Iterable[Key]]) -> None:
        self._keys = keys
        self._lines: dict[int, dict[Key, list[Key]]] = {}
        self._places: dict[int, dict[Key, int]] = {}
        self._shifts: dict[tuple[int, int], dict[Key, Key]] = {}

    def through(self, key: Key, axis: int) -> Sequence[Key]:
        """Return the keys that differ from this one at most on this axis."""
        return self._along(axis).get(key[:axis] + key[axis + 1 :], ())

    def place(self, key: Key, axis: int) -> int | None:
        """Return a key's position in its line, or None if it is not among the keys."""
        if axis not in self._places:
            lines = self._along(axis).values()
            self._places[axis] = {each: n for line in lines for n, each in enumerate(line)}
        return self._places[axis].get(key)

    def shifted(self, axis: int, step: int, key: Key) -> Key | None:
        """Return the key that is `step` places farther on in its line, round the end."""
        if (axis, step) not in self._shifts:
            shift = self._shifts[axis, step] = {}
            for line in self._along(axis).values():
                turn = step % len(line)
                shift.update(zip(line, line[turn:] + line[:turn], strict=True))
        return self._shifts[axis, step].get(key)

    def _along(self, axis: int) -> dict[Key, list[Key]]:
        if axis not in self._lines:
            lines = self._lines[axis] = defaultdict(list)
            for key in self._keys():
                if len(key) > axis:
                    lines[key[:axis] + key[axis + 1 :]].append(key)
        return self._lines[axis]


class Sheet:
    """All the checks and results of one case. Each index is built only when it is asked for."""

    def __init__(
        self, case: Case, checks: Sequence[NumberCheck], values: Mapping[str, Value]
    ) -> None:
        self.case, self.checks, self.values = case, checks, values
        self._outputs = [output.name for output in case.run.outputs]
        self._keys: dict[str, Key] = {}

    def cell(self, check: NumberCheck) -> Cell | None:
        """Return None for a check that says nothing of a cause, such as a disputed number."""
        number, computed = check.number, check.computed
        printed = number.printed
        if not printed or printed.value is None or number.ours:
            return None
        if not check.grade and (check.name in self.values or check.status is not Status.FAILED):
            return None
        published, high = float(printed.value), float(printed.high)
        low = 2 * published - high  # Quicker than another decimal's conversion.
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
            Cell(check, published, unit, low, high, computed, slack) if slack < _LARGEST else None
        )

    def key(self, name: str) -> Key:
        """Split a name. One that no result has gets the results' spelling of its labels."""
        if name not in self._keys:
            key = self._split(name)
            self._keys[name] = key if name in self.values else self._respelt(key)
        return self._keys[name]

    def result(self, key: Key) -> Reading | None:
        """Return the result with these labels, if there is one and it is a number."""
        name = self.names.get(key)
        return None if name is None else reading(self.values[name])

    def published(self, key: Key) -> float | None:
        """Return the published number that the result with these labels is held to, if any."""
        check = self._check_of.get(self.names[key])
        value = check.number.band.value if check else None
        return None if value is None else float(value)

    @cached_property
    def names(self) -> dict[Key, str]:
        """The name of each result, by its key."""
        keys = list(map(self._split, self.values))
        self._keys.update(zip(self.values, keys, strict=True))
        return dict(zip(keys, self.values, strict=True))

    @cached_property
    def of_results(self) -> Lines:
        return Lines(self.names.keys)

    @cached_property
    def of_paper(self) -> Lines:
        return Lines(lambda: (self.key(check.name) for check in self.checks))

    @cached_property
    def _check_of(self) -> dict[str, NumberCheck]:
        return {check.name: check for check in self.checks}

    def _split(self, name: str) -> Key:
        """A suffix is a role only if the name without it is there too."""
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
        """Also put back the name of the output, which a check may leave off."""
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


def reading(value: Value) -> Reading | None:
    """Return a result as a float, or None if it is no number or only a bound such as `<0.001`."""
    if isinstance(value, (float, int)):
        return Reading(value) if _is_moderate(value) else None
    if isinstance(value, Other):
        return None
    found = Reading(float(value.digits), _slack(value))
    return found if _is_moderate(found.value) and found.slack < _LARGEST else None


def _slack(value: Printed) -> float:
    return (float(value.high) - float(value.low)) / 2


def _is_moderate(number: float) -> bool:
    return not number or _SMALLEST < abs(number) < _LARGEST


def relabelled(key: Key, axis: int, label: str) -> Key:
    """Return a key with another label on one axis."""
    return (*key[:axis], label, *key[axis + 1 :])
