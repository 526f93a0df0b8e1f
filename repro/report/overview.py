"""The rows that open a report for an editor: each table, what made it, and how it came out."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from repro.documents.tables.grid import Grid
from repro.harness.digests import short_hash
from repro.harness.judge.verdict import Grade, NumberCheck, Status, Verdict
from repro.harness.results.names import Name, fold
from repro.harness.spec.case import Case, Shape
from repro.harness.spec.coverage import TableCoverage, cover_table, cover_tables, paper_tables
from repro.readers.text import ReadError
from repro.report.summary import origin

_MOST_NAMED = 3


class Finding(StrEnum):
    """How a table came out, worst first. It never changes whether a report is red."""

    NOT_REPRODUCED = "not reproduced"
    NOT_CHECKED = "not checked"
    MINOR = "minor differences"
    REPRODUCED = "reproduced"


class Row(NamedTuple):
    title: str
    about: str
    """The caption, or else the source."""
    finding: Finding
    detail: str
    """Counts and notes, with no text of a user's."""
    programs: Sequence[str] = ()
    files: Sequence[str] = ()
    anchor: str = ""
    """Where the page shows its numbers."""


class Overview(NamedTuple):
    tables: list[Row]
    others: list[Row]
    """For the text of each manuscript, and for all remaining checks."""

    @property
    def counts(self) -> str:
        """Such as `2 reproduced, 1 not checked`."""
        counts = Counter(row.finding for row in self.tables)
        words = {finding: finding.value for finding in Finding}
        words[Finding.MINOR] = f"with {Finding.MINOR}"
        return ", ".join(f"{counts[f]} {words[f]}" for f in reversed(Finding) if counts[f])


class _Part(NamedTuple):
    """Some of the checks of one case."""

    verdict: Verdict
    checks: Sequence[NumberCheck]
    anchor: str
    invariants: Sequence[Status] = ()


def anchor(case: Case, table: int | None = None) -> str:
    """Name a case on the page, or one of its tables by its position."""
    return f"at-{short_hash([case.name, table])}"


def quote_anchor(check: NumberCheck) -> str:
    """Name a quoted number on the page."""
    return f"at-{short_hash([str(check.number.place), check.number.name])}"


def overview(verdicts: Sequence[Verdict]) -> Overview:
    """List the tables in the order of their papers, with those that no case checks among them."""
    entries: dict[int, tuple[Shape, list[_Part]]] = {}
    quoted: dict[Path, list[_Part]] = {}
    rest = []
    for verdict in verdicts:
        for shape, part in _table_parts(verdict):
            entries.setdefault(id(shape), (shape, []))[1].append(part)
        for path, part in _quoted_parts(verdict):
            quoted.setdefault(path, []).append(part)
    parts = [part for _, own in entries.values() for part in own]
    listed = {id(check) for part in parts for check in part.checks}
    for verdict in verdicts:
        left = [c for c in verdict.numbers if id(c) not in listed and not c.number.quote]
        invariants = [check.status for check in verdict.invariants]
        if left or invariants:
            rest.append(_Part(verdict, left, anchor(verdict.case), invariants))
    others = [_row("Text", f"Numbers quoted in {p.name}", own) for p, own in quoted.items()]
    if rest and (entries or quoted):
        others.append(_row("Other checks", _some([p.verdict.case.name for p in rest]), rest))
    return Overview(list(_table_rows(entries, list(quoted))), others)


def _table_parts(verdict: Verdict) -> Iterator[tuple[Shape, _Part]]:
    """Yield each table's checks. `expect` may have restated a cell in another spelling."""
    if not verdict.case.shapes:
        return
    exact = {check.number.name: check for check in verdict.numbers}
    restated = {Name.parse(n).folded(): c for n, c in exact.items() if not c.number.pasted}
    for position, shape in enumerate(verdict.case.shapes):
        names = [shown.name for box in shape.shown.values() for shown in box] + list(shape.marks)
        found = (exact.get(n) or restated.get(Name.parse(n).folded()) for n in dict.fromkeys(names))
        yield shape, _Part(verdict, list(filter(None, found)), anchor(verdict.case, position))


def _quoted_parts(verdict: Verdict) -> Iterator[tuple[Path, _Part]]:
    by_file: dict[Path, list[NumberCheck]] = {}
    for check in verdict.numbers:
        if check.number.quote:
            by_file.setdefault(check.number.quote.path, []).append(check)
    for path, checks in by_file.items():
        first = min(checks, key=lambda check: check.status is Status.PASSED)
        yield path.resolve(), _Part(verdict, checks, quote_anchor(first))


def _table_rows(entries: dict[int, tuple[Shape, list[_Part]]], quoted: list[Path]) -> Iterator[Row]:
    """Yield a row for each table of each paper, and then for each table that stands alone."""
    by_file: dict[Path | None, list[Shape]] = {}
    for shape, _ in entries.values():
        by_file.setdefault(shape.file and shape.file.resolve(), []).append(shape)
    grids = {path: _grids(path) for path in dict.fromkeys([*by_file, *quoted]) if path}
    papers = [p for p in grids if len(grids[p]) > 1 or p in quoted or p.suffix.lower() == ".pdf"]
    alone = [shape for path in by_file if path not in papers for shape in by_file[path]]
    waiting, captions = dict(entries), set[str]()
    for path in papers:
        shapes = [s for s in (*by_file.get(path, ()), *alone) if id(s) in waiting]
        of = f" of {path.name}" if len(by_file.keys() & papers) > 1 else ""
        for table in cover_tables(path, grids[path], shapes):
            parts = [part for shape in table.shapes for part in entries[id(shape)][1]]
            for shape in table.shapes:
                waiting.pop(id(shape), None)
            is_repeat = fold(table.grid.caption) in captions  # As in a PDF and in its source.
            is_layout = table.grid.number.startswith("#") and not table.grid.caption
            if table.shapes or not (is_repeat or is_layout):
                yield _paper_row(f"Table {table.grid.number}{of}", table, parts)
        captions |= {fold(grid.caption) for grid in grids[path] if grid.caption}
    for shape, parts in waiting.values():
        yield _lone_row(shape, parts)


def _lone_row(shape: Shape, parts: list[_Part]) -> Row:
    """A table with no others beside it is the first of its file, whatever its paper calls it."""
    case, grid = parts[0].verdict.case, shape.table.grid
    place = next(place for place, each in enumerate(case.shapes, 1) if each is shape)
    which = shape.prefix or (f"{place} of {len(case.shapes)}" if case.shapes[1:] else "")
    pasted = f"{case.name} ({which})" if which else case.name
    title = shape.file.name if shape.file else pasted
    title = f"Table {grid.number}" if grid.caption and grid.number != "1" else title
    return _paper_row(title, cover_table(grid, [shape]), parts)


def _grids(path: Path) -> list[Grid]:
    with suppress(ReadError, OSError):  # The run has rewritten it, which is reported as an error.
        return paper_tables(path)
    return []


def _paper_row(title: str, table: TableCoverage, parts: list[_Part]) -> Row:
    if not parts:
        why = "it cannot be read" if table.fault else "no case checks it"
        return Row(title, table.grid.caption, Finding.NOT_CHECKED, why)
    row = _row(title, table.grid.caption or parts[0].verdict.case.source, parts)
    left_out = f"; no case checks {len(table.unchecked):,} more" if table.unchecked else ""
    return row._replace(detail=row.detail + left_out)


def _row(title: str, about: str, parts: Sequence[_Part]) -> Row:
    outcomes = [_outcome(check) for part in parts for check in part.checks]
    outcomes += [_invariant_outcome(status) for part in parts for status in part.invariants]
    counts = Counter(sorted(filter(None, outcomes), key=lambda each: list(Finding).index(each[0])))
    finding = next(iter(counts))[0] if counts else Finding.NOT_CHECKED
    notes = [
        ", ".join(f"{count:,} {words}" for (_, words), count in counts.items()),
        *dict.fromkeys(note for part in parts for note in _notes(part.verdict)),
    ]
    programs = [_program(part.verdict.case) for part in parts]
    files = [file for part in parts for file in _files(part)]
    worst = max(parts, key=lambda part: part.verdict.is_red)
    detail = "; ".join(filter(None, notes))
    return Row(title, about, finding, detail, _first(programs), _first(files), worst.anchor)


def _outcome(check: NumberCheck) -> tuple[Finding, str] | None:
    """Say how one check counts. Stars and Yes/No cells count only where they differ."""
    status, is_mark = check.status, check.number.is_mark
    if status is Status.INCONCLUSIVE:
        return Finding.NOT_CHECKED, "inconclusive"
    if is_mark:
        differs = status is Status.FAILED
        return (Finding.NOT_REPRODUCED, "with other stars or marks") if differs else None
    if status is Status.PASSED:
        is_exact = check.grade is Grade.AS_PRINTED
        return Finding.REPRODUCED, "as printed" if is_exact else "in band"
    if status in (Status.ERROR, Status.UNAVAILABLE):
        return Finding.NOT_CHECKED, "not computed"
    disputed = " (disputed)" if status is Status.DISPUTED else ""
    if check.grade is Grade.LAST_DIGIT:
        return Finding.MINOR, f"off in the last digit{disputed}"
    words = {Grade.SIGN: "of the other sign", None: "with no result"}.get(check.grade, "different")
    return Finding.NOT_REPRODUCED, words + disputed


def _invariant_outcome(status: Status) -> tuple[Finding, str]:
    if status is Status.PASSED:
        return Finding.REPRODUCED, "of the invariants held"
    if status is Status.FAILED:
        return Finding.NOT_REPRODUCED, "of the invariants failed"
    return Finding.NOT_CHECKED, "of the invariants undecided"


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


def _files(part: _Part) -> Iterator[str]:
    """Yield the outputs that these checks' results are in."""
    outputs = part.verdict.case.run.outputs
    heads = {fold(Name.parse(check.name).labels[0]) for check in part.checks} if outputs else set()
    named = [output for output in outputs if fold(output.name) in heads]
    is_only_source = len(outputs) == 1 and not part.verdict.case.run.function
    return (output.file for output in (outputs if is_only_source else named))


def _first(names: Sequence[str]) -> list[str]:
    distinct = list(filter(None, dict.fromkeys(names)))
    more = len(distinct) - _MOST_NAMED
    return [*distinct[:_MOST_NAMED], f"and {more:,} more"] if more > 1 else distinct


def _some(names: Sequence[str]) -> str:
    return ", ".join(_first(names))
