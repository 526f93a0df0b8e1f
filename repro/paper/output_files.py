"""Decide which files a paper's numbers may be looked for in."""

import filecmp
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from repro.harness.files import REPORT_HEAD, is_report
from repro.harness.project.home import LOCK_NAME, walk
from repro.harness.results.names import extend
from repro.harness.results.record import Record
from repro.harness.spec.case import Case, Run
from repro.paper.reading import Paper

CONSOLE = "console"
_DOCUMENTS = (".tex", ".md", ".html", ".docx", ".pdf", ".rmd", ".qmd", ".odt", ".rtf")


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


def _add_shipped(found: OutputFiles, run: Run, papers: Sequence[Paper], registry: Path) -> None:
    own = []
    for place in map(Path, run.output_paths().values()):
        if not place.exists() and run.only_reads:
            found.obstacles.append(f"there is no output {name_in(run, place)}")
        for file in _files_in(place):
            name = name_in(run, file)
            if any(_is_part_of(paper, file, is_named=file == place) for paper in papers):
                own.append(name)
            elif name not in found.made and (file == place or not is_ours(file, registry)):
                found.shipped[name] = file
    if own:
        shown = ", ".join(own[:3]) + (f" and {len(own) - 3} more" if own[3:] else "")
        found.notes.append(f"not searched, since a paper cannot vouch for itself: {shown}")


def _files_in(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place] if place.is_file() else []
    below = (Path(folder, name) for folder, names in walk(str(place)) for name in names)
    return sorted(file for file in below if file.name[0] != "." and file.is_file())


def _is_part_of(paper: Paper, file: Path, *, is_named: bool) -> bool:
    """Say whether a file is the paper, a copy of it, included in it, or its source beside it."""
    if file.resolve() in paper.files or filecmp.cmp(file, paper.path, shallow=False):
        return True
    is_beside = file.resolve().with_suffix("") == paper.path.resolve().with_suffix("")
    return is_beside and not is_named and file.suffix.lower() in _DOCUMENTS


def is_ours(file: Path, registry: Path) -> bool:
    """Say whether a file is a spec, a lock or a report, which repeat the paper's numbers."""
    is_of_registry = file.name.endswith((LOCK_NAME, ".yaml", ".yml", ".schema.json"))
    if is_of_registry and file.parent.resolve() == registry.resolve():
        return True
    try:
        with file.open("rb") as stream:
            return is_report(stream.read(REPORT_HEAD))
    except OSError:  # It is then listed among the outputs that cannot be read.
        return False
