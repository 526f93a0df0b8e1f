"""What a run depended on, from what it was seen to use, and what then counts as a change."""

import hashlib
import json
import math
import os
import shutil
from contextlib import closing

import pytest

from repro.harness import digests as hashing
from repro.harness.cache import Store
from repro.harness.data.finding import DataFile, DataFinder, Located, cache_path
from repro.harness.digests import Digest, Digests, short_hash
from repro.harness.errors import UsageError
from repro.harness.files import signature
from repro.harness.project.home import home_of
from repro.harness.provenance.checkout import Checkout
from repro.harness.provenance.dependencies import (
    ANY_CONTENT,
    UNSTEADY,
    Inputs,
    Scope,
    changed_data,
    data_name,
    inputs_from_json,
    is_data_file,
)
from repro.harness.provenance.libraries import PYTHON
from repro.harness.provenance.machine import Machine
from repro.harness.provenance.named import is_installed, words_in
from repro.harness.provenance.tracing import Trace, merge
from repro.harness.provenance.tracker import Finished, Tracker


@pytest.fixture
def store(project):
    store = Store()
    yield store
    store.close()


class Watch:
    """Plays the part of one run in a small project."""

    def __init__(self, project, store):
        self.project, self.store, self.read = project, store, {}
        for name in ("study.py", "unused.py", "main.R", "k.csv", "references/a.yaml"):
            project.write(name, "1")
        self.scope = Scope(home_of(project.root / "references"), "study")

    def path(self, name):
        return str(self.project.root / name)

    def checkout(self):
        return Checkout(Digests(self.store), {self.path("references/a.yaml")})

    def start(self, **scope):
        self.scope = self.scope._replace(**scope)
        self.tracker = Tracker(self.checkout(), Machine(self.store))
        assert self.tracker.start([self.scope], math.inf)

    def reads(self, *names):
        self.read |= {self.path(name): signature(self.path(name)) for name in names}

    def end(self, data=None, made_before=(), written=(), **seen):
        self.tracker.look_again()
        trace = Trace(self.read, [self.path(name) for name in written], **seen)
        made = dict.fromkeys(made_before, "")
        self.inputs = self.tracker.inputs(Finished(self.scope, trace, data or Located(), made))
        return self.inputs

    def changes(self):
        """What ends the run as evidence in any checkout."""
        return list(map(str, self.checkout().changes(self.inputs, self.scope)))

    def local_changes(self):
        """What only ends its reuse on this machine."""
        return Machine(self.store).changes(self.inputs)


@pytest.fixture
def run(project, store):
    return Watch(project, store)


@pytest.mark.parametrize(
    ("file", "children", "code", "changes"),
    [
        ("study.py", False, (), "study.py has changed"),
        ("k.csv", False, None, "k.csv has changed"),
        ("new.csv", False, None, "new.csv is new"),
        ("unused.py", False, None, ""),
        ("unused.py", True, None, "unused.py has changed"),
        ("unused.py", False, ("*.py",), "unused.py has changed"),
        ("k.csv", True, ("*.py",), ""),
        ("references/b.R", True, ("*.R",), "references/b.R is new"),
        ("references/repro.lock", True, ("**",), ""),
        ("references/a.yaml", True, None, ""),
        ("README.md", True, None, ""),
        ("data/x.csv", True, None, ""),
        ("absent.txt", False, (), "absent.txt is new"),
        ("tried.py", False, (), "tried.py is new"),
        ("src/library/__init__.py", False, (), "src/library/__init__.py is new"),
    ],
)
def test_an_edit_after_the_run(project, run, file, children, code, changes):
    project.write("src/README", "")
    run.start(home=home_of(project.root / "references"), code=code, data=("x.csv",))
    run.reads("study.py", "absent.txt", "src")
    run.end(has_children=children, imports=["study", "tried"], libraries={"library": ("", "")})
    assert run.changes() == []
    project.write(file, "22")
    assert ", ".join(run.changes()) == changes


def test_a_file_that_is_gone(project, run):
    run.start()
    run.reads("study.py")
    run.end()
    os.remove("study.py")
    os.remove("k.csv")
    assert run.changes() == ["k.csv is gone", "study.py is gone"]


def test_a_file_that_has_since_become_a_spec_is_no_change(run):
    run.start()
    inputs = run.end()
    checkout = Checkout(Digests(run.store), {run.path("references/a.yaml"), run.path("k.csv")})
    assert checkout.changes(inputs, run.scope) == []


def test_one_look_serves_runs_of_other_scopes(project, run):
    checkout = run.checkout()
    wide, narrow = run.scope, run.scope._replace(code=("*.R",))
    assert set(checkout.listing(wide, False).files) == {"main.R", "k.csv"}
    assert set(checkout.listing(narrow, False).files) == {"main.R"}


@pytest.mark.parametrize(
    ("file", "is_read", "seen", "changes", "is_reused"),
    [
        ("study.py", True, {}, "study.py changed during the run", False),
        ("study.py", True, {"written": ["study.py"]}, "study.py changed during the run", False),
        ("k.csv", True, {}, "k.csv has changed", False),
        ("k.csv", True, {"written": ["k.csv"]}, "", False),
        ("new.csv", True, {}, "", False),
        ("new.csv", False, {"written": ["new.csv"]}, "", True),
        ("unused.py", False, {}, "", True),
        ("unused.py", False, {"has_children": True}, "unused.py has changed", True),
        ("main.R", False, {"made_before": ["main.R"]}, "main.R has changed", True),
        ("k.csv", False, {}, "k.csv has changed", False),
        ("k.csv", False, {"made_before": ["k.csv"]}, "", True),
        ("new.csv", False, {}, "", False),
        ("new.csv", False, {"made_before": ["new.csv"]}, "", True),
        ("x.csv", False, {}, "", True),
    ],
)
def test_an_edit_during_the_run(project, run, file, is_read, seen, changes, is_reused):
    run.start(data=("x.csv",))
    run.reads(*[file] * is_read)
    project.write(file, "22")
    run.end(**seen)
    assert ", ".join(run.changes()) == changes
    assert run.local_changes() == ([] if is_reused else [f"{file} changed during its last run"])


@pytest.mark.parametrize(
    ("file", "is_read", "code", "is_evidence"),
    [
        ("k.csv", True, None, False),
        ("k.csv", False, None, True),
        ("unused.py", False, None, True),
        ("main.R", False, None, False),
        ("unused.py", False, ("*.py",), False),
    ],
)
def test_an_edit_that_is_undone_during_the_run(project, run, file, is_read, code, is_evidence):
    run.start(code=code)
    run.reads(*[file] * is_read)
    os.utime(file, (0, 0))
    run.end()
    assert run.changes() == ([] if is_evidence else [f"{file} changed during the run"])
    assert bool(run.local_changes()) == is_read


def test_a_module_that_is_touched_while_a_child_runs_is_no_evidence(run):
    run.start()
    os.utime("unused.py", (0, 0))
    assert run.end(has_children=True).files == {"unused.py": UNSTEADY}


def test_the_project_is_hashed_before_the_run(project, run):
    run.start()
    project.write("k.csv", "22")
    run.end(has_children=True)
    assert run.changes() == ["k.csv has changed"]


def test_a_file_that_is_deleted_during_the_run_is_noticed(run):
    run.start()
    os.remove("k.csv")
    run.end()
    assert run.local_changes() == ["k.csv changed during its last run"]
    assert run.changes() == ["k.csv is gone"]


def test_a_report_that_appears_during_the_run_is_no_input(project, run):
    run.start()
    project.write("junit.xml", "<?xml version='1.0'?><testsuites/>")
    assert run.end().if_present == {}
    assert run.changes() == run.local_changes() == []


def test_a_file_that_its_child_made_may_be_absent_but_not_other(project, run):
    run.start()
    project.write("made.csv", "1")
    run.reads("made.csv")
    run.end(made_before=["made.csv"], has_children=True)
    project.write("made.csv", "22")
    assert run.changes() == ["made.csv has changed"]
    os.remove("made.csv")
    assert run.changes() == []


def test_what_the_run_wrote_may_hold_anything(project, run, tmp_path_factory):
    run.start()
    project.write("made.py", "1")
    inputs = run.end(written=["made.py", tmp_path_factory.mktemp("outside")], imports=["made"])
    assert inputs.if_present == {"made.py": ANY_CONTENT}
    project.write("made.py", "22")
    assert run.changes() == []


def test_ignored_files_that_were_read_may_be_absent_unless_they_are_source(project, run):
    project.git("init")
    project.write(".gitignore", "k.csv\nmain.R")
    project.write("kept.csv", "1")
    run.start(code=())
    run.reads("k.csv", "main.R", "kept.csv")
    run.end()
    for name in ("k.csv", "main.R", "kept.csv"):
        os.remove(name)
    assert run.changes() == ["kept.csv is gone", "main.R is gone"]
    assert run.local_changes() == [f"{run.path('k.csv')} has changed"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_declared_data_is_no_code_but_must_hold_still(project, run, is_edited):
    data = Located(signatures={run.path("k.csv"): signature("k.csv")})
    run.start(data=("k.csv",))
    run.reads("k.csv")
    if is_edited:
        project.write("k.csv", "22")
    assert run.end(data).files == ({"k.csv": UNSTEADY} if is_edited else {})


def test_a_package_elsewhere_is_code_and_its_neighbour_is_not(run, tmp_path_factory, monkeypatch):
    site = tmp_path_factory.mktemp("site")
    (site / "theirs").mkdir()
    files = [site / name for name in ("theirs/__init__.py", "theirs/k.csv", "theirs_too.py")]
    for file in files:
        file.write_text("1")
    monkeypatch.syspath_prepend(site)
    run.start(package="theirs")
    run.reads("study.py", *files)
    inputs = run.end(libraries={"theirs": ("1.0", str(files[0])), "study": ("2.0", "")})
    assert set(inputs.files) == {"study.py", "theirs/__init__.py", "theirs/k.csv"}
    assert inputs.libraries == {"python": PYTHON}
    assert run.changes() == []
    for file in files:
        file.write_text("22")
    assert run.changes() == ["theirs/__init__.py has changed", "theirs/k.csv has changed"]
    assert run.local_changes() == [f"{files[2]} has changed"]


@pytest.mark.parametrize("children", [False, True])
def test_the_libraries_of_a_child_are_guessed_from_the_imports(project, run, children):
    project.write("unused.py", "import pytest.x, absent")
    project.write("main.R", "import numpy")
    run.start()
    loaded = {"stated": ("1.0", ""), "silent": ("", ""), "pluggy": ("0.0", "")}
    found = dict(run.end(has_children=children, libraries=loaded).libraries)
    assert found.pop("pluggy") != "0.0"
    guessed = {"pytest": pytest.__version__} if children else {}
    assert found == {"python": PYTHON, "stated": "1.0", **guessed}


def test_each_run_and_each_survey_gets_its_own_answer(project, run):
    run.start()
    first = run.end()
    assert run.tracker.inputs(Finished(run.scope, Trace(imports=["a"]), Located())).imports == ["a"]
    project.write("main.R", "22")
    assert run.end(imports=["a"]).files == {"main.R": UNSTEADY} != first.files


@pytest.mark.parametrize(("most_bytes", "is_started"), [(3, False), (4, True)])
def test_a_survey_that_would_read_too_much_is_not_made(run, most_bytes, is_started):
    assert Tracker(run.checkout(), Machine(run.store)).start([run.scope], most_bytes) == is_started


@pytest.mark.parametrize(
    ("seen", "name", "change"),
    [
        ({"variables": ["K"]}, "K", "the environment variable K has changed"),
        ({"variables": ["NEW"]}, "NEW", "the environment variable NEW has changed"),
        ({"variables": ["K"]}, "NEW", ""),
        ({"variables": ["TERM"]}, "TERM", "the environment variable TERM has changed"),
        ({"variables": ["*"]}, "K", "the environment variable K has changed"),
        ({"variables": ["*", "TERM"]}, "TERM", ""),
        ({"has_children": True}, "K", "the environment variable K has changed"),
        ({"has_children": True}, "NEW", "an environment variable was set or unset"),
        ({"has_children": True}, "TERM", ""),
    ],
)
def test_which_variables_count(store, monkeypatch, seen, name, change):
    monkeypatch.setenv("K", "1")
    monkeypatch.delenv("NEW", raising=False)
    inputs = Inputs(local=Machine(store).readings(Trace(**seen)))
    monkeypatch.setenv(name, "other")
    assert ", ".join(Machine(store).changes(inputs)) == change


@pytest.mark.parametrize("children", [False, True])
def test_packages_and_programs_count_for_a_run_with_children(project, store, monkeypatch, children):
    program, library = project.write("solver", ""), project.write("site/library.py", "")
    program.chmod(0o755)
    monkeypatch.syspath_prepend(library.parent)
    trace = Trace(
        libraries={"x": ("", str(library))}, programs=[str(program)], has_children=children
    )
    inputs = Inputs(local=Machine(store).readings(trace))
    for name in (program, library, "site/new-1.0.dist-info/RECORD"):
        project.write(name, "22")
    changes = Machine(store).changes(inputs)
    assert f"{library} has changed" in changes
    assert (f"{program} has changed" in changes) == children
    assert ("a package was installed, upgraded or removed" in changes) == children


@pytest.mark.parametrize(("file", "counts"), [("b", True), ("__pycache__/a.pyc", False)])
def test_a_folder_that_was_listed(project, store, file, counts):
    inputs = Inputs(local=Machine(store).readings(Trace(listed=[str(project.root)])))
    project.write(file, "")
    assert Machine(store).changes(inputs) == [f"the folder {project.root} has other files"] * counts


def test_the_traces_of_replicates_add_up():
    first = Trace({"a": "1", "b": "1"}, ["w"], ["l"], ["v"], {"x": ("1", "")}, ["i"], ["p"])
    second = Trace({"a": "1", "b": "2", "c": "1"}, libraries={"y": ("2", "")}, has_children=True)
    assert merge([first, second]) == first._replace(
        read={"a": "1", "b": "changed", "c": "1"},
        libraries={"x": ("1", ""), "y": ("2", "")},
        has_children=True,
    )


def test_data_changes_only_if_both_its_digests_do():
    old = dict.fromkeys("abcd", Digest("1", "1"))
    new = {"a": Digest("1", "2"), "b": Digest("2", "1"), "c": Digest("2", "2"), "e": Digest("", "")}
    assert changed_data(old, new) == ["c"]


@pytest.mark.parametrize(
    ("declared", "name", "is_data"),
    [
        ("./../raw//X.csv", "data/raw/x.csv", True),
        ("raw/", "raw/x.csv", True),
        ("x.csv", "max.csv", False),
        (".", "x.csv", False),
        ("raw", "raw/clean.R", False),
    ],
)
def test_which_files_are_declared_data(declared, name, is_data):
    assert is_data_file(name, ["other", data_name(declared)]) == is_data


@pytest.mark.parametrize(
    ("name", "first", "second", "is_same"),
    [
        ("a.csv", b"abc\nd\ne\n", b"abc\r\nd\r\ne\r\n", True),
        ("a.csv", b"abcdefgh\n", b"abcdefgh\r\n", True),
        ("a.csv", b"abcdefgh\r\n", b"abcXefgh\r\n", False),
        ("a.csv", b"a # b", b"a # c", False),
        ("a.bin", b"\0\n", b"\0\r\n", False),
        ("a.py", b"a = '''\n''' # b", b"a = '''\r\n''' # c", True),
        ("a.py", b"a = '1'", b"a = '2'", False),
        ("a.py", b"a = '{' # b", b"a = '{' # c", True),
        ("a.py", b"a = f'{b}' # b", b"a = f'{b}' # c", True),
    ],
)
def test_what_a_digest_is_blind_to(store, monkeypatch, name, first, second, is_same):
    monkeypatch.setattr(hashing, "_CHUNK", 4)
    found = []
    for number, content in enumerate((first, second)):
        with open(f"{number}{name}", "wb") as file:
            file.write(content)
        found.append(Digests(store).of(file.name))
    assert found[0].sha256 != found[1].sha256
    assert (found[0].content == found[1].content) == is_same


def test_digests_are_spelt_as_locks_hold_them(project, store):
    def sha(content):
        return hashlib.sha256(content).hexdigest()

    files = {"a.csv": (b"a\r\n", b"a\n"), "b.bin": (b"\0", b"\0"), "c.py": (b"a # b", b"\na\n")}
    (project.root / "d").mkdir()
    for name, (raw, _) in {**files, ".hidden": (b"", b"")}.items():
        (project.root / "d" / name).write_bytes(raw)
    folder = DataFinder([], Digests(store)).verified(project.root / "d", DataFile("d"))
    listing = "".join(f"{sha(raw)} {name}\n" for name, (raw, _) in files.items())
    contents = json.dumps([(name, sha(plain)[:16]) for name, (_, plain) in files.items()])
    assert folder == Digest(sha(listing.encode()), sha(contents.encode())[:16])
    assert short_hash({"b": 1, "a": 2}) == sha(b'{"a": 2, "b": 1}')[:12]


@pytest.mark.parametrize(
    ("text", "is_report"),
    [("<?xml ?><testsuite>", True), ("<?xml ?><model>", False), ("a <testsuite", False), ("## repro check", True)],
)  # fmt: skip
def test_which_files_are_reports(project, store, text, is_report):
    assert Digests(store).of(str(project.write("a", text))).is_report == is_report


@pytest.mark.skipif(os.name == "nt", reason="It has no time of the last status change.")
@pytest.mark.parametrize(
    ("changed", "seconds_later", "is_kept"),
    [(1, 0.015, False), (1, 0.025, True), (10**9, 1.9, False), (10**9, 2.1, True)],
)
def test_a_digest_is_kept_only_once_the_clock_has_ticked(
    project, store, monkeypatch, changed, seconds_later, is_kept
):
    marks = {str(project.write("a", "1")): f"1:1:1:{changed}"}
    monkeypatch.setattr(hashing, "signature", marks.get)
    monkeypatch.setattr(hashing.time, "time_ns", lambda: changed + int(seconds_later * 1e9))
    Digests(store).of_all(marks)
    assert Digests(store).unknown(marks) == ([] if is_kept else list(marks))


def test_the_digest_of_a_file_that_is_edited_meanwhile_is_not_kept(project, store):
    marks = {str(project.write("a", "1")): "1:1:1:1"}
    Digests(store).of_all(marks)
    assert Digests(store).unknown(marks) == list(marks)


def test_the_store_gives_back_many_keys_and_forgets_on_request(store):
    entries = {str(n): "x" for n in range(1200)}
    store.put("kind", entries)
    store.put("kind", {"0": None})
    del entries["0"]
    assert store.get("kind", map(str, range(1300))) == entries


@pytest.mark.skipif(os.name == "nt", reason="It has no such permissions.")
def test_the_key_for_variables_is_private_and_lasts(store):
    assert len(store.secret) == 32 and store.secret == Store().secret
    assert os.stat(os.path.join(os.environ["REPRO_CACHE"], "store.key")).st_mode & 0o777 == 0o600


def test_pinned_data_is_verified_even_if_other_data_is_missing(project, store):
    project.write("a.csv", "1")
    data = {"a": DataFile("a.csv", sha256="0" * 64), "b": DataFile("b.csv", "https://example.org/b", obtain="Ask.")}  # fmt: skip
    found = DataFinder([], Digests(store)).locate(data, (), str(project.root), {})
    assert "a.csv is changed or truncated" in found.damaged[0]
    assert "downloads it from https://example.org/b. Ask. If you have it" in found.missing[0]


def test_data_is_found_above_the_spec_in_another_case_and_in_the_cache(project, store):
    file = project.write("raw/a.csv", "1")
    finder, beside = DataFinder([], Digests(store)), str(project.write("specs/a", "").parent)
    assert finder.find(DataFile("../RAW/A.csv"), beside).samefile(file)
    assert finder.find(DataFile(str(file.with_name("A.CSV"))), beside).samefile(file)
    assert finder.find(DataFile("a/b"), beside) is None
    entry = DataFile("b.csv", "https://example.org/b")
    cached = project.write(cache_path(entry), "1")
    assert finder.find(entry, beside) == cached
    assert finder.locate({"b": entry}, (), beside, {}).signatures == {
        str(cached): signature(cached)
    }


@pytest.mark.parametrize(
    ("named", "file", "is_code", "is_reused"),
    [
        ("k.csv", "k.csv", True, True),
        (".hidden.toml", ".hidden.toml", True, False),
        ("references/a.yaml", "references/a.yaml", True, False),
        ("absent.csv", "absent.csv", False, True),
        ("lib", "lib/a.R", False, False),
        ("lib", "lib/__pycache__/a.pyc", False, True),
        (".", "k.csv", False, True),
        ("env/bin/tool", "env/bin/tool", False, False),
    ],
)
def test_an_edit_to_what_the_spec_names(project, run, named, file, is_code, is_reused):
    project.git("init")
    project.write(".gitignore", ".hidden.toml")
    for name in (
        ".hidden.toml",
        "lib/a.R",
        "lib/__pycache__/a.pyc",
        "env/pyvenv.cfg",
        "env/bin/tool",
    ):
        project.write(name, "1")
    run.start(code=(), named=(run.path("gone"), run.path(named)))
    run.end()
    assert run.changes() == run.local_changes() == []
    project.write(file, "22")
    assert (bool(run.changes()), not run.local_changes()) == (is_code, is_reused)


@pytest.mark.parametrize(
    ("file", "written", "files"),
    [("k.csv", [], {}), ("main.R", [], {"main.R": UNSTEADY}), ("main.R", ["main.R"], {})],
)
def test_a_named_file_that_changes_is_an_output_unless_it_is_source(
    project, run, file, written, files
):
    project.write("other.csv", "1")
    run.start(code=(), named=(run.path(file), run.path("other.csv")))
    project.write(file, "22")
    found = dict(run.end(written=written).files)
    assert found.pop("other.csv") and found == files


def test_a_named_folder_that_the_run_writes_in_is_no_input(project, run):
    project.write("out/a", "1")
    project.write("out/b", "1")
    run.start(code=(), named=(run.path("out"), run.path("k.csv")))
    project.write("out/a", "22")
    assert list(run.end().files) == ["k.csv"]
    assert run.local_changes() == []


def test_named_data_is_no_code(run):
    run.start(code=(), named=(run.path("k.csv"),))
    assert run.end(Located(signatures={run.path("k.csv"): signature("k.csv")})).files == {}


def test_the_words_that_may_be_paths():
    words = words_in({"key": ["--config='a.toml' b", ("c", 1, "", "x" * 1000)]})
    assert set(words) == {"--config='a.toml' b", "--config", "a.toml", "b", "c"}


@pytest.mark.parametrize(
    ("folder", "file", "counts"),
    [(".package", ".package/a.R", True), (".package", ".package/a.log", False), ("env/x", "env/x/a.R", False)],
)  # fmt: skip
def test_a_command_s_folder_counts_though_the_survey_passes_it_over(
    project, run, folder, file, counts
):
    for name in (file, "env/pyvenv.cfg"):
        project.write(name, "1")
    run.start(folders=(run.path(folder),))
    run.end()
    project.write(file, "22")
    assert run.changes() == [f"{file} has changed"] * counts
    shutil.rmtree(folder)
    assert run.changes() == []


def test_a_command_s_folder_that_is_surveyed_may_not_go(project, run):
    project.write("package/a.R", "1")
    project.write("package/README", "1")
    run.start(folders=(str(project.root), run.path("package")))
    assert run.end().if_present == {}
    shutil.rmtree("package")
    assert run.changes() == ["package/a.R is gone"]


def test_a_command_s_folder_may_hold_the_project(project, run):
    project.write("references/setup.py", "")
    project.write("references/.gitignore", "ignored.csv")
    project.write("references/ignored.csv", "")
    project.git("init", "references")
    run.start(home=home_of(project.root / "references"), folders=(str(project.root),))
    assert set(run.end().others.files) == {"../k.csv", "../main.R"}


@pytest.mark.parametrize(("file", "changes"), [("plot.PNG", []), ("k.csv", ["k.csv has changed"])])
def test_a_figure_that_is_drawn_again_may_be_as_before_or_as_after(project, run, file, changes):
    project.write(file, "1")
    run.start()
    project.write(file, "22")
    run.end()
    assert run.changes() == changes
    project.write(file, "1")
    assert run.changes() == []


def test_only_names_that_a_new_module_could_take_over_are_kept(run):
    run.start()
    run.reads("study.py")
    names = ["study", "unused", "absent", "_private", "repro.stats"]
    assert run.end(imports=names).imports == ["absent", "study"]


@pytest.mark.parametrize("text", ["## repro check", "a result"])
def test_a_digest_comes_back_from_the_store_as_it_was(project, store, monkeypatch, text):
    monkeypatch.setattr(hashing, "_has_settled", lambda mark: True)
    path = str(project.write("a", text))
    first = Digests(store).of(path)
    monkeypatch.setattr(hashing, "_hash", None)
    assert Digests(store).of(path) == first


def test_a_file_that_cannot_be_read_is_neither_missing_nor_a_report(project, run, monkeypatch):
    def refuse(path):
        raise PermissionError

    assert run.checkout().content(str(project.root)) == ""
    monkeypatch.setattr(hashing, "_hash", refuse)
    checkout = run.checkout()
    assert checkout.listing(run.scope, False).files["k.csv"] == "unreadable"
    assert not checkout.is_report(run.path("k.csv"))


def test_a_data_folder_has_the_files_behind_its_links(project, store):
    project.write("elsewhere/a.csv", "1")
    project.write("plain/folder/a.csv", "1")
    project.write("plain/file.csv", "1")
    os.mkdir("linked")
    os.symlink(project.root / "elsewhere", "linked/folder")
    os.symlink(project.root / "elsewhere/a.csv", "linked/file.csv")
    finder = DataFinder([], Digests(store))
    plain, linked = (finder.verified(project.root / n, DataFile(n)) for n in ("plain", "linked"))
    assert plain == linked


def test_a_name_that_fits_two_files_is_damage_and_one_that_fits_exactly_is_not(project, store):
    if project.write("a.csv", "1").samefile(project.write("A.csv", "2")):
        pytest.skip("The file system ignores letter case.")
    os.symlink("nowhere", "b.csv")
    data = {name: DataFile(name) for name in ("a.CSV", "a.csv", "B.csv")}
    found = DataFinder([], Digests(store)).locate(data, (), str(project.root), {})
    assert found.damaged == ["a.CSV is not there as spelt, and fits both A.csv and a.csv"]
    assert (list(found.paths), found.digests) == (["a.csv"], {})
    assert found.missing[0].startswith("B.csv was not found. If you have it")


@pytest.mark.parametrize("first", ["get", "put"])
@pytest.mark.parametrize("damage", ["cache/store.sqlite", "cache"])
def test_a_store_that_cannot_be_used_goes_on_in_memory(project, monkeypatch, first, damage):
    project.write(damage, "no database" * 100)
    monkeypatch.setenv("REPRO_CACHE", "cache")
    with closing(Store()) as store:
        getattr(store, first)("kind", {"a": "1"})
        store.put("kind", {"a": "1"})
        assert store.get("kind", "a") == {"a": "1"} and len(store.secret) == 32
    assert os.path.exists(damage) == (damage == "cache")


def test_the_store_makes_its_folder_and_keeps_to_its_limit(project, monkeypatch):
    monkeypatch.setenv("REPRO_CACHE", "not/yet/there")
    with closing(Store()) as store, closing(Store()) as other:
        store.put("kind", dict.fromkeys("abc", "1"))
        assert len(other.get("kind", "abc")) == 3
        monkeypatch.setattr("repro.harness.limits.STORE_BYTES", 0)
        store.put("kind", {"d": "1"})
        assert other.get("kind", "abcd") == {}
    monkeypatch.setenv("REPRO_CACHE", "nor/is/this")
    assert Store().secret == Store().secret


def test_inputs_come_back_from_json_as_they_were(run):
    run.start()
    run.reads("study.py")
    inputs = run.end(Located(digests={"d": Digest("a", "b")}), has_children=True, imports=["a"])
    fields = json.loads(json.dumps(inputs.to_json()))
    assert inputs_from_json(fields, {inputs.others.id: inputs.others}) == inputs


def test_an_edit_during_the_run_hides_no_other(project, run):
    run.start(data=("a.csv",))
    for name in ("a.csv", "b.xml", "main.R"):
        project.write(name, "<?xml ?><testsuite>" if name == "b.xml" else "22")
    assert run.end().files == {"main.R": UNSTEADY}


def test_declared_data_may_come_and_go_but_not_change(project, run):
    run.start(data=("k.csv",))
    run.end()
    project.write("k.csv", "22")
    assert run.changes() == ["k.csv has changed"]
    os.remove("k.csv")
    assert run.changes() == []


def test_a_module_that_the_run_made_and_loaded_is_not_new(project, run):
    run.start()
    project.write("made.py", "1")
    run.reads("made.py")
    run.end(written=["made.py"])
    run.inputs = run.inputs._replace(files={}, imports=["made"])
    assert run.changes() == []


def test_a_new_file_that_is_gone_again_before_it_is_hashed_is_no_input(project, run):
    run.start()
    project.write("passing.csv", "1")
    run.tracker.look_again()
    os.remove("passing.csv")
    inputs = run.tracker.inputs(Finished(run.scope, Trace(), Located()))
    assert inputs.if_present == {} and "unsteady passing.csv" not in inputs.local


def test_a_project_may_lie_inside_an_environment(project):
    project.write("env/pyvenv.cfg", "")
    assert not is_installed(str(project.root / "env/p/a.R"), str(project.root / "env/p"))


def test_a_changed_library_ends_reuse(store):
    changes = Machine(store).changes(Inputs(libraries={"pytest": "1"}))
    assert changes == [f"pytest 1 -> {pytest.__version__}"]


def test_data_folders_and_outside_files_hide_no_later_read(project, run, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "k"
    run.start(code=())
    run.reads("references", outside, "study.py")
    inputs = run.end()
    assert (list(inputs.files), inputs.if_present) == (["study.py"], {})


def test_a_file_that_the_run_read_and_brought_up_to_date_counts_as_it_left_it(project, run):
    run.start(code=())
    run.reads("cache.csv")
    project.write("cache.csv", "1")
    run.end()
    project.write("cache.csv", "22")
    assert run.changes() == ["cache.csv has changed"]


def test_a_file_that_the_run_made_excuses_none_with_a_longer_name(project, run):
    run.start()
    run.end(written=["k"])
    project.write("k.csv", "22")
    assert run.changes() == ["k.csv has changed"]


def test_data_folders_come_from_the_environment_and_must_exist(project, store, monkeypatch):
    monkeypatch.setenv("REPRO_DATA", f"{os.pathsep}raw")
    with pytest.raises(UsageError, match="does not exist"):
        DataFinder([], Digests(store))
    project.write("raw/a.csv", "")
    finder = DataFinder([], Digests(store))
    assert finder.folders == [project.root / "raw"]
    pinned = DataFile("a.csv", sha256=hashlib.sha256().hexdigest())
    assert finder.verified(finder.find(pinned, ""), pinned).sha256 == pinned.sha256


def test_a_run_that_was_not_surveyed_guesses_no_library(run):
    run.project.write("unused.py", "import pytest")
    tracker = Tracker(run.checkout(), Machine(run.store))
    assert tracker.libraries(run.scope, Trace(has_children=True)) == {"python": PYTHON}


@pytest.mark.parametrize(("name", "counts"), [("OMP_NUM_THREADS", True), ("OTHER", False)])
def test_variables_that_native_code_reads_always_count(store, monkeypatch, name, counts):
    inputs = Inputs(local=Machine(store).readings(Trace()))
    monkeypatch.setenv(name, "77")
    assert len(Machine(store).changes(inputs)) == counts


def test_a_named_output_of_another_run_counts_as_it_is_afterwards(project, run):
    run.start(code=(), named=(run.path("references/a.yaml"),))
    project.write("references/a.yaml", "22")
    run.end()
    project.write("references/a.yaml", "333")
    assert run.changes() == ["references/a.yaml has changed"]


def test_a_hidden_folder_that_code_names_may_not_go(project, run):
    project.write(".package/a.R", "1")
    run.start(code=(".package",), folders=(run.path(".package"),))
    run.end()
    shutil.rmtree(".package")
    assert run.changes() == [".package/a.R is gone"]


def test_a_file_that_the_run_keeps_making_may_be_as_before_the_run_but_not_other(project, run):
    project.write("plot.png", "1")
    run.start()
    project.write("plot.png", "22")
    run.end(made_before=["plot.png"])
    project.write("plot.png", "1")
    assert run.changes() == []
    project.write("plot.png", "333")
    assert run.changes() == ["plot.png has changed"]
