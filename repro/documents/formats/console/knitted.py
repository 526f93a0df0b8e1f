"""Read the output that knitr, Quarto or a person put into the code blocks of a Markdown text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from repro.documents.formats.console import is_log, log_grids
from repro.documents.tables.grid import Grid

_FENCE = re.compile(r" {0,3}(?:```|~~~)")
_PRINTED = re.compile(r"(?:##|#>)(?: |$)")


def code_block_grids(source: str) -> list[Grid]:
    """Read the results in each code block. The code above an output is its caption."""
    grids, command = [], ""
    for first_line, lines in _code_blocks(source):
        grids += printed_grids(lines, first_line, command)
        if not _is_whole_log(lines):
            command = _last_code(lines, command)
    return grids


def printed_grids(lines: Sequence[str], first_line: int, command: str = "") -> list[Grid]:
    """Read the results in lines that are a log, or code with its output marked as knitr does."""
    if _is_whole_log(lines):
        return log_grids("\n".join(lines), first_line, command)
    grids = []
    for is_output, run in groupby(lines, key=lambda line: bool(_PRINTED.match(line))):
        texts = list(run)
        if is_output:
            grids += log_grids("\n".join(texts), first_line, command)
        command = _last_code(texts, command)
        first_line += len(texts)
    return grids


def _is_whole_log(lines: Sequence[str]) -> bool:
    return not any(map(_PRINTED.match, lines)) and is_log("\n".join(lines))


def _last_code(lines: Sequence[str], default: str) -> str:
    code = (line for line in reversed(lines) if line.strip() and not _PRINTED.match(line))
    return next(code, default)


def _code_blocks(source: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line's number and the lines of each block that is fenced or indented."""
    block: list[str] = []
    is_fenced = False
    for number, line in enumerate([*source.split("\n"), "```"], 1):
        is_fence = bool(_FENCE.match(line))
        if not is_fence and (is_fenced or line.startswith("    ") or (block and not line)):
            block.append(line if is_fenced else line[4:])
            continue
        if block:
            yield number - len(block), block
        block, is_fenced = [], is_fenced != is_fence
