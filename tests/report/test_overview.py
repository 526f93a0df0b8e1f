"""The editor's rows, and `repro coverage`: what is checked of a paper, and how it came out."""

import re

import lxml.html
import pytest

PAPER = """
    # Results

    Lee (2020) uses 74 cars. Table 2 gives a slope of 0.52, or 12% of the mean.

    Table 1: Summary

    | | mean | sd |
    |---|---|---|
    | price | 6.17 | 2.95 |
    | mpg | 21.3 | 5.79 |

    Table 2: Slopes <b>

    | | b |
    |---|---|
    | ols | 0.52 |
    | iv | 0.61 |

    Table 3: Slopes again

    | | b |
    |---|---|
    | ols | 0.52 |
    | iv | 0.61 |
    | gmm | 0.77 |
"""
SLOPES = "tables: [{file: ../paper.md, table: 2}]\n"
QUOTE = "quotes: [{file: ../paper.md, text: 'a slope of {b[ols]}'}]\n"
RESULTS = "params: {b: {ols: 0.52, iv: 0.61}}\n"


@pytest.fixture
def paper(project):
    project.write("paper.md", PAPER)
    return project


def rows(project):
    """The texts of the page's rows by their titles, once the Markdown is seen to agree."""
    project.repro("check", "--in-process", "--html", "r.html", "--markdown", "r.md")
    page = lxml.html.parse(str(project.root / "r.html"))
    markdown = (project.root / "r.md").read_text(encoding="utf-8")
    found = {}
    for row in page.xpath("//table[@class='overview']/tbody/tr"):
        title, cells = row[0][0].text, [cell.text_content() for cell in row[1:]]
        start, end = re.escape(f"| `{title}"), re.escape(f" | {cells[2]} |")
        assert re.search(rf"{start}.*\| \**{cells[1]}\**{end}", markdown)
        assert all(page.xpath(f"//*[@id='{link[1:]}']") for link in row.xpath(".//a/@href"))
        found[title] = cells
    return found


@pytest.mark.parametrize(
    ("results", "finding", "detail"),
    [
        ("{ols: 0.52, iv: 0.61}", "reproduced", "2 agree"),
        ("{ols: 0.52, iv: 0.62}", "minor differences", "1 agrees, 1 off in the last digit"),
        ("{ols: 0.53, iv: 0.9}", "differences", "1 differs, 1 off in the last digit"),
        ("{ols: 0.52, iv: -0.61}", "differences", "1 agrees, 1 differs"),
        ("{ols: 0.52}", "incomplete", "1 agrees, 1 not found"),
    ],
)
def test_each_table_of_the_paper_has_a_row(paper, results, finding, detail):
    paper.case(f"params: {{b: {results}}}\n{SLOPES}")
    assert rows(paper) == {
        "Table 1": ["", "not checked", "no case checks it"],
        "Table 2": ["study:echo", finding, detail],
        "Table 3": ["", "not checked", "no case checks it"],
    }


@pytest.mark.parametrize(
    ("run", "more", "note"),
    [
        ("study:gone", "", "the run ended in an error"),
        ("study:echo", "tier: restricted\ndata: {d: gone.csv}", "its data is not at hand"),
    ],
)
def test_a_table_with_no_results_is_incomplete(paper, run, more, note):
    paper.case(SLOPES + more, run=run)
    assert rows(paper)["Table 2"][1:] == ["incomplete", f"2 not found; {note}"]


def test_a_disputed_cell_is_not_reproduced_though_the_case_passes(paper):
    disputed = "expect: {'B[IV]': {value: 0.61, disputed: A slip., ours: 0.16}}"
    paper.case("params: {b: {ols: 0.52, iv: 0.16}}\n" + SLOPES + disputed)
    found = rows(paper)
    assert found["Table 2"][1:] == ["differences", "1 agrees, 1 differs; 1 disputed"]
    assert "Other checks" not in found


def test_a_row_names_its_file_and_what_it_leaves_out(paper):
    paper.write("out/t1.csv", "name,mean\nprice,6.17\nmpg,21.3\n")
    paper.write("out/t2.csv", "name,b\nols,0.52\niv,0.61\n")
    paper.case(
        """
        outputs: {t1: ../out/t1.csv, t2: ../out/t2.csv}
        tables:
          - {file: ../paper.md, table: 1, prefix: t1, ignore: [sd]}
          - {file: ../paper.md, table: 2, prefix: t2}
        """,
        run="",
    )
    detail = "2 agree; read, not rerun; no case checks 2 more"
    assert rows(paper)["Table 1"] == ["../out/t1.csv", "incomplete", detail]


def test_the_text_and_all_other_checks_have_rows(paper):
    paper.case(RESULTS + QUOTE + "invariants: ['b[\"ols\"] > 1']")
    found = rows(paper)
    assert found["Text"][1:] == ["reproduced", "1 agrees"]
    assert found["Other checks"][1:] == ["differences", "0 of 1 invariant held"]
    assert found["Table 2"][1] == "not checked"


def test_a_pasted_table_goes_by_its_case(project):
    project.case(RESULTS + "tables:\n  - text: |\n      model,b\n      ols,0.52\n", name="slopes")
    assert rows(project) == {"slopes": ["study:echo", "reproduced", "1 agrees"]}


def test_the_pasted_tables_of_one_case_are_told_apart(project):
    tables = r'tables: [{text: "model,b\nols,0.52\n"}, {text: "model,b\niv,0.61\n"}]'
    project.case(RESULTS + tables)
    assert list(rows(project)) == ["a (1 of 2)", "a (2 of 2)"]


def test_the_last_line_counts_the_other_tables_of_the_paper(paper):
    paper.case(RESULTS + SLOPES)
    outcome = paper.repro("check", "--in-process")
    assert outcome.code == 0
    assert outcome.text.splitlines()[-1].endswith("; 2 other tables of paper.md not checked")


@pytest.mark.parametrize("options", [(), ("-n", "2")])
def test_pytest_counts_the_tables_that_none_of_its_cases_checks(paper, options):
    paper.case(RESULTS + SLOPES)
    summary = "params: {mean: {price: 6.17, mpg: 21.3}, sd: {price: 2.95, mpg: 5.79}}\n"
    paper.case(summary + "tables: [{file: ../paper.md, table: 1}]", name="summary")
    outcome = paper.pytest(*options)
    assert outcome.code == 0
    assert "0 not checked; 1 other table of paper.md not checked\n" in outcome.text


def test_a_registry_with_no_tables_has_no_rows(project):
    project.case("params: {x: 1}\nexpect: {x: 1}")
    assert rows(project) == {}


def test_a_caption_stays_text(project):
    caption = "Table 1: \\<script\\>x\\</script\\> `|` y\n\n"
    project.write("paper.md", caption + "| | b |\n|---|---|\n| ols | 0.52 |\n")
    project.case(RESULTS + "tables: [{file: ../paper.md}]")
    assert list(rows(project)) == ["paper.md"]
    page = (project.root / "r.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;x" in page and "<script" not in page


def test_coverage_lists_what_no_case_checks(paper):
    paper.case(SLOPES + QUOTE, run="study:never_run")
    paper.case("tables: [{file: ../paper.md, table: 1, ignore: [sd]}]", name="b")
    outcome = paper.repro("coverage", "paper.md")
    assert outcome.code == 0
    assert outcome.text.splitlines() == [
        "Tables with numbers that no case checks:",
        "  Table 1: Summary",
        "    2 of 4: sd[price], sd[mpg]",
        "  Table 3: Slopes again",
        "    all of its 3",
        "",
        "Sentences with numbers that no case checks:",
        "  line 3: Lee (2020) uses 74 cars.",
        "    74",
        "  line 3: Table 2 gives a slope of 0.52, or 12% of the mean.",
        "    12%",
        "",
        "tables: 4 of 9 numbers checked (44%)",
        "text: 1 of 3 numbers checked (33%)",
        "in all: 5 of 12 numbers checked (41%)",
    ]


@pytest.mark.parametrize(
    ("copy", "checked"),
    [
        ("name,mean,sd\nprice,6.17,2.95\nmpg,21.3,5.79\n", 4),
        ("name,mean,sd\nprice,6.17,2.95\nmpg,21.3,5.80\n", 3),
        ("name,sd,mean\nprice,6.17,2.95\nmpg,21.3,5.79\n", 0),
        ("name,s,m\nprice,2.95,6.17\nmpg,5.79,21.3\n", 0),
        ("name,b\nols,0.52\niv,0.61\n", 2),
        ("name,b\nother,0.52\nrows,0.61\n", 0),
    ],
)
def test_a_copy_covers_the_cells_of_one_table_that_still_agree_with_it(paper, copy, checked):
    paper.write("references/copy.csv", copy)
    paper.case("tables: [{file: copy.csv}]")
    assert f"tables: {checked} of 9 numbers" in paper.repro("coverage", "paper.md").text


def test_a_quote_covers_its_own_file_and_those_that_include_it(project):
    project.write("main.tex", r"\begin{document}It is 3. \input{results}\end{document}")
    project.write("results.tex", "The gap is 0.52.")
    project.write("old.tex", "The gap is 0.52.")
    project.case("quotes: [{file: ../results.tex, text: 'gap is {x}'}]")
    assert "in all: 1 of 2 numbers" in project.repro("coverage", "main.tex").text
    assert "in all: 0 of 1 numbers" in project.repro("coverage", "old.tex").text


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.tex", "a.html"])
def test_coverage_of_words_alone_with_no_registry(project, name):
    project.write(name, "We have 3, 4 or 5 firms.\nThey employ  12  and  14  people.\n")
    assert project.repro("coverage", name).text.splitlines()[-3:-1] == [
        "tables: no numbers",
        "text: 0 of 5 numbers checked (0%)",
    ]


@pytest.mark.parametrize(("name", "message"), [("gone.pdf", "no file"), ("a.pdf", "be opened")])
def test_coverage_of_a_bad_file_is_an_error(project, name, message):
    project.write("a.pdf", "no PDF")
    outcome = project.repro("coverage", name)
    assert outcome.code == 2 and message in outcome.text
