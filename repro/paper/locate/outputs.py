"""Read all that a run left into named blocks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Grid
from repro.documents.tables.table import Table
from repro.harness.results.values import Value
from repro.paper.locate.blocks import Block, Outputs
from repro.paper.locate.named import tables_of_values
from repro.readers.text import ReadError

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".pdf")
_NAME_LENGTH = 70


def read_outputs(files: Mapping[str, Path], returned: Mapping[str, Value] | None = None) -> Outputs:
    """Read every file into blocks. A file that cannot be read is listed, and spoils no other.

    Args:
        files: Each file, under the name that the spec and the reports give it.
        returned: What a function returned, by flat names. Its blocks are in the file `result`.
    """
    blocks = named_blocks("result", tables_of_values(returned or {}))
    unread, images = {}, {}
    for name, path in files.items():
        if path.suffix.lower() in IMAGES:
            images[name] = path
            continue
        try:
            blocks += named_blocks(name, list(_tables(read_grids(path))))
        except (ReadError, OSError) as error:
            unread[name] = str(error)
    return Outputs(tuple(blocks), unread, images)


def _tables(grids: Sequence[Grid]) -> Iterator[Table]:
    for grid in grids:
        try:
            yield to_table(grid)
        except ReadError:
            continue


def named_blocks(file: str, tables: Sequence[Table]) -> list[Block]:
    """Name the tables of a file by their titles, so that a name outlasts a change of values."""
    seen: Counter[str] = Counter()
    blocks = []
    for table in tables:
        title = table.grid.caption or table.grid.label or ", ".join(c.name for c in table.columns)
        title = re.sub(r"\s+", " ", title)[:_NAME_LENGTH].strip() or "table"
        seen[title] += 1
        blocks.append(Block(file, title if seen[title] == 1 else f"{title} #{seen[title]}", table))
    return blocks
