"""Read the tables of an HTML page or fragment, and the program output in its `<pre>` blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import lxml.etree
import lxml.html

from repro.documents.formats.captions import picture, with_captions
from repro.documents.formats.html.tables import holds_tables, table_grid
from repro.documents.formats.html.text import (
    BLOCKS,
    PICTURES,
    UNSEEN,
    apply_style_sheets,
    shown_text,
    with_mathematics,
)
from repro.documents.tables.grid import Grid, captioned, headed
from repro.documents.tables.labels import label
from repro.documents.tables.notes import PANEL
from repro.readers.text import ReadError

_CODE = {"r", "python", "stata", "julia", "sas", "sourcecode", "highlight", "cell-code", "input"}
_CODE |= {"input_area", "jp-inputarea", "r-in", "source"}
"""The classes that knitr, Quarto and nbconvert give to echoed code."""


def html_grids(source: str, first_line: int = 1) -> list[Grid]:
    """Read each table of a page. One that only lays out other tables gives way to them.

    Args:
        source: A whole page, or a piece of one.
        first_line: The line of its file on which `source` starts.
    """
    return _tables(parse(source), first_line - 1)


def page_grids(source: str) -> list[Grid]:
    """Read the tables of a page, and after them the blocks of output that it shows as printed."""
    page = parse(source)
    return _tables(page, 0) + list(_printed_output(page))


def html_text(source: str) -> str:
    """Return the text that a piece of HTML shows."""
    return with_mathematics(shown_text(parse(f"<div>{source}</div>")))


def parse(source: str) -> Any:
    """Parse HTML into an lxml tree, or raise `ReadError` if any of it would be lost."""
    source = re.sub(r"<(?![A-Za-z/!?])", "&lt;", source)  # As in stargazer's `p<0.1`.
    source = re.sub(r"(?<=;base64,)[A-Za-z0-9+/=]+", "", source)  # Pictures pass lxml's limits.
    parser = lxml.html.HTMLParser(encoding="utf-8")
    try:
        page = lxml.html.document_fromstring(source.encode(errors="replace"), parser)
    except lxml.etree.LxmlError as error:
        raise ReadError(f"this is not HTML ({error})") from None
    for fault in parser.error_log.filter_from_fatals():
        raise ReadError(f"this HTML cannot be read whole ({fault.message})", fault.line)
    return page


def _tables(page: Any, offset: int) -> list[Grid]:
    apply_style_sheets(page)
    blocks: list[Grid | str] = []
    heading = ""
    for element in _blocks(page):
        if isinstance(element, str):
            blocks.append(element)
            heading = "" if element.strip() else heading
        elif element.tag == "table" or element.tag in PICTURES:
            blocks += _captioned(element, offset, heading)
            heading = ""
        else:
            heading = label(shown_text(element))
            blocks.append(heading)
    return [
        replace(grid, caption=with_mathematics(grid.caption), notes=with_mathematics(grid.notes))
        for grid in with_captions(blocks)
    ]


def _blocks(parent: Any) -> Iterator[Any]:
    """Yield, in order, an element's tables, pictures and headings, and its paragraphs' text."""
    words = parent.text or ""
    for child in parent:
        if not isinstance(child.tag, str) or child.tag in UNSEEN:
            pass
        elif _is_inline(child):
            words += shown_text(child, padded=True)
        else:
            yield words
            words = ""
            if _is_whole(child):
                yield child
            elif child.tag not in ("figcaption", "pre", "nav"):
                yield from _blocks(child)
        words += child.tail or ""
    yield words


def _is_inline(element: Any) -> bool:
    return next(element.iter("table", *BLOCKS, *PICTURES), None) is None


def _is_whole(element: Any) -> bool:
    """Say whether an element is one block, whatever it holds: a table, a picture or a heading."""
    if element.tag == "table":
        return not holds_tables(element)
    if re.fullmatch(r"h\d", element.tag):
        return next(element.iter("table"), None) is None
    return element.tag in PICTURES


def _captioned(element: Any, offset: int, heading: str) -> list[Grid]:
    """Read a table or a picture, with its own caption or its figure's, or else the heading above.

    A picture in a figure that is no table gives nothing.
    """
    found = element.xpath("caption | ancestor::figure[position() < 3]/figcaption")
    titles = [label(shown_text(title)) for title in found]
    panel = next(filter(PANEL.match, titles), "")
    caption = next((title for title in titles if title != panel), "")
    if element.tag in PICTURES:
        grid = captioned(picture((element.sourceline or 1) + offset), caption)
        return [grid] if grid.number or not titles else []
    grid = table_grid(element, offset)
    grid = headed(grid, panel) if panel else grid
    if caption or PANEL.match(heading):
        return [captioned(grid, caption)]
    return [replace(grid, caption=heading)]


def _printed_output(page: Any) -> Iterator[Grid]:
    """Read each `<pre>` that is not echoed code as a log. The line of code before it made it."""
    from repro.documents.formats.console import log_grids

    code = ""
    for block in page.iter("pre"):
        for line_break in block.iter("br"):
            line_break.tail = "\n" + (line_break.tail or "")
        text = block.text_content()
        if _is_code(block):
            code = text.strip().rpartition("\n")[2][-500:]
        elif block.find(".//table") is None:
            for grid in log_grids(text, block.sourceline or 1, code):
                yield replace(grid, is_embedded_output=True)


def _is_code(block: Any) -> bool:
    around = block.xpath("@class | code/@class | ancestor::div[position() < 3]/@class")
    classes = {name.removeprefix("language-") for name in " ".join(around).lower().split()}
    return not classes.isdisjoint(_CODE)
