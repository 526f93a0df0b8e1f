"""Share runs out among shards, so that each takes about as long."""

import heapq
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")
_UNKNOWN_SECONDS = 0.1


def share(seconds: Mapping[T, float], number: int, count: int) -> list[T]:
    """Return the runs of shard `number` of `count`, in their given order.

    Each run, the longest first, goes to the shard with the least work so far. Runs with no
    recorded time are dealt out in turn.
    """
    shards = [(0.0, each) for each in range(1, min(count, len(seconds)) + 1)]
    own = set()
    for run in sorted(seconds, key=lambda run: -seconds[run]):
        work, shard = shards[0]
        heapq.heapreplace(shards, (work + (seconds[run] or _UNKNOWN_SECONDS), shard))
        if shard == number:
            own.add(run)
    return [run for run in seconds if run in own]
