import hashlib
import json
import os

import pytest

from tests.project import PYTHON, wait_until

A, DATA = "references/a.yaml", "--data-dir=data"


def assert_needs_a_reason(project, cause, name="a"):
    before = project.lock
    assert project.repro("check", DATA).code == 0
    for command in ("gate", "accept"):
        outcome = project.repro(command, DATA)
        assert outcome.code == 1
        assert cause in outcome.text
    assert project.lock == before
    assert project.repro("accept", DATA, "--reason", "See the erratum.").code == 0
    assert json.loads(project.lock)["cases"][name]["history"][-1]["reason"] == "See the erratum."
    assert project.repro("gate", DATA).code == 0


def test_the_lock_is_stable_and_the_gate_writes_nothing(accepted):
    before, files = accepted.lock, sorted(accepted.root.rglob("*"))
    assert accepted.repro("gate", DATA).code == 0
    assert accepted.repro("accept", DATA, "--jobs=2", "--reason=Not needed.").code == 0
    assert (accepted.lock, sorted(accepted.root.rglob("*"))) == (before, files)
    assert b'"x": {"computed": 1.0, "high": "1.1", "low": "0.9", "published": "1.0"}' in before


def test_a_failing_case_is_red_and_is_never_accepted(accepted):
    before = accepted.lock
    accepted.edit("helper.py", "1.0", "1.5")
    assert accepted.repro("gate", DATA).code == 1
    assert accepted.repro("accept", DATA, "--reason=Please.").code == 1
    assert accepted.lock == before
    accepted.edit("helper.py", "1.5", "1.0")
    assert accepted.repro("gate", DATA).code == 0


def test_a_missing_lock_and_a_new_case(accepted):
    accepted.case("expect: {n: 1}", "c", "other:f")
    assert "it is not in the lock yet" in accepted.repro("gate", DATA).text
    (accepted.root / "references/repro.lock").unlink()
    outcome = accepted.repro("gate", DATA)
    assert outcome.code == 1
    assert "there is no references/repro.lock" in outcome.text.replace(os.sep, "/")
    accepted.repro("accept", DATA)
    assert accepted.repro("gate", DATA).code == 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:200],
        lambda text: "[]",
        lambda text: "<<<<<<< HEAD\n" + text,
        lambda text: text.replace('"computed": 1.0', '"computed": NaN'),
        lambda text: text.replace('"low": "0.9"', '"low": "NaN"'),
        lambda text: text.replace('"computed": 1.0, ', ""),
        lambda text: text.replace('"numbers"', '"nmbers"'),
    ],
)
def test_a_damaged_lock(accepted, damage):
    accepted.write("references/repro.lock", damage(accepted.lock.decode()))
    for command in ("gate", "accept"):
        outcome = accepted.repro(command, DATA)
        assert outcome.code == 1
        assert "repro.lock is damaged" in outcome.text
    assert accepted.repro("accept", DATA, "--reason=A bad merge.").code == 0
    assert accepted.repro("gate", DATA).code == 0


def test_a_newer_lock_is_never_overwritten(accepted):
    accepted.edit("references/repro.lock", '"format": 3', '"format": 4')
    before = accepted.lock
    assert "upgrade repro" in accepted.repro("accept", DATA, "--reason=Why not.").text
    assert accepted.lock == before


@pytest.mark.parametrize("narrowing", [["-k", "a"], [A]])
def test_the_gate_cannot_be_narrowed(accepted, narrowing):
    outcome = accepted.repro("gate", *narrowing, DATA)
    assert outcome.code == 2
    assert "cannot be narrowed" in outcome.text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  y: {value: 2.0, abs: 0.1}\n", "", "y was removed"),
        ("invariants:\n  - x < y", "", "the invariant x < y was removed"),
        ("x < y", "x <= y", "the invariant x < y was removed"),
        (
            "1.0, abs: 0.1",
            "1.0, abs: 0.2",
            "x: the band was widened from (0.9 to 1.1) to (0.8 to 1.2)",
        ),
        ("1.0, abs: 0.1", "1.0, min: 0.99, max: 1.11", "x: the band was widened"),
        ("1.0, abs: 0.1", "1.01, abs: 0.05", "x: the published value moved from 1.0 to 1.01"),
        ("3.5, abs: 0.1", "3.5, abs: 0.2", "z: our band was widened"),
        ("2.0, abs: 0.1", "2.5, disputed: No., ours: 2.0", "y: it is newly disputed"),
        ("study:f", "study:g", 'run changed from "study:f" to "study:g"'),
        ("scale: 1", "scale: true", 'params changed from {"scale": 1} to {"scale": true}'),
        ("restricted", "public", "tier changed"),
        ("protocol: in_sample\n", "", 'protocol changed from "in_sample" to nothing'),
        ("x.txt", "./x.txt", "data changed"),
        ("tier:", "env: [PATH]\ntier:", 'env changed from nothing to ["PATH"]'),
        ("tier:", "code: [study.py]\ntier:", "code changed from nothing"),
        ("tier:", "cwd: ..\ntier:", "cwd changed from nothing"),
        ("tier:", "drift: off\ntier:", "drift changed from nothing"),
        ("tier:", "drift: {abs: 0.011}\ntier:", "drift changed from nothing"),
        ("tier:", "drift: {better: higher}\ntier:", "drift changed from nothing"),
        ("1.0, abs: 0.1", "1.0, abs: 0.1, better: lower", "x: the band was widened"),
        ("1.0, abs: 0.1", "1.0, abs: 0.1, rel: 11%", "x: the band was widened"),
        ("1.0, abs: 0.1", "1.0, last_digit: 1", "x: the band was widened"),
    ],
)
def test_a_weaker_case_needs_a_reason(accepted, old, new, cause):
    accepted.edit(A, old, new)
    assert_needs_a_reason(accepted, cause)


def test_a_removed_case_needs_a_reason(accepted):
    (accepted.root / "references/b.yaml").unlink()
    assert_needs_a_reason(accepted, "removed from b.yaml", "b")


@pytest.fixture
def random_case(project):
    project.write("study.py", "def f(rng): return {'x': rng.normal(1)}")
    project.write("data/empty", "")
    project.case("replicates: 200\nseed: 0\nexpect: {x: {value: 1, abs: 0.5}}", run="study:f")
    assert project.repro("accept").code == 0
    return project


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("200", "199", "replicates changed from 200 to 199"),
        ("seed: 0", "seed: 1", "seed changed from 0 to 1"),
        ("seed: 0", "level: 90%", "level changed from 0.99 to 0.9"),
        ("seed: 0", "published_as: draw", 'published_as changed from "mean" to "draw"'),
    ],
)
def test_a_weaker_random_case_needs_a_reason(random_case, old, new, cause):
    random_case.edit(A, old, new)
    assert_needs_a_reason(random_case, cause)


def test_more_replicates_need_no_reason_and_hide_no_drift(random_case):
    random_case.edit(A, "200", "2000")
    assert random_case.repro("gate").code == 0
    random_case.edit("study.py", "normal(1)", "normal(1.35)")
    assert_needs_a_reason(random_case, "drift on the same data")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.0, abs: 0.1", "1.0, abs: 0.05"),
        ("  - x < y", "  - x<y\n  - y < z"),
        ("A paper", "A paper, page 3"),
        ("tier:", "drift: {abs: 0.001}\ntier:"),
        ("tier:", "tags: [slow]\ntimeout: 99\ntier:"),
        ("1.0, abs: 0.1", "1.0, digits: 3"),
        (
            "x.txt",
            f"{{path: x.txt, sha256: {hashlib.sha256(b'1.0').hexdigest()}}}",
        ),
    ],
)
def test_a_stricter_case_needs_no_reason(accepted, old, new):
    accepted.edit(A, old, new)
    assert [accepted.repro(command, DATA).code for command in ("gate", "accept", "gate")] == [
        0,
        0,
        0,
    ]


def test_drift_inside_the_band_needs_a_reason(accepted):
    accepted.edit("helper.py", "1.0", "1.011")
    assert_needs_a_reason(accepted, "drift on the same data: x moved from 1 to 1.011")


def test_small_moves_pass_and_cannot_add_up(accepted):
    accepted.edit("helper.py", "1.0", "1.009")
    assert [accepted.repro(command, DATA).code for command in ("gate", "accept")] == [0, 0]
    accepted.edit("helper.py", "1.009", "1.018")
    assert accepted.repro("gate", DATA).code == 1


@pytest.mark.parametrize(
    ("band", "before", "after", "code"),
    [
        ("{min: 0}", "1", "1.09", 0),
        ("{min: 0}", "1", "1.11", 1),
        ("{min: 0}", "1e-17", "3e-17", 0),
        ("{value: 1, abs: 1e-14}", "1", "1 + 4e-15", 0),
    ],
)
def test_drift_in_open_and_narrow_bands(project, band, before, after, code):
    project.case(f"expect: {{x: {band}}}", run="study:f")
    for value, command, wanted in ((before, "accept", 0), (after, "gate", code)):
        project.write("study.py", f"def f(): return {{'x': {value}}}")
        assert project.repro(command).code == wanted


def test_on_other_data_only_the_band_decides(accepted):
    accepted.write("data/x.txt", "1.05")
    outcome = accepted.repro("gate", DATA)
    assert outcome.code == 0
    assert "data drift: file changed" in outcome.text
    assert "x moved from 1 to 1.05" in outcome.text
    assert accepted.repro("accept", DATA).code == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("data/x.txt", "1.0", "1.5", "the data changed (file)"),
        (A, "value: 1.0", "value: 1.5", "the spec changed"),
        ("helper.py", "1.0", "1.5", "the code changed (helper.py)"),
    ],
)
def test_check_says_what_changed(accepted, file, old, new, cause):
    accepted.edit(file, old, new)
    assert f"since it was accepted, {cause}" in accepted.repro("check", DATA).text


@pytest.mark.parametrize("selection", [[], ["-k", "b", DATA], ["references/b.yaml", DATA]])
def test_accept_keeps_a_case_that_is_unavailable_or_not_selected(accepted, selection):
    before = accepted.lock
    accepted.edit(A, "1.0, abs: 0.1", "1.0, abs: 0.2")
    assert accepted.repro("accept", *selection, "--reason=Any.").code == 0
    assert accepted.lock == before
    assert accepted.repro("gate").code == 1


def test_an_accept_killed_while_it_writes_leaves_the_old_lock(accepted):
    before = accepted.lock
    accepted.edit(A, "1.0, abs: 0.1", "1.0, abs: 0.05")
    accepted.write(
        "stalling.py",
        """
        import os, pathlib, time
        from repro.cli import main
        os.fsync = lambda _: (pathlib.Path("writing").touch(), time.sleep(100))
        main(["accept", "--data-dir=data"])
        """,
    )
    process = accepted.start("stalling")
    wait_until((accepted.root / "writing").exists)
    process.kill()
    process.communicate()
    assert accepted.lock == before
    assert accepted.repro("accept", DATA).code == 0
    assert accepted.lock != before


def test_accepts_at_once_lose_no_entry(project):
    project.write(
        "slow.py",
        """
        import os, sys, time
        from repro.cli import main
        os.fsync = lambda _: time.sleep(0.3)
        sys.exit(main(["accept", "-k", sys.argv[1]]))
        """,
    )
    for name in "abc":
        project.case("params: {x: 1}\nexpect: {x: 1}", name)
    processes = [project.start("slow", name) for name in "abc"]
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0, 0]
    assert project.repro("gate").code == 0


def test_another_command_or_a_dropped_sha256_needs_a_reason(project):
    project.write("data/x.txt", "1.0")
    pin = f", sha256: {hashlib.sha256(b'1.0').hexdigest()}"
    project.case(
        f"command: [{PYTHON}, -c, print(1)]\ndata: {{f: {{path: x.txt{pin}}}}}\nexpect: 1", run=""
    )
    assert project.repro("accept", DATA).code == 0
    project.edit(A, "print(1)", "print(2 - 1)")
    assert_needs_a_reason(project, "command changed")
    project.edit(A, pin, "")
    assert_needs_a_reason(project, "sha256 changed")


def test_the_json_report_has_the_gate_s_findings(accepted):
    accepted.edit(A, "1.0, abs: 0.1", "1.0, abs: 0.2")
    (accepted.root / "references/b.yaml").unlink()
    gate = accepted.cases("gate", DATA)["a"]["gate"]
    report = json.loads((accepted.root / "report.json").read_text())
    assert (report["ok"], gate["carried_over"]) == (False, False)
    assert "the case b was removed" in report["blocks"][0]
    assert "x: the band was widened" in gate["blocks"][0]
    assert "gate" not in accepted.cases("check", DATA)["a"]
    assert json.loads((accepted.root / "report.json").read_text())["ok"] is True


@pytest.mark.parametrize("data", ["1.0\r\n", "1.00\n"], ids=["line ends", "content"])
def test_a_change_of_data_does_not_excuse_a_change_of_code(accepted, data):
    accepted.write("data/x.txt", "1.0\n")
    accepted.repro("accept", DATA)
    (accepted.root / "data/x.txt").write_bytes(data.encode())
    accepted.edit("helper.py", "1.0", "1.09")
    cause = "drift on the same data" if "\r" in data else "both data and code changed"
    assert_needs_a_reason(accepted, cause)


def test_data_in_another_folder_of_the_project_is_no_change_of_code(accepted):
    accepted.write("revised/x.txt", "1.05")
    outcome = accepted.repro("gate", "--data-dir=revised")
    assert (outcome.code, "data drift: file changed" in outcome.text) == (0, True)


@pytest.mark.parametrize(
    ("results", "cause"),
    [("{'p': 2.0}", "no longer cover x[q]"), ("{'p': 2.3, 'q': 2.0}", "x[p] moved from 2 to 2.3")],
)
def test_results_that_only_invariants_use_are_locked(project, results, cause):
    project.write("data/empty", "")
    project.case("invariants: [x > 1]", run="study:f")
    for body, code in (
        ("{'p': 2.0, 'q': 2.0}", "accept"),
        ("{'p': 2.1, 'q': 2.0, 'r': 9}", "gate"),
    ):
        project.write("study.py", f"def f(): return {{'x': {body}}}")
        assert project.repro(code).code == 0
    project.write("study.py", f"def f(): return {{'x': {results}}}")
    assert_needs_a_reason(project, cause)


@pytest.mark.parametrize(
    ("keys", "band", "after", "code", "said"),
    [
        ("drift: {abs: 0.02}", "", 0.92, 0, ""),
        ("drift: {abs: 0.02}", "", 0.921, 1, "drift on the same data"),
        ("drift: {abs: 0.001, rel: 3%}", "", 0.875, 0, ""),
        ("drift: {abs: 0}", "", 0.9001, 1, "drift on the same data"),
        ("drift: off", "", 0.99, 0, ""),
        ("drift: off", "", 1.01, 1, "FAILED"),
        ("", ", better: higher", 0.95, 0, "improved: x moved from 0.9 to 0.95"),
        ("", ", better: higher", 0.889, 1, "drift on the same data"),
        ("", ", better: higher", 0.891, 0, ""),
        ("", ", better: lower", 0.95, 1, "drift on the same data"),
        ("drift: {better: lower}", "", 0.85, 0, "improved"),
    ],
)
def test_a_team_sets_its_own_allowance(project, keys, band, after, code, said):
    project.case(f"{keys}\nexpect: {{x: {{value: 0.9, abs: 0.1{band}}}}}", run="study:f")
    project.write("study.py", "def f(): return {'x': 0.9}")
    project.repro("accept")
    project.edit("study.py", "0.9", str(after))
    outcome = project.repro("gate")
    assert (outcome.code, said in outcome.text) == (code, True)


def test_an_accepted_improvement_is_the_new_mark(project):
    project.case("expect: {x: {value: 0.9, abs: 0.1, better: higher}}", run="study:f")
    for value in (0.9, 0.95):
        project.write("study.py", f"def f(): return {{'x': {value}}}")
        assert project.repro("accept").code == 0
    project.edit("study.py", "0.95", "0.9")
    assert project.repro("gate").code == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "{min: 0.8, value: 0.9}",
            "{value: 0.9, abs: 0.1, better: higher}",
            "`better: higher` was added",
        ),
        ("0.9", "{is: nan}", "now has to be NaN"),
    ],
)
def test_better_and_is_are_weakenings(project, old, new, cause):
    project.write("data/empty", "")
    project.write("study.py", "def f(): return {'x': 0.9}")
    project.case(f"expect: {{x: {old}}}", run="study:f")
    project.repro("accept")
    project.case(f"expect: {{x: {new}}}", run="study:f")
    if "nan" in new:
        project.edit("study.py", "0.9", "float('nan')")
    assert_needs_a_reason(project, cause)


def test_a_spread_that_explodes_is_drift(random_case):
    random_case.edit(A, "abs: 0.5", "abs: 50, why: Any mean will do.")
    random_case.repro("accept", "--reason=Wide.")
    random_case.edit("study.py", "normal(1)", "normal(1, 30)")
    assert_needs_a_reason(random_case, "the sd of x grew")
