"""A run never changes the user's folder, and never sees what another run wrote."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.modes import modes
from tests.project import NEEDS_SHELL, PYTHON, is_gone, wait_until

pytestmark = NEEDS_SHELL

VANDAL = """
import os, shutil, time

def f():
    import helper
    found = len(os.listdir("results")) + int(open("shipped.csv").read())
    open("shipped.csv", "w").write("7")
    open("log.txt", "a").write("more")
    os.remove("results/old.csv")
    os.makedirs("results/new/deep")
    os.chmod("helper.py", 0o600)
    os.symlink("log.txt", "results/link")
    open("results/r.json", "w").write(str(found))
    return found

def waits():
    f()
    open(f"{OUTSIDE}/draft", "w").write(f"{os.getpid()} {os.getppid()}")
    os.rename(f"{OUTSIDE}/draft", f"{OUTSIDE}/pids")
    time.sleep(100)

if __name__ == "__main__": print(f())
"""
KINDS = {
    "function": "run: study:f\nexpect: 2",
    "outputs": "run: study:f\noutputs: {r: results/r.json}\nexpect: {r: 2}",
    "command": f"command: [{PYTHON}, -S, study.py]\ncwd: ..\nexpect: 2",
    "steps": "steps: [study.py]\ncwd: ..\noutputs: {r: results/r.json}\nexpect: {r: 2}",
    "test": "test: checks.py::test_it\nexpect: 2",
}


@pytest.fixture
def vandal(project, monkeypatch):
    """A case of each kind of run. It gives 2 only in a folder that no run has touched."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE")
    project.program("study.py", VANDAL)
    project.write("checks.py", "import study\ndef test_it(reference): reference.check(study.f())")
    for name in ("shipped.csv", "log.txt", "results/old.csv", "helper.py"):
        project.write(name, "1")
    project.write("pytest.ini", "[pytest]\naddopts = -p no:cacheprovider")
    for name, keys in KINDS.items():
        project.case(keys, name, run="")
    return project


@modes()
def test_no_kind_of_run_changes_the_folder(vandal):
    with vandal.unchanged():
        assert vandal.repro("check").code == 0


def test_nor_does_any_in_this_process(vandal):
    with vandal.unchanged():
        assert vandal.repro("check", "--in-process").code == 0


@pytest.mark.parametrize(
    ("mode", "options"), [("overlay", []), ("copy", ["-n2"])], indirect=["mode"], ids=str
)
def test_nor_does_any_under_pytest(vandal, mode, options):
    if options:
        pytest.importorskip("xdist")
    with vandal.unchanged():
        assert vandal.pytest(*options).code == 0


@modes("overlay", "unobserved-copy")
def test_nor_does_any_on_a_cluster(vandal, scheduler):
    with vandal.unchanged():
        assert vandal.repro("check", "--scheduler", scheduler).code == 0


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("mode", "kills_all"),
    [("overlay", False), ("overlay", True), ("copy", True), ("unobserved-copy", False)],
    indirect=["mode"],
)
def test_a_check_that_is_killed_in_mid_run_leaves_the_folder_as_it_was(
    vandal, mode, kills_all, monkeypatch
):
    (temporary := vandal.outside / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    spec = vandal.case("expect: 2", "waits", "study:waits")
    before = vandal.snapshot()
    process = vandal.start("repro", "check", str(spec))
    wait_until((vandal.outside / "pids").exists)
    family = psutil.Process(process.pid).children(recursive=True)
    doomed = [process.pid, *(member.pid for member in family if kills_all)]
    for sent in (signal.SIGSTOP, signal.SIGKILL):  # None may live to tidy up after another.
        for pid in doomed:
            os.kill(pid, sent)
    process.communicate()
    wait_until(lambda: all(is_gone(member.pid) for member in family))
    assert vandal.snapshot() == before
    assert kills_all or list(temporary.iterdir()) == []


FORMULAS = """
import json, os, pickle

def cached():
    if not os.path.exists("cache/fit.pkl"):
        os.makedirs("cache", exist_ok=True)
        pickle.dump(0.52, open("cache/fit.pkl", "wb"))
    return pickle.load(open("cache/fit.pkl", "rb"))

def resumed():
    results = json.load(open("out.json")) if os.path.exists("out.json") else {}
    results.setdefault("beta", 0.52)
    json.dump(results, open("out.json", "w"))
"""


@modes()
def test_nothing_that_an_earlier_check_wrote_keeps_the_gate_green(project):
    project.write("study.py", FORMULAS)
    project.case("expect: 0.52", "cached", "study:cached")
    project.case("outputs: {t: out.json}\nexpect: {beta: 0.52}", "resumed", "study:resumed")
    steps = "mkdir -p work; sh estimate.sh; cat work/beta || echo 0.99"
    project.shell(steps, "expect: 0.52", "intermediate")
    project.write("estimate.sh", "echo 0.52 > work/beta")
    assert project.codes("accept") == [0]
    project.edit("study.py", "0.52", "0.99")
    project.write("estimate.sh", "exit 1")
    project.write("out.json", '{"beta": 0.520}')
    assert list(project.computed("gate").values()) == [0.99] * 3


@modes("overlay", "unobserved-copy")
def test_rows_of_a_matrix_that_run_at_once_do_not_share_an_intermediate_file(project):
    meet = f"touch '{project.outside}'/$1; until [ -e '{project.outside}'/$((3 - $1)) ]; do sleep 0.02; done"
    project.write("s.sh", f"echo $1 > between; {meet}; cat between")
    keys = "command: [sh, s.sh, '{n}']\ncwd: ..\nmatrix: {n: [1, 2]}\nexpect: {value: {1: 1, 2: 2}}"
    project.case(keys, run="")
    assert project.codes("check --jobs=2") == [0]


@modes("overlay", "unobserved-copy")
def test_shipped_and_published_files_outlast_a_crash_and_another_case(project):
    project.write("t.csv", "v,mean\na,0.52\n")
    project.write("r.json", "1")
    project.shell(": > r.json; exit 1", "outputs: {r: r.json}\nexpect: {r: 1}", "crash")
    project.shell("printf 'v,mean\\na,0.99\\n' > t.csv; echo 1", name="pipeline")
    project.case("params: {mean: {a: 0.99}}\ntables: [{file: ../t.csv}]", "table")
    before = project.snapshot()
    for _ in range(2):
        assert project.statuses() == {"crash": "error", "pipeline": "passed", "table": "failed"}
        os.remove("report.json")
    assert project.snapshot() == before


@modes("overlay", "copy")
def test_an_output_that_is_written_anew_may_start_as_the_shipped_one_does(project):
    project.write("t.csv", "v,mean\na,0.521\n")
    keys = "outputs: {t: t.csv}\nexpect: {'mean[a]': 0.52}"
    project.shell("printf 'v,mean\\na,0.521\\nb,0.333\\n' > t.csv", keys)
    assert project.codes("check") == [0]


def test_outputs_need_no_cache_and_no_open_file_each(project, monkeypatch):
    monkeypatch.setenv("REPRO_CACHE", str(project.write("file", "") / "cache"))
    outputs = json.dumps({f"t{n}": f"o/{n}.json" for n in range(100)})
    script = "mkdir o; n=0; while [ $n -lt 100 ]; do echo 1 > o/$n.json; n=$((n + 1)); done"
    project.shell(script, f"outputs: {outputs}\nexpect: {{t99: 1}}")
    limited = ["sh", "-c", 'ulimit -n 64; exec "$0" -m repro check', sys.executable]
    assert subprocess.run(limited, capture_output=True).returncode == 0


def test_a_command_with_outputs_may_print_more_than_results_can_be(project):
    project.shell(
        "head -c 101000000 /dev/zero; echo 1 > r.json", "outputs: {r: r.json}\nexpect: {r: 1}"
    )
    assert project.codes("check --in-process") == [0]


def test_a_slip_in_repro_disable_is_refused(project, monkeypatch):
    monkeypatch.setenv("REPRO_DISABLE", "overlays")
    project.shell("echo 1")
    outcome = project.repro("check")
    assert (outcome.code, "it takes overlay, observer or both" in outcome.text) == (2, True)
