"""What hints add to `repro check` on 10,000 misses, and `repro explain` on a grid."""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial

from benchmarks.contest import Contest
from benchmarks.harness import Call, program, project

ROWS, COLUMNS = 1_000, 10
CHECK = """
from repro.cli import main
from repro.harness import session

if not {}:
    session.with_hints = lambda verdict: verdict
assert main(["check"]) == 1
"""

Table = list[list[float]]
Spoil = Callable[[Table, random.Random], Table]
SPOILS: dict[str, Spoil] = {
    "noise": lambda table, rng: [[x + rng.uniform(0.01, 0.5) for x in row] for row in table],
    "a factor": lambda table, rng: [[x / 100 for x in row] for row in table],
    "three factors": lambda table, rng: [
        [x * (12, 100, -1)[n % 3] for n, x in enumerate(row)] for row in table
    ],
    "shifted rows": lambda table, rng: table[1:] + table[:1],
}


def _check(files: dict[str, str], with_hints: bool) -> Call:
    command = [sys.executable, "-c", CHECK.format(with_hints)]
    return partial(subprocess.check_call, command, cwd=project(files), stdout=subprocess.DEVNULL)


def one_table(spoil: Spoil, with_hints: bool, seed: int) -> Call:
    rng = random.Random(seed)
    table = [[rng.uniform(1, 9) for _ in range(COLUMNS)] for _ in range(ROWS)]
    lines = [",".join(["row", *(f"c{n}" for n in range(COLUMNS))])]
    lines += [",".join([f"r{n}", *(f"{x:.3f}" for x in row)]) for n, row in enumerate(table)]
    results = {
        f"c{n}": {f"r{m}": x for m, x in enumerate(column)}
        for n, column in enumerate(zip(*spoil(table, rng), strict=True))
    }
    files = {
        "references/table.csv": "\n".join(lines),
        "references/a.yaml": "source: A paper\nrun: table:f\ntables: [{file: table.csv}]",
        "results.json": json.dumps(results),
        "table.py": "import json\ndef f(): return json.load(open('results.json'))",
    }
    return _check(files, with_hints)


def many_cases(with_hints: bool, seed: int) -> Call:
    rng = random.Random(seed)
    entries = (
        f"- {{name: c{n}, params: {{x: {n}}}, expect: {{value: {rng.uniform(-9, -1):.3f}}}}}\n"
        for n in range(ROWS * COLUMNS)
    )
    spec = f"source: A paper\nrun: study:compute\ncases:\n{''.join(entries)}"
    return _check({"references/a.yaml": spec}, with_hints)


def grid(count: int, seed: int) -> Call:
    """Every call but the first reuses the records."""
    spec = f"source: A paper\nrun: study:compute\nexpect: {{value: {2 * (1 + seed % count)}}}"
    root = project({"references/a.yaml": spec})
    return program(root, "repro", "explain", "a", "--vary", f"x=1..{count}")


def _beside_no_hints(size: str, setup: Callable[[bool, int], Call]) -> Contest:
    ours, without = partial(setup, True), partial(setup, False)
    return Contest("Hints", size, ours, "no hints", without, ratio=0.91, spawns=True)


CONTESTS = [
    *(
        _beside_no_hints(f"10,000 misses in a table, from {name}", partial(one_table, spoil))
        for name, spoil in SPOILS.items()
    ),
    _beside_no_hints("10,000 cases that each miss", many_cases),
    Contest("`repro explain`", "1,000 combinations, reused", partial(grid, 1_000), spawns=True),
]
