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
    data = [index for index, pieces in enumerate(split) if _is_data(pieces)]
    columns = _columns(split, data, space)
    top = next((index for index in data if not _is_numbering(split[index])), len(lines))
    full = [n for n in data if len(_values(split[n])) == len(columns)]
    placed: list[list[Box] | None] = []
    for index, pieces in enumerate(split):
        near = columns
        if full and _overlap_in(columns, split, full, index):
            nearest = min(
                full[max(bisect_left(full, index) - 1, 0) :][:2], key=lambda n: abs(n - index)
            )
            near = [(piece.left, piece.right) for piece in _values(split[nearest])]
        if not columns or _is_text(pieces, index >= top):
            placed.append(None)
        elif index >= top and any(printed.is_value(p.text) for p in _peeled(pieces, near)):
            placed.append(_place_values(_peeled(pieces, near), near))
        else:
            placed.append(_place_words(pieces, near, space))
    if columns and not any(
        _names_all(boxes, len(columns)) for boxes in placed[: top + 1 if top == 0 else top]
    ):
        for index in range(top - 1, max(top - 4, -1), -1):
            if boxes := _split_header(split[index], columns, space):
                placed[index] = boxes
                break
    return tuple(
        GridRow(tuple(boxes or [Box(_whole(pieces), 0)]), line.line, line.ruled, unsplit=not boxes)
        for line, pieces, boxes in zip(lines, split, placed, strict=True)
    )


def _whole(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.text for piece in pieces)


def tokens(words: Sequence[Word], space: float) -> list[Word]:
    """The words, with each number joined to its sign, its stars, its ± and its brackets."""
    found: list[Word] = []
    for word in words:
        if found and _joins(found[-1], word, space):
            last = found.pop()
            word = Word(f"{last.text} {word.text}", last.left, word.right)
        found.append(word)
    joined: list[Word] = []
    for word in found:
        last = joined[-1] if joined else word
        near = joined and word.left - last.right <= space
        if near and word.text[0] in "([" and _takes_error(last.text, word.text):
            word = Word(f"{last.text} {word.text}", joined.pop().left, word.right)
        joined.append(word)
    return joined


def _joins(last: Word, word: Word, space: float) -> bool:
    gap = word.left - last.right
    if gap > 3 * space or len(last.text) > 60:
        return False
    if _MARK.fullmatch(word.text) or word.text[0] == "±" or word.text == "+/-":
        return printed.is_number(last.text)
    if _SIGN.fullmatch(last.text) or last.text.endswith(("±", "+/-")):
        return printed.is_number(word.text)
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
    if CAPTION.match(text) or notes.is_note(text):
        return not (len(pieces) > 2 and all(printed.is_number(p.text) for p in pieces[1:]))
    return in_body and len(pieces) == 1 and notes.is_prose(text)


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


def _columns(split: list[list[Piece]], data: list[int], space: float) -> list[Extent]:
    """Where the columns to the right of the labels start and end."""
    lines = [split[index] for index in data]
    lines = [pieces for pieces in lines if not _is_numbering(pieces)] or lines
    rows = [list(_values(pieces)) for pieces in lines]
    tails = [pieces[0].words[-1] for pieces in lines if not printed.is_value(pieces[0].text)]
    if tails and all(re.search(r"\d\.\d", w.text) and printed.is_number(w.text) for w in tails):
        named = max((len(pieces) for pieces in split[: data[0]]), default=0)
        if named > max(map(len, rows)) + 1 or not named:
            rows.append(
                [Piece((Word("", min(w.left for w in tails), max(w.right for w in tails)),))]
            )
    if not any(rows):
        return []
    merged: list[Extent] = []
    for piece in sorted((piece for row in rows for piece in row), key=lambda piece: piece.left):
        if merged and piece.left < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], piece.right))
        else:
            merged.append((piece.left, piece.right))
    lefts = [left for left, _ in merged]
    apart = all(len({bisect_right(lefts, p.left) for p in row}) == len(row) for row in rows)
    most = max(map(len, rows))
    header = split[max(data[0] - 4, 0) : data[0] + 1]
    named = max(len(pieces) for pieces in header)
    mostly_full = 2 * sum(len(row) == most for row in rows) > len(rows)
    if apart and (
        len(merged) == most or named >= len(merged) + 1 or not mostly_full or _heads(header, merged)
    ):
        return _with_empty_columns(
            merged, [p for p in header if not _is_data(p) or _is_numbering(p)]
        )
    fullest = next(row for row in rows if len(row) == most)
    return [(piece.left, piece.right) for piece in fullest]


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


def _overlap_in(
    columns: list[Extent], split: list[list[Piece]], full: list[int], index: int
) -> bool:
    """Whether the columns drift, so that the nearest full row places a line better."""
    at = bisect_left(full, index)
    return any(
        list(_under(piece, columns)) != [n]
        for row in full[max(at - 1, 0) : at + 1]
        for n, piece in enumerate(_values(split[row]))
    )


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
    if not names or len(names) > len(columns):
        return None
    boxes = [Box(_whole(stub), 0)] if stub else []
    if len(names) == len(columns):
        return boxes + [Box(piece.text, place + 1) for place, piece in enumerate(names)]
    if len(pieces) == 1 and (
        notes.PANEL.match(pieces[0].text) or notes.may_be_result(pieces[0].text)
    ):
        return None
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
    if len(under) <= 1 and (near, near) in runs and piece.right == columns[near][1]:
        return near, near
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
