"""List a project's files, and tell which of them could be the input of a run."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from glob import glob
from pathlib import Path

from repro.harness.errors import UsageError
from repro.harness.project.home import LOCK_NAME, is_environment, walk

_NO_INPUT = re.compile(
    r"/(\.|(__pycache__|[^/]*\.egg-info)/)"
    r"|/(readme|licen[cs]e|copying|changelog|authors|notice)(\.txt)?$"
    rf"|/({re.escape(LOCK_NAME)}|repro\.schema\.json)$"
    r"|\.(md|rst|tex|bib|bbl|aux|pdf|docx|log|pyc|rout|smcl|gph|e?ps|[ew]mf)$"
    r"|/(nohup|slurm-[\d_]+)\.out$|_files/.*\.(js|css)$",
    re.IGNORECASE,
)
"""Hidden files, caches, prose, locks, logs, printed figures, and the assets of a knitted page."""
_FIGURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".svg", ".html")
_SAVED_OBJECTS = (".dta", ".ster", ".rds", ".rda", ".rdata", ".mat", ".pkl", ".npz", ".parquet")
_SOURCE = re.compile(
    r"(^|/)(\w*makefile|snakefile)$"
    r"|\.(py|pyx|ipynb|r|rmd|qmd|do|ado|sas|m|jl|sh|bash|sql|mk|smk|stan|js|pl|c|cc|cpp|h|f90|rs)$",
    re.IGNORECASE,
)


class TooManyFiles(UsageError):
    """The project is too large to survey."""


def could_be_input(name: str) -> bool:
    """Say whether a file counts by its name alone, given relative to the root."""
    return not _NO_INPUT.search(f"/{name}")


def is_source(name: str) -> bool:
    """Say whether a file is plainly written by a person, and so is no run's output."""
    return bool(_SOURCE.search(name))


def is_figure(name: str) -> bool:
    """Say whether a file is of a kind that programs draw, though one may read it too."""
    return name.lower().endswith(_FIGURES)


def is_saved_object(name: str) -> bool:
    """Say whether a file is of a kind that programs save, and that no person edits."""
    return name.lower().endswith(_SAVED_OBJECTS)


def project_files(root: str, most: int) -> list[str]:
    """List the files that git does not ignore or, outside a repository, all the files."""
    names = []
    for name in _files_and_folders(root):
        names.append(name)
        if len(names) > most:
            raise TooManyFiles(
                f"{root} has over the limit of {most:,} files; "
                "have git ignore the folders that hold no code"
            )
    return names


def matching(patterns: Iterable[str], folders: Iterable[str]) -> list[str]:
    """List the files that globs name, from any of these folders. A folder stands for its files."""
    found: set[str] = set()
    for folder in dict.fromkeys(folders):
        for pattern in patterns:
            for name in glob(pattern, root_dir=folder, recursive=True):
                path = os.path.normpath(os.path.join(folder, name))
                found.update(_below(path) if os.path.isdir(path) else [path])
    return sorted(path for path in found if "__pycache__" not in path)


def relative(path: str, root: str) -> str:
    """Spell a path from the root, with forward slashes on every system."""
    inside = path.startswith(root) and path[len(root) : len(root) + 1] == os.sep
    name = path[len(root) + 1 :] if inside else os.path.relpath(path, root)
    return name.replace(os.sep, "/")


def _files_and_folders(root: str) -> Iterator[str]:
    listed = _git_files(root)
    if not listed:
        yield from (relative(path, root) for path in _below(root))
        return

    @cache
    def is_installed(folder: str) -> bool:
        return bool(folder) and (
            is_installed(folder.rpartition("/")[0]) or is_environment(os.path.join(root, folder))
        )

    for name in listed:
        path = f"{root}/{name}"
        if is_installed(name.rpartition("/")[0]):
            continue
        if os.path.isdir(path):  # A submodule, another repository or a link.
            path = os.path.normpath(path)
            inner = _files_and_folders(path) if os.path.exists(f"{path}/.git") else None
            inner = inner or (relative(file, path) for file in _below(path))
            yield from (f"{name.rstrip('/')}/{file}" for file in inner)
        else:
            yield name


def _below(top: str) -> Iterator[str]:
    return (os.path.join(folder, name) for folder, names in walk(top) for name in names)


def _git_files(root: str) -> list[str]:
    """Ask git. The list is empty outside a repository, or in a folder that one ignores."""
    import subprocess

    if not any((folder / ".git").exists() for folder in (Path(root), *Path(root).parents)):
        return []
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-co", "--exclude-standard"]
    try:
        listing = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return []
    return list(dict.fromkeys(os.fsdecode(listing).split("\0")[:-1]))
