"""A manuscript's words, without its markup and without the bodies of its tables."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from repro.documents.prose.figures import Mention, find_figures, tidy
from repro.readers.text import ReadError

MAX_CHARACTERS = 3_000_000
"""The most running text that is read, which is about a thousand pages."""

BARRIER = "\f"
"""Stands before each aside, so that no passage runs from one into another."""
_ENDS_SENTENCE = re.compile(r"[.!?][)”’\"']*(\^\{[^{}]*\})?$")


class ParagraphKind(Enum):
    """What a paragraph is to the running text."""

    TEXT = auto()
    HEADING = auto()
    EQUATION = auto()
    ASIDE = auto()
    """A footnote, a caption or a table's note. A sentence that it interrupts goes on after it."""


class Paragraph(NamedTuple):
    """One paragraph, heading, equation or aside, without markup."""

    text: str
    """A superscript is written `R^{2}`."""
    line: int
    """Where it starts, in the `unit` of its manuscript."""
    kind: ParagraphKind = ParagraphKind.TEXT
    goes_on: bool = False
    """Whether it is the rest of the paragraph before it, as after a page break."""
    ocr: bool = False
    """Whether it was recognised from a picture of the page."""


@dataclass(frozen=True)
class Prose:
    """The paragraphs of the running text, and then the asides."""

    paragraphs: tuple[Paragraph, ...]
    files: tuple[Path, ...]
    """The manuscript and every file that it includes, as resolved paths."""
    unit: str = "line"
    """What a paragraph's `line` counts: `line`, `page` or `paragraph`."""
    missing: tuple[str, ...] = ()
    """What it includes but is not there."""

    @cached_property
    def text(self) -> str:
        """All of it. A newline or a `BARRIER` stands before each paragraph."""
        return "".join(self._pieces)

    @cached_property
    def figures(self) -> list[Mention]:
        return find_figures(self.text)

    def paragraph_at(self, offset: int) -> Paragraph:
        """Return the paragraph that holds this place of `text`."""
        return self.paragraphs[bisect_right(self.starts, offset) - 1]

    def where(self, offset: int) -> str:
        """Spell a place of `text` for a reader: `page 3`."""
        return f"{self.unit} {self.paragraph_at(offset).line}"

    @cached_property
    def starts(self) -> list[int]:
        """Where each paragraph starts in `text`, and then its end."""
        return [0, *accumulate(map(len, self._pieces))]

    @cached_property
    def _pieces(self) -> list[str]:
        pieces, before = [], ""
        for paragraph in self.paragraphs:
            if paragraph.goes_on:
                gap = "" if re.search(r"\w[-–]$", before[-2:]) else " "
            else:
                gap = BARRIER if paragraph.kind is ParagraphKind.ASIDE else "\n"
            pieces.append(gap + paragraph.text)
            before = paragraph.text
        return pieces


def arranged(paragraphs: Iterable[Paragraph], *, rejoin: bool = False) -> tuple[Paragraph, ...]:
    """Tidy the paragraphs, and put the asides last.

    With `rejoin`, text that stops in mid-sentence goes on in the next paragraph.
    """
    running: list[Paragraph] = []
    asides: list[Paragraph] = []
    size = 0
    for paragraph in paragraphs:
        size += len(paragraph.text)
        require_within_limit(size)
        if not (text := tidy(paragraph.text)):
            continue
        if paragraph.kind is ParagraphKind.ASIDE:
            asides.append(paragraph._replace(text=text))
            continue
        goes_on = rejoin and bool(running) and _is_cut(running[-1], paragraph)
        running.append(paragraph._replace(text=text, goes_on=goes_on))
    return (*running, *asides)


def require_within_limit(characters: int) -> None:
    """Raise `ReadError` if a manuscript has too many characters of text."""
    if characters > MAX_CHARACTERS:
        raise ReadError(f"a manuscript may have {MAX_CHARACTERS:,} characters of text at most")


def _is_cut(before: Paragraph, after: Paragraph) -> bool:
    """Say whether a paragraph stops in mid-sentence, and the next one goes on with it."""
    if not before.kind == after.kind == ParagraphKind.TEXT or _ENDS_SENTENCE.search(
        before.text[-40:]
    ):
        return False
    return not after.text.lstrip()[:1].isupper() or len(before.text) > 60
