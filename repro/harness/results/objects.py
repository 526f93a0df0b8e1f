"""Take apart the objects of other libraries: arrays, frames and result objects.

No such library is imported here. If a run returned one of its objects, it is loaded already.
"""

import sys
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from itertools import product
from numbers import Real
from types import SimpleNamespace
from typing import Any

from repro.harness.errors import ResultError
from repro.harness.results.fits import fit_columns
from repro.harness.results.parts import Entries, Suffixed, check_size
from repro.harness.results.values import NAN, Other, Value

_TIDY = ("method", "metric", "value")


def parts(item: Any, protocols: set[str]) -> Entries | Suffixed | None:
    """Return the labelled parts of `item`, or None if it has none. Protocols are added on."""
    library = type(item).__module__.partition(".")[0]
    pandas = sys.modules.get("pandas")
    if library == "numpy" and not getattr(item, "ndim", 1):
        return None
    if pandas and isinstance(item, pandas.Series | pandas.DataFrame):
        return _pandas_parts(item, protocols)
    if library == "xarray":
        return _xarray_parts(item)
    if library in ("polars", "pyarrow", "narwhals"):
        return _arrow_parts(item, protocols)
    if isinstance(item, Mapping):
        return item.items()
    if fit := fit_columns(item):
        return fit
    if fields := _fields(item, library):
        return fields
    if isinstance(item, list | tuple | range | deque):
        check_size(len(item))
        return enumerate(item)
    if hasattr(item, "tolist") and getattr(item, "ndim", 0) > 0:
        return _array_parts(item)
    return None


def scalar(item: Any) -> Value:
    """Return a number of any library as a plain one, or describe what it is instead."""
    name = type(item).__name__
    if isinstance(item, Real | Decimal) and not hasattr(item, "dtype"):
        return float(item)
    if name == "NAType":
        return NAN
    if hasattr(item, "item") and getattr(item, "ndim", None) == 0:
        plain = getattr(item, "values", None) if name == "DataArray" else item
        return _array_scalar(plain) if plain is not None else NAN
    return Other("object", f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}")


def _array_scalar(item: Any) -> Value:
    kind = getattr(item.dtype, "kind", None)
    if kind == "f":  # Through text, or a float32 of 0.4 would be 0.4000000059604645.
        return Other("object", "masked") if str(item) == "--" else float(str(item))
    plain = item.item() if kind in (None, "i", "u", "b", "U", "O") else None
    if isinstance(plain, bool | str):
        return Other("bool" if isinstance(plain, bool) else "text", str(plain))
    if isinstance(plain, int | float) and str(item) != "--":
        return plain
    return Other("object", f"a {item.dtype}")


def _fields(item: Any, library: str) -> Entries | None:
    """Return the fields of a dataclass, a named tuple or one of scipy's result objects."""
    kind = type(item)
    names = [*getattr(kind, "__dataclass_fields__", ()), *getattr(kind, "_fields", ())]
    if isinstance(item, SimpleNamespace) or (library == "scipy" and "Result" in kind.__name__):
        names += [*getattr(kind, "_extra_fields", ()), *getattr(item, "__dict__", ())]
    fields = {name: getattr(item, name) for name in names if name[0] != "_"}
    if isinstance(fields.get("metadata"), Mapping):
        metadata = fields.pop("metadata")
        return [*fields.items(), *metadata.items()]
    return fields.items() or None


def _array_parts(array: Any) -> Entries:
    size = 1
    for length in array.shape:
        size *= length
    check_size(size)
    if names := getattr(array.dtype, "names", None):
        return [(name, array[name]) for name in names]
    return enumerate(_cells(array))


def _cells(array: Any) -> Any:
    """Return an array's items. `tolist` would turn a float32 of 0.4 into 0.4000000059604645."""
    if str(array.dtype).lower() in ("float32", "float16"):
        if type(array).__name__ == "MaskedArray":  # `__array__` would uncover what is masked.
            return array
        return array.to_numpy() if hasattr(array, "to_numpy") else array.__array__()
    is_time = getattr(array.dtype, "kind", None) in ("m", "M")
    return array if is_time else array.tolist()


def _pandas_parts(item: Any, protocols: set[str]) -> Entries:
    check_size(item.size)
    stated = item.attrs.get("protocol", ())
    protocols.update([stated] if isinstance(stated, str) else map(str, stated))
    if item.ndim == 1:
        return zip(item.index, _cells(item), strict=True)
    columns = set(item.columns)
    if "protocol" in columns:
        protocols.update(map(str, item["protocol"]))
    if not columns.issuperset(_TIDY):
        return item.items()  # type: ignore[no-any-return]
    names = zip(item["metric"], item["method"], strict=True)
    return zip(names, _cells(item["value"]), strict=True)


def _xarray_parts(item: Any) -> Entries | None:
    if hasattr(item, "data_vars"):
        return item.data_vars.items()  # type: ignore[no-any-return]
    if not getattr(item, "ndim", 0):
        return None
    check_size(item.size)
    if not hasattr(item, "get_index"):
        return _array_parts(item.values)
    axes = [item.get_index(dimension) for dimension in item.dims]
    return zip(map(_joined, product(*axes)), _cells(item.values.ravel()), strict=True)


def _joined(keys: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(part for key in keys for part in (key if isinstance(key, tuple) else (key,)))


def _arrow_parts(item: Any, protocols: set[str]) -> Entries | None:
    """Take apart a polars or Arrow frame. Its leading text or date columns label the rows."""
    import narwhals

    frame = narwhals.from_native(item, allow_series=True, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, narwhals.Series):
        check_size(len(frame))
        return enumerate(_arrow_cells(frame))
    if not isinstance(frame, narwhals.DataFrame):
        return enumerate(item.to_pylist()) if hasattr(item, "to_pylist") else None
    check_size(len(frame) * len(frame.columns))
    columns = {name: _arrow_cells(frame[name]) for name in frame.columns}
    protocols.update(map(str, columns.get("protocol", ())))
    if columns.keys() >= set(_TIDY):
        names = zip(columns["metric"], columns["method"], strict=True)
        return zip(names, columns["value"], strict=True)
    labels = _label_columns(frame, columns)
    if not labels:
        return columns.items()
    rows = list(zip(*(columns.pop(name) for name in labels), strict=True))
    return [
        ((name, *row), cell)
        for name in columns
        for row, cell in zip(rows, columns[name], strict=True)
    ]


def _arrow_cells(series: Any) -> list[Any]:
    cells = series.to_list()
    if str(series.dtype) != "Float32":
        return cells  # type: ignore[no-any-return]
    return [
        cell if cell is None else exact
        for cell, exact in zip(cells, series.to_numpy(), strict=True)
    ]


def _label_columns(frame: Any, columns: Mapping[str, list[Any]]) -> list[str]:
    """Take leading columns of text or dates, until they tell every row from the others."""
    labels: list[str] = []
    for name, kind in frame.schema.items():
        if kind.is_numeric() or str(kind) == "Boolean":
            break
        labels.append(name)
        if len(set(zip(*(columns[label] for label in labels), strict=True))) == len(frame):
            return labels
    if labels:
        raise ResultError(f"two rows of the frame have the same {' and '.join(labels)}")
    return []
