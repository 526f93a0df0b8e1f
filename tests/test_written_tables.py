"""A published regression table, held to the LaTeX table that a program writes."""

import sys

import pytest

PROGRAM = r'''
open("table.tex", "w").write(r"""
\begin{tabular}{lcc}
         & (1)         & (2)    \\ \midrule
Age      & 0.52$^{**}$ & 0.47   \\
         & (0.20)      & (0.30) \\
Controls & No          & Yes    \\
N        & 120         & 120    \\
\end{tabular}
""")
'''
PUBLISHED = """
tables:
  - text: |
      Wage            (1)      (2)
      Age             0.52**   0.47
                      (0.20)   (0.30)
      Controls        No       Yes
      Observations:   120      120
      Standard errors in parentheses
"""
PANELS = """
tables:
  - text: |
      Sample:     All
      Constant    5.48
      Slope       1.42
      Restricted:
      Constant    6.87
      Ratio       0.60
"""


@pytest.fixture
def paper(project):
    project.write("references/make.py", PROGRAM)
    keys = f"command: ['{sys.executable}', make.py]\noutputs: {{t: table.tex}}"
    project.case(keys + PUBLISHED, run="")
    return project


@pytest.mark.parametrize("interface", ["cli", "pytest"])
@pytest.mark.parametrize(
    ("old", "new", "miss"),
    [
        ("No ", "   ", ""),
        ("$^{**}$", "", "t[(1)_stars][Age]"),
        ("0.47 ", "0.47*", "t[(2)_stars][Age]"),
        ("Yes", "No", "t[(2)][Controls]"),
        ("Controls & No          & Yes", "", "[Controls]"),
    ],
)
def test_stars_and_yes_or_no_are_compared(paper, interface, old, new, miss):
    paper.edit("references/make.py", old, new)
    outcome = paper.through(interface)
    assert (outcome.code, miss in outcome.text) == (1 if miss else 0, True), outcome.text


@pytest.mark.parametrize(
    ("ignored", "left"),
    [
        ("Constant", ["Slope", "Restricted: / Constant", "Ratio"]),
        ("Restricted", ["Constant", "Slope"]),
        ("Restricted / Constant", ["Constant", "Slope", "Ratio"]),
    ],
)
def test_ignoring_a_row_by_its_name_keeps_its_namesake_in_a_panel(project, ignored, left):
    project.case(f"params: {{x: 1}}{PANELS}    ignore_rows: [{ignored}]")
    assert [check["name"] for check in project.cases()["a"]["checks"]] == [
        f"All[{row}]" for row in left
    ]
