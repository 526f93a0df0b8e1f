"""The Python interface: published numbers that check results already in hand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from repro.diagnose import with_hints
from repro.harness.errors import ResultError, SpecError
from repro.harness.judge.cases import judge
from repro.harness.judge.wording import explain
from repro.harness.project.home import NO_HOME
from repro.harness.results.flatten import flatten
from repro.harness.results.names import Finder
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt
from repro.harness.spec.case import Case, Number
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

        `results` is anything that a `run:` function may return. With `replicates`, it is a list
        that has one such result for each replicate.
        """
        __tracebackhide__ = True
        record = self._record(results)
        if self._plain_numbers.hold(record) and (
            self._other_checks is None or not judge(self._other_checks, [record]).is_red
        ):
            return
        verdict = with_hints(judge(self._checks, [record]))
        if verdict.is_red:
            raise AssertionError("\n".join([f"{self.name}: {verdict.status}", *explain(verdict)]))

    @cached_property
    def _checks(self) -> Case:
        """The case as one run with no files, since its results come all at once."""
        fields = {name: getattr(self, name) for name in Case.__dataclass_fields__}
        return replace(
            Case(**fields), combinations=(), run=self.run._replace(outputs=(), home=NO_HOME)
        )

    @cached_property
    def _plain_numbers(self) -> "_PlainNumbers":
        return _PlainNumbers([number for number in self.numbers if self._is_plain(number)])

    @cached_property
    def _other_checks(self) -> Case | None:
        """The case without its plain numbers, or None if those are all that it checks."""
        numbers = tuple(number for number in self.numbers if not self._is_plain(number))
        has_any = numbers or self.invariants or self.protocol
        return replace(self._checks, numbers=numbers) if has_any else None

    def _is_plain(self, number: Number) -> bool:
        return not (self.run.replicates or number.exactly or number.ours)

    def _record(self, results: object) -> Record:
        count = self.run.replicates
        if count and not (isinstance(results, Sequence) and len(results) >= count):
            return Record(error=f"give a list of {count} results, one for each replicate")
        try:
            each = results if count and isinstance(results, Sequence) else [results]
            return Record([Attempt(flatten(result)) for result in each])
        except ResultError as error:
            return Record(error=str(error))


class _PlainNumbers:
    """A quick test that numbers with only a band all pass. If it says no, the judge decides."""

    def __init__(self, numbers: Sequence[Number]) -> None:
        self._names = [number.result for number in numbers]
        edges = [number.band.float_edges() for number in numbers]
        self._lows, self._highs = [low for low, _ in edges], [high for _, high in edges]

    def hold(self, record: Record) -> bool:
        if record.error:
            return False
        values = record.attempts[0].returned.values
        try:
            try:
                found: list[Any] = list(map(values.__getitem__, self._names))
            except KeyError:
                found = [values[name] for name in map(Finder(values).result, self._names)]
            for low, result, high in zip(self._lows, found, self._highs, strict=True):
                if not low <= result <= high:
                    return False
        except (ResultError, TypeError):  # A result is missing, or is not a plain number.
            return False
        return True


def load(path: str | PathLike[str] = "references") -> list[ReferenceResult]:
    """Return the cases in the file or folder `path`. A ValueError lists every fault in them."""
    references = []
    for case in load_cases([Path(path)]):
        references.append(reference := object.__new__(ReferenceResult))
        vars(reference).update(vars(case))
    return references
