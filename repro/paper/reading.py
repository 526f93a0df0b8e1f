"""Read a paper's tables and text, and list the tables that its numbering shows to be missing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from repro.documents.numbers import is_number
from repro.documents.prose.prose import Prose
from repro.documents.prose.reading import read_prose
from repro.documents.reading import read_grids
from repro.documents.tables.cells import NoNumbers, to_table
from repro.documents.tables.grid import Grid
from repro.documents.tables.table import Table
from repro.paper.unbuilt import unbuilt_tables
from repro.readers.text import ReadError

_PLAIN_TEXT = (".md", ".markdown", ".rmd", ".qmd", ".txt", ".rst", ".html", ".htm", "")
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
_MARKED_TABLE = re.compile(rb"<table[\s>]|-:? ?\| ?:?-|\\begin\{tabular", re.IGNORECASE)
_MOST_BYTES = 20_000_000
_ROMAN = [
    tens + ones
    for tens in ("", "X", "XX", "XXX")
    for ones in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]
_NUMBERED = re.compile(r"(?P<series>(?:[A-Z]{1,3}[ .-]?)?(?:\d+\.)*)(?P<count>\d{1,2})[A-Za-z]?")
_ID = r"(?:(?:[A-Z]{1,3}[ .-]?)?\d{1,2}(?:\.\d{1,2})*|[IVX]+)(?![\d%])(?:[a-z]|\b)"
_CITATION = re.compile(
    rf"\b(?i:tables?) (?P<ids>{_ID}(?:(?:, |,? and |,? or | ?[-–&] ?){_ID})*)"
    r"(?P<elsewhere> (?:of|in|from) (?!Section|Panel|Col)"
    r"(?:[A-Z\[]|the (?:orig|main|onl|app|supp))| [Rr]eplication\b)?"
)
_CITED_WORK = re.compile(
    r"(?:(?:19|20)\d\d[a-z]?\)?(?:['’]s)?[,;:]?|[Tt]heir|original|[Rr]eplication of) \(?$"
)


class ReadTable(NamedTuple):
    """One table of a paper. Without `table` it is either unreadable or all words."""

    grid: Grid
    table: Table | None = None
    unreadable: str = ""

    @property
    def id(self) -> str:
        return self.grid.number


@dataclass(frozen=True)
class Paper:
    """One file of a paper."""

    name: str
    path: Path
    tables: Sequence[ReadTable]
    prose: Prose | None = None
    fault: str = ""
    """Why the file, or its running text, cannot be read."""

    @property
    def files(self) -> set[Path]:
        """The file and all that it includes, as resolved paths."""
        return {self.path.resolve(), *(self.prose.files if self.prose else ())}


def read_papers(files: Sequence[tuple[str, Path]]) -> list[Paper]:
    """Read the files of one paper, each under its name. A file that cannot be read has a `fault`.

    A table that none of them has, though their numbering or their text shows that it exists, is
    listed as unreadable.
    """
    papers = [_read_paper(name, path) for name, path in files]
    known = {place for paper in papers for place in _places(paper)}
    return [_with_missing(paper, known) for paper in papers]


def _read_paper(name: str, path: Path) -> Paper:
    try:
        grids = paper_grids(path)
        tables = [read_table(grid) for grid in grids + unbuilt_tables(path, grids)]
    except (ReadError, OSError) as error:
        return Paper(name, path, (), fault=str(error))
    try:
        prose = None if path.suffix.lower() in _SHEETS else read_prose(path)
    except ReadError as error:
        return Paper(name, path, tables, fault=str(error))
    return Paper(name, path, tables, prose)


def paper_grids(path: Path) -> list[Grid]:
    """List a paper's tables. Prose is never taken for one, though it has commas and gaps."""
    grids = read_grids(path)
    if path.suffix.lower() == ".pdf":  # Output under a table's caption is read as that table.
        grids = [grid for grid in grids if not grid.is_embedded_output]
    if path.suffix.lower() in _PLAIN_TEXT:
        with path.open("rb") as file:
            if not _MARKED_TABLE.search(file.read(_MOST_BYTES)):
                grids = [grid for grid in grids if grid.caption or grid.delimiter == "|"]
    return [g for g in grids if g.caption or g.label or g.unreadable or _has_numbers(g)]


def _has_numbers(grid: Grid) -> bool:
    rows = (row for row in grid.rows if not row.unsplit)
    return any(is_number(box.text) for row in rows for box in row.boxes if box.column)


def read_table(grid: Grid) -> ReadTable:
    """Read a grid's cells, or say why that cannot be done."""
    try:
        return ReadTable(grid, to_table(grid))
    except NoNumbers:
        return ReadTable(grid)
    except ReadError as error:
        return ReadTable(grid, unreadable=str(error))


class _Place(NamedTuple):
    """A table's place in the numbering: `A3` is the third of the series `A`."""

    series: str
    count_in_series: int


def _place(table_id: str) -> _Place | None:
    if table_id and table_id in _ROMAN:
        return _Place("roman", _ROMAN.index(table_id))
    found = _NUMBERED.fullmatch(table_id)
    return _Place(_series(found["series"]), int(found["count"])) if found else None


def _series(start: str) -> str:
    return re.sub(r"(?<=[A-Z])[ .-]", "", start)


def _places(paper: Paper) -> Iterator[_Place]:
    return filter(None, (_place(table.id) for table in paper.tables))


def _with_missing(paper: Paper, known: set[_Place]) -> Paper:
    """Add the tables that are missing from this file's series, and add them to `known`."""
    spelling = {place.series: t.id for t in paper.tables if (place := _place(t.id))}
    if not known:  # Every table may be a picture.
        spelling = {"": "1", "roman": "I"}
    cited = set(_cited(paper.prose.text)) if paper.prose else set()
    last: dict[str, int] = defaultdict(int)
    for place in _places(paper):
        last[place.series] = max(last[place.series], place.count_in_series)
    tables = list(paper.tables)
    for series, example in spelling.items():
        while _Place(series, last[series] + 1) in cited:
            last[series] += 1
        for place in (_Place(series, count) for count in range(1, last[series] + 1)):
            if place not in known:
                known.add(place)
                _insert(tables, place, example, place in cited)
    return replace(paper, tables=tables)


def _cited(text: str) -> Iterator[_Place]:
    """Yield the tables that a text refers to, other than those of another work."""
    for found in _CITATION.finditer(text):
        before = text[max(found.start() - 16, 0) : found.start()]
        if not found["elsewhere"] and not _CITED_WORK.search(before):
            yield from filter(None, map(_place, re.findall(_ID, found["ids"])))


def _insert(tables: list[ReadTable], place: _Place, example: str, is_cited: bool) -> None:
    """Put a missing table before the next of its series, and spell its number like `example`."""
    series, count = place
    numbered = _NUMBERED.fullmatch(example)
    table_id = f"{numbered['series']}{count}" if numbered else _ROMAN[count]
    evidence = "the text refers to it" if is_cited else "the numbering skips it"
    reason = f"{evidence}, but no such table was found; it may be a picture, or in another file"
    places = [_place(table.id) for table in tables]
    own = [(index, other) for index, other in enumerate(places) if other and other[0] == series]
    end = own[-1][0] + 1 if own else len(tables)
    position = next((index for index, other in own if other > place), end)
    tables.insert(position, ReadTable(Grid((), number=table_id), unreadable=reason))
