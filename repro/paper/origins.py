"""Say of each number in a ledger whether the run computed it, copied it, or had no part in it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from repro.documents.tables.table import Cell
from repro.harness.judge.verdict import Agreement
from repro.paper.copying import OutputNumber, copied_numbers
from repro.paper.inputs import RunInputs
from repro.paper.ledger import LedgerEntry, Origin
from repro.paper.locate import Block
from repro.paper.output_files import OutputFiles

_MOST_CELLS = 400
_MOST_BLOCKS = 300
"""So many of the cells and blocks that the paper does not use are compared too."""
_ORDER_STATISTIC = re.compile(
    r"\b(?:min|max|minimum|maximum|median|mode|range|[pq]\d{1,2}|\d{1,3} ?%"
    r"|(?:quar|quan|percen)tiles?|pctl|1st qu|3rd qu)(?!\w)",
    re.IGNORECASE,
)


class Origins:
    """The origins of the numbers that a paper is held to.

    Args:
        entries: The entries of each table, and those of each text.
        blocks: All the blocks of the outputs.
        files: The outputs.
        inputs: What the run read, or None if nothing ran.
    """

    def __init__(
        self,
        entries: Iterable[Sequence[LedgerEntry]],
        blocks: Sequence[Block],
        files: OutputFiles,
        inputs: RunInputs | None,
    ) -> None:
        self._files, self._inputs = files, inputs
        self._places: dict[int, tuple[Hashable, OutputNumber]] = {}
        self._copied: dict[Hashable, dict[OutputNumber, str]] = {}
        self._originals: dict[str, str] = {}
        if inputs and (used := self._used_blocks(entries)):
            others = [b for b in blocks if b not in used and b.file not in files.shipped]
            unused = [list(map(_number, b.cells[:_MOST_CELLS])) for b in others[:_MOST_BLOCKS]]
            copied = copied_numbers([*used.values()], inputs.sources(), unused, inputs.pieces)
            self._copied = dict(zip(used, copied, strict=True))

    def marked(self, entry: LedgerEntry) -> LedgerEntry:
        """Return one of the entries with its origin, if it was found."""
        if entry.result in (Agreement.NOT_FOUND, Agreement.UNREADABLE):
            return entry
        if self._inputs is None or entry.file in self._files.shipped:
            return entry._replace(origin=Origin.READ)
        source = self.original_of(entry.file)
        if place := self._places.get(id(entry.check)):
            source = source or self._copied[place[0]].get(place[1], "")
        if entry.found and entry.sentence and not (entry.row or entry.column):
            source = source or self._inputs.typed_in(entry.found)
        origin = Origin.COPIED if source else Origin.COMPUTED
        return entry._replace(origin=origin, copied_from=source)

    def original_of(self, output: str) -> str:
        """Name the file that the run read and that an output is a plain copy of, if any."""
        if output not in self._originals:
            made = self._files.made.get(output)
            self._originals[output] = self._inputs.same_as(made) if self._inputs and made else ""
        return self._originals[output]

    def _used_blocks(
        self, entries: Iterable[Sequence[LedgerEntry]]
    ) -> dict[Hashable, list[OutputNumber]]:
        """Group the outputs' numbers by block. Those of a spec's own checks go by their table."""
        blocks: dict[Hashable, dict[Hashable, OutputNumber]] = defaultdict(dict)
        for index, own in enumerate(entries):
            for entry in own:
                is_new = entry.computed is not None and id(entry.check) not in self._places
                if not is_new or entry.file in self._files.shipped:
                    continue
                labels = [*entry.row, *entry.column]
                block: Hashable
                if entry.found:
                    block, number = entry.found.block, _number(entry.found.cell, labels)
                    number = blocks[block].setdefault(entry.found.cell, number)
                else:
                    line = entry.where or tuple(entry.row), (tuple(entry.column), entry.role)
                    number = OutputNumber(repr(entry.computed), *line, _is_order_statistic(labels))
                    block, blocks[index][id(entry)] = index, number
                self._places[id(entry.check)] = block, number
        for block, numbers in blocks.items():
            for cell in block.cells[:_MOST_CELLS] if isinstance(block, Block) else ():
                numbers.setdefault(cell, _number(cell))
        return {block: list(numbers.values()) for block, numbers in blocks.items()}


def _number(cell: Cell, labels: Sequence[str] = ()) -> OutputNumber:
    """Describe an output's cell. `labels` are those that the paper gives it."""
    is_order_statistic = _is_order_statistic([*labels, *cell.row.labels, *cell.column.labels])
    return OutputNumber(cell.printed, cell.row, (cell.column, cell.role), is_order_statistic)


def _is_order_statistic(labels: Sequence[str]) -> bool:
    return bool(_ORDER_STATISTIC.search(" ".join(labels).replace("_", " ")))
