"""Tell a section's columns of labels from its columns of values, and name the latter."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from repro.documents import numbers
from repro.documents.tables import notes
from repro.documents.tables.labels import NUMBERING, label, present, shortest
from repro.documents.tables.sections import Section
from repro.documents.tables.table import Heading

_MOST_LABELS = 8
"""So many further columns are tried as labels."""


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
    named = {column for row in section.inherited + section.header for column in row.boxes}
    home: dict[int, int] = {}
    left, after_sign = None, False
    for column, texts in contents(section).items():
        sign = all(text == "±" for text in texts)
        follows = column not in named and 2 * sum(map(_qualifies, texts)) > len(texts)
        if left is not None and (sign or after_sign or follows):
            home[column] = left
        else:
            left = column if any(map(numbers.is_number, texts)) else None
        after_sign = sign
    if not home:
        return
    for row in section.body:
        for column in [column for column in row.boxes if column in home]:
            box, target = row.boxes[column], home[column]
            kept = row.boxes.get(target)
            if kept is None or numbers.is_number(f"{kept.text} {box.text}") or box.text == "±":
                text = f"{kept.text} {box.text}" if kept else box.text
                row.boxes[target] = replace(kept or box, text=text, column=target)
                del row.boxes[column]
                if numbers.is_number(box.text):
                    row.errors_from.setdefault(target, column)
        row.boxes = dict(sorted(row.boxes.items()))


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
    order = list(range(len(levels) - 1, -1, -1))
    order.sort(key=lambda n: (not _is_numbering(levels[n]), len(set(levels[n])) == 1))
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


def _is_numbering(level: Sequence[str]) -> bool:
    """Say whether a header row's labels mostly number the columns: `(1) (2) (3)`."""
    marks = [text for text in level if text]
    numbered = sum(bool(NUMBERING.fullmatch(text)) for text in marks)
    return len(set(marks)) == len(marks) and 2 * numbered > len(marks)


def leading_labels(section: Section, held: dict[int, list[str]], ignored: set[int]) -> list[int]:
    """Choose the columns that label the rows.

    They are the first column and the columns of words after it. If the first holds results, a
    column of words elsewhere serves, or none. `held` is what `contents` returns.
    """
    stub = section.body[0].stub_column
    first = held.get(stub, [])
    if all(map(numbers.is_number, first)) and not all(map(numbers.is_setting, first)):
        for column, texts in held.items():
            words = all(map(notes.is_wordy, texts)) and not all(map(numbers.is_flag, texts))
            if words and column not in ignored and len(set(texts)) == len(texts) > 1:
                return [column]
        if len(first) > 1 and _has_heading_for_each_row(section):
            return []
    if _holds_results(held, stub):
        return []
    labels = [stub]
    counted: list[int] = []
    for column in [column for column in held if column > stub and column not in ignored][:-1]:
        texts = held[column]
        if all(map(notes.is_wordy, texts)) and not all(map(numbers.is_flag, texts)):
            labels += [*counted, column]
            counted = []
        elif any(column in row.above for row in section.body) and all(map(str.isdecimal, texts)):
            counted.append(column)
        else:
            break
    return labels


def _has_heading_for_each_row(section: Section) -> bool:
    """Say whether each row of numbers stands alone under a heading, and so needs no label."""
    return all(
        above.is_lone and notes.is_wordy(above.stub)
        for above, row in pairwise(section.body)
        if row.numbers
    )


def _holds_results(held: dict[int, list[str]], stub: int) -> bool:
    """Say whether the first column is one more column of results, so that no row has a label."""
    texts = held.get(stub, [])
    if not texts or not all(map(numbers.is_number, texts)):
        return False
    if all(NUMBERING.fullmatch(text) or re.fullmatch(r"[(\[].*[,;–-].*", text) for text in texts):
        return False
    if any(re.search(r"\d.*[*∗±(]|^\(.*\.", text) for text in texts):
        return True
    return len(texts) == 1 and not numbers.is_setting(texts[0]) and len(held) > 2


def further_labels(
    section: Section, held: dict[int, list[str]], taken: list[int], grouped: bool
) -> Iterator[list[int]]:
    """Yield the sets of columns that may tell apart rows with equal labels, best first.

    Words lose nothing by becoming labels. Numbers would go unchecked, so they serve only where the
    rows are `grouped` and the numbers are settings, such as a sample size.
    """
    free = [column for column in held if column not in taken][:-1][:_MOST_LABELS]
    words = [column for column in free if all(map(notes.is_wordy, held[column]))]
    leading = list(takewhile(lambda c: c in words or _is_setting(section, c, held[c]), free))
    for columns in (words, leading if grouped and leading != words else []):
        yield from (columns[:count] for count in range(1, len(columns) + 1))


def _is_setting(section: Section, column: int, texts: list[str]) -> bool:
    """Say whether a column holds what the authors chose, such as sample sizes, and no results."""
    if any(column in row.boxes and len(row.rest) == 1 for row in section.body):
        return False
    if all(notes.is_wordy(text) or text.isdecimal() for text in texts) and any(
        map(notes.is_wordy, texts)
    ):
        return True
    if any(column in row.above for row in section.body):
        return True
    rounded = all(map(numbers.is_setting, texts))
    return rounded and 2 * len(set(texts)) <= len(texts)
