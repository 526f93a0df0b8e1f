"""Causes that put the right results under the wrong labels.

The matcher that locates a paper's tables pairs the rows, or the columns, by their values alone.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from repro.diagnose.hints import fixes
from repro.diagnose.hints.evidence import Cause, Wording
from repro.diagnose.hints.misses import Amount, CaseNumbers, Key, Pair, relabelled

Move = Callable[[Key], Key | None]
"""Takes the key of a published number, and returns that of the result which it is."""

_MOST_TABLES, _MOST_SWAPS, _MOST_SHOWN = 5, 12, 4
_MOST_LABELS = 50
_TRANSPOSED = "the table is transposed"
_ROLES = {"": "estimate", "_se": "standard error", "_t": "t statistic", "_p": "p-value"}


def causes(numbers: CaseNumbers, misses: Sequence[Pair]) -> Iterator[Cause]:
    """Yield the moves of labels that are worth weighing, for the tables with most misses."""
    keys = [numbers.key(miss.check.name) for miss in misses] if len(numbers.names) > 1 else []
    for table, _ in Counter(map(_table_of, keys)).most_common(_MOST_TABLES):
        size, missed = table[0], [key for key in keys if _table_of(key) == table]
        if size > 2:
            flip = partial(_within, table, _flipped)
            yield _cause(numbers, flip, 1, partial(_of_flip, numbers, flip))
        ours = {key: text for key, text in numbers.printed.items() if _table_of(key) == table}
        theirs = [key for key in numbers.names if _table_of(key) == table and numbers.result(key)]
        if not theirs:
            continue
        if size > 2:
            turn = partial(
                _within, table, partial(_turned, _labels(theirs, -2), _labels(theirs, -1))
            )
            yield _cause(
                numbers, turn, 2, lambda _: Wording(f"{_TRANSPOSED}, but its labels are not")
            )
        for axis in dict.fromkeys((size - 1, size - 2, 0)):
            order = _labels(theirs, axis)
            moved = _paired(numbers, ours, theirs, missed, axis) if order[1:] or axis else {}
            own = {key[axis] for key in missed}
            for labels, rivals in _simplest(moved, own, _labels(list(ours), axis), order):
                move = partial(_within, table, partial(_mapped, axis, labels))
                yield _cause(numbers, move, rivals, partial(_of_move, numbers, move, axis, order))


def _table_of(key: Key) -> tuple[int, Key]:
    return len(key), key[1:-2]


def _labels(keys: Sequence[Key], axis: int) -> list[str]:
    return list(dict.fromkeys(key[axis] for key in keys))


def _paired(
    numbers: CaseNumbers, ours: Mapping[Key, str], theirs: list[Key], missed: list[Key], axis: int
) -> dict[str, str]:
    """Pair the labels on one axis that have a miss with those of the results, by their values."""
    from repro.paper.locate.unlabelled import pair_rows  # It loads numpy.

    def place(key: Key) -> tuple[str, str]:
        return key[axis], repr(relabelled(key, axis, ""))

    if len({key[axis] for key in missed}) > _MOST_LABELS:  # A few of so many show a shift.
        missed = missed[:_MOST_SWAPS]
    published = {place(key): ours[key] for key in missed}
    lines = {relabelled(key, axis, "") for key in missed}
    results = {place(k): numbers.digits(k) for k in theirs if relabelled(k, axis, "") in lines}
    return pair_rows(published, results) if results else {}


def _simplest(
    moved: Mapping[str, str], missed: set[str], ours: list[str], theirs: list[str]
) -> Iterator[tuple[Mapping[str, str], float]]:
    """Yield the simple moves that a pairing of labels suggests, each with its count of rivals."""
    moved = {label: other for label, other in moved.items() if label in missed and label != other}
    if not moved:
        return
    if missed - set(theirs):
        yield dict(zip(ours, theirs, strict=False)), 1
    for order in (theirs, ours):
        for step in (1, -1, 2, -2):
            shift = dict(zip(order, order[step:] + order[:step], strict=True))
            if len(order) > 2 and any(shift.get(label) == other for label, other in moved.items()):
                yield shift, 2 * step**2
    for label, other in list(moved.items())[:_MOST_SWAPS]:
        yield {label: other, other: label}, max(len(missed if other in missed else theirs) - 1, 1)
    if len(moved) > 2:
        yield moved, float(len(theirs)) ** min(len(moved), 50)


def _within(table: tuple[int, Key], move: Move, key: Key) -> Key | None:
    return move(key) if _table_of(key) == table else None


def _flipped(key: Key) -> Key:
    return (*key[:-2], key[-1], key[-2])


def _turned(columns: list[str], rows: list[str], key: Key) -> Key | None:
    """Go from row i of column j to row j of column i."""
    if key[-2] not in columns[: len(rows)] or key[-1] not in rows[: len(columns)]:
        return None
    return (*key[:-2], columns[rows.index(key[-1])], rows[columns.index(key[-2])])


def _mapped(axis: int, labels: Mapping[str, str], key: Key) -> Key | None:
    other = labels.get(key[axis], key[axis])
    return relabelled(key, axis, other) if other != key[axis] else None


def _predict(numbers: CaseNumbers, move: Move, pair: Pair) -> Amount | None:
    other = move(numbers.key(pair.check.name))
    return numbers.result(other) if other else None


def _cause(
    numbers: CaseNumbers, move: Move, rivals: float, wording: Callable[[Sequence[Pair]], Wording]
) -> Cause:
    def chance(pair: Pair, amount: Amount) -> float:
        """A result that is published as nearly the same number in its own place is no evidence."""
        own = numbers.printed.get(move(numbers.key(pair.check.name)) or ())
        if own is not None:
            return pair.chance(amount, abs(float(own) - pair.published))
        return pair.chance(amount, min(pair.distance(), abs(pair.published)))

    return Cause(partial(_predict, numbers, move), rivals, wording, chance)


def _of_flip(numbers: CaseNumbers, move: Move, pairs: Sequence[Pair]) -> Wording:
    return Wording(_TRANSPOSED, fixes.transpose(numbers, pairs, partial(_predict, numbers, move)))


def _of_move(
    numbers: CaseNumbers, move: Move, axis: int, order: list[str], pairs: Sequence[Pair]
) -> Wording:
    keys = [numbers.key(pair.check.name) for pair in pairs]
    labels = {key[axis]: other[axis] for key in keys if (other := move(key))}
    is_swap = len(labels) == 2 and all(labels.get(new) == old for old, new in labels.items())
    if not axis:
        theirs, ours = (_ROLES.get(role, role) for role in next(iter(labels.items())))
        swapped = f"the {theirs} and the {ours} are swapped"
        return Wording(swapped if is_swap else f"the published {theirs} is the run's {ours}")
    size = len(keys[0])
    kind = "labels" if size == 2 else "rows" if axis == size - 1 else "columns"
    kind = fixes.side(numbers, pairs, list(labels), kind)
    fix = fixes.rename(numbers, pairs, kind, labels, partial(_predict, numbers, move))
    if is_swap:
        return Wording(f"the {kind} {' and '.join(map(repr, labels))} are swapped", fix)
    listed = [f"{label!r} is the run's {other!r}" for label, other in labels.items()]
    shown = ", ".join(listed[:_MOST_SHOWN]) + (" and so on" if listed[_MOST_SHOWN:] else "")
    if len(labels) == 1:
        return Wording(f"the {kind} differ: the published {shown}", fix)
    place = {label: n for n, label in enumerate(order)}
    steps = {(place[new] - place[old]) % len(order) for old, new in labels.items() if old in place}
    how = "shifted" if len(steps) == 1 else "in another order, or renamed"
    return Wording(f"the {kind} are {how}: the published {shown}", fix)
