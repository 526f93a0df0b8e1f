"""Work on two columns at once. numpy, pandas and Arrow release the GIL while they do it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

First = TypeVar("First")
Second = TypeVar("Second")

_WORTH_A_THREAD = 100_000  # Rows. With fewer, starting the thread costs what it saves.


def both(
    first: Callable[[], First], second: Callable[[], Second], rows: int
) -> tuple[First, Second]:
    """The results of two calls, which run side by side if they work on many rows."""
    if rows < _WORTH_A_THREAD:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()
