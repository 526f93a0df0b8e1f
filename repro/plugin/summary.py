"""The last lines of a pytest run, and its exit code where no one item is to blame."""

import math
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

CASES, VERIFIED = "repro cases", "repro verified"
NOTE, RUN_NOTE = "repro note", "repro run note"
CHECKED, UNCHECKED = "repro checked table", "repro unchecked table"
"""The properties of a report that carry a session's findings, also from xdist's workers."""


class Summary:
    """Counts numbers over all reports, and asks the session's rule what to make of the whole."""

    def __init__(self, gated: bool, registries: list[Path]) -> None:
        self.gated, self.registries = gated, registries
        self.counts: Counter[str] = Counter()
        self.judged: set[str] = set()
        self.notes: list[str] = []
        self.run_notes: dict[str, None] = {}
        self.tables: dict[str, set[tuple[str, str]]] = {CHECKED: set(), UNCHECKED: set()}
        """The file and the title of each table of the papers that cases draw on."""
        self.other_test_passed = False
        self.blocks: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "teardown" or (report.when == "setup" and report.passed):
            return
        properties = report.user_properties if "repro" in report.keywords else []
        if any(key == VERIFIED for key, _ in properties):
            self.judged.add(report.nodeid)
        elif not properties:
            self.other_test_passed |= report.passed
        for key, value in properties:
            if key == NOTE:
                self.notes.append(f"{report.nodeid}: {value}")
            elif key == RUN_NOTE:
                self.run_notes[f"repro: {value}"] = None
            elif key in self.tables and isinstance(value, tuple):
                self.tables[key].add(value)
            elif isinstance(value, int):
                self.counts[key] += value
        if properties and report.skipped and isinstance(report.longrepr, tuple):
            self.notes.append(f"{report.nodeid}: {report.longrepr[2].removeprefix('Skipped: ')}")

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and not self.gated:
            self.blocks = ["no case found"]
        elif exitstatus in (0, pytest.ExitCode.NO_TESTS_COLLECTED) and not _is_dry(session.config):
            self.blocks = self._run_blocks()
            if self.blocks:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _run_blocks(self) -> list[str]:
        if not self.gated and not self.judged:
            return []
        from repro.harness.session import run_blocks

        whole = self.counts.get(CASES, math.inf) if self.gated else None
        any_verified = self.counts[VERIFIED] > 0 or (self.other_test_passed and not self.gated)
        return run_blocks(len(self.judged), whole, any_verified)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.judged:
            from repro.report.summary import counts_line, grades_line, unchecked_text

            unchecked = Counter(file for file, _ in self.tables[UNCHECKED] - self.tables[CHECKED])
            grades = [f"repro grades: {line}" for line in [grades_line(self.counts)] if line]
            lines = [
                "",
                *self.notes,
                *self.run_notes,
                *grades,
                f"repro: {counts_line(self.counts)}{unchecked_text(unchecked)}",
            ]
            terminalreporter.write_line("\n".join(lines))
        for line in self._left_out(terminalreporter.config):
            terminalreporter.write_line(f"repro: {line}", yellow=True)
        for block in self.blocks:
            terminalreporter.write_line(f"repro: FAILED: {block}", red=True)

    def _left_out(self, config: pytest.Config) -> Iterator[str]:
        """Name each registry that this run did not check."""
        if _is_dry(config) or self.gated:
            return
        here = config.invocation_params.dir
        given = [Path(os.path.abspath(here / word.partition("::")[0])) for word in config.args]
        for path in self.registries:
            name = os.path.relpath(path, here)
            if not any(path.is_relative_to(each) or each.is_relative_to(path) for each in given):
                what = "the other cases" if self.judged else "the cases"
                yield f"{what} in {name} were left out; to check them, run `pytest {name}`"
            elif not self.judged:
                yield f"no case in {name} was checked"


def _is_dry(config: pytest.Config) -> bool:
    return bool(config.option.collectonly or getattr(config.option, "setuponly", False))
