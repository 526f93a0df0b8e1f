"""Locating a paper's numbers in a log, and a simulation of the rule of chance.

`python -m benchmarks.locating` runs the simulation.
"""

import math
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contest import Contest

FACILMIG = Path(__file__).parents[2] / "shared" / "packages" / "facilmig"
"""Outside the project, as it may not be passed on. Without it, its row is left out."""
HEADER = "           y |      Coef.   Std. Err.\n" + "-" * 13 + "+" + "-" * 24


def _fits(rng, count, terms):
    """Draw fits whose terms keep their size from one model to the next, as real ones do."""
    usual = [(rng.gauss(0, 0.3), rng.lognormvariate(-3, 0.7)) for _ in range(terms)]
    return [
        [(rng.gauss(b, 2 * se), se * rng.lognormvariate(0, 0.2)) for b, se in usual]
        for _ in range(count)
    ]


def _log(fits):
    lines = []
    for number, terms in enumerate(fits):
        rows = (f"{f'x{n}':>12} | {b:10.6f} {se:11.6f}" for n, (b, se) in enumerate(terms))
        lines += [f". regress y{number}", "", "-" * 38, HEADER, *rows, "-" * 38, ""]
    return "\n".join(lines)


def _table(number, fits, terms, digits):
    lines = [
        f"Table {number}: Effects",
        "",
        "| |" + "".join(f" ({n + 1}) |" for n in range(len(fits))),
    ]
    lines.append("|---" * (len(fits) + 1) + "|")
    for term in range(terms):
        lines.append(
            f"| Factor {chr(65 + term)} |" + "".join(f" {f[term][0]:.{digits}f} |" for f in fits)
        )
        lines.append("| |" + "".join(f" ({f[term][1]:.{digits}f}) |" for f in fits))
    return "\n".join([*lines, "", "Standard errors in parentheses.", "", ""])


def false_matches(tries, seed=0):
    """Search logs for tables of other fits of the same models. Return each search's best chance."""
    from repro.documents.formats.console import log_grids
    from repro.documents.reading import parse_grids
    from repro.documents.tables.cells import to_table
    from repro.paper.locate import PaperTable
    from repro.paper.locate.index import Index
    from repro.paper.locate.outputs import named_blocks
    from repro.paper.locate.search import search

    rng, chances = random.Random(seed), []
    for _ in range(tries):
        fits = _fits(rng, 23, 8)
        blocks = named_blocks("run.log", list(map(to_table, log_grids(_log(fits[3:])))))
        (grid,) = parse_grids(_table(1, fits[:3], rng.randint(2, 8), rng.randint(2, 3)))
        (done,) = search([PaperTable("paper", to_table(grid))], Index(blocks), [{}])
        best = min((match.log_chance for match in done.tried if match.log_chance), default=0)
        chances.append(math.exp(min(best + done.log_searched, 0)))
    return chances


def _verify(scratch, *arguments):
    def call():
        shutil.rmtree(Path(scratch.name, "references"), ignore_errors=True)
        command = [sys.executable, "-m", "repro", "verify", *arguments]
        done = subprocess.run(command, cwd=scratch.name, capture_output=True, text=True)
        assert done.returncode in (0, 1) and "agree" in done.stdout, done.stdout + done.stderr

    return call


def synthetic(count, seed):
    """Ten tables of four fits each, among `count` fits of 40 terms."""
    scratch, fits = TemporaryDirectory(), _fits(random.Random(seed), count, 40)
    paper = "".join(_table(n + 1, fits[4 * n : 4 * n + 4], 10, 3) for n in range(10))
    Path(scratch.name, "paper.md").write_text(paper)
    Path(scratch.name, "run.log").write_text(_log(fits))
    return _verify(scratch, "paper.md", "--outputs", "run.log")


def facilmig(seed):
    scratch = TemporaryDirectory()
    shutil.copy(next(FACILMIG.glob("package/Paper/*.pdf")), Path(scratch.name, "paper.pdf"))
    shutil.copy(FACILMIG / "fresh" / "replication.log", scratch.name)
    return _verify(scratch, "paper.pdf", "--outputs", "replication.log")


CONTESTS = [
    Contest("Locating", f"800 numbers among {n:,} fits", partial(synthetic, n), spawns=True)
    for n in (200, 2_000)
]
if FACILMIG.is_dir():
    size = "1,700 numbers among 190 fits"
    CONTESTS.append(Contest("Locating", size, facilmig, max_seconds=6, max_mb=500, spawns=True))

if __name__ == "__main__":
    found = false_matches(int(sys.argv[1]) if sys.argv[1:] else 1_000)
    for level in (0.5, 0.1, 0.01, 1e-3, 1e-6):
        print(f"chance under {level:g}: {sum(c < level for c in found)} of {len(found):,} searches")
