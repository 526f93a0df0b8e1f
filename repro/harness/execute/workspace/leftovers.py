"""Tell, where writes are not observed, a file that a run made from one that it only touched."""

import filecmp
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

_END_BYTES = 1024


class OldFile(NamedTuple):
    """A file as it was before a run in the user's own folder."""

    facts: os.stat_result
    end: bytes


def old_files(paths: Iterable[str]) -> dict[str, OldFile]:
    """Note enough of each file to tell later whether it was only touched or added to."""
    found = {}
    for path in filter(os.path.isfile, paths):
        with suppress(OSError):
            facts = os.stat(path)
            found[path] = OldFile(facts, _bytes_before(path, facts.st_size))
    return found


def is_left_in_place(path: str, old: OldFile) -> bool:
    """Say whether a file still holds its old content, or starts with it."""
    if not old.facts.st_size or not os.path.isfile(path):
        return False
    facts, size = os.stat(path), old.facts.st_size
    if facts.st_ino != old.facts.st_ino or _bytes_before(path, size) != old.end:
        return False
    return facts.st_size > size or _shows_no_write(facts, old.facts)


def is_only_touched(original: str, copy: str) -> bool:
    """Say whether a workspace's file is the user's own but for its times or its mode."""
    if not (os.path.isfile(original) and os.path.isfile(copy)):
        return False
    shows_no_write = _shows_no_write(os.stat(copy), os.stat(original))
    return shows_no_write and filecmp.cmp(original, copy, shallow=False)


def was_touched(facts: os.stat_result) -> bool:
    """Say whether `touch` set a file's times. It sets that of access too, as no write does."""
    return os.name == "posix" and facts.st_atime_ns == facts.st_mtime_ns


def _shows_no_write(new: os.stat_result, old: os.stat_result) -> bool:
    return was_touched(new) or new.st_mtime_ns == old.st_mtime_ns


def _bytes_before(path: str, end: int) -> bytes:
    with open(path, "rb") as file:
        file.seek(start := max(0, end - _END_BYTES))
        return file.read(end - start)
