"""Where a project is, which files it has, and what they import."""

import os
import py_compile
import sys
from contextlib import nullcontext
from importlib.util import cache_from_source
from pathlib import Path

import pytest

from repro.harness.errors import UsageError
from repro.harness.lock.registries import registries
from repro.harness.project.home import bundled_registry, home_of, registry_folder
from repro.harness.project.settings import default_paths
from repro.harness.provenance import survey
from repro.harness.provenance.bytecode import remove_stale_bytecode
from repro.harness.provenance.imports import imported_names, installed_package, read_source
from repro.harness.provenance.libraries import PYTHON, Installed, interpreter_files, version_changes


def make(project, names):
    for name in names.split():
        project.write(name, "")


def listed(project):
    return sorted(survey.project_files(str(project.root), 100))


@pytest.mark.parametrize(
    ("files", "folder", "root", "path"),
    [
        ("", "p/references/x", "p", "p/references/x p"),
        ("", "p/specs", ".", "p/specs p ."),
        ("p/setup.py p/src/m.py", "p/a/references", "p", "p/a/references p/a p p/src"),
        ("p/setup.py p/a/__init__.py", "p/a/references", "p", "p/a/references p"),
        ("setup.py p/tox.ini", "p", "p", "p"),
        ("setup.py", "site-packages/p/references", "site-packages/p", "site-packages/p/references site-packages/p"),
    ],
)  # fmt: skip
def test_the_root_and_the_import_path(project, files, folder, root, path):
    make(project, f"{files} {folder}/a.yaml")
    home = home_of(project.root / folder)
    assert home.root == str(project.root / root)
    assert home.import_path == tuple(str(project.root / name) for name in path.split())


def test_a_bare_folder_outside_the_working_folder_is_its_own_root(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("specs")
    assert home_of(folder).root == str(folder)


@pytest.mark.parametrize(
    ("files", "path", "folder"),
    [
        ("", "specs/x/a.yaml", "specs/x"),
        ("specs/repro.lock", "specs/x/a.yaml", "specs"),
        ("", "references/x/a.yaml", "references"),
        ("references/x/setup.py", "references/x/a.yaml", "references/x"),
    ],
)
def test_the_folder_of_the_lock(project, files, path, folder):
    make(project, f"{files} {path}")
    assert registry_folder(project.root / path) == project.root / folder
    assert registry_folder((project.root / path).parent) == project.root / folder


def test_the_bundled_registry_is_found():
    assert any(bundled_registry().rglob("*.yaml"))


def test_the_specs_of_a_registry_that_were_not_selected(project):
    make(project, "setup.py a.yaml other.yaml references/a.yaml references/a.yaml.d/b.yaml")
    (inner,) = registries([Path("references/a.yaml")], [])
    assert inner.other_specs() == [project.root / "references/a.yaml.d/b.yaml"]
    (in_the_root,) = registries([Path("a.yaml")], [])
    assert in_the_root.other_specs() == []


@pytest.mark.parametrize("uses_git", [False, True])
def test_environments_are_not_the_project_s(project, uses_git):
    if uses_git:
        project.git("init")
    make(project, "a.py lib/b.py env/pyvenv.cfg env/c.py conda/conda-meta/d node_modules/e.js")
    assert listed(project) == ["a.py", "lib/b.py"]


@pytest.mark.parametrize("uses_git", [False, True])
def test_a_linked_folder_is_entered(project, tmp_path_factory, uses_git):
    if uses_git:
        project.git("init")
    shared = tmp_path_factory.mktemp("shared")
    (shared / "b.R").touch()
    (shared / "circle").symlink_to(shared)
    (project.root / "lib").symlink_to(shared)
    assert listed(project) == ["lib/b.R"]


def test_links_that_lead_in_a_circle_and_hidden_folders_are_passed_over(project, tmp_path_factory):
    make(project, "a/x b/x .hidden/x z/x")
    (project.root / "a/back").symlink_to(project.root / "a")
    (project.root / "a/then").symlink_to(tmp_path_factory.mktemp("shared"))
    make(project, "a/then/x")
    (project.root / "b/twice").symlink_to(project.root / "a/then")
    assert listed(project) == ["a/then/x", "a/x", "b/x", "z/x"]


def test_a_repository_inside_another_has_its_own_ignored_files(project):
    project.git("init")
    project.git("init", "inner")
    make(project, "inner/a.R inner/big.csv")
    project.write("inner/.gitignore", "*.csv")
    assert listed(project) == ["inner/.gitignore", "inner/a.R"]


def test_a_project_may_have_just_the_most_files(project):
    make(project, "a b")
    assert len(survey.project_files(str(project.root), 2)) == 2
    with pytest.raises(UsageError, match="over the limit of 1 files"):
        survey.project_files(str(project.root), 1)


@pytest.mark.parametrize(
    ("pattern", "found"),
    [("**/*.R", "a.R lib/deep/b.R"), ("lib", "lib/c.py lib/deep/b.R"), ("lib/*", "lib/c.py lib/deep/b.R")],
)  # fmt: skip
def test_what_a_glob_names(project, pattern, found):
    make(project, "a.R lib/deep/b.R lib/c.py lib/__pycache__/c.pyc")
    paths = survey.matching([pattern], [str(project.root)])
    assert paths == [str(project.root / name) for name in found.split()]


@pytest.mark.parametrize(
    ("path", "name"), [("/p/a/b", "a/b"), ("/pq/a", "../pq/a"), ("/q/a", "../q/a")]
)
def test_a_name_from_the_root(path, name):
    assert survey.relative(os.path.normpath(path), os.path.normpath("/p")) == name


def test_names_count_in_any_letter_case():
    assert survey.is_source("Makefile") and survey.is_source("a/main.R")
    assert not survey.could_be_input("README") and not survey.could_be_input("paper.PDF")


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("import a.b as c, d  # e, f\nimport g", "a.b d g"),
        ("from a import (b as x,\n  c)\nimport d", "a a.b a.c d"),
        ("from . import b", "p.q p.q.b"),
        ("from ..r import b", "p.r p.r.b"),
        ("def f():\n    import a", "a"),
    ],
)
def test_the_names_that_a_source_imports(source, names):
    assert list(imported_names(source, "p.q")) == names.split()


def test_indented_imports_can_be_passed_over():
    assert list(imported_names("def f():\n    import a\nimport b", nested=False)) == ["b"]
    assert read_source("no such file") == ""


@pytest.mark.parametrize(
    ("own", "name", "place"),
    [
        ("", "lone", "site/lone.py"),
        ("", "whole", "site/whole"),
        ("own/lone.py", "lone", None),
        ("own/whole/m.py", "whole", None),
        ("", "spread", None),
        ("", "sys", None),
        ("", "absent", None),
        ("", "", None),
    ],
)
def test_where_a_run_s_package_is_installed(project, monkeypatch, own, name, place):
    make(project, f"{own} site/lone.py site/whole/__init__.py site/spread/m.py")
    monkeypatch.syspath_prepend(project.root / "site")
    found = installed_package(name, [str(project.root / "own"), str(project.root / "src")])
    assert found == (place and str(project.root / place))


def test_versions_come_from_the_first_metadata_on_the_path(project, monkeypatch):
    make(project, "a/one/x.py a/One-1.0.dist-info/RECORD a/old-2.0-py3.11.egg-info/PKG-INFO")
    make(project, "b/one-0.9.dist-info/RECORD a/bare.egg-info/PKG-INFO a/data-3.0.libs/x")
    project.write("a/py_two-2.5.dist-info/RECORD", "two/x.py,sha256=0,1\nlone.py,,")
    project.write("a/py_three-3.5.dist-info/top_level.txt", "three")
    project.write("a/py_three-3.5.dist-info/RECORD", "tests/x.py,,")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", ["gone", "a", "b"])
        installed = Installed()
        names = "python ONE old two lone three tests bare data"
        versions = [installed.version(name) for name in names.split()]
    assert versions == [PYTHON, "1.0", "2.0", "2.5", "2.5", "3.5", None, None, None]


def test_only_a_version_that_is_known_has_changed():
    old = dict.fromkeys("abcd", "1")
    assert version_changes(old, {"a": "1", "b": "2", "c": None}) == ["b 1 -> 2"]


@pytest.mark.skipif(sys.platform == "win32", reason="It finds programs by their suffix.")
def test_other_interpreters_count_with_the_folders_of_their_packages(project, monkeypatch):
    programs = [f"env/bin/{name}" for name in ("Rscript", "julia", "python", "python3")]
    for name in programs:
        project.write(name, "").chmod(0o755)
    make(project, "env/lib/R/library/x")
    monkeypatch.setenv("PATH", str(project.root / "env/bin"))
    monkeypatch.setenv("HOME", str(project.root))
    files = interpreter_files(["julia", "absent"])
    assert files == [str(project.root / name) for name in (*programs, "env/lib/R/library")]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pytest.toml", '[pytest]\nrepro_paths = ["a", "b c"]'),
        (".pytest.toml", '[pytest]\nrepro_paths = ["a", "b c"]'),
        ("pyproject.toml", '[tool.pytest]\nrepro_paths = ["a", "b c"]'),
        ("pyproject.toml", "[tool.pytest.ini_options]\nrepro_paths = \"a 'b c'\""),
        ("pytest.ini", "[pytest]\nrepro_paths = a 'b c'\nlog_format = %(message)s"),
        (".pytest.ini", "[pytest]\nrepro_paths = a 'b c'"),
        ("tox.ini", "[tox]\n[tox]\n[pytest]\nrepro_paths = a 'b c'"),
        ("setup.cfg", "[tool:pytest]\nrepro_paths = a 'b c'"),
    ],
)
def test_repro_paths_is_read_wherever_pytest_reads_it(project, monkeypatch, file, text):
    project.write(file, text)
    monkeypatch.chdir(project.write("inner/setup.cfg", "not even a section").parent)
    assert default_paths() == [project.root / "a", project.root / "b c"]


@pytest.mark.parametrize(
    ("file", "text"),
    [("pytest.ini", ""), ("pyproject.toml", "[tool.pytest]"), ("tox.ini", "[pytest]\n# no repro_paths")],
)  # fmt: skip
def test_the_nearest_pytest_configuration_ends_the_search(project, monkeypatch, file, text):
    project.write("pytest.ini", "[pytest]\nrepro_paths = outer")
    project.write("inner/setup.cfg", "")
    monkeypatch.chdir(project.write(f"inner/{file}", text).parent)
    assert default_paths() == [Path("references")]


def test_a_configuration_that_cannot_be_read_is_an_error(project):
    project.write("pyproject.toml", "repro_paths = [")
    with pytest.raises(UsageError, match="cannot read repro_paths in pyproject"):
        default_paths()


@pytest.fixture
def bytecode(project):
    """The `.pyc` of `lib/m.py`, with a time that is set by the test."""
    source = project.write("lib/m.py", "X = 1")
    cached = Path(py_compile.compile(source, cache_from_source(source)))
    os.utime(source, (0, 0))  # Only the time of the status change shows the edit.

    def written(nanoseconds_later):
        os.utime(cached, ns=(0, source.stat().st_ctime_ns + nanoseconds_later))
        return cached

    return written


@pytest.mark.skipif(os.name == "nt", reason="It has no time of the last status change.")
@pytest.mark.parametrize(("later", "stays"), [(0, False), (10**9, True)])
def test_only_bytecode_that_is_no_newer_than_its_source_is_removed(project, bytecode, later, stays):
    others = [project.write(name, "") for name in ("lib/__pycache__/m.nbi", "lib/__pycache__/gone.pyc", "lib/x/m.pyc")]  # fmt: skip
    for file in others:
        os.utime(file, (0, 0))
    cached = bytecode(later)
    remove_stale_bytecode(str(project.root))
    assert [file.exists() for file in (cached, *others)] == [stays, True, True, True]


@pytest.mark.skipif(os.name == "nt", reason="It has no time of the last status change.")
@pytest.mark.parametrize("source", ["X = 1", "X = 2", "X ="])
def test_bytecode_that_cannot_be_removed_must_match_its_source(
    project, bytecode, monkeypatch, source
):
    def refuse(path):
        raise PermissionError(13, "read-only")

    project.write("lib/m.py", source)
    os.utime(project.write("lib/__pycache__/m.another-python.pyc", ""), (0, 0))
    bytecode(0)
    monkeypatch.setattr(os, "remove", refuse)
    with nullcontext() if source == "X = 1" else pytest.raises(UsageError, match="older than its"):
        remove_stale_bytecode(str(project.root))
