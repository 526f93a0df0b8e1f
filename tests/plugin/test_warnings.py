"""What a run warns of, and what it covers, reaches pytest."""

import json

import pytest

STUDY = """
import warnings

class ConvergenceWarning(RuntimeWarning):
    def __init__(self, steps, why):
        super().__init__(f"{why} in {steps} steps")

def f():
    warnings.warn(ConvergenceWarning(9, "did not converge"))
    return {"x": 1}
"""


@pytest.fixture
def warning(project):
    project.write("solver/__init__.py", STUDY)
    project.case("expect: {x: 1}", run="solver:f")
    return project


@pytest.mark.parametrize(
    ("filters", "arguments", "code", "times_shown"),
    [
        ("default", [], 0, 1),
        ("default", ["--repro-in-process"], 0, 1),
        ("error::RuntimeWarning", [], 1, 1),
        ("error\n  ignore:did not:solver.ConvergenceWarning:solver", [], 0, 0),
    ],
)
def test_a_run_s_warning_goes_through_pytest_s_filters(
    warning, filters, arguments, code, times_shown
):
    warning.write("pytest.ini", f"[pytest]\npythonpath = .\nfilterwarnings =\n  {filters}")
    outcome = warning.pytest("-rN", *arguments)
    shown = outcome.text.count("ConvergenceWarning: did not converge in 9 steps")
    assert (outcome.code, shown) == (code, times_shown), outcome.text


def test_every_report_shows_the_warning(warning):
    outcome = warning.repro("check", "--json=r.json", "--markdown=r.md", "--html=r.html")
    texts = [outcome.text, *(path.read_text("utf-8") for path in warning.root.glob("r.*"))]
    assert (outcome.code, ["did not converge" in text for text in texts]) == (0, [True] * 4)


def test_a_test_s_own_filter_holds_under_the_gate(warning):
    warning.write("pytest.ini", "[pytest]\npythonpath = .\nfilterwarnings = error")
    warning.write(
        "test_it.py",
        "import pytest, solver\n@pytest.mark.filterwarnings('default')\ndef test(reference): reference.check(solver.f())",
    )
    warning.case("test: test_it.py::test\nexpect: {x: 1}", run="")
    assert "did not converge" in warning.repro("accept").text
    outcome = warning.pytest("--repro-gate")
    assert (outcome.code, "1 warning" in outcome.text) == (0, True)


def test_coverage_measures_what_cases_run(project):
    project.write(
        "solver/__init__.py",
        "def f():\n    return 1\ndef g():\n    return 1\ndef h():\n    return 1",
    )
    project.write("test_it.py", "import solver\ndef test(reference): reference.check(solver.g())")
    project.write("pytest.ini", "[pytest]\naddopts = --cov=solver --cov-report=json")
    project.case("expect: 1", run="solver:f")
    project.case("test: test_it.py::test\nexpect: 1", "b", "")
    assert project.pytest("references").code == 0
    (measured,) = json.loads((project.root / "coverage.json").read_text())["files"].values()
    assert measured["missing_lines"] == [6]


def test_xdist_shows_a_warning_whose_class_only_the_run_can_import(project):
    project.write("references/beside.py", STUDY)
    project.case("expect: {x: 1}", run="beside:f")
    outcome = project.pytest("-n1", "-rN")
    assert (outcome.code, "Warning: beside.ConvergenceWarning: did not" in outcome.text) == (
        0,
        True,
    )
