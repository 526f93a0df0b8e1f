"""Read files from Kenneth French's data library."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from repro.readers import decimals
from repro.readers.dates import parse_dates
from repro.readers.text import ReadError

MAX_BYTES = 500_000_000
_BLANKS = ("", "-", "--", ".", "..", "n/a", "na", "n.a.", "nan", "#n/a", "null")
_MISSING_CODES = [-99.99, -999.0]
_PERCENTILES = [f"p{percent}" for percent in range(5, 101, 5)]
_COUNTS = {1: ["count"], 2: ["<= 0", ">0"]}  # Files of a ratio count the firms by its sign.
_DATE = (
    r"\d{4}(?:\d\d){0,2}(?:\.0)?|\d{1,4}[-/.]\d[-/.\d]*(?:[ T][\d:]{5,8})?"
    r"|[\d -]*(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*[- ][\d, ]+"
)
"""What may be a row's date: `1963`, `196307`, `1963-07-31` or `Jul 1963`."""
_FIRST_CELL = re.compile(
    r'^[\s,;|]*?"?(?:\d{4,8}(?:\.0)?|\d{1,4}[-/.]\d[-/.\d]*)"? *([,;\t|]| (?=[-\d]))'
)
"""A date that opens a line, and (group 1) the separator after it."""


@dataclass
class _Block:
    """One table. `line` is that of its header, `start` its column of dates, and `rows` by line."""

    title: str
    header: list[str]
    line: int
    start: int
    names: list[str]
    rows: dict[int, list[str]] = field(default_factory=dict)


def read_french(path: str | PathLike[str], block: str | None = None) -> pd.DataFrame:
    """Read one block of a file from Kenneth French's library, as CSV or zip.

    A copy that was saved by a spreadsheet is read too.

    Args:
        path: The file.
        block: The block's title, or any part of it that no other title has, in any letter case. The
            default is the first block.

    Returns:
        A frame indexed by each period's last day. Values keep the file's units, which is percent
        for returns, and the codes -99.99 and -999 become NaN. A breakpoint file gets the columns
        `count`, or `<= 0` and `>0`, and `p5`, `p10` ... `p100`.
    """
    try:
        rows, delimiter = _rows(Path(path))
        return _frame(_choose(_blocks(rows, delimiter), block), delimiter)
    except (ValueError, csv.Error, zipfile.BadZipFile) as error:
        line = getattr(error, "line", 0)
        raise ReadError(f"{path}{f':{line}' if line else ''}: {error}", line) from None


def _rows(path: Path) -> tuple[Iterable[list[str]], str]:
    """Return the cells of each line, and the separator, which is what follows the first date."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        sheet = pd.read_excel(path, header=None, dtype=str, engine="calamine", na_filter=False)
        return sheet.to_numpy().tolist(), ","
    # The library's prose has Windows apostrophes and dashes, but its data are ASCII.
    lines = _content(path).decode("utf-8-sig", errors="replace").splitlines()
    delimiter = next((found[1] for found in map(_FIRST_CELL.match, lines) if found), ",")
    if delimiter == " ":
        return map(str.split, lines), delimiter
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True), delimiter


def _content(path: Path) -> bytes:
    _check_size(path.stat().st_size)
    content = path.read_bytes()
    if not content.startswith(b"PK\x03\x04"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = [m for m in archive.infolist() if not m.is_dir() and "__MACOSX" not in m.filename]
        if len(files) != 1:
            raise ReadError(f"the zip holds {len(files)} files, not one; unpack it first")
        _check_size(files[0].file_size)
        return archive.read(files[0])


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ReadError(f"the file is larger than the limit of {MAX_BYTES:,} bytes")


def _blocks(rows: Iterable[list[str]], delimiter: str) -> list[_Block]:
    """Split a file into blocks, each of title lines, a header and the dated rows below them."""
    blocks: list[_Block] = []
    above: list[list[str]] = []
    header_line, is_date = 0, re.compile(_DATE).fullmatch
    for line, cells in enumerate(rows, 1):
        first = next((cell.strip() for cell in cells if cell.strip()), "")
        if not first:
            continue
        if not is_date(first):
            _refuse_undated_values(cells, line)
            if not blocks and header_line != line - 1:
                above = []  # The file's preamble is not the first block's title.
            above.append(cells)
            header_line = line
            continue
        if not blocks or (above and above != [blocks[-1].header]):
            header = above[-1] if above else []
            title = " ".join(" ".join(cell for cells in above[:-1] for cell in cells).split())
            start, names = _layout(header, cells, line, delimiter)
            blocks.append(_Block(title, header, header_line, start, names))
        blocks[-1].rows[line], above = cells, []
    if not blocks:
        raise ReadError("no dated rows found; is this a file from French's library, in UTF-8?")
    return blocks


def _refuse_undated_values(cells: list[str], line: int) -> None:
    filled = [cell.strip() for cell in cells if cell.strip()]
    if 2 * sum(bool(re.fullmatch(r"-?\d*[.,]\d+", cell)) for cell in filled) >= len(filled):
        raise ReadError(f"this row has values, but {cells[0].strip()!r} is not a date", line)


def _choose(blocks: list[_Block], wanted: str | None) -> _Block:
    """Choose the block whose title is `wanted` or has it as a part."""
    if wanted is None:
        return blocks[0]
    key = " ".join(wanted.casefold().split())
    matches = [block for block in blocks if key == block.title.casefold()]
    matches = matches or [block for block in blocks if key in block.title.casefold()]
    if len(matches) != 1:
        titles = "".join(f"\n  {block.title or '(no title)'}" for block in matches or blocks)
        raise ReadError(
            f"{len(matches)} blocks have {wanted!r} in their title; choose from:{titles}"
        )
    return matches[0]


def _layout(
    header: list[str], cells: list[str], line: int, delimiter: str
) -> tuple[int, list[str]]:
    """Find the column of the dates and the names after it, from a block's first row."""
    filled = [index for index, cell in enumerate(cells) if cell.strip()]
    start, values = filled[0], cells[filled[0] + 1 : filled[-1] + 1]
    names = [name.strip() for name in header]
    if len(names) == len(cells) - 1 and all(names) and names[0].lower() != "date":
        names.insert(0, "")
    names = names[start + 1 :]
    while names and not names[-1]:
        names.pop()
    names_all = bool(names) and len(names) >= len(values)
    is_prose = bool(names) and names[-1].endswith(".")
    if (is_prose or not names_all) and (known := _breakpoint_names(values, line, delimiter)):
        return start, known
    if not header:
        raise ReadError("the data has no header above it", line)
    if not names_all:
        raise ReadError("the line above this row is not a header that names each column", line)
    return start, names


def _breakpoint_names(cells: list[str], line: int, delimiter: str) -> list[str]:
    """Name the columns of a breakpoint file, which lacks a full header, or return [].

    Its rows hold one or two counts of firms, and then every fifth percentile in rising order.
    """
    counts = _COUNTS.get(len(cells) - len(_PERCENTILES))
    if counts is None:
        return []
    firms, percentiles = np.split(_values({line: cells}, delimiter)[0], [len(counts)])
    if (firms >= 0).all() and (firms % 1 == 0).all() and (np.diff(percentiles) >= 0).all():
        return [*counts, *_PERCENTILES]
    return []


def _frame(block: _Block, delimiter: str) -> pd.DataFrame:
    """Turn a block into a frame by date, and refuse one whose header or rows are not whole."""
    start, names = block.start, block.names
    if repeated := sorted({name for name in names if name and names.count(name) > 1}):
        raise ReadError(
            f"the header repeats {', '.join(repeated)}, so a name is ambiguous; "
            "keep one table in the file",
            block.line,
        )
    if not all(names):
        raise ReadError(f"column {start + names.index('') + 2} has no name", block.line)
    end = start + 1 + len(names)
    for line, cells in block.rows.items():
        if len(cells) < end or any(cell.strip() for cell in cells[end:]):
            count = len(cells) - start - 1
            raise ReadError(
                f"{count} values under {len(names)} names; is the file cut short?", line
            )
    values = _values(
        {line: cells[start + 1 : end] for line, cells in block.rows.items()}, delimiter
    )
    values[np.isin(values, _MISSING_CODES)] = np.nan
    dates = _period_ends([cells[start].strip().removesuffix(".0") for cells in block.rows.values()])
    if dates.has_duplicates:
        row = dates.duplicated().argmax()
        raise ReadError(f"the date {dates[row]:%Y-%m-%d} is repeated", list(block.rows)[row])
    return pd.DataFrame(values, dates.rename("date"), names).sort_index()


def _values(rows: dict[int, list[str]], delimiter: str) -> np.ndarray:
    """Convert rows of text to floats, directly if they are plain and else cell by cell."""
    try:
        values = np.array(list(rows.values()), dtype=float)
        if np.isfinite(values).all() and delimiter != ";":
            return values
    except ValueError:
        pass
    numbers = {line: [_number(cell, line) for cell in cells] for line, cells in rows.items()}
    pairs = ((number, line) for line, cells in numbers.items() for number in cells if number)
    mark = decimals.decimal_mark(pairs, delimiter)
    table = [[decimals.plain(n, mark) if n else "nan" for n in cells] for cells in numbers.values()]
    return np.array(table, dtype=float)


def _number(cell: str, line: int) -> str:
    """Return a cell's number as text, or "" if it is blank. One in parentheses is negative."""
    text = re.sub(r"[\s'’]", "", re.sub("[−–—]", "-", cell))
    if text.lower() in _BLANKS:
        return ""
    number = f"-{text[1:-1]}" if text[0] + text[-1] == "()" else text.removeprefix("+")
    if not re.fullmatch(r"-?[\d.,]*\d\.?([eE][-+]?\d+)?", number, re.ASCII):
        raise ReadError(f"{cell.strip()!r} is not a plain number", line)
    return number


def _period_ends(texts: list[str]) -> pd.DatetimeIndex:
    """Return the last day of each year or month. Spreadsheets write a month as its first day."""
    dates = parse_dates(texts)
    if len({len(text) == 4 for text in texts}) > 1:
        raise ReadError("one block mixes years with months or days; is a header missing?")
    if len(dates) > 1 and (dates.day == 1).all():
        return dates + pd.offsets.MonthEnd(0)
    return dates
