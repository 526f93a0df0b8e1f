"""A project that is installed too, with modules that only its build has."""

import pytest


@pytest.fixture
def site(project, monkeypatch):
    """The installed copy of the project's package, which has a generated module."""
    package = project.outside / "site-packages/paper"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("def f(): return 9")
    (package / "_built.py").write_text("K = 1")
    monkeypatch.syspath_prepend(package.parent)
    project.write("paper/__init__.py", "from paper._built import K\ndef f(): return K")
    project.case("tier: restricted\nenv: [TOKEN]\nexpect: 1", run="paper:f")
    monkeypatch.setenv("TOKEN", "1")
    return package


def test_a_built_module_is_named_and_a_change_to_it_ends_reuse(project, site):
    case = project.cases()["a"]
    assert case["status"] == "passed"
    assert "took paper._built from the installed copy" in " ".join(case["notes"])
    (site / "_built.py").write_text("K = 22")
    assert project.computed("check", "--changed") == {"a": 22}


def test_a_built_module_makes_every_tracked_file_evidence(project, site, monkeypatch):
    project.write("paper/built.c", "int k = 1;")
    assert project.codes("accept") == [0]
    monkeypatch.delenv("TOKEN")
    assert project.codes("gate") == [0]
    project.write("paper/built.c", "int k = 2;")
    assert project.codes("gate") == [1]
