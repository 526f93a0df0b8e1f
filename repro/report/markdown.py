"""The report as Markdown. All text from a spec stands in code spans, where it marks up nothing."""

from textwrap import shorten

from repro.harness.judge.verdict import Verdict, tally
from repro.report.summary import MOST_LISTED, Report, is_quiet, origin
from repro.report.terminal import details
from repro.report.text import code_block, code_span, inert, table_row

_COUNTED = ("reproduced", "disputed", "failed")
_LONGEST_CAPTION = 70


def render(report: Report) -> str:
    verdicts = report.worst_first()
    if len(verdicts) > MOST_LISTED:
        verdicts = [verdict for verdict in verdicts if not is_quiet(verdict)]
    parts = [
        f"## repro {report.headline}",
        f"Numbers: {report.counts}. Cases: {report.case_counts}.",
        *([f"Grades: {report.grades}."] if report.grades else []),
        *report.notes,
    ]
    parts += [code_block(list(map(inert, report.outcome.blocks)))] if report.outcome.blocks else []
    if any(verdict.case.is_of_a_paper for verdict in report.verdicts):
        parts += _overview(report)
    if verdicts:
        header = (
            "| Case | Status | Reproduced | Disputed | Failed | Source |\n|---|---|--:|--:|--:|---|"
        )
        parts.append("\n".join([header, *map(_row, verdicts)]))
    for verdict in verdicts:
        if lines := details(verdict, report.rerun(verdict)):
            parts += [f"### {code_span(verdict.case.name)}: {verdict.outcome}", code_block(lines)]
    return "\n\n".join(parts) + "\n"


def _overview(report: Report) -> list[str]:
    from repro.report.overview import Finding, overview

    found = overview(report.verdicts)
    rows = ["| Table | Program or file | Result | Numbers |\n|---|---|---|---|"]
    listed = [*found.tables, *found.others]
    if len(listed) > MOST_LISTED:
        listed = [row for row in listed if row.finding is not Finding.REPRODUCED]
    for row in listed:
        about = shorten(row.about, _LONGEST_CAPTION, placeholder="…")
        cells = [
            code_span(f"{row.title}: {about}" if about else row.title),
            ", ".join(map(code_span, [*row.programs, *row.files])),
            row.finding if row.finding is Finding.REPRODUCED else f"**{row.finding}**",
            row.detail,
        ]
        rows.append(table_row(cells))
    parts = [f"Tables: {found.counts}."] if found.tables else []
    return [*parts, "\n".join(rows)] if listed else parts


def _row(verdict: Verdict) -> str:
    counts = tally([verdict])
    status = f"**{verdict.outcome}**" if verdict.is_red else verdict.outcome
    status += f" ({origin(verdict)})" if origin(verdict) else ""
    cells = [code_span(verdict.case.name), status, *(str(counts[word]) for word in _COUNTED)]
    cells.append(code_span(verdict.case.source))
    return table_row(cells)
