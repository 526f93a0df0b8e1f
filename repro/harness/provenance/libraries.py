"""The versions of installed libraries, found without importing them."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from glob import escape, glob
from pathlib import Path

PYTHON = sys.version.split()[0]
_PACKAGE_FOLDERS = (
    "{prefix}/lib/python*/site-packages",
    "{prefix}/lib/R/*library",
    "{prefix}/local/lib/R/site-library",
    "~/R/*/*",
    "~/ado/plus/*",
    "~/.julia/packages/*",
)
"""Folders that change when a package of another interpreter is installed or upgraded."""


class Installed:
    """The distributions on the import path, as their metadata folders name them."""

    def version(self, module: str) -> str | None:
        """Return the version of the distribution that has this top-level module."""
        if module == "python":
            return PYTHON
        if found := self.distributions.get(module.lower()):
            return found[0]
        return self._by_module.get(module)

    @cached_property
    def distributions(self) -> dict[str, tuple[str, str]]:
        """Each one's version and metadata folder, by name. The first on the path wins."""
        found: dict[str, tuple[str, str]] = {}
        for folder in sys.path:
            for entry in os.listdir(folder) if os.path.isdir(folder) else ():
                stem, _, kind = entry.rpartition(".")
                name, _, rest = stem.partition("-")
                if rest and kind in ("dist-info", "egg-info"):
                    version = rest.partition("-")[0]
                    found.setdefault(name.lower(), (version, os.path.join(folder, entry)))
        return found

    @cached_property
    def _by_module(self) -> dict[str, str]:
        """For distributions that are not named as their module is, such as scikit-learn."""
        versions: dict[str, str] = {}
        for name, (version, folder) in self.distributions.items():
            if os.path.isdir(os.path.join(os.path.dirname(folder), name)):
                continue
            for listing in (Path(folder, "top_level.txt"), Path(folder, "RECORD")):
                if listing.is_file():
                    for line in listing.read_text("utf-8", errors="replace").splitlines():
                        module = line.partition(",")[0].partition("/")[0].removesuffix(".py")
                        versions.setdefault(module, version)
                    break
        return versions


def version_changes(old: Mapping[str, str], new: Mapping[str, str | None]) -> list[str]:
    """Spell each change as `scipy 1.17.1 -> 1.15.3`. A version that is not known is none."""
    return [
        f"{name} {was} -> {new[name]}"
        for name, was in old.items()
        if new.get(name, was) not in (was, None)
    ]


def interpreter_files(programs: Iterable[str]) -> list[str]:
    """List the programs that a run may have started, and the folders of their packages."""
    paths = filter(None, map(shutil.which, [*programs, "python", "python3", "Rscript"]))
    files = set()
    for path in map(os.path.abspath, paths):
        files.add(path)
        prefix = escape(os.path.dirname(os.path.dirname(path)))
        for pattern in _PACKAGE_FOLDERS:
            files.update(glob(os.path.expanduser(pattern).replace("{prefix}", prefix)))
    return sorted(files)
