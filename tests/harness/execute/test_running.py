import json
from xml.etree import ElementTree

import pytest

from repro.harness import limits


def test_a_crash_in_a_batch_fails_that_case_alone(project):
    project.write("study.py", "import os\ndef f(n): return {'x': 1} if n % 97 else os._exit(0)")
    entries = "".join(f"- {{name: c{n}, params: {{n: {n}}}}}\n" for n in range(300))
    project.case("expect: {x: 1}\ncases:\n" + entries, run="study:f")
    red = [name for name, case in project.cases().items() if case["status"] != "passed"]
    assert red == ["c0", "c97", "c194", "c291"]


@pytest.mark.parametrize("where", ["--jobs=1", "--in-process"])
def test_each_folder_gets_its_own_modules(project, where):
    project.write("shared.py", "import value\ndef f(): return {'x': value.X}")
    project.write("value.py", "X = 0")
    for n, folder in enumerate("abcd"):
        if n % 2:
            project.write(f"references/{folder}/value.py", f"X = {n}")
        project.case("expect: {x: {min: 0}}", f"{folder}/{folder}", "shared:f")
    assert project.computed("check", where) == {"a": 0, "b": 1, "c": 0, "d": 3}


def test_one_case_cannot_change_the_next_one_s_parameters_or_folder(project):
    project.write(
        "study.py",
        """
        import os
        def f(items):
            items.append(os.path.getsize("study.py"))
            os.chdir("references")
            return {"x": len(items)}
        """,
    )
    entries = "".join(f"- name: c{n}\n" for n in range(50))
    project.case("params: {items: []}\nexpect: {x: 1}\ncases:\n" + entries, run="study:f")
    assert project.repro("check", "--jobs=1").code == 0


def test_the_working_folder_does_not_matter(project, monkeypatch, tmp_path_factory):
    project.case("params: {x: 1}\nexpect: {x: 1}", "deep/a")
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert project.repro("check", project.root / "references/deep/a.yaml").code == 0


def test_output_is_shown_only_for_the_case_that_failed(project):
    project.write(
        "study.py", "import os\ndef f(x):\n    os.write(1, b'said %d' % x)\n    return {'x': x}"
    )
    for x in (1, 2):
        project.case(f"params: {{x: {x}}}\nexpect: {{x: 1}}", f"c{x}", "study:f")
    text = project.repro("check", "--jobs=1").text
    assert "| said 2" in text
    assert "said 1" not in text


def test_a_case_may_use_processes_and_cannot_wait_for_input(project):
    project.write(
        "study.py",
        """
        import sys
        from concurrent.futures import ProcessPoolExecutor
        def f():
            with ProcessPoolExecutor(1) as pool:
                return {"x": pool.submit(abs, -1).result() + len(sys.stdin.read())}
        """,
    )
    project.case("expect: {x: 1}\ntimeout: 60", run="study:f")
    assert project.repro("check").code == 0


def test_a_run_that_prints_without_end_is_stopped(project, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_BYTES", 100_000)
    project.write("study.py", "def f():\n    while True: print('x' * 1000)")
    project.case("expect: {x: 1}", run="study:f")
    outcome = project.repro("check")
    assert "printed over the limit of 100,000 bytes" in outcome.text
    assert len(outcome.text) < 2 * limits.OUTPUT_KEPT


@pytest.mark.parametrize(("stated", "wanted"), [(None, 4), ("3", 3)])
def test_workers_share_the_cores_unless_the_user_says_otherwise(
    project, monkeypatch, stated, wanted
):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    if stated:
        monkeypatch.setenv("OMP_NUM_THREADS", stated)
    monkeypatch.setattr("repro.harness.execute.runners.pool.cores", lambda: 8)
    project.write("study.py", "import os\ndef f(n): return int(os.environ['OMP_NUM_THREADS'])")
    project.case(f"matrix: {{n: [1, 2]}}\nexpect: {wanted}", run="study:f")
    assert project.repro("check", "--jobs=2").code == 0


def test_a_slow_case_gets_a_line_in_the_log_and_its_true_time_in_reports(project):
    project.write("study.py", "import time\ndef f(s):\n    time.sleep(s)\n    return 1")
    project.case("expect: 1\nparams: {s: 1.1}", "a", "study:f")
    project.case("expect: 1\nparams: {s: 1.0}", "b", "study:f")
    outcome = project.repro("check", "-k", "a", "--json=r.json")
    assert [line.split(": ")[1] for line in outcome.log] == ["a, passed\n"]
    assert json.loads((project.root / "r.json").read_text())["cases"][0]["seconds"] >= 1.1
    project.junit("--repro-jobs=2")
    items = ElementTree.parse(project.root / "junit.xml").iter("testcase")
    assert [float(item.get("time")) >= 1 for item in items] == [True, True]
