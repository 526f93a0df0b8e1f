r"""A LaTeX manuscript as one source: its `\input` files put in place, and its macros expanded.

Nothing is run, and no file outside the project is opened.
"""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from repro.documents.grid import Grid
from repro.documents.latex import latex_grids
from repro.documents.latex_source import expand, without_comments
from repro.readers.text import ReadError, decode

MAX_BYTES = 2_000_000
"""Of each file. `latex_source` limits what inputs and macros add in all."""
MAX_INPUTS = 2_000

_PROJECT_MARKS = (".git", "pyproject.toml", "references")
_IMPORT = re.compile(r"\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*?)/?\}\s*\{")
_WRAPPING = re.compile(r"\\(?:documentclass|usepackage)\s*(?:\[[^][]*\])?\s*\{[^{}]*\}")
_FLOAT = re.compile(r"\\begin\{(?:sideways|long|wrap)?table\*?\}|\\(?:begin|end)\{document\}")
_MISSING = re.compile(r"\\missinginput\{([^{}]*)\}")


@dataclass(frozen=True)
class Manuscript:
    source: str
    """Without comments. `latex.latex_grids` finds its tables and the lines that they take up."""
    files: tuple[Path, ...]
    """The main file and every file that it includes, as resolved paths."""
    missing: tuple[str, ...]
    """What the document's body includes but is not there."""


def read_manuscript(
    path: Path, without: Collection[Path] = (), *, on_one_line: bool = False
) -> Manuscript:
    """Read a manuscript. The files in `without`, which are resolved paths, count as empty.

    With `on_one_line`, each included file takes one line, so the main file's lines stay in place.
    """
    return _read(path, _Includer(path.resolve(), without, on_one_line))


def read_grids(path: Path) -> list[Grid]:
    r"""Every table of a manuscript, and then one with no rows for each `\input` that is missing.

    A table in an included file has the line of the main file's `\input`.
    """
    manuscript = _read(path, _Includer(path.resolve(), (), on_one_line=True))
    return latex_grids(manuscript.source) + [
        Grid((), number=name, caption=f"\\input{{{name}}} names a file that is not there")
        for name in manuscript.missing
    ]


class Sources:
    """Tells which of the files that a manuscript includes each of its tables comes from."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._included = read_manuscript(path).files[1:]
        self._without: dict[tuple[Path, ...], list[list[str]]] = {}

    def of(self, grid: Grid) -> list[Path]:
        """The included files without which the table would read otherwise."""
        return self._among(self._included, _texts(grid))

    def _among(self, files: tuple[Path, ...], texts: list[str]) -> list[Path]:
        if files and files not in self._without:
            source = read_manuscript(self._path, without=files).source
            self._without[files] = [_texts(grid) for grid in latex_grids(source)]
        if not files or texts in self._without[files]:
            return []
        if len(files) == 1:
            return list(files)
        half = len(files) // 2
        found = self._among(files[:half], texts) + self._among(files[half:], texts)
        return found or list(files)


def _texts(grid: Grid) -> list[str]:
    return [box.text for row in grid.rows for box in row.boxes if box.text]


def tables_only(manuscript: Manuscript) -> str:
    """The source of a manuscript's tables alone, each with the number that it has there."""
    source = _FLOAT.sub(lambda found: f"\n{found[0]}", manuscript.source)
    lines = source.split("\n")
    parts = []
    for grid in latex_grids(source):
        numbering = f"\\renewcommand{{\\thetable}}{{{grid.number}}}\n" if grid.number else ""
        parts.append(numbering + "\n".join(lines[grid.lines[0] - 1 : grid.lines[1]]))
    return "\n\n".join(parts) + "\n"


def project_folder(path: Path) -> Path:
    """The nearest folder over a file that is a project's, or else the working folder or its own."""
    too_wide = {Path.home(), *Path.home().parents}
    folders = [folder for folder in path.resolve().parents if folder not in too_wide]
    marked = (f for f in folders if any((f / mark).exists() for mark in _PROJECT_MARKS))
    return next(marked, Path.cwd() if Path.cwd() in folders else path.resolve().parent)


@dataclass
class _Includer:
    """Gives the source of each file that a manuscript names, and remembers which it opened."""

    main: Path
    without: Collection[Path]
    on_one_line: bool = False
    opened: list[Path] = field(default_factory=list)
    count: int = 0

    def __call__(self, name: str) -> str:
        self.count += 1
        if self.count > MAX_INPUTS:
            raise ReadError(f"a manuscript may include {MAX_INPUTS:,} files at most")
        path = self._find(name.strip('"'))
        if path is None:
            return "\\missinginput{" + re.sub(r"[{}\\%]", "", name) + "}"
        self.opened.append(path)
        if path in self.without:
            return ""
        try:
            source = _source(path)
        except ReadError as error:
            raise ReadError(f"in {name}, line {max(error.line, 1)}: {error}") from None
        # A file that also compiles alone, as with the packages standalone and subfiles.
        head, _, body = source.partition(r"\end{document}")[0].rpartition(r"\begin{document}")
        source = (_WRAPPING.sub("", head) + body).partition(r"\endinput")[0].rstrip("\n")
        if self.on_one_line:
            return re.sub(r"\n\s*\n", r" \\par ", source).replace("\n", " ")
        return source

    def _find(self, name: str) -> Path | None:
        """LaTeX looks beside the main file. Some packages look beside the including file too."""
        project = project_folder(self.main)
        folders = [self.main.parent, *(path.parent for path in self.opened[::-1]), project]
        for folder in dict.fromkeys(folders):
            for spelling in (f"{name}.tex", name):
                path = (folder / spelling).resolve()
                inside = path.is_relative_to(project)
                if not inside and folder == self.main.parent:
                    raise ReadError(f"\\input{{{name}}} leads outside the project {project}")
                if inside and not _is_hidden(path.relative_to(project)) and os.path.isfile(path):
                    return path
        return None


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _read(path: Path, includer: _Includer) -> Manuscript:
    source = expand(_source(path), includer)
    missing = _MISSING.findall(source.rpartition(r"\begin{document}")[2])
    files = dict.fromkeys([includer.main, *includer.opened])
    return Manuscript(_MISSING.sub("", source), tuple(files), tuple(dict.fromkeys(missing)))


def _source(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise ReadError(f"a LaTeX file may have {MAX_BYTES:,} bytes at most")
    source = without_comments(re.sub(r"\r\n?", "\n", decode(path.read_bytes())).replace("\0", ""))
    source = source.replace(r"\InputIfFileExists", r"\input")
    return _IMPORT.sub(lambda found: f"\\input{{{found[1] or '.'}/", source)
