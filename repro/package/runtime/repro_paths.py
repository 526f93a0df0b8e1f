"""Find the place in a package that serves a path from its author's computer.

Python's hooks import this module. R runs it: `python repro_paths.py PURPOSE PATH`.
"""

import json
import os
import re
import sys

from repro_journal import record

READ, WRITE, FOLDER = "read", "write", "folder"
ELSEWHERE = "repro-outputs"
"""The folder for files that are written to a place with no counterpart in the package."""

_MOUNTS = {"/", "/home", "/Users", "/mnt", "/media", "/Volumes"}
_listdir, _makedirs = os.listdir, os.makedirs


class Ambiguous(Exception):
    """Several files could be meant."""


def split(path):
    """Split a path of any system into its names."""
    return [name for name in re.split(r"[/\\]+", path) if name not in ("", ".")]


def is_foreign(path):
    """Say whether a path is absolute and belongs to another computer."""
    if re.match(r"[A-Za-z]:[/\\]|\\\\", path):
        return os.name != "nt" or not os.path.isdir(os.path.dirname(path))
    path = os.path.expanduser(path.replace("\\", "/"))
    if not os.path.isabs(path) or os.path.exists(path):
        return False
    parent = missing = os.path.normpath(path)
    while not os.path.exists(parent):
        parent, missing = os.path.split(parent)
    return not missing.startswith(".") and (parent in _MOUNTS or parent == os.path.expanduser("~"))


def follow(folder, names):
    """Join names to a folder, in the letter case in which they exist. The end may be missing."""
    for name in names:
        if not os.path.exists(os.path.join(folder, name)) and os.path.isdir(folder):
            alike = [each for each in _listdir(folder) if each.lower() == name.lower()]
            if len(alike) > 1:
                raise Ambiguous(sorted(os.path.join(folder, each) for each in alike))
            name = alike[0] if alike else name
        folder = os.path.join(folder, name)
    return folder


def best_match(root, names, is_folder):
    """Return the package's file or folder whose path ends most like `names`, or None."""
    wanted = [name.lower() for name in reversed(names)]
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in folders if is_folder else files:
            if [name.lower()] == wanted[:1]:
                path = os.path.join(folder, name)
                have = split(os.path.relpath(path, root).lower())[::-1]
                found.setdefault(len(os.path.commonprefix([have, wanted])), []).append(path)
    best = found[max(found)] if found else [None]
    if len(best) > 1:
        raise Ambiguous(sorted(best))
    return best[0]


def foreign_place(root, names, purpose):
    """Return the place under `root` that stands for a path of another computer, or None."""
    if purpose == FOLDER:
        is_root = [name.lower() for name in names[-1:]] == [os.path.basename(root).lower()]
        return root if is_root else best_match(root, names, True) or root
    folder = best_match(root, names[:-1], True) if purpose == WRITE else None
    if purpose == WRITE:
        return follow(folder or os.path.join(root, ELSEWHERE), names[-1:])
    written = os.path.join(root, ELSEWHERE, *names[-1:])
    return written if os.path.isfile(written) else best_match(root, names, False)


def _declared(asked, settings):
    """Return the place that the spec's `paths` give, by the longest key that starts the path."""
    names = split(os.path.expanduser(asked))
    keys = {tuple(split(os.path.expanduser(key))): key for key in settings["paths"]}
    for length in range(len(names), 0, -1):
        key = keys.get(tuple(names[:length]))
        if key is not None:
            return follow(settings["folder"], split(settings["paths"][key]) + names[length:])
    return None


def _place(asked, purpose, settings):
    place = _declared(asked, settings)
    if place is None and is_foreign(asked):
        place = foreign_place(settings["folder"], split(asked), purpose)
    elif place is None and not os.path.exists(asked):
        path = os.path.abspath(asked.replace("\\", "/"))
        if not _is_inside(path, settings["root"]):
            return None
        names = split(os.path.relpath(path, settings["root"]))
        if purpose == WRITE:  # A new file keeps the name that it is given.
            place = os.path.join(follow(settings["root"], names[:-1]), names[-1])
        else:
            place = follow(settings["root"], names)
    return place if place and (purpose == WRITE or os.path.exists(place)) else None


def _is_inside(path, root):
    return os.path.abspath(path).startswith(os.path.join(root, ""))


def serve(asked, purpose):
    """Return the path to use in place of `asked`, which is the same unless it needs repair.

    Args:
        asked: The path that the package's code gave.
        purpose: READ or WRITE for a file, or FOLDER for a folder to enter or list.
    """
    if not asked or "://" in asked or "\n" in asked or "REPRO_STEP" not in os.environ:
        return asked
    settings = json.loads(os.environ["REPRO_STEP"])
    root = settings["root"]
    try:
        place = _place(asked, purpose, settings)
    except Ambiguous as error:
        choices = " or ".join(os.path.relpath(path, root) for path in error.args[0])
        record("note", f"{asked} could mean {choices}. Say which in `paths`.")
        return asked
    if place is None:
        return asked
    parent = os.path.dirname(place)
    if purpose == WRITE and _is_inside(place, root) and not os.path.exists(parent):
        _makedirs(parent, exist_ok=True)
        record("note", f"The missing folder {os.path.relpath(parent, root)} was made.")
    if os.path.abspath(place) == os.path.abspath(asked):
        return asked
    shown = os.path.relpath(asked, root) if asked.startswith(root) else asked
    record("note", f"The path {shown} was served by {os.path.relpath(place, root)}.")
    return place


if __name__ == "__main__":
    sys.stdout.buffer.write(os.fsencode(serve(sys.argv[2], sys.argv[1])) + b"\n")
