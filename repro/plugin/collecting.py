"""Collect a registry as pytest items."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from repro.harness.errors import UsageError
from repro.harness.spec.finding import spec_files
from repro.report.text import inert

if TYPE_CHECKING:
    from repro.plugin.verdicts import VerdictQueue

_GATE_ITEM = "the lock"


def require_specs(paths: list[Path]) -> None:
    """Stop pytest if a registry is not there, or has no spec."""
    for path in paths:
        try:
            if not spec_files(path):
                raise UsageError(f"no case found in {path}")
        except UsageError as error:
            raise pytest.UsageError(f"repro: {error}") from None


class Collector:
    """The hooks that find the specs, and tie each case that has a `test` to that test."""

    def __init__(self, config: pytest.Config, paths: list[Path]) -> None:
        self.config, self.paths, self.specs = config, paths, Specs(config, paths)
        self._is_calling = False

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """`norecursedirs` must not hide a part of the registry, such as references/build."""
        if any(fnmatch(collection_path.name, skip) for skip in self.config.getini("norecursedirs")):
            visible = collection_path.name[0] != "."
            inside = visible and self._in_registry(collection_path)
            if inside or any(path.is_relative_to(collection_path) for path in self.paths):
                return False
        return None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> SpecFile | None:
        if not (self._in_registry(file_path) and file_path in self.specs.files):
            return None
        return SpecFile.from_parent(parent, path=file_path, specs=self.specs)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(self) -> Generator[None, pytest.CollectReport, Any]:
        report = yield
        found = (node for node in report.result if isinstance(node, pytest.Item))
        self.specs.collected += [item for item in found if hasattr(item, "callspec")]
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, Any, Any]:
        """Mark the tests of cases before pytest selects by marker, and pair them up after it."""
        uses = any("reference" in getattr(item, "fixturenames", ()) for item in items)
        registry = self.specs.loaded(required=uses)
        if registry:
            registry.tests.mark(items)
        result = yield
        if registry:
            items[:] = registry.tests.without_doubles(items)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        """Note that a test is running, so that a subtest's report is not taken for its end."""
        self._is_calling = True
        try:
            return (yield)
        finally:
            self._is_calling = False

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" and (seconds := getattr(item, "seconds_of_case", None)):
            report.duration = seconds  # Workers run ahead, so the wait for it may be shorter.
        elif not self._is_calling and (registry := self.specs.loaded()):
            registry.tests.conclude(item, report)
        return report

    def reference_for(self, item: pytest.Item) -> object:
        """Return the fixture `reference` for a test, or None if no case names the test."""
        registry = self.specs.loaded()
        return registry.tests.reference_for(item) if registry else None

    def pytest_sessionfinish(self) -> None:
        if registry := self.specs.loaded():
            registry.close()

    def _in_registry(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.paths))


class Specs:
    """Loads the registry when it is first needed.

    It is kept apart from `Collector`, since pytest 8 evaluates the properties of a plugin.
    """

    def __init__(self, config: pytest.Config, paths: list[Path]) -> None:
        self.config, self.paths = config, paths
        self._registry: VerdictQueue | None = None
        self._is_refused = False
        self.collected: list[pytest.Item] = []
        """Every parametrized test that pytest found, even if it was not asked to run."""

    @cached_property
    def files(self) -> set[Path]:
        return {file for path in self.paths for file in spec_files(path)}

    def load(self, refusal: type[Exception]) -> VerdictQueue | None:
        """Load the registry. Its faults are raised once, as `refusal`, and then it is None."""
        from repro.plugin.verdicts import VerdictQueue

        if self._registry is None and not self._is_refused:
            try:
                self._registry = VerdictQueue(self.config, self.paths, self.collected)
            except ValueError as error:
                self._is_refused = True
                raise refusal("\n".join(map(inert, str(error).split("\n")))) from None
        return self._registry

    def loaded(self, required: bool = False) -> VerdictQueue | None:
        """Return the registry if it is loaded. A test that uses `reference` requires it."""
        return self.load(pytest.UsageError) if required else self._registry


class SpecFile(pytest.File):
    def __init__(self, *, specs: Specs, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.specs = specs
        self.add_marker("repro")

    def collect(self) -> Iterator[pytest.Item]:
        from repro.plugin.items import CaseItem, LockItem

        registry = self.specs.load(pytest.Collector.CollectError)
        if registry is None:
            return
        cases = registry.by_file.get(self.path, [])
        if cases and registry.session.is_gate and cases[0] is registry.session.cases[0]:
            yield LockItem.from_parent(self, name=_GATE_ITEM, session_of_repro=registry.session)
        for case in cases:
            yield CaseItem.from_parent(self, name=case.name, ask=registry.verdict, case=case)
