"""The report as one page that needs no script, no network and no other file."""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from repro.harness.judge.verdict import HELD, NumberCheck, Verdict, tally
from repro.harness.judge.wording import band_text, computed_text, digits_text, quote_text, rounded
from repro.report.overview import anchor, overview, quote_anchor
from repro.report.summary import GRADE_WORDS, Report, origin, rerun_notes
from repro.report.tables import draw
from repro.report.text import inert

_OPEN_UP_TO = 300
"""With more numbers than this, cases that passed start folded."""


class Mark(NamedTuple):
    """A point or a stretch on a number's strip, in percent of its width."""

    kind: str
    left: float
    width: float


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("repro.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["drawn"] = _is_only_drawn
    helpers = origin, rerun_notes, tally, marks, misses_and_held, by_name, draw
    anchors = anchor, quote_anchor
    wording = band_text, computed_text, digits_text, quote_text, rounded
    return environment.get_template("page.html").render(
        {helper.__name__: helper for helper in (*helpers, *anchors, *wording)},
        report=report,
        overview=overview(report.verdicts),
        sources={" ".join(verdict.case.source.split()) for verdict in report.verdicts},
        inert=inert,
        grade_words=GRADE_WORDS,
        folded=sum(len(verdict.numbers) for verdict in report.verdicts) > _OPEN_UP_TO,
        made=f"repro {version('repro-harness')} on {datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
    )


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
