"""The versions of installed libraries, found without importing them."""

import os
import sys
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from repro.harness.files import is_below

PYTHON = sys.version.split()[0]


class Installed:
    """The distributions on the import path, as their metadata folders name them."""

    def version(self, module: str) -> str | None:
        """Return the version of the distribution that has this top-level module."""
        if module == "python":
            return PYTHON
        if found := self.distributions.get(module.lower()):
            return found[0]
        return self._by_module.get(module)

    def has_file(self, path: str) -> bool:
        """Say whether a file is among this Python's libraries, and not those of another."""
        return is_below(path, filter(None, sys.path)) and os.path.isfile(path)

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
