"""A table as it is laid out, before anything is known of what its parts mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

CAPTION = re.compile(
    r"(?:#+ |\*\*)?(?:(?:appendix|online|supplementary|supplemental) )*(?:table|tab\.|exhibit) "
    r"(?P<number>(?:[A-Z]{1,3}[.-]?)?\d+(?:\.\d+)*[a-z]?|(?-i:[IVXL]+|[A-Z]))"
    r"(?!\w|\.\d|(?: +[-−\d.]+)+$)[\s:.,*–—-]*",
    re.IGNORECASE,
)
"""Opens a caption in a format that has text, such as `Table A2:`, and finds its number.

A row such as `Table 2 0.5 0.7` is none. A PDF has a wider pattern in `pdf.captions`, which also
knows figures and other languages, because its layout can confirm a match.
"""
MAX_SPAN = 1_000
"""A box that claims more columns or rows than this is cut to it."""
PICTURE = "it is a picture"
UNNAMED = "\ufffd"
"""Stands in a box's text for a character that cannot be read."""


@dataclass(slots=True, unsafe_hash=True)  # Never changed, but a frozen one is slow to make.
class Box:
    """One place in a grid, which may span several columns and rows.

    `text` has no markup but superscripts, which are written `57.7^{a}` so that they never join a
    number. A line break inside the box is a newline or a space.
    """

    text: str
    column: int
    """The first column that it covers, counted from 0."""
    width: int = 1
    height: int = 1
    unreadable: str = ""
    """Why its text cannot be trusted, such as ink with no text under it. It is then no number."""
    ocr: bool = False
    """Whether its text was recognised from a picture of the page."""


@dataclass(frozen=True, slots=True)
class GridRow:
    """The boxes that start in one row, from left to right. Empty boxes may be left out."""

    boxes: tuple[Box, ...]
    line: int
    """The line of the source, counted from 1. In a PDF it is the page."""
    ruled: bool = False
    """Whether a rule across the whole table stands above this row."""
    unsplit: bool = False
    """Whether this is a line of text in which no columns were found."""
    opens: bool = False
    """Whether it starts another tabular of the same table, which has columns of its own."""
    label_columns: int = 0
    """On each header row of a format that knows its layout: how many columns label the rows.

    Nothing is then inferred in that tabular. Its other rows are the body, each with all its labels.
    """

    @property
    def text(self) -> str:
        """The texts of all its boxes, with spaces between them."""
        return " ".join(box.text for box in self.boxes).strip()


@dataclass(frozen=True)
class Grid:
    """One table as boxes in rows, which is what every format is read into."""

    rows: tuple[GridRow, ...]
    number: str = ""
    """As the document prints it: `3`, `A2` or `IV`."""
    label: str = ""
    """A LaTeX label, an HTML id, or the name of a sheet."""
    caption: str = ""
    notes: str = ""
    """The notes that stand outside the rows, which may say what brackets and stars mean."""
    header_rows: int = 0
    """How many rows the format itself marks as the header, or 0 if it does not say."""
    delimiter: str = ""
    """What separates the columns of delimited text, which bears on what `1,234` means."""
    decimal: str = ""
    """`point` or `comma`, where the format fixes the decimal mark."""
    lines: tuple[int, int] = (0, 0)
    """The first and last line of the source that the table takes up, caption and notes included."""
    unreadable: str = ""
    """Why the table cannot be read at all, such as "it is a picture". It is listed all the same."""
    ocr: bool = False
    """Whether all its text was recognised from a picture of the page."""
    is_embedded_output: bool = False
    """Whether it is no table of its document, but a program's output that the document shows."""
    usual_decimal: str = ""
    """`point` or `comma`, as the rest of its document has. It decides if its own numbers do not."""


def joined(grids: Sequence[Grid]) -> Grid:
    """Join grids as the panels of one table, with the first one's number and caption."""
    if len(grids) == 1 or all(grid.unreadable for grid in grids):
        return grids[0]
    rows = _rows_of_part(grids[0])
    for grid in grids[1:]:
        more = _rows_of_part(grid)
        rows += [replace(row, opens=True) for row in more[:1]] + more[1:]
    notes = " ".join(grid.notes for grid in grids if grid.notes)
    lines = (grids[0].lines[0], grids[-1].lines[1])
    return replace(grids[0], rows=tuple(rows), notes=notes, lines=lines, unreadable="", ocr=False)


def _rows_of_part(grid: Grid) -> list[GridRow]:
    """Return the rows of one part of a table, with what holds for that part alone in its boxes."""
    if grid.unreadable:
        return [GridRow((Box("", 0, unreadable=grid.unreadable),), grid.lines[0])]
    if grid.ocr:
        return [replace(r, boxes=tuple(replace(b, ocr=True) for b in r.boxes)) for r in grid.rows]
    return list(grid.rows)


def captioned(grid: Grid, caption: str) -> Grid:
    """Give a grid its caption, and the number that the caption opens with."""
    opening = CAPTION.match(caption)
    if opening is None:
        return replace(grid, caption=caption)
    return replace(grid, number=opening["number"], caption=caption[opening.end() :])


def headed(grid: Grid, heading: str) -> Grid:
    """Put the heading of a panel, which stands outside its grid, into a first row."""
    row = GridRow((Box(heading, 0),), grid.lines[0])
    header_rows = grid.header_rows + 1 if grid.header_rows else 0
    return replace(grid, rows=(row, *grid.rows), header_rows=header_rows)


def with_picture(box: Box) -> Box:
    """Mark a box that holds a picture as unreadable, unless it also has words."""
    if re.search(r"[^\W\d]{2}", box.text):
        return box
    return replace(box, text=box.text or UNNAMED, unreadable=PICTURE)


def plain_row(texts: Sequence[str], line: int, ruled: bool = False) -> GridRow:
    """Make a row with one box for each text."""
    boxes = tuple(Box(text.strip(), column) for column, text in enumerate(texts))
    return GridRow(boxes, line, ruled, unsplit=len(boxes) == 1)


@dataclass(frozen=True, slots=True)
class Word:
    """Text with no gap in it, and where it starts and ends across the page or the line."""

    text: str
    left: float
    right: float
