"""The rows of a grid, with what the rules for headers and labels ask of each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from repro.documents import numbers
from repro.documents.tables.grid import UNNAMED, Box, Grid
from repro.documents.tables.labels import NUMBERING, label


@dataclass
class Row:
    """A row of the grid that has some text."""

    index: int
    line: int
    boxes: dict[int, Box]
    """By the column where each starts."""
    above: dict[int, Box]
    """The boxes that reach down into it."""
    stub_column: int = 0
    """The first column of its tabular that is in use."""
    reach: int = 0
    """How many columns it has, empty ones included."""
    ruled: bool = False
    unsplit: bool = False
    errors_from: dict[int, int] = field(default_factory=dict)
    """For an estimate's column, the column from which its error was joined to it."""
    holds_p_values: bool = False
    """Whether its bare numbers are the p-values of the row above."""

    def text(self, column: int) -> str:
        """Return the text of the box that starts in a column, or an empty one."""
        return self.boxes[column].text if column in self.boxes else ""

    @property
    def stub(self) -> str:
        """The text in its first column, which is usually its label."""
        return self.text(self.stub_column)

    @property
    def whole(self) -> str:
        """All its text, on one line."""
        return label(" ".join(box.text for box in self.boxes.values()))

    @cached_property
    def rest(self) -> list[str]:
        """The texts to the right of the stub, without the dashes that stand for nothing."""
        right = (box.text for column, box in self.boxes.items() if column > self.stub_column)
        return [text for text in right if not numbers.is_blank(text)]

    @cached_property
    def numbers(self) -> list[str]:
        """The texts among `rest` that are numbers, or would be if all of them could be read."""
        doubted = {box.text for box in self.boxes.values() if box.unreadable}
        return [text for text in self.rest if text in doubted or _is_numeric(text)]

    @property
    def is_lone(self) -> bool:
        """Whether it has text in the first column alone."""
        return max(self.boxes) <= self.stub_column

    @property
    def holds_errors(self) -> bool:
        """Whether all its numbers qualify estimates that stand elsewhere, as `(0.12)` does."""
        return all(map(numbers.is_error, self.numbers))

    @cached_property
    def is_numbering(self) -> bool:
        """Whether it reads `(1) (2) (3)`, and is no row of errors that are whole numbers."""
        marks = [label(text) for text in self.rest if NUMBERING.fullmatch(label(text))]
        counts = [int(mark[1:-1]) for mark in marks if mark[1:-1].isdecimal()]
        in_order = all(b in (a + 1, 1) for a, b in pairwise(counts))
        only = all(label(text) in marks for text in self.numbers)
        return 2 * len(marks) > len(self.rest) and in_order and only


def tabulars(grid: Grid, indices: Iterable[int]) -> list[list[Row]]:
    """Return those of these rows that have text, in runs that were laid out together."""
    runs: list[list[Row]] = [[]]
    hanging: dict[int, tuple[Box, int]] = {}  # By column: a tall box, and the row after it.
    ruled = False
    for index in indices:
        row = grid.rows[index]
        if row.opens:
            runs.append([])
        ruled = ruled or row.ruled
        boxes = {box.column: box for box in row.boxes if box.text}
        hanging = {c: held for c, held in hanging.items() if held[1] > index and c not in boxes}
        if boxes:
            above = {column: box for column, (box, _) in hanging.items()}
            reach = row.boxes[-1].column + row.boxes[-1].width
            runs[-1].append(Row(index, row.line, boxes, above, 0, reach, ruled, row.unsplit))
            ruled = False
        hanging |= {c: (box, index + box.height) for c, box in boxes.items() if box.height > 1}
    return [_with_stub_column(run) for run in runs if run]


def _with_stub_column(run: list[Row]) -> list[Row]:
    stub_column = min((min(row.boxes) for row in run if len(row.boxes) > 1), default=0)
    for row in run:
        row.stub_column = stub_column
    return run


def _is_numeric(text: str) -> bool:
    if UNNAMED in text:
        return "." in text and numbers.is_number(text.replace(UNNAMED, ""))
    return numbers.is_number(text)
