"""Read tables of padded columns under a line of headings.

R and pandas print frames and matrices so, and R, statsmodels and SAS their estimates. Such programs
leave a blank strip between any two columns, from the headings down to the last row.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from repro.documents.formats.console.columns import (
    GLUE,
    Column,
    columns_of,
    is_value,
    labelled,
    words_of,
)
from repro.documents.formats.console.parts import Found, Frame, Output, Row, statistics
from repro.documents.formats.plain.delimited import RULE

_TYPES = re.compile(r"(?: *<[\w\[\],]{2,12}>)+")
"""The line of types under the headings of a tibble or a data.table: `<dbl> <chr>`."""
_PAIR = re.compile(r"(?:[^\d\s]|[A-Za-z]\d) ?(?::|(?<![<>])=) +[-<.]* ?\d")
"""A named number, which shows a line to be no heading: `AIC: 161.3`."""
_SPLIT_NUMBER = re.compile(r"(?<=[<>]) (?=[\d.])|(?<=\de[-+]) (?=\d)|(?<=[\d*.]) (?=\([\d.e-]+\))")
"""A space inside a value: `< 2e-16`, a tibble's `1.2e- 5`, or `0.35 (0.02)`."""
_ELLIPSIS = re.compile(r"(?: *(?:\.{2,3}|…|---))+")
"""The line that stands for rows that were left out."""
_FRACTION = re.compile(r"(?<!\S)-?\d*\.\d+(?:e[-+]?\d+)?(?!\S| ?%)")
_MOST_HEADING_LINES = 3
_TRIAL_ROWS = 4
_STARS_WIDTH = 4
_NARROWEST_SCREEN = 60


@dataclass(frozen=True)
class _Header:
    """The lines above a table's body."""

    lines: list[str]
    """The headings, of which the last line is the main one."""
    below: str
    """A line of types, or the names that pandas gives to the row labels."""
    end: int
    stacked: bool
    """Whether a heading's words stand above each other, and not a spanner above its columns."""


def read_frame(output: Output, at: int) -> Found | None:
    """Read the table whose headings start at a line, with the parts into which it was wrapped."""
    for count in range(1, _MOST_HEADING_LINES + 1):
        header = _header(output, at, count)
        if header is None:
            return None
        trial = _body(output, header, _TRIAL_ROWS)
        if trial and _columns(output, header, trial):
            return _whole_frame(output, header)
    return None


def _header(output: Output, at: int, count: int) -> _Header | None:
    """Take `count` lines as headings, or return None if the last of them cannot be one."""
    end = at + count
    line = output.line(end - 1)
    if not line or _PAIR.search(line) or RULE.fullmatch(line) or line.endswith(":"):
        return None
    if count > 1 and output.lines[at][0] != " " and "  " not in output.lines[at]:
        return None  # A title.
    lines = [text.removesuffix("\\").rstrip() for text in output.lines[at:end]]
    below = output.line(end)
    if _TYPES.fullmatch(below) or _names_index(line, below, output.line(end + 1)):
        return _Header(lines, below, end + 1, stacked=False)
    gap = RULE.fullmatch(below) or (not below and "  " in line.strip())
    return _Header(lines, "", end + bool(gap), stacked=bool(gap))


def _names_index(headings: str, line: str, row: str) -> bool:
    """Say whether a line names the row labels, as pandas does under the headings."""
    if not line or line[0] == " " or len(row) < len(headings.rstrip("\\ ")) - 1:
        return False
    first = next((word for word in words_of(headings) if word.left), None)
    return first is not None and len(line) < first.left and not is_value(line.split()[0])


def _glued(line: str) -> str:
    return _SPLIT_NUMBER.sub(GLUE, line)


def _body(output: Output, header: _Header, most: int) -> list[int]:
    """List the lines that are rows under a header, up to `most` of them."""
    headings = words_of(max(header.lines[-1], header.below, key=len))
    ends = {word.right for word in headings}
    rows: list[int] = []
    for index in range(header.end, len(output.lines)):
        line = output.lines[index]
        if rows and _ELLIPSIS.fullmatch(line) and line != "---":
            continue
        if len(rows) == most or not _is_row(line, header, ends, is_first=not rows):
            break
        rows.append(index)
    return rows


def _is_row(line: str, header: _Header, ends: set[int], is_first: bool) -> bool:
    """Say whether a line is a row under a header whose words stop at `ends`.

    It is if its values stop where headings do, or if it is as wide and has values under them.
    """
    main = header.lines[-1]
    words = words_of(_glued(line))
    if not words or not ends or RULE.fullmatch(line):
        return False
    indent = len(main) - len(main.lstrip())
    values = [word for word in words if word.right > indent and word.left and is_value(word.text)]
    if indent and words[0].text.rstrip(":").isdecimal() and words[0].right <= indent:
        return len(line) <= max(ends) + _STARS_WIDTH or bool(values) or bool(header.below)
    if not values:
        return False
    if all(word.right in ends for word in values):
        return True
    if _PAIR.search(line) or (is_first and not indent and "  " not in main):
        return False
    is_sentence = "  " not in line.strip() and 2 * len(values) < len(words) - 1
    return not is_sentence and (values[-1].right in ends or not _wraps(line, header))


def _wraps(line: str, header: _Header) -> bool:
    """Say whether a line has the headings of further columns, and so is no row."""
    first = words_of(header.lines[-1])[0]
    words = words_of(line)
    has_label = words[0].right <= first.right
    return not has_label and not all(is_value(word.text) or "*" in word.text for word in words)


def _columns(output: Output, header: _Header, rows: Sequence[int]) -> list[Column] | None:
    """Cut a header and its rows into columns, or return None if they do not make a table."""
    body = [_glued(output.lines[index]) for index in rows]
    main = header.lines[-1]
    is_types = bool(_TYPES.fullmatch(header.below))
    columns = columns_of(main, header.below, body, names_index=not is_types)
    if columns is None or (not header.below and _is_data(main, columns)):
        return None
    return _with_upper_headings(columns, header)


def _is_data(line: str, columns: Sequence[Column]) -> bool:
    """Say whether the line that was taken for headings is a row like those under it."""
    numeric = [column for column in columns if column.holds_values]
    if not numeric or not all(is_value(column.heading[-1]) for column in numeric):
        return bool(line[0] != " " and _FRACTION.search(line))
    if len(numeric) == len(columns):  # A named vector has one row.
        return len(columns[0].cells) > 1 or bool(_FRACTION.search(line))
    return bool(columns[0].heading[-1]) and not columns[0].heading[-1].isidentifier()


def _with_upper_headings(columns: list[Column], header: _Header) -> list[Column] | None:
    """Add the lines of headings above the main one. Return None if they are only a title."""
    first = next((column for column in columns if column.holds_values), columns[-1])
    lowest = [column.heading for column in columns if column.holds_values]
    spans = not header.stacked and (len(set(lowest)) < len(lowest) or bool(header.below))
    for line in reversed(header.lines[:-1]):
        texts = [""] * len(columns)
        for word in words_of(line):
            place = max(range(len(columns)), key=lambda n: columns[n].overlap(word))
            texts[place] = f"{texts[place]} {word.text}".strip()
        if _FRACTION.search(line) or words_of(line)[-1].right < first.left - 2:
            return None
        if spans or all(is_value(heading[-1]) for heading in lowest):
            texts = _spread(texts, columns.index(first))
            headings = [(text, *c.heading) for text, c in zip(texts, columns, strict=True)]
        elif header.stacked and _is_over_columns(line, columns):
            pairs = zip(texts, columns, strict=True)
            headings = [(f"{text} {column.heading[-1]}".strip(),) for text, column in pairs]
        else:
            return None
        columns = [replace(c, heading=h) for c, h in zip(columns, headings, strict=True)]
    return columns


def _spread(texts: list[str], first: int) -> list[str]:
    """Repeat each spanner over the columns to its right that have none, from column `first` on."""
    spread = [""] * first + [texts[first] or " ".join(texts[:first]).strip()]
    for text in texts[first + 1 :]:
        spread.append(text or spread[-1])
    return spread


def _is_over_columns(line: str, columns: Sequence[Column]) -> bool:
    """Say whether a line's words stand over single columns, as a centred title's do not."""
    pieces = list(re.finditer(r"\S+(?: \S+)*", line))
    edges = [column.right for column in columns]
    flush = any(piece.end() in edges for piece in pieces)
    return len(pieces) > 1 or (flush and len(pieces[0][0].split()) < 3)


def _whole_frame(output: Output, header: _Header) -> Found | None:
    rows = _body(output, header, len(output.lines))
    columns = _columns(output, header, rows)
    if columns is None:  # A later row spoils the columns, so it belongs to something else.
        rows = rows[:_TRIAL_ROWS]
        columns = _columns(output, header, rows) or []
    end = rows[-1] + 1
    if all(column.holds_values and column.heading[-1] for column in columns) and _is_vector(columns):
        return Found(end, [_vector(columns, output.numbers[rows[0]])])
    while further := _further_columns(output, header, rows, end, columns):
        end, more = further
        columns += more
    frame = labelled(columns, [output.numbers[index] for index in rows])
    return Found(end, [frame] if frame.headings else [])


def _is_vector(columns: Sequence[Column]) -> bool:
    """Say whether there is one row, or only a row of errors under it."""
    return all(cell.startswith("(") for column in columns for cell in column.cells[1:])


def _vector(columns: Sequence[Column], line: int) -> Frame:
    return statistics([Row(each.heading, [" ".join(each.cells)], line) for each in columns])


def _further_columns(
    output: Output, header: _Header, rows: list[int], at: int, columns: Sequence[Column]
) -> tuple[int, list[Column]] | None:
    """Read the next part of a frame too wide for the screen, which repeats the row labels.

    Return the index of the line after it, and its columns.
    """
    at += not output.line(at)
    if not output.line(at).startswith(" ") or header.stacked:
        return None
    start = at + len(header.lines) + bool(header.below)
    moved = [index - rows[0] + start for index in rows]
    stub = [column for column in columns if column.is_index]
    width = max((column.right for column in stub), default=0)
    pairs = zip(rows, moved, strict=True)
    if not width or any(output.line(a)[:width] != output.line(b)[:width] for a, b in pairs):
        return None
    lines = [output.line(at + n).removesuffix("\\").rstrip() for n in range(len(header.lines))]
    below = output.line(start - 1) if header.below else ""
    more = all(lines) and _columns(output, _Header(lines, below, start, False), moved)
    known = {column.heading for column in columns}
    more = [column for column in more or () if not column.is_index]
    is_new = more and not any(column.heading in known for column in more)
    is_wide = len(header.lines[-1]) + len(lines[-1]) > _NARROWEST_SCREEN
    return (moved[-1] + 1, more) if is_new and is_wide else None
