"""Hold to the output the numbers that a table's reader took for row labels.

A first column of round numbers may be settings, or results that happen to be round. So each such
number is looked for where the rest of its row was found, and cannot pass if it is not there.
Only numbers with no heading, and those that count the rows, are labels for certain.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import pairwise

from repro.documents.tables.table import Cell, Heading, Table
from repro.harness.judge.verdict import Agreement
from repro.paper.cells import entry_for
from repro.paper.ledger import LedgerEntry
from repro.paper.locate import Block, Found
from repro.paper.locate.labels import SAME_INNERMOST, likeness

_NUMBER = re.compile(r"(?:(?<!\w)-)?(?:\d*\.)?\d+(?:e[-+]?\d{1,3})?")
_NOT_SEEN = "it was taken for the label of its row, and the output does not show it"
_MAY_BE_RESULT = "the output does not show it; if it only labels its row, waive its column"


def label_entries(
    table: Table, found: Mapping[Cell, Found], checked: Iterable[Cell]
) -> Iterator[LedgerEntry]:
    """Enter each number among a table's row labels.

    It agrees or differs if the output's row has a number under the same heading. Otherwise it
    agrees if the output's own labels have it, and is inconclusive if not. Its kind is `label`, but
    an inconclusive one that may be a result is a `number`, which keeps its table from passing.

    Args:
        table: The paper's table.
        found: The output's number for each of its cells that was located.
        checked: The cells that the spec checks. It finds them by their labels, which need no more.
    """
    by_row: dict[Heading, list[Found]] = defaultdict(list)
    for cell, each in found.items():
        by_row[cell.row].append(each)
    named_rows = {cell.row for cell in checked}
    labels = [label for label in table.label_numbers if label.row not in named_rows]
    blocks = {each.block for label in labels for each in by_row[label.row]}
    output_rows = {block: _rows(block) for block in blocks}
    certain = _certain_labels(table.label_numbers)
    for label in labels:
        places = by_row[label.row]
        twins = [
            Found(block, cell, "label")
            for block, row in dict.fromkeys((each.block, each.cell.row) for each in places)
            for cell in output_rows[block][row]
            if likeness(label.column.labels, cell.column.labels) >= SAME_INNERMOST
        ]
        entry = entry_for(label)._replace(result=Agreement.INCONCLUSIVE, note=_NOT_SEEN)
        if twins:
            same = [twin for twin in twins if _rounds_to(twin.cell, label)]
            twin, result = (same or twins)[0], Agreement.AGREES if same else Agreement.DIFFERS
            entry = entry._replace(
                result=result, note="", output=twin.cell.printed, found_in=twin.place
            )
        elif named := next((each for each in places if _is_named(label, each)), None):
            entry = entry._replace(result=Agreement.AGREES, note="", found_in=named.place)
        elif places and label.column not in certain:
            yield entry._replace(note=_MAY_BE_RESULT)
            continue
        yield entry._replace(kind="label")


def _certain_labels(labels: Iterable[Cell]) -> set[Heading]:
    """Return the columns that have no heading, or that count up by one, as years and ranks do."""
    columns: dict[Heading, set[Decimal]] = defaultdict(set)
    for label in labels:
        columns[label.column].add(Decimal(label.printed))
    return {
        column
        for column, values in columns.items()
        if not column.labels
        or (len(values) > 2 and all(b - a == 1 for a, b in pairwise(sorted(values))))
    }


def _rows(block: Block) -> dict[Heading, list[Cell]]:
    """Group a block's numbers by row, with those among its labels and without errors or bounds."""
    rows: dict[Heading, list[Cell]] = defaultdict(list)
    for cell in (*block.table.label_numbers, *block.cells):
        rows[cell.row] += [] if cell.suffix or cell.bound else [cell]
    return rows


def _rounds_to(output: Cell, label: Cell) -> bool:
    """Say whether the output's number prints as the label. Either may be a percentage."""
    ours, theirs = Decimal(label.printed), Decimal(output.printed)
    values = [theirs]
    if "%" in label.unit + label.column.name:
        values.append(theirs * 100)
    if "%" in output.unit + output.column.name:
        values.append(theirs / 100)
    last_digit = Decimal(1).scaleb(int(ours.as_tuple().exponent))
    return any(2 * abs(value - ours) <= last_digit for value in values)


def _is_named(label: Cell, found: Found) -> bool:
    """Say whether a label's number is among the labels of the output's row or column."""
    text = " ".join([*found.cell.row.labels, *found.cell.column.labels]).replace("−", "-")
    return Decimal(label.printed) in map(Decimal, _NUMBER.findall(text))
