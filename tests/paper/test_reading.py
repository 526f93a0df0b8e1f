"""Tables that a paper has, but that cannot be read."""

import pytest

from repro.paper.reading import read_papers
from tests.paper.packages import EFFECTS, EFFECTS_CSV, PLOTS, PLOTS_CSV, verify, verify_outputs


def table(number):
    return PLOTS.replace("Table 1", f"Table {number}")


def unreadable(project, *texts):
    files = [(f"{n}.md", project.write(f"{n}.md", text)) for n, text in enumerate(texts)]
    return [t.id for paper in read_papers(files) for t in paper.tables if t.unreadable]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        (table(1) + table(3), ["2"]),
        (table(3), ["1", "2"]),
        (table("I") + table("IV"), ["II", "III"]),
        (table(1) + table("A2"), ["A1"]),
        (table("1a") + table("1b") + table(2), []),
        ("As Tables 2 and 3 show.\n\n" + table(1), ["2", "3"]),
        ("As Table 1 shows, it is a picture.", ["1"]),
        ("See Table 2 of Lee (2020), and Kim (2019, Table 2).\n\n" + table(1), []),
    ],
)
def test_the_numbering_and_the_text_show_missing_tables(project, text, missing):
    assert unreadable(project, text) == missing


def test_a_supplement_may_go_on_with_the_numbering(project):
    assert unreadable(project, "See Table 2.\n\n" + table(1), table(2)) == []


def test_a_missing_table_leaves_the_paper_incomplete(project):
    paper = PLOTS + "![](scan.png)\n\n" + EFFECTS.replace("Table 2", "Table 3")
    found = verify_outputs(project, paper, plots=PLOTS_CSV, effects=EFFECTS_CSV)
    assert [each["id"] for each in found.paper["tables"]] == ["1", "2", "3"]
    assert (found.verdict, found.results("2")) == ("incomplete", ["unreadable"])
    assert "1 table could not be read" in found.last_line


def test_a_table_of_words_needs_no_check(project):
    words = "Table 2: Terms\n\n| Term | Meaning |\n|---|---|\n| Yield | Tons a plot |\n"
    assert verify_outputs(project, PLOTS + words, table1=PLOTS_CSV).code == 0


@pytest.mark.parametrize(
    ("written", "result"), [("10 to 20 or 31", "agrees"), ("11 to 20 or 31", "unreadable")]
)
def test_a_cell_that_is_no_number_agrees_only_with_the_same_text(project, written, result):
    found = verify_outputs(
        project, PLOTS.replace("9.44", "10 to 20 or 31"), table1=PLOTS_CSV.replace("9.441", written)
    )
    assert found.results("1") == ["agrees"] * 3 + [result]


def test_a_damaged_supplement_leaves_the_paper_incomplete(project):
    verify_outputs(project, PLOTS, table1=PLOTS_CSV)
    project.write("si.pdf", "no PDF")
    found = verify(project, paper="paper.md si.pdf")
    assert found.code == 1 and "si.pdf cannot be read" in found.text
