"""The labelled rows of a table, before their boxes are read as numbers, and their names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from repro.documents.tables import notes
from repro.documents.tables.columns import column_headings
from repro.documents.tables.grid import Box, Grid
from repro.documents.tables.labels import label, present, shortest
from repro.documents.tables.rows import Row
from repro.documents.tables.sections import Section
from repro.documents.tables.table import Heading, Skipped

UNPLACED = "cannot tell which columns its numbers belong to"


@dataclass
class LabelledRow:
    """One labelled row of results, which may take up several rows of the grid."""

    panel: tuple[str, str]
    labels: list[str]
    boxes: list[tuple[Row, Box]]
    columns: dict[int, Heading]
    unlabelled: bool = False
    label_boxes: list[tuple[str, Box]] = field(default_factory=list)
    """The labels that its first row prints, each with the heading of its column."""


@dataclass
class Body:
    """What has been read of a table's sections so far."""

    entries: list[LabelledRow] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    panel: tuple[str, str] = ("", "")
    """The heading of the panel, and the heading within it."""
    unused: dict[int, Row] = field(default_factory=dict)
    """The rows of those headings, until they label something."""
    header: range = field(default_factory=lambda: range(0))
    """The rows of the grid that are its first header."""
    header_rows: list[Row] = field(default_factory=list)
    """The rows of all the headers that were inferred."""
    announces_p_values: bool = False
    """Whether the table's notes say that p-values stand under its estimates."""

    def skip(self, row: Row, reason: str, may_be_result: bool = False, name: str = "") -> None:
        """List a row as skipped. `name` is what `ignore_rows` calls it, by default its text."""
        name = name or row.whole
        self.skipped.append(Skipped(row.whole, reason, row.line, name, "", may_be_result))

    def head(self, row: Row, text: str, outer: bool = False) -> None:
        """Start a panel, or a group of rows within one."""
        level = 0 if outer or notes.PANEL.match(text) else 1
        self.skip_unused(level)
        self.panel = (self.panel[0], text) if level else (text, "")
        self.unused[level] = row

    def skip_unused(self, outermost: int = 0) -> None:
        """List as skipped the headings, from this level inwards, that have no row under them."""
        for level in [level for level in self.unused if level >= outermost]:
            row = self.unused.pop(level)
            doubtful = notes.may_hide_results(row.whole, row.unsplit)
            self.skip(row, UNPLACED if doubtful else "a row with no values", doubtful)

    def fork(self) -> "Body":
        """Make an empty body in the same panel, on which a reading can be tried."""
        return Body(
            panel=self.panel, unused=dict(self.unused), announces_p_values=self.announces_p_values
        )


def read_laid_out(grid: Grid, body: Body) -> list[int]:
    """Add to `body` the tabulars whose format says what their header and labels are.

    Return the indices of the grid's other rows. See `GridRow.label_columns`.
    """
    starts = [index for index, row in enumerate(grid.rows) if row.opens or not index]
    rest: list[int] = []
    for start, end in zip(starts, [*starts[1:], len(grid.rows)], strict=True):
        if grid.rows[start].label_columns:
            _read_tabular(grid, range(start, end), body)
        else:
            rest += range(start, end)
    return rest


def _read_tabular(grid: Grid, indices: range, body: Body) -> None:
    depth = grid.rows[indices[0]].label_columns
    rows = [
        Row(index, row.line, {box.column: box for box in row.boxes if box.text}, {})
        for index, row in zip(indices, grid.rows[indices.start : indices.stop], strict=True)
    ]
    top = next((n for n, i in enumerate(indices) if not grid.rows[i].label_columns), len(rows))
    body.header = body.header or indices[:top]
    used = {column for row in rows[top:] for column in row.boxes if column >= depth}
    columns = column_headings(Section(header=rows[:top]), sorted(used))
    for row in rows[top:]:
        if boxes := [(row, box) for column, box in row.boxes.items() if column >= depth]:
            labels = [label(row.text(column)) for column in range(depth)]
            body.entries.append(LabelledRow(("", ""), labels, boxes, columns))


def row_headings(entries: Sequence[LabelledRow]) -> list[Heading]:
    """Name the rows. One that repeats all the labels of another is counted: `Age (2)`."""
    depth = max((len(entry.labels) for entry in entries), default=0)
    items = [(*e.panel, *[""] * (depth - len(e.labels)), *e.labels) for e in entries]
    levels = list(zip(*items, strict=True))
    inner_first = list(range(depth + 1, -1, -1))
    main = min(inner_first[:depth], key=lambda n: (*_as_name(levels[n]), n), default=0)
    names = shortest(items, [main, *(level for level in inner_first if level != main)])
    columns_of: dict[str, list[dict[int, Heading]]] = {}
    counts: Counter[str] = Counter()
    headings = []
    for entry, item, first in zip(entries, items, names, strict=True):
        name = first
        while not name or any(_overlap(entry.columns, other) for other in columns_of.get(name, ())):
            counts[first] += 1
            name = f"{first} ({counts[first] + 1})" if first else f"({counts[first]})"
        columns_of.setdefault(name, []).append(entry.columns)
        headings.append(Heading(present(item), name))
    return headings


def _overlap(one: dict[int, Heading], other: dict[int, Heading]) -> bool:
    """Say whether two headers have a column's name in common."""
    names = {column.name for column in one.values()}
    return any(column.name in names for column in other.values())


def _as_name(level: Sequence[str]) -> tuple[bool, int]:
    """Rank a column of labels as a source of row names, the best lowest.

    A good one is not a mere count of the rows, and seldom repeats.
    """
    counts = level[0] in ("0", "1") and all(
        text == str(count) for count, text in enumerate(level, int(level[0]))
    )
    return counts, -len(set(level) - {""})
