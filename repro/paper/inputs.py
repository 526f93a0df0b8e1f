"""List what a paper's run started from: the files that it read, and the data that it did not."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import source_from_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from repro.harness.project.home import walk
from repro.harness.results.record import Record, RunFiles
from repro.harness.spec.case import Case, Run
from repro.paper.output_files import name_in
from repro.paper.reading import Paper
from repro.paper.sources import SCRIPTS

_DATA = frozenset(
    [
        ".csv",
        ".tsv",
        ".tab",
        ".dat",
        ".data",
        ".txt",
        ".raw",
        ".json",
        ".jsonl",
        ".xlsx",
        ".xls",
        ".ods",
        ".dta",
        ".sav",
        ".sas7bdat",
        ".xpt",
        ".rds",
        ".rda",
        ".rdata",
        ".mat",
        ".npy",
        ".npz",
        ".pkl",
        ".pickle",
        ".joblib",
        ".pt",
        ".h5",
        ".hdf5",
        ".nc",
        ".parquet",
        ".feather",
        ".arrow",
        ".fst",
        ".sqlite",
        ".db",
        ".duckdb",
        ".shp",
        ".gpkg",
        ".geojson",
        ".ster",
        ".gz",
        ".bz2",
        ".xz",
        ".zip",
    ]
)
_NO_DATA = (
    "readme",
    "license",
    "licence",
    "requirements",
    "constraints",
    "copying",
    "repro.schema",
)
_MOST_FILES = 20_000
"""So many of a project's files are looked at."""
_NOT_OBSERVED = (
    "this system does not show which files a run reads, so only the package's scripts and "
    "literate documents were searched for copied numbers"
)


class RunInputs(NamedTuple):
    """Files of the user's folder, by their names from the run's folder."""

    read: dict[str, Path]
    """What the runs read or, where that was not observed, the scripts that they may have read."""
    data_read: Sequence[str] | None = None
    data_not_read: Sequence[str] = ()
    notes: Sequence[str] = ()


def run_inputs(case: Case, records: Sequence[Record], papers: Sequence[Paper]) -> RunInputs:
    """List the files that a case's runs read, and the package's data that they left alone."""
    kept = [record.files for record in records if record.files]
    if not kept:
        return RunInputs({})
    run = case.run
    own = {file for paper in papers for file in paper.files}
    shipped = list(islice(_shipped(run), _MOST_FILES))
    if any(files.read is None for files in kept):
        read = [path for files in kept for path in _appended_to(run, files)]
        read += [path for path in shipped if path.suffix.lower() in SCRIPTS]
        return RunInputs({name_in(run, path): path for path in read}, notes=[_NOT_OBSERVED])
    read = [_source(_path(run, name)) for files in kept for name in files.read or ()]
    named = {name_in(run, path): path for path in sorted(read) if path.is_file()}
    seen = {*read, *(_path(run, name) for files in kept for name in files.written)}
    return RunInputs(
        named,
        [name for name, path in named.items() if _is_data(path) and path.resolve() not in own],
        [name_in(run, path) for path in shipped if _is_data(path) and path not in seen],
    )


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


def _is_data(path: Path) -> bool:
    return path.suffix.lower() in _DATA and not path.name.lower().startswith(_NO_DATA)


def _appended_to(run: Run, files: RunFiles) -> Iterator[Path]:
    """Yield the shipped files that the run only added to. Their old part is not its work."""
    for name in files.written:
        old, new = _path(run, name), files.path(name)
        with suppress(OSError):
            if 0 < (size := old.stat().st_size) < new.stat().st_size:
                with new.open("rb") as longer:
                    if longer.read(size) == old.read_bytes():
                        yield old
