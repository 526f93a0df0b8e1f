"""Sum up cases that have no `paper`, but take some `tables` or `quotes` from one.

This changes no verdict. It shows which of the paper's tables they check, and which they do not.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from repro.documents.folding import fold
from repro.harness.judge.verdict import Agreement, NumberCheck, Verdict
from repro.harness.spec.case import Shape
from repro.paper.cells import held_to_check
from repro.paper.coverage import CoveredTable, cover_table, cover_tables
from repro.paper.ledger import Conclusion, LedgerEntry, Origin, RunSummary, conclude
from repro.paper.reading import paper_grids, read_papers, read_table
from repro.paper.tables import SpecChecks
from repro.readers.text import ReadError


class CaseChecks(NamedTuple):
    """Some of the checks of one case."""

    verdict: Verdict
    checks: Sequence[NumberCheck]
    table: int | None = None
    """The index of their entry in the case's `tables`, if they have one."""

    @property
    def entries(self) -> Iterator[LedgerEntry]:
        """The checks as entries of a ledger. Stars and Yes/No cells count only if they differ."""
        origin = Origin.READ if self.verdict.case.run.only_reads else Origin.COMPUTED
        for check in self.checks:
            kind = "stars" if check.number.is_mark else "number"
            if kind == "number" or check.agreement in (Agreement.DIFFERS, Agreement.INCONCLUSIVE):
                entry = LedgerEntry("", Agreement.NOT_FOUND, kind=kind, origin=origin)
                yield held_to_check(entry, check, Decimal(1))


class Excerpt(NamedTuple):
    """A table, or the text of a manuscript, with the checks that cases make of it."""

    title: str
    caption: str
    parts: Sequence[CaseChecks]
    unchecked: int = 0
    """How many of its numbers no case checks."""
    is_unreadable: bool = False
    file: str = ""
    """The name of the paper's file, for a table that has others beside it."""

    @property
    def entries(self) -> list[LedgerEntry]:
        return [entry for part in self.parts for entry in part.entries]

    @property
    def verdict(self) -> Conclusion:
        was_run = not all(part.verdict.case.run.only_reads for part in self.parts)
        origin = Origin.COMPUTED if was_run else Origin.READ
        gap = [LedgerEntry("", Agreement.NOT_FOUND)] if self.unchecked else []
        entries = [entry._replace(origin=origin) for entry in self.entries]
        return conclude([*entries, *gap], RunSummary(was_run))


def table_excerpts(verdicts: Sequence[Verdict]) -> list[Excerpt]:
    """List each table of each paper that the cases draw on, and then each that stands alone."""
    shapes = {id(shape): shape for verdict in verdicts for shape in verdict.case.shapes}
    parts: dict[int, list[CaseChecks]] = {key: [] for key in shapes}
    for verdict in (verdict for verdict in verdicts if verdict.case.shapes):
        checks = SpecChecks(verdict)
        for index, shape in enumerate(verdict.case.shapes):
            names = [shown.name for box in shape.shown.values() for shown in box]
            found = filter(None, map(checks.get, dict.fromkeys([*names, *shape.marks])))
            parts[id(shape)].append(CaseChecks(verdict, list(found), index))
    quoted = list(_quoted(verdicts))
    files = dict.fromkeys([*(s.file.resolve() for s in shapes.values() if s.file), *quoted])
    paths = [path for path in files if path in quoted or _is_a_paper(path)]
    excerpts, captions = [], set[str]()
    for paper in read_papers([(path.name, path) for path in paths]):
        others = [path for path in paths if path != paper.path]
        own = [s for s in shapes.values() if not (s.file and s.file.resolve() in others)]
        for table in cover_tables(paper, own):
            grid = table.read.grid
            is_repeat = fold(grid.caption) in captions  # As in a PDF and in its source.
            is_layout = grid.number.startswith("#") and not grid.caption
            has_numbers = table.read.table or table.read.unreadable
            if table.shapes or (has_numbers and not is_repeat and not is_layout):
                title = f"Table {grid.number}" + (f" of {paper.name}" if others else "")
                own_parts = [part for shape in table.shapes for part in parts[id(shape)]]
                excerpts.append(_excerpt(title, table, own_parts)._replace(file=paper.name))
            for shape in table.shapes:
                shapes.pop(id(shape), None)
        captions |= {fold(table.grid.caption) for table in paper.tables if table.grid.caption}
    return excerpts + [_lone_excerpt(shape, parts[key]) for key, shape in shapes.items()]


def text_excerpts(verdicts: Sequence[Verdict]) -> list[Excerpt]:
    """List the manuscripts that the cases quote."""
    quoted = _quoted(verdicts).items()
    return [Excerpt("Text", f"Numbers quoted in {path.name}", parts) for path, parts in quoted]


def _quoted(verdicts: Sequence[Verdict]) -> dict[Path, list[CaseChecks]]:
    found: dict[Path, list[CaseChecks]] = {}
    for verdict in verdicts:
        by_file: dict[Path, list[NumberCheck]] = {}
        for check in verdict.numbers:
            if check.number.quote:
                by_file.setdefault(check.number.quote.path, []).append(check)
        for path, checks in by_file.items():
            found.setdefault(path.resolve(), []).append(CaseChecks(verdict, checks))
    return found


def _is_a_paper(path: Path) -> bool:
    with suppress(ReadError, OSError):
        return path.suffix.lower() == ".pdf" or len(paper_grids(path)) > 1
    return False


def _lone_excerpt(shape: Shape, parts: Sequence[CaseChecks]) -> Excerpt:
    """A table with no others beside it is the first of its file, whatever its paper calls it."""
    case, grid = parts[0].verdict.case, shape.table.grid
    place = f"{(parts[0].table or 0) + 1} of {len(case.shapes)}" if case.shapes[1:] else ""
    pasted = f"{case.name} ({shape.prefix or place})" if shape.prefix or place else case.name
    title = shape.file.name if shape.file else pasted
    title = f"Table {grid.number}" if grid.caption and grid.number != "1" else title
    return _excerpt(title, cover_table(read_table(grid), [shape]), parts)


def _excerpt(title: str, table: CoveredTable, parts: Sequence[CaseChecks]) -> Excerpt:
    caption = table.read.grid.caption or (parts[0].verdict.case.source if parts else "")
    return Excerpt(title, caption, parts, len(table.unchecked), bool(table.read.unreadable))
