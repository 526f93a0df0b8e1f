"""What carries an unavailable case over, and what ends that."""

import json
import shutil

import pytest

from tests.project import PYTHON

A, DATA = "references/a.yaml", "--data-dir=data"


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
    return {
        name: sorted(case["code"])
        for name, case in json.loads(project.lock)["cases"].items()
        if case
    }


def test_the_lock_names_the_code_that_each_run_loaded_by_any_means(project):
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


def test_a_package_installed_elsewhere_is_evidence_too(project, tmp_path_factory, monkeypatch):
    installed = tmp_path_factory.mktemp("site") / "paper"
    installed.mkdir()
    (installed / "__init__.py").write_text("def f(): return {'x': 1}")
    monkeypatch.syspath_prepend(installed.parent)
    monkeypatch.setenv("TOKEN", "1")
    project.case("tier: restricted\nenv: [TOKEN]\nexpect: {x: 1}", run="paper:f")
    assert code_of(project) == {"a": ["paper/__init__.py"]}
    monkeypatch.delenv("TOKEN")
    assert project.repro("gate").code == 0
    (installed / "__init__.py").write_text("def f(): return {'x': 2}")
    assert project.repro("gate").code == 1


FUNCTION = """
import sqlite3, subprocess, sys
def opens(): return float(open("k.txt").read())
def native(): return sqlite3.connect(":memory:").execute("select 1").fetchone()[0]
def child(): return float(subprocess.check_output([sys.executable, "master.py"]))
def pooled():
    import multiprocessing
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(abs, [1])
def optional():
    try: import override
    except ImportError: return 1
"""
FILES = {
    "study.py": FUNCTION,
    "master.py": "import helper; print(helper.K)",
    "helper.py": "K = 1\n",
    "k.txt": "1",
    "query.sql": "select 1",
    "README.md": "Words.",
    "paper.tex": "Words.",
    ".hidden": "",
}
COMMAND = f"command: [{PYTHON}, master.py]\ncwd: .."


@pytest.fixture
def carried(project, monkeypatch):
    """Accepts a case where its credential is, and gives a function that gates it elsewhere."""

    def accept(keys):
        for name, text in FILES.items():
            project.write(name, text)
        project.case(f"{keys}\ntier: restricted\nenv: [TOKEN]\nexpect: 1", run="")
        with monkeypatch.context() as scoped:
            scoped.setenv("TOKEN", "a secret value")
            assert project.repro("accept").code == 0
        assert b"secret" not in project.lock
        assert project.repro("gate").code == 0

    return accept


@pytest.mark.parametrize(
    ("disabled", "keys", "ending", "harmless"),
    [
        ("", "run: study:opens", ["k.txt", "references/study.py"], ["helper.py", "new.csv", ".hidden"]),
        ("", "run: study:optional", ["override.py"], ["k.txt"]),
        ("", "run: study:child", ["helper.py"], ["query.sql"]),
        ("", COMMAND, ["helper.py"], ["query.sql", "README.md"]),
        ("observer", "run: study:native", ["query.sql", "new.csv", ".hidden"], []),
        ("observer", "run: study:pooled", ["helper.py"], []),
        ("observer", COMMAND + "\ncode: ['*.py']", ["helper.py"], ["query.sql"]),
        ("observer", "run: study:opens\ncode: []", ["k.txt"], ["query.sql"]),
    ],
)  # fmt: skip
def test_a_file_counts_unless_the_run_was_seen_not_to_read_it(
    project, carried, monkeypatch, disabled, keys, ending, harmless
):
    monkeypatch.setenv("REPRO_DISABLE", disabled)
    carried(keys)
    if harmless and not disabled and b'"unobserved"' in project.lock:
        pytest.skip("this system cannot observe reads")
    for file in harmless:
        project.write(file, "K = 2")
    assert project.repro("gate").code == 0
    for file in ending:
        project.write(file, "K = 2")
        outcome = project.repro("gate")
        assert (outcome.code, f"and {file} " in outcome.text) == (1, True)


def test_a_file_that_is_gone_ends_the_evidence(project, carried):
    carried("run: study:opens")
    (project.root / "k.txt").unlink()
    assert "k.txt is gone" in project.repro("gate").text


def test_a_file_that_one_row_reads_counts_though_another_only_looks_it_up(project, carried):
    project.write(
        "rows.py",
        "import os\ndef f(n): return int(open('k.txt').read() if n == 1 else os.path.exists('k.txt'))",
    )
    carried("run: rows:f\nmatrix: {n: [1, 2]}")
    project.write("k.txt", "2")
    assert "k.txt has changed" in project.repro("gate").text


def test_comments_blank_lines_reports_and_other_specs_change_nothing(project, carried):
    carried(COMMAND)
    project.write("helper.py", "# The constant.\n\nK = 1  # See the paper.\n\n")
    project.write("references/table.txt", "row, value\na, 1")
    project.case("params: {value: {a: 1}}\ntables: [{file: table.txt}]", "b", "builtins:dict")
    reports = ["--json=r.json", "--html=r.html", "--markdown=r.txt", "--save=records"]
    assert project.repro("check", *reports).code == 0
    assert project.codes("accept", "gate") == [0, 0]


def test_what_git_ignores_counts_only_if_it_was_seen_to_be_read(project, carried):
    project.git("init")
    project.write(".gitignore", "k.txt\nscratch/")
    carried("run: study:opens")
    project.write("scratch/notes.csv", "1")
    assert project.repro("gate").code == 0
    project.write("k.txt", "2")
    assert project.repro("gate").code == 1
    (project.root / "k.txt").unlink()
    assert project.repro("gate").code == 0


def test_declared_data_that_is_at_hand_is_compared(project, carried):
    project.write("references/weights.txt", "1")
    carried(COMMAND + "\ndata: {weights: weights.txt}")
    project.write("references/weights.txt", "2")
    assert "its data weights has changed" in project.repro("gate").text


@pytest.mark.parametrize("value", [1.05, 2], ids=["drift", "miss"])
def test_a_changed_library_is_named_and_the_code_is_not_blamed(project, library, value):
    project.case("expect: {value: {value: 1, abs: 0.1}}", run="study:f")
    project.repro("accept")
    library("1.15.3", value)
    outcome = project.repro("gate")
    assert outcome.code == 1
    assert "since it was accepted, libraries changed (solver 1.17.1 -> 1.15.3)\n" in outcome.text


def test_a_changed_library_is_named_beside_a_case_that_is_carried_over(
    project, library, monkeypatch
):
    project.case("tier: restricted\nenv: [TOKEN]\nexpect: 1", run="study:f")
    monkeypatch.setenv("TOKEN", "1")
    project.repro("accept")
    monkeypatch.delenv("TOKEN")
    library("1.15.3", 1)
    outcome = project.repro("gate")
    assert (outcome.code, "solver 1.17.1 -> 1.15.3" in outcome.text) == (0, True)
