"""Raise a run's warnings again inside pytest, so that its filters and its summary see them."""

import sys
import warnings
from functools import reduce
from importlib import import_module
from pathlib import Path

from repro.harness.judge.verdict import Verdict


def reissue(verdict: Verdict) -> None:
    """Warn of all that a case's runs warned of. Under an `error` filter this raises the warning.

    A `test:` case has been through the filters and its own marks, so its warnings are only shown.
    """
    for name, text, file, line in verdict.warnings:
        category = _category(name)
        if verdict.case.run.test:
            warnings.showwarning(category(text), category, file, line)
        else:
            module = _module_of(Path(file), verdict.case.run.home.import_path)
            warnings.warn_explicit(text, category, file, line, module)


def _category(name: str) -> type[Warning]:
    """Return a class that filters take for the category `module.Class`, and that takes a text."""
    module, _, short = name.rpartition(".")
    plain = {"__module__": module, "__init__": Warning.__init__, "__str__": Warning.__str__}
    return type(short, (_find(name),), plain)


def _find(name: str) -> type[Warning]:
    """Import a category. One that only the run's own process can import counts as `Warning`."""
    parts = name.split(".")
    for count in range(len(parts) - 1, 0, -1):
        try:
            with warnings.catch_warnings(action="ignore"):
                found: object = reduce(
                    getattr, parts[count:], import_module(".".join(parts[:count]))
                )
        except Exception:  # The import runs the user's code, which may raise anything.
            continue
        if isinstance(found, type) and issubclass(found, Warning):
            return found
    return Warning


def _module_of(file: Path, import_path: tuple[str, ...]) -> str:
    """Return the dotted name of the module in a file, which a filter may match."""
    folders = [Path(folder).absolute() for folder in (*import_path, *sys.path)]
    names = [file.relative_to(f).with_suffix("").parts for f in folders if f in file.parents]
    return ".".join(min(names, key=len, default=[file.stem])).removesuffix(".__init__")
