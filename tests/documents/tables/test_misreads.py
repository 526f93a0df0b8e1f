import pytest

from repro.documents.tables.cells import to_table
from repro.documents.tables.grid import Box, Grid, GridRow, plain_row
from repro.documents.tables.table import TableOptions
from tests.documents.reading_helpers import doubts


def grid(*rows, **more):
    return Grid(tuple(plain_row(row, line) for line, row in enumerate(rows, 1)), **more)


@pytest.mark.parametrize(
    ("text", "kept", "unreadable", "cause"),
    [
        ("0.1 [0.24, -0.53]", ["0.1"], ["0.24", "-0.53"], "ends below its start"),
        ("0.35 (-0.59, -0.10)", ["-0.59", "-0.10"], ["0.35"], "the other sign"),
        ("\ufffd0.31", [], ["\ufffd0.31"], "cannot be read"),
        ("\ufffd", [], ["\ufffd"], "cannot be read"),
    ],
)
def test_a_sign_of_a_misread_makes_a_cell_unreadable(text, kept, unreadable, cause):
    table = to_table(grid(["", "u", "v"], ["a", text, text], ["b", "1.5", "2.5"]))
    assert [cell.printed for cell in table.cells] == [*kept, *kept, "1.5", "2.5"]
    assert [text for text, reason in doubts(table) if cause in reason] == 2 * unreadable
    assert {(piece.row_labels, piece.column) for piece in table.skipped} == {
        (("a",), "u"),
        (("a",), "v"),
    }


@pytest.mark.parametrize("heading", ["0.131**", "(0.013)", "ð.013Þ", "0.131", "0.5 (0.2)"])
def test_a_result_among_the_headings_is_unreadable(heading):
    table = grid(["", heading, "b"], ["x", "1.1", "1.2"])
    ((text, reason),) = doubts(to_table(table))
    assert text == heading and "header_rows" in reason
    assert not doubts(to_table(table, TableOptions(header_rows=1)))


@pytest.mark.parametrize(
    "headings", [["0.10", "0.25", "0.99"], ["0.13", "0.37", "0.94"], ["[0.1, 0.2)", "(1)", "2.50%"]]
)
def test_settings_among_the_headings_are_headings(headings):
    assert not doubts(to_table(grid(["", *headings], ["x", "1.1", "1.2", "1.3"])))


def test_a_result_in_a_label_is_unreadable():
    table = to_table(grid(["", "a", "b"], ["x", "1.1", "1.2"], ["Age 0.123**", "", "1.4"]))
    assert [text for text, _ in doubts(table)] == ["0.123**"]


def test_what_a_format_could_not_read_is_listed_wherever_it_stands():
    rows = [
        (Box("", 0), Box("v?", 1, unreadable="smudged")),
        (Box("a", 0), Box("1.5", 1, unreadable="torn")),
        (Box("b", 0), Box("2.5", 1, ocr=True)),
    ]
    table = to_table(Grid(tuple(map(GridRow, rows, (1, 2, 3)))))
    assert doubts(table) == [("v?", "smudged"), ("1.5", "torn")]
    assert [(cell.printed, cell.ocr) for cell in table.cells] == [("2.5", True)]


def test_a_note_that_the_numbers_contradict_is_not_believed():
    table = to_table(grid(["", "v"], ["a", "-0.5 (-2.1)"], notes="Standard errors in parentheses."))
    assert [cell.column_name for cell in table.cells] == ["v", "v_round"]
