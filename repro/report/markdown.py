"""The report as Markdown. All text from a spec stands in code spans, where it marks up nothing."""

from repro.harness.judge.verdict import Verdict, tally
from repro.report.summary import MOST_LISTED, Report, is_quiet, label, origin
from repro.report.terminal import details
from repro.report.text import code_block, code_span, inert, table_row

_COUNTED = ("reproduced", "disputed", "failed")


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
    if verdicts:
        header = (
            "| Case | Status | Reproduced | Disputed | Failed | Source |\n|---|---|--:|--:|--:|---|"
        )
        parts.append("\n".join([header, *map(_row, verdicts)]))
    for verdict in verdicts:
        if lines := details(verdict, report.rerun(verdict)):
            parts += [f"### {code_span(verdict.case.name)}: {label(verdict)}", code_block(lines)]
    return "\n\n".join(parts) + "\n"


def _row(verdict: Verdict) -> str:
    counts = tally([verdict])
    status = f"**{label(verdict)}**" if verdict.is_red else label(verdict)
    status += f" ({origin(verdict)})" if origin(verdict) else ""
    cells = [code_span(verdict.case.name), status, *(str(counts[word]) for word in _COUNTED)]
    cells.append(code_span(verdict.case.source))
    return table_row(cells)
