"""Row labels in several levels, as pandas prints them: an outer label stands only once."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from repro.documents import numbers
from repro.documents.tables.grid import Box
from repro.documents.tables.labels import JOIN

HasEdges = list[list[Box] | None]


def with_levels(texts: Sequence[str], placed: HasEdges) -> HasEdges:
    """Give each row all its levels, if every line's label breaks where the indented ones start."""
    stubs = {
        index: _stub(text, boxes[: _labels_in(boxes)])
        for index, (text, boxes) in enumerate(zip(texts, placed, strict=True))
        if boxes and _labels_in(boxes) and any(numbers.is_number(box.text) for box in boxes[1:])
    }
    indents = [len(stub) - len(stub.lstrip()) for stub in stubs.values()]
    starts = sorted(set(indents))
    if len(starts) < 2 or indents[0] or indents.count(0) < 2:
        return placed
    for start in starts[1:]:
        around = [stub[start - 1 : start + 1] for stub in stubs.values() if stub[:start].strip()]
        is_tight = any(stub[start - 2 : start - 1].strip() for stub in stubs.values())
        if not is_tight or not all(pair[:1] == " " and pair[1:].strip() for pair in around):
            return placed
    placed, above = list(placed), [""] * len(starts)
    for index, stub in stubs.items():
        levels = (stub[start:end].strip() for start, end in pairwise([*starts, len(stub)]))
        above = [level or earlier for level, earlier in zip(levels, above, strict=True)]
        boxes = placed[index] or []
        placed[index] = [Box(JOIN.join(above), 0), *boxes[_labels_in(boxes) :]]
    return placed


def _labels_in(boxes: Sequence[Box]) -> int:
    """Count the boxes before a line's first value."""
    labels = takewhile(lambda box: not box.column or not numbers.is_value(box.text), boxes)
    return len(list(labels))


def _stub(line: str, labels: Sequence[Box]) -> str:
    """Return the start of a line, up to the end of its label."""
    rest = line.split(maxsplit=sum(len(box.text.split()) for box in labels))[-1]
    return line[: len(line) - len(rest)].rstrip()
