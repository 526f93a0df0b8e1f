"""Put a PDF's text in reading order, and tell tables, captions, footnotes and margins apart."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby

from repro.documents.formats.pdf.captions import find_captions
from repro.documents.formats.pdf.floats import Float, text_size
from repro.documents.formats.pdf.lines import HEADING_SIZE, TextLine
from repro.documents.formats.pdf.sheets import Sheet

_FOOTNOTE_START = re.compile(r"\^\{([^}]{1,3})\} ?|([*†‡§]+) ?")
_MARK = re.compile(r"(?:(?<=[^\W\d_]{3})|(?<=[.,;:!?)”’\"% ]))\^\{([^}]*)\}")
"""A superscript that is no exponent: it follows a whole word or a punctuation mark."""
_NOT_A_LABEL = re.compile(r"\^|[A-Z\d][.\d]* [A-Z][a-z]")
"""The start of a footnote, or of a numbered heading."""


class PassageKind(StrEnum):
    """What a passage is to its page."""

    TEXT = "text"
    HEADING = "heading"
    FOOTNOTE = "footnote"
    CAPTION = "caption"
    NOTE = "note"
    """Stands under a table or a figure, or between a table and its caption."""
    TABLE = "table"
    FIGURE = "figure"
    """The labels inside a plot."""
    MARGIN = "margin"
    """A page number or a running head."""


@dataclass(frozen=True)
class Passage:
    """A paragraph, or as much of one as stands in one column of one page.

    `text` keeps the printed line breaks and the hyphens before them. A superscript is written
    `R^{2}`. The marks of this page's footnotes are taken out of it and listed in `marks`.
    """

    page: int
    kind: PassageKind
    text: str
    marks: tuple[str, ...] = ()
    ocr: bool = False
    """Whether its page is a scan, whose text was recognised here or by whoever scanned it."""


def find_passages(
    sheets: list[Sheet], floats: list[Float], margins: dict[Sheet, list[TextLine]]
) -> list[Passage]:
    """List the passages of all the sheets, each with its kind."""
    size = text_size(sheets)
    kinds: dict[TextLine, PassageKind] = {}
    for table in floats:
        kinds |= dict.fromkeys(table.description, PassageKind.NOTE)
        for body in table.bodies:
            kinds |= dict.fromkeys(body.lines, PassageKind.TABLE) | dict.fromkeys(
                body.notes, PassageKind.NOTE
            )
    found = []
    for before, sheet in zip([None, *sheets], sheets, strict=False):
        if before and before.page == sheet.page:  # Text that is turned against its page's.
            loose = [line for line in sheet.lines if not (line in kinds or line.is_prose)]
            kinds |= dict.fromkeys(loose, PassageKind.FIGURE)
        _mark_captions_and_figures(sheet, size, kinds)
        marks = _mark_footnotes(sheet, size, kinds)
        for line in sheet.lines:
            kinds.setdefault(
                line, PassageKind.HEADING if line.size > HEADING_SIZE * size else PassageKind.TEXT
            )
        for kind, lines in groupby(sheet.lines, kinds.__getitem__):
            found += [_passage(sheet.page, kind, p, marks) for p in _paragraphs(list(lines), kind)]
        found += [Passage(sheet.page, PassageKind.MARGIN, line.text) for line in margins[sheet]]
    scans = {sheet.page for sheet in sheets if sheet.is_scan}
    return [replace(passage, ocr=passage.page in scans) for passage in found]


def _mark_captions_and_figures(
    sheet: Sheet, size: float, kinds: dict[TextLine, PassageKind]
) -> None:
    """Mark the lines of captions, and the labels and notes of figures.

    A figure's labels are typeset next to its caption, and in other sizes than the text.
    """
    captions = find_captions(sheet)
    for caption in captions:
        kinds |= dict.fromkeys(caption.lines, PassageKind.CAPTION)
    for caption in (caption for caption in captions if not caption.of_table):
        start = sheet.lines.index(caption.lines[0])
        for side in (sheet.lines[:start][::-1], sheet.lines[start + len(caption.lines) :]):
            note_size = 0.0
            for line in side:
                if line in kinds or abs(line.size - size) < 0.1 or _NOT_A_LABEL.match(line.text):
                    break
                note_size = line.size if line.is_prose or line.size == note_size else 0.0
                kinds[line] = PassageKind.NOTE if note_size else PassageKind.FIGURE


def _mark_footnotes(sheet: Sheet, size: float, kinds: dict[TextLine, PassageKind]) -> set[str]:
    """Mark the small lines from a footnote's mark to the end of its column; return the marks."""
    marks: set[str] = set()
    before = None
    for line in sheet.lines:
        if line in kinds or line.size > 0.95 * size:
            before = None
        elif start := _FOOTNOTE_START.match(line.text):
            marks.add(start[1] or start[2])
            kinds[line], before = PassageKind.FOOTNOTE, line
        elif before and 0 <= line.y - before.y < 2.5 * line.size:
            kinds[line], before = PassageKind.FOOTNOTE, line
    return marks


def _paragraphs(lines: list[TextLine], kind: PassageKind) -> list[list[TextLine]]:
    """Group lines of one kind into paragraphs, by their gaps and indents."""
    if kind in (PassageKind.TABLE, PassageKind.FIGURE):
        return [lines]
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        before = paragraphs[-1][-1]
        ended = re.search(r"[.!?:][)”’\"]?(\^\{.*\})?$", before.text)
        is_set_off = (
            line.left > before.left + 0.7 * line.size or before.right < line.right - line.size
        )
        if (
            not -0.5 < (line.y - before.y) / line.size < 2.6
            or (ended and is_set_off)
            or (kind is PassageKind.FOOTNOTE and _FOOTNOTE_START.match(line.text))
        ):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _passage(page: int, kind: PassageKind, lines: list[TextLine], footnotes: set[str]) -> Passage:
    """Make a passage of lines, and lift the marks of these footnotes out of its text."""
    text = "\n".join(line.text for line in lines)
    if kind is PassageKind.FOOTNOTE and (start := _FOOTNOTE_START.match(text)):
        return Passage(page, kind, text[start.end() :], (start[1] or start[2],))
    marks: list[str] = []

    def lift(mark: re.Match[str]) -> str:
        if kind is PassageKind.TABLE or not footnotes.issuperset(mark[1].split(",")):
            return mark[0]
        marks.extend(mark[1].split(","))
        return ""

    text = _MARK.sub(lift, text)
    return Passage(page, kind, text, tuple(marks))
