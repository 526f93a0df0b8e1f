"""Turn whatever a run returned into flat names: `months`, `grs[HML]`, `table[mean][SMB]`."""

import math
import sys
from typing import Any

from repro.harness import limits
from repro.harness.errors import ResultError
from repro.harness.results.parts import Entries, Suffixed, check_size
from repro.harness.results.values import NAN, Other, Printed, Results, Value

BARE = "value"
"""The name of a number, a list or an array that was returned on its own."""

_PLAIN = (float, int, str, bool, type(None), Printed, Other)


def flatten(returned: object) -> Results:
    """Name each value in `returned`. Raises ResultError if it has none."""
    if type(returned) is dict and (values := _already_flat(returned)):
        return Results(values, [])
    flat = _Flat()
    entries = flat.entries(returned)
    if entries is None and isinstance(value := to_value(returned), Other) and value != NAN:
        raise ResultError(
            f"the run returned {value}, which gives no results; return a number, a mapping of "
            "names to numbers, an array, a data frame or a fitted model"
        )
    if entries is None:
        flat.add([(BARE, returned)], "", 1)
    else:
        flat.add(entries, BARE if isinstance(entries, enumerate) else "", 1)
    if not flat.values:
        raise ResultError(f"the run returned an empty {type(returned).__name__}")
    return Results(flat.values, sorted(flat.protocols))


def _already_flat(results: dict[Any, Any]) -> dict[str, Value] | None:
    """Copy a dict that maps names to finite numbers, quickly. Return None for any other."""
    kinds = set(map(type, results.values()))
    if set(map(type, results)) != {str}:
        return None
    if kinds <= {float, int}:
        flat = dict(results)
    elif all(issubclass(kind, float) for kind in kinds):  # Such as numpy's float64.
        flat = dict(zip(results, map(float, results.values()), strict=True))
    else:
        return None
    check_size(len(flat))
    try:
        return flat if math.isfinite(sum(flat.values(), 0.0)) else None
    except OverflowError:
        return None


class _Flat:
    """Collects the values of a nested result under flat names."""

    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        self.protocols: set[str] = set()
        self._visits = 0

    def entries(self, item: Any) -> Entries | Suffixed | None:
        """Return the labelled parts of `item`, or None if it is one value."""
        if type(item) is dict:
            return item.items()
        if type(item) in _PLAIN:
            return None
        if type(item) in (list, tuple):
            return enumerate(item)
        from repro.harness.results.objects import parts

        return parts(item, self.protocols)

    def add(self, entries: Entries | Suffixed, prefix: str, depth: int) -> None:
        if depth > limits.RESULT_DEPTH:
            raise ResultError(f"results are nested deeper than the limit of {limits.RESULT_DEPTH}")
        if isinstance(entries, Suffixed):
            for suffix, column in entries.items():
                self.add(column.items(), _suffixed(prefix, suffix), depth + 1)
            return
        for key, item in entries:
            self._visits += 1
            check_size(max(len(self.values) + 1, self._visits // limits.RESULT_DEPTH))
            name = _name(prefix, key)
            if (nested := self.entries(item)) is not None:
                self.add(nested, name, depth + 1)
                continue
            if name in self.values:
                raise ResultError(f"two results have the name {name!r}")
            self.values[name] = to_value(item)
            if isinstance(item, str) and (name == "protocol" or name.endswith("[protocol]")):
                self.protocols.add(item)


def _suffixed(prefix: str, suffix: str) -> str:
    """Add a suffix to a name's last label. A fit with no name is column (1), as in a table."""
    if not prefix:
        return f"(1){suffix}"
    return f"{prefix[:-1]}{suffix}]" if prefix.endswith("]") else prefix + suffix


def _name(prefix: str, key: object) -> str:
    for part in key if isinstance(key, tuple) else (key,):
        label = part if type(part) is str else _label(part)
        prefix = f"{prefix}[{label}]" if prefix else label
    return prefix


def _label(key: Any) -> str:
    if isinstance(key, float) and key.is_integer():
        return str(int(key))
    dates = sys.modules.get("datetime")
    if dates and isinstance(key, dates.datetime) and key == key and key.time() == dates.time():
        return str(key.date().isoformat())
    return str(key)


def to_value(item: Any) -> Value:
    """Return a finite number, or say what stands in its place."""
    if type(item) not in (float, int):
        item = _plain(item)
        if isinstance(item, Other | Printed):
            return item
    if abs(item) <= sys.float_info.max:
        return item  # type: ignore[no-any-return]
    return NAN if isinstance(item, float) and math.isnan(item) else Other("object", "infinite")


def _plain(item: Any) -> Value:
    if isinstance(item, Other | Printed):
        return item
    if item is None:
        return Other("object", "None")
    if isinstance(item, str | bool):
        return Other("text" if isinstance(item, str) else "bool", str(item))
    from repro.harness.results.objects import scalar

    return scalar(item)
