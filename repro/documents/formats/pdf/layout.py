"""Lay the rows of a table out as a grid: first the columns of the body, then the headings."""

import re
from dataclasses import replace
from itertools import pairwise

from repro.documents.formats.columns import Extent, under
from repro.documents.formats.pdf.bodies import TableArea
from repro.documents.formats.pdf.drawings import Rule
from repro.documents.formats.pdf.gutters import between, column_extents, find_gutters
from repro.documents.formats.pdf.rows import CellRow, CellText, body_rows
from repro.documents.formats.pdf.spans import choose_spans
from repro.documents.tables.grid import Box, GridRow
from repro.documents.tables.labels import NUMBERING
from repro.documents.tables.notes import PANEL

_MOST_HEADER_ROWS = 5


def table_rows(bodies: list[TableArea]) -> tuple[tuple[GridRow, ...], int]:
    """Lay out a table that may have several panels and go on over several pages.

    Returns its rows, and how many of them a rule marks as the header, or 0 if none does.
    """
    rows: list[CellRow] = []
    for part, body in enumerate(bodies):
        first = bodies[0]
        # Two parts of one width differ only by their pages' margins.
        is_as_wide = abs(body.right - body.left - (first.right - first.left)) < 2
        more = body_rows(body, part, first.left - body.left if is_as_wide else 0)
        if rows and more and more[0].page != rows[-1].page:
            more = _without_repeated_header(more, rows)
        rows += more
    laid = tuple(row for tabular in _tabulars(rows) for row in _laid_out(tabular))
    return laid, _ruled_header_length(rows)


def _without_repeated_header(more: list[CellRow], rows: list[CellRow]) -> list[CellRow]:
    header = [row.texts for row in rows[: max(_header_length(rows), 1)]]
    return more[len(header) :] if [row.texts for row in more[: len(header)]] == header else more


def _is_data(row: CellRow) -> bool:
    values = [piece.text for piece in row.pieces[1:] or row.pieces if piece.is_numeric]
    return bool(values) and not all(map(NUMBERING.fullmatch, values))


def _has_fractions(rows: list[CellRow]) -> bool:
    return any(re.search(r"\.\d", text) for row in rows for text in row.texts)


def _header_length(rows: list[CellRow]) -> int:
    """Count the rows above the first result. Years and other whole numbers may be headings."""
    first = next((n for n, row in enumerate(rows) if _is_data(row)), 0)
    for index, row in enumerate(rows[first : first + 3], first):
        if "(1) (2) (3)" in " ".join(row.texts):
            return index + 1
    ruled = next((n for n, row in enumerate(rows[:6]) if row.over and n > first), 0)
    has_rule = (
        len(rows) > 1 and len(rows[0].pieces) > 1 and any(r.over for r in rows[1 : first + 1])
    )
    is_header = 0 < ruled <= first + 2 and not has_rule and not _has_fractions(rows[:ruled])
    return max(ruled if is_header else first, _ruled_header_length(rows))


def _ruled_header_length(rows: list[CellRow]) -> int:
    """Count the rows between a table's top rule and its next, if they hold no labelled result."""
    count = next((n for n, row in enumerate(rows[: _MOST_HEADER_ROWS + 1]) if n and row.over), 0)
    if not (count and rows[0].over and len(rows[0].pieces) > 1) or _has_fractions(rows[:count]):
        return 0
    left = min(row.pieces[0].left for row in rows)
    labelled = [row for row in rows[1:count] if row.pieces[0].left < left + 2 * row.pieces[0].size]
    return 0 if any(map(_is_data, labelled)) or not _is_data(rows[count]) else count


def _tabulars(rows: list[CellRow]) -> list[list[CellRow]]:
    """Cut where one ruled tabular ends and another, with columns of its own, starts."""
    cuts = [0]
    last: Rule | None = None
    for index, row in enumerate(rows):
        if not row.over:
            continue
        start = index
        while start > cuts[-1] and len(rows[start - 1].pieces) == 1 and index - start < 3:
            start -= 1  # The title of a panel belongs to the tabular under it.
        if _opens_tabular(rows, start, index, last) and _has_results(rows[cuts[-1] : start]):
            cuts.append(next((n for n in range(start, index) if rows[n].over), index))
        last = row.over[-1]
    return [rows[a:b] for a, b in pairwise([*cuts, len(rows)]) if a < b]


def _has_results(rows: list[CellRow]) -> bool:
    data = [row for row in rows[_header_length(rows) :] if _is_data(row)]
    return len(data) > 1 or _has_fractions(data)


def _opens_tabular(rows: list[CellRow], start: int, index: int, last: Rule | None) -> bool:
    """Say whether the rule over the row at `index` is a top rule.

    It is if it has another length than the `last` rule, or if it follows a closing rule, from the
    row at `start` on, and has headings under it.
    """
    row, rule = rows[index], rows[index].over[-1]
    closing = next(each.over[0] for each in rows[start:] if each.over)
    is_apart = abs(rule.y - closing.y) > 0.5 * row.pieces[0].size
    is_other = last is not None and not rule.is_like(last, tolerance=4)
    if is_other and rows[index - 1].page == row.page:
        return True
    ahead = next((each for each in rows[index:] if len(each.pieces) > 1), row)
    return (is_other or is_apart) and not _is_data(ahead)


def _laid_out(rows: list[CellRow]) -> list[GridRow]:
    """Place the cells of one tabular in columns, from its last row up."""
    count = _header_length(rows)
    parts = _columns(rows[:count], rows[count:])
    laid: list[GridRow] = []
    below: list[str] = []
    for index, row in reversed(list(enumerate(rows))):
        columns = parts.get(row.part, [])
        if _is_title(row, columns, in_header=index < count):
            boxes = [Box(row.pieces[0].text, 0, max(len(columns), 1))]
        elif len(row.pieces) > len(columns):
            boxes = []
        else:
            is_header = index < count or not any(piece.is_numeric for piece in row.pieces)
            goes_on = 0 < index < count and _goes_on(rows[index - 1], row, columns)
            repeats = is_header and len(set(below)) < len(below) and not goes_on
            spans = choose_spans(row, columns, is_header, widen=repeats)
            placed = zip(row.pieces, spans, strict=True)
            boxes = [Box(piece.text, span.start, len(span)) for piece, span in placed]
            below = [box.text for box in boxes] if is_header else []
        unsplit = [Box(" ".join(row.texts), 0)]
        laid.append(
            GridRow(tuple(boxes or unsplit), row.page, bool(row.over), not boxes, opens=index == 0)
        )
    return laid[::-1]


def _goes_on(above: CellRow, row: CellRow, columns: list[Extent]) -> bool:
    """Say whether a row only continues headings of single columns in the row above."""
    narrow = [span for piece in above.pieces if len(span := under(piece, columns)) == 1]
    return not (row.over or row.under) and all(under(p, columns) in narrow for p in row.pieces)


def _is_title(row: CellRow, columns: list[Extent], in_header: bool) -> bool:
    """Say whether a row is one title, of a panel or a note, and no label of some columns."""
    piece = row.pieces[0]
    if len(row.pieces) > 1 or piece.is_numeric:
        return False
    span = under(piece, columns)
    if PANEL.match(piece.text) or (0 in span and len(span) > 1) or len(columns) < 2:
        return True
    off_centre = piece.left + piece.right - columns[0].left - columns[-1].right
    is_centred = len(columns) > 3 and abs(off_centre) < 2 * piece.size and bool(row.over)
    return not in_header and (len(span) != 1 or is_centred)


def _columns(header: list[CellRow], body: list[CellRow]) -> dict[int, list[Extent]]:
    """Find the columns of a tabular, for each of the parts in which it is printed.

    A part on another page may set its columns elsewhere. If it has fewer, all parts share theirs.
    The pieces of each row that turn out to share a column are joined.
    """
    body = [row for row in body if len(row.pieces) > 1 or row.pieces[0].is_numeric]
    parts: dict[int, tuple[list[CellRow], list[CellRow]]] = {
        row.part: ([], []) for row in header + body
    }
    for side, rows in enumerate((header, body)):
        for row in rows:
            parts[row.part][side].append(row)
    gutters = {part: find_gutters(*rows) for part, rows in parts.items()}
    is_shared = len({len(each) for each in gutters.values()}) > 1
    if is_shared:
        gutters = dict.fromkeys(parts, find_gutters(header, body))
    crowded = [row for row in header if len(row.pieces) > len(gutters[row.part]) + 1]
    for row in crowded + body:
        row.pieces = _one_a_column(row.pieces, gutters[row.part])
    if is_shared:
        return dict.fromkeys(parts, column_extents(gutters[min(parts)], header, body))
    return {part: column_extents(gutters[part], *rows) for part, rows in parts.items()}


def _one_a_column(pieces: list[CellText], gutters: list[float]) -> list[CellText]:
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
