"""Look for a simple cause behind a case's misses, with no rerun. It never changes a verdict.

`arithmetic`, `freedom`, `digits` and `labels` propose causes, and `evidence` weighs them on a
sample of the misses. One that luck would rarely give is then tried on all of them.
"""

import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

from repro.diagnose.hints import arithmetic, digits, freedom, labels
from repro.diagnose.hints.evidence import (
    EVERYWHERE,
    Cause,
    Evidence,
    Finding,
    Wording,
    groups_of,
)
from repro.diagnose.hints.misses import CaseNumbers, Pair
from repro.harness.judge.verdict import Hint, NumberCheck, Status
from repro.harness.results.values import Value
from repro.harness.spec.case import Case

T = TypeVar("T")

_SAMPLE = 120
"""How many misses, and how many reproduced numbers, are weighed at a time."""
_MOST_HINTS = 20
_MISTYPED = Wording(
    "two digits are swapped, and the rest of the table reproduces: it may be a typo"
)


def find_hints(
    case: Case, checks: Sequence[NumberCheck], values: Mapping[str, Value]
) -> list[Hint]:
    """Return a hint for each cause, the best attested first. A miss has at most one.

    `values` has all of the run's results, checked or not.
    """
    numbers = CaseNumbers(case, checks, values)
    missed = [c for c in checks if c.status is Status.FAILED]
    held = _pairs(numbers, _some([check for check in checks if check.status is Status.PASSED]))
    left = _pairs(numbers, _some(missed))
    found: dict[Wording, list[Pair]] = {}
    has_all = len(missed) <= _SAMPLE
    while left and len(found) < _MOST_HINTS:
        best = _best_cause(Evidence(numbers, _some(left), held))
        if best is None:
            break
        if not has_all:
            left, has_all = _pairs(numbers, missed), True
        pairs, left = _split(numbers, left, *best)
        found.setdefault(best[0].wording(pairs), []).extend(pairs)
    if len(left) < _SAMPLE and (slips := digits.mistyped(numbers, left)):
        found[_MISTYPED] = slips
    return [_hint(wording, pairs, len(missed)) for wording, pairs in found.items()]


def _some(items: Sequence[T]) -> Sequence[T]:
    """Return up to 120 items, sampled with a fixed seed. A fixed stride could pick one column."""
    if len(items) <= _SAMPLE:
        return items
    return [items[at] for at in sorted(random.Random(0).sample(range(len(items)), _SAMPLE))]


def _pairs(numbers: CaseNumbers, checks: Sequence[NumberCheck]) -> list[Pair]:
    return list(filter(None, map(numbers.pair, checks)))


def _best_cause(evidence: Evidence) -> tuple[Cause, Finding] | None:
    """Return the best attested cause. Labels are searched only if other causes leave a miss."""
    numbers, misses = evidence.numbers, evidence.misses
    causes = [
        *arithmetic.causes(numbers, misses),
        *freedom.causes(numbers, misses),
        digits.truncation(numbers),
    ]
    weighed = [(cause, found) for cause in causes if (found := evidence.weigh(cause))]
    if not all(any(cause.explains(miss) for cause, _ in weighed) for miss in misses):
        moves = labels.causes(numbers, misses)
        weighed += [(cause, found) for cause in moves if (found := evidence.weigh(cause))]
    return max(weighed, key=lambda pair: pair[1].strength, default=None)


def _split(
    numbers: CaseNumbers, misses: Sequence[Pair], cause: Cause, finding: Finding
) -> tuple[list[Pair], list[Pair]]:
    """Return the misses that a cause explains, and the rest."""
    is_everywhere = EVERYWHERE in finding.groups
    explained: list[Pair] = []
    rest: list[Pair] = []
    for pair in misses:
        fits = cause.explains(pair)
        if fits and not is_everywhere:
            fits = not finding.groups.isdisjoint(groups_of(numbers.key(pair.check.name)))
        (explained if fits else rest).append(pair)
    return explained, rest


def _hint(wording: Wording, pairs: Sequence[Pair], total: int) -> Hint:
    first = pairs[0].check.name
    which = first if len(pairs) == 1 else f"such as {first}"
    share = f"{len(pairs):,} of {total:,} misses, " if total > 1 else ""
    text = f"{wording.cause} ({share}{which})"
    if wording.fix:
        text += f"; if that is meant, {wording.fix}"
    return Hint(text, frozenset([pair.check.number.name for pair in pairs]))
