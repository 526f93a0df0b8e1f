"""`repro explain --vary`: a copy of a case for each combination of other parameters."""

import ast
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from repro.harness import limits
from repro.harness.errors import UsageError, nearest
from repro.harness.provenance.imports import installed_package, module_file, read_source
from repro.harness.spec import values
from repro.harness.spec.case import Case, Combination, Run
from repro.harness.spec.matrix import Matrix, combinations
from repro.harness.spec.nodes import Invalid, Node, parse_yaml

_RANGE = re.compile(r"(-?\d{1,18})\.\.(-?\d{1,18})(?:\.\.([1-9]\d{0,17}))?", re.ASCII)
_LIKE_A_RANGE = re.compile(r"[-\d.]*\d\w* *\.\.+ *(?:-?\d[-\w.]*)?")


class Variant(NamedTuple):
    """A case with one choice for each varied parameter."""

    labels: tuple[str, ...]
    case: Case
    is_the_spec: bool
    """Whether the choices are those that the spec makes."""


def read_grid(pairs: Sequence[tuple[str, str]]) -> Matrix:
    """Read each `KEY=A,B`. Values are typed as in a spec, and `1960..1965` has both its ends."""
    grid: dict[str, dict[str, Any]] = {}
    for name, text in pairs:
        choices = grid.setdefault(name.strip(), {})
        try:
            for item in values.items(parse_yaml(f"[{text}]".encode(errors="replace"), [])):
                choices |= _choices(item)
        except ValueError as error:
            raise UsageError(f"--vary {name}={text}: {error}") from None
        if not choices:
            raise UsageError(f"--vary {name}= has no values; write {name}=A,B")
    return grid


def _choices(item: Node) -> dict[str, Any]:
    text = item.value if isinstance(item.value, str) and not item.style else ""
    if found := _RANGE.fullmatch(text):
        first, last, step = (int(part) for part in found.groups("1"))
        if first > last:
            raise Invalid(f"the range {text} ends before it starts")
        _require_few((last - first) // step + 1)
        return {str(number): number for number in range(first, last + 1, step)}
    if _LIKE_A_RANGE.fullmatch(text):
        raise Invalid("a range is of whole numbers, such as 1960..1965; list other values")
    value = values.plain_data(item)
    return {item.value if isinstance(item.value, str) else str(value): value}


def _require_few(runs: int, most: int = limits.EXPLAINED_RUNS) -> None:
    if runs > most:
        raise UsageError(
            f"that is {runs:,} runs, over the limit of {most:,}; vary fewer values at a time"
        )


def variants(case: Case, grid: Matrix) -> list[Variant]:
    """Make a case for each combination. Disputes are dropped, as another run may settle them."""
    for name in grid:
        _require_parameter(case, name)
    runs = math.prod(map(len, grid.values())) * len(case.runs)
    _require_few(runs)
    _require_few(runs * case.run.replicates, limits.RUNS)
    numbers = tuple(number._replace(disputed="", ours=None) for number in case.numbers)
    made = []
    for varied in zip(*(combinations(run, grid) for _, run in case.runs), strict=True):
        labels = varied[0].labels
        rows = [
            Combination(row.labels, _nested(run, grid))
            for row, (_, run) in zip(case.runs, varied, strict=True)
        ]
        copy = replace(case, numbers=numbers, combinations=tuple(rows) if case.combinations else ())
        is_the_spec = rows[0].run == case.runs[0].run
        made.append(
            Variant(
                labels, copy if case.combinations else replace(copy, run=rows[0].run), is_the_spec
            )
        )
    return made


def _nested(run: Run, grid: Matrix) -> Run:
    """Move each value with a name such as `signs.de` into the mapping that it belongs to."""
    params = dict(run.params)
    for name in grid:
        head, _, inner = name.partition(".")
        if inner and isinstance(params.get(head), dict):
            params[head] = params[head] | {inner: params.pop(name)}
    return run._replace(params=params)


def _require_parameter(case: Case, name: str) -> None:
    run = case.runs[0].run
    if any(row.params.get(name) != run.params.get(name) for _, row in case.runs):
        raise UsageError(
            f"the matrix of {case.name} varies {name!r} already, and names its results by it"
        )
    known = _parameter_names(run)
    arguments = _arguments(run) if run.function else []
    if name in known or (arguments is None and name.isidentifier() and name not in run.data):
        return
    known += [each for each in arguments or () if each not in (*known, *run.data, "rng")]
    if name not in known:
        others = f"; it has {', '.join(known)}" if known else "; it has none, so give it `params`"
        raise UsageError(f"{case.name} has no parameter {name!r}{nearest(name, known) or others}")


def _parameter_names(run: Run) -> list[str]:
    inner = [
        f"{name}.{key}"
        for name, value in run.params.items()
        if isinstance(value, Mapping)
        for key in value
    ]
    return [*run.params, *inner]


def _arguments(run: Run) -> list[str] | None:
    """Read the names of the function's arguments from its source, without running any of it.

    Return None if the module has no such `def`, as when it imports the function from another.
    """
    module, _, function = run.function.partition(":")
    package = installed_package(module.partition(".")[0], run.home.import_path)
    folders = [*run.home.import_path, *([os.path.dirname(package)] if package else [])]
    try:
        body = ast.parse(read_source(module_file(module, folders) or "").lstrip("\ufeff")).body
    except (SyntaxError, ValueError, RecursionError):
        return None
    for node in reversed(body):
        if isinstance(node, ast.FunctionDef) and node.name == function:
            return [argument.arg for argument in (*node.args.args, *node.args.kwonlyargs)]
    return None
