"""Run a case's `test` under pytest, and take the results that it hands to `reference`."""

from collections.abc import Generator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from repro.harness.errors import ResultError, SkippedTest
from repro.harness.execute.task import Task
from repro.harness.results.flatten import flatten
from repro.harness.results.values import Results, Value

PLUGIN_NAME = "repro-one-test"
_SWITCHED_OFF: dict[str, Any] = {
    "numprocesses": 0,
    "dist": "no",
    "keyword": "",
    "markexpr": "",
    "deselect": None,
    "lf": False,
    "stepwise": False,
    "xmlpath": None,
    "usepdb": False,
    "reruns": 0,
    "repro_gate": False,
}
"""Options from a project's `addopts` that suit a whole suite, and not this one test."""


class Reference:
    """What the fixture `reference` gives a test.

    `params` and `data` hold the case's parameters and the paths of its data, by name.
    """

    def __init__(self, params: Mapping[str, Any], data: Mapping[str, str | Path]) -> None:
        self.params = dict(params)
        self.data = {name: Path(path) for name, path in data.items()}
        self._values: dict[str, Value] = {}
        self._protocols: set[str] = set()
        self._fault = ""

    def check(self, results: object) -> None:
        """Hand in results. They are judged when the test ends, so it may hand in several lots."""
        __tracebackhide__ = True
        try:
            values, protocols = flatten(results)
            if twice := self._values.keys() & values.keys():
                raise ResultError(f"two results have the name {min(twice)!r}")
        except ResultError as error:
            self._fault = str(error)  # It stands even if the test catches this.
            raise
        self._values |= values
        self._protocols.update(protocols)

    def handed_in(self) -> Results:
        """Return all the results, or raise ResultError."""
        if self._fault or not self._values:
            raise ResultError(self._fault or "the test never called reference.check(results)")
        return Results(self._values, sorted(self._protocols))


def require_pass(report: pytest.TestReport | pytest.CollectReport) -> None:
    """Raise ResultError for a test that failed, was skipped or was expected to fail."""
    if hasattr(report, "wasxfail"):
        raise ResultError("the test is marked xfail, so it verifies nothing")
    if report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
        raise SkippedTest(f"the test was skipped: {reason.removeprefix('Skipped: ')}")
    if report.failed:
        raise ResultError(f"the test failed:\n{report.longreprtext}")


class _OneTest:
    """A pytest plugin that gives the test its fixture, and keeps the reports."""

    __name__ = PLUGIN_NAME

    def __init__(self, task: Task) -> None:
        self.handed = Reference(task.params, task.data)
        self.reports: list[pytest.TestReport | pytest.CollectReport] = []
        self.collected: list[str] = []

    @pytest.fixture
    def reference(self) -> Reference:
        """Stands in for the plugin's own fixture where plugins are not loaded unasked."""
        return self.handed

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, Any, Any]:
        config.args[:] = config.invocation_params.args[:1]
        config.option.file_or_dir = config.args
        for option, value in _SWITCHED_OFF.items():
            if hasattr(config.option, option):
                setattr(config.option, option, value)
        return (yield)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.collected = [item.nodeid for item in items]
        if len(items) > 1:
            items.clear()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.reports.append(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)


def run_test(task: Task) -> Results:
    """Run the one test, and return its results if it passed."""
    plugin = _OneTest(task)
    _open_conftests(task.test)
    code = pytest.main([task.test, "-q"], plugins=[plugin])
    for report in plugin.reports:
        require_pass(report)
    if len(plugin.collected) > 1:
        count, first = len(plugin.collected), plugin.collected[0]
        raise ResultError(f"{task.test} is {count} tests; name one of them, such as {first}")
    if [getattr(report, "when", "") for report in plugin.reports][-2:] != ["call", "teardown"]:
        raise ResultError(f"pytest did not run {task.test}, and exited with code {int(code)}")
    return plugin.handed.handed_in()


def _open_conftests(test: str) -> None:
    """Try each file that pytest loads unasked, so that a new one counts as a changed input."""
    for folder in Path(test.partition("::")[0]).absolute().parents:
        for name in ("conftest.py", "__init__.py"):
            with suppress(OSError):
                (folder / name).open("rb").close()
