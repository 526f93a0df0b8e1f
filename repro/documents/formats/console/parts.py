"""The types that the readers of a log share: what they return, and how a program is described."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repro.documents.tables.grid import Grid

VALUE = "value"
"""The heading of the one column that loose statistics have."""


@dataclass(frozen=True)
class CommandOutput:
    """What one command printed."""

    command: str
    lines: list[str]
    numbers: Sequence[int]
    """The number that each line has in the file."""

    def line(self, index: int) -> str:
        """Return a line, or an empty one if the index lies outside the output."""
        return self.lines[index] if 0 <= index < len(self.lines) else ""

    def run_end(self, start: int, test: Callable[[str], object]) -> int:
        """Return the index of the first line from `start` on that fails `test`."""
        while start < len(self.lines) and test(self.lines[start]):
            start += 1
        return start

    def numbered(self, start: int, end: int) -> list[tuple[int, str]]:
        """List some lines, each with its number in the file."""
        return list(zip(self.numbers[start:end], self.lines[start:end], strict=True))


class FrameRow(NamedTuple):
    """One row of results: its labels, outermost first, and a text for each column."""

    labels: tuple[str, ...]
    values: Sequence[str]
    line: int


@dataclass(frozen=True)
class Frame:
    """A table whose headings and row labels are known."""

    headings: Sequence[tuple[str, ...]]
    """The labels of each column, outermost first. All have as many."""
    rows: list[FrameRow]
    corner: str = ""
    """What stands above the row labels. In a fit of Stata's it is the dependent variable."""

    @property
    def is_statistics(self) -> bool:
        """Whether it is a list of named numbers, with no columns of its own."""
        return list(self.headings) == [(VALUE,)]


class ReaderResult(NamedTuple):
    """What a reader made of some lines. With no parts, the lines hold no results."""

    end: int
    """The index of the first line that it did not read."""
    parts: Sequence[Frame | Grid] = ()
    """A `Grid` is a table by itself, whose header `to_table` still has to find."""


class Banner(NamedTuple):
    """The lines that open the printout of a fit or a test."""

    title: str
    end: int
    """The index of the first line that is left for the readers."""


Reader = Callable[[CommandOutput, int], ReaderResult | None]
"""Reads what starts at a line of an output, or returns None if that is not of its kind."""


@dataclass(frozen=True, kw_only=True)
class Program:
    """How one program sets out its output."""

    sign: re.Pattern[str]
    """Matches a line that shows a text to be a log."""
    messages: str
    """A pattern for the start of the lines that report on the run, and hold no results."""
    banner: Callable[[CommandOutput, int], Banner | None] | None = None
    readers: Sequence[Reader] = ()


def statistics(rows: list[FrameRow]) -> Frame:
    """Make a frame of named numbers, from rows that have one value each."""
    return Frame([(VALUE,)], rows)


def one_line(text: str) -> str:
    """Put a text on one line, with single spaces."""
    return " ".join(text.split())
