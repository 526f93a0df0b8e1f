"""Compare the labels of a paper with those of a program. No value is looked at."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from repro.documents.folding import fold
from repro.documents.tables.labels import NUMBERING
from repro.harness.results.names import Name, is_fit_statistic
from repro.paper.locate.measures import STATISTICS, are_other_measures

Labels = tuple[str, ...]
"""The labels of one row or column, outermost first."""

SAME, SAME_INNERMOST, SIMILAR = 1.2, 1.0, 0.5
"""The scores of equal labels, of labels that end alike, and the least score of similar ones."""

_STATISTIC = {word: name for name, words in STATISTICS.items() for word in words.split()}
_OPPOSITES = (
    ("men male males man boys", "women female females woman girls"),
    ("before pre", "after post"),
    ("treated treatment", "control untreated"),
    ("high higher highest", "low lower lowest"),
    ("urban", "rural"),
    ("young younger", "old older"),
    ("small", "large"),
    ("positive", "negative"),
    ("yes", "no"),
)
_SIDES = [(set(one.split()), set(other.split())) for one, other in _OPPOSITES]
_USUAL = {word: side.split()[0] for pair in _OPPOSITES for side in pair for word in side.split()}
_NEGATIONS = ("un", "non", "dis")
_FILLERS = frozenset(("of", "the", "in", "on", "for", "and", "to", "x", "value"))
_MODEL = re.compile(r"(?:model|column|col\.?|spec\.?) ?\(?(\d{1,2})\)?", re.IGNORECASE)
_ENUMERATOR = re.compile(r"^(?:\d{1,2}[a-z]?\.|[^\W\d_]:) (?=\D)")
_WORD = re.compile(r"(?:(?<!\w)-)?\d*\.?\d+|[^\W\d_]+|[<>≤≥]")


class _Spelling(NamedTuple):
    """A label in the forms that are compared."""

    words: tuple[str, ...]
    letters: tuple[str, ...]
    numbers: frozenset[str]
    text: str
    statistic: str
    keys: frozenset[str]
    """Two labels that share none of these are not alike."""


@lru_cache(maxsize=65_536)
def words(label: str) -> tuple[str, ...]:
    """Split a label into its words, its numbers and the signs that change its meaning."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", _ENUMERATOR.sub("", label))
    text = re.sub(
        "[\u02c6-\u036f]", "", unicodedata.normalize("NFKD", fold(text.replace("∆", "Δ")))
    )
    text = re.sub(r"(?<=[^\W\d])\.", " ", text)
    return tuple(_plain_number(word) for word in _WORD.findall(text))


def _plain_number(word: str) -> str:
    return f"{float(word):g}" if "." in word and word.isascii() else word


@lru_cache(maxsize=65_536)
def _spelling(label: str) -> _Spelling:
    every = words(label)
    kept = tuple(word for word in every if word not in _FILLERS) or every
    letters = tuple(word for word in kept if word.isalpha())
    text = "".join(every)
    usual = Name((label,)).usual()[-1]
    statistic = _STATISTIC.get("".join(words(usual)), "")
    if not statistic and is_fit_statistic(Name((label,))):
        statistic = usual
    keys = {word[n : n + 3] for word in letters for n in range(len(word) - 2)}
    keys |= {text, statistic, _initials(kept), *letters}
    return _Spelling(
        kept, letters, frozenset(kept) - set(letters), text, statistic, frozenset(keys - {""})
    )


def _initials(parts: Sequence[str]) -> str:
    return "".join(word[0] if word.isalpha() else word for word in parts)


def statistic(labels: Labels) -> str:
    """Return the usual name of the statistic that a row or column holds, such as `n` or `sd`."""
    return _spelling(labels[-1]).statistic if labels else ""


def numbering(label: str) -> str:
    """Return the number of a label that only counts models, as `(2)` and `Model 2` do."""
    found = NUMBERING.fullmatch(label) or _MODEL.fullmatch(label)
    return (found[1] or label.strip("[]")).lower() if found else ""


def likenesses(
    ours: Sequence[Labels], theirs: Sequence[Labels]
) -> Iterator[tuple[int, int, float]]:
    """Yield the places of each two headings that are alike, with a score from `SIMILAR` up."""
    index = _index(tuple(theirs))
    for place, labels in enumerate(ours):
        for other in {other for key in _keys(labels) for other in index.get(key, ())}:
            if score := likeness(labels, theirs[other]):
                yield place, other, score


@lru_cache(maxsize=1024)
def _index(headings: tuple[Labels, ...]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for place, labels in enumerate(headings):
        for key in _keys(labels):
            index[key].append(place)
    return index


def _keys(labels: Labels) -> frozenset[str]:
    if not labels:
        return frozenset()
    return _spelling(labels[-1]).keys | _spelling(" ".join(labels)).keys


@lru_cache(maxsize=1 << 18)
def likeness(one: Labels, other: Labels) -> float:
    """Score how alike two headings are, or return 0."""
    if not one or not other:
        return 0
    inner = _label_likeness(one[-1], other[-1])
    whole = (
        inner if len(one) == len(other) == 1 else _label_likeness(" ".join(one), " ".join(other))
    )
    if whole == 1:
        return SAME
    if not (inner or whole) or contradict(one, other):
        return 0
    if inner == 1:
        shared = {words(label) for label in one[:-1]} & {words(label) for label in other[:-1]}
        return SAME_INNERMOST + 0.15 * len(shared) / max(len(one) - 1, len(other) - 1)
    return (
        max(inner, whole) * 0.9 + min(inner, whole) * 0.1
        if inner and whole
        else max(inner, whole) * 0.9
    )


def _label_likeness(one: str, other: str) -> float:
    """Rate two labels from 0 to 1, allowing for a slip, a unit or an abbreviation."""
    short, long = sorted((_spelling(one), _spelling(other)), key=lambda each: len(each.text))
    if not short.text:
        return 0
    if short.text == long.text or (short.statistic and short.statistic == long.statistic):
        return 1
    if sorted(short.words) == sorted(long.words) and len(short.numbers) < 2:
        return 1
    if len(short.text) < 2 or not short.letters:
        return 0
    if len(short.text) > 2 and short.text == _initials(long.words):
        return 0.7
    is_telling = max(map(len, short.words)) > 1 or set(short.words) <= set(long.words)
    if is_telling and all(_abbreviates(part, long) for part in short.words):
        return 0.65 + 0.3 * len(short.text) / len(long.text)
    pairs = [set(pairwise(f" {each.text} ")) for each in (short, long)]
    dice = 2 * len(pairs[0] & pairs[1]) / (len(pairs[0]) + len(pairs[1]))
    return 0.95 * dice if dice >= 0.6 else 0


def _abbreviates(part: str, label: _Spelling) -> bool:
    """Say whether a word or a number is in a label, whole or cut short."""
    if not part.isalpha():
        return part in label.numbers
    is_inside = len(part) > 4 and part in label.text
    return is_inside or any(word.startswith(part) for word in label.letters)


@lru_cache(maxsize=65_536)
def contradict(one: Labels, other: Labels) -> bool:
    """Say whether two headings plainly disagree, like `k = 5` and `k = 10`, or Men and Women."""
    if not one or not other:
        return False
    a, b = _spelling(one[-1]), _spelling(other[-1])
    if a.statistic and b.statistic and a.statistic != b.statistic:
        return {a.statistic, b.statistic} != {"const", "mean"}
    if are_other_measures(one[-1], other[-1]):
        return True
    ours, theirs = (_spelling(" ".join(labels)).numbers for labels in (one, other))
    levels = zip(map(_spelling, one[::-1]), map(_spelling, other[::-1]), strict=False)
    if any(x.numbers - theirs and y.numbers - ours and _same_words(x, y) for x, y in levels):
        return True
    return are_opposites(" ".join(one), " ".join(other))


def have_other_numbers(one: Labels, other: Labels) -> bool:
    """Say whether each of two headings has numbers, and none of the other's."""
    ours, theirs = (_spelling(" ".join(labels)).numbers for labels in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _same_words(one: _Spelling, other: _Spelling) -> bool:
    """Say whether two labels have the same words, perhaps cut short, apart from their numbers."""
    if len(one.letters) != len(other.letters):
        return False
    return all(
        a.startswith(b) or b.startswith(a) for a, b in zip(one.letters, other.letters, strict=True)
    )


@lru_cache(maxsize=65_536)
def are_crossed(one: Labels, other: Labels, ones: Labels, others: Labels) -> bool:
    """Say whether each of two headings has a word of the other's partner, and none of its own.

    `ones` and `others` are their partners. Only the words that tell the two apart count.
    """
    a, b, x, y = (set(words(" ".join(labels))) for labels in (one, other, ones, others))
    a, b, x, y = a - b, b - a, x - y, y - x
    return _share(a, y) and _share(b, x) and not _share(a, x) and not _share(b, y)


def _share(ours: set[str], theirs: set[str]) -> bool:
    """Say whether two sets have a word in common, whole or cut short."""
    pairs = (sorted((a, b), key=len) for a in ours for b in theirs)
    return any(a == b or (len(a) > 2 and a.isalpha() and b.startswith(a)) for a, b in pairs)


def usual_word(word: str) -> str:
    """Return one spelling for the words that mean the same side, such as `male` and `men`."""
    return _USUAL.get(word, word)


def are_opposites(one: str, other: str) -> bool:
    """Say whether one text has a word and the other only its opposite."""
    ours, theirs = set(words(one)), set(words(other))
    for first, second in _SIDES:
        sides = [(bool(each & first), bool(each & second)) for each in (ours, theirs)]
        if sorted(sides) == [(False, True), (True, False)]:
            return True
    return any(
        len(word) > 3 and prefix + word in b - a
        for a, b in ((ours, theirs), (theirs, ours))
        for word in a - b
        for prefix in _NEGATIONS
    )
