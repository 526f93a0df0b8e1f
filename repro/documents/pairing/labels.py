"""Pair the rows, or the columns, of two tables by their labels. No value is looked at."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from repro.documents.folding import fold
from repro.documents.tables.table import Heading

Spelling = Callable[[str], Hashable]
"""Gives the labels that mean the same, such as `N` and `Observations`, one key."""

MOST_COMPARISONS = 10_000
"""Labels that are left over are not searched for likenesses if there are more pairs of them."""
_ALIKE = 0.7
"""The least share of their pairs of letters that two similar labels have in common."""
_OPPOSITES = ("un", "non", "in", "dis", "fe", "wo")
"""Prefixes that turn a word into its opposite, as in `unemployed`, `female` and `women`."""


class Basis(StrEnum):
    """Why two labels were paired."""

    SAME = "same label"
    SIMILAR = "similar label"
    POSITION = "same position"


class Match(NamedTuple):
    """The row or column of an output that a published one was paired with."""

    name: str
    """The name of the output's row or column."""
    basis: Basis


def match_labels(
    printed: Sequence[Heading], written: Sequence[Heading], spelling: Spelling = fold
) -> dict[str, Match]:
    """Map each name of the paper's to the output's. The surest rule that fits a label decides."""
    found: dict[Heading, tuple[Heading, Basis]] = {}

    def left_over() -> tuple[list[Heading], list[Heading]]:
        taken = {other for other, _ in found.values()}
        return [h for h in printed if h not in found], [h for h in written if h not in taken]

    whole_keys: list[Callable[[Heading], Hashable]] = [
        lambda heading: tuple(map(fold, heading.labels)),
        lambda heading: squeezed("".join(heading.labels)),
    ]
    partial_keys: list[Callable[[Heading], Hashable]] = [
        lambda heading: squeezed(heading.name),
        lambda heading: squeezed("".join(heading.labels[1:])) or squeezed(heading.name),
        lambda heading: squeezed(_innermost(heading)),
        lambda heading: spelling(_innermost(heading)),
    ]
    for key in whole_keys:
        found |= {a: (b, Basis.SAME) for a, b in _by_key(*left_over(), key)}
    # Where all the labels of one are among the other's, a panel or a spanner was left out.
    found |= {a: (b, Basis.SAME) for a, b in _mutually_best(*left_over(), _containment)}
    for key in partial_keys:
        found |= {a: (b, Basis.SAME) for a, b in _by_key(*left_over(), key)}
    found |= {a: (b, Basis.SIMILAR) for a, b in _mutually_best(*left_over(), _similarity)}
    anchors = {a: b for a, (b, _) in found.items()}
    found |= {a: (b, Basis.POSITION) for a, b in _by_position(printed, written, anchors)}
    return {h.name: Match(found[h][0].name, found[h][1]) for h in printed if h in found}


@lru_cache(maxsize=65_536)
def squeezed(label: str) -> str:
    """Reduce a label to its letters, its digits and the signs that change its meaning."""
    return "".join(_words(label))


@lru_cache(maxsize=65_536)
def _words(label: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKD", fold(label.replace("∆", "Δ")))
    text = re.sub("[\u02c6-\u036f]", "", text)  # Accents, and the hats of estimates.
    return tuple(re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?|[^\W\d_]+|[+<>≤≥]", text))


def _innermost(heading: Heading) -> str:
    return heading.labels[-1] if heading.labels else heading.name


def _by_key(
    printed: list[Heading], written: list[Heading], key: Callable[[Heading], Hashable]
) -> list[tuple[Heading, Heading]]:
    """Pair the labels that have equal keys.

    Those that repeat pair in their order, if they repeat as often on both sides.
    """
    groups: dict[Hashable, tuple[list[Heading], list[Heading]]] = defaultdict(lambda: ([], []))
    for side, headings in enumerate((printed, written)):
        for heading in headings:
            groups[key(heading)][side].append(heading)
    return [
        pair
        for shared, (ours, theirs) in groups.items()
        if shared and len(ours) == len(theirs)
        for pair in zip(ours, theirs, strict=True)
    ]


def _mutually_best(
    printed: list[Heading], written: list[Heading], score: Callable[[Heading, Heading], float]
) -> list[tuple[Heading, Heading]]:
    """List the pairs in which each fits the other better than any rival does."""
    if len(printed) * len(written) > MOST_COMPARISONS:
        return []
    scores = {(a, b): fit for a in printed for b in written if (fit := score(a, b))}
    return [
        (a, b)
        for (a, b), fit in scores.items()
        if all(scores.get((a, rival), 0) < fit for rival in written if rival is not b)
        and all(scores.get((rival, b), 0) < fit for rival in printed if rival is not a)
    ]


def _containment(one: Heading, other: Heading) -> float:
    """Count the labels of one heading, if the other has them all and ends in the same one."""
    fewer, more = sorted(({squeezed(text) for text in h.labels} for h in (one, other)), key=len)
    is_inner = squeezed(_innermost(one)) == squeezed(_innermost(other))
    return len(fewer) if is_inner and any(fewer) and fewer <= more else 0


def _similarity(one: Heading, other: Heading) -> float:
    """Rate how alike two headings are, or return 0. Outer labels mostly just break ties."""
    inner = _likeness(_innermost(one), _innermost(other))
    whole = inner
    if len(one.labels) > 1 or len(other.labels) > 1:
        whole = _likeness(" ".join(one.labels), " ".join(other.labels))
    return inner + whole if (inner or whole >= 0.9) and not _contradict(one, other) else 0


class _Spelt(NamedTuple):
    """A label in the forms that are compared."""

    words: tuple[str, ...]
    text: str
    initials: str
    numbers: frozenset[str]
    bigrams: frozenset[tuple[str, str]]


@lru_cache(maxsize=65_536)
def _spelt(label: str) -> _Spelt:
    words = _words(label)
    text = "".join(words)
    initials = "".join(word[0] if word.isalpha() else word for word in words)
    numbers = frozenset(word for word in words if not word.isalpha())
    return _Spelt(words, text, initials, numbers, frozenset(pairwise(f" {text} ")))


def _likeness(one: str, other: str) -> float:
    """Rate from 0 to 1 how alike two labels are, allowing for a slip, a unit or an abbreviation."""
    short, long = _spelt(one), _spelt(other)
    if len(short.text) > len(long.text):
        short, long = long, short
    if len(short.text) < 2 or not short.numbers <= long.numbers:
        return 0
    dice = 2 * len(short.bigrams & long.bigrams) / (len(short.bigrams) + len(long.bigrams))
    is_cut = short.words[0] in long.text and all(
        any(word == part or (len(part) > 2 and word.startswith(part)) for word in long.words)
        for part in short.words
    )
    if is_cut or short.text == long.initials:
        return max(dice, _ALIKE + len(short.text) / len(long.text) / 5)
    return dice if dice >= _ALIKE and short.numbers == long.numbers else 0


def _by_position(
    printed: Sequence[Heading], written: Sequence[Heading], anchors: dict[Heading, Heading]
) -> list[tuple[Heading, Heading]]:
    """Pair what lies between the same two paired labels, if there is as much on both sides."""
    places = {heading: place for place, heading in enumerate(written)}
    ends = [(n, places[anchors[h]]) for n, h in enumerate(printed) if h in anchors]
    taken = set(anchors.values())
    found = []
    for (a, b), (next_a, next_b) in pairwise([(-1, -1), *ends, (len(printed), len(written))]):
        ours, theirs = printed[a + 1 : next_a], written[b + 1 : max(next_b, 0)]
        if len(ours) == len(theirs) and taken.isdisjoint(theirs):
            found += [pair for pair in zip(ours, theirs, strict=True) if not _contradict(*pair)]
            taken.update(theirs)
    return found


def _contradict(one: Heading, other: Heading) -> bool:
    """Say whether two labels plainly disagree, as `k = 5` and `k = 10`, or `Male` and `Female`."""
    short, long = sorted(
        (_spelt(_innermost(each)) for each in (one, other)), key=lambda s: len(s.text)
    )
    letters = [[word for word in each.words if word.isalpha()] for each in (short, long)]
    if not short.words or short.words == long.words:
        return False
    return letters[0] == letters[1] or any(
        word.removeprefix(prefix) in short.words and word not in short.words
        for word in long.words
        for prefix in _OPPOSITES
    )
