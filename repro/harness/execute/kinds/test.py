"""Run a case's `test` under pytest, and collect the results that it hands to `reference`."""

import warnings
from collections.abc import Generator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from repro.harness.errors import ResultError, SkippedTest
from repro.harness.execute.task import Task
from repro.harness.results.flatten import flatten
from repro.harness.results.names import extend
from repro.harness.results.values import Results, Value

PLUGIN_NAME = "repro-one-test"
_SWITCHED_OFF: dict[str, Any] = {
    "numprocesses": 0,
    "dist": "no",
    "keyword": "",
    "markexpr": "",
    "deselect": None,
    "lf": False,
    "maxfail": 0,
    "stepwise": False,
    "xmlpath": None,
    "usepdb": False,
    "reruns": 0,
    "repro_gate": False,
}
"""Options from a project's `addopts` that suit a whole suite, and not this one test."""
_ALREADY_IMPORTED = "ignore::pytest.PytestAssertRewriteWarning"
"""This process has imported plugins before pytest starts, which is not the test's fault."""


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
        """Hand in results: anything that a `run:` function may return.

        They are judged when the test ends, so a test may call this several times.
        """
        __tracebackhide__ = True
        try:
            flat = flatten(results)
            if twice := self._values.keys() & flat.values.keys():
                raise ResultError(f"two results have the name {min(twice)!r}")
        except ResultError as error:
            self._fault = str(error)  # The case fails even if the test catches this.
            raise
        self._values |= flat.values
        self._protocols.update(flat.protocols)

    def results(self, variant: str | None = None) -> Results:
        """Return all that was handed in, or raise ResultError. A `variant` labels each name."""
        if self._fault or not self._values:
            raise ResultError(self._fault or "the test never called reference.check(results)")
        labels = [] if variant is None else [variant]
        values = {extend(name, labels): value for name, value in self._values.items()}
        return Results(values, sorted(self._protocols))


def require_pass(report: pytest.TestReport | pytest.CollectReport) -> None:
    """Raise ResultError for a test that failed, was skipped or was expected to fail."""
    if hasattr(report, "wasxfail"):
        raise ResultError("the test is marked xfail, so it verifies nothing")
    if report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
        raise SkippedTest(f"the test was skipped: {reason.removeprefix('Skipped: ')}")
    if report.failed:
        raise ResultError(f"the test failed:\n{report.longreprtext}")


def split_variant(item: pytest.Item) -> tuple[str, str | None]:
    """Split a test's node id, less its file, into the test's name and its parameters' id."""
    name = item.nodeid.partition("::")[2]
    test, bracket, rest = name.partition("[")
    return (test, rest[:-1]) if bracket else (name, None)


class _OneTest:
    """A pytest plugin that gives each variant of a test its fixture, and keeps the reports."""

    __name__ = PLUGIN_NAME

    def __init__(self, task: Task) -> None:
        self._task = task
        self.items: list[pytest.Item] = []
        self.is_one_test = True
        self.collection: list[pytest.CollectReport] = []
        self.warnings: list[warnings.WarningMessage] = []
        self._references: dict[str, Reference] = {}
        self._reports: dict[str, list[pytest.TestReport]] = {}

    def reference_for(self, item: pytest.Item) -> Reference:
        fresh = Reference(self._task.params, self._task.data)
        return self._references.setdefault(item.nodeid, fresh)

    def results_of(self, item: pytest.Item, variant: str | None) -> Results:
        """Return what one test handed in, or raise ResultError unless it ran and passed."""
        reports = self._reports.get(item.nodeid, [])
        for report in reports:
            require_pass(report)
        if [report.when for report in reports[-2:]] != ["call", "teardown"]:
            raise ResultError(f"pytest stopped before it had run {item.nodeid}")
        return self.reference_for(item).results(variant)

    @pytest.fixture
    def reference(self, request: pytest.FixtureRequest) -> Reference:
        """Stands in for the plugin's own fixture where plugins are not loaded automatically."""
        return self.reference_for(request.node)

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        """Declare `cache_dir`, so that we may set it even where pytest's cache is switched off."""
        parser.addini("cache_dir", "Where pytest keeps its cache", default=".pytest_cache")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config
    ) -> Generator[None, Any, Any]:
        """Keep `--cov` in `addopts` from starting a measurement that erases the suite's."""
        if hasattr(early_config.known_args_namespace, "cov_source"):
            early_config.known_args_namespace.cov_source = []
        return (yield)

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
        self.items = list(items)
        self.is_one_test = len({split_variant(item)[0] for item in items}) <= 1
        if not self.is_one_test:
            items.clear()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.collection.append(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reports.setdefault(report.nodeid, []).append(report)

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage, when: str) -> None:
        if when == "runtest":
            self.warnings.append(warning_message)


def run_test(task: Task) -> Results:
    """Run a test, or every variant of a parametrized one, and return the results if it passed."""
    plugin = _OneTest(task)
    _open_conftests(task.test)
    cache = ["-o", f"cache_dir={task.scratch}/pytest-cache"] if task.scratch else []
    code = pytest.main([task.test, "-q", "-W", _ALREADY_IMPORTED, *cache], plugins=[plugin])
    for each in plugin.warnings:  # pytest caught them, and the run's record should have them.
        warnings.showwarning(each.message, each.category, each.filename, each.lineno)
    for report in plugin.collection:
        require_pass(report)
    if not plugin.items:
        raise ResultError(f"pytest did not run {task.test}, and exited with code {int(code)}")
    if not plugin.is_one_test:
        count, first = len(plugin.items), plugin.items[0].nodeid.partition("[")[0]
        raise ResultError(f"{task.test} is {count} tests; name one of them, such as {first}")
    if task.test.endswith("]") or split_variant(plugin.items[0])[1] is None:
        return plugin.results_of(plugin.items[0], None)
    return _results_of_variants(plugin)


def _results_of_variants(plugin: _OneTest) -> Results:
    """Join the results of all variants. One that was skipped is noted, and left to the judge."""
    values: dict[str, Value] = {}
    protocols: set[str] = set()
    variants: dict[str, str] = {}
    for item in plugin.items:
        variant = split_variant(item)[1] or ""
        try:
            own = plugin.results_of(item, variant)
        except SkippedTest as skip:
            variants[variant] = str(skip)
        except ResultError as error:
            raise ResultError(f"{extend('the run', [variant])}: {error}") from None
        else:
            values |= own.values
            protocols.update(own.protocols)
            variants[variant] = ""
    if not values:
        raise SkippedTest(next(iter(variants.values())))
    return Results(values, sorted(protocols), variants)


def _open_conftests(test: str) -> None:
    """Try each file that pytest loads by itself, so that a new one counts as a changed input."""
    for folder in Path(test.partition("::")[0]).absolute().parents:
        for name in ("conftest.py", "__init__.py"):
            with suppress(OSError):
                (folder / name).open("rb").close()
