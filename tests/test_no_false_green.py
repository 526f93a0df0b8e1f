"""Each trap ends red and names its cause, through the CLI and through pytest."""

import pytest

from tests.project import INTERFACES, is_gone, wait_until

SPEC_TRAPS = {
    "unknown-key": (
        "expect: {x: 1}\ninvariant: [x > 0]",
        4,
        "unknown key 'invariant'; did you mean 'invariants'?",
    ),
    "unknown-band-key": ("expect:\n  x: {value: 1, tol: 1}", 4, "unknown key 'tol'"),
    "duplicate-key": ("expect:\n  x: 1\n  x: 2", 5, "duplicate key 'x', first on line 4"),
    "duplicate-name": (
        "cases:\n- {name: b, expect: {x: 1}}\n- {name: b, expect: {x: 1}}",
        5,
        "duplicate case name 'b'",
    ),
    "nan-value": ("expect: {x: .nan}", 3, "x: '.nan' is not a finite number"),
    "infinite-value": ("expect: {x: .inf}", 3, "x: '.inf' is not a finite number"),
    "overflowing-value": ("expect: {x: 1e999}", 3, "x: '1e999' is past the limits"),
    "nan-band": ("expect: {x: {value: 1, abs: nan}}", 3, "x: 'nan' is not a finite number"),
    "infinite-band": ("expect: {x: {max: .inf}}", 3, "x: '.inf' is not a finite number"),
    "negative-band": ("expect: {x: {value: 1, abs: -0.1}}", 3, "x: a band cannot be negative"),
    "bool-band": ("expect: {x: {value: 1, abs: yes}}", 3, "x: 'yes' is not a finite number"),
    "min-above-max": ("expect: {x: {min: 2, max: 1}}", 3, "x: min 2 is above max 1"),
    "no-checks": ("notes: later", 1, "the case has no checks"),
    "empty-checks": ("expect: {}\ninvariants: []", 1, "the case has no checks"),
    "weak-band": (
        "expect: {x: {value: 1, rel: 3}}",
        3,
        "x: the band -2 to 4 reaches both zero and double",
    ),
    "idle-invariant": ("invariants:\n- 1 < 2", 4, "invariant: it names no result"),
    "tag": ("expect: !include {x: 1}", 3, "the YAML tag !include is not supported"),
    "skip-tag": ("expect: {x: 1}\ntags: [skip]", 4, "tags: 'skip' is one of pytest's own"),
    "idle-code": ("expect: {x: 1}\ncode: [sr/*.py]", 4, "code: 'sr/*.py' names no file"),
    "unfilled": ("expect:\n  x:", 4, "x: expected the published number, found nothing"),
}

FUNCTIONS = """
import ctypes, os, subprocess, sys, time

def nan(): return {"x": float("nan"), "y": 1}
def infinity(): return {"x": float("inf")}
def none(): return {"x": None}
def truth(): return {"x": True}
def string(): return {"x": "1"}
def missing(): return {"xx": 1}
def nothing(): return None
def unlabelled(): return {"x": [1]}
def twice(): return {"x": {"a": 1}, "x[a]": 1}
def empty_column(): return {"x": {}, "y": 1}
def empty_frame():
    pandas = __import__("pandas")  # An import statement would load it for every trap.
    return pandas.DataFrame({"x": []})
def protocol():
    pandas = __import__("pandas")  # An import statement would load it for every trap.
    row = {"method": "m", "metric": "x", "value": 1, "protocol": "in_sample"}
    return pandas.DataFrame([row])
def raises():
    print("so far so good")
    raise KeyError("lost")
def skips():
    import pytest
    pytest.skip("not today")
def interrupts(): raise KeyboardInterrupt
def exits(): sys.exit(0)
def hard_exit():
    print("last words")
    os._exit(0)
def segfault(): ctypes.string_at(0)
def start_child(name):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
    with open(f"{OUTSIDE}/{name}", "w") as file:
        print(os.getpid(), child.pid, file=file)
def orphans():
    start_child("orphans.pids")
    os._exit(0)
def hangs():
    start_child("hangs.pids")
    time.sleep(100)
def fine(): return {"x": 1}
"""
X = "expect: {x: 1}"
RUN_TRAPS = {
    "nan": ("nan", X, "the result is NaN"),
    "infinity": ("infinity", "expect: {x: {min: 0}}", "the result is infinite"),
    "none": ("none", X, "the result is None"),
    "bool": ("truth", X, "the result is the bool True"),
    "string": ("string", X, "the result is the string '1'"),
    "missing": ("missing", X, "no result with this name; did you mean 'xx'?"),
    "nothing": ("nothing", X, "the run returned None"),
    "list": ("unlabelled", X, "no result with this name"),
    "twice": ("twice", X, "two results have the name 'x[a]'"),
    "empty-frame": ("empty_frame", X, "an empty DataFrame"),
    "invariant-over-nan": ("nan", "invariants: [y == 1 or not x < 0]", "x is NaN"),
    "invariant-over-nothing": ("empty_column", "invariants: [all(x > 0)]", "no result named 'x'"),
    "protocol": (
        "protocol",
        "protocol: walk_forward\nexpect: {'x[m]': 1}",
        "protocol in_sample, not walk_forward",
    ),
    "unconfirmed": ("fine", "protocol: walk_forward\n" + X, "no result confirms the protocol"),
    "exception": ("raises", X, "KeyError: 'lost'"),
    "printed": ("raises", X, "| so far so good"),
    "skip": ("skips", X, "not today"),
    "interrupt": ("interrupts", X, "raised KeyboardInterrupt"),
    "sys-exit": ("exits", X, "called sys.exit(0)"),
    "os-exit": ("hard_exit", X, "exited with code 0 before"),
    "printed-before-exit": ("hard_exit", X, "| last words"),
    "segfault": ("segfault", X, "crashed with SIGSEGV"),
    "orphans": ("orphans", X, "exited with code 0 before"),
    "hang": ("hangs", X + "\ntimeout: 1.5", "timed out after 1.5 s"),
    "no-function": ("fien", X, "has no 'fien'; did you mean 'fine'?"),
}
UNAVAILABLE = "tier: restricted\ndata: {file: {path: a.csv, obtain: Ask the authors.}}\n" + X


@pytest.mark.parametrize("trap", SPEC_TRAPS)
def test_a_spec_trap_is_red_in_the_cli(project, trap):
    body, line, cause = SPEC_TRAPS[trap]
    project.case(body)
    outcome = project.repro("check")
    assert outcome.code == 2
    assert f"a.yaml:{line}: {cause}" in outcome.text


@INTERFACES
def test_all_spec_traps_are_reported_at_once(project, interface):
    project.case("params: {x: 1}\n" + X, "a-good-one")
    for name, (body, _, _) in SPEC_TRAPS.items():
        project.case(body, name)
    outcome = project.through(interface)
    assert outcome.code == 2
    wanted = [f"{name}.yaml:{line}: {cause}" for name, (_, line, cause) in SPEC_TRAPS.items()]
    assert [text for text in wanted if text not in outcome.text] == []


@pytest.mark.parametrize("trap", RUN_TRAPS)
def test_a_run_trap_is_red_in_the_cli_and_the_next_case_runs(project, trap):
    function, body, cause = RUN_TRAPS[trap]
    project.program("study.py", FUNCTIONS)
    project.case(body, "a", f"study:{function}")
    project.case(X, "b", "study:fine")
    outcome = project.repro("check", "--jobs", "1")
    assert outcome.code == 1
    assert cause in outcome.text
    assert outcome.text.splitlines()[-1].startswith("check FAILED: 1 reproduced")
    assert_no_process_left(project)


def test_all_run_traps_are_red_in_pytest_and_the_other_cases_run(project):
    project.program("study.py", FUNCTIONS)
    for name, (function, body, _) in RUN_TRAPS.items():
        project.case(body, name, f"study:{function}")
        project.case(X, f"{name}-next", "study:fine")
    outcome, items = project.junit()
    assert outcome.code == 1
    seen = {
        name: (items[name][0], cause in items[name][1], items[f"{name}-next"][0])
        for name, (_, _, cause) in RUN_TRAPS.items()
    }
    assert seen == dict.fromkeys(RUN_TRAPS, ("failure", True, "passed"))
    assert_no_process_left(project)


def assert_no_process_left(project):
    pids = [pid for file in project.outside.glob("*.pids") for pid in file.read_text().split()]
    wait_until(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize("function", ["exits", "hard_exit", "skips"])
@INTERFACES
def test_an_exit_is_red_in_process_too(project, interface, function):
    project.program("study.py", FUNCTIONS)
    project.case(X, "a", f"study:{function}")
    project.case(X, "b", "study:fine")
    arguments = (
        ["repro", "check", "--in-process"]
        if interface == "cli"
        else ["pytest", "--repro-in-process"]
    )
    process = project.start(*arguments)
    assert "1 reproduced, 0 disputed, 0 failed, 1 not checked" in process.communicate()[0]
    assert process.returncode == 1


@pytest.mark.parametrize("content", [None, "", "# nothing yet\n"])
@INTERFACES
def test_no_case_found(project, interface, content):
    (project.root / "references").mkdir()
    if content is not None:
        project.write("references/a.yaml", content)
    outcome = project.through(interface)
    assert outcome.code in (2, 5)
    assert "no case found" in outcome.text


@INTERFACES
def test_a_spec_that_an_editor_saved_as_text(project, interface):
    project.program("study.py", FUNCTIONS)
    project.case(X, "a", "study:fine")
    assert project.through(interface).code == 0
    project.write("references/b.yaml.txt", f"source: A paper\nrun: study:nan\n{X}")
    outcome = project.through(interface)
    assert outcome.code == 2
    assert "b.yaml.txt:1: the name ends in .txt" in outcome.text


@INTERFACES
def test_every_case_unavailable(project, interface):
    project.case(UNAVAILABLE)
    outcome = project.through(interface)
    assert outcome.code == 1
    assert "nothing was verified" in outcome.text
    assert "a.csv was not found. Ask the authors." in outcome.text


@INTERFACES
def test_an_unavailable_case_beside_one_that_ran_is_green(project, interface):
    project.case(UNAVAILABLE)
    project.case("params: {x: 1}\n" + X, "b")
    outcome = project.through(interface)
    assert outcome.code == 0
    assert "1 reproduced, 0 disputed, 0 failed, 1 not checked" in outcome.text
