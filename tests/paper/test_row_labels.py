"""Round numbers in a table's first column are never passed over in silence."""

import pytest

from tests.paper.packages import add_to_spec, judged, verify_outputs

RESULTS = ["0.1312,1.4731", "0.2724,2.8162", "0.3937,3.9254"]


def verified(project, heading, output_heading, output_column, labels=("0.25", "0.50", "0.10")):
    rows = map(",".join, zip(labels, RESULTS, strict=True))
    table = "".join(f"| {row.replace(',', ' | ')} |\n" for row in rows)
    paper = f"Table 1: Shares\n\n| {heading} | SD | Max |\n|---|---|---|\n{table}"
    rows = map(",".join, zip(output_column, RESULTS, strict=True))
    return verify_outputs(project, paper, table1="\n".join([f"{output_heading},SD,Max", *rows]))


@pytest.mark.parametrize("heading", ["Mean", "Take-up"])
@pytest.mark.parametrize(
    ("last", "verdict"), [("0.1004", "matches_outputs"), ("0.7313", "differences")]
)
def test_round_results_are_held_to_the_output_s_column(project, heading, last, verdict):
    column = ["a,0.2512", "b,0.4987", f"c,{last}"]
    found = verified(project, heading, f"group,{heading}", column)
    assert found.verdict == verdict
    assert "row label" not in found.last_line.partition("not checked")[2]


@pytest.mark.parametrize(
    ("heading", "column"), [("Dose", ["0.25", "0.5", "0.1"]), ("run", ["d=.25", "d=.5", "d=.1"])]
)
def test_labels_that_the_output_has_too_are_verified(project, heading, column):
    found = verified(project, "Dose", heading, column)
    assert found.code == 0 and "row label" not in found.last_line


def test_a_label_that_the_output_has_otherwise_is_red(project):
    assert verified(project, "Dose", "Dose", ["0.25", "0.5", "0.9"]).code == 1


def test_numbers_that_the_output_does_not_show_are_red_until_they_are_waived(project):
    found = verified(project, "Dose", "run", ["a", "b", "c"])
    assert (found.code, found.verdict) == (1, "incomplete")
    assert "waive its column" in " ".join(found.text.split())
    add_to_spec(project, "waive: [{table: '1', column: Dose, why: They are settings}]")
    assert judged(project, "verify", "paper.md").verdict == "matches_outputs"


def test_numbers_that_count_the_rows_are_only_counted(project):
    found = verified(project, "Wave", "run", ["a", "b", "c"], labels=["1", "2", "3"])
    assert found.code == 0 and found.last_line.endswith("3 numbers taken for row labels")
