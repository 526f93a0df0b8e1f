"""What follows when a run uses a path that its workspace does not cover."""

import os

import pytest

from tests.modes import modes
from tests.project import NEEDS_SHELL, Project

pytestmark = NEEDS_SHELL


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
    with above.unchanged():
        assert inner.repro("check").code == 0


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
    with project.unchanged():
        assert project.repro("check").code == 0


@modes("overlay", "unobserved-overlay")
def test_an_overlay_serves_the_project_s_absolute_path(project):
    project.write("n", "1")
    project.shell(f"cat '{project.root}/n'; echo 2 > '{project.root}/n'")
    with project.unchanged():
        assert project.repro("check").code == 0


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
    with project.unchanged():
        assert project.repro("check").code == 0


@modes("copy")
def test_a_function_that_writes_at_once_is_started_again_in_a_copy(project):
    names = [f"f{n}" for n in range(20)]
    project.write(
        "study.py", "".join(f"def {f}(): return open('x', 'w').write('1')\n" for f in names)
    )
    project.case(f"expect: 1\ncases: {[{'name': f, 'run': f'study:{f}'} for f in names]}", run="")
    with project.unchanged():
        assert project.repro("check").code == 0


@modes("unobserved-copy")
def test_native_code_and_a_spawned_process_write_in_a_copy_too(project):
    pytest.importorskip("polars")
    project.write(
        "study.py",
        """
        import multiprocessing, pathlib
        def native():
            import polars
            polars.DataFrame({"x": [1]}).write_parquet("cache.parquet")
            return 1
        def spawned():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                return pool.apply(pathlib.Path("cache.txt").write_text, ["1"])
        """,
    )
    for name in ("native", "spawned"):
        project.case("expect: 1", name, f"study:{name}")
    with project.unchanged():
        assert project.repro("check").code == 0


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
