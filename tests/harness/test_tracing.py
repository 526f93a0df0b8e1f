"""What the tracer makes of Python's audit events. They are sent by hand, as a hook never leaves."""

import os
import sys
from types import SimpleNamespace

import pytest

from repro.harness.files import signature
from repro.harness.provenance import tracing
from repro.harness.provenance.tracing import Tracer, loaded_libraries


@pytest.fixture
def traced(tmp_path, monkeypatch):
    """A tracer that has begun, with `hear` to send it an event."""
    hooks, plain = [], type(os.environ)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "meta_path", sys.meta_path[:])
    monkeypatch.setattr(sys, "addaudithook", hooks.append)
    monkeypatch.setattr(tracing, "_has_had_children", lambda: False)
    tracer = Tracer()
    (tracer.hook,) = hooks
    tracer.hear = lambda event, *arguments: tracer.hook(event, arguments)
    tracer.begin(str(tmp_path / "site-packages" / "ours"))
    yield tracer
    os.environ.__class__ = plain


@pytest.mark.parametrize(
    ("event", "field"),
    [
        (("open", "a", "r", os.O_RDONLY), "read"),
        (("open", b"a", "r+", os.O_RDWR), "read"),
        (("open", "a", "a", os.O_WRONLY), "written"),
        (("open", "a", "w+", os.O_RDWR | os.O_TRUNC), "written"),
        (("open", "a", "x+", os.O_RDWR | os.O_EXCL), "written"),
        (("exec", compile("", "a", "exec")), "read"),
        (("import", "json.decoder", "a", None), "read"),
        (("ctypes.dlopen", "a"), "read"),
        (("sqlite3.connect", "a"), "read"),
        (("os.rename", "b", "a", -1, -1), "written"),
        (("os.listdir", "a"), "listed"),
        (("os.scandir", "a"), "listed"),
        (("os.chmod", "a"), None),
    ],
)
def test_each_way_to_use_a_file(traced, event, field):
    traced.hear(*event)
    trace = traced.end()
    used = {name: list(getattr(trace, name)) for name in ("read", "written", "listed", "imports")}
    assert used == {name: [os.path.abspath("a")] if name == field else [] for name in used}


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("site-packages/ours/a.py", True),
        ("site-packages/theirs/a.py", False),
        ("__pycache__/a.pyc", False),
        ("<string>", False),
        (":memory:", False),
        ("", False),
        (3, False),
        (os.__file__, False),
        (tracing.__file__, False),
    ],
    ids=range(9),
)
def test_which_files_are_the_user_s(traced, name, counts):
    traced.hear("open", name, "r", os.O_RDONLY)
    traced.note_written(name)
    traced.hear("os.listdir", name)
    trace = traced.end()
    assert [len(each) for each in trace[:3]] == [counts] * 3


def test_a_file_counts_as_it_was_first_read_and_not_if_the_run_made_it(traced, tmp_path):
    (tmp_path / "a").write_text("1")
    first = signature("a")
    traced.hear("open", "a", "r", os.O_RDONLY)
    (tmp_path / "a").write_text("22")
    traced.note_written("b")
    for name in "ab":
        traced.hear("open", name, "r", os.O_RDONLY)
    trace = traced.end()
    traced.hear("open", "later", "r", os.O_RDONLY)
    assert trace.read == {os.path.abspath("a"): first}


@pytest.mark.parametrize(
    ("caller", "counts"), [("a.py", True), ("importlib", False), ("_pytest", False)]
)
def test_a_search_for_modules_or_tests_is_no_listing(traced, caller, counts):
    exec(compile("hook('os.listdir', (None,))", caller, "exec"), {"hook": traced.hook})
    assert traced.end().listed == [os.getcwd()] * counts


@pytest.mark.parametrize("event", ["subprocess.Popen", "_winapi.CreateProcess"])
@pytest.mark.parametrize("program", ["R", None])
def test_a_program_that_is_started(traced, event, program):
    traced.hear(event, program, [])
    assert traced.end()[-2:] == ([program] if program else [], True)


def test_a_run_inherits_the_libraries_of_its_worker_but_not_its_children(traced, monkeypatch):
    monkeypatch.setitem(sys.modules, "early", SimpleNamespace(__version__="1"))
    traced.hear("subprocess.Popen", None)
    traced.settle()
    monkeypatch.setitem(sys.modules, "between", SimpleNamespace())
    traced.begin(None)
    monkeypatch.setitem(sys.modules, "late", SimpleNamespace(__version__=(2,), __file__="f"))
    traced.hear("import", "tried.inner", None)
    trace = traced.end()
    assert trace.libraries == {"early": ("1", ""), "late": ("", "f")}
    assert (trace.imports, trace.has_children) == (["tried"], False)
    assert loaded_libraries(["a.b", "_private", "json"]) == {}


def test_variables_that_are_read_by_name_or_all_at_once(traced):
    os.getenv("ABSENT")
    assert "ABSENT" in traced.end().variables and "*" not in traced.end().variables
    os.environ.copy()
    assert "*" in traced.end().variables


@pytest.mark.skipif(sys.platform == "win32", reason="It has an event for every new process.")
@pytest.mark.parametrize(("ended", "running"), [(0, 0), (1, 0), (0, 1)])
def test_the_system_tells_of_children_that_had_no_event(monkeypatch, ended, running):
    def wait(pid, options):
        if not running or pid != -1:
            raise ChildProcessError

    monkeypatch.setattr(tracing.resource, "getrusage", lambda _: SimpleNamespace(ru_minflt=ended))
    monkeypatch.setattr(os, "waitpid", wait)
    assert tracing._has_had_children() == bool(ended or running)


@pytest.mark.parametrize(
    ("package", "counts"), [(None, True), (["site-packages/theirs"], False), (["site-packages/theirs", "own"], True)]
)  # fmt: skip
def test_a_search_for_a_module_counts_unless_it_is_inside_a_library(traced, package, counts):
    assert traced in sys.meta_path and traced.find_spec("sought", package) is None
    assert ("sought" in traced.end().imports) == counts
    traced.find_spec("later", None)
    assert "later" not in traced.end().imports


def test_the_trace_has_the_children_that_the_system_tells_of(traced, monkeypatch):
    monkeypatch.setattr(tracing, "_has_had_children", lambda: True)
    assert traced.end().has_children


def test_what_the_worker_read_for_other_runs_is_forgotten(traced):
    traced.hear("open", "a", "r", os.O_RDONLY)
    traced.forget_files()
    assert traced.end().read == {}
