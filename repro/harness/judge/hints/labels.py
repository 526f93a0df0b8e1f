"""Causes that put the right results under the wrong labels."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations, islice

from repro.harness.judge.hints.cells import Cell, Key, Lines, Sheet, relabelled
from repro.harness.judge.hints.evidence import Cause, Wording

Source = Callable[[Key], Key | None]
"""Takes the key of a published number, and returns that of the result which it is."""

_MOST_LABELS = 6
_MOST_COMPARISONS = 10_000
"""On one axis. The first miss is compared with all of its row or column, however long."""
_MOST_PAIRS = 12
_MOST_SHOWN = 4
_MOST_IN_A_KEY = 12
_ROLES = {
    "": "estimate",
    "_se": "standard error",
    "_t": "t statistic",
    "_p": "p-value",
    "_sd": "SD",
}


def causes(sheet: Sheet, misses: Sequence[Cell]) -> Iterator[Cause]:
    """Yield the moves that may be worth weighing."""
    by_size: dict[int, list[Cell]] = defaultdict(list)
    for cell in misses if len(sheet.names) > 1 else ():
        by_size[len(sheet.key(cell.check.name))].append(cell)
    for size, cells in by_size.items():
        if size > _MOST_LABELS + 1:
            continue
        for first, second in combinations(range(1, size), 2):
            flip = partial(_flipped, first, second)
            yield _move(sheet, size, flip, 1, lambda _: Wording(_TRANSPOSED, "transpose: true"))
        if size > 2:
            turn = partial(_turned, sheet.of_results)
            yield _move(sheet, size, turn, 2, lambda _: Wording(f"{_TRANSPOSED} under its labels"))
        has_roles = any(sheet.key(cell.check.name)[0] for cell in cells)
        for axis in range(0 if has_roles else 1, size):
            for source, rivals in _along(sheet, cells, axis):
                yield _move(sheet, size, source, rivals, partial(_of_move, sheet, source, axis))


_TRANSPOSED = "the table is transposed"


def _move(
    sheet: Sheet,
    size: int,
    source: Source,
    rivals: float,
    wording: Callable[[Sequence[Cell]], Wording],
) -> Cause:
    def chance(cell: Cell) -> float | None:
        key = sheet.key(cell.check.name)
        other = source(key) if len(key) == size else None
        return _chance(sheet, cell, other) if other and other != key else None

    return Cause(chance, rivals, wording)


def _chance(sheet: Sheet, cell: Cell, other: Key) -> float | None:
    """A result that is published as nearly the same number in its own place is no evidence."""
    result = sheet.result(other)
    if result is None or cell.chance(*result, 0) is None:
        return None
    if (own := sheet.published(other)) is not None:
        return cell.chance(*result, abs(own - cell.published))
    return cell.chance(*result, min(cell.distance(), abs(cell.published)))


def _flipped(first: int, second: int, key: Key) -> Key:
    return relabelled(relabelled(key, first, key[second]), second, key[first])


def _turned(lines: Lines, key: Key) -> Key | None:
    """Go from row i of column j to row j of column i."""
    across, down = len(key) - 2, len(key) - 1
    column, row = lines.place(key, across), lines.place(key, down)
    columns, rows = lines.through(key, across), lines.through(key, down)
    if column is None or row is None or row >= len(columns) or column >= len(rows):
        return None
    return (*columns[row][:-1], rows[column][-1])


def _along(sheet: Sheet, cells: Sequence[Cell], axis: int) -> Iterator[tuple[Source, float]]:
    """Yield moves along one axis, each with the number of its rivals."""
    keys = [sheet.key(cell.check.name) for cell in cells]
    choices = max(len(sheet.of_results.through(key, axis)) for key in keys)
    if not choices:
        return
    matches = _matches(sheet, cells, axis)
    missed = {key[axis] for key in keys}
    for label, other in islice(matches, _MOST_PAIRS):
        partners = len(missed) if other in missed else choices
        yield partial(_mapped, axis, {label: other, other: label}), max(1, partners - 1)
    best = dict(reversed(matches))
    if 2 < len(best) < 100:
        yield partial(_mapped, axis, best), float(choices) ** min(len(best), 40)
    for lines in (sheet.of_results, sheet.of_paper) if axis and matches else ():
        for step in (1, -1, 2, -2):
            yield partial(_shifted, lines, lines, axis, step), 2 * abs(step) ** 2
    if axis and any(cell.computed is None for cell in cells):
        yield partial(_shifted, sheet.of_paper, sheet.of_results, axis, 0), 1


def _matches(sheet: Sheet, cells: Sequence[Cell], axis: int) -> list[tuple[str, str]]:
    """Pair labels whose published numbers stand under another label, the likeliest first."""
    result = cache(sheet.result)
    evidence: dict[tuple[str, str], float] = defaultdict(float)
    compared = 0
    for cell in cells:
        key = sheet.key(cell.check.name)
        line = sheet.of_results.through(key, axis)
        for other in line:
            found = result(other)
            is_near = found and cell.low - found.slack <= found.value <= cell.high + found.slack
            if is_near and other != key and (chance := _chance(sheet, cell, other)):
                evidence[key[axis], other[axis]] -= math.log(chance)
        if (compared := compared + len(line)) >= _MOST_COMPARISONS:
            break
    return sorted(evidence, key=evidence.__getitem__, reverse=True)


def _mapped(axis: int, labels: Mapping[str, str], key: Key) -> Key | None:
    return relabelled(key, axis, labels[key[axis]]) if key[axis] in labels else None


def _shifted(start: Lines, end: Lines, axis: int, step: int, key: Key) -> Key | None:
    """Go from a place in one order to the place `step` farther on in another, round the end."""
    place, line = start.place(key, axis), end.through(key, axis)
    return line[(place + step) % len(line)] if place is not None and line else None


def _of_move(sheet: Sheet, source: Source, axis: int, cells: Sequence[Cell]) -> Wording:
    keys = [sheet.key(cell.check.name) for cell in cells]
    moves = {key: other for key in keys if (other := source(key))}
    labels = {key[axis]: other[axis] for key, other in moves.items()}
    if not axis:
        theirs, ours = (_ROLES.get(role, role) for role in next(iter(labels.items())))
        if _is_a_swap(labels):
            return Wording(f"the {theirs} and the {ours} are swapped")
        return Wording(f"the published {theirs} is the run's {ours}")
    size = len(keys[0])
    kind = {size - 1: "rows", size - 2: "columns"}.get(axis, "") if size > 2 else ""
    entries = ", ".join(f"{_quoted(label)}: {_quoted(other)}" for label, other in labels.items())
    key = f"{kind}: {{{entries}}}" if kind and len(labels) <= _MOST_IN_A_KEY else ""
    kind = kind or "labels"
    if _is_a_swap(labels):
        return Wording(f"the {kind} {' and '.join(map(repr, labels))} are swapped", key)
    pairs = [f"{label!r} is the run's {other!r}" for label, other in labels.items()]
    shown = ", ".join(pairs[:_MOST_SHOWN]) + (" and so on" if len(pairs) > _MOST_SHOWN else "")
    if len(labels) == 1:
        return Wording(f"the {kind} differ: the published {shown}", key)
    how = "shifted" if _is_a_shift(sheet, moves, axis) else "in another order, or renamed"
    return Wording(f"the {kind} are {how}: the published {shown}", key)


def _is_a_swap(labels: Mapping[str, str]) -> bool:
    return len(labels) == 2 and all(labels.get(other) == label for label, other in labels.items())


def _is_a_shift(sheet: Sheet, moves: Mapping[Key, Key], axis: int) -> bool:
    """Say whether each label has gone equally far, in the order of the paper or of the results."""
    for lines in (sheet.of_results, sheet.of_paper):
        steps = set()
        for key, other in moves.items():
            start, end = lines.place(key, axis), lines.place(other, axis)
            if start is not None and end is not None:
                length = len(lines.through(key, axis))
                steps.add((end - start + length // 2) % length - length // 2)
        if len(steps) == 1:
            return True
    return False


def _quoted(label: str) -> str:
    """Write a label for YAML."""
    is_plain = re.fullmatch(r"\w+(?:[ .-]\w+)*", label) and label.lower() != "null"
    return label if is_plain else json.dumps(label, ensure_ascii=False)
