"""Reading a paper's tables from its PDF, and making its ledger."""

import json
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contest import Contest

PAPERS = Path(__file__).parents[2] / "shared" / "papers"
"""Outside the project, as the papers may not be passed on. Rows without a paper are left out."""
FORMAT = """
import json
for name, rows in json.load(open("saved.json")).items():
    lines = (",".join([label, *(f"{x:.4f}" for x in row)]) for label, row in rows.items())
    open(name, "w").write("\\n".join([",a,b,c,d,e", *lines]))
"""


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


def verify(tables, seed):
    """Verify a paper of tables with 100 numbers each, whose program only formats saved results."""
    scratch, rng = TemporaryDirectory(), random.Random(seed)
    folder, paper, saved = Path(scratch.name), [], {}
    for number in range(1, tables + 1):
        rows = {f"x{number}_{row}": [rng.gauss(0, 9) for _ in range(5)] for row in range(20)}
        saved[f"table{number}.csv"] = rows
        paper += [f"\nTable {number}: Part {number}\n", "| | a | b | c | d | e |", "|---" * 6 + "|"]
        paper += [f"| {k} | {' | '.join(f'{x:.3f}' for x in row)} |" for k, row in rows.items()]
    (folder / "paper.md").write_text("\n".join(paper))
    (folder / "saved.json").write_text(json.dumps(saved))
    (folder / "format.py").write_text(FORMAT)

    def call():
        shutil.rmtree(Path(scratch.name, "references"), ignore_errors=True)
        words = ["verify", "paper.md", "--command", f"{sys.executable} format.py"]
        command = [sys.executable, "-m", "repro", *words]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert f"{100 * tables:,} copied" in done.stdout, done.stdout + done.stderr

    return call


CONTESTS = [
    Contest("A PDF's tables", size, partial(ours, path), "pdfplumber", partial(plumber, path))
    for size, path in [
        ("38 pages, 23 tables", PAPERS / "wage" / "replication_paper.pdf"),
        ("two columns, 3 tables", PAPERS / "vocab" / "main.pdf"),
    ]
    if path.is_file()
]
CONTESTS += [
    Contest(
        "A ledger, with copied numbers", f"{100 * n:,} numbers", partial(verify, n), spawns=True
    )
    for n in (15, 90)
]
