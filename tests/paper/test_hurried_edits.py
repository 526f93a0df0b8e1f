"""A quick edit to the spec does not hide a wrong number."""

import pytest

from tests.paper.packages import PLOTS, PLOTS_CSV, judged


def with_edit(project, edit):
    """Verify a paper whose mean yield is wrong, under a spec with one more key."""
    project.write("paper.md", PLOTS.replace("4.25", "4.55"))
    project.write("out/table1.csv", PLOTS_CSV)
    spec = "source: A paper\npaper: ../paper.md\ncwd: ..\noutputs: {out: out}\n"
    project.write("references/paper.yaml", spec + edit)
    return judged(project, "verify", "paper.md")


def located(keys):
    return f"located: [{{table: 1, file: out/table1.csv, {keys}}}]"


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [
        (located("rows: {Rain: Rain}"), "differences"),
        (located("rows: {}"), "differences"),
        (located("band: {rel: 5}"), "incomplete"),
        ("located: [{table: 1, file: paper.md}]", "incomplete"),
        ("tables: [{file: ../paper.md, header_rows: 2}]", "differences"),
        ("waive: [{table: 1, paper: paper.md, why: Checked by eye.}]", "incomplete"),
    ],
    ids=["row left out", "no rows", "5 for 5%", "the paper itself", "row as header", "all waived"],
)
def test_the_paper_stays_red(project, edit, verdict):
    found = with_edit(project, edit)
    assert (found.code, found.verdict) == (1, verdict)


def test_a_number_that_only_a_band_passes_is_told(project):
    found = with_edit(project, located("band: {rel: 10%}"))
    assert found.code == 0
    assert "not as printed: 1 number only inside a band that the spec gives" in found.text
