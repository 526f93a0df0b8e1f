"""Give a document's tables their captions, panel headings and notes, from the paragraphs nearby.

Word, RTF and HTML all lay a document out as a sequence of paragraphs, tables and pictures.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from repro.documents.tables.grid import CAPTION, PICTURE, Grid, captioned, headed
from repro.documents.tables.labels import label
from repro.documents.tables.notes import PANEL

_CAPTION_PARAGRAPHS = 4
"""A caption may take so many paragraphs: its number, its title and a description."""
_NOTE_PARAGRAPHS = 2
_LONGEST_PARAGRAPH = 3_000
_FIGURE = re.compile(r"\W*((appendix|online|supplement\w+) )*(figure|fig\.?) ?[A-Z.]{0,3}\d", re.I)


def picture(line: int) -> Grid:
    """Return what stands for a picture among a document's blocks."""
    return Grid((), lines=(line, line), unreadable=PICTURE)


def with_captions(blocks: Iterable[Grid | str]) -> list[Grid]:
    """Return the tables among a document's blocks, of which each text is a paragraph.

    A picture is returned, as an unreadable table, only if its caption or its place among the panels
    of a table says that it is one.
    """
    grids: list[Grid] = []
    gaps: list[list[str]] = [[]]  # The paragraphs above each grid, and those below the last.
    for block in blocks:
        if isinstance(block, Grid):
            grids.append(_with_caption_row(block))
            gaps.append([])
        elif text := label(block[:_LONGEST_PARAGRAPH]):
            gaps[-1].append(text)
    panels = [gap.pop() if gap and _is_panel(gap) else "" for gap in gaps[:-1]]
    _give_captions(grids, gaps, panels)
    kept: dict[int, Grid] = {}
    for index, (grid, panel) in enumerate(zip(grids, panels, strict=True)):
        continues = panel and index - 1 in kept and not any(map(_FIGURE.match, gaps[index]))
        if grid.rows or grid.number or continues:
            grid = _with_notes(grid, gaps[index + 1])
            kept[index] = headed(grid, panel) if panel else grid
    return list(kept.values())


def _give_captions(grids: list[Grid], gaps: list[list[str]], panels: list[str]) -> None:
    """Move each caption from `gaps` to its grid: from the usual side first, then the other.

    A panel has no caption on the other side, since that one is the next table's.
    """
    below_first = _has_captions_below(grids, gaps)
    for below in (below_first, not below_first):
        for index, grid in enumerate(grids):
            if grid.number or (below != below_first and panels[index]):
                continue
            caption = _take_below(gaps[index + 1]) if below else _take_above(gaps[index])
            if caption:
                grids[index] = captioned(grid, _with_title(caption, grid.caption))


def is_caption(text: str) -> bool:
    """Say whether a paragraph is a table's caption, and no sentence such as `Table 2 shows...`."""
    opening = CAPTION.match(text)
    if opening is None:
        return False
    is_set_off = bool(text[opening.end("number") : opening.end()].strip(" ,"))
    return is_set_off or not re.match("(?!cont)[a-z]", text[opening.end() :])


def _is_panel(above: list[str]) -> bool:
    return bool(PANEL.match(above[-1]))


def _with_caption_row(grid: Grid) -> Grid:
    """Caption a table whose first row is its caption."""
    texts = [box.text for row in grid.rows[:1] for box in row.boxes if box.text]
    if grid.number or len(texts) != 1 or not is_caption(label(texts[0])):
        return grid
    return captioned(grid, label(texts[0]))


def _has_captions_below(grids: list[Grid], gaps: list[list[str]]) -> bool:
    """Say whether more of a document's tables have a caption below them than above."""
    seeking = [index for index, grid in enumerate(grids) if not grid.number]
    seeking = [index for index in seeking if grids[index].rows] or seeking
    above = sum(_caption_start(gaps[index]) is not None for index in seeking)
    return sum(any(map(is_caption, gaps[index + 1][:1])) for index in seeking) > above


def _caption_start(above: list[str]) -> int | None:
    """Return which of the paragraphs above a table opens its caption, if one does."""
    for index in reversed(range(len(above))[-_CAPTION_PARAGRAPHS:]):
        if _FIGURE.match(above[index]):
            return None
        if is_caption(above[index]):
            return index
    return None


def _take_above(above: list[str]) -> str:
    """Remove the caption from the paragraphs above a table, and return it."""
    start = _caption_start(above)
    if start is None:
        return ""
    caption = " ".join(above[start:])
    del above[start:]
    return caption


def _take_below(below: list[str]) -> str:
    """Remove the caption from the paragraphs below a table, and return it."""
    return below.pop(0) if below and is_caption(below[0]) else ""


def _with_title(caption: str, title: str) -> str:
    return caption if title in caption else f"{caption} {title}"


def _with_notes(grid: Grid, below: list[str]) -> Grid:
    notes = [grid.notes, *(text for text in below[:_NOTE_PARAGRAPHS] if not CAPTION.match(text))]
    return replace(grid, notes=" ".join(filter(None, notes)))
