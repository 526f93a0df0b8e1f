"""Cut the picture of a page into ruling lines and phrases, by its connected components.

An OCR engine's own detector joins neighbouring cells, and passes over lone digits and minus signs.
Here all ink is accounted for. Positions are in pixels; a box is left, top, right and bottom.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from repro.documents.formats.pdf.drawings import Rect, union

Boxes = NDArray[np.int64]

_SHORTEST_LINE = 20
"""In points. No stroke of a letter is as long."""
_CAPITAL_HEIGHT, _SMALLEST_LETTER, _LARGEST_LETTER, _PHRASE_GAP = 0.68, 0.27, 2.2, 0.6
"""In ems. A wider gap than the last parts two phrases."""
_MOST_COMPONENTS, _MOST_PHRASES = 30_000, 2_500
"""A picture with more is a photograph or a plot."""


@dataclass(frozen=True)
class Phrase:
    """Ink on one line with no wide gap in it: a cell of a table, or a line of prose."""

    box: Rect
    baseline: float
    glyphs: tuple[Rect, ...]
    superscript: Rect | None
    """The stars or the footnote mark at its end, which `box` leaves out."""
    has_minus: bool
    is_dash: bool


@dataclass(frozen=True)
class Segments:
    """The parts of a page, after it was turned upright and straightened."""

    pixels: NDArray[np.uint8]
    """The picture, without its ruling lines."""
    turn: int
    """How many quarter turns anticlockwise its text had."""
    size: float
    """The size of its type."""
    lines: list[Rect]
    phrases: list[Phrase]
    shapes: list[Rect]
    """Ink that is too large for a letter."""


def segment(pixels: NDArray[np.uint8], scale: float) -> Segments:
    """Cut up a grey picture of a page, which has `scale` pixels a point."""
    threshold = 0.65 * np.median(pixels[::8, ::8])
    turn = int(_is_sideways(pixels < threshold, scale))
    pixels = np.rot90(pixels, -turn).copy()
    skew = _skew(_components(pixels < threshold))
    if abs(skew) > 0.1:
        pixels = ndimage.rotate(pixels, skew, reshape=False, order=1, cval=255)
    ink = pixels < threshold
    lines = []
    for axis in (1, 0):
        ruled = _long_runs(ink, round(_SHORTEST_LINE * scale), axis)
        lines += _rects(_components(ruled))
        pixels[ruled] = 255
    boxes = _components(pixels < threshold)
    heights = boxes[:, 3] - boxes[:, 1]
    letters = heights[(heights > 2.5 * scale) & (heights < 20 * scale)]
    size = float(np.percentile(letters, 80)) / _CAPITAL_HEIGHT if len(letters) else 10 * scale
    is_large = heights > _LARGEST_LETTER * size
    phrases = _phrases(boxes[~is_large], size) if len(boxes) <= _MOST_COMPONENTS else []
    phrases = [phrase for phrase in phrases if not _is_bit_of_line(phrase, lines, size)]
    if turn:
        phrases = _without_upright_margins(phrases, lines, size)
    shapes = _rects(boxes[is_large]) + [r for r in lines if min(r.width, r.height) > 4 * scale]
    lines = [line for line in lines if min(line.width, line.height) <= 4 * scale]
    return Segments(pixels, turn, size, lines, phrases, shapes)


def _is_bit_of_line(phrase: Phrase, lines: list[Rect], size: float) -> bool:
    """Say whether a phrase is only what is left of a faint rule."""
    box = phrase.box
    is_low = box.height < 0.45 * size
    return is_low and any(
        box.top - 0.2 * size < line.top < box.bottom + 0.2 * size for line in lines
    )


def _without_upright_margins(phrases: list[Phrase], lines: list[Rect], size: float) -> list[Phrase]:
    """Drop the running head and foot of a sideways page. They stand beyond all its long lines."""
    long = [box for box in (*lines, *(p.box for p in phrases)) if box.width > 8 * size]
    if not long:
        return phrases
    left, _, right, _ = union(long)
    return [p for p in phrases if left - size < p.box.right and p.box.left < right + size]


def _components(ink: NDArray[np.bool_]) -> Boxes:
    found = ndimage.find_objects(ndimage.label(ink, np.ones((3, 3)))[0])
    return np.array([(x.start, y.start, x.stop, y.stop) for y, x in found], int).reshape(-1, 4)


def _rects(boxes: Boxes) -> list[Rect]:
    return [Rect(*box) for box in boxes.tolist()]


def _is_sideways(ink: NDArray[np.bool_], scale: float) -> bool:
    """Say whether letters run together sooner when smeared upwards than when smeared along."""
    small, reach = ink[::2, ::2], max(round(scale), 2)
    up, along = (ndimage.label(ndimage.maximum_filter1d(small, reach, a))[1] for a in (0, 1))
    return bool(1.3 * up < along)


def _skew(boxes: Boxes) -> float:
    """Return the angle, in degrees, at which the feet of the letters line up best."""
    if len(boxes) < 50:
        return 0.0

    def sharpness(angle: float) -> float:
        feet = boxes[:, 3] - boxes[:, 0] * math.tan(math.radians(angle))
        return float(np.square(np.bincount(((feet - feet.min()) / 3).astype(int))).sum())

    return max(sorted((step / 20 for step in range(-60, 61)), key=abs), key=sharpness)


def _long_runs(ink: NDArray[np.bool_], length: int, axis: int) -> NDArray[np.bool_]:
    """Mark the ink that runs unbroken for `length` along an axis, with its ragged edges."""
    cores = _swept(_swept(ink, 2, 1 - axis, np.logical_or), length, axis, np.logical_and)
    return _swept(_swept(cores, length + 4, axis, np.logical_or), 3, 1 - axis, np.logical_or)


def _swept(ink: NDArray[np.bool_], length: int, axis: int, join: np.ufunc) -> NDArray[np.bool_]:
    """Dilate or erode along one axis, in doubling steps, which is ten times as fast as scipy."""
    done = 1
    while done < length:
        step = min(done, length - done)
        ink, done = join(ink, np.roll(ink, -step, axis)), done + step
    return np.roll(ink, length // 2, axis)


def _phrases(boxes: Boxes, size: float) -> list[Phrase]:
    """Chain the letters into phrases, and add the points, dashes and accents next to them."""
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    is_letter = height >= _SMALLEST_LETTER * size
    groups = _chained([[box] for box in _rects(boxes[is_letter])], size)
    if not 0 < len(groups) <= _MOST_PHRASES:
        return []
    small = _rects(boxes[~is_letter & (np.maximum(width, height) > 0.06 * size)])
    for _ in range(2):  # The minus of `-.5` is reached through the point.
        small = _attach(small, groups, size)
    groups = _with_subscripts(_chained(groups, size), size)
    groups += [[box] for box in small if _is_flat(box, size) and box.width > 0.4 * size]
    return [_phrase(sorted(group), size) for group in groups]


def _chained(groups: list[list[Rect]], size: float) -> list[list[Rect]]:
    """Join groups of boxes that are close, and whose middle halves are level."""
    if not groups:
        return []
    areas = np.array([union(group) for group in groups]) / 2
    areas[:, 2] += _PHRASE_GAP * size / 2
    quarter = (areas[:, 3] - areas[:, 1]) / 4
    areas[:, 1], areas[:, 3] = areas[:, 1] + quarter, areas[:, 3] - quarter + 1
    bands = areas.astype(int)
    canvas = np.zeros((bands[:, 3].max() + 1, bands[:, 2].max() + 1), bool)
    for left, top, right, bottom in bands:
        canvas[top:bottom, left:right] = True
    labels = ndimage.label(canvas)[0][bands[:, 1], bands[:, 0]]
    joined: dict[int, list[Rect]] = {}
    for label, group in zip(labels, groups, strict=True):
        joined.setdefault(label, []).extend(group)
    return list(joined.values())


def _with_subscripts(groups: list[list[Rect]], size: float) -> list[list[Rect]]:
    """Add each short group that reaches well into a longer one's area to that one."""
    groups = sorted(groups, key=lambda group: -union(group).width)
    areas = np.array([union(group) for group in groups])
    for index in range(len(groups) - 1, 0, -1):
        box, longer = Rect(*areas[index]), areas[:index]
        shared = np.minimum(longer[:, 2:], box[2:]) - np.maximum(longer[:, :2], box[:2])
        holds = (shared[:, 0] > 0.5 * box.width) & (shared[:, 1] > 0.25 * box.height)
        if box.height < 0.75 * size and box.width < 2 * size and holds.any():
            groups[holds.argmax()] += groups.pop(index)
    return groups


def _attach(small: list[Rect], groups: list[list[Rect]], size: float) -> list[Rect]:
    """Add each small box to the nearest group that is level with it; return those left over."""
    left, top, right, bottom = np.array([union(group) for group in groups]).T
    loose = []
    for box in small:
        y = (box.top + box.bottom) / 2
        gap = np.maximum(np.maximum(left - box.right, box.left - right), 0)
        off = np.maximum(np.maximum(top - y, y - bottom), 0)
        distance = gap + 3 * off
        if distance.min() < _PHRASE_GAP * size:
            groups[distance.argmin()].append(box)
        else:
            loose.append(box)
    return loose


def _is_flat(box: Rect, size: float) -> bool:
    return box.width > max(2.2 * box.height, 0.18 * size) and box.height < 0.18 * size


def _phrase(glyphs: list[Rect], size: float) -> Phrase:
    """Describe a phrase, whose glyphs are given from left to right."""
    whole = union(glyphs)
    middle = (whole.top + whole.bottom) / 2
    feet = [g.bottom for g in glyphs if g.bottom > middle + 0.1 * size and g.height > 0.3 * size]
    baseline = float(np.percentile(feet, 30, method="lower")) if feet else middle + 0.25 * size
    count = len(glyphs)
    while count > 1 and _is_raised(glyphs[count - 1], glyphs[count - 2], baseline, size):
        count -= 1
    is_bracketed = count > 1 and glyphs[0].bottom > baseline + 0.08 * size
    first = glyphs[1] if is_bracketed else glyphs[0]
    return Phrase(
        box=union(glyphs[:count]),
        baseline=baseline,
        glyphs=tuple(glyphs),
        superscript=union(glyphs[count:]) if glyphs[count:] else None,
        has_minus=_is_flat(first, size) and 0.1 < (baseline - first.bottom) / size < 0.4,
        is_dash=not feet and all(_is_flat(glyph, size) for glyph in glyphs),
    )


def _is_raised(glyph: Rect, before: Rect, baseline: float, size: float) -> bool:
    """Say whether a glyph is a superscript, and no hyphen, accent or broken-off stroke."""
    is_high = baseline - glyph.bottom > 0.17 * size
    return is_high and glyph.height > 0.18 * size and glyph.left >= before.right - 0.05 * size
