"""YAML as a tree of text with line numbers. Nothing is guessed: `0.50` and `no` stay as typed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from os import PathLike
from typing import Any

import yaml

from repro.harness import limits
from repro.harness.spec.pasting import paste_advice

PYTHON_FLOAT = "float"
_TAG = "tag:yaml.org,2002:"
_NULLS = {"", "~", "null", "Null", "NULL"}


class Invalid(ValueError):
    """A fault in a spec. Without a line, it is on the line of the key that is being read."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


@dataclass(slots=True)
class Node:
    """`line` is that of the node's key, if it has one. `style` is a scalar's quote or bar."""

    value: "str | list[Node] | dict[str, Node] | None"
    line: int = 0
    style: str = ""
    start: int = 0
    """The line on which a scalar's text starts."""


@dataclass(slots=True)
class _Open:
    """A list or mapping that is being read."""

    node: Node
    anchor: str | None
    size_before: int
    key: Node | None = None
    merges: list[Node] = field(default_factory=list)


def parse_yaml(content: bytes, faults: list[Invalid]) -> Node:
    """Parse YAML. Faults that leave the rest readable go to `faults`; others are raised."""
    try:
        return _build(yaml.parse(content, yaml.CSafeLoader), faults)
    except yaml.MarkedYAMLError as error:
        mark, context = error.problem_mark, error.context_mark
        since = f" ({error.context} from line {context.line + 1})" if context else ""
        line = mark.line + 1 if mark else 0
        hint = _advice(content.splitlines()[:line])
        raise Invalid(f"not YAML: {error.problem}{since}{hint}", line) from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise Invalid(f"not UTF-8 text ({error.reason}); save the file as UTF-8", line) from None


def _advice(lines: list[bytes]) -> str:
    """The usual causes of a syntax error on the last of these lines."""
    if advice := paste_advice(lines):
        return f"; {advice}"
    if lines and lines[-1].lstrip(b" ").startswith(b"\t"):
        return "; indent with spaces, not tabs"
    if any(b":\xc2\xa0" in line for line in lines[-2:]):
        return "; there is a no-break space after a colon"
    return ""


def _build(events: Iterator[Any], faults: list[Invalid]) -> Node:
    documents: list[Node] = []
    stack = [_Open(Node(documents), None, 0)]
    anchors: dict[str, tuple[Node, int]] = {}
    size = 0
    for event in events:
        kind, line = type(event), event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            node, anchor, weight = _scalar(event, line), event.anchor, 1 + len(event.value) // 100
            size += weight
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(stack) > limits.SPEC_DEPTH:
                raise Invalid(f"nested deeper than the limit of {limits.SPEC_DEPTH} levels", line)
            if event.tag not in (None, "!", f"{_TAG}map", f"{_TAG}seq"):
                raise Invalid(f"the YAML tag {event.tag} is not supported", line)
            opened = Node({} if kind is yaml.MappingStartEvent else [], line)
            stack.append(_Open(opened, event.anchor, size))
            size += 1
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            closed = stack.pop()
            node, anchor, weight = _merged(closed), closed.anchor, size - closed.size_before
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise Invalid(f"no finished anchor &{event.anchor} stands above this alias", line)
            original, weight = anchors[event.anchor]
            node, anchor = Node(original.value, line, original.style, original.start), None
            size += weight
        else:
            continue
        if size > limits.SPEC_NODES:
            raise Invalid(f"over the limit of {limits.SPEC_NODES:,} values, aliases expanded", line)
        if anchor:
            anchors[anchor] = node, weight
        _attach(stack[-1], node, faults)
    filled = [document for document in documents if document.value is not None]
    if len(filled) > 1:
        raise Invalid("a second YAML document; list several cases under `cases:`", filled[1].line)
    return filled[0] if filled else Node(None, 1)


def _scalar(event: Any, line: int) -> Node:
    if event.tag not in (None, f"{_TAG}str"):
        raise Invalid(f"the YAML tag {event.tag} is not supported; quote the text", line)
    style = "'" if event.tag else event.style or ""
    return Node(event.value, line, style, line + (style in ("|", ">")))


def _attach(parent: _Open, node: Node, faults: list[Invalid]) -> None:
    container, key = parent.node.value, parent.key
    if key is None and isinstance(container, dict):
        if not isinstance(node.value, str):
            raise Invalid("a key must be text; put it in quotes", node.line)
        parent.key = node
        return
    if not node.style and isinstance(node.value, str) and node.value in _NULLS:
        node.value = None
    if isinstance(container, list):
        container.append(node)
        return
    assert isinstance(container, dict) and key and isinstance(key.value, str)
    node.line, parent.key = key.line, None
    if key.value == "<<" and not key.style:
        parent.merges += node.value if isinstance(node.value, list) else [node]
    elif container.setdefault(key.value, node) is not node:
        first = container[key.value].line
        faults.append(Invalid(f"duplicate key {key.value!r}, first on line {first}", key.line))


def _merged(closed: _Open) -> Node:
    for source in closed.merges:
        if not isinstance(source.value, dict) or not isinstance(closed.node.value, dict):
            raise Invalid("`<<` merges only mappings", source.line)
        closed.node.value = source.value | closed.node.value
    return closed.node


def from_python(value: object) -> Node:
    """Build the nodes of the YAML that would spell `value`."""
    if isinstance(value, Mapping):
        return Node({str(key): from_python(item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return Node([from_python(item) for item in value])
    if isinstance(value, str | PathLike):
        return Node(str(value), style="'")
    if isinstance(value, Real | Decimal):
        return Node(str(value), style=PYTHON_FLOAT if isinstance(value, float) else "")
    return Node(None if value is None else repr(value), style="'")
