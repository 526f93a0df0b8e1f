"""What a program printed is rounded, and a pattern must take all of it."""

import pytest

CASES = {
    "equal-as-printed": ("0.52 0.52", "invariants: ['close(r[a], r[b], 1e-6)']", "inconclusive"),
    "tie": ("0.52 0.52", "invariants: ['r[a] >= r[b]']", "inconclusive"),
    "close-enough": ("0.52 0.52", "invariants: ['close(r[a], r[b], 0.01)']", "passed"),
    "next-digit": ("0.53 0.52", "invariants: ['r[a] > r[b]']", "passed"),
    "wrong-way": ("0.51 0.52", "invariants: ['r[a] > r[b]']", "failed"),
    "column": ("0.5 0.5", "invariants: ['close(sum(r), 1, 0.001)']", "inconclusive"),
    "counts": ("98 98", "invariants: ['r[a] == r[b]']", "passed"),
    "below-a-bound": ("<0.001 1", "invariants: ['r[a] < 0.001']", "passed"),
    "within-a-bound": ("<0.001 1", "invariants: ['r[a] > 0.0005']", "inconclusive"),
    "floor": ("0.9 1", "expect: {'r[a]': {min: 0.9}}", "inconclusive"),
    "above-a-floor": ("0.91 1", "expect: {'r[a]': {min: 0.9}}", "passed"),
    "floor-of-a-count": ("100 1", "expect: {'r[a]': {min: 100}}", "passed"),
    "better": ("0.515 1", "expect: {'r[a]': {value: 0.52, better: higher}}", "passed"),
    "count-in-short": ("1e6 1", "expect: {'r[a]': 1000000}", "inconclusive"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_rounded_output_decides_only_what_its_digits_can(project, name):
    printed, checks, status = CASES[name]
    project.write("references/run.log", printed)
    outputs = r"outputs: {r: {file: run.log, pattern: '(?P<a>\S+) (?P<b>\S+)'}}"
    checks = (
        checks.replace("r[a]", 'r["a"]').replace("r[b]", 'r["b"]') if "inv" in checks else checks
    )
    project.case(f"{outputs}\n{checks}", run="")
    assert project.statuses("check", "--in-process") == {"a": status}


@pytest.mark.parametrize(
    ("log", "pattern", "value", "is_whole"),
    [
        ("b = -0.52", r"b =.*?([\d.]+)", "0.52", False),
        ("b = 0.52e-05", r"b = ([\d.]+)", "0.52", False),
        ("b = 0.529", r"b = (\d\.\d\d)", "0.52", False),
        ("b = 12.7", r"b = (\d+)", "12", False),
        ("b = 10.52", r"b =.*(\d\.\d+)", "0.52", False),
        ("b = 12,345 rows", r"b = (\d+)", "12", False),
        ("b,12,345", r"b,(\d+)", "12", True),
        ("b = 12. Done", r"b = (\d+)", "12", True),
        ("years 1960-1985", r"1960-(\d+)", "1985", True),
        ("b......12", r"b\.+(\d+)", "12", True),
        ("b ---- 0.52", r"b -+ (\S+)", "0.52", True),
    ],
)
def test_a_pattern_that_cuts_a_number_is_an_error(project, log, pattern, value, is_whole):
    project.write("references/run.log", log)
    project.case(
        f"outputs: {{b: {{file: run.log, pattern: '{pattern}'}}}}\nexpect: {{b: {value}}}", run=""
    )
    outcome = project.repro("check", "--in-process")
    assert (outcome.code, "only a part" in outcome.text) == (int(not is_whole), not is_whole)
