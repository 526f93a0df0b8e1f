"""Read the results in what a program printed: a log, a console's text, or a notebook's stream.

`commands` splits the text at its prompts. Readers then take turns at each line of an output, and
the first that knows what starts there reads it. `blocks` gathers what they found, so that a fit
keeps its statistics, and lays each block out as a grid.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from repro.documents.formats.console import gretl, markup, python, r, ruled, sas, stata
from repro.documents.formats.console.blocks import ResultBlock, block_grids
from repro.documents.formats.console.commands import PROMPTS, outputs
from repro.documents.formats.console.frames import read_frame
from repro.documents.formats.console.loose import read_statistics
from repro.documents.formats.console.parts import (
    Banner,
    CommandOutput,
    Reader,
    ReaderResult,
    one_line,
)
from repro.documents.formats.plain.delimited import RULE
from repro.documents.tables.grid import Grid
from repro.readers.text import ReadError

PROGRAMS = (stata.PROGRAM, r.PROGRAM, python.PROGRAM, sas.PROGRAM, gretl.PROGRAM)
"""The programs whose output has forms of its own. Their readers are tried in this order."""

_MARKUP: tuple[Reader, ...] = (markup.read_latex, markup.read_html, markup.read_markdown)
_READERS: tuple[Reader, ...] = (
    *_MARKUP,
    *(reader for program in PROGRAMS for reader in program.readers),
    ruled.read_boxed,
    ruled.read_ruled,
    read_frame,
    markup.read_csv,
    ruled.read_rows,
    read_statistics,
)
_BANNERS = [program.banner for program in PROGRAMS if program.banner]
_SIGNS = re.compile("|".join(f"^(?:{each.sign.pattern})" for each in (*PROGRAMS, *PROMPTS)), re.M)
_MESSAGES = "|".join(program.messages for program in PROGRAMS)
_MESSAGE = re.compile(rf"(?:note|NOTE|WARNING|Warning|Error|ERROR):|% |{_MESSAGES}")
"""A line that reports on the run, and holds neither results nor a title."""
_TEX_LOG = re.compile(r"This is \w*TeX, Version")
"""Opens the log of a paper's typesetting, which quotes the paper and computes nothing."""
_DP_COMMA = re.compile(r",(?<=[ -],)\d{6,7} ")
"""A fraction as Stata prints it after `set dp comma`: `,5413593`."""
_OUT_DEC = re.compile(r"""OutDec *= *["'],""")
_SURE_COMMA = re.compile(r",(?:(?<=[ -]0,)\d+|(?<=\d,)(?:\d\d|\d{4,}))(?=,?\s|e[-+]|$)")
"""The end of a number whose comma cannot set off thousands: `0,5`, `12,25` or `1,5988`."""
_POINT = re.compile(r"\.(?<=[\d ]\.)\d+(?![\d.])")
_COMMA_FRACTION = re.compile(r"(?<![\w.,(\[])(\d+),(?=\d+(?![\d.]|,\d))")
_TITLE_REACH = 4
"""How many lines above a block its title may stand."""
_LONGEST_LINE = 5_000
"""A longer line is read only if it is markup. No program sets out a table so wide."""


def is_log(text: str) -> bool:
    """Say whether a text has a prompt, a banner or another line that only a program prints."""
    return bool(_SIGNS.search(text))


def log_grids(text: str, first_line: int = 1, command: str = "") -> list[Grid]:
    """Read each block of results in a program's output.

    Args:
        text: The output, with or without the commands that made it.
        first_line: The number that the text's first line has in its file.
        command: The code that printed the text, if the text does not echo it.

    Returns:
        A grid for each block, in order, with its command as the caption. A block that cannot be
        read has a grid that says why in `unreadable`, and spoils no other.
    """
    if _TEX_LOG.match(text):
        return []
    is_stata_comma = _DP_COMMA.search(text)
    text = text if is_stata_comma else _with_decimal_points(text)
    grids = [
        grid
        for output in outputs(text, first_line, command)
        for grid in block_grids(_blocks(output), output.command)
    ]
    return [replace(grid, decimal="comma") for grid in grids] if is_stata_comma else grids


def _with_decimal_points(text: str) -> str:
    """Turn decimal commas into points, from where R sets `OutDec` or if most fractions have one."""
    setting = _OUT_DEC.search(text)
    commas = len(_SURE_COMMA.findall(text))
    points = sum(1 for _ in islice(_POINT.finditer(text), commas))
    if not setting and (points >= commas or not re.search(r"[ -]0,\d", text)):
        return text
    start = setting.end() if setting else 0
    return text[:start] + _COMMA_FRACTION.sub(r"\1.", text[start:])


def _blocks(output: CommandOutput) -> list[ResultBlock]:
    """Gather the blocks of one output. A line that no reader knows titles what follows it."""
    blocks, title, title_at, last_end = [ResultBlock("")], "", 0, 0
    for at, found in _readings(output):
        title = title if at - title_at <= _TITLE_REACH else ""
        first_line = output.numbers[at]
        if isinstance(found, str):
            title, title_at = found, at
        elif isinstance(found, Banner):
            blocks.append(
                ResultBlock(found.title or title, is_fit=True, lines=(first_line, first_line))
            )
            title = ""
        elif found.parts:
            lines = (first_line, output.numbers[found.end - 1])
            for part in found.parts:
                if not blocks[-1].takes(title, part, gap=at - last_end):
                    blocks.append(ResultBlock(title or blocks[-1].unused_title))
                blocks[-1].add(title, part, lines)
            title, last_end = "", found.end
    return blocks


def _readings(output: CommandOutput) -> Iterator[tuple[int, Banner | ReaderResult | str]]:
    """Yield what starts at each line: a banner, what a reader found, or the line's own text."""
    at = 0
    while at < len(output.lines):
        line = output.lines[at]
        if not line or _MESSAGE.match(line):
            at += 1
            continue
        is_long = len(line) > _LONGEST_LINE
        banner = None if is_long else next(filter(None, (f(output, at) for f in _BANNERS)), None)
        if banner:
            yield at, banner
            if banner.end > at:
                at = banner.end
                continue
        if found := _read(output, at, _MARKUP if is_long else _READERS):
            yield at, found._replace(end=min(found.end, len(output.lines)))
        elif not is_long and not RULE.fullmatch(line):
            yield at, one_line(line.removeprefix("[1] ")).strip('#*=-:" ')
        at = found.end if found else at + 1


def _read(output: CommandOutput, at: int, readers: tuple[Reader, ...]) -> ReaderResult | None:
    """Return what the first reader that knows a line makes of it."""
    for reader in readers:
        try:
            found = reader(output, at)
        except ReadError as error:
            end = output.run_end(at, bool)
            lines = (output.numbers[at], output.numbers[end - 1])
            return ReaderResult(end, [Grid((), unreadable=str(error), lines=lines)])
        if found:
            return found
    return None
