"""Read a scanned page: its rules from the picture, and its text by OCR or from its text layer.

A publisher's text layer is often good for the prose and useless for the tables. So a page that may
have a table is recognised anew, if the `ocr` extra is installed. Without it the layer stands, and
the ink that it leaves out is reported as marks.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from repro.documents.formats.pdf import ocr
from repro.documents.formats.pdf.drawings import Rect, union, upright
from repro.documents.formats.pdf.lines import Span
from repro.documents.formats.pdf.segmentation import Phrase, Segments, segment
from repro.documents.tables.grid import UNNAMED

_DPI, _MOST_PIXELS = 300, 4_500
_LEAST_CONFIDENCE = 0.85
"""A number that the engine is less sure of is unreadable."""
_MOST_UNCOVERED = 0.1
"""A text layer that leaves out a greater share of a page's ink is not trusted."""
_STAR = re.compile("[*∗＊★水米冰火]")
"""A star, or a character that the engine takes one for."""
_CAPTION_WORD = re.compile(r"T ?A ?B ?L ?E|F ?I ?G ?U ?R ?E|FIG\.")


@dataclass(frozen=True)
class Scan:
    """What a scanned page shows, placed on the sheet of its `turn`."""

    turn: int
    spans: list[Span]
    lines: list[Rect]
    shapes: list[Rect]
    marks: list[Rect]


def read_scan(page: Any, layer: dict[int, list[Span]]) -> Scan:
    """Read a PDFium page that is a picture. `layer` is its hidden text, by quarter turn."""
    turn = page.get_rotation() // 90
    if _is_all_prose(page, layer.get(turn, []), upright(page.get_bbox(), turn)):
        return Scan(turn, layer[turn], [], [], [])
    scale = min(_DPI / 72, _MOST_PIXELS / max(page.get_size()))
    found = segment(_grey(page, scale), scale)
    turn = (turn + found.turn) % 4
    corner = upright(page.get_bbox(), turn)

    def placed(box: Rect) -> Rect:
        left, top, right, bottom = (side / scale for side in box)
        return Rect(corner.left + left, corner.top + top, corner.left + right, corner.top + bottom)

    lines, shapes = [placed(box) for box in found.lines], [placed(box) for box in found.shapes]
    if not ocr.is_installed():
        spans = layer.get(turn, [])
        marks = [placed(box) for phrase in found.phrases for box in phrase.glyphs]
        return Scan(turn, spans, lines, lines + shapes, _uncovered(marks, spans))
    spans = _recognised(found)
    for span in spans:
        span.left, span.y, span.right, _ = placed(Rect(span.left, span.y, span.right, span.y))
        span.size /= scale
    return Scan(turn, spans, lines, lines + shapes, [])


def _grey(page: Any, scale: float) -> NDArray[np.uint8]:
    bitmap = page.render(scale, grayscale=True, draw_annots=False)
    return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)


def _is_all_prose(page: Any, layer: list[Span], area: Rect) -> bool:
    """Say whether a text layer shows no sign of a table or a figure, and covers the page's ink."""
    text = " ".join(span.text for span in layer)
    if not layer or _CAPTION_WORD.search(text) or 5 * len(re.findall(r"\d\.\d", text)) > len(layer):
        return False
    scale = min(1, _MOST_PIXELS / max(page.get_size()))
    pixels = _grey(page, scale)
    ink = pixels < 0.85 * np.median(pixels)
    whole = ink.sum()
    for span in layer:
        top, bottom = (span.y - area.top + share * span.size for share in (-1, 0.4))
        sides = span.left - area.left - 2, top, span.right - area.left + 3, bottom
        left, top, right, bottom = (max(int(side * scale), 0) for side in sides)
        ink[top:bottom, left:right] = False
    rules = np.count_nonzero(np.diff((ink.sum(axis=1) > 100 * scale).astype(int)) == 1)
    return bool(ink.sum() < _MOST_UNCOVERED * whole and rules < 2)


def _uncovered(areas: list[Rect], layer: list[Span]) -> list[Rect]:
    """List the areas that no span of a text layer reaches into."""
    left, right, y, size = (
        np.array([(s.left, s.right, s.y, s.size) for s in layer]).reshape(-1, 4).T
    )
    return [
        area
        for area in areas
        if not np.any(
            (left < area.right - 0.5)
            & (right > area.left + 0.5)
            & (y - 0.9 * size < area.bottom)
            & (y + 0.1 * size > area.top)
        )
    ]


def _recognised(found: Segments) -> list[Span]:
    """Recognise the phrases of a page, and return their words in reading order, in pixels."""
    phrases = _reading_order(found)
    boxes = [box for p in phrases for box in (_without_minus(p), p.superscript) if box]
    readings = dict(zip(boxes, ocr.recognise(found.pixels, boxes, found.size), strict=True))
    spans = []
    for phrase in phrases:
        is_speck = phrase.box.height < 0.45 * found.size and phrase.box.width < 0.6 * found.size
        if is_speck and not (phrase.is_dash or readings[_without_minus(phrase)][0].isalnum()):
            continue
        spans += _words(_checked(phrase, *readings[_without_minus(phrase)]), phrase, found.size)
        if mark := phrase.superscript:
            text = readings[mark][0].replace(" ", "").lower() or UNNAMED
            if _STAR.search(text):  # The engine miscounts stars, and each is about square.
                text = "*" * max(round(mark.width / mark.height / 1.05), 1)
                if spans[-1].text.endswith("*"):
                    spans[-1].text += text
                    continue
            y, size = phrase.baseline - 0.35 * found.size, 0.65 * found.size
            spans.append(Span(text, spans[-1].right, mark.right, y, size, spaced=False))
    return spans


def _without_minus(phrase: Phrase) -> Rect:
    """Return the part of a phrase that the engine reads. A leading minus is told by its shape."""
    is_signed = phrase.has_minus and phrase.glyphs[0].width > phrase.glyphs[0].height
    rest = [glyph for glyph in phrase.glyphs[1:] if glyph.right <= phrase.box.right]
    return union(rest) if is_signed and rest else phrase.box


def _checked(phrase: Phrase, text: str, confidence: float) -> str:
    """Hold the engine's reading of a phrase to its ink, above all to a minus sign before it."""
    if phrase.is_dash:
        return "—"
    text = re.sub(r"(?:^|(?<=[ (\[]))[-–—−一]+ ?(?=\.?\d)", "−", text.strip())
    if phrase.has_minus and "−" not in text[:2]:
        text = re.sub(r"^([(\[]?)", r"\1−", text)
    if re.search("[A-Za-z]", text):
        return text
    is_doubtful = confidence < _LEAST_CONFIDENCE and re.search(r"\d", text)
    return text + UNNAMED if is_doubtful or not text else text


def _words(text: str, phrase: Phrase, size: float) -> list[Span]:
    """Spread the words of a phrase over its width."""
    words = text.split()
    left, right = phrase.box.left - 0.04 * size, phrase.box.right + 0.04 * size
    space = min(0.25 * size, (right - left) / len(text))
    letter = (right - left - space * (len(words) - 1)) / sum(map(len, words))
    spans = []
    for word in words:
        spans.append(Span(word, left, left + letter * len(word), phrase.baseline, size, True))
        left = spans[-1].right + space
    return spans


def _reading_order(found: Segments) -> list[Phrase]:
    """Order the phrases line by line, and where the page has two columns, column by column."""
    rules = [line for line in found.lines if line.width > line.height]
    boxes = [phrase.box for phrase in found.phrases] + rules
    wide = [box for box in boxes if box.width > 8 * found.size] or boxes
    if not wide:
        return []
    left, right = (
        np.percentile([b.left for b in wide], 5),
        np.percentile([b.right for b in wide], 95),
    )
    middle = (left + right) / 2
    cuts = sorted((box.top + box.bottom) / 2 for box in boxes if box.left < middle < box.right)

    def band(box: Rect) -> int:
        """Count what crosses the middle above a box. A box level with it is a band of its own."""
        return int(np.searchsorted(cuts, box.top) + np.searchsorted(cuts, box.bottom))

    filling = [
        band(box)
        for box in wide
        if box.width > 0.36 * (right - left)
        and 0 < max(box.left - middle, middle - box.right) < 2.5 * found.size
    ]
    blocks: list[list[Phrase]] = [[]]
    by_band = sorted(found.phrases, key=lambda phrase: band(phrase.box))
    for index, group in groupby(by_band, lambda phrase: band(phrase.box)):
        phrases = list(group)
        if filling.count(index) >= 2:
            blocks.append([phrase for phrase in phrases if phrase.box.left < middle])
            blocks += [[phrase for phrase in phrases if phrase.box.left >= middle], []]
        else:
            blocks[-1] += phrases
    return [phrase for block in blocks for phrase in _line_by_line(block, found.size)]


def _line_by_line(phrases: list[Phrase], size: float) -> list[Phrase]:
    """Order phrases in lines, and give those of one line the same baseline."""
    lines: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.baseline):
        if not lines or phrase.baseline - lines[-1][0].baseline > 0.4 * size:
            lines.append([])
        lines[-1].append(phrase)
    return [
        replace(phrase, baseline=line[len(line) // 2].baseline)
        for line in lines
        for phrase in sorted(line, key=lambda phrase: phrase.box.left)
    ]
