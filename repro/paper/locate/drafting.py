"""Sum up the places that a search found as few lines of `located`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import product

from repro.documents.tables.table import Cell, Table
from repro.harness.spec.located import Link
from repro.paper.locate.blocks import Block, Placement
from repro.paper.locate.labels import SAME_INNERMOST, likeness
from repro.paper.locate.links import follow

_Names = dict[str, str]
_Places = Mapping[Cell, Placement]


def draft_links(table: Table, placements: _Places) -> Iterator[tuple[Link, Block]]:
    """Yield a line for each block, or several where one map of rows does not serve all columns."""
    groups: dict[tuple[Block, Decimal], dict[Cell, Cell]] = defaultdict(dict)
    for cell in table.cells:
        if (at := placements.get(cell)) and at.basis != "spec":
            groups[at.block, at.scale][cell] = at.cell
    for (block, scale), pairs in groups.items():
        blank = Link(table.grid.number, block.file, block.name, scale=scale)
        best: list[Link] = []
        for transpose, across in product((False, True), repeat=2):
            lines: list[Link] = []
            for line in _series(blank._replace(transpose=transpose), across, pairs, block):
                _merge(lines, line, table, block, placements)
            if not best or len(lines) < len(best):
                best = lines
            if len(best) == 1:
                break
        for line in best:
            yield _shortened(_with_words(line, table, block), table, block), block


def _series(blank: Link, across: bool, pairs: Mapping[Cell, Cell], block: Block) -> Iterator[Link]:
    """Yield a line for each column of the paper in each role, or for each row if `across`."""
    series: dict[tuple[str, str], _Names] = defaultdict(dict)
    statistics = block.statistics if across == blank.transpose else {}
    for cell, other in sorted(pairs.items(), key=lambda pair: pair[1].row.name in statistics):
        ours = [cell.row.name, cell.column.name][:: -1 if across else 1]
        theirs = [other.row.name, other.column.name][:: 1 if across == blank.transpose else -1]
        key = ours[1] + cell.suffix, theirs[1] + other.suffix
        if other.row.name in statistics and not cell.suffix:  # It stands under any column.
            key = next((known for known in series if known[0] == key[0]), key)
        series[key][ours[0]] = theirs[0]
    for key, items in series.items():
        rows, columns = (dict([key]), items) if across else (items, dict([key]))
        yield blank._replace(rows=rows, columns=columns)


def _merge(lines: list[Link], new: Link, table: Table, block: Block, placements: _Places) -> None:
    """Add a series to the first line that can take it without placing any cell elsewhere."""
    for place, line in enumerate(lines):
        rows, columns = _joined(line.rows, new.rows), _joined(line.columns, new.columns)
        if rows and columns:
            merged = line._replace(rows=rows, columns=columns)
            if all(
                (at := placements.get(cell)) and at.cell is other and at.scale == line.scale
                for cell, other, is_implied in follow(merged, table, block)
                if other and not is_implied
            ):
                lines[place] = merged
                return
    lines.append(new)


def _joined(one: Mapping[str, str] | None, other: Mapping[str, str] | None) -> _Names | None:
    both = {**(one or {}), **(other or {})}
    return both if both.items() >= (one or {}).items() else None


def _with_words(link: Link, table: Table, block: Block) -> Link:
    """Add the rows of words, such as Yes and No, that have the same label in the block."""
    ours, theirs = (dict.fromkeys(text.row for text in t.texts) for t in (table, block.table))
    rows = {}
    for row in () if link.transpose else ours:
        fits = [other for other in theirs if likeness(row.labels, other.labels) >= SAME_INNERMOST]
        if len(fits) == 1 and all(cell.row != row for cell in table.cells):
            rows[row.name] = fits[0].name
    return link._replace(rows={**(link.rows or {}), **rows})


def _shortened(link: Link, table: Table, block: Block) -> Link:
    """Leave out each map of names that the line places the same cells without."""

    def places(line: Link) -> list[tuple[int, int]]:
        return [(id(cell), id(other)) for cell, other, _ in follow(line, table, block) if other]

    wanted = places(link)
    if places(line := link._replace(rows=None)) == wanted:
        link = line
    return line if places(line := link._replace(columns=None)) == wanted else link
