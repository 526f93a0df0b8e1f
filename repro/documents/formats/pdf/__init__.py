"""The tables, the figures and the running text of a PDF, from the positions of its characters.

| Step | Modules |
|---|---|
| Read a page as upright sheets | `sheets`, from `characters`, `glyphs` and `drawings` |
| Put back the signs that its text lacks | `marks`, `dropped` |
| Read a scanned page | `scans`, from `segmentation` and `ocr` |
| Tell its lines apart | `lines`, `margins`, `captions`, `bodies` |
| Pair captions with what they name | `floats`, `figures` |
| Make a table's grid | `rows`, `gutters`, `spans`, `layout` |
| Read a program's output in a typewriter font | `printouts` |
| Put the rest in reading order | `passages` |
"""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from repro.documents.formats.pdf import ocr
from repro.documents.formats.pdf.figures import PdfFigure, find_figures
from repro.documents.formats.pdf.floats import Float, find_floats
from repro.documents.formats.pdf.layout import table_rows
from repro.documents.formats.pdf.lines import TextLine, as_paragraph
from repro.documents.formats.pdf.margins import without_margins
from repro.documents.formats.pdf.passages import Passage, PassageKind, find_passages
from repro.documents.formats.pdf.printouts import printout_grids
from repro.documents.formats.pdf.rendering import render
from repro.documents.formats.pdf.sheets import Sheet, opened, read_sheets
from repro.documents.tables.grid import UNNAMED, Box, Grid, GridRow
from repro.readers.text import ReadError

__all__ = [
    "Passage",
    "PassageKind",
    "PdfFigure",
    "read_figures",
    "read_grids",
    "read_passages",
    "render",
]

_NEEDS_OCR = f"the page is a scan, and its text layer lacks some of the table; run `{ocr.INSTALL}`"
_PICTURE = (
    "no rows of text stand by its caption, so it may be a picture; "
    "use the manuscript, or type the table into a file"
)


@dataclass(frozen=True)
class _Parsed:
    sheets: list[Sheet]
    margins: dict[Sheet, list[TextLine]]
    tables: list[Float]


def read_grids(path: Path) -> list[Grid]:
    """Read every table of a PDF, in the order of its pages. Raises `ReadError`.

    A table's label is its place: `page-12`, then `page-12-2` for the second on that page. A table
    that has a caption but no text, such as a picture, has no rows and says why it is `unreadable`.
    The results in any output of a program that the PDF shows come last.
    """
    parsed = _parse(path)
    scans = {sheet.page for sheet in parsed.sheets if sheet.is_scan}
    grids = []
    on_page: Counter[int] = Counter()
    for table in parsed.tables:
        on_page[table.page] += 1
        place = f"-{on_page[table.page]}" if on_page[table.page] > 1 else ""
        is_scan = table.page in scans or any(body.sheet.is_scan for body in table.bodies)
        grids.append(_grid(table, f"page-{table.page}{place}", is_scan))
    return grids + printout_grids(parsed.sheets)


def read_figures(path: Path) -> list[PdfFigure]:
    """List the figures of a PDF that have a numbered caption. Raises `ReadError`."""
    parsed = _parse(path)
    with opened(path) as document:
        return find_figures(document, parsed.sheets, parsed.tables)


def read_passages(path: Path) -> list[Passage]:
    """Read all the text of a PDF, page by page and column by column. Raises `ReadError`.

    The passages of the kind `TEXT`, joined, are the running text: a sentence that a page break, a
    table or a footnote interrupts goes on in the next of them.
    """
    parsed = _parse(path)
    return find_passages(parsed.sheets, parsed.tables, parsed.margins)


def _parse(path: Path) -> _Parsed:
    with opened(path), path.open("rb") as file:  # A file past the limit is refused unread.
        digest = hashlib.file_digest(file, "sha256").digest()
    return _parse_content(path, digest)


@lru_cache(maxsize=24)
def _parse_content(path: Path, digest: bytes) -> _Parsed:
    """Parse a file once for its tables, figures and text. `digest` tells when it has changed."""
    sheets, margins = without_margins(read_sheets(path))
    if not any(sheet.lines for sheet in sheets):
        scan = "" if ocr.is_installed() else f"if it is a scan, run `{ocr.INSTALL}`, or else "
        raise ReadError(f"the PDF has no text; {scan}use the author's own PDF or the manuscript")
    return _Parsed(sheets, margins, find_floats(sheets))


def _grid(table: Float, label: str, is_scan: bool) -> Grid:
    notes = [*table.description, *(line for body in table.bodies for line in body.notes)]
    rows, header_rows = table_rows(table.bodies)
    unread = list(table.unread)
    lacks_ocr = is_scan and not ocr.is_installed()
    if lacks_ocr and any(UNNAMED in row.text for row in rows):
        unread.append(_NEEDS_OCR)
    rows += tuple(GridRow((Box("", 0, unreadable=why),), table.page) for why in unread)
    return Grid(
        rows=rows,
        number=table.captions[0].number if table.captions else "",
        label=label,
        caption=table.captions[0].text if table.captions else "",
        notes=as_paragraph(line.text for line in dict.fromkeys(notes)),
        header_rows=header_rows,
        lines=(table.page, table.bodies[-1].sheet.page if table.bodies else table.page),
        unreadable="" if rows else _NEEDS_OCR if lacks_ocr else _PICTURE,
        ocr=is_scan,
    )
