"""The Python interface: published numbers that check results already in hand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from repro.harness.errors import ResultError, SpecError
from repro.harness.judge.cases import judge
from repro.harness.judge.wording import explain
from repro.harness.project.home import NO_HOME
from repro.harness.results.flatten import flatten
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt
from repro.harness.spec.case import Case
from repro.harness.spec.cases import read_cases
from repro.harness.spec.loading import load_cases
from repro.harness.spec.nodes import from_python
from repro.harness.spec.values import Source


class ReferenceResult(Case):
    """A case, from the keys of a reference file. It needs no `run`.

    Write a number as text, `"0.50"`, to accept half a unit of its last digit either way: a float
    has lost that precision, and must match to twelve digits. A bad spec raises ValueError.
    """

    def __init__(self, **keys: Any) -> None:
        source = Source(None)
        (case,) = read_cases(from_python(keys), source)
        if source.problems:
            raise SpecError(source.problems)
        vars(self).update(vars(case))

    @property
    def params(self) -> Mapping[str, Any]:
        """The case's `params`, to call a function with."""
        return self.run.params

    def check(self, results: object) -> None:
        """Raise an AssertionError that lists every miss.

        With `replicates`, `results` is a list that has one result for each replicate.
        """
        __tracebackhide__ = True
        verdict = judge(self._checks, [self._record(results)])
        if verdict.is_red:
            raise AssertionError("\n".join([f"{self.name}: {verdict.status}", *explain(verdict)]))

    @cached_property
    def _checks(self) -> Case:
        """The case as one run with no files, since its results come all at once."""
        fields = {name: getattr(self, name) for name in Case.__dataclass_fields__}
        return replace(
            Case(**fields), combinations=(), run=self.run._replace(outputs=(), home=NO_HOME)
        )

    def _record(self, results: object) -> Record:
        count = self.run.replicates
        if count and not (isinstance(results, Sequence) and len(results) >= count):
            return Record(error=f"give a list of {count} results, one for each replicate")
        try:
            each = results if count and isinstance(results, Sequence) else [results]
            return Record([Attempt(flatten(result)) for result in each])
        except ResultError as error:
            return Record(error=str(error))


def load(path: str | PathLike[str] = "references") -> list[ReferenceResult]:
    """Load the cases in a file or folder. A ValueError lists every fault in them."""
    references = []
    for case in load_cases([Path(path)]):
        references.append(reference := object.__new__(ReferenceResult))
        vars(reference).update(vars(case))
    return references
