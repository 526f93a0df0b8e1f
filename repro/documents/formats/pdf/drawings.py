"""Read what a page draws besides text: ruling lines, shaded cells, pictures and small marks.

Positions are in points. They grow to the right and downwards as the text is read, so that the code
which finds tables never needs to know that one was printed sideways.
"""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_MOST_OBJECTS, _MOST_RULES, _MOST_SEGMENTS, _MOST_SHADES = 20_000, 1_000, 500, 600
"""With more of these, a page, a picture or a path is a plot, and is not searched for rules."""
_THICKEST_RULE = 3.5
"""A thicker shape is a bar or a shaded cell."""
_SHORTEST_RULE = 12
"""A shorter line is a dash, a tick or the bar of a fraction."""
_TALLEST_MARK = 14
"""A shape that is no taller may be a character that was drawn and not typed."""
_WHITE = (255, 255, 255)

Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top, as PDFium gives them: upwards from the foot of the page."""
Colour = tuple[int, ...]


class Rect(NamedTuple):
    """A rectangle on an upright sheet."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        """Say whether a point lies in the rectangle."""
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A horizontal ruling line, or the edge of a shaded band."""

    left: float
    right: float
    y: float

    def is_like(self, other: "Rule", tolerance: float = 3) -> bool:
        """Say whether two rules start and end at the same places."""
        return abs(other.left - self.left) + abs(other.right - self.right) < tolerance


@dataclass
class Drawing:
    """The objects of one page, by kind."""

    shapes: list[Bounds] = field(default_factory=list)
    """All paths and pictures that leave ink."""
    lines: list[Bounds] = field(default_factory=list)
    shades: list[tuple[Bounds, Colour]] = field(default_factory=list)
    marks: list[Bounds] = field(default_factory=list)
    """Shapes of about the size of a character or a word."""
    texts: list[tuple[Any, Any]] = field(default_factory=list)
    """The text objects, each with the matrix that places it on the page, or None."""
    pictures: list[tuple[Bounds, int]] = field(default_factory=list)
    """The images, each with the number of text objects that were drawn before it."""


def upright(bounds: Bounds, turn: int) -> Rect:
    """Place PDFium's bounds on the sheet of the text that has `turn` quarter turns."""
    left, bottom, right, top = bounds
    if turn == 0:
        return Rect(left, -top, right, -bottom)
    if turn == 1:
        return Rect(bottom, left, top, right)
    if turn == 2:
        return Rect(-right, bottom, -left, top)
    return Rect(-top, -right, -bottom, -left)


def on_page(rect: Rect, turn: int) -> Bounds:
    """Undo `upright`."""
    left, top, right, bottom = rect
    if turn == 0:
        return left, -bottom, right, -top
    if turn == 1:
        return top, left, bottom, right
    if turn == 2:
        return -right, top, -left, bottom
    return -bottom, -right, -top, -left


def union(rects: Iterable[Rect]) -> Rect:
    """Return the smallest rectangle that holds all the others."""
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def read_drawing(page: Any) -> Drawing:
    """Sort the objects of a PDFium page, and of the pages and pictures that it includes."""
    drawing = Drawing()
    for handle, kind, matrix in _objects(page):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            drawing.texts.append((handle, matrix))
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            _add_path(drawing, handle, matrix)
        else:
            bounds = bounds_of(handle, matrix)
            _add_shape(drawing, bounds)
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                drawing.pictures.append((bounds, len(drawing.texts)))
    return drawing


def bounds_of(handle: Any, matrix: Any) -> Bounds:
    """Return the bounds of an object on its page."""
    sides = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPageObj_GetBounds(handle, *sides)
    left, bottom, right, top = sides[0].value, sides[1].value, sides[2].value, sides[3].value
    if matrix is None:
        return left, bottom, right, top
    # Two corners are enough, since a page includes a picture upright or at a quarter turn.
    (x0, y0), (x1, y1) = matrix.on_point(left, bottom), matrix.on_point(right, top)
    x0, x1 = (x0, x1) if x0 < x1 else (x1, x0)
    return (x0, y0, x1, y1) if y0 < y1 else (x0, y1, x1, y0)


def _objects(page: Any) -> Iterator[tuple[Any, int, Any]]:
    """Yield each object with its kind and matrix, in the order of drawing."""
    count = min(pdfium.FPDFPage_CountObjects(page), _MOST_OBJECTS)
    waiting = [(pdfium.FPDFPage_GetObject(page, n), None) for n in reversed(range(count))]
    while waiting:
        handle, matrix = waiting.pop()
        kind = pdfium.FPDFPageObj_GetType(handle)
        inside = pdfium.FPDFFormObj_CountObjects(handle) if kind == pdfium.FPDF_PAGEOBJ_FORM else 0
        if inside and count + inside <= _MOST_OBJECTS:
            count += inside
            placed = _own_matrix(handle, matrix)
            inner = (pdfium.FPDFFormObj_GetObject(handle, n) for n in reversed(range(inside)))
            waiting += [(each, placed) for each in inner]
        else:
            yield handle, kind, matrix


def _own_matrix(handle: Any, outer: Any) -> Any:
    raw = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(handle, raw)
    own = pypdfium2.PdfMatrix.from_raw(raw)
    return own.multiply(outer) if outer else own


def _add_shape(drawing: Drawing, bounds: Bounds) -> None:
    short, long = sorted([bounds[2] - bounds[0], bounds[3] - bounds[1]])
    drawing.shapes.append(bounds)
    if short <= _THICKEST_RULE and long > 2 * short:
        drawing.lines.append(bounds)
    if short <= _TALLEST_MARK and (short > _THICKEST_RULE or long <= _SHORTEST_RULE):
        drawing.marks.append(bounds)


def _add_path(drawing: Drawing, handle: Any, matrix: Any) -> None:
    """Add a path. One of right angles alone is taken apart into its lines and shaded boxes."""
    bounds = bounds_of(handle, matrix)
    short, long = sorted([bounds[2] - bounds[0], bounds[3] - bounds[1]])
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(handle, fill, is_stroked)
    colour = _fill_colour(handle) if fill.value and not is_stroked.value else _WHITE
    is_thin = short <= _THICKEST_RULE
    if colour == _WHITE and not is_stroked.value:
        if is_thin and fill.value and long > _SHORTEST_RULE:  # It parts two shaded cells.
            drawing.lines.append(bounds)
        return
    outlines = [] if is_thin or long < _SHORTEST_RULE else _square_outlines(handle, matrix)
    if not outlines:
        _add_shape(drawing, bounds)
        return
    drawing.shapes.append(bounds)
    for corners in outlines:
        box = _around(corners)
        if is_stroked.value:
            drawing.lines += [_around(ends) for ends in pairwise(corners)]
        elif min(box[2] - box[0], box[3] - box[1]) <= _THICKEST_RULE:
            drawing.lines.append(box)
        else:
            drawing.shades.append((box, colour))


def _fill_colour(handle: Any) -> Colour:
    red, green, blue = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    pdfium.FPDFPageObj_GetFillColor(handle, red, green, blue, ctypes.c_uint())
    return red.value, green.value, blue.value


def _square_outlines(handle: Any, matrix: Any) -> list[list[tuple[float, float]]]:
    """List the corners of each part of a path, or nothing if any side is slanted or curved."""
    count = pdfium.FPDFPath_CountSegments(handle)
    placed = _own_matrix(handle, matrix)
    x, y = ctypes.c_float(), ctypes.c_float()
    outlines: list[list[tuple[float, float]]] = []
    for index in range(count if count <= _MOST_SEGMENTS else 0):
        segment = pdfium.FPDFPath_GetPathSegment(handle, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = placed.on_point(x.value, y.value)
        if not outlines or pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        elif min(abs(a - b) for a, b in zip(point, outlines[-1][-1], strict=True)) > 0.1:
            return []
        outlines[-1].append(point)
    return outlines


def _around(points: Iterable[tuple[float, float]]) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def shade_edges(shades: list[tuple[Bounds, Colour]], turn: int) -> list[Rect]:
    """List the top and bottom edges of shaded boxes, where the colour changes."""
    by_colour: dict[Colour, list[Rect]] = {}
    for bounds, colour in shades if len(shades) <= _MOST_SHADES else []:
        by_colour.setdefault(colour, []).append(upright(bounds, turn))
    return [
        Rect(box.left, y, box.right, y)
        for boxes in by_colour.values()
        for box in boxes
        for y, beyond in ((box.top, box.top - 0.7), (box.bottom, box.bottom + 0.7))
        if not any(other.holds((box.left + box.right) / 2, beyond) for other in boxes)
    ]


def horizontal_rules(lines: Iterable[Rect]) -> list[Rule]:
    """List the level lines. Those that touch end to end, as cell borders do, are one rule."""
    level = sorted(
        (round(line.top + line.bottom) / 2, line.left, line.right)
        for line in lines
        if line.width > line.height
    )
    rules: list[Rule] = []
    for y, left, right in level:
        if rules and rules[-1].y == y and left <= rules[-1].right + 1:
            rules[-1] = Rule(rules[-1].left, max(right, rules[-1].right), y)
        else:
            rules.append(Rule(left, right, y))
    rules = [rule for rule in rules if rule.right - rule.left > _SHORTEST_RULE]
    return rules if len(rules) <= _MOST_RULES else []
