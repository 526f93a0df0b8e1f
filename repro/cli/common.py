"""What the commands that run cases share: open a session, collect verdicts, publish them."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from repro.harness.errors import UsageError
from repro.harness.judge.verdict import Verdict
from repro.harness.project.home import bundled_registry
from repro.harness.project.settings import default_paths
from repro.harness.session import Options, Outcome, Session, in_order
from repro.harness.spec.case import Case
from repro.report import terminal
from repro.report.files import REPORTS, clear_reports, write_report
from repro.report.summary import Report

_SLOW_SECONDS = 1


def paths_of(options: Namespace) -> list[Path]:
    """Return the registries that the command line names, or else the project's own."""
    return [*options.paths, *([bundled_registry()] if options.bundled else [])] or default_paths()


@contextmanager
def session_for(options: Namespace, purpose: str, keeps_records: bool = False) -> Iterator[Session]:
    """Open a session. Old reports go first, so that none outlasts a run that ends early."""
    given = vars(options)
    reports = [path for name in (*REPORTS, "save") if (path := given.get(name))]
    clear_reports(reports, given.get("saved", ()))
    chosen = {field.name: given[field.name] for field in fields(Options) if field.name in given}
    settings = Options(purpose, options.data_dir, keeps_records=keeps_records, **chosen)
    with closing(Session(paths_of(options), settings)) as session:
        _require_no_outputs(reports, session.cases)
        gc.freeze()  # The cases live to the end, so the collector need not visit them.
        yield session


def _require_no_outputs(reports: Sequence[Path], cases: Sequence[Case]) -> None:
    """Refuse to write a report over a file that a run is about to write."""
    named = {os.path.realpath(path): path for path in reports}
    for case in (case for case in cases if named and case.run.outputs):
        for path in (path for _, run in case.runs for path in run.output_paths().values()):
            if report := named.get(os.path.realpath(path)):
                raise UsageError(
                    f"{report} is an output of {case.name}; give the report's own file"
                )


def verdicts_of(session: Session, cases: Sequence[Case]) -> list[Verdict]:
    """Judge the cases. A terminal shows a bar, and a log gets a line as each slow case ends."""
    found = []
    is_log = not sys.stderr.isatty()
    with terminal.progress_bar("running", shown=not session.options.in_process) as progress:
        for position, verdict in session.verdicts(cases, progress):
            found.append((position, verdict))
            is_fresh = not session.options.saved and not all(r.reused for r in verdict.records)
            if is_log and is_fresh and verdict.seconds >= _SLOW_SECONDS:
                print(terminal.ended(verdict), file=sys.stderr, flush=True)
    return in_order(found)


def publish(options: Namespace, outcome: Outcome, notes: Sequence[str] = ()) -> int:
    """Print the report, write the files that were asked for, and return the exit code."""
    report = Report(outcome, options.subcommand, options.data_dir, notes)
    print(terminal.render(report), flush=True)
    for option, module in REPORTS.items():
        if path := getattr(options, option, None):
            write_report(path, import_module(f"repro.report.{module}").render(report))
    return 0 if outcome.ok else 1
