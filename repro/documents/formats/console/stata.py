"""Read Stata's output: its tables with a bar after the labels, and `summarize, detail`."""

import re
from collections.abc import Sequence

from repro.documents.formats.columns import nearest, shared_width
from repro.documents.formats.console.columns import Token, is_value, with_errors_joined, words_of
from repro.documents.formats.console.loose import statistics_in
from repro.documents.formats.console.parts import (
    Banner,
    CommandOutput,
    Frame,
    FrameRow,
    Program,
    ReaderResult,
    one_line,
    statistics,
)

_SAMPLE_SIZE = re.compile(r"(?:Number|No\.) of obs\.? *=")
_CONSTRAINT = re.compile(r" \( *\d+\)  +(\S.* = .*)")
"""One restriction of a Wald test: ` ( 1)  x = 0`."""
_CROSSING = re.compile(r" *\|?-+\+[-+]*\|?(?: {2,}\S.*)?")
"""The rule under a table's headings, which `regress` follows with a statistic."""
_RULE = re.compile(r" *[+|]?-[-+]+[+|]?")
_BESIDE = re.compile(r"(?<=  )[A-Z](?:\([^()=]*\)|[^\s=|(]| (?! ))*+ *= +\S+$")
"""A statistic to the right of the analysis of variance that `regress` prints."""
_TEST = re.compile(r" *(F\([\d, ]+\)) += +(\S+)")
"""The test of absorbed effects, which `areg` prints as a row."""
_REMARK = re.compile(r"\([a-z][^()]*\)$")
"""Words in place of numbers, such as `(omitted)`."""
_INTERVAL = re.compile(r"\[(\d+(?:\.\d+)?% [^\]]+)\]")
_PIECE = re.compile(r"\S+(?: \S+)*")
_DETAIL = re.compile(r" +Percentiles +Smallest")
_PERCENTILE = re.compile(r" ?(\d+%) +(\S+)")
_MOST_HEADING_LINES = 8
_KEY_REACH = 12
"""How far above a table its key may stand."""


def banner(output: CommandOutput, at: int) -> Banner | None:
    """Recognise the first line of a fit by its sample size, and a test by its restrictions."""
    line = output.lines[at]
    if "of obs" in line and _SAMPLE_SIZE.search(line):
        title = re.split("  ", line)[0]
        return Banner("" if "=" in title or "of obs" in title else title, at)
    if line.startswith(" (") and _CONSTRAINT.match(line):
        end = output.run_end(at, lambda text: _CONSTRAINT.match(text) or "Constraint" in text)
        tested = (found[1] for found in map(_CONSTRAINT.match, output.lines[at:end]) if found)
        return Banner("Test of " + ", ".join(tested), end)
    return None


def read_table(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read a table whose labels end at a bar, as those of fits, `summarize` and `tabulate` do."""
    if "|" not in output.lines[at]:
        return None
    reach = range(at + 1, at + _MOST_HEADING_LINES + 1)
    rule = next((index for index in reach if _CROSSING.fullmatch(output.line(index))), None)
    if rule is None:
        return None
    bar = output.lines[rule].index("+")
    if any(line[bar : bar + 1] != "|" for line in output.lines[at:rule]):
        return None
    end = output.run_end(rule, lambda line: line[bar : bar + 1] in ("|", "+"))
    lines, beside = _without_statistics(output.numbered(at, end))
    header, body = [line for _, line in lines[: rule - at]], lines[rule - at :]
    frame = _frame(header, body, bar, _key(output, at, end))
    return ReaderResult(end, [part for part in (statistics(beside), frame) if part.rows])


def _without_statistics(
    lines: list[tuple[int, str]],
) -> tuple[list[tuple[int, str]], list[FrameRow]]:
    """Take `Number of obs = 74` from the right of a table, and tests from among its rows."""
    kept, rows = [], []
    for number, line in lines:
        if " = " in line:
            label, bar, rest = line.partition("|")
            if test := _TEST.match(rest):
                rows.append(FrameRow((label.strip(), one_line(test[1])), [test[2]], number))
                line = " " * len(label) + bar
            elif found := _BESIDE.search(line):
                rows += statistics_in(found[0], number)
                line = line[: found.start()].rstrip()
        kept.append((number, line))
    return kept, rows


def _key(output: CommandOutput, at: int, end: int) -> list[str]:
    """List what the lines of each cell hold, by the key above a table or the legend below it."""
    if legend := re.fullmatch(r" *[Ll]egend: (\w+(?:/\w+)+)", output.line(end + 1)):
        return legend[1].split("/")
    above = output.lines[max(at - _KEY_REACH, 0) : at]
    for index, line in reversed(list(enumerate(above))):
        if found := re.match(r"(?:Summary statistics:|Stats:) (.*)", line):
            return found[1].split(", ")
        if found := re.match(r" *(Means.*(?:,| and) .*) of \w+$", line):
            return re.split(", | and ", found[1])
        if line.strip("| ") == "Key":
            return [text.strip("| ") for text in above[index + 2 :] if re.match(r"\| .*\w", text)]
        if "-+-" in line:
            break
    return []


def _frame(header: list[str], body: list[tuple[int, str]], bar: int, key: list[str]) -> Frame:
    texts = [_values_text(line, bar) for _, line in body]
    words = [text.split() for text in texts]
    fullest = max(range(len(body)), key=lambda index: len(words[index]))
    columns = _columns(texts[fullest], header[-1], bar)
    if not columns:
        return Frame([], [])
    labels = _labels([line for _, line in body], words, bar, key)
    rows = [
        FrameRow(label, own if len(own) == len(columns) else _placed(text, columns), number)
        for (number, _), text, own, label in zip(body, texts, words, labels, strict=True)
        if own
    ]
    corner = one_line("".join(line[:bar].removesuffix(" ").lstrip("|") for line in header))
    return Frame(_headings(header, columns, bar), with_errors_joined(rows), corner)


def _values_text(line: str, bar: int) -> str:
    """Blank out all of a line but its values, which keep their places."""
    if line[bar] == "+":
        return ""
    text = line[bar + 1 :].replace("|", " ")
    return " " * (bar + 1) + (_REMARK.sub("", text) if text.endswith(")") else text)


def _columns(row: str, headings: str, bar: int) -> list[Token]:
    """List the columns: those of the fullest row, and one for each heading over no value."""
    columns = words_of(row)
    for piece in _pieces(headings, bar):
        if columns and all(shared_width(piece, column) < -2 for column in columns):
            columns.append(piece)
    return sorted(columns, key=lambda column: column.left)


def _pieces(line: str, bar: int) -> list[Token]:
    """Split the headings of a line at wide gaps and at bars."""
    found = _PIECE.finditer(line.replace("|  ", "   ").replace(" | ", "   ").rstrip("|"), bar + 1)
    pieces = [Token(piece[0], *piece.span()) for piece in found]
    return [_with_bars(piece, line) for piece in pieces]


def _with_bars(piece: Token, line: str) -> Token:
    """Give `P>|t|` back the bar that was taken for the edge of a column."""
    if piece.text.count("|") % 2 and line[piece.right : piece.right + 1] == "|":
        return Token(f"{piece.text}|", piece.left, piece.right + 1)
    return piece


def _placed(text: str, columns: Sequence[Token]) -> list[str]:
    """Put the values of a row with gaps under their columns."""
    cells: list[list[str]] = [[] for _ in columns]
    for word in words_of(text):
        cells[nearest(word, columns)].append(word.text)
    return [(" ; " if all(map(is_value, cell)) else " ").join(cell) for cell in cells]


def _headings(header: list[str], columns: Sequence[Token], bar: int) -> list[tuple[str, ...]]:
    """List the labels of each column, with one from each line of the header."""
    edge = header[-1].find(" | ", bar + 1)
    levels = [_spanners(line, columns, bar, edge) for line in header[:-1]]
    lowest = [""] * len(columns)
    for piece in _pieces(header[-1], bar):
        if (interval := _INTERVAL.search(piece.text)) and len(columns) > 1:
            last = max(nearest(Token("", piece.right - 1, piece.right), columns), 1)
            lowest[last - 1 : last + 1] = [f"{interval[1]} lower", f"{interval[1]} upper"]
            piece = piece._replace(text=piece.text[: interval.start()])
        words = [Token(w, a + piece.left, b + piece.left) for w, a, b in words_of(piece.text)]
        is_shared = sum(shared_width(piece, column) > 0 for column in columns) > 1
        for word in words:
            place = nearest(word if is_shared else piece, columns)
            lowest[place] = f"{lowest[place]} {word.text}".strip()
    return list(zip(*filter(any, levels), lowest, strict=True))


def _spanners(line: str, columns: Sequence[Token], bar: int, edge: int) -> list[str]:
    """Place an upper line of headings. A lone one heads all columns up to a bar at `edge`."""
    texts = [""] * len(columns)
    pieces = _pieces(line, bar)
    if len(pieces) == 1 and edge > pieces[0].left:
        return [pieces[0].text if column.left < edge else "" for column in columns]
    for piece in pieces:
        texts[nearest(piece, columns)] = piece.text
    return texts


def _labels(
    lines: list[str], values: list[list[str]], bar: int, key: list[str]
) -> list[tuple[str, ...]]:
    """List the labels of each line: its equation, its factor variable, and its own.

    A line with no values names an equation if it follows a rule, and else a factor.
    """
    labels: list[tuple[str, ...]] = []
    equation = factor = name = ""
    depth = 0
    for index, line in enumerate(lines):
        own = line[:bar].strip(" |")
        if line[bar] == "+":
            equation = factor = ""
        elif not values[index]:
            if own and line[0] != " " and lines[index - 1][bar] == "+" and line[bar - 2] == " ":
                equation = own
            else:
                factor = factor + own if own and factor.endswith("#") else own
        elif own:
            name, depth = one_line(own), 0
        else:
            depth += 1
        labels.append(tuple(filter(None, (equation, factor, name, _within(key, depth)))) or ("",))
    return labels


def _within(key: list[str], depth: int) -> str:
    """Name the line that stands `depth` lines under a row's label, by the table's key."""
    if len(key) > max(depth, 1):
        return key[depth]
    return f"line {depth + 1}" if depth else ""


def read_detail(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read the percentiles and moments that `summarize, detail` prints."""
    if not _DETAIL.fullmatch(output.lines[at]):
        return None
    name, rows, end = output.line(at - 2).strip(), [], at + 1
    for number, line in output.numbered(at + 1, at + 12):
        if line and not _PERCENTILE.match(line) and "Largest" not in line:
            break
        end += 1
        if found := _PERCENTILE.match(line):
            rows.append(FrameRow((found[1],), [found[2]], number))
        rows += statistics_in(line[34:], number)
    headings = [row.labels for row in rows]
    values = [row.values[0] for row in rows]
    frame = Frame(
        [(each[-1],) for each in headings], [FrameRow((name,), values, output.numbers[at])]
    )
    return ReaderResult(end, [frame] if rows else [])


PROGRAM = Program(
    sign=re.compile(r" *-{5,}\+-{5,}(?:\+-+)?(?: |$)|\{smcl\}| +log type: "),
    messages=r"\(note: | *H[oa0]: |Iteration \d+:| *(?:opened|closed) on:|\(\w+: \d+ changes"
    r"|\(\d[\d,]* (?:real change|missing value|observations? deleted)",
    banner=banner,
    readers=(read_table, read_detail),
)
