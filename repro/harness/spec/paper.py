"""Read the keys that make a case answer for a whole paper: `paper` and `waive`."""

from pathlib import Path
from typing import NamedTuple

from repro.harness.spec import values
from repro.harness.spec.nodes import Invalid, Node
from repro.harness.spec.values import Source


class PaperFile(NamedTuple):
    """One file of a paper, such as its supplement."""

    name: str
    """As the spec gives it."""
    path: Path


class Waiver(NamedTuple):
    """A table, row, column or cell of the paper that is not checked, and why."""

    table: str
    why: str
    row: str = ""
    column: str = ""
    paper: str = ""
    """The paper's file, where several files have a table of this number."""


def read_paper(node: Node, source: Source) -> tuple[PaperFile, ...]:
    """Read `paper`, which is one file or a list of them."""
    nodes = values.items(node) if isinstance(node.value, list) else [node]
    files = [PaperFile(values.text(each), values.file_beside(each, source)) for each in nodes]
    if len({file.path.resolve() for file in files}) < len(files):
        raise Invalid("a file is named twice", node.line)
    return tuple(files)


def read_waive(node: Node, source: Source) -> tuple[Waiver, ...]:
    """Read the entries of `waive`."""
    return tuple(_waiver(item, source) for item in values.items(node))


def locked_waivers(waivers: tuple[Waiver, ...]) -> list[list[str]]:
    """Spell for the lock what is waived. The reasons may be reworded freely."""
    return sorted([each.table, each.row, each.column, each.paper] for each in waivers)


def _waiver(node: Node, source: Source) -> Waiver:
    keys = {key: values.text(item) for key, item in source.keys(node, Waiver._fields).items()}
    if not {"table", "why"} <= keys.keys():
        raise Invalid("give the `table`, and `why` it is not checked", node.line)
    return Waiver(**keys)
