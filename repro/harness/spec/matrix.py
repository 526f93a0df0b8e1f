"""The `matrix` key: one case becomes a run for each combination of parameters."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from repro.harness import limits
from repro.harness.errors import nearest
from repro.harness.results.names import Name, extend, fold
from repro.harness.results.placeholders import fill
from repro.harness.spec import values
from repro.harness.spec.case import Case, Combination, Number, Run, Shape
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source

Matrix = Mapping[str, Mapping[str, Any]]
"""For each parameter, its values by their labels."""
VARIANTS = "variants"
"""The key under which a case's `setup` lists the ids of its parametrized test."""


class LeftOut(NamedTuple):
    """One entry of `except`. It leaves out each combination that has these labels."""

    labels: Mapping[str, str]
    line: int


def read_matrix(node: Node, source: Source) -> Matrix:
    """Read each parameter's values. An `except` among them is read as the case's own key."""
    entries = {name: item for name, item in values.mapping(node).items() if name != "except"}
    return {name: _labelled(name, item) for name, item in entries.items()}


def _labelled(name: str, node: Node) -> dict[str, Any]:
    """Return a parameter's values by label. A list or a mapping is labelled by its position."""
    if isinstance(node.value, dict):
        pairs = list(node.value.items())
    else:
        items = enumerate(values.items(node), 1)
        pairs = [(_label(item, position), item) for position, item in items]
    if not pairs:
        raise Invalid(f"{name} has no values", node.line)
    if len({fold(label) for label, _ in pairs}) < len(pairs):
        raise Invalid(f"{name} has the same value twice", node.line)
    return {label: values.plain_data(item) for label, item in pairs}


def _label(node: Node, position: int) -> str:
    if node.value is None:
        return "None"
    return node.value if isinstance(node.value, str) else str(position)


def read_except(node: Node, source: Source) -> tuple[LeftOut, ...]:
    """Read the combinations to leave out. Each must say why."""
    entries = []
    for item in values.items(node):
        keys = dict(values.mapping(item))
        if "why" not in keys or len(keys) < 2:
            raise Invalid("give a parameter's value and `why`: {solver: lm, why: ...}", item.line)
        values.text(keys.pop("why"), "a reason")
        entries.append(LeftOut({name: _label(value, 0) for name, value in keys.items()}, item.line))
    return tuple(entries)


def combinations(run: Run, matrix: Matrix, left_out: Sequence[LeftOut] = ()) -> list[Combination]:
    """Make the runs. `{name}` in the path of data stands for that parameter's value."""
    if math.prod(map(len, matrix.values())) > limits.COMBINATIONS:
        raise Invalid(f"the matrix is over the limit of {limits.COMBINATIONS:,} combinations")
    for entry in left_out:
        for name, label in entry.labels.items():
            if name not in matrix or label not in matrix[name]:
                hint = nearest(label, matrix[name]) if name in matrix else nearest(name, matrix)
                raise Invalid(f"except: the matrix has no {name} {label!r}{hint}", entry.line)
    found = []
    for labels in product(*matrix.values()):
        chosen = dict(zip(matrix, labels, strict=True))
        if any(entry.labels.items() <= chosen.items() for entry in left_out):
            continue
        params = {name: matrix[name][label] for name, label in chosen.items()}
        data = {n: entry._replace(path=fill(entry.path, params)) for n, entry in run.data.items()}
        found.append(Combination(labels, run._replace(params={**run.params, **params}, data=data)))
    if not found:
        raise Invalid("`except` leaves no combination to run")
    return found


def with_variants(case: Case, variants: Sequence[str]) -> Case:
    """Give a case one row for each id of its parametrized test, as if it had a matrix of them."""
    rows = [Combination((variant,), case.run) for variant in variants]
    spread = spread_over_rows(case, rows)
    return replace(spread, setup={**case.setup, VARIANTS: sorted(variants)})


def numbers_by_variant(
    case: Case, variants: Sequence[str]
) -> tuple[dict[str, list[Number]], list[Number]]:
    """Return the numbers of each variant of a parametrized test, and those that are in none."""
    rows: dict[str, list[Number]] = {variant: [] for variant in variants}
    by_label = {Name((variant,)).folded(): numbers for variant, numbers in rows.items()}
    lengths = sorted(set(map(len, by_label)), reverse=True)
    others: list[Number] = []
    for number in with_variants(case, variants).numbers:
        labels = Name.parse(number.result).folded()
        fits = (by_label[labels[-n:]] for n in lengths if labels[-n:] in by_label)
        next(fits, others).append(number)
    return rows, others


def spread_over_rows(case: Case, rows: Sequence[Combination]) -> Case:
    """Repeat for every row each number of `expect` or of a table that leaves row labels off.

    A number that names more labels takes the place of one that names fewer. Raises Invalid if two
    numbers name the same result.
    """
    endings = _Endings([labels for labels, _ in rows])
    chosen: dict[tuple[str, ...], tuple[int, Number]] = {}
    for number in (number for number in case.numbers if not number.quote):
        for rest in endings.of(number.name):
            fallback = number.fallback and extend(number.fallback, rest)
            repeated = number._replace(name=extend(number.name, rest), fallback=fallback)
            key = Name.parse(repeated.name).folded()
            if key not in chosen or len(rest) < chosen[key][0]:
                chosen[key] = len(rest), repeated
            elif len(rest) == chosen[key][0]:
                raise Invalid(f"{repeated.name} is given twice", number.place.line)
    numbers = [number for _, number in chosen.values()]
    numbers += [number for number in case.numbers if number.quote]
    shapes = tuple(endings.spread(shape) for shape in case.shapes)
    return replace(case, numbers=tuple(numbers), shapes=shapes)


class _Endings:
    """Finds the labels that a name lacks to name a result in each row."""

    def __init__(self, rows: Sequence[tuple[str, ...]]) -> None:
        self._rests: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
        for labels in rows:
            for count in range(len(labels) + 1):
                self._rests.setdefault(Name(labels[:count]).folded(), []).append(labels[count:])
        self._longest = max(map(len, self._rests))
        self._known = [set(map(fold, labels)) for labels in zip(*rows, strict=True)]

    def of(self, name: str) -> list[tuple[str, ...]]:
        """Return the labels to add, once for each row that starts as the name ends."""
        labels = Name.parse(name).folded()[1:]
        for count in range(min(len(labels), self._longest), 0, -1):
            end = labels[-count:]
            if end in self._rests:
                return self._rests[end]
            if count <= len(self._known) and all(map(set.__contains__, self._known, end)):
                return [()]  # It names a row that `except` leaves out, and will find no result.
        return self._rests[()]

    def spread(self, shape: Shape) -> Shape:
        """Let each cell of a table show the checks of all its rows."""
        shown = {
            place: [c._replace(name=extend(c.name, rest)) for c in box for rest in self.of(c.name)]
            for place, box in shape.shown.items()
        }
        marks = [extend(name, rest) for name in shape.marks for rest in self.of(name)]
        return shape._replace(shown=shown, marks=marks)
