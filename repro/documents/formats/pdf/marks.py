"""Put back into the text the minus signs and underscores that were drawn as lines."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from repro.documents.formats.pdf.drawings import Rect
from repro.documents.formats.pdf.lines import Span

_MOST_MARKS = 5_000
"""A page with more is a plot."""
_LARGEST_TYPE = 24


def with_drawn_signs(spans: list[Span], marks: list[Rect]) -> tuple[list[Span], list[Rect]]:
    """Add to the spans each mark that is a sign; return them, and the marks clear of all text."""
    if not marks or len(marks) > _MOST_MARKS:
        return spans, []
    by_height = sorted(range(len(spans)), key=lambda n: spans[n].y)
    heights = [spans[n].y for n in by_height]
    signs: dict[int, Span] = {}
    loose = []
    for mark in marks:
        y = (mark.top + mark.bottom) / 2
        near = by_height[bisect_left(heights, y - 3) : bisect_right(heights, y + _LARGEST_TYPE)]
        level = [n for n in near if -0.25 < (spans[n].y - y) / spans[n].size < 0.85]
        if any(_covers(spans[n], mark) for n in level):
            continue
        after = [n for n in level if spans[n].left > mark.left]
        index = min(after, key=lambda n: spans[n].left, default=None)
        if index is not None and (sign := _sign(mark, spans[index])):
            span = spans[index]
            signs[index] = replace(
                span, text=sign, left=mark.left - 0.1 * span.size, right=span.left
            )
        elif 6 * mark.width > mark.height:  # A narrower one is a piece of a vertical rule.
            loose.append(mark)
    joined: list[Span] = []
    for index, span in enumerate(spans):
        joined += [signs[index], replace(span, spaced=False)] if index in signs else [span]
    return joined, loose


def _covers(span: Span, mark: Rect) -> bool:
    shared = min(span.right, mark.right) - max(span.left, mark.left)
    return shared > 0.5 * min(mark.width, span.right - span.left)


def _sign(mark: Rect, span: Span) -> str:
    """Return the sign that a mark is, if it is a short level line just before a span."""
    is_line = mark.height < 0.25 * span.size and mark.width > 1.5 * mark.height
    if not (is_line and 0.15 < mark.width / span.size < 1.1):
        return ""
    gap, rise = (span.left - mark.right) / span.size, (span.y - mark.bottom) / span.size
    if rise < 0.08:
        return "_" if gap < 0.2 else ""
    is_number = span.text.lstrip(".$€£")[:1].isdigit()
    return "−" if is_number and gap < 0.6 and rise < 0.5 else ""
