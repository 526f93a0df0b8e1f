"""A hash of what was run, equal in every process."""

import hashlib
import json
from collections.abc import Mapping
from keyword import iskeyword
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd


def config_hash(*parts: object) -> str:
    """Hash the parts' classes and contents to twelve hex digits that are equal in every process.

    An object counts by its `get_params()` or else its attributes, less those that end in one
    underscore, which by scikit-learn's convention hold the results of a fit.

    Args:
        parts: Any objects, such as an estimator and its settings.

    Returns:
        The hash.
    """
    return hashlib.sha256(json.dumps(_describe(parts, ())).encode()).hexdigest()[:12]


def _describe(value: Any, path: tuple[int, ...]) -> object:
    if isinstance(value, np.number | np.bool_) and value.dtype.kind in "biuf":
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if id(value) in path:
        return ["cycle", path.index(id(value))]
    path += (id(value),)
    if isinstance(value, Mapping):
        return {"map": sorted(json.dumps(_describe(item, path)) for item in value.items())}
    if isinstance(value, set | frozenset):
        return {"set": sorted(json.dumps(_describe(item, path)) for item in value)}
    if isinstance(value, list | tuple):
        return [_describe(item, path) for item in value]
    if isinstance(value, type | ModuleType):
        return _name(value)
    return {_name(type(value)): _describe(_contents(value), path)}


def _contents(value: Any) -> object:
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, np.ndarray):
        plain = value.dtype.kind in "biufc"
        return [value.dtype.name, value.shape, value.tobytes()] if plain else value.tolist()
    if isinstance(value, pd.DataFrame | pd.Series):
        return [value.axes, value.to_numpy()]
    if isinstance(value, pd.Index):
        return pd.util.hash_pandas_object(value).to_numpy()
    if isinstance(value, FunctionType):
        return _function(value)
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if callable(getattr(value, "get_params", None)):
        return value.get_params()
    return _state(value)


def _function(function: FunctionType) -> object:
    """Describe a function by name, defaults and closure, and by its code if it is nested."""
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    code = function.__code__ if "<" in function.__qualname__ else None
    return [_name(function), code, function.__defaults__, function.__kwdefaults__, cells]


def _state(value: Any) -> object:
    """Describe an object by what `copy` would rebuild it from."""
    try:
        recipe = value.__reduce_ex__(4)
    except TypeError:
        return None  # A lock or an open file counts by its class alone.
    if isinstance(recipe, str):
        return recipe
    build, arguments, *rest = recipe
    # The recipe's optional parts are the state, a list's items and a mapping's items.
    state, *items = rest or [None]
    if isinstance(state, dict):
        state = {key: item for key, item in state.items() if not _is_fitted(str(key))} or None
    return [getattr(build, "__name__", None), arguments, state, [[*part] for part in items if part]]


def _is_fitted(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_") and not iskeyword(name[:-1])


def _name(value: Any) -> str:
    """Name a class or function as `package:name`, since libraries move them between modules."""
    package = getattr(value, "__module__", "").partition(".")[0].replace("__mp_main__", "__main__")
    return f"{package}:{getattr(value, '__qualname__', value.__name__)}"
