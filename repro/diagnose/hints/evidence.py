"""Weigh a cause: would noise often fit it this well?

Each number that a cause explains has a chance of fitting by luck, and the chances multiply. The
product is then raised by all the ways there were to be lucky: the cause's rivals, the rows and
columns that were looked at, and the choice of the numbers that fit among those that do not.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from repro.diagnose.hints.misses import Amount, CaseNumbers, Key, Pair

LUCK = 0.025
"""A cause is named if that product is under this."""
EVERYWHERE = "everywhere"
_SPREADS = "spreads"
"""The group of errors and SDs, and of the ratios over them."""

_ERROR_WORD = re.compile(
    r"(?:^|[\W_]+)(?:b?se|s\.e\.?|(?:std?|standard)?[\W_]*err(?:or)?s?"
    r"|[tz][\W_]*(?:stat(?:istic)?|val(?:ue)?|ratio)?s?)(?:[\W_]+|$)",
    re.IGNORECASE,
)
_SPREAD_WORD = re.compile(
    r"(?<![a-z])(?:s\.?d|std|std?dev|deviation|sigma"
    r"|vol(?:atility)?|var(?:iance)?|sharpe)(?![a-z])",
    re.IGNORECASE,
)


class Wording(NamedTuple):
    """What went wrong, and what change to a table's keys would put it right."""

    cause: str
    fix: str = ""


class Cause(NamedTuple):
    """One way in which results may differ from the published numbers."""

    predict: Callable[[Pair], Amount | None]
    """What would have been published if this were the cause. None where it does not apply."""
    rivals: float
    """How many causes are as plausible as this one."""
    wording: Callable[[Sequence[Pair]], Wording]
    """Takes some of the misses that it explains."""
    chance: Callable[[Pair, Amount], float] = Pair.chance
    """How often a prediction that fits would do so by luck."""
    is_slight: bool = False
    """A slight cause leaves some numbers reproduced, and those must fit it too."""

    def explains(self, pair: Pair) -> bool:
        amount = self.predict(pair)
        return amount is not None and pair.accepts(amount)

    def luck(self, pair: Pair) -> float | None:
        """Return the chance of explaining this pair by luck, or None if it does not."""
        amount = self.predict(pair)
        return self.chance(pair, amount) if amount and pair.accepts(amount) else None


class Finding(NamedTuple):
    """The groups of pairs in which a cause holds, and the logarithm of the odds on it."""

    strength: float
    groups: set[Hashable]


class Evidence:
    """Some of a case's pairs, in groups that may share a cause: rows, columns and tables."""

    def __init__(self, numbers: CaseNumbers, misses: Sequence[Pair], held: Sequence[Pair]) -> None:
        self.numbers, self.misses = numbers, misses
        self._pairs = [*misses, *held]
        members: dict[Hashable, list[int]] = defaultdict(list)
        for position, pair in enumerate(self._pairs):
            for group in groups_of(numbers.key(pair.check.name)):
                members[group].append(position)
        self._groups = {group: at for group, at in members.items() if at[0] < len(misses)}

    def weigh(self, cause: Cause) -> Finding | None:
        """Return where a cause holds, or None if luck explains it as well.

        A cause that holds in one group pays for the search among all groups, unless that group has
        every miss or is the group of errors and SDs.
        """
        count = len(self._pairs if cause.is_slight else self.misses)
        chances = {
            position: chance
            for position, pair in enumerate(self._pairs[:count])
            if (chance := cause.luck(pair)) is not None
        }
        needed = math.log(cause.rivals) - math.log(LUCK)
        if -sum(map(math.log, chances.values())) < needed:
            return None
        groups = {
            group: tuple(at for at in positions if at < count)
            for group, positions in self._groups.items()
        }
        searched = math.log(len(set(groups.values())))
        surprises = {}
        for group, positions in groups.items():
            fits = [at for at in positions if at in chances]
            if fits and fits[0] < len(self.misses):
                surprise = self._surprise(fits, len(positions), chances)
                has_every_miss = sum(at < len(self.misses) for at in positions) == len(self.misses)
                search = 0 if has_every_miss or group == _SPREADS else searched
                surprises[group] = surprise - needed - search
        found = {group for group, surprise in surprises.items() if surprise > 0}
        return Finding(max(surprises.values()), found) if found else None

    def _surprise(self, fits: list[int], among: int, chances: dict[int, float]) -> float:
        """Return minus the logarithm of the chance of these fits. A repeated pair counts once."""
        distinct = {(self._pairs[at].published, self._pairs[at].computed): at for at in fits}
        choices = 1 if len(fits) == among else 2 * math.comb(among, len(fits))
        return -sum(math.log(chances[at]) for at in distinct.values()) - math.log(choices)


def groups_of(key: Key) -> list[Hashable]:
    """List a pair's groups: that of each label, of each start of its name, and of errors."""
    groups: list[Hashable] = [EVERYWHERE, *enumerate(key)]
    groups += [key[:count] for count in range(2, len(key))]
    if any(map(_names_a_spread, key)):
        groups += [_SPREADS, (_SPREADS, "column", key[1:-1]), (_SPREADS, "table", key[1:-2])]
    return groups


@lru_cache(maxsize=4096)
def _names_a_spread(label: str) -> bool:
    return without_error_word(label) != label or bool(_SPREAD_WORD.search(label))


@lru_cache(maxsize=4096)
def without_error_word(label: str) -> str:
    """Drop the word that marks a standard error or a t statistic: `se_beta` gives `beta`."""
    return _ERROR_WORD.sub("", label, count=1) if len(label) < 200 else label
