"""List the tables that a paper's source makes only when it is built, so that none goes unseen."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from repro.documents.decoding import decode
from repro.documents.reading import is_latex
from repro.documents.tables.grid import Grid

_MARKDOWN = (".md", ".markdown", ".rmd", ".qmd")
_LATEX_MAKER = re.compile(
    r"\\(?:pgfplotstabletypeset\w*|csvauto\w+|csvreader|DTLdisplay\w+|DTLforeach|includepdf)\b"
)
_INCLUDE = re.compile(
    r"\{\{< *(?:include|embed) [^>\n]*>\}\}|\\(?:input|include)\{[^{}\n]*\}|\{% *include[^%\n]*%\}"
    r"|^(?:```+|:::+)\{(?:include|csv-table|list-table)\}",
    re.MULTILINE,
)
_CHUNK = re.compile(r"^```+ ?\{(?![=.]).*\n(?:(?!```).*\n)*+```", re.MULTILINE)
_HIDDEN = re.compile(r"\b(?:eval|include) *[=:] *(?:F|FALSE|false)\b")
_PRINTS_TABLE = re.compile(
    r"\b(?:kable|kbl|gt|GT|xtable|stargazer|(?:tex|html|knit|hux)reg|m(?:odel)?summary|datasummary\w*"
    r"|etable|flextable|huxtable|pander|tt|tbl_\w+|tab_model|apa_table|datatable|tabulate"
    r"|to_(?:markdown|latex|html)|as_(?:latex|html))(?=\()"
    r"|\btbl-cap|\btab\.cap|\blabel: *tbl-|\bchild *[=:]|\basis\b"
)
_CODE_OR_COMMENT = re.compile(
    r"^```.*\n(?:(?!```).*\n)*+```|`[^`\n]+`|<!--(?s:.*?)-->", re.MULTILINE
)


def unbuilt_tables(path: Path, read: Sequence[Grid]) -> list[Grid]:
    """Return an unreadable table for each such place, unless one that was `read` covers it."""
    if is_latex(path):
        found = _in_latex(path)
    elif path.suffix.lower() in _MARKDOWN:
        found = _in_markdown("\n".join(decode(path.read_bytes()).splitlines()))
    else:
        return []
    listed = [grid.lines for grid in read if grid.unreadable]
    return [
        Grid((), f"at line {line}", lines=(line, line), unreadable=f"{why}; give the built paper")
        for line, why in sorted(dict(found).items())
        if not any(first <= line <= last for first, last in listed)
    ]


def _in_latex(path: Path) -> Iterator[tuple[int, str]]:
    from repro.documents.formats.latex.manuscript import read_manuscript
    from repro.documents.formats.latex.tables import stray_rows

    source = read_manuscript(path, on_one_line=True).source
    body = max(source.find(r"\begin{document}"), 0)
    for found in _LATEX_MAKER.finditer(source, body):
        yield _line(source, found.start()), f"{found[0]} takes it from another file"
    for place in stray_rows(source, body):
        yield _line(source, place), "its rows are in no kind of tabular that can be read"


def _in_markdown(source: str) -> Iterator[tuple[int, str]]:
    hidden = [found.span() for found in _CODE_OR_COMMENT.finditer(source)]
    for found in _INCLUDE.finditer(source):
        if not any(start < found.start() < end for start, end in hidden):
            yield _line(source, found.start()), f"{found[0]} may bring in a table"
    for chunk in _CHUNK.finditer(source):
        if _PRINTS_TABLE.search(chunk[0]) and not _HIDDEN.search(chunk[0]):
            yield _line(source, chunk.start()), "a chunk of code prints it"


def _line(source: str, place: int) -> int:
    return source.count("\n", 0, place) + 1
