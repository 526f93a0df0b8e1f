"""Write docs/registry.md from the bundled registry and its lock."""

from pathlib import Path

from repro.harness.lock.file import read_lock

import repro
from repro.harness.inputs.project import LOCK_NAME, bundled_registry

PAGE = Path(__file__).with_name("registry.md")
TEXT = """\
# What reproduces

{reproduced} numbers reproduce, and {disputed} are disputed. This page is generated from the
registry and its lock. Each spec's `notes` say where its bands come from. A `restricted` case needs
files that cannot be redistributed; `repro check --bundled` says how to get them.

| Case | Tier | Reproduced | Disputed | Invariants | Source |
|---|---|--:|--:|--:|---|
{cases}

## Disputed

| Case | Number | Published | Ours | Why |
|---|---|--:|--:|---|
{disputes}
"""


def _row(*cells: object) -> str:
    return "| " + " | ".join(" ".join(str(cell).split()) for cell in cells) + " |"


def render() -> str:
    lock = read_lock(bundled_registry() / LOCK_NAME)
    assert lock
    cases, disputes, total = [], [], 0
    for case in repro.load(bundled_registry()):
        accepted = lock.cases[case.name].numbers
        disputed = [number for number in case.numbers if number.disputed]
        link = f"[{case.name}](../references/{case.file.name})"
        counts = len(accepted) - len(disputed), len(disputed), len(case.invariants)
        cases.append(_row(link, case.tier, *counts, case.source))
        total += counts[0]
        for name, band, _, why, *_ in disputed:
            ours = f"{accepted[name].computed:.4g}"
            disputes.append(_row(case.name, f"`{name}`", band.value, ours, why))
    tables = {"cases": "\n".join(cases), "disputes": "\n".join(disputes)}
    return TEXT.format(reproduced=total, disputed=len(disputes), **tables)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
