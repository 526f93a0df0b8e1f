"""Cases whose `test` is among the tests that pytest has collected.

In a plain run the test stands for its case, so it shares the session's fixtures and runs once.
Under the gate, or for the installed copy, the case runs the test in a clean process instead.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pytest

from repro.diagnose import with_hints
from repro.harness.errors import ResultError, SkippedTest
from repro.harness.execute.kinds.test import Reference, require_pass, split_variant
from repro.harness.judge.cases import judge
from repro.harness.judge.verdict import Verdict
from repro.harness.provenance.dependencies import Inputs
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt
from repro.harness.session import Session
from repro.harness.spec.case import Case
from repro.harness.spec.matrix import numbers_by_variant
from repro.harness.spec.nodes import Invalid
from repro.plugin.items import CaseItem, outcome_of

_Test = tuple[str, str]
"""A test's file, and the rest of its node id."""


class TestsOfCases:
    """Ties each case that has a `test` to the items of that test.

    `collected` has every test that pytest found, before any was deselected.
    """

    def __init__(self, session: Session, collected: Iterable[pytest.Item]) -> None:
        self._session, self._collected = session, collected
        self._by_test: dict[_Test, list[Case]] = {}
        for case in session.cases:
            if case.run.test:
                file, _, name = case.run.test.partition("::")
                path = os.path.realpath(os.path.join(case.run.home.root, file))
                self._by_test.setdefault((path, name), []).append(case)
        self._cases: dict[pytest.Item, list[Case]] = {}
        self._references: dict[pytest.Item, Reference] = {}
        self._rows: dict[str, dict[str, Case]] = {}
        """For each case of a parametrized test, the part of it that each variant answers for."""
        self._run_whole: set[str] = set()
        """The cases among those that have a check which spans variants."""

    def mark(self, items: Sequence[pytest.Item]) -> None:
        """Find the tests that cases name, and give them the markers of their cases."""
        if not self._by_test:
            return
        self._split_into_rows()
        for item in items:
            path = os.path.realpath(item.path)
            for name in dict.fromkeys([item.nodeid.partition("::")[2], split_variant(item)[0]]):
                for case in self._by_test.get((path, name), ()):
                    self._cases.setdefault(item, []).append(case)
                    item.extra_keyword_matches.add(case.name)
                    for tag in ("repro", *case.tags):
                        item.add_marker(tag)

    def without_doubles(self, items: Sequence[pytest.Item]) -> list[pytest.Item]:
        """Keep either a test or the items of its cases, so that the test runs once."""
        by_name = {item.case.name: item for item in items if isinstance(item, CaseItem)}
        needs_clean_process = self._session.is_gate or self._session.options.installed
        tests = [item for item in items if item in self._cases]
        for cases in map(self._cases.__getitem__, tests):
            if not _share_a_run(cases):
                self._run_whole.update(case.name for case in cases)
        dropped: set[pytest.Item] = set()
        for test in tests:
            names = {case.name for case in self._cases[test]}
            if needs_clean_process or (names <= by_name.keys() and names <= self._run_whole):
                dropped.add(test)
            else:
                dropped.update(by_name[n] for n in names - self._run_whole if n in by_name)
                self._prepare(test)
        return [item for item in items if item not in dropped]

    def reference_for(self, item: pytest.Item) -> Reference | None:
        return self._references.get(item)

    def conclude(self, item: pytest.Item, report: pytest.TestReport) -> None:
        """Judge what a case's test handed in, and make its report fail if the case does."""
        is_decisive = report.when == "call" or (report.when == "setup" and not report.passed)
        if item not in self._references or not is_decisive:
            return
        outcomes = [outcome_of(self._judge(c, item, report), item) for c in self._cases[item]]
        report.user_properties = list(item.user_properties)
        if failures := [text for outcome, text in outcomes if outcome == "failed"]:
            if not report.failed:  # Or else pytest's own account of the failure is the better one.
                report.outcome, report.longrepr = "failed", "\n".join(failures)
            vars(report).pop("wasxfail", None)

    def _split_into_rows(self) -> None:
        variants: dict[_Test, dict[str, None]] = {}
        for item in self._collected:
            name, variant = split_variant(item)
            if variant is not None:
                variants.setdefault((os.path.realpath(item.path), name), {})[variant] = None
        for test in variants.keys() & self._by_test.keys():
            for case in self._by_test[test]:
                try:
                    rows, spanning = numbers_by_variant(case, list(variants[test]))
                except Invalid as fault:
                    raise pytest.UsageError(f"repro: {case.place}: {fault}") from None
                self._rows[case.name] = {
                    variant: replace(case, numbers=tuple(numbers), invariants=(), shapes=())
                    for variant, numbers in rows.items()
                }
                if spanning or case.invariants:
                    self._run_whole.add(case.name)

    def _prepare(self, test: pytest.Item) -> None:
        """Make the test's `reference`, and skip the test if it cannot run here."""
        cases = self._cases[test]
        located = self._session.source.locate(cases[0].run)
        if not _share_a_run(cases):
            test.add_marker(pytest.mark.skip("its cases give it other parameters or data"))
        elif located.missing or located.damaged:
            test.add_marker(pytest.mark.skip("\n".join([*located.damaged, *located.missing])))
        self._references[test] = Reference(cases[0].run.params, located.paths)

    def _judge(self, case: Case, item: pytest.Item, report: pytest.TestReport) -> Verdict:
        """Judge a case, or one row of it. The lock knows only whole cases."""
        variant = split_variant(item)[1] if case.name in self._rows else None
        located = self._session.source.locate(case.run)
        try:
            require_pass(report)
            attempts = [Attempt(self._references[item].results(variant))]
            record = Record(attempts, seconds=report.duration, inputs=Inputs(located.digests))
        except ResultError as error:
            is_excused = isinstance(error, SkippedTest) and not located.damaged
            record = Record(error=str(error), is_unavailable=is_excused)
        if variant is None:
            return self._session.judge(case, [record])
        return with_hints(judge(self._rows[case.name][variant], [record]))


def _share_a_run(cases: Sequence[Case]) -> bool:
    """Say whether one call of a test serves all these cases."""
    runs = [case.run._replace(test="", home=cases[0].run.home) for case in cases]
    return all(run == runs[0] for run in runs)
