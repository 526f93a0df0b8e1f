"""A run's first module, found and compiled once by the worker, and executed anew in each fork.

Finding and loading it is otherwise the larger part of a small run. None of its code runs in the
worker.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from types import CodeType
from typing import NamedTuple

from repro.harness.files import signature


class Compiled(NamedTuple):
    spec: ModuleSpec
    code: CodeType
    signature: str

    def load(self) -> None:
        """Do what importing the module would do."""
        sys.modules[self.spec.name] = module = module_from_spec(self.spec)
        exec(self.code, vars(module))


def compile_module(name: str, import_path: tuple[str, ...]) -> Compiled | None:
    """Compile a top-level module of the project's. If anything is amiss, leave it to the run."""
    spec = PathFinder.find_spec(name, import_path) if name not in sys.modules else None
    if not spec or not isinstance(spec.loader, SourceFileLoader):
        return None
    path = spec.loader.path
    before = signature(path)
    try:
        with open(path, "rb") as source:
            return Compiled(spec, spec.loader.source_to_code(source.read(), path), before)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None
