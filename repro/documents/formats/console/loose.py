"""Read numbers that stand outside any table: `R-squared = 0.66`, `Kappa: 0.7`, `[0.1, 0.2]`."""

import re
from dataclasses import dataclass, field

from repro.documents.formats.console.parts import (
    CommandOutput,
    FrameRow,
    ReaderResult,
    one_line,
    statistics,
)

NUMBER = r"[-+−–]?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
"""A number as a program prints it."""
_VALUE = re.compile(
    rf"(?<![\w.^/\\$#@+−–-])(?<!\d[:,])(?P<value>(?:[<>] ?)?\$?(?>{NUMBER})"
    r"(?: ?[×x*] ?10\^[-+{}()\d]+)?+%?\**"
    rf"(?: ?(?:±|\+/-) ?{NUMBER}%?| \({NUMBER}\)\**)?)(?![\w/]|[.:,-]\d)"
    r"(?: +on +(?P<df>\d+(?:\.\d+)?)(?: and (?P<df2>\d+))? +(?:degrees of freedom|DF|df))?"
)
"""A number that is no part of a name, a date or a version, with its error or degrees of freedom."""
_WRAPPER = re.compile(r"\b(?:np\.\w+|array|tensor)\(|\b\w+Result\(|, dtype=[\w.]+|\(df ?=[^()]*\)")
"""What Python prints around a number."""
_ARGUMENTS = re.compile(r"(?<=[\w)])\([^()=:]{1,30}\)(?= *[=:])")
"""The brackets in a name such as `F(  2,  1893)`, whose numbers are no results."""
_BETWEEN_FRACTIONS = re.compile(r"(\.\d+),(?=-?\d*\.\d)")
_HEADING = re.compile(r"(?:^|(?<=  ))([A-Za-z](?:[^\s:]| (?! )){0,40}):(?= *$| {8,}\D)")
"""A name with a colon and no value, which heads the statistics under it: `Obs per group:`."""
_NO_VALUE = re.compile(r"= +\.$")
"""Ends the line of a statistic that Stata could not compute."""
_BETWEEN = " ,;[](){}'\"|"
_LONGEST_NAME = 120
_HEADING_REACH = 20
"""How far a name may be indented from the heading that it belongs to."""


@dataclass
class _Statistic:
    """One name, with the numbers that follow it."""

    group: str
    name: str
    start: int
    values: list[str] = field(default_factory=list)


def read_statistics(output: CommandOutput, at: int) -> ReaderResult | None:
    """Read the named numbers of one line."""
    rows = statistics_in(output.lines[at], output.numbers[at], _headings_above(output, at))
    if rows:
        return ReaderResult(at + 1, [statistics(rows)])
    line = output.lines[at]
    is_heading = " = " in output.line(at + 1) and line.endswith(":") and "  " in line
    return ReaderResult(at + 1) if is_heading or _NO_VALUE.search(line) else None


def statistics_in(line: str, number: int, headings: dict[int, str] | None = None) -> list[FrameRow]:
    """List the numbers of a line, each labelled with the words before it.

    `number` is the line's, and `headings` has those above it, by the column where each starts.
    """
    rows = []
    for each in _statistics(line):
        above = (
            text
            for start, text in (headings or {}).items()
            if 0 < each.start - start <= _HEADING_REACH
        )
        group = each.group or next(above, "")
        rows += named_values((group, each.name) if group else (each.name,), each.values, number)
    return rows


def named_values(labels: tuple[str, ...], values: list[str], line: int) -> list[FrameRow]:
    """Make a row for each value of one name. Several are told apart by their places."""
    if len(values) == 1:
        return [FrameRow(labels, values, line)]
    return [FrameRow((*labels, f"[{place}]"), [text], line) for place, text in enumerate(values, 1)]


def _statistics(line: str) -> list[_Statistic]:
    line = _WRAPPER.sub(lambda found: " " * len(found[0]), line) if "(" in line else line
    masked = _ARGUMENTS.sub(lambda found: "_" * len(found[0]), line)
    masked = _BETWEEN_FRACTIONS.sub(r"\1;", masked)
    last: _Statistic | None = None
    found: list[_Statistic] = []
    at = 0
    for value in _VALUE.finditer(masked):
        before = masked[max(at, value.start() - 2 * _LONGEST_NAME) : value.start()]
        text = value["value"].removesuffix(".")
        if last and not before.strip(_BETWEEN):
            last.values.append(text)
        elif _is_result(before, text, masked[value.end() : value.end() + _LONGEST_NAME]):
            last = _named(line, before, value.start() - len(before), last)
            last.values.append(text)
            found.append(last)
        else:
            continue
        at = value.end()
        if degrees := [text for text in (value["df"], value["df2"]) if text]:
            found.append(_Statistic("", f"df of {last.name}", last.start, degrees))
    return found


def _is_result(before: str, value: str, after: str) -> bool:
    """Say whether a number is a result, and not part of a name as in `Model 2` or `95% CI`."""
    words = before.rstrip(" [({'\"")
    if before.endswith("=") and re.match(r"\)?(?: [^=:,]*)?: +[-\d.]", after):
        return False  # A setting within a name: `RMSE at k=3: 0.12`.
    if re.search(r"[=:] *[-−–] +$", before):
        return False  # Its sign stands apart, and would be lost.
    if before.endswith("(") and value.isdecimal() and re.match(" [a-z]", after):
        return False  # A remark: `Coefficients: (1 not defined)`.
    if words.endswith(("=", ":")):
        return not after.startswith(":") and not words.endswith(("==", "!="))
    if after.startswith((":", "=", " =")) or re.search(r"(?i)(table|figure|version) $", before):
        return False
    if "." in value:
        return True
    stands_apart = before.endswith("  ") or not before.strip(_BETWEEN)
    return stands_apart and not after[:2].strip(_BETWEEN)


def _named(line: str, before: str, offset: int, last: _Statistic | None) -> _Statistic:
    """Name a number by the words `before` it, which start at `offset` of the line.

    In `Model A: acc = 0.9, f1 = 0.8`, the words before the colon label both numbers.
    """
    words = before.rstrip(" =:[({'\"")
    gap = re.search(r".*(?:[^:\s] {2,}(?![ (])|: {8,})", words)
    start = len(words) - len(words[gap.end() if gap else 0 :].lstrip(_BETWEEN))
    text = one_line(line[offset + start : offset + len(words)])[-_LONGEST_NAME:]
    group, _, name = text.rpartition(": ")
    if not group and last and "   " not in before:
        group = last.group
    name = re.sub(r"^(?:and|with|[\d-]{10} [\d:]{5}) | (?:is|was|of|are)$", "", name.strip("'\"{"))
    return _Statistic(group.strip("'\""), name.replace("( ", "("), offset + start)


def _headings_above(output: CommandOutput, at: int) -> dict[int, str]:
    """Return the headings in the three lines above an indented statistic, the nearest first."""
    headings: dict[int, str] = {}
    for index in range(at - 1, at - 4, -1):
        line = output.line(index)
        if not line:
            break
        if ":" in line and " = " in output.lines[at]:
            headings |= {found.start(): found[1] for found in _HEADING.finditer(line)}
    return headings
