"""The rows that open a report on cases with `tables` or `quotes` but no `paper`."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repro.harness.digests import short_hash
from repro.harness.judge.verdict import HELD, NumberCheck, Status, Verdict
from repro.harness.results.names import Name, fold
from repro.harness.spec.case import Case
from repro.paper.excerpts import CaseChecks, Excerpt, table_excerpts, text_excerpts
from repro.paper.ledger import Conclusion
from repro.report.papers import VERDICT_WORDS, Exhibit, counted, first_few, results_text
from repro.report.summary import origin

_NOT_CHECKED = "not checked"


class Overview(NamedTuple):
    tables: list[Exhibit]
    others: list[Exhibit]
    """For the text of each manuscript, and for all remaining checks."""
    unchecked: Counter[str]
    """By the name of each paper, how many of its tables no case checks."""

    @property
    def counts(self) -> str:
        """Such as `2 reproduced, 1 not checked`."""
        counts = Counter(row.outcome for row in self.tables)
        found = (word for word in (*VERDICT_WORDS.values(), _NOT_CHECKED) if counts[word])
        return ", ".join(f"{counts[w]} {'with ' * w.endswith('differences')}{w}" for w in found)


def anchor(case: Case, table: int | None = None) -> str:
    """Name a case on the page, or one of its tables by its position."""
    return f"at-{short_hash([case.name, table])}"


def quote_anchor(check: NumberCheck) -> str:
    """Name a quoted number on the page."""
    return f"at-{short_hash([str(check.number.place), check.number.name])}"


def overview(verdicts: Sequence[Verdict]) -> Overview:
    """List the tables in the order of their papers, with those that no case checks among them."""
    tables, texts = table_excerpts(verdicts), text_excerpts(verdicts)
    listed = {id(check) for each in (*tables, *texts) for p in each.parts for check in p.checks}
    rest = [CaseChecks(v, [c for c in v.numbers if id(c) not in listed]) for v in verdicts]
    rest = [part for part in rest if part.checks or part.verdict.invariants]
    others = list(map(_row, texts))
    others += [_other_row(rest)] if rest and (tables or texts) else []
    unchecked = Counter(table.file for table in tables if not table.parts)
    return Overview(list(map(_row, tables)), others, unchecked)


def _row(excerpt: Excerpt) -> Exhibit:
    title, caption, parts = excerpt[:3]
    if not parts:
        why = "it cannot be read" if excerpt.is_unreadable else "no case checks it"
        return Exhibit(title, caption, None, _NOT_CHECKED, why)
    entries = excerpt.entries
    marks = sum(entry.kind != "number" for entry in entries)
    disputed = sum(check.status is Status.DISPUTED for part in parts for check in part.checks)
    notes = [
        results_text(entry for entry in entries if entry.kind == "number"),
        f"{marks:,} with other stars or marks" * bool(marks),
        f"{disputed:,} disputed" * bool(disputed),
        *dict.fromkeys(note for part in parts for note in _notes(part.verdict)),
        f"no case checks {excerpt.unchecked:,} more" * bool(excerpt.unchecked),
    ]
    programs = first_few(_program(part.verdict.case) for part in parts)
    sources = [*programs, *first_few(file for part in parts for file in _files(part))]
    link = _anchor(max(parts, key=lambda part: part.verdict.is_red))
    verdict, detail = excerpt.verdict, "; ".join(filter(None, notes))
    return Exhibit(title, caption, verdict, VERDICT_WORDS[verdict], detail, sources, link)


def _other_row(parts: Sequence[CaseChecks]) -> Exhibit:
    """Sum up the checks that stand in no table and no sentence, with the invariants."""
    names = ", ".join(first_few(part.verdict.case.name for part in parts))
    row = _row(Excerpt("Other checks", names, parts))
    invariants = Counter(check.status for part in parts for check in part.verdict.invariants)
    if not invariants:
        return row
    verdict = row.verdict if any(part.checks for part in parts) else Conclusion.REPRODUCED
    if invariants[Status.FAILED]:
        verdict = Conclusion.DIFFERENCES
    elif invariants.keys() - set(HELD) and verdict is not Conclusion.DIFFERENCES:
        verdict = Conclusion.INCOMPLETE
    held = f"{invariants[Status.PASSED]:,} of {counted(invariants.total(), 'invariant')} held"
    detail = "; ".join(filter(None, [held, row.detail]))
    return row._replace(
        verdict=verdict, outcome=VERDICT_WORDS[verdict or Conclusion.INCOMPLETE], detail=detail
    )


def _anchor(part: CaseChecks) -> str:
    if part.table is None and part.checks and all(check.number.quote for check in part.checks):
        return quote_anchor(min(part.checks, key=lambda check: check.status is Status.PASSED))
    return anchor(part.verdict.case, part.table)


def _notes(verdict: Verdict) -> Iterator[str]:
    if verdict.gate.carried_over:
        yield "carried over from the last accepted run"
    elif verdict.status is Status.UNAVAILABLE:
        yield "its data is not at hand"
    elif verdict.status is Status.ERROR:
        yield "the run ended in an error"
    elif verdict.message:
        yield "the results do not carry the protocol"
    if verdict.gate.blocks:
        yield "blocked by the lock"
    yield origin(verdict)


def _program(case: Case) -> str:
    return case.run.function or case.run.test or shlex.join(case.run.command)


def _files(part: CaseChecks) -> Iterator[str]:
    """Yield the outputs that these checks' results are in."""
    outputs = part.verdict.case.run.outputs
    heads = {fold(Name.parse(check.name).labels[0]) for check in part.checks} if outputs else set()
    named = [output for output in outputs if fold(output.name) in heads]
    is_only_source = len(outputs) == 1 and not part.verdict.case.run.function
    return (output.file for output in (outputs if is_only_source else named))
