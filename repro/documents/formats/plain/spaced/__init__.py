"""Read tables set out with spaces: aligned text, or text that was copied from a PDF."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repro.documents import numbers
from repro.documents.formats.plain.delimited import RULE, Lines
from repro.documents.formats.plain.spaced.aligned import aligned_boxes
from repro.documents.formats.plain.spaced.counted import counted_boxes
from repro.documents.formats.plain.spaced.levels import with_levels
from repro.documents.formats.plain.spaced.pieces import words_of
from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION, GridRow, plain_row
from repro.documents.tables.labels import NUMBERING

_ODD_SPACE = re.compile(r"(?<!\d)[^\S ]|[^\S ](?!\d{3}(?!\d))")
"""A space of another kind, unless it sets off thousands."""


def spaced_tables(lines: Lines) -> Iterator[list[GridRow]]:
    """Yield the rows of each table in the text."""
    for block in _blocks([(n, _ODD_SPACE.sub(" ", text.expandtabs())) for n, text in lines]):
        if rows := spaced_rows(block):
            yield rows


def _blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """Cut the lines into tables.

    A table ends at the next caption, or where another header follows a break.
    """
    block: list[tuple[int, str]] = []
    has_results = after_break = False
    for index, (number, text) in enumerate(lines):
        if has_results and (
            (CAPTION.match(text.strip()) and "continued" not in text.lower())
            or (after_break and _opens_table(lines[index : index + 8], block))
        ):
            yield block
            block, has_results = [], False
        block.append((number, text))
        is_numbering = not NUMBERING.sub("", text).strip()
        has_results = has_results or (notes.has_results(text) and not is_numbering)
        after_break = not text.strip() or text.lstrip().startswith("====")
    yield block


def _opens_table(lines: Lines, block: Lines) -> bool:
    """Say whether a header that the table so far does not have comes before the next numbers."""
    texts = [text for _, text in lines if not RULE.fullmatch(text)]
    if not texts or not texts[0].strip() or notes.PANEL.match(texts[0].strip()):
        return False
    for text in texts[:4]:
        if _is_header(text):
            is_new = all(text.split() != other.split() for _, other in block[:12])
            return is_new and any(map(notes.has_results, texts[1:]))
        if notes.has_results(text) or not text.strip():
            return False
    return False


def _is_header(text: str) -> bool:
    """Say whether a line is set out in columns, and has mostly names in them and no fraction."""
    words = [word.text for word in words_of(text)]
    gaps = len(re.findall(r"\S  +\S|^ {4}|\|", text)) + (1 if text[:1] == " " and words[3:] else 0)
    names = [word for word in words[1:] if not numbers.is_value(word)]
    has_fraction = any("." in word and numbers.is_number(word) for word in words[1:])
    mostly_names = bool(names) and 2 * len(names) >= len(words) - 1
    return gaps > 1 and mostly_names and not has_fraction and not notes.is_note(text.strip())


def spaced_rows(lines: Lines) -> list[GridRow]:
    """Split lines by where their words stand, or by counting if they are not aligned."""
    rows: list[GridRow] = []
    texts, ruled = [], False
    for number, line in lines:
        text = re.sub(r"-{4,}|_{4,}", lambda rule: " " * len(rule[0]), line).rstrip()
        if RULE.fullmatch(line):
            ruled = True
        elif text:
            rows.append(plain_row([" ".join(text.split())], number, ruled))
            texts.append(text)
            ruled = False
    placed = (
        with_levels(texts, aligned_boxes(texts)) if _is_aligned(texts) else counted_boxes(texts)
    )
    return [
        replace(row, boxes=tuple(boxes), unsplit=False) if boxes else row
        for row, boxes in zip(rows, placed, strict=True)
    ]


def _is_aligned(texts: Sequence[str]) -> bool:
    """Say whether most rows have wide gaps, or all end where an indented header does, as R's do."""
    results = [text.strip() for text in texts if notes.has_results(text) and text.split()[1:]]
    is_flush = len(set(map(len, texts))) == 1 and any(text[:2] == "  " for text in texts[:2])
    return 2 * sum("  " in text for text in results) >= len(results) or is_flush
