"""Read the tables of a Word document. A row's line is its place among paragraphs and rows."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import lxml.etree

from repro.documents.formats.archives import open_archive
from repro.documents.tables.grid import CAPTION, MAX_SPAN, Box, Grid, GridRow, captioned, headed
from repro.documents.tables.labels import label
from repro.documents.tables.notes import PANEL
from repro.readers.text import ReadError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SIGNS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": " ", f"{_W}noBreakHyphen": "-"}
_SYMBOLS = {"F02D": "-", "F0B1": "±", "F02A": "*", "F0B4": "×", "F03C": "<", "F03E": ">"}
"""The signs of the Symbol font, by the codes that Word gives them."""


def read_grids(path: Path) -> list[Grid]:
    """Read each table, with the caption and the notes in the paragraphs next to it."""
    blocks = list(body_blocks(path))
    texts = ["" if block.tag == f"{_W}tbl" else label(text(block)) for block in blocks]
    grids, line, previous = [], 1, 0
    for index, block in enumerate(blocks):
        if block.tag != f"{_W}tbl":
            line += 1
            continue
        grid = _grid(block, line)
        line += len(grid.rows)
        before = list(filter(None, texts[max(index - 4, previous) : index]))
        after = list(filter(None, texts[index + 1 : index + 3]))
        if before and PANEL.match(before[-1]):
            grid, after = headed(grid, before.pop()), [t for t in after if not CAPTION.match(t)]
        previous = index
        titles = [" ".join(before[n:]) for n in range(len(before))][::-1] + after[:1]
        caption = next((title for title in titles if CAPTION.match(title)), "")
        remarks = [each for each in after if not CAPTION.match(each)]
        grids.append(captioned(replace(grid, notes=" ".join(remarks)), caption))
    return grids


def body_blocks(path: Path, part: str = "word/document.xml") -> Iterator[Any]:
    """Yield the paragraphs and tables of the document, or of another part such as its footnotes."""
    parser = lxml.etree.XMLParser(resolve_entities=False)
    try:
        with open_archive(path) as archive:
            document = lxml.etree.fromstring(archive.read(part), parser)
    except (zipfile.BadZipFile, zlib.error, KeyError, lxml.etree.LxmlError) as error:
        raise ReadError(f"this is not a whole docx document ({error})") from None
    for block in document.iter(f"{_W}p", f"{_W}tbl"):
        if next(block.iterancestors(f"{_W}tbl"), None) is None:
            yield block


def _own(parent: Any, tag: str) -> list[Any]:
    """List a table's rows or a row's cells, through content controls but not nested tables."""
    return [each for each in parent.iter(tag) if next(each.iterancestors(parent.tag)) is parent]


def _setting(element: Any, path: str) -> str | None:
    """Return the value of the property at a path such as `tcPr/vMerge`, or None if it is absent."""
    found = element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else str(found.get(f"{_W}val", ""))


def _count(element: Any, path: str) -> int:
    value = _setting(element, path) or ""
    return min(int(value), MAX_SPAN) if re.fullmatch(r"[0-9]{1,6}", value) else 0


def _grid(table: Any, line: int) -> Grid:
    rows: list[list[Box]] = []
    tops: dict[int, tuple[int, int]] = {}
    for row in _own(table, f"{_W}tr"):
        if _setting(row, "trPr/del") is not None:
            continue
        boxes: list[Box] = []
        column = _count(row, "trPr/gridBefore")
        for cell in _own(row, f"{_W}tc"):
            content = "\n".join(filter(None, map(text, cell.iter(f"{_W}p"))))
            box = Box(content, column, _count(cell, "tcPr/gridSpan") or 1)
            if _setting(cell, "tcPr/vMerge") in ("", "continue") and column in tops:
                top, place = tops[column]
                rows[top][place] = replace(rows[top][place], height=len(rows) - top + 1)
            else:
                tops[column] = (len(rows), len(boxes))
                boxes.append(box)
            column += box.width
        rows.append(boxes)
    placed = tuple(GridRow(tuple(boxes), line + index) for index, boxes in enumerate(rows))
    return Grid(placed, lines=(line, line + len(rows) - 1))


def text(paragraph: Any) -> str:
    """Return the text that a paragraph shows with its changes accepted."""
    pieces = []
    for run in paragraph.iter(f"{_W}r", f"{_MATH}r"):
        gone = next(run.iterancestors(f"{_W}del", f"{_W}moveFrom"), None) is not None
        if gone or _setting(run, "rPr/vanish") in ("", "1", "true"):
            continue
        piece = "".join(map(_characters, run))
        raised = _setting(run, "rPr/vertAlign") == "superscript"
        raised = raised or run.getparent().tag == f"{_MATH}sup"
        pieces.append(f"^{{{piece}}}" if raised and piece.strip("* ") else piece)
    return "".join(pieces).replace("}^{", "").strip()


def _characters(part: Any) -> str:
    if part.tag in (f"{_W}t", f"{_MATH}t"):
        return str(part.text or "")
    if part.tag == f"{_W}sym":
        return _SYMBOLS.get(part.get(f"{_W}char", "").upper(), "\ufffd")
    return _SIGNS.get(part.tag, "")
