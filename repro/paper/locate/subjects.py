"""The words that say what a part of a paper, or of an output, is about."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePosixPath

from repro.paper.locate.blocks import Block
from repro.paper.locate.labels import numbering, usual_word, words

Words = frozenset[str]

LEAVES_OUT = re.compile(
    r"(?i)\b(no|not|non|without|w/o|except|minus|(excl|drop|omit|remov|leav)\w*)\b|^[-−–] ?\w"
)
"""A label such as `Without income` names what its fit lacks, and so what another fit has."""
_DENIED = re.compile(r"[\w.$]+ *(== *(0|FALSE|False)\b|[!~]= *\S+)|! *[\w.$]+")
"""A condition of a command that says what the sample is not, such as `female == 0`."""
_UNTELLING = frozenset(
    ("of", "the", "in", "on", "for", "and", "to", "if", "by", "with", "table", "panel", "value")
)


@lru_cache(maxsize=4096)
def subject(block: Block) -> Words:
    """Return the words of a block's path and title, without the terms that its command lists."""
    terms = frozenset[str]().union(*(telling_words(row.labels) for row in block.table.rows))
    title = telling_words((_DENIED.sub(" ", block.title),))
    path = PurePosixPath(block.file)
    return telling_words((*path.parent.parts, path.stem)) | (title - terms)


@lru_cache(maxsize=65_536)
def telling_words(labels: tuple[str, ...]) -> Words:
    """Return the words that tell something. A small number counts only with the word before it."""
    found = set()
    for label in labels:
        every = () if numbering(label) else words(label)
        found |= {usual_word(word) for word in every if len(word) > (1 if word.isalpha() else 2)}
        found |= {a + b for a, b in pairwise(every) if a.isalpha() and not b.isalpha()}
    return frozenset(found) - _UNTELLING


def named(ours: Iterable[str], theirs: Words) -> Words:
    """Return those of the paper's words that an output has."""
    return frozenset(word for word in ours if any(_is_same(word, other) for other in theirs))


@lru_cache(maxsize=65_536)
def unnamed(theirs: Words, ours: Words) -> Words:
    """Return those of an output's words that the paper's do not have."""
    return frozenset(other for other in theirs if not any(_is_same(word, other) for word in ours))


@lru_cache(maxsize=1 << 18)
def _is_same(ours: str, theirs: str) -> bool:
    """Say whether two words are one, allowing for a cut ending, and for `l` as in `lwage`."""
    if not (ours.isalpha() and theirs.isalpha()):
        return ours == theirs
    spellings = (theirs, re.sub(r"^(log|ln|l)(?=\w{4})", "", theirs))
    pairs = (sorted((ours, each), key=len) for each in spellings)
    return any(a == b or (len(a) > 2 and b.startswith(a)) for a, b in pairs)
