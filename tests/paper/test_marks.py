"""Stars and Yes/No cells."""

import pytest

from tests.paper.packages import judged, verify_outputs

LEGEND = "Standard errors in parentheses. * p<0.1, ** p<0.05, *** p<0.01\n"


def paper(stars, legend=LEGEND):
    return f"Table 1: Wages\n\n| | (1) | (2) |\n|---|---|---|\n| tenure | 0.083{stars} | 0.012 |\n| | (0.068) | (0.040) |\n| Controls | Yes | No |\n\n{legend}"


def output(stars, controls="Yes"):
    return f",(1),(2)\ntenure,0.0831{stars},0.0121\n,(0.0681),(0.0401)\nControls,{controls},No\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [("**", "**", "matches_outputs"), ("**", "*", "differences"), ("", "***", "differences")],
)
def test_stars_are_held_to_the_output_s(project, ours, theirs, verdict):
    found = verify_outputs(project, paper(ours), table1=output(theirs))
    assert found.verdict == verdict
    assert found.results("1").count("agrees") == 4


def test_stars_that_the_output_cannot_decide_are_counted(project):
    found = verify_outputs(project, paper("**"), table1=output(""))
    assert found.code == 0 and found.last_line.endswith("1 set of stars")


def test_words_that_are_passed_over_are_counted(project):
    found = verify_outputs(
        project,
        paper("").replace("Yes | No", "Yes | Some"),
        table1=output("").rpartition("Controls")[0],
    )
    assert found.code == 0 and found.last_line.endswith("1 Yes/No cell, 1 cell of words")


def test_a_yes_for_a_no_is_a_difference(project):
    found = verify_outputs(project, paper(""), table1=output("", "No"))
    assert found.verdict == "differences" and "paper Yes, output No" in found.text


@pytest.mark.parametrize(
    ("stars", "p", "legend", "marks"),
    [
        ("**", 0.03, LEGEND, {"agrees": 1}),
        ("***", 0.3, LEGEND, {"differs": 1}),
        ("", 0.003, LEGEND, {"differs": 1}),
        ("", 0.3, LEGEND, {}),
        ("**", 0.08, LEGEND + "Tests are one-sided.\n", {"inconclusive": 1}),
        ("**", 0.03, "Standard errors in parentheses.\n", {"inconclusive": 1}),
        ("**", 0.6, "Standard errors in parentheses.\n", {"differs": 1}),
    ],
)
def test_stars_are_held_to_a_fit_s_p_value_by_the_legend(project, stars, p, legend, marks):
    project.write("paper.md", paper(stars, legend).replace("| Controls | Yes | No |\n", ""))
    project.write(
        "m.py",
        f"""
        class Fit:
            def __init__(self, b, se, p):
                self.params, self.bse, self.pvalues = {{"tenure": b / 7e4}}, {{"tenure": se / 7e4}}, {{"tenure": p}}
        def run():
            return {{"(1)": Fit(5817, 4767, {p}), "(2)": Fit(847, 2807, 0.76)}}
        """,
    )
    project.case("paper: ../paper.md\ntables: [{file: ../paper.md}]", run="m:run")
    found = judged(project, "check", "--in-process")
    assert found.paper["tables"][0]["marks"] == marks
    assert found.code == int("differs" in marks)
