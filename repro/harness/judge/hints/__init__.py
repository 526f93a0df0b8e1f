"""Look for a simple cause behind a case's misses, with no rerun. It never changes a verdict.

`arithmetic`, `freedom`, `digits` and `labels` propose causes, and `evidence` weighs them on a
sample of the misses. One that luck would rarely give is then tried on all of them.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from repro.harness.judge.hints import arithmetic, digits, freedom, labels
from repro.harness.judge.hints.cells import Cell, Sheet
from repro.harness.judge.hints.evidence import (
    EVERYWHERE,
    Cause,
    Finding,
    Sample,
    Wording,
    groups_of,
)
from repro.harness.judge.verdict import Hint, NumberCheck, Status
from repro.harness.results.values import Value
from repro.harness.spec.case import Case

T = TypeVar("T")

_SAMPLE = 120
"""How many misses, and how many reproduced numbers, are weighed at a time."""
_MOST_HINTS = 20
_MOST_WORDED = 500
_MISTYPED = Wording(
    "two digits are swapped, and the rest of the table reproduces: it may be a typo"
)


def find_hints(
    case: Case, checks: Sequence[NumberCheck], values: Mapping[str, Value]
) -> list[Hint]:
    """Return a hint for each cause, the best attested first. A miss has at most one.

    `values` has all of the run's results, checked or not.
    """
    sheet = Sheet(case, checks, values)
    missed = [c for c in checks if c.status is Status.FAILED]
    held = _cells(sheet, _some([check for check in checks if check.status is Status.PASSED]))
    left = _cells(sheet, _some(missed))
    best = _best_cause(Sample(sheet, left, held))
    if best and len(missed) > _SAMPLE:
        left = _cells(sheet, missed)
    found: dict[Wording, list[Cell]] = {}
    while best and len(found) < _MOST_HINTS:
        cells, left = _split(sheet, left, *best)
        some = cells if len(cells) <= _MOST_WORDED else [*cells[:_SAMPLE], *_some(cells)]
        found.setdefault(best[0].wording(some), []).extend(cells)
        best = _best_cause(Sample(sheet, _some(left), held)) if left else None
    if len(left) < _SAMPLE and (slips := digits.mistyped(sheet, left)):
        found[_MISTYPED] = slips
    return [_hint(wording, cells, len(missed)) for wording, cells in found.items()]


def _some(items: Sequence[T]) -> Sequence[T]:
    """Draw at random, since every tenth cell may be one column, and the same way each time."""
    if len(items) <= _SAMPLE:
        return items
    return [items[at] for at in sorted(random.Random(0).sample(range(len(items)), _SAMPLE))]


def _cells(sheet: Sheet, checks: Sequence[NumberCheck]) -> list[Cell]:
    return list(filter(None, map(sheet.cell, checks)))


def _best_cause(sample: Sample) -> tuple[Cause, Finding] | None:
    """Labels take longest to search, so they wait if a cause in place explains enough.

    That is every miss or, where there are too many to weigh them all, a quarter.
    """
    sheet, misses = sample.sheet, sample.misses
    in_place = [
        *arithmetic.causes(sheet, misses),
        *freedom.causes(sheet, misses),
        digits.truncation(sheet),
    ]
    best = _strongest(sample, in_place)
    enough = _SAMPLE // 4 if len(misses) == _SAMPLE else len(misses)
    if best and sum(map(best[0].explains, misses)) >= enough:
        return best
    return _strongest(sample, chain(best[:1] if best else (), labels.causes(sheet, misses)))


def _strongest(sample: Sample, causes: Iterable[Cause]) -> tuple[Cause, Finding] | None:
    """A cause that explains all of a full sample ends the search."""
    weighed = []
    for cause in causes:
        if found := sample.weigh(cause):
            if len(sample.misses) == _SAMPLE and all(map(cause.explains, sample.misses)):
                return cause, found
            weighed.append((cause, found))
    return max(weighed, key=lambda pair: pair[1].strength, default=None)


def _split(
    sheet: Sheet, misses: Sequence[Cell], cause: Cause, finding: Finding
) -> tuple[list[Cell], list[Cell]]:
    """Return the misses that a cause explains, and the rest."""
    is_everywhere = EVERYWHERE in finding.groups
    explained: list[Cell] = []
    rest: list[Cell] = []
    for cell in misses:
        fits = cause.explains(cell)
        if fits and not is_everywhere:
            fits = not finding.groups.isdisjoint(groups_of(sheet.key(cell.check.name)))
        (explained if fits else rest).append(cell)
    return explained, rest


def _hint(wording: Wording, cells: Sequence[Cell], total: int) -> Hint:
    first = cells[0].check.name
    which = first if len(cells) == 1 else f"such as {first}"
    share = f"{len(cells):,} of {total:,} misses, " if total > 1 else ""
    text = f"{wording.cause} ({share}{which})"
    if wording.fix:
        text += f"; if that is meant, {wording.fix}"
    return Hint(text, frozenset([cell.check.number.name for cell in cells]))
