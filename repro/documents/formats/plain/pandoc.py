"""Read the tables that Pandoc's Markdown draws with dashes: grid, simple and multiline tables."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from repro.documents.tables.grid import Box, Grid, GridRow

_BORDER = re.compile(r"\+(?:[-=:]+\+)+")
_COLUMNS = re.compile(r" {0,3}-{2,}(?: +-{2,})+ *")
"""The line whose runs of dashes mark the columns of a simple or multiline table."""
_RULE = re.compile(r" *-{3}[- ]*")

_Lines = Sequence[tuple[int, str]]
_Texts = dict[tuple[int, int], str]
"""What a line of a grid table has between each two edges."""


def pandoc_tables(lines: Sequence[str]) -> Iterator[Grid]:
    """Yield each such table. The texts of its boxes are still Markdown."""
    numbered = list(enumerate(lines, 1))
    for is_drawn, run in groupby(numbered, key=lambda line: line[1].lstrip()[:1] in ("+", "|")):
        drawn = list(run)
        if is_drawn and _BORDER.fullmatch(drawn[0][1].strip()):
            yield _grid_table(drawn)
    end = 0
    for at, line in enumerate(lines):
        if at >= end and _COLUMNS.fullmatch(line):
            grid = _dashed_table(numbered, at, end)
            end = grid.lines[1]
            yield grid


def _grid_table(lines: _Lines) -> Grid:
    """Read a table whose borders are all drawn. A box may take several lines and columns."""
    borders = (found for _, line in lines for found in _BORDER.finditer(line))
    edges = sorted({b.start() + n for b in borders for n, mark in enumerate(b[0]) if mark == "+"})
    groups: list[list[tuple[int, _Texts]]] = [[]]
    header_rows = 0
    for number, line in lines:
        texts = _texts(line, edges)
        if _is_whole_row(texts) and any(_is_whole_row(above) for _, above in groups[-1]):
            groups.append([])  # Some programs draw no border between rows.
        groups[-1] += [(number, texts)] if texts else []
        if border := _BORDER.search(line):
            groups = [*filter(None, groups), []]
            header_rows = header_rows or (len(groups) - 1) * ("=" in border[0])
    rows = tuple(_joined_row(group) for group in groups if group)
    header_rows = header_rows if header_rows < len(rows) else 0
    return Grid(rows, header_rows=header_rows, delimiter="|", lines=(lines[0][0], lines[-1][0]))


def _texts(line: str, edges: Sequence[int]) -> _Texts:
    inside = _BORDER.sub(lambda border: f"|{' ' * (len(border[0]) - 2)}|", line)
    bars = (bar.start() for bar in re.finditer(r"(?<!\\)\|", inside))
    return {
        (_nearest(edges, left), _nearest(edges, right)): text
        for left, right in pairwise(bars)
        if (text := inside[left + 1 : right].strip().rstrip("\\"))
    }


def _is_whole_row(texts: _Texts) -> bool:
    """Say whether a line has a label, and a number that is in no brackets."""
    has_number = any(left and re.match(r"[-−+.]*\d", text) for (left, _), text in texts.items())
    return has_number and any(left == 0 for left, _ in texts)


def _joined_row(lines: Sequence[tuple[int, _Texts]]) -> GridRow:
    boxes = (
        Box(" ".join(texts[a, b] for _, texts in lines if (a, b) in texts), a, max(b - a, 1))
        for a, b in sorted({span for _, texts in lines for span in texts})
    )
    return GridRow(tuple(boxes), lines[0][0])


def _nearest(edges: Sequence[int], place: int) -> int:
    return min(range(len(edges)), key=lambda n: abs(edges[n] - place))


def _dashed_table(lines: _Lines, at: int, first: int) -> Grid:
    """Read the table whose columns the line at `at` marks, and which starts no higher than `first`.

    In a simple table each line is a row. In a multiline table, blank lines part the rows.
    """
    top = at
    while top > first and lines[top - 1][1].strip() and not _RULE.fullmatch(lines[top - 1][1]):
        top -= 1
    has_top_rule = top > first and bool(_RULE.fullmatch(lines[top - 1][1]))
    top = top if has_top_rule else max(top, at - 1)
    below = range(at + 1, len(lines))
    end = next((n for n in below if _RULE.fullmatch(lines[n][1])), None)
    if end is None or not (has_top_rule or top == at):
        stops = (n for n in below if not lines[n][1].strip() or n == end)
        end = next(stops, len(lines))
    body = lines[at + 1 : end]
    runs = groupby(body, key=lambda line: bool(line[1].strip()))
    groups = [list(run) for is_filled, run in runs if is_filled]
    groups = groups if len(groups) > 1 else [[line] for group in groups for line in group]
    starts = [run.start() for run in re.finditer("-+", lines[at][1])]
    rows = tuple(_row(group, starts) for group in (lines[top:at], *groups) if group)
    place = (top + 1 - has_top_rule, min(end + 1, len(lines)))
    return Grid(rows, header_rows=int(top < at), delimiter="|", lines=place)


def _row(lines: _Lines, starts: Sequence[int]) -> GridRow:
    """Give each word to the column that its middle stands in."""
    words: dict[int, list[str]] = defaultdict(list)
    for _, line in lines:
        for word in re.finditer(r"\S+", line.expandtabs(4)):
            column = bisect_right(starts, (word.start() + word.end() - 1) // 2) - 1
            words[max(column, 0)].append(word[0].rstrip("\\"))
    return GridRow(tuple(Box(" ".join(words[n]), n) for n in range(len(starts))), lines[0][0])
