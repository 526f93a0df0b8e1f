"""`--changed` gives the verdicts of a fresh run."""

import json
import os
import time
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from repro.harness import limits
from repro.harness.cache import Store
from repro.harness.execute.runners.pool import Pool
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
def suite(project, tmp_path_factory):
    project.outside = tmp_path_factory.mktemp("outside") / "k"
    project.outside.write_text("1")
    project.write("study.py", STUDY)
    project.write("master.py", "exec(open('sourced.txt').read())")
    for name, (text, _) in EDITS.items():
        project.write(name, text.format(1))
    write_spec(project)
    return project


def write_spec(project, most=1, n=1):
    project.case(SPEC.format(most=most, n=n, outside=json.dumps(str(project.outside))), run="")


def edit_unseen(path, text):
    """Keep the size and the modification time."""
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def rerun(project):
    cases = project.cases("check", "--changed")
    return {name: " ".join(case["notes"]) for name, case in cases.items() if not case["reused"]}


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
    assert rerun(suite)[case] == f"run again: {said} has changed"
    assert rerun(suite) == {}


def test_a_module_that_a_run_never_loaded_reruns_only_those_with_children(suite):
    suite.repro("check")
    suite.write("unrelated.py", "x = 1")
    assert list(rerun(suite)) == ["child"]


def test_a_variable_is_noticed_and_its_value_is_kept_nowhere(suite, monkeypatch):
    monkeypatch.setenv("K", "1")
    suite.repro("check")
    monkeypatch.setenv("K", "918273645")
    monkeypatch.setenv("SECRET", "hunter2hunter2")
    monkeypatch.setenv("OLDPWD", "elsewhere")
    found = rerun(suite)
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
    suite.outside.write_text("2")
    assert list(rerun(suite)) == ["outside", "listed"]  # A parameter names the folder.
    suite.outside.with_name("k2").touch()
    assert list(rerun(suite)) == ["listed"]


@pytest.mark.parametrize("version", ["1.17.2", "1.18.0"])
@pytest.mark.parametrize("how", ["run: study:f", f"command: [{PYTHON}, -c, print(1)]"])
def test_an_upgrade_is_noticed(project, library, version, how):
    project.case(f"{how}\nexpect: 1", run="")
    project.repro("check")
    library(version, 1.0)
    assert rerun(project) == {"a": f"run again: solver 1.17.1 -> {version}"}


WAITS = """
import os, time
def f():
    k = int(open("k.csv").read())
    open(".started", "w").close()
    while not os.path.exists(".go"): time.sleep(0.01)
    return k
if __name__ == "__main__": print(f())
"""


@pytest.mark.parametrize("how", ["run: study:f", f"command: [{PYTHON}, study.py]\ncwd: .."])
@pytest.mark.parametrize("file", ["k.csv", "study.py"])
@pytest.mark.parametrize("is_undone", [False, True])
def test_an_edit_during_the_run_is_noticed(project, how, file, is_undone):
    project.write("study.py", WAITS)
    project.write("k.csv", "1")
    project.case(f"{how}\nexpect: 1", run="")
    process = project.start("repro", "check", "--changed")
    wait_until((project.root / ".started").exists)
    original = (project.root / file).read_text()
    project.write(file, original + "0" if file == "k.csv" else original + "\nx = 1")
    project.write(".go", "")
    process.communicate()
    if is_undone:
        project.write(file, original)
    assert file in rerun(project)["a"]


def test_a_file_that_a_command_keeps_making_is_its_own(project):
    script = "import time; open('figure.png', 'w').write(str(time.time())); print(1)"
    project.case(f"command: [{PYTHON}, -c, {json.dumps(script)}]\nexpect: 1", run="")
    assert [bool(rerun(project)) for _ in range(3)] == [True, True, False]
    project.write("references/figure.png", "edited")
    assert rerun(project)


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
    project.write("study.py", WAITS + "\ndef g(): return 1")
    project.write("k.csv", "1")
    project.case("expect: 1", "a", "study:g")
    project.case("expect: 1", "b", "study:f")
    process = project.start("repro", "check", "--jobs=1", "--save=.records")
    wait_until(
        lambda: (
            (project.root / ".started").exists()
            and b'"run"' in (project.root / ".records").read_bytes()
        )
    )
    process.kill()
    process.communicate()
    project.write(".go", "")
    assert project.statuses("check", "--from", ".records") == {"a": "passed", "b": "error"}
    assert list(rerun(project)) == ["b"]
    project.write("k.csv", "1\n")
    processes = [project.start("repro", "check", "--changed") for _ in range(2)]
    assert [(each.communicate(), each.returncode)[1] for each in processes] == [0, 0]
    assert rerun(project) == {}


@pytest.mark.parametrize("damage", ["garbage", "no folder"])
def test_a_store_that_cannot_be_used_only_costs_time(suite, monkeypatch, damage):
    store = Path(os.environ["REPRO_CACHE"], "store.sqlite")
    store.write_text("garbage" * 1000)
    if damage == "no folder":
        monkeypatch.setenv("REPRO_CACHE", str(store / "inside"))
    assert [len(rerun(suite)) for _ in range(3)] == [8, 8, 0 if damage == "garbage" else 8]


def test_the_store_drops_its_oldest_entries_past_its_limit(project, monkeypatch):
    monkeypatch.setattr(limits, "STORE_BYTES", 200_000)
    store = Store()
    for number in range(100):
        store.put("kind", {str(number): "x" * 10_000})
    assert list(store.get("kind", ["0", "99"])) == ["99"]
    store.close()
    assert Path(os.environ["REPRO_CACHE"], "store.sqlite").stat().st_size <= 200_000


def test_the_longest_runs_start_first(project):
    project.write(
        "study.py",
        "import time\ndef f(s):\n    print(s, file=open('.order', 'a'))\n    time.sleep(s)\n    return 1",
    )
    project.case("matrix: {s: [0, 0.5]}\nexpect: 1", run="study:f")
    project.codes("check --jobs=1", "check --jobs=1")
    assert (project.root / ".order").read_text().split() == ["0", "0.5", "0.5", "0"]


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
            edit_unseen(suite.outside, str(value))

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

    run_state_machine_as_test(Edits, settings=settings(max_examples=8, stateful_step_count=8))
