"""Rules that span the rows of a matrix."""

import ast
from collections.abc import Sequence

from repro.harness.errors import ResultError
from repro.harness.judge.verdict import HELD, Status, Verdict
from repro.harness.results.names import Name
from repro.harness.results.record import Record
from repro.harness.spec.case import Case, Combination

_ROW_BY_ROW = ("abs", "close", "log", "log10", "exp", "sqrt")


def fails_in_part(verdict: Verdict, absent: Sequence[Combination]) -> bool:
    """Say whether the rows that were run fail a check, whatever the `absent` rows would give."""
    if verdict.message:
        return True
    lacking = {Name(row.labels).folded() for row in absent}
    lengths = {len(labels) for labels in lacking}
    for check in verdict.numbers:
        labels = Name.parse(check.number.result).folded()
        if check.status not in HELD and not any(labels[-n:] in lacking for n in lengths):
            return True
    return any(
        check.status is not Status.PASSED and check.used and _is_row_by_row(check.invariant.tree)
        for check in verdict.invariants
    )


def _is_row_by_row(tree: ast.expr) -> bool:
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return all(isinstance(function, ast.Name) and function.id in _ROW_BY_ROW for function in calls)


def require_parameters_used(case: Case, pairs: Sequence[tuple[Combination, Record]]) -> None:
    """Raise ResultError for a parameter that the command does not name and that changes nothing.

    Its rows are then one run under several labels. An unnamed parameter that does change a result
    is fine, since a program may read it from REPRO_INPUT.
    """
    run = case.run
    texts = [*run.command, *(entry.path for entry in run.data.values())]
    texts += [output.file for output in run.outputs]
    for position, name in enumerate(case.setup["matrix"]):
        if any(f"{{{name}}}" in text for text in texts):
            continue
        firsts: dict[tuple[str, ...], Record] = {}
        for (labels, _), record in pairs:
            first = firsts.setdefault(labels[:position] + labels[position + 1 :], record)
            if first.attempts != record.attempts:
                break
        else:
            if len(firsts) < len(pairs):
                raise ResultError(
                    f"the matrix's {name} changes no result, so it seems that it never reaches "
                    f'the command; write "{{{name}}}" among its arguments'
                )
