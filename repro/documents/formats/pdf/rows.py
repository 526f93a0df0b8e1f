"""Turn the lines of a table into rows of cells.

A printed line is not always a row: a label may wrap, or stand halfway down the rows that it covers.
The order of typesetting tells, because a table is set cell by cell and row by row.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import mode

from repro.documents.formats.columns import overlaps, shared_width
from repro.documents.formats.pdf.bodies import TableArea
from repro.documents.formats.pdf.drawings import Rule
from repro.documents.formats.pdf.lines import TextLine, as_paragraph, is_numeric
from repro.documents.tables.grid import UNNAMED, Word
from repro.documents.tables.notes import PANEL

_LIST_MARK = re.compile(r"(\d{1,2}|[a-zA-Z])\.")
_CONTINUED = re.compile(r".{0,30}\bcontinue[sd]\b.{0,30}", re.I)


@dataclass(frozen=True, eq=False)
class CellText:
    """The text of one cell. `y` is the baseline of its first line, and `low` of its last."""

    text: str
    left: float
    right: float
    y: float
    low: float
    size: float

    @property
    def is_numeric(self) -> bool:
        return is_numeric(self.text) or self.text == UNNAMED


@dataclass(eq=False)
class CellRow:
    """The cells of one row from left to right, and the rules next to it."""

    pieces: list[CellText]
    page: int
    part: int
    """Which of its table's bodies it is in, counted from 0."""
    over: list[Rule] = field(default_factory=list)
    """The rules across the table between this row and the one before."""
    under: list[Rule] = field(default_factory=list)
    """The shorter rules directly under it, which show how far its headings reach."""

    @property
    def texts(self) -> list[str]:
        return [piece.text for piece in self.pieces]


def body_rows(body: TableArea, part: int, shift: float) -> list[CellRow]:
    """List the rows of a body, moved right by `shift`."""
    rules = [item for item in body.items if isinstance(item, Rule)]
    pieces = _level(_unwrapped(_pieces(body, rules), rules), body.left) + _steep_pieces(body)
    pieces += _ink_pieces(body, pieces)
    rows = [CellRow(group, body.sheet.page, part) for group in _by_baseline(pieces)]
    heights = [row.pieces[0].y for row in rows]
    for rule in rules:
        below = sum(y < rule.y for y in heights)
        moved = Rule(rule.left + shift, rule.right + shift, rule.y)
        if rule in body.frame and below < len(rows):
            rows[below].over.append(moved)
        elif rule not in body.frame and below:
            rows[below - 1].under.append(moved)
    for row in rows:
        row.pieces = [replace(p, left=p.left + shift, right=p.right + shift) for p in row.pieces]
    return [row for row in rows if row.texts[1:] or not _CONTINUED.fullmatch(row.texts[0])]


def _pieces(body: TableArea, rules: list[Rule]) -> list[CellText]:
    """List the cells of each line, in the order of typesetting."""
    lines: list[list[CellText]] = []
    starts = Counter(round(piece.left) for line in body.lines for piece in line.pieces)
    for line in sorted(body.lines, key=lambda line: -line.order):
        pieces = [_piece(word, line) for word in _cells(line, body)]
        start = _stretched_from(pieces, lines[-1], rules, body.left) if lines else len(pieces)
        is_aligned = not line.is_justified and starts[round(pieces[-1].left)] > 2
        if line.is_prose and (line.is_justified or len(pieces) < 3) and not is_aligned:
            start = 0
        if stretched := pieces[start:]:
            text = " ".join(piece.text for piece in stretched)
            pieces[start:] = [replace(stretched[0], text=text, right=line.right)]
        lines.append(pieces)
    return [piece for pieces in reversed(lines) for piece in pieces]


def _cells(line: TextLine, body: TableArea) -> list[Word]:
    """Cut a line into cells: at its wide gaps, and wherever a vertical rule crosses it."""
    if PANEL.match(line.text) and all(
        b.left - a.right < 1.2 * line.size for a, b in pairwise(line.pieces)
    ):
        return [Word(line.text, line.left, line.right)]
    y = line.y - 0.3 * line.size
    borders = [rule.left for rule in body.vertical_rules if rule.top < y < rule.bottom]
    starts = {piece.left for piece in line.pieces}
    cells = [line.words[0]]
    for before, word in pairwise(line.words):
        is_ruled = any(before.right - 1 < x < word.left for x in borders)
        is_label = (
            len(cells) == 1 and _LIST_MARK.fullmatch(cells[0].text) and word.text[0].isalpha()
        )
        if is_ruled or (word.left in starts and not is_label):
            cells.append(word)
        else:
            cells[-1] = Word(f"{cells[-1].text} {word.text}", cells[-1].left, word.right)
    return cells


def _ink_pieces(body: TableArea, pieces: list[CellText]) -> list[CellText]:
    """Stand in for the ink in a table that has no text, so that it is not taken for a blank."""
    size = body.lines[0].size
    inside = [
        mark
        for mark in body.sheet.marks
        if body.left <= mark.left
        and mark.right <= body.right
        and body.top - (0 if isinstance(body.items[0], Rule) else size) < mark.top
        and mark.bottom < body.bottom + (0 if isinstance(body.items[-1], Rule) else 0.3 * size)
        and 0.3 * size < mark.height < 1.3 * size
        and mark.width > 0.2 * size
    ]
    found: list[CellText] = []
    for mark in sorted(inside):
        ink = CellText(UNNAMED, mark.left, mark.right, mark.bottom, mark.bottom, size)
        for group in (pieces, found):
            near = [n for n, piece in enumerate(group) if _touches(piece, ink)]
            if near:
                group[near[0]] = _with_ink(group[near[0]], ink)
                break
        else:
            found.append(ink)
    return found


def _touches(piece: CellText, ink: CellText) -> bool:
    is_level = piece.y - 0.6 * piece.size < ink.y < piece.low + 0.4 * piece.size
    return is_level and shared_width(piece, ink) > -0.55 * piece.size


def _with_ink(piece: CellText, ink: CellText) -> CellText:
    text = piece.text if UNNAMED in piece.text else piece.text + UNNAMED
    return replace(
        piece, text=text, left=min(piece.left, ink.left), right=max(piece.right, ink.right)
    )


def _stretched_from(
    pieces: list[CellText], after: list[CellText], rules: list[Rule], left: float
) -> int:
    """Return the index of the first piece that is only a word of a justified cell.

    Justifying pulls such words apart. If there are none, return the number of pieces.
    """
    for start, piece in enumerate(pieces):
        if len(after) == 1 and abs(piece.left - after[0].left) < 0.2 * piece.size:
            gaps = [b.left - a.right for a, b in pairwise(pieces[start:])]
            is_even = gaps and max(gaps) < 1.5 * min(gaps)
            is_words = 2 * sum(each.is_numeric for each in pieces[start:]) < len(gaps) + 1
            goes_on = piece.left > left + 2 * piece.size or not after[0].text[0].isupper()
            if is_even and is_words and goes_on and _is_next_line(piece, after[0], rules):
                return start
    return len(pieces)


def _piece(word: Word, line: TextLine) -> CellText:
    text = word.text
    if UNNAMED in text and re.search("[A-Za-z]", text) and not re.search(r"\d", text):
        text = text.replace(UNNAMED, "□")  # A symbol among words hides no number.
    return CellText(text, word.left, word.right, line.y, line.y, line.size)


def _steep_pieces(body: TableArea) -> list[CellText]:
    """List the headings and the labels that are turned to read upwards."""
    return [
        _piece(line.words[0], line)
        for line in body.sheet.turned
        if body.top < line.y < body.bottom and body.left < line.left < body.right
    ]


def _unwrapped(pieces: list[CellText], rules: list[Rule]) -> list[CellText]:
    """Join the lines of each cell that has several."""
    results = [piece for piece in pieces if piece.is_numeric and piece.text[0] not in "(["]
    found: list[CellText] = []
    start = 0
    while start < len(pieces):
        end = start + 1
        while end < len(pieces) and _is_next_line(pieces[end - 1], pieces[end], rules):
            end += 1
        stack, after = pieces[start:end], pieces[end] if end < len(pieces) else None
        if len(stack) > 1:
            start_of_cell = _wrap_start(stack, found[-1] if found else None, after, results)
            cell = stack[start_of_cell:]
            left, right = min(p.left for p in cell), max(p.right for p in cell)
            text = as_paragraph(piece.text for piece in cell)
            whole = replace(cell[0], text=text, left=left, right=right, low=cell[-1].low)
            stack = [*stack[:start_of_cell], whole]
        found += stack
        start = end
    return found


def _is_next_line(above: CellText, piece: CellText, rules: list[Rule]) -> bool:
    """Say whether a piece may be the next line of the cell above it."""
    return (
        0.5 < (piece.y - above.y) / piece.size < 2.1
        and overlaps(above, piece)
        and not (above.is_numeric and re.search(r"\d[.,]\d|^\W*\d+\W*$", above.text))
        and not (piece.is_numeric and re.search(r"\d\.\d", piece.text))
        and not any(above.y < rule.y < piece.y and overlaps(rule, piece) for rule in rules)
    )


def _wrap_start(
    stack: list[CellText], before: CellText | None, after: CellText | None, results: list[CellText]
) -> int:
    """Return the index at which the last cell starts, in a stack of lines."""
    last = len(stack) - 1
    beside = [p for p in stack if any(abs(r.y - p.y) < 1 and not overlaps(r, p) for r in results)]
    if len(beside) > 1:
        return last
    if after and after.left >= stack[-1].right:
        if after.y > stack[-1].y - 0.25 * after.size:
            return last
        # The cell reaches as far above the next one as it would if it were set at the top or the
        # middle of the row. The lines above that are headings.
        is_level = any(abs(piece.y - after.y) < 1 for piece in stack)
        top = after.y if is_level and not _reads_on(stack, after) else 2 * after.y - stack[-1].y
        return next(n for n, piece in enumerate(stack) if piece.y > top - 0.4 * piece.size)
    return 0 if before and before.right <= stack[0].left and _are_level(before, stack[0]) else last


def _reads_on(stack: list[CellText], after: CellText) -> bool:
    """Say whether the line that is level with the next cell is the middle of a phrase."""
    return any(abs(piece.y - after.y) < 1 and piece.text[0].islower() for piece in stack[1:])


def _are_level(before: CellText, piece: CellText) -> bool:
    return piece.y < before.low + 0.75 * piece.size


def _level(pieces: list[CellText], left: float) -> list[CellText]:
    """Move each label up or down to the numbers that were typeset in one row with it."""
    runs = [[pieces[0]]] if pieces else []
    for before, piece in pairwise(pieces):
        if piece.left >= before.right and _are_level(before, piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    found: list[CellText] = []
    by_height = defaultdict(list)
    for piece in pieces:
        by_height[round(piece.y)].append(piece)
    for run in runs:
        is_stub = run[0].left < left + 3 * run[0].size and run[0].text[0] not in "(["
        values = [piece for piece in (run[1:] if is_stub else run) if piece.is_numeric]
        y = mode(piece.y for piece in values) if values else min(piece.y for piece in run)
        # A number to the left of the row's own line is a label, such as `40%` for three rows.
        values = values[[piece.y for piece in values].index(y) :] if values else []
        for piece in run:
            there = by_height[round(y)] + [other for other in found[-3:] if abs(other.y - y) < 1]
            is_taken = any(overlaps(other, piece) for other in there)
            found.append(piece if piece in values or is_taken else replace(piece, y=y))
    return found


def _by_baseline(pieces: list[CellText]) -> list[list[CellText]]:
    """Group pieces that are about level and not over each other, each group from left to right."""
    levels: list[list[CellText]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if levels and piece.y - levels[-1][0].y < 0.3 * piece.size:
            levels[-1].append(piece)
        else:
            levels.append([piece])
    groups = levels[:1]
    for level in levels[1:]:
        is_near = level[0].y - groups[-1][0].y < 0.8 * level[0].size
        if is_near and not any(overlaps(a, b) for a in level for b in groups[-1]):
            groups[-1] += [replace(piece, y=groups[-1][0].y) for piece in level]
        else:
            groups.append(level)
    return [sorted(group, key=lambda piece: piece.left) for group in groups]
