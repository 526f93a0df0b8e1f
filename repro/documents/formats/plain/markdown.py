"""Read the tables of a Markdown text: pipe tables, and HTML ones."""

import re
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from repro.documents.formats.plain.delimited import pipe_cells
from repro.documents.tables.grid import CAPTION, Grid, captioned, headed, plain_row
from repro.documents.tables.labels import label
from repro.documents.tables.notes import PANEL

_UNDERLINE = re.compile(r"(?=.*\|)(?=.*-)[-:|\s>]+")
"""The line under a pipe table's header."""
_MARKUP = re.compile(r"[\\`\[<&$~]|(?<![\w*])[*_]+[^\s*_]")
"""Shows that a cell may have markup, and so is worth rendering."""
_LONGEST_GAP = 3
"""So many lines may interrupt a table that then goes on."""


def markdown_grids(source: str) -> list[Grid]:
    """Read each table of a Markdown text.

    Rows are split here and not by the library, which drops cells beyond the header's.
    """
    source = re.sub(
        r"<!--(?:(?!<!--).)*?-->", lambda c: "\n" * c[0].count("\n"), source, flags=re.S
    )
    lines = [re.sub(r"^(\s*>)+(?=.*\|)", "", line) for line in source.splitlines()]
    tops = [index for index, pair in enumerate(pairwise(lines)) if is_pipe_header(*pair)]
    grids, at = [], 0
    for top in tops:
        if top >= at:
            grid, at = _table(lines, top, at)
            grids.append(grid)
    if re.search("<table", source, re.IGNORECASE):
        from repro.documents.formats.html import html_grids

        grids += html_grids(source)
    return sorted(grids, key=lambda grid: grid.lines)


def is_pipe_header(line: str, below: str) -> bool:
    """Say whether a line is the header of a pipe table, by the dashes below it."""
    return bool(_UNDERLINE.fullmatch(below)) and "|" in line and not _UNDERLINE.fullmatch(line)


def _table(lines: list[str], top: int, floor: int) -> tuple[Grid, int]:
    """Read the table whose header is at `top`, and return it with the index of the next line.

    The lines before `floor` belong to an earlier table.
    """
    end = _end(lines, top)
    start = top
    while start > floor and lines[start - 1].lstrip().startswith("|"):
        start -= 1
    rows = [
        plain_row(
            [cell_text(cell) for cell in pipe_cells(lines[index])], index + 1, index == top + 2
        )
        for index in range(start, end)
        if lines[index].strip() and not _UNDERLINE.fullmatch(lines[index])
    ]
    above = [
        label(cell_text(line)) for line in lines[max(floor, start - 6) : start] if line.strip()
    ]
    below = [
        label(cell_text(line)) for line in lines[end : end + 6] if line.strip() and "|" not in line
    ]
    panel = above.pop().lstrip("# ") if above and PANEL.match(above[-1].lstrip("# ")) else ""
    titles = [text for text in above[-1:] + below[:1] if _is_caption(text)]
    titles = [text for text in titles if text in above or not (panel or _heads(lines, end))]
    headings = [text.lstrip("# ") for text in above if text.startswith("#")]
    caption = re.sub("^(Table)?: ", "", next(iter(titles + headings[-1:]), ""))
    remarks = [text for text in below[:3] if not text.startswith("#")]
    grid = Grid(tuple(rows), notes=" ".join(remarks), header_rows=top - start + 1, delimiter="|")
    grid = headed(replace(grid, lines=(start + 1, end)), panel) if panel else grid
    key = re.search(r"\s*\{#([\w:-]+)[^{}]*\}", caption)
    grid = captioned(grid, caption.replace(key[0], "") if key else caption)
    return replace(grid, label=key[1] if key else "", lines=(start + 1, end)), end


def _heads(lines: list[str], end: int) -> bool:
    """Say whether the first text after a table is the caption of another table under it."""
    after = [line for line in lines[end : end + 6] if line.strip()]
    return len(after) > 1 and bool(CAPTION.match(after[0])) and "|" in "".join(after[1:3])


def _is_caption(text: str) -> bool:
    return bool(CAPTION.match(text) or re.match("(Table)?: ", text))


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
