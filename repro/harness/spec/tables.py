"""The `tables` key: a pasted table becomes numbers, and keeps its shape for the report."""

from pathlib import Path
from typing import Any, NamedTuple

from repro.harness.errors import Place, Problem, nearest
from repro.harness.spec import values
from repro.harness.spec.case import Number, Shape
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.numbers import WIDTH_KEYS, check_widths, make_number
from repro.harness.spec.values import Source
from repro.readers import tables
from repro.readers.text import ReadError

CHOICES = {
    "parentheses": tuple(tables.PARENTHESES),
    "decimal": ("point", "comma"),
    "percent": ("fraction", "points"),
    "transpose": ("true", "false"),
}
TABLE_KEYS = ("text", "file", "sheet", "band", "bands", "prefix", "ignore", *CHOICES)
OUTPUT_TABLE_KEYS = ("sheet", "ignore", *CHOICES)
"""The keys that an entry of `outputs` may have, if it is a table."""


class Pasted(NamedTuple):
    numbers: list[Number]
    shape: Shape
    files: list[Path]
    """Every file that it was read from."""
    marks: list[Number]
    """Checks of its stars and its Yes/No cells, which count if the run writes a table too."""


def output_table_keys(keys: dict[str, Node]) -> dict[str, Any]:
    """Check the table keys of an output, and return them as plain data."""
    for key in keys.keys() & CHOICES:
        values.choice(keys[key], CHOICES[key])
    return {key: values.plain_data(node) for key, node in keys.items()}


def read_tables(node: Node, source: Source) -> tuple[Pasted, ...]:
    read = (source.attempt("table", _read_table, item, source) for item in values.items(node))
    return tuple(table for table in read if table)


def _read_table(node: Node, source: Source) -> Pasted | None:
    keys = source.keys(node, TABLE_KEYS)
    chosen = {key: values.choice(keys[key], CHOICES[key]) for key in CHOICES if key in keys}
    origin = _origin(keys, source)
    try:
        table = _parse(keys, chosen, origin)
    except ReadError as error:
        source.problems.append(Problem(_below(origin, error.line or 1), str(error)))
        return None
    transposed = chosen.get("transpose") == "true"
    widths = _widths(keys, table.rows if transposed else table.columns, source)
    prefix = values.text(keys["prefix"]) if "prefix" in keys else ""

    def name(row: str, column: str) -> str:
        outer, inner = (row, column) if transposed else (column, row)
        return f"{prefix}[{outer}][{inner}]" if prefix else f"{outer}[{inner}]"

    numbers = []
    for row, column, number, line in table.cells:
        number = number.removesuffix("%") if chosen.get("percent") == "points" else number
        hint = "a percent is a fraction unless the table says `percent: points`" * ("%" in number)
        place = _below(origin, line)
        try:
            band = widths[row if transposed else column] | {"value": Node(number)}
            made = make_number(name(row, column), band, place, pasted=True)
            numbers.append(made._replace(hint=hint))
        except ValueError as error:
            source.problems.append(Problem(place, f"{name(row, column)}: {error}"))
    rows = [(row, [name(row, column) for column in table.columns]) for row in table.rows]
    files = [origin.file] if "file" in keys and origin.file else []
    return Pasted(numbers, Shape(table.columns, rows), files, [])


def _origin(keys: dict[str, Node], source: Source) -> Place:
    """Where the table's first line is."""
    if ("text" in keys) == ("file" in keys):
        raise Invalid("give either `text` or `file`")
    if "text" in keys:
        return source.place(keys["text"].start)
    path = (source.file.parent if source.file else Path.cwd()) / values.text(keys["file"])
    if not path.is_file():
        raise Invalid(f"there is no file {keys['file'].value} beside the spec", keys["file"].line)
    return Place(path, 1)


def _below(origin: Place, line: int) -> Place:
    return Place(origin.file, origin.line + line - 1)


def _parse(keys: dict[str, Node], chosen: dict[str, str], origin: Place) -> tables.Table:
    options = tables.Options(
        chosen.get("parentheses"),
        chosen.get("decimal"),
        values.text(keys["sheet"]) if "sheet" in keys else None,
        values.texts(keys["ignore"]) if "ignore" in keys else (),
    )
    if "file" in keys and origin.file:
        return tables.read_table(origin.file, options)
    if "\n" not in values.text(keys["text"]):
        raise Invalid("write `text: |` so that YAML keeps the table's lines", keys["text"].line)
    return tables.parse_table(str(keys["text"].value), options)


def _widths(
    keys: dict[str, Node], columns: list[str], source: Source
) -> dict[str, dict[str, Node]]:
    """For each column, or each row of a transposed table, the keys that set its band."""
    widths = dict.fromkeys(columns, _width(keys["band"], source) if "band" in keys else {})
    for name, node in values.mapping(keys["bands"]).items() if "bands" in keys else ():
        alike = [column for column in columns if tables.fold(column) == tables.fold(name)]
        if name not in widths and len(alike) != 1:
            raise Invalid(f"`bands` names no column {name!r}{nearest(name, columns)}", node.line)
        widths[name if name in widths else alike[0]] = _width(node, source)
    return widths


def _width(node: Node, source: Source) -> dict[str, Node]:
    keys = source.keys(node, WIDTH_KEYS)
    check_widths(keys)
    return keys
