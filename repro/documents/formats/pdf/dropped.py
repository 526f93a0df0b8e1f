"""Find the signs that PDFium drops from a page's text.

PDFium keeps only the first of several spaces in a row. So a minus that its font names as a space is
lost after a real space, or after a gap. It still leaves ink, in a gap within a text object.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from repro.documents.formats.pdf.drawings import Drawing, Rect, bounds_of, on_page, union, upright
from repro.documents.formats.pdf.glyphs import draw
from repro.documents.formats.pdf.lines import Span

_NARROWEST_GAP = 0.5
"""A space and a hyphen take up more than this share of the type's size."""
_NARROWEST_SIGN = 0.22
"""A hyphen is wider than this share of the type's size. The overhang of a letter is not."""
_LARGEST_TYPE = 100
_TILE = 1_000
"""In points. The gaps within a square of this size are drawn together, which bounds the memory."""
_SCALE = 2
"""Pixels a point."""
_CONTRAST = 40
"""How many levels of grey part ink from paper."""


def dropped_signs(page: Any, drawing: Drawing, spans: list[Span], turn: int) -> list[Rect]:
    """Return the place of any ink that stands just before a number, and has no character.

    Args:
        page: PDFium's page.
        drawing: Its objects.
        spans: Its text that has `turn` quarter turns, in the order of typesetting.
        turn: The direction of that text.
    """
    gaps = list(_gaps_before_numbers(spans))
    if not gaps:
        return []
    objects = np.array([upright(bounds_of(*each), turn) for each in drawing.texts])
    left, top, right, bottom = objects.reshape(-1, 4).T
    tiles = defaultdict(list)
    for gap in gaps:
        x, y = gap.right - gap.height / 4, gap.bottom - 0.4 * gap.height
        reach = gap.height / 5
        if ((left < x) & (x < right) & (top < y + reach) & (y - reach < bottom)).any():
            tiles[x // _TILE, y // _TILE].append(gap)
    found = []
    for tile in tiles.values():
        area = union(tile)
        pixels = np.rot90(draw(page, on_page(area, turn), _SCALE), -turn)
        found += [ink for gap in tile if (ink := _last_ink(pixels, area, gap))]
    return found


def _gaps_before_numbers(spans: list[Span]) -> Iterator[Rect]:
    """Yield the room before each number that a sign could take up."""
    for before, span in zip([None, *spans], spans, strict=False):
        if not (span.is_number and 2 <= span.size < _LARGEST_TYPE):
            continue
        left = span.left - 1.5 * span.size
        if before and abs(before.y - span.y) < span.size / 2 and before.left < span.left:
            left = max(left, before.right)
        if span.left - left > _NARROWEST_GAP * span.size:
            yield Rect(left, span.y - 0.85 * span.size, span.left, span.y + 0.15 * span.size)


def _last_ink(pixels: NDArray[np.uint8], area: Rect, gap: Rect) -> Rect | None:
    """Return the last shape that lies wholly in a gap. `pixels` show `area`, which holds it."""
    left, top, right, bottom = (
        round((edge - origin) * _SCALE) for edge, origin in zip(gap, area[:2] * 2, strict=True)
    )
    # The last column may have the edge of the number's first digit.
    window = pixels[top:bottom, left : right - 1].astype(int)
    if not window.size or np.ptp(window) < _CONTRAST:
        return None
    ink = abs(window - np.median(window)) > _CONTRAST
    ink &= ~ink.all(axis=0) & ~ink.all(axis=1, keepdims=True)  # Rules run right through.
    ink[: np.argmin(ink.any(axis=1))] = False  # What hangs down from the line above.
    columns = np.flatnonzero(ink.any(axis=0))
    if not columns.size:
        return None
    shape = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)[-1]
    rows = np.flatnonzero(ink[:, shape].any(axis=1))
    is_speck = len(shape) < _NARROWEST_SIGN * len(ink)
    if is_speck or not shape[0] or rows[-1] == len(ink) - 1:
        return None
    edges = left + shape[0], top + rows[0], left + shape[-1] + 1, top + rows[-1] + 1
    return Rect(*(float(n / _SCALE + at) for n, at in zip(edges, area[:2] * 2, strict=True)))
