"""The harness's errors, and the hint that follows a misspelt name."""

from collections.abc import Iterable
from itertools import islice
from os.path import relpath
from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    """A line of a file. A case made in Python has no file."""

    file: Path | None
    line: int = 0

    def __str__(self) -> str:
        if self.file is None:
            return "ReferenceResult"
        return f"{short_path(self.file)}:{max(self.line, 1)}"


class Problem(NamedTuple):
    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class UsageError(ValueError):
    """The request cannot be carried out as given."""


class SpecError(UsageError):
    """Everything that is wrong with a registry."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems), key=lambda p: (str(p.place.file), p.place.line, p))
        super().__init__("\n".join(map(str, self.problems)))


class ResultError(Exception):
    """A run gave nothing that can be judged."""


class SkippedTest(ResultError):
    """pytest skipped the test that was to give the results."""


def short_path(path: Path) -> str:
    """Spell a path from the working folder, if it is inside it."""
    return relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def nearest(name: str, names: Iterable[str]) -> str:
    """Return `; did you mean ...?`, or nothing if no name is close."""
    from difflib import get_close_matches

    known = {known.casefold(): known for known in islice(names, 5_000) if len(known) < 200}
    close = get_close_matches(name.casefold()[:200], known, n=1)
    return f"; did you mean {known[close[0]]!r}?" if close else ""
