"""Raise a run's warnings again inside pytest, so that its filters and its summary see them."""

import pkgutil
import sys
import warnings
from pathlib import Path
from typing import cast

from repro.harness.judge.verdict import Verdict


def reissue(verdict: Verdict) -> None:
    """Warn of all that a case's runs warned of. Under an `error` filter this raises the warning.

    A `test:` case has been through the filters and its own marks, so its warnings are only shown.
    """
    for name, text, file, line in verdict.warnings:
        warning = _warning(name, text)
        if verdict.case.run.test:
            warnings.showwarning(warning, type(warning), file, line)
        else:
            module = _module_of(Path(file), verdict.case.run.home.import_path)
            warnings.warn_explicit(warning, type(warning), file, line, module)


def _warning(name: str, text: str) -> Warning:
    """Make a warning of the category `module.Class`, whatever arguments that class takes.

    A category that only the run's own process can import becomes `Warning`.
    """
    category = _import(name)
    if category is None:
        return Warning(f"{name}: {text}")
    plain = {"__init__": Warning.__init__, "__str__": Warning.__str__}
    subclass = type(category.__name__, (category,), plain | {"__module__": category.__module__})
    return cast(Warning, subclass(text))


def _import(name: str) -> type[Warning] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            found = pkgutil.resolve_name(name)
    except Exception:  # The import runs the user's code, which may raise anything.
        return None
    return found if isinstance(found, type) and issubclass(found, Warning) else None


def _module_of(file: Path, import_path: tuple[str, ...]) -> str:
    """Return the dotted name of the module in a file, which a filter may match."""
    folders = [Path(folder).absolute() for folder in (*import_path, *sys.path)]
    names = [file.relative_to(f).with_suffix("").parts for f in folders if f in file.parents]
    shortest = min(names, key=len) if names else (file.stem,)
    return ".".join(shortest).removesuffix(".__init__")
