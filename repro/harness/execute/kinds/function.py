"""Call the function that a case's `run` names."""

import importlib
import sys
from collections.abc import Mapping
from functools import reduce
from typing import Any

from repro.harness.errors import ResultError, nearest
from repro.harness.execute.task import Task


def run_function(task: Task, replicate: int | None, params: Mapping[str, Any]) -> Any:
    """Call the function with its parameters, its data and its generator, and return its result."""
    return _function(task.function)(**_arguments(task, replicate, params))


def _function(run: str) -> Any:
    name, _, path = run.partition(":")
    try:
        module = sys.modules.get(name) or importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        where = "beside the spec, in the project's root or among the installed packages"
        raise ResultError(f"there is no module {error.name!r} {where}") from None
    try:
        return reduce(getattr, path.split("."), module)
    except AttributeError:
        origin = getattr(module, "__file__", None) or name
        raise ResultError(f"{origin} has no {path!r}{nearest(path, vars(module))}") from None


def _arguments(task: Task, replicate: int | None, params: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {name: _copied(value) for name, value in params.items()}
    if task.data:
        from pathlib import Path

        arguments |= {name: Path(path) for name, path in task.data.items()}
    if replicate is not None:
        from numpy.random import SeedSequence, default_rng

        arguments["rng"] = default_rng(SeedSequence(task.seed, spawn_key=(replicate,)))
    return arguments


def _copied(value: Any) -> Any:
    """Copy a parameter, since replicates share it."""
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value
