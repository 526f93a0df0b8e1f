"""Attach the cells of a row to columns, and find how many columns each heading spans.

A PDF keeps exact positions, so a heading is centred over its columns, starts where they start, or
has a rule under it that is as long as they are.
"""

from itertools import pairwise

from repro.documents.formats.columns import Extent, overlaps, shared_width, under
from repro.documents.formats.pdf.rows import CellRow, CellText

_WIDEST_SPAN = 24
"""The most columns that one heading may span."""
# The cost of a span is how far its cell is off its centre, in ems, with these added.
_COLUMN_COST, _WIDENING_GAIN = 0.05, 0.25
"""For each column that it takes. The gain is taken off where headings are likely to span."""
_MISSED_COST = 5
"""For each column that the cell stands over and the span leaves out."""
_RULED_COST = -100
"""Replaces the cost of the span that a rule under the heading marks, which therefore wins."""


def choose_spans(row: CellRow, columns: list[Extent], is_header: bool, widen: bool) -> list[range]:
    """Choose the columns of each cell of a row, which has no more cells than there are columns.

    With `widen`, wider spans are favoured, as for headings over repeated labels.
    """
    touched = [
        under(piece, columns) if is_header else _mostly_under(piece, columns)
        for piece in row.pieces
    ]
    single = [span for span in touched if len(span) == 1]
    if len(set(single)) == len(touched) and not (is_header and (widen or row.under)):
        return single
    if widen and not row.under and _are_flush_left(row, touched, columns):
        starts = [span.start for span in touched]
        return [range(a, b if a else 1) for a, b in pairwise([*starts, len(columns)])]
    likely_to_span = is_header and (widen or len(single) < len(touched))
    return _best_centred(row, columns, _COLUMN_COST - (_WIDENING_GAIN if likely_to_span else 0))


def _best_centred(row: CellRow, columns: list[Extent], column_cost: float) -> list[range]:
    """Find the cheapest spans that do not overlap, by dynamic programming over the cells.

    `best` holds the cheapest choice so far for each next free column.
    """
    best: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}
    for index, piece in enumerate(row.pieces):
        limit = len(columns) - (len(row.pieces) - index - 1)
        choices: dict[int, tuple[float, list[range]]] = {}
        for span, misfit in _choices(piece, row, columns, range(min(best), limit)):
            cost, spans = min((best[n] for n in best if n <= span.start), key=lambda c: c[0])
            cost += misfit + column_cost * len(span)
            if span.stop not in choices or cost < choices[span.stop][0]:
                choices[span.stop] = cost, [*spans, span]
        best = choices
    return min(best.values(), key=lambda choice: choice[0])[1]


def _mostly_under(piece: CellText, columns: list[Extent]) -> range:
    """Return a cell's columns, without one that only a number's stars or sign reach into."""
    touched = under(piece, columns)
    most = [
        n for n in touched if shared_width(piece, columns[n]) > 0.75 * (piece.right - piece.left)
    ]
    return range(most[0], most[0] + 1) if piece.is_numeric and len(most) == 1 else touched


def _are_flush_left(row: CellRow, touched: list[range], columns: list[Extent]) -> bool:
    """Say whether each heading starts where a column does, and so reaches to the next heading."""
    starts = [span.start for span in touched if span]
    return len(set(starts)) == len(touched) and all(
        abs(piece.left - columns[start].left) < 0.1 * piece.size
        for piece, start in zip(row.pieces, starts, strict=True)
    )


def _choices(
    piece: CellText, row: CellRow, columns: list[Extent], free: range
) -> list[tuple[range, float]]:
    """List the spans that a cell could have, each with how badly it fits."""
    middle = (piece.left + piece.right) / 2
    near = min(free, key=lambda n: abs((columns[n].left + columns[n].right) / 2 - middle))
    touched = under(piece, columns)
    is_stub = piece is row.pieces[0] and piece.left < columns[0].right
    ruled = _ruled_columns(piece, row, columns)
    choices = []
    for first in range(max(free.start, near - _WIDEST_SPAN // 2), near + 1):
        for last in range(max(first, near - 1), min(free.stop, first + _WIDEST_SPAN)):
            span = range(first, last + 1)
            centre = (columns[first].left + columns[last].right) / 2
            misfit = abs(centre - middle) / piece.size
            if len(span) == 1 and touched == span:
                misfit = min(misfit, 0.5)  # It may be set flush left or right.
            misfit += _MISSED_COST * sum(n not in span for n in touched)
            if list(span) == ruled:
                misfit = _RULED_COST
            elif first == 0:
                misfit = 10 * last if is_stub else misfit + 5
            choices.append((span, misfit))
    return choices


def _ruled_columns(piece: CellText, row: CellRow, columns: list[Extent]) -> list[int]:
    """List the columns of the rule under a heading, if the rule is that heading's alone."""
    for rule in row.under:
        if [other for other in row.pieces if overlaps(other, rule)] == [piece]:
            middles = ((column.left + column.right) / 2 for column in columns)
            return [n for n, middle in enumerate(middles) if rule.left < middle < rule.right]
    return []
