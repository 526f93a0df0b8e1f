"""Put back into the text the minus signs and underscores that were drawn as lines."""

from dataclasses import replace

import numpy as np

from repro.documents.formats.pdf.drawings import Rect
from repro.documents.formats.pdf.lines import Span

_BATCH = 100
"""So many marks are compared with all the spans at once."""


def with_drawn_signs(spans: list[Span], marks: list[Rect]) -> tuple[list[Span], list[Rect]]:
    """Add to the spans each mark that is a sign; return them, and the marks clear of all text."""
    if not (marks and spans):
        return spans, marks
    left, right, y, size = np.array([(s.left, s.right, s.y, s.size) for s in spans]).T
    signs: dict[int, Span] = {}
    loose = []
    for start in range(0, len(marks), _BATCH):
        batch = marks[start : start + _BATCH]
        # These arrays have a row for each mark, and a column for each span.
        m_left, m_top, m_right, m_bottom = np.array(batch).T[:, :, None]
        rise = (y - (m_top + m_bottom) / 2) / size
        is_level = (rise > -0.25) & (rise < 0.85)
        shared = np.minimum(right, m_right) - np.maximum(left, m_left)
        is_covered = is_level & (shared > 0.5 * np.minimum(m_right - m_left, right - left))
        is_next = is_level & (left > m_left) & (left - m_right < size)
        following = np.where(is_next.any(1), np.where(is_next, left, np.inf).argmin(1), -1)
        for mark, index, is_hidden in zip(
            batch, following.tolist(), is_covered.any(1), strict=True
        ):
            if is_hidden:
                continue
            if index >= 0 and (sign := _sign(mark, spans[index])):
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


def _sign(mark: Rect, span: Span) -> str:
    """Return the sign that a mark is, if it is a short level line just before a span."""
    is_line = mark.height < 0.25 * span.size and mark.width > 1.5 * mark.height
    if not (is_line and 0.15 < mark.width / span.size < 1.1):
        return ""
    gap, rise = (span.left - mark.right) / span.size, (span.y - mark.bottom) / span.size
    if rise < 0.08:
        return "_" if gap < 0.2 else ""
    return "−" if span.is_number and gap < 0.6 and rise < 0.5 else ""
