"""Find the captions of tables and figures on a sheet."""

import re
from dataclasses import dataclass

from repro.documents.formats.columns import overlaps
from repro.documents.formats.pdf.drawings import Rule
from repro.documents.formats.pdf.lines import TextLine, as_paragraph
from repro.documents.formats.pdf.sheets import Sheet
from repro.documents.tables.notes import PANEL

_START = re.compile(
    r"(?i:(?:(?:online|internet|web|appendix|supplementa\w+|supporting|extended data) )*"
    r"(?:(?P<table>t ?a ?b ?l ?e(?:au)?|tab\.|tabla|tabel\w{0,2}|cuadro|quadro|exhibit)"
    r"|(?P<figure>f ?i ?g(?: ?u ?r ?[ea]|\.)?|abbildung|chart)|(?:algorithm|listing)(?= \d))) ?"
    r"(?P<number>(?:[A-Z]{1,3}[.\-–]? ?)?\d+(?:[.\-]\d+)*[A-Za-z]?"
    r"|(?:[A-Z]{1,2}\.|[A-D]|IA)?[IVXL]+|[A-Z])"
    r"(?![^\W_])(?P<mark> ?[:.|—–-]+)? ?(?P<title>.*)"
)
"""The first line of a caption: its kind in several languages, its number, a mark and a title."""
_LINE_PITCH, _TITLE_PITCH = 1.6, 2.6
"""In ems: the most between a caption's lines, and between a lone `TABLE II` and its title."""
_MOST_LINES = 30
_CONTINUED = re.compile(r"\b(continu(ed|ation|es)|cont[.’']?d?)\b", re.I)


@dataclass(frozen=True, eq=False)
class Caption:
    """The caption of a table or a figure. `text` is what follows its number."""

    lines: tuple[TextLine, ...]
    kind: str
    """`table`, `figure`, or `other` for an algorithm or a listing."""
    number: str
    text: str

    @property
    def of_table(self) -> bool:
        return self.kind == "table"

    @property
    def is_continuation(self) -> bool:
        return bool(_CONTINUED.search(self.text[:25]) or _CONTINUED.search(self.text[-15:]))


def caption_start(line: TextLine) -> re.Match[str] | None:
    """Match `Table 2: Wages` or `TABLE II`, but not `Table 2 shows` or a list of tables."""
    found = _START.match(line.text)
    if not found or re.search(r"(\. ?){5}", line.text):
        return None
    title = found["title"]
    if found["mark"]:
        return found
    if line.is_split and len(line.pieces) > 2 and line.text[1] != " ":
        return None
    if not title or title[0].isupper() or _CONTINUED.search(title[:12]):
        return found
    return None


def find_captions(sheet: Sheet) -> list[Caption]:
    """List the captions of a sheet, each with all its lines."""
    captions = []
    for index, line in enumerate(sheet.lines):
        found = caption_start(line)
        if not found:
            continue
        above = sheet.lines[max(index - 2, 0) : index]
        if above and found["mark"] != ":" and _ends_sentence(above, line):
            continue
        lines = [line]
        for after in sheet.lines[index + 1 : index + _MOST_LINES]:
            is_title = len(lines) == 1 and not found["title"]
            is_resized = abs(after.size - lines[-1].size) > 0.1 * after.size
            if (is_resized and not is_title and not after.is_prose) or not _goes_on(
                lines[-1], after, sheet.rules, _TITLE_PITCH if is_title else _LINE_PITCH
            ):
                break
            lines.append(after)
        text = as_paragraph([found["title"], *(more.text for more in lines[1:])])
        kind = "table" if found["table"] else "figure" if found["figure"] else "other"
        captions.append(Caption(tuple(lines), kind, found["number"], text))
    return captions


def _ends_sentence(above: list[TextLine], line: TextLine) -> bool:
    """Say whether a line is only the end of a sentence such as `as shown in Table 2.`"""
    before = above[-1]
    pitch = min(max(before.y - above[0].y, 1.4 * line.size), 2.5 * line.size)
    return (
        before.is_prose
        and 0 < line.y - before.y < 1.05 * pitch
        and abs(before.size - line.size) < 0.2
        and -0.5 < (before.left - line.left) / line.size < 3
        and before.text[-1] not in ".!?"
    )


def _goes_on(before: TextLine, line: TextLine, rules: list[Rule], pitch: float) -> bool:
    """Say whether a line continues a caption, no more than `pitch` ems below the one before."""
    return (
        0 < line.y - before.y < pitch * before.size
        and overlaps(before, line)
        and not (line.is_split or PANEL.match(line.text) or caption_start(line))
        and not any(
            before.y < rule.y < line.y and overlaps(rule, line) and rule.right - rule.left > 60
            for rule in rules
        )
    )
