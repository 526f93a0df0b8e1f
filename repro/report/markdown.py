"""The report as Markdown. All text from a spec stands in code spans, where it marks up nothing."""

from collections.abc import Sequence
from textwrap import shorten
from typing import TYPE_CHECKING

from repro.harness.judge.verdict import Verdict, tally
from repro.report.summary import (
    MOST_LISTED,
    Report,
    case_remarks,
    is_quiet,
    origin,
    outcome_word,
    software,
)
from repro.report.terminal import findings
from repro.report.text import code_block, code_span, inert, table_row

if TYPE_CHECKING:
    from repro.report.papers import Exhibit

_COUNTED = ("reproduced", "disputed", "failed")
_LONGEST_CAPTION = 70


def render(report: Report) -> str:
    """Write the counts, a row for each exhibit and each case, and then what went wrong."""
    verdicts = report.worst_first()
    if len(verdicts) > MOST_LISTED:
        verdicts = [verdict for verdict in verdicts if not is_quiet(verdict)]
    parts = [f"## repro {report.headline}"]
    if not report.only_paper:
        parts.append(f"Numbers: {report.counts}. Cases: {report.case_counts}.")
        parts += [f"Grades: {report.grades}."] if report.grades else []
    for verdict in (verdict for verdict in report.verdicts if verdict.papers):
        parts += _paper(verdict)
    parts += [
        code_block(list(map(inert, said))) for said in (report.notes, report.outcome.blocks) if said
    ]
    if any(verdict.case.is_of_a_paper and not verdict.papers for verdict in report.verdicts):
        found = report.overview
        parts += [f"Tables: {found.counts}."] if found.tables else []
        parts += _exhibits([*found.tables, *found.others], "Table", "Program or file")
    if verdicts and not report.only_paper:
        header = (
            "| Case | Status | Reproduced | Disputed | Failed | Source |\n|---|---|--:|--:|--:|---|"
        )
        parts.append("\n".join([header, *map(_row, verdicts)]))
    for verdict in verdicts:
        if lines := findings(verdict, report.rerun(verdict)):
            title = f"### {code_span(verdict.case.name)}: {outcome_word(verdict)}"
            parts += [title, code_block(lines)]
    return "\n\n".join(parts) + "\n"


def _paper(verdict: Verdict) -> list[str]:
    from repro.report.papers import exhibits, verdict_line

    files = " and ".join(code_span(paper.file) for paper in verdict.papers)
    parts = [f"Verdict: {files}, {verdict_line(verdict.papers)}."]
    parts += map(code_span, case_remarks(verdict))
    parts += _exhibits(exhibits(verdict.papers), "Exhibit", "Found in")
    versions = ", ".join(map(" ".join, software(verdict).items()))
    return [*parts, f"Software: {code_span(versions)}"] if versions else parts


def _exhibits(rows: Sequence["Exhibit"], first: str, second: str) -> list[str]:
    lines = [f"| {first} | {second} | Result | Numbers |\n|---|---|---|---|"]
    for row in rows:
        is_green = row.verdict is not None and row.verdict.is_green
        caption = shorten(row.caption, _LONGEST_CAPTION, placeholder="…")
        cells = [
            code_span(f"{row.title}: {caption}" if caption else row.title),
            ", ".join(map(code_span, row.sources)),
            f"**{row.outcome}**" if row.verdict and not is_green else row.outcome,
            row.detail,
        ]
        lines += [] if is_green and len(rows) > MOST_LISTED else [table_row(cells)]
    return ["\n".join(lines)] if lines[1:] else []


def _row(verdict: Verdict) -> str:
    counts = tally([verdict])
    status = f"**{outcome_word(verdict)}**" if verdict.is_red else verdict.outcome
    status += f" ({origin(verdict)})" if origin(verdict) else ""
    cells = [code_span(verdict.case.name), status, *(str(counts[word]) for word in _COUNTED)]
    cells.append(code_span(verdict.case.source))
    return table_row(cells)
