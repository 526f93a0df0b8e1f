"""What pytest runs: one item for each case, and under the gate one for the lock."""

from collections.abc import Callable
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import pytest

from repro.harness.judge.verdict import Status, Verdict, tally
from repro.harness.session import Session, is_verified
from repro.harness.spec.case import Case
from repro.plugin.summary import CASES, CHECKED, NOTE, RUN_NOTE, UNCHECKED, VERIFIED
from repro.plugin.warnings import reissue
from repro.report.summary import origin, outcome_word, rerun_command
from repro.report.terminal import details
from repro.report.text import inert


class CaseFailed(Exception):
    """A failure whose message says it all, so pytest shows no traceback."""


class _Item(pytest.Item):
    line = 0

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if excinfo.errisinstance(CaseFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line, self.name


class LockItem(_Item):
    """Fails if a lock is missing or damaged, or has a case that was removed."""

    def __init__(self, *, session_of_repro: Session, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._session = session_of_repro

    def runtest(self) -> None:
        self.user_properties.append((CASES, len(self._session.cases)))
        if blocks := self._session.blocks:
            raise CaseFailed("\n".join(map(inert, blocks)))


class CaseItem(_Item):
    """Passes, fails or is skipped as the session judges its case."""

    def __init__(
        self,
        *,
        case: Case,
        ask: Callable[[Case, Callable[[], list[Case]]], Verdict],
        **keywords: Any,
    ) -> None:
        super().__init__(**keywords)
        self.case, self.line, self._ask = case, case.place.line - 1, ask
        self.seconds_of_case = 0.0
        for tag in case.tags:
            self.add_marker(tag)

    def runtest(self) -> None:
        verdict = self._ask(self.case, self._upcoming)
        self.seconds_of_case = verdict.seconds
        raised = next((record.exception for record in verdict.records if record.exception), None)
        if raised and getattr(self.config.option, "usepdb", False):
            raise CaseFailed(verdict.message).with_traceback(raised.__traceback__)
        outcome, text = outcome_of(verdict, self)
        try:
            reissue(verdict)
        except Warning as error:
            warned = f"{type(error).__name__}: {inert(str(error))}"
            outcome, text = "failed", f"{text}\n{warned}\npytest's filters make that an error"
        if outcome == "failed":
            raise CaseFailed(text.lstrip())
        if outcome == "skipped":
            pytest.skip(text)

    def _upcoming(self) -> list[Case]:
        """List the cases that directly follow this one. Under xdist another worker may get them."""
        if hasattr(self.config, "workerinput"):
            return []
        later = islice(self.session.items, self.session.items.index(self) + 1, None)
        items = takewhile(lambda item: isinstance(item, CaseItem), later)
        return [
            item.case
            for item in items
            if isinstance(item, CaseItem) and len(item.own_markers) == len(item.case.tags)
        ]  # Another marker may be a plugin's skip.


def outcome_of(verdict: Verdict, item: pytest.Item) -> tuple[str, str]:
    """Return pytest's outcome for a verdict, with its text, and note its counts on the item."""
    counts = {**tally([verdict]), VERIFIED: int(is_verified(verdict))}
    item.user_properties += counts.items()
    notes = dict.fromkeys(note for record in verdict.records for note in record.notes)
    item.user_properties += [(RUN_NOTE, inert(note)) for note in notes]
    if verdict.case.documents and not verdict.papers:
        from repro.paper.excerpts import table_excerpts

        for table in table_excerpts([verdict]):
            key = CHECKED if table.parts else UNCHECKED
            item.user_properties.append(
                (key, (inert(table.file), table.title.partition(" of ")[0]))
            )
    gate = verdict.gate
    has_remarks = gate.blocks or gate.notes or verdict.case.run.only_reads or verdict.papers
    if verdict.status is Status.PASSED and not has_remarks:
        return "passed", ""
    lines = details(verdict, rerun_command(verdict.case, item.config.option.repro_data_dir))
    text = "\n".join(filter(None, [origin(verdict), *lines]))
    if verdict.is_red:
        return "failed", f"{verdict.case.name}: {outcome_word(verdict)}\n{text}"
    if gate.carried_over:
        return "skipped", "\n".join(["carried over from the lock", *lines])
    if verdict.status is Status.UNAVAILABLE:
        return "skipped", f"unavailable: {text}"
    item.user_properties.append((NOTE, text))
    return "passed", ""
