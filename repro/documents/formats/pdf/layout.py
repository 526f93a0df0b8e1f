"""Find the columns of a table's rows, and how many of them each heading spans.

Unlike text that was typed or copied, a PDF keeps exact positions: the cells of a column overlap,
and a heading is centred over its columns or has a rule under it.
"""

import re
from dataclasses import replace
from itertools import pairwise

from repro.documents.formats.columns import Extent, overlaps
from repro.documents.formats.pdf.bodies import Body
from repro.documents.formats.pdf.drawings import Rule
from repro.documents.formats.pdf.gutters import between, column_extents, find_gutters
from repro.documents.formats.pdf.rows import Piece, Row, body_rows
from repro.documents.tables.grid import Box, GridRow
from repro.documents.tables.labels import NUMBERING
from repro.documents.tables.notes import PANEL

_WIDEST_SPAN = 24
"""The most columns that one heading may span."""
# The cost of a span is how far its cell is off its centre, in ems, with these added.
_COLUMN_COST, _WIDENING_GAIN = 0.05, 0.25
"""For each column that it takes. The gain is taken off where headings are likely to span."""
_MISSED_COST = 5
"""For each column that the cell stands over and the span leaves out."""
_RULED_COST = -100
"""Replaces the cost of the span that a rule under the heading marks, which therefore wins."""


def table_rows(bodies: list[Body]) -> tuple[GridRow, ...]:
    """Lay out a table that may have several panels and go on over several pages."""
    rows: list[Row] = []
    for part, body in enumerate(bodies):
        more = body_rows(
            body, part, bodies[0].left - body.left if _is_as_wide(body, bodies[0]) else 0
        )
        if rows and more and more[0].page != rows[-1].page:
            more = _without_repeated_header(more, rows)
        rows += more
    return tuple(row for tabular in _tabulars(rows) for row in _laid_out(tabular))


def _is_as_wide(body: Body, first: Body) -> bool:
    """Say whether two bodies have one width, and so differ only by their pages' margins."""
    return abs(body.right - body.left - (first.right - first.left)) < 2


def _without_repeated_header(more: list[Row], rows: list[Row]) -> list[Row]:
    header = [row.texts for row in rows[: max(_header_length(rows), 1)]]
    return more[len(header) :] if [row.texts for row in more[: len(header)]] == header else more


def _is_data(row: Row) -> bool:
    values = [piece.text for piece in row.pieces[1:] or row.pieces if piece.is_numeric]
    return bool(values) and not all(map(NUMBERING.fullmatch, values))


def _header_length(rows: list[Row]) -> int:
    """Count the rows above the first result. A ruled-off row of numbers is no result."""
    first = next((n for n, row in enumerate(rows) if _is_data(row)), 0)
    for index, row in enumerate(rows[first : first + 3], first):
        if "(1) (2) (3)" in " ".join(row.texts):
            return index + 1
    ruled = [n for n, row in enumerate(rows[:6]) if row.over and n > first]
    is_whole = ruled and not any(re.search(r"\d\.\d", " ".join(r.texts)) for r in rows[: ruled[0]])
    has_rule = any(row.over for row in rows[1 : first + 1] if len(rows[0].pieces) > 1)
    return ruled[0] if is_whole and not has_rule and ruled[0] <= first + 2 else first


def _tabulars(rows: list[Row]) -> list[list[Row]]:
    """Cut where one ruled tabular ends and another, with columns of its own, starts."""
    cuts = [0]
    last: Rule | None = None
    for index, row in enumerate(rows):
        if not row.over:
            continue
        rule, start = row.over[-1], index
        while start > cuts[-1] and len(rows[start - 1].pieces) == 1 and index - start < 3:
            start -= 1
        closing = [r for each in rows[start : index + 1] for r in each.over]
        is_apart = abs(rule.y - closing[0].y) > 0.5 * row.pieces[0].size
        is_other = last and abs(last.left - rule.left) + abs(last.right - rule.right) > 4
        ahead = next((each for each in rows[index:] if len(each.pieces) > 1), row)
        before = rows[cuts[-1] : start]
        has_data = any(map(_is_data, before[_header_length(before) :]))
        is_new = is_other and index > 0 and rows[index - 1].page == row.page
        if has_data and (is_new or ((is_other or is_apart) and not _is_data(ahead))):
            cuts.append(next((n for n in range(start, index) if rows[n].over), index))
        last = rule
    return [rows[a:b] for a, b in pairwise([*cuts, len(rows)]) if a < b]


def _laid_out(rows: list[Row]) -> list[GridRow]:
    """Place the cells of one tabular in columns, from its last row up."""
    count = _header_length(rows)
    parts = _columns(rows[:count], rows[count:])
    laid: list[GridRow] = []
    below: list[str] = []
    for index, row in reversed(list(enumerate(rows))):
        columns = parts.get(row.part, [])
        if _is_heading(row, columns, in_header=index < count):
            boxes = [Box(row.pieces[0].text, 0, len(columns))]
        elif len(row.pieces) > len(columns):
            boxes = []
        else:
            is_header = index < count or not any(piece.is_numeric for piece in row.pieces)
            goes_on = 0 < index < count and _goes_on(rows[index - 1], row, columns)
            repeats = is_header and len(set(below)) < len(below) and not goes_on
            spans = _spans(row, columns, is_header, widen=repeats)
            placed = zip(row.pieces, spans, strict=True)
            boxes = [Box(piece.text, span.start, len(span)) for piece, span in placed]
            below = [box.text for box in boxes] if is_header else []
        unsplit = [Box(" ".join(row.texts), 0)]
        laid.append(
            GridRow(tuple(boxes or unsplit), row.page, bool(row.over), not boxes, opens=index == 0)
        )
    return laid[::-1]


def _goes_on(above: Row, row: Row, columns: list[Extent]) -> bool:
    """Say whether a row only continues headings of single columns in the row above."""
    narrow = [piece for piece in above.pieces if len(_under(piece, columns)) == 1]
    return not (row.over or row.under) and all(
        any(_under(piece, columns) == _under(each, columns) for each in narrow)
        for piece in row.pieces
    )


def _is_heading(row: Row, columns: list[Extent], in_header: bool) -> bool:
    """Say whether a row is one title, of a panel or a note, and no label of some columns."""
    piece = row.pieces[0]
    if len(row.pieces) > 1 or piece.is_numeric:
        return False
    under = _under(piece, columns)
    if PANEL.match(piece.text) or (0 in under and len(under) > 1) or len(columns) < 2:
        return True
    off_centre = piece.left + piece.right - columns[0].left - columns[-1].right
    is_centred = len(columns) > 3 and abs(off_centre) < 2 * piece.size and bool(row.over)
    return not in_header and (len(under) != 1 or is_centred)


def _under(piece: Piece, columns: list[Extent]) -> list[int]:
    return [n for n, column in enumerate(columns) if overlaps(piece, column)]


def _columns(header: list[Row], body: list[Row]) -> dict[int, list[Extent]]:
    """Find the columns of a tabular, for each of the parts in which it is printed.

    A part on another page may set its columns elsewhere. If it has fewer, all parts share theirs.
    """
    body = [row for row in body if len(row.pieces) > 1 or row.pieces[0].is_numeric]
    parts = {}
    for part in {row.part for row in header + body}:
        own = [row for row in header if row.part == part], [row for row in body if row.part == part]
        parts[part] = find_gutters(*own), *own
    if len({len(gutters) for gutters, _, _ in parts.values()}) > 1:
        parts = dict.fromkeys(parts, (find_gutters(header, body), header, body))
    for gutters, _, rows in parts.values():
        for row in rows:
            row.pieces = _one_a_column(row.pieces, gutters)
    return {part: column_extents(*found) for part, found in parts.items()}


def _one_a_column(pieces: list[Piece], gutters: list[float]) -> list[Piece]:
    """Join the pieces that no gutter parts."""
    cells = pieces[:1]
    for piece in pieces[1:]:
        if between(cells[-1], gutters)[-1] == between(piece, gutters)[0] and not (
            piece.is_numeric and cells[-1].is_numeric
        ):
            cells[-1] = replace(cells[-1], text=f"{cells[-1].text} {piece.text}", right=piece.right)
        else:
            cells.append(piece)
    return cells


def _spans(row: Row, columns: list[Extent], is_header: bool, widen: bool) -> list[range]:
    """Choose the columns of each cell, so that none overlap and all are best centred.

    `best` holds the cheapest choice so far for each next free column. With `widen`, wider spans are
    favoured, as for headings over repeated labels.
    """
    under = [_under(piece, columns) for piece in row.pieces]
    if not is_header:
        under = [_mostly_under(p, each, columns) for p, each in zip(row.pieces, under, strict=True)]
    plain = [each[0] for each in under if len(each) == 1]
    if len(set(plain)) == len(under) and not (is_header and (widen or row.under)):
        return [range(n, n + 1) for n in plain]
    if widen and not row.under and _are_flush_left(row, under, columns):
        starts = [each[0] for each in under]
        return [range(a, b if a else 1) for a, b in pairwise([*starts, len(columns)])]
    likely_to_span = is_header and (widen or len(plain) < len(under))
    best: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}
    for index, piece in enumerate(row.pieces):
        limit = len(columns) - (len(row.pieces) - index - 1)
        choices: dict[int, tuple[float, list[range]]] = {}
        for span, misfit in _choices(piece, row, columns, range(min(best), limit)):
            gain = _WIDENING_GAIN * len(span) if likely_to_span else 0
            cost, spans = min((best[n] for n in best if n <= span.start), key=lambda c: c[0])
            cost += misfit - gain + _COLUMN_COST * len(span)
            if span.stop not in choices or cost < choices[span.stop][0]:
                choices[span.stop] = cost, [*spans, span]
        best = choices
    return min(best.values(), key=lambda choice: choice[0])[1]


def _mostly_under(piece: Piece, under: list[int], columns: list[Extent]) -> list[int]:
    """Narrow a number's columns to the one that holds most of it.

    Its stars or its sign may reach under the next column.
    """
    shares = {
        n: min(piece.right, columns[n].right) - max(piece.left, columns[n].left) for n in under
    }
    most = [n for n in under if shares[n] > 0.75 * (piece.right - piece.left)]
    return most if piece.is_numeric and len(most) == 1 else under


def _are_flush_left(row: Row, under: list[list[int]], columns: list[Extent]) -> bool:
    """Say whether each heading starts where a column does.

    Then it reaches as far as the next one.
    """
    starts = [each[0] for each in under if each]
    return len(set(starts)) == len(under) and all(
        abs(piece.left - columns[start].left) < 0.1 * piece.size
        for piece, start in zip(row.pieces, starts, strict=True)
    )


def _choices(
    piece: Piece, row: Row, columns: list[Extent], free: range
) -> list[tuple[range, float]]:
    """List the spans that a cell could have, each with how badly it fits."""
    middle = (piece.left + piece.right) / 2
    near = min(free, key=lambda n: abs((columns[n].left + columns[n].right) / 2 - middle))
    under = _under(piece, columns)
    is_stub = piece is row.pieces[0] and piece.left < columns[0].right
    ruled = _ruled_columns(piece, row, columns)
    choices = []
    for first in range(max(free.start, near - _WIDEST_SPAN // 2), near + 1):
        for last in range(max(first, near - 1), min(free.stop, first + _WIDEST_SPAN)):
            span = range(first, last + 1)
            centre = (columns[first].left + columns[last].right) / 2
            misfit = abs(centre - middle) / piece.size
            if len(span) == 1 and under == [first]:
                misfit = min(misfit, 0.5)  # It may be set flush left or right.
            misfit += _MISSED_COST * sum(n not in span for n in under)
            if list(span) == ruled:
                misfit = _RULED_COST
            elif first == 0:
                misfit = 10 * last if is_stub else misfit + 5
            choices.append((span, misfit))
    return choices


def _ruled_columns(piece: Piece, row: Row, columns: list[Extent]) -> list[int]:
    """List the columns of the rule under a heading, if the rule is that heading's alone."""
    for rule in row.under:
        if [other for other in row.pieces if overlaps(other, rule)] == [piece]:
            middles = ((column.left + column.right) / 2 for column in columns)
            return [n for n, middle in enumerate(middles) if rule.left < middle < rule.right]
    return []
