"""Place lines in which one space parts words and columns alike, as a PDF viewer copies them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from repro.documents import numbers
from repro.documents.formats.plain.spaced.pieces import words_of
from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION, Box
from repro.documents.tables.labels import NUMBERING


def counted_boxes(texts: Sequence[str]) -> list[list[Box] | None]:
    """List the boxes of each line, or None for one that has too few values or too many."""
    lines = [[word.text for word in words_of(text)] for text in texts]
    if _is_matrix(lines):
        return [[Box(text, column) for column, text in enumerate(words)] for words in lines]
    top, names = _best_header(lines)
    placed: list[list[Box] | None] = []
    for index, words in enumerate(lines):
        row = _by_count(words, len(names)) if index > top and names else None
        if top >= 0 and words == lines[top]:
            row = ["", *names]
        elif top >= 0 and index - top in (-1, 1, 2) and not row and NUMBERING.fullmatch(names[0]):
            row = next((["", *h] for h in _headers(words) if len(h) == len(names) > 2), None)
        placed.append([Box(text, column) for column, text in enumerate(row)] if row else None)
    return placed


def _is_matrix(lines: list[list[str]]) -> bool:
    """Say whether lines of one length have numbers alone, under at most one line of names."""
    is_even = len(lines) > 1 and len(set(map(len, lines))) == 1
    return is_even and all(numbers.is_number(word) for words in lines[1:] for word in words)


def _best_header(lines: list[list[str]]) -> tuple[int, list[str]]:
    """Find the header under which the most rows fit, and return its index and its names.

    The index is -1 if there is none.
    """
    runs = Counter(_run(words) for words in lines if notes.has_results(" ".join(words)))
    usual = max(runs, key=lambda count: (runs[count], count), default=0)
    best, top, names = (0, False, 0), -1, [""] * usual
    for index, words in enumerate(lines[:10]):
        for header in _headers(words):
            rows = (_by_count(below, len(header)) for below in lines[index + 1 : index + 30])
            labels = {row[0] for row in rows if row and any(map(numbers.is_number, row[1:]))}
            score = (len(labels - {""}), all(map(NUMBERING.fullmatch, header)), index)
            if score[0] and score > best:
                best, top, names = score, index, header
        if top >= 0 and notes.ends_in_results(" ".join(words)):
            break
    return top, names


def _run(words: list[str]) -> int:
    """Count the values that end a line which starts with a label."""
    count = next((n for n, w in enumerate(reversed(words)) if not numbers.is_value(w)), len(words))
    return count if words[0][0] in "([" and count == len(words) else min(count, len(words) - 1)


def _headers(words: list[str]) -> Iterator[list[str]]:
    """Yield the ways to split a line into column names. Its first may head the labels."""
    line = " ".join(words)
    starred = any(
        numbers.is_number(w) and re.search(r"[*∗]|\.\d", w) and not numbers.is_setting(w)
        for w in words[1:]
    )
    if CAPTION.match(line) or notes.PANEL.match(line) or starred or "-" in words:
        return
    glued = re.findall(r"(?:(?:Std|St|Adj|No)\. )?\S+(?: (?:\d\d?|\(\D+\))(?!\S))?", line)
    for names in (words, glued):
        yield from filter(None, (names, names[1:]))


def _by_count(words: list[str], count: int) -> list[str] | None:
    """Split a line into its label and `count` values, or return None.

    A label may end in a whole number, as `ME 1` does.
    """
    label, values = words[:-count], words[-count:]
    if len(values) < count or not all(map(numbers.is_value, values)):
        return None
    if not label:
        return ["", *values] if all(value[0] in "([" for value in values) else None
    if len(label) > 1 and numbers.is_value(label[-1]) and not label[-1].isalnum():
        return None
    if notes.is_note(" ".join(words)) or (
        numbers.is_number(label[-1])
        and label[-1][0] in "(["
        and all(value[0] in "([" for value in values)
    ):
        return None
    return [" ".join(label), *values]
