"""Check the keys of a table, in `tables` and in `outputs`."""

from typing import Any

from repro.documents.tables.table import BRACKETS, PLUS_MINUS
from repro.harness.results.tables import TableKeys
from repro.harness.spec import values
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source

CHOICES = {
    "plus_minus": PLUS_MINUS,
    "decimal": ("point", "comma"),
    "percent": ("fraction", "points"),
    "transpose": ("true", "false"),
}
_MOST_HEADER_ROWS = 100
_SELECTIONS = ("ignore", "ignore_rows", "only", "only_rows")
READING_KEYS = (
    *("table", "header_rows", "parentheses"),
    *(*_SELECTIONS, "rows", "columns", "scale", *CHOICES),
)
"""The keys that say how to read a table. An entry of `outputs` may have them too."""
TABLE_KEYS = ("text", "file", "band", "bands", "prefix", "stars", *READING_KEYS)


def read_table_keys(keys: dict[str, Node], source: Source) -> TableKeys:
    """Check the keys that say how to read a table."""
    found: dict[str, Any] = {}
    for key, node in keys.items():
        if key in CHOICES:
            found[key] = values.choice(node, CHOICES[key])
        elif key == "table":
            found[key] = values.text(node)
        elif key == "header_rows":
            found[key] = values.whole_number(node, 0, _MOST_HEADER_ROWS)
        elif key in _SELECTIONS:
            found[key] = tuple(map(_name, values.items(node)))
        elif key in ("rows", "columns"):
            found[key] = {old: values.text(new) for old, new in values.mapping(node).items()}
        elif key == "parentheses":
            found |= _brackets(node, source)
        elif key == "scale":
            found[key] = _scale(node)
    found["transpose"] = found.get("transpose") == "true"
    return TableKeys(**found)


def _name(node: Node) -> str:
    return values.text(node, "a name, in quotes if it has brackets or a colon")


def _brackets(node: Node, source: Source) -> dict[str, str]:
    kinds = ("round", "square", "curly")
    each = source.keys(node, kinds) if isinstance(node.value, dict) else dict.fromkeys(kinds, node)
    return {kind: values.choice(meaning, BRACKETS) for kind, meaning in each.items()}


def _scale(node: Node) -> str:
    scale = values.number(node)
    if scale <= 0:
        raise Invalid("`scale` is a number above zero, such as 100", node.line)
    return str(scale)
