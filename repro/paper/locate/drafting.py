"""Sum up the places that a search found as few lines of `located`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal

from repro.documents.tables.table import Cell, Table
from repro.harness.spec.located import Link
from repro.paper.locate.blocks import Block
from repro.paper.locate.labels import SAME_INNERMOST, likeness
from repro.paper.locate.links import follow
from repro.paper.locate.search import Placement

_Names = dict[str, str]
_Series = dict[tuple[str, str], _Names]
"""The items of each series, all as the paper's names with the block's."""


def draft_links(table: Table, placements: Mapping[Cell, Placement]) -> Iterator[tuple[Link, Block]]:
    """Yield a line for each block, or several where one map of rows does not serve all columns."""
    groups: dict[tuple[Block, Decimal, bool, bool], _Series] = defaultdict(
        lambda: defaultdict(dict)
    )
    for cell in table.cells:
        if (at := placements.get(cell)) and at.address:
            row, column, transposed, across = at.address
            series, item = (row, column) if across else (column, row)
            groups[at.block, at.scale, transposed, across][series][item[0]] = item[1]
    for (block, scale, transposed, across), group in groups.items():
        blank = Link(table.grid.number, block.file, block.name, scale=scale, transpose=transposed)
        lines: list[Link] = []
        for series, items in group.items():
            rows, columns = (dict([series]), items) if across else (items, dict([series]))
            _merge(lines, blank._replace(rows=rows, columns=columns), table, block, placements)
        for line in lines:
            yield _shortened(_with_words(line, table, block), table, block), block


def _merge(
    lines: list[Link], new: Link, table: Table, block: Block, placements: Mapping[Cell, Placement]
) -> None:
    """Add a series to the first line that can take it without placing any cell elsewhere."""
    for place, line in enumerate(lines):
        rows, columns = _joined(line.rows, new.rows), _joined(line.columns, new.columns)
        if rows and columns:
            merged = line._replace(rows=rows, columns=columns)
            if all(
                (at := placements.get(cell)) and at.cell is other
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
    for shorter in ({"rows": None, "columns": None}, {"rows": None}, {"columns": None}):
        if places(line := link._replace(**shorter)) == wanted:  # type: ignore[arg-type]
            return line
    return link
