"""Reading every block of a Stata log into labelled cells, at two sizes."""

import atexit
import random
import shutil
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.contest import Contest

TERMS = 100
RULE = "-" * 78
HEAD = f"""\
Linear regression                               Number of obs     =      4,153
                                                R-squared         =     0.0328
                                                Root MSE          =     .27711

{RULE}
             |               Robust
           y |      Coef.   Std. Err.      t    P>|t|     [95% Conf. Interval]
-------------+{"-" * 64}
"""
PREPARATION = ". replace x{0} = 0 if x{0} == .\n(253 real changes made)\n\n"


def stata_log(seed, fits):
    """Regressions with many terms, between the commands that prepare their data."""
    rng = random.Random(seed)
    parts = []
    for fit in range(fits):
        parts += [PREPARATION.format(step) for step in range(25)]
        parts.append(f". regress y x* if wave == {fit}, robust\n\n{HEAD}")
        for term in range(TERMS):
            b, se = rng.gauss(0, 0.1), rng.uniform(0.01, 0.1)
            parts.append(
                f"{f'x{term}':>12} | {b:10.7f} {se:10.7f} {b / se:8.2f} {rng.random():7.3f}"
                f"   {b - 2 * se:10.7f}  {b + 2 * se:10.7f}\n"
            )
        parts.append(f"{RULE}\n\n")
    return "".join(parts)


def read(fits, seed):
    from repro.documents.reading import read_grids
    from repro.documents.tables.cells import to_table

    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    (folder / "run.log").write_text(stata_log(seed, fits), encoding="utf-8")

    def call():
        count = sum(len(to_table(grid).cells) for grid in read_grids(folder / "run.log"))
        assert count == fits * (6 * TERMS + 3)

    return call


CONTESTS = [
    Contest("Read a Stata log", "1.9 MB, 190 fits", partial(read, 190), max_seconds=1),
    Contest("Read a Stata log", "19 MB, 1,900 fits", partial(read, 1_900), max_seconds=11),
]
