"""Split a line of spaced text into the pieces that belong in one box each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from repro.documents import numbers
from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION, Word
from repro.documents.tables.labels import NUMBERING

_MARK = re.compile(r"[*∗⁎†‡]+|%|\^\{[^{}]*\}|±.*|\+/-")
"""A word that belongs to the number before it."""
_SIGN = re.compile(r"[<>≤≥$]|.*(±|\+/-)")
"""A word that belongs to the number after it."""
_OPEN_BRACKET = re.compile(r"[(\[]([-−+\d.,;e% ]*|df[ =\d;,]*)")


@dataclass(frozen=True)
class WordGroup:
    """Words that stand one space apart."""

    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


def words_of(line: str, join_errors: bool = True) -> list[Word]:
    """Split a line into words. A number keeps its sign, stars, ± and, if asked, its brackets."""
    words = [Word(found[0], *found.span()) for found in re.finditer("[^ ]+", line)]
    for belongs in (_completes, _is_its_error) if join_errors else (_completes,):
        joined: list[Word] = []
        for word in words:
            if joined and belongs(joined[-1], word):
                last = joined.pop()
                word = Word(f"{last.text} {word.text}", last.left, word.right)
            joined.append(word)
        words = joined
    return words


def _completes(last: Word, word: Word) -> bool:
    """Say whether a word is the rest of the number, or of the bracket, before it."""
    gap = word.left - last.right
    if gap > 3 or len(last.text) > 60:
        return False
    if _MARK.fullmatch(word.text):
        return numbers.is_number(last.text)
    if _SIGN.fullmatch(last.text):
        return numbers.is_number(word.text)
    if _OPEN_BRACKET.fullmatch(last.text):
        return bool(re.match(r"[-−+=]?\.?\d|=", word.text))
    if word.text == ".":  # R's mark for p < 0.1.
        return gap == 1 and bool(re.fullmatch(r"0\.0[5-9]\d*", last.text))
    if word.text == "×":
        return gap == 1 and numbers.is_number(last.text)
    return last.text.endswith("×") and word.text.startswith("10^")


def _is_its_error(last: Word, word: Word) -> bool:
    """Say whether a word is the bracketed error of the estimate one space before it."""
    if word.left - last.right > 1 or not re.match(r"[(\[].*(\d|\.\))", word.text):
        return False
    before = numbers.read(last.text)
    return bool(before and not before.is_error and numbers.is_number(f"{last.text} {word.text}"))


def pieces_of(words: Sequence[Word]) -> list[WordGroup]:
    """Group words that stand one space apart. Values that stand so close are still apart."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and word.left - runs[-1][-1].right == 1:
            runs[-1].append(word)
        else:
            runs.append([word])
    pieces = []
    for run in (WordGroup(tuple(run)) for run in runs):
        first_group = re.fullmatch(r"[-−]?\d{1,3}", run.words[0].text)
        in_thousands = first_group and numbers.is_number(run.text)
        if all(numbers.is_value(word.text) for word in run.words) and not in_thousands:
            pieces += [WordGroup((word,)) for word in run.words]
        else:
            pieces.append(run)
    return pieces


def whole(pieces: Sequence[WordGroup]) -> str:
    """Join the texts of pieces with spaces."""
    return " ".join(piece.text for piece in pieces)


def has_error_column(pieces: Sequence[WordGroup]) -> bool:
    """Say whether a bracketed number stands apart from an estimate on its left."""
    readings = (numbers.read(piece.text) for piece in pieces[1:])
    return any(a and b and b.is_error and not a.is_error for a, b in pairwise(readings))


def is_data(pieces: Sequence[WordGroup]) -> bool:
    """Say whether a line is a row of numbers."""
    if is_text(pieces, in_body=True):
        return False
    found = [piece.text for piece in pieces[1:] or pieces if numbers.is_number(piece.text)]
    has_fractions = any(re.search(r"\.\d|\d,\d" if len(pieces) == 1 else r"\.\d", n) for n in found)
    words = sum(not numbers.is_value(piece.text) for piece in pieces[1:])
    return has_fractions or (len(pieces) > 1 and len(found) > words)


def is_numbering(pieces: Sequence[WordGroup]) -> bool:
    """Say whether a line only numbers the columns: `(1) (2) (3)`."""
    return all(NUMBERING.fullmatch(piece.text) for piece in pieces[1:] or pieces)


def is_text(pieces: Sequence[WordGroup], in_body: bool) -> bool:
    """Say whether a line is a caption or a note, whatever gaps it has."""
    text = whole(pieces)
    if CAPTION.match(pieces[0].text) or notes.is_note(text):
        return not (len(pieces) > 2 and all(numbers.is_number(p.text) for p in pieces[1:]))
    return in_body and len(pieces) == 1 and notes.is_prose(text) and not notes.ends_in_number(text)


def are_bracketed(pieces: Sequence[WordGroup]) -> bool:
    """Say whether every piece opens with a bracket."""
    return all(piece.text[0] in "([" for piece in pieces)


def values_of(pieces: Sequence[WordGroup]) -> Sequence[WordGroup]:
    """Return the pieces after the label.

    A line that opens with an error has none, but `(1)` is one.
    """
    is_numbered = NUMBERING.fullmatch(pieces[0].text) and not are_bracketed(pieces)
    return pieces if numbers.is_error(pieces[0].text) and not is_numbered else pieces[1:]
