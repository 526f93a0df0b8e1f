"""Find the stretches of a sheet that are laid out as tables."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from repro.documents.formats.columns import overlaps
from repro.documents.formats.pdf.captions import Caption
from repro.documents.formats.pdf.drawings import Rect, Rule
from repro.documents.formats.pdf.lines import HEADING_SIZE, TextLine, is_numeric
from repro.documents.formats.pdf.sheets import Sheet
from repro.documents.tables.notes import PANEL

Item = TextLine | Rule

_WIDEST_GAP = 3.2
"""In ems, between the lines of a table that no rules hold together."""
_FURTHEST = 8
"""In ems, between the lines of a table that rules do hold together."""
_NARROWEST_FRAME = 100
"""In points. A shorter rule is under a heading, or in a formula."""
_MOST_ENCLOSED_PROSE = 8
"""So many lines of prose may stand between two rules of one table."""
_NOTE = re.compile(
    r"(notes?|notas?|sources?|significance|signif\.|legend|abbreviations)\b|\*|†|‡|\^\{"
    r"|(\S+ ){0,4}(standard[- ]errors?|t[- ]statistics?|p[- ]values?) .*(parenthes|bracket)",
    re.I,
)
"""Opens a table's note. It is wider than `notes.is_note`, since the line's place confirms it."""


@dataclass(frozen=True, eq=False)
class TableArea:
    """The lines and rules of a table on one sheet, from top to bottom."""

    sheet: Sheet
    items: tuple[Item, ...]
    notes: tuple[TextLine, ...] = ()

    @cached_property
    def lines(self) -> list[TextLine]:
        return [item for item in self.items if isinstance(item, TextLine)]

    @cached_property
    def left(self) -> float:
        return min(item.left for item in self.items)

    @cached_property
    def right(self) -> float:
        return max(item.right for item in self.items)

    @property
    def top(self) -> float:
        return self.items[0].y

    @property
    def bottom(self) -> float:
        return self.items[-1].y

    @cached_property
    def frame(self) -> list[Rule]:
        """The rules that run across the table, and not just under a heading."""
        rules = [item for item in self.items if isinstance(item, Rule)]
        starts: dict[int, float] = {}
        for rule in rules:
            starts[round(rule.right)] = min(rule.left, starts.get(round(rule.right), rule.left))
        whole = (rule for rule in rules if rule.left < starts[round(rule.right)] + 15)
        return [rule for rule in whole if self._is_across(rule)]

    def _is_across(self, rule: Rule) -> bool:
        # Panels that are stacked under one caption may differ in width, so look only nearby.
        near = sorted(self.lines, key=lambda line: abs(line.y - rule.y))[:4]
        return rule.right - rule.left > 0.4 * (self.right - self.left) and all(
            rule.left - line.size < line.left and line.right < rule.right + 2 * line.size
            for line in near
            if line.is_split
        )

    @cached_property
    def vertical_rules(self) -> list[Rect]:
        inside = (rule for rule in self.sheet.vertical_rules if self.left < rule.left < self.right)
        return [rule for rule in inside if rule.top < self.bottom and rule.bottom > self.top]

    def spans(self, item: Item) -> bool:
        """Say whether an item stands at least partly over or under the table."""
        return overlaps(item, self)


@dataclass(frozen=True)
class _Search:
    """The state of a search for the tables of one sheet."""

    items: list[Item]
    """All lines and rules, from top to bottom."""
    barriers: set[Item]
    """Captions, headings and the tables that have been found. No table grows past one."""
    framed: set[Item]
    """What stands with rows of numbers between two rules of one length, and so in a table."""
    text_size: float


def find_bodies(sheet: Sheet, captions: list[Caption], text_size: float) -> list[TableArea]:
    """Find the tables of a sheet.

    Grow a body from each line of numbers, and then from each rule that is left.
    """
    items: list[Item] = sorted([*sheet.lines, *sheet.rules], key=lambda item: item.y)
    places = {item: place for place, item in enumerate(items)}
    barriers: set[Item] = {line for caption in captions for line in caption.lines}
    largest = max([text_size, *(line.size for line in sheet.lines if len(line.pieces) > 2)])
    barriers |= {
        line for line in sheet.lines if line.size > HEADING_SIZE * largest and not line.is_split
    }
    search = _Search(items, barriers, _framed(items, barriers), text_size)
    seeds: list[Item] = [line for line in sheet.lines if line.is_split and line.has_values]
    seeds.sort(key=lambda line: (line not in search.framed, line.left - line.right))
    if any(caption.of_table for caption in captions):  # A table of words alone.
        seeds += [rule for rule in sheet.rules if rule.right - rule.left > 8 * text_size]
    bodies = []
    tried: set[Item] = set()
    for seed in seeds:
        if seed in tried or seed in barriers:
            continue
        grown = _without_neighbours(_grow(search, places[seed]), search.framed)
        tried.update(grown)
        if body := _trimmed(TableArea(sheet, tuple(grown))):
            barriers.update(body.items)
            bodies.append(body)
    bodies.sort(key=lambda body: median(line.order for line in body.lines))
    return [TableArea(sheet, b.items, _notes(b, barriers, text_size)) for b in bodies]


def _framed(items: list[Item], barriers: set[Item]) -> set[Item]:
    """Collect the bands between two like rules that have rows of numbers and little prose."""
    framed: set[Item] = set()
    rules = [(n, item) for n, item in enumerate(items) if isinstance(item, Rule)]
    rules = [(n, rule) for n, rule in rules if rule.right - rule.left > _NARROWEST_FRAME]
    for index, (start, top) in enumerate(rules):
        end = next((n for n, rule in rules[index + 1 :] if rule.is_like(top)), start)
        band = [item for item in items[start : end + 1] if overlaps(item, top)]
        lines = [item for item in band if isinstance(item, TextLine)]
        rows = sum(line.has_values and line.is_split for line in lines)
        wide = 0.4 * (top.right - top.left)
        prose = sum(line.is_prose and line.right - line.left > wide for line in lines)
        fits = all(
            top.left - 2 * n.size < n.left and n.right < top.right + 2 * n.size for n in lines
        )
        if rows > prose and fits and barriers.isdisjoint(lines):
            framed.update(band)
    return framed


def _grow(search: _Search, start: int) -> list[Item]:
    """Collect what stands over and under an item, up to a caption, a paragraph or a wide gap."""
    items, seed = search.items, search.items[start]
    size = seed.size if isinstance(seed, TextLine) else search.text_size
    extent = Rule(seed.left, seed.right, seed.y)
    taken = {start}
    for _ in range(3):  # What is taken in may be wider, and so reach more.
        for step in (-1, 1):
            beside = _in_line(items, start, step, extent, _FURTHEST * size)
            found = (items[place] for place in sorted(taken))
            rules = [item for item in found if isinstance(item, Rule)]
            count = _reach(search, seed, [items[place] for place in beside], rules, size)
            taken.update(beside[:count])
        grown = [items[place] for place in sorted(taken)]
        wide = [item for item in grown if isinstance(item, Rule) or item.is_split]
        wide += _typeset_among(grown, items[min(taken) : max(taken) + 4])
        extent = Rule(min(item.left for item in wide), max(item.right for item in wide), seed.y)
    return grown


def _in_line(items: list[Item], start: int, step: int, extent: Rule, gap: float) -> list[int]:
    """List the places of the items over or under an extent, up to the first wide gap."""
    places, y = [], extent.y
    for place in range(start + step, len(items) if step == 1 else -1, step):
        if abs(items[place].y - y) > gap:
            break
        if overlaps(items[place], extent):
            places.append(place)
            y = items[place].y
    return places


def _typeset_among(grown: list[Item], level: list[Item]) -> list[TextLine]:
    """List the wrapped ends of labels, which are set just before their rows' numbers."""
    rows = {item.order: item for item in grown if isinstance(item, TextLine) and item.has_values}
    lines = (item for item in level if isinstance(item, TextLine) and not item.is_prose)
    pairs = ((line, rows.get(line.order + 1)) for line in lines)
    return [line for line, row in pairs if row and 0 <= line.y - row.y < 4 * row.size]


def _without_neighbours(items: list[Item], framed: set[Item]) -> list[Item]:
    """Drop what was typeset elsewhere and stands beside the table, as the page's other column."""
    runs: list[list[TextLine]] = []
    for line in sorted((i for i in items if isinstance(i, TextLine)), key=lambda line: line.order):
        if not runs or line.order > runs[-1][-1].order + 2:
            runs.append([])
        runs[-1].append(line)
    if not runs:
        return items
    main = max(runs, key=lambda run: sum(len(line.pieces) for line in run if line.is_split))
    frame = [rule for rule in items if rule in framed and any(overlaps(rule, n) for n in main[:3])]
    left, right = min(item.left for item in main + frame), max(item.right for item in main + frame)
    return [item for item in items if left <= (item.left + item.right) / 2 <= right]


def _reach(search: _Search, seed: Item, ahead: list[Item], rules: list[Rule], size: float) -> int:
    """Count the items ahead that belong to the table, and add the rules among them to `rules`."""
    last_y, own_y, count = seed.y, seed.y, 0
    while count < len(ahead) and ahead[count] not in search.barriers:
        item, step = ahead[count], 1
        is_far = abs(item.y - last_y) > _WIDEST_GAP * size
        is_framed = item in search.framed and isinstance(item, TextLine)
        if not is_framed and (is_far or _is_paragraph(item, seed, size)):
            step = _enclosed(ahead[count:], last_y, rules, search.barriers, size)
            if not step:
                break
            item = ahead[count + step - 1]
        if isinstance(item, Rule):
            rules.append(item)
        elif abs(item.size - size) < 0.03 * size or isinstance(seed, Rule) or is_framed:
            own_y = item.y
        elif abs(item.y - own_y) > 2.5 * size and not PANEL.match(item.text):
            passed = any(min(item.y, own_y) < rule.y < max(item.y, own_y) for rule in rules)
            if passed and not _is_ruled_off(ahead[count:], rules):
                break  # Other type, well past a rule: this is the plot next to the table.
        last_y, count = item.y, count + step
    return count


def _is_ruled_off(ahead: list[Item], rules: list[Rule]) -> bool:
    """Say whether one of the table's rules follows within a few lines."""
    return any(isinstance(item, Rule) and any(map(item.is_like, rules[:1])) for item in ahead[:6])


def _is_paragraph(item: Item, seed: Item, size: float) -> bool:
    """Say whether an item is prose, other than a panel's title or a long label of a row."""
    if isinstance(item, Rule) or not item.is_prose or PANEL.match(item.text):
        return False
    return item.size != size or item.right - item.left > 0.35 * (seed.right - seed.left)


def _enclosed(
    ahead: list[Item], y: float, rules: list[Rule], barriers: set[Item], size: float
) -> int:
    """Count the items up to the table's next rule or row, or return 0 if none is near."""
    prose, width = 0, max((rule.right - rule.left for rule in rules), default=0)
    for count, item in enumerate(ahead, 1):
        gap = abs(item.y - y) / size
        if item in barriers or prose > _MOST_ENCLOSED_PROSE or gap > _FURTHEST:
            break
        if isinstance(item, Rule):
            if any(map(item.is_like, rules)):
                return count
        elif item.is_prose:
            if rules and item.right - item.left > width + size:
                break
            prose += item.right - item.left > 0.5 * width  # A narrower line is a cell's.
        elif item.is_split and item.has_values and prose <= 2 and gap < (2 if prose else 6):
            return count
        y = item.y
    return 0


def _trimmed(body: TableArea) -> TableArea | None:
    """Return the body without the loose lines at its ends, or None if it is no table."""
    body = _without_notes(_without_box(body))
    rows = [line for line in body.lines if _is_row(line, body)]
    # One row is a table between two rules, or as the end of the table on the page before.
    is_first = len(rows) == 1 and all(rows[0].y <= line.y for line in body.sheet.lines)
    if len(rows) < 2 and not (rows and (len(body.frame) >= 2 or is_first)):
        return None
    solid = {*rows, *body.frame}
    ends = [place for place, item in enumerate(body.items) if item in solid]
    first, last = _first_item(body, ends[0]), _last_item(body, ends[-1], rows)
    trimmed = TableArea(body.sheet, body.items[first : last + 1])
    return trimmed if trimmed.lines else None


def _without_box(body: TableArea) -> TableArea:
    """Drop a box of text or code that stands just over a table with rules of another length."""
    items = body.items
    rules = [(place, item) for place, item in enumerate(items) if isinstance(item, Rule)]
    for (_, top), (end, bottom), (start, own) in zip(rules, rules[1:], rules[2:], strict=False):
        over = [item for item in items[:end] if isinstance(item, TextLine)]
        if any(line.has_values for line in over) or 2 * sum(n.is_split for n in over) > len(over):
            break
        is_boxed = over and top.is_like(bottom) and start == end + 1
        if is_boxed and not own.is_like(top) and own in body.frame:
            return TableArea(body.sheet, items[start:])
    return body


def _first_item(body: TableArea, first: int) -> int:
    """Go up from the first row or rule, over a panel's title and headings with no rule above."""
    is_open = isinstance(body.items[first], TextLine)
    while first and isinstance(line := body.items[first - 1], TextLine):
        gap = (body.items[first].y - line.y) / line.size
        is_heading = is_open and line.left > body.left + 3 * line.size and not line.is_prose
        if not (gap < 2.5 if PANEL.match(line.text) else gap < 1.6 and is_heading):
            break
        first -= 1
    return first


def _last_item(body: TableArea, last: int, rows: list[TextLine]) -> int:
    """Move from the last row or rule back to the closing rule, or on over a wrapped label."""
    items = body.items
    if len(body.frame) > 1 and items[last] in rows:
        closing = items.index(body.frame[-1])
        after = [item for item in items[closing:] if isinstance(item, TextLine)]
        goes_on = after[0] in rows and len(after[0].pieces) > 2
        if not (goes_on or any(line in rows and line.has_values for line in after)):
            last = closing
    # The end of a wrapped label stands under the last row, but was typeset before its numbers.
    latest = max((row.order for row in rows if row in items[: last + 1][-3:]), default=-1)
    for item in items[last + 1 :]:
        if isinstance(item, Rule) or not latest - 4 <= item.order < latest:
            break
        last += 1
    return last


def _without_notes(body: TableArea) -> TableArea:
    """End a body at the text under its last numbers and rule, which a shade may enclose too."""
    results = [line.y for line in body.lines if line.has_values and _has_results(line)]
    closing = next((rule.y for rule in body.frame if results and rule.y > results[-1]), math.inf)
    under = [line for line in body.lines if line.y > closing]
    for line in under:
        is_loose = not any(other.is_split for other in under if other.y < line.y + 3 * line.size)
        if (
            not line.is_split
            and not PANEL.match(line.text)
            and (_NOTE.match(line.text) or is_loose)
        ):
            return TableArea(body.sheet, tuple(item for item in body.items if item.y < line.y))
    return body


def _has_results(line: TextLine) -> bool:
    numbers = [piece.text for piece in line.pieces if is_numeric(piece.text)]
    is_full = len(numbers) > 1 and 3 * len(numbers) > len(line.pieces)
    return is_full or any(re.search(r"\d[.,]\d", number) for number in numbers)


def _is_row(line: TextLine, body: TableArea) -> bool:
    if re.match(r"notes?:|\*", line.text, re.I):
        return False
    return line.is_split or (line.has_values and line.left > body.left + 2 * line.size)


def _notes(body: TableArea, barriers: set[Item], text_size: float) -> tuple[TextLine, ...]:
    """Return the lines under a table that start as notes do, or are set in small type."""
    below = sorted(
        (line for line in body.sheet.lines if line.y > body.bottom and body.spans(line)),
        key=lambda line: line.y,
    )
    notes: list[TextLine] = []
    y = body.bottom
    for line in below:
        gap = (line.y - y) / line.size
        goes_on = notes and gap < 1.6 and abs(line.size - notes[-1].size) < 0.3
        is_small = line.size < 0.93 * text_size and gap < (2 if notes else 2.6)
        if line in barriers or not (goes_on or is_small or (_NOTE.match(line.text) and gap < 3.5)):
            break
        notes.append(line)
        y = line.y
    return tuple(notes)
