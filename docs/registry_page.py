"""Write docs/reference/registry.md from the bundled registry and its lock."""

from collections import Counter
from pathlib import Path

import repro
from repro.harness.lock.file import read_lock
from repro.harness.project.home import LOCK_NAME, bundled_registry
from repro.harness.spec.case import Number

PAGE = Path(__file__).parent / "reference/registry.md"
TEXT = """\
# What reproduces

{reproduced:,} numbers reproduce, {public:,} of them with no outside data.
{printed:,} are as printed, and {in_band} are inside a wider band. {disputed} more are disputed.

This page is generated from the registry and its lock. Each spec's `notes` say where its bands come
from, and many numbers of one source are not independent of one another. A `restricted` case needs
files that cannot be redistributed; `repro check --bundled` says how to get them.

| Case | Tier | As printed | In band | Disputed | Invariants | Source |
|---|---|--:|--:|--:|--:|---|
{cases}

## Disputed

| Case | Number | Published | Ours | Why |
|---|---|--:|--:|---|
{disputes}
"""


def _row(*cells: object) -> str:
    return "| " + " | ".join(" ".join(str(cell).split()) for cell in cells) + " |"


def _outcome(number: Number, computed: float | None) -> str:
    if number.disputed:
        return "disputed"
    return (
        "printed"
        if computed is None or (number.printed and number.printed.holds(computed))
        else "in_band"
    )


def render() -> str:
    lock = read_lock(bundled_registry() / LOCK_NAME)
    assert lock
    cases, disputes = [], []
    totals: Counter[str] = Counter()
    for case in repro.load(bundled_registry()):
        ours = {name: number.computed for name, number in lock.cases[case.name].numbers.items()}
        numbers = [number for number in case.numbers if not number.is_mark]
        counts = Counter(_outcome(number, ours[number.name]) for number in numbers)
        reproduced = counts["printed"] + counts["in_band"]
        totals.update(
            counts, reproduced=reproduced, public=reproduced if case.tier == "public" else 0
        )
        link = f"[{case.name}](../../references/{case.file.name})"
        columns = counts["printed"], counts["in_band"], counts["disputed"], len(case.invariants)
        cases.append(_row(link, case.tier, *columns, case.source))
        disputes += [
            _row(case.name, f"`{n.name}`", n.band.value, f"{ours[n.name]:.4g}", n.disputed)
            for n in numbers
            if n.disputed
        ]
    return TEXT.format(**totals, cases="\n".join(cases), disputes="\n".join(disputes))


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
