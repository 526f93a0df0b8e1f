"""The report as JSON. docs/reference/commands.md lists its fields."""

import json
from collections import Counter
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from repro.harness.judge.numbers import correct_digits
from repro.harness.judge.verdict import Grade, InvariantCheck, NumberCheck, Verdict, tally
from repro.report.summary import Report, rerun_notes, run_notes, software, warning_lines

if TYPE_CHECKING:
    from repro.paper.ledger import LedgerEntry, PaperVerdict, TableLedger


def render(report: Report) -> str:
    cases = [_case(verdict, report.command == "gate") for verdict in report.verdicts]
    outcome, grades = report.outcome, tally(report.verdicts)
    whole = {"format": 1, "ok": outcome.ok, "blocks": list(outcome.blocks), "cases": cases}
    whole["grades"] = {grade: grades[f"grade {grade}"] for grade in Grade}
    whole["papers"] = [_paper(paper) for verdict in report.verdicts for paper in verdict.papers]
    return json.dumps(whole, allow_nan=False) + "\n"


def _paper(paper: "PaperVerdict") -> dict[str, Any]:
    run = paper.run
    numbers = [_entry(entry, table.id) for table in paper.tables for entry in table.deciding]
    figures = [
        {"id": each.id, "caption": each.caption, "result": each.result, "file": each.file or None}
        for each in paper.figures
    ]
    return {
        "file": paper.file,
        "verdict": paper.verdict,
        "tables": [_table(table, paper) for table in paper.tables],
        "figures": figures,
        "numbers": numbers + [_entry(entry, None) for entry in paper.text],
        "obstacles": list(run.obstacles),
        "notes": list(run.notes),
        "outputs_not_read": dict(run.unread),
        "data_read": run.data_read,
        "data_not_read": list(run.data_not_read),
    }


def _table(table: "TableLedger", paper: "PaperVerdict") -> dict[str, Any]:
    return {
        "id": table.id,
        "caption": table.caption,
        "verdict": paper.verdict_on(table) if table.needs_check else None,
        "marks": Counter(mark.result for mark in table.marks),
        "nearest": table.nearest or None,
        "line": table.accepting_line or None,
    }


def _entry(entry: "LedgerEntry", table: str | None) -> dict[str, Any]:
    if table is None:
        place = {"sentence": entry.sentence, "where": entry.where, "quoted": entry.is_quoted}
    else:
        place = {"row": entry.row, "column": entry.column}
    always = ("origin", "basis", "found_in")
    if_any = ("role", "scale", "copied_from", "note", "ocr")
    return {
        "table": table,
        **place,
        "kind": entry.kind,
        "printed": entry.printed,
        "result": entry.result,
        "computed": entry.computed,
        **{key: getattr(entry, key) or None for key in always},
        **{key: value for key in if_any if (value := getattr(entry, key))},
    }


def _case(verdict: Verdict, gated: bool) -> dict[str, Any]:
    case, gate = verdict.case, verdict.gate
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
        "notes": [*rerun_notes(verdict), *run_notes(verdict), *gate.notes],
        "warnings": warning_lines(verdict),
        "steps": [step._asdict() for record in verdict.records for step in record.steps],
        "software": software(verdict),
        "checks": [*numbers, *map(_invariant, verdict.invariants)],
    }
    if gated:
        fields["gate"] = {key: getattr(gate, key) for key in ("blocks", "notes", "carried_over")}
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
