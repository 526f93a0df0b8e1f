"""Remove cached bytecode that may be older than its source.

Python trusts a `.pyc` if the source's size and its modification time, in whole seconds, are as
they were, so a quick edit can go unseen. Removing the file cures that for every process that a
run starts, and Python writes it again.
"""

import os

from repro.harness.errors import UsageError
from repro.harness.project.home import walk


def remove_stale_bytecode(root: str) -> None:
    """Delete each `.pyc` in the project whose source was touched after it was written."""
    for folder, names in walk(root):
        if os.path.basename(folder) != "__pycache__":
            continue
        for name in names:
            cached = os.path.join(folder, name)
            source = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
            if name.endswith(".pyc") and _may_be_stale(cached, source):
                _remove(cached, source)


def _may_be_stale(cached: str, source: str) -> bool:
    try:
        edited, written = os.stat(source), os.stat(cached).st_mtime_ns
    except OSError:
        return False
    return max(edited.st_ctime_ns, edited.st_mtime_ns) >= written


def _remove(cached: str, source: str) -> None:
    try:
        os.remove(cached)
    except FileNotFoundError:
        pass
    except OSError as error:
        if _is_stale(cached, source):
            message = f"{cached} is older than its source, and cannot be removed: {error.strerror}"
            raise UsageError(message) from None


def _is_stale(cached: str, source: str) -> bool:
    """Compile the source and compare, as a read-only checkout leaves no cheaper way to tell."""
    import marshal
    from importlib.util import cache_from_source
    from pathlib import Path

    if cached != cache_from_source(source):
        return False
    try:
        fresh = compile(Path(source).read_bytes(), source, "exec", dont_inherit=True)
        return bool(marshal.loads(Path(cached).read_bytes()[16:]) != fresh)
    except (SyntaxError, ValueError, EOFError):
        return True
