"""Set each figure of a paper beside the likeliest image that a run made."""

import re
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from repro.paper.figures_listed import PaperFigure, list_figures, open_picture
from repro.paper.locate.axes import assign
from repro.paper.locate.labels import words
from repro.readers.text import ReadError

_MOST_IMAGES = 300
_SHOWN = 640
"""The width of a picture in a report."""
_SKETCH, _DETAIL = 48, 240
"""Pictures are shrunk to so many pixels a side to find the likeliest, and to compare the two."""
_LIKELY = 0.45
"""An image is shown beside a figure if it scores this much: 1 for the same sketch or number."""
_SHAPE, _INK = 0.02, 30
"""The most by which the same pictures differ in their proportions, and in any colour of 255."""
_NUMBER = re.compile(r"(?<![a-z])fig(?:ure)?[ _.-]*((?:[a-z]{1,2}[ _.-]?)?\d+(?:\.\d+)?)")


class FigureResult(NamedTuple):
    """A figure of the paper, and the image that it was set beside."""

    id: str
    caption: str
    result: Literal["same", "look", "not_found"]
    file: str = ""
    paper_png: bytes = b""
    output_png: bytes = b""


def compare_figures(paper: Path, images: Mapping[str, Path]) -> list[FigureResult]:
    """Pair the figures of a paper with images. A pair is `same` only if the two render alike.

    Args:
        paper: The paper's file.
        images: The images that the run made, by name.

    Raises:
        ReadError: If the paper cannot be read.
    """
    figures = list_figures(paper)
    ours = [_drawn(figure) for figure in figures]
    opened = ((name, open_picture(images[name])) for name in list(images)[:_MOST_IMAGES] if figures)
    theirs = {name: _trimmed(picture) for name, picture in opened if picture}
    names, sketches = list(theirs), [_sketch(picture) for picture in theirs.values()]
    scores = np.zeros((len(figures), len(names)))
    for place, (figure, picture) in enumerate(zip(figures, ours, strict=True)):
        scores[place] = [_name_score(figure, name) for name in names]
        if picture and names:
            scores[place] += np.maximum(np.array(sketches) @ _sketch(picture), 0)
    pairs = assign(np.where(scores >= _LIKELY, scores**2, 0))
    results = []
    for place, (figure, picture) in enumerate(zip(figures, ours, strict=True)):
        result = FigureResult(figure.id, figure.caption, "not_found", paper_png=_png(picture))
        if place in pairs:
            name = names[pairs[place]]
            is_same = picture is not None and render_alike(picture, theirs[name])
            result = result._replace(
                result="same" if is_same else "look", file=name, output_png=_png(theirs[name])
            )
        results.append(result)
    return results


def render_alike(one: Image.Image, other: Image.Image) -> bool:
    """Say whether two pictures have one shape and, once smoothed, the same ink at every place."""
    if abs(one.width * other.height / (one.height * other.width) - 1) > _SHAPE:
        return False
    return min(one.size + other.size) >= 50 and ink_gap(one, other) <= _INK


def ink_gap(one: Image.Image, other: Image.Image) -> int:
    """Return how far any pixel of one picture is outside the colours near that place in the other.

    The slack of one pixel allows for two renderings of one drawing, which never align exactly.
    """
    size = _DETAIL, min(max(round(_DETAIL * one.height / one.width), 8), 4 * _DETAIL)
    small = (picture.resize(size, Image.Resampling.BOX) for picture in (one, other))
    smooth = (ImageOps.expand(each, 3, "white").filter(ImageFilter.BoxBlur(1)) for each in small)
    first, second = (np.asarray(picture, np.int16) for picture in smooth)
    gap = 0
    for ours, theirs in ((first, second), (second, first)):
        near = [np.roll(theirs, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)]
        gap = max(gap, (ours - np.max(near, 0)).max(), (np.min(near, 0) - ours).max())
    return int(gap)


def _drawn(figure: PaperFigure) -> Image.Image | None:
    with suppress(ReadError):
        picture = figure.draw()
        return _trimmed(picture) if picture else None
    return None


def _trimmed(picture: Image.Image) -> Image.Image:
    """Cut off the white margins."""
    box = picture.convert("L").point([255] * 246 + [0] * 10).getbbox()
    return picture.crop(box) if box else picture


def _sketch(picture: Image.Image) -> NDArray[np.float64]:
    """Reduce a picture to a unit vector. The product of two is their correlation."""
    small = picture.convert("L").resize((_SKETCH, _SKETCH), Image.Resampling.BOX)
    pixels = np.asarray(small.filter(ImageFilter.BoxBlur(1)), float).ravel()
    pixels -= pixels.mean()
    return np.asarray(pixels / (float(np.linalg.norm(pixels)) or 1.0))


def _name_score(figure: PaperFigure, name: str) -> float:
    """Rate how well a file's name fits a figure: by its number, or by words of its caption."""
    stem = PurePosixPath(name).stem.lower()
    numbers = {_plain(number) for number in _NUMBER.findall(stem)}
    own = {word for word in words(stem) if len(word) > 3} - {"figure", "plot"}
    shared = len(own & set(words(figure.caption))) / max(len(own), 2)
    return 0.5 * (_plain(figure.id) in numbers) + 0.3 * shared


def _plain(number: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)|[\W_]", "", number.lower())


def _png(picture: Image.Image | None) -> bytes:
    if picture is None:
        return b""
    small, content = picture.copy(), BytesIO()
    small.thumbnail((_SHOWN, 2 * _SHOWN), Image.Resampling.BILINEAR)
    small.quantize(128, Image.Quantize.FASTOCTREE).save(content, "PNG", compress_level=3)
    return content.getvalue()
