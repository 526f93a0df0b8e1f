"""Reading a paper's tables from its PDF, beside pdfplumber's table extraction."""

from functools import partial
from pathlib import Path

from benchmarks.contest import Contest

PAPERS = Path(__file__).parents[2] / "shared" / "papers"
"""Outside the project, as the papers may not be passed on. Rows without a paper are left out."""


def ours(path, seed):
    from repro.documents.formats.pdf import read_grids
    from repro.documents.tables.cells import to_table

    return lambda: [to_table(grid) for grid in read_grids(path)]


def plumber(path, seed):
    import pdfplumber

    def call():
        with pdfplumber.open(path) as document:
            return [page.extract_tables() for page in document.pages]

    return call


CONTESTS = [
    Contest("A PDF's tables", size, partial(ours, path), "pdfplumber", partial(plumber, path))
    for size, path in [
        ("38 pages, 23 tables", PAPERS / "wage" / "replication_paper.pdf"),
        ("two columns, 3 tables", PAPERS / "vocab" / "main.pdf"),
    ]
    if path.is_file()
]
