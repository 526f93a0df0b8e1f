"""The report as one page that needs no script, no network and no other file."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from repro.harness.judge.verdict import HELD, Agreement, NumberCheck, Verdict, tally
from repro.harness.judge.wording import band_text, computed_text, digits_text, quote_text, rounded
from repro.paper.ledger import LedgerEntry, PaperVerdict, whole_verdict
from repro.report import papers
from repro.report.overview import anchor, quote_anchor
from repro.report.summary import (
    GRADE_WORDS,
    Report,
    case_remarks,
    origin,
    other_checks,
    rerun_notes,
    run_notes,
    software,
    warning_lines,
)
from repro.report.tables import draw_ledger, draw_shape, tone
from repro.report.text import inert

_OPEN_UP_TO = 300
"""With more numbers than this, cases that passed start folded."""


class Mark(NamedTuple):
    """A point or a stretch on a number's strip, in percent of its width."""

    kind: str
    left: float
    width: float


def render(report: Report) -> str:
    """Write the page: each paper's ledger, and then the cases with their own checks."""
    environment = Environment(
        loader=PackageLoader("repro.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["drawn"] = _is_only_drawn
    helpers: tuple[Callable[..., object], ...] = (
        *(origin, rerun_notes, run_notes, warning_lines, software, case_remarks, tally),
        *(marks, misses_and_held, by_name, draw_shape, anchor, quote_anchor),
        *(draw_ledger, tone, text_groups, whole_verdict, base64, lines, inert),
        *(band_text, computed_text, digits_text, quote_text, rounded),
    )
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {"words": papers, "report": report, "grade_words": GRADE_WORDS}
    return environment.get_template("page.html").render(
        overview=report.overview,
        cases=list(filter(None, map(_beside_ledger, report.worst_first()))),
        sources={" ".join(verdict.case.source.split()) for verdict in report.verdicts},
        folded=sum(len(verdict.numbers) for verdict in report.verdicts) > _OPEN_UP_TO,
        made=f"repro {version('repro-harness')} on {datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
    )


def _beside_ledger(verdict: Verdict) -> Verdict | None:
    """Return a case without what its paper's ledger shows, or None if that leaves nothing."""
    if not verdict.papers:
        return verdict
    checks = other_checks(verdict)
    if not (checks or verdict.invariants or verdict.gate.blocks or verdict.hints):
        return None
    case = replace(verdict.case, numbers=tuple(check.number for check in checks), shapes=())
    return verdict._replace(case=case, numbers=checks)


def text_groups(paper: PaperVerdict) -> list[tuple[str, list[LedgerEntry], bool]]:
    """Sort the numbers of the text under headings, each with whether it starts unfolded."""
    groups: dict[str, list[LedgerEntry]] = {"To look at": [], "Agree": [], "Not checked": []}
    for entry in paper.text:
        agrees = entry.result is Agreement.AGREES and not entry.is_copied
        rest = "To look at" if papers.needs_a_look(entry) else "Not checked"
        groups["Agree" if agrees else rest].append(entry)
    return [(title, entries, title == "To look at") for title, entries in groups.items()]


def lines(text: str) -> str:
    """Make each line of a text inert, and keep the lines apart."""
    return "\n".join(map(inert, text.splitlines()))


def base64(content: bytes) -> str:
    return b64encode(content).decode()


def misses_and_held(verdict: Verdict) -> tuple[list[NumberCheck], list[NumberCheck]]:
    """Split the numbers: misses stand above the paper's tables, and the rest below them."""
    checks = [c for c in verdict.numbers if not (c.number.is_mark and c.status == "passed")]
    checks.sort(key=lambda check: check.status == "passed")
    return [c for c in checks if c.status not in HELD], [c for c in checks if c.status in HELD]


def _is_only_drawn(check: NumberCheck) -> bool:
    """Say whether its table says all that most readers want of a number."""
    return check.number.pasted and check.status == "passed"


def by_name(verdict: Verdict) -> dict[str, NumberCheck]:
    return {check.number.name: check for check in verdict.numbers}


def marks(check: NumberCheck, accepted: float | None) -> list[Mark]:
    """Lay out a number's strip, on a scale just wide enough for all that is drawn on it."""
    if check.number.exactly:
        return []
    spans = list(_spans(check, accepted))
    ends = [end / 2 for _, *pair in spans for end in pair if abs(end) < float("inf")]
    start, length = min(ends), max(ends) - min(ends)

    def percent(value: float) -> float:
        offset = value / 2 - start
        share = offset / length if length else offset + 0.5
        return min(100, max(0, 8 + 84 * share))

    return [
        Mark(kind, round(percent(low), 1), round(percent(high) - percent(low), 1))
        for kind, low, high in spans
    ]


def _spans(check: NumberCheck, accepted: float | None) -> Iterator[tuple[str, float, float]]:
    yield "band", float(check.band.low), float(check.band.high)
    if ours := check.number.ours:
        yield "ours", float(ours.low), float(ours.high)
    if check.spread:
        least, lower, _, upper, most = check.spread.quantiles
        yield "range", least, most
        yield "quartiles", lower, upper
    points = {"published": check.band.value, "accepted": accepted, "computed": check.computed}
    yield from ((kind, float(at), float(at)) for kind, at in points.items() if at is not None)
