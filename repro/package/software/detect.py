"""Draft the `software` key from what a package declares, and from what its code uses."""

import os
import shutil
from pathlib import Path
from typing import Any

from repro.harness.errors import UsageError
from repro.package.contents import PackageFiles
from repro.package.languages import python, r
from repro.package.own import own_packages
from repro.package.software.declared import read_declared, reader
from repro.package.software.requirements import Needs, library, same_name
from repro.package.sources import CodeFile

_WRITTEN_BY_HAND = 30
"""A longer list is a dump of the author's whole system, of which only what is used is taken."""


def detect_software(
    contents: PackageFiles, sources: list[CodeFile], tools: list[str]
) -> tuple[dict[str, Any], bool, list[str]]:
    """Work out the software that some of a package's code needs.

    Args:
        contents: The package.
        sources: The files of code that will run.
        tools: The programs that steps start by name, such as `make`.

    Returns:
        The value of the `software` key; whether this computer's own Python and R will do in its
        place; and a sentence on each choice.
    """
    declared, notes = _declared(contents, sources)
    in_python = [source for source in sources if source.language == "python"]
    in_r = [source for source in sources if source.language == "r"]
    modules = python.libraries(in_python, _local_modules(contents))
    packages = r.libraries(in_r, [own.name for own in own_packages(contents)])
    used_pip = list(dict.fromkeys(modules.values())) + ["snakemake"] * ("snakemake" in tools)
    used_conda = ["r-base", *map(r.conda_name, packages)] if in_r else []
    if "make" in tools and not shutil.which("make"):
        used_conda.append("make")

    used = set(map(same_name, used_pip + used_conda))
    pip = _relevant(declared.pip, used) if in_python else []
    conda = _relevant(declared.conda, used)
    conda = [entry for entry in conda if (in_r if entry.startswith("r-") else in_python)]
    is_pinned = any("=" in entry and ">" not in entry for entry in pip + conda)
    listed = set(map(same_name, pip + conda))
    pip += [entry for entry in used_pip if same_name(entry) not in listed]
    conda += [entry for entry in used_conda if same_name(entry) not in listed]
    version = declared.python if in_python else ""
    if 2 * sum(map(python.is_python_2, in_python)) > len(in_python):
        version = "2.7"
    software = {"python": version, "pip": pip, "conda": conda}

    search_path = os.environ.get("PATH", os.defpath)
    is_here = (
        not (is_pinned or version)
        and all(shutil.which(tool) for tool in tools)
        and python.has_all(modules, search_path)
        and (not in_r or r.has_all(packages, search_path))
    )
    return {key: value for key, value in software.items() if value}, is_here, notes


def _declared(contents: PackageFiles, sources: list[CodeFile]) -> tuple[Needs, list[str]]:
    """Read the lists of software that lie at the top, or above a file that will run."""
    folders = {folder for source in sources for folder in source.path.parents}
    files = [path for path in contents.files if reader(path.name) and path.parent in folders]
    needs, notes = Needs(), []
    for path in sorted(
        files, key=lambda p: (len(p.parts), p.name in ("DESCRIPTION", "pyproject.toml"))
    ):
        try:
            needs.add(read_declared(path))
            notes.append(f"Software was read from {contents.name(path)}.")
        except UsageError:
            notes.append(
                f"{contents.name(path)} is malformed, so the code's own imports were used."
            )
    notes += [
        f"Not installed, as it is no library of a registry: {entry}" for entry in needs.skipped
    ]
    return needs, notes


def _relevant(entries: list[str], used: set[str]) -> list[str]:
    first = {same_name(entry): entry for entry in reversed(entries)}
    kept = [entry for entry in dict.fromkeys(entries) if first[same_name(entry)] == entry]
    if len(kept) > _WRITTEN_BY_HAND:
        return [entry for entry in kept if same_name(entry) in used]
    return [entry for entry in kept if library(entry) not in ("jupyter", "jupyterlab", "notebook")]


def _local_modules(contents: PackageFiles) -> set[str]:
    """Return the names under which the package's own code can be imported."""
    code = [Path(contents.name(p)) for p in contents.files if p.suffix in (".py", ".pyx", ".so")]
    return {name.partition(".")[0] for path in code for name in path.parts} | {contents.folder.name}


def own_names(contents: PackageFiles) -> frozenset[str]:
    """Return the names of the package's own modules and R packages, which no registry provides."""
    return frozenset(_local_modules(contents) | {own.name for own in own_packages(contents)})


def with_libraries(
    software: dict[str, Any], modules: list[str], packages: list[str]
) -> tuple[dict[str, Any], list[str]]:
    """Add Python modules and R packages to a drafted `software` key.

    Returns:
        The new value of the key, and the entries that it did not have.
    """
    pip, conda = software.get("pip", []), software.get("conda", [])
    listed = set(map(same_name, pip + conda))
    wanted = dict.fromkeys(python.distributions(modules).values())
    more_pip = [entry for entry in wanted if same_name(entry) not in listed]
    wanted = dict.fromkeys(r.conda_name(name) for name in packages if name not in r.BUILT_IN)
    more_conda = [entry for entry in wanted if same_name(entry) not in listed]
    lists = {"pip": pip + more_pip, "conda": conda + more_conda}
    return software | {key: value for key, value in lists.items() if value}, more_pip + more_conda
