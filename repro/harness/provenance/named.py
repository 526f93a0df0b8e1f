"""The files that a command, a parameter or a script names, which a run may read unseen."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from pathlib import Path

from repro.harness.digests import short_hash
from repro.harness.files import signature
from repro.harness.project.home import is_environment, walk
from repro.harness.provenance.imports import read_source
from repro.harness.provenance.survey import is_source

_LONGEST_PATH = 1_000
_MOST_IN_A_FOLDER = 2_000
_DEEPEST = 8
_WORD = re.compile(r"[\w.-]+")


def words_in(value: object) -> Iterator[str]:
    """Yield all that may be a path in an argument or a parameter, as in `--config=a.toml`."""
    if isinstance(value, str):
        words = (word.strip("\"'") for word in value.replace("=", " ").split())
        yield from (word for word in {value, *words} if 0 < len(word) < _LONGEST_PATH)
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from words_in(item)


def signature_at(path: str) -> str:
    """Return the signature of a file, or one for all of a folder's files. Empty if missing."""
    if not os.path.isdir(path):
        return signature(path) if os.path.isfile(path) else ""
    files = (
        os.path.join(folder, name)
        for folder, names in walk(path)
        for name in sorted(names)
        if "__pycache__" not in folder
    )
    return short_hash({file: signature(file) for file in islice(files, _MOST_IN_A_FOLDER)}, 16)


def is_installed(path: str, root: str) -> bool:
    """Say whether a path is in a virtual environment that the project holds, or that is outside."""
    folders = (f for f in (Path(path), *Path(path).parents) if not Path(root).is_relative_to(f))
    return any(is_environment(str(folder)) for folder in folders)


def mentioned(scripts: Iterable[str], folders: Sequence[str]) -> set[str]:
    """List the files below these folders that some scripts spell out, or the scripts that they do.

    Each part of a path may stand apart, as in `file.path("data", "x.csv")`.
    """
    words: set[str] = set()
    found: set[str] = set()
    read: set[str] = set()
    waiting = set(scripts)
    while waiting:
        read |= waiting
        words.update(word for script in waiting for word in _WORD.findall(read_source(script)))
        found = {file for folder in folders for file in _spelt_with(words, folder)}
        waiting = set(filter(is_source, found)) - read
    return found


def _spelt_with(words: Set[str], folder: str, depth: int = 0) -> Iterator[str]:
    try:
        names = [n for n in os.listdir(folder) if n in words or n.removesuffix(".dta") in words]
    except OSError:
        return
    for path in (os.path.join(folder, name) for name in names):
        if os.path.isfile(path):
            yield path
        elif depth < _DEEPEST and not is_environment(path):
            yield from _spelt_with(words, path, depth + 1)
