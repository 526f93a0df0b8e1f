"""Pair the rows of two tables by their values alone, for hints on labels that may be wrong."""

from collections.abc import Mapping
from decimal import Decimal

from repro.documents.tables.table import Cell, Heading, Role
from repro.paper.locate.axes import pair_by_values
from repro.paper.locate.chance import Density
from repro.paper.locate.matching import Comparison
from repro.paper.locate.roles import Quantity
from repro.paper.locate.views import Entry, SeriesView

Numbers = Mapping[tuple[str, str], str]
"""Printed numbers, by their row and their column."""


def pair_rows(published: Numbers, results: Numbers) -> dict[str, str]:
    """Map each published row to the row of results that has its numbers in the same columns."""
    paper, output = _view(published), _view(results)
    series = {
        j: output.series_at[key] for key, j in paper.series_at.items() if key in output.series_at
    }
    if not series:
        return {}
    density = Density(map(float, results.values()))
    comparison = Comparison(paper, output, Decimal(1), density, {})
    pairs = pair_by_values(comparison.tally_items(series), comparison.items, (1,), sure=False)
    return {paper.items.names[i]: output.items.names[j] for i, j in pairs.items()}


def _view(numbers: Numbers) -> SeriesView:
    headings = {name: Heading((), name) for place in numbers for name in place}
    cells = (
        Cell(headings[row], headings[column], Role.ESTIMATE, printed, 0, (0, 0))
        for (row, column), printed in numbers.items()
    )
    return SeriesView([Entry(cell.row, cell.column, cell, Quantity.PLAIN) for cell in cells])
