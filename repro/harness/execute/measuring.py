"""Let coverage.py, as `pytest --cov` starts it, measure the lines that runs execute."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Lines = tuple[str, list[Any]]
"""A source file, and its lines that ran or, with branch coverage, the jumps between them."""


class Measuring(NamedTuple):
    """What the coverage of this process measures."""

    branch: bool
    source: tuple[str, ...]
    """Folders, and the names of packages."""
    include: tuple[str, ...]
    omit: tuple[str, ...]

    def moved(self, inside: Callable[[str], str]) -> "Measuring":
        """Spell the folders as they are in a run's workspace."""
        folders = (inside(each) if os.path.isabs(each) else each for each in self.source)
        return self._replace(source=tuple(folders))

    def start(self) -> Callable[[], list[Lines]]:
        """In a run's process: begin to measure, and return the function that ends it."""
        from coverage import Coverage

        own = Coverage(
            data_file=None,
            config_file=False,
            branch=self.branch,
            source=self.source or None,
            include=self.include or None,
            omit=self.omit or None,
        )
        own.set_option("run:disable_warnings", ["no-data-collected", "module-not-imported"])
        own.start()

        def stop() -> list[Lines]:
            own.stop()
            data = own.get_data()
            read = data.arcs if self.branch else data.lines
            return [(file, found) for file in data.measured_files() if (found := read(file))]

        return stop


def current_measuring() -> Measuring | None:
    """Return what coverage.py is measuring in this process, if it is running."""
    if not (running := _running()):
        return None
    source, packages, include, omit = (
        running.get_option(f"run:{name}") or ()
        for name in ("source", "source_pkgs", "include", "omit")
    )
    folders = (os.path.abspath(each) if os.path.isdir(each) else each for each in source)
    branch = bool(running.get_option("run:branch"))
    return Measuring(branch, (*folders, *packages), tuple(include), tuple(omit))


def add_to_coverage(measured: Sequence[Lines]) -> None:
    """Add what a run executed to the coverage of this process."""
    if running := _running():
        data = running.get_data()
        is_relative = running.get_option("run:relative_files")
        add = data.add_arcs if running.get_option("run:branch") else data.add_lines
        for file, found in measured:
            add({os.path.relpath(file) if is_relative else file: found})


def _running() -> Any:
    coverage = sys.modules.get("coverage")
    return coverage.Coverage.current() if hasattr(coverage, "Coverage") and coverage else None
