"""Gather the parts of an output into blocks, such as a fit with its statistics, and make grids."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from repro.documents.formats.console.parts import VALUE, Frame, FrameRow, statistics
from repro.documents.tables.grid import CAPTION, Box, Grid, GridRow, captioned

_ESTIMATES = re.compile(
    r"(?i)\b(estimate|coef|std\.? ?(err|dev)|se\b|variance|p ?>|pr ?\(?>|ratio|sum (of )?sq|ms$)"
)
"""A heading that shows a table to be part of a fit."""
_SECTION = re.compile(r"(?i)effects|coeffic|estimates|intercepts|variance|covariance|model\b|terms")
"""A title within the printout of a fit, such as `Fixed effects`."""
_P_VALUE = re.compile(r"Pr ?\(>|P>\|")
_SUMMARY = re.compile(r"(?i)\b(mean|freq)\b")
_OF_FIT = re.compile(
    r"(?i)r-?sq|\br2\b|residual|deviance|likelihood|log-?lik|\b[ab]ic\b|concordance|wald|logrank"
    r"|omnibus|f-stat|f.test|rmse|root mse|number of|dispersion|chi.?sq|chi2|chibar|theta"
    r"|sample est|confidence interval|coefficients|criterion|ljung|iterations|sigma"
)
"""Words in the name or the title of a statistic that a fit or a test prints."""
_INTERVAL = re.compile(r"(?i)interval|\bci\b")
_PLACE = re.compile(r"\[\d+\]")
_ENDS = {"[1]": "lower", "[2]": "upper"}
_LONGEST_COMMAND = 200


@dataclass
class ResultBlock:
    """Parts that belong together, each with the line of text that stands above it."""

    title: str
    is_fit: bool = False
    """Whether it is the printout of a fit or a test, by its banner or its column of p-values."""
    parts: list[tuple[str, Frame]] = field(default_factory=list)
    grid: Grid | None = None
    """A table that a reader laid out itself. Only a fit adds parts to one."""
    lines: tuple[int, int] = (0, 0)
    tables: list[Frame] = field(default_factory=list)
    """The parts that have columns."""

    @property
    def unused_title(self) -> str:
        """Its title if nothing came under it, so that the next block may have it."""
        return "" if self.parts or self.grid else self.title

    def takes(self, title: str, part: Frame | Grid, gap: int) -> bool:
        """Say whether a part goes on with this block, from which `gap` lines part it."""
        if isinstance(part, Grid):  # pyfixest prints its estimates in Markdown.
            headings = [box.text for row in part.rows[:1] for box in row.boxes]
            is_waiting = self.is_fit and not (self.tables or self.grid)
            return is_waiting and any(map(_P_VALUE.match, headings))
        if not self.is_fit:
            return part.is_statistics and not (self.tables or self.grid or title) and gap < 2
        if not self.parts and not self.grid:
            return True
        if part.is_statistics:
            return self._takes_statistics(title, part.rows, gap)
        return not self.grid and self._takes_table(title, part)

    def _takes_statistics(self, title: str, rows: list[FrameRow], gap: int) -> bool:
        """A fit takes those with its usual names, those above its tables, and those that adjoin."""
        if _OF_FIT.search(" ".join([title, *(text for row in rows for text in row.labels)])):
            return True
        is_header = not (self.tables or self.grid) and not self.parts[-1][0]
        return any(row.labels[0] for row in rows) and (is_header or not gap)

    def _takes_table(self, title: str, table: Frame) -> bool:
        """A fit takes a table of estimates if it is its first, one of its sections, or adjoins."""
        headings = " ".join(heading[-1] for heading in table.headings)
        if not self.tables and title.startswith("Formula"):  # nlme's random effects.
            return True
        is_summary = _SUMMARY.search(headings) and not re.search("Sq|Err", headings)
        if is_summary or not _ESTIMATES.search(headings):
            return False
        if not self.tables or _SECTION.search(title):
            return True
        adjoins = not self.parts[-1][1].is_statistics or self.tables[-1].corner == "Source"
        return adjoins and table.headings != self.tables[-1].headings

    def add(self, title: str, part: Frame | Grid, lines: tuple[int, int]) -> None:
        """Add a part, which takes up these lines of the file."""
        self.lines = (self.lines[0] or lines[0], lines[1])
        if isinstance(part, Grid):
            self.grid = part
            return
        self.parts.append((title, part))
        if not part.is_statistics:
            self.tables.append(part)
            self.is_fit |= any(_P_VALUE.match(heading[-1]) for heading in part.headings)


def block_grids(blocks: Sequence[ResultBlock], command: str) -> Iterator[Grid]:
    """Lay out the blocks that one command printed.

    The command is the caption. Where it printed several blocks, each adds its own title.
    """
    blocks = [block for block in blocks if block.grid or block.parts]
    command = command[:_LONGEST_COMMAND]
    for block in blocks:
        grid = _grid(block, command)
        title = grid.caption or _title(block)
        if CAPTION.match(title):
            grid = captioned(grid, title)
            title = grid.caption
        is_enough = command and len(blocks) == 1 and not (grid.caption or grid.number)
        caption = command if is_enough else "; ".join(filter(None, (command, title)))
        yield replace(grid, caption=caption)


def _grid(block: ResultBlock, command: str) -> Grid:
    if not block.parts and block.grid:
        return block.grid
    rows = list(block.grid.rows) if block.grid else []
    for frame in _frames(block, command):
        rows += _laid_out(frame, opens=bool(rows))
    return Grid(tuple(rows), lines=block.lines, decimal="point")


def _title(block: ResultBlock) -> str:
    """Return a block's title. A fit of Stata's adds its dependent variable."""
    corners = (table.corner for table in block.tables if table.corner not in ("", "Source"))
    is_stata = any("P>|" in each[-1] for table in block.tables for each in table.headings)
    return ", ".join(filter(None, (block.title, next(corners, "") if is_stata else "")))


def _frames(block: ResultBlock, command: str) -> list[Frame]:
    """List a block's tables, and then all its statistics as one more."""
    frames: list[Frame] = []
    named: list[FrameRow] = []
    counts = Counter(tuple(table.headings) for table in block.tables)
    for title, part in block.parts:
        if part.is_statistics and block.tables and not title and not part.rows[0].labels[0]:
            frames += map(_under_its_heading, part.rows)
        elif part.is_statistics:
            named += _titled(part.rows, title, block, command)
        elif counts[tuple(part.headings)] > 1:
            rows = [row._replace(labels=(title, *row.labels)) for row in part.rows]
            frames.append(replace(part, rows=rows))
        else:
            frames.append(part)
    if named:
        frames.append(statistics(_told_apart(named)))
    return frames


def _under_its_heading(row: FrameRow) -> Frame:
    """Label a fit's statistic that is printed under its name, as lme4's AIC is, on both sides."""
    return Frame([(*row.labels[1:], VALUE)], [row._replace(labels=row.labels[1:] or (VALUE,))])


def _titled(
    rows: list[FrameRow], title: str, block: ResultBlock, command: str
) -> Iterator[FrameRow]:
    """Name the statistics that have no name by their title or their command."""
    is_pair = len(rows) == 2
    for row in rows:
        first, *rest = row.labels
        if first:
            labels = [first, *rest]
        elif rest and not _PLACE.fullmatch(rest[0]):  # A named vector, such as a fit's residuals.
            labels = [title, *rest] if title and block.is_fit else rest
        else:
            labels = [title or block.title or command[:80] or VALUE, *rest]
        if is_pair and labels[-1] in _ENDS and _INTERVAL.search(labels[-2]):
            labels[-1] = _ENDS[labels[-1]]
        if rest and _PLACE.fullmatch(rest[-1]):
            labels[-2:] = [" ".join(labels[-2:]).removeprefix(f"{VALUE} ")]
        yield row._replace(labels=tuple(labels))


def _told_apart(rows: list[FrameRow]) -> list[FrameRow]:
    """Label each statistic whose name recurs with the first one on its line: `Wald test`, `p`."""
    counts = Counter(row.labels for row in rows)
    firsts = {row.line: row for row in reversed(rows)}
    told = []
    for row in rows:
        first = firsts[row.line]
        is_dependent = counts[first.labels] > 1 or row.labels[0].islower()
        if counts[row.labels] > 1 and is_dependent and row.labels[0] != first.labels[0]:
            value = f" = {first.values[0]}" if counts[first.labels] > 1 else ""
            row = row._replace(labels=(" ".join(first.labels) + value, *row.labels))
        told.append(row)
    return told


def _laid_out(frame: Frame, opens: bool) -> Iterator[GridRow]:
    """Yield the rows of a frame as those of a grid, with the inner labels in one column."""
    depth = max(len(row.labels) for row in frame.rows)
    for index, level in enumerate(zip(*frame.headings, strict=True)):
        boxes = tuple(Box(text, column) for column, text in enumerate(level, depth))
        corner = (Box(frame.corner, depth - 1),) * (index == len(frame.headings[0]) - 1)
        line = frame.rows[0].line
        yield GridRow(corner + boxes, line, opens=opens and not index, label_columns=depth)
    for labels, values, line in frame.rows:
        start = depth - len(labels)
        places = range(start, depth + len(values))
        yield GridRow(tuple(map(Box, (*labels, *values), places)), line)
