"""`--changed` gives the verdicts of a fresh run."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from repro.harness.execute.runners.pool import Pool
from tests.modes import OBSERVED, modes
from tests.project import PYTHON, wait_until

STUDY = """
import glob, os, subprocess, sys
import helper

def number(path): return int(open(path).read())
def module(): return helper.K
def table(): return number("k.csv")
def declared(file): return number(file)
def child(): return int(subprocess.check_output([sys.executable, "-S", "master.py"]))
def variable(): return int(os.environ.get("K", 1))
def outside(path): return number(path)
def listed(path): return len(glob.glob(path + "*"))
def given(n): return n
"""
SPEC = """
expect: {{value: {{max: {most}}}}}
cases:
  - {{name: module, run: "study:module"}}
  - {{name: table, run: "study:table"}}
  - {{name: declared, run: "study:declared", data: {{file: d.txt}}}}
  - {{name: child, run: "study:child"}}
  - {{name: variable, run: "study:variable"}}
  - {{name: outside, run: "study:outside", params: {{path: {outside}}}}}
  - {{name: listed, run: "study:listed", params: {{path: {outside}}}}}
  - {{name: given, run: "study:given", params: {{n: {n}}}}}
"""
EDITS = {
    "helper.py": ("K = {}", "module"),
    "k.csv": ("{}", "table"),
    "references/d.txt": ("{}", "declared"),
    "sourced.txt": ("print({})", "child"),
}


@pytest.fixture
def suite(project, observer):
    (project.outside / "k").write_text("1")
    project.write("study.py", STUDY)
    project.write("master.py", "exec(open('sourced.txt').read())")
    for name, (text, _) in EDITS.items():
        project.write(name, text.format(1))
    write_spec(project)
    return project


def write_spec(project, most=1, n=1):
    project.case(
        SPEC.format(most=most, n=n, outside=json.dumps(str(project.outside / "k"))), run=""
    )


def edit_unseen(path, text):
    """Keep the size and the modification time."""
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def verdicts(project, *arguments):
    cases = project.cases("check", *arguments).values()
    return [(case["status"], case["checks"][0]["computed"]) for case in cases]


def test_nothing_is_run_if_nothing_changed_and_an_edit_to_a_band_is_judged_at_once(suite):
    assert "reused" not in suite.repro("check").text
    write_spec(suite, most=0)
    outcome = suite.repro("check", "--changed")
    assert (outcome.code, outcome.text.count("(reused)")) == (1, 8)
    assert "cases: 8 failed (8 reused)" in outcome.text
    assert not any(case["reused"] for case in suite.cases().values())


@pytest.mark.parametrize("file", EDITS)
def test_an_edit_that_keeps_size_and_time_is_noticed_and_named(suite, file):
    text, case = EDITS[file]
    time.sleep(0.03)
    suite.repro("check")
    edit_unseen(suite.root / file, text.format(2))
    said = "its data file" if case == "declared" else file
    assert suite.rerun()[case] == f"run again: {said} has changed"
    assert suite.rerun() == {}


def test_a_module_that_a_run_never_loaded_reruns_nothing(suite):
    suite.repro("check")
    suite.write("unrelated.py", "x = 1")
    assert suite.rerun() == {}


def test_a_variable_is_noticed_and_its_value_is_kept_nowhere(suite, monkeypatch):
    monkeypatch.setenv("K", "1")
    suite.repro("check")
    monkeypatch.setenv("K", "918273645")
    monkeypatch.setenv("SECRET", "hunter2hunter2")
    monkeypatch.setenv("OLDPWD", "elsewhere")
    found = suite.rerun()
    assert (sorted(found), found["variable"]) == (
        ["child", "variable"],
        "run again: the environment variable K has changed",
    )
    suite.repro("check", "--save=records")
    kept = [*Path(os.environ["REPRO_CACHE"]).glob("store*"), suite.root / "records"]
    assert not any(b"hunter2" in path.read_bytes() for path in kept)
    assert b"SECRET" not in kept[-1].read_bytes()


def test_an_outside_file_and_a_folder_s_listing_are_noticed(suite):
    suite.repro("check")
    (suite.outside / "k").write_text("2")
    assert list(suite.rerun()) == ["outside"]
    (suite.outside / "k2").touch()
    assert list(suite.rerun()) == ["listed"]


@pytest.mark.parametrize("version", ["1.17.2", "1.18.0"])
@pytest.mark.parametrize(
    "how", ["run: study:f", f"command: [{PYTHON}, -c, 'import solver; print(1)']"]
)
def test_an_upgrade_is_noticed(project, library, observer, monkeypatch, version, how):
    monkeypatch.setenv("PYTHONPATH", sys.path[0])
    project.case(f"{how}\nexpect: 1", run="")
    project.repro("check")
    library(version, 1.0)
    assert project.rerun() == {"a": f"run again: solver 1.17.1 -> {version}"}


WAITS = """
import contextlib, os, time
def f():
    k = int(open("k.csv").read())
    with contextlib.suppress(FileNotFoundError):  # It waits for as long as that folder is there.
        open(f"{OUTSIDE}/hold/started", "w").close()
        while os.path.exists(f"{OUTSIDE}/hold/started"): time.sleep(0.01)
    return k
if __name__ == "__main__": print(f())
"""


@pytest.mark.parametrize("how", ["run: study:f", f"command: [{PYTHON}, study.py]\ncwd: .."])
@pytest.mark.parametrize(("file", "is_undone"), [("k.csv", False), ("study.py", True)])
@modes("overlay", "copy", "unobserved-overlay")
def test_an_edit_during_the_run_is_noticed(project, how, file, is_undone):
    project.program("study.py", WAITS)
    project.write("k.csv", "1")
    project.case(f"{how}\nexpect: 1", run="")
    (hold := project.outside / "hold").mkdir()
    process = project.start("repro", "check", "--changed")
    wait_until((hold / "started").exists)
    original = (project.root / file).read_text()
    project.write(file, original + "0" if file == "k.csv" else original + "\nx = 1")
    shutil.rmtree(hold)
    process.communicate()
    if is_undone:
        project.write(file, original)
    assert file in project.rerun()["a"]


@OBSERVED
def test_a_file_that_a_command_makes_is_no_input(project):
    script = "import time; open('figure.png', 'w').write(str(time.time())); print(1)"
    project.case(f"command: [{PYTHON}, -I, -c, {json.dumps(script)}]\nexpect: 1", run="")
    assert [bool(project.rerun()) for _ in range(2)] == [True, False]
    project.write("references/figure.png", "edited")
    assert project.rerun() == {}


def test_an_error_is_not_kept_and_takes_the_last_record_with_it(project):
    project.write("study.py", "import os\ndef f(): return 1 / (not os.path.exists('.broken'))")
    project.case("expect: 1", run="study:f")
    project.repro("check")
    project.write(".broken", "")
    assert project.codes("check", "check --changed") == [1, 1]
    (project.root / ".broken").unlink()
    assert project.repro("check", "--changed").code == 0


@pytest.mark.parametrize("command", ["gate", "accept"])
def test_the_gate_never_reuses(suite, command):
    with pytest.raises(SystemExit):
        suite.repro(command, "--changed")


def test_a_killed_run_keeps_what_it_finished_and_two_at_once_do_no_harm(project):
    project.program("study.py", WAITS + "\ndef g(): return 1")
    project.write("k.csv", "1")
    project.case("expect: 1", "a", "study:g")
    project.case("expect: 1", "b", "study:f")
    (hold := project.outside / "hold").mkdir()
    process = project.start("repro", "check", "--jobs=1", "--save=.records")
    wait_until(
        lambda: (hold / "started").exists() and b'"run"' in (project.root / ".records").read_bytes()
    )
    process.kill()
    process.communicate()
    shutil.rmtree(hold)
    assert project.statuses("check", "--from", ".records") == {"a": "passed", "b": "error"}
    assert list(project.rerun()) == ["b"]
    project.write("k.csv", "1\n")
    processes = [project.start("repro", "check", "--changed") for _ in range(2)]
    assert [(each.communicate(), each.returncode)[1] for each in processes] == [0, 0]
    assert project.rerun() == {}


@pytest.mark.parametrize("damage", ["garbage", "no folder"])
def test_a_store_that_cannot_be_used_only_costs_time(suite, monkeypatch, damage):
    store = Path(os.environ["REPRO_CACHE"], "store.sqlite")
    store.write_text("garbage" * 1000)
    if damage == "no folder":
        monkeypatch.setenv("REPRO_CACHE", str(store / "inside"))
    assert [len(suite.rerun()) for _ in range(3)] == [8, 8, 0 if damage == "garbage" else 8]


def test_the_longest_runs_start_first(project):
    project.program(
        "study.py",
        "import time\ndef f(s):\n    print(s, file=open(OUTSIDE + '/order', 'a'))\n    time.sleep(s)\n    return 1",
    )
    project.case("matrix: {s: [0, 0.5]}\nexpect: 1", run="study:f")
    project.codes("check --jobs=1", "check --jobs=1")
    assert (project.outside / "order").read_text().split() == ["0", "0.5", "0.5", "0"]


def test_after_any_edits_and_interruptions_changed_gives_the_verdicts_of_a_fresh_run(
    suite, monkeypatch, tmp_path_factory
):
    values, call = st.integers(0, 2), Pool.__call__
    fresh_cache = str(tmp_path_factory.mktemp("fresh"))

    class Edits(RuleBasedStateMachine):
        @rule(file=st.sampled_from(sorted(EDITS)), value=values)
        def edit_a_file(self, file, value):
            edit_unseen(suite.root / file, EDITS[file][0].format(value))

        @rule(file=st.sampled_from(sorted(EDITS)))
        def break_a_file(self, file):
            suite.write(file, "(")

        @rule(value=values)
        def edit_the_outside_file(self, value):
            edit_unseen(suite.outside / "k", str(value))

        @rule(most=values, n=values)
        def edit_the_spec(self, most, n):
            write_spec(suite, most, n)

        @rule(value=st.none() | values)
        def set_the_variable(self, value):
            monkeypatch.setenv("K", str(value))
            if value is None:
                monkeypatch.delenv("K")

        @rule(after=st.integers(1, 4))
        def interrupt(self, after):
            def interrupted(pool, tasks):
                for count, replies in enumerate(call(pool, tasks), 1):
                    yield replies
                    if count == after:
                        raise KeyboardInterrupt

            with monkeypatch.context() as scoped:
                scoped.setattr(Pool, "__call__", interrupted)
                suite.repro("check", "--changed")

        @rule()
        def compare(self):
            reused = verdicts(suite, "--changed")
            with monkeypatch.context() as scoped:
                scoped.setenv("REPRO_CACHE", fresh_cache)
                assert reused == verdicts(suite)

        def teardown(self):
            self.compare()

    run_state_machine_as_test(Edits, settings=settings(max_examples=4, stateful_step_count=6))
