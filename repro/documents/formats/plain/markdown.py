"""Read the tables of a Markdown text: pipe tables, Pandoc's, raw HTML and LaTeX, and pictures."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from repro.documents.formats.captions import is_caption, picture, with_captions
from repro.documents.formats.plain.delimited import pipe_cells
from repro.documents.formats.plain.pandoc import pandoc_tables
from repro.documents.formats.renumbering import renumbered
from repro.documents.tables.grid import Grid, captioned, plain_row
from repro.documents.tables.labels import label
from repro.documents.tables.notes import PANEL

_UNDERLINE = re.compile(r"(?=.*\|)(?=.*-)[-:|\s>]+")
"""The line under a pipe table's header."""
_MARKUP = re.compile(r"[\\`\[<&$~]|(?<![\w*])[*_]+[^\s*_]")
"""Shows that a cell may have markup, and so is worth rendering."""
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_CODE = re.compile(r"^```(.*)\n(?:(?!```).*\n)*+```", re.MULTILINE)
"""A fenced block. Pandoc passes one through as markup if it opens with `{=latex}` or the like."""
_LATEX = re.compile(
    r"^ *\\begin\{(table\*?|longtable|tabular[x*]?|\w*tblr)\}"
    r"(?:(?!^ *\\begin\{\1\}).)*?\\end\{\1\}",
    re.DOTALL | re.MULTILINE,
)
_IMAGE = re.compile(r"!\[(?P<description>[^\[\]]*)\][(\[]|<img\s")
_PANDOC_CAPTION = re.compile(r"(?:Table)?: (.*)")
_REACH = 6
"""How many lines above a table its heading may stand."""
_LONGEST_LINE = 3_000
_LONGEST_GAP = 3
"""So many lines may interrupt a table that then goes on."""


def markdown_grids(source: str) -> list[Grid]:
    """Read each table of a Markdown text. One that is a picture is listed as unreadable.

    Rows are split here and not by the library, which drops cells beyond the header's.
    """
    source = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source)
    lines = [re.sub(r"^(\s*>)+(?=.*\|)", "", line) for line in source.split("\n")]
    source = _CODE.sub(lambda c: c[0] if "{=" in c[1] else "\n" * c[0].count("\n"), source)
    tables = [*_pipe_tables(lines), *_raw_tables(source)]
    tables = sorted([*tables, *_drawn_tables(source, tables)], key=lambda grid: grid.lines)
    blocks: list[Grid | str] = []
    headings, at = {}, 0
    for table in tables:
        top, end = table.lines[0] - 1, table.lines[1]
        above = _filled(lines[max(at, top - _REACH) : top])
        headings[table.lines] = next((t for t in reversed(above) if t.startswith("#")), "")
        blocks += _paragraphs(lines[at:top], at)
        beside = above[-1:] + _filled(lines[end : end + 2])[:1]
        own = next(filter(None, map(_PANDOC_CAPTION.match, beside)), None)
        blocks.append(captioned(table, cell_text(own[1])) if own else table)
        at = max(at, end)
    grids = with_captions([*blocks, *_paragraphs(lines[at:], at)])
    return [_labelled(grid, headings.get(grid.lines, "")) for grid in grids]


def is_pipe_header(line: str, below: str) -> bool:
    """Say whether a line is the header of a pipe table, by the dashes below it."""
    return bool(_UNDERLINE.fullmatch(below)) and "|" in line and not _UNDERLINE.fullmatch(line)


def _filled(lines: list[str]) -> list[str]:
    return [line.strip() for line in lines if line.strip()]


def _paragraphs(lines: list[str], offset: int) -> Iterator[Grid | str]:
    """Yield the text of each line between tables, and each picture under its description."""
    for number, line in enumerate(lines, offset + 1):
        if image := _IMAGE.search(line):
            description = cell_text(image["description"] or "")
            yield cell_text(line[: image.start()]).lstrip("# ")
            yield captioned(picture(number), description if is_caption(description) else "")
        elif line.strip():
            yield cell_text(line[:_LONGEST_LINE]).lstrip("# ")


def _labelled(grid: Grid, heading: str) -> Grid:
    """Take a table's label out of its caption. With no caption, the heading above it serves."""
    heading = label(cell_text(heading)).lstrip("# ")
    if not (grid.caption or grid.number or PANEL.match(heading)):
        grid = captioned(grid, heading)
    key = re.search(r"\s*\{#([\w:-]+)[^{}]*\}", grid.caption)
    return replace(grid, label=key[1], caption=grid.caption.replace(key[0], "")) if key else grid


def _pipe_tables(lines: list[str]) -> Iterator[Grid]:
    end = 0
    for top, pair in enumerate(pairwise(lines)):
        if top < end or not is_pipe_header(*pair):
            continue
        start = top
        while start > end and lines[start - 1].lstrip().startswith("|"):
            start -= 1
        end = _end(lines, top)
        rows = tuple(
            plain_row(list(map(cell_text, pipe_cells(lines[index]))), index + 1, index == top + 2)
            for index in range(start, end)
            if lines[index].strip() and not _UNDERLINE.fullmatch(lines[index])
        )
        yield Grid(rows, header_rows=top - start + 1, delimiter="|", lines=(start + 1, end))


def _drawn_tables(source: str, others: list[Grid]) -> Iterator[Grid]:
    """Yield Pandoc's tables, from the lines that no other table takes up."""
    lines = source.split("\n")
    for first, last in (grid.lines for grid in others):
        lines[first - 1 : last] = [""] * len(lines[first - 1 : last])
    for grid in pandoc_tables(lines):
        rows = [
            replace(row, boxes=tuple(replace(box, text=cell_text(box.text)) for box in row.boxes))
            for row in grid.rows
        ]
        yield from [replace(grid, rows=tuple(rows))] if rows else ()


def _raw_tables(source: str) -> Iterator[Grid]:
    """Yield the tables that are written in HTML or LaTeX, as knitr leaves them."""
    if re.search("<table", source, re.IGNORECASE):
        from repro.documents.formats.html import html_grids

        yield from html_grids(source)
    line, at = 1, 0
    for found in _LATEX.finditer(source):
        from repro.documents.formats.latex.tables import latex_grids

        line, at = line + source.count("\n", at, found.start()), found.start()
        numbers = range(line, line + found[0].count("\n") + 1)
        yield from (renumbered(replace(g, number=""), numbers) for g in latex_grids(found[0]))


def _end(lines: list[str], top: int) -> int:
    """Return the index of the line after a table.

    A table runs to a blank line, and on past it if rows as wide follow with no new header.
    """
    width = len(pipe_cells(lines[top]))
    end = top + 2
    while True:
        while end < len(lines) and lines[end].strip() and not _starts_block(lines[end]):
            end += 1
        ahead = range(end, min(end + _LONGEST_GAP + 1, len(lines)))
        row = next((index for index in ahead if "|" in lines[index]), None)
        if row is None or len(pipe_cells(lines[row])) != width or row == end:
            return end
        if any(_UNDERLINE.fullmatch(line) for line in lines[row : row + 2]):
            return end
        end = row


def _starts_block(line: str) -> bool:
    return "|" not in line and bool(re.match(r"\s*(#+ |```|</?[a-z]|[-*+] |:|Table:|---)", line))


@cache
def _renderer() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


def cell_text(source: str) -> str:
    """Return the text that a piece of Markdown shows."""
    if not _MARKUP.search(source):
        return source.strip()
    from repro.documents.formats.html import html_text

    source = re.sub(r"\[\^(\w+)\]", r"<sup>\1</sup>", source)
    source = re.sub(r"\[([^\[\]]*[A-Za-z][^\[\]]*)\]\[[^\[\]]*\]", r"\1", source)
    source = re.sub(r"\$[^$]+\$", escaped_mathematics, source)
    return html_text(_renderer().renderInline(source))


def escaped_mathematics(found: re.Match[str]) -> str:
    """Escape a formula's backslashes, stars and underscores, so that Markdown keeps them."""
    return re.sub(r"([\\*_])", r"\\\1", found[0])
