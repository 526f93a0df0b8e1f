"""List a project's files, and those of them that git ignores."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from repro.harness.files import REPORT_HEAD, cache_folder, is_below, is_report, signature

OF_TOOLS = frozenset(
    (
        ".git",
        "__pycache__",
        ".pytest_cache",
        ".mypy_cache",
        ".ruff_cache",
        ".hypothesis",
        ".DS_Store",
    )
)
"""What version control, Python and its tools keep for themselves, and change at any time."""
_WORKER_FOLDER = re.compile(r"repro-\w{8}")
_LOG_START = re.compile(rb"ended after |running |=+ test session starts ")


def files_below(folder: str) -> Iterator[str]:
    """Yield the path of every file, hidden or not, but for environments and what tools keep."""
    from repro.harness.project.home import walk

    own = own_folders_in([folder])

    def is_skipped(name: str) -> bool:
        return name in OF_TOOLS or bool(own and _WORKER_FOLDER.fullmatch(name))

    for parent, names in walk(folder, skipped=is_skipped):
        for name in () if is_below(parent, own) else names:
            if name not in OF_TOOLS and not name.startswith(".coverage."):
                yield os.path.join(parent, name)


def own_folders_in(folders: Iterable[str]) -> tuple[str, ...]:
    """Return the cache and the temporary folder, if they lie inside these, as they may in CI."""
    from tempfile import gettempdir

    own = {os.path.realpath(cache_folder()), os.path.realpath(gettempdir())}
    real = set(map(os.path.realpath, folders))
    return tuple(sorted(each for each in own - real if is_below(each, real)))


def signatures(folders: Iterable[str]) -> dict[str, str]:
    """Return the signature of each file in some folders."""
    return {path: signature(path) for folder in folders for path in files_below(folder)}


def changed_since(before: Mapping[str, str], folders: Iterable[str]) -> list[str]:
    """List the files that are new, changed or gone. What `repro` itself writes is left out."""
    changed = {path for path, _ in before.items() ^ signatures(folders).items()}
    return sorted(path for path in changed if not is_ours(path))


def is_ours(path: str) -> bool:
    """Say whether a file is a report, saved records, a lock, coverage data or a check's log."""
    from repro.harness.project.home import LOCK_NAME

    if os.path.basename(path) in (LOCK_NAME, ".coverage"):
        return True
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            start = file.read(REPORT_HEAD)
            is_junit = start.startswith(b"<?xml") and b"<testsuite" in start
            return is_report(start) or is_junit or bool(_LOG_START.match(start))
    return False


def matching(patterns: Iterable[str], folders: Iterable[str]) -> list[str]:
    """List the files that globs name, from any of these folders. A folder stands for its files."""
    from glob import glob

    found: set[str] = set()
    for folder in dict.fromkeys(folders):
        for pattern in patterns:
            for name in glob(pattern, root_dir=folder, recursive=True):
                path = os.path.normpath(os.path.join(folder, name))
                found.update(_visible(path) if os.path.isdir(path) else [path])
    return sorted(path for path in found if "__pycache__" not in path)


def _visible(top: str) -> Iterator[str]:
    from repro.harness.project.home import walk

    return (os.path.join(folder, name) for folder, names in walk(top) for name in names)


def relative(path: str, root: str) -> str:
    """Spell a path from the root, with forward slashes on every system."""
    inside = path.startswith(root) and path[len(root) : len(root) + 1] == os.sep
    name = path[len(root) + 1 :] if inside else os.path.relpath(path, root)
    return name.replace(os.sep, "/")


def ignored_by_git(root: str) -> frozenset[str]:
    """Name the files and the whole folders that git ignores. Without git there are none."""
    import subprocess
    from pathlib import Path

    if not any((folder / ".git").exists() for folder in (Path(root), *Path(root).parents)):
        return frozenset()
    options = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    try:
        command = ["git", "-c", "core.fsmonitor=false", *options]
        listing = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return frozenset()
    return frozenset(name.rstrip("/") for name in os.fsdecode(listing).split("\0")[:-1])
