import pytest

from repro.documents.formats.pdf import read_figures, render
from repro.readers.text import ReadError
from tests.documents.pdfs import PROSE, ROWS, Paper


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "paper.pdf")


def plot(paper, colour):
    paper.canvas.setFillColorRGB(*colour)
    paper.canvas.rect(paper.left, paper.y - 100, 200, 100, stroke=False, fill=True)
    paper.canvas.setFillGray(0)
    return paper.at(paper.left, paper.y - 120)


def colours(paper):
    """Return the mean colour of each figure's box, in halves."""
    path = paper.save()
    images = {each.number: render(path, each.page, each.box) for each in read_figures(path)}
    return {n: tuple((2 * image.mean((0, 1)) / 255).round() / 2) for n, image in images.items()}


@pytest.mark.parametrize("is_above", [False, True])
def test_stacked_figures_keep_their_own_drawings(paper, is_above):
    paper.text(PROSE, PROSE)
    for caption, colour in [("Figure 1: Red", (1, 0, 0)), ("Fig. SI 2.1. Blue", (0, 0, 1))]:
        plot(paper.text(caption), colour) if is_above else plot(paper, colour).text(caption)
    paper.text(PROSE, PROSE, PROSE)
    assert colours(paper) == {"1": (1, 0, 0), "SI 2.1": (0, 0, 1)}


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_sideways_figure_is_boxed_as_its_page_is_displayed(paper, rotation):
    paper.canvas.setPageRotation(rotation)
    paper.page().turn(90).at(200, 500)
    assert colours(plot(paper, (0, 1, 0)).text("Figure 3: Green")) == {"3": (0, 1, 0)}


def test_a_box_leaves_out_tables_text_and_crop_marks(paper):
    paper.canvas.line(5, 780, 25, 780)
    paper.text("Table 1: Fit").table(*ROWS).text(PROSE)
    top = 792 - paper.y
    (figure,) = read_figures(plot(paper, (0, 0, 0)).text("Figure 1: Fit over time").save())
    assert (figure.caption, figure.page) == ("Fit over time", 1)
    assert figure.box == pytest.approx((72, top, 272, top + 100), abs=1)


def test_a_sentence_about_a_figure_is_none(paper):
    assert read_figures(paper.text(f"Figure 2 shows {PROSE}").save()) == []


@pytest.mark.parametrize(("page", "box"), [(0, None), (2, None), (1, (700, 0, 800, 100))])
def test_a_region_that_is_not_there_is_refused(paper, page, box):
    with pytest.raises(ReadError, match="page"):
        render(paper.text(PROSE).save(), page, box)
