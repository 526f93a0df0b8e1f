"""Draw a page of a PDF, or a part of it, as an image."""

from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from repro.documents.formats.pdf.sheets import opened
from repro.readers.text import ReadError

_MOST_PIXELS = 4_000
"""The longest side of an image. A larger one is drawn at a lower resolution."""
_LARGEST_PAGE = 14_400
"""In points, as the PDF standard has it."""


def render(
    path: Path, page: int, box: tuple[float, float, float, float] | None = None, dpi: float = 100
) -> NDArray[np.uint8]:
    """Draw a page, or a region of it.

    Args:
        path: The PDF.
        page: Counted from 1.
        box: Left, top, right and bottom, in points from the top left corner of the page as it is
            displayed. None is the whole page.
        dpi: Pixels an inch.

    Returns:
        RGB pixels, with the shape (height, width, 3).

    Raises:
        ReadError: The file cannot be opened, or has no such page or region.
    """
    with opened(path) as document:
        if not 1 <= page <= len(document):
            raise ReadError(f"the PDF has {len(document)} pages, so there is no page {page}")
        with closing(document[page - 1]) as found:
            width, height = found.get_size()
            left, top, right, bottom = box or (0, 0, width, height)
            left, top, right, bottom = (
                max(left, 0),
                max(top, 0),
                min(right, width),
                min(bottom, height),
            )
            scale = min(dpi / 72, _MOST_PIXELS / max(right - left, bottom - top, 1))
            if min(right - left, bottom - top) * scale < 3 or max(width, height) > _LARGEST_PAGE:
                raise ReadError(f"the region {box} is empty, or does not fit page {page}")
            crop = (left, height - bottom, width - right, top)
            return np.array(found.render(scale, crop=crop, rev_byteorder=True).to_numpy()[..., :3])
