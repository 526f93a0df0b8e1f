import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from repro.harness.lock import lockfile
from tests.project import wait_until

STUDY = """
import helper

def f(file, scale=1):
    return {"x": helper.FACTOR * float(file.read_text()), "y": 2.0, "z": 3.5}

g = f
"""
SPEC = """
tier: restricted
protocol: in_sample
params: {scale: 1}
data: {file: x.txt}
expect:
  x: {value: 1.0, abs: 0.1}
  y: {value: 2.0, abs: 0.1}
  z: {value: 3.0, disputed: It is 3.5., ours: {value: 3.5, abs: 0.1}}
invariants:
  - x < y
"""
A, DATA = "references/a.yaml", "--data-dir=data"


@pytest.fixture
def accepted(project):
    project.write("study.py", STUDY)
    project.write("helper.py", "FACTOR = 1.0\n")
    project.write("data/x.txt", "1.0")
    project.case(SPEC, run="study:f")
    project.write("other.py", "def f(): return {'n': 1}\n")
    project.case("expect: {n: 1}", "b", "other:f")
    assert project.repro("accept", DATA, "--jobs=1").code == 0
    return project


def assert_needs_a_reason(project, cause, name="a"):
    before = project.lock
    assert project.repro("check", DATA).code == 0
    for command in ("gate", "accept"):
        outcome = project.repro(command, DATA)
        assert outcome.code == 1
        assert cause in outcome.text
    assert project.lock == before
    assert project.repro("accept", DATA, "--reason", "See the erratum.").code == 0
    lock = json.loads(project.lock)
    assert (
        lock["cases"][name]["reason"] if name in lock["cases"] else lock["removed"][name]
    ) == "See the erratum."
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
    accepted.edit("references/repro.lock", '"format": 1', '"format": 2')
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
        ("restricted", "credentialed", "tier changed"),
        ("protocol: in_sample\n", "", 'protocol changed from "in_sample" to nothing'),
        ("x.txt", "./x.txt", "data changed"),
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
    ],
)
def test_fewer_replicates_or_another_seed_need_a_reason(random_case, old, new, cause):
    random_case.edit(A, old, new)
    assert_needs_a_reason(random_case, cause)


def test_more_replicates_need_no_reason_and_hide_no_drift(random_case):
    random_case.edit(A, "200", "2000")
    assert random_case.repro("gate").code == 0
    random_case.edit(A, "2000", "201")
    random_case.edit("study.py", "normal(1)", "normal(1.15)")
    assert_needs_a_reason(random_case, "drift on the same data")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.0, abs: 0.1", "1.0, abs: 0.05"),
        ("  - x < y", "  - x<y\n  - y < z"),
        ("A paper", "A paper, page 3"),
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
        ("helper.py", "1.0", "1.5", "neither the data nor the spec changed"),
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


def test_evidence_outlives_unrelated_edits_a_move_and_crlf(accepted, tmp_path_factory, monkeypatch):
    accepted.write("other.py", "def f():\n    return {'n': 2 - 1}\n")
    moved = shutil.copytree(accepted.root, tmp_path_factory.mktemp("checkout") / "moved")
    for path in [*moved.glob("*.py"), *moved.glob("references/*")]:
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    monkeypatch.chdir(moved)
    outcome = accepted.repro("gate")
    assert outcome.code == 0
    assert "carried over a" in outcome.text
    assert "1 reproduced, 0 disputed, 0 failed, 0 not checked, 3 carried over" in outcome.text


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("helper.py", "1.0", "2 / 2", "helper.py has changed"),
        ("study.py", "g = f", "", "study.py has changed"),
        (A, "1.0, abs: 0.1", "1.0, abs: 0.05", "its spec has changed"),
    ],
)
def test_evidence_ends_with_a_change_of_code_or_spec(accepted, file, old, new, cause):
    accepted.edit(file, old, new)
    outcome = accepted.repro("gate")
    assert outcome.code == 1
    assert f"no evidence: it is unavailable, and {cause}" in outcome.text
    assert accepted.repro("accept", DATA).code == 0
    assert accepted.repro("gate").code == 0


def code_of(project):
    assert project.repro("accept", "--jobs=1").code == 0
    return {name: sorted(case["code"]) for name, case in json.loads(project.lock)["cases"].items()}


def test_evidence_is_the_code_that_each_run_loaded_by_any_means(project):
    project.write(
        "study.py",
        """
        import importlib, runpy, subprocess, sys
        sys.path.append(".venv/lib/site-packages")
        import library
        def f(how):
            if how == "import": importlib.import_module("pkg.late")
            if how == "runpy": runpy.run_path("script.py")
            if how == "program": subprocess.run([sys.executable, "script.py"])
            return {"x": 1}
        """,
    )
    for name in (
        "pkg/__init__",
        "pkg/late",
        "pkg/unused",
        "script",
        ".venv/lib/site-packages/library",
    ):
        project.write(f"{name}.py", "")
    entries = "".join(
        f"- {{name: {how}, params: {{how: {how}}}}}\n"
        for how in ("import", "none", "runpy", "program")
    )
    project.case("tier: restricted\nexpect: {x: 1}\ncases:\n" + entries, run="study:f")
    assert code_of(project) == {
        "import": ["pkg/__init__.py", "pkg/late.py", "study.py"],
        "none": ["study.py"],
        "runpy": ["script.py", "study.py"],
        "program": ["script.py", "study.py"],
    }


def test_a_command_s_evidence_is_the_files_that_it_names(project):
    project.write("references/table.py", "print('{\"x\": 1}')")
    project.write("references/x.txt", "")
    words = json.dumps([sys.executable, "table.py", "{file}"])
    project.case(
        f"tier: restricted\ncommand: {words}\ndata: {{file: x.txt}}\nexpect: {{x: 1}}", run=""
    )
    assert code_of(project) == {"a": ["references/table.py"]}


def test_a_package_installed_elsewhere_is_evidence_too(project, tmp_path_factory, monkeypatch):
    installed = tmp_path_factory.mktemp("site") / "paper"
    installed.mkdir()
    (installed / "__init__.py").write_text("def f(): return {'x': 1}")
    monkeypatch.syspath_prepend(installed.parent)
    monkeypatch.setenv("TOKEN", "1")
    project.case("tier: credentialed\nenv: [TOKEN]\nexpect: {x: 1}", run="paper:f")
    assert code_of(project) == {"a": ["paper/__init__.py"]}
    monkeypatch.delenv("TOKEN")
    assert project.repro("gate").code == 0
    (installed / "__init__.py").write_text("def f(): return {'x': 2}")
    assert project.repro("gate").code == 1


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


def test_a_lock_of_format_1_opens_whole(tmp_path):
    stored = Path(__file__).with_name("format-1.lock")
    lockfile.write_lock(tmp_path / "again", lockfile.read_lock(stored))
    assert json.loads((tmp_path / "again").read_bytes()) == json.loads(stored.read_bytes())
