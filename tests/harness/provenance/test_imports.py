"""Which modules a source imports, and where they are."""

import pytest

from repro.harness.provenance.imports import imported_names, installed_package, read_source


def make(project, names):
    for name in names.split():
        project.write(name, "")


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
