"""What a private view and an observer add to a run.

Each row sets `repro check` beside the same check without that part.
"""

import os
import sys
from functools import partial

from benchmarks.contest import Contest
from benchmarks.harness import Call, program, project

SPEC = f"source: A paper\ncommand: [{sys.executable}, run.py]\ncwd: ..\nexpect: 1\n"
WRITES = "open('table.csv', 'w').write('1'); print(1)"
FITS = """
import numpy as np, pandas as pd, statsmodels.formula.api as smf
data = pd.DataFrame(np.random.default_rng(1).normal(size=(5000, 3)), columns=list("xyz"))
print(int(smf.ols("y ~ x + z", data).fit().nobs > 0))
"""
OPENS = """
for n in range(10_000):
    open(f"data/{n % 100}.csv").close()
print(1)
"""


def large_project(spec: str, without: str, seed: int) -> Call:
    """A project of 100,000 files and 5 GB. Its 50 large files are sparse."""
    files = {f"data/{n // 500}/{n}.csv": f"{seed},{n}" for n in range(99_950)}
    root = project(files | {"run.py": WRITES, "references/a.yaml": spec})
    for n in range(50):
        (root / f"data/{n}.bin").touch()
        os.truncate(root / f"data/{n}.bin", 100_000_000)
    return program(root, "repro", "check", REPRO_DISABLE=without)


def small_project(script: str, without: str, seed: int) -> Call:
    files = {f"data/{n}.csv": str(seed) for n in range(100)}
    root = project(files | {"run.py": script, "references/a.yaml": SPEC})
    return program(root, "repro", "check", REPRO_DISABLE=without)


CONTESTS = [
    *(
        Contest(
            f"A private run, {name}",
            "100,000 files, 5 GB",
            partial(large_project, SPEC, without),
            "a project of 100 files",
            partial(small_project, WRITES, without),
            ratio=0,
            spawns=True,
        )
        for name, without in (("overlay", ""), ("copy", "overlay"))
    ),
    *(
        Contest(
            "An observed run",
            size,
            partial(small_project, script, ""),
            "not observed",
            partial(small_project, script, "observer"),
            ratio=ratio,
            spawns=True,
        )
        for size, script, ratio in (("a model with pandas", FITS, 0.95), ("10,000 opens", OPENS, 0))
    ),
]
