"""A table that a run wrote, as rounded results."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from repro.harness.errors import ResultError
from repro.harness.results.values import Value, printed
from repro.readers import tables
from repro.readers.text import ReadError


def read_table_output(path: str, keys: Mapping[str, Any]) -> dict[tuple[str, ...], Value]:
    """Read each cell under the labels (column, row). `keys` are the output's table keys."""
    options = tables.Options(
        keys.get("parentheses"), keys.get("decimal"), keys.get("sheet"), keys.get("ignore", ())
    )
    try:
        table = tables.read_table(Path(path), options)
    except ReadError as error:
        raise ResultError(f"line {error.line}: {error}" if error.line else str(error)) from None
    values: dict[tuple[str, ...], Value] = {}
    for row, column, number, _ in table.cells:
        digits = number.removesuffix("%")
        if digits != number and keys.get("percent") != "points":
            digits = str(Decimal(digits).scaleb(-2))
        values[(row, column) if keys.get("transpose") else (column, row)] = printed(digits)
    return values
