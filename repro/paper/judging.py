"""Judge a case that answers for a paper: make its ledger, and the verdict from that."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from repro.harness.judge.verdict import Agreement, NumberCheck, Status, Verdict
from repro.harness.spec.case import Case
from repro.paper.coverage import cover_tables
from repro.paper.ledger import (
    Conclusion,
    LedgerEntry,
    Origin,
    PaperVerdict,
    RunSummary,
    conclude,
    whole_verdict,
)
from repro.paper.locate import Location, Outputs, PaperTable, locate, read_outputs, spec_lines
from repro.paper.origins import Origins
from repro.paper.output_files import output_files
from repro.paper.reading import Paper, read_papers
from repro.paper.sentences import text_entries
from repro.paper.tables import SpecChecks, table_ledger
from repro.paper.waivers import idle_waivers, waived, waivers_of


def with_papers(verdict: Verdict) -> Verdict:
    """Add the ledgers of a case's paper to its verdict, and let them decide its status.

    Each cell of the paper becomes one of the case's numbers, so the lock holds it like any other.

    Args:
        verdict: What `judge` made of the case's own checks.
    """
    case = verdict.case
    papers = read_papers([(_name(case, file.path), file.path) for file in case.paper])
    files = output_files(case, verdict.records, papers)
    checks = SpecChecks(verdict)
    outputs = read_outputs(files.made | files.shipped, _returned(verdict))
    covered = [cover_tables(paper, case.shapes) for paper in papers]
    tables = {
        id(each): PaperTable(file.name, each.read.table)
        for file, own in zip(case.paper, covered, strict=True)
        for each in own
        if each.read.table
    }
    locations = locate(list(tables.values()), outputs, case.located)
    located = dict(zip(tables, locations, strict=True))
    origins = Origins(verdict, files, papers)
    by_shape = dict.fromkeys(map(id, case.shapes), checks)
    ledgers = []
    for file, paper, own in zip(case.paper, papers, covered, strict=True):
        waivers, made = waivers_of(paper, papers, case.waive), []
        for each, title in zip(own, _titles(file.name, paper), strict=True):
            location = located.get(id(each), Location())
            ledger = table_ledger(each, by_shape, location, title, case.place)
            made.append(waived(origins.of_table(ledger, location), waivers))
        ledgers.append(made)
    run = RunSummary(
        was_run=not case.run.only_reads,
        has_results=not any(record.error for record in verdict.records),
        reused=verdict.reused,
        steps=[step for record in verdict.records for step in record.steps],
        obstacles=[*_obstacles(verdict, papers), *files.obstacles],
        notes=[
            *files.notes,
            *origins.notes,
            *(problem for location in locations for problem in location.problems),
            *idle_waivers(papers, ledgers, case.waive),
        ],
        unread=outputs.unread,
        data_read=origins.data_read,
        data_not_read=origins.data_not_read,
        located=spec_lines([link for location in locations for link in location.links]),
    )
    found = [
        PaperVerdict(
            paper.name,
            Conclusion.INCOMPLETE,
            own,
            [origins.of_text(entry) for entry in text_entries(paper, verdict)],
            _figures(paper, outputs),
            run,
        )
        for paper, own in zip(papers, ledgers, strict=True)
    ]
    return _decided(verdict, found)


def _name(case: Case, path: Path) -> str:
    """Spell a paper's file from the project's root."""
    return Path(os.path.relpath(path, case.run.home.root)).as_posix()


def _returned(verdict: Verdict) -> dict:
    if len(verdict.records) != 1 or len(attempts := verdict.records[0].attempts) != 1:
        return {}
    return dict(attempts[0].returned.values)


def _figures(paper: Paper, outputs: Outputs) -> list:
    return []


def _titles(name: str, paper: Paper) -> Iterator[str]:
    """Yield a title for each table that no other table of the file has."""
    seen: Counter[str] = Counter()
    for table in paper.tables:
        seen[table.id] += 1
        repeat = f" ({seen[table.id]})" if seen[table.id] > 1 else ""
        yield f"{name.removeprefix('../')}, Table {table.id}{repeat}"


def _obstacles(verdict: Verdict, papers: Sequence[Paper]) -> Iterator[str]:
    yield from dict.fromkeys(record.error for record in verdict.records if record.error)
    yield from (f"{paper.name} cannot be read: {paper.fault}" for paper in papers if paper.fault)
    if not any(paper.tables or paper.fault for paper in papers) and not verdict.numbers:
        yield "no table was found in the paper; give its numbers under `quotes`"


def _decided(verdict: Verdict, papers: list[PaperVerdict]) -> Verdict:
    """Give the case its status, and each file its verdict: the whole's, if it has no numbers."""
    whole = whole_verdict(papers)
    for index, paper in enumerate(papers):
        entries = [entry for entry in paper.deciding if entry.result is not Agreement.WAIVED]
        papers[index] = replace(paper, verdict=conclude(entries, paper.run) if entries else whole)
    case, own = verdict.case, {id(check) for check in verdict.numbers}
    checks = [
        _as_check(entry, entry.check, verdict)
        for paper in papers
        for table in paper.tables
        for entry in table.numbers
        if entry.check and id(entry.check) not in own and entry.result is not Agreement.WAIVED
    ]
    if papers[0].run.has_results and not case.numbers and not case.invariants:
        verdict = verdict._replace(status=Status.PASSED, message="")  # No check needs `outputs`.
    status = verdict.status
    if status is Status.PASSED and not whole.is_green:
        status = Status.INCONCLUSIVE if whole is Conclusion.INCOMPLETE else Status.FAILED
    return verdict._replace(
        case=replace(case, numbers=(*case.numbers, *(check.number for check in checks))),
        status=status,
        numbers=[*verdict.numbers, *checks],
        papers=papers,
    )


def _as_check(entry: LedgerEntry, check: NumberCheck, verdict: Verdict) -> NumberCheck:
    """Return a cell's check as the case counts it. Only a number that it computed can pass."""
    if verdict.status is Status.UNAVAILABLE:
        return NumberCheck(check.number, check.name, Status.UNAVAILABLE, check.band)
    wanted = Origin.READ if verdict.case.run.only_reads else Origin.COMPUTED
    if check.status is Status.PASSED and entry.origin is not wanted:
        message = f"it was not computed, but stands in {entry.copied_from or entry.file}"
        return check._replace(status=Status.INCONCLUSIVE, grade=None, message=message)
    return check
