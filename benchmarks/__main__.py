"""Time every feature beside its peer, and print one Markdown table a suite."""

import argparse
import json
import os
import secrets
import subprocess
import sys
from importlib import import_module

from benchmarks.contest import Contest
from benchmarks.short import SHORT

SUITES = [
    "harness",
    "private",
    "reuse",
    "hints",
    "documents",
    "logs",
    "stats",
    "panel",
    "ranking",
    "pricing",
    "papers",
    "locating",
    "package",
]
HEADER = "| Feature | Size | repro | MB | Peer | Time | MB | Ratio | Target |\n" + "|---" * 9 + "|"


def run(suite: str, index: int, contest: Contest, side: str, seed: int) -> tuple[float, float]:
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} if contest.one_core else {}
    command = [sys.executable, "-m", "benchmarks.measure", suite, str(index), side, str(seed)]
    output = subprocess.check_output(command, env=os.environ | threads, text=True)
    seconds, megabytes = json.loads(output.splitlines()[-1])
    return seconds, megabytes


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def row(suite: str, index: int, contest: Contest, seed: int) -> str:
    seconds, megabytes = run(suite, index, contest, "ours", seed)
    rival, targets = ["", "", "", ""], {}
    if contest.peer:
        slow, large = run(suite, index, contest, "peer", seed)
        rival = [contest.peer_name, duration(slow), f"{large:.0f}", f"{slow / seconds:.3g}x"]
        if contest.ratio:
            targets[f"{contest.ratio:g}x"] = slow / seconds >= contest.ratio
    if contest.max_seconds:
        targets[f"{contest.max_seconds:g} s"] = seconds < contest.max_seconds
    if contest.max_mb:
        targets[f"{contest.max_mb:g} MB"] = megabytes < contest.max_mb
    met = ", ".join(name if ok else f"**{name} missed**" for name, ok in targets.items())
    cells = [contest.feature, contest.size, duration(seconds), f"{megabytes:.0f}", *rival, met]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=SUITES, help=f"any of {', '.join(SUITES)}")
    parser.add_argument("-k", default="", help="only rows whose feature and size hold this text")
    parser.add_argument("--short", action="store_true", help="only the rows in the manual")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    print(f"Seed {options.seed}, Python {sys.version.split()[0]}, {os.cpu_count()} cores.")
    for suite in options.suites:
        print(f"\n### {suite.capitalize()}\n\n{HEADER}", flush=True)
        for index, contest in enumerate(import_module(f"benchmarks.{suite}").CONTESTS):
            is_shown = (
                contest.feature,
                contest.size,
                contest.peer_name,
            ) in SHORT or not options.short
            if is_shown and options.k in f"{contest.feature} {contest.size}":
                print(row(suite, index, contest, options.seed), flush=True)


main()
