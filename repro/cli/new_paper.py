"""`repro new --paper`: pair a paper's tables with the files of its programs, and write the spec."""

import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from repro.documents.formats.latex import manuscript
from repro.documents.pairing import pair_tables
from repro.documents.reading import is_latex, read_grids
from repro.documents.tables.grid import Grid
from repro.harness.errors import ResultError, UsageError, short_path
from repro.harness.files import replacing, signature
from repro.harness.results.names import Name
from repro.harness.spec import draft
from repro.harness.spec.paper_draft import PaperDraft
from repro.harness.spec.paper_tables import TABLE_SUFFIXES, DraftTable, file_tables
from repro.readers.text import ReadError
from repro.report.text import inert

MOST_FILES = 2_000
_DOCUMENTS = (".tex", ".md", ".html", ".docx", ".txt", ".out")
_A_PAPER = re.compile(rb"\\(maketitle|section|chapter)\b")
"""Shows that a LaTeX file is a manuscript, and not a table that a program wrote."""


@dataclass(frozen=True)
class _Paper:
    """A paper as it was before the run, which may write over it or over what it includes."""

    path: Path
    grids: list[Grid]
    signatures: dict[Path, str]
    """Of the paper and of every file that it includes."""
    copy: bytes
    """What would be kept of it in the registry."""


def write_paper_spec(
    path: Path, keys: dict[str, Any], options: Namespace, run: Callable[[], list[Path]]
) -> int:
    """Write the spec at `path`. `run` runs what `keys` say, and lists the files that it wrote."""
    paper = _read_paper(options.paper)
    files = _table_files(run(), paper.path, options.outputs, path.parent)
    needs_copy = not paper.signatures.keys().isdisjoint(file.resolve() for file in files) or any(
        signature(file) != before for file, before in paper.signatures.items()
    )
    kept = path.with_suffix(f".published{paper.path.suffix}") if needs_copy else None
    if kept and kept.exists():
        raise UsageError(f"{short_path(kept)} exists already, and is left as it is")

    grids = _grids_of_copy(paper) if kept else paper.grids
    outputs, faults = _output_tables(files)
    spec = PaperDraft(path, keys, kept or paper.path, outputs)
    published = spec.published_tables(grids)
    tables = {name: each.table for name, each in outputs.items()}
    pairings = pair_tables([each.table for each in published], tables, _spelling)
    for table, pairing in zip(published, pairings, strict=True):
        spec.add(table, pairing)
    print("\n".join(map(inert, spec.summary() + faults)))
    if not spec.outputs:
        raise ResultError("no table of the paper pairs with an output, so no spec was written")

    if kept:
        with replacing(kept) as file:
            file.write(paper.copy)
        print(f"kept the published tables in {short_path(kept)}, since the outputs replace them")
    draft.write_spec(path, spec.text(options.source or paper.path.name))
    print(f"wrote {short_path(path)}; read it, then run `repro check`")
    return 0


def _spelling(label: str) -> tuple[str, ...]:
    return Name((label,)).usual()


def _read_paper(path: Path) -> _Paper:
    if not path.is_file():
        raise UsageError(f"there is no paper {path}")
    try:
        grids = read_grids(path)
        source = manuscript.read_manuscript(path) if is_latex(path) else None
        tables = manuscript.tables_only(source).encode() if source else b""
        copy = tables if tables.strip() else path.read_bytes()
    except ReadError as error:
        raise UsageError(error.located(path)) from None
    if not grids:
        raise UsageError(f"{path}: found no table")
    files = source.files if source else [path.resolve()]
    return _Paper(path, grids, {file: signature(file) for file in files}, copy)


def _grids_of_copy(paper: _Paper) -> list[Grid]:
    """List the tables as the spec will read them, and those that the copy could not hold."""
    if not is_latex(paper.path):
        return paper.grids
    with TemporaryDirectory() as folder:
        copy = Path(folder, paper.path.name)
        copy.write_bytes(paper.copy)
        grids = read_grids(copy)
    numbers = {grid.number for grid in grids}
    return grids + [grid for grid in paper.grids if not grid.rows and grid.number not in numbers]


def _table_files(
    files: list[Path], paper: Path, named: Sequence[Path], registry: Path
) -> list[Path]:
    """List the files that may hold a program's tables.

    The paper in another format is none of them.
    """
    kept = [
        file
        for file in files
        if file.resolve() != paper.resolve()
        and (file in named or not _is_no_output(file, paper, registry))
    ]
    if len(kept) > MOST_FILES:
        raise UsageError(
            f"{len(kept):,} files may hold tables, and the limit is {MOST_FILES:,}; "
            "name the folder of the tables with --outputs"
        )
    return kept


def _is_no_output(file: Path, paper: Path, registry: Path) -> bool:
    """Say whether a file that was not named is plainly no program's table."""
    suffix = file.suffix.lower()
    if suffix not in TABLE_SUFFIXES or (file.stem == paper.stem and suffix in _DOCUMENTS):
        return True
    in_registry = file.resolve().parent == registry.resolve()
    if in_registry and file.stem.endswith((".published", ".schema")):
        return True
    if suffix == ".tex":
        with suppress(OSError), file.open("rb") as source:
            return bool(_A_PAPER.search(source.read(manuscript.MAX_BYTES)))
    return False


def _output_tables(files: list[Path]) -> tuple[dict[str, DraftTable], list[str]]:
    """Read each table under the name that a person would give it, and say why files have none."""
    tables, faults = {}, []
    for file in files:
        name = short_path(file.absolute())
        try:
            for table in file_tables(file):
                tables[f"{name}, table {table.choice}" if table.choice else name] = table
        except (ReadError, ResultError, OSError) as error:
            faults.append(f"not read: {name}: {error}")
    return tables, faults
