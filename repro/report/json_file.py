"""The report as JSON. docs/commands.md lists its fields."""

import json
from decimal import Decimal
from typing import Any

from repro.harness.judge.numbers import correct_digits
from repro.harness.judge.verdict import Grade, InvariantCheck, NumberCheck, Verdict, tally
from repro.report.summary import Report, rerun_notes


def render(report: Report) -> str:
    cases = [_case(verdict, report.command == "gate") for verdict in report.verdicts]
    outcome, grades = report.outcome, tally(report.verdicts)
    whole = {"format": 1, "ok": outcome.ok, "blocks": list(outcome.blocks), "cases": cases}
    whole["grades"] = {grade: grades[f"grade {grade}"] for grade in Grade}
    return json.dumps(whole, allow_nan=False) + "\n"


def _case(verdict: Verdict, gated: bool) -> dict[str, Any]:
    case, standing = verdict.case, verdict.standing
    hints = {name: hint.text for hint in verdict.hints for name in hint.names}
    numbers = [_check(check, hints.get(check.number.name)) for check in verdict.numbers]
    fields: dict[str, Any] = {
        "name": case.name,
        "source": case.source,
        "status": verdict.status,
        "config_hash": case.config_hash,
        "data_vintage": verdict.data_vintage,
        "protocol": case.protocol or None,
        "message": verdict.message,
        "seconds": round(verdict.seconds, 6),
        "reused": verdict.reused,
        "read_only": case.run.only_reads,
        "notes": [*rerun_notes(verdict), *standing.notes],
        "checks": [*numbers, *map(_invariant, verdict.invariants)],
    }
    if gated:
        fields["gate"] = {
            key: getattr(standing, key) for key in ("blocks", "notes", "carried_over")
        }
    return fields


def _check(check: NumberCheck, hint: str | None) -> dict[str, Any]:
    published, low, high = map(_number, check.band)
    fields: dict[str, Any] = {
        "name": check.name,
        "status": check.status,
        "published": published,
        "computed": check.computed,
        "low": low,
        "high": high,
        "message": check.message,
        "grade": check.grade,
    }
    if hint:
        fields["hint"] = hint
    if check.number.digits:
        fields["digits"] = correct_digits(check)
    if quote := check.number.quote:
        fields["quote"] = {"file": quote.file, "where": quote.where, "text": quote.words}
    if check.number.exactly:
        fields["is"] = check.number.exactly.text
    if check.spread:
        _, *interval = map(_number, check.spread.interval)
        return fields | {"sd": check.spread.deviation, "interval": interval}
    return fields


def _invariant(check: InvariantCheck) -> dict[str, Any]:
    numbers = dict.fromkeys(("published", "computed", "low", "high"))
    said = {"message": check.message, "grade": None}
    return {"name": check.invariant.text, "status": check.status, **numbers, **said}


def _number(number: Decimal | None) -> float | None:
    if number is None or number.adjusted() > 307 or not number.is_finite():
        return None
    return int(number) if number.as_tuple().exponent == 0 else float(number)
