"""Find the columns of words that have only positions, in aligned text or on a PDF page."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from repro.documents import notes, printed
from repro.documents.grid import CAPTION, Box, GridRow, Line, Word
from repro.documents.names import NUMBERING

Extent = tuple[float, float]
_MARK = re.compile(r"[*∗⁎†‡]+|%|\^\{[^{}]*\}")
_SIGN = re.compile(r"[<>≤≥$±]|\+/-")


@dataclass(frozen=True)
class Piece:
    """Words that belong in one box."""

    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


def grid_rows(lines: Sequence[Line], space: float) -> tuple[GridRow, ...]:
    """Place each line's words in columns. `space` is the widest gap between words of one box.

    The rows of numbers fix the columns. A line that fits them in no one way stays unsplit.
    """
    lines = [line for line in lines if line.words]
    split = [_pieces(tokens(line.words, space), space) for line in lines]
    if any(map(_has_error_column, split)):
        split = [_pieces(_signed(line.words, space), space) for line in lines]
    placed = _place(split, space)
    return tuple(
        GridRow(tuple(boxes or [Box(_whole(pieces), 0)]), line.line, line.ruled, unsplit=not boxes)
        for line, pieces, boxes in zip(lines, split, placed, strict=True)
    )


def _place(split: list[list[Piece]], space: float) -> list[list[Box] | None]:
    data = [index for index, pieces in enumerate(split) if _is_data(pieces)]
    if data[1:] and _is_header_of_numbers(split, data[0]):
        data.pop(0)
    columns = _columns(split, data)
    if not columns:
        return [None] * len(split)
    top = next((index for index in data if not _is_numbering(split[index])), len(split))
    full = [index for index in data if len(_values(split[index])) == len(columns)]
    drifting = {index for index in full if not _is_aligned(_values(split[index]), columns)}
    placed: list[list[Box] | None] = []
    for index, pieces in enumerate(split):
        neighbours = full[max(bisect_left(full, index) - 1, 0) :][:2]
        near = columns
        if drifting.intersection(neighbours):
            nearest = min(neighbours, key=lambda other: abs(other - index))
            near = [(piece.left, piece.right) for piece in _values(split[nearest])]
        peeled = _peeled(pieces, near)
        if _is_text(pieces, in_body=index >= top):
            placed.append(None)
        elif index >= top and any(printed.is_value(piece.text) for piece in peeled):
            placed.append(_place_values(peeled, near))
        elif index == top - 1 and len(pieces) == len(columns) and _is_ragged(split, full):
            placed.append([Box(piece.text, place) for place, piece in enumerate(pieces, 1)])
        else:
            placed.append(_place_words(pieces, near, space))
    if not any(_names_all(boxes, len(columns)) for boxes in placed[:top]):
        for index in range(top - 1, max(top - 4, -1), -1):
            if boxes := _split_header(split[index], columns, space):
                placed[index] = boxes
                break
    return placed


def _is_header_of_numbers(split: list[list[Piece]], index: int) -> bool:
    """Whether a line of round numbers, such as years, has no line of names above it."""
    texts = [piece.text for piece in split[index]]
    above = [pieces for pieces in split[max(index - 3, 0) : index] if not _is_text(pieces, True)]
    named = any(
        len(p) > 1 or p[0].left > split[index][0].left or len(p[0].words) >= len(texts)
        for p in above
    )
    indented = split[index][0].left > split[index + 1][0].left
    round_numbers = all(map(printed.is_setting, filter(printed.is_number, texts)))
    return round_numbers and (not named or (indented and len(texts) > 2))


def _is_ragged(split: list[list[Piece]], rows: list[int]) -> bool:
    """Whether the same few spaces part all the columns, so that positions mean nothing."""
    lines = [max(rows[0] - 1, 0), *rows[:30]] if rows else []
    gaps = {b.left - a.right for index in lines for a, b in pairwise(split[index])}
    return len(gaps) == 1 and min(gaps) in (2, 3, 4)


def _whole(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.text for piece in pieces)


def _has_error_column(pieces: Sequence[Piece]) -> bool:
    """Whether a bracketed number stands apart from an estimate on its left."""
    readings = (printed.read(piece.text) for piece in pieces[1:])
    return any(a and b and b.is_error and not a.is_error for a, b in pairwise(readings))


def tokens(words: Sequence[Word], space: float) -> list[Word]:
    """The words, with each number joined to its sign, its stars, its ± and its brackets."""
    found: list[Word] = []
    for word in _signed(words, space):
        near = found and word.left - found[-1].right <= space
        if near and word.text[0] in "([" and _takes_error(found[-1].text, word.text):
            word = _join(found.pop(), word)
        found.append(word)
    return found


def _signed(words: Sequence[Word], space: float) -> list[Word]:
    """The words, with each number joined to its sign, its stars and its ±."""
    found: list[Word] = []
    for word in words:
        found.append(_join(found.pop(), word) if found and _joins(found[-1], word, space) else word)
    return found


def _join(first: Word, second: Word) -> Word:
    return Word(f"{first.text} {second.text}", first.left, second.right)


def _joins(last: Word, word: Word, space: float) -> bool:
    gap = word.left - last.right
    if gap > 3 * space or len(last.text) > 60:
        return False
    if _MARK.fullmatch(word.text) or word.text[0] == "±" or word.text == "+/-":
        return printed.is_number(last.text)
    if _SIGN.fullmatch(last.text) or last.text.endswith(("±", "+/-")):
        return printed.is_number(word.text)
    if last.text.endswith(("e-", "e+")):  # A tibble pads its exponents.
        return word.text.isdecimal()
    if word.text == "." and gap <= space:
        return bool(re.fullmatch(r"0\.0[5-9]\d*", last.text))  # R's mark for p < 0.1.
    if re.fullmatch(r"[(\[]([-−+\d.,;e% ]*|df[ =\d;,]*)", last.text):
        return bool(re.match(r"[-−+=]?\.?\d|=", word.text))
    return (
        gap <= space
        and bool(re.fullmatch(r"[×x]|10\^\S+", word.text))
        and (last.text.endswith(("×", " x")) or (word.text == "×" and printed.is_number(last.text)))
    )


def _takes_error(estimate: str, bracket: str) -> bool:
    before, together = printed.read(estimate), printed.read(f"{estimate} {bracket}")
    return bool(before and together and not before.is_error and re.search(r"\d|\(\.\)", bracket))


def _pieces(words: Sequence[Word], space: float) -> list[Piece]:
    """Runs of close words. Values that stand close together are still apart."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and word.left - runs[-1][-1].right <= space:
            runs[-1].append(word)
        else:
            runs.append([word])
    pieces = []
    for run in runs:
        if all(printed.is_value(word.text) for word in run) and not _is_grouped(run):
            pieces += [Piece((word,)) for word in run]
        else:
            pieces.append(Piece(tuple(run)))
    return pieces


def _is_grouped(run: list[Word]) -> bool:
    """`1 234` may be one number. The columns tell, if it is two."""
    return (
        len(run) > 1
        and printed.is_number(" ".join(word.text for word in run))
        and (run[0].text.lstrip("-−").isdecimal() and len(run[0].text) <= 3)
    )


def _is_data(pieces: Sequence[Piece]) -> bool:
    if _is_text(pieces, in_body=True):
        return False
    numbers = sum(printed.is_number(piece.text) for piece in pieces[1:])
    if len(pieces) == 1:
        return bool(re.search(r"\d[.,]\d", pieces[0].text)) and printed.is_number(pieces[0].text)
    words = sum(not printed.is_value(piece.text) for piece in pieces[1:])
    fractions = any(re.search(r"\.\d", p.text) and printed.is_number(p.text) for p in pieces[1:])
    return numbers > words or (fractions and not re.search(r"\[0\.\d+ 0\.\d+\]$", _whole(pieces)))


def _is_numbering(pieces: Sequence[Piece]) -> bool:
    return all(NUMBERING.fullmatch(piece.text) for piece in pieces[1:] or pieces)


def _is_text(pieces: Sequence[Piece], in_body: bool) -> bool:
    """Whether a line is a caption or a note, whatever gaps it has."""
    text = _whole(pieces)
    if CAPTION.match(pieces[0].text) or notes.is_note(text):
        return not (len(pieces) > 2 and all(printed.is_number(p.text) for p in pieces[1:]))
    return in_body and len(pieces) == 1 and notes.is_prose(text) and not notes.ends_in_number(text)


def _values(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """The pieces after the label. A line that opens with a bracketed number has no label."""
    reading = printed.read(pieces[0].text)
    labelled = not (reading and reading.is_error) or (
        NUMBERING.fullmatch(pieces[0].text)
        and not _is_numbering(pieces)
        and not _all_errors(pieces)
    )
    return pieces[1:] if labelled else pieces


def _all_errors(pieces: Sequence[Piece]) -> bool:
    return all(piece.text[0] in "([" for piece in pieces)


def _columns(split: list[list[Piece]], data: list[int]) -> list[Extent]:
    """Where the columns to the right of the labels start and end.

    They are the stretches that the values cover. Where those do not fit the rows or the header,
    the fullest row gives them.
    """
    data = [index for index in data if not _is_numbering(split[index])] or data
    if not data:
        return []
    header = split[max(data[0] - 5, 0) : data[0]]
    named = max(map(len, header), default=0)
    rows = [list(_values(split[index])) for index in data]
    if named > max(map(len, rows)) + 1 or not named:
        rows += _close_column([split[index][0] for index in data])
    merged = _covered([piece for row in rows for piece in row])
    lefts = [left for left, _ in merged]
    apart = all(len({bisect_right(lefts, p.left) for p in row}) == len(row) for row in rows)
    fullest = max(rows, key=len)
    mostly_full = 2 * sum(len(row) == len(fullest) for row in rows) > len(rows)
    fits = len(merged) == len(fullest) or named > len(merged) or _heads(header, merged)
    if merged and apart and (fits or not mostly_full) and not _is_ragged(split, data):
        return _with_empty_columns(merged, header)
    return [(piece.left, piece.right) for piece in fullest]


def _close_column(stubs: list[Piece]) -> list[list[Piece]]:
    """The column of fractions that stands only one space from every label, if there is one."""
    tails = [stub.words[-1] for stub in stubs if not printed.is_value(stub.text)]
    if not tails or not all("." in word.text and printed.is_number(word.text) for word in tails):
        return []
    return [[Piece((word,))] for word in tails]


def _covered(pieces: list[Piece]) -> list[Extent]:
    merged: list[Extent] = []
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if merged and piece.left < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], piece.right))
        else:
            merged.append((piece.left, piece.right))
    return merged


def _heads(header: list[list[Piece]], columns: list[Extent]) -> bool:
    """Whether some line has a piece of its own over each column."""
    return any(
        len(pieces) >= len(columns)
        and all(len(_under(p, columns)) == 1 for p in pieces[-len(columns) :])
        for pieces in header
    )


def _with_empty_columns(columns: list[Extent], header: list[list[Piece]]) -> list[Extent]:
    """A name over no number still has its column, if every other name has one."""
    for pieces in reversed(header):
        right = [piece for piece in pieces if piece.right > columns[0][0] or piece is not pieces[0]]
        under = [_under(piece, columns) for piece in right]
        if sorted(n for each in under for n in each) == list(range(len(columns))) and all(
            len(each) <= 1 for each in under
        ):
            empty = [(p.left, p.right) for p, each in zip(right, under, strict=True) if not each]
            return sorted(columns + [extent for extent in empty if extent[0] > columns[0][0]])
    return columns


def _under(piece: Piece | Word, columns: Sequence[Extent]) -> range:
    """The columns that a piece overlaps."""
    first = bisect_right(columns, piece.left, key=lambda extent: extent[1])
    return range(first, bisect_left(columns, piece.right, key=lambda extent: extent[0]))


def _nearest(piece: Piece | Word, columns: Sequence[Extent]) -> int:
    """The column that it overlaps most, or else is closest to. A tie goes to the right."""
    under = _under(piece, columns)
    near = range(min(under.stop, len(columns) - 1), max(under.start - 2, -1), -1)
    return max(near, key=lambda n: min(piece.right, columns[n][1]) - max(piece.left, columns[n][0]))


def _is_aligned(values: Sequence[Piece], columns: Sequence[Extent]) -> bool:
    return all(list(_under(piece, columns)) == [place] for place, piece in enumerate(values))


def _peeled(pieces: list[Piece], columns: Sequence[Extent]) -> list[Piece]:
    """Part a long label from the values close behind it, where they stand in free columns."""
    if len(pieces) > len(columns):
        return pieces
    taken = {n for piece in pieces[1:] for n in _under(piece, columns)}
    words = list(pieces[0].words)
    values: list[Piece] = []
    while len(words) > 1 and printed.is_value(words[-1].text):
        under = _under(words[-1], columns)
        if (
            not under
            or under[0] in taken
            or (len(pieces) == 1 and words[-1].text.isdecimal() and len(columns) > 1 and not values)
        ):
            break
        taken.add(under[0])
        values.insert(0, Piece((words.pop(),)))
    rest = []
    for piece in pieces[1:]:
        apart = len(_under(piece, columns)) == len(piece.words) and printed.is_number(piece.text)
        rest += [Piece((word,)) for word in piece.words] if apart else [piece]
    return [Piece(tuple(words)), *values, *rest]


def _is_label(piece: Piece, columns: Sequence[Extent], space: float = 0) -> bool:
    if printed.is_value(piece.text):
        reading = printed.read(piece.text)
        is_error = reading and reading.is_error and not NUMBERING.fullmatch(piece.text)
        return piece.right <= columns[0][0] and not is_error
    start, end = columns[0]
    return piece.right <= start or (
        piece.left < start
        and start - piece.left > max(piece.right - end, 0) + 4 * space + (end - start) * (space > 0)
    )


def _place_values(pieces: list[Piece], columns: Sequence[Extent]) -> list[Box] | None:
    """A full row goes by the order of its pieces, and any other by where they stand."""
    labelled = len(pieces) > len(columns) or _is_label(pieces[0], columns)
    if (
        labelled
        and len(pieces) == len(columns)
        and _all_errors(pieces)
        and printed.is_number(pieces[0].text)
    ):
        labelled = False
    stub, values = (pieces[:1], pieces[1:]) if labelled else ([], pieces)
    while len(values) > len(columns) and not printed.is_number(values[0].text):
        stub, values = [*stub, values[0]], values[1:]
    places = list(range(len(columns)))
    if len(values) != len(columns):
        places = [_nearest(piece, columns) for piece in values]
        sure = all(_stands_in(p, n, columns) for p, n in zip(values, places, strict=True))
        if not sure or any(a >= b for a, b in pairwise(places)):
            return None
        if (
            stub
            and re.search(r"\s\W?\d*[.,]\d+\W*$", _whole(stub))
            and stub[-1].right > columns[0][0]
        ):
            return None
    boxes = [Box(piece.text, place + 1) for piece, place in zip(values, places, strict=True)]
    return ([Box(_whole(stub), 0)] if stub else []) + boxes


def _stands_in(piece: Piece, place: int, columns: Sequence[Extent]) -> bool:
    """Whether a value is clearly nearer to one column than to its neighbours."""
    if not printed.is_number(piece.text):
        return True
    under = _under(piece, columns)
    return len(under) <= 1 or all(
        min(piece.right, columns[n][1]) - max(piece.left, columns[n][0])
        < (piece.right - piece.left) / 3
        for n in under
        if n != place
    )


def _place_words(pieces: list[Piece], columns: Sequence[Extent], space: float) -> list[Box] | None:
    """Place a line of a header. A spanner takes the columns that it is centred over."""
    labelled = len(pieces) > len(columns) or _is_label(pieces[0], columns, space)
    stub, names = (pieces[:1], pieces[1:]) if labelled else ([], pieces)
    while len(names) > len(columns) and names[0].right <= columns[0][0]:
        stub, names = [*stub, names[0]], names[1:]
    if not names and len(stub) == 1 and stub[0].right <= columns[0][0]:
        return None if re.search(r"\.\d|\d \d", stub[0].text) else [Box(stub[0].text, 0)]
    if not names or len(names) > len(columns):
        return None
    boxes = [Box(_whole(stub), 0)] if stub else []
    if len(names) == len(columns):
        return boxes + [Box(piece.text, place + 1) for place, piece in enumerate(names)]
    if len(pieces) == 1 and (
        notes.PANEL.match(pieces[0].text) or notes.may_be_result(pieces[0].text)
    ):
        return None
    ends = {right: place for place, (_, right) in enumerate(columns)}
    if all(piece.right in ends and len(_under(piece, columns)) == 1 for piece in names):
        return boxes + [Box(piece.text, ends[piece.right] + 1) for piece in names]
    free = 0
    for index, piece in enumerate(names):
        limit = len(columns) - (len(names) - index - 1)
        if names[index + 1 :]:
            limit = min(limit, max(_under(names[index + 1], columns).start, free + 1))
        first, last = _centred(piece, columns, free, limit)
        boxes.append(Box(piece.text, first + 1, last - first + 1))
        free = last + 1
    return boxes


def _centred(piece: Piece, columns: Sequence[Extent], free: int, limit: int) -> tuple[int, int]:
    """The widest run of the free columns that has the piece about its middle."""
    near = min(max(_nearest(piece, columns), free), limit - 1)
    middle = (piece.left + piece.right) / 2
    pitch = (columns[-1][1] - columns[0][0]) / len(columns)
    under = _under(piece, columns)
    runs = [
        (first, last)
        for first in range(max(free, near - 12), near + 1)
        for last in range(near, min(limit, near + 13))
        if abs((columns[first][0] + columns[last][1]) / 2 - middle) <= pitch / 3
        and (first == free or last - first < max(len(under), 2))
    ]
    fallback = (min(max(under.start, free), near), max(min(under.stop, limit) - 1, near))
    return max(runs, key=lambda run: run[1] - run[0], default=fallback)


def _names_all(boxes: list[Box] | None, count: int) -> bool:
    return sum(box.column > 0 for box in boxes or ()) == count


def _split_header(pieces: list[Piece], columns: Sequence[Extent], space: float) -> list[Box] | None:
    """Split names that stand one space apart, as R prints them, if each column gets one."""
    if CAPTION.match(_whole(pieces)):
        return None
    texts: dict[int, list[str]] = {}
    for piece in pieces:
        whole = len(_under(piece, columns)) <= 1 and piece.left >= columns[0][0] - 8 * space
        place, closed = 0, False
        for word in piece.words:
            wanted = _nearest(piece if whole else word, columns) + 1
            corner = word is pieces[0].words[0] and word.right < columns[0][0] - 4 * space
            if corner or piece.right <= columns[0][0]:
                wanted = 0
            place = min(max(wanted, place + 1 if closed and not whole else place), len(columns))
            texts.setdefault(place, []).append(word.text)
            closed = (
                place > 0 and word.right == columns[place - 1][1] and not word.text.endswith(".")
            )
    if Counter(place > 0 for place in texts)[True] < len(columns):
        words = [word.text for piece in pieces for word in piece.words]
        if len(words) - len(columns) not in (0, 1):
            return None
        texts = {len(columns) - n: [word] for n, word in enumerate(reversed(words))}
    return [Box(" ".join(words), place) for place, words in sorted(texts.items())]
