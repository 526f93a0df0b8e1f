"""Ask PDFium where a PDF's characters and ruling lines are, and turn every page upright.

Positions are in points. They grow to the right and downwards as the text is read, so that the code
which finds tables never needs to know that one was printed sideways.
"""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from repro.documents.formats.pdf.lines import Span, TextLine, text_lines
from repro.readers.text import ReadError

MAX_BYTES = 200_000_000
MAX_PAGES = 1_000
MAX_CHARACTERS = 5_000_000
MAX_PAGE_CHARACTERS = 100_000
_MOST_SHAPES, _MOST_RULES = 20_000, 1_000
"""A page or a picture with more of either is a plot, and is not searched for rules."""
_THICKEST_RULE = 3.5
"""In points. A thicker shape is a bar or a shaded cell."""
_SHORTEST_RULE = 12
"""In points. A shorter line is a dash, a tick or the bar of a fraction."""
_TURNS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
"""The cosine and sine of each quarter turn."""

Bounds = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A horizontal ruling line."""

    left: float
    right: float
    y: float


@dataclass(frozen=True, eq=False)
class Sheet:
    """The text of one page that runs in one direction, in the order in which it was typeset."""

    page: int
    lines: list[TextLine]
    rules: list[Rule]
    turned: list[TextLine]
    """The text that reads upwards here, as steep column headings do, placed where it starts."""


def read_sheets(path: Path) -> list[Sheet]:
    """Read the sheets of every page. A page's fullest sheet comes first."""
    if path.stat().st_size > MAX_BYTES:
        raise ReadError(f"the PDF is larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            return list(_sheets(document))
    except pypdfium2.PdfiumError as error:
        raise ReadError(f"the PDF cannot be opened: {error}") from None


def _sheets(document: Any) -> Iterator[Sheet]:
    if len(document) > MAX_PAGES:
        raise ReadError(f"the PDF has {len(document):,} pages; the limit is {MAX_PAGES:,}")
    characters = 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text:
            count = text.count_chars()
            characters += count
            if count > MAX_PAGE_CHARACTERS or characters > MAX_CHARACTERS:
                raise ReadError(
                    f"at page {index + 1} the PDF passes the limit of {MAX_PAGE_CHARACTERS:,} "
                    f"characters a page or {MAX_CHARACTERS:,} in all"
                )
            spans = _spans(text.raw, count)
            shapes = list(_shapes(page.raw)) if spans else []
        lines = {turn: text_lines(found) for turn, found in spans.items()}
        for turn in sorted(lines, key=lambda turn: -sum(len(line.text) for line in lines[turn])):
            turned = [line.laid_flat() for line in lines.get((turn + 1) % 4, [])]
            yield Sheet(index + 1, lines[turn], _rules(shapes, turn), turned)


def _upright(bounds: Bounds, turn: int) -> Bounds:
    """Turn PDFium's bounds into left, top, right and bottom, for text with this turn."""
    left, bottom, right, top = bounds
    if turn == 0:
        return left, -top, right, -bottom
    if turn == 1:
        return bottom, left, top, right
    if turn == 2:
        return -right, bottom, -left, top
    return -top, -right, -bottom, -left


def _spans(text: Any, count: int) -> dict[int, list[Span]]:
    """Join characters that touch and share a baseline and a size, by their quarter turn."""
    spans: dict[int, list[Span]] = defaultdict(list)
    x, y = ctypes.c_double(), ctypes.c_double()
    box, matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    span: Span | None = None
    spaced, turn, font_size = False, 0, 0.0
    for index in range(count):
        character = chr(min(pdfium.FPDFText_GetUnicode(text, index), 0x10FFFF))
        if character in " \r\n\t\xa0":
            # The gaps say more than PDFium's guesses at spaces, unless an f hangs over the gap.
            overhung = span is not None and span.text[-1] == "f" and character == " "
            spaced = spaced or overhung or not pdfium.FPDFText_IsGenerated(text, index)
            continue
        if span and "\udc00" <= character <= "\udfff":  # The second half of a wide character.
            span.text += character
            continue
        if (character in "2¡\ufffd" or character < " ") and _is_minus(text, index):
            character = "−"
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        bounds = (box.left, box.bottom, box.right, box.top)
        last_font_size, font_size = font_size, pdfium.FPDFText_GetFontSize(text, index)
        if span and not spaced and font_size == last_font_size:
            cos, sin = _TURNS[turn]
            left, baseline = x.value * cos + y.value * sin, x.value * sin - y.value * cos
            if span.is_continued_at(left, baseline):
                span.text += character
                span.right = _upright(bounds, turn)[2]
                continue
        if character in "bcdefg" and _is_wide_accent(text, index):
            continue
        pdfium.FPDFText_GetMatrix(text, index, matrix)
        angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        turn = round(angle) % 4
        if abs(angle - round(angle)) > 0.1:  # A watermark, or the slanted labels of a plot.
            span = None
            continue
        cos, sin = _TURNS[turn]
        left, baseline = x.value * cos + y.value * sin, x.value * sin - y.value * cos
        _, top, right, bottom = _upright(bounds, turn)
        size = abs(font_size) * math.hypot(matrix.c, matrix.d)
        if size < 2:  # A bitmap font may keep its true size to itself.
            size = max(bottom - top, size, 0.1)
        span = Span(character, left, right, baseline, size, spaced)
        spans[turn].append(span)
        spaced = False
    return spans


def _is_minus(text: Any, index: int) -> bool:
    """Say whether a character has the shape of a minus sign.

    Some symbol fonts give their minus sign no name, or that of a digit. Its shape tells.
    """
    sides = [ctypes.c_double() for _ in range(4)]
    pdfium.FPDFText_GetCharBox(text, index, *sides)
    left, right, bottom, top = (side.value for side in sides)
    thickness, length = sorted([right - left, top - bottom])
    if not 0 < 6 * thickness < length:
        return False
    is_level = abs(math.cos(pdfium.FPDFText_GetCharAngle(text, index))) > 0.7
    return is_level == (right - left > top - bottom)


def _is_wide_accent(text: Any, index: int) -> bool:
    """Say whether a letter is really a wide accent.

    TeX's font of large symbols keeps its wide hats and tildes in the places of letters.
    """
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return any(part in name.value.lower() for part in (b"cmex", b"extension", b"txex", b"pxex"))


def _shapes(page: Any) -> Iterator[Bounds]:
    """Yield the bounds of what is drawn on the page, or in a page or picture that it includes."""
    count = pdfium.FPDFPage_CountObjects(page)
    if count > _MOST_SHAPES:
        return
    same = pypdfium2.PdfMatrix()
    waiting = [(pdfium.FPDFPage_GetObject(page, index), same) for index in range(count)]
    sides = [ctypes.c_float() for _ in range(4)]
    while waiting:
        shape, matrix = waiting.pop()
        kind = pdfium.FPDFPageObj_GetType(shape)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            inside = pdfium.FPDFFormObj_CountObjects(shape)
            if count + inside <= _MOST_SHAPES:
                count += inside
                own = pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(shape, own)
                placed = pypdfium2.PdfMatrix.from_raw(own).multiply(matrix)
                waiting += [(pdfium.FPDFFormObj_GetObject(shape, i), placed) for i in range(inside)]
        elif kind != pdfium.FPDF_PAGEOBJ_TEXT and pdfium.FPDFPageObj_GetBounds(shape, *sides):
            left, bottom, right, top = (side.value for side in sides)
            bounds = (left, bottom, right, top)
            yield bounds if matrix is same else matrix.on_rect(*bounds)


def _rules(shapes: list[Bounds], turn: int) -> list[Rule]:
    """List the thin, level shapes.

    Those that touch end to end, as cell borders do, are one rule.
    """
    thin = sorted(
        (round((top + bottom) / 2 * 2) / 2, left, right)
        for left, top, right, bottom in (_upright(shape, turn) for shape in shapes)
        if bottom - top <= _THICKEST_RULE and right - left > 2 * (bottom - top)
    )
    rules: list[Rule] = []
    for y, left, right in thin:
        if rules and rules[-1].y == y and left <= rules[-1].right + 1:
            rules[-1] = Rule(rules[-1].left, max(right, rules[-1].right), y)
        else:
            rules.append(Rule(left, right, y))
    rules = [rule for rule in rules if rule.right - rule.left > _SHORTEST_RULE]
    return rules if len(rules) <= _MOST_RULES else []
