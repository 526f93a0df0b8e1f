"""Plain operations on files: atomic writes, signatures, and locks between processes."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from filelock import BaseFileLock

REPORT_HEAD = 1024
"""How many bytes `is_report` needs."""
_REPORT_STARTS = (
    b'{"format": 1, "ok": ',
    b'{"repro records": ',
    b'{"tables": [{"id": ',
    b'{"tables": []}',
    b"## repro diff since `",
)
_MARKDOWN_REPORT = (
    rb"## repro (check|gate|accept|verify) (passed|FAILED)\r?\n\r?\n(Numbers|Verdict): "
)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once the block has ended well."""
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, *, overwrite: bool = True) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as stream:
        stream.write(text.encode(errors="backslashreplace"))
        if not overwrite:
            stream.flush()  # A full disk must show before the name is claimed.
            path.touch(exist_ok=False)


def signature(path: str | Path) -> str:
    """Describe a file by facts that change with any edit, without reading it. Empty if missing.

    The time of the last status change is among them, since an editor can keep the size and
    restore the modification time, but cannot set that one.
    """
    try:
        return signature_of(os.stat(path))
    except (OSError, ValueError):
        return ""


def signature_of(facts: os.stat_result) -> str:
    """Return the signature of a file that has been looked at already."""
    return f"{facts.st_size}:{facts.st_ino}:{facts.st_mtime_ns}:{facts.st_ctime_ns}"


def is_below(path: str, folders: Iterable[str]) -> bool:
    """Say whether a path is one of these folders or is inside one, by its spelling alone."""
    for folder in folders:
        if path.startswith(folder) and (
            path[len(folder) :][:1] in ("", os.sep) or folder[-1] == os.sep
        ):
            return True
    return False


def new_temporary_folder() -> str:
    """Make a temporary folder, and return its path with links followed."""
    from tempfile import mkdtemp

    return os.path.realpath(mkdtemp(prefix="repro-"))


def remove_folder(folder: str | Path) -> None:
    """Remove a folder of ours, as far as that can be done, even if a run made parts read-only."""
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in (*folders, *names)):
            with suppress(OSError):
                if not os.path.islink(path):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def cache_folder() -> Path:
    """Return the folder of downloads and stored records."""
    if named := os.environ.get("REPRO_CACHE"):
        return Path(named).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("repro")


def mutex(path: str | Path) -> "BaseFileLock":
    """Return a lock that stands for `path` among all of this user's processes."""
    import hashlib

    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]
    return FileLock(cache_folder() / "mutexes" / name)


def is_report(start: bytes) -> bool:
    """Say whether a file that starts with these bytes is a report or saved records of ours."""
    is_page = start.lstrip().startswith(b"<!doctype html>") and b"<title>repro " in start
    return is_page or start.startswith(_REPORT_STARTS) or bool(re.match(_MARKDOWN_REPORT, start))
