"""Decide whether the numbers of an output already stood in a file that the run read.

A table, a row or a column is copied if at least half of its numbers are in one file, and chance
would explain that less than once in a million. Such a file is then known to hold results, so any
other table that is nearly all in it counts as copied too, however few digits it has. A table that
is too short to pass that test is copied if all of it is in one file, and chance is unlikely.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from repro.paper.locate.chance import LIMIT, Density, chance_of
from repro.paper.saved_files import Floats

_SCALES = (0, -2)
"""The powers of ten by which a file may differ from the output: a share is printed as a percent."""
_MOST_DIGITS = 9
"""Later digits are ignored, since programs differ in how many of a double's they print."""
_MOST_PLACES = 200
"""A number that a file holds more often than this says nothing by where it stands."""
_STRETCHES = (2, 16)
"""The lengths of the stretches of a file that are tried, as multiples of the numbers sought."""
_NEARLY_ALL = 0.8
_UNLIKELY = 0.05
_MOST_RESULTS = 20_000
"""A file with more numbers is taken for data, even if a table lists some of them."""


class OutputNumber(NamedTuple):
    """One number of a block of output."""

    digits: str
    row: Hashable
    column: Hashable
    is_order_statistic: bool = False
    """Whether it is a minimum, a median or the like."""


Numbers = Sequence[OutputNumber]


class SourceFile:
    """The numbers of one file that the run read, or of one piece of a large file.

    Args:
        name: The file's name in reports.
        numbers: Their sizes, in the order of the file.
        kind: `paper` for the paper's own source, `data` for a format of raw data, or `other`.
    """

    def __init__(self, name: str, numbers: Floats, kind: str) -> None:
        self.name, self.kind = name, kind
        self._numbers = numbers
        self._sorted = np.sort(numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(self._numbers, kind="stable")

    @cached_property
    def _density(self) -> Density:
        return Density.of_sorted(np.unique(self._sorted[np.isfinite(self._sorted)]).data)

    def holds(self, numbers: Sequence[str]) -> set[str]:
        """Return those of some printed numbers that a number of this file rounds to."""
        ranges = np.array([_range(digits, power) for digits in numbers for power in _SCALES])
        starts, ends = self._bounds(ranges.reshape(-1, 2))
        is_held = (starts < ends).reshape(len(numbers), len(_SCALES)).any(axis=1)
        return {digits for digits, held in zip(numbers, np.ravel(is_held), strict=True) if held}

    def _bounds(self, ranges: Floats) -> tuple[np.ndarray, np.ndarray]:
        starts = np.searchsorted(self._sorted, ranges[:, 0], "left")
        return starts, np.searchsorted(self._sorted, ranges[:, 1], "right")

    def chance(self, held: Sequence[str], sought: int) -> float:
        """Return the chance that so many of the numbers sought are in the file, or in one part.

        A file of results holds so many numbers that any short one is somewhere in it. Copying then
        shows in that they stand together.
        """
        best = chance_of([_anywhere(self._density, digits) for digits in held], sought)
        lengths = [factor * sought for factor in _STRETCHES if 4 * factor * sought < len(self)]
        places = {digits: self._places(digits) for digits in held} if lengths else {}
        tests = [best, *(self._chance_in_stretch(places, sought, length) for length in lengths)]
        return min(1.0, min(tests) * len(tests))

    def _chance_in_stretch(self, places: dict[str, np.ndarray], sought: int, length: int) -> float:
        """Try the stretch of twice this length that holds the most of the numbers."""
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
        return chance_of(hits, sought, 2 / share)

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
    blocks: Sequence[Numbers],
    sources: Iterable[SourceFile],
    unused: Sequence[Numbers] = (),
    searched: int = 1,
) -> list[dict[OutputNumber, str]]:
    """Find the numbers of each block that were copied.

    Args:
        blocks: The numbers of each block that the paper is held to.
        sources: The files that the run read.
        unused: The run's other blocks. They may show that a file holds results, unless it is laid
            out as data, whose first rows a script often prints.
        searched: About how many `sources` there are. They are read one at a time.

    Returns:
        For each block, its copied numbers, each with the name of the file that it stands in.
    """
    candidates = len(blocks) * searched
    found: list[dict[OutputNumber, str]] = [{} for _ in blocks]
    for source in sources:
        held = [source.holds(list(_digits(block))) for block in blocks]
        proven = [
            _beyond_chance(b, h, source, candidates) for b, h in zip(blocks, held, strict=True)
        ]
        holds_results = _holds_results(source, any(proven), unused, len(unused) * searched)
        for block, own, numbers, copied in zip(blocks, held, proven, found, strict=True):
            is_nearly_all = holds_results and len(own) >= _NEARLY_ALL * len(_digits(block))
            if is_nearly_all or (not numbers and _is_all_in(source, block, own, candidates)):
                numbers = [*numbers, *_without_new_lines(block, own)]
            copied |= {number: source.name for number in numbers if number not in copied}
    return found


def _is_all_in(source: SourceFile, block: Numbers, held: set[str], candidates: int) -> bool:
    """Say whether a file has the whole of a block, which chance is unlikely to explain.

    Some block will be in some file of data by chance, so there all the candidates count.
    """
    sought = sorted(_telling(block))
    if len(sought) < 2 or held != _digits(block):
        return False
    tries = candidates if source.kind == "data" else 1
    return source.chance(sought, len(sought)) * tries < _UNLIKELY


def _holds_results(
    source: SourceFile, is_copied_from: bool, unused: Sequence[Numbers], candidates: int
) -> bool:
    """Say whether a file is known to hold finished results."""
    if source.kind == "paper" or len(source) > _MOST_RESULTS:
        return source.kind == "paper"
    return is_copied_from or any(
        _beyond_chance(block, source.holds(list(_digits(block))), source, candidates)
        for block in (unused if source.kind == "other" else ())
    )


def _beyond_chance(
    block: Numbers, held: set[str], source: SourceFile, candidates: int
) -> list[OutputNumber]:
    """List the numbers of the block, or of some of its rows and columns, that are proven copies."""

    def chance(group: Numbers) -> float:
        sought = _telling(group)
        if len(sought & held) < min(3, max(len(sought), 2)) or not _is_mostly_in(held, sought):
            return 1.0
        return source.chance(sorted(sought & held), len(sought))

    if len(held) < 2:
        return []
    sides = [[line for line in side if len(_telling(line)) > 1] for side in _lines(block)]
    chances = [list(map(chance, side)) for side in sides]
    if _is_mostly_in(held, _telling(block)):
        tests = [chance(block), *map(_combined, chances)]
        if min(tests) * len(tests) * candidates < LIMIT:
            return _without_new_lines(block, held)
    count = candidates * sum(map(len, sides))
    lines = zip(chain(*sides), chain(*chances), strict=True)
    return [n for line, p in lines if p * count < LIMIT for n in line if n.digits in held]


def _combined(chances: Sequence[float]) -> float:
    """Combine the chances of independent tests by Fisher's method."""
    total = -sum(math.log(max(chance, 1e-300)) for chance in chances)
    if total <= len(chances):
        return 1.0
    terms = (k * math.log(total) - math.lgamma(k + 1) - total for k in range(len(chances)))
    return sum(map(math.exp, terms))


def _without_new_lines(block: Numbers, held: set[str]) -> list[OutputNumber]:
    """List a copied block's numbers, but for rows and columns that the run has added to it."""
    lines = (line for side in _lines(block) for line in side if len(_telling(line)) > 1)
    new = {number for line in lines if not _is_mostly_in(held, _telling(line)) for number in line}
    return [number for number in block if number.digits in held or number not in new]


def _lines(block: Numbers) -> list[list[list[OutputNumber]]]:
    """Return the block's rows, and its columns."""
    rows, columns = defaultdict(list), defaultdict(list)
    for number in block:
        rows[number.row].append(number)
        columns[number.column].append(number)
    return [list(rows.values()), list(columns.values())]


def _is_mostly_in(held: set[str], sought: set[str]) -> bool:
    return 2 * len(sought & held) >= len(sought) > 0


def _digits(numbers: Numbers) -> set[str]:
    return {number.digits for number in numbers}


def _telling(numbers: Numbers) -> set[str]:
    """Return the numbers whose presence in a file is evidence. A maximum is always in the data."""
    return {
        n.digits for n in numbers if len(n.digits.strip("-0.")) > 1 and not n.is_order_statistic
    }
