"""Where reads cannot be observed, every file of the project counts, or those that `code` names."""

import pytest

from repro.harness import limits
from tests.project import NEEDS_SHELL

pytestmark = NEEDS_SHELL
RESTRICTED = "tier: restricted\nenv: [TOKEN]\nexpect: 1"


@pytest.fixture(autouse=True)
def unobserved(monkeypatch):
    monkeypatch.setenv("REPRO_DISABLE", "overlay,observer")
    monkeypatch.setenv("TOKEN", "1")


@pytest.fixture
def ends_evidence(inner, monkeypatch):
    """Say whether writing a file, or with None removing it, ends the evidence. Then undo it."""

    def ends(name, text="edited"):
        path = inner.root / name
        before = path.read_text() if path.exists() else None
        path.unlink() if text is None else inner.write(name, text)
        with monkeypatch.context() as scoped:
            scoped.delenv("TOKEN")
            code = inner.repro("gate").code
        path.unlink() if before is None else inner.write(name, before)
        return bool(code)

    return ends


def test_every_file_counts_and_the_report_says_so(inner, ends_evidence):
    files = [".settings", "vendor/x.csv", "README.md", "unused.py", "paper.pdf"]
    for name in (*files, "env/pyvenv.cfg", "env/tool"):
        inner.write(name, "1")
    inner.shell("echo 1", RESTRICTED)
    assert "every file of the project counts as its input" in inner.repro("accept").text
    assert [name for name in (*files, "new.csv") if not ends_evidence(name)] == []
    assert not ends_evidence("env/tool") and not ends_evidence("a/__pycache__/a.pyc")
    assert (ends_evidence("unused.py", None), ends_evidence("vendor/x.csv", None)) == (True, False)


def test_code_names_the_files_that_count_in_place_of_all(inner, ends_evidence):
    inner.write("lib/a.R", "1")
    inner.write("opened.csv", "1")
    inner.write("study.py", "def f(): return int(open('opened.csv').read())")
    inner.case(f"code: ['lib/*.R']\n{RESTRICTED}", run="study:f")
    assert inner.codes("accept") == [0]
    names = ["lib/a.R", "lib/new.R", "opened.csv", "study.py", "other.csv"]
    assert list(map(ends_evidence, names)) == [True, True, True, True, False]


def test_a_run_that_may_have_read_more_is_reused_only_with_code(inner):
    inner.write("study.py", "def f(): return 1\ndef g(): return int(bool(__import__('yaml')))")
    inner.case("expect: 1", "pure", "study:f")
    inner.case("expect: 1", "library", "study:g")
    inner.shell("echo 1", name="program")
    inner.shell("echo 1", "code: [named.sh]\nexpect: 1", "named")
    inner.repro("check")
    found = inner.rerun()
    assert list(found) == ["library", "program"]
    assert "it may have read files outside the project unseen" in found["program"]
    inner.write("vendor/.x", "1")
    assert list(inner.rerun()) == ["library", "program", "pure"]


def test_an_outside_file_that_python_opened_ends_reuse(project):
    (project.outside / "k").write_text("1")
    project.program("study.py", "def f(): return int(open(f'{OUTSIDE}/k').read())")
    project.case("expect: 1", run="study:f")
    assert [len(project.rerun()) for _ in range(2)] == [1, 0]
    (project.outside / "k").write_text("2")
    assert project.computed("check", "--changed") == {"a": 2}


def test_a_working_folder_beside_the_project_counts_too(inner, ends_evidence):
    inner.write("../package/main.sh", "echo 1")
    inner.case(f"command: [sh, main.sh]\ncwd: ../../package\n{RESTRICTED}", run="")
    assert inner.codes("accept") == [0]
    assert ends_evidence("../package/main.sh")


def test_a_project_with_too_many_files_is_refused_only_where_they_must_be_hashed(
    project, monkeypatch
):
    monkeypatch.setattr(limits, "PROJECT_FILES", 1)
    project.shell("echo 1")
    outcome = project.repro("accept")
    assert (outcome.code, "over the limit of 1 files" in outcome.text) == (2, True)
    assert project.codes("check") == [0]
