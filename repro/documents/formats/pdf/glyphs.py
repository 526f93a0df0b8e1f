"""Tell what a glyph is by its shape, where its font names it wrongly or not at all.

Publishers' symbol fonts give a minus sign as `2`, `e` or a space, `=` as `5`, `<` as `b` or a
comma, brackets as `1` and `2`, and a star as nothing.
"""

import ctypes
import math
import unicodedata
from functools import cache
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from repro.documents.formats.pdf.drawings import Bounds, Rect, upright
from repro.documents.tables.grid import UNNAMED


def _star(points: int, start: float) -> list[tuple[float, ...]]:
    angles = (math.radians(start) + 2 * math.pi * n / points for n in range(points))
    return [(0.5, 0.5, 0.5 + math.cos(a) / 2, 0.5 + math.sin(a) / 2) for a in angles]


_STROKES: list[tuple[str, list[tuple[float, ...]]]] = [
    ("=", [(0, 0, 1, 0), (0, 1, 1, 1)]),
    ("+", [(0, 0.5, 1, 0.5), (0.5, 0, 0.5, 1)]),
    ("×", [(0, 0, 1, 1), (0, 1, 1, 0)]),
    ("<", [(1, 0, 0, 0.5), (0, 0.5, 1, 1)]),
    (">", [(0, 0, 1, 0.5), (1, 0.5, 0, 1)]),
    ("≤", [(1, 0, 0, 0.36), (0, 0.36, 1, 0.73), (0, 1, 1, 1)]),
    ("≥", [(0, 0, 1, 0.36), (1, 0.36, 0, 0.73), (0, 1, 1, 1)]),
    ("≤", [(1, 0, 0, 0.38), (0, 0.38, 1, 0.76), (0, 0.62, 1, 1)]),
    ("≥", [(0, 0, 1, 0.38), (1, 0.38, 0, 0.76), (1, 0.62, 0, 1)]),
    ("±", [(0, 0.42, 1, 0.42), (0.5, 0, 0.5, 0.85), (0, 1, 1, 1)]),
    ("*", _star(6, 90)),
    ("*", _star(5, 270)),
]
"""Each sign as straight strokes in a unit square, from (x, y) to (x, y), with y downwards."""
_WORST_FIT = 0.13
"""As a share of its size, how far a glyph's ink and a sign's strokes may be from each other."""
_HONEST = "=+×<>≤≥±*∗xX†()[]{}_-−–—¯‾"
"""A glyph with one of these names is taken at its word."""
_T1_CODES = "\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f"
"""Quotes, dashes and ligatures, in TeX's bitmap fonts. `lines` spells them."""
_LARGE_SYMBOL_FONTS = (b"cmex", b"extension", b"txex", b"pxex")
"""TeX's fonts of large symbols have wide accents in the places of letters, and unnamed brackets."""
_LARGEST_POINT = 1.8
"""In points: the size of a decimal point that is raised, as in `0·74`."""
_LARGEST_GLYPH = 1_000
"""In points. A larger glyph is a decoration, or comes from a damaged file."""
_PIXELS = 32


def is_unnamed(character: str) -> bool:
    """Say whether a font gives no usable name for a glyph."""
    return character == UNNAMED or unicodedata.category(character) in ("Cc", "Co", "Zs")


def identify(page: Any, text: Any, index: int, character: str) -> str:
    """Return what the glyph at `index` of a page's text shows, which is mostly `character`.

    The result is a space for a glyph with no ink, and empty for a wide accent or a tall bracket.
    """
    if character in _HONEST:
        return character
    if pdfium.FPDFText_IsHyphen(text, index):
        return "-"
    turn = round(-pdfium.FPDFText_GetCharAngle(text, index) / (math.pi / 2)) % 4
    box = upright(text.get_charbox(index), turn)
    if not (0.05 < box.width < _LARGEST_GLYPH and 0.05 < box.height < _LARGEST_GLYPH):
        return " " if is_unnamed(character) else character
    if 6 * box.height < box.width:
        return "−"
    if (character in "bcdefg" or is_unnamed(character)) and _is_large_symbol(text, index):
        return ""
    if shown := _by_shape(page, text, index, character, box, turn):
        return shown
    if not is_unnamed(character) or character in _T1_CODES:
        return character
    is_blank = unicodedata.category(character) == "Zs" and not _is_drawn(page, text, index)
    return " " if is_blank else UNNAMED


def _by_shape(page: Any, text: Any, index: int, character: str, box: Rect, turn: int) -> str:
    """Return the bracket, point or sign that a glyph looks like, or else an empty string."""
    if box.height > 2.5 * box.width:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        depth = box.bottom - upright((x.value, y.value, x.value, y.value), turn).bottom
        is_bracket = 0.1 < depth / box.height < 0.33  # A comma hangs lower, and a digit not at all.
        return _bracket(np.rot90(_ink(page, text, index), -turn)) if is_bracket else ""
    is_square = box.width > (0.65 if is_unnamed(character) else 0.75) * box.height
    if not (is_square and (is_unnamed(character) or _stands_apart(text, index))):
        return ""
    if character == ":":  # TeX's mathematical italic has its point in the place of the colon.
        return "."
    ink = np.rot90(_ink(page, text, index), -turn)
    if is_unnamed(character) and ink.mean() > 0.7 and box.width < _LARGEST_POINT:
        return "·"
    return _closest_sign(ink)


def _bracket(ink: NDArray[np.bool_]) -> str:
    """Return the bracket that tall ink is: its two ends reach to one side of its middle."""
    rows = [np.flatnonzero(row) / ink.shape[1] for row in ink if row.any()]
    if len(rows) < 0.85 * len(ink):
        return ""
    top, upper, middle, lower, bottom = (
        np.concatenate(rows[round(share * (len(rows) - 2)) :][:2]).mean()
        for share in (0, 0.2, 0.5, 0.8, 1)
    )
    if abs(top - bottom) > 0.2 or abs(upper - lower) > 0.12 or abs(top - middle) < 0.12:
        return ""
    pair = "()" if abs(upper - middle) > 0.06 else "[]"
    return pair[0] if top > middle else pair[1]


def _is_large_symbol(text: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return any(part in name.value.lower() for part in _LARGE_SYMBOL_FONTS)


def _stands_apart(text: Any, index: int) -> bool:
    """Say whether a glyph is no part of a longer run of text, as after a change of font."""
    own, *others = (bytes(pdfium.FPDFText_GetTextObject(text, index + n)) for n in (0, -3, 3))
    return own not in others


def _is_drawn(page: Any, text: Any, index: int) -> bool:
    """Say whether a glyph that is named a space leaves ink. Some fonts give a blank a size."""
    ink = _ink(page, text, index)
    return bool(ink.size) and bool(0.1 < ink.mean() < 0.9) and _stands_apart(text, index)


def _ink(page: Any, text: Any, index: int) -> NDArray[np.bool_]:
    """Draw the part of the page that a glyph covers, and say which pixels differ from the paper."""
    left, bottom, right, top = bounds = text.get_charbox(index)
    pixels = draw(page, bounds, _PIXELS / max(right - left, top - bottom))
    dark: NDArray[np.bool_] = pixels < (int(pixels.min()) + int(pixels.max())) / 2
    return dark


def draw(page: Any, bounds: Bounds, scale: float) -> NDArray[np.uint8]:
    """Draw a part of a page in grey, at `scale` pixels a point, whatever the page's rotation."""
    left, bottom, right, top = bounds
    width, height = math.ceil((right - left) * scale), math.ceil((top - bottom) * scale)
    bitmap = pypdfium2.PdfBitmap.new_native(width, height, pdfium.FPDFBitmap_Gray)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    # PDFium first lays the page out as it is displayed, so that step is undone here.
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    across, down = page_right - page_left, page_top - page_bottom
    unturned = {
        0: (1, 0, 0, 1, 0, 0),
        90: (0, -1, 1, 0, 0, down),
        180: (-1, 0, 0, -1, across, down),
        270: (0, 1, -1, 0, across, 0),
    }[page.get_rotation()]
    matrix = pypdfium2.PdfMatrix(*unturned).translate(page_left - left, top - page_top)
    clip = pdfium.FS_RECTF(0, 0, width, height)
    pdfium.FPDF_RenderPageBitmapWithMatrix(
        bitmap, page, matrix.scale(scale, scale).to_raw(), clip, 0
    )
    pixels: NDArray[np.uint8] = bitmap.to_numpy().reshape(height, width)
    return pixels


def _closest_sign(ink: NDArray[np.bool_]) -> str:
    """Return the sign whose strokes fit the ink, or an empty string if none does."""
    points = np.argwhere(ink)[:, ::-1].astype(float)
    if len(points) < 20 or not np.ptp(points, axis=0).all():
        return ""
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    is_flat = ink.shape[1] > 1.5 * ink.shape[0]
    fits = []
    for sign, strokes in _stroke_points():
        if (sign == "=") == is_flat:
            apart = np.abs((points @ (1, 1j))[:, None] - strokes @ (1, 1j))
            worst = max(np.sort(apart.min(axis=1))[-len(points) // 10], apart.min(axis=0).max())
            fits.append((worst / (2 if is_flat else 1), sign))  # Its strokes look thicker.
    worst, sign = min(fits)
    return sign if worst < _WORST_FIT else ""


@cache
def _stroke_points() -> list[tuple[str, NDArray[np.float64]]]:
    """Return points along the strokes of each sign, stretched to fill the unit square."""
    found = []
    for sign, strokes in _STROKES:
        points = np.concatenate([np.linspace(each[:2], each[2:], 14) for each in strokes])
        found.append((sign, 0.04 + 0.92 * (points - points.min(axis=0)) / np.ptp(points, axis=0)))
    return found
