"""Read the results that the cells of a Jupyter notebook printed or displayed."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from repro.documents.formats.console import log_grids
from repro.documents.formats.renumbering import renumbered
from repro.documents.tables.grid import CAPTION, Grid, captioned
from repro.readers.text import ReadError

_Text = str | list[str]
"""The format stores a text whole, or as a list of its lines."""
_SUMMARY = "simpletable"
"""The class of statsmodels' HTML tables, whose plain text keeps a fit in one block."""


class _Output(msgspec.Struct):
    name: str = ""
    text: _Text = ""
    data: dict[str, Any] = {}
    html: _Text = ""
    stream: str = ""
    """Format 3 has these two, and `text`, in place of `data` and `name`."""


class _Cell(msgspec.Struct):
    source: _Text = ""
    input: _Text = ""
    outputs: list[_Output] = []


class _Worksheet(msgspec.Struct):
    cells: list[_Cell]


class _Notebook(msgspec.Struct):
    nbformat: int
    cells: list[_Cell] = []
    worksheets: list[_Worksheet] = []


def read_grids(path: Path) -> list[Grid]:
    """Read the outputs of a notebook in format 3 or 4. Its code and its prose hold no results.

    Raises `ReadError` if the file is no such notebook.
    """
    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        notebook = msgspec.json.decode(content, type=_Notebook)
        source = content.decode()
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        advice = "open it in Jupyter and save it again"
        raise ReadError(f"this is not a Jupyter notebook ({error}); {advice}") from None
    breaks = [found.start() for found in re.finditer("\n", source)]
    starts = (found.end() for found in re.finditer(r'(?<!\\)"outputs": ?\[', source))
    grids: list[Grid] = []
    cells = notebook.cells + [cell for sheet in notebook.worksheets for cell in sheet.cells]
    for cell in (cell for cell in cells if cell.outputs):
        at = next((start for start in starts if source[start : start + 1] != "]"), 0)
        title = ""
        for text, form in _shown(cell.outputs):
            at = _find(source, text, at)
            first = bisect_right(breaks, at) + 1
            numbers = [min(first + n, len(breaks) + 1) for n in range(text.count("\n") + 1)]
            found = _grids(text, form, _command(cell), title)
            grids += [renumbered(grid, numbers) for grid in found]
            title = text.strip().rpartition("\n")[2] if form == "text/plain" else ""
    return grids


def _whole(text: object) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def _shown(outputs: list[_Output]) -> Iterator[tuple[str, str]]:
    """Yield the text of each output in its fullest form, with the name of that form.

    A stream that was flushed in pieces is one text.
    """
    stream: list[str] = []
    for output in outputs:
        if not output.data and not output.html:
            stream += [] if "stderr" in (output.name, output.stream) else [_whole(output.text)]
            continue
        if stream:
            yield "".join(stream), "text/plain"
            stream = []
        html = _whole(output.data.get("text/html", output.html))
        plain = _whole(output.data.get("text/plain", output.text))
        if "<table" in html and not (_SUMMARY in html and "====" in plain):
            yield html, "text/html"
        elif form := next((f for f in ("text/markdown", "text/latex") if f in output.data), ""):
            is_placeholder = not plain or plain.startswith("<IPython")
            yield _whole(output.data[form]) if is_placeholder else plain, "text/plain"
        elif not any(form.startswith("image/") for form in output.data):
            yield plain, "text/plain"
    if stream:
        yield "".join(stream), "text/plain"


def _find(source: str, text: str, start: int) -> int:
    """Return where a text's first line stands in the notebook's JSON, looking from `start` on."""
    first = json.dumps("".join(text.partition("\n")[:2])[:80], ensure_ascii=False)
    return max(source.find(first[:-1], start, start + 1_000_000), start)


def _command(cell: _Cell) -> str:
    """Return the code that shows a cell's results, or nothing if several statements may have."""
    lines = [line.strip() for line in _whole(cell.source or cell.input).split("\n")]
    code = [line for line in lines if re.match(r"[^#]*\w", line)]
    showing = [line for line in code if re.match(r"(?:print|display)\(", line)]
    return "" if len(showing) > 1 else "".join(showing or code[-1:])


def _grids(text: str, form: str, command: str, title: str) -> list[Grid]:
    """Read one output. `title` is the line that was printed just before it."""
    if form == "text/plain":
        return log_grids(text, command=command)
    from repro.documents.formats.html import html_grids

    try:
        grids = html_grids(text)
    except ReadError as error:
        return [Grid((), caption=command, unreadable=str(error), lines=(1, 1))]
    if CAPTION.match(title):
        grids = [captioned(grid, title) for grid in grids]
    return [
        replace(grid, caption="; ".join(filter(None, (command, grid.caption))), decimal="point")
        for grid in grids
    ]
