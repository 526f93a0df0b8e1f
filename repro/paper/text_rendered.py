"""Find a paper's sentences in the documents that a run rendered, as R Markdown does."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from repro.documents.prose.figures import Mention
from repro.documents.prose.prose import Prose
from repro.documents.prose.reading import read_prose
from repro.documents.tables.table import Cell, Heading, Role
from repro.paper.locate import Block, Found
from repro.paper.locate.named import table_of_cells
from repro.readers.text import ReadError

_BEFORE, _AFTER = 6, 2
"""So many words and numbers on each side of a number must be the same."""
_LEAST_WORDS = 5
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")

_Context = tuple[str, ...]


class RenderedText:
    """The numbers of the rendered documents, by the words around them."""

    def __init__(self, paper: Prose, documents: Mapping[str, Path]) -> None:
        self._theirs: dict[_Context, tuple[str, Prose, Mention]] = {}
        for name, path in documents.items():
            with suppress(ReadError):  # The list of unread files has it.
                prose = read_prose(path)
                for context, figure in _unique_contexts(prose):
                    self._theirs.setdefault(context, (name, prose, figure))
        self._ours = {f: context for context, f in _unique_contexts(paper)} if self._theirs else {}

    def counterpart(self, figure: Mention) -> Found | None:
        """Return the number that stands among the same words, whatever its digits are."""
        there = self._theirs.get(self._ours.get(figure, ()))
        if there is None:
            return None
        name, prose, other = there
        printed = next(iter(other.readings().values()), "")
        if not printed or (other.is_percent, other.magnitude) != (
            figure.is_percent,
            figure.magnitude,
        ):
            return None
        heading = Heading((), prose.text[max(other.start - 40, 0) : other.end].strip())
        line = prose.paragraph_at(other.start).line
        cell = Cell(
            heading, Heading((), "text"), Role.ESTIMATE, printed, line, (0, 0), bound=other.bound
        )
        return Found(
            Block(name, heading.name, table_of_cells([cell]), is_prose=True), cell, "label"
        )


def _unique_contexts(prose: Prose) -> Iterator[tuple[_Context, Mention]]:
    """Yield each number with the words around it, unless another number has the same."""
    found: dict[_Context, list[Mention]] = defaultdict(list)
    for figure in prose.figures:
        before = _tokens(prose.text[max(figure.start - 120, 0) : figure.start])[-_BEFORE:]
        after = _tokens(prose.text[figure.end : figure.end + 60])[:_AFTER]
        if sum(token != "#" for token in before + after) >= _LEAST_WORDS:
            found[(*before, "", *after)].append(figure)
    yield from ((context, each[0]) for context, each in found.items() if len(each) == 1)


def _tokens(text: str) -> list[str]:
    return ["#" if token[0].isdecimal() else token.lower() for token in _TOKEN.findall(text)]
