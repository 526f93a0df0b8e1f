"""The key that would make a published table match, given the keys that it has already.

A key acts on a whole table, so none is offered if it would spoil a number that reproduces.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from repro.diagnose.hints.misses import Amount, CaseNumbers, Pair
from repro.harness.judge.verdict import Status
from repro.harness.results.names import OBSERVATIONS, Name
from repro.harness.spec.case import Shape, Shown

Predict = Callable[[Pair], Amount | None]

_MOST_TRIED = 500
_MOST_RENAMED = 12


class _Part(NamedTuple):
    """A published table, its checks by name, and those of some misses that are in it."""

    shape: Shape
    shown: Mapping[str, Shown]
    misses: Sequence[Shown]


def give(key: str) -> str:
    return f"give the table `{key}`"


def for_any_table(key: str, numbers: CaseNumbers, pairs: Sequence[Pair]) -> str:
    return give(key) if any(_parts(numbers, pairs)) else ""


def scale(numbers: CaseNumbers, pairs: Sequence[Pair], factor: float, predict: Predict) -> str:
    """Advise `scale` or `percent`, which leave counts, t statistics and p-values alone."""

    def is_scaled(pair: Pair) -> bool:
        role, *labels = numbers.key(pair.check.name)
        return role not in ("_t", "_p") and OBSERVATIONS not in Name(tuple(labels)).usual()

    def advice(part: _Part) -> str:
        scales = {f"{float(shown.factor) * factor:.10g}" for shown in part.misses}
        units = {shown.unit for shown in part.misses}
        if scales == {"1"} and units == {"%"} and not part.shape.keys.scale:
            return give("percent: points")
        if len(scales) > 1 or _spoils(
            numbers, part, lambda c: predict(c) if is_scaled(c) else None
        ):
            return ""
        if scales == {"1"} and units == {""} and part.shape.keys.scale:
            return "remove the table's `scale`"
        return give(f"scale: {scales.pop()}")

    return _agreed(numbers, pairs, advice) if all(map(is_scaled, pairs)) else ""


def transpose(numbers: CaseNumbers, pairs: Sequence[Pair], predict: Predict) -> str:
    def advice(part: _Part) -> str:
        if _spoils(numbers, part, predict):
            return ""
        is_set = part.shape.keys.transpose
        return "remove the table's `transpose`" if is_set else give("transpose: true")

    return _agreed(numbers, pairs, advice)


def side(
    numbers: CaseNumbers, pairs: Sequence[Pair], labels: Sequence[str], by_position: str
) -> str:
    """Say whether labels are the paper's `rows` or its `columns`, which `transpose` turns round.

    Too many labels to rename are known by their position alone.
    """
    for part in _parts(numbers, pairs) if len(labels) <= _MOST_RENAMED else ():
        sides = ["rows", "columns"]
        if (by_position == "columns") != part.shape.keys.transpose:
            sides.reverse()
        for each in sides:
            if _printed_labels(part.shape, each).keys() >= set(map(_usual, labels)):
                return each
    return by_position


def rename(
    numbers: CaseNumbers,
    pairs: Sequence[Pair],
    kind: str,
    labels: Mapping[str, str],
    predict: Predict,
) -> str:
    """Advise the key `kind`, `rows` or `columns`, that maps the checks' labels to the results'."""

    def advice(part: _Part) -> str:
        printed = _printed_labels(part.shape, kind)
        if not printed.keys() >= set(map(_usual, labels)) or _spoils(numbers, part, predict):
            return ""
        whole = {**getattr(part.shape.keys, kind)}
        whole |= {printed[_usual(label)]: other for label, other in labels.items()}
        entries = [f"{_quoted(old)}: {_quoted(new)}" for old, new in whole.items() if old != new]
        return (
            give(f"{kind}: {{{', '.join(entries)}}}") if entries else f"remove the table's `{kind}`"
        )

    can_rename = kind in ("rows", "columns") and len(labels) <= _MOST_RENAMED
    return _agreed(numbers, pairs, advice) if can_rename else ""


def _printed_labels(shape: Shape, kind: str) -> dict[tuple[str, ...], str]:
    """Map the labels that the checks of rows or columns have back to those that are printed."""
    renamed: Mapping[str, str] = getattr(shape.keys, kind)
    replaced = set(map(_usual, renamed))
    labels = [part for heading in getattr(shape.table, kind) for part in heading.name.split(" / ")]
    kept = {usual: label for label in labels if (usual := _usual(label)) not in replaced}
    return kept | {_usual(new): old for old, new in renamed.items()}


def _usual(label: str) -> tuple[str, ...]:
    return Name((label,)).usual()


def _quoted(label: str) -> str:
    """Write a label for YAML."""
    is_plain = re.fullmatch(r"\w+(?:[ .-]\w+)*", label) and label.lower() != "null"
    return label if is_plain else json.dumps(label, ensure_ascii=False)


def _parts(numbers: CaseNumbers, pairs: Sequence[Pair]) -> Iterator[_Part]:
    names = [pair.check.number.name for pair in pairs]
    for shape in numbers.case.shapes:
        shown = {each.name: each for box in shape.shown.values() for each in box}
        if misses := [shown[name] for name in names if name in shown]:
            yield _Part(shape, shown, misses)


def _agreed(numbers: CaseNumbers, pairs: Sequence[Pair], advice: Callable[[_Part], str]) -> str:
    """Return the advice, if it is the same for every table that has some of these misses."""
    given = set(map(advice, _parts(numbers, pairs)))
    return given.pop() if len(given) == 1 else ""


def _spoils(numbers: CaseNumbers, part: _Part, predict: Predict) -> bool:
    passed = (
        c for c in numbers.checks if c.status is Status.PASSED and c.number.name in part.shown
    )
    pairs = filter(None, map(numbers.pair, islice(passed, _MOST_TRIED)))
    return any((found := predict(pair)) and not pair.accepts(found) for pair in pairs)
