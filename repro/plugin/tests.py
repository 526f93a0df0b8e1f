"""Cases whose `test` is among the tests that pytest has collected.

In a plain run such a test stands for its case, so it shares the session's fixtures and runs once.
Under the gate it makes way for its case, which runs it in a clean process as the CLI does.
"""

import os
from collections.abc import Sequence

import pytest

from repro.harness.errors import ResultError, SkippedTest
from repro.harness.execute.kinds.test import Reference, require_pass
from repro.harness.provenance.dependencies import Inputs
from repro.harness.results.record import Record
from repro.harness.results.values import Attempt
from repro.harness.session import Session
from repro.harness.spec.case import Case
from repro.plugin.items import CaseItem, outcome_of


class TestsOfCases:
    """Ties each case that has a `test` to the item of that test."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._by_test: dict[tuple[str, str], list[Case]] = {}
        for case in session.cases:
            if case.run.test:
                file, _, name = case.run.test.partition("::")
                path = os.path.realpath(os.path.join(case.run.home.root, file))
                self._by_test.setdefault((path, name), []).append(case)
        self._cases: dict[pytest.Item, list[Case]] = {}
        self._handed: dict[pytest.Item, Reference] = {}

    def mark(self, items: Sequence[pytest.Item]) -> None:
        """Find the tests that cases name, and give them the markers of their cases."""
        for item in items if self._by_test else ():
            key = os.path.realpath(item.path), item.nodeid.partition("::")[2]
            for case in self._by_test.get(key, ()):
                self._cases.setdefault(item, []).append(case)
                item.extra_keyword_matches.add(case.name)
                for tag in ("repro", *case.tags):
                    item.add_marker(tag)

    def without_doubles(self, items: Sequence[pytest.Item]) -> list[pytest.Item]:
        """Of a test and the items of its cases, keep one side, so that the test runs once."""
        by_name = {item.case.name: item for item in items if isinstance(item, CaseItem)}
        dropped: set[pytest.Item] = set()
        for test in (item for item in items if item in self._cases):
            cases = self._cases[test]
            own = [by_name[case.name] for case in cases if case.name in by_name]
            if self._session.is_gate or (own and not _share_a_run(cases)):
                dropped.add(test)
                continue
            dropped.update(own)
            located = self._session.supply.locate(cases[0].run)
            if not _share_a_run(cases):
                test.add_marker(pytest.mark.skip("its cases give it other parameters or data"))
            elif located.missing or located.damaged:
                test.add_marker(pytest.mark.skip("\n".join([*located.damaged, *located.missing])))
            self._handed[test] = Reference(cases[0].run.params, located.paths)
        return [item for item in items if item not in dropped]

    def reference_for(self, item: pytest.Item) -> Reference | None:
        return self._handed.get(item)

    def conclude(self, item: pytest.Item, report: pytest.TestReport) -> None:
        """Make the report of a case's test say what the session makes of it."""
        is_decisive = report.when == "call" or (report.when == "setup" and not report.passed)
        if item not in self._handed or not is_decisive:
            return
        record = self._record(item, report)
        outcomes = [
            outcome_of(self._session.judge(case, [record]), item) for case in self._cases[item]
        ]
        report.user_properties = list(item.user_properties)
        if failures := [text for outcome, text in outcomes if outcome == "failed"]:
            if not report.failed:  # Or else pytest's own account of the failure is the better one.
                report.outcome, report.longrepr = "failed", "\n".join(failures)
            vars(report).pop("wasxfail", None)

    def _record(self, item: pytest.Item, report: pytest.TestReport) -> Record:
        located = self._session.supply.locate(self._cases[item][0].run)
        try:
            require_pass(report)
            attempts = [Attempt(self._handed[item].handed_in())]
        except ResultError as error:
            is_excused = isinstance(error, SkippedTest) and not located.damaged
            return Record(error=str(error), is_unavailable=is_excused)
        return Record(attempts, seconds=report.duration, inputs=Inputs(located.digests))


def _share_a_run(cases: Sequence[Case]) -> bool:
    return all(case.run[:-1] == cases[0].run[:-1] for case in cases)
