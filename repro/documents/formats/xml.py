"""Read the kinds of XML that hold tables: JATS articles and SpreadsheetML workbooks."""

import re
from html.entities import html5
from typing import Any

import lxml.etree

from repro.documents.formats.jats import jats_grids
from repro.documents.formats.spreadsheetml import spreadsheet_grids
from repro.documents.tables.grid import Grid
from repro.readers.text import ReadError

_JATS_ROOTS = ("article", "pmc-articleset", "book", "book-part", "book-part-wrapper", "table-wrap")


def xml_grids(source: str) -> list[Grid]:
    """Read the tables of an XML document. Raises `ReadError` for a kind that is not understood."""
    root = _parse(source)
    if root.tag == "Workbook":
        return spreadsheet_grids(root)
    if root.tag in _JATS_ROOTS or root.find(".//table-wrap") is not None:
        return jats_grids(root)
    raise ReadError(
        f"XML that starts with <{root.tag}> is not understood; only JATS and SpreadsheetML are. "
        "Save the table as CSV, xlsx or HTML"
    )


def _parse(source: str) -> Any:
    """Parse XML without its DTD, and drop the namespaces of its tags and attributes."""
    source = re.sub(r"&([A-Za-z]\w{1,31};)", _character_references, source)
    source = re.sub(r"\A(\s*)<\?xml[^<>]*>", r"\1", source)  # The text is decoded already.
    parser = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = lxml.etree.fromstring(source.encode(errors="replace"), parser)
    except lxml.etree.XMLSyntaxError as error:
        raise ReadError(f"this is not well-formed XML ({error.msg})", error.lineno or 0) from None
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2]
        for name in [name for name in element.attrib if "}" in name]:
            element.set(name.rpartition("}")[2], element.get(name))
    return root


def _character_references(entity: re.Match[str]) -> str:
    """Spell a named entity such as `&minus;` by its code, and an unknown one as U+FFFD."""
    return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "\ufffd"))
