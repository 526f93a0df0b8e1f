"""Tell estimates from errors, test statistics and interval ends, so that they never pair."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

import numpy as np

from repro.documents.folding import fold
from repro.documents.tables.table import Cell, Heading, Role, Table


class Quantity(IntEnum):
    """What a number is, going by its brackets and its labels."""

    PLAIN = 0
    """Nothing says what it is."""
    ESTIMATE = 1
    BRACKETED = 2
    """It qualifies an estimate, and nothing says how."""
    ERROR = 3
    SD = 4
    T = 5
    P = 6
    LOW = 7
    HIGH = 8


_BY_ROLE = {
    Role.STANDARD_ERROR: Quantity.ERROR,
    Role.SD: Quantity.SD,
    Role.T_STATISTIC: Quantity.T,
    Role.P_VALUE: Quantity.P,
    Role.LOW: Quantity.LOW,
    Role.HIGH: Quantity.HIGH,
}
_CI = "(ci|conf|confidence|interval)"
_BY_LABEL = {
    Quantity.ERROR: r"\b(s ?e|sem|bse|(std|st|standard) ?err\w*)\b",
    Quantity.SD: r"\b(s ?d|std|(std|st|standard) ?dev\w*)\b",
    Quantity.P: r"\b(p ?val\w*|pr? [tzf]|prob (f|chi)|pr chi\w*)\b|(^| )p( ?adj\w*)?$",
    Quantity.T: r"\b[tz] ?(stat\w*|val\w*|ratio|score)\b|^[tz]$",
    Quantity.LOW: rf"\b({_CI} (low\w*|l|lb)|lower (ci|bound|limit)|lcl|lwr)\b",
    Quantity.HIGH: rf"\b({_CI} (high|upp\w*|u|ub)|upper (ci|bound|limit)|ucl|upr)\b",
    Quantity.ESTIMATE: r"\b(coef\w*|estimates?|est)\b",
}
_SECONDARY = [quantity for quantity in Quantity if quantity >= Quantity.BRACKETED]

MAY_PAIR = np.eye(len(Quantity), dtype=bool)
"""Whether a paper's number of one quantity (the row) may be an output's of another."""
MAY_PAIR[:, Quantity.PLAIN] = True
MAY_PAIR[Quantity.PLAIN, :] = True
MAY_PAIR[Quantity.PLAIN, Quantity.ERROR] = False
MAY_PAIR[Quantity.BRACKETED, _SECONDARY] = MAY_PAIR[_SECONDARY, Quantity.BRACKETED] = True


def quantities(table: Table) -> list[Quantity]:
    """Return the quantity of each cell of a table, in order."""
    qualified = {(c.row.name, c.column.name) for c in table.cells if c.role is not Role.ESTIMATE}
    found = [_quantity(cell, qualified) for cell in table.cells]
    if Quantity.ERROR not in found and (errors := _deviations_of_estimates(table)):
        found = [
            Quantity.ERROR if q is Quantity.SD and c.column in errors else q
            for c, q in zip(table.cells, found, strict=True)
        ]
    if Quantity.P not in found:
        return found
    # A row called `P` that holds other numbers than chances is a category, or phosphorus.
    named = [c for c, q in zip(table.cells, found, strict=True) if q is Quantity.P and not c.suffix]
    rows = {c.row for c in named if abs(float(c.printed)) > 1 and not _named(c.column.labels)}
    return [
        Quantity.PLAIN if q is Quantity.P and not c.suffix and c.row in rows else q
        for c, q in zip(table.cells, found, strict=True)
    ]


def _deviations_of_estimates(table: Table) -> set[Heading]:
    """Return the columns that are errors though called deviations, as `std` is after `coef`."""
    return {
        column
        for before, column in pairwise(table.columns)
        if _named(before.labels) is Quantity.ESTIMATE and _named(column.labels) is Quantity.SD
    }


def _quantity(cell: Cell, qualified: set[tuple[str, str]]) -> Quantity:
    if cell.role in _BY_ROLE:
        return _BY_ROLE[cell.role]
    if cell.role is not Role.ESTIMATE:
        return Quantity.BRACKETED
    named = _named(cell.column.labels) or _named(cell.row.labels)
    if (cell.row.name, cell.column.name) in qualified:
        return Quantity.ESTIMATE if named <= Quantity.ESTIMATE else Quantity.PLAIN
    return named


@lru_cache(maxsize=65_536)
def _named(labels: tuple[str, ...]) -> Quantity:
    """Return the quantity that a heading's innermost label names."""
    text = " ".join(re.findall(r"[a-z]+", fold(labels[-1]))) if labels else ""
    if re.search(r"\b(residual|regression|resid)\b", text):
        return Quantity.PLAIN
    fits = (quantity for quantity, pattern in _BY_LABEL.items() if re.search(pattern, text))
    return next(fits, Quantity.PLAIN)
