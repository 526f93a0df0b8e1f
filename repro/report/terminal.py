"""The report as lines of text."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import shorten
from typing import Protocol

from repro.harness.judge.numbers import correct_digits
from repro.harness.judge.verdict import Status, Verdict
from repro.harness.judge.wording import describe, explain
from repro.report.summary import (
    MOST_LISTED,
    Report,
    is_quiet,
    origin,
    other_checks,
    outcome_word,
    paper_line,
    rerun_notes,
    run_notes,
    warning_lines,
)
from repro.report.text import inert

_RED, _GREEN, _YELLOW = "31", "32", "33"
_MOST_PRINTED = 20
_MOST_WARNINGS = 5
_LONGEST_STEP = 50
_QUIET_SECONDS = 2


def render(report: Report) -> str:
    """Write the report. The worst comes last, next to the counts."""
    colour = sys.stdout.isatty() and "NO_COLOR" not in os.environ and os.name != "nt"

    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    lines: list[str] = []
    brief = len(report.verdicts) > MOST_LISTED
    listed = [verdict for verdict in report.verdicts if not (brief and is_quiet(verdict))]
    for verdict in sorted(listed, key=lambda verdict: verdict.is_red):
        code = _RED if verdict.is_red else _GREEN if verdict.outcome == "passed" else _YELLOW
        word = outcome_word(verdict).upper() if verdict.is_red else outcome_word(verdict)
        lines += [""] if verdict.is_red and lines else []
        lines.append(f"{paint(f'{word:<12}', code)} {verdict.case.name}{_aside(verdict)}")
        if verdict.outcome != "unavailable":
            lines += [f"    {line}" for line in findings(verdict, report.rerun(verdict))]
    lines += ["", *(paint(inert(block), _RED) for block in report.outcome.blocks)]
    lines += map(inert, report.notes)
    if not report.only_paper:
        lines += [f"grades: {report.grades}"] if report.grades else []
        lines.append(f"cases: {report.case_counts}")
    headline = paint(report.headline, _GREEN if report.outcome.ok else _RED)
    lines.append(f"{headline}: {inert(report.last_words)}")
    return "\n".join(lines).lstrip("\n")


def ended(verdict: Verdict) -> str:
    """Write the line that a log gets as soon as a slow case ends."""
    return f"ended after {verdict.seconds:.1f} s: {verdict.case.name}, {outcome_word(verdict)}"


def _aside(verdict: Verdict) -> str:
    """An unavailable case takes one line, with what it lacks first and how to get that."""
    if verdict.outcome == "unavailable":
        first, *others = verdict.message.splitlines()
        return inert(f"  {first}" + (f" ({len(others)} more missing)" if others else ""))
    parts = []
    passed = [c for c in verdict.numbers if c.status is Status.PASSED and not c.number.is_mark]
    if verdict.status is Status.PASSED and passed and not verdict.papers:
        parts.append(f"{len(passed)} reproduced")
        reached = [correct_digits(check) or 0 for check in passed if check.number.digits]
        parts += [f"{min(reached):g} correct digits or more"] if reached else []
    parts += filter(None, [origin(verdict)])
    return f"  ({', '.join(parts)})" if parts else ""


def details(verdict: Verdict, rerun: str) -> list[str]:
    """List all there is to say of a case, for a reader who sees no other line, as under pytest."""
    last = (
        [inert(paper_line(verdict))]
        if verdict.papers and verdict.status is not Status.UNAVAILABLE
        else []
    )
    return findings(verdict, rerun) + last


def findings(verdict: Verdict, rerun: str) -> list[str]:
    """List what there is to say under a case's name. `rerun` is the command that checks it."""
    lines = [*rerun_notes(verdict), *run_notes(verdict)]
    warnings = warning_lines(verdict)
    lines += [f"warning: {warning}" for warning in warnings[:_MOST_WARNINGS]]
    if more := warnings[_MOST_WARNINGS:]:
        lines.append(f"and {len(more):,} more warnings, which the JSON report lists")
    if verdict.papers and verdict.status is not Status.UNAVAILABLE:
        return [*map(inert, lines), *ledger_details(verdict), *_beside_ledger(verdict)]
    lines += [
        f"disputed {describe(check)}: {' '.join(check.number.disputed.split())}"
        for check in verdict.numbers
        if check.status is Status.DISPUTED
    ]
    if not verdict.is_red:
        said = [] if verdict.gate.carried_over else verdict.message.splitlines()
        return list(map(inert, [*lines, *said, *verdict.gate.notes]))
    lines += [*explain(verdict), f"rerun: {rerun}"]
    return list(map(inert, lines + _printed(verdict)))


def ledger_details(verdict: Verdict) -> list[str]:
    """List a paper's tables with their misses, the steps that failed, and what to do next."""
    from repro.report.paper_lines import ledger_lines

    return list(map(inert, ledger_lines(verdict.papers)))


def _beside_ledger(verdict: Verdict) -> list[str]:
    """List what is wrong with a paper's case apart from its ledger."""
    has_results = verdict.papers[0].run.has_results
    rest = verdict._replace(numbers=other_checks(verdict))
    lines = explain(rest) if verdict.is_red and has_results else list(verdict.gate.notes)
    return list(map(inert, lines if has_results else [*verdict.gate.blocks, *_printed(verdict)]))


def _printed(verdict: Verdict) -> list[str]:
    """Show what a red case printed. If it ran to its end, a long log must not bury the misses."""
    lines = [f"| {line}" for line in verdict.output.splitlines()]
    if not verdict.message and len(lines) > _MOST_PRINTED:
        return ["it printed, at the end (`--html` shows more):", *lines[-_MOST_PRINTED:]]
    return ["it printed:", *lines] if lines else []


class ShowProgress(Protocol):
    def __call__(self, done: int, total: int, step: str = "") -> None:
        """Show how much is done, and which step of a package is running, if any."""


@contextmanager
def progress_bar(title: str, *, shown: bool = True) -> Iterator[ShowProgress]:
    """Yield a function that shows progress: a bar on a terminal, and in a log a line a step."""
    if not shown or not sys.stderr.isatty():
        yield _StepLog() if shown else lambda done, total, step="": None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    columns = text, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(inert(title), total=None)

        def show(done: int, total: int, step: str = "") -> None:
            words = shorten(inert(f"{title} {step}"), _LONGEST_STEP, placeholder="...")
            bar.update(task, completed=done, total=total or None, description=words)

        yield show


class _StepLog:
    """Writes a line when a step starts, once the run has lasted long enough to wonder about."""

    def __init__(self) -> None:
        self._start, self._step = time.monotonic(), ""

    def __call__(self, done: int, total: int, step: str = "") -> None:
        seconds = time.monotonic() - self._start
        if step and step != self._step and seconds >= _QUIET_SECONDS:
            self._step = step
            print(inert(f"running after {seconds:.0f} s: {step}"), file=sys.stderr, flush=True)
