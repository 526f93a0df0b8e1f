"""Read all that a run left into named blocks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from repro.documents.numbers import is_number
from repro.documents.reading import read_grids
from repro.documents.tables.cells import NoNumbers, to_table
from repro.documents.tables.table import Table
from repro.harness.collecting import collection_paused
from repro.harness.errors import ResultError
from repro.harness.results.outputs import Output, read_output
from repro.harness.results.values import Value
from repro.paper.locate.blocks import Block, Outputs
from repro.paper.locate.named import tables_of_values, widened
from repro.readers.text import ReadError

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".pdf")
MAX_DATA_BYTES = 500_000
"""A larger file of delimited text or JSON is taken for a data set, and is not searched."""
_DOCUMENTS = (".md", ".tex", ".html", ".docx", ".pdf")
_DATA = (".csv", ".tsv", ".tab", ".dat", ".json", ".jsonl")
_PROGRAMS = ".py .r .do .ado .jl .m .sas .sh .rmd .qmd .rnw .pyc .js .css .map"
_TYPESETTING = ".aux .toc .lof .lot .bbl .blg .bib .bst .cls .sty .fls .ttf .woff .woff2 .eot"
_DRAWINGS = ".svg .eps .ps .emf .wmf .gph"
_NO_RESULTS = frozenset(f"{_PROGRAMS} {_TYPESETTING} {_DRAWINGS}".split())
_LEAST_NUMBERS = 2
"""A grid with fewer numbers that makes no table was only text, and is not listed."""
_NAME_LENGTH = 70


@collection_paused()
def read_outputs(files: Mapping[str, Path], returned: Mapping[str, Value] | None = None) -> Outputs:
    """Read every file into blocks. A file that cannot be read is listed, and spoils no other.

    Args:
        files: Each file, under the name that the spec and the reports give it.
        returned: What a function returned, by flat names. Its blocks are in the file `result`.
    """
    blocks = named_blocks("result", tables_of_values(returned or {}))
    unread, images = {}, {}
    for name, path in files.items():
        suffix = path.suffix.lower()
        if suffix in IMAGES:
            images[name] = path
        if suffix in _NO_RESULTS or (suffix in IMAGES and suffix != ".pdf"):
            continue
        try:
            tables, faults = _tables(path)
        except (ReadError, ResultError, OSError) as error:
            tables, faults = [], [str(error)]
        blocks += named_blocks(name, tables)
        if faults and suffix != ".pdf":
            more = f" (and {len(faults) - 1} more tables)" if faults[1:] else ""
            unread[name] = faults[0] + more
    documents = {name: path for name, path in files.items() if path.suffix.lower() in _DOCUMENTS}
    return Outputs(tuple(blocks), unread, images, documents)


def _tables(path: Path) -> tuple[list[Table], list[str]]:
    """Return the tables of a file, and why each of the others could not be read."""
    size, suffix = path.stat().st_size, path.suffix.lower()
    if not size:
        return [], []
    if suffix in _DATA and size > MAX_DATA_BYTES:
        raise ReadError(f"it has over {MAX_DATA_BYTES:,} bytes, so it was taken for a data set")
    if suffix in (".json", ".jsonl"):
        values = read_output(Output("json", path.name), str(path)).values
        return tables_of_values(values, skip=1), []
    tables, faults = [], []
    for grid in read_grids(path):
        try:
            tables.append(widened(to_table(grid)))
        except NoNumbers:
            continue
        except ReadError as error:
            boxes = (box for row in grid.rows for box in row.boxes)
            if grid.unreadable or sum(is_number(box.text) for box in boxes) >= _LEAST_NUMBERS:
                faults.append(f"the table at line {grid.lines[0]}: {error}")
    return tables, faults


def named_blocks(file: str, tables: Sequence[Table]) -> list[Block]:
    """Name the tables of a file by their titles, so that a name outlasts a change of values."""
    seen: Counter[str] = Counter()
    blocks = []
    for table in tables:
        title = table.grid.caption or table.grid.label or ", ".join(c.name for c in table.columns)
        title = " ".join(title.split())[:_NAME_LENGTH].strip() or "table"
        seen[title] += 1
        blocks.append(Block(file, title if seen[title] == 1 else f"{title} #{seen[title]}", table))
    return blocks
