"""Tidy labels, and find the shortest of them that tell rows or columns apart."""

import re
from collections import defaultdict
from collections.abc import Sequence

JOIN = " / "
NUMBERING = re.compile(r"\((\d{1,2}[a-z]?|[IVX]{1,4}|[ivx]{1,4})\)|\[\d{1,2}\]")
"""The number of a column or a row: `(1)`, `(2a)`, `(IV)` or `[3]`."""


def label(text: str) -> str:
    """Put a box's text on one line. A superscript joins a word, as in `R2`, but never a number."""
    if "^{" in text:
        text = re.sub(r"(?<=[\d)])\^\{[a-z,]*\}", "", text)
        text = re.sub(r"(?<=\d)\^\{(-?\d[^{}]*)\}", r"^\1", text)
        text = re.sub(r"\^\{([^{}]*)\}", r"\1", text)
    return " ".join(text.split())


def shortest(items: Sequence[tuple[str, ...]], order: Sequence[int]) -> list[str]:
    """Name each item by as few of its labels as tell it from the others.

    Items have one label for each level, which may be empty. `order` lists the levels, from the one
    that a name always has to the last resort. Items with equal labels get equal names.
    """
    names: dict[tuple[str, ...], str] = {}

    def split(group: list[tuple[str, ...]], depth: int, used: tuple[int, ...]) -> None:
        named = any(group[0][level] for level in used)
        if depth == len(order) or (len(group) == 1 and named):
            for item in group:
                names[item] = JOIN.join(item[level] for level in sorted(used) if item[level])
            return
        parts = defaultdict(list)
        for item in group:
            parts[item[order[depth]]].append(item)
        needed = len(parts) > 1 or not named
        for part in parts.values():
            split(part, depth + 1, (*used, order[depth]) if needed else used)

    if items:
        split(list(dict.fromkeys(items)), 0, ())
    return [names[item] for item in items]


def present(labels: Sequence[str]) -> tuple[str, ...]:
    """Drop the labels that are empty, and those that repeat the one before."""
    kept = [text for text in labels if text]
    return tuple(text for index, text in enumerate(kept) if not index or text != kept[index - 1])
