"""Follow the lines of `located` to cells, and write such lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from repro.documents.tables.table import Cell, Table, TextCell
from repro.harness.spec.located import Link, given_keys
from repro.paper.locate.blocks import Block

_PLAIN = re.compile(r"[\w(][\w ()./+*^=<>$%-]*(?<! )")
_ORDER = ("table", "paper", "file", "block", "scale", "transpose", "band", "columns", "rows")


class Followed(NamedTuple):
    """A cell of the paper that a line names."""

    cell: Cell
    other: Cell | None
    is_implied: bool
    """Whether the line names only its estimate. A line that names the error itself comes first."""


def follow(link: Link, table: Table, block: Block | None) -> Iterator[Followed]:
    """Yield each cell of the paper's table that a line names, with the block's cell or None."""
    for cell in table.cells:
        if target := _target(link, cell.row.name, cell.column.name, cell.suffix):
            row, column, is_implied = target
            other = block.by_name.get((row, column)) if block else None
            if block and not other and not cell.suffix:
                other = block.statistics.get(row)
            if other or not block or (link.rows and link.columns and not is_implied):
                yield Followed(cell, other, is_implied)


def follow_words(link: Link, table: Table, block: Block) -> Iterator[tuple[TextCell, str]]:
    """Yield each cell of words that a line names, with the block's word in its place."""
    words = {(text.row.name, text.column.name): text.text for text in block.table.texts}
    for text in table.texts if words else ():
        target = _target(link, text.row.name, text.column.name, "")
        if target and target[:2] in words:
            yield text, words[target[:2]]


def _target(link: Link, row: str, column: str, suffix: str) -> tuple[str, str, bool] | None:
    """Return the block's row and column for a cell, and whether its suffix was left unmapped."""
    rows, columns = link.rows, link.columns
    if suffix and columns and column + suffix in columns:
        column, suffix = column + suffix, ""
    elif suffix and rows and row + suffix in rows:
        row, suffix = row + suffix, ""
    if (rows is not None and row not in rows) or (columns is not None and column not in columns):
        return None
    row, column = rows[row] if rows else row, columns[column] if columns else column
    if link.transpose:
        row, column = column, row
    return row, column + suffix, bool(suffix)


def link_line(link: Link) -> str:
    """Write one line of `located`, which needs no other."""
    return spec_lines([link])[0]


def spec_lines(links: Sequence[Link]) -> list[str]:
    """Write the items of `located`. Rows that lines share are written once, with an anchor."""
    uses = Counter(_flow(link.rows) for link in links if link.rows and len(link.rows) > 2)
    anchors: dict[str, str] = {}
    lines = []
    for link in links:
        given = given_keys(link)
        parts = {key: _flow(given[key]) for key in _ORDER if key in given}
        if (rows := parts.get("rows", "")) in anchors:
            parts["rows"] = f"*{anchors[rows]} "
        elif uses[rows] > 1:
            anchors[rows] = f"rows{len(anchors) + 1}"
            parts["rows"] = f"&{anchors[rows]} {rows}"
        lines.append("- {" + ", ".join(f"{key}: {text}" for key, text in parts.items()) + "}")
    return lines


def _flow(value: Any) -> str:
    """Write a text, a truth value or a mapping of texts as YAML on one line."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_flow(k)}: {_flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, bool):
        return str(value).lower()
    if _PLAIN.fullmatch(value) and value.lower() != "null":
        return str(value)
    return json.dumps(value, ensure_ascii=not value.isprintable())
