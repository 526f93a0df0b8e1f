"""The files that a spec names in a command or a parameter, which a run may read unseen."""

import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from repro.harness.files import signature
from repro.harness.inputs.project import is_environment, walk

_LONGEST_PATH = 1_000
_MOST_IN_A_FOLDER = 2_000


def words_in(value: object) -> Iterator[str]:
    """Yield all that may be a path in an argument or a parameter, as in `--config=a.toml`."""
    if isinstance(value, str):
        words = (word.strip("\"'") for word in value.replace("=", " ").split())
        yield from (word for word in {value, *words} if 0 < len(word) < _LONGEST_PATH)
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from words_in(item)


def signatures_at(path: str, root: str) -> dict[str, str]:
    """Return the signature of a file, or those of a folder's files.

    A folder that holds the whole project says nothing of what is read.
    """
    if os.path.isfile(path):
        return {path: signature(path)}
    if not os.path.isdir(path) or Path(root).is_relative_to(path):
        return {}
    files = (
        os.path.join(folder, name)
        for folder, names in walk(path)
        for name in sorted(names)
        if "__pycache__" not in folder
    )
    return {file: signature(file) for file in islice(files, _MOST_IN_A_FOLDER)}


def is_installed(path: str, root: str) -> bool:
    """Say whether a path is in a virtual environment that the project holds, or that is outside."""
    folders = (f for f in (Path(path), *Path(path).parents) if not Path(root).is_relative_to(f))
    return any(is_environment(str(folder)) for folder in folders)
