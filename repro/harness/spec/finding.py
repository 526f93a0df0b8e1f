"""Which files a registry has. The plugin asks in any project, so this imports no YAML parser."""

import os
import re
from pathlib import Path

from repro.harness.errors import UsageError, short_path
from repro.harness.project.home import LOCK_NAME

_TOP_KEYS = rb"""["']?(source|run|command|outputs|expect|tables|quotes|invariants|cases)["']?\s*:"""
SAVED_AS_TEXT = (".yaml.txt", ".yml.txt")
"""Notepad adds `.txt` by itself. Skipping such a file would leave its case unchecked."""


def spec_files(path: Path) -> list[Path]:
    """List `path`, or the YAML files below it that are not hidden, in sorted order."""
    path = absolute(path)
    if path.is_file():
        return [path]
    if path.is_symlink() and not path.exists():
        raise _dangling(path)
    if not path.is_dir():
        raise UsageError(f"no case found: there is no {short_path(path)}")
    files, seen = [], set()
    for folder, folders, names in os.walk(path, onerror=_raise, followlinks=True):
        seen.add(os.path.realpath(folder))
        folders[:] = [
            name
            for name in sorted(folders)
            if name[0] != "." and os.path.realpath(os.path.join(folder, name)) not in seen
        ]
        parent = Path(folder)
        for name in sorted(names):
            if _is_spec_name(name):
                files.append(parent / name)
            elif name[0] != "." and not (parent / name).exists():
                raise _dangling(parent / name)
    return files


def is_registry(folder: Path) -> bool:
    """Say whether a folder has a lock or a spec, and is not just a bibliography."""
    if (folder / LOCK_NAME).exists() or (folder.is_symlink() and not folder.exists()):
        return True
    try:
        return folder.is_dir() and any(map(_looks_like_spec, spec_files(folder)))
    except (UsageError, OSError):
        return True  # Loading it will say what is wrong.


def _looks_like_spec(file: Path) -> bool:
    """Look for a key of a spec at the top level, so that a spec with a fault still counts."""
    with file.open("rb") as stream:
        text = stream.read(1 << 20).replace(b"\0", b"")  # UTF-16 is a fault to report too.
    text = text.lstrip(b"\xef\xbb\xbf\xff\xfe")
    first = re.search(rb"^([ \t]*)(?!#|---|%)(\S)", text, re.MULTILINE)
    if first is None:
        return False
    start = rb"[{,]\s*" if first[2] == b"{" else b"^" + first[1]
    return bool(re.search(start + _TOP_KEYS, text, re.MULTILINE | re.IGNORECASE))


def _dangling(link: Path) -> UsageError:
    target = os.readlink(link) if link.is_symlink() else "nothing"
    return UsageError(f"{short_path(link)} is a link to {target}, which is not there")


def _is_spec_name(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml", *SAVED_AS_TEXT)) and not name.startswith(".")


def absolute(path: Path) -> Path:
    """Make a path absolute. Links are kept, so a linked spec stays in its registry."""
    return Path(os.path.abspath(path))


def _raise(error: OSError) -> None:
    raise UsageError(f"cannot list {error.filename}: {error.strerror}")
