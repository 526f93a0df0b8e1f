"""Read the key `located`, which says where in a run's outputs a paper's numbers are."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from repro.harness.spec import values
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.numbers import WIDTH_KEYS, check_widths
from repro.harness.spec.values import Source


class Link(NamedTuple):
    """One line of `located`: some cells of a paper's table, and the block that holds them."""

    table: str
    file: str
    block: str = ""
    """The block's name in that file. Empty for the file's first block."""
    columns: Mapping[str, str] | None = None
    rows: Mapping[str, str] | None = None
    """The paper's names, each to the block's. None pairs all those that have the same name."""
    scale: Decimal = Decimal(1)
    """What the output's number is multiplied by to give the paper's."""
    transpose: bool = False
    """Whether the paper's rows are the block's columns."""
    paper: str = ""
    """The paper's file, where several files have a table of this number."""
    band: Mapping[str, Node] | None = None
    """The keys of one band for all these cells, as in `tables`."""


def read_located(node: Node, source: Source) -> tuple[Link, ...]:
    """Read the lines of `located`."""
    return tuple(_link(item, source) for item in values.items(node))


def locked_links(links: tuple[Link, ...]) -> list[dict[str, Any]]:
    """Spell the lines for the lock, without the keys that are at their defaults."""
    return [given_keys(link) for link in links]


def given_keys(link: Link) -> dict[str, Any]:
    """Return the keys of a line that are not at their defaults, as plain data."""
    given = {k: v for k, v in link._asdict().items() if v != Link._field_defaults.get(k)}
    if "scale" in given:
        given["scale"] = f"{link.scale:f}"
    if link.band:
        given["band"] = {key: values.text(node) for key, node in link.band.items()}
    return given


def _link(node: Node, source: Source) -> Link:
    readers: dict[str, Callable[[Node], Any]] = {
        "rows": _names,
        "columns": _names,
        "scale": _scale,
        "transpose": values.boolean,
        "band": lambda item: _band(item, source),
    }
    keys: dict[str, Any] = {
        key: readers.get(key, values.text)(item)
        for key, item in source.keys(node, Link._fields).items()
    }
    if not {"table", "file"} <= keys.keys():
        raise Invalid("give the paper's `table`, and the `file` that holds its numbers", node.line)
    return Link(**keys)


def _names(node: Node) -> dict[str, str]:
    names = values.mapping(node).items()
    return {key: "" if item.value == "" else values.text(item, "a name") for key, item in names}


def _band(node: Node, source: Source) -> dict[str, Node]:
    keys = source.keys(node, WIDTH_KEYS)
    check_widths(keys)
    return keys


def _scale(node: Node) -> Decimal:
    scale = values.number(node)
    if not Decimal("1e-30") <= abs(scale) <= Decimal("1e30"):
        raise Invalid("`scale` is a factor such as 100 or 0.001, and cannot be 0", node.line)
    return scale
