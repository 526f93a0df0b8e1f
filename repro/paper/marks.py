"""Hold a table's stars and Yes/No cells to the output's, and stars to p-values by the legend."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from repro.documents.folding import fold
from repro.documents.numbers import yes_or_no
from repro.documents.tables.table import Cell, Role, Table, TextCell
from repro.harness.judge.verdict import Agreement
from repro.harness.results.names import CONSTANT, Name, is_fit_statistic
from repro.harness.results.values import printed
from repro.paper.ledger import LedgerEntry
from repro.paper.locate import Found

_NEVER_STARRED = 0.2
"""No convention gives a star to a larger two-sided p-value: this is 10% on one side."""
_ONE_SIDED = re.compile(r"\bone[- ](?:sided|tailed)", re.IGNORECASE)


class Significance(NamedTuple):
    """What an output says of one estimate's significance."""

    stars: int | None = None
    """None if it prints no stars."""
    levels: Sequence[float] = ()
    """Its own legend."""
    p_value: tuple[float, float] | None = None
    """The least and the most that the p-value may be."""
    found_in: str = ""


def significance_of(found: Found) -> Significance:
    """Collect the stars and the p-value that stand with a located estimate."""
    ends = None
    if found.p_value and found.p_value.unit != "%":
        value = printed(found.p_value.printed, bound=found.p_value.bound)
        ends = max(float(value.low), 0), min(float(value.high), 1)
    return Significance(found.stars, found.block.table.star_levels, ends, found.place)


def star_entries(table: Table, outputs: Mapping[Cell, Significance]) -> Iterator[LedgerEntry]:
    """Enter the stars of each estimate that has some, or that lacks some which the output has."""
    starred = [cell for cell in table.cells if cell.stars and cell.role is Role.ESTIMATE]
    if not starred and not table.star_levels:
        return
    rows, columns = {cell.row for cell in starred}, {cell.column for cell in starred}
    levels = () if _ONE_SIDED.search(_words_of(table)) else table.star_levels
    for cell in (cell for cell in table.cells if cell.role is Role.ESTIMATE):
        output = outputs.get(cell, Significance())
        result = _result(cell.stars, levels, output)
        if not cell.stars:
            # Papers leave the stars off their constants, and off whole columns such as of means.
            is_left_off = (starred and cell.column not in columns) or (
                cell.row not in rows and _is_no_coefficient(cell)
            )
            if result is not Agreement.DIFFERS:
                continue
            if is_left_off and (output.stars is None or output.levels):
                result = Agreement.INCONCLUSIVE
        labels = cell.row.labels, cell.column.labels, cell.name
        entry = LedgerEntry(_spelt(cell.stars), result, *labels, "stars", place=cell.place)
        yield entry._replace(output=_described(output), found_in=output.found_in)


def _words_of(table: Table) -> str:
    return " ".join([table.grid.caption, table.grid.notes, *(p.text for p in table.skipped)])


def _is_no_coefficient(cell: Cell) -> bool:
    names = [Name(side.labels[-1:]) for side in (cell.row, cell.column) if side.labels]
    return any(is_fit_statistic(name) or name.usual() == (CONSTANT,) for name in names)


def _result(stars: int, levels: Sequence[float], output: Significance) -> Agreement:
    """Compare by p-values where both sides' stars can be put in those terms, or else by count."""
    ours = _p_range(output)
    if output.stars is not None and (not output.levels or tuple(output.levels) == tuple(levels)):
        if output.stars == stars:
            return Agreement.AGREES
        if not (levels and output.p_value):
            return Agreement.DIFFERS
    if ours is None:
        return Agreement.INCONCLUSIVE
    if not levels or stars > len(levels):
        if stars and ours[0] > _NEVER_STARRED:
            return Agreement.DIFFERS
        return Agreement.AGREES if output.stars == stars else Agreement.INCONCLUSIVE
    low, high = _range_of_stars(stars, levels)
    if low <= ours[0] and ours[1] <= high:
        return Agreement.AGREES
    return Agreement.DIFFERS if ours[1] <= low or high <= ours[0] else Agreement.INCONCLUSIVE


def _p_range(output: Significance) -> tuple[float, float] | None:
    if output.p_value or output.stars is None or output.stars > len(output.levels):
        return output.p_value
    return _range_of_stars(output.stars, output.levels) if output.levels else None


def _range_of_stars(stars: int, levels: Sequence[float]) -> tuple[float, float]:
    edges = [1.0, *levels, 0.0]
    return edges[stars + 1], edges[stars]


def _spelt(stars: int) -> str:
    return "*" * stars or "no stars"


def _described(output: Significance) -> str:
    if output.p_value:
        low, high = output.p_value
        return f"p = {(low + high) / 2:.3g}" if low else f"p < {high:.3g}"
    return "" if output.stars is None else _spelt(output.stars)


def word_entries(table: Table, words: Mapping[TextCell, str]) -> Iterator[LedgerEntry]:
    """Enter each cell of words. Only a Yes or a No can differ from the output's."""
    for cell in table.texts:
        theirs, ours = yes_or_no(cell.text), yes_or_no(words.get(cell, ""))
        result = Agreement.INCONCLUSIVE
        if theirs and ours:
            result = Agreement.AGREES if ours == theirs else Agreement.DIFFERS
        elif fold(words.get(cell, "")) == fold(cell.text):
            result = Agreement.AGREES
        labels, kind = (
            (cell.row.labels, cell.column.labels, cell.name),
            "yes_no" if theirs else "words",
        )
        yield LedgerEntry(theirs or cell.text, result, *labels, kind, place=cell.place, output=ours)
