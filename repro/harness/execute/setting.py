"""Work out, before a run starts, how its process must be set up."""

import os
import re
import sys
from collections.abc import Iterator

from repro.harness.errors import UsageError
from repro.harness.execute.installed import built_modules, installed_copies
from repro.harness.execute.measuring import current_measuring
from repro.harness.execute.task import Setting
from repro.harness.files import is_below
from repro.harness.project.home import Home, is_installed
from repro.harness.provenance.bytecode import stale_bytecode
from repro.harness.provenance.imports import (
    imported_names,
    installed_package,
    module_file,
    read_source,
)

_SAFE_TO_FORK = ("numpy", "pandas", "scipy", "statsmodels", "linearmodels", "sklearn", "xarray")
"""Slow to import, and known to work in a forked child.

Any other library is imported after the fork, so threads that it starts can hang nothing.
"""
_PREPARES_IMPORTS = re.compile(r"environ(\[[^\]]*\]\s*=[^=]|\.(setdefault|update))|putenv|dotenv")
"""Code that sets a variable may do it for a library that it imports later."""
_MOST_FILES = 300


def project_setting(home: Home, *, runs_installed: bool) -> Setting:
    """Work out the part of a setting that all the runs of one folder of specs share."""
    modules = {name for folder in home.import_path for name in _modules_in(folder)}
    copies = installed_copies(modules, home.import_path)
    exported = [f for f in home.import_path if any(module_file(name, [f]) for name in copies)]
    in_project = (entry for entry in map(os.path.abspath, sys.path) if is_below(entry, [home.root]))
    return Setting(
        home.root,
        home.import_path,
        shadowed=tuple(sorted(modules - set(sys.builtin_module_names))),
        exported=() if runs_installed else tuple(exported),
        editable=tuple(entry for entry in in_project if not is_installed(entry, home.root)),
        stale=tuple(stale_bytecode(home.root)),
        copies=tuple(copies),
        installed=copies if runs_installed else built_modules(copies, home.import_path),
        runs_installed=runs_installed,
        coverage=current_measuring(),
    )


def run_setting(project: Setting, function: str, is_random: bool) -> Setting:
    """Describe the process for a run. It depends on that run's own code, and on no other's."""
    module = function.partition(":")[0]
    top = module.partition(".")[0]
    package = installed_package(top, project.import_path)
    if project.runs_installed and not (project.installed or package):
        raise UsageError(
            f"--installed: no package of {project.root} is installed outside it. "
            "Build a wheel and install that; an editable install is the checkout itself"
        )
    modules = set(project.shadowed)
    preload = {"numpy", "numpy.random"} if is_random and function else set()
    folders = [*project.import_path, *([os.path.dirname(package)] if package else [])]
    if function:
        preload |= _heavy_imports(module, folders, modules | {top})
    if modules & {"dateutil", *_SAFE_TO_FORK}:
        preload = set()
    return project._replace(module=top, package=package, preload=tuple(sorted(preload)))


def _modules_in(folder: str) -> Iterator[str]:
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if name.endswith(".py"):
            yield name.removesuffix(".py")
        elif "." not in name and os.path.isfile(os.path.join(folder, name, "__init__.py")):
            yield name


def _heavy_imports(module: str, folders: list[str], own: set[str]) -> set[str]:
    """Follow the imports at the top of the project's modules, and all those in the first one."""
    heavy: set[str] = set()
    seen: set[str] = set()
    waiting = _with_parents(module)
    while waiting and len(seen) < _MOST_FILES:
        name = waiting.pop()
        path = module_file(name, folders)
        if path is None or path in seen:
            continue
        seen.add(path)
        source = read_source(path)
        if _PREPARES_IMPORTS.search(source):
            return set()
        package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
        for imported in imported_names(source, package, nested=name == module):
            top = imported.partition(".")[0]
            if top in own:
                waiting += _with_parents(imported)
            elif top in _SAFE_TO_FORK:
                heavy.update(_library_modules(imported))
    return heavy


def _with_parents(module: str) -> list[str]:
    parts = module.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]


def _library_modules(name: str) -> list[str]:
    """Return the library, and the part of it that takes long, as `scipy.stats` does."""
    parts = name.split(".")
    if parts[0] in ("numpy", "pandas"):
        return ["numpy", parts[0]]
    found = [prefix for prefix in _with_parents(name)[:3] if module_file(prefix, sys.path)]
    return ["numpy", *found[: 2 if parts[0] == "scipy" else 3]]
