"""Search the outputs for the cells of all a paper's tables.

The steps go from the surest evidence to the weakest, and a cell stays where it was first placed:

1. A block that the table's number or caption names, and whose labels are the table's.
2. Blocks whose numbers agree beyond chance, column by column, the best first.
3. The other columns of those blocks, which their labels or their order place.
4. A block that alone has the table's labels.
5. Rows that were printed beside each column's fit.
6. Rows that come from many small blocks, which together are beyond chance.

Last, columns, rows and tables that were placed at each other's results are put right, and so are
those whose words name an output that no table shows. A number that two formats of one output
disagree on is left not found.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repro.documents.tables.table import Cell
from repro.paper.locate.blocks import Basis, PaperTable
from repro.paper.locate.crossing import uncross
from repro.paper.locate.index import SCALES, Index
from repro.paper.locate.labels import statistic
from repro.paper.locate.matching import MOSTLY, Match, Placed
from repro.paper.locate.neighbours import place_neighbours
from repro.paper.locate.other_formats import doubt_other_formats
from repro.paper.locate.pieces import is_piece, place_pieces
from repro.paper.locate.table_search import Glossary, Settled, TableSearch
from repro.paper.locate.twins import doubt_twins

_REUSED = 0.9
"""An output that another table explains serves again only if this share of the numbers agree."""

_Owners = dict[tuple[str, str, str], TableSearch]
"""The table that explains a number of the outputs. A file's twins have the same keys."""


class _Column(NamedTuple):
    """One column of a match, with its errors. In a view across, it is a row."""

    search: TableSearch
    match: Match
    placed: list[Placed]
    basis: Basis
    log_chance: float

    @property
    def share(self) -> float:
        """The share of its numbers that agree."""
        return sum(each.agrees for each in self.placed) / len(self.placed)

    @property
    def is_borne_out(self) -> bool:
        """Whether half its numbers agree, or half its estimates. Fewer may be a sister model's."""
        estimates = [each.agrees for each in self.placed if not each.ours.cell.suffix]
        return self.share >= 0.5 or 2 * sum(estimates) >= len(estimates) > 1

    @property
    def may_be_pieces(self) -> bool:
        """Whether it takes one row from each of many small blocks, whose others may serve too."""
        blocks = [block for each in self.placed if (block := each.theirs.block)]
        is_stack = self.match.comparison.output.is_stack
        return is_stack and all(is_piece(block) and block.table.rows[1:] for block in blocks)

    @property
    def merit(self) -> tuple[bool, int, bool, float]:
        is_whole = not self.match.comparison.output.is_stack
        net = sum(1 if each.agrees else -1 for each in self.placed)
        return is_whole, net, self.match.block in self.search.named, -self.log_chance


def search(
    tables: Sequence[PaperTable], index: Index, settled: Sequence[Settled]
) -> list[TableSearch]:
    """Search for each table's cells, but for those that are `settled` by the spec."""
    glossary = Glossary()
    searches = [
        TableSearch(table, cells, index, glossary, len(tables))
        for table, cells in zip(tables, settled, strict=True)
    ]
    owners = {_key(at.cell): each for each in searches for at in each.placements.values()}
    labelled = {each: each.label_matches() for each in searches}
    _place_all((c for each in searches for c in _named(each, labelled[each])), owners, sure=True)
    for each in searches:
        each.tried += labelled[each]
        each.try_values(labelled[each])
        each.try_fits_together()
        each.try_groups()
    for each in searches:
        each.try_again()
    columns = [c for each in searches for found in each.completed() for c in _columns(each, *found)]
    _place_found((column for column in columns if not column.may_be_pieces), owners)
    for each in searches:
        _place_all(_only_labelled(each, owners), owners)
    place_neighbours(searches, index.blocks)
    place_pieces(searches, index.blocks)
    _place_found((column for column in columns if column.may_be_pieces), owners)
    uncross(searches)
    doubt_twins(searches, index.blocks)
    for each in searches:
        doubt_other_formats(each)
    return searches


def _place_found(columns: Iterable[_Column], owners: _Owners) -> None:
    """Place the columns that values bear out, and then the other columns of their blocks."""
    placed = _place_all((column for column in columns if column.is_borne_out), owners)
    matches = dict.fromkeys((c.search, c.match, c.basis) for c in placed if c.search.open)
    _place_all((column for found in matches for column in _other_columns(*found)), owners)


def _key(cell: Cell) -> tuple[str, str, str]:
    return cell.row.name, cell.column_name, cell.printed


def _other_columns(search: TableSearch, match: Match, basis: Basis) -> list[_Column]:
    """Return the columns of a located block that can be placed.

    One shared column does not make two tables one, so order alone places the others only if a
    third of all are borne out.
    """
    whole = match.with_all_series().with_all_items()
    columns, alike = _columns(search, whole, basis), whole.comparison.series.alike
    if match.block in search.named or 3 * sum(c.is_borne_out for c in columns) >= len(columns):
        return columns
    return [c for c in columns if alike[(j := c.placed[0].place[1]), whole.series[j]]]


def _columns(search: TableSearch, match: Match, basis: Basis, chance: float = 0) -> list[_Column]:
    return [_Column(search, match, placed, basis, chance) for placed in match.columns()]


def _named(search: TableSearch, labelled: Sequence[Match]) -> Iterable[_Column]:
    for match in labelled:
        if match.block in search.named and match.is_labelled:
            yield from _columns(search, _in_best_unit(search, match), "label")


def _only_labelled(search: TableSearch, owners: _Owners) -> list[_Column]:
    """Return the columns of the one block that has a table's labels, and that nothing explains."""
    matches = [m for m in search.label_matches() if _is_spare_twin(search, m, owners)]
    matches = [_in_best_unit(search, match) for match in matches]
    agreeing = [m for m in matches if m.agrees_throughout]
    different = {tuple(each.theirs.cell.printed for each in m.placed) for m in matches}
    if not agreeing and len(different) != 1:
        return []
    return _columns(search, (agreeing or matches)[0], "label")


def _is_spare_twin(search: TableSearch, match: Match, owners: _Owners) -> bool:
    """Say whether a block that nothing else explains has the labels of a table, and few others."""
    fresh = [each.theirs.cell for each in match.placed if each.ours.cell in search.open]
    if len(fresh) < max(2, MOSTLY * len(match.placed)) or not match.is_labelled:
        return False
    if any(_key(cell) in owners or id(cell) in search.used for cell in fresh):
        return False
    if match.block in search.named or match.agrees_throughout:
        return True
    comparison = match.comparison
    theirs = [labels for labels in comparison.output.items.labels if not statistic(labels)]
    has_headings = any(comparison.series.alike[pair] for pair in match.series.items())
    is_single = len(set(comparison.paper.series.names)) == 1
    is_borne_out = 2 * sum(each.agrees for each in match.placed) > len(match.placed)
    return (
        match.like_labels >= 2
        and len(match.items) >= MOSTLY * len(theirs)
        and (has_headings or is_single or is_borne_out)
    )


def _in_best_unit(search: TableSearch, match: Match) -> Match:
    """Return a match by labels in the unit in which most of its numbers agree."""
    old = match.comparison
    scaled = [
        Match(search.compare(old.paper, old.output, scale), match.items, match.series)
        for scale in SCALES
    ]
    return max(scaled, key=lambda m: m.telling_hits - (m.comparison.scale != 1))


def _place_all(columns: Iterable[_Column], owners: _Owners, *, sure: bool = False) -> list[_Column]:
    """Place the best columns first, and return those that were placed."""
    accepted = []
    for column in sorted(columns, key=lambda column: column.merit, reverse=True):
        fresh = [each for each in column.placed if each.ours.cell in column.search.open]
        if not fresh or (not sure and _is_sister(column, fresh, owners)):
            continue
        accepted.append(column)
        for each in fresh:
            column.search.place(each.ours.cell, column.match.placement(each, column.basis))
        if column.is_borne_out:
            for each in fresh:
                owners.setdefault(_key(each.theirs.cell), column.search)
    return accepted


def _is_sister(column: _Column, fresh: list[Placed], owners: _Owners) -> bool:
    """Say whether a column only resembles the paper's, going by what is placed already."""
    search, block = column.search, column.match.block
    if 2 * sum(id(each.theirs.cell) in search.used for each in fresh) > len(fresh):
        return True
    misses_elsewhere = sum(
        not each.agrees and at.block is not each.theirs.block
        for each in column.placed
        if (at := search.placements.get(each.ours.cell))
    )
    if misses_elsewhere > (1 - _REUSED) * len(column.placed):
        return True
    if 2 * sum(owners.get(_key(e.theirs.cell), search) is not search for e in fresh) <= len(fresh):
        return False
    has_own = block and any(other.row_names == block.row_names for other in search.named)
    return column.share < _REUSED or bool(has_own and block not in search.named)
