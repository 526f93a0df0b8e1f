"""Each row of a matrix is a run of its own, and counts even where others are unavailable."""

import pytest

from tests.project import PYTHON

SCRIPT = "import json, sys\nprint(json.dumps({'acc': 0.5 if 'fp8' in sys.argv else 0.9}))"
ACROSS = """invariants: ['acc["fp8"] >= 0.99 * acc["fp16"]']"""


@pytest.mark.parametrize(
    ("key", "argument", "cause"),
    [
        ("precision", "{precision}", "false with"),
        ("num-format", "{num-format}", "false with"),
        ("precision", "{precison}", "never reaches the command"),
        ("precision", "fp16", "never reaches the command"),
    ],
)
def test_a_parameter_must_reach_the_command(project, key, argument, cause):
    project.write("references/s.py", SCRIPT)
    command = f"command: [{PYTHON}, -S, s.py, '{argument}']"
    project.case(f"{command}\nmatrix: {{{key}: [fp8, fp16]}}\n{ACROSS}", run="")
    outcome = project.repro("check")
    assert (outcome.code, cause in outcome.text) == (1, True)


def test_rows_that_only_read_must_read_different_files(project):
    project.write("references/r.json", '{"acc": 0.9}')
    project.case(f"outputs: {{r: r.json}}\nmatrix: {{precision: [fp8, fp16]}}\n{ACROSS}", run="")
    outcome = project.repro("check")
    assert (outcome.code, "every row would read the same" in outcome.text) == (2, True)


@pytest.mark.parametrize(
    ("returned", "status"),
    [
        ("{'x': 1.0, 'y': 1, 'protocol': 'p'}", "unavailable"),
        ("{'x': float('nan'), 'y': 1, 'protocol': 'p'}", "failed"),
        ("{'y': 1, 'protocol': 'p'}", "failed"),
        ("{'x': 1.0, 'y': -1, 'protocol': 'p'}", "failed"),
        ("{'x': 1.0, 'y': 1, 'protocol': 'q'}", "failed"),
    ],
)
def test_a_row_that_is_at_hand_fails_in_any_way(project, returned, status):
    project.write("study.py", f"def f(file, set): return {returned}")
    project.write("references/here.txt", "")
    spec = """
    tier: restricted
    protocol: p
    matrix: {set: [here, away]}
    data: {file: '{set}.txt'}
    expect: {x: 1.0}
    invariants: [y > 0, sum(y) == 2, 'y["away"] > 0']
    """
    project.case(spec, run="study:f")
    assert project.statuses("check", "--in-process") == {"a": status}


@pytest.mark.parametrize(("shift", "code"), [("0", 0), ("0.2", 1)])
def test_one_row_s_data_excuses_no_other_row_s_drift(project, monkeypatch, shift, code):
    project.write(
        "study.py",
        "import os\ndef f(file, set): return float(file.read_text()) + float(os.getenv('K', 0))",
    )
    project.write("references/a.txt", "1")
    project.write("references/b.txt", "1")
    spec = "matrix: {set: [a, b]}\ndata: {file: '{set}.txt'}\nexpect: {value: {value: 1, abs: 0.5}}"
    project.case(spec, run="study:f")
    project.repro("accept")
    project.write("references/a.txt", "1.2")
    monkeypatch.setenv("K", shift)
    outcome = project.repro("gate", "--in-process")
    assert (outcome.code, outcome.text.count("drift on the same data: value[b]")) == (code, code)
    assert "same data: value[a]" not in outcome.text


def test_a_move_towards_a_limit_is_no_improvement(project):
    project.write("study.py", "def f(): return {'accuracy': 0.5, 'loss': 0.5}")
    project.case(
        "drift: {better: higher}\nexpect: {accuracy: {min: 0.4}, loss: {max: 0.8}}", run="study:f"
    )
    project.repro("accept")
    project.edit("study.py", "0.5", "0.7")
    text = project.repro("gate", "--in-process").text
    assert ("improved: accuracy" in text, "drift on the same data: loss" in text) == (True, True)
