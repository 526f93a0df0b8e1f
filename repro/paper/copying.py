"""Decide whether the numbers of an output already stood in a file that the run read.

A table, a row or a column is copied if at least half of its numbers are in one file, and chance
would explain that less than once in a million.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from repro.paper.locate.chance import LIMIT, Density, chance_of
from repro.paper.sources import Floats

_SCALES = (0, -2)
"""The powers of ten by which a file may differ from the output: a share is printed as a percent."""
_MOST_DIGITS = 9
"""Later digits are ignored, since programs differ in how many of a double's they print."""
_MOST_PLACES = 200
"""A number that a file holds more often than this says nothing by where it stands."""
_STRETCHES = (4, 32)
"""The lengths of the stretches of a file that are tried, as multiples of the numbers sought."""
_ORDER_STATISTIC = re.compile(
    r"\b(?:min|max|minimum|maximum|median|mode|range|[pq]\d{1,2}|\d{1,3} ?%"
    r"|(?:quar|quan|percen)tiles?|pctl|1st qu|3rd qu)(?!\w)",
    re.IGNORECASE,
)


class OutputNumber(NamedTuple):
    """One number of a block of output."""

    digits: str
    row: Hashable
    column: Hashable
    labels: str = ""
    """The words of its row and column."""

    @property
    def is_evidence(self) -> bool:
        """Whether finding it in a file says anything. A maximum is in the data by its nature."""
        return len(self.digits.strip("-0.")) > 1 and not _ORDER_STATISTIC.search(self.labels)


class SourceFile:
    """The numbers of one file that the run read."""

    def __init__(self, name: str, numbers: Floats) -> None:
        self.name = name
        self._numbers = numbers
        self._sorted = np.sort(numbers)

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(self._numbers, kind="stable")

    @cached_property
    def _density(self) -> Density:
        return Density(np.unique(self._sorted).tolist())

    def holds(self, numbers: Sequence[str]) -> set[str]:
        """Return those of some printed numbers that a number of this file rounds to."""
        ranges = np.array([_range(digits, power) for digits in numbers for power in _SCALES])
        starts, ends = self._bounds(ranges.reshape(-1, 2))
        is_held = (starts < ends).reshape(len(numbers), len(_SCALES)).any(axis=1)
        return {digits for digits, held in zip(numbers, np.ravel(is_held), strict=True) if held}

    def _bounds(self, ranges: Floats) -> tuple[np.ndarray, np.ndarray]:
        starts = np.searchsorted(self._sorted, ranges[:, 0], "left")
        return starts, np.searchsorted(self._sorted, ranges[:, 1], "right")

    def chance(self, held: Sequence[str], sought: int, candidates: int) -> float:
        """Return the chance that so many of the numbers sought are in the file, or in one part.

        A file of results holds so many numbers that any short one is somewhere in it. Copying then
        shows in that they stand together.
        """
        best = chance_of([_anywhere(self._density, digits) for digits in held], sought, candidates)
        for length in (factor * sought for factor in _STRETCHES):
            if best >= LIMIT and 4 * length < len(self._numbers):
                best = min(best, self._chance_in_stretch(held, sought, candidates, length))
        return best

    def _chance_in_stretch(
        self, held: Sequence[str], sought: int, candidates: int, length: int
    ) -> float:
        """Try the stretch of twice this length that holds the most of the numbers."""
        places = {digits: self._places(digits) for digits in held}
        starts = {
            digits: {*(own // length).tolist(), *(own // length - 1).tolist()}
            for digits, own in places.items()
            if len(own) <= _MOST_PLACES
        }
        counts = Counter(start for own in starts.values() for start in own)
        if not counts:
            return 1.0
        start = max(sorted(counts), key=counts.__getitem__)
        stretch = Density(self._numbers[max(start, 0) * length : (start + 2) * length].tolist())
        share = 2 * length / len(self._numbers)
        hits = [
            min(1.0, max(_anywhere(stretch, digits), share * len(places[digits])))
            for digits in starts
            if start in starts[digits]
        ]
        return chance_of(hits, sought, candidates * len(_STRETCHES) * 2 / share)

    def _places(self, digits: str) -> np.ndarray:
        starts, ends = self._bounds(np.array([_range(digits, power) for power in _SCALES]))
        return np.concatenate([self._order[a:b] for a, b in zip(starts, ends, strict=True)])


def _anywhere(density: Density, digits: str) -> float:
    return min(1.0, sum(density.anywhere(str(Decimal(digits).scaleb(power))) for power in _SCALES))


@lru_cache(maxsize=65_536)
def _range(digits: str, power: int) -> tuple[float, float]:
    """Return the least and the largest size that round to these digits, times a power of ten."""
    number = abs(Decimal(digits)).scaleb(power)
    last = max(int(number.as_tuple().exponent), number.adjusted() - _MOST_DIGITS + 1)
    half = Decimal("0.500001").scaleb(last)
    return float(number - half), float(number + half)


def copied_numbers(
    blocks: Sequence[Sequence[OutputNumber]], sources: Sequence[SourceFile]
) -> list[dict[OutputNumber, str]]:
    """Find the numbers of each block that were copied.

    Args:
        blocks: The numbers of each block that the paper is held to.
        sources: The files that the run read.

    Returns:
        For each block, its copied numbers, each with the name of the file that it stands in.
    """
    found: list[dict[OutputNumber, str]] = []
    for block in blocks:
        copied: dict[OutputNumber, str] = {}
        groups, digits = list(_groups(block)), list({number.digits for number in block})
        for source in sources if groups else ():
            held = source.holds(digits)
            for group, sought in groups:
                inside = sorted(sought & held)
                is_enough = len(inside) >= max(min(3, len(sought)), len(sought) / 2)
                waiting = [n for n in group if n.digits in held and n not in copied]
                # The whole block is one candidate, and all its rows and columns share another.
                candidates = len(blocks) * len(sources) * (1 if group is block else len(groups))
                if is_enough and waiting and source.chance(inside, len(sought), candidates) < LIMIT:
                    copied |= dict.fromkeys(waiting, source.name)
        found.append(copied)
    return found


def _groups(block: Sequence[OutputNumber]) -> Iterator[tuple[Sequence[OutputNumber], set[str]]]:
    """Yield the block, its rows and its columns, each with its distinct telling numbers."""
    lines: dict[Hashable, list[OutputNumber]] = defaultdict(list)
    for number in block:
        lines["row", number.row].append(number)
        lines["column", number.column].append(number)
    for group in (block, *(line for line in lines.values() if len(line) < len(block))):
        if len(sought := {number.digits for number in group if number.is_evidence}) > 1:
            yield group, sought
