"""Join positioned characters into words and lines, and tell a table's line from a sentence's.

Distances are measured in ems, that is, in the size of the line's type.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from statistics import median

from repro.documents.tables.grid import Word

HEADING_SIZE = 1.15
"""Type that is more than this many times as large as the text's is a heading's."""
_SCRIPT_SIZE = 0.9
"""Type that is less than this share of its line's may be a superscript or a subscript."""
_PUNCTUATION = ".,:;?!"
"""Typesetters put a wider space after these."""
_WORD_GAP = 0.14
"""Characters that are nearer than this are one word."""
_CELL_GAP = 0.62
"""Wider than any space, even in a typewriter font or after a full stop."""

_NUMBER = re.compile(r"[(\[{]? ?[<>≤≥~≈]? ?[-−–+\ufffd]? ?[$€£]? ?[-−–]?[.,]?\d")
"""The start of a number, with any bracket, bound, sign or currency before it."""
_BARE_NUMBER = re.compile(r"[(\[]?[-−–+\ufffd]?[\d.,]*\d[%*)\]]*(\^\{[^}]*\})?")
"""A whole word that is one number, with its brackets, stars and superscript."""
_OPEN_INTERVAL = re.compile(r"[(\[] ?[-−–+]?[\d.]+%? ?(?:[,;]| to)$")
_STARS = re.compile(r"\*+|\^\{\*+\}")
_AFTER_STARS = re.compile(r"(?:(?<=\d\*)|(?<=\*\*)|(?<=\*\}))(?=[-−–]?\d*\.\d)")
_INFIX = re.compile("[/±=+×]")
_PROSE_WORD = re.compile(r"[^\W\d_]{2}")
_ACCENTS = dict(
    zip("´`¨˜ˆˇ˘˚¯", "\u0301\u0300\u0308\u0303\u0302\u030c\u0306\u030a\u0304", strict=True)
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
_THORN = re.compile(r"Þ(?![a-záéíóúýæö]|[A-ZÁÉÍÓÚÝÆÖ]{2})")
"""No word has a thorn here, so the page uses the symbol font that gives brackets these names."""
_BRACKETS = str.maketrans("ðÞ½", "()[")
_SPELLING = str.maketrans(
    # The marks for a hyphen that ends a line.
    dict.fromkeys("\x02\ufffe\xad", "-")
    # TeX's bitmap fonts give only a glyph's place in the T1 encoding.
    | {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—"}
    | {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
    # Mathematical italic and bold letters.
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D800)}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "∗": "*"}
)


@dataclass(slots=True)
class Span:
    """Characters that touch, on one baseline and in one size."""

    text: str
    left: float
    right: float
    y: float
    size: float
    spaced: bool
    """Whether a space character stands before it."""

    @property
    def is_number(self) -> bool:
        """Whether it starts as a number without a sign does."""
        return self.text.lstrip(".$€£")[:1].isdigit()

    def is_continued_at(self, left: float, y: float) -> bool:
        """Say whether a character at this place touches the span and shares its baseline."""
        gap = (left - self.right) / self.size
        return -0.2 < gap < _WORD_GAP and abs(y - self.y) < 0.05 * self.size


@dataclass(frozen=True, eq=False)
class TextLine:
    """Words that were typeset one after another on one baseline, `y`."""

    words: tuple[Word, ...]
    y: float
    size: float
    order: int
    """Its place among the lines of its sheet, as they were typeset."""
    jumps: frozenset[float] = frozenset()
    """Where words start after a gap with no space character, in a PDF that does print spaces."""
    is_justified: bool = False
    """Whether it is a line of a paragraph, however wide its spaces were stretched."""

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def pieces(self) -> tuple[Word, ...]:
        """The words, joined wherever only a space parts them: in a table, its cells."""
        groups = [[self.words[0]]]
        for before, word in pairwise(self.words):
            gap = word.left - before.right
            is_apart = gap > self._widest_space(before, word)
            if is_apart and not (gap < 2 * self.size and _is_unfinished(groups[-1], word)):
                groups.append([])
            groups[-1].append(word)
        return tuple(
            Word(" ".join(word.text for word in group), group[0].left, group[-1].right)
            for group in groups
        )

    @cached_property
    def is_split(self) -> bool:
        """Whether it has cells, and not just the even, wide spaces of justified text."""
        if len(self.pieces) == 1 or self.is_justified:
            return False
        gaps = [(b.left - a.right) / self.size for a, b in pairwise(self.words)]
        if any(is_numeric(piece.text) for piece in self.pieces[1:]) and not self._is_wordy:
            return True
        if max(gaps) > 1.9 or (max(gaps) > 0.9 and not self._is_wordy):
            return True
        # Justified text has one width of space, and a wider one only after punctuation.
        wide = max(2 * sorted(gaps)[len(gaps) // 4], _CELL_GAP)
        ends = (word.text[-1] for word in self.words)
        after = zip(gaps, ends, strict=False)
        return sum(gap > wide and end not in _PUNCTUATION for gap, end in after) > 1

    @cached_property
    def has_values(self) -> bool:
        """Whether it has a cell with a number in it, other than the label of a row."""
        if len(self.pieces) == 1:
            return bool(_BARE_NUMBER.fullmatch(self.text))
        return self.is_split and any(is_numeric(piece.text) for piece in self.pieces[1:])

    @cached_property
    def is_prose(self) -> bool:
        """Whether it is a line of running text."""
        return self.is_justified or (self._is_wordy and not self.is_split)

    @cached_property
    def _is_wordy(self) -> bool:
        plain = sum(bool(_PROSE_WORD.search(word.text)) for word in self.words)
        gaps = [b.left - a.right for a, b in pairwise(self.words)]
        return plain >= 6 and plain >= 0.6 * len(self.words) and median(gaps) < 0.7 * self.size

    def _widest_space(self, before: Word, word: Word) -> float:
        """Return the widest gap that these two words can have between them and be in one cell."""
        gap, size = word.left - before.right, self.size
        if _BARE_NUMBER.fullmatch(before.text) and _BARE_NUMBER.fullmatch(word.text):
            is_error = word.text[0] in "([" and word.text[0] != before.text[0]
            are_results = "." in before.text and "." in word.text and not is_error
            return (0 if are_results else 0.3 if word.left in self.jumps else 0.38) * size
        if gap < 0.3 * size or _INFIX.fullmatch(before.text) or _INFIX.fullmatch(word.text):
            return size
        if word.left in self.jumps:
            return 0.3 * size
        widths = ((each.right - each.left) / len(each.text) for each in (before, word))
        is_typed = any(abs(width - gap) < 0.02 * size for width in widths)
        return (_CELL_GAP if is_typed or before.text[-1] in _PUNCTUATION else 0.46) * size

    def laid_flat(self) -> "TextLine":
        """Return this line as one narrow word, placed on the sheet where it reads upwards."""
        word = Word(self.text, self.y - 0.7 * self.size, self.y + 0.2 * self.size)
        return TextLine((word,), -self.left, self.size, -1)


def _is_unfinished(cell: list[Word], word: Word) -> bool:
    """Say whether a word belongs to the cell before it, though padding sets the two apart."""
    last = cell[-1]
    if word.text in (",", ";", ")", "]"):
        return True
    if _STARS.fullmatch(word.text):
        return bool(_BARE_NUMBER.fullmatch(last.text))
    if len(cell) == 1 and last.text in ("-", "−", "–"):  # Further off, a dash is an empty cell.
        is_near = word.left - last.right < last.right - last.left
        return is_near and bool(_BARE_NUMBER.fullmatch(word.text))
    text = " ".join(each.text for each in cell[-3:])
    return word.text[-1] in ")]" and bool(_OPEN_INTERVAL.search(text))


@lru_cache(maxsize=4096)
def is_numeric(text: str) -> bool:
    """Say whether a cell starts with a number, and has few letters after it."""
    is_name = re.match(r"\d+-[^\W\d]", text)
    return bool(_NUMBER.match(text)) and not is_name and len(_PROSE_WORD.findall(text)) <= 2


def text_lines(spans: list[Span]) -> list[TextLine]:
    """Join spans into lines, in their order, and start one wherever they leave the baseline.

    Typesetters finish one column of a page before they start the next, so no line crosses both.
    """
    if not spans:
        return []
    if any(_THORN.search(span.text) for span in spans if "Þ" in span.text):
        spans = [replace(span, text=span.text.translate(_BRACKETS)) for span in spans]
    groups: list[list[Span]] = []
    base = spans[0]
    for span in spans:
        if groups and _stays_on_line(span, groups[-1][-1], base):
            groups[-1].append(span)
            if span.size > 1.1 * base.size:
                base = span
        else:
            groups.append([span])
            base = span
    has_spaces = 2 * sum(span.spaced for span in spans) > len(spans) - len(groups)
    lines = [_line(group, order, has_spaces) for order, group in enumerate(groups)]
    for indexes in (range(len(lines)), range(len(lines) - 1, -1, -1)):
        for known, index in pairwise(indexes):
            if _is_in_paragraph(lines[index], lines[known]):
                lines[index] = replace(lines[index], is_justified=True)
    return lines


def _is_in_paragraph(line: TextLine, neighbour: TextLine) -> bool:
    """Say whether a line that seems to have cells is flush with the line of prose next to it."""
    if len(line.pieces) == 1 or not neighbour.is_prose:
        return False
    gaps = [b.left - a.right for a, b in pairwise(line.words)]
    return (
        abs(line.size - neighbour.size) < 0.1
        and abs(line.y - neighbour.y) < 1.45 * line.size
        and abs(line.right - neighbour.right) < 0.35 * line.size
        and abs(line.left - neighbour.left) < 2 * line.size
        and max(gaps) < 4 * median(gaps)
        and 2 * sum(is_numeric(piece.text) for piece in line.pieces) <= len(line.words)
    )


def _stays_on_line(span: Span, before: Span, base: Span) -> bool:
    """Say whether a span is on the line of `base`, perhaps raised or lowered."""
    small, large = sorted([span.size, base.size])
    is_script = small < _SCRIPT_SIZE * large
    near = span.left - before.right < large or span.size > base.size
    reach = 0.7 if is_script and near else 0.25
    # A subscript starts again under a superscript.
    start = before.left if before.size < _SCRIPT_SIZE * base.size else before.right
    is_nested = is_script and near and before is not base and abs(span.y - before.y) < 0.6 * small
    return (is_nested or abs(span.y - base.y) < reach * large) and span.left > start - large


def _line(spans: list[Span], order: int, has_spaces: bool) -> TextLine:
    """Join the spans of one line into words, with superscripts written `^{2}`."""
    count = sum(len(span.text) for span in spans)
    by_size = sorted(spans, key=lambda span: -span.size)
    # One large symbol, as from an equation editor, does not make superscripts of all the rest.
    sums = accumulate(len(span.text) for span in by_size)
    largest = next(s.size for s, n in zip(by_size, sums, strict=True) if 8 * n >= count)
    base = max(
        (s for s in spans if _SCRIPT_SIZE * largest < s.size <= largest),
        key=lambda span: len(span.text),
    )
    words: list[Word] = []
    before = None
    for span in spans:
        text = _spelt(span.text)
        raised = span.size < _SCRIPT_SIZE * base.size and base.y - span.y > 0.15 * base.size
        if raised:
            text = f"^{{{text}}}"
        gap = (span.left - words[-1].right) / base.size if words else 1.0
        if before is None or span.spaced or gap >= (0.2 if raised else _WORD_GAP):
            words.append(Word(text, span.left, span.right))
        else:
            head = words[-1].text
            if raised and head.endswith("}") and before.size < _SCRIPT_SIZE * base.size:
                head, text = head[:-1], text[2:]
            elif (
                head[-1].isdigit()
                and _NUMBER.match(text)
                and span.size < _SCRIPT_SIZE * before.size
            ):
                head += " "  # Small digits beside a number are not more of its digits.
            words[-1] = Word(head + text, words[-1].left, max(span.right, words[-1].right))
        before = span
    jumps = frozenset(span.left for span in spans if has_spaces and not span.spaced)
    return TextLine(
        tuple(_accented(part) for word in words for part in _numbers_apart(word)),
        base.y,
        base.size,
        order,
        jumps,
    )


def _numbers_apart(word: Word) -> list[Word]:
    """Part numbers that touch, as in `1.5***-2.5`, where the stars fill the gap between them."""
    if "*" not in word.text or not _BARE_NUMBER.match(word.text):
        return [word]
    texts = _AFTER_STARS.split(word.text)
    width = (word.right - word.left) / len(word.text)
    edges = list(accumulate((width * len(text) for text in texts), initial=word.left))
    return [Word(text, a, b - 0.1) for text, (a, b) in zip(texts, pairwise(edges), strict=True)]


def _spelt(text: str) -> str:
    """Spell ligatures and mathematical letters as plain letters."""
    if text.isascii() and text.isprintable():
        return text
    # PDFium gives a character beyond 16 bits as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_SPELLING)


def _accented(word: Word) -> Word:
    """Put on its letter an accent that TeX has printed as a character of its own."""
    if word.text.isascii():
        return word
    text = _LOOSE_ACCENT.sub(lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], word.text)
    return Word(unicodedata.normalize("NFC", text), word.left, word.right)


def as_paragraph(lines: Iterable[str]) -> str:
    """Join the lines of a paragraph, and the words that their ends split."""
    text = "\n".join(line for line in lines if line)
    text = re.sub(r"(?<=[^\W\d_])-\n(?=[a-z])", "", text)
    return re.sub(r"(?<=\w[-–])\n", "", text).replace("\n", " ")
