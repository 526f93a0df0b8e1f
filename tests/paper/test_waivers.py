"""`waive`, and a paper's case under the lock and under pytest."""

import pytest

from tests.paper.packages import (
    EFFECTS,
    EFFECTS_CSV,
    PLOTS,
    PLOTS_CSV,
    add_to_spec,
    computes,
    judged,
    verify,
    verify_outputs,
    verify_program,
)


@pytest.mark.parametrize(
    ("waiver", "results"),
    [
        ("table: 2", ["waived"] * 4),
        ("table: Table 2, row: potash", ["not_found"] * 2 + ["waived"] * 2),
        ("table: 2, column: High", ["not_found", "waived"] * 2),
        ("table: 2, row: Potash, column: High", ["not_found"] * 3 + ["waived"]),
    ],
)
def test_a_table_row_column_or_cell_can_be_waived(project, waiver, results):
    verify_outputs(project, PLOTS + EFFECTS, table1=PLOTS_CSV)
    add_to_spec(project, f"waive: [{{{waiver}, why: These are settings.}}]")
    found = judged(project, "check")
    assert (found.results("2"), found.code) == (results, int("not_found" in results))
    assert "waived: These are settings." in found.text


def test_waiving_everything_is_not_green(project):
    verify_outputs(project, PLOTS, table1=PLOTS_CSV)
    add_to_spec(project, "waive: [{table: 1, why: No time.}]")
    assert judged(project, "check").verdict == "incomplete"


@pytest.mark.parametrize(
    ("waiver", "said"),
    [
        ("table: 7", "which the paper does not have"),
        ("table: 1", "say which with `paper:`"),
        ("table: 1, paper: ../si.md, row: Lime", "but no cell of it"),
    ],
)
def test_a_waiver_that_names_nothing_or_two_tables_waives_nothing(project, waiver, said):
    project.write("si.md", EFFECTS.replace("Table 2", "Table 1"))
    verify_outputs(project, PLOTS, plots=PLOTS_CSV)
    verify(project, paper="paper.md si.md")
    add_to_spec(project, f"waive: [{{{waiver}, why: Settings.}}]")
    found = judged(project, "check")
    assert found.code == 1 and said in found.text and "waived" not in found.last_line


def test_the_lock_holds_a_paper_like_any_other_case(project):
    program = computes("table1.csv", PLOTS_CSV) + computes("table2.csv", EFFECTS_CSV)
    verify_program(project, PLOTS + EFFECTS, program)
    assert project.codes("gate", "accept", "gate") == [1, 0, 0]

    project.write(
        "a.py",
        computes("table1.csv", PLOTS_CSV.replace("4.251", "4.254"))
        + computes("table2.csv", EFFECTS_CSV),
    )
    drifted = project.repro("gate")
    assert drifted.code == 1 and "moved from 4.251 to 4.254" in drifted.text
    assert drifted.text.splitlines()[-1].endswith("the lock blocks it")

    project.write("a.py", program)
    project.write("paper.md", PLOTS)
    assert "Table 2: Low[Nitrogen] was removed" in project.repro("gate").text

    project.write("paper.md", PLOTS + EFFECTS)
    add_to_spec(project, "waive: [{table: 2, why: Settings.}]")
    assert project.codes("check", "gate", "accept", "accept --reason Settings", "gate") == [
        0,
        1,
        1,
        0,
        0,
    ]


def test_a_paper_whose_data_is_elsewhere_is_carried_over_until_it_changes(project):
    project.write("paper.md", PLOTS)
    project.write("d.csv", "1")
    project.write(
        "m.py",
        "def run(d): return {'Mean': {'Yield': 17 / 4, 'Rain': 617 / 10}, 'SD': {'Yield': 262 / 200, 'Rain': 236 / 25}}",
    )
    project.case("paper: ../paper.md\ntier: restricted\ndata: {d: ../d.csv}", run="m:run")
    assert project.repro("accept").code == 0
    (project.root / "d.csv").unlink()
    assert project.repro("gate").text.splitlines()[-1].startswith("gate passed: carried over")
    project.write("paper.md", PLOTS + EFFECTS)
    assert project.repro("gate").code == 1


def test_pytest_fails_an_incomplete_paper(project):
    verify_outputs(project, PLOTS + EFFECTS, table1=PLOTS_CSV)
    outcome = project.pytest("references")
    assert outcome.code == 1 and "incomplete: 1 of 2 tables matches the outputs" in outcome.text
