"""Which files a project has."""

import os

import pytest

from repro.harness.provenance import survey


def make(project, names):
    for name in names.split():
        project.write(name, "")


def listed(project):
    root = str(project.root)
    return sorted(survey.relative(path, root) for path in survey.files_below(root))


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


def test_links_that_lead_in_a_circle_and_what_tools_keep_are_passed_over(project, tmp_path_factory):
    make(project, "a/x b/x .hidden/x z/x z/__pycache__/x.pyc .pytest_cache/x")
    (project.root / "a/back").symlink_to(project.root / "a")
    (project.root / "a/then").symlink_to(tmp_path_factory.mktemp("shared"))
    make(project, "a/then/x")
    (project.root / "b/twice").symlink_to(project.root / "a/then")
    assert listed(project) == [".hidden/x", "a/then/x", "a/x", "b/x", "z/x"]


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
