"""Making a paper's ledger and its report, with the search for copied numbers."""

import json
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contest import Contest

FORMAT = """
import json
for name, rows in json.load(open("saved.json")).items():
    lines = (",".join([label, *(f"{x:.4f}" for x in row)]) for label, row in rows.items())
    open(name, "w").write("\\n".join([",a,b,c,d,e", *lines]))
"""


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
    Contest(
        "A ledger, with copied numbers", f"{100 * n:,} numbers", partial(verify, n), spawns=True
    )
    for n in (15, 90)
]
