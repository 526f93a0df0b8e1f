"""Find a quoted passage in a manuscript, whatever its line breaks, punctuation and markup.

Both are reduced to a skeleton: their letters in lower case, their comparison signs, and their
numbers, each whole and between two marks. A placeholder stands for exactly one of those numbers.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from repro.documents.folding import greek_name
from repro.documents.prose.figures import UNSPACED, Mention, find_figures, tidy
from repro.documents.prose.prose import BARRIER, Prose
from repro.documents.prose.reading import without_markup
from repro.documents.prose.statements import points_elsewhere
from repro.readers.text import ReadError

MAX_PASSAGE = 5_000

_OPEN, _CLOSE = "\x01", "\x02"
_HOLE = "\ue001"
"""Stands for a placeholder while a passage's markup is taken off."""
_ANY = f"[^{_CLOSE}]*"
_PLACEHOLDER = re.compile(
    r"(?P<command>\\(?!(?:approx|simeq|sim|pm|times|[lg]eq?|neq?|to|pounds|euro)\{)[A-Za-z]+|[\^_])"
    r"\{(?=[^{])|\{(?P<name>[^{}\\]*[^\W_][^{}\\]*)\}"
)
"""A `{name}`, or else a LaTeX command or script whose braces are its own."""
_WORD = re.compile(rf"[^\W\d_{UNSPACED}]+|[^\W\d_]|[<>]=|[<>=≤≥±{BARRIER}]")
_FOOTNOTE_MARK = re.compile(r"(?:(?<=[^\W\d_]{3})|(?<=[.,;:!?”’\"%]))\^\{[^{}]{1,12}\}")
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"\d[/:_]$|\^\{$"), re.compile(r"[/:_]\d")
_VARIANT = re.compile("var(?=phi|epsilon|theta|rho|sigma)")
r"""The `var` of LaTeX's `\varphi` and the like, which a PDF does not show."""
_CONTEXT = 60
"""So many characters are shown on each side of the nearest text."""


class QuotedPassage(NamedTuple):
    """A passage, as the manuscript has it."""

    start: int
    end: int
    """Its place in the manuscript's text."""
    figures: tuple[Mention, ...]
    """The number that stands at each placeholder."""


class _Token(NamedTuple):
    start: int
    end: int
    key: str
    figure: Mention | None = None


def placeholders(passage: str) -> list[str]:
    r"""List what stands in each `{...}` of a passage, leaving out LaTeX's own, as in `\emph{x}`."""
    return [found["name"].strip() for found in _PLACEHOLDER.finditer(passage) if found["name"]]


class Searcher:
    """Finds passages in one manuscript."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        self._tokens = _tokens(prose.text, prose.figures)
        self._skeleton = "".join(token.key for token in self._tokens)
        self._edges = [0, *accumulate(len(token.key) for token in self._tokens)]

    def find(self, passage: str) -> QuotedPassage:
        """Return the one place where a passage stands. Raises `ReadError` for none or several."""
        pieces = _pieces(passage, self.prose.files[0])
        matches = self._matches(pieces)
        first, second = next(matches, None), next(matches, None)
        if first is None:
            raise ReadError(f"the passage is not there{self._nearest(pieces)}")
        if second:
            places = " and ".join(self.prose.where(each.start) for each in (first, second))
            raise ReadError(
                f"the passage is there twice or more, at {places}; quote more of its words"
            )
        return first

    def _matches(self, pieces: Sequence[str]) -> Iterator[QuotedPassage]:
        pattern, at = re.compile("".join(pieces)), 0
        while match := pattern.search(self._skeleton, at):
            first, last = (bisect_left(self._edges, edge) for edge in match.span())
            at = match.start() + 1
            if (self._edges[first], self._edges[last]) != match.span():
                continue  # It starts or ends inside a word.
            groups = range(1, pattern.groups + 1)
            taken = [self._tokens[bisect_left(self._edges, match.start(n))] for n in groups]
            tokens = self._tokens[first:last]
            if not self._splits_a_number(tokens, taken):
                at = max(at, match.start(1) + 1) if taken else at
                figures = tuple(token.figure for token in taken if token.figure)
                yield QuotedPassage(tokens[0].start, tokens[-1].end, figures)

    def _splits_a_number(self, tokens: Sequence[_Token], taken: Sequence[_Token]) -> bool:
        """Say whether a placeholder at one end takes half of `1/3`, `12:30` or `e^{2}`."""
        text, first, last = self.prose.text, tokens[0], tokens[-1]
        is_cut_before = _JOINED_BEFORE.search(text, max(first.start - 2, 0), first.start)
        is_cut_after = _JOINED_AFTER.match(text, last.end)
        return bool((first in taken and is_cut_before) or (last in taken and is_cut_after))

    def _nearest(self, pieces: Sequence[str]) -> str:
        """Show the text around the longest start or end of the passage that is there."""
        counts = range(1, len(pieces) + 1)
        head = bisect_left(counts, True, key=lambda n: not self._search(pieces[:n]))
        tail = bisect_left(counts, True, key=lambda n: not self._search(pieces[-n:]))
        parts = filter(None, map(self._search, [pieces[:head], pieces[len(pieces) - tail :]]))
        best = max(parts, key=lambda match: len(match[0]))
        missing = f"; {self.prose.missing[0]} is included but missing" if self.prose.missing else ""
        if len(best[0]) < 10:
            return missing
        start = self._tokens[bisect_right(self._edges, best.start()) - 1].start
        end = self._tokens[bisect_left(self._edges, best.end()) - 1].end
        words = self.prose.text[max(start - _CONTEXT, 0) : end + _CONTEXT].split()
        shown = " ".join(words[1 if start > _CONTEXT else 0 :])
        return f'; the nearest text, at {self.prose.where(start)}, is "{shown}"{missing}'

    def _search(self, pieces: Sequence[str]) -> re.Match[str] | None:
        return re.search("".join(pieces), self._skeleton)


def _pieces(passage: str, path: Path) -> list[str]:
    r"""Turn a passage into patterns over a skeleton, one for each word, number and placeholder.

    The number of a cross-reference or a citation may be absent, since LaTeX has `\ref` there.
    """
    if len(passage) > MAX_PASSAGE:
        raise ReadError(f"a passage may have {MAX_PASSAGE:,} characters at most")
    holed = _PLACEHOLDER.sub(lambda found: f" {_HOLE}" if found["name"] else found[0], passage)
    text = re.sub(rf"{_HOLE}(?=[.,]?\d| \d{{3}})", f"{_HOLE};", tidy(without_markup(holed, path)))
    if text.count(_HOLE) != len(placeholders(passage)):
        raise ReadError("a placeholder stands in markup that prints nothing")
    if not re.search(r"[^\W\d_]", text):
        raise ReadError("quote some of the words around the number too")
    filled = text.replace(_HOLE, "0")
    return [_piece(token, text) for token in _tokens(filled, find_figures(filled))]


def _piece(token: _Token, text: str) -> str:
    """Return the pattern for one token of a passage.

    A number's unit must be there if the passage gives it, and may be if it does not.
    """
    if token.figure is None:
        return re.escape(token.key)
    number, _, unit = token.key[1:-1].partition(" ")
    if _HOLE in text[token.start : token.end]:
        return f"({_OPEN}{_ANY} {unit or _ANY}{_CLOSE})"
    piece = f"{_OPEN}{re.escape(number)} {unit or _ANY}{_CLOSE}"
    return f"(?:{piece})?+" if points_elsewhere(text, token.figure) else piece


def _tokens(text: str, figures: Sequence[Mention]) -> list[_Token]:
    """List the words and the numbers in order. The marks of footnotes are neither."""
    text = _FOOTNOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)
    tokens, at = [], 0
    for figure in figures:
        if text[figure.start] != " ":
            tokens += _words(text, at, figure.start)
            tokens.append(_Token(figure.start, figure.end, _key(figure), figure))
            at = figure.end
    return tokens + _words(text, at, len(text))


def _key(figure: Mention) -> str:
    """Spell a number for the skeleton, in one way whatever its separators."""
    sign = "-" if figure.is_negative else ""
    digits = re.sub(r"[ '’]|,(?=\d{3}(?!\d))", "", figure.digits)
    unit = "%" if figure.is_percent else f"e{figure.magnitude}"
    return f"{_OPEN}{sign}{digits}^{figure.exponent} {unit if figure.has_unit else ''}{_CLOSE}"


def _words(text: str, start: int, end: int) -> list[_Token]:
    return [_Token(*word.span(), _folded(word[0])) for word in _WORD.finditer(text, start, end)]


@lru_cache(maxsize=1 << 16)
def _folded(word: str) -> str:
    """Drop case and accents. A Greek letter is its name, as it is in LaTeX."""
    if word.isascii():
        return _VARIANT.sub("", {"<=": "≤", ">=": "≥"}.get(word, word.lower()))
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(_spelt(each) for each in letters if not unicodedata.combining(each))


def _spelt(letter: str) -> str:
    return greek_name(letter) if "GREEK" in unicodedata.name(letter, "") else letter
