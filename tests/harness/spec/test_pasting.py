"""Output of R and Stata, pasted under `text:`."""

from textwrap import indent

import pytest

import repro

R = """\
        coef se(coef)      z Pr(>|z|)
fin -0.37942  0.19138 -1.983  0.04742 *
age -0.05744  0.02200 -2.611  0.00903 **
"""
STATA = """\
    Variable |        Obs        Mean    Std. dev.       Min
-------------+----------------------------------------------
       price |         74    6165.257    2949.496       3291
         mpg |         74     21.2973    5.785503         12
"""


@pytest.mark.parametrize("output", [R, STATA], ids=["R", "Stata"])
@pytest.mark.parametrize("spaces", [0, 6])
def test_the_advice_for_pasted_output_works(project, output, spaces):
    advice = r"write `text: \|2` on line 4, and put 6 spaces in front of each of its lines"
    with pytest.raises(ValueError, match=advice):
        repro.load(project.case("tables:\n  - text: |\n" + indent(output, " " * spaces)))
    (case,) = repro.load(project.case("tables:\n  - text: |2\n" + indent(output, " " * 6)))
    assert len(case.numbers) == 8


def test_an_error_after_a_table_is_not_blamed_on_it(project):
    spec = "tables:\n  - text: |\n      a, b\n      x, 1\nexpect:\n  x: [1\n  y: 2"
    with pytest.raises(ValueError, match="not YAML") as refusal:
        repro.load(project.case(spec))
    assert "paste" not in str(refusal.value)


def test_output_from_a_knitted_document_loses_its_prefix(project):
    (case,) = repro.load(project.case("tables:\n  - text: |\n" + indent(R, "      ## ")))
    assert "coef[fin]" in [number.name for number in case.numbers]
