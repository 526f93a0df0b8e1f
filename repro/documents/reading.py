"""Read the tables of a file or of pasted text as grids, and choose one of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from repro.documents import numbers
from repro.documents.folding import fold
from repro.documents.formats.any_text import text_grids
from repro.documents.tables.grid import Grid, joined
from repro.documents.tables.notes import PANEL
from repro.readers.decimals import possible_marks
from repro.readers.text import ReadError, with_unix_newlines

MAX_BYTES = 50_000_000
"""The most that a text file may have. Markup and the other formats have limits of their own."""
MAX_MARKUP = 20_000_000
"""The most characters that HTML, XML or RTF may have."""
MAX_PASTED = 2_000_000
FORMATS = {
    ".pdf": "pdf",
    ".tex": "latex.manuscript",
    ".ltx": "latex.manuscript",
    ".docx": "docx",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".ipynb": "notebook",
}
"""The module of `repro.documents.formats` whose `read_grids(path)` reads each suffix."""

_RESAVE = "save it as xlsx, docx or CSV, or paste the table under `text:`"
_BINARY = ("PK\3\4", "%PDF-", "ÐÏ\x11à")
"""How a zip archive, a PDF and an old Office file start."""
_XML = re.compile(
    r"\s*(<\?[^<>]*>\s*|<!--.*?-->\s*)*+<(?:!DOCTYPE\s+)?([A-Za-z][\w:.-]*)[\s/>]", re.S | re.I
)
"""The opening of XML or HTML, with its declaration (group 1) and the name of its root (group 2)."""
_XML_ROOTS = ("article", "workbook", "table-wrap", "pmc-articleset", "svg")
_JSON = re.compile(r'\s*(\[\s*)*\{\s*"[^"\n]*"\s*:')
_AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
"""Digits whose mark may set off decimals or thousands."""


def read_grids(path: Path) -> list[Grid]:
    """Read every table in a file.

    Args:
        path: A file of any format that docs/reference/tables.md lists.

    Returns:
        The tables in the order of the file, each with a number. Unreadable ones are among them.

    Raises:
        ReadError: If the file is damaged, too large, or of a format that is not understood.
    """
    if module := FORMATS.get(path.suffix.lower()):
        grids = import_module(f"repro.documents.formats.{module}").read_grids(path)
    else:
        grids = _grids_of_text(_read_text(path), path.suffix.lower())
    return _with_usual_decimal(whole_tables(grids), path)


def _read_text(path: Path) -> str:
    from repro.documents.decoding import decode

    if path.stat().st_size > MAX_BYTES:
        raise ReadError(f"a text file may have {MAX_BYTES:,} bytes at most")
    text = decode(path.read_bytes())
    opening = text[:4_096].rstrip("\0")
    is_binary = opening.count("\0") > len(opening) / 50 or opening.startswith(_BINARY)
    if is_binary or (not text and path.suffix.lower() in (".xls", ".doc")):
        raise ReadError(f"this is not text, nor a format that its suffix names; {_RESAVE}")
    return text


def _grids_of_text(text: str, suffix: str) -> list[Grid]:
    """Read a text by its content, since programs write RTF as `.doc` and XML as `.xls`."""
    kind = _markup(text, suffix)
    if kind and len(text) > MAX_MARKUP:
        raise ReadError(f"{kind} may have {MAX_MARKUP:,} characters at most")
    match kind:
        case "RTF":
            from repro.documents.formats.rtf import rtf_grids

            return rtf_grids(with_unix_newlines(text))
        case "XML":
            from repro.documents.formats.xml import xml_grids

            return xml_grids(text)
        case "HTML":
            from repro.documents.formats.html import page_grids

            return page_grids(with_unix_newlines(text))
        case "JSON" | "PostScript":
            raise ReadError(f"this is {kind}, from which no table is read; {_RESAVE}")
    return text_grids(text, suffix)


def _markup(text: str, suffix: str) -> str:
    """Name the markup that a text is written in, or return nothing for any other text."""
    opening = text[:10_000].lstrip()
    if opening.startswith(("{\\rtf", "%!PS")):
        return "RTF" if opening[0] == "{" else "PostScript"
    if _JSON.match(opening) and suffix not in (".log", ".txt", ".out"):
        return "JSON"
    root = _XML.match(opening)
    name = root[2].lower() if root else ""
    if name == "html" or suffix in (".html", ".htm", ".xhtml"):
        return "HTML"
    if (
        root
        and name not in ("table", "div")
        and ("<?xml" in root[0] or suffix in (".xml", ".nxml"))
    ):
        return "XML"
    return "XML" if name in _XML_ROOTS and suffix not in (".md", "") else ""


def _with_usual_decimal(grids: list[Grid], path: Path) -> list[Grid]:
    """Tell each table that has only numbers such as `12,381` which decimal mark its file uses."""
    unsure = [not grid.decimal and _is_ambiguous(grid) for grid in grids]
    if not any(unsure):
        return grids
    marks = Counter(mark for grid in grids for mark in _sure_marks(grid))
    if not marks and grids[0].delimiter in ("", "|"):
        marks = Counter(re.findall(r"(?<![\w.,\[({])0([.,])\d", _running_text(path)))
    usual = next((mark for mark, count in marks.items() if count >= 0.9 * marks.total()), "")
    name = {".": "point", ",": "comma"}.get(usual, "")
    return [replace(g, usual_decimal=name) if u else g for g, u in zip(grids, unsure, strict=True)]


def _is_ambiguous(grid: Grid) -> bool:
    has_such = any(_AMBIGUOUS.search(box.text) for row in grid.rows for box in row.boxes)
    return has_such and next(_sure_marks(grid), None) is None


def _sure_marks(grid: Grid) -> Iterator[str]:
    """Yield the decimal mark of each estimate in a table that can be read with only one."""
    for row in grid.rows:
        for contents in filter(None, (numbers.read(box.text) for box in row.boxes if box.column)):
            marks = possible_marks(contents.numbers[0].digits)
            if len(marks) == 1 and not contents.is_error:
                yield marks[0]


def _running_text(path: Path) -> str:
    from repro.documents.prose.reading import read_prose

    try:
        return read_prose(path).text
    except ReadError:  # A format without sentences.
        return ""


def is_latex(path: Path) -> bool:
    """Say whether a file is read as a LaTeX manuscript, which may include other files."""
    return FORMATS.get(path.suffix.lower()) == "latex.manuscript"


def parse_grids(text: str) -> list[Grid]:
    """Read every table in pasted text, whose format is told from the text. Raises `ReadError`."""
    if len(text) > MAX_PASTED:
        raise ReadError(f"a pasted table may have {MAX_PASTED:,} characters at most")
    return whole_tables(_grids_of_text(text, ""))


def whole_tables(grids: list[Grid]) -> list[Grid]:
    """Join the parts of each table, and give a table that has no number its place as one.

    A grid that has no number and holds none is dropped, unless that would leave nothing.
    """
    runs: list[list[Grid]] = []
    kept = [grid for grid in grids if grid.number or grid.unreadable or _has_numbers(grid)]
    for grid in kept or grids[:1]:
        if runs and _continues(runs[-1][0], grid):
            runs[-1].append(grid)
        else:
            runs.append([grid])
    mark = "#" if any(run[0].number for run in runs) else ""
    return [
        replace(joined(run), number=run[0].number or f"{mark}{place}")
        for place, run in enumerate(runs, 1)
    ]


def _continues(table: Grid, grid: Grid) -> bool:
    """Say whether a grid is more of a numbered table, which `table:` would otherwise leave out."""
    if not table.number or grid.is_embedded_output or not (grid.rows or grid.unreadable):
        return False
    if grid.number:
        again = grid.caption in ("", table.caption) or "cont" in grid.caption.lower()
        return grid.number == table.number and again
    return any(PANEL.match(row.text) for row in grid.rows[:1])


def _has_numbers(grid: Grid) -> bool:
    return any(numbers.is_number(box.text) for row in grid.rows for box in row.boxes if box.column)


def pick(grids: Sequence[Grid], wanted: str | None) -> Grid:
    """Choose the table that `wanted` names by its label, its number or words of its caption.

    With None there must be one table, or several that continue each other. Otherwise this raises
    `ReadError`, which lists the choices.
    """
    found = _own_tables(grids) if wanted is None else _named(grids, wanted)
    if len(found) == 1:
        return found[0]
    if not grids:
        raise ReadError("found no table")
    if wanted is None and _is_one_table(found):
        return joined(found)
    choices = "; ".join(_describe(grid) for grid in found or grids)
    if wanted is None:
        raise ReadError(f"there are {len(found)} tables, so set `table:` to one of: {choices}")
    fault = "fits several tables" if found else "fits no table"
    raise ReadError(f"{wanted!r} {fault}; set `table:` to one of: {choices}")


def _own_tables(grids: Sequence[Grid]) -> list[Grid]:
    """List a document's own tables, or if it has none, the output that it shows."""
    return [grid for grid in grids if not grid.is_embedded_output] or list(grids)


def _named(grids: Sequence[Grid], wanted: str) -> list[Grid]:
    """List the tables that have this label, or else this number, or else these words as caption."""
    words = fold(wanted)
    number = re.sub(r"^table\s*", "", words)
    return (
        [grid for grid in grids if fold(grid.label) == words]
        or [grid for grid in grids if fold(grid.number) == number]
        or [grid for grid in grids if words in fold(grid.caption)]
    )


def _is_one_table(grids: Sequence[Grid]) -> bool:
    """Say whether unnamed tables repeat one header, and so continue each other."""
    tops = (next((row for row in grid.rows if len(row.boxes) > 1), None) for grid in grids)
    headers = {top.boxes if top else () for top in tops}
    return len(headers) == 1 and not any(grid.label or grid.caption for grid in grids[1:])


def _describe(grid: Grid) -> str:
    about = grid.label or grid.caption[:40]
    return f"{grid.number} ({about})" if about else grid.number
