"""Split one tabular-like environment into rows and boxes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from repro.documents.formats.latex.columns import ColumnType
from repro.documents.formats.latex.siunitx import printed_cell
from repro.documents.formats.latex.source import arguments, newlines
from repro.documents.formats.latex.text import plain
from repro.documents.numbers import is_number
from repro.documents.tables.grid import MAX_SPAN, Box, GridRow, with_picture

_LENGTH = r"\[\s*[-+]?[\d.]*\s*(?:pt|e[mx]|[cm]m|in|bp|\\[a-z]+)\s*\]"
_TOKEN = re.compile(
    rf"(?P<row>(?:\\\\\*?|\\tabularnewline\b|\\cr\b)(?:\s*{_LENGTH})?)"
    r"|(?P<open>\\begin\b|\{)|(?P<close>\\end\b|\})|(?P<cell>&)"
    r"|(?P<rule>\\(?:midrule|bottomrule|hline)\b)|\\."
)
"""The end of a row or a cell, the edge of a group, or an escape that must be passed over."""
_GROUP = r"\s*\{(?:[^{}]|\{[^{}]*\})*\}"
"""An argument in braces, which may hold one more level of them."""
_FULL_RULE = re.compile(
    r"\\(?:(?:top|mid|bottom)rule\b(?:\[[^\]]*\])?|(?:hline|tableline|[tT]hickhline|shline)\b"
    rf"|hdashline\b(?:\[[^\]]*\])?|(?:Xhline|hlineB|hhline){_GROUP}|specialrule(?:{_GROUP}){{3}})"
)
"""A rule across the whole table."""
_BETWEEN_ROWS = re.compile(
    rf"\\(?:cmidrule|cline|cdashline|cmidrules)\s*(?:\[[^\]]*\])?\s*(?:\([^()]*\))?{_GROUP}"
    rf"(?:\[[\d.a-z]*/[\d.a-z]*\])?|\\Xcline(?:{_GROUP}){{2}}|\\addlinespace\b(?:\[[^\]]*\])?"
    rf"|\\(?:noalign|arrayrulecolor(?:\[\w+\])?|label){_GROUP}|\\morecmidrules\b"
    r"|\\end(?:first|last)?(?:head|foot)\b"
)
"""A partial rule, a space or another command that stands between rows and prints no text."""
_LEADING_LENGTH = re.compile(rf"^\s*{_LENGTH}")
_SPAN = re.compile(r"\\(multicolumn|multirow(?:cell)?|SetCell)\b\*?")
PICTURE = re.compile(r"\\(?:includegraphics|includesvg|includepdf|epsfig|epsfbox)\b")
_INNER_SPAN = re.compile(r"cell\{([\d,]+)\}\{([\d,]+)\}\s*=\s*\{([^{}]*)\}")


@lru_cache(maxsize=256)  # `includes` reads a manuscript many times, with most tables unchanged.
def tabular_rows(
    body: str, line: int, spec: str = "", columns: tuple[ColumnType, ...] = ()
) -> tuple[GridRow, ...]:
    """Split the body of a tabular into rows of boxes.

    Args:
        body: What stands between the tabular's arguments and its end.
        line: The line on which that starts.
        spec: The specification of its columns, in which tabularray may declare spans.
        columns: What `read_columns` made of that.
    """
    rows: list[GridRow] = []
    glue = {place: column.glue for place, column in enumerate(columns) if column.glue}
    spans = _declared_spans(spec)
    for sources in _split(body):
        lines = sum(source.count("\n") for source in sources)
        ruled = bool(_FULL_RULE.search(sources[0]))
        for pattern in (_FULL_RULE, _BETWEEN_ROWS, _LEADING_LENGTH):
            sources[0] = pattern.sub(lambda found: newlines(found[0]), sources[0])
        boxes = [
            _spanning(box, spans.get((len(rows) + 1, box.column + 1), {}))
            for box in _boxes(sources, columns)
        ]
        source = "&".join(sources)
        lead = source.count("\n", 0, len(source) - len(source.lstrip()))
        rows.append(GridRow(_glued(boxes, glue), line + lead, ruled))
        line += lines
    return tuple(_raise_upward_spans(rows))


def _boxes(sources: list[str], columns: tuple[ColumnType, ...]) -> Iterator[Box]:
    place = 0
    for source in sources:
        options = columns[place].siunitx if place < len(columns) else None
        box, step = _box(source if options is None else printed_cell(source, options), place)
        yield box
        place += step


def _split(body: str) -> Iterator[list[str]]:
    """Yield the source of each row's cells. Nested groups and environments are left whole."""
    cells, start, depth, carried = [], 0, 0, ""
    for token in _TOKEN.finditer(body):
        if token["open"] or token["close"]:
            depth = depth + 1 if token["open"] else max(depth - 1, 0)
        elif not depth and (token["row"] or token["cell"]):
            cells.append(carried + body[start : token.start()])
            start, carried = token.end(), newlines(token[0])
            if token["row"]:
                yield cells
                cells = []
        elif not depth and token["rule"] and cells:  # A rule ends a row that lacks its `\\`.
            yield [*cells, carried + body[start : token.start()]]
            cells, start, carried = [], token.start(), ""
    yield [*cells, carried + body[start:]]


def _box(source: str, column: int) -> tuple[Box, int]:
    """Return a cell's box, and how many columns further on the next cell is."""
    width = height = step = 1
    for found in _SPAN.finditer(source):
        if found[1] == "SetCell":
            span = _span_keys(arguments(source, found.end(), "[")[0][0])
            width, height = span.get("width", 1), span.get("height", 1)
            continue
        count = re.match(r"\s*-?\d{1,6}", arguments(source, found.end(), "[{")[0][1])
        size = max(-MAX_SPAN, min(int(count[0]) if count else 1, MAX_SPAN)) or 1
        if found[1] != "multicolumn":
            height = size
        elif r"\begin" not in source[: found.start()]:
            width = step = max(size, 1)
    source = re.sub(r"\\multirowcell\s*\{[-\d.]+\}", r"\\makecell", source)
    text = plain(source.strip())
    if "dag" in source and not is_number(text):  # In a label, a dagger is spelt as a star.
        text = re.sub("[†‡]", "*", text)
    box = Box(text, column, width, height)
    return with_picture(box) if PICTURE.search(source) else box, step


def _spanning(box: Box, span: dict[str, int]) -> Box:
    return replace(box, width=span.get("width", 1), height=span.get("height", 1)) if span else box


def _span_keys(keys: str) -> dict[str, int]:
    """Read tabularray's `c=2, r=3` as a width and a height."""
    found = re.findall(r"\b([cr])\s*=\s*(\d{1,3})\b", keys)
    return {"width" if key == "c" else "height": max(int(size), 1) for key, size in found}


def _declared_spans(columns: str) -> dict[tuple[int, int], dict[str, int]]:
    """Read the spans that tabularray declares beside the columns: `cell{1}{2}={c=2}{}`."""
    return {
        (int(row), int(column)): span
        for rows, across, keys in _INNER_SPAN.findall(columns)
        if (span := _span_keys(keys))
        for row in re.findall(r"\d+", rows)[:MAX_SPAN]
        for column in re.findall(r"\d+", across)[:MAX_SPAN]
    }


def _glued(boxes: list[Box], glue: dict[int, str]) -> tuple[Box, ...]:
    """Join the boxes of the columns that have glue between them."""
    kept: list[Box] = []
    for box in boxes:
        if box.column in glue and box.text and kept:
            text = kept[-1].text + glue[box.column] + box.text
            kept[-1] = replace(kept[-1], text=text, width=kept[-1].width + box.width)
        else:
            kept.append(box)
    return tuple(kept)


def _raise_upward_spans(rows: list[GridRow]) -> list[GridRow]:
    r"""Move each `\multirow{-3}` from the last of its rows to the first."""
    for index, row in enumerate(rows):
        for box in [box for box in row.boxes if box.height < 0]:
            top = max(index + box.height + 1, 0)
            if any(other.text and other.column == box.column for other in rows[top].boxes):
                top = index
            for at in (index, top):
                others = [other for other in rows[at].boxes if other.column != box.column]
                others += [replace(box, height=index - top + 1)] if at == top else []
                rows[at] = replace(rows[at], boxes=tuple(sorted(others, key=lambda b: b.column)))
    return rows
