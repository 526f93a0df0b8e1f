"""Read the tables of a Word document. A row's line is its place among paragraphs and rows."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import lxml.etree

from repro.documents.formats.archives import DAMAGED, open_archive
from repro.documents.formats.captions import picture, with_captions
from repro.documents.formats.equations import fraction, subscript, superscript
from repro.documents.formats.symbol_font import from_symbol_font
from repro.documents.tables.grid import MAX_SPAN, Box, Grid, GridRow, with_picture
from repro.readers.text import ReadError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
"""A second copy of a text box or a drawing, for old programs."""
_PICTURES = ("{*}blip", "{*}imagedata", f"{_W}object")
_SIGNS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": " ", f"{_W}noBreakHyphen": "-"}
_ON = ("", "1", "true", "on")


def read_grids(path: Path) -> list[Grid]:
    """Read each table, with the caption and the notes in the paragraphs next to it."""
    blocks: list[Grid | str] = []
    line = 1
    for block in body_blocks(path):
        if block.tag == f"{_W}tbl":
            grids = [_grid(table, line) for table in _tables(block)]
            blocks += grids
            line += len(grids[0].rows)
        else:
            blocks += [text(block), picture(line)] if _has_picture(block) else [text(block)]
            line += 1
    return with_captions(blocks)


def body_blocks(path: Path, part: str = "word/document.xml") -> Iterator[Any]:
    """Yield the paragraphs and tables of the document, or of another part such as its footnotes."""
    parser = lxml.etree.XMLParser(resolve_entities=False)
    try:
        with open_archive(path) as archive:
            document = lxml.etree.fromstring(archive.read(part), parser)
            if "word/styles.xml" in archive.namelist():
                _apply_styles(
                    document, lxml.etree.fromstring(archive.read("word/styles.xml"), parser)
                )
    except (*DAMAGED, KeyError, lxml.etree.LxmlError) as error:
        raise ReadError(f"this is not a whole docx document ({error})") from None
    lxml.etree.strip_elements(document, _FALLBACK, f"{_W}moveFrom")
    for block in document.iter(f"{_W}p", f"{_W}tbl"):
        if next(block.iterancestors(f"{_W}tbl"), None) is None:
            yield block


def _apply_styles(document: Any, styles: Any) -> None:
    """Copy into each run what its character style says of raising or hiding it."""
    settings = {
        style.get(f"{_W}styleId"): list(style.iter(f"{_W}vertAlign", f"{_W}vanish"))
        for style in styles.iter(f"{_W}style")
    }
    for named in list(document.iter(f"{_W}rStyle")):
        named.getparent().extend(map(copy, settings.get(named.get(f"{_W}val"), ())))


def _tables(table: Any) -> list[Any]:
    """List a table, or the tables in it if it only lays them out and has no fraction of its own."""
    inner = _own(table, f"{_W}tbl")
    own = " ".join(map(text, _own(table, f"{_W}p"))) if inner else ""
    if not inner or re.search(r"\d\.\d", own):
        return [table]
    return [each for nested in inner for each in _tables(nested)]


def _has_picture(element: Any) -> bool:
    return next(element.iter(*_PICTURES), None) is not None


def _own(parent: Any, tag: str) -> list[Any]:
    """List a table's rows or a row's cells, through content controls but not nested tables."""
    found = parent.iterdescendants(tag)
    return [each for each in found if next(each.iterancestors(parent.tag)) is parent]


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
            box = with_picture(box) if _has_picture(cell) else box
            if _setting(cell, "tcPr/vMerge") in ("", "continue") and column in tops and not content:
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
    return _inside(paragraph).replace("}^{", "").strip()


def _inside(element: Any) -> str:
    """Return the text of the runs and equations in an element."""
    shown = ""
    for child in element.iterchildren("*"):
        if child.tag in (f"{_W}r", f"{_MATH}r"):
            shown += _run(child, shown)
        elif child.tag.startswith(_MATH):
            shown += _equation(child)
        elif child.tag != f"{_W}del":
            shown += _inside(child)
    return shown


def _run(run: Any, before: str) -> str:
    if _setting(run, "rPr/vanish") in _ON or run.find(f"{_W}del") is not None:
        return ""
    fonts = run.find(f"{_W}rPr/{_W}rFonts")
    is_symbol = fonts is not None and fonts.get(f"{_W}ascii") == "Symbol"
    shown = "".join(_characters(part, is_symbol) for part in run)
    script = _setting(run, "rPr/vertAlign")
    if script == "superscript":
        return superscript(shown)
    return subscript(shown, before) if script == "subscript" else shown


def _characters(part: Any, is_symbol: bool) -> str:
    if part.tag in (f"{_W}t", f"{_MATH}t"):
        return from_symbol_font(part.text or "", is_symbol)
    if part.tag == f"{_W}sym":
        code = part.get(f"{_W}char", "")
        is_known = part.get(f"{_W}font", "Symbol") == "Symbol" and re.fullmatch(
            "(?i)[0f]0[0-9a-f]{2}", code
        )
        return from_symbol_font(chr(int(code, 16)), True) if is_known else "\ufffd"
    return _SIGNS.get(part.tag, "")


def _equation(element: Any) -> str:
    """Return what one structure of a Word equation prints, such as a fraction or brackets."""

    def parts(tag: str) -> list[str]:
        return [_inside(part) for part in element.iterchildren(_MATH + tag)]

    def setting(path: str, default: str) -> str:
        found = element.find("/".join(_MATH + step for step in path.split("/")))
        return default if found is None else str(found.get(f"{_MATH}val", ""))

    match element.tag.removeprefix(_MATH):
        case "f":
            return fraction("".join(parts("num")), "".join(parts("den")))
        case "d":
            inside = setting("dPr/sepChr", "|").join(parts("e"))
            return setting("dPr/begChr", "(") + inside + setting("dPr/endChr", ")")
        case "sup" | "deg":
            return superscript(_inside(element))
        case "sub":
            return f"_{lowered}" if (lowered := _inside(element)) else ""
        case "rad":
            return "√" + _inside(element)
        case "phant" if setting("phantPr/show", "1") not in _ON:
            return ""
        case "eqArr" | "mr":
            return "\n".join(parts("e")) + "\n"
        case "lim":
            return "\n" + _inside(element)
    return _inside(element)
