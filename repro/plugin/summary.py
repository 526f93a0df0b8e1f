"""The last lines of a pytest run, and its exit code where no one item is to blame."""

import math
from collections import Counter
from typing import Any

import pytest

CASES, NOTE, VERIFIED = "repro cases", "repro note", "repro verified"
"""The properties of a report that carry a session's findings, also from xdist's workers."""


class Summary:
    """Counts numbers over all reports, and asks the session's rule what to make of the whole."""

    def __init__(self, gated: bool) -> None:
        self.gated = gated
        self.counts: Counter[str] = Counter()
        self.judged: set[str] = set()
        self.notes: list[str] = []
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
            elif isinstance(value, int):
                self.counts[key] += value
        if properties and report.skipped and isinstance(report.longrepr, tuple):
            self.notes.append(f"{report.nodeid}: {report.longrepr[2].removeprefix('Skipped: ')}")

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        option = session.config.option
        is_dry = option.collectonly or getattr(option, "setuponly", False)
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and not self.gated:
            self.blocks = ["no case found"]
        elif exitstatus in (0, pytest.ExitCode.NO_TESTS_COLLECTED) and not is_dry:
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
            from repro.report.summary import counts_line, grades_line

            grades = [f"repro grades: {line}" for line in [grades_line(self.counts)] if line]
            lines = ["", *self.notes, *grades, f"repro: {counts_line(self.counts)}"]
            terminalreporter.write_line("\n".join(lines))
        for block in self.blocks:
            terminalreporter.write_line(f"repro: FAILED: {block}", red=True)
