"""Read tables of padded columns under a line of headings.

R and pandas print frames and matrices so, and R, statsmodels and SAS their estimates. Such programs
leave a blank strip between any two columns, from the headings down to the last row.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from repro.documents.formats.columns import nearest
from repro.documents.formats.console.columns import (
    GLUE,
    FrameColumn,
    Token,
    columns_of,
    is_value,
    labelled,
    words_of,
)
from repro.documents.formats.console.loose import NUMBER
from repro.documents.formats.console.parts import (
    CommandOutput,
    Frame,
    FrameRow,
    ReaderResult,
    statistics,
)
from repro.documents.formats.plain.delimited import RULE

_TYPES = re.compile(r"(?: *<[\w\[\],]{2,12}>)+")
"""The line of types under the headings of a tibble or a data.table: `<dbl> <chr>`."""
_PAIR = re.compile(
    r"(?:[^\d\s]|[A-Za-z]\d) ?(?<!Unnamed): +[-<.]* ?\d[\d.,]*(?:e[-+]?\d+)?(?![\w/–])"
    r"|(?<![<>])= +[-<.\d]"
)
"""A named number, which shows a line to be no heading: `AIC: 161.3`."""
_SPLIT_VALUE = re.compile(
    r"[<>] (?=[\d.])|(?<=\d) *e[-+] *(?=\d)|(?<=[\d*.]) (?=\([\d.e-]+\))"
    r"|[(\[] *-?[\d.]+, +-?[\d.]+[)\]]"
)
"""A value's part that has spaces: `< 2e-16`, a tibble's `1.2e- 5`, `0.35 (0.02)`, `[0.1, 0.2]`."""
_ELLIPSIS = re.compile(r"(?: *(?:\.{2,3}|…|---))+")
"""The line that stands for rows that were left out."""
_FRACTION = re.compile(r"(?<!\S)-?\d*\.\d+(?:e[-+]?\d+)?(?!\S| ?%)")
_MOST_HEADING_LINES = 3
_TRIAL_ROWS = 4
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


def read_frame(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read the table whose headings start at a line, with the parts into which it was wrapped."""
    for count in range(1, _MOST_HEADING_LINES + 1):
        header = _header(output, at, count)
        if header is None:
            return None
        trial = _body(output, header, _TRIAL_ROWS)
        columns = _columns(output, header, trial) if trial else None
        if columns and (columns[0].is_count or any(each.holds_values for each in columns)):
            return _whole_frame(output, header)
    return None


def _header(output: CommandOutput, at: int, count: int) -> _Header | None:
    """Take `count` lines as headings, or return None if the last of them cannot be one."""
    end = at + count
    line = output.line(end - 1)
    if not line.strip("\\ ") or _PAIR.search(line) or RULE.fullmatch(line) or line.endswith(":"):
        return None
    if count > 1 and output.lines[at][0] != " " and "  " not in output.lines[at]:
        return None  # A title.
    lines = [text.removesuffix("\\").rstrip() for text in output.lines[at:end]]
    below = output.line(end)
    if _TYPES.fullmatch(below) or _names_index(line, below, output.line(end + 1)):
        return _Header(lines, below, end + 1, stacked=False)
    gap = RULE.fullmatch(below) or (not below and "  " in line.strip())
    if gap and (": " in line or below.endswith("-+")):
        return None  # `Covariance Type: nonrobust`, or the top of a box.
    return _Header(lines, "", end + bool(gap), stacked=bool(gap))


def _names_index(headings: str, line: str, row: str) -> bool:
    """Say whether a line names the row labels, as pandas does under the headings."""
    if not line or line[0] == " " or len(row) < len(headings.rstrip("\\ ")) - 1:
        return False
    first = next((word for word in words_of(headings) if word.left), None)
    return first is not None and len(line) < first.left and not is_value(line.split()[0])


def _glued(line: str) -> str:
    return _SPLIT_VALUE.sub(lambda part: part[0].replace(" ", GLUE), line)


def _body(output: CommandOutput, header: _Header, most: int) -> list[int]:
    """List the lines that are rows under a header, up to `most` of them."""
    main = header.lines[-1]
    headings = words_of(max(main, header.below, key=len))
    indent = len(main) - len(main.lstrip())
    ends = {word.right for word in headings}
    are_numbers = all(is_value(word.text) for word in headings)
    taken: set[int] = set()  # The places at which earlier rows have values.
    rows: list[int] = []
    for index in range(header.end, len(output.lines)):
        line = output.lines[index]
        if rows and _ELLIPSIS.fullmatch(line) and line != "---":
            continue
        is_gap = not line or RULE.fullmatch(line)
        if rows and is_gap and not are_numbers and _goes_on(output.line(index + 1), taken):
            continue
        words = words_of(_glued(line))
        if len(rows) == most or not words or RULE.fullmatch(line) or words[0].text == "[1]":
            break
        if rows and are_numbers and words[0].right > indent and not header.below:
            break  # The names of a vector's further elements, or of further columns.
        values = [w for w in words if w.right > indent and (w.left or indent) and is_value(w.text)]
        if not _is_numbered(words, indent, ends) and not _is_row(line, words, values, ends, taken):
            break
        taken.update(word.right - 1 for word in values if word.text != ".")
        rows.append(index)
    return rows


def _goes_on(line: str, taken: set[int]) -> bool:
    """Say whether the line after a gap or a rule has several values, all flush with those above."""
    values = [word for word in words_of(line)[1:] if is_value(word.text)]
    is_flush = all(word.right - 1 in taken for word in values)
    return len(values) > 1 and is_flush and values[-1].right == len(line) and ":" not in line


def _is_numbered(words: Sequence[Token], indent: int, ends: set[int]) -> bool:
    """Say whether a line opens with its count and ends with the headings, as a frame's row does."""
    is_count = words[0].text.rstrip(":").isdecimal() and words[0].right <= indent
    return is_count and len(words) > 1 and words[-1].right == max(ends)


def _is_row(
    line: str, words: Sequence[Token], values: Sequence[Token], ends: set[int], taken: set[int]
) -> bool:
    """Say whether a line is a row under headings that stop at `ends`.

    It is if its values stop where headings do. Else it must be set out in columns, and have no
    words at the places that are `taken` by the values of earlier rows.
    """
    if not values or line[: values[-1].left].rstrip().endswith("="):
        return False
    intruders = [
        word
        for word in words[1:]
        if not is_value(word.text) and not taken.isdisjoint(range(word.left, word.right))
    ]
    if all(word.right in ends for word in (*values, *intruders)):
        return len(intruders) <= len(values) and (words[0] not in values or not intruders)
    is_sentence = "  " not in line.strip() and 2 * len(values) < len(words) - 1
    return not (intruders or is_sentence or _PAIR.search(line))


def _columns(
    output: CommandOutput, header: _Header, rows: Sequence[int]
) -> list[FrameColumn] | None:
    """Cut a header and its rows into columns, or return None if they do not make a table."""
    body = [_glued(output.lines[index]) for index in rows]
    main = header.lines[-1]
    is_types = bool(_TYPES.fullmatch(header.below))
    columns = columns_of(main, header.below, body, names_index=not is_types)
    if columns is None or _is_data(header, columns):
        return None
    return _with_upper_headings(columns, header)


def _is_data(header: _Header, columns: Sequence[FrameColumn]) -> bool:
    """Say whether the line that was taken for headings is a row, a title or a sentence."""
    line = header.lines[-1]
    if header.below:
        return False
    numeric = [column for column in columns if column.holds_values]
    if not numeric or not all(is_value(column.heading[-1]) for column in numeric):
        is_flush = all(line[column.right - 1 : column.right].strip() for column in numeric)
        is_padded = line[0] == " " or len(numeric) == len(columns)
        is_spaced = "  " in line or (is_flush and is_padded)
        return not is_spaced or bool(line[0] != " " and _FRACTION.search(line))
    if len(numeric) == len(columns):  # A named vector, such as a table of counts.
        return len(columns[0].cells) > 1 or bool(_FRACTION.search(line))
    has_corner = any(column.heading[-1] for column in columns if not column.holds_values)
    return has_corner and bool(_FRACTION.search(line) or not (header.lines[1:] or header.stacked))


def _with_upper_headings(columns: list[FrameColumn], header: _Header) -> list[FrameColumn] | None:
    """Add the lines of headings above the main one. Return None if they are only a title."""
    first = next((n for n, column in enumerate(columns) if column.holds_values), len(columns) - 1)
    lowest = [column.heading[-1] for column in columns if column.holds_values]
    repeats = len(set(lowest)) < len(lowest)
    spans = not header.stacked and (repeats or header.below or all(map(is_value, lowest)))
    for line in reversed(header.lines[:-1]):
        texts = [""] * len(columns)
        for word in words_of(line):
            place = nearest(word, columns)
            texts[place] = f"{texts[place]} {word.text}".strip()
        if _FRACTION.search(line) or len(line) < columns[first].left - 2:
            return None
        if spans:
            pairs = zip(_spread(texts, first), columns, strict=True)
            headings = [(text, *column.heading) for text, column in pairs]
        elif _is_over_columns(line, columns, header.stacked):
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


def _is_over_columns(line: str, columns: Sequence[FrameColumn], stacked: bool) -> bool:
    """Say whether a line's words stand over single columns, as a centred title's do not."""
    pieces = list(re.finditer(r"\S+(?: \S+)*", line))
    edges = {column.right for column in columns}
    is_flush = all(piece.end() in edges and piece[0].count(" ") < 2 for piece in pieces)
    return is_flush or (stacked and len(pieces) > 1)


def _whole_frame(output: CommandOutput, header: _Header) -> ReaderResult | None:
    rows = _body(output, header, len(output.lines))
    columns = _columns(output, header, rows)
    if columns is None:  # A later row spoils the columns, so it belongs to something else.
        counts = range(1, len(rows) + 1)
        good = bisect_left(
            counts, True, _TRIAL_ROWS, key=lambda n: not _columns(output, header, rows[:n])
        )
        rows = rows[:good]
        columns = _columns(output, header, rows) or []
    end = rows[-1] + 1
    if _is_bare_matrix(output, header, end):
        return None
    if all(column.holds_values and column.heading[-1] for column in columns) and _is_vector(
        columns
    ):
        return ReaderResult(end, [_vector(columns, output.numbers[rows[0]])])
    while further := _further_columns(output, header, rows, end, columns):
        end, more = further
        columns += more
    frame = labelled(_with_limits(columns), [output.numbers[index] for index in rows])
    return ReaderResult(end, [frame] if frame.headings else [])


def _is_bare_matrix(output: CommandOutput, header: _Header, end: int) -> bool:
    """Say whether the headings are only the first of several like lines of numbers.

    A vector that is named by numbers, such as a table of counts, has them in rising order.
    """
    lines = [line.split() for line in (header.lines[-1], *output.lines[header.end : end])]
    if header.lines[1:] or header.below or header.stacked or len(set(map(len, lines))) > 1:
        return False
    if not all(re.fullmatch(NUMBER, word) for words in lines for word in words):
        return False
    names = [float(re.sub("[−–]", "-", word.replace(",", ""))) for word in lines[0]]
    return names != sorted(set(names))


def _with_limits(columns: list[FrameColumn]) -> list[FrameColumn]:
    """Head two columns alike where `Confidence Limits` had one word over each."""
    columns = list(columns)
    for place, (low, high) in enumerate(pairwise(columns.copy())):
        if low.heading[-1].endswith("Confidence") and high.heading[-1].endswith("Limits"):
            name = f"{low.heading[-1]} {high.heading[-1]}"
            columns[place] = replace(low, heading=(*low.heading[:-1], f"{name} lower"))
            columns[place + 1] = replace(high, heading=(*high.heading[:-1], f"{name} upper"))
    return columns


def _is_vector(columns: Sequence[FrameColumn]) -> bool:
    """Say whether there is one row, or only a row of errors under it."""
    return all(cell.startswith("(") for column in columns for cell in column.cells[1:])


def _vector(columns: Sequence[FrameColumn], line: int) -> Frame:
    return statistics(
        [FrameRow(("", *each.heading), [" ".join(each.cells)], line) for each in columns]
    )


def _further_columns(
    output: CommandOutput, header: _Header, rows: list[int], at: int, columns: Sequence[FrameColumn]
) -> tuple[int, list[FrameColumn]] | None:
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
    if not width or any(
        output.line(a)[:width].rstrip() != output.line(b)[:width].rstrip() for a, b in pairs
    ):
        return None
    lines = [output.line(at + n).removesuffix("\\").rstrip() for n in range(len(header.lines))]
    below = output.line(start - 1) if header.below else ""
    more = all(lines) and _columns(output, _Header(lines, below, start, False), moved)
    known = {column.heading for column in columns}
    more = [column for column in more or () if not column.is_index]
    is_new = more and not any(column.heading in known for column in more)
    is_wide = len(header.lines[-1]) + len(lines[-1]) > _NARROWEST_SCREEN
    return (moved[-1] + 1, more) if is_new and is_wide else None
