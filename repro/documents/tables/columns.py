"""Name a section's columns of values, and join to them the columns that only hold errors."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from repro.documents import numbers
from repro.documents.tables.labels import NUMBERING, label, present, shortest
from repro.documents.tables.rows import Row
from repro.documents.tables.sections import Section
from repro.documents.tables.table import Heading


def contents(section: Section) -> dict[int, list[str]]:
    """Return the texts of each column, in the rows that have numbers."""
    found = defaultdict(list)
    for row in section.body:
        for column, box in row.boxes.items():
            if row.numbers and not numbers.is_blank(box.text):
                found[column].append(box.text)
    return dict(sorted(found.items()))


def join_errors(section: Section) -> None:
    """Move stars, errors and ± that have an unnamed column of their own to their estimates."""
    home = _homes(section)
    for row in section.body if home else ():
        for column in [column for column in row.boxes if column in home]:
            _move(row, column, home[column])
        row.boxes = dict(sorted(row.boxes.items()))


def _homes(section: Section) -> dict[int, int]:
    """Map each column that only qualifies estimates to the column of those estimates."""
    named = {column for row in section.inherited + section.header for column in row.boxes}
    home: dict[int, int] = {}
    left, after_sign = None, False
    for column, texts in contents(section).items():
        sign = all(text == "±" for text in texts)
        follows = left is not None and column not in named and _follows(section, column, left)
        if left is not None and (sign or after_sign or follows):
            home[column] = left
        else:
            left = column if any(map(numbers.is_number, texts)) else None
        after_sign = sign
    return home


def _follows(section: Section, column: int, left: int) -> bool:
    """Say whether most of a column's boxes qualify an estimate that stands beside them."""
    rows = [row for row in section.body if row.numbers and not numbers.is_blank(row.text(column))]
    beside = (row for row in rows if not numbers.is_error(row.text(left)))
    return 2 * sum(_qualifies(row.text(column)) for row in beside) > len(rows)


def _move(row: Row, column: int, target: int) -> None:
    """Append one box of a row to another, if the two then read as a number."""
    box, kept = row.boxes[column], row.boxes.get(target)
    text = f"{kept.text} {box.text}" if kept else box.text
    first = kept or box
    are_two_counts = first.text[-1].isdecimal() and box.text[0].isdecimal()
    fits = kept is None or box.text == "±" or (numbers.is_number(text) and not are_two_counts)
    if not fits or box.unreadable or first.unreadable:
        return
    row.boxes[target] = replace(first, text=text, column=target, ocr=box.ocr or first.ocr)
    del row.boxes[column]
    if numbers.is_number(box.text):
        row.errors_from.setdefault(target, column)


def _qualifies(text: str) -> bool:
    """Say whether a text is an error or a run of stars, which belongs to an estimate."""
    reading = numbers.read(text)
    return reading.is_error if reading else bool(re.fullmatch(r"[\^{}]*[*∗+†]+\}?", text))


def header_levels(section: Section, columns: Sequence[int]) -> dict[int, tuple[str, ...]]:
    """Return each column's label in each row of the header."""
    rows = section.inherited + section.header
    levels = []
    for row in rows:
        spread = {
            column: label(box.text)
            for box in row.boxes.values()
            for column in range(box.column, box.column + box.width)
        }
        levels.append([spread.get(column, "") for column in columns])
    for index in range(len(rows) - 2, -1, -1):
        below = list(zip(*levels[index + 1 :], strict=True))
        no_spans = all(box.width == 1 for box in rows[index].boxes.values())
        if no_spans and (len(set(below)) < len(below) or rows[index + 1].is_numbering):
            levels[index] = _widened(levels[index], below)
    return {column: tuple(level[n] for level in levels) for n, column in enumerate(columns)}


def _widened(level: list[str], below: list[tuple[str, ...]]) -> list[str]:
    """Spread each label of a header row over the group of columns that it heads.

    A format without spans writes such a label once, somewhere above its group.
    """
    repeated = {labels for labels, count in Counter(below).items() if count > 1}
    opener = next((labels for labels in below if labels in repeated), None)
    starts = [index for index, labels in enumerate(below) if labels == opener]
    groups = [level[a:b] for a, b in pairwise([*starts, len(level)])]
    if groups and all(sum(map(bool, group)) == 1 for group in groups):
        return level[: starts[0]] + [max(group) for group in groups for _ in group]
    widened = level[:1]
    for text in level[1:]:
        widened.append(text or widened[-1])
    return widened


def column_headings(section: Section, columns: Sequence[int]) -> dict[int, Heading]:
    """Name the columns of values. Those that the header does not tell apart go by position."""
    items = list(header_levels(section, columns).values())
    levels = list(zip(*items, strict=True))
    order = sorted(range(len(levels)), key=lambda n: (*_as_name(levels[n]), -n))
    # A label that reaches down through the header stands as low as its neighbours' labels.
    if not any(map(_is_numbering, levels)) and not all(item[order[0]] for item in items if item):
        items = [("",) * item.count("") + tuple(filter(None, item)) for item in items]
        order.sort(reverse=True)
    names = shortest(items, order)
    counts = Counter(names)
    headings = {}
    for place, (column, item, name) in enumerate(zip(columns, items, names, strict=True), 1):
        if name and counts[name] == 1:
            headings[column] = Heading(present(item), name)
            continue
        name = f"({place})"
        while name in counts:
            name = f"({name})"
        headings[column] = Heading((*present(item), name), name)
    return headings


def _as_name(level: Sequence[str]) -> tuple[bool, bool]:
    """Rank a header row as a source of names, the best lowest: numbering, then labels that vary."""
    return not _is_numbering(level), len(set(level)) == 1


def _is_numbering(level: Sequence[str]) -> bool:
    """Say whether a header row's labels mostly number the columns: `(1) (2) (3)`."""
    marks = [text for text in level if text]
    numbered = sum(bool(NUMBERING.fullmatch(text)) for text in marks)
    return len(set(marks)) == len(marks) and 2 * numbered > len(marks)
