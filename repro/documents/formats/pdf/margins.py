"""Find what a page carries in its margins: page numbers, running heads and line numbers."""

import math
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from repro.documents.formats.pdf.captions import caption_start
from repro.documents.formats.pdf.lines import TextLine
from repro.documents.formats.pdf.sheets import Sheet

_FEWEST_LINE_NUMBERS = 12
"""A shorter run of counting numbers on a page is not taken for line numbers."""
_SPARSE_STEPS = {2, 3, 5, 10}
"""The steps between line numbers, where not every line has one."""
_PAGE_NUMBER = re.compile(
    r"(page )?[-–— ]*([A-Z]{1,2}[-–.]?)?(\d{1,4}|[ivxl]+)[-–— ]*((of|/) ?\d+)?", re.I
)
"""A page's number: `12`, `xii`, `A-3`, `- 12 -` or `Page 12 of 30`."""


def without_margins(sheets: list[Sheet]) -> tuple[list[Sheet], dict[Sheet, list[TextLine]]]:
    """Return the sheets without their margins, and the lines that were taken from each."""
    sheets = [_without_line_numbers(sheet) for sheet in sheets]
    edges = {sheet: _edge_lines(sheet) for sheet in sheets}
    seen = Counter(key for lines in edges.values() for key in {_key(line) for line in lines})
    cleared, taken = [], {}
    for sheet in sheets:
        margin = [
            line
            for line in edges[sheet]
            if _PAGE_NUMBER.fullmatch(line.text)
            or (seen[_key(line)] >= 2 and _is_running_head(line, sheet))
        ]
        lines = [line for line in sheet.lines if line not in margin]
        rules = [
            rule
            for rule in sheet.rules
            if not any(
                abs(rule.y - line.y) < line.size and not _PAGE_NUMBER.fullmatch(line.text)
                for line in margin
            )
        ]
        cleared.append(replace(sheet, lines=lines, rules=rules))
        taken[cleared[-1]] = margin
    return cleared, taken


def _key(line: TextLine) -> tuple[str, int]:
    """Return what a running head keeps from page to page: its words and its height."""
    return re.sub(r"\d+", "", line.text).strip(), round(line.y)


def _edge_lines(sheet: Sheet) -> list[TextLine]:
    """List the first and the last printed line, if white space sets them off from the rest."""
    found: list[TextLine] = []
    for direction in (1, -1):
        lines = sorted(sheet.lines, key=lambda line: direction * line.y)
        edge = [line for line in lines if abs(line.y - lines[0].y) < 2]
        rest = lines[len(edge) :]
        if not rest or abs(rest[0].y - edge[0].y) > 1.6 * edge[0].size:
            found += [line for line in edge if line not in found]
    return found


def _is_running_head(line: TextLine, sheet: Sheet) -> bool:
    """Say whether a line that recurs at a page's edge is a margin.

    The caption and the header that a long table repeats on each page are not.
    """
    is_first = all(other.y > line.y - 2 for other in sheet.lines)
    beyond = any(rule.y < line.y if is_first else rule.y > line.y for rule in sheet.rules)
    is_row = len(line.pieces) > 3 or (line.has_values and re.search(r"\d[.,]\d", line.text))
    return not (beyond or is_row or caption_start(line))


def _without_line_numbers(sheet: Sheet) -> Sheet:
    """Drop the numbers that count the lines of a manuscript under review, on either side."""
    prose = [line for line in sheet.lines if line.is_prose]
    left = min((line.left for line in prose), default=-math.inf)
    right = max((line.right for line in prose), default=math.inf)
    counted = []
    for line in sheet.lines:
        for end in {0, len(line.words) - 1}:
            word = line.words[end]
            if word.text.isdecimal() and len(word.text) < 6 and word in line.pieces:
                rest = replace(line, words=line.words[:end] + line.words[end + 1 :])
                if not (rest.has_values if rest.words else left < word.left < right):
                    counted.append((int(word.text), line, rest))
    steps = [(a, b) for a, b in pairwise(counted) if b[0] == a[0] + 1]
    bare = {line: rest for step in steps for _, line, rest in step}
    is_text = [not rest.words or rest.is_prose for rest in bare.values()]
    if len(bare) < _FEWEST_LINE_NUMBERS or 2 * sum(is_text) < len(is_text):
        bare = _sparse_line_numbers(counted, prose)
    if not bare:
        return sheet
    lines = (bare.get(line, line) for line in sheet.lines)
    return replace(sheet, lines=[line for line in lines if line.words])


def _sparse_line_numbers(
    counted: list[tuple[int, TextLine, TextLine]], prose: list[TextLine]
) -> dict[TextLine, TextLine]:
    """Return the lines without the numbers that count every third or fifth, left of the text."""
    numbered = {line for _, line, _ in counted}
    margin = min((line.left for line in prose if line not in numbered), default=-math.inf)
    outside = [
        (number, line, rest)
        for number, line, rest in counted
        if line.words[0].text == str(number) and line.words[0].right < margin
    ]
    steps = {b[0] - a[0] for a, b in pairwise(outside)}
    is_regular = len(steps) == 1 and steps <= _SPARSE_STEPS and not outside[0][0] % min(steps)
    is_text = not any(rest.words and rest.is_split for _, _, rest in outside)
    return {line: rest for _, line, rest in outside} if is_regular and is_text else {}
