"""The `matrix` key: one case becomes a run for each combination of parameters."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from repro.harness import limits
from repro.harness.errors import nearest
from repro.harness.results.names import Name, extend, fold
from repro.harness.results.placeholders import fill
from repro.harness.spec import values
from repro.harness.spec.case import Combination, Number, Run
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source

Matrix = Mapping[str, Mapping[str, Any]]
"""For each parameter, its values by their labels."""


class LeftOut(NamedTuple):
    """One entry of `except`. It leaves out each combination that has these labels."""

    labels: Mapping[str, str]
    line: int


def read_matrix(node: Node, source: Source) -> Matrix:
    """Read each parameter's values. `except` is read as a key of the case."""
    entries = {name: item for name, item in values.mapping(node).items() if name != "except"}
    return {name: _labelled(name, item) for name, item in entries.items()}


def _labelled(name: str, node: Node) -> dict[str, Any]:
    """A value is its own label. One that is a list or a mapping is labelled 1, 2 and so on."""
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


def for_every_row(
    numbers: Iterable[Number], matrix: Matrix, runs: Sequence[Combination]
) -> list[Number]:
    """Repeat each number that names a whole column for every combination.

    One that names more labels takes the place of one that names fewer. Cells of a table stay.
    """
    rows: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for labels, _ in runs:
        for count in range(len(labels) + 1):
            rows.setdefault(tuple(map(fold, labels[:count])), []).append(labels[count:])
    known = [{fold(label) for label in labels} for labels in matrix.values()]
    chosen: dict[tuple[str, ...], tuple[int, Number]] = {}
    for number in numbers:
        labels = Name.parse(number.name).folded()[1:]
        given = _trailing_labels(labels, known)
        for rest in [()] if number.pasted else rows.get(given, [()]):
            repeated = number._replace(name=extend(number.name, rest))
            key = Name.parse(repeated.name).folded()
            if key not in chosen or len(rest) < chosen[key][0]:
                chosen[key] = len(rest), repeated
            elif len(rest) == chosen[key][0]:
                raise Invalid(f"{repeated.name} is given twice", number.place.line)
    return [number for _, number in chosen.values()]


def _trailing_labels(labels: tuple[str, ...], known: Sequence[set[str]]) -> tuple[str, ...]:
    """Return the longest end of a name that spells the start of a combination."""
    for count in range(min(len(labels), len(known)), 0, -1):
        if all(label in of for label, of in zip(labels[-count:], known, strict=False)):
            return labels[-count:]
    return ()
