"""Read the specification of a tabular's columns, for what it changes in their text."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from repro.documents.formats.latex.source import arguments
from repro.documents.formats.latex.text import plain
from repro.documents.tables.grid import MAX_SPAN

_ARGUMENTS = {"*": "{{", "D": "{{{", "w": "{{", "W": "{{", **dict.fromkeys("@!<>pmb", "{")}
_NEW_TYPE = re.compile(r"\\newcolumntype\s*\{?([A-Za-z])\}?")
_SIUNITX_COLUMN = re.compile(r"(?<![A-Za-z\\])S\s*(?:\[|(?![A-Za-z]))")


class ColumnType(NamedTuple):
    """What a column does to the text of its cells."""

    glue: str = ""
    r"""What joins it to the column before, as in `r@{.}l` and `r@{$\pm$}l`."""
    siunitx: str | None = None
    """The options of an `S` column, or None for any other."""


def siunitx_types(source: str) -> dict[str, str]:
    r"""Map each letter that `\newcolumntype` makes an `S` column to that column's options."""
    types = {}
    for found in _NEW_TYPE.finditer(source):
        body = arguments(source, found.end(), "[{")[0][1]
        if column := _SIUNITX_COLUMN.search(body):
            types[found[1]] = arguments(body, column.start() + 1, "[")[0][0]
    return types


def read_columns(spec: str, types: Mapping[str, str], settings: str) -> tuple[ColumnType, ...]:
    r"""List the columns of a specification such as `l*{3}{S[table-format=1.2]}`.

    Args:
        spec: The specification. One of tabularray's keys and values gives no columns.
        types: What `siunitx_types` found in the document.
        settings: The options of siunitx that are in force.
    """
    if "=" in re.sub(r"\[[^][]*\]", "", spec):
        return ()
    types = {"S": "", **types}
    columns: list[ColumnType] = []
    glue, at = "", 0
    while at < len(spec) and len(columns) < MAX_SPAN:
        letter = spec[at]
        values, at = arguments(spec, at + 1, "" if letter in types else _ARGUMENTS.get(letter, ""))
        if letter == "*" and values[0].strip().isdecimal() and len(spec) < 10 * MAX_SPAN:
            spec, at = values[1] * min(int(values[0][:9]), MAX_SPAN) + spec[at:], 0
        elif letter == "@":
            glue = sign if (sign := plain(values[0])) in (".", "±", "/") else ""
        elif letter.isalpha():
            (own,), at = arguments(spec, at, "[")
            at = arguments(spec, at, "{")[1] if spec[at : at + 1] == "{" else at
            options = f"{settings},{types[letter]},{own}" if letter in types else None
            columns.append(ColumnType(glue, options))
            glue = ""
    return tuple(columns)
