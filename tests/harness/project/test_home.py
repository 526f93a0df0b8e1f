"""Where a project, its registry and its modules are."""

from pathlib import Path

import pytest

from repro.harness.lock.registries import registries
from repro.harness.project.home import bundled_registry, home_of, is_installed, registry_folder


def make(project, names):
    for name in names.split():
        project.write(name, "")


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


def test_a_project_may_lie_inside_an_environment(project):
    project.write("env/pyvenv.cfg", "")
    assert not is_installed(str(project.root / "env/p/a.R"), str(project.root / "env/p"))
