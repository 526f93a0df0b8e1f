"""Find which of the files that a manuscript includes a table or a passage comes from.

The harness must know, since a number that is included from a run's output would be compared with
itself. A macro can carry a number anywhere, so the test is to read again with files left empty.
"""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from repro.documents.formats.latex.manuscript import ManuscriptReader
from repro.documents.formats.latex.tables import latex_grids
from repro.documents.reading import whole_tables
from repro.documents.tables.grid import Grid

Files = tuple[Path, ...]
_Content = tuple[tuple[int, str], ...]


def needed_files(files: Files, is_same_without: Callable[[Files], bool]) -> list[Path]:
    """List the files without which something would read otherwise, by halving them.

    Where each half can be spared alone, but not both together, all of them count.
    """
    if not files or is_same_without(files):
        return []
    half = len(files) // 2
    halves = (files[:half], files[half:]) if half else ()
    return [file for part in halves for file in needed_files(part, is_same_without)] or list(files)


class TableSources:
    """Traces the tables of one LaTeX manuscript, which share its readings."""

    def __init__(self, path: Path) -> None:
        self._reader = ManuscriptReader(path, on_one_line=True)
        self._included = self._reader.read().files[1:]
        self._tables: dict[Files, Counter[_Content]] = {}

    def of(self, grid: Grid) -> list[Path]:
        """List the included files without which a table of `read_grids` would read otherwise."""
        content = _content(grid)
        copies = max(self._tables_without(())[content], 1)
        return needed_files(
            self._included, lambda files: self._tables_without(files)[content] >= copies
        )

    def _tables_without(self, files: Files) -> Counter[_Content]:
        if files not in self._tables:
            grids = whole_tables(latex_grids(self._reader.read(files).source))
            self._tables[files] = Counter(map(_content, grids))
        return self._tables[files]


def _content(grid: Grid) -> _Content:
    """Return a table's texts with their lines, so that a typed copy cannot stand in for it."""
    return tuple((row.line, box.text) for row in grid.rows for box in row.boxes if box.text)
