"""Place each cell of a paper's tables: by the spec's lines first, and then by a search."""

from collections.abc import Sequence

from repro.documents.pairing import pair_tables
from repro.documents.tables.table import Cell, Role
from repro.harness.spec.located import Link
from repro.paper.locate.blocks import Basis, Block, Found, Location, Outputs, PaperTable
from repro.paper.locate.links import follow, follow_words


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
    locations = [Location() for _ in tables]
    named = {f"{b.file}, {b.name}": b for b in outputs.blocks}
    pairings = pair_tables([t.table for t in tables], {n: b.table for n, b in named.items()})
    for table, location, pairing in zip(tables, locations, pairings, strict=True):
        own = [k for k in kept if k.table == table.id and k.paper in ("", table.paper)]
        for link in own:
            _add(location, table, link, blocks.get((link.file, link.block)), "spec")
        for pair in () if own else pairing.pairs:
            block = named[pair.output]
            rows, columns = ({k: v.name for k, v in m.items()} for m in (pair.rows, pair.columns))
            link = Link(table.id, block.file, block.name, columns, rows, transpose=pair.transposed)
            _add(location, table, link, block, "label")
    return locations


def _add(
    location: Location, table: PaperTable, link: Link, block: Block | None, basis: Basis
) -> None:
    location.links += (link,)
    if block is None:
        location.problems += (f"{link.file} has no block {link.block!r}",)
        return
    for cell, other in follow(link, table.table, block):
        if other and cell not in location.found:
            stars = other.stars if block.has_stars else None
            p_value = _p(block, other)
            location.found[cell] = Found(block, other, basis, link.scale, stars, p_value, link.band)
    location.texts |= dict(follow_words(link, table.table, block))


def _p(block: Block, cell: Cell) -> Cell | None:
    found = block.by_name.get((cell.row.name, cell.column.name + "_p"))
    return found if found and cell.role is Role.ESTIMATE else None
