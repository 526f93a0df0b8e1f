"""Causes that put the right results under the wrong labels."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

from repro.harness.judge.hints import fixes
from repro.harness.judge.hints.cells import Cell, Key, Lines, Reading, Sheet, relabelled
from repro.harness.judge.hints.evidence import Cause, Wording

Source = Callable[[Key], Key | None]
"""Takes the key of a published number, and returns that of the result which it is."""

_MOST_LABELS = 6
_MOST_COMPARISONS = 2_500
"""On one axis. The first miss is compared with all of its row or column, however long."""
_MOST_PAIRS = 12
_MOST_REORDERED = 50
_MOST_SHOWN = 4
_TRANSPOSED = "the table is transposed"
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
            flip = _Move(sheet, size, partial(_flipped, first, second))
            yield flip.cause(1, partial(_of_flip, flip, first == size - 2))
        for axis, source, rivals in _along_each_axis(sheet, cells, size):
            move = _Move(sheet, size, source)
            yield move.cause(rivals, partial(_of_move, move, axis))
        if size > 2:
            turn = _Move(sheet, size, partial(_turned, sheet.of_results))
            yield turn.cause(2, lambda _: Wording(f"{_TRANSPOSED}, but its labels are not"))


class _Move(NamedTuple):
    """Takes each number whose key has this size from another place among the results."""

    sheet: Sheet
    size: int
    source: Source

    def cause(self, rivals: float, wording: Callable[[Sequence[Cell]], Wording]) -> Cause:
        return Cause(self.predict, rivals, wording, self.chance)

    def other(self, cell: Cell) -> Key | None:
        key = self.sheet.key(cell.check.name)
        return self.source(key) if len(key) == self.size else None

    def predict(self, cell: Cell) -> Reading | None:
        other = self.other(cell)
        return self.sheet.result(other) if other else None

    def chance(self, cell: Cell, reading: Reading) -> float:
        other = self.other(cell)
        assert other
        return _chance(self.sheet, cell, other, reading)


def _chance(sheet: Sheet, cell: Cell, other: Key, reading: Reading) -> float:
    """A result that is published as nearly the same number in its own place is no evidence."""
    if (own := sheet.published(other)) is not None:
        return cell.chance(reading, abs(own - cell.published))
    return cell.chance(reading, min(cell.distance(), abs(cell.published)))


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


def _along_each_axis(
    sheet: Sheet, cells: Sequence[Cell], size: int
) -> Iterator[tuple[int, Source, float]]:
    """Yield each move with its axis and the number of its rivals, the quickest to try first."""
    keys = [sheet.key(cell.check.name) for cell in cells]
    axes = range(0 if any(key[0] for key in keys) else 1, size)
    matches = {axis: found for axis in axes if (found := _matches(sheet, cells, axis))}
    ordered = [axis for axis in reversed(matches) if axis]
    for lines in (sheet.of_results, sheet.of_paper):
        for step, axis in product((1, -1, 2, -2), ordered):
            yield axis, partial(lines.shifted, axis, step), 2 * step**2
    for axis in ordered if any(cell.computed is None for cell in cells) else ():
        yield axis, partial(_by_position, sheet, axis), 1
    for axis, pairs in matches.items():
        choices = max(len(sheet.of_results.through(key, axis)) for key in keys)
        missed = {key[axis] for key in keys}
        for label, other in pairs[:_MOST_PAIRS]:
            partners = len(missed) if other in missed else choices
            yield axis, partial(_mapped, axis, {label: other, other: label}), max(1, partners - 1)
        likeliest = dict(reversed(pairs))
        if 2 < len(likeliest) <= _MOST_REORDERED:
            yield axis, partial(_mapped, axis, likeliest), choices ** len(likeliest)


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
            if found and cell.accepts(found) and other != key:
                evidence[key[axis], other[axis]] -= math.log(_chance(sheet, cell, other, found))
        if (compared := compared + len(line)) >= _MOST_COMPARISONS:
            break
    return sorted(evidence, key=evidence.__getitem__, reverse=True)


def _mapped(axis: int, labels: Mapping[str, str], key: Key) -> Key | None:
    return relabelled(key, axis, labels[key[axis]]) if key[axis] in labels else None


def _by_position(sheet: Sheet, axis: int, key: Key) -> Key | None:
    """Go from a place in the paper's order to the same place in that of the results."""
    place, line = sheet.of_paper.place(key, axis), sheet.of_results.through(key, axis)
    return line[place] if place is not None and place < len(line) else None


def _of_flip(move: _Move, is_of_the_last_two: bool, cells: Sequence[Cell]) -> Wording:
    fix = fixes.transpose(move.sheet, cells, move.predict) if is_of_the_last_two else ""
    return Wording(_TRANSPOSED, fix)


def _of_move(move: _Move, axis: int, cells: Sequence[Cell]) -> Wording:
    sheet, size = move.sheet, move.size
    moves = {sheet.key(cell.check.name): other for cell in cells if (other := move.other(cell))}
    labels = {key[axis]: other[axis] for key, other in moves.items()}
    if not axis:
        theirs, ours = (_ROLES.get(role, role) for role in next(iter(labels.items())))
        if _is_a_swap(labels):
            return Wording(f"the {theirs} and the {ours} are swapped")
        return Wording(f"the published {theirs} is the run's {ours}")
    by_position = {size - 1: "rows", size - 2: "columns"}.get(axis) if size > 2 else None
    kind = fixes.side(sheet, cells, list(labels), by_position or "labels")
    fix = fixes.rename(sheet, cells, kind, labels, move.predict)
    if _is_a_swap(labels):
        return Wording(f"the {kind} {' and '.join(map(repr, labels))} are swapped", fix)
    pairs = [f"{label!r} is the run's {other!r}" for label, other in labels.items()]
    shown = ", ".join(pairs[:_MOST_SHOWN]) + (" and so on" if len(pairs) > _MOST_SHOWN else "")
    if len(labels) == 1:
        return Wording(f"the {kind} differ: the published {shown}", fix)
    how = "shifted" if _is_a_shift(sheet, moves, axis) else "in another order, or renamed"
    return Wording(f"the {kind} are {how}: the published {shown}", fix)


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
