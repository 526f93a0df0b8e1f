"""What every report says: the outcome, the counts, and how to run a case again."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from repro.harness.errors import short_path
from repro.harness.judge.verdict import HELD, Grade, NumberCheck, Status, Verdict, tally
from repro.harness.session import Outcome
from repro.harness.spec.case import Case

if TYPE_CHECKING:
    from repro.report.overview import Overview

MOST_LISTED = 200
"""In a larger registry, the terminal and Markdown leave out the cases with nothing to say."""

GRADE_WORDS = {
    Grade.AS_PRINTED: "as printed",
    Grade.IN_BAND: "in band",
    Grade.LAST_DIGIT: "off in the last digit",
    Grade.DIFFERENT: "different",
    Grade.SIGN: "of the other sign",
}
_REASONS_SHOWN = 5


@dataclass(frozen=True)
class Report:
    """A session's outcome, with what it takes to put it into words."""

    outcome: Outcome
    command: str = "check"
    data_dirs: Sequence[Path] = ()
    notes: Sequence[str] = ()

    @property
    def verdicts(self) -> Sequence[Verdict]:
        return self.outcome.verdicts

    @property
    def headline(self) -> str:
        return f"{self.command} {'passed' if self.outcome.ok else 'FAILED'}"

    @property
    def only_paper(self) -> Verdict | None:
        """The report's one case, if that answers for a paper."""
        return self.verdicts[0] if len(self.verdicts) == 1 and self.verdicts[0].papers else None

    @property
    def last_words(self) -> str:
        """What follows the headline in the last line: a paper's verdict, or else the counts."""
        with_papers = [verdict for verdict in self.verdicts if verdict.papers]
        if self.only_paper:
            return paper_line(self.only_paper)
        lines = (f"{verdict.case.name} is {paper_line(verdict)}" for verdict in with_papers)
        return ". ".join([self.counts + self._unchecked_tables(), *lines])

    @cached_property
    def overview(self) -> "Overview":
        """The tables and quotes of the cases that answer for no whole paper."""
        from repro.report.overview import overview

        return overview([verdict for verdict in self.verdicts if not verdict.papers])

    def _unchecked_tables(self) -> str:
        """Count the other tables of each paper that some case takes a table or a quote from."""
        if not any(verdict.case.documents and not verdict.papers for verdict in self.verdicts):
            return ""
        return unchecked_text(self.overview.unchecked)

    @cached_property
    def _tally(self) -> Counter[str]:
        return tally(self.verdicts)

    @property
    def counts(self) -> str:
        return counts_line(self._tally)

    @property
    def grades(self) -> str:
        return grades_line(self._tally)

    @property
    def case_counts(self) -> str:
        counts = Counter(verdict.outcome for verdict in self.verdicts)
        line = ", ".join(f"{counts[word]} {word}" for word in Status if counts[word]) or "none"
        reused = sum(verdict.reused for verdict in self.verdicts)
        return f"{line} ({reused} reused)" if reused else line

    def worst_first(self) -> list[Verdict]:
        return sorted(self.verdicts, key=lambda verdict: list(Status).index(verdict.outcome))

    def rerun(self, verdict: Verdict) -> str:
        return rerun_command(verdict.case, self.data_dirs)


def paper_line(verdict: Verdict) -> str:
    """Give the verdict on a case's paper, and what else keeps the case from passing."""
    from repro.report.papers import verdict_line

    if verdict.gate.carried_over:
        return "carried over from the lock: the code could not run here, and has not changed"
    return "; ".join([verdict_line(verdict.papers), *case_remarks(verdict)])


def case_remarks(verdict: Verdict) -> list[str]:
    """List what bears on a paper's case besides its ledger."""
    statuses = [c.status for c in other_checks(verdict)] + [c.status for c in verdict.invariants]
    misses = sum(status not in (*HELD, Status.UNAVAILABLE) for status in statuses)
    parts = [f"{misses:,} of the spec's other checks did not pass"] if misses else []
    if verdict.message and verdict.papers[0].run.has_results:
        parts = [verdict.message.splitlines()[0]]
    parts += ["the lock blocks it"] if verdict.gate.blocks else []
    parts += ["it is carried over from the lock"] if verdict.gate.carried_over else []
    return parts


def rerun_command(case: Case, data_dirs: Sequence[Path | str]) -> str:
    """Spell the command that checks just this case."""
    words = ["repro", "check", short_path(case.file)]
    words += [f"-k={case.name}"] if case.name[0] == "-" else ["-k", case.name]
    return shlex.join(
        words + [word for folder in data_dirs for word in ("--data-dir", str(folder))]
    )


def outcome_word(verdict: Verdict) -> str:
    """Name a case's outcome. A paper that is not fully checked is incomplete, as in its ledger."""
    is_incomplete = verdict.papers and verdict.outcome is Status.INCONCLUSIVE
    return "incomplete" if is_incomplete else verdict.outcome


def origin(verdict: Verdict) -> str:
    """Say where a case's results came from, if not from running it just now."""
    reused = sum(record.reused for record in verdict.records)
    words = ["read, not rerun"] if verdict.case.run.only_reads else []
    if reused:
        words.append(
            "reused"
            if reused == len(verdict.records)
            else f"{reused} of {len(verdict.records)} runs reused"
        )
    return ", ".join(words)


def rerun_notes(verdict: Verdict) -> list[str]:
    """Say why `--changed` ran a case again."""
    reasons = list(dict.fromkeys(why for r in verdict.records for why in r.rerun_because))
    more = [f"{len(reasons) - _REASONS_SHOWN} more"] if len(reasons) > _REASONS_SHOWN else []
    return [f"run again: {'; '.join(reasons[:_REASONS_SHOWN] + more)}"] if reasons else []


def run_notes(verdict: Verdict) -> list[str]:
    """List what a case's runs say of how they were run: repairs, and limits of this system."""
    notes = [note for record in verdict.records for note in record.notes]
    if verdict.papers:  # Its `notes` hold the choices that were made in drafting it.
        notes = [*verdict.case.notes.splitlines(), *notes]
    return list(dict.fromkeys(filter(None, notes)))


def warning_lines(verdict: Verdict) -> list[str]:
    """Spell the Python warnings that a case's runs gave."""
    return [
        f"{category.rpartition('.')[2]}: {' '.join(text.split())} ({short_path(Path(file))}:{line})"
        for category, text, file, line in verdict.warnings
    ]


def software(verdict: Verdict) -> dict[str, str]:
    """Return the version of each program and library that a case's runs used."""
    of_steps = {k: v for record in verdict.records for k, v in record.software.items()}
    return {} if verdict.case.run.only_reads else of_steps or verdict.libraries


def other_checks(verdict: Verdict) -> list[NumberCheck]:
    """List the checks of a case that its paper's ledger does not show."""
    entries = (e for paper in verdict.papers for e in paper.deciding)
    shown = {entry.check.number.name for entry in entries if entry.check}
    return [check for check in verdict.numbers if check.number.name not in shown]


def is_quiet(verdict: Verdict) -> bool:
    """Say whether a case passed with nothing to remark on."""
    is_disputed = any(check.status is not Status.PASSED for check in verdict.numbers)
    remarks = verdict.gate.notes, verdict.papers, verdict.warnings, verdict.case.run.only_reads
    has_remarks = is_disputed or any(remarks)
    return verdict.status is Status.PASSED and not verdict.is_red and not has_remarks


def unchecked_text(tables: Counter[str]) -> str:
    """Spell how many tables of each paper no case checks, to follow `counts_line`."""
    return "".join(
        f"; {n:,} other table{'s' * (n > 1)} of {file} not checked"
        for file, n in sorted(tables.items())
    )


def counts_line(counts: Mapping[str, int]) -> str:
    """Spell how many numbers and invariants came out each way."""
    words = ["reproduced", "disputed", "failed", "not checked"]
    rare = ["inconclusive", "carried over"]
    shown = words + [word for word in rare if counts.get(word)]
    line = ", ".join(f"{counts.get(word, 0)} {word}" for word in shown)
    invariants = [
        f"{counts[key]} {word.replace('reproduced', 'held')}"
        for word in words + rare
        if counts.get(key := f"invariants {word}")
    ]
    return f"{line} (invariants: {', '.join(invariants)})" if invariants else line


def grades_line(counts: Mapping[str, int]) -> str:
    """Spell how many numbers have each grade, or nothing if none was judged."""
    found = {grade: counts.get(f"grade {grade}", 0) for grade in Grade}
    shown = [g for g in Grade if found[g] or g is Grade.AS_PRINTED] if any(found.values()) else []
    return ", ".join(f"{found[grade]} {GRADE_WORDS[grade]}" for grade in shown)
