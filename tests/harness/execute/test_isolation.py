"""A case's verdict depends on no other case, and no process outlives its run."""

import os
import py_compile
import signal
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.modes import modes
from tests.project import PYTHON, is_gone, wait_until

MEDDLERS = """
import functools, json, math, os, sys, zlib

@functools.cache
def load(): return [1.0]

def observe(n):
    seen = [len(load()), os.environ.get("MEDDLED"), math.pi, hasattr(json, "meddled")]
    seen += [os.path.exists("study.py"), "decimal" in sys.modules, "numpy" in sys.modules]
    return {"x": zlib.crc32(str(seen).encode()) % 6000}

def cache(n): load().append(2); return observe(n)
def variable(n): os.environ["MEDDLED"] = "1"; return observe(n)
def library(n): math.pi = 3; json.meddled = True; return observe(n)
def folder(n): os.chdir("references"); return observe(n)
def module(n): __import__("decimal"); return observe(n)
def crash(n): os._exit(0)
"""
RUNS = [
    f"study:{name}"
    for name in ("observe", "cache", "variable", "library", "folder", "module", "crash")
]
RUNS += ["heavy:observe"]


@pytest.fixture(params=["fork", "spawn"])
def either_way(request, monkeypatch):
    if request.param == "spawn":
        monkeypatch.setattr("repro.harness.execute.worker.CAN_FORK", False)


def test_a_verdict_alone_equals_the_verdict_in_any_company_and_order(project):
    project.write("study.py", MEDDLERS)
    project.write("heavy.py", "import numpy\nfrom study import observe")

    def outcomes(runs, jobs):
        entries = (
            f"- {{name: c{n}, run: '{run}', params: {{n: {n}}}}}\n" for n, run in enumerate(runs)
        )
        project.case("expect: {x: {max: 3000}}\ncases:\n" + "".join(entries), run="")
        cases = project.cases("check", f"--jobs={jobs}").values()
        return [(case["status"], case["checks"][0]["computed"]) for case in cases]

    alone = {run: outcomes([run], 1)[0] for run in RUNS}
    assert len(set(alone.values())) == len(RUNS)

    @settings(max_examples=8)
    @given(st.lists(st.sampled_from(RUNS), min_size=2, max_size=12), st.integers(1, 3))
    def in_company(runs, jobs):
        assert outcomes(runs, jobs) == [alone[run] for run in runs]

    in_company()


def test_each_run_has_a_process_and_equal_runs_share_one(project, either_way):
    project.write("study.py", "import os\ndef f(n): return os.getpid()")
    entries = "".join(f"- {{name: c{n}, params: {{n: {n // 2}}}}}\n" for n in range(6))
    project.case("expect: {value: {min: 1}}\ncases:\n" + entries, run="study:f")
    pids = [case["checks"][0]["computed"] for case in project.cases("check", "--jobs=1").values()]
    assert (pids[::2], len(set(pids) - {os.getpid()})) == (pids[1::2], 3)


@pytest.mark.parametrize("where", ["--jobs=1", "--in-process"])
def test_two_papers_with_the_same_namespace_package(project, where):
    for paper, value in (("a", 1), ("b", 999)):
        project.write(f"references/{paper}/lib/calc.py", f"X = {value}")
        project.write(
            f"references/{paper}/paper.py", "from lib import calc\ndef f(): return calc.X"
        )
        project.case("expect: 1", f"{paper}/{paper}", "paper:f")
    assert project.statuses("check", where) == {"a": "passed", "b": "failed"}


def test_a_project_s_module_wins_over_one_that_the_worker_has_loaded(project):
    project.write("pickle.py", "def f(): return 1")
    project.case("expect: 1", run="pickle:f")
    assert project.repro("check").code == 0


def test_a_variable_that_the_code_sets_comes_before_the_library_that_it_imports(project):
    project.write(
        "study.py",
        "import os, sys\nos.environ['A'] = '1'\nX = int('numpy' in sys.modules)\nimport numpy\ndef f(): return X",
    )
    project.case("expect: 0", run="study:f")
    assert project.repro("check").code == 0


def test_a_library_with_a_thread_that_holds_a_lock_hangs_no_run(project):
    project.write(
        "study.py",
        """
        import queue, threading
        import polars
        asks, answers = queue.Queue(), queue.Queue()
        threading.Thread(target=lambda: answers.put(asks.get()), daemon=True).start()
        def f(n):
            asks.put(polars.Series(range(10**5)).sort().min() + 1)
            return answers.get()
        """,
    )
    project.case("matrix: {n: [1, 2]}\ntimeout: 60\nexpect: 1", run="study:f")
    assert project.repro("check", "--jobs=1").code == 0


@modes("overlay", "unobserved-copy")
@pytest.mark.parametrize("how", ["run: study:f", f"command: [{PYTHON}, -m, main]\ncwd: .."])
def test_an_edit_that_keeps_size_and_time_is_not_hidden_by_bytecode(project, how):
    source = project.write("study.py", "def f(): return 1")
    project.write("main.py", "import study; print(study.f())")
    project.case(f"{how}\nexpect: 1", run="")
    py_compile.compile(source, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    before = source.stat()
    project.edit("study.py", "1", "9")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    files = project.snapshot()
    assert "computed 9" in project.repro("check").text
    assert project.snapshot() == files


@modes("overlay", "copy")
@pytest.mark.parametrize(
    "how", ["run: paper:f", f"command: [{PYTHON}, -c, 'import paper; print(paper.f())']"]
)
@pytest.mark.parametrize("folder", ["src/paper", "paper"])
def test_the_checkout_is_run_and_not_an_installed_copy(
    project, tmp_path_factory, monkeypatch, how, folder
):
    site = tmp_path_factory.mktemp("site")
    (site / "paper.py").write_text("def f(): return 1")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    project.write(f"{folder}/__init__.py", "def f(): return 9")
    project.case(f"{how}\nexpect: 1", run="")
    assert "computed 9" in project.repro("check").text


LEAVES_CHILDREN = """
import os, subprocess, sys, time
def f(then):
    sleeper = [sys.executable, "-c", "import time; time.sleep(100)"]
    pids = [os.getpid(), subprocess.Popen(sleeper).pid]
    if then != "plain":
        pids.append(subprocess.Popen(sleeper, start_new_session=True).pid)
    os.chdir(OUTSIDE)
    print(*pids, file=open("pids.tmp", "w"), flush=True)
    os.rename("pids.tmp", "pids")
    return sum(range(10**11)) if then == "spin" else 1
"""


def none_is_left(project):
    wait_until(lambda: all(map(is_gone, (project.outside / "pids").read_text().split())))


@pytest.mark.parametrize(("then", "code"), [("plain", 0), ("spin", 1)])
def test_a_run_s_children_end_with_it(project, either_way, then, code):
    project.program("study.py", LEAVES_CHILDREN)
    project.case(
        f"params: {{then: {then}}}\ntimeout: {1 if code else 60}\nexpect: 1", run="study:f"
    )
    assert project.repro("check").code == code
    none_is_left(project)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_a_child_that_left_the_session_ends_too(project):
    project.program("study.py", LEAVES_CHILDREN)
    project.case("params: {then: return}\nexpect: 1", run="study:f")
    assert project.repro("check").code == 0
    none_is_left(project)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("kill", ["SIGKILL", "SIGTERM"])
def test_no_worker_outlives_a_killed_parent_even_inside_a_long_native_call(project, kill):
    project.program("study.py", LEAVES_CHILDREN)
    project.case("params: {then: spin}\nexpect: 1", run="study:f")
    process = project.start("repro", "check")
    wait_until((project.outside / "pids").exists)
    process.send_signal(getattr(signal, kill))
    process.communicate()
    none_is_left(project)


def test_a_lost_worker_fails_its_own_case_alone(project, either_way):
    project.write(
        "study.py",
        "import os, time\ndef f(n):\n    if n == 1:\n        os.kill(os.getppid(), 9)\n        time.sleep(100)\n    return 1",
    )
    entries = "".join(f"- {{name: c{n}, params: {{n: {n}}}}}\n" for n in range(3))
    project.case("expect: 1\ncases:\n" + entries, run="study:f")
    assert list(project.statuses("check", "--jobs=1").values()) == ["passed", "error", "passed"]


def test_the_timeout_is_for_each_replicate_of_a_block(project):
    project.write(
        "study.py",
        "import time\ndef f(rng):\n    time.sleep(0.7 * (rng.bit_generator.seed_seq.spawn_key[0] < 3))\n    return rng.random()",
    )
    project.case("replicates: 36\ntimeout: 1.9\nexpect: {value: {min: 0}}", run="study:f")
    assert project.repro("check").code == 0
