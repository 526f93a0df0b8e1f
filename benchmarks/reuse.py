"""A rerun with nothing changed, beside pytest-testmon, DVC and pytask.

Each side gets the same git repository, and five studies that import a package and read a folder
of data. DVC is told of every file. pytest-testmon watches only the Python that ran, and pytask
only the three files that each study reads, since it takes many minutes when told of 5,000.
"""

import os
import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.contest import Contest
from benchmarks.harness import Call, program, project

STUDIES = range(5)
ANALYSIS = """
import os, sys
from pathlib import Path

from library.m0 import scaled

def compute(number, data=Path("data")):
    with open(os.environ["RUNS"], "a") as runs:
        runs.write("x")
    return {"value": scaled(float((data / "0" / f"{number}.csv").read_text()))}

if __name__ == "__main__":
    Path(f"result{sys.argv[1]}.txt").write_text(str(compute(sys.argv[1])))
"""
TESTS = """
import pytest
from analysis import compute

@pytest.mark.parametrize("number", range(5))
def test_study(number):
    assert 2 <= compute(number)["value"] <= 18
"""
TASKS = """
from pathlib import Path
from pytask import task
from analysis import compute

for n in range(5):
    read = [Path("analysis.py"), Path("library/m0.py"), Path(f"data/0/{n}.csv")]

    @task(id=str(n))
    def task_study(number=n, inputs=read, produces=Path(f"result{n}.txt")):
        produces.write_text(str(compute(number)))
"""
NO_CALLS_HOME = "[core]\nanalytics = false\ncheck_update = false\n"


class Size(NamedTuple):
    """How many files of each kind a project has."""

    name: str
    modules: int
    settings: int
    small_data: int
    large_data: int = 0
    """Of 100 MB each. They are sparse, so they fill no disk, and are hashed like any other."""


def repository(size: Size, seed: int, own: dict[str, str]) -> Path:
    """Make the project, with one tool's own files. Git tracks all but the data."""
    rng = random.Random(seed)
    files = {"analysis.py": ANALYSIS, ".gitignore": "/data\n__pycache__\n"}
    files |= {f"library/m{n}.py": f"def scaled(x): return {n + 2} * x" for n in range(size.modules)}
    files |= {f"settings/s{n}.json": f'{{"seed": {n}}}' for n in range(size.settings)}
    files |= {f"data/{n // 100}/{n}.csv": str(rng.uniform(1, 9)) for n in range(size.small_data)}
    root = project(files | own)
    for n in range(size.large_data):
        (root / f"data/{n}.bin").write_bytes(rng.randbytes(1000))
        os.truncate(root / f"data/{n}.bin", 100_000_000)
    for words in (["init", "-q"], ["add", "."]):
        subprocess.check_call(["git", *words], cwd=root)
    return root


def rerun(root: Path, command: str, **variables: str) -> Call:
    """Run once in full and once to warm the caches. A later call that runs a study raises."""
    runs = project({}) / "runs"  # It is outside the project, where a private run can leave it.
    call = program(root, *command.split(), RUNS=str(runs), **variables)

    def with_no_study() -> None:
        call()
        if runs.stat().st_size != len(STUDIES):
            raise AssertionError(f"`{command}` did not run each study exactly once")

    with_no_study()
    with_no_study()
    return with_no_study


def ours(size: Size, seed: int) -> Call:
    spec = "source: A paper\nrun: analysis:compute\ncwd: ..\ndata: {data: ../data}\n"
    spec += "expect: {value: {min: 2, max: 18}}\ncases:\n"
    spec += "".join(f"- {{name: c{n}, params: {{number: {n}}}}}\n" for n in STUDIES)
    root = repository(size, seed, {"references/studies.yaml": spec})
    return rerun(root, "repro check --changed", REPRO_CACHE=str(root / ".git/repro"))


def testmon(size: Size, seed: int) -> Call:
    root = repository(size, seed, {"test_studies.py": TESTS})
    return rerun(root, "pytest -q -p testmon.pytest_testmon --testmon test_studies.py")


def dvc(size: Size, seed: int) -> Call:
    stages = "".join(
        f"  s{n}:\n    cmd: {sys.executable} analysis.py {n}\n"
        f"    deps: [analysis.py, library, settings, data]\n    outs: [result{n}.txt]\n"
        for n in STUDIES
    )
    own = {
        "dvc.yaml": f"stages:\n{stages}",
        ".dvc/config": NO_CALLS_HOME,
        ".dvcignore": "__pycache__",
    }
    root = repository(size, seed, own)
    cache = str(root / ".git/dvc")
    return rerun(root, "dvc repro -q", DVC_NO_ANALYTICS="1", DVC_SITE_CACHE_DIR=cache)


def pytask(size: Size, seed: int) -> Call:
    root = repository(size, seed, {"task_studies.py": TASKS})
    return rerun(root, "pytask build task_studies.py", PYTHONPATH=str(root))


SIZES = Size("30 files", 10, 10, 10), Size("5,000 files, 2 GB", 1000, 1000, 2980, 20)
PEERS: dict[str, Callable[[Size, int], Call]] = {
    "pytest-testmon": testmon,
    "DVC": dvc,
    "pytask": pytask,
}
CONTESTS = [
    Contest(
        "`repro check --changed`",
        size.name,
        partial(ours, size),
        name,
        partial(peer, size),
        spawns=True,
    )
    for size in SIZES
    for name, peer in PEERS.items()
]
