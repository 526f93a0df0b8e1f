"""Open a PDF, and read each page as upright sheets of lines and rules."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from repro.documents.formats.pdf import ocr
from repro.documents.formats.pdf.characters import read_text
from repro.documents.formats.pdf.drawings import (
    Bounds,
    Drawing,
    Rect,
    Rule,
    bounds_of,
    horizontal_rules,
    read_drawing,
    shade_edges,
    upright,
)
from repro.documents.formats.pdf.dropped import dropped_signs
from repro.documents.formats.pdf.lines import Span, TextLine, text_lines
from repro.documents.formats.pdf.marks import with_drawn_signs
from repro.documents.tables.grid import UNNAMED
from repro.readers.text import ReadError

MAX_BYTES = 200_000_000
MAX_PAGES = 1_000
MAX_CHARACTERS = 5_000_000
MAX_PAGE_CHARACTERS = 100_000
_SCAN_SHARE = 0.6
"""The least share of a page that the pictures of a scan cover."""
_FEWEST_LETTERS = 200
"""A page with fewer unnamed or drawn characters is not worth recognising."""
_MOST_STAMPS = 12
"""An archive may print so many text objects, such as a notice of download, over a scan."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """The text of one page that runs in one direction, in the order in which it was typeset."""

    page: int
    turn: int
    """How many quarter turns anticlockwise the text has on its page."""
    lines: list[TextLine]
    rules: list[Rule]
    vertical_rules: list[Rect]
    turned: list[TextLine]
    """The text that reads upwards here, as steep column headings do, placed where it starts."""
    shapes: list[Rect]
    """All that is drawn and is not text."""
    marks: list[Rect]
    """Ink of about the size of text, with no text under it."""
    pictures: list[Rect]
    is_scan: bool = False


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """Open a PDF with PDFium. Raises `ReadError` if it is broken or past a limit."""
    if path.stat().st_size > MAX_BYTES:
        raise ReadError(f"the PDF is larger than the limit of {MAX_BYTES // 10**6} MB; split it")
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            if len(document) > MAX_PAGES:
                raise ReadError(
                    f"the PDF has {len(document):,} pages and the limit is {MAX_PAGES:,}; split it"
                )
            yield document
    except pypdfium2.PdfiumError as error:
        raise ReadError(f"the PDF cannot be opened: {error}") from None


def read_sheets(path: Path) -> list[Sheet]:
    """Read the sheets of every page. A page's fullest sheet comes first."""
    sheets: list[Sheet] = []
    characters = 0
    with opened(path) as document:
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                if text.count_chars() > MAX_PAGE_CHARACTERS or characters > MAX_CHARACTERS:
                    raise ReadError(
                        f"at page {index + 1} the PDF passes the limit of {MAX_PAGE_CHARACTERS:,} "
                        f"characters a page or {MAX_CHARACTERS:,} in all; split it"
                    )
                sheets += _page_sheets(index + 1, page, text)
    return sheets


def _page_sheets(number: int, page: Any, text: Any) -> list[Sheet]:
    """Read a page from its text, or from its picture if it is a scan or its text is of no use."""
    drawing = read_drawing(page)
    if _is_scan(page, drawing):
        return [_scanned_sheet(number, page, read_text(page, text, check_glyphs=False).spans)]
    sheets = _typeset_sheets(number, page, text, drawing)
    letters = "".join(line.text for sheet in sheets for line in sheet.lines)
    is_garbled = len(letters) > _FEWEST_LETTERS and 3 * letters.count(UNNAMED) > len(letters)
    is_outlined = not letters and len(drawing.marks) > _FEWEST_LETTERS
    if (is_garbled or is_outlined) and ocr.is_installed():
        return [_scanned_sheet(number, page, {})]
    return sheets


def _is_scan(page: Any, drawing: Drawing) -> bool:
    """Say whether a page is a picture of print, with any text hidden in it or behind it."""
    areas = [upright(bounds, 0) for bounds, _ in drawing.pictures]
    width, height = page.get_size()
    share = sum(area.width * area.height for area in areas) / max(width * height, 1)
    if share < _SCAN_SHARE / 3:
        return False
    modes = [pdfium.FPDFTextObj_GetTextRenderMode(handle) for handle, _ in drawing.texts]
    if 2 * modes.count(pdfium.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes):
        return True
    largest = max(range(len(areas)), key=lambda n: areas[n].width * areas[n].height)
    behind = drawing.pictures[largest][1] if share > 0.9 else 0
    return share > _SCAN_SHARE and len(modes) - behind <= _MOST_STAMPS


def _typeset_sheets(number: int, page: Any, text: Any, drawing: Drawing) -> list[Sheet]:
    found = read_text(page, text, check_glyphs=True)
    marks = drawing.marks + _textless(drawing, found.objects)
    by_turn = {
        turn: _lines(
            spans,
            [upright(mark, turn) for mark in marks] + dropped_signs(page, drawing, spans, turn),
        )
        for turn, spans in (found.spans or {0: []}).items()
    }
    sheets = []
    for turn, (lines, loose) in by_turn.items():
        drawn = [upright(line, turn) for line in drawing.lines]
        rules = horizontal_rules(drawn + shade_edges(drawing.shades, turn))
        vertical = [line for line in drawn if line.height > line.width]
        turned = [line.laid_flat() for line in by_turn.get((turn + 1) % 4, ([], []))[0]]
        shapes = [upright(shape, turn) for shape in drawing.shapes]
        pictures = [upright(bounds, turn) for bounds, _ in drawing.pictures]
        sheets.append(Sheet(number, turn, lines, rules, vertical, turned, shapes, loose, pictures))
    return sorted(sheets, key=lambda sheet: -sum(len(line.text) for line in sheet.lines))


def _textless(drawing: Drawing, with_text: set[bytes]) -> list[Bounds]:
    """List the bounds of the text objects that leave ink, but for which PDFium gives no text."""
    found = (bounds_of(*each) for each in drawing.texts if bytes(each[0]) not in with_text)
    return [bounds for bounds in found if min(bounds[2] - bounds[0], bounds[3] - bounds[1]) > 0.1]


def _lines(spans: list[Span], marks: list[Rect]) -> tuple[list[TextLine], list[Rect]]:
    spans, marks = with_drawn_signs(spans, marks)
    return text_lines(spans), marks


def _scanned_sheet(number: int, page: Any, layer: dict[int, list[Span]]) -> Sheet:
    from repro.documents.formats.pdf.scans import read_scan  # It loads scipy.

    scan = read_scan(page, layer)
    lines, marks = _lines(scan.spans, scan.marks)
    vertical = [line for line in scan.lines if line.height > line.width]
    rules = horizontal_rules(scan.lines)
    return Sheet(number, scan.turn, lines, rules, vertical, [], scan.shapes, marks, [], True)
