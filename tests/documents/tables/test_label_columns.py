"""Numbers in the first row or column are results, unless something shows them to be labels."""

import pytest

from tests.documents.reading_helpers import table_of

MATRICES = [
    [["12", "3", "4"], ["5", "61", "7"], ["8", "9", "10"]],
    [["16", "0", "0"], ["0", "1", "0"], ["0", "0", "18"], ["0", "2", "0"]],
    [["0.5", "0.25", "0.1"], ["0.2", "0.63", "0.71"], ["0.3", "0.94", "0.17"]],
    [["50", "10"], ["5", "35"]],
    [["1.0", "0.53", "0.21"], ["0.53", "1.0", "0.47"], ["0.21", "0.47", "1.0"]],
]


@pytest.mark.parametrize("matrix", MATRICES)
@pytest.mark.parametrize("prompt", ["", ">>> print(m)\n"])
@pytest.mark.parametrize("width", [0, 6])
def test_a_matrix_without_labels_keeps_every_cell(matrix, prompt, width):
    text = "\n".join(" ".join(cell.rjust(width) for cell in row) for row in matrix)
    wanted = [cell for row in matrix for cell in row]
    assert [cell.printed for cell in table_of(prompt + text).cells] == wanted
    assert [cell.printed for cell in table_of("\n".join(map(",".join, matrix))).cells] == wanted


@pytest.mark.parametrize("header", ["0,1,2", "2001,2002,2003", "10,50,100"])
def test_counts_years_and_sizes_still_name_columns(header):
    table = table_of(f"{header}\n0.131,0.272,0.393\n0.414,0.535,0.656\n")
    assert [column.name for column in table.columns] == header.split(",")


@pytest.mark.parametrize("separator", [",", " "])
def test_round_numbers_under_the_name_of_a_statistic_are_results(separator):
    table = table_of("Mean,SD\n0.25,0.131\n0.5,0.272\n0.1,0.393\n".replace(",", separator))
    assert len(table.cells) == 6 and not table.label_numbers


def test_numbers_that_are_taken_for_labels_are_listed():
    table = table_of('n,SD\n100,0.131\n"1,000",0.272\nAll 3,0.393\n')
    listed = [(cell.name, cell.printed) for cell in table.label_numbers]
    assert listed == [("n[100]", "100"), ("n[1,000]", "1000")]


def test_numbers_with_units_label_the_rows_of_a_fragment():
    table = table_of("±20 min,0.131,0.272\n±10 min,0.393,0.414\n±30 min,0.535,0.656\n")
    assert [row.name for row in table.rows] == ["±20 min", "±10 min", "±30 min"]
