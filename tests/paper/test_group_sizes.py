"""The size of a group that stands in a heading is a number of its table."""

import pytest

from tests.paper.packages import add_to_spec, judged, verify_outputs

PAPER = """Table 1: Baseline

| | Treated (n = 1,204) | Control (n = 118) |
|---|---|---|
| Age | 41.273 | 38.912 |
| Income | 53.918 | 44.672 |
"""
ROWS = "Age,41.273,38.912\nIncome,53.918,44.672\n"


@pytest.mark.parametrize(
    ("output", "results"),
    [
        (f",Treated (n=1204),Control (n=118)\n{ROWS}", ["agrees", "agrees"]),
        (f",Treated,Control\n{ROWS}N,1204,118\n", ["agrees", "agrees"]),
        (
            ",Age,Income,count\nTreated,41.273,53.918,1204\nControl,38.912,44.672,118\n",
            ["agrees"] * 2,
        ),
        (f",Treated,Control\n{ROWS}N,1204,117\n", ["agrees", "inconclusive"]),
        (f",Treated,Control\n{ROWS}N,118,1204\n", ["inconclusive", "inconclusive"]),
        (f",Treated,Control\n{ROWS}", ["inconclusive", "inconclusive"]),
    ],
)
def test_a_size_agrees_only_if_the_output_gives_it_for_that_group(project, output, results):
    found = verify_outputs(project, PAPER, table1=output)
    assert found.results("1") == ["agrees"] * 4 + results
    assert found.results("1", "printed")[4:] == ["1204", "118"]
    assert found.code == ("inconclusive" in results)


def test_the_sizes_can_be_waived_alone(project):
    verify_outputs(project, PAPER, table1=f",Treated,Control\n{ROWS}")
    add_to_spec(project, "waive: [{table: '1', row: n, why: Counted in the registry}]")
    found = judged(project, "verify", "paper.md")
    assert (found.code, found.results("1")) == (0, ["agrees"] * 4 + ["waived"] * 2)
