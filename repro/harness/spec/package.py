"""Read the keys that say how to run a package: `steps`, `software` and `paths`."""

from typing import NamedTuple

from repro.harness.spec import values
from repro.harness.spec.nodes import Node
from repro.harness.spec.values import Source


class Software(NamedTuple):
    """The software that a package needs. A text in place of a list names a file of the package."""

    python: str = ""
    pip: tuple[str, ...] | str = ()
    conda: tuple[str, ...] | str = ()
    as_of: str = ""


def read_steps(node: Node, source: Source) -> tuple[str | tuple[str, ...], ...]:
    """Read the steps. Each is the path of a file to run, or a command as a list of arguments."""
    return tuple(_text_or_list(item) for item in values.items(node))


def read_software(node: Node, source: Source) -> Software:
    keys = source.keys(node, Software._fields)
    return Software(
        values.text(keys["python"]) if "python" in keys else "",
        _text_or_list(keys["pip"]) if "pip" in keys else (),
        _text_or_list(keys["conda"]) if "conda" in keys else (),
        values.text(keys["as_of"]) if "as_of" in keys else "",
    )


def read_paths(node: Node, source: Source) -> dict[str, str]:
    return {asked: values.text(place) for asked, place in values.mapping(node).items()}


def _text_or_list(node: Node) -> str | tuple[str, ...]:
    return values.texts(node) if isinstance(node.value, list) else values.text(node)
