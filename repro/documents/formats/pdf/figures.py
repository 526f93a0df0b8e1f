"""Find the figures of a paper: each caption, and the drawing next to it."""

import math
from dataclasses import dataclass
from typing import Any

from repro.documents.formats.columns import Extent, overlaps
from repro.documents.formats.pdf.captions import Caption, find_captions
from repro.documents.formats.pdf.drawings import Rect, on_page, union, upright
from repro.documents.formats.pdf.floats import Float, text_size
from repro.documents.formats.pdf.lines import TextLine
from repro.documents.formats.pdf.sheets import Sheet

_SMALLEST = 30
"""In points. A drawing that is narrower or lower is a rule or a symbol."""
_LABEL_REACH = 2
"""In ems: how far from the drawing its titles and the labels of its axes may stand."""


@dataclass(frozen=True)
class PdfFigure:
    """One figure of a paper."""

    number: str
    """As the paper prints it: `3`, `A1` or `SI 1.2`."""
    caption: str
    page: int
    """Counted from 1."""
    box: tuple[float, float, float, float]
    """The left, top, right and bottom of the drawing, in points from the top left corner of the
    page as it is displayed. It is the whole page if no drawing was found beside the caption."""


def find_figures(document: Any, sheets: list[Sheet], tables: list[Float]) -> list[PdfFigure]:
    """List the figures of an open PDFium document, in the order of its pages."""
    size = text_size(sheets)
    in_tables = {line for t in tables if t.captions for body in t.bodies for line in body.lines}
    found: list[tuple[Sheet, Caption, Rect | None, Rect | None]] = []
    for sheet in sheets:
        captions = find_captions(sheet)
        walls = [line for caption in captions for line in caption.lines]
        walls += [line for line in sheet.lines if line in in_tables or _is_text(line, size)]
        for caption in (caption for caption in captions if caption.kind == "figure"):
            above, below = (_drawing(sheet, caption, walls, way) for way in (-1, 1))
            found.append((sheet, caption, above, below))
    habit_is_above = sum(bool(above) - bool(below) for _, _, above, below in found) >= 0
    drawn = {caption.number for _, caption, above, below in found if above or below}
    figures: list[PdfFigure] = []
    for sheet, caption, above, below in found:
        area = (above or below) if habit_is_above else (below or above)
        is_known = any(figure.number == caption.number for figure in figures)
        if (is_known and (caption.is_continuation or not area)) or (
            not area and caption.number in drawn
        ):
            continue
        box = _displayed(area, sheet, document[sheet.page - 1])
        figures.append(PdfFigure(caption.number, caption.text, sheet.page, box))
    return figures


def _is_text(line: TextLine, size: float) -> bool:
    return line.is_prose and -0.3 < line.size - size < 1.5


def _drawing(sheet: Sheet, caption: Caption, walls: list[TextLine], way: int) -> Rect | None:
    """Return the area of what is drawn above (-1) or below (1) a caption, up to the next text.

    `walls` are the lines of running text, captions and tables, which no figure reaches past.
    """
    own = union(map(_area, caption.lines))
    start = own.bottom if way == 1 else own.top
    if any(_is_beside(shape, own) for shape in sheet.shapes):
        # A caption in the margin stands level with the top or the foot of its figure.
        start = own.top - _SMALLEST / 2 if way == 1 else own.bottom + _SMALLEST / 2

    def distance(area: Rect) -> float:
        return way * (area.centre[1] - start)

    text = [_area(line) for line in walls if line not in caption.lines]
    shapes = [shape for shape in sheet.shapes if distance(shape) > 0]
    nearest = min((distance(shape) for shape in shapes if overlaps(shape, own)), default=0)
    facing = sorted(distance(line) for line in text if overlaps(line, own) and distance(line) > 0)
    # Two lines of a note may stand between the caption and the drawing, but no paragraph.
    reach = next((far for n, far in enumerate(facing) if far > nearest or n >= 2), math.inf)
    column = _column(own, [line for line in text if -own.height < distance(line) < reach - 10])
    inside = [
        shape
        for shape in shapes
        if distance(shape) < reach and column.left < shape.centre[0] < column.right
    ]
    area = _without_page_furniture(inside)
    if area is None or min(area.width, area.height) < _SMALLEST:
        return None
    area = _with_labels(area, [line for line in sheet.lines + sheet.turned if line not in walls])
    top, bottom = sorted([start, start + way * (reach - 5)])
    return area._replace(top=max(area.top, top), bottom=min(area.bottom, bottom))


def _without_page_furniture(shapes: list[Rect]) -> Rect | None:
    """Return the area of a drawing, without the crop marks and page rules that stand far off."""
    solid = [shape for shape in shapes if min(shape.width, shape.height) > 2]
    if not solid:
        return union(shapes) if len(shapes) > 4 else None
    area = union(solid)
    for _ in range(2):  # An axis is near the data, and its ticks are near the axis.
        left, top, right, bottom = area
        near = Rect(left - _SMALLEST, top - _SMALLEST, right + _SMALLEST, bottom + _SMALLEST)
        area = union([area, *(shape for shape in shapes if near.holds(*shape.centre))])
    return area


def _is_beside(shape: Rect, caption: Rect) -> bool:
    is_level = shape.top < caption.bottom - 5 and shape.bottom > caption.top + 5
    is_large = min(shape.width, shape.height) > _SMALLEST
    return is_level and is_large and caption.width < 150 and not overlaps(shape, caption)


def _column(caption: Rect, text: list[Rect]) -> Extent:
    """Return the stretch around a caption that the text of the page's other column leaves free."""
    left = max((line.right for line in text if line.right < caption.left), default=-math.inf)
    right = min((line.left for line in text if line.left > caption.right), default=math.inf)
    return Extent(left, right)


def _with_labels(area: Rect, lines: list[TextLine]) -> Rect:
    """Widen a drawing's area to the text next to it: its ticks' labels, then its axes' titles."""
    for _ in range(2):
        near = [
            _area(line)
            for line in lines
            if area.top - _LABEL_REACH * line.size < line.y < area.bottom + _LABEL_REACH * line.size
            and area.left - _LABEL_REACH * line.size < line.right
            and line.left < area.right + line.size
            and not line.is_prose
        ]
        area = union([area, *near])
    return area


def _area(line: TextLine) -> Rect:
    return Rect(line.left, line.y - 0.8 * line.size, line.right, line.y + 0.25 * line.size)


def _displayed(area: Rect | None, sheet: Sheet, page: Any) -> tuple[float, float, float, float]:
    """Measure an area from the top left corner of its page, as the page is displayed."""
    turn = page.get_rotation() // 90
    whole = upright(page.get_bbox(), turn)
    part = upright(on_page(area, sheet.turn), turn) if area else whole
    left, top = max(part.left - whole.left, 0), max(part.top - whole.top, 0)
    right, bottom = min(part.right, whole.right), min(part.bottom, whole.bottom)
    if right - whole.left < left + 10 or bottom - whole.top < top + 10:
        return 0, 0, whole.width, whole.height
    return left, top, right - whole.left, bottom - whole.top
