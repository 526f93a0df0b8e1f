"""A table as it is laid out, before anything is known of what its parts mean."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Box:
    """One place in a grid, which may span several columns and rows.

    `text` has no markup but superscripts, which are written `57.7^{a}` so that they never join a
    number. A line break inside the box is a space.
    """

    text: str
    column: int
    """The first column that it covers, counted from 0."""
    width: int = 1
    height: int = 1


@dataclass(frozen=True, slots=True)
class GridRow:
    """The boxes that start in one row, from left to right. Empty boxes may be left out."""

    boxes: tuple[Box, ...]
    line: int
    """The line of the source, counted from 1. In a PDF it is the page."""
    ruled: bool = False
    """Whether a rule across the whole table stands above this row."""


@dataclass(frozen=True)
class Grid:
    """What every format yields for each of its tables."""

    rows: tuple[GridRow, ...]
    number: str = ""
    """As the document prints it: `3`, `A2` or `IV`."""
    label: str = ""
    """A LaTeX label, an HTML id, or the name of a sheet."""
    caption: str = ""
    notes: str = ""
    """The notes that stand outside the rows, which may say what brackets and stars mean."""
    header_rows: int = 0
    """How many rows the format itself marks as the header, or 0 if it does not say."""
    delimiter: str = ""
    """What separates the columns of delimited text, which bears on what `1,234` means."""
    lines: tuple[int, int] = (0, 0)
    """The first and last line of the source that the table takes up, caption and notes included."""


@dataclass(frozen=True, slots=True)
class Word:
    """Text with no gap in it, and where it starts and ends across the page."""

    text: str
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Line:
    """The words of one printed line, from left to right. `layout.grid_rows` finds their columns."""

    words: tuple[Word, ...]
    line: int
    ruled: bool = False
