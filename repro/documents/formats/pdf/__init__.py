"""The tables and the running text of a PDF, from the positions of its characters.

`sheets` asks PDFium for characters and rules, `lines` joins the characters, `margins`, `captions`
and `bodies` tell the lines apart, `floats` pairs captions with bodies, and `rows` and `columns`
make the grids. `passages` puts the rest of the text in reading order.
"""

from collections import Counter
from pathlib import Path

from repro.documents.formats.pdf.columns import table_rows
from repro.documents.formats.pdf.floats import Float, find_floats
from repro.documents.formats.pdf.lines import TextLine, as_paragraph
from repro.documents.formats.pdf.margins import without_margins
from repro.documents.formats.pdf.passages import Kind, Passage, find_passages
from repro.documents.formats.pdf.sheets import Sheet, read_sheets
from repro.documents.tables.grid import Grid
from repro.readers.text import ReadError

__all__ = ["Kind", "Passage", "read_grids", "read_passages"]


def read_grids(path: Path) -> list[Grid]:
    """Read every table of a PDF. One that is printed as a picture has its caption and no rows.

    A table's label is its place: `page-12`, then `page-12-2` for the second on that page.
    """
    sheets, _ = _read(path)
    grids = []
    on_page: Counter[int] = Counter()
    for table in find_floats(sheets):
        on_page[table.page] += 1
        place = f"-{on_page[table.page]}" if on_page[table.page] > 1 else ""
        grids.append(_grid(table, f"page-{table.page}{place}"))
    return grids


def read_passages(path: Path) -> list[Passage]:
    """Read all the text of a PDF, page by page and column by column.

    The passages of the kind `TEXT`, joined, are the running text: a sentence that a page break, a
    table or a footnote interrupts goes on in the next of them.
    """
    sheets, margins = _read(path)
    return find_passages(sheets, find_floats(sheets), margins)


def _read(path: Path) -> tuple[list[Sheet], dict[Sheet, list[TextLine]]]:
    sheets, margins = without_margins(read_sheets(path))
    if not any(sheet.lines for sheet in sheets):
        raise ReadError(
            "the PDF has no text, so it is probably a scan; use the publisher's or the author's "
            "own PDF or the manuscript, or type the table into a file"
        )
    return sheets, margins


def _grid(table: Float, label: str) -> Grid:
    notes = [*table.description, *(line for body in table.bodies for line in body.notes)]
    return Grid(
        rows=table_rows(table.bodies),
        number=table.captions[0].number if table.captions else "",
        label=label,
        caption=table.captions[0].text if table.captions else "",
        notes=as_paragraph(line.text for line in dict.fromkeys(notes)),
        lines=(table.page, table.bodies[-1].sheet.page if table.bodies else table.page),
    )
