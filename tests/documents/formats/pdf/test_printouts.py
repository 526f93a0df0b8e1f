"""A program's output is read from a PDF that shows it in a typewriter font."""

import pytest

from repro.documents.reading import parse_grids, read_grids
from repro.documents.tables.cells import to_table
from repro.paper.reading import paper_grids
from tests.documents.pdfs import CELLS, PROSE, ROWS, Paper, cells

FIT = """\
Call:
lm(formula = yield ~ rain, data = plots)

Coefficients:
            Estimate Std. Error t value Pr(>|t|)
(Intercept)  12.4105     1.2071  10.281  < 2e-16 ***
rain         -0.3712     0.1519  -2.444   0.0163 *

Multiple R-squared:  0.0574,  Adjusted R-squared:  0.0478""".splitlines()
KNITTED = ["level = 0.95", "summary(fit)", "", *(f"## {line}" for line in FIT)]
LOG = """\
. summarize rain frost

    Variable |        Obs        Mean    Std. dev.
-------------+------------------------------------
        rain |        120    41.27531    9.118204
       frost |        118    .2033898    .4042366""".splitlines()


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "report.pdf").text(PROSE, PROSE)


def typed(paper, lines, font="Courier"):
    for line in lines:
        paper.canvas.setFont(font, 9)
        paper.canvas.drawString(paper.left, paper.y, line)
        paper.y -= 11
    return paper


@pytest.mark.parametrize(("shown", "printed"), [(KNITTED, FIT), (LOG, LOG)], ids=["R", "Stata"])
def test_it_gives_the_cells_of_the_same_text(paper, shown, printed):
    (grid,), (expected,) = read_grids(typed(paper, shown).save()), parse_grids("\n".join(printed))
    assert cells(grid) == cells(expected)
    assert len(cells(grid)) >= 6


def test_the_code_is_its_caption_and_none_of_its_numbers(paper):
    (grid,) = read_grids(typed(paper, KNITTED).save())
    assert grid.caption == "summary(fit)"
    assert "0.95" not in cells(grid).values()


def test_it_goes_on_overleaf_and_each_cell_has_its_page(paper):
    (grid,) = read_grids(typed(typed(paper, KNITTED[:9]).page(), KNITTED[9:]).save())
    pages = {cell.printed: cell.line for cell in to_table(grid).cells}
    assert (pages["12.4105"], pages["-0.3712"]) == (1, 2)


def test_a_listing_of_code_alone_has_no_results(paper):
    assert read_grids(typed(paper, ["alpha = 0.05", "draws = 2500"]).save()) == []


def test_it_is_not_among_the_tables_of_a_paper(paper):
    typed(paper.text("Table 1: Fit").table(*ROWS).text(PROSE, PROSE), KNITTED)
    assert [cells(grid) for grid in paper_grids(paper.save())] == [CELLS]
