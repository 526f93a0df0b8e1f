r"""Read a LaTeX manuscript as one source, with its `\input` files in place and macros expanded.

Nothing is run, and no file outside the project is opened.
"""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path

from repro.documents.decoding import decode
from repro.documents.formats.console import log_grids
from repro.documents.formats.latex.source import constants, expand, without_comments
from repro.documents.formats.latex.tables import latex_grids
from repro.documents.formats.latex.text import plain
from repro.documents.tables.grid import Box, Grid, GridRow
from repro.readers.text import ReadError, with_unix_newlines

MAX_BYTES = 2_000_000
"""Of each file. `source.expand` limits what inputs and macros add in all."""
MAX_INPUTS = 2_000

_PROJECT_MARKS = (".git", "pyproject.toml", "references")
_IMPORT = re.compile(r"\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*?)/?\}\s*\{")
r"""`\import{folder}{` and its relatives, which are rewritten as `\input{folder/`."""
_WRAPPING = re.compile(r"\\(?:documentclass|usepackage)\s*(?:\[[^][]*\])?\s*\{[^{}]*\}")
_OUTPUT = re.compile(r"(?m)^\\begin\{(?:Soutput\}\n|verbatim\}\n(?=#[#>]))")
_MISSING = re.compile(r"\\missinginput\{([^{}]*)\}")
"""Stands where a file that is not there was included, until it is listed."""


@dataclass(frozen=True)
class Manuscript:
    """The whole source of a manuscript, and the files that it came from."""

    source: str
    """Without comments. `tables.latex_grids` finds its tables and the lines that they take up."""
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
    return ManuscriptReader(path, on_one_line=on_one_line).read(without)


def read_grids(path: Path) -> list[Grid]:
    r"""Read a manuscript's tables, and add an unreadable one for each missing `\input`.

    A table in an included file has the line of the main file's `\input`. A file that only defines
    macros, as programs write for a manuscript's numbers, is one table with a row for each.
    """
    manuscript = read_manuscript(path, on_one_line=True)
    if not manuscript.source.strip() and (rows := _macro_rows(_source(path))):
        header = GridRow((Box("macro", 0), Box("value", 1)), 1)
        return [Grid((header, *rows), lines=(1, manuscript.source.count("\n") + 1))]
    faults = {
        name: f"\\input{{{name}}} names a file that is not there" for name in manuscript.missing
    }
    missing = [Grid((), name, caption=fault, unreadable=fault) for name, fault in faults.items()]
    return latex_grids(manuscript.source) + missing + _printed_output(path)


def _printed_output(path: Path) -> list[Grid]:
    """Read as logs the blocks of output that knitr or Sweave put into a document."""
    text = _text(path)
    grids = []
    line, at = 1, 0
    while opening := _OUTPUT.search(text, at):
        end = text.find(r"\end{", opening.end())
        end = len(text) if end < 0 else end
        line += text.count("\n", at, opening.end())
        grids += log_grids(text[opening.end() : end], line)
        line, at = line + text.count("\n", opening.end(), end), end
    return [replace(grid, is_embedded_output=True) for grid in grids]


def _macro_rows(source: str) -> list[GridRow]:
    """Return a row for each macro that prints a digit. The last definition of a name counts."""
    texts = {name: (plain(body), line) for name, body, line in constants(source)}
    return [
        GridRow((Box(name, 0), Box(text, 1)), line)
        for name, (text, line) in texts.items()
        if re.search(r"\d", text)
    ]


class ManuscriptReader:
    """Reads one manuscript as often as asked, and opens each included file only once."""

    def __init__(self, path: Path, *, on_one_line: bool = False) -> None:
        self._main = path.resolve()
        self._project = _project_folder(self._main)
        self._on_one_line = on_one_line
        self._find = cache(self._search)
        self._included = cache(self._included_source)

    def read(self, without: Collection[Path] = ()) -> Manuscript:
        """Put the included files in place. Those in `without` count as empty."""
        opened: list[Path] = []
        counter = count(1)

        def include(name: str) -> str:
            if next(counter) > MAX_INPUTS:
                raise ReadError(f"a manuscript may include {MAX_INPUTS:,} files at most")
            # LaTeX looks beside the main file. Some packages look beside the including file too.
            folders = [self._main.parent, *(path.parent for path in opened[::-1]), self._project]
            path = self._find(name.strip('"'), tuple(dict.fromkeys(folders)))
            if path is None:
                return "\\missinginput{" + re.sub(r"[{}\\%]", "", name) + "}"
            opened.append(path)
            return "" if path in without else self._included(path, name)

        source = expand(_source(self._main), include)
        missing = _MISSING.findall(source.rpartition(r"\begin{document}")[2])
        files = dict.fromkeys([self._main, *opened])
        return Manuscript(_MISSING.sub("", source), tuple(files), tuple(dict.fromkeys(missing)))

    def _search(self, name: str, folders: tuple[Path, ...]) -> Path | None:
        """Return the first visible file of the project that has this name in one of the folders."""
        project = self._project
        for folder in folders:
            for spelling in (f"{name}.tex", name):
                path = (folder / spelling).resolve()
                inside = path.is_relative_to(project)
                if not inside and folder == self._main.parent:
                    raise ReadError(f"\\input{{{name}}} leads outside the project {project}")
                if inside and not _is_hidden(path.relative_to(project)) and os.path.isfile(path):
                    return path
        return None

    def _included_source(self, path: Path, name: str) -> str:
        """Return what an included file adds to the manuscript."""
        try:
            source = _source(path)
        except ReadError as error:
            raise ReadError(f"in {name}, line {max(error.line, 1)}: {error}") from None
        # A file that also compiles alone, as with the packages standalone and subfiles.
        head, _, body = source.partition(r"\end{document}")[0].rpartition(r"\begin{document}")
        source = (_WRAPPING.sub("", head) + body).partition(r"\endinput")[0].rstrip("\n")
        if self._on_one_line:
            return re.sub(r"\n\s*\n", r" \\par ", source).replace("\n", " ")
        return source


def _project_folder(path: Path) -> Path:
    """Return the folder that a manuscript's includes must stay inside.

    It is the nearest one that is marked as a project's, or else the working folder or the file's
    own. It is found from the file alone, since `repro table` has no spec and so no project.
    """
    too_wide = {Path.home(), *Path.home().parents}
    folders = [folder for folder in path.parents if folder not in too_wide]
    marked = (f for f in folders if any((f / mark).exists() for mark in _PROJECT_MARKS))
    return next(marked, Path.cwd() if Path.cwd() in folders else path.parent)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise ReadError(f"a LaTeX file may have {MAX_BYTES:,} bytes at most")
    return with_unix_newlines(decode(path.read_bytes())).replace("\0", "")


def _source(path: Path) -> str:
    r"""Read one LaTeX file without its comments, and spell each way of including as `\input`."""
    source = without_comments(_text(path))
    source = source.replace(r"\InputIfFileExists", r"\input")
    return _IMPORT.sub(lambda found: f"\\input{{{found[1] or '.'}/", source)
