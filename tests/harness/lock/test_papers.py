"""A case that has a `paper` is locked and gated like any other."""

import pytest

from tests.harness.lock.branches import LOCK, commit
from tests.paper.packages import EFFECTS, PLOTS, PLOTS_CSV, add_to_spec, computes, verify_program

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


def test_results_that_take_the_number_of_a_waived_table_need_a_reason(paper):
    paper.write("paper.md", PLOTS + "Table 2: Settings\n\n| | Cars |\n|---|---|\n| Tax | 0.15 |\n")
    add_to_spec(paper, "waive: [{table: 2, why: Settings.}]")
    commit(paper, "--reason=Settings.")
    paper.write("paper.md", PLOTS + EFFECTS)
    outcome = paper.repro("gate")
    assert (outcome.code, "Low[Potash] = 0.143 is newly waived" in outcome.text) == (1, True)
    assert paper.codes("accept", "accept --reason=Why.", "gate --base=main") == [1, 0, 0]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("4.25", "4.25***", 1),
        ("Yes | No", "No | No", 1),
        ("The end.", "Table 2: More\n\n![](table2.png)", 1),
        ("The end.", "Other words.", 0),
    ],
    ids=["stars", "words", "picture", "prose"],
)
def test_it_is_carried_over_only_with_the_same_tables(project, monkeypatch, old, new, code):
    text = f"{PLOTS.strip()}\n| Controls | Yes | No |\n\nThe end.\n"
    verify_program(project, text, computes("table1.csv", PLOTS_CSV))
    add_to_spec(project, "tier: restricted\nenv: [PLOTS]")
    monkeypatch.setenv("PLOTS", "1")
    assert project.repro("accept").code == 0
    monkeypatch.delenv("PLOTS")
    project.edit("paper.md", old, new)
    assert project.repro("gate").code == code


def test_a_cell_of_words_that_the_output_no_longer_decides_needs_a_reason(project):
    text = f"{PLOTS.strip()}\n| Controls | Yes | No |\n"
    verify_program(project, text, computes("table1.csv", f"{PLOTS_CSV}Controls,Yes,No\n"))
    assert project.codes("accept", "gate") == [0, 0]
    project.write("a.py", computes("table1.csv", PLOTS_CSV))
    outcome = project.repro("gate")
    assert (outcome.code, outcome.text.count("are no longer checked")) == (1, 2)
    assert project.codes("check", "accept --reason=Why.", "gate") == [0, 0, 0]
