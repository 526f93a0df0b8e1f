"""Read the LaTeX, HTML, Markdown and CSV tables that a program printed amid other text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from repro.documents.formats.console.parts import CommandOutput, ReaderResult
from repro.documents.formats.plain.delimited import delimited_rows
from repro.documents.formats.plain.markdown import is_pipe_header, markdown_grids
from repro.documents.formats.renumbering import renumbered
from repro.documents.tables.grid import Grid
from repro.documents.tables.notes import is_note
from repro.readers.text import ReadError

_ENVIRONMENT = re.compile(
    r"\\begin\{((?:sideways|long|threepart)?table\*?|tabular[x*]?|tabu|(?:long|tall)?tblr)\}"
)
_ROW = re.compile(r".*&.*\\\\.{0,20}| *\\(?:hline|(?:top|mid|bottom)rule|cmidrule.*|addlinespace)")
"""A line of a tabular that was printed without its environment."""
_PERCENT = re.compile(r"(?:(?<!\\)|\\\\)%(?=.*&.*\\\\)")
"""A percent sign in a row. The program meant it as text, though LaTeX would drop the rest."""
_HTML_TABLE = re.compile(r"<table[\s>]", re.IGNORECASE)
_LONGEST_TABLE = 50_000
"""The most lines of markup in one table."""
_DEEPEST = 3
"""How deep tables may be nested."""
_CSV_ROW = re.compile(r'(?:"[^"]*"|[^,]*)(?:,(?! )(?:"[^"]*"|[^,]*))+')


def read_latex(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read a table's environment, or a run of bare rows."""
    line = output.lines[at]
    if "\\" not in line or line.lstrip().startswith("%"):
        return None
    if opening := _ENVIRONMENT.search(line):
        end = _closed(output, at, opening[0], f"\\end{{{opening[1]}}}")
    elif "&" in line and _ROW.fullmatch(line):
        end = output.run_end(at, _ROW.fullmatch)
    else:
        return None
    from repro.documents.formats.latex.tables import latex_grids

    lines = [
        text if text.lstrip().startswith("%") else _PERCENT.sub(r"\\%", text)
        for text in output.lines[at:end]
    ]
    grids = _grids(latex_grids, lines, output.numbers[at:end])
    return ReaderResult(
        end, [replace(grid, number="") for grid in grids]
    )  # LaTeX would count them.


def read_html(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read an HTML table."""
    if "<" not in output.lines[at] or not _HTML_TABLE.search(output.lines[at]):
        return None
    from repro.documents.formats.html import html_grids

    end = _closed(output, at, "<table", "</table>")
    return ReaderResult(end, _grids(html_grids, output.lines[at:end], output.numbers[at:end]))


def read_markdown(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read a pipe table, as `kable` and `to_markdown` print it."""
    line, below = output.lines[at], output.line(at + 1)
    if "|" not in below or not is_pipe_header(line, below):
        return None
    end = output.run_end(at, lambda text: "|" in text)
    if not output.line(end) and is_note(output.line(end + 1)):
        end += 2
    return ReaderResult(end, _grids(markdown_grids, output.lines[at:end], output.numbers[at:end]))


def read_csv(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read lines with commas and no spaces between their fields, under a line of names."""
    line = output.lines[at]
    if "," not in line or ", " in line or "  " in line or re.search(r"\d,\d|[:=] ", line):
        return None
    end = output.run_end(
        at + 1, lambda text: text.count(",") >= line.count(",") and _CSV_ROW.fullmatch(text)
    )
    if end == at + 1:
        return None
    rows = delimited_rows(output.numbered(at, end), ",")
    lines = (output.numbers[at], output.numbers[end - 1])
    return ReaderResult(end, [Grid(tuple(rows), delimiter=",", lines=lines)])


def _closed(output: CommandOutput, at: int, opening: str, closing: str) -> int:
    """Return the index of the line after the one that closes what opens at `at`.

    If the program broke off, the table ends at the first empty line, or where the next one opens.
    """
    end, depth = at, 0
    while end < min(len(output.lines), at + _LONGEST_TABLE):
        line = output.lines[end].lower()
        if depth > _DEEPEST or (end > at and line.startswith(opening)):
            break
        end += 1
        depth += line.count(opening) - line.count(closing)
        if depth <= 0:
            return end
    return next((index for index in range(at, end) if not output.lines[index]), end)


def _grids(
    read: Callable[[str], list[Grid]], lines: list[str], numbers: Sequence[int]
) -> list[Grid]:
    """Read lines of markup, and give the grids the numbers that those lines have in the log."""
    try:
        grids = read("\n".join(lines))
    except ReadError as error:
        return [Grid((), unreadable=str(error), lines=(numbers[0], numbers[-1]))]
    return [renumbered(grid, numbers) for grid in grids]
