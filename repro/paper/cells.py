"""Hold a number of a paper to the number of an output, and enter the result."""

from collections.abc import Mapping
from decimal import Decimal

from repro.documents.tables.table import Cell
from repro.harness.errors import Place
from repro.harness.judge.numbers import check_number
from repro.harness.judge.verdict import Agreement, NumberCheck, Status
from repro.harness.judge.wording import computed_text
from repro.harness.results.values import Printed, printed
from repro.harness.spec.bands import EXACT, spell
from repro.harness.spec.case import Number
from repro.harness.spec.nodes import Node
from repro.harness.spec.numbers import make_number
from repro.paper.ledger import LedgerEntry
from repro.paper.locate import Found

_MOST_DECIMALS = 20
_LARGEST_P_BOUND = Decimal("0.1")
"""A bound such as `<2e-16` is on a p-value, which cannot be negative."""


def entry_for(cell: Cell) -> LedgerEntry:
    """Return a cell's entry as it stands before the cell is found."""
    labels = cell.row.labels, cell.column.labels, cell.name
    entry = LedgerEntry(cell.bound + cell.printed, Agreement.NOT_FOUND, *labels)
    return entry._replace(role=cell.role.value, place=cell.place, ocr=cell.ocr)


def published(cell: Cell, name: str, place: Place, band: Mapping[str, Node] | None) -> Number:
    """Return a cell as a published number, in the paper's units. Raises ValueError."""
    if cell.bound:
        keys = {"max" if cell.bound == "<" else "min": Node(cell.printed)}
    else:
        keys = {**(band or {}), "value": Node(cell.printed)}
    return make_number(name, keys, place, pasted=True)


def held_to_output(cell: Cell, found: Found | None, name: str, place: Place) -> LedgerEntry:
    """Enter a cell, held to the output's number if that was found.

    Args:
        cell: The paper's number.
        found: The output's.
        name: What the lock calls the check.
        place: Where the case stands in its spec.
    """
    entry = entry_for(cell)
    try:
        number = published(cell, name, place, found.band if found else None)
    except ValueError as error:
        return entry._replace(result=Agreement.UNREADABLE, note=str(error))
    if found is None:
        missing = NumberCheck(number, name, Status.ERROR, number.band, is_missing=True)
        return entry._replace(check=missing)
    value = _in_paper_units(found.cell.printed, found)
    check = check_number(number, name, value)
    if check.status is Status.INCONCLUSIVE:
        padded = check_number(number, name, _in_paper_units(_with_dropped_zeros(found), found))
        check = padded if padded.status is Status.PASSED else check
    return entry._replace(
        result=check.agreement,
        basis=found.basis,
        computed=check.computed,
        output=found.cell.bound + _shortened(value.digits, cell, check),
        scale="" if found.scale == 1 else spell(found.scale),
        file=found.block.file,
        found_in=found.place,
        note=check.message,
        check=check,
        found=found,
    )


def held_to_check(entry: LedgerEntry, check: NumberCheck, factor: Decimal) -> LedgerEntry:
    """Enter a number as a check of the spec judged it. `factor` gives the paper's units."""
    text = computed_text(check)
    return entry._replace(
        result=check.agreement,
        basis="spec",
        computed=check.computed,
        output=spell(Decimal(text) * factor) if text and factor != 1 else text,
        scale="" if factor == 1 else spell(factor),
        found_in=check.name if check.computed is not None else "",
        note=check.number.disputed or check.message,
        check=check,
    )


def _in_paper_units(digits: str, found: Found) -> Printed:
    """Return the range of values that the output's digits stand for, in the paper's units."""
    value = printed(digits, bound=found.cell.bound)
    if found.cell.bound == "<" and 0 < Decimal(digits) <= _LARGEST_P_BOUND:
        value = value._replace(low="0")
    if found.scale == 1:
        return value
    middle, *ends = (EXACT.multiply(Decimal(part), found.scale) for part in value)
    return Printed(f"{middle:f}", *map(str, sorted(ends)))


def _with_dropped_zeros(found: Found) -> str:
    """Give an output's `0.5` as `0.500` if its column has `0.123`, and never ends in a zero."""
    own = found.cell
    column = [cell.printed for cell in found.block.cells if cell.column == own.column]
    if own.bound or any(_decimals(digits) > 1 and digits.endswith("0") for digits in column):
        return own.printed
    most = min(max(map(_decimals, column)), _MOST_DECIMALS)
    return (
        f"{Decimal(own.printed):.{most}f}" if most > max(_decimals(own.printed), 0) else own.printed
    )


def _decimals(digits: str) -> int:
    return -int(Decimal(digits).as_tuple().exponent)


def _shortened(digits: str, cell: Cell, check: NumberCheck) -> str:
    """Give the output two decimals more than the paper, or as many as show how it came out."""
    decimals = max(_decimals(cell.printed) + 2, 0)
    if _decimals(digits) <= decimals or "e" in cell.printed.lower():
        return digits if len(digits) <= _MOST_DECIMALS else computed_text(check)
    short = f"{Decimal(digits):.{decimals}f}"
    is_telling = check.band.holds(float(short)) == check.band.holds(float(digits))
    return short if is_telling and float(short) else computed_text(check)
