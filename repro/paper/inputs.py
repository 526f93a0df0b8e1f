"""List what a paper's run started from: the files that it read, and the data that it did not."""

import filecmp
import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import source_from_cache
from itertools import chain, islice
from pathlib import Path

from repro.harness.project.home import walk
from repro.harness.provenance.dependencies import data_name
from repro.harness.results.record import Record, RunFiles
from repro.harness.spec.case import Run
from repro.paper.copying import SourceFile
from repro.paper.locate import Found
from repro.paper.output_files import is_a_report, name_in, some
from repro.paper.reading import Paper
from repro.paper.saved_files import PIECE_BYTES
from repro.paper.sources import (
    DOCUMENTS,
    LITERATE,
    MARKUP,
    READ_ERRORS,
    RESULT_FORMATS,
    SCRIPTS,
    all_numbers_in,
    numbers_in,
    numbers_of_text,
)

_DATA = re.compile(
    r"(?!readme|licen[sc]e|copying|requirements|constraints|repro\.schema).*\.(?:csv|tsv|tab|dat"
    r"|txt|raw|jsonl?|xlsx?|ods|dta|sav|sas7bdat|xpt|rds|rda|rdata|mat|np[yz]|pkl|pickle|joblib"
    r"|data|pt|h5|nc|parquet|feather|arrow|fst|sqlite|db|duckdb|shp|gpkg|geojson|ster"
    r"|hdf5|gz|bz2|xz|zip)",
    re.IGNORECASE,
)
"""The names of data files, saved fits and saved results."""
_MOST_FILES = 20_000
"""So many of a project's files are looked at."""
_MOST_BYTES = 2_000_000_000
"""So much of what a run read is searched for copied numbers."""
_EXECUTES_NOTEBOOKS = re.compile(
    r"--execute\b|\bjupyter[- ]+(?:execute|run)\b|papermill|nbclient|ExecutePreprocessor"
)
_TAKES_FROM_GIT = re.compile(
    r"\bgit\b[^\n;&|]{1,60}?\b(?:show|cat-file|checkout|restore|stash|archive|reset)\b(?!-| -s\b)"
)
_FROM_HISTORY = (
    "the run may take files from git's history, which cannot be searched for copied numbers; "
    "verify a copy of the package that has no `.git` folder"
)
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]+\.\w+")
_OPEN_ENDING = re.compile(r"""(?:[*}"'\\]|%\d*[sd])(\.\w+)[$"']""")
"""The suffix of a name that a script builds or matches, as in `{model}.json` or `*.csv`."""
_LISTS_FOLDERS = re.compile(r"\b(?:listdir|iterdir|scandir|walk|r?glob|list\.files|dir_ls)\(")
_NOT_OBSERVED = (
    "this system does not show which files a run reads, so only the package's scripts, the files "
    "that they name and those that seem to have been opened were searched for copied numbers"
)
_MAYBE_READ = (
    "the run wrote {} anew, and may have read the old content first, so numbers that stood there "
    "count as copied; to rule that out, move such files out of the package or list them under "
    "`outputs`"
)


class RunInputs:
    """What the runs of a case read of the user's folder. Names are from the run's folder.

    Attributes:
        read: The files that they read or, where that was not observed, may have read.
        data_read: The data files among those, or None where reads were not observed.
        data_not_read: The package's data files that they neither read nor wrote.
        notes: The limits of the search for copied numbers.
        obstacles: The files that could not be searched, once `sources` has been read.
    """

    def __init__(self, run: Run, records: Sequence[Record], papers: Sequence[Paper]) -> None:
        self._run = run
        self._papers = {file.with_suffix("") for paper in papers for file in paper.files}
        self.data_read: list[str] | None = None
        self.data_not_read: list[str] = []
        self.notes: list[str] = []
        self.obstacles: list[str] = []
        kept = [record.files for record in records if record.files]
        shipped = list(islice(_shipped(run), _MOST_FILES)) if kept else []
        written = {_path(run, name) for files in kept for name in files.written}
        is_observed = all(files.read is not None for files in kept)
        if is_observed:
            read = [_source(_path(run, name)) for files in kept for name in files.read or ()]
        else:
            read = [path for files in kept for path in _appended_to(run, files)]
            read += _scripts_and_named(run, shipped, written)
            maybe = {_path(run, name) for files in kept for name in files.maybe_read}
            read += map(_source, maybe)
            self.notes.append(_NOT_OBSERVED)
            if remade := [name_in(run, path) for path in sorted(maybe & written)]:
                self.notes.append(_MAYBE_READ.format(some(remade)))
        elsewhere = {_source(Path(path)) for files in kept for path in files.read_elsewhere}
        may_read_history = not is_observed or any(
            "/.git/objects/" in path.as_posix() for path in chain(read, elsewhere)
        )
        read = [path for path in read if ".git" not in path.parts]
        self.read = {name_in(run, path): path for path in sorted(read) if path.is_file()}
        if may_read_history and _has_history(run) and self._code_has(_TAKES_FROM_GIT):
            self.obstacles.append(_FROM_HISTORY)
        self._elsewhere = {
            name_in(run, path): path
            for path in sorted(elsewhere - {*read})
            if (self._is_data(path) or path.suffix.lower() in RESULT_FORMATS) and path.is_file()
        }
        if kept and is_observed:
            seen = {*read, *written}
            self.data_read = [name for name, path in self.read.items() if self._is_data(path)]
            unread = (path for path in shipped if path not in seen and self._is_data(path))
            self.data_not_read = [name_in(run, path) for path in unread]

    def _is_data(self, path: Path) -> bool:
        return bool(_DATA.fullmatch(path.name)) and not (
            path.suffix == ".json" and is_a_report(path)
        )

    @property
    def pieces(self) -> int:
        """About how many files, and pieces of large files, `sources` yields."""
        return 1 + sum(math.ceil(size / PIECE_BYTES) or 1 for size in self._sizes.values())

    def sources(self) -> Iterator[SourceFile]:
        """Yield the numbers of the files that were read. Those of data are not kept in memory."""
        yield from self._scripts_and_documents
        total, too_large = 0, []
        for name, size in self._sizes.items():
            if self._kind(name) != "data":
                continue
            if (total := total + size) <= _MOST_BYTES:
                yield from self._pieces_of(name)
            elif not self._is_declared(name):
                too_large.append(name)
        if too_large:
            self._cannot_search(some(too_large), f"it read over {_MOST_BYTES // 10**9} GB in all")

    @cached_property
    def _sizes(self) -> dict[str, int]:
        """The sizes of the files to search, smallest first."""
        sizes = {name: path.stat().st_size for name, path in (self.read | self._elsewhere).items()}
        return dict(sorted(sizes.items(), key=lambda item: item[1]))

    @cached_property
    def _scripts_and_documents(self) -> list[SourceFile]:
        names = (name for name in self._sizes if self._kind(name) != "data")
        run = self._run
        typed = SourceFile(
            "the spec", numbers_of_text(repr([run.command, run.steps, run.params])), "other"
        )
        return [*(piece for name in names for piece in self._pieces_of(name)), typed]

    def _kind(self, name: str) -> str:
        """Return a file's kind, as `SourceFile` names it."""
        if name not in self.read or self._sizes[name] > PIECE_BYTES:
            return "data"
        path = self.read[name]
        suffix = path.suffix.lower()
        if suffix in DOCUMENTS + LITERATE and path.resolve().with_suffix("") in self._papers:
            return "paper"
        return "other" if suffix in RESULT_FORMATS else "data"

    def _pieces_of(self, name: str) -> Iterator[SourceFile]:
        path, kind = self.read.get(name) or self._elsewhere[name], self._kind(name)
        try:
            for numbers in numbers_in(path, self._notebook_parts(path)):
                yield SourceFile(name, numbers, kind)
        except READ_ERRORS as error:
            if not self._is_declared(name):
                self._cannot_search(name, str(error))

    def _is_declared(self, name: str) -> bool:
        """Say whether the spec's `data` has a file, or a folder above it."""
        return any(f"/{data_name(entry.path)}/" in f"/{name}/" for entry in self._run.data.values())

    def _cannot_search(self, names: str, reason: str) -> None:
        self.obstacles.append(
            f"the run read {names}, which could not be searched for copied numbers ({reason}). "
            "If it holds raw data and no results, list it under `data` in the spec"
        )

    def same_as(self, output: Path) -> str:
        """Name a file that was read and has the same bytes as an output, if there is one."""
        for name, path in (self.read | self._elsewhere).items():
            with suppress(OSError):
                if not self.was_executed(path) and filecmp.cmp(path, output, shallow=False):
                    return name
        return ""

    def typed_in(self, found: Found) -> str:
        """Name a script or document that has a lone number of the outputs, if there is one.

        Chance cannot be ruled out for one number, so any such file makes it a copy.
        """
        sources = self._literate if found.block.is_prose else ()
        files = (*sources, *self._scripts_and_documents)
        return next((file.name for file in files if file.holds([found.cell.printed])), "")

    @cached_property
    def _literate(self) -> list[SourceFile]:
        """The documents that were read, with the numbers of their sentences."""
        sources = []
        for name, path in self.read.items():
            with suppress(*READ_ERRORS):
                if path.suffix.lower() in LITERATE + MARKUP:
                    sources.append(SourceFile(name, all_numbers_in(path), "other"))
        return sources

    def was_executed(self, path: Path) -> bool:
        """Say whether a file is a notebook that was run, and not only converted as it stood."""
        return path.suffix == ".ipynb" and (self._is_step(path) or self._executes_notebooks)

    def _is_step(self, path: Path) -> bool:
        ending = re.compile(rf"(?:^|[/ ]){re.escape(path.name)}$")
        return any(isinstance(step, str) and ending.search(step) for step in self._run.steps)

    def _notebook_parts(self, path: Path) -> tuple[str, ...]:
        """Name the parts of a notebook that may have reached an output that is searched."""
        if not self.was_executed(path):
            return ("code", "markdown", "outputs")
        return ("code",) if self._is_step(path) else ("code", "markdown")

    @cached_property
    def _executes_notebooks(self) -> bool:
        return self._code_has(_EXECUTES_NOTEBOOKS)

    def _code_has(self, pattern: re.Pattern[str]) -> bool:
        """Say whether the command, a step or a script that was read has a pattern."""
        steps = (step if isinstance(step, str) else " ".join(step) for step in self._run.steps)
        scripts = (
            path.read_text(errors="replace")
            for path in self.read.values()
            if path.suffix.lower() in SCRIPTS or path.name.lower() == "makefile"
            if path.suffix != ".ipynb"
        )
        return any(map(pattern.search, chain([" ".join(self._run.command)], steps, scripts)))


def _has_history(run: Run) -> bool:
    folder = Path(run.folder)
    return any((each / ".git").exists() for each in (folder, *folder.parents))


def _path(run: Run, name: str) -> Path:
    return Path(os.path.normpath(os.path.join(run.home.root, name)))


def _source(path: Path) -> Path:
    """Python reads a module's bytecode in place of its source."""
    with suppress(ValueError):
        return Path(source_from_cache(str(path))) if path.suffix == ".pyc" else path
    return path


def _shipped(run: Run) -> Iterator[Path]:
    for folder, names in walk(run.home.root):
        yield from (Path(folder, name) for name in sorted(names) if name[0] != ".")


def _scripts_and_named(run: Run, shipped: Sequence[Path], written: set[Path]) -> list[Path]:
    """List the package's scripts, and the unchanged files that they or the command may name."""
    scripts = [path for path in shipped if path.suffix.lower() in SCRIPTS and path.is_file()]
    texts = [*run.command, *(path.read_text(errors="replace") for path in scripts)]
    names = {name for text in texts for name in _FILE_NAME.findall(text)}
    endings = {ending for text in texts for ending in _OPEN_ENDING.findall(text)}
    listing = (text for text in texts if _LISTS_FOLDERS.search(text))
    folders = {word for text in listing for word in re.findall(r"[\w-]+(?=[/\"'])", text)}
    return scripts + [
        path
        for path in shipped
        if path.name in names or path.suffix in endings or path.parent.name in folders
        if path not in written
    ]


def _appended_to(run: Run, files: RunFiles) -> Iterator[Path]:
    """Yield the shipped files that the run only added to. Their old part is not its work."""
    for name in files.written:
        old, new = _path(run, name), files.path(name)
        with suppress(OSError):
            if 0 < (size := old.stat().st_size) < new.stat().st_size:
                with new.open("rb") as longer:
                    if longer.read(size) == old.read_bytes():
                        yield old
