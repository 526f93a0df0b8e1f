"""A case that has a `paper` is locked and gated like any other."""

import pytest

from tests.harness.lock.branches import LOCK, commit
from tests.paper.packages import PLOTS, PLOTS_CSV, add_to_spec, computes, verify_program

SETTINGS = "waive: [{table: 1, row: %s, why: A setting.}]"


@pytest.fixture
def paper(project):
    project.git("init", "-b", "main")
    assert verify_program(project, PLOTS, computes("table1.csv", PLOTS_CSV)).code == 0
    commit(project)
    return project


def test_it_passes_both_gates_and_an_accept_changes_nothing(paper):
    assert (paper.repro("gate").code, paper.pytest("--repro-gate").code) == (0, 0)
    assert "nothing has changed" in paper.repro("accept").text


def test_a_waiver_needs_a_reason_even_after_a_reset(paper):
    add_to_spec(paper, SETTINGS % PLOTS_CSV.splitlines()[1].split(",")[0])
    outcome = paper.repro("gate")
    assert (outcome.code, "weaker: waive changed from nothing" in outcome.text) == (1, True)
    (paper.root / LOCK).unlink()
    assert paper.codes("check", "accept", "gate", "gate --base=main") == [0, 0, 0, 1]


def test_a_number_that_was_changed_in_both_the_paper_and_the_code_needs_a_reason(paper):
    paper.edit("paper.md", "4.25", "4.35")
    paper.write("a.py", computes("table1.csv", PLOTS_CSV.replace("4.251", "4.351")))
    assert paper.repro("check").code == 0
    assert "the published value moved from 4.25 to 4.35" in paper.repro("gate").text
