"""Decide which files a paper's numbers may be looked for in."""

import filecmp
import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from repro.documents.prose.reading import read_prose
from repro.harness.files import REPORT_HEAD, is_report
from repro.harness.project.home import LOCK_NAME, walk
from repro.harness.results.names import extend
from repro.harness.results.record import Record
from repro.harness.spec.case import Case, Run
from repro.paper.reading import Paper
from repro.readers.text import ReadError

CONSOLE = "console"
_DOCUMENTS = (".tex", ".md", ".html", ".docx", ".pdf", ".rmd", ".qmd", ".odt", ".rtf")
_PHRASE_WORDS, _SHARED_PHRASES = 8, 100
"""A document that shares so many runs of words with a paper is a version of it."""
_MOST_NAMED = 3


class OutputFiles(NamedTuple):
    """Files by their names in reports and specs, which are relative to the run's folder."""

    made: dict[str, Path]
    """The kept copies of what the run wrote and printed."""
    shipped: dict[str, Path]
    """Files of the user's folder that the spec names, and that no run made."""
    obstacles: list[str]
    notes: list[str]


def output_files(case: Case, records: Sequence[Record], papers: Sequence[Paper]) -> OutputFiles:
    """List what the runs left, and the named outputs that stand in for a run.

    Named outputs are read from the user's folder if nothing is run, or if a step failed. The paper
    and the files that it includes are never among those.
    """
    found = OutputFiles({}, {}, [], [])
    own = {file for paper in papers for file in paper.files}
    for (labels, run), record in zip(case.runs, records, strict=False):
        if run.replicates:
            found.notes[:] = ["no one replicate is searched; hold random results with `tables`"]
            continue
        made = dict(_made(run, record))
        found.made.update({extend(name, labels): path for name, path in made.items()})
        if run.in_place:
            found.obstacles.extend(
                f"the run wrote over {name}, which is part of the paper; remove `in_place`"
                for name in made
                if Path(run.folder, name).resolve() in own
            )
        if run.only_reads or any(step.error for step in record.steps):
            _add_shipped(found, run, papers, case.file.parent)
    return found


def _made(run: Run, record: Record) -> Iterator[tuple[str, Path]]:
    if record.files is None:
        return
    for name in record.files.written:
        yield name_in(run, Path(run.home.root, name)), record.files.path(name)
    if record.files.console.is_file():
        yield CONSOLE, record.files.console


def name_in(run: Run, path: Path) -> str:
    """Spell a path from the run's folder, with forward slashes."""
    return Path(os.path.relpath(path, run.folder)).as_posix()


def some(names: Sequence[str]) -> str:
    """Spell the first few of some names."""
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _add_shipped(found: OutputFiles, run: Run, papers: Sequence[Paper], registry: Path) -> None:
    own = []
    for place in map(Path, run.output_paths().values()):
        if not place.exists() and run.only_reads:
            found.obstacles.append(f"there is no output {name_in(run, place)}")
        for file in _files_in(place):
            name = name_in(run, file)
            if name in found.made or (file != place and _is_ours(file, registry)):
                continue
            if any(_is_part_of(paper, file, place) for paper in papers):
                own.append(name)
            else:
                found.shipped[name] = file
    if own:
        found.notes.append(f"not searched, since a paper cannot vouch for itself: {some(own)}")


def _files_in(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place] if place.is_file() else []
    below = (Path(folder, name) for folder, names in walk(str(place)) for name in names)
    return sorted(file for file in below if file.name[0] != "." and file.is_file())


def _is_part_of(paper: Paper, file: Path, place: Path) -> bool:
    """Say whether a file, found in the named file or folder `place`, is part of the paper.

    A folder that holds the paper may hold its source and its drafts too. In any other, a document
    with the paper's words is taken for one that the code rendered.
    """
    if file.resolve() in paper.files or filecmp.cmp(file, paper.path, shallow=False):
        return True
    is_beside_paper = paper.path.resolve().is_relative_to(place.resolve())
    if not is_beside_paper or file.suffix.lower() not in _DOCUMENTS:
        return False
    if file.stem == paper.path.stem:
        return True
    try:
        shared = _phrases(read_prose(file).text) & _phrases(paper.prose.text if paper.prose else "")
    except (ReadError, OSError):
        return False
    return len(shared) >= _SHARED_PHRASES


@lru_cache(maxsize=8)
def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W\d]+", text.lower())
    return set(zip(*(words[n:] for n in range(_PHRASE_WORDS)), strict=False))


def _is_ours(file: Path, registry: Path) -> bool:
    """Say whether a file is a spec, a lock or a report, which repeat the paper's numbers."""
    is_of_registry = file.name.endswith((LOCK_NAME, ".yaml", ".yml", ".schema.json"))
    return (is_of_registry and file.parent.resolve() == registry.resolve()) or is_a_report(file)


def is_a_report(file: Path) -> bool:
    """Say whether a file is a report that repro wrote."""
    try:
        with file.open("rb") as stream:
            return is_report(stream.read(REPORT_HEAD))
    except OSError:  # It is then listed among the outputs that cannot be read.
        return False
