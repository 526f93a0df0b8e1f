"""Read the tables of an HTML page or fragment."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import lxml.etree
import lxml.html

from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION, MAX_SPAN, Box, Grid, GridRow, captioned, headed
from repro.documents.tables.labels import label
from repro.readers.text import ReadError

_BREAKS = {"br", "p", "div", "li", "tr"}
_MATH = re.compile(r"\$+([^$]*[^$\s])\$+(?!\d)|\\\(((?:(?!\\\().)*?)\\\)")
r"""A formula between dollars or in `\(...\)`. Prices, as in `$5 to $9`, are none."""
_UNSEEN = {"script", "style", "annotation", "annotation-xml"}


def html_grids(source: str, first_line: int = 1) -> list[Grid]:
    """Read each table of a page. One that only lays out other tables gives way to them."""
    page = parse(source)
    tables = [table for table in page.iter("table") if not _holds_tables(table)]
    inner = {each for table in tables for each in table.iterdescendants("table")}
    return [_grid(table, first_line - 1) for table in tables if table not in inner]


def html_text(source: str) -> str:
    """Return the text that a piece of HTML shows."""
    return _text(parse(f"<div>{source}</div>"))


def parse(source: str) -> Any:
    """Parse HTML into an lxml tree, or raise `ReadError` if any of it would be lost."""
    source = re.sub(r"<(?![A-Za-z/!?])", "&lt;", source)  # As in stargazer's `p<0.1`.
    parser = lxml.html.HTMLParser(encoding="utf-8")
    try:
        page = lxml.html.document_fromstring(source.encode(), parser)
    except lxml.etree.LxmlError as error:
        raise ReadError(f"this is not HTML ({error})") from None
    for fault in parser.error_log.filter_from_fatals():
        raise ReadError(f"this HTML cannot be read whole ({fault.message})", fault.line)
    return page


def _holds_tables(table: Any) -> bool:
    """Say whether a table only lays out others: it holds one, and no fraction of its own."""
    own = " ".join(
        _text(cell) for row in _rows(table) for cell in row if not cell.xpath(".//table")
    )
    return table.find(".//table") is not None and not re.search(r"\d\.\d", own)


def _rows(table: Any) -> Iterator[list[Any]]:
    """Yield the cells of each row, with the foot last. Generators forget to open and close rows."""
    cells = [c for c in table.iter("td", "th") if next(c.iterancestors("table")) is table]
    cells.sort(key=lambda cell: next(cell.iterancestors("tfoot", "table")).tag == "tfoot")
    row: list[Any] = []
    for cell in cells:
        if row and cell.getparent() is not row[-1].getparent():
            yield row
            row = []
        row.append(cell)
    if row:
        yield row


def _grid(table: Any, offset: int) -> Grid:
    rows: list[GridRow] = []
    hanging: dict[int, tuple[int, int]] = {}  # By column: a tall box's width, and the row after it.
    header_rows, ruled = 0, False
    for index, cells in enumerate(_rows(table)):
        boxes, column = [], 0
        for cell in cells:
            while column in hanging and hanging[column][1] > index:
                column += hanging[column][0]
            box = Box(_text(cell), column, _span(cell, "colspan"), _span(cell, "rowspan"))
            column += box.width
            if box.height > 1:
                hanging[box.column] = (box.width, index + box.height)
            boxes.append(box)
        in_head = cells[0].getparent().getparent().tag == "thead"
        if header_rows == index and (in_head or all(cell.tag == "th" for cell in cells)):
            header_rows += 1
        rows.append(GridRow(tuple(boxes), (cells[0].sourceline or 1) + offset, ruled))
        ruled = len(cells) == 1 and "border-bottom" in cells[0].get("style", "")
    first = (table.sourceline or 1) + offset
    lines = (first, rows[-1].line if rows else first)
    after = table.getnext()
    note = label(_text(after)) if after is not None and after.tag in ("p", "div") else ""
    note = note if notes.is_note(note) else ""
    grid = Grid(tuple(rows), "", table.get("id", ""), "", note, header_rows, lines=lines)
    caption, panel = _titles(table)
    return captioned(headed(grid, panel) if panel else grid, caption)


def _span(cell: Any, name: str) -> int:
    size = re.match(r"\s*(\d{1,6})", cell.get(name, ""))
    return min(max(int(size[1]), 1), MAX_SPAN) if size else 1


def _titles(table: Any) -> tuple[str, str]:
    """Return a table's caption, and its heading if it is a panel. Either may stand above it."""
    own = [label(_text(each)) for each in table.xpath("caption | ancestor::figure[1]/figcaption")]
    above = list(islice(_above(table), 2))
    panel = next((text for text in own if notes.PANEL.match(text)), "")
    if not panel and above and notes.PANEL.match(above[0][1]):
        panel = above.pop(0)[1]
    outside = [t for tag, t in above[:1] if CAPTION.match(t) or re.fullmatch(r"h\d", tag)]
    return next((text for text in own + outside if text != panel), ""), panel


def _above(table: Any) -> Iterator[tuple[str, str]]:
    """Yield the tag and text of what stands above a table, nearest first, up to another table."""
    for element in (table, *islice(table.iterancestors(), 2)):
        for before in element.itersiblings("*", preceding=True):
            if next(before.iter("table"), None) is not None:
                return
            if before.tag not in _UNSEEN | {"head"} and (text := label(_text(before))[:1000]):
                yield before.tag, text


def _text(element: Any) -> str:
    """Return an element's text on tidy lines, with its LaTeX mathematics as that prints."""
    lines = (" ".join(line.split()) for line in _inside(element).split("\n"))
    text = "\n".join(filter(None, lines))
    if "\\" in text or re.search(r"\$[^$]*[^$\s]\$(?!\d)", text):
        from repro.documents.formats.latex.text import plain

        text = _MATH.sub(lambda found: plain(re.sub(r"(?<!\\)%", r"\\%", found[0])), text)
    return text


def _inside(element: Any) -> str:
    """Return the visible text inside an element, with superscripts written `^{2}`."""
    text = (element.text or "").replace("\n", " ")
    for child in element:
        style = (child.get("style") or "").replace(" ", "")
        hidden = child.tag in _UNSEEN or "display:none" in style
        inner = _inside(child) if isinstance(child.tag, str) and not hidden else ""
        if child.tag == "sup" and inner.strip("*∗ ") and not _is_small_print(element, child):
            inner = f"^{{{inner.strip()}}}"
        elif child.tag == "sub" and text[-1:].isdecimal() and inner.strip():
            inner = f"_{inner.strip()}"
        elif child.tag in _BREAKS:
            inner = f"\n{inner}\n"
        elif child.tag in ("td", "th") or (text[-1:].isdecimal() and child.tag in ("small", "a")):
            inner = f" {inner}"
        text += inner + (child.tail or "").replace("\n", " ")
    return text


def _is_small_print(parent: Any, raised: Any) -> bool:
    """Say whether a `<sup>` wraps a whole cell, as READMEs do to make it smaller."""
    alone = len(parent) == 1 and not (parent.text or "").strip() and not (raised.tail or "").strip()
    return alone and parent.tag in ("td", "th", "div", "sub")
