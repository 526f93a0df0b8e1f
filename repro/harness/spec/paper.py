"""Read the keys that make a case answer for a whole paper: `paper` and `waive`."""

from pathlib import Path
from typing import NamedTuple

from repro.harness.spec import values
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source


class PaperFile(NamedTuple):
    name: str
    """As the spec gives it."""
    path: Path


class Waiver(NamedTuple):
    """A table, row, column or cell of the paper that is not checked, and why."""

    table: str
    why: str
    row: str = ""
    column: str = ""


def read_paper(node: Node, source: Source) -> tuple[PaperFile, ...]:
    nodes = values.items(node) if isinstance(node.value, list) else [node]
    return tuple(PaperFile(values.text(each), values.file_beside(each, source)) for each in nodes)


def read_waive(node: Node, source: Source) -> tuple[Waiver, ...]:
    return tuple(_waiver(item, source) for item in values.items(node))


def locked_waivers(waivers: tuple[Waiver, ...]) -> list[list[str]]:
    """Spell for the lock what is waived. The reasons may be reworded freely."""
    return sorted([waiver.table, waiver.row, waiver.column] for waiver in waivers)


def _waiver(node: Node, source: Source) -> Waiver:
    keys = {key: values.text(item) for key, item in source.keys(node, Waiver._fields).items()}
    if not {"table", "why"} <= keys.keys():
        raise Invalid("give the `table`, and `why` it is not checked", node.line)
    return Waiver(**keys)
