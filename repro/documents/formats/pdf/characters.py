"""Ask PDFium for the characters of a page, and join those that touch."""

import ctypes
import math
import string
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium

from repro.documents.formats.pdf.drawings import upright
from repro.documents.formats.pdf.glyphs import identify, is_unnamed
from repro.documents.formats.pdf.lines import Span

_MIRRORED = tuple("<>≤≥()[]")
"""Each has the size of its mirror image."""


@dataclass
class PageText:
    """The text of one page."""

    spans: dict[int, list[Span]] = field(default_factory=lambda: defaultdict(list))
    """By their quarter turn, in the order of typesetting."""
    objects: set[bytes] = field(default_factory=set)
    """The handles of the text objects that have characters."""


@dataclass(frozen=True, slots=True)
class _Style:
    """What the characters of one text object share."""

    names: dict[str, str]
    """What the characters of its font really show."""
    size: float
    turn: int | None
    """None for slanted text: a watermark, or the labels of a plot."""


def read_text(page: Any, text: Any, *, check_glyphs: bool) -> PageText:
    """Read a page's characters as spans. `check_glyphs` holds each one's name to its shape."""
    names: dict[bytes, dict[str, str]] = {}
    found, raw = PageText(), text.raw
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    span: Span | None = None
    spaced, current, style = False, b"", _Style({}, 0, None)
    for index in range(text.count_chars()):
        character = chr(min(pdfium.FPDFText_GetUnicode(raw, index), 0x10FFFF))
        if character in " \r\n" and pdfium.FPDFText_IsGenerated(raw, index):
            # The gaps say more than PDFium's guesses at spaces, unless an f hangs over the gap.
            spaced = spaced or (span is not None and span.text[-1] == "f" and character == " ")
            continue
        handle = pdfium.FPDFText_GetTextObject(raw, index)
        if is_first := bytes(handle) != current:
            current, before, style = bytes(handle), style, _style(raw, index, handle, names)
            found.objects.add(current)
            if (before.size, before.turn) != (style.size, style.turn):
                span = None
        if style.turn is None:
            continue
        if character in style.names:
            character = style.names[character]
        elif check_glyphs and (is_first or character not in string.ascii_letters):
            # A sign that is named as a letter has a font of its own, and so starts a text object.
            character = _name(page, text, index, character, style)
        if character in " \t\r\n":
            spaced = spaced or bool(character)
            continue
        if span and "\udc00" <= character <= "\udfff":  # The second half of a wide character.
            span.text += character
            continue
        pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(raw, index, box)
        if style.turn:
            left, baseline, _, _ = upright((x.value, y.value, x.value, y.value), style.turn)
            right = upright((box.left, box.bottom, box.right, box.top), style.turn).right
        else:
            left, baseline, right = x.value, -y.value, box.right
        if span and not spaced and span.is_continued_at(left, baseline):
            span.text += character
            span.right = right
            continue
        size = style.size
        if size < 2:  # A bitmap font may keep its true size to itself.
            size = max(upright((box.left, box.bottom, box.right, box.top), style.turn).height, 0.1)
        span = Span(character, left, right, baseline, size, spaced)
        found.spans[style.turn].append(span)
        spaced = False
    return found


def _style(text: Any, index: int, handle: Any, names: dict[bytes, dict[str, str]]) -> _Style:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    turn = round(angle) % 4 if abs(angle - round(angle)) <= 0.1 else None
    font = bytes(pdfium.FPDFTextObj_GetFont(handle))
    return _Style(names.setdefault(font, {}), round(size, 2), turn)


def _name(page: Any, text: Any, index: int, character: str, style: _Style) -> str:
    """Return what a glyph shows, and remember it for the rest of its font."""
    key = character
    if is_unnamed(character):  # Several glyphs may share it, and their sizes tell them apart.
        left, bottom, right, top = text.get_charbox(index)
        key = f"{character}{right - left:.1f} {top - bottom:.1f}"
    shown = style.names.get(key) or identify(page, text, index, character)
    if key == character or shown not in _MIRRORED:
        style.names[key] = shown
    return shown
