"""A module that did not exist for a run, and that a fresh run would load."""

import pytest

from tests.modes import OBSERVED

STUDY = """
import contextlib, importlib

def f():
    import package.loose.module
    with contextlib.suppress(ImportError):
        from package import local
    for name in ("package.plugin", "extra"):
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    return 1
"""
TEST = "def test_it(reference): reference.check(1)"
FUNCTION, A_TEST = "run: study:f", "test: tests/unit/test_it.py::test_it"


@OBSERVED
@pytest.mark.parametrize(
    ("how", "new"),
    [
        (FUNCTION, "package/local.py"),
        (FUNCTION, "package/plugin.py"),
        (FUNCTION, "extra.py"),
        (FUNCTION, "package/loose/__init__.py"),
        (FUNCTION, "package/loose/module/__init__.py"),
        (A_TEST, "tests/conftest.py"),
        (A_TEST, "tests/unit/__init__.py"),
    ],
)
def test_a_new_module_that_would_be_loaded_voids_the_record(project, how, new):
    for name in ("pytest.ini", "package/__init__.py", "package/loose/module.py"):
        project.write(name, "")
    project.write("study.py", STUDY)
    project.write("tests/unit/test_it.py", TEST)
    project.case(f"{how}\nexpect: 1", run="")
    assert project.repro("check", "--save=records").code == 0
    project.write("package/unused.py", "raise ValueError")
    assert project.repro("check", "--from=records").code == 0
    project.write(new, "raise ValueError")
    outcome = project.repro("check", "--from=records")
    assert (outcome.code, f"{new} is new" in outcome.text) == (1, True)
    assert project.repro("check", "--changed").code == 1


@pytest.mark.parametrize("line", ["import statistics", "statistics = __import__('statistics')"])
def test_a_new_module_with_the_name_of_a_standard_one_voids_the_record(project, line):
    project.write("study.py", f"{line}\ndef f(): return statistics.mean([1, 1])")
    project.case("expect: 1", run="study:f")
    assert project.repro("check", "--changed").code == 0
    project.write("statistics.py", "def mean(values): return 2")
    outcome = project.repro("check", "--changed")
    assert (outcome.code, "statistics.py is new" in outcome.text) == (1, True)
