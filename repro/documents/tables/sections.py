"""Tell a grid's titles and headers from its body. A new header starts a new section."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from repro.documents import numbers
from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION, Box, Grid
from repro.documents.tables.labels import NUMBERING, label

_MOST_HEADER_ROWS = 12
_SAMPLE_ROWS = 30
"""How many rows near a possible header are looked at, to learn which columns hold numbers."""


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
        return [text for text in self.rest if numbers.is_number(text)]

    @property
    def is_lone(self) -> bool:
        """Whether it has text in the first column alone."""
        return max(self.boxes) <= self.stub_column

    @cached_property
    def is_numbering(self) -> bool:
        """Whether it reads `(1) (2) (3)`, and is no row of errors that are whole numbers."""
        marks = [label(text) for text in self.rest if NUMBERING.fullmatch(label(text))]
        counts = [int(mark[1:-1]) for mark in marks if mark[1:-1].isdecimal()]
        in_order = all(b in (a + 1, 1) for a, b in pairwise(counts))
        only = all(label(text) in marks for text in self.numbers)
        return 2 * len(marks) > len(self.rest) and in_order and only


@dataclass
class Section:
    """A header, with the titles above it and the rows below it."""

    titles: list[Row] = field(default_factory=list)
    header: list[Row] = field(default_factory=list)
    body: list[Row] = field(default_factory=list)
    inherited: list[Row] = field(default_factory=list)
    """The rows of an earlier header that still hold."""


def sections(grid: Grid) -> list[Section]:
    """Cut a grid into sections, one for each header."""
    found: list[Section] = []
    for rows in _tabulars(grid):
        at = 0
        while at < len(rows):
            section = Section()
            at = _take_header(rows, at, section, grid.header_rows)
            if found:
                section.inherited = _inherited(section, rows[at : at + _SAMPLE_ROWS], found[-1])
            at = _take_body(rows, at, section)
            found.append(section)
    return found


def _tabulars(grid: Grid) -> Iterator[list[Row]]:
    """Yield the rows that have text, in runs that were laid out together."""
    runs: list[list[Row]] = [[]]
    hanging: dict[int, tuple[Box, int]] = {}
    ruled = False
    for index, row in enumerate(grid.rows):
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
    for run in filter(None, runs):
        stub_column = min((min(row.boxes) for row in run if len(row.boxes) > 1), default=0)
        for each in run:
            each.stub_column = stub_column
        yield run


def _take_header(rows: list[Row], at: int, section: Section, marked: int) -> int:
    """Fill in the titles and the header that start at `at`, and return where the body starts."""
    while at < len(rows) and (_is_title(rows[at], marked) or _heads_pairs(rows[at : at + 5])):
        section.titles.append(rows[at])
        at += 1
    below = rows[at : at + _SAMPLE_ROWS]
    if not below or not (rows[at].index < marked or _is_first_header(below)):
        return at
    section.header.append(rows[at])
    at += 1
    while len(section.header) < _MOST_HEADER_ROWS:
        ahead = next((n for n in range(at, min(at + 3, len(rows))) if not rows[n].is_lone), None)
        if ahead is None or not _continues(
            section.header, rows[ahead : ahead + _SAMPLE_ROWS], marked
        ):
            break
        if (
            ahead > at
            and rows[ahead].stub
            and _is_complete(section.header, rows[ahead : ahead + _SAMPLE_ROWS])
        ):
            break
        section.titles += rows[at:ahead]
        section.header.append(rows[ahead])
        at = ahead + 1
    return at


def _is_title(row: Row, marked: int) -> bool:
    """Say whether a row is a title. The format marks the first `marked` rows as the header."""
    if row.is_lone:
        return True
    has_fractions = any(_is_measure(text) for text in row.numbers)
    return bool(CAPTION.match(row.stub)) and row.index >= marked and not has_fractions


def _is_measure(text: str) -> bool:
    """Say whether a number is more than a count, a year or a size such as `7B`."""
    return not re.fullmatch(r"\d+ ?[%×A-Za-z]*", text)


def _is_bare(text: str) -> bool:
    """Say whether a number may name a column: it has no stars and no error."""
    return not re.search(r"[*∗(±/]|\[.*\]", text)


def _is_ordered(texts: Sequence[str]) -> bool:
    """Say whether numbers run one way, as years do, perhaps once under each spanner."""
    try:
        values = [float(re.sub(r"[ %×A-Za-z]+$", "", text).replace("−", "-")) for text in texts]
    except ValueError:
        return False
    run = list(dict.fromkeys(values))
    repeats = values == (run * len(values))[: len(values)]
    return len(run) > 1 and repeats and run in (sorted(run), sorted(run, reverse=True))


def _is_first_header(rows: list[Row]) -> bool:
    """Say whether the first row is a header. A fragment of a table starts with its results."""
    row = rows[0]
    if _is_pairs(rows):
        return False
    if not row.stub or row.is_numbering or 2 * len(row.numbers) <= len(row.rest):
        return True
    if not rows[1:] or (not rows[1].stub and rows[1].numbers and _are_errors(rows[1])):
        return bool(rows[1:]) and rows[1].is_numbering
    if rows[1].ruled and not all(other.ruled for other in rows[2:4] or [row]):
        return True
    return all(numbers.is_setting(text) or NUMBERING.fullmatch(text) for text in row.numbers)


def _are_errors(row: Row) -> bool:
    return all(map(numbers.is_error, row.numbers))


def _is_pairs(rows: Sequence[Row]) -> bool:
    """Say whether the rows are `name: value` pairs, as above a statsmodels summary."""
    split = [row for row in rows if not row.is_lone][:3]
    pairs = all(row.stub.endswith((":", "=")) for row in split)
    return pairs and len(split) > 1 and all(_names_alternate(row) for row in split)


def _heads_pairs(rows: Sequence[Row]) -> bool:
    """Say whether the first row is a title that is centred over `name: value` pairs."""
    wide = rows[1:] and len(rows[1].boxes) > 2
    return bool(wide) and not rows[0].stub and not rows[0].numbers and _is_pairs(rows[1:])


def _names_alternate(row: Row) -> bool:
    """Say whether a row's boxes come in twos, of which the first is no number."""
    texts = [box.text for box in row.boxes.values()]
    return len(texts) % 2 == 0 and not any(map(numbers.is_number, texts[::2]))


def is_pairs(section: Section) -> bool:
    """Say whether a section is `name: value` pairs with no header."""
    return not section.header and _is_pairs(section.body)


def _continues(header: list[Row], rows: list[Row], marked: int) -> bool:
    """Say whether the first of `rows` is one more row of the header."""
    row, below = rows[0], rows[1:]
    if row.index < marked or row.is_numbering:
        return True
    if not row.rest or not any(other.numbers for other in below):
        return False
    complete = _is_complete(header, below)
    closed = row.ruled or header[-1].index == marked - 1
    ruled_off = below[0].ruled and not row.ruled and not all(other.ruled for other in below[1:3])
    if not row.numbers:
        if not row.stub:
            return not all(map(numbers.is_flag, row.rest)) or not complete
        if all(map(numbers.is_flag, row.rest)) and (complete or len(set(row.rest)) <= 2):
            return False
        doubtful = not ruled_off and any(map(notes.may_be_result, row.rest))
        return not complete or not (closed or doubtful)
    if not all(map(_is_bare, row.numbers)):
        return False
    words = len(row.rest) - len(row.numbers)
    if complete:
        named = not row.stub and (ruled_off or _is_ordered(row.numbers))
        return named and not any(map(_is_measure, row.numbers)) and bool(below[0].stub)
    if not _has_gaps(header, below):
        return not row.stub and bool(below[0].stub) and _is_ordered(row.numbers)
    whole = not any(map(_is_measure, row.numbers))
    if not row.stub:
        return ruled_off or whole or _is_ordered(row.numbers) or words >= len(row.numbers)
    in_order = _is_ordered(row.numbers) and (whole or _is_unlike(row, below))
    return ruled_off or (not row.ruled and (in_order or (whole and words > len(row.numbers))))


def _is_unlike(row: Row, below: list[Row]) -> bool:
    """Say whether a row's numbers have other lengths than the numbers under them."""
    following = next(other for other in below if other.numbers)
    return max(map(len, row.numbers)) < min(map(len, following.numbers))


def _number_columns(rows: Sequence[Row]) -> list[int]:
    """List the columns of estimates. Those that only hold their errors need no name."""
    readings = (
        (column, numbers.read(box.text))
        for row in rows
        for column, box in row.boxes.items()
        if column > row.stub_column
    )
    return sorted({column for column, reading in readings if reading and not reading.is_error})


def _has_gaps(header: Sequence[Row], below: Sequence[Row]) -> bool:
    """Say whether some column of numbers has no box of its own in the header."""
    own = {column for row in header for column, box in row.boxes.items() if box.width == 1}
    columns = _number_columns(below)
    starts = {column for row in header for column in row.boxes}
    return not starts.issuperset(columns) or not own.intersection(columns)


def _is_complete(header: Sequence[Row], below: Sequence[Row]) -> bool:
    """Say whether the header tells all the columns of numbers apart."""
    columns = _number_columns(below)
    labels = {tuple(_label_over(row, column) for row in header) for column in columns}
    return len(labels) == len(columns) and all(map(any, labels))


def _label_over(row: Row, column: int) -> str:
    """Return the label that a header row gives a column."""
    if column in row.boxes:
        return label(row.boxes[column].text)
    for box in row.boxes.values():
        if box.column < column < box.column + box.width:
            return label(box.text)
    return ""


def _inherited(section: Section, body: list[Row], previous: Section) -> list[Row]:
    """List the rows of the previous section's header that still name this one's columns."""
    earlier = previous.inherited + previous.header
    if _is_pairs(body):
        return []
    if not section.header:
        return earlier
    same_columns = _number_columns(body) == _number_columns(previous.body[:_SAMPLE_ROWS])
    if not same_columns or any(row.is_numbering for row in section.header):
        return []
    numbering = [row for row in earlier if row.is_numbering]
    return numbering or ([] if _is_complete(section.header, body) else earlier[-1:])


def _take_body(rows: list[Row], start: int, section: Section) -> int:
    """Fill in the body, and return where the titles of the next section start."""
    at, has_numbers = start, False
    while at < len(rows) and not (has_numbers and _is_new_header(rows, at, section)):
        has_numbers = has_numbers or bool(rows[at].numbers)
        at += 1
    while start < at < len(rows) and rows[at - 1].is_lone:
        at -= 1
    section.body = rows[start:at]
    return at


def _is_new_header(rows: list[Row], at: int, section: Section) -> bool:
    """Say whether the row at `at` starts another header, and so ends this section."""
    row, before = rows[at], rows[at - 1]
    header = section.inherited + section.header
    if not row.rest or not header:
        return False
    if (
        row.is_numbering
        and before.numbers
        and not row.ruled
        and _has_whole_errors(rows[max(at - _SAMPLE_ROWS, 0) : at])
    ):
        return False
    if any(row.rest == other.rest and row.stub == other.stub for other in header):
        return len(row.rest) > 1 or bool(row.stub) or not row.numbers
    if row.numbers:
        return row.is_numbering and len(row.rest) > 1 and (row.ruled or not before.numbers)
    below = rows[at + 1 : at + _SAMPLE_ROWS]
    if not any(other.numbers for other in below[:4]) or all(map(numbers.is_flag, row.rest)):
        return False
    if len(set(row.rest)) == 1 or any(map(numbers.starts_like_number, row.rest)):
        return False
    columns = _number_columns(below[:4])
    if 2 * sum(bool(_label_over(row, column)) for column in columns) <= len(columns):
        return False
    if not row.stub:
        return (
            not row.above
            and not notes.is_note(row.rest[-1])
            and (row.ruled or before.is_lone or bool(before.numbers))
        )
    same_corner = any(row.stub == other.stub for other in header)
    after_heading = before.is_lone and notes.PANEL.match(before.stub)
    return bool(same_corner or notes.PANEL.match(row.stub) or after_heading)


def _has_whole_errors(rows: Sequence[Row]) -> bool:
    """Say whether errors are printed with no decimals, so that `(1) (2)` may be a row of them."""
    errors = (row for row in rows if row.numbers and not row.is_numbering and _are_errors(row))
    return any("." not in "".join(row.numbers) for row in errors)
