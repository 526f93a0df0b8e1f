"""The output of `repro list` and `repro calibrate`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from repro.harness.judge.verdict import Status
from repro.harness.spec.case import Case
from repro.report.text import inert

if TYPE_CHECKING:
    from repro.diagnose.calibrate import Calibration


def render_list(cases: Sequence[Case]) -> str:
    rows = [("name", "tier", "numbers", "invariants", "spec", "source")]
    for case in cases:
        counts = str(sum(not n.is_mark for n in case.numbers)), str(len(case.invariants))
        rows.append((case.name, case.tier, *counts, str(case.place), " ".join(case.source.split())))
    return columns(rows)


def render_calibration(found: "Calibration") -> str:
    from repro.diagnose.calibrate import CAUGHT  # It loads numpy, which a list need not.

    case, runs = found.case, found.statuses.total()
    rows: list[Sequence[str]] = [
        ("number", "mean", "sd", "shift down", "shift up", "replicates needed")
    ]
    for name, mean, *spans, needed in found.numbers:
        count = str(needed) if needed else "none: the mean is outside the band"
        rows.append((name, f"{mean:.6g}", *(f"{span:.3g}" for span in spans), count))
    needs = [number.replicates for number in found.numbers]
    lines = [
        f"{case.name}: {runs} runs of {case.run.replicates} replicates on fresh seeds",
        f"pass rate: {found.statuses[Status.PASSED] / runs:.0%} "
        f"({', '.join(f'{count} {status}' for status, count in found.statuses.most_common())})",
    ]
    if needs:
        enough = max(filter(None, needs)) if all(needs) else "no count is enough"
        lines += [
            f"the smallest shift of one result that it catches in {CAUGHT:.0%} of runs:",
            columns(rows),
            f"replicates needed: {enough}",
        ]
    return "\n".join(lines)


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Line up the cells of some rows."""
    cells = [list(map(inert, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
