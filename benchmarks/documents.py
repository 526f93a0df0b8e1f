"""Reading one table of each format at three sizes, and a paper's PDF beside pdfplumber."""

import atexit
import random
import shutil
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.contest import Contest

FORMATS = {
    "LaTeX": "t.tex",
    "Markdown": "t.md",
    "HTML": "t.html",
    "CSV": "t.csv",
    "aligned text": "t.txt",
    "xlsx": "t.xlsx",
    "docx": "t.docx",
}
MODELS = 6
SECONDS_A_NUMBER = 150e-6
PAPERS = Path(__file__).parents[2] / "shared" / "papers"
"""Outside the project, as the papers may not be passed on. Rows without a paper are left out."""


def regression_table(seed, variables):
    """Estimates with stars, and an error under each."""
    from tests.documents.writers import Sample

    rng = random.Random(seed)
    body = []
    for index in range(variables):
        body.append([f"x{index}", *(f"{rng.gauss(0, 3):.3f}**" for _ in range(MODELS))])
        body.append(["", *(f"({rng.random():.3f})" for _ in range(MODELS))])
    return Sample([[("", 1), *((f"({n + 1})", 1) for n in range(MODELS))]], body, {})


def read(name, variables, seed):
    from repro.documents import numbers as printed
    from repro.documents.formats.latex.rows import tabular_rows
    from repro.documents.formats.latex.text import plain
    from repro.documents.reading import read_grids
    from repro.documents.tables.cells import to_table
    from tests.documents.writers import WRITERS

    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    content = WRITERS[name](regression_table(seed, variables))
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def call():
        printed.read.cache_clear()
        plain.cache_clear()
        tabular_rows.cache_clear()
        table = to_table(read_grids(folder / name)[0])
        assert len(table.cells) == 2 * MODELS * variables

    return call


def read_pdf(path, seed):
    from repro.documents.formats import pdf
    from repro.documents.tables.cells import to_table

    def call():
        pdf._parse_content.cache_clear()
        return [to_table(grid) for grid in pdf.read_grids(path)]

    return call


def plumber(path, seed):
    import pdfplumber

    def call():
        with pdfplumber.open(path) as document:
            return [page.extract_tables() for page in document.pages]

    return call


# 5,000 variables fill nine tenths of the limit on a text file, as aligned text.
CONTESTS = [
    Contest(
        f"Read a table, {title}",
        f"{2 * MODELS * variables:,} numbers",
        partial(read, name, variables),
        max_seconds=0.05
        if variables == 10
        else round(2 * MODELS * variables * SECONDS_A_NUMBER, 1),
    )
    for title, name in FORMATS.items()
    for variables in (10, 500, 5_000)
]
CONTESTS += [
    Contest(
        "A PDF's tables", size, partial(read_pdf, path), "pdfplumber", partial(plumber, path), 4
    )
    for size, path in [
        ("38 pages, 23 tables", PAPERS / "wage" / "replication_paper.pdf"),
        ("two columns, 3 tables", PAPERS / "vocab" / "main.pdf"),
    ]
    if path.is_file()
]
