"""Tell the format of a text from its content, and read its tables in that format."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from repro.documents.formats.console import is_log, log_grids
from repro.documents.formats.console.knitted import code_block_grids
from repro.documents.formats.plain.delimited import MAX_LINE, Lines, delimited_rows, score
from repro.documents.formats.plain.markdown import cell_text, is_pipe_header, markdown_grids
from repro.documents.formats.plain.spaced import spaced_rows, spaced_tables
from repro.documents.tables.grid import CAPTION, Grid, GridRow, captioned
from repro.readers.text import ReadError, with_unix_newlines

MAX_TABLE = 2_000_000
"""The most characters in a text that is not a log or a web page."""
_LOGS = (".log", ".smcl", ".rout", ".lst")
_PAGES = (".html", ".htm")
_MARKDOWN = (".md", ".markdown", ".rmd", ".qmd")
_DOCUMENTS = (*_PAGES, *_MARKDOWN, ".tex", ".csv", ".tsv", ".xls")
_STATISTIC = re.compile(r"^(?:[^\n&|<\\%]{1,100}[:=] *)?-?\d*\.\d+(?:e[-+]?\d+)?%? *\r?$", re.M)
"""A line that is one fraction, with or without a name: `Kappa: 0.67`."""
_ROW = re.compile(r"\d\S*(?:[ \t]+|[,;]| *[&|] *)[-(]?\.?\d|\\begin\{tabular|<table\b")
"""Two numbers side by side, as in a row of a table, or the markup that opens one."""
_UNSEEN = re.compile("[\ufeff\u200b\0]|\x1b\\[[0-9;]*m")  # The last is a terminal's colour.
"""Characters that print nothing."""
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 5_000
"""How much of a text is split on trial, to choose its delimiter."""


def text_grids(text: str, suffix: str) -> list[Grid]:
    """Read the tables of a text as a log, Markdown, HTML, LaTeX, delimited or spaced text.

    Args:
        text: The whole text.
        suffix: That of its file, in lower case, or nothing for pasted text.

    Raises:
        ReadError: If a text that is not a log is too long, or its markup cannot be read.
    """
    if _is_log(text, suffix):
        return log_grids(text)
    if len(text) > MAX_TABLE and suffix not in _PAGES:
        raise ReadError(f"a text that is not a log may have {MAX_TABLE:,} characters at most")
    text = with_unix_newlines(_UNSEEN.sub("", text))
    lines = list(enumerate(text.replace("\f", "").split("\n"), 1))
    if suffix in _MARKDOWN and (grids := markdown_grids(text) + code_block_grids(text)):
        return sorted(grids, key=lambda grid: grid.lines)
    if suffix != ".tex" and any(is_pipe_header(a, b) for (_, a), (_, b) in pairwise(lines)):
        return markdown_grids(text)
    if re.search(r"<table[\s>]", text, re.IGNORECASE):
        from repro.documents.formats.html import html_grids

        return html_grids(text)
    if "\\begin{" in text or ("&" in text and re.search(r"\\\\|\\tabularnewline", text)):
        from repro.documents.formats.latex.tables import latex_grids

        return latex_grids(text)
    return log_grids(text) if suffix in _MARKDOWN and is_log(text) else _plain_grids(lines)


def _plain_grids(lines: Lines) -> list[Grid]:
    """Read text with no markup, whose columns are parted by a delimiter or by spaces."""
    for number, line in lines:
        if len(line) > MAX_LINE:
            raise ReadError(f"a table may have {MAX_LINE:,} characters on a line", number)
    delimiter = _delimiter(lines)
    if delimiter == " ":
        return [_titled(rows, "") for rows in spaced_tables(lines)]
    rows = delimited_rows(lines, delimiter)
    if delimiter == "|":  # Markdown, without the line under its header.
        texts = ([replace(box, text=cell_text(box.text)) for box in row.boxes] for row in rows)
        rows = [replace(row, boxes=tuple(boxes)) for row, boxes in zip(rows, texts, strict=True)]
    return [_titled(rows, delimiter)]


def _is_log(text: str, suffix: str) -> bool:
    """Say whether a text is a program's output, and not a table or a document by itself."""
    if suffix in _LOGS or suffix in _DOCUMENTS:
        return suffix in _LOGS
    sample = text[:MAX_TABLE]
    if is_log(sample):
        return True
    statistic = _STATISTIC.search(sample) if suffix else None
    if statistic is None:
        return False
    # Statistics that only follow a table are its notes.
    above, below = sample[: statistic.start()], sample[statistic.end() :]
    return not _ROW.search(above) or bool(_ROW.search(below))


def _delimiter(lines: Lines) -> str:
    """Choose the separator that gives a header and the most numbers.

    A space stands for spaced text.
    """
    filled = [(number, line) for number, line in lines if line.strip()][:_SAMPLE_LINES]
    sizes = list(accumulate(len(line) for _, line in filled))
    sample = filled[: bisect_left(sizes, _SAMPLE_CHARACTERS) + 4]
    text = "".join(line for _, line in sample).replace("│", "|")
    scores = {mark: score(delimited_rows(sample, mark)) for mark in "\t;|," if mark in text}
    best = max(scores, key=scores.__getitem__, default=" ")
    if best == " " or " " not in text:
        return best
    return " " if score(spaced_rows(sample)) > scores[best] else best


def _titled(rows: Sequence[GridRow], delimiter: str) -> Grid:
    """Make a grid of rows, with the caption that one of the first five may hold."""
    lines = (rows[0].line, rows[-1].line) if rows else (0, 0)
    grid = Grid(tuple(rows), delimiter=delimiter, lines=lines)
    titles = (row.text for row in rows[:5])
    return captioned(grid, next(filter(CAPTION.match, titles), ""))
