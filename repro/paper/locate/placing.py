"""Place each cell of a paper's tables: by the spec's lines first, and then by a search."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from repro.documents.tables.table import Cell
from repro.harness.collecting import collection_paused
from repro.harness.errors import nearest
from repro.harness.spec.located import Link
from repro.paper.locate.blocks import (
    Basis,
    Block,
    Found,
    Location,
    Nearest,
    Outputs,
    PaperTable,
    Placement,
)
from repro.paper.locate.drafting import draft_links
from repro.paper.locate.index import Index
from repro.paper.locate.links import follow, follow_words
from repro.paper.locate.search import search
from repro.paper.locate.table_search import Settled, TableSearch

_Lines = list[tuple[Link, Block | None]]


@collection_paused()
def locate(
    tables: Sequence[PaperTable], outputs: Outputs, kept: Sequence[Link] = ()
) -> list[Location]:
    """Find the output's number for each cell of each table.

    Args:
        tables: The tables of all the files of a paper.
        outputs: What the run left.
        kept: The spec's lines. The cells that they name are not searched for.

    Returns:
        One location for each table, in the same order.
    """
    blocks = {(block.file, ""): block for block in outputs.blocks[::-1]}
    blocks |= {(block.file, block.name): block for block in outputs.blocks}
    given: list[_Lines] = [
        [
            (k, blocks.get((k.file, k.block)))
            for k in kept
            if k.table == t.id and k.paper in ("", t.paper)
        ]
        for t in tables
    ]
    settled = [_settled(table, lines) for table, lines in zip(tables, given, strict=True)]
    is_done = all(len(s) == len(set(t.table.cells)) for t, s in zip(tables, settled, strict=True))
    searches = search(tables, Index(() if is_done else outputs.blocks), settled)
    ids, files = Counter(t.id for t in tables), Counter(block.file for block in outputs.blocks)
    locations = []
    for each, lines in zip(searches, given, strict=True):
        table = each.table
        paper = table.paper if ids[table.id] > 1 else ""

        def drafted(
            places: Mapping[Cell, Placement], each: TableSearch = each, paper: str = paper
        ) -> _Lines:
            return [
                (link._replace(paper=paper, block=link.block * (files[link.file] > 1)), block)
                for link, block in draft_links(each.table.table, places)
            ]

        location = _location(table, lines + drafted(each.placements), each.placements)
        location.problems = tuple(_problems(table, lines, outputs))
        if near := each.nearest():
            (link, block), *_ = drafted(near[0])
            assert block
            location.nearest = Nearest(block, near[1], len(near[0]), link, each.doubt)
        locations.append(location)
    return locations


def _followed(table: PaperTable, lines: _Lines) -> dict[Cell, tuple[Link, Block, Cell] | None]:
    """Return each cell that lines name, with the first line whose block has it."""
    steps = [
        (step, link, block) for link, block in lines for step in follow(link, table.table, block)
    ]
    found: dict[Cell, tuple[Link, Block, Cell] | None] = {}
    named = {step.cell for step, _, _ in steps if not step.is_implied}
    for (cell, other, is_implied), link, block in steps:
        if not found.get(cell) and not (is_implied and cell in named):
            found[cell] = (link, block, other) if block and other else None
    return found


def _settled(table: PaperTable, lines: _Lines) -> Settled:
    return {
        cell: at and Placement(at[1], at[2], at[0].scale, "spec")
        for cell, at in _followed(table, lines).items()
    }


def _location(table: PaperTable, lines: _Lines, placements: Mapping[Cell, Placement]) -> Location:
    """Follow all of a table's lines, so that a later check finds exactly what this one does."""
    location = Location(links=tuple(link for link, _ in lines))
    for cell, at in _followed(table, lines).items():
        if at:
            link, block, other = at
            basis: Basis = placements[cell].basis if cell in placements else "label"
            stars = other.stars if block.has_stars else None
            p_value = (
                None if other.suffix else block.p_values.get((other.row.name, other.column.name))
            )
            location.found[cell] = Found(block, other, basis, link.scale, stars, p_value, link.band)
    for link, source in lines[::-1]:
        location.texts |= dict(follow_words(link, table.table, source)) if source else {}
    return location


def _problems(table: PaperTable, lines: _Lines, outputs: Outputs) -> Iterator[str]:
    """Yield what the spec's lines name, and the outputs or the paper do not have."""
    for link, block in lines:
        names = [other.name for other in outputs.blocks if other.file == link.file]
        if not names:
            why = outputs.unread.get(link.file, "the run left no such file, or it has no table")
            yield f"`located` names the file {link.file!r}, but {why}"
        elif block is None:
            yield f"{link.file} has no block {link.block!r}{nearest(link.block, names)}"
        elif not any(step.other for step in follow(link, table.table, block)):
            yield (
                f"the line for {link.file} places no cell of Table {table.id}; "
                "`repro table FILE` shows the names of the rows and columns of either"
            )
