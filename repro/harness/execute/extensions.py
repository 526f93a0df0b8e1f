"""Notice that a project's compiled modules were built before their source was last edited.

A compiled module does not say which source it was built from, so only times can be compared.
"""

import os
from collections.abc import Mapping, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from pathlib import Path

from repro.harness.errors import short_path
from repro.harness.files import is_below
from repro.harness.project.home import is_installed, walk
from repro.harness.provenance.trace import Trace

_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".pyx", ".pxd", ".pxi", ".f", ".f90", ".rs")
_BUILD_FOLDERS = ("build", "target")
_OF_A_MODULE = tuple(suffix for suffix in EXTENSION_SUFFIXES if suffix != ".so")
"""A plain `.so` in a checkout may be any library."""


def loaded_extensions(built: Mapping[str, str], trace: Trace, root: str) -> list[str]:
    """List the files of the project's compiled modules that a run loaded.

    Args:
        built: The modules that it took from the installed copy, each with its folder.
        trace: What it read, which shows those that were built in the checkout.
        root: The project's folder.
    """
    specs = (PathFinder.find_spec(name, [folder]) for name, folder in built.items())
    files = [s.origin for s in specs if s and s.origin and not s.origin.endswith(".py")]
    return files + [
        path
        for path in trace.read
        if path.endswith(_OF_A_MODULE)
        and is_below(path, [root, os.path.realpath(root)])
        and not is_installed(path, root)
        and os.path.isfile(path)
    ]


def native_sources(root: str) -> list[str]:
    """List a project's C, C++, Cython, Fortran and Rust files."""
    folders = walk(os.path.realpath(root), lambda name: name[0] == "." or name in _BUILD_FOLDERS)
    paths = (os.path.join(folder, name) for folder, names in folders for name in names)
    return [path for path in paths if path.lower().endswith(_SOURCES) and os.path.isfile(path)]


def outdated_build(extensions: Sequence[str], sources: Sequence[str]) -> str:
    """Say which source is newer than one of the compiled modules, or nothing if none is.

    A module's ctime is when it was put there. An installer may keep an older mtime.
    """
    if not extensions or not sources:
        return ""
    oldest, newest = min(extensions, key=os.path.getctime), max(sources, key=os.path.getmtime)
    if os.path.getmtime(newest) <= os.path.getctime(oldest):
        return ""
    return (
        f"{short_path(Path(newest))} has changed since {Path(oldest).name} was built, so the run "
        "did not test it; build and install the package again"
    )
