"""Round numbers in a table's first column are never passed over in silence."""

import pytest

from tests.paper.packages import verify_outputs

RESULTS = ["0.1312,1.4731", "0.2724,2.8162", "0.3937,3.9254"]


def verified(project, heading, output_heading, output_column):
    rows = map(",".join, zip(["0.25", "0.50", "0.10"], RESULTS, strict=True))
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


def test_labels_that_the_output_does_not_show_are_counted(project):
    found = verified(project, "Dose", "run", ["a", "b", "c"])
    assert found.last_line.endswith("3 numbers taken for row labels")
