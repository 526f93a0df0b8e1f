"""How the readers of returned objects hand over an object's parts."""

from collections.abc import Iterable, Mapping
from typing import Any

from repro.harness import limits
from repro.harness.errors import ResultError

Entries = Iterable[tuple[Any, Any]]
"""Labels, each with its part. A tuple is several labels, and an `enumerate` gives positions."""


class Suffixed(dict[str, Mapping[Any, Any]]):
    """Columns by what they add to their parent's label, as a fit has: `(1)`, `(1)_se`."""


def check_size(count: int) -> None:
    """Refuse more results than the limit, before they are made."""
    if count > limits.RESULTS:
        raise ResultError(f"the run returned more than the limit of {limits.RESULTS:,} results")
