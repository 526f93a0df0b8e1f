"""A record is reused exactly when nothing that its run read has changed."""

import itertools
import json
import os
import shutil
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.modes import OBSERVED, modes
from tests.project import NEEDS_SHELL, PYTHON

pytestmark = [NEEDS_SHELL, OBSERVED]

READERS = """
import ctypes, glob, os, subprocess

def python(name): return int(open(name).read())
def shell(name): return int(subprocess.check_output(["sh", "-c", f"cat {name}"]))
def globbed(name): return sum(map(python, glob.glob(os.path.dirname(name) + "/*.csv")))

def native(name):
    libc, found = ctypes.CDLL(None), ctypes.create_string_buffer(8)
    libc.read(libc.open(name.encode(), 0), found, 7)
    return int(found.value)

def f(reads): return sum(globals()[how](name) for how, name in reads)
"""
FOLDERS = ["tracked", "vendor", ".hidden", "../beside"]
FILES = [f"{folder}/{name}" for folder in FOLDERS for name in ("a.csv", "b.csv")]
NEW_FILES = [f"{folder}/new.csv" for folder in FOLDERS]
READS = st.tuples(st.sampled_from(["python", "shell", "native", "globbed"]), st.sampled_from(FILES))


def depends_on(reads, file):
    folder = os.path.dirname(file)
    return any(
        os.path.dirname(name) == folder if how == "globbed" else name == file for how, name in reads
    )


@modes("overlay", "copy")
def test_a_record_is_reused_exactly_when_nothing_that_it_read_has_changed(inner):
    inner.write("study.py", READERS)
    values = itertools.count(100)
    for file in FILES:
        inner.write(file, str(next(values)))

    @settings(max_examples=6)
    @given(
        st.lists(st.lists(READS, min_size=1, max_size=2), min_size=8, max_size=8),
        st.sampled_from(FILES + NEW_FILES),
    )
    def holds(runs, file):
        cases = [{"name": f"c{n}", "params": {"reads": reads}} for n, reads in enumerate(runs)]
        inner.case(f"expect: {{value: {{min: 0}}}}\ncases: {json.dumps(cases)}", run="study:f")
        inner.repro("check", "--changed")
        path = inner.write(file, str(next(values)))
        found = inner.cases("check", "--changed").values()
        assert [not case["reused"] for case in found] == [depends_on(run, file) for run in runs]
        assert {case["status"] for case in found} == {"passed"}
        if file in NEW_FILES:
            path.unlink()

    holds()


SCRIPTS = {
    "moves-a-file-into-the-folder": ("echo > t; mv t d; cat d/k", "d/k"),
    "links-a-file-into-the-folder": ("echo > t; ln t d; cat d/k", "d/k"),
    "fails-to-remove-the-folder": ("rmdir d 2> /dev/null; cat d/k", "d/k"),
    "fails-to-replace-the-file": ("echo 1 > t; mv -n t d/k 2> /dev/null; cat d/k", "d/k"),
    "fails-to-create-the-file": (
        f"{PYTHON} -IS -c \"open('d/k', 'x')\" 2> /dev/null; cat d/k",
        "d/k",
    ),
    "renames-the-file": ("mv d/k t; cat t", "d/k"),
    "renames-the-folder": ("mv d e; cat e/k", "d/k"),
    "adds-to-the-file": ("echo >> d/k; cat d/k", "d/k"),
    "reads-through-its-own-link": ("ln -s d e; cat e/k", "d/k"),
    "sources-a-dotfile": (". ./.settings", ".settings"),
    "looks-for-an-override": ("if [ -e d/local ]; then echo 2; else echo 1; fi", "d/local"),
    "goes-by-the-file-s-time": ("if [ d/k -nt built ]; then cat d/k; else echo 1; fi", "d/k"),
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_an_input_is_seen_whatever_else_the_run_does(inner, monkeypatch, script):
    text, file = SCRIPTS[script]
    os.utime(inner.write("d/k", "1"), (1e9, 1e9))
    os.utime(inner.write("built", "1"), (1e9 + 1, 1e9 + 1))
    inner.write(".settings", "echo 1")
    inner.shell(text, "tier: restricted\nenv: [TOKEN]\nexpect: 1")
    monkeypatch.setenv("TOKEN", "1")
    assert inner.codes("accept") == [0]
    assert inner.rerun() == {}
    inner.write(file, "echo 2" if file == ".settings" else "2")
    assert inner.computed("check", "--changed") == {"a": 2}
    monkeypatch.delenv("TOKEN")
    assert inner.codes("gate") == [1]


def test_a_module_on_pythonpath_is_an_input(project, monkeypatch):
    (project.outside / "mine.py").write_text("B = 1")
    monkeypatch.setenv("PYTHONPATH", str(project.outside))
    project.shell(f"{PYTHON} -SP -c 'import mine; print(mine.B)'")
    assert [len(project.rerun()) for _ in range(2)] == [1, 0]
    (project.outside / "mine.py").write_text("B = 2")
    assert project.computed("check", "--changed") == {"a": 2}


def test_a_listing_counts_in_a_project_of_any_name(project):
    project.write("learn_pytest/study.py", "import os\ndef f(): return len(os.listdir('d'))")
    project.write("learn_pytest/a.yaml", "source: S\nrun: study:f\nexpect: 1")
    project.write("d/a", "")
    assert project.codes("check learn_pytest") == [0]
    project.write("d/b", "")
    assert project.codes("check learn_pytest --changed") == [1]


def test_an_outside_folder_that_is_listed_counts_though_the_run_writes_in_it(project):
    project.shell(f"cd '{project.outside}'; echo > log; ls | wc -l")
    assert project.codes("check", "check") == [0, 0]
    (project.outside / "new").touch()
    assert project.computed("check", "--changed") == {"a": 2}


@pytest.mark.parametrize("count", ["ls out | wc -l", "[ -e out/r.json ] && echo 2 || echo 1"])
def test_another_case_s_output_counts_once_the_user_puts_it_there(project, count):
    project.write("out/x", "")
    project.shell(count)
    project.shell("echo 1 > out/r.json", "outputs: {r: out/r.json}\nexpect: {r: 1}", "b")
    assert project.codes("check") == [0]
    project.write("out/r.json", "1")
    assert list(project.rerun()) == ["a"]


CLIENT = """
import socket

def asks(port):
    with socket.socket() as probe:  # As urllib3 does when it is imported.
        probe.bind(("127.0.0.1", 0))
    socket.create_connection(("127.0.0.1", port)).close()
    return 1

def serves():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return asks(server.getsockname()[1])
"""


def test_a_run_that_asks_a_server_is_never_reused_unless_it_started_that_server(project):
    project.write("study.py", CLIENT)
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.case(
            f"params: {{port: {server.getsockname()[1]}}}\nexpect: 1", "asks", "study:asks"
        )
        project.case("expect: 1", "serves", "study:serves")
        assert project.codes("check") == [0]
        found = project.rerun()
    assert list(found) == ["asks"]
    assert "it asked a server" in found["asks"]


def test_a_file_that_git_ignores_may_be_absent_while_all_that_is_tracked_is_the_same(
    inner, monkeypatch
):
    inner.write("vendor/k", "1")
    inner.write("build.sh", "echo 1")
    inner.shell("cat vendor/k", "tier: restricted\nenv: [TOKEN]\nexpect: 1")
    monkeypatch.setenv("TOKEN", "1")
    inner.repro("accept")
    shutil.rmtree(inner.root / "vendor")
    assert "vendor/k" in inner.rerun()["a"]
    monkeypatch.delenv("TOKEN")
    assert inner.codes("gate") == [0]
    inner.write("build.sh", "echo 2")
    assert inner.codes("gate") == [1]


def test_a_library_s_file_ends_reuse_though_its_version_is_the_same(project, library):
    project.case("expect: 1", run="study:f")
    project.repro("check")
    library("1.17.1", 2.0)
    assert project.computed("check", "--changed") == {"a": 2}
