"""Trace the numbers in a paper's running text to the cells and results that they restate.

Equal digits alone trace nothing. The sentence must name the row, the column or the table, and few
enough numbers must fit those words that chance would seldom give the digits.
"""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from repro.documents.prose.figures import Mention, usual_decimal_mark
from repro.documents.prose.prose import BARRIER, Prose
from repro.documents.prose.reading import read_prose
from repro.documents.prose.statements import Statement, statements
from repro.documents.tables.table import Cell, Heading, Role
from repro.paper.locate import Block, Found, Location, Outputs, PaperTable
from repro.paper.locate.chance import Density, chance_of_digits
from repro.paper.locate.labels import are_opposites, words
from repro.paper.locate.views import agree, half_unit
from repro.paper.text_rendered import RenderedText

_CHANCE_IN_TABLES, _CHANCE_IN_OUTPUTS = 0.02, 0.01
"""How often, at most, chance may give a number's digits among the cells that fit its words."""
_MOST_BESIDE = 8
"""So many other numbers of a sentence may bear one out."""
_SMALL_BLOCK = 200
"""A larger block of the outputs is not searched for the numbers of the text."""
_REACH = 900
"""A cross-reference this many characters before a number, in its paragraph, bears on it."""
_TOPIC = 300
"""A label this many characters before a number admits its cell, but is no evidence for it."""
_REFERENCE = re.compile(r"\b(?:Tables?|Tab\.) ((?:[A-Z]{1,2}[ .-]?)?\d+(?:\.\d+)?|[IVX]+\b)")
_QUALIFIES = re.compile(
    r"(?i)\b(errors?|deviations?|intervals?|bounds?|limits?|s\.?[de]|ci|[ptz]|signific\w+)\b|±"
)
"""Shows that a sentence speaks of what qualifies an estimate."""
_COMMON = "the and for with that this from are was were not all per its has have our than which"
_UNTELLING = frozenset(f"{_COMMON} table panel model column value number total percent".split())
_SYNONYMS = {
    "avera": "mean",
    "sd": "devia",
    "std": "devia",
    "se": "error",
    "n": "obser",
    "count": "obser",
    "lowes": "min",
    "minim": "min",
    "highe": "max",
    "maxim": "max",
    "women": "femal",
}


class TextNumber(NamedTuple):
    """A number that the text states."""

    printed: str
    sentence: str
    line: int
    start: int
    """Its offset in the paper's prose."""
    cell: Cell
    """The number as a cell, to be held to `found`."""
    restates: tuple[PaperTable, Cell] | None = None
    """The cell of a table whose result it takes."""
    found: Found | None = None
    """The output's number, if it restates no cell."""


class _Source(NamedTuple):
    """A cell that the text may restate."""

    value: float
    cell: Cell
    holder: PaperTable | Block
    stems: frozenset[str]


class _Sources:
    """Cells, by their sizes and by the words of their labels."""

    def __init__(self, cells: Iterable[tuple[PaperTable | Block, Cell]]) -> None:
        self._all = sorted(
            (
                _Source(abs(float(cell.printed)), cell, holder, _label_stems(cell.row, cell.column))
                for holder, cell in cells
                if not cell.bound
            ),
            key=lambda source: source.value,
        )
        self._values = [source.value for source in self._all]
        self.density = Density(self._values)
        self.sizes = Counter(source.holder for source in self._all)
        self._by_stem: dict[str, list[_Source]] = defaultdict(list)
        for source in self._all:
            for stem in source.stems:
                self._by_stem[stem].append(source)

    def rounding_to(
        self, number: Cell, scales: Sequence[Decimal]
    ) -> Iterator[tuple[_Source, Decimal]]:
        """Yield the cells that round to a number of the text, each with the change of unit."""
        size, half = abs(float(number.printed)), half_unit(number.printed)
        for scale in scales:
            low, high = ((size + end * half * 1.001) / float(scale) for end in (-1, 1))
            for source in self._all[
                bisect_left(self._values, low) : bisect_left(self._values, high)
            ]:
                is_fine = half_unit(source.cell.printed) * float(scale) <= half * 1.001
                if (
                    is_fine
                    and not (source.cell.unit == "%" and scale != 1)
                    and agree(number, source.cell, scale)
                ):
                    yield source, scale

    def count(self, stems: frozenset[str], holders: set[PaperTable] | None) -> int:
        """Count the cells that have all these words, in some tables or in all."""
        if not stems:
            return sum(self.sizes[holder] for holder in holders or self.sizes)
        return sum(
            stems <= source.stems and (holders is None or source.holder in holders)
            for source in min((self._by_stem[stem] for stem in stems), key=len)
        )

    def chance(self, number: Cell, scale: Decimal) -> float:
        """Return the chance that one of the cells has a number's digits."""
        printed = str(Decimal(number.printed).scaleb(-scale.adjusted()))
        return max(self.density.of(printed), chance_of_digits(printed) / 4)


def trace_text(
    paper: Path | Prose,
    tables: Sequence[PaperTable],
    locations: Sequence[Location],
    outputs: Outputs,
) -> list[TextNumber]:
    """List the numbers that a paper's text states, each with what it restates if that is clear.

    Args:
        paper: The paper's file, or its text.
        tables: The tables of all the paper's files.
        locations: Where each of them was found.
        outputs: What the run left.

    Raises:
        ReadError: If the file cannot be read.
    """
    prose = paper if isinstance(paper, Prose) else read_prose(paper)
    tracer = _Tracer(prose, tables, locations, outputs)
    return [number for each in statements(prose) for number in tracer.trace(each)]


class _Tracer:
    def __init__(
        self,
        prose: Prose,
        tables: Sequence[PaperTable],
        locations: Sequence[Location],
        outputs: Outputs,
    ) -> None:
        self._prose, self._tables = prose, tables
        self._mark = usual_decimal_mark(prose.figures)
        self._found = {table: at.found for table, at in zip(tables, locations, strict=True)}
        self._cells = _Sources((table, cell) for table in tables for cell in table.table.cells)
        small = (block for block in outputs.blocks if len(block.cells) <= _SMALL_BLOCK)
        self._results = _Sources((block, cell) for block in small for cell in block.cells)
        self._rendered = RenderedText(prose, outputs.documents)

    def trace(self, statement: Statement) -> Iterator[TextNumber]:
        """Yield the numbers of one sentence."""
        sentence = " ".join(self._prose.text[statement.start : statement.end].split())
        cells = {figure: _as_cell(figure, self._mark) for figure in statement.figures}
        fits = {
            figure: list(self._cells.rounding_to(cell, _scales(figure))) if cell else []
            for figure, cell in cells.items()
        }
        named = self._named_tables(statement)
        for figure, cell in cells.items():
            if cell is None:
                continue
            line = self._prose.paragraph_at(figure.start).line
            number = TextNumber(cell.printed, sentence, line, figure.start, cell)
            if cell.bound:
                yield number
            elif found := self._rendered.counterpart(figure):
                yield number._replace(found=found)
            else:
                others = [(cells[f], fit) for f, fit in fits.items() if f != figure and fit]
                best = self._best_cells(number, fits[figure], named, others)
                yield self._restating(number, best) if best else self._in_outputs(number, figure)

    def _named_tables(self, statement: Statement) -> set[PaperTable]:
        """Return the tables that a sentence names, or else the last one that its paragraph does."""
        text, (start, end, _) = self._prose.text, statement
        opening = max(text.rfind("\n", 0, start + 1), text.rfind(BARRIER, 0, start + 1))
        before = _REFERENCE.findall(text, max(opening, start - _REACH, 0), start)
        ids = {_plain(each) for each in _REFERENCE.findall(text, start, end) or before[-1:]}
        return {table for table in self._tables if _plain(table.id) in ids}

    def _best_cells(
        self,
        number: TextNumber,
        fits: Sequence[tuple[_Source, Decimal]],
        named: set[PaperTable],
        others: Sequence[tuple[Cell | None, Sequence[tuple[_Source, Decimal]]]],
    ) -> list[tuple[_Source, Decimal]]:
        """Return the cells that the sentence bears out best, if it bears out any well enough."""
        stems, chances = _stems(number.sentence), []
        earlier = _stems(self._prose.text[max(number.start - _TOPIC, 0) : number.start])
        for source, scale in fits:
            assert isinstance(source.holder, PaperTable)
            shared, holders = source.stems & stems, named if source.holder in named else None
            has_caption = len(_stems(source.holder.table.grid.caption) & stems) > 1
            labels = " ".join(source.cell.row.labels + source.cell.column.labels)
            is_topic = bool(source.stems & earlier)
            if not (shared or holders or has_caption or is_topic) or are_opposites(
                labels, number.sentence
            ):
                continue
            count = self._cells.count(shared, holders or ({source.holder} if has_caption else None))
            chance = (
                count * self._cells.chance(number.cell, scale) * (3 if named and not holders else 1)
            )
            beside = {c.printed: (c, fit) for c, fit in others if c and c.printed != number.printed}
            if not _has_role(source, number.sentence, [fit for _, fit in beside.values()]):
                continue
            chance *= _chance_of_some([self._chance_beside(source, *b) for b in beside.values()])
            chances.append((chance, source, scale))
        least = min((chance for chance, _, _ in chances), default=math.inf)
        if least > _CHANCE_IN_TABLES or _is_round(number.printed):
            return []
        return [(source, scale) for chance, source, scale in chances if chance <= 3 * least]

    def _chance_beside(
        self, source: _Source, number: Cell, fits: Sequence[tuple[_Source, Decimal]]
    ) -> float:
        """Return the chance that another number of the sentence is in the same row or column."""
        table, chance = source.holder.table, 1.0
        for other, scale in fits:
            row, column = other.cell.row == source.cell.row, other.cell.column == source.cell.column
            if other.holder is source.holder and (row or column):
                places = 2 if row and column else len(table.columns) + len(table.rows)
                chance = min(chance, 2 * places * self._cells.chance(number, scale))
        return chance

    def _restating(self, number: TextNumber, best: Sequence[tuple[_Source, Decimal]]) -> TextNumber:
        """Tie a number to the cell that it restates. Of equally likely cells, the worst counts."""

        def standing(fit: tuple[_Source, Decimal]) -> int:
            assert isinstance(fit[0].holder, PaperTable)
            found = self._found[fit[0].holder].get(fit[0].cell)
            return 1 if not found else 2 if agree(fit[0].cell, found.cell, found.scale) else 0

        source, scale = min(best, key=standing)
        assert isinstance(source.holder, PaperTable)
        found = self._found[source.holder].get(source.cell)
        if found:
            held = found._replace(scale=found.scale * scale, stars=None, p_value=None)
            # The text has fewer digits, so it can miss where the cell agrees, or the reverse.
            if agree(number.cell, held.cell, held.scale) != agree(
                source.cell, found.cell, found.scale
            ):
                return number._replace(found=held)
        return number._replace(restates=(source.holder, source.cell))

    def _in_outputs(self, number: TextNumber, figure: Mention) -> TextNumber:
        """Tie a number to a result whose label stands in the words around it."""
        near = _stems(self._prose.text[max(figure.start - 70, 0) : figure.end + 30])
        near &= (stems := _stems(number.sentence))
        scales = [] if _is_round(number.printed) else _scales(figure)
        for source, scale in self._results.rounding_to(number.cell, scales):
            own = _label_stems(source.cell.row)
            if own and 2 * len(own & stems) >= len(own) and own & near - set(_SYNONYMS.values()):
                count = self._results.count(source.stems & near, None)
                if count * self._results.chance(number.cell, scale) <= _CHANCE_IN_OUTPUTS:
                    assert isinstance(source.holder, Block)
                    return number._replace(found=Found(source.holder, source.cell, "label", scale))
        return number


def _has_role(
    source: _Source, sentence: str, beside: Iterable[Sequence[tuple[_Source, Decimal]]]
) -> bool:
    """Say whether a sentence may state a cell that only qualifies an estimate.

    It must speak of errors or intervals, or have another number of the same row and column.
    """
    if source.cell.role is Role.ESTIMATE or source.cell.role.is_unknown:
        return True
    place = source.holder, source.cell.row, source.cell.column
    others = (other for fits in beside for other, _ in fits)
    return bool(_QUALIFIES.search(sentence)) or any(
        (other.holder, other.cell.row, other.cell.column) == place for other in others
    )


def _chance_of_some(chances: Sequence[float]) -> float:
    """Return the chance of the best few of some coincidences. The more there are, the likelier."""
    ordered = sorted(chances)
    counts = range(min(len(ordered), _MOST_BESIDE) + 1)
    return min(math.comb(len(ordered), count) * math.prod(ordered[:count]) for count in counts)


def _as_cell(figure: Mention, mark: str) -> Cell | None:
    readings = figure.readings()
    printed = readings.get(mark) or next(iter(readings.values()), None)
    if printed is None:
        return None
    blank, unit = Heading((), ""), "%" if figure.is_percent else ""
    return Cell(blank, blank, Role.ESTIMATE, printed, 0, (0, 0), unit, figure.bound)


def _is_round(printed: str) -> bool:
    """Say whether a number has one digit that tells anything, as 0.5 and 70 have."""
    return (
        len((printed if "." in printed else printed.rstrip("0")).lstrip("-0.").replace(".", "")) < 2
    )


def _scales(figure: Mention) -> list[Decimal]:
    """List what a cell may be multiplied by to give a number: 71% may restate 71 or 0.71."""
    if figure.is_percent:
        return [Decimal(1), Decimal(100)]
    return [Decimal(1), Decimal(1).scaleb(-figure.magnitude)][: 2 if figure.magnitude else 1]


def _label_stems(*headings: Heading) -> frozenset[str]:
    return _stems(" ".join(label for heading in headings for label in heading.labels))


@lru_cache(maxsize=65_536)
def _stems(text: str) -> frozenset[str]:
    """Return the first letters of each word that tells something."""
    text = re.sub(r"(?i)\bp[ .-]?values?\b|\bp(?= ?[=<]|$)", "pvalue", text)
    kept = (word for word in words(text) if word.isalpha() and word not in _UNTELLING)
    stems = (word.removesuffix("s")[:5] if len(word) > 3 else word for word in kept)
    return frozenset(_SYNONYMS.get(s, s) for s in stems if len(s) > 2 or s in _SYNONYMS)


def _plain(number: str) -> str:
    return re.sub(r"\W", "", number).lower()
