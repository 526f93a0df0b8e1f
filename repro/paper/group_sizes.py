"""Hold to the output the sizes of groups that stand in a table's headings: `Men (n = 120)`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from repro.documents.tables.table import Cell, Table
from repro.harness.judge.verdict import Agreement
from repro.paper.coverage import CheckedCell
from repro.paper.ledger import LedgerEntry
from repro.paper.locate import Block, Found
from repro.paper.locate.labels import statistic

_SIZE = re.compile(r"(?<!\w)[Nn] ?= ?(\d{1,3}(?:[, \u2009\u202f]\d{3})+|\d+)(?![.,]?\d)")
_NOT_SEEN = "the output does not show it beside the group's numbers; check it, and waive it"


class _Size(NamedTuple):
    """A size, and the label of a row or a column in which it stands."""

    digits: str
    label: str
    is_of_row: bool


def size_entries(
    table: Table, found: Mapping[Cell, Found], checked: Mapping[Cell, CheckedCell]
) -> Iterator[LedgerEntry]:
    """Enter each size in the headings of the cells that were located, or that the spec checks.

    It agrees if their block has it in the same heading, or as its count of observations. A count
    that differs may be that of one variable, so the size is then only inconclusive.

    Args:
        table: The paper's table.
        found: The output's number for each of its cells that was located.
        checked: The cells that the spec checks. The names of their results may have the size.
    """
    groups: dict[_Size, list[Cell]] = defaultdict(list)
    for cell in (cell for cell in table.cells if cell in found or cell in checked):
        for labels, is_of_row in ((cell.row.labels, True), (cell.column.labels, False)):
            for label in labels:
                for digits in _sizes_in(label):
                    groups[_Size(digits, label, is_of_row)].append(cell)
    for size, cells in groups.items():
        sides = ((size.label,), ("n",)) if size.is_of_row else (("n",), (size.label,))
        entry = LedgerEntry(size.digits, Agreement.INCONCLUSIVE, *sides, size.label, note=_NOT_SEEN)
        agreeing = entry._replace(result=Agreement.AGREES, note="", output=size.digits)
        places = (at for c in cells if c in found for at in _showing(size.digits, found[c]))
        names = (shown.name for c in cells if c in checked for shown in checked[c].shown)
        if at := next(places, None):
            yield agreeing._replace(basis="label", file=at.block.file, found_in=at.place)
        elif name := next((name for name in names if size.digits in _sizes_in(name)), None):
            yield agreeing._replace(basis="spec", found_in=name)
        else:
            yield entry


@lru_cache(maxsize=4096)
def _sizes_in(label: str) -> list[str]:
    return [re.sub(r"\D", "", digits) for digits in _SIZE.findall(label)]


@lru_cache(maxsize=16)
def _counts(block: Block) -> list[Cell]:
    """List a block's numbers of observations."""
    return [c for c in block.cells if "n" in (statistic(c.row.labels), statistic(c.column.labels))]


def _showing(size: str, found: Found) -> Iterator[Found]:
    """Yield the places that give this size for the row, the column or the block of a number."""
    own, block = found.cell, found.block
    if size in _sizes_in(" ; ".join([*own.row.labels, *own.column.labels, block.title])):
        yield found
    for cell in _counts(block):
        is_beside = cell.row == own.row or cell.column == own.column
        is_of_block = block.statistics.get(cell.row.name) is cell
        if (is_beside or is_of_block) and float(cell.printed) == int(size):
            yield found._replace(cell=cell)
