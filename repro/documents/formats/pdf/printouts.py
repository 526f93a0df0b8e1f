"""Read a program's output that a PDF shows in a typewriter font, as a knitted report or a log does.

Each character of such a font has one width, so the places of the words give back the text as it was
printed, which the readers of logs then take.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from repro.documents.formats.console.knitted import printed_grids
from repro.documents.formats.pdf.lines import TextLine
from repro.documents.formats.pdf.sheets import Sheet
from repro.documents.tables.grid import Grid

_PITCHES = (0.45, 0.66)
"""In ems: the narrowest and the widest that a typewriter font's characters are."""
_SLACK = 0.3
"""In characters: how far a word's edge may be from its place."""
_MOST_BLANKS, _MOST_INDENT = 3, 300
_AS_TYPED = str.maketrans("‘’−", "''-")


class _Typed(NamedTuple):
    """A line whose characters all have the width `pitch`."""

    page: int
    line: TextLine
    pitch: float


def printout_grids(sheets: Sequence[Sheet]) -> list[Grid]:
    """Read the results in each stretch of typewriter text. Their lines are pages."""
    grids = []
    for run in _runs(sheets):
        pages, texts = zip(*_as_printed(run), strict=True)
        for grid in printed_grids(texts, 0):
            rows = tuple(replace(row, line=pages[row.line]) for row in grid.rows)
            lines = pages[grid.lines[0]], pages[grid.lines[1]]
            grids.append(replace(grid, rows=rows, lines=lines, is_embedded_output=True))
    return grids


def _runs(sheets: Sequence[Sheet]) -> Iterator[list[_Typed]]:
    """Yield the typed lines that follow each other, also from one page to the next."""
    run: list[_Typed] = []
    for sheet in sheets:
        for line in () if sheet.is_scan else sheet.lines:
            if pitch := _pitch(line):
                run.append(_Typed(sheet.page, line, pitch))
            elif run:
                yield run
                run = []
    if run:
        yield run


def _pitch(line: TextLine) -> float:
    """Return the width of a line's characters if all have the same, or else 0."""
    width = sum(word.right - word.left for word in line.words)
    rough = width / sum(len(word.text) for word in line.words)
    if not _PITCHES[0] < rough / line.size < _PITCHES[1]:
        return 0
    pitch = (line.right - line.left) / round((line.right - line.left) / rough)
    for word in line.words:
        start, end = ((edge - line.left) / pitch for edge in (word.left, word.right))
        if max(abs(start - round(start)), abs(end - round(start) - len(word.text))) > _SLACK:
            return 0
    return pitch


def _as_printed(run: Sequence[_Typed]) -> Iterator[tuple[int, str]]:
    """Yield the page and the text of each line, with its spaces and the blank lines before it."""
    margins: dict[int, float] = {}
    for page, line, _ in run:
        margins[page] = min(line.left, margins.get(page, line.left))
    steps = [b.line.y - a.line.y for a, b in pairwise(run)]
    leading = min((step for step in steps if step > run[0].line.size / 2), default=1)
    for (page, line, pitch), step in zip(run, [0, *steps], strict=True):
        yield from [(page, "")] * min(round(step / leading) - 1, _MOST_BLANKS)
        text = ""
        indent = min(round((line.left - margins[page]) / pitch), _MOST_INDENT)
        for word in line.words:
            text = text.ljust(indent + round((word.left - line.left) / pitch)) + word.text
        yield page, text.translate(_AS_TYPED)
