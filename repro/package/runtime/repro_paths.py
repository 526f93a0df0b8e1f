"""Find the place in a package that serves a path from its author's computer.

Python's hooks import this module. R runs it: `python repro_paths.py PURPOSE PATH`.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable

READ, WRITE, LIST, ENTER = "read", "write", "list", "enter"
ELSEWHERE = "repro-outputs"
"""The folder for files that are written to a place with no counterpart in the package."""

_MOUNTS = {"/", "/home", "/Users", "/mnt", "/media", "/Volumes"}


class Ambiguous(Exception):
    """Several files could be meant. The argument lists them."""


def split(path: str) -> list[str]:
    """Split a path of any system into its names."""
    return [name for name in re.split(r"[/\\]+", path) if name not in ("", ".")]


def is_foreign(path: str) -> bool:
    """Say whether a path is absolute and belongs to another computer."""
    if re.match(r"[A-Za-z]:[/\\]|\\\\", path):
        return not (os.name == "nt" and os.path.isdir(os.path.dirname(path)))
    path = os.path.expanduser(path.replace("\\", "/"))
    if not os.path.isabs(path) or os.path.exists(path):
        return False
    parent = missing = os.path.normpath(path)
    while not os.path.exists(parent):
        parent, missing = os.path.split(parent)
    return not missing.startswith(".") and (parent in _MOUNTS or parent == os.path.expanduser("~"))


def follow(folder: str, names: list[str]) -> str:
    """Join names to a folder, in the letter case in which they exist. The end may be missing."""
    for name in names:
        if not os.path.exists(os.path.join(folder, name)) and os.path.isdir(folder):
            alike = [each for each in os.listdir(folder) if each.lower() == name.lower()]
            if len(alike) > 1:
                raise Ambiguous(sorted(os.path.join(folder, each) for each in alike))
            name = alike[0] if alike else name
        folder = os.path.join(folder, name)
    return folder


def best_match(root: str, names: list[str], is_folder: bool) -> str | None:
    """Return the package's file or folder whose path ends most like `names`, or None."""
    wanted = [name.lower() for name in reversed(names)]
    found: dict[int, list[str]] = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in folders if is_folder else files:
            if [name.lower()] == wanted[:1]:
                path = os.path.join(folder, name)
                have = split(os.path.relpath(path, root).lower())[::-1]
                length = max(n for n in range(len(have) + 1) if have[:n] == wanted[:n])
                found.setdefault(length, []).append(path)
    if not found:
        return None
    best = found[max(found)]
    if len(best) > 1:
        raise Ambiguous(sorted(best))
    return best[0]


def foreign_place(root: str, start: str, names: list[str], purpose: str) -> str | None:
    """Return the place under `root` that stands for a path of another computer, or None.

    `start`, where the step began, serves a folder to enter that has no namesake.
    """
    if purpose == LIST:
        return best_match(root, names, True)
    if purpose == ENTER:
        is_root = [name.lower() for name in names[-1:]] == [os.path.basename(root).lower()]
        return root if is_root else best_match(root, names, True) or start
    elsewhere = os.path.join(root, ELSEWHERE, *names[-1:])
    if purpose == READ:
        return elsewhere if os.path.isfile(elsewhere) else best_match(root, names, False)
    folder = best_match(root, names[:-1], True)
    return os.path.join(folder, names[-1]) if folder else elsewhere


def _declared(asked: str, folder: str, paths: dict[str, str]) -> str | None:
    """Return the place that the spec's `paths` give, by the longest key that starts the path."""
    names = split(os.path.expanduser(asked))
    keys = {
        tuple(split(os.path.expanduser(key))): key
        for key in paths
        if key.startswith(("/", "~")) == asked.startswith(("/", "~"))
    }
    for length in range(len(names), 0, -1):
        key = keys.get(tuple(names[:length]))
        if key is not None:
            return follow(os.path.join(folder, paths[key]), names[length:])
    return None


def _place(asked: str, purpose: str, root: str, folder: str, paths: dict[str, str]) -> str | None:
    place = _declared(asked, folder, paths)
    if place and (purpose == WRITE or os.path.exists(place)):
        return os.path.normpath(place)
    if is_foreign(asked):
        return foreign_place(folder, os.environ["REPRO_START"], split(asked), purpose)
    path = os.path.abspath(asked.replace("\\", "/"))
    if os.path.exists(asked) or not _is_inside(path, root):
        return None
    names = split(os.path.relpath(path, root))
    if purpose == WRITE:  # A new file keeps the name that it is given.
        return os.path.join(follow(root, names[:-1]), names[-1])
    place = follow(root, names)
    return place if os.path.exists(place) else None


def _is_inside(path: str, root: str) -> bool:
    return path.startswith(os.path.join(root, ""))


def serve(asked: str, purpose: str, record: Callable[[str, str], None]) -> str:
    """Return the path to use in place of `asked`, which is the same unless it needs repair.

    Args:
        asked: The path that the package's code gave.
        purpose: READ or WRITE for a file, or LIST or ENTER for a folder.
        record: Writes a note on each repair to the journal.
    """
    if not asked or "://" in asked or "\n" in asked or "REPRO_STEP" not in os.environ:
        return asked
    root, folder, paths = json.loads(os.environ["REPRO_STEP"])
    shown = os.path.relpath(asked, root) if _is_inside(asked, root) else asked
    if _is_inside(shown, os.path.expanduser("~")):
        shown = "~/" + os.path.relpath(shown, os.path.expanduser("~"))
    try:
        place = _place(asked, purpose, root, folder, paths)
    except Ambiguous as error:
        choices = " or ".join(os.path.relpath(path, root) for path in error.args[0])
        record("note", f"{shown} could mean {choices}. Say which in `paths`.")
        return asked
    if place is None:
        return asked
    parent = os.path.dirname(place)
    if purpose == WRITE and _is_inside(place, root) and not os.path.exists(parent):
        os.makedirs(parent, exist_ok=True)
        record("note", f"The missing folder {os.path.relpath(parent, root)} was made.")
    if place == os.path.abspath(asked):
        return asked
    served = "the top folder" if place == root else os.path.relpath(place, root)
    record("note", f"The path {shown} was served by {served}.")
    return place


if __name__ == "__main__":
    from repro_journal import record as to_journal  # type: ignore[import-not-found]

    sys.stdout.buffer.write(os.fsencode(serve(sys.argv[2], sys.argv[1], to_journal)) + b"\n")
