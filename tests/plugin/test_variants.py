"""Cases whose `test` is parametrized, so that each variant is a row."""

import pytest

from tests.project import INTERFACES

TEST = """
import pytest

@pytest.mark.parametrize("solver", ["lm", "trf"])
def test_fit(reference, solver):
    reference.check({"beta": 0.52, "steps": {"lm": 10, "trf": 20}[solver]})
"""
SPEC = """
test: tests/test_fit.py::test_fit
expect:
  steps[trf]: 20
tables:
  - text: |
      model, steps
      lm,    10
"""


@pytest.fixture
def fit(project):
    project.write(
        "pytest.ini",
        "[pytest]\nfilterwarnings = error\naddopts = --strict-config -p no:cacheprovider",
    )
    project.write("tests/test_fit.py", TEST)
    project.case(SPEC.replace("expect:", "expect:\n  beta: 0.52"), run="")
    return project


@INTERFACES
def test_each_variant_is_a_row(fit, interface):
    outcome = fit.through(interface)
    assert (outcome.code, ": 4 reproduced" in outcome.text) == (0, True)
    fit.edit("tests/test_fit.py", "0.52", '0.52 + (solver == "trf")')
    outcome = fit.through(interface)
    assert (outcome.code, "beta[trf]: published 0.52, computed 1.52" in outcome.text) == (1, True)


def test_under_pytest_one_variant_answers_for_its_own_row(fit):
    outcome = fit.pytest("tests/test_fit.py::test_fit[lm]")
    assert (outcome.code, "repro: 2 reproduced" in outcome.text) == (0, True)


def test_under_pytest_a_check_that_spans_variants_is_made_too(fit):
    fit.edit("references/a.yaml", "tables:", "invariants: ['steps[trf] < steps[lm]']\ntables:")
    outcome = fit.pytest()
    assert (outcome.code, "invariant steps[trf] < steps[lm]: false" in outcome.text) == (1, True)


def test_a_variant_that_is_dropped_needs_a_reason_and_a_new_one_does_not(fit):
    fit.case("test: tests/test_fit.py::test_fit\nexpect: {beta: 0.52}", run="")
    fit.edit("tests/test_fit.py", '"lm", "trf"]', '"lm"]')
    assert fit.repro("accept").code == 0
    fit.edit("tests/test_fit.py", '["lm"]', '["trf", "lm"]')
    assert fit.repro("accept").code == 0
    fit.edit("tests/test_fit.py", '["trf", "lm"]', '["trf"]')
    outcome = fit.pytest("--repro-gate")
    assert (outcome.code, "beta[lm] was removed" in outcome.text) == (1, True)


@pytest.mark.parametrize(
    ("tier", "beta", "status"),
    [("public", "0.52", "error"), ("restricted", "0.52", "unavailable"), ("restricted", "0.6", "failed")],
)  # fmt: skip
def test_a_skipped_variant_is_no_pass_and_hides_no_miss(fit, tier, beta, status):
    fit.edit("tests/test_fit.py", '"trf"]', 'pytest.param("trf", marks=pytest.mark.skip)]')
    fit.edit("references/a.yaml", "  beta: 0.52", f"  beta: {beta}")
    fit.edit("references/a.yaml", "expect:", f"tier: {tier}\nexpect:")
    assert fit.statuses() == {"a": status}


def test_a_parametrized_case_is_carried_over(fit, monkeypatch):
    fit.edit("references/a.yaml", "expect:", "tier: restricted\nenv: [TOKEN]\nexpect:")
    monkeypatch.setenv("TOKEN", "1")
    assert fit.repro("accept").code == 0
    monkeypatch.delenv("TOKEN")
    assert "cases: 1 carried over" in fit.repro("gate").text
