from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfbase.pdfmetrics import stringWidth

from repro.documents.formats.pdf import PassageKind, read_figures, read_passages, sheets
from repro.documents.reading import read_grids
from repro.documents.tables.cells import to_table
from repro.readers.text import ReadError
from tests.documents.pdfs import CELLS, FONT, PROSE, ROWS, Paper, cells, doubts, only

OTHER = "Model|Mean|SD", "Tiny|7.75|0.11", "Huge|8.25|0.12"


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "paper.pdf")


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize(
    ("caption", "number"),
    [
        (["Table 3: Fit"], "3"),
        (["TABLE IV", "Fit"], "IV"),
        (["Table A.2. Fit"], "A.2"),
        (["Appendix Table S1 Fit"], "S1"),
        (["Table SI 3.1: Fit"], "SI 3.1"),
        (["T A B L E 7 Fit"], "7"),
        (["Table AII", "Fit"], "AII"),
    ],
)
def test_a_table_is_found_between_paragraphs(paper, caption, number, ruled):
    paper.text(PROSE, PROSE).text(*caption).table(*ROWS, ruled=ruled).text(PROSE, PROSE)
    grid = only(paper)
    assert (grid.number, grid.caption, grid.label) == (number, "Fit", "page-1")
    assert cells(grid) == CELLS


@pytest.mark.parametrize("above", [True, False])
def test_stacked_tables_keep_their_own_captions(paper, above):
    for number, rows in enumerate([ROWS, OTHER], 1):
        if above:
            paper.text(f"Table {number}: Fit").table(*rows)
        else:
            paper.table(*rows).text(f"Table {number}: Fit")
    first, second = read_grids(paper.save())
    assert (first.number, second.number, second.label) == ("1", "2", "page-1-2")
    assert cells(first) == CELLS


def test_a_sentence_that_starts_with_a_table_is_no_caption(paper):
    paper.text(f"Table 2 shows {PROSE}", f"{PROSE} in", f"Table 2. The {PROSE}")
    assert read_grids(paper.save()) == []


def test_two_columns_do_not_mix(paper):
    short = "the results of the study are set out in these lines"
    paper.text("Table 1: Left").table(*ROWS, stub=70, pitch=60).text(*[short] * 6)
    paper.at(320, 720).text(*[short] * 3).text("Table 2: Right").table(*OTHER, stub=70, pitch=60)
    left, right = read_grids(paper.save())
    assert cells(left) == CELLS
    assert list(cells(right).values()) == ["7.75", "0.11", "8.25", "0.12"]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_table_is_read_upright(paper, degrees):
    paper.centre("7", 306, 40)
    assert cells(only(paper.turn(degrees).text("Table 1: Fit").table(*ROWS))) == CELLS


@pytest.mark.parametrize(
    ("caption", "header", "left"),
    [("Table 1 (continued)", 1, 72), ("", 1, 72), ("", 0, 72), ("", 1, 110)],
)
def test_a_table_goes_on_over_a_page(paper, caption, header, left):
    paper.at(72, 160).text("Table 1: Fit").table(*ROWS).text("Continued on next page")
    paper.centre("1", 306, 40)
    paper.page().at(left, 720).text(caption).table(*OTHER[1 - header :], header=header)
    grid = only(paper)
    assert grid.lines == (1, 2)
    assert cells(grid) == CELLS | {
        "Mean[Tiny]": "7.75",
        "SD[Tiny]": "0.11",
        "Mean[Huge]": "8.25",
        "SD[Huge]": "0.12",
    }


def test_a_wide_gap_does_not_cut_a_table_short(paper):
    paper.text("Table 1: Fit").table(*ROWS, ruled=False)
    paper.y -= 25
    assert len(cells(only(paper.table(*OTHER[1:], ruled=False)))) == 8


def test_panels_may_have_columns_of_their_own(paper):
    paper.text("Table 1: Fit").text("Panel A: Levels").table(*ROWS)
    paper.text("Panel B: Shares").table("|Low|Mid|High", "Small|0.1|0.2|0.7", pitch=55)
    found = cells(only(paper))
    assert len(found) == 7
    assert found["High[Panel B: Shares / Small]"] == "0.7"


def test_superscripts_never_join_a_number(paper):
    paper.text("Table 1: Fit").table("|(1)|(2)", "x|57.7^3|120^***", "|(1.5)|(2.5)", "R^2|.5|.25^a")
    paper.text("Notes: Standard errors in parentheses.", size=8)
    table = to_table(only(paper))
    assert {cell.name: (cell.printed, cell.stars) for cell in table.cells} == {
        "(1)[x]": ("57.7", 0),
        "(1)_se[x]": ("1.5", 0),
        "(2)[x]": ("120", 3),
        "(2)_se[x]": ("2.5", 0),
        "(1)[R2]": (".5", 0),
        "(2)[R2]": (".25", 0),
    }


@pytest.mark.parametrize("spanners", ["|>2 Men|>3 Women", "|_2 Men|_3 Women"])
def test_a_heading_spans_its_columns(paper, spanners):
    rows = spanners, "|Mean|SD|Mean|SD|N", "Age|1.1|2.2|3.3|4.4|55"
    table = to_table(only(paper.text("Table 1: Fit").table(*rows, header=2)))
    assert [column.labels for column in table.columns] == [
        ("Men", "Mean"),
        ("Men", "SD"),
        ("Women", "Mean"),
        ("Women", "SD"),
        ("Women", "N"),
    ]


def test_a_wrapped_label_is_one_row(paper):
    paper.text("Table 1: Fit").table(ROWS[0], "Years of formal\nschooling|1.5|2.5", ROWS[2])
    assert [row.name for row in to_table(only(paper)).rows] == [
        "Years of formal schooling",
        "Large",
    ]


def test_a_table_without_rules_whose_labels_all_wrap(paper):
    rows = "|Mean|SD", "Years of\nschooling|1.5|2.5", "Hours of\nwork|3.5|4.5"
    found = cells(only(paper.text("Table 1: Fit").table(*rows, ruled=False)))
    assert (found["Mean[Years of schooling]"], found["SD[Hours of work]"]) == ("1.5", "4.5")


def test_line_numbers_and_running_heads_are_no_part_of_a_table(paper):
    for page in (1, 2):
        paper.put(f"Journal of Results {page}", 72, 760)
        for line in range(20):
            paper.put(str(20 * page + line), 40, 720 - 12 * line, size=6)
        paper.text(f"Table {page}: Fit").table(*ROWS).text(*[PROSE] * 8).page()
    assert [cells(grid) for grid in read_grids(paper.save())] == [CELLS, CELLS]


def test_a_table_that_is_a_picture_is_listed_and_refused(paper):
    grid = only(paper.text(PROSE).text("Table 4: Fit"))
    assert (grid.number, grid.rows) == ("4", ())
    with pytest.raises(ReadError, match="picture"):
        to_table(grid)


def test_a_pictured_panel_is_not_passed_over(paper):
    paper.text("Table 1: Fit").table(*ROWS)
    paper.picture(np.full((20, 60), 90, np.uint8), 72, paper.y - 60, 250, 60)
    grid = only(paper)
    assert cells(grid) == CELLS
    assert ["picture" in reason for reason in doubts(grid)] == [True]


def test_a_pictured_second_page_is_not_passed_over(paper):
    paper.text("Table 1: Fit").table(*ROWS).page().text("Table 1 (continued)")
    paper.picture(np.full((20, 60), 90, np.uint8), 72, 640, 250, 60)
    assert ["picture" in reason for reason in doubts(only(paper))] == [True]


def test_a_row_left_beside_a_table_is_not_passed_over(paper):
    paper.text("Table 1: Fit").table(*ROWS).text("Robustness", size=14)
    grid = only(paper.table("Tiny|7.75|0.11", ruled=False))
    assert ["could not be placed" in reason for reason in doubts(grid)] == [True]


def test_a_caption_keeps_to_its_own_column_under_a_wide_paragraph(paper):
    paper.text(f"{PROSE} and then on to the right margin of the page")
    top = paper.y
    paper.text("Table 1: Left").table(*ROWS, stub=70, pitch=70)
    paper.at(320, top).text("Table 2: Right").table(*OTHER, stub=70, pitch=70)
    assert {grid.number: cells(grid) for grid in read_grids(paper.save())}["1"] == CELLS


def test_a_caption_may_stand_in_the_margin(paper):
    paper.text("Table 1 Fit of the", "two models").at(200, 715).table(*ROWS)
    grid = only(paper)
    assert (grid.number, grid.caption, cells(grid)) == ("1", "Fit of the two models", CELLS)


def test_a_shaded_header_of_two_lines_is_read_whole(paper):
    paper.text("Table 1: Fit")
    paper.canvas.setFillGray(0.8)
    paper.canvas.rect(70, paper.y - 17, 252, 27, stroke=False, fill=True)
    paper.canvas.setFillGray(0)
    paper.table("|Treated|Control", "|(n=20)|(n=30)", *ROWS[1:], ruled=False)
    labels = [" ".join(column.labels) for column in to_table(only(paper)).columns]
    assert labels == ["Treated (n=20)", "Control (n=30)"]


@pytest.mark.parametrize(
    ("first", "second", "gap", "numbers"),
    [
        ("[-0.24;", "0.53]", 8, ["-0.24", "0.53"]),
        ("-", "0.53", 3, ["-0.53"]),
        ("0.53", "**", 6, ["0.53"]),
    ],
)
def test_padding_does_not_cut_a_cell(paper, first, second, gap, numbers):
    paper.text("Table 1: Fit").table("|Mean|Range", "Small|1.25|0.31")
    paper = paper.at(72, paper.y + 12)
    paper.put("Large", 72, paper.y)
    paper.put(first, 272, paper.y)
    paper.put(second, 272 + stringWidth(first, FONT, 10) + gap, paper.y)
    found = [c for c in to_table(only(paper)).cells if c.row.name == "Large"]
    assert [(c.column.name, c.printed) for c in found] == [("Range", n) for n in numbers]


def test_errors_that_nearly_touch_keep_their_columns(paper):
    rows = "|A|B", "x|4.82|5.37", "|(2.19)|(1.26)"
    found = cells(only(paper.text("Table 1: Fit").table(*rows, pitch=26)))
    assert (found["A_round[x]"], found["B_round[x]"]) == ("2.19", "1.26")


def test_a_wide_space_in_a_label_makes_no_column(paper):
    rows = "|Mean", "Both treatments at once|1.5", "Either of the treatments|2.5"
    paper.text("Table 1: Fit").table(*rows, "T1    and T2|3.5")
    assert cells(only(paper))["Mean[T1 and T2]"] == "3.5"


def test_years_over_a_rule_are_headings(paper):
    rows = "Treatment|>2 2009|>2 2010", "|East|West|East|West", "None|1049|1429|698|873"
    table = to_table(only(paper.text("Table 1: Yield").table(*rows, header=2)))
    assert [cell.column.labels for cell in table.cells][1:3] == [("2009", "West"), ("2010", "East")]


def test_a_changed_file_is_read_again(paper):
    assert cells(only(paper.text("Table 1: Fit").table(*ROWS))) == CELLS
    assert "Mean[Tiny]" in cells(only(Paper(paper.path).text("Table 1: Fit").table(*OTHER)))


def test_a_file_without_text_is_refused(paper):
    paper.canvas.rect(100, 100, 300, 300, fill=True)
    with pytest.raises(ReadError, match="has no text"):
        read_grids(paper.save())


@pytest.mark.parametrize("content", [b"", b"<html>Sign in</html>", b"%PDF-1.5\n1 0 obj\n"])
def test_a_broken_file_is_refused(tmp_path, content):
    (tmp_path / "paper.pdf").write_bytes(content)
    with pytest.raises(ReadError, match="cannot be opened"):
        read_grids(tmp_path / "paper.pdf")


@pytest.mark.parametrize(
    "limit", ["MAX_BYTES", "MAX_PAGES", "MAX_CHARACTERS", "MAX_PAGE_CHARACTERS"]
)
def test_a_file_past_a_limit_is_refused(paper, monkeypatch, limit):
    monkeypatch.setattr(sheets, limit, 1)
    with pytest.raises(ReadError, match="limit"):
        read_grids(paper.text(PROSE).page().text(PROSE).save())


def test_the_running_text_is_told_from_all_else(paper):
    paper.text(f"{PROSE}.^1^ With R^2^ at", "0.53 we stop, and the sentence goes")
    paper.at(72, 90).text("^1^A remark on 74 cars.", size=8)
    paper.centre("1", 306, 40)
    paper.page().text("Table 1: Fit").table(*ROWS).text("on after the table.")
    found = read_passages(paper.save())
    assert [(passage.page, passage.kind) for passage in found] == [
        (1, PassageKind.TEXT),
        (1, PassageKind.FOOTNOTE),
        (1, PassageKind.MARGIN),
        (2, PassageKind.CAPTION),
        (2, PassageKind.TABLE),
        (2, PassageKind.TEXT),
    ]
    assert found[0].text == f"{PROSE}. With R^{{2}} at\n0.53 we stop, and the sentence goes"
    assert (found[0].marks, found[1].text) == (("1",), "A remark on 74 cars.")


NUMBERS = st.decimals(-999, 999, places=2).map(lambda number: f"{number + 0:.2f}")


@settings(max_examples=25)
@given(
    rows=st.integers(2, 5).flatmap(
        lambda n: st.lists(st.lists(NUMBERS | st.just(""), min_size=n, max_size=n), max_size=6)
    ),
    ruled=st.booleans(),
    degrees=st.sampled_from([0, 90]),
)
def test_every_cell_of_a_random_table_is_read_back(tmp_path_factory, rows, ruled, degrees):
    rows = [["9.75"] * len(rows[0] if rows else "ab"), *(row for row in rows if any(row))]
    labels, names = (
        ["Age", "Bonus", "Cost", "Debt", "Exit", "Fees", "Gain"],
        ["Aa", "Bb", "Cc", "Dd", "Ee"],
    )
    lines = ["|".join([label, *row]) for label, row in zip(labels, rows, strict=False)]
    paper = Paper(tmp_path_factory.mktemp("random") / "paper.pdf").turn(degrees)
    paper.text("Table 1: Fit").table("|".join(["", *names[: len(rows[0])]]), *lines, ruled=ruled)
    assert cells(only(paper)) == {
        f"{name}[{label}]": value
        for label, row in zip(labels, rows, strict=False)
        for name, value in zip(names, row, strict=False)
        if value
    }


@settings(max_examples=60)
@given(
    texts=st.lists(
        st.tuples(
            st.sampled_from(
                [
                    "Table 1: Fit",
                    "Figure 1: Fit",
                    "Panel A",
                    "Notes:",
                    "0.5",
                    "(1.5)",
                    "12",
                    "-",
                    "x",
                ]
            ),
            st.sampled_from([72, 72, 100, 150, 152, 220, 300]),
            st.integers(0, 12),
            st.sampled_from([10, 10, 10, 6, 14]),
        ),
        max_size=40,
    ),
    rules=st.lists(st.tuples(st.sampled_from([70, 140]), st.integers(0, 12)), max_size=4),
)
def test_any_page_gives_grids_or_a_clear_error(tmp_path_factory, texts, rules):
    paper = Paper(tmp_path_factory.mktemp("any") / "paper.pdf")
    for text, x, row, size in texts:
        paper.put(text, x, 700 - 9 * row, size)
    for left, row in rules:
        paper.canvas.line(left, 708 - 9 * row, 340, 708 - 9 * row)
    with suppress(ReadError):
        for grid in read_grids(paper.page().save()):
            assert grid.rows or grid.unreadable
        assert all(figure.box[0] < figure.box[2] for figure in read_figures(paper.path))
        assert all(passage.page == 1 for passage in read_passages(paper.path))


def test_a_box_of_code_over_a_table_is_no_part_of_it(paper):
    paper.rule(60, 550)
    paper.text(*["filter(rows, size)"] * 14)
    paper.y += 12
    paper.rule(60, 550)
    paper.y -= 8
    grid = only(paper.at(150, paper.y).table(*ROWS))
    assert cells(grid) == CELLS
    assert "filter" not in " ".join(row.text for row in grid.rows)


@pytest.mark.parametrize("step", [3, 5])
def test_the_numbers_of_every_few_lines_are_no_text(paper, step):
    for line in range(1, 17):
        if not line % step:
            paper.put(str(300 + line), 45, paper.y, 7)
        paper.put(PROSE, 72, paper.y)
        paper.y -= 12
    text = " ".join(passage.text for passage in read_passages(paper.save()))
    assert text.split() == PROSE.split() * 16


def test_a_number_alone_in_the_margin_does_no_harm(paper):
    paper.put("7", 45, paper.y)
    paper.y -= 24
    paper.text(PROSE, PROSE)
    assert cells(only(paper.table(*ROWS))) == CELLS
