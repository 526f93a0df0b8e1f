"""Place the lines of aligned text in columns. The rows of numbers say where those are."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from repro.documents import numbers
from repro.documents.formats.columns import Extent, is_aligned, nearest, straddles, under
from repro.documents.formats.plain.spaced import pieces as split
from repro.documents.formats.plain.spaced.extents import extents_of, find_columns, is_ragged
from repro.documents.formats.plain.spaced.pieces import WordGroup, values_of, whole
from repro.documents.tables import notes
from repro.documents.tables.grid import CAPTION, Box
from repro.documents.tables.labels import NUMBERING

_WIDEST_SPANNER = 25


def aligned_boxes(texts: Sequence[str]) -> list[list[Box] | None]:
    """List the boxes of each line, or None for a line that fits the columns in no one way."""
    lines = [split.pieces_of(split.words_of(text)) for text in texts]
    if any(map(split.has_error_column, lines)):
        lines = [split.pieces_of(split.words_of(text, join_errors=False)) for text in texts]
    data = [index for index, pieces in enumerate(lines) if split.is_data(pieces)]
    if data[1:] and _is_header_of_numbers(lines, data[0]):
        data.pop(0)
    columns = find_columns(lines, data)
    if not columns:
        return [None] * len(lines)
    top = next((index for index in data if not split.is_numbering(lines[index])), len(lines))
    full = [index for index in data if len(values_of(lines[index])) == len(columns)]
    drifting = {index for index in full if not is_aligned(values_of(lines[index]), columns)}
    placed: list[list[Box] | None] = []
    for index, pieces in enumerate(lines):
        neighbours, near = full[max(bisect_left(full, index) - 1, 0) :][:2], columns
        if drifting.intersection(neighbours):  # The nearest full row then places a line better.
            near = extents_of(values_of(lines[min(neighbours, key=lambda n: abs(n - index))]))
        peeled = _peeled(pieces, near)
        if split.is_text(pieces, in_body=index >= top):
            placed.append(None)
        elif index >= top and any(numbers.is_value(piece.text) for piece in peeled):
            placed.append(_place_values(peeled, near))
        elif index == top - 1 and len(pieces) == len(columns) and is_ragged(lines, full):
            placed.append(_boxes([], pieces, range(len(columns))))
        else:
            placed.append(_place_names(pieces, near))
    if all(sum(box.column > 0 for box in boxes or ()) < len(columns) for boxes in placed[:top]):
        for index in range(top - 1, max(top - 4, -1), -1):
            if boxes := _split_names(lines[index], columns):
                placed[index] = boxes
                break
    return placed


def _is_header_of_numbers(lines: list[list[WordGroup]], index: int) -> bool:
    """Say whether a line of round numbers, such as years, has no line of names above it."""
    line = lines[index]
    above = [each for each in lines[max(index - 3, 0) : index] if not split.is_text(each, True)]
    named = any(p[1:] or p[0].left > line[0].left or len(p[0].words) >= len(line) for p in above)
    indented = line[0].left > lines[index + 1][0].left and len(line) > 2
    found = filter(numbers.is_number, (piece.text for piece in line))
    return all(map(numbers.is_setting, found)) and (indented or not named)


def _boxes(
    stub: Sequence[WordGroup], pieces: Sequence[WordGroup], places: Sequence[int]
) -> list[Box]:
    boxes = [Box(piece.text, place + 1) for piece, place in zip(pieces, places, strict=True)]
    return [Box(whole(stub), 0), *boxes] if stub else boxes


def _peeled(pieces: list[WordGroup], columns: Sequence[Extent]) -> list[WordGroup]:
    """Part a long label from the values close behind it, where they stand in free columns."""
    if len(pieces) > len(columns):
        return pieces
    words = list(pieces[0].words)
    if len(pieces) == 1 and len(columns) > 1 and words[-1].text.isdecimal():
        return pieces
    taken = {place for piece in pieces[1:] for place in under(piece, columns)}
    values: list[WordGroup] = []
    while len(words) > 1 and numbers.is_value(words[-1].text):
        places = under(words[-1], columns)
        if not places or places[0] in taken:
            break
        taken.add(places[0])
        values.insert(0, WordGroup((words.pop(),)))
    for piece in pieces[1:]:  # `1 234` is two numbers if it stands in two columns.
        apart = len(under(piece, columns)) == len(piece.words) and numbers.is_number(piece.text)
        values += [WordGroup((word,)) for word in piece.words] if apart else [piece]
    return [WordGroup(tuple(words)), *values]


def _is_label(piece: WordGroup, first: Extent, margin: float = 0) -> bool:
    """Say whether a line's first piece lies to the left of the first column, or mostly so."""
    if numbers.is_value(piece.text):
        is_error = numbers.is_error(piece.text) and not NUMBERING.fullmatch(piece.text)
        return piece.right <= first.left and not is_error
    to_the_left, to_the_right = first.left - piece.left, max(piece.right - first.right, 0)
    return piece.right <= first.left or to_the_left > to_the_right + margin


def _place_values(pieces: list[WordGroup], columns: Sequence[Extent]) -> list[Box] | None:
    """Place a line of values: a full one by their order, and any other by where they stand."""
    only_errors = len(pieces) == len(columns) and split.are_bracketed(pieces)
    count = 1 if len(pieces) > len(columns) or _is_label(pieces[0], columns[0]) else 0
    if only_errors and numbers.is_number(pieces[0].text):
        count = 0
    while len(pieces) - count > len(columns) and not numbers.is_number(pieces[count].text):
        count += 1
    stub, values = pieces[:count], pieces[count:]
    if len(values) == len(columns):
        return _boxes(stub, values, range(len(columns)))
    places = [nearest(piece, columns) for piece in values]
    in_doubt = any(straddles(piece, columns) and numbers.is_number(piece.text) for piece in values)
    hides_a_value = re.search(r"\s\W?\d*[.,]\d+\W*$", whole(stub)) and under(stub[-1], columns)
    if in_doubt or hides_a_value or any(a >= b for a, b in pairwise(places)):
        return None
    return _boxes(stub, values, places)


def _place_names(pieces: list[WordGroup], columns: Sequence[Extent]) -> list[Box] | None:
    """Place a line of words. A spanner takes the columns that it is centred over."""
    if len(pieces) == 1 and notes.PANEL.match(pieces[0].text):
        return None
    first = columns[0]
    labelled = _is_label(pieces[0], first, margin=4 + first.right - first.left)
    count = 1 if labelled or len(pieces) > len(columns) else 0
    while len(pieces) - count > len(columns) and pieces[count].right <= first.left:
        count += 1
    stub, names = pieces[:count], pieces[count:]
    if not names:
        is_heading = stub[-1].right <= first.left and not re.search(r"\.\d|\d \d", whole(stub))
        return _boxes(stub, [], []) if is_heading else None
    if len(names) >= len(columns):
        return _boxes(stub, names, range(len(columns))) if len(names) == len(columns) else None
    if len(pieces) == 1 and notes.may_be_result(pieces[0].text):
        return None
    ends = {column.right: place for place, column in enumerate(columns)}
    if all(name.right in ends and len(under(name, columns)) == 1 for name in names):
        return _boxes(stub, names, [ends[name.right] for name in names])
    boxes, free = _boxes(stub, [], []), 0
    for index, name in enumerate(names, 1):
        stop = len(columns) - (len(names) - index)
        if index < len(names):
            stop = min(stop, max(under(names[index], columns).start, free + 1))
        span = _centred(name, columns, range(free, stop))
        boxes.append(Box(name.text, span.start + 1, len(span)))
        free = span.stop
    return boxes


def _centred(name: WordGroup, columns: Sequence[Extent], free: range) -> range:
    """Return the widest run of the free columns that has the name about its middle."""
    near = min(max(nearest(name, columns), free.start), free.stop - 1)
    pitch = (columns[-1].right - columns[0].left) / len(columns)
    touched, reach = under(name, columns), _WIDEST_SPANNER // 2
    runs = [
        range(first, last + 1)
        for first in range(max(free.start, near - reach), near + 1)
        for last in range(near, min(free.stop, near + reach + 1))
        if abs(columns[first].left + columns[last].right - name.left - name.right) <= pitch * 2 / 3
        and (first == free.start or last - first < max(len(touched), 2))
    ]
    start, stop = max(touched.start, free.start), min(touched.stop, free.stop)
    return max(runs, key=len, default=range(min(start, near), max(stop, near + 1)))


def _split_names(pieces: list[WordGroup], columns: Sequence[Extent]) -> list[Box] | None:
    """Split names that stand one space apart, as R prints them, if each column gets one."""
    if CAPTION.match(whole(pieces)) or notes.PANEL.match(whole(pieces)):
        return None
    start = columns[0].left
    texts: dict[int, list[str]] = {}
    for piece in pieces:
        is_one_name = len(under(piece, columns)) <= 1 and piece.left >= start - 8
        least = 0
        for word in piece.words:
            place = nearest(piece if is_one_name else word, columns) + 1
            if piece.right <= start or (word is pieces[0].words[0] and word.right < start - 4):
                place = 0
            place = min(max(place, least), len(columns))
            texts.setdefault(place, []).append(word.text)
            flush = place and word.right == columns[place - 1].right and word.text[-1] != "."
            least = place + 1 if flush and not is_one_name else place
    if len(texts.keys() - {0}) < len(columns):
        words = [word.text for piece in pieces for word in piece.words]
        if len(words) - len(columns) not in (0, 1):
            return None
        texts = {len(columns) - back: [word] for back, word in enumerate(reversed(words))}
    return [Box(" ".join(words), place) for place, words in sorted(texts.items())]
