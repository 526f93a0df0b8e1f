"""Hand out a session's verdicts one at a time, as pytest asks for them."""

from collections.abc import Callable, Generator
from pathlib import Path

import pytest

from repro.harness.judge.verdict import Verdict
from repro.harness.session import Options, Session
from repro.harness.spec.case import Case
from repro.plugin.tests import TestsOfCases


class VerdictQueue:
    """The session of one pytest run. Workers run ahead through the cases that come next."""

    def __init__(
        self, config: pytest.Config, paths: list[Path], collected: list[pytest.Item]
    ) -> None:
        option, here = config.option, config.invocation_params.dir
        options = Options(
            purpose="gate" if option.repro_gate else "check",
            data_dirs=[here / Path(folder).expanduser() for folder in option.repro_data_dir],
            jobs=option.repro_jobs or (1 if hasattr(config, "workerinput") else None),
            in_process=option.repro_in_process or getattr(option, "usepdb", False),
            installed=option.repro_installed,
        )
        self.session = Session(paths, options)
        self.tests = TestsOfCases(self.session, collected)
        self.by_file: dict[Path, list[Case]] = {}
        for case in self.session.cases:
            self.by_file.setdefault(case.file, []).append(case)
        for tag in {tag for case in self.session.cases for tag in case.tags}:
            config.addinivalue_line("markers", f"{tag}: a tag in a reference file")
        self._stream: Generator[tuple[int, Verdict], None, None] | None = None
        self._running: set[str] = set()
        self._ready: dict[str, Verdict] = {}

    def verdict(self, case: Case, upcoming: Callable[[], list[Case]]) -> Verdict:
        """Return a case's verdict. `upcoming` lists the cases that may be started with it."""
        if case.name not in self._ready and case.name not in self._running:
            self._wait_for(None)
            cases = [case] if self.session.options.in_process else [case, *upcoming()]
            cases = [queued for queued in cases if queued.name not in self._ready]
            self._running = {queued.name for queued in cases}
            self._stream = self.session.verdicts(cases)
        self._wait_for(case.name)
        return self._ready.pop(case.name)

    def _wait_for(self, name: str | None) -> None:
        """Wait for that case or, with None, until the workers are idle."""
        while self._stream and name not in self._ready:
            if (found := next(self._stream, None)) is None:
                self._stream, self._running = None, set()
            else:
                self._running.discard(found[1].case.name)
                self._ready[found[1].case.name] = found[1]

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        self.session.close()
