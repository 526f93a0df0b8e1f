"""Give each table its caption, and put together the parts of a table that goes on."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, pairwise

from repro.documents.formats.columns import overlaps, shared_width
from repro.documents.formats.pdf.bodies import TableArea, find_bodies
from repro.documents.formats.pdf.captions import Caption, find_captions
from repro.documents.formats.pdf.drawings import Rect, Rule
from repro.documents.formats.pdf.lines import HEADING_SIZE, TextLine, is_numeric
from repro.documents.formats.pdf.sheets import Sheet

_MOST_DESCRIPTION_LINES = 25
"""So many lines may stand between a caption and the table below it."""
_FURTHEST_CAPTION = 6
"""In ems: the widest gap that may lie between a caption and its table."""
_STRAY = "the row {!r} stands next to the table, but could not be placed in it"
_PICTURE = "a picture stands in the table or just under it, and may be a part of it"
_FRACTION = re.compile(r"[(\[]?[-−–]?\d*\.\d+[%*)\]]*(\^\{.*\})?")
_GOES_ON = re.compile(r"continu(ed|es)", re.I)


@dataclass(eq=False)
class Float:
    """One table of the paper. It has no bodies if it was printed as a picture."""

    page: int
    captions: list[Caption] = field(default_factory=list)
    bodies: list[TableArea] = field(default_factory=list)
    description: list[TextLine] = field(default_factory=list)
    """The paragraph that some journals put between a caption and its table."""
    unread: list[str] = field(default_factory=list)
    """A message for each thing that seems to be more of it, but is in none of its bodies."""


@dataclass(frozen=True)
class _Link:
    """A caption that could be a body's."""

    caption: Caption
    body: TableArea
    is_above: bool
    distance: float
    between: list[TextLine]


def text_size(sheets: list[Sheet]) -> float:
    """Return the size of the type that most of the running text is set in."""
    sizes: Counter[float] = Counter()
    lines = [line for sheet in sheets for line in sheet.lines]
    for line in [line for line in lines if line.is_prose] or lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def find_floats(sheets: list[Sheet]) -> list[Float]:
    """Find the tables of a paper, in the order of its pages, with those that cannot be read."""
    captions = {sheet: find_captions(sheet) for sheet in sheets}
    figure_pages = {s.page for s in sheets if not all(c.of_table for c in captions[s])}
    floats = _with_bodies(captions, figure_pages)
    bodies = [(table, body) for table in floats for body in table.bodies]
    placed = {line for _, body in bodies for line in body.lines}
    for table, body in bodies:
        if body.sheet.page not in figure_pages:
            table.unread += [_STRAY.format(n.text) for n in _strays(body) if n not in placed]
            table.unread += [_PICTURE] if _has_picture(body) else []
    floats += _without_bodies(floats, captions)
    known = figure_pages.union(t.page for t in floats).union(b.sheet.page for _, b in bodies)
    floats += [Float(s.page) for s in sheets if s.page not in known and _hides_table(s)]
    return sorted(floats, key=lambda table: table.page)


def _with_bodies(captions: dict[Sheet, list[Caption]], figure_pages: set[int]) -> list[Float]:
    """Make a table of each body that has a table's caption, or is surely a table without one."""
    size = text_size(list(captions))
    bodies = {sheet: find_bodies(sheet, own, size) for sheet, own in captions.items()}
    links = _choose([link for s in captions for link in _links(captions[s], bodies[s])])
    floats: list[Float] = []
    for body in chain.from_iterable(bodies.values()):
        link = links.get(body)
        if link and not link.caption.of_table:
            continue
        if not link and body.sheet.page in figure_pages and _may_be_plot(body):
            continue
        if not (floats and _continues(floats[-1], body, link)):
            if not link and not _stands_alone(body):
                continue
            floats.append(Float(body.sheet.page))
        floats[-1].bodies.append(body)
        if link:
            floats[-1].captions.append(link.caption)
            floats[-1].description += link.between
    return floats


def _hides_table(sheet: Sheet) -> bool:
    """Say whether a scanned page has a table's rules, and much ink that its text layer lacks."""
    rules = sum(rule.right - rule.left > 100 for rule in sheet.rules)
    return sheet.is_scan and rules >= 2 and len(sheet.marks) > 20


def _strays(body: TableArea) -> list[TextLine]:
    """List the lines just over and under a body that look like its rows."""
    reach = _FURTHEST_CAPTION * body.lines[0].size
    return [
        line
        for line in _over_and_under(body)
        if body.top - reach < line.y < body.bottom + reach
        and line.is_split
        and line not in body.notes
        and sum(bool(_FRACTION.fullmatch(piece.text)) for piece in line.pieces) > 1
    ]


def _has_picture(body: TableArea) -> bool:
    """Say whether a picture stands in a body or just under it, where a panel of it could be."""
    reach = _FURTHEST_CAPTION * body.lines[0].size
    return any(
        body.top < picture.top < body.bottom + reach
        and picture.height > reach / 3
        and 2 * shared_width(picture, body) > body.right - body.left
        and not any(picture.holds(line.right, line.y) for line in body.lines)
        for picture in body.sheet.pictures
    )


def _without_bodies(floats: list[Float], captions: dict[Sheet, list[Caption]]) -> list[Float]:
    """List the tables, and the continued pages of tables, that have a caption and no body."""
    used = {caption for table in floats for caption in table.captions}
    numbers = {caption.number for caption in used}
    pages = {body.sheet.page for table in floats for body in table.bodies}
    found = []
    for sheet, on_sheet in captions.items():
        for caption in on_sheet:
            is_new = caption.number not in numbers and (caption.text or sheet.shapes)
            goes_on = caption.is_continuation and sheet.page not in pages
            if caption.of_table and (is_new or goes_on):
                numbers.add(caption.number)
                found.append(Float(sheet.page, [caption]))
    return found


def _links(captions: list[Caption], bodies: list[TableArea]) -> list[_Link]:
    """Link each body to the captions over and under it, if nothing else is nearer."""
    links = []
    for body in bodies:
        others = [other for other in bodies if other is not body and overlaps(other, body)]
        for caption in captions:
            first, last = caption.lines[0], caption.lines[-1]
            if not any(map(body.spans, caption.lines)) and _has_own(caption, bodies):
                continue
            if _is_beside(caption, body):
                links.append(_Link(caption, body, True, 3, []))
                continue
            is_above = first.y < body.top
            top, bottom = (last.y, body.top) if is_above else (body.bottom, first.y)
            between = [
                line
                for line in body.sheet.lines
                if top < line.y < bottom and body.spans(line) and line not in body.notes
            ]
            if (
                not _in_one_column(caption, body)
                or any(top < other.top < bottom for other in others)
                or any(c.lines[0] in between for c in captions)
                or len(between) > (_MOST_DESCRIPTION_LINES if is_above and caption.of_table else 3)
            ):
                continue
            notes = [] if is_above else body.notes
            heights = sorted([top, bottom, *(line.y for line in [*between, *notes])])
            widest = max(b - a for a, b in pairwise(heights)) / first.size
            if widest < _FURTHEST_CAPTION:
                distance = widest + 2 * min(len(between), 2)
                links.append(_Link(caption, body, is_above, distance, between))
    return links


def _has_own(caption: Caption, bodies: list[TableArea]) -> bool:
    """Say whether a body stands directly over or under a caption."""
    first, last = caption.lines[0], caption.lines[-1]
    reach = _FURTHEST_CAPTION * first.size
    near = (
        body for body in bodies if first.y - reach / 2 < body.bottom and body.top < last.y + reach
    )
    return any(body.spans(line) for body in near for line in caption.lines)


def _is_beside(caption: Caption, body: TableArea) -> bool:
    """Say whether a caption stands in the margin, level with the top of a table."""
    first = caption.lines[0]
    gap = max(body.left - max(line.right for line in caption.lines), first.left - body.right)
    return abs(first.y - body.top) < 2 * first.size and 0 < gap < 15 * first.size


def _in_one_column(caption: Caption, body: TableArea) -> bool:
    """Say whether a caption and a body are in the same column of the page.

    A short caption at the margin may miss a narrow table, but a paragraph spans both.
    """
    start = caption.lines[0]
    return any(body.spans(line) for line in caption.lines) or any(
        line.is_prose and overlaps(line, start) and body.spans(line) for line in body.sheet.lines
    )


def _choose(links: list[_Link]) -> dict[TableArea, _Link]:
    """Pair captions and bodies: first where there is no choice, then as this paper's habit is."""
    chosen: dict[TableArea, _Link] = {}
    choices = Counter(link.caption for link in links)
    sure = [link for link in links if choices[link.caption] == 1 and link.caption.of_table]
    habit_is_above = 2 * sum(link.is_above for link in sure) >= len(sure)

    def rank(link: _Link) -> tuple[bool, float]:
        unusual = link.is_above != (habit_is_above and link.caption.of_table)
        penalty = (2 if unusual else 0) + (0 if choices[link.caption] == 1 else 2)
        return not link.caption.of_table and choices[link.caption] > 0, link.distance + penalty

    used: set[Caption] = set()
    for link in sorted(links, key=rank):
        if link.body not in chosen and link.caption not in used:
            chosen[link.body] = link
            used.add(link.caption)
    return chosen


def _continues(last: Float, body: TableArea, link: _Link | None) -> bool:
    """Say whether a body is a further panel or a further page of the table before it."""
    before = last.bodies[-1]
    if link and last.captions:
        same = link.caption.number == last.captions[0].number
        again = link.caption.is_continuation or link.caption.text in ("", last.captions[0].text)
        return same and again and body.sheet.page <= before.sheet.page + 3
    if body.sheet is before.sheet and abs(body.top - before.top) < 2 * body.lines[0].size:
        # Panels side by side, under a caption that reaches over both.
        caption = link.caption if link else next(iter(last.captions), None)
        return caption is not None and all(
            any(map(each.spans, caption.lines)) for each in (before, body)
        )
    if (link and link.is_above) or _is_finished(last, body, link):
        return False
    after = [n for n in _over_and_under(before) if n.y > before.bottom and n not in before.notes]
    follows = _follows_below if body.sheet is before.sheet else _follows_overleaf
    return follows(before, body, after)


def _is_finished(table: Float, body: TableArea, link: _Link | None) -> bool:
    """Say whether a table has ended with a caption, or with a rule that `body` does not take up."""
    last = table.bodies[-1]
    if isinstance(last.items[-1], Rule):
        is_related = table.captions or link or body.lines[0].text == last.lines[0].text
        if not (body.frame and is_related):
            return True
    captions = (line for caption in table.captions for line in caption.lines)
    return any(line in last.sheet.lines and line.y > last.bottom for line in captions)


def _follows_below(before: TableArea, body: TableArea, after: list[TextLine]) -> bool:
    """Say whether a body stands close under another, with no paragraph or heading between."""
    size = before.lines[0].size
    between = [line for line in after if line.y < body.top]
    gap = body.top - max([before.bottom, *(line.y for line in before.notes)])
    is_set_off = any(line.is_prose or line.size > HEADING_SIZE * size for line in between)
    return overlaps(before, body) and 0 < gap < 6 * size and len(between) < 3 and not is_set_off


def _follows_overleaf(before: TableArea, body: TableArea, after: list[TextLine]) -> bool:
    """Say whether one body ends its page and the other starts the next."""
    size = before.lines[0].size
    over = [line for line in _over_and_under(body) if line.y < body.top]
    return (
        body.sheet.page == before.sheet.page + 1
        and all(_GOES_ON.search(line.text) or line.size < 0.95 * size for line in after)
        and all(_GOES_ON.search(line.text) for line in over)
    )


def _over_and_under(body: TableArea) -> list[TextLine]:
    return [line for line in body.sheet.lines if body.spans(line)]


def _may_be_plot(body: TableArea) -> bool:
    """Say whether a body may be a plot: few of its lines are a label with numbers."""
    rows = [line for line in body.lines if line.is_split and line.has_values]
    return 4 * sum(not is_numeric(line.pieces[0].text) for line in rows) < len(body.lines)


def _stands_alone(body: TableArea) -> bool:
    """Say whether a body with no caption is surely a table, and no plot, formula or list."""
    rows = [line for line in body.lines if line.is_split and line.has_values]
    area = Rect(body.left, body.top, body.right, body.bottom)
    if sum(area.holds(m.left, m.top) and m.width > 2 for m in body.sheet.marks) > 3 * len(rows):
        return False
    return len(body.frame) >= 2 and len(rows) >= 2 and 3 * len(rows) >= len(body.lines)
