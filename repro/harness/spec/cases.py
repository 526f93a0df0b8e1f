"""Put a file's keys together as cases, and check the rules that span several keys."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from repro.harness.errors import Problem
from repro.harness.results.names import Name, fold
from repro.harness.results.outputs import Output
from repro.harness.results.placeholders import OUT
from repro.harness.spec import values
from repro.harness.spec.case import Case, Number, Run
from repro.harness.spec.keys import KEYS, read_keys, setup_of
from repro.harness.spec.matrix import combinations, spread_over_rows
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source

FEWEST_FOR_A_MEAN = 3
_FEWEST_FOR_A_DRAW = 20
_WAYS_TO_RUN = ("run", "command", "test", "steps")
_CHECKS = ("expect", "tables", "quotes", "invariants", "paper")
_RANDOM_DEFAULTS: dict[str, Any] = {
    "published_as": Case.published_as,
    "level": Case.level,
    "seed": 0,
}
_OF_THE_RUN = frozenset(Run._fields) - {"outputs"}
_OF_THE_CASE = frozenset(Case.__dataclass_fields__) - {"run"}
_FILE_KEYS = {**KEYS, "cases": None}


def read_cases(root: Node, source: Source) -> Iterator[Case]:
    """Yield the file's cases. They are fit to run only if `source` has no problems."""
    nodes = dict(source.keys(root, _FILE_KEYS if source.file else KEYS))
    listed = nodes.pop("cases", None)
    shared = {"name": source.file.stem if source.file else "reference"} | _read(nodes, source)
    if listed is None:
        yield _case(shared, nodes, root.line, source)
        return
    if not values.items(listed):
        raise Invalid("`cases` is empty", listed.line)
    for entry in values.items(listed):
        if (own := source.attempt("case", source.keys, entry, KEYS)) is not None:
            yield _case(_inherit(shared, _read(own, source)), nodes | own, entry.line, source)


def fewest_replicates(published_as: str, level: float) -> int:
    """Return how many replicates a case needs.

    A draw is as likely to be the most extreme of N + 1 runs as any of our N replicates is.
    """
    if published_as == "mean":
        return FEWEST_FOR_A_MEAN
    from fractions import Fraction

    return max(_FEWEST_FOR_A_DRAW, math.ceil(1 / (1 - Fraction(str(level)))) - 1)


def _read(nodes: Mapping[str, Node], source: Source) -> dict[str, Any]:
    """Read the keys. `except` may stand inside `matrix` or beside it."""
    keys = read_keys(nodes, source)
    inner = nodes["matrix"].value if "matrix" in nodes else None
    if isinstance(inner, dict) and "except" in inner:
        return _inherit(keys, read_keys({"except": inner["except"]}, source))
    return keys


def _inherit(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    keys = shared | own
    for key, value in own.items():
        if KEYS[key].adds and shared.get(key) and value is not None:
            keys[key] = shared[key] | value if isinstance(value, dict) else shared[key] + value
        elif key in _WAYS_TO_RUN:
            for other in _WAYS_TO_RUN:
                if other not in own:
                    keys.pop(other, None)
    return keys


def _case(keys: dict[str, Any], nodes: dict[str, Node], line: int, source: Source) -> Case:
    given: dict[str, Any] = {"tier": Case.tier}
    given |= {key: value for key, value in keys.items() if value is not None}
    if "replicates" in given:
        given = _RANDOM_DEFAULTS | given
    run = Run(
        function=given.get("run", ""),
        outputs=_outputs(given),
        is_of_a_paper=bool(given.get("paper")),
        home=source.home,
        **{key: value for key, value in given.items() if key in _OF_THE_RUN},
    )
    fields: dict[str, Any] = {"name": f"line {line}", "source": ""}
    fields |= {key: value for key, value in given.items() if key in _OF_THE_CASE}
    tables, quotes = given.get("tables", ()), given.get("quotes", ())
    numbers = _numbers(given.get("expect", {}), tables, run, source)
    case = Case(
        place=source.place(line),
        run=run,
        numbers=(*numbers, *_quoted_numbers(quotes)),
        shapes=tuple(table.shape for table in tables),
        documents=tuple(file for entry in (*tables, *quotes) for file in entry.files),
        setup=setup_of(given),
        **fields,
    )
    if given.get("matrix"):
        try:
            rows = tuple(combinations(run, given["matrix"], given.get("except", ())))
            case = spread_over_rows(replace(case, combinations=rows), rows)
        except Invalid as fault:
            source.report(fault.line or nodes["matrix"].line, f"matrix: {fault}")
    for key, message in _broken_rules(case, keys, nodes):
        source.report(nodes[key].line if key in nodes else line, message)
    return case


def _outputs(given: Mapping[str, Any]) -> tuple[Output, ...]:
    """Return the outputs. In a paper's case, some only say where the ledger is to search."""
    outputs: tuple[Output, ...] = tuple(given.get("outputs", {}).values())
    if not given.get("paper"):
        return outputs
    has_own_checks = any(given.get(key) for key in _CHECKS if key != "paper")

    def is_read(output: Output) -> bool:
        is_a_folder = not PurePath(output.file).suffix
        return bool(output.pattern) or (has_own_checks and not is_a_folder)

    return tuple(output._replace(is_read=is_read(output)) for output in outputs)


def _numbers(
    expect: Mapping[str, Number], tables: Sequence[Any], run: Run, source: Source
) -> list[Number]:
    """Join `expect` and the tables' cells.

    `expect` may restate a cell's value, to give it a band of its own or to dispute it.
    """
    if not tables:
        return list(expect.values())
    restated = {Name.parse(name).folded(): number for name, number in expect.items()}
    written = {fold(output.name) for output in run.outputs if output.is_table}
    cells: dict[str, Number] = {}
    numbers = dict(expect)
    for table in tables:
        against_a_table = fold(table.shape.prefix) in written if table.shape.prefix else written
        for cell in [*table.numbers, *(table.marks if against_a_table else ())]:
            other = cells.get(cell.name) or expect.get(cell.name)
            other = other or (restated.get(Name.parse(cell.name).folded()) if expect else None)
            if other and (other.pasted or other.band.value != cell.band.value):
                message = f"{cell.name} is also given at {other.place}; keep one value"
                source.problems.append(Problem(cell.place, message))
            cells[cell.name] = cell
            if other is None:
                numbers[cell.name] = cell
    return list(numbers.values())


def _quoted_numbers(quotes: Sequence[Any]) -> Iterator[Number]:
    """Yield the numbers of the quotes, each under a name of its own."""
    seen: Counter[str] = Counter()
    for number in (number for quote in quotes for number in quote.numbers):
        seen[number.name] += 1
        count = seen[number.name]
        yield number if count == 1 else number._replace(name=f"{number.name} ({count})")


def _broken_rules(
    case: Case, keys: dict[str, Any], nodes: dict[str, Node]
) -> Iterator[tuple[str, str]]:
    """Yield each broken rule, with the key whose line it is reported on."""
    run = case.run
    if "source" not in keys:
        yield "", "`source` is required: say where the numbers were published"
    ways = [key for key in _WAYS_TO_RUN if key in keys]
    if len(ways) > 1:
        yield ways[1], f"give `{ways[0]}` or `{ways[1]}`, not both"
    if case.place.file and not ways and not nodes.get("outputs", Node(None)).value:
        yield "", "give `run: module:function`, a `command`, `steps`, a `test` or `outputs`"
    if not (case.numbers or case.invariants or any(nodes[k].value for k in _CHECKS if k in nodes)):
        yield "", "the case has no checks; give `expect`, `tables`, `quotes` or `invariants`"
    for name in run.data.keys() & {*run.params, *(keys.get("matrix") or ())} if run.data else ():
        yield "data", f"{name!r} is both a parameter and a data file"
    if "except" in keys and not keys.get("matrix"):
        yield "except", "`except` has no effect without a `matrix`"
    for name in keys.get("matrix") or () if run.only_reads else ():
        if not any(f"{{{name}}}" in output.file for output in run.outputs):
            yield "matrix", f"no output's path has {{{name}}}, so every row would read the same"
    for key in keys.keys() & {"located", "waive"} if "paper" not in keys else ():
        yield key, f"`{key}` has no effect without a `paper`"
    for key in keys.keys() & {"software", "paths"} if not (run.command or run.steps) else ():
        yield key, f"`{key}` goes with `command` or `steps`"
    if run.test:
        for key in keys.keys() & {"replicates", "matrix", "outputs", "cwd"}:
            yield key, f"`{key}` does not go with `test`"
    if run.outputs:
        yield from _broken_output_rules(case)
    if run.replicates:
        yield from _broken_random_rules(case)
    elif "replicates" not in keys:
        for key in keys.keys() & _RANDOM_DEFAULTS:
            yield key, f"`{key}` has no effect without `replicates`"


def _broken_output_rules(case: Case) -> Iterator[tuple[str, str]]:
    run = case.run
    for output in run.outputs:
        if not output.file and not (run.command or run.steps):
            yield "outputs", f"{output.name}: give its `file`, as there is no `command` to print"
        if OUT in output.file and run.only_reads and "out" not in run.params:
            yield "outputs", f"{output.name}: nothing is run, so nothing can be in {OUT}"
    if run.only_reads and run.replicates:
        yield "replicates", "nothing is run, so there are no replicates"


def _broken_random_rules(case: Case) -> Iterator[tuple[str, str]]:
    run = case.run
    needed = fewest_replicates(case.published_as, case.level)
    if run.replicates < needed:
        what = f"a {case.published_as} at the {case.level * 100:g}% level"
        yield "replicates", f"{run.replicates} replicates are too few: {what} needs {needed}"
    for name in ("rng", "seed") if run.command else ("rng",):
        if name in case.runs[0].run.params or name in run.data:
            yield "params", f"the name {name!r} is taken: with `replicates` it is passed for you"
    for number in case.numbers if case.published_as == "draw" else ():
        is_closed = (number.band.high - number.band.low).is_finite()
        if not number.exactly and (number.band.value is None or not is_closed):
            yield "published_as", f"{number.name}: a draw needs a `value`, and a band with two ends"
