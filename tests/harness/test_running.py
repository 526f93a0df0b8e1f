import hashlib
import json
import sys
import time
from xml.etree import ElementTree

import pytest

from repro.harness import digests, limits

READER = "def f(file): return {'x': float(file.read_text())}"


def computed(cases):
    return {name: case["checks"][0]["computed"] for name, case in cases.items()}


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
    assert computed(project.cases("check", where)) == {"a": 0, "b": 1, "c": 0, "d": 3}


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


def command(project, script, body="expect: {x: 1}", arguments=()):
    project.write("references/script.py", script)
    project.case(
        f"command: {json.dumps([sys.executable, 'script.py', *arguments])}\n{body}", run=""
    )
    return project.repro("check")


def test_a_command_gets_its_inputs_and_no_shell(project):
    project.write("references/x.txt", "3")
    script = """
        import json, os, sys
        given = json.loads(os.environ["REPRO_INPUT"])
        assert sys.argv[1:] == ["--n=2", given["file"], "$HOME; {other}"]
        print("a note", file=sys.stderr)
        print(json.dumps({"x": {"a": given["n"] * int(open(given["file"]).read())}}))
    """
    body = "params: {n: 2}\ndata: {file: x.txt}\nexpect:\n  x[a]: 6"
    assert command(project, script, body, ["--n={n}", "{file}", "$HOME; {other}"]).code == 0


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("print('{\"x\": 1}'); exit(3)", "exited with code 3"),
        ("pass", "it printed nothing"),
        ("print('loading'); print('{\"x\": 1}')", "one JSON object and nothing else"),
        ("print('[1]')", "no result with this name"),
        ('print(\'{"x": 2, "x": 1}\')', "two results have the name 'x'"),
        ("print('{\"x\": NaN}')", "the result is NaN"),
        ("print('{\"x\": true}')", "the bool True"),
    ],
)
def test_a_command_s_faults(project, script, cause):
    outcome = command(project, script)
    assert outcome.code == 1
    assert cause in outcome.text


def test_a_command_that_hangs_or_is_missing(project):
    assert (
        "timed out"
        in command(project, "import time; time.sleep(100)", "expect: {x: 1}\ntimeout: 0.3").text
    )
    project.case("command: [no-such-program]\nexpect: {x: 1}", run="")
    assert "cannot start 'no-such-program'" in project.repro("check").text


def test_data_is_looked_up_in_order(project, monkeypatch):
    project.write("study.py", READER)
    project.case("data: {file: d/x.txt}\nexpect: {x: {min: 0}}", run="study:f")
    files = [
        project.write(f"{folder}/d/x.txt", str(n))
        for n, folder in enumerate(["one", "two", "env", "references"])
    ]
    monkeypatch.setenv("REPRO_DATA", "env")
    for n, file in enumerate(files):
        assert computed(project.cases("check", "--data-dir=one", "--data-dir=two")) == {"a": n}
        file.unlink()
    assert project.cases()["a"]["status"] == "error"


def test_a_misspelt_data_folder_is_not_mere_unavailability(project):
    project.case("tier: restricted\ndata: {file: x.txt}\nexpect: {x: 1}")
    outcome = project.repro("check", "--data-dir=dta")
    assert outcome.code == 2
    assert "dta does not exist" in outcome.text


def test_other_content_than_the_pinned_is_an_error_in_any_tier(project):
    project.write("study.py", READER)
    digest = hashlib.sha256(b"1.0").hexdigest().upper()
    project.case(
        f"tier: restricted\ndata: {{file: {{path: x.txt, sha256: {digest}}}}}\nexpect: {{x: 1}}",
        run="study:f",
    )
    project.write("references/x.txt", "1.0")
    assert project.cases()["a"]["status"] == "passed"
    project.write("references/x.txt", "1.")
    case = project.cases()["a"]
    assert case["status"] == "error"
    assert "x.txt is changed or truncated" in case["message"]


def test_a_folder_s_vintage_follows_its_files(project):
    project.write("study.py", "def f(folder): return {'x': 1}")
    project.case("data: {folder: d}\nexpect: {x: 1}", run="study:f")
    vintages = set()
    for content in "121":
        project.write("references/d/inner/x.txt", content)
        vintages.add(project.cases()["a"]["data_vintage"])
    assert len(vintages) == 2


def test_data_is_found_in_another_letter_case_if_only_one_file_fits(project):
    project.write("study.py", READER)
    project.case("data: {file: French/x.csv}\nexpect: {x: 1}", run="study:f")
    project.write("references/french/X.CSV", "1")
    assert project.repro("check").code == 0
    project.write("references/french/X.csv", "1")
    if len(list((project.root / "references/french").iterdir())) == 2:
        assert "fits both" in project.repro("check").text


def test_data_is_hashed_once_and_not_at_all_for_a_case_that_cannot_run(project, monkeypatch):
    hashed, real = [], digests._hash
    monkeypatch.setattr(digests, "_hash", lambda path: hashed.append(path) or real(path))
    project.write("study.py", READER)
    data = str(project.write("references/x.txt", "1"))
    project.case("tier: restricted\nenv: [KEY]\ndata: {file: x.txt}\nexpect: {x: 1}", run="study:f")
    time.sleep(0.05)
    assert (project.repro("check").code, hashed) == (1, [])
    monkeypatch.setenv("KEY", "1")
    assert project.codes("check", "check", "accept") == [0, 0, 0]
    assert hashed.count(data) == 1


def test_a_run_that_prints_without_end_is_stopped(project, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_BYTES", 100_000)
    project.write("study.py", "def f():\n    while True: print('x' * 1000)")
    project.case("expect: {x: 1}", run="study:f")
    outcome = project.repro("check")
    assert "printed over the limit of 100,000 bytes" in outcome.text
    assert len(outcome.text) < 2 * limits.OUTPUT_KEPT


def test_a_command_that_prints_without_end_is_stopped(project):
    outcome = command(project, "while True: print('x' * 10**6)")
    assert "the command printed over the limit of 100,000,000 bytes" in outcome.text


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
