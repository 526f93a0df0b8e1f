"""A run never changes the user's folder, and never sees what another run wrote."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.modes import modes
from tests.project import NEEDS_SHELL, PYTHON, Project, is_gone, wait_until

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


def assert_green_and_unchanged(project, check):
    before = project.snapshot()
    outcome = check()
    assert outcome.code == 0, outcome.text
    assert project.snapshot() == before


@modes()
def test_no_kind_of_run_changes_the_folder(vandal):
    assert_green_and_unchanged(vandal, lambda: vandal.repro("check"))


def test_nor_does_any_in_this_process(vandal):
    assert_green_and_unchanged(vandal, lambda: vandal.repro("check", "--in-process"))


@pytest.mark.parametrize(
    ("mode", "options"), [("overlay", []), ("copy", ["-n2"])], indirect=["mode"], ids=str
)
def test_nor_does_any_under_pytest(vandal, mode, options):
    if options:
        pytest.importorskip("xdist")
    assert_green_and_unchanged(vandal, lambda: vandal.pytest(*options))


@modes("overlay", "unobserved-copy")
def test_nor_does_any_on_a_cluster(vandal, scheduler):
    assert_green_and_unchanged(vandal, lambda: vandal.repro("check", "--scheduler", scheduler))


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


@modes()
def test_paths_that_leave_the_project_can_be_read(inner):
    inner.write("../data/x", "1")
    inner.write("study.py", "def f(): return int(open('../data/x').read())")
    (inner.root / "linked").symlink_to("../data")
    inner.case("expect: 1", "function", "study:f")
    inner.shell("echo > made; cat ../data/x", name="relative")
    inner.shell("cd linked; cat x", name="link")
    assert inner.codes("check") == [0]


@modes("overlay", "copy", "unobserved-overlay")
def test_a_write_through_a_link_that_leaves_the_project_is_private(inner):
    shipped = inner.write("../scratch/n", "1")
    (inner.root / "results").symlink_to("../scratch")
    inner.shell("cat results/n; echo 2 > results/n; echo > results/new")
    assert inner.codes("check", "check") == [0, 0]
    assert (shipped.read_text(), os.listdir(shipped.parent)) == ("1", ["n"])


@modes("unobserved-copy")
def test_where_such_a_write_cannot_be_stopped_it_is_red(inner):
    inner.write("../scratch/n", "1")
    (inner.root / "results").symlink_to("../scratch")
    inner.shell("echo 22 > results/n; echo 1")
    outcome = inner.repro("check")
    assert (outcome.code, "results/n changed during the run" in outcome.text) == (1, True)


@modes("overlay", "copy")
def test_a_write_by_a_relative_path_that_leaves_the_project_is_private(inner):
    for name in ("tables/t", "log", "unrelated/large"):
        inner.write(f"../{name}", "1")
    script = "cat ../tables/t; echo 2 > ../tables/t; echo >> ../log; mkdir ../new; echo > ../new/x"
    inner.shell(f"set -e; {script}")
    inner.shell("echo 1 > ../r.json", "outputs: {r: ../r.json}\nexpect: {r: 1}", "b")
    inner.write("study.py", "def f(): return open('../log', 'w').write('2')")
    inner.case("expect: 1", "c", "study:f")
    above = Project(inner.root.parent, inner.capsys)
    assert_green_and_unchanged(above, lambda: inner.repro("check"))


@modes("overlay", "copy", "unobserved-overlay")
def test_a_run_may_rename_a_shipped_folder_and_a_temporary_file(project):
    project.write("old/x", "1")
    project.write("r.json", "7")
    project.write(
        "study.py",
        """
        import os, tempfile
        def folder():
            os.rename("old", "new")
            return int(open("new/x").read())
        def file():
            with tempfile.NamedTemporaryFile("w", delete=False) as draft:
                draft.write("1")
            os.replace(draft.name, "r.json")
            return int(open("r.json").read()) + os.path.exists(draft.name)
        """,
    )
    for name in ("file", "folder"):
        project.case("expect: 1", name, f"study:{name}")
    assert_green_and_unchanged(project, lambda: project.repro("check"))


@modes("overlay", "unobserved-overlay")
def test_an_overlay_serves_the_project_s_absolute_path(project):
    project.write("n", "1")
    project.shell(f"cat '{project.root}/n'; echo 2 > '{project.root}/n'")
    assert_green_and_unchanged(project, lambda: project.repro("check"))


@modes("copy")
@pytest.mark.parametrize(("use", "verb"), [("cat", "read"), ("echo 2 >", "change")])
def test_a_copy_s_run_that_reaches_the_original_is_stopped(project, use, verb):
    file = project.write("n", "1")
    project.shell(f"{use} '{file}' 2> /dev/null; [ {verb} = read ] || echo 1")
    outcome = project.repro("check")
    assert (outcome.code, f"tried to {verb} the original {file}" in outcome.text) == (1, True)
    assert file.read_text() == "1"


@modes("unobserved-copy")
def test_unobserved_python_is_stopped_there_too_and_a_program_is_red_afterwards(project):
    stopped, changed = project.write("m", "1"), project.write("n", "1")
    project.write("study.py", f"def f(): return open({str(stopped)!r}, 'w').write('2')")
    project.case("expect: 1", "function", "study:f")
    project.shell(f"echo 22 > '{changed}'; echo 1", name="program")
    cases = project.cases()
    assert f"tried to change the original {stopped}" in cases["function"]["message"]
    assert f"{changed} changed during the run" in cases["program"]["message"]
    assert stopped.read_text() == "1"


@modes("copy", "unobserved-copy")
def test_a_function_gets_a_copy_only_if_it_writes(project, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE")
    project.write("helper.py", "")
    project.write(
        "study.py",
        f"""
        import os
        import helper
        def reads(): return int(os.path.samefile(".", {str(project.root)!r}))
        def writes():
            open("x", "w")
            return reads()
        """,
    )
    project.case("expect: 1", "a", "study:reads")
    project.case("expect: 0", "b", "study:writes")
    assert_green_and_unchanged(project, lambda: project.repro("check"))


@modes("overlay", "unobserved-copy")
def test_in_place_runs_in_the_user_s_folder_and_says_so(project):
    project.write("count", "")
    project.shell("echo >> count; wc -l < count", "in_place: true\nexpect: {value: {max: 9}}")
    cases = [project.cases("check", "--changed")["a"] for _ in range(2)]
    assert [case["checks"][0]["computed"] for case in cases] == [1, 2]
    assert "it ran in the project's own folder" in " ".join(cases[0]["notes"])


def test_in_place_takes_no_old_output_for_a_new_one(project):
    keys = "in_place: true\nexpect: {{r: 1}}\noutputs: {{r: {}}}"
    scripts = {"stale": ":", "touched": "chmod 600 touched.json", "added": "echo >> added.json"}
    for name, script in scripts.items():
        project.write(f"{name}.json", "1")
        project.shell(script, keys.format(f"{name}.json"), name)
    project.write("old.log", "b 1\n")
    project.shell(
        "echo crashed >> old.log", keys.format("{file: old.log, pattern: 'b (.*)'}"), "log"
    )
    causes = {"added": "only added to it", "log": "nothing in it matches"}
    for name, case in project.cases().items():
        assert causes.get(name, "this run did not write it") in case["message"], name


def test_in_place_is_a_weakening(project):
    spec = project.shell("echo 1")
    project.repro("accept")
    project.edit(spec, "cwd:", "in_place: true\ncwd:")
    outcome = project.repro("gate")
    assert (outcome.code, "weaker" in outcome.text) == (1, True)


@modes("overlay", "copy", "unobserved-copy")
def test_the_cache_and_the_temporary_folder_may_lie_in_the_project(project, monkeypatch):
    (project.root / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(project.root / "tmp"))
    monkeypatch.setattr("tempfile.tempdir", None)
    monkeypatch.setenv("REPRO_CACHE", ".cache")
    project.write("s.sh", 't=$(mktemp); echo 1 > "$t"; cat "$t" > "$1"; rm "$t"; echo > made')
    keys = "cwd: ..\ncode: [s.sh]\noutputs: {r: '{out}/r.json'}\nexpect: {r: 1}"
    project.case(f"command: [sh, s.sh, '{{out}}/r.json']\n{keys}", run="")
    assert project.codes("check") == [0]
    assert project.rerun() == {}
    assert not (project.root / "made").exists()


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


@modes("copy")
def test_a_function_that_writes_at_once_is_started_again_in_a_copy(project):
    names = [f"f{n}" for n in range(20)]
    project.write(
        "study.py", "".join(f"def {f}(): return open('x', 'w').write('1')\n" for f in names)
    )
    project.case(f"expect: 1\ncases: {[{'name': f, 'run': f'study:{f}'} for f in names]}", run="")
    assert_green_and_unchanged(project, lambda: project.repro("check"))
