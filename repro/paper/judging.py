"""Judge a case that answers for a paper: make its ledger, and the verdict from that."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from repro.harness.collecting import collection_paused
from repro.harness.judge.verdict import Agreement, NumberCheck, Status, Verdict
from repro.paper.coverage import CoveredTable, cover_tables
from repro.paper.figures import FigureResult, compare_figures
from repro.paper.inputs import RunInputs
from repro.paper.ledger import (
    Conclusion,
    LedgerEntry,
    Origin,
    PaperVerdict,
    RunSummary,
    TableLedger,
    conclude,
    whole_verdict,
)
from repro.paper.locate import Location, Outputs, PaperTable, locate, read_outputs, spec_lines
from repro.paper.origins import Origins
from repro.paper.output_files import output_files
from repro.paper.reading import Paper, read_papers
from repro.paper.sentences import text_entries, traced_entries
from repro.paper.tables import SpecChecks, table_ledger
from repro.paper.text import trace_text
from repro.paper.waivers import idle_waivers, waived, waivers_of
from repro.readers.text import ReadError


@collection_paused()
def with_papers(verdict: Verdict) -> Verdict:
    """Add the ledgers of a case's paper to its verdict, and let them decide its status.

    Each cell of the paper becomes one of the case's numbers, so the lock holds it like any other.

    Args:
        verdict: What `judge` made of the case's own checks.
    """
    case, records = verdict.case, verdict.records
    root = case.run.home.root
    papers = read_papers([(_name(file.path, root), file.path) for file in case.paper])
    files, inputs = output_files(case, records, papers), RunInputs(case.run, records, papers)
    checks = SpecChecks(verdict)
    made = {
        name: path for name, path in files.made.items() if not _is_paper_again(path, papers, inputs)
    }
    outputs = read_outputs(made | files.shipped, checks.returned)
    tables, texts, locations = _entries(verdict, papers, outputs, checks)
    entries = [*(table.numbers for own in tables for table in own), *texts]
    origins = Origins(entries, outputs.blocks, files, None if case.run.only_reads else inputs)
    for paper, own in zip(papers, tables, strict=True):
        waivers = waivers_of(paper, papers, case.waive)
        marked = (replace(t, numbers=list(map(origins.marked, t.numbers))) for t in own)
        own[:] = [waived(table, waivers) for table in marked]
    run = RunSummary(
        was_run=not case.run.only_reads,
        has_results=not any(record.error for record in records),
        reused=verdict.reused,
        steps=[step for record in records for step in record.steps],
        obstacles=[*_obstacles(verdict, papers), *files.obstacles, *inputs.obstacles],
        notes=[
            *files.notes,
            *inputs.notes,
            *(problem for location in locations for problem in location.problems),
            *idle_waivers(papers, tables, case.waive),
        ],
        unread=outputs.unread,
        data_read=inputs.data_read,
        data_not_read=inputs.data_not_read,
        located=spec_lines([link for location in locations for link in location.links]),
    )
    ledgers = [
        PaperVerdict(
            paper.name, own, list(map(origins.marked, text)), _figures(paper, outputs, origins), run
        )
        for paper, own, text in zip(papers, tables, texts, strict=True)
    ]
    return _with_status(verdict, _with_verdicts(ledgers))


def _is_paper_again(output: Path, papers: Sequence[Paper], inputs: RunInputs) -> bool:
    """Say whether an output is a shipped file that the run copied to the paper's name."""
    return any(output.name == paper.path.name for paper in papers) and bool(inputs.same_as(output))


def _name(path: Path, root: str) -> str:
    return Path(os.path.relpath(path, root)).as_posix()


def _entries(
    verdict: Verdict, papers: Sequence[Paper], outputs: Outputs, checks: SpecChecks
) -> tuple[list[list[TableLedger]], list[list[LedgerEntry]], list[Location]]:
    """Locate all the tables at once. Return each file's tables and text, and what was located."""
    case = verdict.case
    covered = [cover_tables(paper, case.shapes) for paper in papers]
    sought = {
        id(each): PaperTable(file.name, each.read.table)
        for file, own in zip(case.paper, covered, strict=True)
        for each in own
        if each.read.table
    }
    locations = locate(list(sought.values()), outputs, case.located)
    located = dict(zip(sought, locations, strict=True))
    tables = [
        [
            table_ledger(each, checks, located.get(id(each), Location()), title, case.place)
            for each, title in _titled(file.name, own)
        ]
        for file, own in zip(case.paper, covered, strict=True)
    ]
    cells = {
        (sought[id(each)], cell): entry
        for each, ledger in zip(chain(*covered), chain(*tables), strict=True)
        if ledger.table
        for cell, entry in zip(ledger.table.cells, ledger.numbers, strict=False)
    }
    texts = []
    for paper in papers:
        numbers = (
            trace_text(paper.prose, [*sought.values()], locations, outputs) if paper.prose else []
        )
        texts.append(list(text_entries(paper, verdict.numbers, traced_entries(numbers, cells))))
    return tables, texts, locations


def _figures(paper: Paper, outputs: Outputs, origins: Origins) -> list[FigureResult]:
    """Set the paper's figures beside the outputs' images, other than those that were copied."""
    images = {name: path for name, path in outputs.images.items() if not origins.original_of(name)}
    with suppress(ReadError):  # That it cannot be read is an obstacle already.
        return compare_figures(paper.path, images) if paper.prose else []
    return []


def _titled(name: str, tables: Sequence[CoveredTable]) -> Iterator[tuple[CoveredTable, str]]:
    """Give each table a title that no other table of the file has, for the names of its checks."""
    seen: Counter[str] = Counter()
    for table in tables:
        seen[table.read.id] += 1
        repeat = f" ({seen[table.read.id]})" if seen[table.read.id] > 1 else ""
        yield table, f"{name.removeprefix('../')}, Table {table.read.id}{repeat}"


def _obstacles(verdict: Verdict, papers: Sequence[Paper]) -> Iterator[str]:
    yield from dict.fromkeys(record.error for record in verdict.records if record.error)
    yield from (f"{paper.name} cannot be read: {paper.fault}" for paper in papers if paper.fault)
    ids = {
        (name, table.id)
        for file, paper in zip(verdict.case.paper, papers, strict=True)
        for table in paper.tables
        for name in ("", file.name)
    }
    lost = (link for link in verdict.case.located if (link.paper, link.table) not in ids)
    for table in dict.fromkeys(link.table for link in lost):
        yield f"`located` names Table {table}, which the paper does not have; correct or remove it"
    if not any(paper.tables or paper.fault for paper in papers) and not verdict.numbers:
        yield "no table was found in the paper; hold the numbers of its text with `quotes`"


def _with_verdicts(papers: Sequence[PaperVerdict]) -> list[PaperVerdict]:
    """Give each file its verdict. One that has nothing to check has that of the whole paper."""
    whole = whole_verdict(papers)
    judged = []
    for paper in papers:
        entries = [entry for entry in paper.deciding if entry.result is not Agreement.WAIVED]
        judged.append(replace(paper, verdict=conclude(entries, paper.run) if entries else whole))
    return judged


def _with_status(verdict: Verdict, papers: Sequence[PaperVerdict]) -> Verdict:
    """Add the located cells to the case's numbers. It passes only if its paper does too."""
    case, own = verdict.case, {id(check) for check in verdict.numbers}
    checks = [
        _as_check(entry, entry.check, verdict)
        for paper in papers
        for table in paper.tables
        for entry in table.numbers
        if entry.check and id(entry.check) not in own and entry.result is not Agreement.WAIVED
    ]
    status, whole = verdict.status, whole_verdict(papers)
    if status is Status.PASSED and not whole.is_green:
        status = Status.INCONCLUSIVE if whole is Conclusion.INCOMPLETE else Status.FAILED
    return verdict._replace(
        case=replace(case, numbers=(*case.numbers, *(check.number for check in checks))),
        status=status,
        numbers=[*verdict.numbers, *checks],
        papers=papers,
    )


def _as_check(entry: LedgerEntry, check: NumberCheck, verdict: Verdict) -> NumberCheck:
    """Return a cell's check as the case counts it. If it ran, a number must have been computed."""
    if verdict.status is Status.UNAVAILABLE:
        return NumberCheck(check.number, check.name, Status.UNAVAILABLE, check.band)
    wanted = Origin.READ if verdict.case.run.only_reads else Origin.COMPUTED
    if check.status is Status.PASSED and entry.origin is not wanted:
        message = f"it was not computed, but stands in {entry.copied_from or entry.file}"
        return check._replace(status=Status.INCONCLUSIVE, grade=None, message=message)
    return check
